//! Loop interchange: let two nested loops change places, so that the inner one walks along memory.
//!
//! ```text
//! for (k = 1; k <= 200; k++)          for (j = 1; j <= 4; j++)
//!     for (j = 1; j <= 4; j++)  =>        for (k = 1; k <= 200; k++)
//!         a[j, k] = 0                         a[j, k] = 0
//! ```
//!
//! The nest must be *perfect*, with only counting outside the inner loop, and *rectangular*: neither range depends on
//! the other counter. The order of two iterations changes if one is earlier in one loop and later in the other, so no
//! dependence may run that way.
//!
//! This file says when interchange pays and when it is legal. `nest` tells the counting from the work, and `rewrite`
//! writes the counting anew round a copy of the work.

mod nest;
mod rewrite;

use rustc_hash::FxHashSet;
use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::{Edits, Layout, Op, Operand, Stmt, Var};

use self::nest::Nest;
use crate::induction::{Direction, LoopPair, Region, find_dependence, subscripts};
use crate::loop_parts::{by_depth, is_inside, latches, positions};
use crate::settings::Settings;
use crate::words;

/// A stride of this many cells misses the cache every time.
const MISSING_STRIDE: i128 = 64;
/// About how many statements the new counting adds.
const GROWTH: usize = 8;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut budget = settings.growth_budget;
    // The loops inside a nest that has changed wait for the next run.
    let mut replaced = FxHashSet::default();
    for inner in by_depth(facts) {
        let Some(outer) = facts.loops().parent(inner) else {
            continue;
        };
        if replaced.contains(&outer) {
            replaced.insert(inner);
            continue;
        }
        let Some(nest) = Nest::new(facts, outer, inner) else {
            continue;
        };
        let pays = cache_cost(&nest, outer) < cache_cost(&nest, inner);
        if !pays {
            continue;
        }
        if let Err(why) = check_legal(&nest) {
            edits.held_back(nest.inner.test, || {
                format!("the loops cannot change places: {why}")
            });
            continue;
        }
        if budget >= GROWTH {
            budget -= GROWTH;
            replaced.insert(inner);
            rewrite::interchange(&nest, edits);
        }
    }
}

/// Profit: how far the body's loads and stores would move from one iteration to the next, with this loop innermost.
fn cache_cost(nest: &Nest, innermost: Loop) -> i128 {
    let facts = nest.facts;
    let mut cost = 0;
    for at in positions(facts, nest.inner.lp) {
        if facts.proc.code[at].cell().is_none() {
            continue;
        }
        let subscripts = subscripts(facts, nest.outer.lp, at);
        // Only one subscript goes along memory. A step in any other is taken to miss.
        let contiguous = if facts.header.assume.layout == Layout::Column {
            0
        } else {
            subscripts.len() - 1
        };
        let mut distance = 0;
        for (index, subscript) in subscripts.iter().enumerate() {
            let stride = subscript.as_ref().map_or(MISSING_STRIDE, |subscript| {
                subscript.stride(innermost).abs()
            });
            distance += if index == contiguous {
                stride
            } else {
                stride * MISSING_STRIDE
            };
        }
        cost += distance.min(MISSING_STRIDE);
    }
    cost
}

/// The error says why interchanging might change the meaning.
fn check_legal(nest: &Nest) -> Result<(), String> {
    let Nest {
        facts,
        outer,
        inner,
        ..
    } = nest;
    let mut work = positions(facts, outer.lp).filter(|&at| nest.is_work(at));
    if let Some(at) = work.find(|&at| !is_perfectly_nested(nest, at)) {
        return Err(format!(
            "the nest is not perfect, because of the statement on {}",
            words::line(facts, at)
        ));
    }
    if !is_rectangular(nest) {
        return Err("the range of the inner loop changes".into());
    }
    let header = facts.loops().header(inner.lp);
    let body = Region::new(facts, Some(header), facts.loops().blocks(inner.lp), |at| {
        nest.is_work(at)
    })
    .map_err(|at| {
        format!(
            "the statement on {} may touch anything",
            words::line(facts, at)
        )
    })?;
    if reorders_effects(nest, &body) {
        return Err("its output or its failure would come in another order".into());
    }
    if let Some(var) = order_dependent_scalar(nest, &body) {
        return Err(format!(
            "{} depends on the order of the iterations",
            words::operand(facts, var)
        ));
    }
    // `a[i, j] = a[i - 1, j + 1]` would read a cell that has not been stored yet.
    let vector = [
        LoopPair {
            first: outer.lp,
            second: outer.lp,
            direction: Direction::Earlier,
        },
        LoopPair {
            first: inner.lp,
            second: inner.lp,
            direction: Direction::Later,
        },
    ];
    if let Some(cells) = find_dependence(facts, &vector, &body, &body) {
        let [one, other] = cells.map(|at| words::cell(facts, at));
        return Err(format!(
            "{one} may be {other} of an iteration that is later in one loop and earlier in the other"
        ));
    }
    Ok(())
}

/// Whether a statement of the work runs once for each pair of counters, and sees nothing else of the counting.
fn is_perfectly_nested(nest: &Nest, at: usize) -> bool {
    let facts = nest.facts;
    if !is_inside(facts, nest.inner.lp, at) {
        return false;
    }
    // Each test stands before all the work with the counter as it is, or after all of it with the counter stepped.
    for counted in [&nest.outer, &nest.inner] {
        let offset = if facts.precedes(counted.test, at) {
            0
        } else {
            counted.counter.step
        };
        if counted.offset != offset {
            return false;
        }
    }
    !facts
        .ssa()
        .uses(at)
        .iter()
        .flatten()
        .any(|&value| is_part_of_counting(nest, value))
}

/// Whether a value arises in the counting that is written anew: any but the counters at their headers.
fn is_part_of_counting(nest: &Nest, value: Val) -> bool {
    let ssa = nest.facts.ssa();
    if value == nest.outer.counter.phi || value == nest.inner.counter.phi {
        return false;
    }
    ssa.var(value).is_some_and(|var| nest.is_counter(var))
        || ssa
            .assigned_at(value)
            .is_some_and(|at| nest.is_counting(at))
}

/// `for (j = i; j < n; j++)` cannot go outside the loop over `i`.
fn is_rectangular(nest: &Nest) -> bool {
    let bound = nest.inner.bound.clone().within(nest.facts, nest.outer.lp);
    nest.inner_start().is_some() && bound.is_invariant(nest.facts, nest.outer.lp)
}

/// Output would change its order. A trap is the same in any order, unless a loop without end could now come first.
fn reorders_effects(nest: &Nest, body: &Region) -> bool {
    if body.io {
        return true;
    }
    let terminates =
        || !body.may_loop && nest.outer.terminates(nest.facts) && nest.inner.terminates(nest.facts);
    body.may_trap && !terminates()
}

fn order_dependent_scalar(nest: &Nest, body: &Region) -> Option<Var> {
    let facts = nest.facts;
    if let Some(&var) = body
        .written
        .iter()
        .find(|&&var| !may_assign_in_any_order(nest, body, var))
    {
        return Some(var);
    }
    let counting = positions(facts, nest.outer.lp).filter(|&at| nest.is_counting(at));
    counting
        .filter_map(|at| facts.proc.code[at].dest)
        .find(|&var| !may_count_anew(nest, body, var))
}

/// Whether a variable that the work assigns comes out the same in either order.
fn may_assign_in_any_order(nest: &Nest, body: &Region, var: Var) -> bool {
    let facts = nest.facts;
    let ssa = facts.ssa();
    if nest.is_counter(var) {
        return false;
    }
    // `s = s * 10 + j` carries a value from one iteration to the next.
    if body.exposed.contains(&var) {
        return is_reduction(nest, var);
    }
    // `if (a[j, k]) x = j` keeps the last match. But the very last iteration is the last in either order.
    let is_always_assigned = latches(facts, nest.inner.lp)
        .all(|latch| body.always_assigns(facts, ssa.value_at(var, ssa.end_of(latch))));
    is_always_assigned || !nest.outer.is_live_after(facts, var)
}

/// Whether nothing notices that a variable of the counting is assigned at other times, or not at all.
fn may_count_anew(nest: &Nest, body: &Region, var: Var) -> bool {
    let facts = nest.facts;
    if nest.is_counter(var) {
        let has_aliases = facts.escapes().in_memory(var) || facts.escapes().is_bound(var);
        if has_aliases || nest.outer.counter.var == nest.inner.counter.var {
            return false;
        }
        return !nest.outer.is_live_after(facts, var) || nest.ends_as_tested(var);
    }
    !body.exposed.contains(&var) && !nest.outer.is_live_after(facts, var)
}

/// Whether the body only accumulates into a variable, by one operation that takes its terms in any order.
fn is_reduction(nest: &Nest, var: Var) -> bool {
    let facts = nest.facts;
    let code = positions(facts, nest.inner.lp).map(|at| &facts.proc.code[at]);
    let mentions = code.filter(|stmt| stmt.vars().any(|named| named == var));
    let mut ops = mentions.map(|stmt| accumulation(facts, stmt, var));
    let Some(Some(first)) = ops.next() else {
        return false;
    };
    ops.all(|op| op == Some(first))
}

/// The operation of `var = var op term`, if that is associative and commutative. Subtracting a term counts as adding.
fn accumulation(facts: &Facts, stmt: &Stmt, var: Var) -> Option<Op> {
    let accumulator = Operand::Var(var);
    let [left, right] = stmt.args[..] else {
        return None;
    };
    if stmt.dest != Some(var) || (left == accumulator) == (right == accumulator) {
        return None;
    }
    let converts = stmt.ty.is_float() != facts.proc.vars[var].ty.is_float();
    let rounds = stmt.ty.is_float() && !facts.header.assume.fast_math;
    if converts || rounds {
        return None;
    }
    match stmt.op {
        Op::Sub if left == accumulator => Some(Op::Add),
        Op::Add | Op::Mul | Op::Min | Op::Max | Op::And | Op::Or | Op::Xor => Some(stmt.op),
        _ => None,
    }
}
