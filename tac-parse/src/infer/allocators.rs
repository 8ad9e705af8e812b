//! Tells apart the objects that one procedure allocates for different callers.
//!
//! ```text
//! proc make(n) { p = alloc n; return p }
//! a = call make(2);  a[0] = 1.5
//! b = call make(2);  b[0] = 7          this cell holds no float
//! ```
//!
//! To a points-to analysis, all the objects of one `alloc` are one. So each call of such an *allocator* gets a copy of
//! it, with an `alloc` of its own. This is called heap cloning. It changes only the draft that is analysed.

use tac_flow::{CallGraph, PointsTo};
use tac_ir::{Kind, Op, Proc, Program, Scope};

/// A longer procedure is not copied.
const MOST_STATEMENTS: usize = 500;

/// Adds the copies. Gives for each of the listing's procedures its own index, and those of its copies.
pub(super) fn copy_for_each_call(draft: &mut Program) -> Vec<Vec<usize>> {
    let calls = CallGraph::new(draft);
    let originals = allocators(&draft.procs, &calls);
    let mut copies: Vec<_> = (0..draft.procs.len()).map(|index| vec![index]).collect();
    let mut is_called = vec![false; draft.procs.len()];
    // With more targets than it can list, the analysis would know less than it does without the copies.
    let own_targets: usize = draft.procs.iter().map(count_own_targets).sum();
    let targets = own_targets + count_shared_targets(draft, &calls);
    let mut room = PointsTo::MOST_SITES.saturating_sub(targets);

    // The copies join the list, since they may call allocators too.
    let mut caller = 0;
    while caller < draft.procs.len() {
        for at in 0..draft.procs[caller].code.len() {
            let name = draft.procs[caller].code[at].callee();
            let Some(callee) = name.and_then(|name| calls.find(name)) else {
                continue;
            };
            let Some(original) = &originals[callee] else {
                continue;
            };
            // The first call keeps the original.
            if !is_called[callee] {
                is_called[callee] = true;
                continue;
            }
            let cost = count_own_targets(original).max(1);
            if cost > room {
                continue;
            }
            room -= cost;
            let mut copy = original.clone();
            // No name in a listing has a space.
            copy.name = format!("{} {}", original.name, copies[callee].len()).into();
            draft.procs[caller].code[at].redirect(copy.name.clone());
            copies[callee].push(draft.procs.len());
            draft.procs.push(copy);
        }
        caller += 1;
    }
    copies
}

/// Each procedure that returns a value and allocates, itself or through another allocator.
fn allocators(procs: &[Proc], calls: &CallGraph) -> Vec<Option<Proc>> {
    let mut allocators: Vec<Option<Proc>> = vec![None; procs.len()];
    for &index in calls.bottom_up().iter().flatten() {
        let proc = &procs[index];
        if proc.is_main() || calls.is_recursive(index) || proc.code.len() > MOST_STATEMENTS {
            continue;
        }
        let mut statements = proc.code.iter();
        let returns_value = statements.any(|stmt| stmt.op == Op::Return && !stmt.args.is_empty());
        let mut callees = calls.named_callees(index);
        let calls_allocator = callees.any(|callee| allocators[callee].is_some());
        if returns_value && (calls_allocator || count_sites(proc) > 0) {
            allocators[index] = Some(proc.clone());
        }
    }
    allocators
}

fn count_sites(proc: &Proc) -> usize {
    proc.code.iter().filter(|stmt| stmt.op == Op::Alloc).count()
}

/// What an address may point into that each copy of a procedure has for itself: its sites and its arrays.
fn count_own_targets(proc: &Proc) -> usize {
    let vars = proc.vars.iter().map(|var| &proc.vars[var]);
    let arrays = vars.filter(|info| info.kind == Kind::Array && info.scope != Scope::Global);
    count_sites(proc) + arrays.count()
}

/// All else that an address may point into. The variables in memory count as one.
fn count_shared_targets(draft: &Program, calls: &CallGraph) -> usize {
    let globals = &draft.header.globals;
    let arrays = globals
        .iter()
        .filter(|&var| globals[var].kind == Kind::Array);
    1 + arrays.count() + draft.header.tables.len() + calls.addressed().count()
}
