//! The fields of a quadruple or a triple. They become text only once every row has its number.

use tac_ir::{Label, Operand};

#[derive(Clone)]
pub(super) enum Field {
    Blank,
    Operand(Operand),
    /// The value of the triple above.
    Above,
    Target(Label),
    Text(String),
}

/// An operator, and then its operands and result.
pub(super) type Row = Vec<Field>;

impl Field {
    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn operands(operands: &[Operand]) -> Vec<Self> {
        operands.iter().copied().map(Self::Operand).collect()
    }
}
