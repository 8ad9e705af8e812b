//! IEEE doubles. They obey few laws, and only those that hold to the last bit are used here.

use tac_ir::{Op, Type, Value};

use super::terms::{Head, Sort, Term, Terms, Unknown};

impl Terms {
    pub(crate) fn int_to_float(&mut self, a: Term) -> Term {
        match self.as_int(a) {
            Some(value) => self.float(value as f64),
            None => self.make(Head::ToFloat, &[a], Sort::Float),
        }
    }

    pub(crate) fn float_to_int(&mut self, a: Term) -> Term {
        match self.as_value(a).map(|value| value.convert(Type::INT)) {
            Some(Value::Int(value)) => self.int(value),
            _ => self.make(Head::ToInt, &[a], Sort::Int),
        }
    }

    /// An arithmetic operator, `<` or `==`. One that takes a single operand is given it twice.
    pub(crate) fn on_floats(&mut self, op: Op, a: Term, b: Term) -> Term {
        if let Some(folded) = self.fold(op, a, b) {
            return folded;
        }
        // A constant goes last.
        let rank = |term| (self.as_float(term).is_some(), term);
        let (a, b) = if op.commutes() && rank(b) < rank(a) {
            (b, a)
        } else {
            (a, b)
        };
        let operands = &[a, b][..*op.operands().start()];
        match (op, self.as_float(b)) {
            (Op::Sub, _) => {
                let b = self.on_floats(Op::Neg, b, b);
                self.on_floats(Op::Add, a, b)
            }
            (Op::Neg, _) if self.node(a).head == Head::OnFloats(Op::Neg) => self.node(a).args[0],
            // Not `x + 0.0`, which turns `-0.0` into `0.0`.
            (Op::Add, Some(zero)) if zero == 0.0 && zero.is_sign_negative() => a,
            (Op::Mul | Op::Pow, Some(1.0)) => a,
            (Op::Mul, Some(-1.0)) => self.on_floats(Op::Neg, a, a),
            (Op::Mul, Some(2.0)) => self.on_floats(Op::Add, a, a),
            (Op::Div, Some(divisor)) if is_power_of_two(divisor) => {
                let reciprocal = self.float(1.0 / divisor);
                self.on_floats(Op::Mul, a, reciprocal)
            }
            (Op::Pow, Some(0.0)) => self.float(1.0),
            (Op::Pow, Some(2.0)) => self.on_floats(Op::Mul, a, a),
            (Op::Min | Op::Max, _) => self.min_or_max(op, a, b),
            // SMT-LIB's remainder rounds the quotient to the nearest, where `%` truncates it.
            (Op::Pow | Op::Rem | Op::Sin | Op::Cos | Op::Exp | Op::Log, _) => {
                self.unknown(Unknown::Operator(op), operands, Sort::Float)
            }
            _ if op.gives_truth() => self.make(Head::OnFloats(op), operands, Sort::Bool),
            _ => self.make(Head::OnFloats(op), operands, Sort::Float),
        }
    }

    /// `min` and `max` pass over a NaN and put `-0.0` below `0.0`, which SMT-LIB's leave open.
    fn min_or_max(&mut self, op: Op, a: Term, b: Term) -> Term {
        let (low, high) = if op == Op::Min { (a, b) } else { (b, a) };
        let minus_zero = self.float(-0.0);
        let zero = self.float(0.0);
        let zeros = [self.same(low, minus_zero), self.same(high, zero)];
        let b_is_a_number = self.on_floats(Op::Eq, b, b);
        let reasons = [
            self.on_floats(Op::Lt, low, high),
            self.all(zeros),
            self.not(b_is_a_number),
        ];
        let take_a = self.any(reasons);
        self.ite(take_a, a, b)
    }
}

/// The reciprocal of such a float is exact. It has no bit set below its sign and its exponent, which take 12.
fn is_power_of_two(value: f64) -> bool {
    value.is_normal() && value.to_bits() << 12 == 0
}
