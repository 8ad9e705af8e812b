//! Short-circuit evaluation: test the two halves of a compound condition one after the other.
//!
//! ```text
//! t1 = a < b                  t1 = a < b
//! t2 = c == d                 t2 = c == d
//! t3 = t1 && t2         =>    ifFalse t2 goto L2
//! if t3 goto L1               if t1 goto L1
//!                         L2:
//! ```
//!
//! A branch takes the place of the operator, so no path gets longer. The half that is cheaper, or likelier to settle
//! the matter, goes first. Moving the other half's computation behind the first branch is left to `sink`.

use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Stmt, Test};

use crate::duplicate::Ending;
use crate::settings::Settings;
use crate::words;

/// How many statements of one half are counted.
const REACH: usize = 16;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    for (at, branch) in facts
        .statements()
        .filter(|(_, stmt)| stmt.op == Op::Branch && stmt.test.relation.is_none())
    {
        let Some(from) = compound(facts, at) else {
            continue;
        };
        let Ending::Branches(_, taken, other) = Ending::of(facts, facts.cfg().block_of(at)) else {
            continue;
        };
        // The value of one half that makes the other needless, and which the whole then has too.
        let (both, decisive) = (
            &facts.proc.code[from],
            facts.proc.code[from].op == Op::LogicalOr,
        );
        let [left, right] = [0, 1].map(|index| Half::of(facts, from, index, decisive));
        let first = usize::from(right.cost_before(&left) < left.cost_before(&right));
        let settled = if decisive != branch.test.negated {
            taken
        } else {
            other
        }
        .label(edits);
        let mut second = branch.clone();
        second.args[0] = both.args[1 - first];
        let reason = || {
            format!(
                "{} alone may settle the test",
                words::operand(facts, both.args[first])
            )
        };
        let test = Test {
            relation: None,
            negated: !decisive,
        };
        let mut change = edits.change(at, reason);
        change
            .delete(from)
            .insert_before(at, Stmt::branch(test, [both.args[first]], settled))
            .replace(at, second);
    }
}

/// The position of the `&&` or `||` that is computed for a branch alone, if its operands are still there.
fn compound(facts: &Facts, at: usize) -> Option<usize> {
    let (ssa, code) = (facts.ssa(), &facts.proc.code);
    let from =
        computed_for(facts, ssa.uses(at)[0]?, at).filter(|_| !facts.is_volatile(&code[at]))?;
    // With the operator gone, its own destination keeps what it held before.
    let is_there = |operand: &Option<Val>| {
        operand.is_some_and(|operand| {
            ssa.var(operand) == code[from].dest || ssa.holds(operand, ssa.before(at))
        })
    };
    (matches!(code[from].op, Op::LogicalAnd | Op::LogicalOr) && ssa.uses(from).iter().all(is_there))
        .then_some(from)
}

/// The statement of the same block that computes a value for nothing but the one at a position.
fn computed_for(facts: &Facts, value: Val, at: usize) -> Option<usize> {
    let from = facts.ssa().assigned_at(value)?;
    let stmt = &facts.proc.code[from];
    (facts.users()[value]
        .iter()
        .all(|&user| user == User::Stmt(at as u32))
        && facts.cfg().block_of(from) == facts.cfg().block_of(at)
        && facts.escapes().is_private(stmt.dest?)
        && !facts.is_volatile(stmt))
    .then_some(from)
}

struct Half {
    /// The statements that only it needs, its branch among them.
    cost: f64,
    /// The chance that it leaves the test open.
    goes_on: f64,
}

impl Half {
    fn of(facts: &Facts, from: usize, index: usize, decisive: bool) -> Self {
        let value = facts.ssa().uses(from)[index];
        let mut own: Vec<_> = value
            .and_then(|value| computed_for(facts, value, from))
            .into_iter()
            .collect();
        for next in 0..REACH {
            let Some(&at) = own.get(next) else { break };
            own.extend(
                facts
                    .ssa()
                    .uses(at)
                    .iter()
                    .flatten()
                    .filter_map(|&value| computed_for(facts, value, at)),
            );
        }
        // Two values are seldom equal.
        let holds = match own.first().map(|&at| facts.proc.code[at].op) {
            Some(Op::Eq) => 0.25,
            Some(Op::Ne) => 0.75,
            _ => 0.5,
        };
        Self {
            cost: own.len() as f64 + 1.0,
            goes_on: if decisive { 1.0 - holds } else { holds },
        }
    }

    fn cost_before(&self, second: &Self) -> f64 {
        self.cost + self.goes_on * second.cost
    }
}
