//! What the cells that a pointer may reach make of a value.
//!
//! ```text
//! int32 x
//! p = &x
//! *p = n          x keeps only the low bits of n
//! m = *p          so m need not be n
//! ```
//!
//! A cell of a variable or an array converts what is stored to its own type. A cell of the heap holds anything.

use smallvec::SmallVec;
use tac_ir::{Header, Op, Operand, Proc, Stmt, Type};

use crate::pointers::{goes_through_pointer, writes_cells};

/// Every type that a cell can convert to.
const NUMBERS: [Type; 4] = [Type::INT, Type::INT32, Type::FLOAT, Type::FLOAT32];

/// The types of all the cells that a pointer may reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellTypes {
    /// Those of the variables and arrays.
    named: SmallVec<[Type; 4]>,
    /// Those of the values that are stored through pointers.
    stored: SmallVec<[Type; 4]>,
    /// A constant is stored that an integer of either width can hold.
    stores_small_integer: bool,
    has_heap: bool,
}

impl CellTypes {
    /// Records that a pointer may reach a variable or an array of this type.
    pub(crate) fn add_named(&mut self, ty: Type) {
        insert(&mut self.named, ty);
    }

    /// Records that a pointer may reach cells of any type.
    pub(crate) fn add_unknown_cells(&mut self) {
        self.named = NUMBERS.into();
    }

    /// Records that code which we cannot see may store values of any type.
    pub(crate) fn add_unknown_stores(&mut self) {
        self.stored = NUMBERS.into();
    }

    pub(crate) fn add_statement(&mut self, header: &Header, proc: &Proc, stmt: &Stmt) {
        // Where pointers have types, those say what the heap holds.
        self.has_heap |= stmt.op == Op::Alloc && !header.meaning().has_typed_pointers;
        if !writes_cells(stmt) || !goes_through_pointer(proc, stmt) {
            return;
        }
        let value = stmt.args[stmt.args.len() - 1];
        if has_any_width(proc, value) {
            self.stores_small_integer = true;
        } else {
            insert(&mut self.stored, proc.type_of(value));
        }
    }

    /// A formal by `ref` or `name` may stand for a cell of the heap, or for a new location of its own type.
    pub(crate) fn add_formals(&mut self, proc: &Proc) {
        for &param in &proc.params {
            if proc.vars[param].scope.is_bound() {
                self.add_named(proc.vars[param].ty);
            }
        }
    }

    /// The type of what every cell holds, if they all hold one. `integer` will do if nothing says more.
    pub(crate) fn common(&self, integer: Type) -> Option<Type> {
        let mut types = self.named.clone();
        if self.has_heap {
            for &ty in &self.stored {
                insert(&mut types, ty);
            }
        }
        let holds_integer = self.has_heap && self.stores_small_integer;
        match types[..] {
            [] => Some(integer),
            [only] if !(only.is_float() && holds_integer) => Some(only),
            _ => None,
        }
    }

    /// Whether every cell gives back a value of this type as it was stored.
    pub(crate) fn keep(&self, ty: Type) -> bool {
        let keeps = |cell: &Type| cell.is_float() == ty.is_float() && cell.bits() >= ty.bits();
        self.named.iter().all(keeps)
    }
}

/// Whether an operand is the same in an integer of either width: a small constant, a string, or an array's address.
pub(crate) fn has_any_width(proc: &Proc, operand: Operand) -> bool {
    proc.is_of_type(operand, Type::INT32) && proc.is_of_type(operand, Type::INT)
}

fn insert(types: &mut SmallVec<[Type; 4]>, ty: Type) {
    if !types.contains(&ty.arithmetic()) {
        types.push(ty.arithmetic());
    }
}
