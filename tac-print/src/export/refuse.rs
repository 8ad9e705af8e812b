//! What Bril or the Nanjing IR cannot express, in words that say what to do about it.

use rustc_hash::FxHashSet;
use tac_ir::{
    Dialect, Fault, Header, Kind, Mode, Op, Operand, Proc, Program, Role, Scope, Show, Stmt, Type,
};

pub(super) fn title(target: Dialect) -> &'static str {
    if target == Dialect::Bril {
        "Bril"
    } else {
        "the Nanjing IR"
    }
}

/// The fault for a statement that has no translation.
pub(super) fn refusal(
    header: &Header,
    proc: &Proc,
    stmt: &Stmt,
    target: Dialect,
    reason: &str,
) -> Fault {
    let stmt_text = Show::new(header, proc).stmt(stmt);
    Fault::at(
        stmt.line,
        format!("cannot write `{stmt_text}` in {}: {reason}", title(target)),
    )
}

pub(super) fn check(program: &Program, target: Dialect) -> Result<(), Fault> {
    let header = &program.header;
    let whole = |line, reason: &str| {
        Err(Fault::at(
            line,
            format!("cannot write this in {}: {reason}", title(target)),
        ))
    };
    if header.dialect == Dialect::Machine {
        return whole(
            0,
            "it has no registers, so export the code from before tac-gen",
        );
    }
    let defined: FxHashSet<_> = program.procs.iter().map(|proc| &proc.name).collect();
    for proc in &program.procs {
        if proc.graph.is_some() {
            return whole(0, "a bare graph has no code");
        }
        if let Some(&formal) = proc
            .params
            .iter()
            .find(|&&var| proc.vars[var].scope != Scope::Param(Mode::Value))
        {
            let name = proc.vars.name(formal);
            return whole(
                proc.line,
                &format!(
                    "it passes by value only, and `{name}` is not (try tac-opt --pass inline,dead-procs)"
                ),
            );
        }
        for stmt in &proc.code {
            let reason = match stmt.callee() {
                Some(callee) if !defined.contains(callee) => {
                    Some(format!("`{callee}` is not defined"))
                }
                _ => obstacle(header, proc, stmt, target),
            };
            if let Some(reason) = reason {
                return Err(refusal(header, proc, stmt, target, &reason));
            }
        }
    }
    Ok(())
}

fn obstacle(header: &Header, proc: &Proc, stmt: &Stmt, target: Dialect) -> Option<String> {
    let types = || {
        stmt.args
            .iter()
            .copied()
            .chain(stmt.dest.map(Operand::Var))
            .map(|arg| proc.type_of(arg))
    };
    let has = |ty| types().any(|found| found == ty);
    let is_array = |arg: &Operand| {
        arg.var()
            .is_some_and(|var| proc.vars[var].kind == Kind::Array)
    };
    let passes_array = stmt
        .args
        .iter()
        .zip(stmt.roles())
        .any(|(arg, role)| is_array(arg) && role != Role::Base);
    let is_vector = |cell: &[Operand]| {
        let info = cell[0].var().map(|base| &proc.vars[base]);
        cell.len() == 2 && info.is_some_and(|info| info.sizes.len() == 1 && info.ty == Type::INT)
    };
    if let Some(global) = stmt
        .vars()
        .find(|&var| proc.vars[var].scope == Scope::Global && !proc.is_main())
    {
        return Some(format!(
            "it has no globals, so pass `{}` as an argument",
            proc.vars.name(global)
        ));
    }
    let uses_memory = matches!(
        stmt.op,
        Op::Addr | Op::Load | Op::Store | Op::Alloc | Op::Free
    ) || passes_array;
    let reason = match (target, stmt.op) {
        _ if has(Type::STRING) => "it has no strings",
        _ if stmt
            .labels()
            .any(|label| proc.labels.position(label).is_none()) =>
        {
            "the label is not defined"
        }
        (_, Op::Halt) if !proc.is_main() => "only main can end the program",
        (Dialect::Bril, _) if uses_memory => {
            "its memory is bounded and starts unset, unlike these cells"
        }
        (Dialect::Bril, Op::Print) if has(Type::FLOAT) => "it prints a float in another form",
        (Dialect::Bril, _) => return None,
        _ if has(Type::FLOAT) || stmt.ty.is_float() => "it has no floats",
        _ if uses_memory && header.dialect == Dialect::Bril => "it has no heap",
        _ if uses_memory && (passes_array || !stmt.cell().is_some_and(is_vector)) => {
            "its addresses count bytes, so only `a[i]` on an array declared as in `int a[10]` carries over"
        }
        (_, Op::Print) if stmt.args.len() != 1 => "`WRITE` prints one value on a line",
        (_, Op::Print) if !has(Type::INT) => "`WRITE` prints integers only",
        _ => return None,
    };
    Some(reason.into())
}
