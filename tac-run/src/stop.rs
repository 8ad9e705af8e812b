//! The reasons for which a run cannot go on.

use std::io;

use tac_ir::Trap;

use crate::instruction::Slot;
use crate::outcome::Limit;

/// Why a run cannot go on. It is small, as every instruction may return one.
#[derive(Debug)]
pub(crate) enum Stop {
    Operator(Trap),
    /// A Bril variable is read before it is assigned.
    Unset(Slot),
    #[expect(clippy::box_collection)]
    Trap(Box<String>),
    Limit(Limit),
    Output(io::Error),
}

impl Stop {
    #[cold]
    pub(crate) fn trap(message: impl Into<String>) -> Self {
        Self::Trap(Box::new(message.into()))
    }
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Self {
        Self::Operator(trap)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
