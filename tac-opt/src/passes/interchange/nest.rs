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
use tac_flow::Facts;
use tac_ir::{Op, Var};

use crate::induction::{Affine, Counted};
use crate::loop_parts::is_inside;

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
            if is_inside(facts, outer.lp, at) && counting.insert(at) {
                pending.extend(ssa.uses(at).iter().flatten());
            }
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

    /// Where the inner counter starts, if that is the same in every iteration of the outer loop.
    pub(super) fn inner_start(&self) -> Option<Affine> {
        let start = Affine::of_value(self.facts, self.inner.counter.start?)
            .within(self.facts, self.outer.lp);
        start
            .is_invariant(self.facts, self.outer.lp)
            .then_some(start)
    }
}
