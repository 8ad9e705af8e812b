//! Two counted loops, one inside the other, with their statements sorted into the *counting* and the *work*.
//!
//! ```text
//! L1: j = 1                     counting
//! L2: a[j, k] = 0               work
//!     j = j + 1                 counting
//!     if j <= 4 goto L2         counting
//!     k = k + 1                 counting
//!     if k <= 200 goto L1       counting
//! ```

use rustc_hash::FxHashSet;
use tac_dom::Loop;
use tac_flow::{Def, Facts};
use tac_ir::{Op, Var};

use crate::induction::{Affine, Counted};
use crate::loop_parts::{is_inside, latches};

/// The largest nest that is looked at, in blocks, and how many of those may be outside the inner loop.
const MAX_BLOCKS: usize = 200;
const MAX_OUTER_BLOCKS: usize = 6;

pub(super) struct Nest<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) outer: Counted,
    pub(super) inner: Counted,
    /// The positions of the two tests, and of all in the nest that they and the counters are computed from.
    counting: FxHashSet<usize>,
}

impl<'a> Nest<'a> {
    pub(super) fn new(facts: &'a Facts<'a>, outer: Loop, inner: Loop) -> Option<Self> {
        let ssa = facts.ssa();
        let blocks = facts.loops().blocks(outer).len();
        if blocks > MAX_BLOCKS || blocks - facts.loops().blocks(inner).len() > MAX_OUTER_BLOCKS {
            return None;
        }
        let outer = Counted::of(facts, outer)?;
        let inner = Counted::of(facts, inner)?;
        // A `break` would cut off other iterations than it did.
        if outer.only_exit(facts).is_none() || inner.only_exit(facts).is_none() {
            return None;
        }

        let mut counting = FxHashSet::default();
        let mut pending = Vec::new();
        for counted in [&outer, &inner] {
            counting.insert(counted.test);
            pending.extend(ssa.uses(counted.test).iter().flatten());
            pending.extend(ssa.args(counted.counter.phi).filter_map(|(_, arg)| arg));
        }
        while let Some(value) = pending.pop() {
            let Some(at) = ssa.assigned_at(value) else {
                continue;
            };
            if !is_inside(facts, outer.lp, at) || !counting.insert(at) {
                continue;
            }
            // In `read x; j = x - x` the start is 0, but the counting cannot be written anew without the `read`.
            let stmt = &facts.proc.code[at];
            if !stmt.op.is_operator() || facts.is_volatile(stmt) {
                return None;
            }
            pending.extend(ssa.uses(at).iter().flatten());
        }
        Some(Self {
            facts,
            outer,
            inner,
            counting,
        })
    }

    pub(super) fn is_counting(&self, at: usize) -> bool {
        self.counting.contains(&at)
    }

    pub(super) fn is_work(&self, at: usize) -> bool {
        !self.is_counting(at) && self.facts.proc.code[at].op != Op::Jump
    }

    pub(super) fn is_counter(&self, var: Var) -> bool {
        var == self.outer.counter.var || var == self.inner.counter.var
    }

    /// Whether a counter leaves the nest with the value that its test has last compared, as it does in the new
    /// counting. That fails for `if j + 1 >= n goto L3; j = j + 1`.
    pub(super) fn ends_as_tested(&self, var: Var) -> bool {
        let facts = self.facts;
        let ssa = facts.ssa();
        let counted = if var == self.inner.counter.var {
            &self.inner
        } else {
            &self.outer
        };
        let at_test = ssa.value_at(var, ssa.before(counted.test));
        let at_exit = ssa.value_at(var, ssa.before(self.outer.test));
        let (Some(at_test), Some(at_exit)) = (at_test, at_exit) else {
            return false;
        };
        let gained = Affine::of_value(facts, at_test)
            .within(facts, counted.lp)
            .minus(&Affine::of_value(facts, counted.counter.phi));
        if gained.as_constant() != Some(counted.offset) {
            return false;
        }
        if at_exit == at_test {
            return true;
        }
        // An outer test at the top sees what the inner loop has left in the iteration before.
        let header = facts.loops().header(self.outer.lp);
        ssa.def(at_exit) == Def::Phi(header)
            && latches(facts, self.outer.lp).all(|latch| ssa.arg(at_exit, latch) == Some(at_test))
    }

    /// Where the inner counter starts, if that is the same in every iteration of the outer loop.
    pub(super) fn inner_start(&self) -> Option<Affine> {
        let start = Affine::of_value(self.facts, self.inner.counter.start?)
            .within(self.facts, self.outer.lp);
        start
            .is_invariant(self.facts, self.outer.lp)
            .then_some(start)
    }
}
