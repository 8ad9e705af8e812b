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
use smallvec::SmallVec;
use tac_blocks::Block;
use tac_flow::{Facts, Val};
use tac_ir::{Edits, Op, Stmt, Value};

use crate::duplicate::{Ending, Spot, body};
use crate::edge_insertions::EdgeInsertions;
use crate::implied_conditions::{ImpliedConditions, Term};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many blocks a path may have.
const MOST_BLOCKS: usize = 4;
/// How many phis of a block are followed. Each edge into a join looks at them, so all of them would be quadratic.
const MOST_PHIS: usize = 64;

/// The blocks from a join to the next branch.
type Path = SmallVec<[Block; MOST_BLOCKS]>;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let cfg = facts.cfg();
    let mut insertions = EdgeInsertions::default();
    let mut budget = settings.growth_budget;
    ImpliedConditions::walk(facts, |conditions, from| {
        for &join in cfg.succs(from) {
            if facts.ssa().preds(join).len() < 2 {
                continue;
            }
            let most_copies = copies_that_pay(settings.goal).min(budget);
            let Some(path) = path_to_test(facts, join, most_copies) else {
                continue;
            };
            let outcome = conditions.along(from, join, |on_edge| {
                jumps_at_end(facts, on_edge, from, &path)
            });
            let Some(jumps) = outcome else { continue };
            let last = path[path.len() - 1];
            let Ending::Goes(destination) = Ending::of(facts, last).decided(|_| Some(jumps)) else {
                continue;
            };
            if enters_loop_past_header(facts, &path, destination) {
                continue;
            }

            let test = cfg.range(last).end - 1;
            let reason = || {
                format!(
                    "coming from {}, the outcome of the test on {} is known",
                    words::line(facts, cfg.range(from).end - 1),
                    words::line(facts, test)
                )
            };
            let change = edits.change(test, reason).id();
            let jump = Stmt::jump(destination.label(edits));
            for at in path.iter().flat_map(|&block| body(facts, block)) {
                insertions.on_edge((from, join), change, facts.proc.code[at].clone());
                budget -= 1;
            }
            insertions.on_edge((from, join), change, jump);
        }
    });
    insertions.finish(facts, edits);
}

/// How many statements are worth copying to save one test.
fn copies_that_pay(goal: Goal) -> usize {
    match goal {
        Goal::Named | Goal::Speed => 12,
        Goal::Balanced => 3,
        Goal::Size => 0,
    }
}

/// The blocks from a join to the next branch, if they have few enough statements.
fn path_to_test(facts: &Facts, join: Block, most_statements: usize) -> Option<Path> {
    let mut path = Path::new();
    let mut statements = 0;
    let mut block = join;
    while block != facts.cfg().exit() {
        path.push(block);
        statements += body(facts, block).len();
        if statements > most_statements {
            return None;
        }
        match *facts.cfg().succs(block) {
            [next] if path.len() < MOST_BLOCKS && !path.contains(&next) => block = next,
            [_, _] => return Some(path),
            _ => return None,
        }
    }
    None
}

/// A jump past a loop's header into its body would be a second entry, and the loop passes would no longer see a loop.
fn enters_loop_past_header(facts: &Facts, path: &[Block], destination: Spot) -> bool {
    let Spot::At(at) = destination else {
        return false;
    };
    let loops = facts.loops();
    path.iter()
        .filter_map(|&block| loops.headed_by(block))
        .any(|passed| loops.contains(passed, facts.cfg().block_of(at)))
}

/// Runs a path with what is known on the edge into it, and says whether the branch at its end jumps.
fn jumps_at_end(
    facts: &Facts,
    conditions: &ImpliedConditions,
    mut from: Block,
    path: &[Block],
) -> Option<bool> {
    let mut run = SymbolicRun {
        facts,
        conditions,
        entered: &[],
        defined: FxHashMap::default(),
    };
    for (index, &block) in path.iter().enumerate() {
        run.assign_phis(from, block);
        run.entered = &path[..=index];
        for at in facts.cfg().range(block) {
            let stmt = &facts.proc.code[at];
            if stmt.op == Op::Branch && index + 1 == path.len() {
                let verdict = conditions.decide(stmt.test.relation, stmt.ty, run.operands(at)?)?;
                return Some(verdict.holds != stmt.test.negated);
            }
            if let Some(value) = facts.ssa().def_at(at) {
                let result = run.result(at);
                run.defined.insert(value, result);
            }
        }
        from = block;
    }
    None
}

/// The values along one path, as far as they are known.
struct SymbolicRun<'a, 'f> {
    facts: &'a Facts<'a>,
    conditions: &'a ImpliedConditions<'f>,
    /// The blocks of the path so far.
    entered: &'a [Block],
    /// What those blocks have defined, with `None` where it is unknown.
    defined: FxHashMap<Val, Option<Term>>,
}

impl SymbolicRun<'_, '_> {
    fn term(&self, value: Val) -> Option<Term> {
        // Round a loop, the facts about a value that the path defines anew are about the previous iteration.
        if self.entered.contains(&self.facts.ssa().block(value)) {
            return *self.defined.get(&value)?;
        }
        Some(self.conditions.value(value))
    }

    /// Gives each phi its argument from an edge. All are read before any is assigned.
    fn assign_phis(&mut self, from: Block, block: Block) {
        let ssa = self.facts.ssa();
        let incoming: Vec<_> = ssa
            .phis(block)
            .filter(|&phi| !self.facts.users()[phi].is_empty())
            .take(MOST_PHIS)
            .map(|phi| (phi, ssa.arg(phi, from).and_then(|arg| self.term(arg))))
            .collect();
        self.defined.extend(incoming);
    }

    /// The first and the last operand of a statement.
    fn operands(&self, at: usize) -> Option<[Term; 2]> {
        let stmt = &self.facts.proc.code[at];
        // An argument by name may give any value.
        if self.facts.is_volatile(stmt) {
            return None;
        }
        let operand = |index: usize| match self.facts.ssa().uses(at)[index] {
            Some(value) => self.term(value),
            None => Some(Term::constant(stmt.args[index])),
        };
        Some([operand(0)?, operand(stmt.args.len() - 1)?])
    }

    /// What a statement assigns.
    fn result(&self, at: usize) -> Option<Term> {
        let target = self.facts.header.target();
        let stmt = &self.facts.proc.code[at];
        if !stmt.op.is_operator() {
            return None;
        }
        let operands = self.operands(at)?;
        let value = match (stmt.op, operands) {
            (Op::Copy, [source, _]) => return Some(source),
            (op, [Term::Constant(left), Term::Constant(right)]) => op
                .eval(stmt.ty, target.value(left)?, target.value(right)?)
                .ok()?,
            (Op::Not, _) => {
                let is_true = self.conditions.decide(None, stmt.ty, operands)?.holds;
                Value::Int(i64::from(!is_true))
            }
            (op, _) if op.is_relation() => {
                let holds = self.conditions.decide(Some(op), stmt.ty, operands)?.holds;
                Value::Int(i64::from(holds))
            }
            _ => return None,
        };
        let ty = self.facts.proc.vars[stmt.dest?].ty;
        target.constant(value, ty).map(Term::constant)
    }
}
