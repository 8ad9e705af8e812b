//! Loop unrolling: put several iterations of a counted loop in one, so that they share a test.
//!
//! ```text
//!     i = 0                       i = 0
//! L1: call f(i)               L1: call f(i)
//!     i = i + 1         =>        t1 = i + 1
//!     if i < 100 goto L1          call f(t1)
//!                                 i = i + 2
//!                                 if i < 100 goto L1
//! ```
//!
//! With a constant trip count it is known which copy's test will leave, and the others go. A short loop goes altogether.
//! With an unknown count the copies run while all their tests would stay, and the old loop does the remainder; that is
//! in `remainder`. `steps` lets the copies share one step of the counter.

mod remainder;
mod steps;

use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Item};

use self::remainder::unroll_with_remainder;
use self::steps::Steps;
use crate::duplicate::{Ending, Spot, copy_iteration, from_header, replace, size, spot_after};
use crate::induction::Counted;
use crate::loop_parts::header_start;
use crate::settings::{Goal, Settings};
use crate::words;

const DEFAULT_FACTOR: u64 = 4;
/// About how many statements it takes to test whether enough iterations remain.
const LOOK_AHEAD_SIZE: usize = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut budget = settings.growth_budget;
    for lp in inner_loops_by_worth(facts) {
        let Some(counted) = Counted::of(facts, lp) else {
            edits.held_back(header_start(facts, lp), || {
                "no test in this loop compares a counter with a fixed bound".into()
            });
            continue;
        };
        let body_size = size(facts, facts.loops().blocks(lp));
        let trip_count = counted.trip_count(facts);
        let Some(copies) = number_of_copies(settings, body_size, trip_count) else {
            continue;
        };
        let growth = match trip_count {
            Some(_) => (copies as usize - 1) * body_size,
            None => copies as usize * body_size + LOOK_AHEAD_SIZE,
        };
        if growth > budget {
            edits.held_back(counted.test, || {
                "unrolling the loop would copy too much code".into()
            });
            continue;
        }
        let steps = Steps::new(facts, settings, &counted);
        let items = match trip_count {
            Some(trips) => Some(unroll_exactly(facts, edits, &counted, steps, copies, trips)),
            None => unroll_with_remainder(facts, edits, &counted, steps, copies),
        };
        let Some(items) = items else { continue };
        budget -= growth;
        let mut change = edits.change(counted.test, || reason(facts, lp, copies, trip_count));
        replace(facts, &mut change, &from_header(facts, lp), items);
    }
}

/// The growth budget goes first to the loops that run most often for their size.
fn inner_loops_by_worth(facts: &Facts) -> Vec<Loop> {
    let loops = facts.loops();
    let worth =
        |lp: Loop| facts.frequencies().of(loops.header(lp)) / size(facts, loops.blocks(lp)) as f64;
    let mut inner: Vec<_> = loops.iter().filter(|&lp| loops.is_inner(lp)).collect();
    inner.sort_by(|&one, &other| worth(other).total_cmp(&worth(one)));
    inner
}

/// Profit: how many copies to make of a body, if any.
fn number_of_copies(settings: &Settings, body_size: usize, trip_count: Option<u64>) -> Option<u64> {
    // The most statements in a loop that is written out in full, and in a body that is repeated.
    let (max_in_full, max_repeated) = match settings.goal {
        Goal::Named => (128, usize::MAX),
        Goal::Speed => (160, 12),
        Goal::Balanced => (24, 0),
        Goal::Size => (0, 0),
    };
    // The test runs once more than it stays, and each run of it needs a copy.
    let in_full = trip_count.map(|trips| trips.saturating_add(1));
    let capped = |factor: u64| in_full.map_or(factor, |in_full| in_full.min(factor));
    if let Some(factor) = settings.unroll_factor {
        return (factor > 1).then(|| capped(factor.into()));
    }
    if let Some(copies) = in_full
        && (copies == 1 || copies.saturating_mul(body_size as u64) <= max_in_full)
    {
        return Some(copies);
    }
    (body_size <= max_repeated).then(|| capped(DEFAULT_FACTOR))
}

/// The copies of a loop whose test stays a known number of times. Only one copy's test can be the one that leaves.
fn unroll_exactly(
    facts: &Facts,
    edits: &mut Edits,
    counted: &Counted,
    mut steps: Steps,
    copies: u64,
    trips: u64,
) -> Vec<Item> {
    let labels: Vec<_> = (0..copies).map(|_| edits.label()).collect();
    let after_loop = spot_after(facts, &from_header(facts, counted.lp));
    let leaving_copy = trips % copies;
    let mut items = Vec::new();
    for copy in 0..copies {
        let is_last = copy + 1 == copies;
        let onward = Spot::Label(labels[((copy + 1) % copies) as usize]);
        let next = if is_last { after_loop } else { onward };
        let ending = |ending: Ending| {
            if copy != leaving_copy {
                counted.staying(ending)
            } else if trips < copies {
                counted.leaving(ending)
            } else {
                ending
            }
        };
        // The counter has to be up to date at the test that is kept, and on the way back to the first copy.
        let catches_up = steps.next_test(copy) == leaving_copy || is_last;
        let rewrite = steps.next_copy(edits, catches_up);
        items.push(labels[copy as usize].into());
        items.extend(copy_iteration(
            facts,
            edits,
            counted.lp,
            onward,
            Some(next),
            ending,
            rewrite,
        ));
    }
    items
}

fn reason(facts: &Facts, lp: Loop, copies: u64, trip_count: Option<u64>) -> String {
    let the_loop = words::the_loop(facts, lp);
    match trip_count {
        Some(trips) if trips < copies => format!("{the_loop} is so short that it needs no test"),
        Some(_) => {
            format!("{the_loop} has a constant count, so {copies} iterations can share a test")
        }
        None => format!(
            "{the_loop} is counted, so {copies} iterations can share a test while that many remain"
        ),
    }
}
