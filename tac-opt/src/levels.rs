//! The `-O` levels: which groups of passes they run, and in what order.
//!
//! The driver skips a pass on a procedure that has not changed since that pass last ran. So a clean-up costs nothing
//! after a group that found nothing to do. It takes a long procedure in parts, so each level has a step on the whole, in
//! which constants, copies and expressions get from one part to another.

use crate::settings::Goal;
use crate::table::PassId::{self, *};
use Step::{Once, Phase, Repeat, Whole};

/// Passes that run in this order.
type Group = &'static [PassId];

/// A part of a level.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Once(Group),
    /// Runs these groups, and then [`CLEAN_UP`] on each procedure that has changed since it was last cleaned up.
    Phase(&'static [Group]),
    /// Runs the group until a round changes nothing, for at most this many rounds. Its passes work on procedures.
    Repeat(Group, usize),
    /// Runs the group once, and on each procedure as a whole, however long it is.
    Whole(Group),
}

/// The goal and the steps of a level.
pub(crate) fn level(name: &str) -> Option<(Goal, &'static [Step])> {
    match name {
        "0" => Some((Goal::Balanced, &[])),
        "1" => Some((Goal::Balanced, O1)),
        "2" => Some((Goal::Balanced, O2)),
        "3" => Some((Goal::Speed, O3)),
        "s" => Some((Goal::Size, OS)),
        _ => None,
    }
}

/// Constants come first, since they decide branches, and what is unreachable then no longer spoils the joins.
/// Identities leave copies, so `copy-prop` follows them.
const SIMPLIFY: Group = &[ConstProp, Fold, Unreachable, Jumps, Algebra, CopyProp];

/// A reused expression leaves a copy, and a propagated copy is dead. The copies that stay are coalesced.
const SHARE: Group = &[Cse, CopyProp, Dce, Coalesce];

/// The same, for cells too. Their addresses are shared first, so that two cells are known to be one.
const SHARE_CELLS: Group = &[Cse, LoadElim, CopyProp, Dce, Coalesce];

/// `SIMPLIFY` and `SHARE_CELLS` together: what follows a pass that copies or moves code.
pub(crate) const CLEAN_UP: Group = &[
    ConstProp,
    Fold,
    Unreachable,
    Jumps,
    Algebra,
    CopyProp,
    Cse,
    LoadElim,
    CopyProp,
    Dce,
    Coalesce,
];

/// Those passes of the clean-up that use what is known from far away.
const FAR: Group = &[
    ConstProp,
    Fold,
    Unreachable,
    Jumps,
    CopyProp,
    Cse,
    LoadElim,
    CopyProp,
    Dce,
];

/// Only a call by name can be a tail call or be inlined, and a procedure that is a loop can be. Only calls that stay
/// count for `ipcp`.
const ACROSS_CALLS: Group = &[Devirtualize, TailCall, DeadProcs, Inline, DeadProcs, Ipcp];

/// A decided test leaves blocks that nothing reaches, and jumps to jumps.
const BRANCHES: Group = &[Conditions, Thread, Unreachable, Jumps];

/// The same, with the dearer analysis of ranges. A check that stays is an exit that holds the loop passes back.
const CHECKS: Group = &[Conditions, Bounds, Thread, Unreachable, Jumps];

/// Nests are reshaped while they are still as they were written: a rotated one has guards between its loops.
const NESTS: Group = &[Fuse, Interchange];

/// A rotated loop is sure to run its body, so `licm` and `promote` can take out what may trap.
const HOIST: Group = &[Rotate, Licm, Promote];

/// Once the invariant code is out of a loop, its invariant tests and partial redundancies show.
const AFTER_HOIST: Group = &[Unswitch, Pre, Reassociate];

/// These follow `cse`, so that one product stands for all its uses. Copies of the new variables would hide them.
const COUNTERS: Group = &[IvStrength, CopyProp, Dce, Coalesce, IvElim];

/// `strength` hides products from the loop passes, so it waits for them.
const FINISH: Group = &[Strength, Jumps, Unreachable, Dce];

/// A block that was only a jump may be empty in its new place, and a jump over it then goes to the next statement.
const ARRANGE: Group = &[Layout, Jumps, Unreachable];

const O1: &[Step] = &[
    Whole(SIMPLIFY),
    Whole(&[Cse, CopyProp, Dce]),
    Once(&[Coalesce]),
    Once(SIMPLIFY),
    Once(SHARE),
    Once(SIMPLIFY),
    Once(SHARE),
    Once(FINISH),
];

const O2: &[Step] = &[
    Once(ACROSS_CALLS),
    Once(&[Scalarize]),
    Whole(FAR),
    Once(&[Coalesce]),
    Once(NESTS),
    Once(CHECKS),
    Once(HOIST),
    Once(&[Unroll]),
    Once(AFTER_HOIST),
    Once(&[IvStrength, IvMerge]),
    Once(SIMPLIFY),
    Once(&[Dce, IvElim]),
    // The guard of a rotated loop often repeats that of the loop around it.
    Once(&[Conditions, Equalities]),
    Once(SHARE_CELLS),
    Once(COUNTERS),
    // A power that has become a product may be one that is there already.
    Once(&[Strength]),
    Once(CLEAN_UP),
    Once(&[Sink, Strength, Jumps, Unreachable]),
    Once(ARRANGE),
];

const O3: &[Step] = &[
    // 1. Procedures. `inline` weighs them, so they are made small first.
    Phase(&[&[Returns]]),
    Repeat(&[AndOr], 2),
    Phase(&[CHECKS]),
    Phase(&[ACROSS_CALLS]),
    Phase(&[&[AndOr], BRANCHES]),
    // A recursive procedure is unfolded once it has taken in its helpers, and again if it has stayed small.
    Phase(&[ACROSS_CALLS]),
    Phase(&[BRANCHES]),
    Phase(&[ACROSS_CALLS, &[Returns]]),
    // An object that was only reached through another is free once that has become scalars.
    Phase(&[&[Scalarize], CHECKS]),
    Once(&[Scalarize]),
    Whole(FAR),
    Phase(&[]),
    // 2. Loops. What the first round hoists may decide branches, and so free more.
    Phase(&[NESTS, HOIST, AFTER_HOIST]),
    // Once counters are one, `carry` and `pre` see which cells the last iteration has left at hand.
    Phase(&[&[Equalities], CHECKS, HOIST, &[IvMerge, Carry], AFTER_HOIST]),
    Phase(&[&[IvMerge, ClosedForm]]),
    Phase(&[COUNTERS]),
    Phase(&[&[Unroll]]),
    // The first run frees the steps of an unrolled counter from their readers, and the second adds them up.
    Phase(&[&[Reassociate, Reassociate, Sink, Rename]]),
    Phase(&[&[Double, Rename]]),
    // 3. Jumps. These come last, since copied tails hide loops and joins from the passes above.
    Phase(&[&[Sink, Coalesce, Layout, TailDup, Rename], BRANCHES]),
    Phase(&[BRANCHES, &[Sink]]),
    Phase(&[&[Layout, TailDup]]),
    Once(FINISH),
    Once(ARRANGE),
    Once(&[DeadProcs]),
];

const OS: &[Step] = &[
    Repeat(CLEAN_UP, 2),
    Phase(&[ACROSS_CALLS]),
    Once(&[Scalarize]),
    Whole(FAR),
    Once(&[Reassociate, Fuse]),
    Once(COUNTERS),
    Once(CHECKS),
    Once(&[Hoist]),
    Repeat(CLEAN_UP, 2),
    Once(FINISH),
    Once(ARRANGE),
    Once(&[DeadProcs]),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Run;

    #[test]
    fn only_passes_on_procedures_are_repeated() {
        for step in [O1, O2, O3, OS].concat() {
            let Repeat(group, _) = step else { continue };
            for id in group {
                assert!(matches!(id.pass().run, Run::Proc(_)), "{id:?} is repeated");
                assert!(!id.pass().whole, "{id:?} is repeated on parts");
            }
        }
    }
}
