//! Whether a statement is sure to run, which decides how early a pass may run it.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Effect, Op};

/// How far ahead to look, in blocks and statements.
const REACH: usize = 400;

/// Whether every path from the start of a dominating block comes to the statement at a position, with no loop on the
/// way. If that statement may fail, then also with no output on the way, which an earlier failure would cut off.
pub(crate) fn must_execute(facts: &Facts, from: Block, at: usize) -> bool {
    let (cfg, dominators) = (facts.cfg(), facts.dominators());
    let (goal, may_fail) = (cfg.block_of(at), facts.may_fail(at));
    let ranks = dominators.rank(from) as usize..dominators.rank(goal) as usize;
    if ranks.len() > REACH {
        return false;
    }
    let between = dominators.reverse_postorder()[ranks]
        .iter()
        .copied()
        .filter(|&block| dominators.dominates(from, block));
    let leads_on = |block| {
        let ahead = dominators.rank(block) + 1..=dominators.rank(goal);
        let stays = |&next: &Block| {
            next != cfg.exit()
                && ahead.contains(&dominators.rank(next))
                && dominators.dominates(from, next)
        };
        cfg.succs(block).iter().all(stays)
    };
    let passed = between
        .clone()
        .flat_map(|block| cfg.range(block))
        .chain(cfg.range(goal).start..at);
    between.clone().all(leads_on)
        && (!may_fail
            || passed
                .enumerate()
                .all(|(count, at)| count < REACH && is_quiet(facts, at)))
}

/// Whether a statement has no input or output, and ends.
pub(crate) fn is_quiet(facts: &Facts, at: usize) -> bool {
    let stmt = &facts.proc.code[at];
    (stmt.op.effect() != Effect::Io && stmt.op != Op::Halt)
        && facts
            .effects
            .hidden(facts.proc, stmt)
            .is_none_or(|hidden| !hidden.io && !hidden.may_loop)
}
