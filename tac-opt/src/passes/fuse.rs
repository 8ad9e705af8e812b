//! Loop fusion, or jamming: make one loop of two neighbours that run equally often.
//!
//! ```text
//!     j = 1                       j = 1
//! L1: a[j] = 0                L1: a[j] = 0
//!     j = j + 1                   b[j] = 5
//!     if j <= 100 goto L1   =>    j = j + 1
//!     j = 1                       if j <= 100 goto L1
//! L2: b[j] = 5
//!     j = j + 1
//!     if j <= 100 goto L2
//! ```
//!
//! An iteration of the second loop then runs before the later ones of the first, so it must not depend on those. Each
//! loop is cut in two halves at its test. The result runs both first halves, the second test, and both second halves.
//!
//! This file says when that is legal. `neighbours` finds the pairs, and `rewrite` writes the new loop.

mod neighbours;
mod rewrite;

use rustc_hash::FxHashSet;
use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Edits, Var};

use self::neighbours::Neighbours;
use crate::induction::{Counted, Direction, LoopPair, Region, find_dependence};
use crate::loop_parts::{by_depth, latches};
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    // A fused loop, and those inside it, wait for the next run.
    let mut replaced = FxHashSet::default();
    for lp in by_depth(facts) {
        if facts
            .loops()
            .parent(lp)
            .is_some_and(|outer| replaced.contains(&outer))
        {
            replaced.insert(lp);
        }
        if replaced.contains(&lp) {
            continue;
        }
        let Some(pair) = Neighbours::ending_with(facts, lp) else {
            continue;
        };
        if replaced.contains(&pair.first.lp) {
            continue;
        }
        if let Err(why) = check_legal(&pair) {
            edits.held_back(pair.second.test, || {
                format!("this loop cannot join the one before it: {why}")
            });
            continue;
        }
        if settings.goal == Goal::Named || pays(&pair) {
            replaced.extend([pair.first.lp, lp]);
            rewrite::fuse(&pair, edits);
        }
    }
}

/// Profit: not if the loops count in one variable, and the fused loop would need a second.
fn pays(pair: &Neighbours) -> bool {
    !pair.share_counter() || pair.redundant_increment().is_some()
}

/// What a loop does up to its test, and what it does after that.
struct Halves {
    before: Region,
    after: Region,
}

/// The error says why fusing might change the meaning.
fn check_legal(pair: &Neighbours) -> Result<(), String> {
    let facts = pair.facts;
    if !run_equally_often(facts, &pair.first, &pair.second) {
        return Err("the two may not run equally often".into());
    }
    let first = halves(facts, &pair.first)?;
    let between = region(facts, None, &pair.between)?;
    let second = halves(facts, &pair.second)?;
    if !may_move_in_front(pair, &between, &first) {
        return Err("the statements between them cannot move out of the way".into());
    }
    // Each half of the second loop overtakes the later iterations of each half of the first. Its first half also
    // overtakes the first loop's second half of the same iteration.
    for (one, other, overtaken) in [
        (&first.before, &second.before, Direction::Later),
        (&first.before, &second.after, Direction::Later),
        (&first.after, &second.before, Direction::NotEarlier),
        (&first.after, &second.after, Direction::Later),
    ] {
        for var in shared_scalars(pair, one, other) {
            // Both loops may use a name as scratch, provided that neither reads what the other left in it.
            let is_read = one.exposed.contains(&var) || other.exposed.contains(&var);
            if is_read || !keeps_last_value(pair, &first, &second, var) {
                return Err(format!("both use {}", words::operand(facts, var)));
            }
        }
        check_effects(pair, one, other)?;
        check_cells(pair, one, other, overtaken)?;
    }
    Ok(())
}

fn run_equally_often(facts: &Facts, first: &Counted, second: &Counted) -> bool {
    if first
        .trip_count(facts)
        .is_some_and(|trips| second.trip_count(facts) == Some(trips))
    {
        return true;
    }
    let Some(start) = first.first_tested(facts) else {
        return false;
    };
    second.first_tested(facts) == Some(start)
        && first.counter.step == second.counter.step
        && first.relation == second.relation
        && first.bound.clone().expanded(facts) == second.bound.clone().expanded(facts)
}

fn region(facts: &Facts, header: Option<Block>, blocks: &[Block]) -> Result<Region, String> {
    Region::new(facts, header, blocks, |_| true).map_err(|at| {
        format!(
            "the statement on {} may touch what the other loop does",
            words::line(facts, at)
        )
    })
}

fn halves(facts: &Facts, counted: &Counted) -> Result<Halves, String> {
    let header = Some(facts.loops().header(counted.lp));
    let [before, after] = counted.halves(facts);
    Ok(Halves {
        before: region(facts, header, &before)?,
        after: region(facts, header, &after)?,
    })
}

/// Whether the code between the loops may run before the first. `x = s` may not, if that loop adds up `s`.
fn may_move_in_front(pair: &Neighbours, between: &Region, first: &Halves) -> bool {
    if !between.accesses.is_empty() || between.io || between.may_trap || between.may_loop {
        return false;
    }
    if between.exposed.contains(&pair.first.counter.var) {
        return false;
    }
    // A counter that both loops have is renamed in the first, so the second must not get its start from there.
    if pair.share_counter() && !between.always_assigns(pair.facts, pair.second.counter.start) {
        return false;
    }
    [&first.before, &first.after]
        .iter()
        .all(|half| shared_scalars(pair, half, between).next().is_none())
}

/// The scalars that one region assigns and the other mentions. A counter that both loops have is renamed if need be.
fn shared_scalars<'a>(
    pair: &'a Neighbours,
    one: &'a Region,
    other: &'a Region,
) -> impl Iterator<Item = Var> + 'a {
    let written_by_one = one
        .written
        .iter()
        .filter(|&var| other.written.contains(var) || other.exposed.contains(var));
    let read_by_one = one.exposed.intersection(&other.written);
    let is_shared_counter = |var: Var| pair.share_counter() && var == pair.first.counter.var;
    written_by_one
        .chain(read_by_one)
        .copied()
        .filter(move |&var| !is_shared_counter(var))
}

/// Whether a variable that both loops assign ends as it did. With `if c then x = 2` in the second loop, a later `x = 1`
/// of the first would now win. So the second has to make the last assignment, unless nothing reads the result.
fn keeps_last_value(pair: &Neighbours, first: &Halves, second: &Halves, var: Var) -> bool {
    let facts = pair.facts;
    let ssa = facts.ssa();
    if !pair.second.is_live_after(facts, var) {
        return true;
    }
    if second
        .before
        .always_assigns(facts, ssa.value_at(var, ssa.before(pair.second.test)))
    {
        return true;
    }
    // The first halves run once more than the second halves.
    if first.before.written.contains(&var) {
        return false;
    }
    latches(facts, pair.second.lp).all(|latch| {
        second
            .after
            .always_assigns(facts, ssa.value_at(var, ssa.end_of(latch)))
    })
}

/// Output, traps and endless loops have to come in the same order.
fn check_effects(pair: &Neighbours, first: &Region, second: &Region) -> Result<(), String> {
    if first.io && second.io {
        return Err("their input and output would mix".into());
    }
    if first.io && (second.may_trap || second.may_loop) {
        return Err("it may fail before the first has printed all".into());
    }
    let first_may_loop = first.may_loop || !pair.first.terminates(pair.facts);
    if first_may_loop && (second.io || second.may_trap) {
        return Err("the first may never end".into());
    }
    Ok(())
}

/// A second loop that reads `a[j + 1]` would get there before the first has stored it.
fn check_cells(
    pair: &Neighbours,
    first: &Region,
    second: &Region,
    direction: Direction,
) -> Result<(), String> {
    let vector = [LoopPair {
        first: pair.first.lp,
        second: pair.second.lp,
        direction,
    }];
    let Some(cells) = find_dependence(pair.facts, &vector, first, second) else {
        return Ok(());
    };
    let [one, other] = cells.map(|at| words::cell(pair.facts, at));
    Err(format!("{other} may be {one} of a later iteration"))
}
