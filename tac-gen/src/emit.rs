//! The last step: from an instruction on real registers with three addresses, to the machine's own with two.
//!
//! ```text
//! R1 = R2 - R3    =>    MOV R1, R2;  SUB R1, R3
//! R1 = R2 + R1          ADD R1, R2
//! ```

use tac_ir::{Op, Operand, Stmt, Test};

/// Adds the machine's instructions for one whose registers are chosen.
pub(crate) fn emit(stmt: Stmt, out: &mut Vec<Stmt>) {
    match stmt.op {
        // Both ends of the move got the same register.
        Op::Copy if stmt.dest == stmt.args[0].var() => {}
        Op::Branch => emit_branch(stmt, out),
        op if op.is_operator() && stmt.args.len() == 2 => emit_binary(stmt, out),
        _ => out.push(stmt),
    }
}

/// `ifFalse a < b` becomes `BGE`, and a second label becomes a jump.
fn emit_branch(mut branch: Stmt, out: &mut Vec<Stmt>) {
    if branch.test.negated
        && let Some(negation) = branch
            .test
            .relation
            .and_then(|relation| relation.negation(branch.ty))
    {
        branch.test = Test {
            relation: Some(negation),
            negated: false,
        };
    }
    let line = branch.line;
    let otherwise = branch.otherwise.take();
    out.push(branch);
    if let Some(label) = otherwise {
        out.push(Stmt::jump(label).at_line(line));
    }
}

/// Makes the destination the first operand.
fn emit_binary(mut stmt: Stmt, out: &mut Vec<Stmt>) {
    let dest = stmt.dest.expect("an operator has a destination");
    let first = stmt.args[0];
    if first.var() != Some(dest) {
        if stmt.args[1].var() == Some(dest)
            && let Some(mirror) = stmt.op.mirror()
        {
            // Commuting saves the move.
            stmt.op = mirror;
            stmt.args[1] = first;
        } else {
            out.push(Stmt::copy(dest, first).at_line(stmt.line));
        }
        stmt.args[0] = Operand::Var(dest);
    }
    out.push(stmt);
}
