//! What a processor of 32 bits has to refuse: any integer that may need more.
//!
//! A name of 64 bits does no harm as such. It may hold only addresses, or the values of narrower names. So the check
//! looks for the statements that can make a wide value: arithmetic, input, a large constant, or a converted float.

use tac_ir::{Fault, Kind, Op, Operand, Proc, Program, Scope, Show, Stmt, Type, Var, VarInfo};

use super::places::Places;
use super::pointees::Pointees;

pub(super) fn check(
    program: &Program,
    places: &Places,
    pointees: &Pointees,
    title: &str,
) -> Result<(), Fault> {
    // Such a language's programs mean the same at either width.
    if *program.header.target().exact_integers.end() <= i32::MAX.into() {
        return Ok(());
    }
    let refusal = |line: u32, what: String| {
        let hint = if program.header.integer == Type::INT32 {
            "declare its names `int32`"
        } else if program.header.meaning().has_typed_pointers {
            "use another target"
        } else {
            "try tac-parse --int 32"
        };
        let message = format!("{what} has 64 bits, and the integers of {title} have 32 ({hint})");
        Err(Fault::at(line, message))
    };
    let has_floats = program.has_floats();
    for (id, proc) in program.procs.iter().enumerate() {
        let is_address = |operand: Operand| {
            operand.var().is_some_and(|var| {
                is_pointer(&proc.vars[var]) || pointees.may_be_address(places.of(id, var))
            })
        };
        let is_direct_address = |var: Var| {
            is_pointer(&proc.vars[var]) || pointees.may_be_direct_address(places.of(id, var))
        };
        for stmt in &proc.code {
            let dest = stmt.dest.map(Operand::Var);
            let can_give_address = match stmt.op {
                // If they are wide, it is by a number that they read or spell out.
                Op::Read | Op::Copy => false,
                // Once some cell holds an address, any loaded number looks like one.
                op if is_arithmetic(op) => stmt.uses().any(is_direct_address),
                _ => true,
            };
            let gives_address = can_give_address && dest.is_some_and(is_address);
            if makes_wide_value(proc, stmt, has_floats) && !gives_address {
                let text = Show::with_labels(&program.header, proc).stmt(stmt);
                return refusal(stmt.line, format!("`{text}`"));
            }
        }
        let is_mentioned = proc.mentioned_vars();
        for (var, is_mentioned) in proc.vars.iter().zip(is_mentioned) {
            if !is_mentioned || proc.vars[var].ty != Type::INT {
                continue;
            }
            let is_param = matches!(proc.vars[var].scope, Scope::Param(_));
            let is_stored_to =
                proc.vars[var].kind == Kind::Array || pointees.is_exposed(places.of(id, var));
            let may_get_float =
                has_floats && (is_stored_to || (is_param && !is_address(var.into())));
            if may_get_float || (is_param && proc.is_main()) {
                return refusal(proc.line, format!("`{}`", proc.vars.name(var)));
            }
        }
    }
    Ok(())
}

fn is_pointer(info: &VarInfo) -> bool {
    info.kind == Kind::Array || info.ty.pointee().is_some()
}

/// Whether its result can be wider than its operands.
fn is_arithmetic(op: Op) -> bool {
    matches!(
        op,
        Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Pow | Op::Neg | Op::Abs | Op::Shl | Op::Shr
    )
}

fn makes_wide_value(proc: &Proc, stmt: &Stmt, has_floats: bool) -> bool {
    let mut constants = stmt.args.iter().filter_map(|arg| arg.int());
    if constants.any(|value| i32::try_from(value).is_err()) && stmt.ty != Type::INT32 {
        return true;
    }
    let has_wide_dest = stmt
        .dest
        .is_some_and(|dest| proc.vars[dest].ty == Type::INT);
    let takes_float = stmt.args.iter().any(|&arg| proc.type_of(arg).is_float());
    match stmt.op {
        op if is_arithmetic(op) && stmt.ty == Type::INT => true,
        Op::Read => has_wide_dest,
        Op::Load | Op::Call => has_wide_dest && has_floats,
        Op::Return => proc.result == Some(Type::INT) && takes_float,
        op => has_wide_dest && !op.gives_truth() && (takes_float || stmt.ty.is_float()),
    }
}
