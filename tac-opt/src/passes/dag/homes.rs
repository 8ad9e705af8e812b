//! Choosing the *home* of a node: the variable to compute it into.
//!
//! In `t = a + b; x = t`, the sum is best computed straight into `x`, if `x` is not needed for anything in between.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tac_flow::{Dag, Facts, User};
use tac_ir::{Edits, Effect, EntityRef, Op, Stmt, Var, is_temporary};

use crate::settings::Settings;
use crate::variables::{is_private_scalar, may_outlive_block};

/// Whether the assignments to a variable may be moved about, because only the statements that name it can tell.
pub(super) fn is_movable(facts: &Facts, var: Var) -> bool {
    let is_new = var.index() >= facts.proc.vars.len();
    is_new || is_private_scalar(facts, var)
}

/// Whether all that a statement does is to give its destination a value.
pub(super) fn only_assigns(facts: &Facts, stmt: &Stmt) -> bool {
    matches!(stmt.op.effect(), Effect::None | Effect::Reads)
        && stmt.op != Op::Arg
        && stmt.dest.is_some()
        && !facts.is_volatile(stmt)
}

/// The last assignment to a movable variable in the block.
#[derive(Clone, Copy)]
struct LastAssignment {
    at: usize,
    /// Whether its value is needed after the block.
    is_live_out: bool,
    /// The position of the last statement before it that mentions the variable.
    previous_mention: Option<usize>,
}

/// How good a home a variable is. The earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_live_out: bool,
    is_users_name: bool,
}

/// What a block does with its movable variables.
pub(super) struct Homes<'a> {
    facts: &'a Facts<'a>,
    dag: &'a Dag,
    last: FxHashMap<Var, LastAssignment>,
    /// For each assignment, the position of the next one to the same variable.
    overwritten_at: FxHashMap<usize, usize>,
    /// For each node, the last statement that computes it other than by a copy.
    last_computed: Vec<usize>,
}

impl<'a> Homes<'a> {
    pub(super) fn new(
        facts: &'a Facts<'a>,
        settings: &Settings,
        dag: &'a Dag,
        block: Range<usize>,
    ) -> Self {
        let mut last = FxHashMap::default();
        let mut overwritten_at = FxHashMap::default();
        let mut last_computed = vec![0; dag.nodes().len()];
        let mut last_mention = FxHashMap::default();
        for at in block.clone() {
            let stmt = &facts.proc.code[at];
            if let Some(dest) = stmt.dest
                && is_movable(facts, dest)
            {
                let assignment = LastAssignment {
                    at,
                    is_live_out: false,
                    previous_mention: last_mention.get(&dest).copied(),
                };
                if let Some(earlier) = last.insert(dest, assignment) {
                    overwritten_at.insert(earlier.at, at);
                }
            }
            if stmt.op != Op::Copy
                && let Some(node) = dag.result(at)
            {
                last_computed[node] = at;
            }
            for var in stmt.vars() {
                last_mention.insert(var, at);
            }
        }
        for (&var, assignment) in &mut last {
            let is_assumed_live = settings.local && may_outlive_block(facts, assignment.at, var);
            assignment.is_live_out =
                is_assumed_live || is_used_outside(facts, assignment.at, &block);
        }
        Self {
            facts,
            dag,
            last,
            overwritten_at,
            last_computed,
        }
    }

    /// The movable variables whose last values are needed after the block.
    pub(super) fn live_out(&self) -> impl Iterator<Item = Var> {
        self.last
            .iter()
            .filter(|(_, last)| last.is_live_out)
            .map(|(&var, _)| var)
    }

    /// The home of a node, which the statement at `at` is the first to compute, into `dest`.
    pub(super) fn choose(&self, node: usize, at: usize, dest: Var, edits: &mut Edits) -> Var {
        let vars = &self.facts.proc.vars;
        let last = self.last[&dest];
        if last.at == at && last.is_live_out {
            return dest;
        }
        // In `t = a + b; t = 0; u = a + b`, `t` cannot keep the sum until it is wanted again.
        let is_lost_too_soon = self
            .overwritten_at
            .get(&at)
            .is_some_and(|&next| next < self.last_computed[node]);
        let names = self.dag.nodes()[node].names.iter().rev();
        let best = names
            .filter_map(|&name| Some((name, self.merit(name, node, at, dest)?)))
            .max_by_key(|&(_, merit)| merit);
        if let Some((name, merit)) = best {
            let reads_better = merit.is_users_name && is_temporary(vars.name(dest));
            if merit.is_live_out || is_lost_too_soon || reads_better {
                return name;
            }
        }
        if is_lost_too_soon {
            edits.temporary(vars[dest].ty)
        } else {
            dest
        }
    }

    /// How good a home `name` is, if it ends the block with this node and can get it as early as `at`.
    fn merit(&self, name: Var, node: usize, at: usize, dest: Var) -> Option<Merit> {
        let proc = self.facts.proc;
        let last = self.last.get(&name)?;
        if self.dag.result(last.at) != Some(node) || proc.vars[name].ty != proc.vars[dest].ty {
            return None;
        }
        // In `t = a + b; y = x; x = t`, `x` is still in use when the sum is computed.
        if last.previous_mention.is_some_and(|mention| mention > at) {
            return None;
        }
        if last.at != at && !only_assigns(self.facts, &proc.code[last.at]) {
            return None;
        }
        Some(Merit {
            is_live_out: last.is_live_out,
            is_users_name: !is_temporary(proc.vars.name(name)),
        })
    }
}

/// Whether anything but the statements of a block may use what one of them assigns.
fn is_used_outside(facts: &Facts, at: usize, block: &Range<usize>) -> bool {
    let Some(value) = facts.ssa().def_at(at) else {
        return true;
    };
    facts.users()[value].iter().any(|user| match *user {
        User::Stmt(at) => !block.contains(&(at as usize)),
        User::Phi(..) | User::Exit => true,
    })
}
