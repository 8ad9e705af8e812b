//! Recorded steps end at the code beside them, unless a filter that records nothing has changed it since.

use crate::{Notation, Proc, Program, Show, Step};

/// Adds a step for any such change, so that a worked solution says so and still leads to its result.
pub(super) fn record_outside_change(program: &mut Program) {
    let Some(last) = program.steps.last() else {
        return;
    };
    if last
        .program
        .procs
        .iter()
        .map(listing)
        .eq(program.procs.iter().map(listing))
    {
        return;
    }
    let result = Program {
        header: program.header.clone(),
        procs: program.procs.clone(),
        steps: Vec::new(),
    };
    let summary = "Another filter changed the code here and gave no reasons, so the steps before this one are stale";
    program.steps.push(Step {
        pass: "outside".into(),
        summary: summary.into(),
        notes: Vec::new(),
        program: result,
    });
}

/// The lines of a procedure as its user knows them, which leaves out annotations and the names of slots.
fn listing(proc: &Proc) -> Vec<String> {
    let show = Show::in_notation(Notation::Tac, proc);
    let mut lines = vec![show.signature().to_string()];
    for stmt in &proc.code {
        let targets: Vec<_> = stmt
            .labels()
            .map(|label| proc.labels.position(label))
            .collect();
        lines.push(format!("{} {targets:?}", show.stmt(stmt)));
    }
    lines
}
