//! Flow-of-control optimization: shorten jumps to jumps, jumps over jumps, and jumps to the next statement.
//!
//! ```text
//!     if a < b goto L1
//!     goto L2             =>    if a >= b goto L2
//! L1: x = 1                     x = 1
//! ```
//!
//! The rules are those of `tac-peep`. What no jump reaches any more is left to `unreachable`.

use tac_flow::Facts;
use tac_ir::Edits;

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    tac_peep::jumps(facts.header, facts.proc, edits);
}
