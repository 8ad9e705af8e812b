//! Dead procedure elimination: remove the procedures that main can never come to call.
//!
//! A file without a main is a library, and keeps them all. A global that is left to main alone becomes main's own, unless
//! missing code may touch it.

use tac_flow::Effects;
use tac_ir::{EntityRef, Note, Program, Scope, Vars};

use crate::settings::Settings;

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    _: &Settings,
    notes: Option<&mut Vec<Note>>,
) -> bool {
    let Some(main) = effects.calls().find("main") else {
        return false;
    };
    let mut is_reached = vec![false; program.procs.len()];
    // Missing code may call a procedure that it is handed, as in `call atexit(f)`.
    let mut pending: Vec<_> = (0..program.procs.len())
        .filter(|&id| effects.calls().is_passed_as_value(id))
        .collect();
    pending.push(main);
    while let Some(proc) = pending.pop() {
        if !std::mem::replace(&mut is_reached[proc], true) {
            pending.extend(effects.calls().callees(proc));
        }
    }
    if !is_reached.contains(&false) {
        return false;
    }
    if let Some(notes) = notes {
        let dead = program
            .procs
            .iter()
            .zip(&is_reached)
            .filter(|(_, is_reached)| !**is_reached);
        notes.extend(dead.map(|(proc, _)| Note {
            before: vec![format!("proc {}", proc.name)],
            ..Note::new(
                proc,
                proc.line,
                "no chain of calls leads to it from main".into(),
            )
        }));
    }
    let mut is_reached = is_reached.into_iter();
    program.procs.retain(|_| is_reached.next() == Some(true));
    if !program.has_missing_code() {
        unshare(program);
    }
    true
}

/// Takes out of the globals those that only main mentions.
fn unshare(program: &mut Program) {
    let Program { header, procs, .. } = program;
    let (mut in_main, mut elsewhere) = (
        vec![false; header.globals.len()],
        vec![false; header.globals.len()],
    );
    for proc in procs.iter() {
        let mentioned = proc
            .vars
            .iter()
            .zip(proc.mentioned_vars())
            .filter(|&(var, is_mentioned)| is_mentioned && proc.vars[var].scope == Scope::Global);
        for global in mentioned.filter_map(|(var, _)| header.globals.get(proc.vars.name(var))) {
            (if proc.is_main() {
                &mut in_main
            } else {
                &mut elsewhere
            })[global.index()] = true;
        }
    }
    let mut shared = Vars::default();
    for global in header
        .globals
        .iter()
        .filter(|global| elsewhere[global.index()] || !in_main[global.index()])
    {
        shared.declare(
            header.globals.name(global).clone(),
            header.globals[global].clone(),
        );
    }
    for proc in procs {
        for var in proc.vars.iter() {
            if proc.vars[var].scope == Scope::Global && shared.get(proc.vars.name(var)).is_none() {
                proc.vars[var].scope = Scope::Local;
            }
        }
    }
    header.globals = shared;
}
