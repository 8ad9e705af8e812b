//! Induction variable elimination: a counter that is only tested goes, and the tests move to a variable in step with it.
//!
//! ```text
//!     t2 = 4 * i                  t2 = 4 * i
//!                                 t3 = 4 * n
//! L1: a[t2] = 0         =>    L1: a[t2] = 0
//!     i = i + 1                   t2 = t2 + 4
//!     t2 = t2 + 4                 if t2 < t3 goto L1
//!     if i < n goto L1
//! ```
//!
//! Moving a test is *linear function test replacement*, and is in `pair`. `4 * i < 4 * n` is not `i < n` if a product
//! wraps, so it needs `--no-overflow` in general. It does not when the trip count is constant, or when the test is for
//! equality and the ratio is odd. A counter that is used after the loop goes only if its last value is a constant.

mod pair;

use rustc_hash::FxHashSet;
use tac_dom::Loop;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Stmt};

use self::pair::{Pair, constant_trip_count};
use crate::edge_insertions::EdgeInsertions;
use crate::induction::{Affine, Basic, Comparison, Counted};
use crate::loop_parts::{Edge, is_inside, is_used_outside};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many basic variables of one loop are looked at.
const MAX_VARIABLES: usize = 32;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut pass = Elimination {
        facts,
        goal: settings.goal,
        insertions: EdgeInsertions::default(),
        rewritten: FxHashSet::default(),
    };
    for lp in facts.loops().iter() {
        let mut only_tested = Vec::new();
        let mut needed = Vec::new();
        for basic in Basic::all(facts, lp).take(MAX_VARIABLES) {
            // It may have gone already, as a basic variable of an enclosing loop.
            if basic
                .increments
                .iter()
                .any(|(at, _)| pass.rewritten.contains(at))
            {
                continue;
            }
            match tests_if_only_tested(facts, lp, &basic) {
                Some(tests) => only_tested.push((basic, tests)),
                None => needed.push(basic),
            }
        }
        let pairs: Vec<_> = only_tested
            .iter()
            .map(|(basic, _)| Pair::best(facts, lp, basic, &needed))
            .collect();
        for ((basic, tests), pair) in only_tested.iter().zip(&pairs) {
            if let Some(plan) = pass.plan(edits, lp, basic, tests, pair.as_ref(), &pairs)
                && pass.pays(basic, &plan)
            {
                pass.eliminate(edits, lp, basic, pair.as_ref(), plan);
            }
        }
    }
    pass.insertions.finish(facts, edits);
}

/// Whether a statement is a test that could move to any multiple of its counter.
pub(super) fn can_replace_test(facts: &Facts, lp: Loop, at: usize) -> bool {
    // Bril cannot compare pointers, which is what its derived variables mostly are.
    if !facts.header.target().computes_with_addresses || Comparison::at(facts, at).is_none() {
        return false;
    }
    facts.header.assume.no_overflow || constant_trip_count(facts, lp, at).is_some()
}

/// The tests of a variable in its loop, if it has no other use there but to step.
fn tests_if_only_tested(facts: &Facts, lp: Loop, basic: &Basic) -> Option<Vec<Comparison>> {
    // A callee or a pointer may read a variable where no statement names it.
    if !facts.escapes().is_private(basic.var) {
        return None;
    }
    let mut tests = Vec::new();
    for &user in basic.values.iter().flat_map(|&value| &facts.users()[value]) {
        let User::Stmt(at) = user else { continue };
        let at = at as usize;
        if is_inside(facts, lp, at) && !basic.is_increment(at) {
            tests.push(Comparison::at(facts, at)?);
        }
    }
    Some(tests)
}

/// A loop's only exit, and the constant that a variable holds there.
fn last_value(facts: &Facts, lp: Loop, basic: &Basic) -> Option<(Edge, i64)> {
    let counted = Counted::of(facts, lp)?;
    let counter = counted.counter;
    if counter.var != basic.var {
        return None;
    }
    let travel = counter
        .ty
        .product(counter.step, counted.trip_count(facts)? as i64);
    let at_last_header = counter.expanded_start(facts)?.plus_constant(travel);
    let at_test = facts
        .ssa()
        .value_at(basic.var, facts.ssa().before(counted.test))?;
    let since_header = Affine::of_value(facts, at_test)
        .within(facts, lp)
        .minus(&Affine::of_value(facts, counter.phi));
    let last = at_last_header.plus(&since_header).as_constant()?;
    Some((counted.only_exit(facts)?, last))
}

struct Elimination<'a> {
    facts: &'a Facts<'a>,
    goal: Goal,
    insertions: EdgeInsertions,
    /// The positions of the statements that have been replaced or deleted.
    rewritten: FxHashSet<usize>,
}

/// What it takes to do without a variable.
#[derive(Default)]
struct Plan {
    /// The statements that compute the new limits.
    preheader: Vec<Stmt>,
    /// The new tests, with the positions of the old ones.
    tests: Vec<(usize, Stmt)>,
    last_value: Option<(Edge, i64)>,
}

impl Elimination<'_> {
    /// Fails unless every use of the variable can be served without it.
    fn plan(
        &self,
        edits: &mut Edits,
        lp: Loop,
        basic: &Basic,
        tests: &[Comparison],
        pair: Option<&Pair>,
        all_pairs: &[Option<Pair>],
    ) -> Option<Plan> {
        let mut plan = Plan::default();
        if basic
            .values
            .iter()
            .any(|&value| is_used_outside(self.facts, lp, value))
        {
            plan.last_value = Some(last_value(self.facts, lp, basic)?);
        }
        for &test in tests {
            // A test of two counters is replaced when the first of them goes.
            if !self.rewritten.contains(&test.at) {
                let new = pair?.replace_test(edits, test, all_pairs, &mut plan.preheader)?;
                plan.tests.push((test.at, new));
            }
        }
        Some(plan)
    }

    /// The loop always gets faster, but the code may get longer.
    fn pays(&self, basic: &Basic, plan: &Plan) -> bool {
        let added = plan.preheader.len() + usize::from(plan.last_value.is_some());
        self.goal != Goal::Size || added <= basic.increments.len()
    }

    fn eliminate(
        &mut self,
        edits: &mut Edits,
        lp: Loop,
        basic: &Basic,
        pair: Option<&Pair>,
        plan: Plan,
    ) {
        let facts = self.facts;
        let reason = || {
            let name = words::operand(facts, basic.var);
            match pair {
                Some(pair) if !plan.tests.is_empty() => {
                    let partner = words::operand(facts, pair.partner.var);
                    format!("{name} is only tested, and {partner} moves in step with it")
                }
                _ => format!("nothing in the loop needs {name}"),
            }
        };
        let (first_increment, _) = basic.increments[0];
        let change = edits.change(first_increment, reason).id();
        for stmt in plan.preheader {
            self.insertions.before_loop(facts, lp, change, stmt);
        }
        if let Some((exit, value)) = plan.last_value {
            self.insertions
                .on_edge(exit, change, Stmt::copy(basic.var, value));
        }
        for (at, test) in plan.tests {
            self.insertions.replace(edits, at, change, test);
            self.rewritten.insert(at);
        }
        for &(at, _) in &basic.increments {
            edits.resume(change).delete(at);
            self.rewritten.insert(at);
        }
    }
}
