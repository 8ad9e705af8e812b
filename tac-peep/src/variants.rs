//! The index of the rules: for an operation, the few that are worth trying.
//!
//! A *variant* is a rule with the operands of its pattern in one order, so `x + 0` has two. They are listed by operator,
//! and then by the *shape* that they want of each operand.

use std::sync::{Arc, OnceLock};

use tac_ir::{Op, Type};

use crate::laws::{TYPES, rules_on};
use crate::rule::{Family, Rule};
use crate::term::Term;

/// What a pattern can tell about an operand at a glance. Most rules are rejected on this alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Any,
    Constant,
    Computed(Op),
}

impl Shape {
    const COUNT: usize = 2 + Op::ALL.len();

    fn wanted_by(term: Option<&Term>) -> Self {
        match term {
            Some(Term::Letter('c' | 'd' | 'n') | Term::Number(_)) => Self::Constant,
            Some(term) if exponent_of(term).is_some() => Self::Constant,
            Some(Term::Apply(op, _)) => Self::Computed(*op),
            _ => Self::Any,
        }
    }

    fn index(self) -> usize {
        match self {
            Self::Any => 0,
            Self::Constant => 1,
            Self::Computed(op) => 2 + op as usize,
        }
    }
}

/// The `k` of the pattern `1 << k`, which matches a constant.
pub(crate) fn exponent_of(term: &Term) -> Option<&Term> {
    match term {
        Term::Apply(Op::Shl, operands) if operands[0] == Term::Number(1) => Some(&operands[1]),
        _ => None,
    }
}

pub(crate) struct Variant {
    pub(crate) rule: Arc<Rule>,
    pub(crate) operands: Vec<Term>,
}

/// Some of the variants of one operator: a bit for each.
type Set = u128;

/// The variants of one operator in one family, in the table's order.
#[derive(Default)]
pub(crate) struct Variants {
    all: Vec<Variant>,
    /// For each of the two operands and each shape, those that want it.
    wanting: [Vec<Set>; 2],
    /// Those like `x - x`.
    wanting_same: Set,
}

impl Variants {
    fn add(&mut self, variant: Variant) {
        assert!(
            self.all.len() < Set::BITS as usize,
            "an operator has too many rules"
        );
        let bit = 1 << self.all.len();
        for (side, wanting) in self.wanting.iter_mut().enumerate() {
            wanting.resize(Shape::COUNT, 0);
            wanting[Shape::wanted_by(variant.operands.get(side)).index()] |= bit;
        }
        if let [Term::Letter(one), Term::Letter(other)] = variant.operands[..]
            && one == other
        {
            self.wanting_same |= bit;
        }
        self.all.push(variant);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those that may fit two operands of these shapes, which are the same or not.
    pub(crate) fn admitting(
        &self,
        shapes: [Shape; 2],
        are_same: bool,
    ) -> impl Iterator<Item = &Variant> + use<'_> {
        let mut left: Set = 0;
        if !self.is_empty() {
            let fit = |side: usize| {
                let wanting = &self.wanting[side];
                wanting[Shape::Any.index()] | wanting[shapes[side].index()]
            };
            left = fit(0) & fit(1);
        }
        if !are_same {
            left &= !self.wanting_same;
        }
        std::iter::from_fn(move || {
            let first = self.all.get(left.trailing_zeros() as usize)?;
            // This clears the lowest bit.
            left &= left - 1;
            Some(first)
        })
    }
}

/// Each operator has variants in each of two families.
fn bucket(family: Family, op: Op) -> usize {
    op as usize * 2 + family as usize
}

/// The variants for an operation. Most programs have one type or two, so a type's are made on first use.
pub(crate) fn variants(family: Family, op: Op, ty: Type) -> &'static Variants {
    static NONE: Variants = Variants {
        all: Vec::new(),
        wanting: [Vec::new(), Vec::new()],
        wanting_same: 0,
    };
    static BY_TYPE: [OnceLock<Vec<Variants>>; TYPES.len()] =
        [const { OnceLock::new() }; TYPES.len()];
    let Some(index) = TYPES.iter().position(|&other| other == ty) else {
        return &NONE;
    };
    &BY_TYPE[index].get_or_init(|| variants_by_bucket(ty))[bucket(family, op)]
}

fn variants_by_bucket(ty: Type) -> Vec<Variants> {
    let mut variants = Vec::new();
    variants.resize_with(Op::ALL.len() * 2, Variants::default);
    for rule in rules_on(ty).into_iter().map(Arc::new) {
        for order in rule.pattern.orders() {
            let Term::Apply(op, operands) = order else {
                unreachable!("a pattern is an operation")
            };
            let rule = rule.clone();
            variants[bucket(rule.family, op)].add(Variant { rule, operands });
        }
    }
    variants
}
