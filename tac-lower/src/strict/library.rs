//! Calls the target's library where the IR has a statement.
//!
//! ```text
//! read n;  put n;  put "!"     =>     n = _ReadInteger();  _PrintInt(n);  _PrintString("!")
//! ```
//!
//! A `halt` stays, for the later steps to see that control ends there. The writer spells it as a call.

use tac_ir::{
    Actual, Edits, Fault, Library, Name, Op, Operand, Proc, Program, Routine, Stmt, Target, Test,
    Type,
};

use super::contents::{Contents, Sorts};
use crate::refusal::{cannot_write, cannot_write_program};

pub(super) fn call_routines(
    program: &mut Program,
    target: &Target,
    library: &Library,
    contents: &Contents,
) -> Result<(), Fault> {
    let Program { header, procs, .. } = program;
    if let Some(proc) = procs.iter().find(|proc| library.has(&proc.name)) {
        let reason = format!("`{}` is the name of one of its own routines", proc.name);
        return Err(cannot_write_program(proc.line, target, &reason));
    }
    // Its reader gives the type `string` to whatever the program prints as one.
    let types_say_all = header.target().library == Some(library);
    if !types_say_all && let Some(line) = contents.number_in_string {
        let reason = "its routines take a string or a number, and a name for strings is given a number here: use two names";
        return Err(cannot_write_program(line, target, reason));
    }
    for (id, proc) in procs.iter_mut().enumerate() {
        let sorts = |operand| contents.of(header, id, proc, operand);
        let mut edits = Edits::new(header, proc, false);
        for (at, stmt) in proc.code.iter().enumerate() {
            let refuse = |reason: &str| cannot_write(header, proc, stmt, target, reason);
            let Some(routine) = routine_for(proc, stmt, sorts, types_say_all).map_err(refuse)?
            else {
                continue;
            };
            let Some(name) = library.name(routine) else {
                return Err(refuse(lack_of(routine)));
            };
            if routine == Routine::StringsEqual {
                compare_strings(&mut edits, at, stmt, name.into());
                continue;
            }
            let actuals = stmt.args.iter().copied().map(Actual::Value);
            let call = Stmt::call(stmt.dest, name.into(), actuals);
            edits.change(at, String::new).replace(at, call);
        }
        edits.finish().apply(header, proc);
    }
    Ok(())
}

/// The routine that does what a statement does, if it takes one.
fn routine_for(
    proc: &Proc,
    stmt: &Stmt,
    sorts: impl Fn(Operand) -> Sorts,
    types_say_all: bool,
) -> Result<Option<Routine>, &'static str> {
    let dest_type = stmt.dest.map(|dest| proc.vars[dest].ty);
    let routine = match (stmt.test.relation.unwrap_or(stmt.op), &stmt.args[..]) {
        (Op::Read, _) if dest_type == Some(Type::STRING) => {
            return Err("it reads a string only as a whole line");
        }
        (Op::Read, _) if stmt.ty.is_float() => Routine::ReadFloat,
        (Op::Read, _) => Routine::ReadInteger,
        (Op::ReadLine, _) => Routine::ReadLine,
        (Op::Alloc, _) => Routine::Alloc,
        (Op::PutChar, _) => Routine::PutChar,
        (Op::Put, &[value]) if proc.type_of(value).is_float() => Routine::PutFloat,
        (Op::Put, &[value]) => {
            let sorts = sorts(value);
            match (sorts.has(Sorts::STRING), sorts.has(Sorts::NUMBER)) {
                (true, false) => Routine::PutString,
                (true, true) if !types_say_all => {
                    return Err(
                        "it prints strings and numbers by different routines, and this may be either",
                    );
                }
                _ => Routine::PutInteger,
            }
        }
        (Op::Eq | Op::Ne, &[left, right]) if are_strings(sorts(left), sorts(right)) => {
            Routine::StringsEqual
        }
        _ => return Ok(None),
    };
    Ok(Some(routine))
}

/// Whether `==` compares two strings. In `s == 0` it does not, and the routine would follow the null pointer.
fn are_strings(left: Sorts, right: Sorts) -> bool {
    let may_both_be = left.has(Sorts::STRING) && right.has(Sorts::STRING);
    may_both_be && (left == Sorts::STRING || right == Sorts::STRING)
}

fn lack_of(routine: Routine) -> &'static str {
    match routine {
        Routine::PutChar => "it cannot print a character by its code",
        Routine::Alloc => "it has no heap",
        Routine::ReadFloat | Routine::PutFloat => "it has no floats",
        Routine::ReadLine | Routine::PutString | Routine::PutTruth | Routine::StringsEqual => {
            "it has no strings"
        }
        Routine::ReadInteger | Routine::PutInteger | Routine::Halt => "it has no such routine",
    }
}

/// Rewrites `x = s == t`, or a branch on `s == t`, or the same with `!=`.
fn compare_strings(edits: &mut Edits, at: usize, stmt: &Stmt, routine: Name) {
    let equal = match stmt.dest {
        Some(dest) if stmt.op == Op::Eq => dest,
        _ => edits.temporary(edits.integer()),
    };
    let actuals = stmt.args.iter().copied().map(Actual::Value);
    let mut change = edits.change(at, String::new);
    change.insert_before(at, Stmt::call(Some(equal), routine, actuals));
    match (stmt.op, stmt.dest) {
        (Op::Eq, _) => change.delete(at),
        (_, Some(dest)) => change.replace(at, Stmt::binary(dest, equal, Op::Eq, 0)),
        (_, None) => {
            let mut branch = stmt.clone();
            branch.args = [equal.into()][..].into();
            branch.test = Test {
                relation: None,
                negated: stmt.test.negated != (stmt.test.relation == Some(Op::Ne)),
            };
            change.replace(at, branch)
        }
    };
}
