//! Two quick questions about a statement, which spare the tables and the DAG from asking about every variable.

use tac_ir::{Op, Proc, Stmt};

use crate::escapes::is_pointer;
use crate::{Effects, Escapes};

/// Whether it may touch any variable that it does not name: in other code, through a pointer, or as a `ref` formal.
pub(crate) fn goes_beyond_names(
    effects: &Effects,
    escapes: &Escapes,
    proc: &Proc,
    stmt: &Stmt,
) -> bool {
    effects.hidden(proc, stmt).is_some()
        || stmt.cell().is_some_and(|cell| is_pointer(proc, cell[0]))
        || stmt.vars().any(|var| escapes.in_memory(var))
            && proc.params.iter().any(|&param| escapes.is_bound(param))
}

/// Whether it may change anything that a pointer can reach.
pub(crate) fn writes_memory(
    effects: &Effects,
    escapes: &Escapes,
    proc: &Proc,
    stmt: &Stmt,
) -> bool {
    let stores_in_reach =
        |base| is_pointer(proc, base) || base.var().is_some_and(|array| escapes.in_memory(array));
    effects
        .hidden(proc, stmt)
        .is_some_and(|hidden| hidden.writes_memory)
        || stmt.op == Op::Free
        || stmt.op == Op::Store && stores_in_reach(stmt.args[0])
        || stmt.defs().any(|var| escapes.in_memory(var))
}
