//! The last step: from an instruction on real registers with three addresses, to the machine's own with two.

use tac_ir::{Op, Operand, Stmt};

/// Adds the machine's instructions for one whose registers are chosen.
pub(crate) fn emit(mut stmt: Stmt, out: &mut Vec<Stmt>) {
    let (dest, line) = (stmt.dest.map(Operand::Var), stmt.line);
    match (stmt.op, &stmt.args[..]) {
        (Op::Copy, &[source]) if Some(source) == dest => {}
        (Op::Branch, _) => {
            if stmt.test.negated
                && stmt
                    .test
                    .relation
                    .is_some_and(|relation| relation.negation(stmt.ty).is_some())
            {
                stmt.test = stmt.test.opposite(stmt.ty).opposite(stmt.ty);
            }
            let otherwise = stmt.otherwise.take();
            out.push(stmt);
            out.extend(otherwise.map(|label| Stmt::jump(label).at_line(line)));
        }
        (op, &[first, second]) if op.is_operator() && Some(first) != dest => {
            match op.mirror().filter(|_| Some(second) == dest) {
                // Commuting saves the move.
                Some(mirror) => (stmt.op, stmt.args[1]) = (mirror, first),
                None => out.extend(stmt.dest.map(|dest| Stmt::copy(dest, first).at_line(line))),
            }
            stmt.args[0] = dest.unwrap_or(first);
            out.push(stmt);
        }
        _ => out.push(stmt),
    }
}
