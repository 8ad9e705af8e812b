//! The conversion that an assignment makes.

use crate::{Kind, Type, Value, VarInfo};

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
            Self::of_type(info.ty)
        }
    }

    /// What a variable of this type holds.
    pub fn of_type(ty: Type) -> Self {
        if ty.is_float() {
            Self::Floats
        } else {
            Self::Ints
        }
    }

    /// What is held once a value has been assigned.
    #[inline(always)]
    pub fn convert(self, value: Value) -> Value {
        match self {
            Self::Anything => value,
            Self::Ints => value.convert(Type::INT),
            Self::Floats => value.convert(Type::FLOAT),
        }
    }
}
