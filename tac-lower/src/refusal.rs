//! The errors for what a target cannot say.

use tac_ir::{Fault, Header, Proc, Show, Stmt, Target};

/// The error for a statement that has no translation.
pub fn cannot_write(
    header: &Header,
    proc: &Proc,
    stmt: &Stmt,
    target: &Target,
    reason: &str,
) -> Fault {
    let text = Show::new(header, proc).stmt(stmt);
    let message = format!("cannot write `{text}` in {}: {reason}", target.title);
    Fault::at(stmt.line, message)
}

/// The error for a program or a procedure that has no translation.
pub(crate) fn cannot_write_program(line: u32, target: &Target, reason: &str) -> Fault {
    let message = format!("cannot write this in {}: {reason}", target.title);
    Fault::at(line, message)
}
