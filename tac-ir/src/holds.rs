//! The conversion that an assignment makes.

use crate::{Kind, Value, VarInfo};

/// What a variable or an object makes of a value that it is assigned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    /// The value as it is. A register holds anything.
    #[default]
    Anything,
    /// An integer or an address.
    Ints,
    /// A float.
    Floats,
}

impl Holds {
    /// What a variable holds, or each of its cells.
    pub fn of(info: &VarInfo) -> Self {
        if info.kind == Kind::Register {
            Self::Anything
        } else {
            Self::numbers(info.ty.is_float())
        }
    }

    /// Floats, or else integers.
    pub fn numbers(float: bool) -> Self {
        if float { Self::Floats } else { Self::Ints }
    }

    /// What is held once a value has been assigned.
    #[inline(always)]
    pub fn convert(self, value: Value) -> Value {
        if self == Self::Anything {
            value
        } else {
            value.convert(self == Self::Floats)
        }
    }
}
