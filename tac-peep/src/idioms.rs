//! Machine idioms: one instruction or addressing mode that does the work of a longer sequence.
//!
//! ```text
//! ADD R1, 1                  INC R1
//! LOAD R3, a[R2]      =>     LOAD R3, a[R2++]
//! ADD R2, 1
//! ```

use tac_ir::{Auto, Edits, Op, Operand, Stmt, Var};

use crate::window::Window;

/// The register to which an instruction adds a constant, and that constant.
fn step(window: &Window, stmt: &Stmt) -> Option<(Var, i64)> {
    let register = stmt
        .dest
        .filter(|&dest| window.is_register(dest) && !stmt.ty.is_float())?;
    let amount = match (stmt.op, &stmt.args[..]) {
        (Op::Add, &[own, Operand::Int(amount)] | &[Operand::Int(amount), own])
            if own == register.into() =>
        {
            amount
        }
        (Op::Sub, &[own, Operand::Int(amount)]) if own == register.into() => amount.wrapping_neg(),
        (Op::Inc, &[own]) if own == register.into() => 1,
        (Op::Dec, &[own]) if own == register.into() => -1,
        _ => return None,
    };
    Some((register, amount))
}

/// The nearest of these statements that mentions a register, if control is sure to get from one end to the other.
fn nearest_mention(
    window: &Window,
    positions: impl Iterator<Item = usize>,
    register: Var,
) -> Option<usize> {
    let code = &window.proc.code;
    let mut straight =
        positions.take_while(|&at| !code[at].op.ends_block() && !window.runs_other_code(&code[at]));
    straight.find(|&at| code[at].vars().any(|var| var == register))
}

/// `ADD R1, 2` and `ADD R1, 3` become `ADD R1, 5`. The laws cannot say that, as the first overwrites its own operand.
pub(crate) fn combine_steps(window: &Window, edits: &mut Edits) {
    let code = &window.proc.code;
    let mut is_used = vec![false; code.len()];
    for (at, stmt) in code.iter().enumerate() {
        if let Some((register, second)) = step(window, stmt)
            && let Some(above) =
                nearest_mention(window, window.above(at), register).filter(|&above| !is_used[above])
            && let Some((_, first)) =
                step(window, &code[above]).filter(|&(stepped, _)| stepped == register)
            && let Some(sum) = first.checked_add(second).filter(|&sum| sum != i64::MIN)
        {
            let sum = Stmt::binary(
                register,
                register,
                if sum < 0 { Op::Sub } else { Op::Add },
                sum.abs(),
            );
            edits
                .change(above, || "constants combine".into())
                .delete(above)
                .replace(at, sum);
            is_used[at] = true;
        }
    }
}

/// Writes a step of one as `INC` or `DEC`.
pub(crate) fn increments(window: &Window, edits: &mut Edits) {
    for (at, stmt) in window
        .proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| matches!(stmt.op, Op::Add | Op::Sub))
    {
        let Some((register, amount @ (1 | -1))) = step(window, stmt) else {
            continue;
        };
        let short = Stmt::new(
            if amount == 1 { Op::Inc } else { Op::Dec },
            Some(register),
            [register.into()],
        );
        edits
            .change(at, || {
                "the machine has an instruction for a step of one".into()
            })
            .replace(at, short);
    }
}

/// Folds a step of one into the load or store that has the register for its subscript: an increment after the
/// access, or a decrement before it.
pub(crate) fn auto_addressing(window: &Window, edits: &mut Edits) {
    let code = &window.proc.code;
    let mut is_used = vec![
        false;
        if window.header.target().has_registers {
            code.len()
        } else {
            0
        }
    ];
    for (at, stmt) in code.iter().enumerate() {
        let (register, auto, access) = match step(window, stmt) {
            Some((register, 1)) => (
                register,
                Auto::PostIncrement,
                nearest_mention(window, window.above(at), register),
            ),
            Some((register, -1)) => {
                let below = window
                    .below(at)
                    .take_while(|&below| !window.is_target(below));
                (
                    register,
                    Auto::PreDecrement,
                    nearest_mention(window, below, register),
                )
            }
            _ => continue,
        };
        let Some(access) = access.filter(|&access| !is_used[access] && code[access].auto.is_none())
        else {
            continue;
        };
        let is_subscript = code[access].cell().and_then(<[_]>::last) == Some(&register.into());
        if is_subscript && code[access].vars().filter(|&var| var == register).count() == 1 {
            let mut stepping = code[access].clone();
            (stepping.auto, is_used[access]) = (Some(auto), true);
            let mut change = edits.change(at.min(access), || {
                "the addressing mode can step the register".into()
            });
            match auto {
                Auto::PostIncrement => change.replace(access, stepping).delete(at),
                Auto::PreDecrement => change.delete(at).replace(access, stepping),
            };
        }
    }
}
