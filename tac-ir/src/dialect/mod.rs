//! The languages that share the IR. Each is two rows: what its programs mean, and what it can say.
//!
//! Code asks a row for a property, and never asks which language it has. So a new language needs no change to a pass.

mod meaning;
mod target;

pub use meaning::{FloatFormat, Meaning};
use serde::{Deserialize, Serialize};
pub use target::Target;

/// A language, as the JSON names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// The textbook's three-address code.
    #[default]
    Plain,
    /// Bril: strictly typed, with checked memory.
    Bril,
    /// The Nanjing University IR: integers and byte addresses.
    Nju,
    /// Register code.
    Machine,
}

impl Dialect {
    /// What its programs mean.
    #[inline]
    pub fn meaning(self) -> &'static Meaning {
        match self {
            Self::Plain | Self::Machine => &meaning::TEXTBOOK,
            Self::Bril => &meaning::BRIL,
            Self::Nju => &meaning::NANJING,
        }
    }

    /// What it can say.
    #[inline]
    pub fn target(self) -> &'static Target {
        match self {
            Self::Plain => &target::PLAIN,
            Self::Bril => &target::BRIL,
            Self::Nju => &target::NANJING,
            Self::Machine => &target::MACHINE,
        }
    }
}
