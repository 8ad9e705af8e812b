//! Integers that wrap at 64 bits. They form a ring, so `+ - *` are kept as polynomials: `4 * (j - 1)` and `4 * j - 4`
//! are one term.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::{SmallVec, smallvec};
use tac_ir::Op;

use super::{Head, Sort, Term, Terms, Unknown};

/// The most addends of a sum, and factors of a product, that are opened up. A longer one counts as one unknown, which
/// keeps a long chain of additions linear.
const WIDEST: usize = 24;

type Addends = SmallVec<[(Term, i64); 4]>;

impl Terms {
    /// A term as a constant, and other terms with their coefficients.
    fn addends(&self, term: Term) -> (i64, Addends) {
        let node = self.node(term);
        match &node.head {
            Head::Int(value) => (*value, smallvec![]),
            Head::Sum(constant, coefficients) if coefficients.len() <= WIDEST => (
                *constant,
                node.args
                    .iter()
                    .copied()
                    .zip(coefficients.iter().copied())
                    .collect(),
            ),
            _ => (0, smallvec![(term, 1)]),
        }
    }

    /// The sum of some terms, each times its coefficient.
    fn sum(&mut self, parts: &[(Term, i64)]) -> Term {
        let (mut constant, mut collected) = (0i64, BTreeMap::<Term, i64>::new());
        for &(part, times) in parts {
            let (own, addends) = self.addends(part);
            constant = constant.wrapping_add(own.wrapping_mul(times));
            for (term, coefficient) in addends {
                let total = collected.entry(term).or_default();
                *total = total.wrapping_add(coefficient.wrapping_mul(times));
            }
        }
        let (terms, coefficients): (Vec<_>, Vec<_>) = collected
            .into_iter()
            .filter(|&(_, times)| times != 0)
            .unzip();
        match (constant, &coefficients[..]) {
            (_, []) => self.int(constant),
            (0, [1]) => terms[0],
            _ => self.make(Head::Sum(constant, coefficients.into()), &terms, Sort::Int),
        }
    }

    /// A term as the sum of one without a constant, and a constant.
    pub(crate) fn split_constant(&mut self, term: Term) -> (Term, i64) {
        let (constant, addends) = self.addends(term);
        (self.sum(&addends), constant)
    }

    pub(super) fn differ_by_a_constant(&self, a: Term, b: Term) -> bool {
        let (a, b) = (self.addends(a), self.addends(b));
        a.0 != b.0 && a.1 == b.1
    }

    pub(crate) fn add(&mut self, a: Term, b: Term) -> Term {
        self.fold(Op::Add, a, b)
            .unwrap_or_else(|| self.sum(&[(a, 1), (b, 1)]))
    }

    pub(crate) fn sub(&mut self, a: Term, b: Term) -> Term {
        self.sum(&[(a, 1), (b, -1)])
    }

    pub(crate) fn neg(&mut self, a: Term) -> Term {
        self.sum(&[(a, -1)])
    }

    /// The unknowns that a term may be, give or take an offset.
    pub(crate) fn bases(&self, term: Term) -> Vec<&Unknown> {
        let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![term]);
        while let Some(term) = pending.pop() {
            let node = self.node(term);
            let next: Vec<_> = match &node.head {
                Head::Ite => node.args[1..].into(),
                Head::Sum(_, times) => node
                    .args
                    .iter()
                    .zip(times)
                    .filter(|pair| *pair.1 == 1)
                    .map(|pair| *pair.0)
                    .collect(),
                Head::Unknown(unknown, _) => {
                    found.push(unknown);
                    continue;
                }
                _ => continue,
            };
            pending.extend(next.into_iter().filter(|&term| seen.insert(term)));
        }
        found
    }

    pub(crate) fn plus(&mut self, a: Term, constant: i64) -> Term {
        let constant = self.int(constant);
        self.add(a, constant)
    }

    pub(crate) fn mul(&mut self, a: Term, b: Term) -> Term {
        let ((a_constant, a_addends), (b_constant, b_addends)) = (self.addends(a), self.addends(b));
        if a_addends.len() * b_addends.len() > WIDEST {
            return self.product(a, b);
        }
        let mut parts = vec![(b, a_constant)];
        for (left, times) in a_addends {
            parts.push((left, times.wrapping_mul(b_constant)));
            parts.extend(
                b_addends
                    .iter()
                    .map(|&(right, more)| (self.product(left, right), times.wrapping_mul(more))),
            );
        }
        self.sum(&parts)
    }

    fn product(&mut self, a: Term, b: Term) -> Term {
        let factors = |term| match self.node(term) {
            node if node.head == Head::Product => node.args.clone(),
            _ => smallvec![term],
        };
        let mut factors: Vec<_> = factors(a).into_iter().chain(factors(b)).collect();
        if factors.len() > WIDEST {
            // Z3 would flatten it, and a square of a square of a square soon fills the memory.
            return self.unknown(Unknown::Operator(Op::Mul), &[a.min(b), a.max(b)], Sort::Int);
        }
        factors.sort();
        self.make(Head::Product, &factors, Sort::Int)
    }

    /// `base ^ exponent`, where that is not negative.
    pub(crate) fn pow(&mut self, base: Term, exponent: Term) -> Term {
        match (self.as_int(base), self.as_int(exponent)) {
            (_, Some(exponent @ 0..)) => {
                (0..64 - exponent.leading_zeros())
                    .rev()
                    .fold(self.int(1), |power, bit| {
                        let square = self.mul(power, power);
                        if exponent >> bit & 1 == 1 {
                            self.mul(square, base)
                        } else {
                            square
                        }
                    })
            }
            (Some(1), _) => base,
            (Some(2), _) => {
                let (zero, one, width) = (self.int(0), self.int(1), self.int(64));
                let (fits, shifted) = (
                    self.less(exponent, width),
                    self.shift(Op::Shl, one, exponent),
                );
                self.ite(fits, shifted, zero)
            }
            _ => self.unknown(Unknown::Operator(Op::Pow), &[base, exponent], Sort::Int),
        }
    }

    /// `a / b`, where `b` is not zero.
    pub(crate) fn div(&mut self, a: Term, b: Term) -> Term {
        match self.as_int(b) {
            Some(sign @ (1 | -1)) => self.sum(&[(a, sign)]),
            _ => self.on_ints(Op::Div, a, b),
        }
    }

    /// `a % b`, where `b` is not zero.
    pub(crate) fn rem(&mut self, a: Term, b: Term) -> Term {
        let quotient = self.div(a, b);
        let whole = self.mul(quotient, b);
        self.sub(a, whole)
    }

    /// `& | xor`
    pub(crate) fn bitwise(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.on_ints(op, a.min(b), a.max(b))
    }

    /// `<< >>`
    pub(crate) fn shift(&mut self, op: Op, a: Term, count: Term) -> Term {
        let mask = self.int(63);
        let count = self.bitwise(Op::And, count, mask);
        match self.as_int(count) {
            Some(0) => a,
            Some(count) if op == Op::Shl => self.sum(&[(a, 1 << count)]),
            _ => self.on_ints(op, a, count),
        }
    }

    pub(crate) fn less(&mut self, a: Term, b: Term) -> Term {
        if a == b || self.bounds(a).0 >= self.bounds(b).1 {
            self.bool(false)
        } else {
            self.on_ints(Op::Lt, a, b)
        }
    }

    fn on_ints(&mut self, op: Op, a: Term, b: Term) -> Term {
        let sort = if op.gives_truth() {
            Sort::Bool
        } else {
            Sort::Int
        };
        self.fold(op, a, b)
            .unwrap_or_else(|| self.make(Head::OnInts(op), &[a, b], sort))
    }

    /// Whether `+`, `-` or `*` wraps.
    pub(crate) fn wraps(&mut self, op: Op, a: Term, b: Term) -> Term {
        match (self.as_int(a), op, self.as_int(b)) {
            (Some(a), Op::Add, Some(b)) => self.bool(a.checked_add(b).is_none()),
            (Some(a), Op::Sub, Some(b)) => self.bool(a.checked_sub(b).is_none()),
            (Some(a), _, Some(b)) => self.bool(a.checked_mul(b).is_none()),
            _ => self.make(Head::Wraps(op), &[a, b], Sort::Bool),
        }
    }
}
