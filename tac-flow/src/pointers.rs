//! The two ways to reach a cell: by the name of an array, as in `a[i]`, or through a pointer, as in `*p` and `p[i]`.

use tac_ir::{Kind, Op, Operand, Proc, Stmt, Var};

/// Whether the base of a cell holds an address, rather than naming an array.
#[inline]
pub(crate) fn is_pointer(proc: &Proc, base: Operand) -> bool {
    base.var()
        .is_none_or(|var| proc.vars[var].kind != Kind::Array)
}

/// Whether a statement writes cells that it finds from its first operand: one by a store, or several by `fill`.
#[inline]
pub(crate) fn writes_cells(stmt: &Stmt) -> bool {
    matches!(stmt.op, Op::Store | Op::Fill)
}

/// Whether a statement loads or stores through a pointer.
#[inline]
pub(crate) fn goes_through_pointer(proc: &Proc, stmt: &Stmt) -> bool {
    (stmt.op == Op::Load || writes_cells(stmt)) && is_pointer(proc, stmt.args[0])
}

/// The array that a statement stores to by name.
#[inline]
pub(crate) fn stored_array(proc: &Proc, stmt: &Stmt) -> Option<Var> {
    if !writes_cells(stmt) || is_pointer(proc, stmt.args[0]) {
        return None;
    }
    stmt.args[0].var()
}

/// The variables that a statement assigns, and the array that it stores to by name.
#[inline]
pub(crate) fn written_by_name(proc: &Proc, stmt: &Stmt) -> impl Iterator<Item = Var> {
    stmt.defs().chain(stored_array(proc, stmt))
}
