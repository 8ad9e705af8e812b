//! The static types of variables and of statements.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A static type: a kind of value, or a pointer to one.
///
/// An address that is not declared with a pointer type is held in an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Type {
    base: Base,
    /// How many pointers lead to the base.
    pointers: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Base {
    #[default]
    Int,
    Float,
    Bool,
    Char,
    String,
    Int32,
    Float32,
}

/// Each base with its name. A number of another width is a variant, a row here and an arm of [`Type::bits`].
const BASES: &[(Base, &str)] = &[
    (Base::Int, "int"),
    (Base::Float, "float"),
    (Base::Bool, "bool"),
    (Base::Char, "char"),
    (Base::String, "string"),
    (Base::Int32, "int32"),
    (Base::Float32, "float32"),
];

impl Type {
    /// A 64-bit integer.
    pub const INT: Self = Self::of(Base::Int);
    /// An IEEE double.
    pub const FLOAT: Self = Self::of(Base::Float);
    /// A 32-bit integer.
    pub const INT32: Self = Self::of(Base::Int32);
    /// An IEEE single.
    pub const FLOAT32: Self = Self::of(Base::Float32);
    /// Bril's truth value: 1 or 0, printed as a word.
    pub const BOOL: Self = Self::of(Base::Bool);
    /// Bril's character: a code point, printed as itself.
    pub const CHAR: Self = Self::of(Base::Char);
    /// A string. Like an address, a string may also be held in an integer.
    pub const STRING: Self = Self::of(Base::String);
    /// What `float *p` declares: an address whose cells are floats.
    pub const FLOAT_POINTER: Self = Self {
        base: Base::Float,
        pointers: 1,
    };

    const fn of(base: Base) -> Self {
        Self { base, pointers: 0 }
    }

    /// Whether its values are floats.
    #[inline]
    pub fn is_float(self) -> bool {
        self == Self::FLOAT || self == Self::FLOAT32
    }

    /// Whether it is one of the 32-bit types. They mix with no other: only a conversion leads into or out of them.
    #[inline]
    pub fn is_narrow(self) -> bool {
        self == Self::INT32 || self == Self::FLOAT32
    }

    /// How many bits its arithmetic has.
    #[inline]
    pub fn bits(self) -> u32 {
        if self.is_narrow() { 32 } else { 64 }
    }

    /// The type in which an operation computes with values of this one. Whatever is no number is an integer there.
    #[inline]
    pub fn arithmetic(self) -> Self {
        if self.is_float() || self.is_narrow() {
            self
        } else {
            Self::INT
        }
    }

    /// The type in which an operation computes with values of two types: one float converts the other operand, and
    /// an integer constant takes the width of the other.
    #[inline]
    pub fn common(self, other: Self) -> Self {
        if self.is_float() || (self.is_narrow() && !other.is_float()) {
            self
        } else {
            other.arithmetic()
        }
    }

    /// The type of 64 bits that holds all its values.
    #[inline]
    pub fn widened(self) -> Self {
        match self {
            Self::INT32 => Self::INT,
            Self::FLOAT32 => Self::FLOAT,
            _ => self,
        }
    }

    /// `ptr<self>`, unless that nests more than 255 deep.
    pub fn pointer(self) -> Option<Self> {
        let pointers = self.pointers.checked_add(1)?;
        Some(Self { pointers, ..self })
    }

    /// Whether it is a pointer to floats of either width.
    pub fn points_to_floats(self) -> bool {
        self.pointee().is_some_and(Self::is_float)
    }

    /// What a pointer points to.
    pub fn pointee(self) -> Option<Self> {
        let pointers = self.pointers.checked_sub(1)?;
        Some(Self { pointers, ..self })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, name) = BASES
            .iter()
            .find(|(base, _)| *base == self.base)
            .expect("every base has a row");
        let depth = self.pointers.into();
        write!(f, "{}{name}{}", "ptr<".repeat(depth), ">".repeat(depth))
    }
}

impl FromStr for Type {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rest = text;
        let mut depth = 0;
        while let Some(inner) = rest
            .strip_prefix("ptr<")
            .and_then(|rest| rest.strip_suffix('>'))
        {
            rest = inner;
            depth += 1;
        }
        let row = BASES.iter().find(|(_, name)| *name == rest);
        if let (Some(&(base, _)), Ok(pointers)) = (row, u8::try_from(depth)) {
            return Ok(Self { base, pointers });
        }
        let names: Vec<&str> = BASES.iter().map(|(_, name)| *name).collect();
        Err(format!(
            "`{text:.40}` is no type: the types are {} and ptr<…>",
            names.join(", ")
        ))
    }
}

impl TryFrom<String> for Type {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Type> for String {
    fn from(ty: Type) -> Self {
        ty.to_string()
    }
}
