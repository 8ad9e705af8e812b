//! The flows of calls through addresses.
//!
//! A variable that only ever gets `addressof f` leads to `f`. For its types, any other such call is taken to reach every
//! procedure whose address is taken and that has as many formals as it has arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Lists;
use tac_ir::{EntityRef, Name, Op, Operand, Proc, Scope, Stmt, Var};

use super::flow::{Flow, Value};
use super::scopes::{Place, Scopes};
use super::spread::Graph;

/// Where the calls of one kind meet all their callees, so that no pair needs a flow of its own.
struct Meeting {
    arguments: Vec<Place>,
    result: Place,
}

pub(super) fn add_flows(procs: &[Proc], graph: &mut Graph) {
    let scopes = graph.scopes;
    let mut addressed: FxHashSet<&Name> = scopes.in_tables.iter().collect();
    // Calls are of one kind if they have the same callee, or none that is known, and as many arguments.
    let mut meetings: FxHashMap<(Option<&Name>, usize), Meeting> = FxHashMap::default();
    for (index, proc) in procs.iter().enumerate() {
        let callees = known_callees(proc, index, scopes);
        proc.visit(|stmt| {
            addressed.extend(symbol(proc, stmt));
            if !stmt.is_indirect() {
                return;
            }
            let Some((address, arguments)) = stmt.args.split_first() else {
                return;
            };
            let callee = address.var().and_then(|var| callees.get(&var).copied());
            let kind = (callee, arguments.len());
            let meeting = meetings.entry(kind).or_insert_with(|| Meeting {
                arguments: arguments.iter().map(|_| graph.new_place()).collect(),
                result: graph.new_place(),
            });
            for (&argument, &to) in arguments.iter().zip(&meeting.arguments) {
                let from = Value::of(argument, proc, index, scopes);
                graph.flows.push(Flow::Pass { from, to });
            }
            if let Some(dest) = stmt.dest {
                graph.flows.push(Flow::Copy {
                    from: Value::Of(meeting.result),
                    to: scopes.place(index, dest),
                });
            }
        });
    }
    for (index, proc) in procs.iter().enumerate() {
        if !addressed.contains(&proc.name) {
            continue;
        }
        for callee in [Some(&proc.name), None] {
            if let Some(meeting) = meetings.get(&(callee, proc.params.len())) {
                add_callee(graph, meeting, proc, index);
            }
        }
    }
}

fn add_callee(graph: &mut Graph, meeting: &Meeting, proc: &Proc, index: usize) {
    let scopes = graph.scopes;
    for (&argument, &formal) in meeting.arguments.iter().zip(&proc.params) {
        graph.flows.push(Flow::Pass {
            from: Value::Of(argument),
            to: scopes.place(index, formal),
        });
    }
    graph.flows.push(Flow::Copy {
        from: Value::Of(scopes.result(index)),
        to: meeting.result,
    });
}

/// What a variable may hold, as the address of a call.
#[derive(Clone, Copy, PartialEq)]
enum Holds<'a> {
    Nothing,
    Only(&'a Name),
    Anything,
}

impl Holds<'_> {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, any) | (any, Self::Nothing) => any,
            _ if self == other => self,
            _ => Self::Anything,
        }
    }
}

/// The locals that hold the address of one procedure and nothing else, each with its name.
fn known_callees<'a>(proc: &'a Proc, index: usize, scopes: &Scopes) -> FxHashMap<Var, &'a Name> {
    let mut callees = FxHashMap::default();
    if !proc.code.iter().any(Stmt::is_indirect) {
        return callees;
    }
    // What is given to each variable, and is still to be followed along the copies.
    let mut pending = Vec::new();
    let mut copies = Vec::new();
    for var in proc.vars.iter() {
        if proc.vars[var].scope != Scope::Local || scopes.is_global(scopes.place(index, var)) {
            pending.push((var, Holds::Anything));
        }
    }
    proc.visit(|stmt| {
        pending.extend(stmt.locations().map(|var| (var, Holds::Anything)));
        let Some(dest) = stmt.dest else { return };
        if let (Op::Copy | Op::Convert, &[Operand::Var(source)]) = (stmt.op, &stmt.args[..]) {
            copies.push((source, dest));
        } else {
            let name = symbol(proc, stmt);
            pending.push((dest, name.map_or(Holds::Anything, Holds::Only)));
        }
    });
    let copied_to = Lists::new(proc.vars.len(), copies.iter().copied());
    let mut holds = vec![Holds::Nothing; proc.vars.len()];
    while let Some((var, given)) = pending.pop() {
        let both = holds[var.index()].or(given);
        if both != holds[var.index()] {
            holds[var.index()] = both;
            pending.extend(copied_to[var].iter().map(|&dest| (dest, both)));
        }
    }
    for var in proc.vars.iter() {
        if let Holds::Only(name) = holds[var.index()] {
            callees.insert(var, name);
        }
    }
    callees
}

/// The `f` of `p = addressof f`.
fn symbol<'a>(proc: &'a Proc, stmt: &Stmt) -> Option<&'a Name> {
    match (stmt.op, &stmt.args[..]) {
        (Op::Symbol, &[Operand::Text(name)]) => Some(&proc.texts[name]),
        _ => None,
    }
}
