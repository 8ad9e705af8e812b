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

use crate::implied_conditions::ImpliedConditions;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    if facts.cfg().blocks().len() < 2 {
        return;
    }
    ImpliedConditions::walk(facts, |known, block| {
        for at in facts.cfg().range(block) {
            let stmt = &facts.proc.code[at];
            if (stmt.op != Op::Branch && !stmt.op.is_relation()) || facts.is_volatile(stmt) {
                continue;
            }
            let relation = if stmt.op == Op::Branch {
                stmt.test.relation
            } else {
                Some(stmt.op)
            };
            let operands = [0, stmt.args.len() - 1].map(|index| known.operand(at, index));
            let Some((holds, test)) = known.decide(relation, stmt.ty.is_float(), operands) else {
                continue;
            };
            let reason = |verdict: &str| match test {
                Some(test) => format!(
                    "after the test on {}, it {verdict}",
                    words::line(facts, test)
                ),
                None => format!("it {verdict}"),
            };
            match stmt.dest.and_then(|dest| {
                Some((
                    dest,
                    Value::Int(holds.into()).constant(facts.proc.vars[dest].ty)?,
                ))
            }) {
                Some((dest, truth)) => {
                    _ = edits
                        .change(at, || reason(super::fold::verdict(holds)))
                        .replace(at, Stmt::copy(dest, truth))
                }
                None if stmt.op == Op::Branch => {
                    super::fold::decide(edits, at, stmt, holds != stmt.test.negated, reason)
                }
                None => {}
            }
        }
    });
}
