//! Code sinking: move a computation down to the one branch that uses it, or out of the bottom of a loop.
//!
//! ```text
//! t1 = a * b                  if c goto L1
//! if c goto L1          =>    t1 = a * b
//! print t1                    print t1
//! ```
//!
//! Its operands must still be there. It never goes into a loop, and never to a place that was sure to follow.

use tac_blocks::Block;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Op};

use crate::settings::Settings;
use crate::sure::is_sure_to_run;
use crate::words;

/// How many users, and how many dominators of them, are looked at.
const REACH: usize = 32;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    if facts.cfg().blocks().len() < 2 {
        return;
    }
    // Users come first, so that what a sunk statement needs can follow it.
    let mut sunk_to: Vec<Option<Block>> = vec![None; facts.proc.code.len()];
    for at in facts.dominators().preorder().iter().rev().flat_map(|&block| facts.cfg().range(block).rev()) {
        sunk_to[at] = target(facts, at, &sunk_to);
    }
    for (at, stmt) in facts.statements() {
        if let Some(start) = sunk_to[at].map(|block| facts.cfg().range(block).start) {
            let reason = || format!("its result is needed only from {} on", words::line(facts, start));
            edits.change(at, reason).delete(at).insert_before(start, stmt.clone());
        }
    }
}

fn target(facts: &Facts, at: usize, sunk_to: &[Option<Block>]) -> Option<Block> {
    let (cfg, ssa, dominators, loops, stmt) =
        (facts.cfg(), facts.ssa(), facts.dominators(), facts.loops(), &facts.proc.code[at]);
    let computes = (stmt.op.is_operator() || stmt.op == Op::Load) && !facts.is_volatile(stmt);
    let value =
        ssa.def_at(at).filter(|_| computes && stmt.dest.is_some_and(|dest| facts.exposure().is_private(dest)))?;
    let (home, users) = (cfg.block_of(at), Some(&facts.users()[value]).filter(|users| users.len() <= REACH)?);
    let mut lowest = None;
    for &user in users {
        let User::Stmt(user) = user else { return None };
        let block =
            Some(sunk_to[user as usize].unwrap_or(cfg.block_of(user as usize))).filter(|&block| block != home)?;
        let above = std::iter::successors(Some(lowest.unwrap_or(block)), |&block| dominators.idom(block));
        lowest = Some(above.take(REACH).find(|&above| dominators.dominates(above, block))?);
    }
    let is_ready = |block: Block| {
        let start = ssa.start_of(block);
        ssa.uses(at).iter().flatten().all(|&operand| ssa.holds(operand, start))
            && ssa.cells_at(at).is_none_or(|cells| ssa.version(cells, start) == Some(cells))
    };
    let is_in_no_other_loop = |block| loops.innermost(block).is_none_or(|l| loops.contains(l, home));
    let above =
        std::iter::successors(lowest, |&block| dominators.idom(block)).take(REACH).take_while(|&block| block != home);
    let mut places = above.filter(|&block| is_in_no_other_loop(block) && is_ready(block));
    // A block that only a branch leads to may not run. A join, as a rule, is where the ways have met again.
    places.find(|&block| ssa.preds(block).len() == 1 && !is_sure_to_run(facts, home, cfg.range(block).start))
}
