//! A rewrite rule: one line of the table of laws, for one type.

use tac_ir::{Assumptions, Type};

use crate::term::Term;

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
    /// The type of the operations that it is about.
    pub ty: Type,
    /// The assumption without which it does not hold.
    pub needs: Option<Flag>,
    /// What it replaces.
    pub pattern: Term,
    /// What it puts in its place.
    pub result: Term,
    /// What its constants have to satisfy.
    pub condition: Option<Term>,
}
