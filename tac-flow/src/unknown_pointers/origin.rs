//! Where a value may come from, and what each operator makes of that.

use tac_ir::Op;

/// Where the values of a variable may come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origin {
    /// From an address that the program takes.
    own_address: bool,
    /// From the address of a variable or an array that is no global. That is an own address too.
    local_address: bool,
    /// From a plain number.
    number: bool,
    /// From the input or from missing code, either of which may give the address of anything.
    outside: bool,
    /// From a sum with such a value among its terms, if only as the offset.
    has_input: bool,
    /// From a sum that takes an address away again. In `&x + (p - &x)`, what seemed an offset is all that is left.
    cancels: bool,
}

impl Origin {
    const NOWHERE: Self = Self {
        own_address: false,
        local_address: false,
        number: false,
        outside: false,
        has_input: false,
        cancels: false,
    };
    pub(super) const OWN_ADDRESS: Self = Self {
        own_address: true,
        ..Self::NOWHERE
    };
    pub(super) const LOCAL_ADDRESS: Self = Self {
        local_address: true,
        ..Self::OWN_ADDRESS
    };
    pub(super) const NUMBER: Self = Self {
        number: true,
        ..Self::NOWHERE
    };
    pub(super) const OUTSIDE: Self = Self {
        outside: true,
        has_input: true,
        ..Self::NUMBER
    };

    /// What the callers of a library pass: the address of something of theirs, or a number.
    pub(super) const FROM_CALLER: Self = Self {
        own_address: true,
        ..Self::NUMBER
    };

    /// Whether a pointer of this origin may reach something whose address the program never takes.
    pub(super) fn is_unknown_pointer(self) -> bool {
        let may_be_input_alone = self.has_input && self.cancels;
        self.outside || !self.own_address || may_be_input_alone
    }

    pub(super) fn may_be_local_address(self) -> bool {
        self.local_address
    }

    /// The origin of a value that may come from either.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            own_address: self.own_address || other.own_address,
            local_address: self.local_address || other.local_address,
            number: self.number || other.number,
            outside: self.outside || other.outside,
            has_input: self.has_input || other.has_input,
            cancels: self.cancels || other.cancels,
        }
    }

    /// In `a + i`, an input is only the offset if the other term is sure to be an address of the program's own.
    fn of_sum(left: Self, right: Self) -> Self {
        let input_plus_number = left.outside && right.number;
        let number_plus_input = left.number && right.outside;
        Self {
            number: left.number && right.number,
            outside: input_plus_number || number_plus_input,
            ..left.or(right)
        }
    }

    pub(super) fn of_operation(op: Op, left: Self, right: Self) -> Self {
        match op {
            Op::Copy | Op::Convert | Op::Arg | Op::Inc | Op::Dec => left,
            Op::Add => Self::of_sum(left, right),
            // The distance between two addresses is a number.
            Op::Sub if right.own_address => {
                let distance = Self {
                    cancels: true,
                    ..Self::NUMBER
                };
                Self::of_sum(left, right).or(left).or(distance)
            }
            Op::Sub => Self::of_sum(left, right),
            // `p * 1` and `p << 0` are still `p`. All other operators give a plain number.
            Op::Mul | Op::Shl | Op::Neg => {
                let both = left.or(right);
                let scaled = Self {
                    local_address: both.local_address,
                    has_input: both.has_input,
                    cancels: both.cancels || both.own_address,
                    ..Self::NUMBER
                };
                if both.outside {
                    scaled.or(Self::OUTSIDE)
                } else {
                    scaled
                }
            }
            _ => Self::NUMBER,
        }
    }
}
