//! One side of a law, and how it is read from its text.
//!
//! ```text
//! (x + y) - y    =>    Apply(Sub, [Apply(Add, [x, y]), y])
//! ```
//!
//! The texts are those of `laws`, never a user's, so a mistake in one is a panic that any test meets.

use tac_ir::{Form, Op};

/// One side of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// An operand, the same wherever the letter stands. `p` is 1 or 0; `c`, `d`, `k` and `n` are constants.
    Letter(char),
    /// This number, as an integer or a float according to the rule.
    Number(i64),
    /// An operator and its operands.
    Apply(Op, Vec<Term>),
}

impl Term {
    pub(crate) fn read(mut text: &str) -> Self {
        let term = read_term(&mut text);
        assert!(text.is_empty(), "a law goes on with `{text}`");
        term
    }

    /// The term with its operands in every order that means the same.
    pub(crate) fn orders(&self) -> Vec<Term> {
        let Self::Apply(op, operands) = self else {
            return vec![self.clone()];
        };
        let mut orders = Vec::new();
        for left in operands[0].orders() {
            let Some(second) = operands.get(1) else {
                orders.push(Self::Apply(*op, vec![left]));
                continue;
            };
            for right in second.orders() {
                orders.push(Self::Apply(*op, vec![left.clone(), right.clone()]));
                let Some(mirror) = op.mirror() else { continue };
                let mirrored = Self::Apply(mirror, vec![right, left.clone()]);
                if orders.last() != Some(&mirrored) {
                    orders.push(mirrored);
                }
            }
        }
        orders
    }
}

/// An operand, or two with an operator between them. There is no precedence to know.
fn read_term(text: &mut &str) -> Term {
    let left = read_operand(text);
    if !skip(text, " ") {
        return left;
    }
    let op = operator(take(text, |c| c != ' '), Form::Infix);
    skip(text, " ");
    Term::Apply(op, vec![left, read_operand(text)])
}

fn read_operand(text: &mut &str) -> Term {
    if skip(text, "!") {
        return Term::Apply(Op::Not, vec![read_operand(text)]);
    }
    if skip(text, "-") {
        return match read_operand(text) {
            Term::Number(number) => Term::Number(-number),
            operand => Term::Apply(Op::Neg, vec![operand]),
        };
    }
    let word = take(text, |c| c.is_ascii_alphanumeric());
    if !skip(text, "(") {
        return match word.parse() {
            Ok(number) => Term::Number(number),
            Err(_) => Term::Letter(word.parse().expect("a single letter")),
        };
    }
    let mut operands = vec![read_term(text)];
    if skip(text, ", ") {
        operands.push(read_term(text));
    }
    assert!(skip(text, ")"), "a law lacks a bracket before `{text}`");
    if word.is_empty() {
        operands.remove(0)
    } else {
        Term::Apply(operator(word, Form::Function), operands)
    }
}

fn operator(symbol: &str, form: Form) -> Op {
    let fits = |op: &Op| op.symbol() == symbol && op.form() == form;
    Op::ALL
        .iter()
        .copied()
        .find(fits)
        .expect("a law uses the operators of the core notation")
}

/// Passes over a prefix, and says whether it was there.
fn skip(text: &mut &str, prefix: &str) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else {
        return false;
    };
    *text = rest;
    true
}

/// Takes characters for as long as they are wanted.
fn take<'a>(text: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let end = text.find(|c| !wanted(c)).unwrap_or(text.len());
    let (taken, rest) = text.split_at(end);
    *text = rest;
    taken
}
