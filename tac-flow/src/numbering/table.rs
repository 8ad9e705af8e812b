//! The table from expressions to their numbers, and the normal form that lets equal expressions meet in it.
//!
//! ```text
//! b > a           is  a < b           the operand with the lower number comes first
//! (i + 1) * 4     is  i * 4 + 4       a constant term moves to the outside
//! ```

use std::hash::{Hash, Hasher};

use tac_ir::{EntityRef, Op, Operand, Type, Var};

use super::{Num, Numbering};
use crate::{Facts, Ssa, Val};

/// What a number stands for, unless it is a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Constant(Operand),
    AddressOf(Var),
    /// The address of a table, by its index in the header.
    Table(u32),
    /// The address of a procedure, by its index in the program.
    Procedure(u32),
    /// A callee, to which [`Op::Call`] applies the arguments one by one.
    Callee(u32),
    /// An integer that has no constant term, plus a constant.
    Offset {
        ty: Type,
        rest: Num,
        offset: i64,
    },
    Apply(Apply),
    /// What one version of the cells has at an address.
    Load {
        ty: Type,
        cells: Val,
        address: Num,
    },
}

/// An integer as the rest of it, if there is any, and its constant term.
pub(super) type Split = (Option<Num>, i64);

/// `left op right`. A unary operator has its operand twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Apply {
    pub(crate) op: Op,
    /// The type that it works on.
    pub(crate) ty: Type,
    /// The type to which it converts its result.
    pub(crate) result: Type,
    pub(crate) left: Num,
    pub(crate) right: Num,
}

/// The types seldom tell two expressions apart, and the table is searched for every statement.
impl Hash for Apply {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.op, self.left, self.right).hash(state);
    }
}

impl Apply {
    pub(super) fn on_integers(op: Op, ty: Type, left: Num, right: Num) -> Self {
        Self {
            op,
            ty,
            result: ty,
            left,
            right,
        }
    }

    /// The expression, with its operands in the order of their numbers if the operator allows that.
    fn ordered(self) -> Expr {
        if self.right < self.left
            && let Some(op) = self.op.mirror()
        {
            return Expr::Apply(Self {
                op,
                left: self.right,
                right: self.left,
                ..self
            });
        }
        Expr::Apply(self)
    }

    /// Whether constant terms can be moved through it. With floats that would change the rounding.
    pub(super) fn is_linear(self) -> bool {
        let on_integers = !self.ty.is_float() && !self.result.is_float();
        on_integers && matches!(self.op, Op::Add | Op::Sub | Op::Mul | Op::Shl)
    }
}

/// Gives an expression its number. [`Inserting`] makes new ones, and a finished [`Numbering`] can only look them up.
pub(super) trait Table {
    fn numbering(&self) -> &Numbering;
    fn number(&mut self, expr: Expr) -> Option<Num>;

    /// The number of a statement's operand.
    #[inline]
    fn operand(&mut self, facts: &Facts, at: usize, index: usize) -> Option<Num> {
        match facts.ssa().uses(at)[index] {
            Some(value) => Some(self.numbering().of(value)),
            None => self.number(Expr::Constant(facts.proc.code[at].args[index])),
        }
    }

    /// The number of `rest + offset`, where `rest` has no constant term.
    fn sum(&mut self, ty: Type, rest: Option<Num>, offset: i64) -> Option<Num> {
        match rest {
            None => self.number(Expr::Constant(offset.into())),
            Some(rest) if offset == 0 => Some(rest),
            Some(rest) => self.number(Expr::Offset { ty, rest, offset }),
        }
    }

    /// The number of an operation, in its normal form.
    fn apply(&mut self, apply: Apply) -> Option<Num> {
        if !apply.is_linear() {
            return self.number(apply.ordered());
        }
        let left = self.numbering().split_in(apply.ty, apply.left);
        let right = self.numbering().split_in(apply.ty, apply.right);
        let (rest, offset) = self.apply_linear(apply, left, right)?;
        // Two constant terms that are not exact may differ here, and be one on a narrower machine.
        if self.numbering().target.exact(offset).is_none() {
            return self.number(apply.ordered());
        }
        self.sum(apply.ty, rest, offset)
    }

    /// `(a + c) op (b + d)`, with the constants `c` and `d` moved to the outside where they can be. Of `apply`, only the
    /// operator and the types count.
    #[inline]
    fn apply_linear(&mut self, apply: Apply, (a, c): Split, (b, mut d): Split) -> Option<Split> {
        let Apply { mut op, ty, .. } = apply;
        // A shift by a constant is a product.
        if op == Op::Shl && b.is_none() {
            op = Op::Mul;
            d = ty.shifted_left(1, d);
        }
        let term = |left, right| {
            Apply {
                op,
                left,
                right,
                ..apply
            }
            .ordered()
        };
        Some(match (op, a, b) {
            (Op::Add, Some(a), Some(b)) => (Some(self.number(term(a, b))?), ty.sum(c, d)),
            (Op::Add, _, _) => (a.or(b), ty.sum(c, d)),
            (Op::Sub, _, None) => (a, ty.difference(c, d)),
            (Op::Sub, _, _) if a == b => (None, ty.difference(c, d)),
            (Op::Sub, Some(a), Some(b)) => (Some(self.number(term(a, b))?), ty.difference(c, d)),
            (Op::Mul, None, None) => (None, ty.product(c, d)),
            (Op::Mul, Some(rest), None) | (Op::Mul, None, Some(rest)) => {
                let factor = if a.is_none() { c } else { d };
                let factor = self.number(Expr::Constant(factor.into()))?;
                (Some(self.number(term(rest, factor))?), ty.product(c, d))
            }
            _ => {
                let left = self.sum(ty, a, c)?;
                let right = self.sum(ty, b, d)?;
                (Some(self.number(term(left, right))?), 0)
            }
        })
    }
}

/// The table while the procedure is being numbered: an expression that it has not seen gets the next number.
pub(super) struct Inserting<'a> {
    numbering: &'a mut Numbering,
    ssa: &'a Ssa,
}

impl<'a> Inserting<'a> {
    pub(super) fn new(numbering: &'a mut Numbering, facts: &Facts<'a>) -> Self {
        Self {
            numbering,
            ssa: facts.ssa(),
        }
    }

    /// The latest of the leaves that an expression depends on.
    fn latest_leaf(&self, expr: Expr) -> Option<Val> {
        let born = |num| self.numbering.born(num);
        let leaves = match expr {
            Expr::Offset { rest, .. } => return born(rest),
            Expr::Apply(apply) => [born(apply.left), born(apply.right)],
            Expr::Load { cells, address, .. } => [Some(cells), born(address)],
            _ => return None,
        };
        leaves
            .into_iter()
            .flatten()
            .max_by_key(|&leaf| self.ssa.since(leaf))
    }
}

impl Table for Inserting<'_> {
    fn numbering(&self) -> &Numbering {
        self.numbering
    }

    #[inline]
    fn number(&mut self, expr: Expr) -> Option<Num> {
        let next = Num::new(self.numbering.count());
        let num = *self.numbering.table.entry(expr).or_insert(next);
        if num == next {
            let born = self.latest_leaf(expr);
            self.numbering.exprs.push((expr, born));
        }
        Some(num)
    }
}

impl Table for &Numbering {
    fn numbering(&self) -> &Numbering {
        self
    }

    fn number(&mut self, expr: Expr) -> Option<Num> {
        self.table.get(&expr).copied()
    }
}
