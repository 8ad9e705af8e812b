//! A guess at how often each block runs, by which the allocator weighs a spill.

use tac_blocks::Cfg;
use tac_dom::{Dominators, Loops};
use tac_ir::{Op, Stmt};

/// Loops that nest deeper than this count as no hotter, so that costs stay finite.
const DEEPEST: u32 = 12;

/// The weight of each node: ten times more for each loop around it.
pub(super) fn weights(code: &[Stmt], cfg: &Cfg) -> Vec<f32> {
    let dominators = Dominators::new(cfg, cfg.entry());
    let loops = Loops::new(cfg, &dominators);
    let mut weights = Vec::with_capacity(cfg.size());
    for block in cfg.nodes() {
        let mut weight = 10f32.powi(loops.nesting(block).min(DEEPEST) as i32);
        // A call that an iteration can avoid is most often there for the rare case.
        let has_call = cfg.range(block).any(|at| code[at].op == Op::Call);
        let can_skip = |lp| !loops.always_runs(&dominators, lp, block);
        if has_call && loops.innermost(block).is_some_and(can_skip) {
            weight /= 4.0;
        }
        weights.push(weight);
    }
    weights
}
