//! What a language can say, and what that costs. A pass writes only what the program's own language has.

use std::ops::RangeInclusive;

use crate::Op::{self, *};

/// The statements of a language.
#[derive(Debug, PartialEq, Eq)]
pub struct Target {
    /// How a message calls it.
    pub title: &'static str,
    /// Its operations, in groups.
    operations: &'static [&'static [Op]],
    /// The integers that mean the same to all its interpreters.
    pub exact_integers: RangeInclusive<i64>,
    /// A constant beyond those integers can still be written down.
    pub spells_wide_constants: bool,
    /// It computes with floats.
    pub has_floats: bool,
    /// It has string constants.
    pub has_strings: bool,
    /// Procedures can share variables.
    pub has_globals: bool,
    /// A parameter can be passed by reference or by name.
    pub has_reference_parameters: bool,
    /// A procedure can be called without being defined.
    pub calls_undefined_procedures: bool,
    /// Main can have parameters.
    pub main_has_parameters: bool,
    /// Main can return a value.
    pub main_returns_value: bool,
    /// A `print` takes exactly one integer.
    pub prints_one_integer: bool,
    /// Operations work on registers, and only loads and stores touch variables.
    pub has_registers: bool,
    /// Every name has one type, and nothing converts.
    pub is_strictly_typed: bool,
    /// A name is any text, even a number.
    pub allows_any_name: bool,
    /// A constant may be an operand. Otherwise each one costs an instruction.
    pub has_constant_operands: bool,
    /// A cell may have subscripts, as in `a[i]`. Otherwise it is `*p`.
    pub has_subscripts: bool,
    /// Addresses can be compared, and subtracted from.
    pub computes_with_addresses: bool,
    /// A branch may compare two operands, as in `if a < b`.
    pub branches_on_comparison: bool,
    /// A branch may test one operand, as in `if a`.
    pub branches_on_value: bool,
    /// A branch names both of its ways, and never falls through.
    pub branches_name_both_ways: bool,
    /// Each argument is a statement of its own, and the last comes first.
    pub pushes_arguments: bool,
    /// Every procedure ends in a `return` with a value, and every call takes it.
    pub always_returns_value: bool,
    /// Its cost is counted in cycles, so that a division is dear. Otherwise all statements cost the same.
    pub counts_cycles: bool,
}

impl Target {
    /// Whether a pass may write this operation.
    pub fn has(&self, op: Op) -> bool {
        self.operations.iter().any(|group| group.contains(&op))
    }
}

const BASIC: &[Op] = &[
    Copy, Add, Sub, Mul, Div, Load, Store, Jump, Branch, Call, Return, Print,
];
const TRUTH_VALUES: &[Op] = &[Eq, Lt, Le, Gt, Ge, Not, LogicalAnd, LogicalOr];
const BITS: &[Op] = &[And, Or, Xor, Shl, Shr];
const FUNCTIONS: &[Op] = &[Abs, Min, Max, Sqrt, Sin, Cos, Exp, Log];

pub(super) const PLAIN: Target = Target {
    title: "plain three-address code",
    operations: &[
        BASIC,
        TRUTH_VALUES,
        BITS,
        FUNCTIONS,
        &[Convert, Neg, Rem, Pow, Ne, Addr, Arg, Read, Nop, Halt],
    ],
    exact_integers: i64::MIN..=i64::MAX,
    spells_wide_constants: true,
    has_floats: true,
    has_strings: true,
    has_globals: true,
    has_reference_parameters: true,
    calls_undefined_procedures: true,
    main_has_parameters: true,
    main_returns_value: true,
    prints_one_integer: false,
    has_registers: false,
    is_strictly_typed: false,
    allows_any_name: false,
    has_constant_operands: true,
    has_subscripts: true,
    computes_with_addresses: true,
    branches_on_comparison: true,
    branches_on_value: true,
    branches_name_both_ways: false,
    pushes_arguments: false,
    always_returns_value: false,
    counts_cycles: true,
};

pub(super) const BRIL: Target = Target {
    title: "Bril",
    operations: &[BASIC, TRUTH_VALUES, &[Alloc, Free, Chr, Ord, Nop]],
    // Its own interpreter reads a constant as a double.
    exact_integers: -(1 << 53)..=1 << 53,
    has_strings: false,
    has_globals: false,
    has_reference_parameters: false,
    calls_undefined_procedures: false,
    main_returns_value: false,
    is_strictly_typed: true,
    allows_any_name: true,
    has_constant_operands: false,
    has_subscripts: false,
    computes_with_addresses: false,
    branches_on_comparison: false,
    branches_name_both_ways: true,
    counts_cycles: false,
    ..PLAIN
};

pub(super) const NANJING: Target = Target {
    title: "the Nanjing IR",
    operations: &[BASIC, &[Addr, Arg, Read]],
    // One of its simulators has 32 bits.
    exact_integers: i32::MIN as i64..=i32::MAX as i64,
    spells_wide_constants: false,
    has_floats: false,
    has_strings: false,
    has_globals: false,
    has_reference_parameters: false,
    calls_undefined_procedures: false,
    main_has_parameters: false,
    prints_one_integer: true,
    has_subscripts: false,
    branches_on_value: false,
    pushes_arguments: true,
    always_returns_value: true,
    counts_cycles: false,
    ..PLAIN
};

pub(super) const MACHINE: Target = Target {
    title: "machine code",
    operations: &[Op::ALL],
    has_registers: true,
    branches_on_value: false,
    ..PLAIN
};
