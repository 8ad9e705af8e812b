//! Code sinking: move a computation down to the one branch that uses it, or out of the bottom of a loop.
//!
//! ```text
//! t1 = a * b                  if c goto L1
//! if c goto L1          =>    t1 = a * b
//! print t1                    print t1
//! ```
//!
//! Its operands must still be there. It never goes into a loop, and never to a place that was sure to follow. Under
//! `-O3` it also goes onto the one edge into a join that needs it, and down its block to a copy of its result, which
//! `coalesce` can then remove.

use tac_blocks::Block;
use tac_flow::{Facts, Point, User, Val};
use tac_ir::{Edits, Op};

use super::copy_prop::copied;
use crate::edge_insertions::{EdgeInsertions, needs_jump};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

/// How many users, and how many dominators of them, are looked at.
const REACH: usize = 32;

/// Where a statement goes.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start(Block),
    Edge(Block, Block),
    /// Before the statement at this position, in its own block.
    Before(usize),
}

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let is_thorough = matches!(settings.goal, Goal::Speed | Goal::Named);
    if facts.cfg().blocks().len() < 2 && !is_thorough {
        return;
    }
    // Users come first, so that what a sunk statement needs can follow it.
    let mut sunk_to: Vec<Option<Place>> = vec![None; facts.proc.code.len()];
    for at in facts
        .dominators()
        .preorder()
        .iter()
        .rev()
        .flat_map(|&block| facts.cfg().range(block).rev())
    {
        let Some(value) = movable(facts, at) else {
            continue;
        };
        sunk_to[at] = match is_thorough {
            true => only_edge(facts, at, value, &sunk_to)
                .or_else(|| only_branch(facts, at, value, &sunk_to, true))
                .or_else(|| first_copy(facts, at, value, &sunk_to)),
            false => only_branch(facts, at, value, &sunk_to, false),
        };
    }
    let mut insertions = EdgeInsertions::default();
    for (at, stmt) in facts.statements() {
        let Some(place) = sunk_to[at] else { continue };
        let first = match place {
            Place::Start(block) | Place::Edge(_, block) => facts.cfg().range(block).start,
            Place::Before(copy) => copy,
        };
        let mut change = edits.change(at, || {
            format!(
                "its result is needed only from {} on",
                words::line(facts, first)
            )
        });
        match place {
            Place::Edge(from, to) => {
                insertions.on_edge((from, to), change.delete(at).id(), stmt.clone())
            }
            _ => _ = change.delete(at).insert_before(first, stmt.clone()),
        }
    }
    insertions.finish(facts, edits);
}

/// The value of a statement that does nothing but compute it, for a few users.
fn movable(facts: &Facts, at: usize) -> Option<Val> {
    let stmt = &facts.proc.code[at];
    let computes = (stmt.op.is_operator() || stmt.op == Op::Load) && !facts.is_volatile(stmt);
    let value = facts.ssa().def_at(at).filter(|_| computes)?;
    (facts.escapes().is_private(stmt.dest?) && (1..=REACH).contains(&facts.users()[value].len()))
        .then_some(value)
}

/// Whether a statement would compute the same at a later point.
fn is_ready(facts: &Facts, at: usize, point: Point) -> bool {
    let ssa = facts.ssa();
    ssa.uses(at)
        .iter()
        .flatten()
        .all(|&operand| ssa.holds(operand, point))
        && ssa
            .cells_at(at)
            .is_none_or(|cells| ssa.version(cells, point) == Some(cells))
}

/// The edge out of a branch on which all the users are, if a statement runs less often there.
fn only_edge(facts: &Facts, at: usize, value: Val, sunk_to: &[Option<Place>]) -> Option<Place> {
    let (cfg, loops, home) = (facts.cfg(), facts.loops(), facts.cfg().block_of(at));
    let mut places = facts.users()[value].iter().map(|&user| match user {
        User::Stmt(user) => sunk_to[user as usize],
        User::Phi(phi, pred) => Some(Place::Edge(pred, facts.ssa().block(phi))),
        User::Exit => None,
    });
    let place @ Place::Edge(from, to) = places.next()?? else {
        return None;
    };
    let leaves_loop = loops
        .innermost(from)
        .is_some_and(|l| !loops.contains(l, to));
    // Code on an edge into a loop, or round it, would stand in the way of the loop's constants and its test.
    let is_free = loops.headed_by(to).is_none() && !needs_jump(facts, (from, to));
    (places.all(|other| other == Some(place))
        && cfg.succs(from).len() > 1
        && to != cfg.exit()
        && loops
            .innermost(from)
            .is_none_or(|l| loops.contains(l, home))
        && (leaves_loop || is_free)
        && is_ready(facts, at, facts.ssa().end_of(from)))
    .then_some(place)
}

/// The first user, if that is a copy further down the block, whose destination is still in use on the way.
fn first_copy(facts: &Facts, at: usize, value: Val, sunk_to: &[Option<Place>]) -> Option<Place> {
    let (code, end) = (
        &facts.proc.code,
        facts.cfg().range(facts.cfg().block_of(at)).end,
    );
    let copy = (at + 1..end)
        .take(REACH)
        .find(|&next| facts.ssa().uses(next).contains(&Some(value)))?;
    let is_in_use = code[at + 1..copy]
        .iter()
        .any(|stmt| stmt.uses().any(|var| Some(var) == code[copy].dest));
    (copied(facts, copy).is_some()
        && sunk_to[copy].is_none()
        && is_in_use
        && is_ready(facts, at, facts.ssa().before(copy)))
    .then_some(Place::Before(copy))
}

/// A block that dominates all the users, and may not run. A join's use counts only if `past_joins` is set.
fn only_branch(
    facts: &Facts,
    at: usize,
    value: Val,
    sunk_to: &[Option<Place>],
    past_joins: bool,
) -> Option<Place> {
    let (cfg, ssa, dominators, loops) =
        (facts.cfg(), facts.ssa(), facts.dominators(), facts.loops());
    let (home, mut lowest) = (cfg.block_of(at), None);
    for &user in &facts.users()[value] {
        let block = match user {
            User::Stmt(user) => match sunk_to[user as usize] {
                Some(Place::Start(block) | Place::Edge(block, _)) => block,
                Some(Place::Before(_)) | None => cfg.block_of(user as usize),
            },
            User::Phi(_, pred) if past_joins => pred,
            User::Phi(..) | User::Exit => return None,
        };
        let above = std::iter::successors(Some(lowest.unwrap_or(block)), |&block| {
            dominators.idom(block)
        });
        lowest = Some(
            above
                .take(REACH)
                .find(|&above| dominators.dominates(above, block))
                .filter(|&above| above != home)?,
        );
    }
    let is_in_no_other_loop = |block| {
        loops
            .innermost(block)
            .is_none_or(|l| loops.contains(l, home))
    };
    let above = std::iter::successors(lowest, |&block| dominators.idom(block))
        .take(REACH)
        .take_while(|&block| block != home);
    let mut places = above
        .filter(|&block| is_in_no_other_loop(block) && is_ready(facts, at, ssa.start_of(block)));
    // A block that only a branch leads to may not run. A join, as a rule, is where the ways have met again.
    places
        .find(|&block| {
            ssa.preds(block).len() == 1 && !must_execute(facts, home, cfg.range(block).start)
        })
        .map(Place::Start)
}
