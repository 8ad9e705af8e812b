//! The candidates for fusion: a loop and the one straight after it, and whether one counter can serve both.

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::{Facts, User};
use tac_ir::Op;

use crate::induction::{Basic, Counted};
use crate::loop_parts::{entries, only};

/// How many blocks may stand between the loops.
const MAX_BETWEEN: usize = 8;

/// Two counted loops, with nothing but straight code from the only exit of one to the only entry of the other.
pub(super) struct Neighbours<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) first: Counted,
    pub(super) between: Vec<Block>,
    pub(super) second: Counted,
}

impl<'a> Neighbours<'a> {
    pub(super) fn ending_with(facts: &'a Facts<'a>, lp: Loop) -> Option<Self> {
        let cfg = facts.cfg();
        let loops = facts.loops();
        let mut block = only(entries(facts, lp))?;
        let mut between = Vec::new();
        while between.len() < MAX_BETWEEN && cfg.succs(block).len() == 1 {
            let &[above] = cfg.preds(block) else { break };
            between.insert(0, block);
            block = above;
        }
        let earlier = loops.innermost(block)?;
        if loops.parent(earlier) != loops.parent(lp) {
            return None;
        }
        let first = Counted::of(facts, earlier)?;
        let second = Counted::of(facts, lp)?;
        if first.only_exit(facts).is_none() || second.only_exit(facts).is_none() {
            return None;
        }
        Some(Self {
            facts,
            first,
            between,
            second,
        })
    }

    /// Whether both loops count in the same variable.
    pub(super) fn share_counter(&self) -> bool {
        self.first.counter.var == self.second.counter.var
    }

    /// The position of the first loop's increment, if the second loop's can serve both.
    pub(super) fn redundant_increment(&self) -> Option<usize> {
        let Self {
            facts,
            first,
            second,
            ..
        } = self;
        if !self.share_counter() || first.counter.step != second.counter.step {
            return None;
        }
        if first.counter.expanded_start(facts)? != second.counter.expanded_start(facts)? {
            return None;
        }
        let first_basic = Basic::of(facts, first.lp, first.counter.var)?;
        let second_basic = Basic::of(facts, second.lp, second.counter.var)?;
        let [(increment, _)] = first_basic.increments[..] else {
            return None;
        };

        // `j = j + 1; a[j] = 0` in the first loop would see the old `j`.
        let incremented = facts.ssa().def_at(increment)?;
        if !facts.users()[incremented]
            .iter()
            .all(|&user| self.only_counts(user))
        {
            return None;
        }
        // The first loop's second half comes after the second loop's first half, and must not see an increment in that.
        let [_, after_test] = first.halves(facts);
        let mut second_half = after_test
            .iter()
            .flat_map(|&block| facts.cfg().range(block));
        let has_no_second_half =
            second_half.all(|at| at == increment || facts.proc.code[at].op == Op::Jump);
        let second_steps_late = second_basic
            .increments
            .iter()
            .all(|&(at, _)| facts.precedes(second.test, at));
        (has_no_second_half || second_steps_late).then_some(increment)
    }

    /// Whether a user of the first loop's counter is its next iteration, or its test, which fusion removes.
    fn only_counts(&self, user: User) -> bool {
        let Self { facts, first, .. } = self;
        match user {
            User::Phi(phi, _) => phi == first.counter.phi,
            User::Stmt(at) if at as usize == first.comparison => {
                // With `t = j < n; if t goto L1`, nothing else may read `t`.
                let Some(outcome) = facts.ssa().def_at(first.comparison) else {
                    return true;
                };
                let var = facts
                    .ssa()
                    .var(outcome)
                    .expect("an assigned value has a variable");
                facts.users()[outcome] == [User::Stmt(first.test as u32)]
                    && !first.is_live_after(facts, var)
            }
            _ => false,
        }
    }
}
