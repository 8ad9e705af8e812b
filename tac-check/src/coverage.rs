//! What running the programs leaves uncompared. Agreeing on nothing is no reason to accept an answer.

use std::collections::{BTreeMap, BTreeSet};

use tac_ir::{Name, Notation, Op, Proc, Program, Show, Stmt, addressed_procedures};

use crate::pair::{AFTER, BEFORE, Pair};

/// The procedures that can run if these do.
pub(crate) fn called_from<'a>(
    program: &'a Program,
    roots: Vec<&'a Proc>,
) -> BTreeMap<&'a Name, &'a Proc> {
    reached_from(program, roots, false)
}

/// The procedures that these need: those that can run, and those whose addresses are taken on the way.
pub(crate) fn needed_by<'a>(
    program: &'a Program,
    roots: Vec<&'a Proc>,
) -> BTreeMap<&'a Name, &'a Proc> {
    reached_from(program, roots, true)
}

fn reached_from<'a>(
    program: &'a Program,
    mut pending: Vec<&'a Proc>,
    follows_addresses: bool,
) -> BTreeMap<&'a Name, &'a Proc> {
    let defined: BTreeMap<_, _> = program
        .procs
        .iter()
        .map(|proc| (&proc.name, proc))
        .collect();
    let addressed = addressed_procedures(&program.header, &program.procs);
    let mut called = BTreeMap::new();
    while let Some(proc) = pending.pop() {
        if called.insert(&proc.name, proc).is_some() {
            continue;
        }
        if follows_addresses {
            for name in addressed_procedures(&program.header, std::slice::from_ref(proc)) {
                pending.extend(defined.get(name).copied());
            }
        }
        for stmt in &proc.code {
            stmt.visit(&mut |stmt| {
                if let Some(name) = stmt.callee()
                    && let Some(&callee) = defined.get(name)
                {
                    pending.push(callee);
                }
                if stmt.is_indirect() {
                    pending.extend(addressed.iter().filter_map(|&name| defined.get(name)));
                }
            });
        }
    }
    called
}

/// The procedures that main can reach.
fn running(program: &Program) -> BTreeMap<&Name, &Proc> {
    called_from(program, program.main().into_iter().collect())
}

/// Whether a listing is there for its procedures: it has no main, or one that shows nothing and leaves some uncalled.
pub(crate) fn is_library(program: &Program) -> bool {
    running(program).len() < program.procs.len() && nothing_to_observe(program).is_some()
}

/// Why no run of a program can show anything, if none can.
pub(crate) fn nothing_to_observe(program: &Program) -> Option<&'static str> {
    let running = running(program);
    let is_library = running.len() < program.procs.len();
    let has_live_names = !program.header.live_out.is_empty();
    let is_observable = |proc: &Proc, stmt: &Stmt| match stmt.op {
        Op::Print | Op::Put | Op::PutChar => true,
        Op::Call if stmt.is_indirect() => false,
        // Missing code can see what it is given.
        Op::Call
            if stmt
                .callee()
                .is_some_and(|callee| !running.contains_key(callee)) =>
        {
            true
        }
        Op::Return if !proc.is_main() => false,
        // The `return 0` of a main that calls nothing says nothing of the procedures beside it.
        Op::Return if is_library => stmt.args.iter().any(|arg| arg.var().is_some()),
        Op::Return => !stmt.args.is_empty(),
        // A fragment may leave by a label that it does not have.
        Op::Jump | Op::Branch => stmt
            .labels()
            .any(|label| proc.labels.position(label).is_none()),
        Op::Store | Op::Fill => has_live_names,
        _ => has_live_names && stmt.dest.is_some(),
    };
    let mut found = false;
    for proc in running.values() {
        for stmt in &proc.code {
            stmt.visit(&mut |stmt| found |= is_observable(proc, stmt));
        }
    }
    if found {
        None
    } else if is_library {
        Some("BEFORE has nothing to observe: add statements that call its procedures")
    } else {
        Some("BEFORE has nothing to observe: it prints nothing, and assigns no live name")
    }
}

/// The procedures of BEFORE that AFTER has rewritten, and that no run calls.
pub(crate) struct Uncalled<'a> {
    pub names: Vec<&'a Name>,
    /// Whether they are all that changed, or missing code may call one.
    pub affect_verdict: bool,
}

impl<'a> Uncalled<'a> {
    pub(crate) fn of(pair: &'a Pair) -> Self {
        let [before, after] = [BEFORE, AFTER].map(|side| pair.stated(side));
        let in_after: BTreeMap<_, _> = after.procs.iter().map(|proc| (&proc.name, proc)).collect();
        let is_unchanged = |proc: &Proc| {
            in_after
                .get(&proc.name)
                .is_some_and(|new| text(proc) == text(new))
        };
        let running = running(before);
        let callbacks = called_from(before, passed_as_values(before));
        let mut names = Vec::new();
        for proc in &before.procs {
            if running.contains_key(&proc.name) {
                continue;
            }
            // To drop a procedure that nothing can call is right.
            let is_rightly_dropped =
                !in_after.contains_key(&proc.name) && !callbacks.contains_key(&proc.name);
            if !is_rightly_dropped && !is_unchanged(proc) {
                names.push(&proc.name);
            }
        }
        let changes_a_callback = names.iter().any(|name| callbacks.contains_key(name));
        let changes_nothing_else =
            !names.is_empty() && running.values().all(|proc| is_unchanged(proc));
        Self {
            names,
            affect_verdict: changes_a_callback || changes_nothing_else,
        }
    }
}

/// The procedures whose names are used as variables, as in `param compare`.
pub(crate) fn passed_as_values(program: &Program) -> Vec<&Proc> {
    let mut variables = BTreeSet::new();
    for proc in &program.procs {
        variables.extend(proc.vars.iter().map(|var| proc.vars.name(var)));
    }
    program
        .procs
        .iter()
        .filter(|proc| variables.contains(&proc.name))
        .collect()
}

/// All that a procedure's listing says.
pub(crate) fn text(proc: &Proc) -> Vec<String> {
    let show = Show::in_notation(Notation::Tac, proc);
    let formals = proc
        .params
        .iter()
        .map(|&param| format!("{} {:?}", proc.vars.name(param), proc.vars[param]));
    let labels = proc
        .labels
        .in_order()
        .into_iter()
        .map(|(at, label)| format!("{} {at}", proc.labels.name(label)));
    let code = proc
        .code
        .iter()
        .map(|stmt| format!("{} {:?}", show.stmt(stmt), stmt.ty));
    formals.chain(labels).chain(code).collect()
}
