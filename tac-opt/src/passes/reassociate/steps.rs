//! Steps of one variable that nothing looks at in between, as `unroll` leaves them.
//!
//! ```text
//! i = i + 1
//! s = s + x      =>    s = s + x
//! i = i + 1            i = i + 2
//! ```
//!
//! An address that reads the counter in between, as `p = a + i` does, is first made a step of its own: `p = p + 1`.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Operand, Var};

use super::{is_linear, step};
use crate::settings::Settings;
use crate::variables::is_private_scalar;
use crate::words;

/// A value with more readers than this is not worth freeing from them.
const MOST_READERS: usize = 8;

/// Makes one step of each chain, in the place of its last. Gives the positions of the statements that it has changed.
pub(super) fn merge(facts: &Facts, settings: &Settings, edits: &mut Edits) -> FxHashSet<usize> {
    let mut changed = FxHashSet::default();
    // For a step, the earlier ones that it stands for, and their sum.
    let mut chains: FxHashMap<usize, (Vec<usize>, i64)> = FxHashMap::default();
    for (at, stmt) in facts.statements() {
        let Some((var, amount)) = step_at(facts, at) else {
            continue;
        };
        let (mut earlier, sum) = chains.remove(&at).unwrap_or_default();
        let sum = stmt.ty.sum(sum, amount);
        if let Some(next) = next_step(facts, at)
            && settings.sees(facts, at, next)
        {
            earlier.push(at);
            chains.insert(next, (earlier, sum));
            continue;
        }
        if earlier.is_empty() {
            continue;
        }
        let reason = || {
            format!(
                "nothing reads {} between its steps",
                words::operand(facts, var)
            )
        };
        let mut change = edits.change(at, reason);
        change.replace(at, step(var, facts.proc.vars[var].ty, var, sum));
        changed.insert(at);
        for position in earlier {
            change.delete(position);
            changed.insert(position);
        }
    }
    changed
}

/// Whether a value lies between two steps, and is otherwise only a term of sums. If each of those can start from an
/// earlier sum, the two steps become one.
pub(super) fn is_halfway(facts: &Facts, value: Val) -> bool {
    let Some(from) = facts.ssa().assigned_at(value) else {
        return false;
    };
    let users = &facts.users()[value];
    if step_at(facts, from).is_none() || users.len() > MOST_READERS {
        return false;
    }
    let mut later_steps = 0;
    for &user in users {
        let User::Stmt(at) = user else { return false };
        let at = at as usize;
        if step_at(facts, at).is_some() {
            later_steps += 1;
        } else if !is_linear(&facts.proc.code[at]) {
            return false;
        }
    }
    later_steps == 1
}

/// Whether the statement at a position steps a value that is halfway.
pub(super) fn is_in_chain(facts: &Facts, at: usize) -> bool {
    step_at(facts, at).is_some()
        && facts.ssa().uses(at)[0].is_some_and(|old| is_halfway(facts, old))
}

/// The variable and the amount of `i = i + 4` or `i = i - 4`.
fn step_at(facts: &Facts, at: usize) -> Option<(Var, i64)> {
    let stmt = &facts.proc.code[at];
    let [Operand::Var(var), Operand::Int(amount)] = stmt.args[..] else {
        return None;
    };
    // A callee or a pointer could read the variable between two steps.
    if stmt.dest != Some(var) || stmt.ty.is_float() || !is_private_scalar(facts, var) {
        return None;
    }
    match stmt.op {
        Op::Add => Some((var, amount)),
        Op::Sub => Some((var, stmt.ty.negation(amount))),
        _ => None,
    }
}

/// The next step of the same variable, if nothing else reads what this one gives.
fn next_step(facts: &Facts, at: usize) -> Option<usize> {
    let [User::Stmt(user)] = facts.users()[facts.ssa().def_at(at)?] else {
        return None;
    };
    let user = user as usize;
    (facts.precedes(at, user) && step_at(facts, user).is_some()).then_some(user)
}
