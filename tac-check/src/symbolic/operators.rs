//! What each operator computes: the twin of [`Op::eval`], against which the tests hold it.

use tac_ir::{Op, Test};

use super::value::{FIRST_LOCAL, Symbolic, Tag};
use crate::formula::{Term, Terms};

/// An operator's result, and the conditions under which there is more to say.
pub(crate) struct Computed {
    pub value: Symbolic,
    pub traps: Term,
    /// It is sure to have wrapped. This may miss a case, which only makes `--no-overflow` assume less.
    pub wraps: Term,
    /// The result depends on how the interpreter numbers objects or strings, so `value` may be wrong.
    pub unmodelled: Term,
}

/// One that takes a single operand is given it twice.
pub(crate) fn compute(
    terms: &mut Terms,
    op: Op,
    float: bool,
    a: Symbolic,
    b: Symbolic,
) -> Computed {
    let never = terms.bool(false);
    let mut computed = Computed {
        value: a,
        traps: never,
        wraps: never,
        unmodelled: never,
    };
    if op == Op::Copy {
        return computed;
    }
    let mut odd = vec![a.is(terms, Tag::Text), b.is(terms, Tag::Text)];
    if op.gives_truth() {
        let verdict = verdict(terms, op, float, a, b);
        computed.value = Symbolic::number(terms, verdict);
        if !float && matches!(op, Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Cmp) {
            let last_global = terms.int(FIRST_LOCAL - 1);
            let locals = [a, b].map(|value| terms.less(last_global, value.object));
            let (both_local, same) = (terms.all(locals), terms.same(a.object, b.object));
            odd.push(terms.unless(both_local, same));
        }
    } else if float {
        let (x, y) = (a.as_float(terms), b.as_float(terms));
        let result = if op == Op::Convert {
            x
        } else {
            terms.on_floats(op, x, y)
        };
        computed.value = Symbolic::number(terms, result);
    } else {
        let (x, y) = (a.as_int(terms), b.as_int(terms));
        let (result, (object, mixed)) = (on_ints(terms, op, x, y), object(terms, op, a, b));
        computed.value = Symbolic {
            object,
            ..Symbolic::number(terms, result)
        };
        (computed.traps, computed.wraps) = (traps(terms, op, x, y), wraps(terms, op, x, y));
        odd.push(mixed);
    }
    Computed {
        unmodelled: terms.any(odd),
        ..computed
    }
}

/// Whether a branch jumps to its target, and when that may be wrong.
pub(crate) fn jumps(
    terms: &mut Terms,
    test: Test,
    float: bool,
    a: Symbolic,
    b: Symbolic,
) -> (Term, Term) {
    let (value, unmodelled) = match test
        .relation
        .map(|relation| compute(terms, relation, float, a, b))
    {
        Some(computed) => (computed.value, computed.unmodelled),
        None => (a, a.is(terms, Tag::Text)),
    };
    let zero = terms.float(0.0);
    let zeros = [
        terms.is(value.object, 0),
        terms.is(value.int, 0),
        terms.on_floats(Op::Eq, value.float, zero),
    ];
    let fails = terms.all(zeros);
    (
        if test.negated {
            fails
        } else {
            terms.not(fails)
        },
        unmodelled,
    )
}

fn verdict(terms: &mut Terms, op: Op, float: bool, a: Symbolic, b: Symbolic) -> Term {
    let number = |terms: &mut Terms, value: Symbolic| {
        if float {
            value.as_float(terms)
        } else {
            value.as_int(terms)
        }
    };
    let equal = |terms: &mut Terms, a: Symbolic, b: Symbolic| {
        let (x, y) = (number(terms, a), number(terms, b));
        if float {
            return terms.on_floats(Op::Eq, x, y);
        }
        let same = [terms.same(a.object, b.object), terms.same(x, y)];
        terms.all(same)
    };
    let less = |terms: &mut Terms, a: Symbolic, b: Symbolic| {
        let (x, y) = (number(terms, a), number(terms, b));
        if float {
            return terms.on_floats(Op::Lt, x, y);
        }
        let same = terms.same(a.object, b.object);
        let (by_offset, by_object) = (terms.less(x, y), terms.less(a.object, b.object));
        terms.ite(same, by_offset, by_object)
    };
    let zero = Symbolic::tagged(terms, Tag::Int, 0);
    let opposite = match op {
        Op::Eq => return equal(terms, a, b),
        Op::Not => return equal(terms, a, zero),
        Op::Lt => return less(terms, a, b),
        Op::Gt => return less(terms, b, a),
        Op::Ge => return verdict(terms, Op::Le, float, b, a),
        Op::Le if float => {
            let either = [less(terms, a, b), equal(terms, a, b)];
            return terms.any(either);
        }
        Op::Cmp => {
            let (below, level) = (less(terms, a, b), equal(terms, a, b));
            let [minus_one, zero, one] = [-1, 0, 1].map(|value| terms.int(value));
            let not_below = terms.ite(level, zero, one);
            return terms.ite(below, minus_one, not_below);
        }
        Op::Le => less(terms, b, a),
        Op::Ne => equal(terms, a, b),
        _ => {
            let zeros = [equal(terms, a, zero), equal(terms, b, zero)];
            if op == Op::LogicalAnd {
                terms.any(zeros)
            } else {
                terms.all(zeros)
            }
        }
    };
    terms.not(opposite)
}

fn on_ints(terms: &mut Terms, op: Op, a: Term, b: Term) -> Term {
    match op {
        Op::Convert | Op::Ord | Op::Chr => a,
        Op::Neg => terms.neg(a),
        Op::Add => terms.add(a, b),
        Op::Sub => terms.sub(a, b),
        Op::Mul => terms.mul(a, b),
        Op::Div => terms.div(a, b),
        Op::Rem => terms.rem(a, b),
        Op::Pow => terms.pow(a, b),
        Op::And | Op::Or | Op::Xor => terms.bitwise(op, a, b),
        Op::Shl | Op::Shr => terms.shift(op, a, b),
        Op::Inc => terms.plus(a, 1),
        Op::Dec => terms.plus(a, -1),
        Op::Abs => {
            let (negative, negated) = (is_negative(terms, a), terms.neg(a));
            terms.ite(negative, negated, a)
        }
        Op::Min | Op::Max => {
            let (a, b) = (a.min(b), a.max(b));
            let less = terms.less(a, b);
            if op == Op::Min {
                terms.ite(less, a, b)
            } else {
                terms.ite(less, b, a)
            }
        }
        _ => unreachable!("`{}` is no operator on integers", op.name()),
    }
}

pub(crate) fn is_negative(terms: &mut Terms, a: Term) -> Term {
    let zero = terms.int(0);
    terms.less(a, zero)
}

/// The object that an integer result points into, and when it is a blend of objects instead.
fn object(terms: &mut Terms, op: Op, a: Symbolic, b: Symbolic) -> (Term, Term) {
    let (none, never) = (terms.int(0), terms.bool(false));
    let (a_points, b_points) = (a.is_address(terms), b.is_address(terms));
    match op {
        Op::Convert | Op::Inc | Op::Dec => (a.object, never),
        Op::Add => (
            terms.ite(b_points, b.object, a.object),
            terms.and(a_points, b_points),
        ),
        Op::Sub => {
            let same = terms.same(a.object, b.object);
            (
                terms.ite(b_points, none, a.object),
                terms.unless(b_points, same),
            )
        }
        Op::Neg | Op::Mul | Op::Shl => (none, terms.or(a_points, b_points)),
        _ => (none, never),
    }
}

fn traps(terms: &mut Terms, op: Op, a: Term, b: Term) -> Term {
    match op {
        Op::Div | Op::Rem => terms.is(b, 0),
        Op::Pow => is_negative(terms, b),
        Op::Chr => {
            let [surrogates, after_surrogates, last] =
                [0xD7FF, 0xE000, char::MAX as i64].map(|code| terms.int(code));
            let in_gap = [terms.less(surrogates, a), terms.less(a, after_surrogates)];
            let reasons = [
                is_negative(terms, a),
                terms.all(in_gap),
                terms.less(last, a),
            ];
            terms.any(reasons)
        }
        _ => terms.bool(false),
    }
}

fn wraps(terms: &mut Terms, op: Op, a: Term, b: Term) -> Term {
    match (op, terms.as_int(b)) {
        (Op::Add | Op::Sub | Op::Mul, _) => terms.wraps(op, a, b),
        (Op::Neg | Op::Abs | Op::Dec, _) => terms.is(a, i64::MIN),
        (Op::Inc, _) => terms.is(a, i64::MAX),
        (Op::Div, _) => {
            let both = [terms.is(a, i64::MIN), terms.is(b, -1)];
            terms.all(both)
        }
        (Op::Shl, Some(count @ 0..63)) => {
            let factor = terms.int(1 << count);
            terms.wraps(Op::Mul, a, factor)
        }
        (Op::Pow, Some(2..)) => terms.wraps(Op::Mul, a, a),
        _ => terms.bool(false),
    }
}
