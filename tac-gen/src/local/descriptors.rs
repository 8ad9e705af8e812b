//! Where each value is, as the local allocator goes through a piece.

use tac_ir::SecondaryMap;

use crate::body::Virtual;
use crate::frame::Register;

/// When a value is wanted next. The sooner, the less.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NextUse {
    At(u32),
    /// After this piece, and so from memory.
    Later,
    #[default]
    Never,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AddressDescriptor {
    pub register: Option<Register>,
    /// Memory does not have the value.
    pub is_dirty: bool,
    pub next_use: NextUse,
}

pub(super) struct Descriptors {
    /// For each register, the variables whose value it holds.
    pub registers: Vec<Vec<Virtual>>,
    pub addresses: SecondaryMap<Virtual, AddressDescriptor>,
}

impl Descriptors {
    pub(super) fn new(registers: usize) -> Self {
        Self {
            registers: vec![Vec::new(); registers],
            addresses: SecondaryMap::new(),
        }
    }

    /// Records that a register holds a variable's value.
    pub(super) fn add(&mut self, register: Register, variable: Virtual) {
        self.registers[register].push(variable);
        self.addresses[variable].register = Some(register);
    }

    /// Records that a register holds nothing any more.
    pub(super) fn free(&mut self, register: Register) {
        for variable in self.registers[register].drain(..) {
            self.addresses[variable].register = None;
        }
    }

    /// Drops a value that nothing wants any more.
    pub(super) fn forget(&mut self, variable: Virtual) {
        let address = &mut self.addresses[variable];
        address.is_dirty = false;
        if let Some(register) = address.register.take() {
            self.registers[register].retain(|&other| other != variable);
        }
    }
}
