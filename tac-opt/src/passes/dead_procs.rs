//! Dead procedure elimination: remove the procedures that main can never come to call.
//!
//! ```text
//! proc unused(x) {
//!     return x
//! }                  =>
//! print 1                  print 1
//! ```
//!
//! A file without a main is a library, and keeps them all. A global that only main still mentions becomes main's own,
//! unless missing code may touch it.

use tac_flow::{CallGraph, Effects};
use tac_ir::{EntityRef, Note, Proc, Program, Scope, Vars};

use crate::settings::Settings;

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    _: &Settings,
    mut notes: Option<&mut Vec<Note>>,
) -> bool {
    let Some(main) = effects.calls().find("main") else {
        return false;
    };
    let is_reachable = reachable(effects.calls(), main, program.procs.len());
    if !is_reachable.contains(&false) {
        return false;
    }
    let procs = std::mem::take(&mut program.procs);
    for (proc, is_reachable) in procs.into_iter().zip(is_reachable) {
        if is_reachable {
            program.procs.push(proc);
        } else if let Some(notes) = &mut notes {
            notes.push(removal_note(&proc));
        }
    }
    if !program.has_missing_code() {
        localize_globals(program);
    }
    true
}

/// For each procedure, whether a chain of calls may lead to it.
fn reachable(calls: &CallGraph, main: usize, proc_count: usize) -> Vec<bool> {
    let mut is_reachable = vec![false; proc_count];
    // Missing code may call a procedure that it is handed, as in `call atexit(f)`.
    let mut pending: Vec<_> = (0..proc_count)
        .filter(|&id| calls.is_passed_as_value(id))
        .collect();
    pending.push(main);
    while let Some(proc) = pending.pop() {
        if !is_reachable[proc] {
            is_reachable[proc] = true;
            pending.extend(calls.callees(proc));
        }
    }
    is_reachable
}

fn removal_note(proc: &Proc) -> Note {
    let reason = "no chain of calls leads to it from main".into();
    Note {
        before: vec![format!("proc {}", proc.name)],
        ..Note::new(proc, proc.line, reason)
    }
}

/// Makes locals of the globals that only main mentions.
fn localize_globals(program: &mut Program) {
    let Program { header, procs, .. } = program;
    let mut in_main = vec![false; header.globals.len()];
    let mut elsewhere = vec![false; header.globals.len()];
    for proc in procs.iter() {
        let mentions = if proc.is_main() {
            &mut in_main
        } else {
            &mut elsewhere
        };
        for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
            if !is_mentioned || proc.vars[var].scope != Scope::Global {
                continue;
            }
            if let Some(global) = header.globals.get(proc.vars.name(var)) {
                mentions[global.index()] = true;
            }
        }
    }
    let mut remaining = Vars::default();
    for global in header.globals.iter() {
        let only_in_main = in_main[global.index()] && !elsewhere[global.index()];
        if !only_in_main {
            remaining.declare(
                header.globals.name(global).clone(),
                header.globals[global].clone(),
            );
        }
    }
    for proc in procs {
        for var in proc.vars.iter() {
            if proc.vars[var].scope == Scope::Global && remaining.get(proc.vars.name(var)).is_none()
            {
                proc.vars[var].scope = Scope::Local;
            }
        }
    }
    header.globals = remaining;
}
