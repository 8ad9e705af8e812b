//! The flows of calls through addresses.
//!
//! Such a call passes its arguments to the procedures whose addresses come to it. Where those are not known, it is
//! taken to reach every procedure whose address is taken and that has as many formals as it has arguments. One that no call
//! fits is taken to be given more than it needs.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Proc, Stmt};

use super::flow::{Flow, Position, Value};
use super::scopes::Place;
use super::spread::Graph;
use super::targets::Targets;

/// Where the calls of one kind meet all their callees, so that no pair needs a flow of its own.
struct Meeting {
    arguments: Vec<Place>,
    result: Place,
}

pub(super) fn add_flows(procs: &[Proc], targets: &Targets, graph: &mut Graph) {
    let mut counts = FxHashSet::default();
    for proc in procs {
        proc.visit(|stmt| {
            if stmt.is_indirect() {
                counts.insert(stmt.args.len().saturating_sub(1));
            }
        });
    }
    let fits = |callee: usize, count: usize| {
        let formals = procs[callee].params.len();
        formals == count || (formals < count && !counts.contains(&formals))
    };
    // Calls are of one kind if they have the same callees, or none that are known, and as many arguments.
    let mut meetings: FxHashMap<(Option<&Vec<usize>>, usize), Meeting> = FxHashMap::default();
    for (index, proc) in procs.iter().enumerate() {
        for (at, outer) in proc.code.iter().enumerate() {
            outer.visit(&mut |stmt| {
                if !stmt.is_indirect() || stmt.args.is_empty() {
                    return;
                }
                let count = stmt.args.len() - 1;
                let callees = targets.callees.get(&Position { proc: index, at });
                let meeting = meetings.entry((callees, count)).or_insert_with(|| {
                    let Some(callees) = callees else {
                        let mut fitting = targets.addressed.clone();
                        fitting.retain(|&callee| fits(callee, count));
                        return Meeting::new(graph, count, procs, &fitting);
                    };
                    Meeting::new(graph, count, procs, callees)
                });
                meeting.add_call(graph, stmt, proc, index);
            });
        }
    }
}

impl Meeting {
    /// The places for this many arguments and a result, with their flows to and from the callees.
    fn new(graph: &mut Graph, count: usize, procs: &[Proc], callees: &[usize]) -> Self {
        let scopes = graph.scopes;
        let arguments: Vec<Place> = (0..count).map(|_| graph.new_place()).collect();
        let result = graph.new_place();
        for &callee in callees {
            for (&argument, &formal) in arguments.iter().zip(&procs[callee].params) {
                graph.flows.push(Flow::Pass {
                    from: Value::Of(argument),
                    to: scopes.place(callee, formal),
                });
            }
            graph.flows.push(Flow::Copy {
                from: Value::Of(scopes.result(callee)),
                to: result,
            });
        }
        Self { arguments, result }
    }

    /// Adds the flows of a call in the procedure at this index.
    fn add_call(&self, graph: &mut Graph, call: &Stmt, proc: &Proc, index: usize) {
        let scopes = graph.scopes;
        for (&argument, &to) in call.args[1..].iter().zip(&self.arguments) {
            let from = Value::of(argument, proc, index, scopes);
            graph.flows.push(Flow::Pass { from, to });
        }
        if let Some(dest) = call.dest {
            graph.flows.push(Flow::Copy {
                from: Value::Of(self.result),
                to: scopes.place(index, dest),
            });
        }
    }
}
