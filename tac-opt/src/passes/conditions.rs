//! Implied conditions: decide a test from the tests that led to it.
//!
//! ```text
//! if n < 10 goto L1           if n < 10 goto L1
//! if n < 0 goto L1      =>
//! print n                     print n
//! ```
//!
//! `implied_conditions` has the reasoning. A test that only some of the paths decide is left to `thread`.

use tac_flow::Facts;
use tac_ir::{Edits, Op, Stmt, Value};
use tac_peep::{Verdict, remove_test};

use super::fold::always_or_never;
use crate::implied_conditions::ImpliedConditions;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    if facts.cfg().blocks().len() < 2 {
        return;
    }
    ImpliedConditions::walk(facts, |conditions, block| {
        for at in facts.cfg().range(block) {
            if let Some(verdict) = decide(facts, conditions, at) {
                replace_test(facts, at, verdict, edits);
            }
        }
    });
}

/// How the statement at a position comes out, if it is a branch or a comparison and earlier tests tell.
fn decide(facts: &Facts, conditions: &ImpliedConditions, at: usize) -> Option<Verdict> {
    let stmt = &facts.proc.code[at];
    let relation = match stmt.op {
        Op::Branch => stmt.test.relation,
        op if op.is_relation() => Some(op),
        _ => return None,
    };
    // `if n > 0`, with `n` passed by name, runs code that has to stay.
    if facts.is_volatile(stmt) {
        return None;
    }
    let operands = [0, stmt.args.len() - 1].map(|index| conditions.operand(at, index));
    conditions.decide(relation, stmt.ty, operands)
}

/// A decided branch becomes a jump or goes, and a decided comparison becomes a constant.
fn replace_test(facts: &Facts, at: usize, Verdict { holds, test }: Verdict, edits: &mut Edits) {
    let stmt = &facts.proc.code[at];
    let reason = || match test {
        Some(test) => format!(
            "after the test on {}, it {}",
            words::line(facts, test),
            always_or_never(holds)
        ),
        None => format!("it {}", always_or_never(holds)),
    };
    let Some(dest) = stmt.dest else {
        let jumps = holds != stmt.test.negated;
        return remove_test(&mut edits.change(at, reason), at, stmt, jumps);
    };
    if let Some(truth) = Value::Int(holds.into()).constant(facts.proc.vars[dest].ty) {
        edits
            .change(at, reason)
            .replace(at, Stmt::copy(dest, truth));
    }
}
