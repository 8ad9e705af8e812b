//! The two ways to write a call, and the way from each to the other.
//!
//! ```text
//! param a
//! param b          <=>   x = f(a, b)
//! x = call f, 2
//! ```

use smol_str::format_smolstr;

use crate::{
    Actual, Edits, Effect, EntityRef, Header, Kind, Op, Operand, Proc, Scope, Stmt, Var, VarInfo,
};

/// Moves every `param` into its call. Where the value may change on the way, a temporary keeps it.
pub fn gather_arguments(header: &Header, proc: &mut Proc) {
    let is_slot = |var: &Var| proc.vars[*var].kind == Kind::Slot;
    let mut edits = Edits::new(header, proc, false);
    let movable = movable_arguments(proc);
    let mut stands_for: Vec<Option<Operand>> = vec![None; proc.vars.len()];
    for (at, stmt) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| stmt.vars().any(|var| is_slot(&var)))
    {
        let mut gathered = stmt.clone();
        let mut rename = |slot: Var| {
            *stands_for[slot.index()]
                .get_or_insert_with(|| edits.temporary(proc.vars[slot].ty).into())
        };
        for arg in &mut gathered.args {
            *arg = arg.var().filter(is_slot).map_or(*arg, &mut rename);
        }
        if let Some(slot) = stmt.dest.filter(is_slot) {
            if movable[slot.index()] {
                stands_for[slot.index()] = Some(gathered.args[0]);
                edits.change(at, String::new).delete(at);
                continue;
            }
            (gathered.op, gathered.dest) = (Op::Copy, rename(slot).var());
        }
        edits.change(at, String::new).replace(at, gathered);
    }
    edits.finish().apply(header, proc);
}

/// For each slot, whether every statement that takes it would find the same value in the operand of its `param`.
fn movable_arguments(proc: &Proc) -> Vec<bool> {
    let (named, mut is_target) = (proc.named_labels(), vec![false; proc.code.len() + 1]);
    for label in proc.labels.iter().filter(|label| named[label.index()]) {
        proc.labels
            .position(label)
            .into_iter()
            .for_each(|at| is_target[at] = true);
    }
    let mut movable = vec![true; proc.vars.len()];
    let mut assigned_at: Vec<Option<usize>> = vec![None; proc.vars.len()];
    let (mut block_start, mut last_effect) = (0, None);
    for (at, stmt) in proc.code.iter().enumerate() {
        if is_target[at] {
            block_start = at;
        }
        let is_shared = |var: Var| {
            !matches!(
                proc.vars[var].scope,
                Scope::Local | Scope::Param(crate::Mode::Value)
            )
        };
        for slot in stmt.uses().filter(|&var| proc.vars[var].kind == Kind::Slot) {
            movable[slot.index()] &= assigned_at[slot.index()].is_some_and(|arg| {
                let (source, since) = (proc.code[arg].args[0], |then: Option<usize>| {
                    then >= Some(arg)
                });
                let changed = |var: Var| {
                    since(assigned_at[var.index()])
                        || (proc.vars[var].kind != Kind::Array && since(last_effect))
                };
                arg >= block_start
                    && proc.type_of(source) == proc.vars[slot].ty
                    && !source.var().is_some_and(changed)
            });
        }
        let by_name = |var: Var| proc.vars[var].scope == Scope::Param(crate::Mode::Name);
        if matches!(stmt.op.effect(), Effect::Writes | Effect::Calls)
            || stmt.dest.is_some_and(is_shared)
            || stmt.uses().any(by_name)
        {
            last_effect = Some(at);
        }
        if let Some(dest) = stmt.dest {
            movable[dest.index()] &= assigned_at[dest.index()].replace(at).is_none();
        }
    }
    movable
}

/// Gives every call that passes only values a `param` for each. In `nju` they go last argument first.
pub fn spread_arguments(header: &Header, proc: &mut Proc) {
    let mut edits = Edits::new(header, proc, false);
    let mut serial = 0;
    let is_loose = |actual| match actual {
        Actual::Value(operand) => operand
            .var()
            .is_none_or(|var| proc.vars[var].kind != Kind::Slot),
        _ => false,
    };
    for (at, stmt) in proc.code.iter().enumerate() {
        if stmt.op != Op::Call || stmt.args.is_empty() || !stmt.actuals().all(is_loose) {
            continue;
        }
        let (mut call, mut params) = (stmt.clone(), Vec::new());
        for arg in &mut call.args {
            let name = loop {
                serial += 1;
                let name = format_smolstr!("#{serial}");
                if !edits.is_taken(&name) {
                    break name;
                }
            };
            let slot = edits.declare(
                name,
                VarInfo {
                    ty: proc.type_of(*arg),
                    kind: Kind::Slot,
                    ..VarInfo::default()
                },
            );
            params.push(Stmt::new(
                Op::Arg,
                Some(slot),
                [std::mem::replace(arg, slot.into())],
            ));
        }
        if header.target().pushes_arguments {
            params.reverse();
        }
        let mut change = edits.change(at, String::new);
        for param in params {
            change.insert_before(at, param);
        }
        change.replace(at, call);
    }
    edits.finish().apply(header, proc);
}
