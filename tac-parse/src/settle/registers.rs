//! A register has no type, and holds an integer now and a float later. So for inference each value that it takes gets
//! a name of its own. At a label, what it holds is unknown.

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use tac_ir::{Kind, Operand, Proc, Stmt, Var, Vars};

pub(super) fn has_any(procs: &[Proc]) -> bool {
    procs.iter().any(|proc| proc.vars.iter().any(|var| proc.vars[var].kind == Kind::Register))
}

/// The same statements, with every register assigned once.
pub(super) fn split(proc: &Proc) -> Proc {
    let mut split = proc.clone();
    let (mut labels, mut held) = (proc.labels.in_order().into_iter().peekable(), FxHashMap::default());
    for (at, stmt) in split.code.iter_mut().enumerate() {
        while labels.next_if(|&(position, _)| position == at).is_some() {
            held.clear();
        }
        rename(stmt, &mut held, &mut split.vars);
    }
    split
}

fn rename(stmt: &mut Stmt, held: &mut FxHashMap<Var, Var>, vars: &mut Vars) {
    for thunk in stmt.thunks_mut() {
        let mut held = FxHashMap::default();
        thunk.code.iter_mut().for_each(|stmt| rename(stmt, &mut held, vars));
        read(&mut thunk.result, &mut held, vars);
    }
    read(&mut stmt.args, held, vars);
    if let Some(dest) = stmt.dest.as_mut().filter(|dest| vars[**dest].kind == Kind::Register) {
        let value = fresh(*dest, vars);
        held.insert(std::mem::replace(dest, value), value);
    }
}

fn read(operands: &mut [Operand], held: &mut FxHashMap<Var, Var>, vars: &mut Vars) {
    for operand in operands {
        if let Some(register) = operand.var().filter(|&var| vars[var].kind == Kind::Register) {
            *operand = (*held.entry(register).or_insert_with(|| fresh(register, vars))).into();
        }
    }
}

fn fresh(register: Var, vars: &mut Vars) -> Var {
    vars.declare(format_smolstr!(" {}", vars.len()), vars[register].clone())
}
