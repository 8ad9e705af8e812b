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
//! floats as one of real numbers, even where its first factors are integers. A test of `equality` regroups as a sum does.

mod equality;

use tac_dom::Loop;
use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Operand, Stmt, Type, Value};

pub(super) use self::equality::is_equality;
use super::invariants::Invariants;
use crate::edge_insertions::EdgeInsertions;
use crate::words;

pub(super) struct Regrouping<'a> {
    facts: &'a Facts<'a>,
    /// By position.
    is_rewritten: Vec<bool>,
}

/// An operand of a sum or a product, by its statement and its place in that.
#[derive(Clone, Copy)]
struct Term {
    at: usize,
    index: usize,
    /// It is subtracted, or divided by.
    inverted: bool,
}

/// Two statements, `t = v op a` and `x = t op b`, in which only `v` varies.
struct Chain {
    /// The positions of the two statements.
    part: usize,
    whole: usize,
    varying: Term,
    /// The invariant terms, in the order in which the preheader combines them.
    first: Term,
    second: Term,
    /// The outermost loop in which both are invariant.
    lp: Loop,
}

impl<'a> Regrouping<'a> {
    pub(super) fn new(facts: &'a Facts<'a>) -> Self {
        Self {
            facts,
            is_rewritten: vec![false; facts.proc.code.len()],
        }
    }

    /// Hoists an invariant part of a statement that is not invariant as a whole, if it has one.
    pub(super) fn regroup(
        &mut self,
        edits: &mut Edits,
        invariants: &Invariants,
        preheaders: &mut EdgeInsertions,
        at: usize,
        inner: Loop,
    ) {
        let facts = self.facts;
        let stmt = &facts.proc.code[at];
        let divides_floats = stmt.op == Op::Div && stmt.ty.is_float();
        if !divides_floats && !matches!(stmt.op, Op::Add | Op::Sub | Op::Mul) {
            return;
        }
        // `int x = y / d` truncates, so the least error in `y * (1.0 / d)` would change it by 1.
        if facts.proc.converts_result(stmt) {
            return;
        }
        if let Some(chain) = self.chain_to_regroup(invariants, at, inner)
            && may_round_differently(facts, edits, at)
        {
            chain.rewrite(facts, edits, invariants, preheaders);
            self.is_rewritten[at] = true;
        } else if divides_floats
            && let Some(lp) = invariants.outermost_loop(inner, facts.ssa().uses(at)[1])
            // Profit: a constant divisor is left to `strength`, which needs no statement for its reciprocal.
            && invariants.operand_in_preheader(at, 1).var().is_some()
            && may_round_differently(facts, edits, at)
        {
            multiply_by_reciprocal(facts, edits, invariants, preheaders, at, lp);
            self.is_rewritten[at] = true;
        }
    }

    /// The chain that ends at a statement, if regrouping it is legal and pays.
    fn chain_to_regroup(&self, invariants: &Invariants, at: usize, inner: Loop) -> Option<Chain> {
        let chain = Chain::ending_at(self.facts, invariants, at, inner)?;
        // In `t1 = i + p; t2 = t1 + q; t3 = t2 + r`, the second no longer reads `t1` once it is regrouped.
        if self.is_rewritten[chain.part] {
            return None;
        }
        (chain.is_legal(self.facts) && chain.pays(self.facts)).then_some(chain)
    }
}

/// Whether a statement may be computed in another order: `(x + 1e20) - 1e20` is not `x + (1e20 - 1e20)`.
fn may_round_differently(facts: &Facts, edits: &mut Edits, at: usize) -> bool {
    if facts.proc.code[at].ty.is_float() && !facts.header.assume.fast_math {
        edits.held_back(at, || {
            "part of it never changes in the loop, but moving that needs --fast-math".into()
        });
        return false;
    }
    true
}

/// Turns `x = y / d` into `x = y * t`, with `t = 1.0 / d` in the preheader.
fn multiply_by_reciprocal(
    facts: &Facts,
    edits: &mut Edits,
    invariants: &Invariants,
    preheaders: &mut EdgeInsertions,
    at: usize,
    lp: Loop,
) {
    let stmt = &facts.proc.code[at];
    let dest = stmt.dest.expect("a quotient has a destination");
    let reciprocal = edits.temporary(stmt.ty);
    let reason = || {
        let divisor = words::operand(facts, stmt.args[1]);
        format!(
            "{divisor} never changes in {}, so its reciprocal is computed once",
            words::the_loop(facts, lp)
        )
    };
    let product = Stmt::binary(dest, stmt.args[0], Op::Mul, reciprocal);
    let change = edits.change(at, reason).replace(at, product).id();
    let divisor = invariants.operand_in_preheader(at, 1);
    let one = Value::Int(1)
        .constant(stmt.ty)
        .expect("every float type has a 1");
    preheaders.before_loop(
        facts,
        lp,
        change,
        Stmt::binary(reciprocal, one, Op::Div, divisor),
    );
}

impl Term {
    fn operand(self, facts: &Facts) -> Operand {
        facts.proc.code[self.at].args[self.index]
    }

    fn value(self, facts: &Facts) -> Option<Val> {
        facts.ssa().uses(self.at)[self.index]
    }

    fn ty(self, facts: &Facts) -> Type {
        facts.proc.type_of(self.operand(facts))
    }

    fn has_type(self, facts: &Facts, ty: Type) -> bool {
        let operand = self.operand(facts);
        self.ty(facts) == ty
            || operand
                .int()
                .is_some_and(|value| ty.integers().contains(&value))
    }

    fn is_pointer(self, facts: &Facts) -> bool {
        self.ty(facts).pointee().is_some()
    }
}

/// A statement's operand that varies in a loop, and the one that does not. Its result may be `inverted` as a whole.
fn split(
    facts: &Facts,
    invariants: &Invariants,
    at: usize,
    inner: Loop,
    inverted: bool,
) -> Option<(Term, Term)> {
    let inverts_right = matches!(facts.proc.code[at].op, Op::Sub | Op::Div);
    let left = Term {
        at,
        index: 0,
        inverted,
    };
    let right = Term {
        at,
        index: 1,
        inverted: inverted != inverts_right,
    };
    let varies = |term: Term| {
        invariants
            .outermost_loop(inner, term.value(facts))
            .is_none()
    };
    if varies(left) == varies(right) {
        return None;
    }
    if varies(left) {
        Some((left, right))
    } else {
        Some((right, left))
    }
}

/// Whether a statement and the one that uses its result are parts of one sum, or of one product.
fn are_associative(part: &Stmt, whole: &Stmt) -> bool {
    match (part.op, whole.op) {
        (Op::Add | Op::Sub, _) if is_equality(whole) => part.ty == whole.ty,
        // A sum of integers wraps before it becomes a float.
        (Op::Add | Op::Sub, Op::Add | Op::Sub) => part.ty.is_float() == whole.ty.is_float(),
        (Op::Mul, Op::Mul | Op::Div) => true,
        // An integer quotient has lost its remainder.
        (Op::Div, Op::Mul | Op::Div) => part.ty.is_float(),
        _ => false,
    }
}

/// Whether the preheader should combine two invariant terms the other way round.
fn second_comes_first(facts: &Facts, varying: Term, first: Term, second: Term) -> bool {
    let whole = &facts.proc.code[second.at];
    if is_equality(whole) {
        return false;
    }
    // `p - a + b` has to be `p - (a - b)`. The sum `p + (b - a)` would count as an address in the object of `p`.
    let adds_integers = matches!(whole.op, Op::Add | Op::Sub) && !whole.ty.is_float();
    let may_subtract_address = |term: Term| term.inverted && term.value(facts).is_some();
    if adds_integers
        && !varying.inverted
        && (may_subtract_address(first) || may_subtract_address(second))
    {
        return !first.inverted;
    }
    // `v - 1 + b` is `v + (b - 1)`. The pointer of a Bril sum has to come first.
    first.inverted || second.is_pointer(facts)
}

impl Chain {
    fn ending_at(
        facts: &Facts,
        invariants: &Invariants,
        whole: usize,
        inner: Loop,
    ) -> Option<Self> {
        let (partial_result, mut second) = split(facts, invariants, whole, inner, false)?;
        let part = facts.ssa().assigned_at(partial_result.value(facts)?)?;
        if !are_associative(&facts.proc.code[part], &facts.proc.code[whole]) {
            return None;
        }
        let (varying, mut first) = split(facts, invariants, part, inner, partial_result.inverted)?;
        let values = [first.value(facts), second.value(facts)];
        let lp = invariants.outermost_loop(inner, values.into_iter().flatten())?;
        if second_comes_first(facts, varying, first, second) {
            std::mem::swap(&mut first, &mut second);
        }
        Some(Self {
            part,
            whole,
            varying,
            first,
            second,
            lp,
        })
    }

    fn is_product(&self, facts: &Facts) -> bool {
        matches!(facts.proc.code[self.whole].op, Op::Mul | Op::Div)
    }

    fn is_legal(&self, facts: &Facts) -> bool {
        let Self {
            varying,
            first,
            second,
            ..
        } = *self;
        let ssa = facts.ssa();
        let part = &facts.proc.code[self.part];
        let (Some(dest), Some(partial_result)) = (part.dest, ssa.def_at(self.part)) else {
            return false;
        };
        // `t = v + a` is deleted, so nothing else may read `t`: no statement, and no callee or pointer.
        if facts.users()[partial_result] != [User::Stmt(self.whole as u32)]
            || !facts.escapes().is_private(dest)
        {
            return false;
        }
        // `t = v + a; v = 0; x = t + b`: `v` is now read at the second statement.
        if !varying
            .value(facts)
            .is_some_and(|value| ssa.holds(value, ssa.before(self.whole)))
        {
            return false;
        }
        // `int t = v * 0.5` truncates in between.
        if facts.proc.converts_result(part) {
            return false;
        }
        // In Bril it is a trap to read an unset `a` or `b`, and the loop might not have read them. Reading a
        // formal by name runs its argument, which may fail too.
        if facts.may_fail(self.part) || facts.may_fail(self.whole) {
            return false;
        }
        // In `v * 2 / 3`, with a float `v`, the preheader would compute `2 / 3` in integers.
        let combines_integers = !first.ty(facts).is_float() && !second.ty(facts).is_float();
        !(combines_integers && facts.proc.code[self.whole].ty.is_float())
    }

    fn pays(&self, facts: &Facts) -> bool {
        let Self {
            varying,
            first,
            second,
            ..
        } = *self;
        // Bril cannot subtract from a pointer, but has to negate and add.
        let has_pointer = [varying, first, second]
            .iter()
            .any(|term| term.is_pointer(facts));
        let subtracts = varying.inverted || first.inverted || second.inverted;
        if has_pointer && subtracts {
            return false;
        }
        // Two constants are left to `algebra`, which needs no statement to combine them.
        if first.value(facts).is_none() && second.value(facts).is_none() {
            return false;
        }
        // `v / 4.0 / b` would keep its division by a variable, which a reciprocal removes.
        !(self.is_product(facts) && first.inverted)
    }

    fn reason(&self, facts: &Facts) -> String {
        format!(
            "regrouped, since all but {} never changes in {}",
            words::operand(facts, self.varying.operand(facts)),
            words::the_loop(facts, self.lp)
        )
    }

    /// Turns `(v op a) op b` into `v op t`, with `t = a op b` in the preheader.
    fn rewrite(
        &self,
        facts: &Facts,
        edits: &mut Edits,
        invariants: &Invariants,
        preheaders: &mut EdgeInsertions,
    ) {
        let Self {
            varying,
            first,
            second,
            ..
        } = *self;
        let whole = &facts.proc.code[self.whole];
        let is_product = self.is_product(facts);
        let (op, inverse) = if is_product {
            (Op::Mul, Op::Div)
        } else {
            (Op::Add, Op::Sub)
        };
        let operator = |inverted: bool| if inverted { inverse } else { op };

        // A 64-bit sum may be a typed pointer.
        let ty = if whole.ty != Type::INT {
            whole.ty
        } else {
            first.ty(facts)
        };
        let combined = edits.temporary(ty);
        let hoisted = Stmt::binary(
            combined,
            invariants.operand_in_preheader(first.at, first.index),
            operator(first.inverted != second.inverted),
            invariants.operand_in_preheader(second.at, second.index),
        );

        let dest = whole.dest.expect("a sum or a product has a destination");
        let rest = varying.operand(facts);
        let was_last_factor = is_product && varying.index == 1;
        let remaining = if varying.inverted || was_last_factor || first.is_pointer(facts) {
            Stmt::binary(dest, combined, operator(varying.inverted), rest)
        } else {
            Stmt::binary(dest, rest, operator(first.inverted), combined)
        };
        let change = edits
            .change(self.whole, || self.reason(facts))
            .delete(self.part)
            .replace(self.whole, remaining)
            .id();
        preheaders.before_loop(facts, self.lp, change, hoisted);
    }
}
