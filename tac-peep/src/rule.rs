//! A rewrite rule, and how one is read from its line in the table of laws.

use std::sync::LazyLock;

use tac_ir::{Assumptions, Form, Op};

use crate::laws::LAWS;

/// The pass that a rule belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Identities, cancellation and logic.
    Algebra,
    /// A cheaper operator in place of a dear one.
    Strength,
}

/// An assumption that a rule waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// No operator of the pattern wraps.
    NoOverflow,
    /// Floats behave as reals.
    FastMath,
}

impl Flag {
    pub(crate) fn is_given(self, assume: Assumptions) -> bool {
        match self {
            Self::NoOverflow => assume.no_overflow,
            Self::FastMath => assume.fast_math,
        }
    }

    pub(crate) fn option(self) -> &'static str {
        match self {
            Self::NoOverflow => "--no-overflow",
            Self::FastMath => "--fast-math",
        }
    }
}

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

/// Wherever `pattern` has a value and `condition` is not zero, `result` has the same value.
///
/// A rule is not applied if its `result` or `condition` would wrap or trap in its arithmetic on constants.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The pass that applies it.
    pub family: Family,
    /// What kind of law it is, in a few words.
    pub name: &'static str,
    /// The law as the table spells it.
    pub text: String,
    /// Whether it is about floats, rather than integers.
    pub float: bool,
    /// The assumption without which it does not hold.
    pub needs: Option<Flag>,
    /// What it replaces.
    pub pattern: Term,
    /// What it puts in its place.
    pub result: Term,
    /// What its constants have to satisfy.
    pub condition: Option<Term>,
}

/// Every algebraic rule, in the order in which they are tried.
pub fn rules() -> &'static [Rule] {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let mut rules = Vec::new();
        for &(family, name, domains, laws) in LAWS {
            for text in laws.iter().flat_map(|law| instances(law)) {
                let (pattern, rest) = text.split_once(" => ").expect("a law has two sides");
                let (result, condition) = rest
                    .split_once(" if ")
                    .map_or((rest, None), |(is, when)| (is, Some(when)));
                rules.extend(domains.iter().map(|&(float, needs)| Rule {
                    family,
                    name,
                    text: text.clone(),
                    float,
                    needs,
                    pattern: Term::read(pattern),
                    result: Term::read(result),
                    condition: condition.map(Term::read),
                }));
            }
        }
        rules
    });
    &RULES
}

/// The laws that one with `ORD` or `EQ` in it stands for.
fn instances(law: &str) -> Vec<String> {
    let (word, relations) = match () {
        () if law.contains("ORD") => ("ORD", &["<", "<=", ">", ">="][..]),
        () if law.contains("EQ") => ("EQ", &["==", "!="][..]),
        () => return vec![law.into()],
    };
    relations
        .iter()
        .map(|relation| law.replace(word, relation))
        .collect()
}

impl Term {
    fn read(mut text: &str) -> Self {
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
            let Some(rights) = operands.get(1).map(Term::orders) else {
                orders.push(Self::Apply(*op, vec![left]));
                continue;
            };
            for right in rights {
                orders.push(Self::Apply(*op, vec![left.clone(), right.clone()]));
                let mirrored = op
                    .mirror()
                    .map(|mirror| Self::Apply(mirror, vec![right, left.clone()]));
                orders.extend(mirrored.filter(|mirrored| orders.last() != Some(mirrored)));
            }
        }
        orders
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

fn skip(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

fn take<'a>(text: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()));
    taken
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
        return word.parse().map_or_else(
            |_| Term::Letter(word.parse().expect("a single letter")),
            Term::Number,
        );
    }
    let mut operands = vec![read_term(text)];
    operands.extend(skip(text, ", ").then(|| read_term(text)));
    assert!(skip(text, ")"), "a law lacks a bracket before `{text}`");
    if word.is_empty() {
        operands.remove(0)
    } else {
        Term::Apply(operator(word, Form::Function), operands)
    }
}
