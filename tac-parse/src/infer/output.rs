//! Whether a listing's output can depend on what it computes. If it cannot, the listing is a fragment.
//!
//! ```text
//! x = a + b          x = a + b          x = a + b
//! print x            return 0           if x > 0 goto L
//!                                       print "negative"
//! it can             it cannot          it can
//! ```

use rustc_hash::FxHashSet;
use tac_blocks::{Block, Cfg};
use tac_dom::{Dominators, frontiers};
use tac_flow::CallGraph;
use tac_ir::{
    EntityRef, INDIRECT, Kind, Name, Op, Proc, Program, Scope, Stmt, Var, addressed_procedures,
    is_temporary,
};

use super::constants::Constants;
use super::implications::Implications;

pub(super) fn depends_on_computation(program: &Program) -> bool {
    if !program
        .procs
        .iter()
        .any(|proc| proc.code.iter().any(|stmt| is_output(proc, stmt)))
    {
        return false;
    }
    let calls = CallGraph::new(program);
    let changed = Changed::new(program, &calls);
    let mut bodies: Vec<Option<Body>> = program.procs.iter().map(|_| None).collect();
    let addressed = addressed_procedures(&program.header, &program.procs);
    let is_root = |&id: &usize| {
        addressed.contains(&program.procs[id].name)
            || program.main().is_none()
            || program.procs[id].is_main()
            || calls.is_passed_as_value(id)
    };
    let mut pending: Vec<usize> = (0..program.procs.len()).filter(is_root).collect();
    while let Some(id) = pending.pop() {
        if bodies[id].is_some() {
            continue;
        }
        let body = Body::new(&program.procs[id], &changed);
        if body.shows_computed_value {
            return true;
        }
        pending.extend(
            body.calls
                .iter()
                .filter_map(|(_, callee)| calls.find(callee)),
        );
        bodies[id] = Some(body);
    }

    // Only constants are shown, but a computed condition may decide which, or how often.
    let prints = procedures_that_print(&calls, &bodies);
    let address_prints = addressed
        .iter()
        .any(|name| calls.find(name).is_some_and(|id| prints[id]));
    bodies.iter().flatten().any(|body| {
        let printing_calls = body
            .calls
            .iter()
            .filter(|(_, callee)| match calls.find(callee) {
                Some(id) => prints[id],
                None => address_prints && *callee == INDIRECT,
            });
        let sites = body
            .outputs
            .iter()
            .copied()
            .chain(printing_calls.map(|&(block, _)| block));
        body.is_decided_by_computation(sites.collect())
    })
}

/// For each procedure, whether it has output, or calls one that has.
fn procedures_that_print(calls: &CallGraph, bodies: &[Option<Body>]) -> Vec<bool> {
    let mut prints = vec![false; bodies.len()];
    for group in calls.bottom_up() {
        let prints_itself = |&id: &usize| {
            bodies[id]
                .as_ref()
                .is_some_and(|body| !body.outputs.is_empty())
        };
        let calls_printer = |&id: &usize| calls.callees(id).any(|callee| prints[callee]);
        let group_prints = group.iter().any(prints_itself) || group.iter().any(calls_printer);
        for &id in group {
            prints[id] = group_prints;
        }
    }
    prints
}

fn is_output(proc: &Proc, stmt: &Stmt) -> bool {
    match stmt.op {
        Op::Print | Op::Put | Op::PutChar => true,
        Op::Return => proc.is_main() && !stmt.args.is_empty(),
        _ => false,
    }
}

/// What the whole program may change behind a procedure's back.
struct Changed<'a> {
    globals: FxHashSet<&'a Name>,
    /// It stores through a pointer or has missing code, which may change any name.
    anything: bool,
}

impl<'a> Changed<'a> {
    fn new(program: &'a Program, calls: &CallGraph) -> Self {
        let mut changed = Self {
            globals: FxHashSet::default(),
            anything: calls.has_missing_code(),
        };
        for proc in &program.procs {
            for outer in &proc.code {
                outer.visit(&mut |stmt| {
                    changed.anything |= stmt.op == Op::Fill
                        || (stmt.op == Op::Store && goes_through_pointer(proc, stmt));
                    for var in stmt
                        .dest
                        .into_iter()
                        .chain(changed_without_assignment(proc, stmt))
                    {
                        if proc.vars[var].scope == Scope::Global {
                            changed.globals.insert(proc.vars.name(var));
                        }
                    }
                });
            }
        }
        changed
    }
}

fn goes_through_pointer(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.cell().is_some_and(|cell| {
        cell[0]
            .var()
            .is_none_or(|base| proc.vars[base].kind != Kind::Array)
    })
}

/// The variables whose locations a statement hands out, and the arrays that it does more with than load from.
fn changed_without_assignment(proc: &Proc, stmt: &Stmt) -> Vec<Var> {
    let mut vars = Vec::new();
    for var in stmt.uses() {
        if proc.vars[var].kind == Kind::Array && stmt.op != Op::Load {
            vars.push(var);
        }
    }
    if matches!(stmt.op, Op::Addr | Op::Call) {
        vars.extend(stmt.locations());
        vars.extend(stmt.thunk_results());
    }
    vars
}

/// What the statements of one procedure that can run have to do with the output.
struct Body<'a> {
    cfg: Cfg,
    shows_computed_value: bool,
    /// The blocks that show a constant.
    outputs: Vec<Block>,
    calls: Vec<(Block, &'a Name)>,
    /// For each block, whether it ends in a branch on something that is computed.
    has_computed_test: Vec<bool>,
}

impl<'a> Body<'a> {
    fn new(proc: &'a Proc, changed: &Changed) -> Self {
        let origins = Origins::new(proc, changed);
        let cfg = Cfg::new(proc);
        let mut outputs = Vec::new();
        let mut calls = Vec::new();
        let mut returns = Vec::new();
        let mut shows_computed_value = false;
        let mut has_computed_test = vec![false; cfg.size()];
        let mut is_reached = vec![false; cfg.size()];
        let mut constants = Constants::default();
        let mut pending = vec![cfg.block_of(0)];
        while let Some(block) = pending.pop() {
            if std::mem::replace(&mut is_reached[block.index()], true) {
                continue;
            }
            let mut next = cfg.succs(block).to_vec();
            for stmt in &proc.code[cfg.range(block)] {
                stmt.visit(&mut |inner| calls.extend(inner.callee().map(|callee| (block, callee))));
                if is_output(proc, stmt) {
                    let is_constant = |var: Var| {
                        is_temporary_storage(proc, var) && constants.of(var.into()).is_some()
                    };
                    shows_computed_value |= stmt
                        .uses()
                        .any(|var| origins.is_operator_result(var) && !is_constant(var));
                    match stmt.op {
                        Op::Return => returns.push((block, constants.of(stmt.args[0]))),
                        _ => outputs.push(block),
                    }
                } else if stmt.op == Op::Branch {
                    match (constants.jumps(proc, stmt), cfg.ways(proc, block)) {
                        (Some(jumps), Some((taken, otherwise))) => {
                            next = vec![if jumps { taken } else { otherwise }]
                        }
                        _ => {
                            has_computed_test[block.index()] =
                                stmt.uses().any(|var| origins.is_computed(var))
                        }
                    }
                }
                constants.follow(proc, stmt, &origins.escapes);
            }
            constants.leave_block(block == cfg.block_of(0), &origins.assignments);
            pending.extend(next);
        }
        // `return 0` on every way out says nothing about the way taken.
        if returns.iter().any(|(_, value)| *value != returns[0].1) {
            outputs.extend(returns.iter().map(|&(block, _)| block));
        }
        Self {
            cfg,
            shows_computed_value,
            outputs,
            calls,
            has_computed_test,
        }
    }

    /// Whether one of these blocks is control dependent, directly or not, on a test of something computed.
    fn is_decided_by_computation(&self, mut blocks: Vec<Block>) -> bool {
        if blocks.is_empty() || !self.has_computed_test.contains(&true) {
            return false;
        }
        let reversed = self.cfg.reversed();
        let post_dominators = Dominators::new(&reversed, self.cfg.exit());
        // A loop that never ends has no post-dominators, and has only its output to show.
        if blocks
            .iter()
            .any(|&block| !post_dominators.is_reachable(block))
        {
            return true;
        }
        let controllers = frontiers(&reversed, &post_dominators);
        let mut is_seen = vec![false; self.cfg.size()];
        while let Some(block) = blocks.pop() {
            for &controller in &controllers[block] {
                if self.has_computed_test[controller.index()] {
                    return true;
                }
                if !std::mem::replace(&mut is_seen[controller.index()], true) {
                    blocks.push(controller);
                }
            }
        }
        false
    }
}

fn is_temporary_storage(proc: &Proc, var: Var) -> bool {
    match proc.vars[var].kind {
        Kind::Register | Kind::Slot => true,
        Kind::Scalar => is_temporary(proc.vars.name(var)),
        Kind::Array => false,
    }
}

/// Where the values of a procedure's variables come from, whatever the order of its statements.
struct Origins {
    /// Two facts for each variable: see `is_computed` and `is_operator_result`.
    holds: Vec<bool>,
    assignments: Vec<u32>,
    /// Whether other code may change it.
    escapes: Vec<bool>,
}

impl Origins {
    fn computed(var: Var) -> usize {
        2 * var.index()
    }

    fn operator_result(var: Var) -> usize {
        2 * var.index() + 1
    }

    fn new(proc: &Proc, changed: &Changed) -> Self {
        let mut facts = Implications::default();
        let mut assignments = vec![0; proc.vars.len()];
        let mut escapes = vec![false; proc.vars.len()];
        for outer in &proc.code {
            outer.visit(&mut |stmt| {
                for var in changed_without_assignment(proc, stmt) {
                    escapes[var.index()] = true;
                }
                let Some(dest) = stmt.dest else { return };
                assignments[dest.index()] += 1;
                if !is_temporary_storage(proc, dest)
                    || matches!(stmt.op, Op::Read | Op::ReadLine | Op::Call)
                    || goes_through_pointer(proc, stmt)
                {
                    return facts.assume(Self::computed(dest));
                }
                if !matches!(stmt.op, Op::Copy | Op::Convert | Op::Arg) {
                    facts.assume(Self::operator_result(dest));
                }
                for var in stmt.uses() {
                    facts.add(Self::computed(var), Self::computed(dest));
                    facts.add(Self::operator_result(var), Self::operator_result(dest));
                }
            });
        }
        for var in proc.vars.iter() {
            escapes[var.index()] |= match proc.vars[var].scope {
                Scope::Param(_) => true,
                Scope::Global if changed.globals.contains(proc.vars.name(var)) => true,
                _ => changed.anything && !is_temporary_storage(proc, var),
            };
            if escapes[var.index()] {
                facts.assume(Self::computed(var));
            }
        }
        Self {
            holds: facts.solve(2 * proc.vars.len()),
            assignments,
            escapes,
        }
    }

    /// Whether it may hold what the listing assigns to a name, reads or is passed. A test of mere inputs, as in
    /// `if b == 0 goto error`, says nothing about the results.
    fn is_computed(&self, var: Var) -> bool {
        self.holds[Self::computed(var)]
    }

    /// The same, or whether it is a temporary that an operator assigns.
    fn is_operator_result(&self, var: Var) -> bool {
        self.is_computed(var) || self.holds[Self::operator_result(var)]
    }
}
