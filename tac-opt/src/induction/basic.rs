//! Basic induction variables: those that a loop changes only by adding what never changes in it.
//!
//! ```text
//! L1: i = i + 1             i is basic, and also a counter: it gains 1 in every iteration
//!     if c goto L2
//!     k = k + n             k is basic, but no counter
//! L2: s = s + i             s is neither
//!     if i < 9 goto L1
//! ```

use smallvec::{SmallVec, smallvec};
use tac_dom::Loop;
use tac_flow::{Def, Facts, Val};
use tac_ir::{Kind, Stmt, Type, Var};

use super::affine::{Affine, add_or_subtract};
use crate::loop_parts::is_invariant;

/// How many values a basic variable may have in its loop.
const MAX_VALUES: usize = 64;

/// A variable whose every assignment in a loop is an increment, on whatever paths those lie.
pub(crate) struct Basic {
    pub(crate) var: Var,
    /// All its values in the loop, starting with the one at the header.
    pub(crate) values: SmallVec<[Val; 4]>,
    /// The position and the amount of each increment.
    pub(crate) increments: SmallVec<[(usize, Affine); 1]>,
}

impl Basic {
    /// Follows a variable backward from the loop's header, through every value that comes round to it.
    pub(crate) fn of(facts: &Facts, lp: Loop, var: Var) -> Option<Self> {
        let ssa = facts.ssa();
        let phi = ssa.value_at(var, ssa.start_of(facts.loops().header(lp)))?;
        if !is_integer_phi(facts, lp, phi) {
            return None;
        }
        let mut basic = Self {
            var,
            values: smallvec![phi],
            increments: SmallVec::new(),
        };
        let mut next = 0;
        while let Some(&value) = basic.values.get(next) {
            next += 1;
            match ssa.def(value) {
                Def::Phi(_) => {
                    for (pred, arg) in ssa.args(value) {
                        if facts.loops().contains(lp, pred) {
                            basic.add_value(arg?);
                        }
                        if basic.values.len() > MAX_VALUES {
                            return None;
                        }
                    }
                }
                Def::Stmt(at) => {
                    let old = ssa.previous(value)?;
                    basic
                        .increments
                        .push((at as usize, invariant_gain(facts, lp, old, value)?));
                    basic.add_value(old);
                    if basic.values.len() > MAX_VALUES {
                        return None;
                    }
                }
                // A call or a store may change it.
                _ => return None,
            }
        }
        (!basic.increments.is_empty()).then_some(basic)
    }

    /// Those of a loop's basic variables that something uses.
    pub(crate) fn all(facts: &Facts, lp: Loop) -> impl Iterator<Item = Self> {
        let phis = facts.ssa().phis(facts.loops().header(lp));
        let used = phis.filter(|&phi| !facts.users()[phi].is_empty());
        used.filter_map(move |phi| Self::of(facts, lp, facts.ssa().var(phi)?))
    }

    pub(crate) fn is_increment(&self, at: usize) -> bool {
        self.increments
            .iter()
            .any(|&(increment, _)| increment == at)
    }

    fn add_value(&mut self, value: Val) {
        if !self.values.contains(&value) {
            self.values.push(value);
        }
    }
}

/// `new - old`, if that never changes in a loop.
fn invariant_gain(facts: &Facts, lp: Loop, old: Val, new: Val) -> Option<Affine> {
    let is_intermediate = |term| term != old && !is_invariant(facts, lp, term);
    let sum = Affine::of_value(facts, new).expand(facts, is_intermediate);
    let gain = sum.minus(&Affine::of_value(facts, old));
    gain.is_invariant(facts, lp).then_some(gain)
}

/// A variable that gains the same constant from each arrival at a loop's header to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    pub(crate) var: Var,
    /// The type that it counts in.
    pub(crate) ty: Type,
    /// Its value at the header.
    pub(crate) phi: Val,
    pub(crate) step: i64,
    /// Its value on the way in, if every way has the same.
    pub(crate) start: Option<Val>,
}

impl Counter {
    pub(crate) fn of(facts: &Facts, lp: Loop, phi: Val) -> Option<Self> {
        if !is_integer_phi(facts, lp, phi) {
            return None;
        }
        let ssa = facts.ssa();
        let at_header = Affine::of_value(facts, phi);
        let from_latches = ssa
            .args(phi)
            .filter(|&(pred, _)| facts.loops().contains(lp, pred));
        let from_entries = ssa
            .args(phi)
            .filter(|&(pred, _)| !facts.loops().contains(lp, pred));
        let step = common(from_latches.map(|(_, arg)| {
            Affine::of_value(facts, arg?)
                .within(facts, lp)
                .minus(&at_header)
                .as_constant()
        }))?;
        // Zero and the least integer are their own negations, so they count neither up nor down.
        let ty = at_header.ty();
        if step == ty.negation(step) {
            return None;
        }
        let start = common(from_entries.map(|(_, arg)| arg));
        Some(Self {
            var: ssa.var(phi)?,
            ty,
            phi,
            step,
            start,
        })
    }

    /// Its value on the way in, looking through every statement.
    pub(crate) fn expanded_start(&self, facts: &Facts) -> Option<Affine> {
        Some(Affine::of_value(facts, self.start?).expanded(facts))
    }

    pub(crate) fn constant_start(&self, facts: &Facts) -> Option<i64> {
        self.expanded_start(facts)?.as_constant()
    }

    /// `var = var + step`
    pub(crate) fn increment(&self) -> Stmt {
        let (op, amount) = add_or_subtract(self.ty, self.step);
        Stmt::binary(self.var, self.var, op, amount)
    }
}

/// Whether a value is that of an integer variable at a loop's header, and is sure to be set.
fn is_integer_phi(facts: &Facts, lp: Loop, phi: Val) -> bool {
    let Some(var) = facts.ssa().var(phi) else {
        return false;
    };
    let info = &facts.proc.vars[var];
    facts.ssa().def(phi) == Def::Phi(facts.loops().header(lp))
        && info.kind != Kind::Array
        && !info.ty.is_float()
        && !facts.users().may_be_unset(phi)
}

/// The item that all of these are, if they are known and agree.
fn common<T: PartialEq>(mut all: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = all.next()?;
    if all.all(|other| other == first) {
        first
    } else {
        None
    }
}
