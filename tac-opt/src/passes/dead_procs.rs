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
//! unless missing code may touch it, or it counts on starting at 0. A procedure stays for as long as its address is
//! taken, and a table that nothing names goes.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_flow::{CallGraph, Effects, read_before_set};
use tac_ir::{EntityRef, Name, Note, Op, Operand, Proc, Program, Scope, Var, Vars};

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
    let (is_reachable, named_tables) = reachable(program, effects.calls(), main);
    if !is_reachable.contains(&false) && named_tables.len() == program.header.tables.len() {
        return false;
    }
    for table in std::mem::take(&mut program.header.tables) {
        if named_tables.contains(&table.name) {
            program.header.tables.push(table);
        } else if let Some(notes) = &mut notes {
            let reason = "no code that can run takes its address".into();
            notes.push(Note {
                before: vec![format!("table {}", table.name)],
                ..Note::new(&program.procs[main], 0, reason)
            });
        }
    }
    let main_runs_once = effects.runs_once(&program.procs[main]);
    let procs = std::mem::take(&mut program.procs);
    for (proc, is_reachable) in procs.into_iter().zip(is_reachable) {
        if is_reachable {
            program.procs.push(proc);
        } else if let Some(notes) = &mut notes {
            notes.push(removal_note(&proc));
        }
    }
    if main_runs_once && !program.has_missing_code() {
        localize_globals(program);
    }
    true
}

/// For each procedure, whether a chain of calls and addresses leads to it, and the tables that those procedures name.
fn reachable(program: &Program, calls: &CallGraph, main: usize) -> (Vec<bool>, FxHashSet<Name>) {
    let proc_count = program.procs.len();
    let tables = program.header.tables.iter();
    let tables: FxHashMap<_, _> = tables.map(|table| (&table.name, table)).collect();
    let mut named_tables = FxHashSet::default();
    let mut is_reachable = vec![false; proc_count];
    // Missing code may call a procedure that it is handed, as in `call atexit(f)`.
    let mut pending: Vec<_> = (0..proc_count)
        .filter(|&id| calls.is_passed_as_value(id))
        .collect();
    pending.push(main);
    while let Some(proc) = pending.pop() {
        if is_reachable[proc] {
            continue;
        }
        is_reachable[proc] = true;
        pending.extend(calls.named_callees(proc));
        for name in symbols(&program.procs[proc]) {
            let Some(table) = tables.get(name) else {
                pending.extend(calls.find(name));
                continue;
            };
            if named_tables.insert(name.clone()) {
                pending.extend(table.procs.iter().filter_map(|name| calls.find(name)));
            }
        }
    }
    (is_reachable, named_tables)
}

/// The names of the procedures and tables whose addresses a procedure takes.
fn symbols(proc: &Proc) -> Vec<&Name> {
    let mut names = Vec::new();
    proc.visit(|stmt| {
        if let (Op::Symbol, &[Operand::Text(name)]) = (stmt.op, &stmt.args[..]) {
            names.push(&proc.texts[name]);
        }
    });
    names
}

fn removal_note(proc: &Proc) -> Note {
    let reason = "no chain of calls leads to it from main".into();
    Note {
        before: vec![format!("proc {}", proc.name)],
        ..Note::new(proc, proc.line, reason)
    }
}

/// The scalars that the top level assigns, but may read first. A course's language starts a global at 0, but would ask
/// for such a name of main's as an input.
fn counts_on_zero(program: &Program) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    let Some(main) = program.main() else {
        return names;
    };
    if !program.header.meaning().main_is_top_level {
        return names;
    }
    let assigned: FxHashSet<Var> = main.code.iter().filter_map(|stmt| stmt.dest).collect();
    let cfg = Cfg::new(main);
    for var in read_before_set(main, &cfg, &Dominators::new(&cfg, cfg.entry())) {
        if assigned.contains(&var) {
            names.insert(main.vars.name(var).clone());
        }
    }
    names
}

/// Makes locals of the globals that only main mentions.
fn localize_globals(program: &mut Program) {
    let counts_on_zero = counts_on_zero(program);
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
        if !only_in_main || counts_on_zero.contains(header.globals.name(global)) {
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
