//! Exposing invariants that the order of evaluation hides.
//!
//! ```text
//! L1: t1 = i + p            t4 = p + q
//!     t2 = t1 + q           t5 = a / b
//!     t3 = a * v    =>      t6 = 1.0 / d
//!     w = t3 / b        L1: t2 = i + t4
//!     x = y / d             w = t5 * v
//!                           x = y * t6
//! ```
//!
//! Integers wrap, so they regroup freely. Floats round, so they wait for `--fast-math`. That flag reads a product of
//! floats as one of real numbers, even where its first factors are integers.

use tac_dom::Loop;
use tac_flow::User;
use tac_ir::{Edits, Op, Operand, Stmt, Type};

use super::Motion;
use crate::settings::Goal;
use crate::words;

/// An operand of a sum or a product, by its statement and its place in that.
#[derive(Clone, Copy)]
struct Term {
    at: usize,
    index: usize,
    /// It is subtracted, or divided by.
    negated: bool,
}

impl Motion<'_> {
    /// Looks for an invariant part in a statement that is not invariant as a whole.
    pub(super) fn regroup(&mut self, edits: &mut Edits, at: usize, inner: Loop) {
        let stmt = &self.facts.proc.code[at];
        if self.settings.goal != Goal::Size && !self.facts.proc.converts_result(stmt) {
            match stmt.op {
                Op::Div if stmt.ty.is_float() => self
                    .gather(edits, at, inner)
                    .or_else(|| self.reciprocal(edits, at, inner)),
                Op::Add | Op::Sub | Op::Mul => self.gather(edits, at, inner),
                _ => None,
            };
        }
    }

    fn reciprocal(&mut self, edits: &mut Edits, at: usize, inner: Loop) -> Option<()> {
        let (facts, stmt) = (self.facts, &self.facts.proc.code[at]);
        let l = self
            .outermost(inner, facts.ssa().uses(at)[1].into_iter())
            .filter(|_| self.early(at, 1).var().is_some())?;
        self.may_regroup(edits, at)?;
        let (reciprocal, divisor) = (edits.temporary(Type::FLOAT), self.early(at, 1));
        let reason = || {
            format!(
                "{} never changes in {}, so its reciprocal is computed once",
                words::operand(facts, stmt.args[1]),
                words::the_loop(facts, l)
            )
        };
        let change = edits
            .change(at, reason)
            .replace(
                at,
                Stmt::binary(stmt.dest?, stmt.args[0], Op::Mul, reciprocal),
            )
            .id();
        self.insertions.before_loop(
            facts,
            l,
            change,
            Stmt::binary(reciprocal, 1.0, Op::Div, divisor),
        );
        self.regrouped[at] = true;
        Some(())
    }

    /// Turns `(v op a) op b` into `v op (a op b)`, where only `v` varies.
    fn gather(&mut self, edits: &mut Edits, at: usize, inner: Loop) -> Option<()> {
        let (facts, ssa, code) = (self.facts, self.facts.ssa(), &self.facts.proc.code);
        let (partial, second) = self.split(at, inner, false)?;
        let value = ssa.uses(at)[partial.index]?;
        let from = ssa
            .assigned_at(value)
            .filter(|&from| !self.regrouped[from] && !facts.is_volatile(&code[from]))?;
        let is_product = matches!(code[at].op, Op::Mul | Op::Div);
        if !are_alike(&code[from], &code[at]) || facts.proc.converts_result(&code[from]) {
            return None;
        }
        // The first statement has to die, or nothing is gained.
        let dies = facts.users()[value] == [User::Stmt(at as u32)]
            && facts.escapes().is_private(code[from].dest?);
        let (varying, first) = self.split(from, inner, partial.negated).filter(|_| dies)?;
        let held =
            ssa.uses(from)[varying.index].filter(|&varying| ssa.holds(varying, ssa.before(at)));
        let invariants = [first, second].map(|term| ssa.uses(term.at)[term.index]);
        let l = self.outermost(inner, invariants.into_iter().flatten())?;
        if held.is_none()
            || invariants == [None, None]
            || facts.may_fail(at)
            || facts.may_fail(from)
        {
            return None;
        }
        // The pointer of a Bril sum comes first, and nothing is subtracted from it.
        let ty = |term: Term| facts.proc.type_of(code[term.at].args[term.index]);
        let is_pointer = |term| ty(term).pointee().is_some();
        let (first, second) = if first.negated || is_pointer(second) {
            (second, first)
        } else {
            (first, second)
        };
        if [varying, first].into_iter().any(is_pointer)
            && [varying, first, second].iter().any(|term| term.negated)
            || varying.negated && first.negated
        {
            return None;
        }
        // A quotient would stay in the loop, where a reciprocal leaves a product.
        if is_product && first.negated {
            return None;
        }
        // Two integers in a float expression must not be combined as integers.
        if code[at].ty.is_float() && !ty(first).is_float() && !ty(second).is_float() {
            return None;
        }
        self.may_regroup(edits, at)?;
        let op = |negated| match (is_product, negated) {
            (true, true) => Op::Div,
            (true, false) => Op::Mul,
            (false, true) => Op::Sub,
            (false, false) => Op::Add,
        };
        let together = edits.temporary(if code[at].ty.is_float() {
            Type::FLOAT
        } else {
            ty(first)
        });
        let early = Stmt::binary(
            together,
            self.early(first.at, first.index),
            op(first.negated != second.negated),
            self.early(second.at, second.index),
        );
        let rest: Operand = code[from].args[varying.index];
        let was_last_factor = is_product && varying.index == 1;
        let new = match varying.negated || was_last_factor || is_pointer(first) {
            true => Stmt::binary(code[at].dest?, together, op(varying.negated), rest),
            false => Stmt::binary(code[at].dest?, rest, op(first.negated), together),
        };
        let reason = || {
            format!(
                "regrouped, since all but {} never changes in {}",
                words::operand(facts, rest),
                words::the_loop(facts, l)
            )
        };
        let change = edits.change(at, reason).delete(from).replace(at, new).id();
        self.insertions.before_loop(facts, l, change, early);
        self.regrouped[at] = true;
        Some(())
    }

    /// A statement's operand that varies in a loop, and the one that does not.
    fn split(&self, at: usize, inner: Loop, negated: bool) -> Option<(Term, Term)> {
        let inverts = matches!(self.facts.proc.code[at].op, Op::Sub | Op::Div);
        let [left, right] = [0, 1].map(|index| Term {
            at,
            index,
            negated: negated != (inverts && index == 1),
        });
        match [0, 1].map(|index| {
            self.outermost(inner, self.facts.ssa().uses(at)[index].into_iter())
                .is_some()
        }) {
            [false, true] => Some((left, right)),
            [true, false] => Some((right, left)),
            _ => None,
        }
    }

    fn may_regroup(&self, edits: &mut Edits, at: usize) -> Option<()> {
        let rounds = self.facts.proc.code[at].ty.is_float() && !self.facts.header.assume.fast_math;
        if rounds {
            edits.held_back(at, || {
                "part of it never changes in the loop, but moving that needs --fast-math".into()
            });
        }
        (!rounds).then_some(())
    }
}

/// Whether a statement and the one that uses its result are parts of one sum, or of one product.
fn are_alike(part: &Stmt, whole: &Stmt) -> bool {
    match (part.op, whole.op) {
        (Op::Add | Op::Sub, Op::Add | Op::Sub) => part.ty.is_float() == whole.ty.is_float(),
        (Op::Mul, Op::Mul | Op::Div) => whole.ty.is_float() || !part.ty.is_float(),
        // An integer quotient has lost its remainder.
        (Op::Div, Op::Mul | Op::Div) => part.ty.is_float() && whole.ty.is_float(),
        _ => false,
    }
}
