//! Flow-of-control optimization: shorten jumps to jumps, jumps over jumps, and jumps to the next statement.
//!
//! The rules are those of `tac-peep`. What no jump reaches any more is left to `unreachable`.

use tac_flow::Facts;
use tac_ir::Edits;

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    tac_peep::jumps(facts.header, facts.proc, edits);
}
