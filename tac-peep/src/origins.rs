//! How a rule looks through an operand, to the statement that computed it.
//!
//! ```text
//! t1 = a + b
//! x = t1 - b        is seen as  (a + b) - b
//! ```

use tac_ir::{Mode, Operand, Proc, Scope, Stmt, Var};

/// Where the variables that a statement sees came from.
pub trait Origins {
    /// The position of the statement that gave a variable its value.
    fn defined_by(&self, var: Var) -> Option<usize>;
    /// Whether the operands of that statement still hold the same values.
    fn is_intact(&self, from: usize) -> bool;
}

/// The statement that computed an operand, if its right-hand side still has the operand's value.
pub(crate) fn definition<'a>(
    proc: &'a Proc,
    origins: &dyn Origins,
    operand: Operand,
) -> Option<&'a Stmt> {
    let from = origins.defined_by(operand.var()?)?;
    let stmt = &proc.code[from];
    if !stmt.op.is_operator() {
        return None;
    }
    // After `t = a + b; a = 0`, `t` is no longer `a + b`. An operand that is passed by name is never intact, since
    // evaluating it may change it.
    if !origins.is_intact(from) {
        return None;
    }
    // After `i = f + g`, with `i` an integer, `i` has lost the sum's fraction.
    if proc.converts_result(stmt) {
        return None;
    }
    Some(stmt)
}

/// Whether a statement mentions a formal by name, every use of which runs code.
pub(crate) fn runs_thunk(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.vars()
        .any(|var| proc.vars[var].scope == Scope::Param(Mode::Name))
}
