//! Basic induction variables: those that a loop changes only by adding what never changes in it.

use smallvec::SmallVec;
use tac_dom::Loop;
use tac_flow::{Def, Facts, Val};
use tac_ir::{Op, Operand, Stmt, Var};

use super::Affine;

/// How many values a basic variable may have in its loop.
const VALUES: usize = 64;

/// A variable whose every assignment in a loop is an increment, on whatever paths those lie.
pub(crate) struct Basic {
    pub(crate) var: Var,
    /// All its values in the loop, starting with the one at the header.
    pub(crate) values: SmallVec<[Val; 4]>,
    /// The position and the amount of each increment.
    pub(crate) increments: SmallVec<[(usize, Affine); 1]>,
}

impl Basic {
    pub(crate) fn of(facts: &Facts, l: Loop, var: Var) -> Option<Self> {
        let (ssa, loops, header) = (facts.ssa(), facts.loops(), facts.loops().header(l));
        let phi = ssa
            .value_at(var, ssa.start_of(header))
            .filter(|&phi| is_integer_phi(facts, l, phi))?;
        let mut basic = Self {
            var,
            values: [phi].into_iter().collect(),
            increments: SmallVec::new(),
        };
        let mut next = 0;
        while let Some(&value) = basic.values.get(next) {
            next += 1;
            match ssa.def(value) {
                Def::Phi(_) => {
                    for (_, arg) in ssa.args(value).filter(|&(pred, _)| loops.contains(l, pred)) {
                        basic.add(arg?)?;
                    }
                }
                Def::Stmt(at) => {
                    let old = ssa.previous(value)?;
                    let is_new = |term| term != old && !super::is_invariant(facts, l, term);
                    let amount = Affine::from(value)
                        .expand(facts, is_new)
                        .plus(-1, &old.into());
                    amount.is_invariant(facts, l).then_some(())?;
                    basic.increments.push((at as usize, amount));
                    basic.add(old)?;
                }
                _ => return None,
            }
        }
        (!basic.increments.is_empty()).then_some(basic)
    }

    /// Those of a loop's basic variables that something uses.
    pub(crate) fn all(facts: &Facts, l: Loop) -> impl Iterator<Item = Self> {
        let used = facts
            .ssa()
            .phis(facts.loops().header(l))
            .filter(|&phi| !facts.users()[phi].is_empty());
        used.filter_map(move |phi| Self::of(facts, l, facts.ssa().var(phi)?))
    }

    pub(crate) fn is_increment(&self, at: usize) -> bool {
        self.increments
            .iter()
            .any(|&(increment, _)| increment == at)
    }

    fn add(&mut self, value: Val) -> Option<()> {
        if !self.values.contains(&value) {
            self.values.push(value);
        }
        (self.values.len() <= VALUES).then_some(())
    }
}

/// A variable that gains the same constant from each arrival at a loop's header to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    pub(crate) var: Var,
    /// Its value at the header.
    pub(crate) phi: Val,
    pub(crate) step: i64,
    /// Its value on the way in, if every way has the same.
    pub(crate) start: Option<Val>,
}

impl Counter {
    pub(crate) fn of(facts: &Facts, l: Loop, phi: Val) -> Option<Self> {
        is_integer_phi(facts, l, phi).then_some(())?;
        let args = |inside| {
            facts
                .ssa()
                .args(phi)
                .filter(move |&(pred, _)| facts.loops().contains(l, pred) == inside)
        };
        let gain = |arg: Option<Val>| {
            Affine::from(arg?)
                .within(facts, l)
                .plus(-1, &phi.into())
                .as_constant()
        };
        let step = common(args(true).map(|(_, arg)| gain(arg)))
            .filter(|&step| step != 0 && step != i64::MIN)?;
        Some(Self {
            var: facts.ssa().var(phi)?,
            phi,
            step,
            start: common(args(false).map(|(_, arg)| arg)),
        })
    }

    /// `var = var + step`
    pub(crate) fn increment(&self) -> Stmt {
        let (op, amount) = signed(self.step);
        Stmt::binary(self.var, self.var, op, amount)
    }
}

fn is_integer_phi(facts: &Facts, l: Loop, phi: Val) -> bool {
    let is_integer = |var| {
        facts.proc.vars[var].kind != tac_ir::Kind::Array && !facts.proc.vars[var].ty.is_float()
    };
    facts.ssa().def(phi) == Def::Phi(facts.loops().header(l))
        && facts.ssa().var(phi).is_some_and(is_integer)
        && !facts.users().may_be_unset(phi)
}

fn common<T: PartialEq>(mut all: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = all.next()?;
    all.all(|other| other == first).then_some(first)?
}

/// How a person would add a constant: `+ 4` or `- 4`.
pub(crate) fn signed(amount: i64) -> (Op, Operand) {
    (
        if amount < 0 { Op::Sub } else { Op::Add },
        amount.wrapping_abs().into(),
    )
}
