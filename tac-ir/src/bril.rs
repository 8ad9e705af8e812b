//! Bril's names for the opcodes, which depend on the type that they work on.

use crate::{Op, Type};

/// The operations on one type alone.
const TYPED: &[(&str, Op, Type)] = &[
    ("add", Op::Add, Type::INT),
    ("sub", Op::Sub, Type::INT),
    ("mul", Op::Mul, Type::INT),
    ("div", Op::Div, Type::INT),
    ("eq", Op::Eq, Type::INT),
    ("lt", Op::Lt, Type::INT),
    ("le", Op::Le, Type::INT),
    ("gt", Op::Gt, Type::INT),
    ("ge", Op::Ge, Type::INT),
    ("not", Op::Not, Type::BOOL),
    ("and", Op::LogicalAnd, Type::BOOL),
    ("or", Op::LogicalOr, Type::BOOL),
    ("fadd", Op::Add, Type::FLOAT),
    ("fsub", Op::Sub, Type::FLOAT),
    ("fmul", Op::Mul, Type::FLOAT),
    ("fdiv", Op::Div, Type::FLOAT),
    ("feq", Op::Eq, Type::FLOAT),
    ("flt", Op::Lt, Type::FLOAT),
    ("fle", Op::Le, Type::FLOAT),
    ("fgt", Op::Gt, Type::FLOAT),
    ("fge", Op::Ge, Type::FLOAT),
    ("ceq", Op::Eq, Type::CHAR),
    ("clt", Op::Lt, Type::CHAR),
    ("cle", Op::Le, Type::CHAR),
    ("cgt", Op::Gt, Type::CHAR),
    ("cge", Op::Ge, Type::CHAR),
    ("char2int", Op::Ord, Type::CHAR),
    ("int2char", Op::Chr, Type::INT),
    ("alloc", Op::Alloc, Type::INT),
    ("br", Op::Branch, Type::BOOL),
];

/// The operations on any pointer.
const ON_POINTERS: &[(&str, Op)] = &[
    ("ptradd", Op::Add),
    ("load", Op::Load),
    ("store", Op::Store),
    ("free", Op::Free),
];

/// The operations on anything. `const` is an `id` of a constant.
const UNTYPED: &[(&str, Op)] = &[
    ("id", Op::Copy),
    ("call", Op::Call),
    ("print", Op::Print),
    ("nop", Op::Nop),
    ("jmp", Op::Jump),
    ("ret", Op::Return),
];

impl Op {
    /// Every Bril operation but `const`, with its opcode.
    pub fn in_bril() -> impl Iterator<Item = (&'static str, Op)> + Clone {
        UNTYPED
            .iter()
            .copied()
            .chain(TYPED.iter().map(|&(name, op, _)| (name, op)))
            .chain(ON_POINTERS.iter().copied())
    }

    /// Its name in Bril when its first operand has this type, if Bril has such an operation.
    pub fn bril_name(self, first: Type) -> Option<&'static str> {
        let among =
            |table: &[(&'static str, Op)]| table.iter().find(|row| row.1 == self).map(|row| row.0);
        among(UNTYPED).or_else(|| match first.pointee() {
            Some(_) => among(ON_POINTERS),
            None => TYPED
                .iter()
                .find(|row| (row.1, row.2) == (self, first))
                .map(|row| row.0),
        })
    }
}
