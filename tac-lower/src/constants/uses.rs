//! Where a procedure needs each constant in a variable.

use std::collections::BTreeMap;

use tac_ir::{Op, Operand, Proc, Stmt};

/// For each constant, the positions of the statements that have it as an operand.
pub(super) type Uses = BTreeMap<Operand, Vec<usize>>;

pub(super) fn of(proc: &Proc) -> Uses {
    let mut uses = Uses::new();
    for (at, stmt) in proc.code.iter().enumerate() {
        if sets_constant(stmt) {
            continue;
        }
        for &arg in &stmt.args {
            if arg.var().is_none() {
                uses.entry(arg).or_default().push(at);
            }
        }
    }
    uses
}

/// Whether a statement is `x = constant`, the one place where a constant may stand.
pub(super) fn sets_constant(stmt: &Stmt) -> bool {
    stmt.op == Op::Copy && stmt.args[0].var().is_none()
}
