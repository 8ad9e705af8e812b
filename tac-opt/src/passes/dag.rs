//! Rebuild each block from its DAG: compute every value once, straight into a name that is wanted afterwards.
//!
//! ```text
//! t1 = x + 1
//! t2 = x + 1           t1 = x + 1
//! t3 = t1 * t2    =>   x = t1 * t1
//! x = t3
//! ```
//!
//! Nodes are evaluated in the order of the statements that made them, which keeps loads, stores and calls in order.
//! A node goes if no live name and no other node needs it. Nothing is folded, and `a + b` is not `b + a`.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tac_flow::{Dag, DagValue, Facts, User, Val};
use tac_ir::{Edits, Effect, EntityRef, Kind, Op, Operand, Role, Stmt, Var, is_temporary};

use super::dce::may_outlive_block;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    for &block in facts.dominators().preorder() {
        let range = facts.cfg().range(block);
        let dag = Dag::new(facts.effects, facts.escapes(), facts.proc, range.clone());
        let names = Names::new(facts, settings, &dag, range.clone());
        let mut values = Values {
            facts,
            holders: vec![VecDeque::new(); dag.nodes().len()],
            held: FxHashMap::default(),
        };
        let mut code: Vec<_> = range
            .clone()
            .map(|at| values.evaluate(at, &dag, &names, edits))
            .collect();
        remove_dead(facts, &names, range.clone(), &mut code);
        for (at, (new, why)) in range
            .zip(code)
            .filter(|(at, (new, _))| new.as_ref() != Some(&facts.proc.code[*at]))
        {
            let text = edits
                .explains()
                .then(|| reason(facts, edits, at, new.as_ref(), why));
            let mut change = edits.change(at, || text.unwrap_or_default());
            match new {
                Some(new) => change.replace(at, new),
                None => change.delete(at),
            };
        }
    }
}

/// Why a statement changes.
#[derive(Clone, Copy)]
enum Why {
    /// It takes its operands from other names of their nodes.
    Operands,
    /// Its node was computed by the statement at this position.
    Shared(usize),
    /// It computes its node into another name.
    Renamed,
    /// Its destination has the value already.
    Held,
    Dead,
}

/// Whether a pass may move a variable's assignments about, because only the statements that name it can tell.
fn is_free(facts: &Facts, var: Var) -> bool {
    let is_new = var.index() >= facts.proc.vars.len();
    is_new || facts.escapes().is_private(var) && facts.proc.vars[var].kind == Kind::Scalar
}

/// Whether all that a statement does is to give its destination a value.
fn only_assigns(facts: &Facts, stmt: &Stmt) -> bool {
    matches!(stmt.op.effect(), Effect::None | Effect::Reads)
        && stmt.op != Op::Arg
        && stmt.dest.is_some()
        && !facts.is_volatile(stmt)
}

/// The last assignment of a free variable in the block.
#[derive(Clone, Copy)]
struct Last {
    at: usize,
    is_live: bool,
    /// The position of the statement before it that mentions the variable. From there on, the variable is vacant.
    vacant_from: Option<usize>,
}

/// What the block does with its free variables, which decides where each node is best computed.
struct Names {
    last: FxHashMap<Var, Last>,
    /// For each assignment, the position of the next one to the same variable.
    overwritten_at: FxHashMap<usize, usize>,
    /// For each node, the last statement that computes it other than by a copy.
    last_computed: Vec<usize>,
}

impl Names {
    fn new(facts: &Facts, settings: &Settings, dag: &Dag, block: Range<usize>) -> Self {
        let (mut last, mut overwritten_at, mut mentioned) = (
            FxHashMap::default(),
            FxHashMap::default(),
            FxHashMap::default(),
        );
        let mut last_computed = vec![0; dag.nodes().len()];
        for at in block.clone() {
            let stmt = &facts.proc.code[at];
            if let Some(dest) = stmt.dest.filter(|&dest| is_free(facts, dest)) {
                let new = Last {
                    at,
                    is_live: false,
                    vacant_from: mentioned.get(&dest).copied(),
                };
                overwritten_at.extend(last.insert(dest, new).map(|old| (old.at, at)));
            }
            dag.result(at)
                .filter(|_| stmt.op != Op::Copy)
                .into_iter()
                .for_each(|node| last_computed[node] = at);
            mentioned.extend(stmt.vars().map(|var| (var, at)));
        }
        let is_inside =
            |user: &User| matches!(*user, User::Stmt(at) if block.contains(&(at as usize)));
        for (&var, last) in &mut last {
            last.is_live = facts
                .ssa()
                .def_at(last.at)
                .is_none_or(|value| !facts.users()[value].iter().all(is_inside))
                || settings.local && may_outlive_block(facts, last.at, var);
        }
        Self {
            last,
            overwritten_at,
            last_computed,
        }
    }

    /// The variable to compute a node into, at the first statement that does. It holds the node for as long as needed.
    fn home(
        &self,
        facts: &Facts,
        dag: &Dag,
        node: usize,
        at: usize,
        dest: Var,
        edits: &mut Edits,
    ) -> Var {
        let vars = &facts.proc.vars;
        let worth = |name: Var| {
            let last = self
                .last
                .get(&name)
                .filter(|last| dag.result(last.at) == Some(node))?;
            let can_move_up = last.vacant_from <= Some(at)
                && (last.at == at || only_assigns(facts, &facts.proc.code[last.at]));
            (can_move_up && vars[name].ty == vars[dest].ty).then(|| {
                (
                    last.is_live,
                    last.at == at && last.is_live,
                    !is_temporary(vars.name(name)),
                )
            })
        };
        let names = dag.nodes()[node]
            .names
            .iter()
            .rev()
            .filter_map(|&name| Some((name, worth(name)?)));
        let is_lost_too_soon = self
            .overwritten_at
            .get(&at)
            .is_some_and(|&next| next < self.last_computed[node]);
        let is_kept = self.last[&dest].at == at && self.last[&dest].is_live;
        match names.max_by_key(|&(_, worth)| worth) {
            _ if is_kept => dest,
            Some((name, (is_live, _, is_users)))
                if is_live || is_lost_too_soon || is_users && is_temporary(vars.name(dest)) =>
            {
                name
            }
            _ if is_lost_too_soon => edits.temporary(vars[dest].ty),
            _ => dest,
        }
    }
}

/// A variable that has held a node.
#[derive(Clone, Copy)]
struct Holder {
    var: Var,
    since: usize,
    /// If other code can change the variable, its value in the overlay, which tells whether any has.
    exposed: Option<Val>,
}

/// Which variables hold which nodes, at one point of the new code.
struct Values<'a> {
    facts: &'a Facts<'a>,
    /// For each node, oldest first.
    holders: Vec<VecDeque<Holder>>,
    /// The node in each free variable.
    held: FxHashMap<Var, usize>,
}

impl Values<'_> {
    /// The statement that takes the place of the one at a position, if one is needed.
    fn evaluate(
        &mut self,
        at: usize,
        dag: &Dag,
        names: &Names,
        edits: &mut Edits,
    ) -> (Option<Stmt>, Why) {
        let facts = self.facts;
        let (stmt, result) = (
            &facts.proc.code[at],
            facts.proc.code[at].dest.zip(dag.result(at)),
        );
        if result.is_some_and(|(dest, node)| self.held.get(&dest) == Some(&node))
            && only_assigns(facts, stmt)
        {
            return (None, Why::Held);
        }
        let (mut new, mut why) = (stmt.clone(), Why::Operands);
        let computed = result.filter(|_| stmt.op != Op::Copy && only_assigns(facts, stmt));
        if let Some((dest, holder)) =
            computed.and_then(|(dest, node)| Some((dest, self.holder(node, at)?)))
        {
            (new, why) = (
                Stmt::copy(dest, holder.var).at_line(stmt.line),
                Why::Shared(holder.since),
            );
        } else {
            for (index, (&node, role)) in dag.operands(at).iter().zip(stmt.roles()).enumerate() {
                new.args[index] = self
                    .operand(at, index, role, node, dag)
                    .unwrap_or(stmt.args[index]);
            }
        }
        if let Some((mut dest, node)) = result {
            let is_first = stmt.op != Op::Copy && dag.nodes()[node].at == at;
            if is_first && is_free(facts, dest) {
                dest = names.home(facts, dag, node, at, dest, edits);
                why = if new.dest.replace(dest) == Some(dest) {
                    why
                } else {
                    Why::Renamed
                };
            }
            self.hold(dest, node, at, facts.ssa().def_at(at));
        }
        (Some(new), why)
    }

    /// The best way to name the node of an operand: its constant, or the variable that has held it longest.
    fn operand(
        &mut self,
        at: usize,
        index: usize,
        role: Role,
        node: usize,
        dag: &Dag,
    ) -> Option<Operand> {
        let (facts, stmt) = (self.facts, &self.facts.proc.code[at]);
        let var = stmt.args[index]
            .var()
            .filter(|&var| role != Role::Location && facts.proc.vars[var].kind == Kind::Scalar)?;
        if facts.is_volatile(stmt) && !is_free(facts, var) {
            return None;
        }
        match dag.nodes()[node].value {
            DagValue::Constant(constant @ (Operand::Int(_) | Operand::Float(_)))
                // In Bril a constant operand costs an instruction.
                if role == Role::Value && facts.header.target().has_constant_operands => return Some(constant),
            DagValue::Held(leaf, _) if leaf == var && self.holders[node].is_empty() => {
                self.hold(var, node, at, facts.ssa().uses(at)[index]);
            }
            _ => {}
        }
        let holder = self
            .holder(node, at)
            .filter(|holder| holder.exposed.is_none() || !facts.is_volatile(stmt))?;
        Some(holder.var.into())
    }

    fn hold(&mut self, var: Var, node: usize, since: usize, value: Option<Val>) {
        if is_free(self.facts, var) {
            self.held.insert(var, node);
            self.holders[node].push_back(Holder {
                var,
                since,
                exposed: None,
            });
        } else if value.is_some() && self.facts.proc.vars[var].kind == Kind::Scalar {
            self.holders[node].push_back(Holder {
                var,
                since,
                exposed: value,
            });
        }
    }

    fn holder(&mut self, node: usize, at: usize) -> Option<Holder> {
        let ssa = self.facts.ssa();
        let has_lost_it = |holder: &mut Holder| match holder.exposed {
            Some(value) => !ssa.holds(value, ssa.before(at)),
            None => self.held[&holder.var] != node,
        };
        while self.holders[node].pop_front_if(has_lost_it).is_some() {}
        self.holders[node].front().copied()
    }
}

/// Scans the new code backwards from the live names, and drops the assignments that nothing reads.
fn remove_dead(
    facts: &Facts,
    names: &Names,
    block: Range<usize>,
    code: &mut [(Option<Stmt>, Why)],
) {
    let mut is_live: FxHashMap<_, _> = names
        .last
        .iter()
        .map(|(&var, last)| (var, last.is_live))
        .collect();
    for (at, entry) in block.zip(code).rev() {
        let Some(stmt) = &entry.0 else { continue };
        let is_dead = stmt
            .dest
            .is_some_and(|dest| is_free(facts, dest) && is_live.insert(dest, false) != Some(true));
        if is_dead && only_assigns(facts, &facts.proc.code[at]) {
            *entry = (
                None,
                if let Why::Shared(_) = entry.1 {
                    entry.1
                } else {
                    Why::Dead
                },
            );
        } else {
            is_live.extend(stmt.uses().map(|var| (var, true)));
        }
    }
}

fn reason(facts: &Facts, edits: &Edits, at: usize, new: Option<&Stmt>, why: Why) -> String {
    let old = &facts.proc.code[at];
    let name = |operand: Operand| {
        operand.var().map_or_else(
            || words::operand(facts, operand),
            |var| format!("`{}`", edits.name(var)),
        )
    };
    let dest = |stmt: &Stmt| stmt.dest.map(|dest| name(dest.into())).unwrap_or_default();
    match (why, new) {
        (Why::Shared(first), _) => {
            format!(
                "{} is the node of {}",
                words::expression(facts, at),
                words::line(facts, first)
            )
        }
        (Why::Held, _) => format!("{} holds this node already", dest(old)),
        (Why::Renamed, Some(new)) => {
            format!("{} keeps this node for as long as it is needed", dest(new))
        }
        (Why::Operands, Some(new)) => {
            let replaced = old
                .args
                .iter()
                .zip(&new.args)
                .filter(|(old, new)| old != new);
            let mut phrases: Vec<_> = replaced
                .map(|(&old, &new)| format!("{} and {} are one node", name(old), name(new)))
                .collect();
            phrases.dedup();
            phrases.join("; ")
        }
        _ => format!("nothing needs this value in {}", dest(old)),
    }
}
