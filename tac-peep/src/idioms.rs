//! Machine idioms: one instruction or addressing mode that does the work of a longer sequence.
//!
//! ```text
//! ADD R1, 1                  INC R1
//! LOAD R3, a[R2]      =>     LOAD R3, a[R2++]
//! ADD R2, 1
//! ```

use tac_ir::{Auto, Edits, Op, Operand, Stmt, Type, Var};

use crate::window::Window;

/// Writes a step of one as `INC` or `DEC`.
pub(crate) fn increments(window: &Window, edits: &mut Edits) {
    for (at, stmt) in window.proc.code.iter().enumerate() {
        if !matches!(stmt.op, Op::Add | Op::Sub) {
            continue;
        }
        let (register, op) = match step(window, stmt) {
            Some((register, 1)) => (register, Op::Inc),
            Some((register, -1)) => (register, Op::Dec),
            _ => continue,
        };
        let reason = || "the machine has an instruction for a step of one".into();
        let mut stepping = Stmt::new(op, Some(register), [register.into()]);
        stepping.ty = stmt.ty;
        edits.change(at, reason).replace(at, stepping);
    }
}

/// Folds a step of one into the load or store that has the register for its subscript: an increment after the
/// access, or a decrement before it.
pub(crate) fn auto_addressing(window: &Window, edits: &mut Edits) {
    let code = &window.proc.code;
    let mut is_rewritten = vec![false; code.len()];
    for (at, stmt) in code.iter().enumerate() {
        let Some((register, amount)) = step(window, stmt) else {
            continue;
        };
        // An addressing mode does not wrap at 32 bits.
        if stmt.ty != Type::INT {
            continue;
        }
        let (auto, access) = match amount {
            1 => (
                Auto::PostIncrement,
                nearest_mention(window, window.above(at), register),
            ),
            -1 => {
                // A jump to a label in between would get a decrement that it used to miss.
                let below = window
                    .below(at)
                    .take_while(|&below| !window.is_target(below));
                (Auto::PreDecrement, nearest_mention(window, below, register))
            }
            _ => continue,
        };
        let Some(access) = access else { continue };
        if is_rewritten[access] || !can_step(&code[access], register) {
            continue;
        }
        is_rewritten[access] = true;
        let mut stepping = code[access].clone();
        stepping.auto = Some(auto);
        let mut change = edits.change(at.min(access), || {
            "the addressing mode can step the register".into()
        });
        match auto {
            Auto::PostIncrement => change.replace(access, stepping).delete(at),
            Auto::PreDecrement => change.delete(at).replace(access, stepping),
        };
    }
}

/// Whether an instruction is a load or a store whose addressing mode is free to step this register.
fn can_step(access: &Stmt, register: Var) -> bool {
    let Some(cell) = access.cell() else {
        return false;
    };
    let is_subscript = cell.last() == Some(&register.into());
    // In `LOAD R1, a[R1]; INC R1`, the increment is of the loaded value.
    let is_mentioned_once = access.vars().filter(|&var| var == register).count() == 1;
    access.auto.is_none() && is_subscript && is_mentioned_once
}

/// `ADD R1, 2` and `ADD R1, 3` become `ADD R1, 5`. The laws cannot say that, as the first overwrites its own operand.
pub(crate) fn combine_steps(window: &Window, edits: &mut Edits) {
    let code = &window.proc.code;
    let mut is_rewritten = vec![false; code.len()];
    for (at, stmt) in code.iter().enumerate() {
        let Some((register, second)) = step(window, stmt) else {
            continue;
        };
        let Some(above) = nearest_mention(window, window.above(at), register) else {
            continue;
        };
        let Some((stepped, first)) = step(window, &code[above]) else {
            continue;
        };
        if stepped != register || code[above].ty != stmt.ty || is_rewritten[above] {
            continue;
        }
        let Some(sum) = first.checked_add(second) else {
            continue;
        };
        let Some(distance) = sum
            .checked_abs()
            .filter(|distance| stmt.ty.integers().contains(distance))
        else {
            continue;
        };
        let op = if sum < 0 { Op::Sub } else { Op::Add };
        let mut combined = Stmt::binary(register, register, op, distance);
        combined.ty = stmt.ty;
        edits
            .change(above, || "constants combine".into())
            .delete(above)
            .replace(at, combined);
        is_rewritten[at] = true;
    }
}

/// The register to which an instruction adds an integer constant, and that constant.
fn step(window: &Window, stmt: &Stmt) -> Option<(Var, i64)> {
    let register = stmt.dest?;
    if !window.is_register(register) || stmt.ty.is_float() {
        return None;
    }
    let (source, amount) = match (stmt.op, &stmt.args[..]) {
        (Op::Add, &[source, Operand::Int(amount)] | &[Operand::Int(amount), source]) => {
            (source, amount)
        }
        (Op::Sub, &[source, Operand::Int(amount)]) => (source, stmt.ty.negation(amount)),
        (Op::Inc, &[source]) => (source, 1),
        (Op::Dec, &[source]) => (source, -1),
        _ => return None,
    };
    (source.var() == Some(register)).then_some((register, amount))
}

/// The first of these statements that mentions a register, unless a branch or a call comes before it.
fn nearest_mention(
    window: &Window,
    positions: impl Iterator<Item = usize>,
    register: Var,
) -> Option<usize> {
    let code = &window.proc.code;
    positions
        .take_while(|&at| !code[at].op.ends_block() && !window.runs_other_code(&code[at]))
        .find(|&at| code[at].vars().any(|var| var == register))
}
