//! Unreachable-code elimination: remove the blocks to which no path leads from the entry.
//!
//! ```text
//!     goto L1            goto L1
//!     y = 0       =>
//! L1: print y        L1: print y
//! ```
//!
//! It takes every branch to go both ways. Deciding one is the job of `fold` and `conditions`.

use tac_flow::Facts;
use tac_ir::Edits;

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let cfg = facts.cfg();
    for block in cfg.blocks() {
        if facts.dominators().is_reachable(block) {
            continue;
        }
        let mut change = edits.change(cfg.range(block).start, || "no path leads here".into());
        for at in cfg.range(block) {
            change.delete(at);
        }
    }
}
