//! What running the programs leaves uncompared. Agreeing on nothing is no reason to accept an answer.

use std::collections::{BTreeMap, BTreeSet};

use tac_ir::{Name, Op, Proc, Program, Show, Stmt};

use crate::pair::Pair;

/// The procedures that can run if these do.
fn called_from<'a>(
    program: &'a Program,
    mut pending: Vec<&'a Proc>,
) -> BTreeMap<&'a Name, &'a Proc> {
    let defined: BTreeMap<_, _> = program
        .procs
        .iter()
        .map(|proc| (&proc.name, proc))
        .collect();
    let mut called = BTreeMap::new();
    while let Some(proc) = pending.pop() {
        if called.insert(&proc.name, proc).is_some() {
            continue;
        }
        for stmt in &proc.code {
            stmt.visit(&mut |stmt| {
                pending.extend(stmt.callee().and_then(|callee| defined.get(callee)))
            });
        }
    }
    called
}

fn running(program: &Program) -> BTreeMap<&Name, &Proc> {
    called_from(program, program.main().into_iter().collect())
}

/// Why no run of a program can show anything, if none can.
pub(crate) fn nothing_to_observe(program: &Program) -> Option<&'static str> {
    let running = running(program);
    let is_library = running.len() < program.procs.len();
    let has_live_names = !program.header.live_out.is_empty();
    let shows = |proc: &Proc, stmt: &Stmt| match stmt.op {
        Op::Print => true,
        Op::Call
            if stmt
                .callee()
                .is_some_and(|callee| !running.contains_key(callee)) =>
        {
            true
        }
        // The `return 0` of a main that calls nothing says nothing of the procedures beside it.
        Op::Return => {
            proc.is_main()
                && stmt
                    .args
                    .iter()
                    .any(|arg| arg.var().is_some() || !is_library)
        }
        Op::Jump | Op::Branch => stmt
            .labels()
            .any(|label| proc.labels.position(label).is_none()),
        op => has_live_names && (op == Op::Store || stmt.dest.is_some()),
    };
    let mut found = false;
    for proc in running.values() {
        proc.code
            .iter()
            .for_each(|stmt| stmt.visit(&mut |stmt| found |= shows(proc, stmt)));
    }
    match (found, is_library) {
        (true, _) => None,
        (false, true) => {
            Some("BEFORE has nothing to observe: add statements that call its procedures")
        }
        (false, false) => {
            Some("BEFORE has nothing to observe: it prints nothing, and assigns no live name")
        }
    }
}

/// The procedures of BEFORE that AFTER has rewritten, and that no run calls.
pub(crate) struct Unrun<'a> {
    pub names: Vec<&'a Name>,
    /// Whether the verdict depends on them: they are all that changed, or missing code may call one.
    pub matter: bool,
}

impl<'a> Unrun<'a> {
    pub(crate) fn of(pair: &'a Pair) -> Self {
        let [before, after] = &pair.programs;
        let answers: BTreeMap<_, _> = after.procs.iter().map(|proc| (&proc.name, proc)).collect();
        let is_kept = |proc: &Proc| {
            answers
                .get(&proc.name)
                .is_some_and(|new| text(proc) == text(new))
        };
        let variables = before
            .procs
            .iter()
            .flat_map(|proc| proc.vars.iter().map(|var| proc.vars.name(var)));
        let variables: BTreeSet<_> = variables.collect();
        let passed = before
            .procs
            .iter()
            .filter(|proc| variables.contains(&proc.name));
        let (running, passed) = (running(before), called_from(before, passed.collect()));
        let mut names = Vec::new();
        for proc in before
            .procs
            .iter()
            .filter(|proc| !running.contains_key(&proc.name))
        {
            // To drop a procedure that nothing can call is right.
            if (answers.contains_key(&proc.name) || passed.contains_key(&proc.name))
                && !is_kept(proc)
            {
                names.push(&proc.name);
            }
        }
        let is_passed = names.iter().any(|name| passed.contains_key(name));
        let matter = is_passed || (!names.is_empty() && running.values().all(|proc| is_kept(proc)));
        Self { names, matter }
    }
}

/// All that a procedure's listing says.
fn text(proc: &Proc) -> Vec<String> {
    let show = Show::in_notation(tac_ir::Notation::Tac, proc);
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
        .map(|stmt| format!("{} {}", show.stmt(stmt), stmt.ty.is_float()));
    formals.chain(labels).chain(code).collect()
}
