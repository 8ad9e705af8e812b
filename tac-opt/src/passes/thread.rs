//! Jump threading: where one path into a join decides the test after it, send that path straight to the outcome.
//!
//! ```text
//!     t = 1                       t = 1
//!     if a < b goto L1            if a < b goto L2
//!     t = 0                 =>    t = 0
//! L1: if t != 0 goto L2
//! ```
//!
//! The statements between the join and its test are copied onto the path. A loop's header is passed only on the way
//! out of the loop, since anything else would give the loop a second entry.

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_flow::{Facts, Val};
use tac_ir::{Edits, Op, Stmt, Value};

use crate::duplicate::{Ending, Spot, body};
use crate::edge_insertions::EdgeInsertions;
use crate::implied_conditions::{ImpliedConditions, Term, constant};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many blocks a path may have.
const BLOCKS: usize = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (cfg, mut insertions, mut room) = (
        facts.cfg(),
        EdgeInsertions::default(),
        settings.growth_budget,
    );
    let most = match settings.goal {
        Goal::Named | Goal::Speed => 12,
        Goal::Balanced => 3,
        Goal::Size => 0,
    };
    ImpliedConditions::walk(facts, |known, from| {
        for &join in cfg
            .succs(from)
            .iter()
            .filter(|&&join| facts.ssa().preds(join).len() > 1)
        {
            let Some(path) = path_to_test(facts, join, most.min(room)) else {
                continue;
            };
            let Some(jumps) = known.along(from, join, |known| outcome(facts, known, from, &path))
            else {
                continue;
            };
            let (last, test) = (
                path[path.len() - 1],
                cfg.range(path[path.len() - 1]).end - 1,
            );
            let Ending::Goes(to) = Ending::of(facts, last).decided(|_| Some(jumps)) else {
                continue;
            };
            let stays_in =
                |l| matches!(to, Spot::At(at) if facts.loops().contains(l, cfg.block_of(at)));
            if path
                .iter()
                .filter_map(|&block| facts.loops().headed_by(block))
                .any(stays_in)
            {
                continue;
            }
            let reason = || {
                format!(
                    "coming from {}, the outcome of the test on {} is known",
                    words::line(facts, cfg.range(from).end - 1),
                    words::line(facts, test)
                )
            };
            let (change, jump) = (edits.change(test, reason).id(), Stmt::jump(to.label(edits)));
            for at in path.iter().flat_map(|&block| body(facts, block)) {
                insertions.on_edge((from, join), change, facts.proc.code[at].clone());
                room -= 1;
            }
            insertions.on_edge((from, join), change, jump);
        }
    });
    insertions.finish(facts, edits);
}

/// The blocks from a join to the next branch, if they have few statements.
fn path_to_test(
    facts: &Facts,
    join: Block,
    mut most: usize,
) -> Option<smallvec::SmallVec<[Block; BLOCKS]>> {
    let mut path = smallvec::smallvec![join];
    loop {
        let block = Some(path[path.len() - 1]).filter(|&block| block != facts.cfg().exit())?;
        most = most.checked_sub(body(facts, block).len())?;
        match *facts.cfg().succs(block) {
            [next] if path.len() < BLOCKS && !path.contains(&next) => path.push(next),
            [_, _] => return Some(path),
            _ => return None,
        }
    }
}

/// Runs a path with what is known at its start, and says whether the branch at its end jumps.
fn outcome(
    facts: &Facts,
    known: &ImpliedConditions,
    mut from: Block,
    path: &[Block],
) -> Option<bool> {
    let ssa = facts.ssa();
    // What the path itself defines, or `None` if that is unknown. Round a loop, its own number is an older value's.
    let mut defined: FxHashMap<Val, Option<Term>> = FxHashMap::default();
    let term = |defined: &FxHashMap<Val, Option<Term>>, value: Val, passed: &[Block]| match passed
        .contains(&ssa.block(value))
    {
        true => *defined.get(&value)?,
        false => Some(known.value(value)),
    };
    for (index, &block) in path.iter().enumerate() {
        let incoming = |phi| {
            ssa.arg(phi, from)
                .and_then(|arg| term(&defined, arg, &path[..index]))
        };
        let phis: Vec<_> = ssa
            .phis(block)
            .filter(|&phi| !facts.users()[phi].is_empty())
            .take(64)
            .map(|phi| (phi, incoming(phi)))
            .collect();
        defined.extend(phis);
        for at in facts.cfg().range(block) {
            let stmt = &facts.proc.code[at];
            let operand = |operand: usize| {
                ssa.uses(at)[operand].map_or(Some(constant(stmt.args[operand])), |value| {
                    term(&defined, value, &path[..=index])
                })
            };
            let computes =
                (stmt.op.is_operator() || stmt.op == Op::Branch) && !facts.is_volatile(stmt);
            let operands = computes
                .then(|| operand(0).zip(operand(stmt.args.len() - 1)))
                .flatten()
                .map(<[Term; 2]>::from);
            if stmt.op == Op::Branch && index + 1 == path.len() {
                return Some(
                    known
                        .decide(stmt.test.relation, stmt.ty.is_float(), operands?)?
                        .0
                        != stmt.test.negated,
                );
            }
            let result = operands
                .filter(|_| stmt.op != Op::Branch)
                .and_then(|both| compute(facts, known, stmt, both));
            defined.extend(ssa.def_at(at).map(|value| (value, result)));
        }
        from = block;
    }
    None
}

fn compute(
    facts: &Facts,
    known: &ImpliedConditions,
    stmt: &Stmt,
    operands: [Term; 2],
) -> Option<Term> {
    let target = facts.header.target();
    let value = match (stmt.op, operands) {
        (Op::Copy, [source, _]) => return Some(source),
        (op, [Term::Constant(left), Term::Constant(right)]) => op
            .eval(stmt.ty, target.value(left)?, target.value(right)?)
            .ok()?,
        (Op::Not, _) => Value::Int((!known.decide(None, stmt.ty.is_float(), operands)?.0).into()),
        (op, _) if op.is_relation() => Value::Int(
            known
                .decide(Some(op), stmt.ty.is_float(), operands)?
                .0
                .into(),
        ),
        _ => return None,
    };
    target
        .constant(value, facts.proc.vars[stmt.dest?].ty)
        .map(constant)
}
