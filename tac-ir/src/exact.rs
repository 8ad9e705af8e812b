//! The integers on which every interpreter of a dialect agrees.
//!
//! A run has 64 bits here. But the Nanjing course's simulator has 32, and Bril's interpreter reads a constant as a
//! double. Sums and products may be regrouped at any width, as they only wrap. Everything else (a quotient, an order, a
//! loop's count) may be worked out ahead of a run only from *exact* integers, and only these are written as constants.

use rustc_hash::FxHashSet;

use crate::{Edits, Header, Op, Operand, Proc, Stmt, Target, Type, Value};

/// A wide constant is built from digits of this many bits.
const DIGIT_BITS: u32 = 30;

impl Target {
    /// The integer, if it is exact.
    #[inline]
    pub fn exact(&self, integer: i64) -> Option<i64> {
        self.exact_integers.contains(&integer).then_some(integer)
    }

    /// Whether an operand is an integer that is not exact.
    #[inline]
    pub fn is_wide(&self, operand: Operand) -> bool {
        operand
            .int()
            .is_some_and(|integer| self.exact(integer).is_none())
    }

    /// The value of a constant that a pass may compute with.
    #[inline]
    pub fn value(&self, operand: Operand) -> Option<Value> {
        if self.is_wide(operand) {
            return None;
        }
        Value::of(operand)
    }

    /// The constant of this type that a pass may write for a value.
    #[inline]
    pub fn constant(&self, value: Value, ty: Type) -> Option<Operand> {
        value
            .constant(ty)
            .filter(|&constant| !self.is_wide(constant))
    }
}

/// The constants of some procedures that are not exact.
pub fn wide_constants(header: &Header, procs: &[Proc]) -> FxHashSet<Operand> {
    let operands = procs
        .iter()
        .flat_map(|proc| &proc.code)
        .flat_map(|stmt| &stmt.args);
    operands
        .copied()
        .filter(|&operand| header.target().is_wide(operand))
        .collect()
}

/// Computes each wide constant from exact ones, unless it is to be `kept`. At any width that gives what the arithmetic
/// behind the constant would have given.
///
/// ```text
/// y = x + 4294967297    =>    t1 = 4 * 1073741824;  t1 = t1 + 1;  y = x + t1
/// ```
pub fn build_wide_constants(header: &Header, proc: &mut Proc, kept: &FxHashSet<Operand>) {
    let must_go = |operand: &Operand| header.target().is_wide(*operand) && !kept.contains(operand);
    let mut edits = Edits::new(header, proc, false);
    for (at, old) in proc.code.iter().enumerate() {
        if !old.args.iter().any(must_go) {
            continue;
        }
        let mut stmt = old.clone();
        for arg in stmt.args.iter_mut().filter(|arg| must_go(arg)) {
            let Operand::Int(mut leading) = *arg else {
                continue;
            };
            let mut digits = Vec::new();
            while header.target().exact(leading).is_none() {
                digits.push(leading.rem_euclid(1 << DIGIT_BITS));
                leading >>= DIGIT_BITS;
            }
            let built = edits.temporary(Type::INT);
            let mut change = edits.change(at, String::new);
            *arg = leading.into();
            for digit in digits.into_iter().rev() {
                change.insert_before(at, Stmt::binary(built, *arg, Op::Mul, 1 << DIGIT_BITS));
                if digit != 0 {
                    change.insert_before(at, Stmt::binary(built, built, Op::Add, digit));
                }
                *arg = built.into();
            }
        }
        edits.change(at, String::new).replace(at, stmt);
    }
    edits.finish().apply(header, proc);
}
