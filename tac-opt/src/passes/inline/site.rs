//! The calls that might be inlined.

use tac_flow::CallGraph;
use tac_ir::{Name, Proc, Scope, Stmt};

/// A call to a procedure that the program defines.
pub(super) struct Site<'a> {
    pub(super) caller: usize,
    pub(super) callee: usize,
    pub(super) at: usize,
    pub(super) call: &'a Stmt,
    /// Whether it may be in a loop.
    pub(super) in_loop: bool,
}

pub(super) fn call_sites<'a>(procs: &'a [Proc], calls: &CallGraph, caller: usize) -> Vec<Site<'a>> {
    let in_loop = may_be_in_loop(&procs[caller]);
    let mut sites = Vec::new();
    for (at, call) in procs[caller].code.iter().enumerate() {
        if let Some(callee) = callee_of(calls, call) {
            sites.push(Site {
                caller,
                callee,
                at,
                call,
                in_loop: in_loop[at],
            });
        }
    }
    sites
}

/// The procedure that a statement calls, if the program defines it.
pub(super) fn callee_of(calls: &CallGraph, stmt: &Stmt) -> Option<usize> {
    calls.find(stmt.callee()?)
}

/// For each statement, whether a jump goes back over it. Every statement on a cycle has such a jump.
pub(super) fn may_be_in_loop(proc: &Proc) -> Vec<bool> {
    let mut in_loop = vec![false; proc.code.len()];
    let mut earliest_target = usize::MAX;
    for (at, stmt) in proc.code.iter().enumerate().rev() {
        for target in stmt
            .labels()
            .filter_map(|label| proc.labels.position(label))
        {
            earliest_target = earliest_target.min(target);
        }
        in_loop[at] = earliest_target <= at;
    }
    in_loop
}

/// The names of the globals that a copy of a callee brings into its caller.
pub(super) fn globals_of(callee: &Proc) -> impl Iterator<Item = &Name> {
    callee
        .vars
        .iter()
        .filter(|&var| callee.vars[var].scope == Scope::Global)
        .map(|var| callee.vars.name(var))
}
