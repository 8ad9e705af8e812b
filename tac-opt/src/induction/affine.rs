//! Affine forms: an integer as a constant plus multiples of other values, modulo 2^64.

use smallvec::{SmallVec, smallvec};
use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::{Edits, Op, Operand, Stmt, Type};

/// How many statements one form looks through.
const STATEMENTS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Affine {
    /// Sorted, with no coefficient of zero.
    terms: SmallVec<[(Val, i64); 2]>,
    pub(crate) constant: i64,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self {
            constant,
            ..Self::default()
        }
    }
}

impl From<Val> for Affine {
    fn from(value: Val) -> Self {
        Self {
            terms: smallvec![(value, 1)],
            constant: 0,
        }
    }
}

impl Affine {
    /// An operand of a statement, unless it is a float or has no known value.
    pub(crate) fn of_operand(facts: &Facts, at: usize, index: usize) -> Option<Self> {
        match facts.proc.code[at].args[index] {
            Operand::Int(constant) => Some(constant.into()),
            operand @ Operand::Var(var) => {
                let is_array = facts.proc.vars[var].kind == tac_ir::Kind::Array;
                let is_integer = is_array || !facts.proc.type_of(operand).is_float();
                facts.ssa().uses(at)[index]
                    .filter(|_| is_integer)
                    .map(Self::from)
            }
            _ => None,
        }
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (Val, i64)> + Clone {
        self.terms.iter().copied()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = Val> + Clone {
        self.terms().map(|(value, _)| value)
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`
    pub(crate) fn plus(mut self, factor: i64, other: &Self) -> Self {
        self.constant = self
            .constant
            .wrapping_add(other.constant.wrapping_mul(factor));
        for (value, coefficient) in other.terms() {
            let more = coefficient.wrapping_mul(factor);
            match self.terms.binary_search_by_key(&value, |&(value, _)| value) {
                Ok(index) => self.terms[index].1 = self.terms[index].1.wrapping_add(more),
                Err(index) => self.terms.insert(index, (value, more)),
            }
        }
        self.terms.retain(|(_, coefficient)| *coefficient != 0);
        self
    }

    /// The same form, with each value that `opens` accepts replaced by the sum that computes it.
    pub(crate) fn expand(mut self, facts: &Facts, opens: impl Fn(Val) -> bool) -> Self {
        for _ in 0..STATEMENTS {
            // The latest goes first, so that what several terms share is opened once.
            let open = self.terms().filter(|&(value, _)| opens(value));
            let sums = open.filter_map(|(value, factor)| {
                Some((value, factor, Self::definition(facts, value)?))
            });
            let Some((value, factor, sum)) =
                sums.max_by_key(|&(value, ..)| facts.ssa().since(value))
            else {
                break;
            };
            self = self
                .plus(factor.wrapping_neg(), &value.into())
                .plus(factor, &sum);
        }
        self
    }

    /// The same form, looking through the statements of a loop.
    pub(crate) fn within(self, facts: &Facts, l: Loop) -> Self {
        self.expand(facts, |value| !super::is_invariant(facts, l, value))
    }

    /// The same form, looking through every statement.
    pub(crate) fn expanded(self, facts: &Facts) -> Self {
        self.expand(facts, |_| true)
    }

    /// Whether it can be computed in front of a loop that uses its values.
    pub(crate) fn is_invariant(&self, facts: &Facts, l: Loop) -> bool {
        self.values()
            .all(|value| super::is_invariant(facts, l, value) && !facts.users().may_be_unset(value))
    }

    fn definition(facts: &Facts, value: Val) -> Option<Self> {
        let at = facts.ssa().assigned_at(value)?;
        let stmt = &facts.proc.code[at];
        let operand = |index| Self::of_operand(facts, at, index);
        let times = |factor: i64, index| Some(Self::default().plus(factor, &operand(index)?));
        match (stmt.op, &stmt.args[..]) {
            _ if stmt.ty.is_float()
                || facts.proc.vars[stmt.dest?].ty.is_float()
                || facts.is_volatile(stmt) =>
            {
                None
            }
            (Op::Copy, _) => operand(0),
            (Op::Neg, _) => times(-1, 0),
            (Op::Add, _) => Some(operand(0)?.plus(1, &operand(1)?)),
            (Op::Sub, _) => Some(operand(0)?.plus(-1, &operand(1)?)),
            (Op::Mul, &[Operand::Int(factor), _]) => times(factor, 1),
            (Op::Mul, &[_, Operand::Int(factor)]) => times(factor, 0),
            (Op::Shl, &[_, Operand::Int(count)]) => times(1i64.wrapping_shl(count as u32), 0),
            _ => None,
        }
    }

    /// Appends the statements that compute it, for a place where its values' variables hold them.
    pub(crate) fn compute(
        &self,
        facts: &Facts,
        edits: &mut Edits,
        code: &mut Vec<Stmt>,
    ) -> Operand {
        let mut emit = |left: Operand, op, right: Operand| {
            let dest = edits.temporary(Type::INT);
            code.push(Stmt::binary(dest, left, op, right));
            Operand::Var(dest)
        };
        let mut terms = self.terms.clone();
        terms.sort_by_key(|&(_, factor)| factor < 0);
        let leads = terms.first().is_none_or(|&(_, factor)| factor < 0);
        let mut sum = leads.then_some(Operand::Int(self.constant));
        for (value, factor) in terms {
            let mut term = facts
                .ssa()
                .var(value)
                .expect("a term is a variable's value")
                .into();
            if factor.wrapping_abs() != 1 {
                term = emit(factor.wrapping_abs().into(), Op::Mul, term);
            }
            sum = Some(sum.map_or(term, |sum| {
                emit(sum, if factor < 0 { Op::Sub } else { Op::Add }, term)
            }));
        }
        let sum = sum.expect("there is a term or a constant");
        if leads || self.constant == 0 {
            return sum;
        }
        let (op, amount) = super::signed(self.constant);
        emit(sum, op, amount)
    }
}
