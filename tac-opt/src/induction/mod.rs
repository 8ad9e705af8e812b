//! What the loop passes know about counting.
//!
//! `affine` writes a value as a sum, `basic` finds the variables that only step, and `counted` the loops that such a
//! variable ends. `region` and `dependence` say whether the iterations of loops may change places.

mod affine;
mod basic;
mod counted;
mod dependence;
mod region;

pub(crate) use affine::Affine;
pub(crate) use basic::{Basic, Counter, signed};
pub(crate) use counted::{Comparison, Counted};
pub(crate) use dependence::{Direction, Iterations};
pub(crate) use region::Region;
use tac_dom::Loop;
use tac_flow::{Facts, Val};

/// Whether a value comes from outside a loop. If the loop uses it, then its variable holds it on the way in.
pub(crate) fn is_invariant(facts: &Facts, l: Loop, value: Val) -> bool {
    !facts.loops().contains(l, facts.ssa().block(value))
}

/// The loops, with all those of one depth before any deeper one.
pub(crate) fn by_depth(facts: &Facts) -> Vec<Loop> {
    let mut loops: Vec<_> = facts.loops().iter().collect();
    loops.sort_by_key(|&l| (facts.loops().depth(l), facts.loops().header(l)));
    loops
}
