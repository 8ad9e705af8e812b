//! Runs both programs on the same unknowns, and makes the formulas that the proof asks about.
//!
//! ```text
//! y = x / 4   and   y = x >> 2   =>   they differ if x / 4 != x >> 2
//! ```

use std::collections::BTreeMap;

use indexmap::IndexSet;
use tac_ir::{Kind, Name, VarInfo};

use super::executor::{Bound, Executor, Home, Uses};
use super::memory::{Cells, Object};
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::deadline::Deadline;
use crate::formula::{Head, Term, Terms, Unknown};
use crate::numbers::MODEST;
use crate::pair::{AFTER, BEFORE, Pair};

/// What is to be asked about a pair of programs.
pub(crate) struct Encoding {
    pub terms: Terms,
    /// Both are followed to their ends, and they differ.
    pub differs: Term,
    /// For each gap, that one of them comes to it.
    pub gaps: Vec<(Gap, Term)>,
    /// BEFORE runs to its end without a trap and has something to show, on an input that the assumptions allow.
    pub ends_normally: Term,
}

/// How one program ends.
struct Ending {
    state: State,
    objects: BTreeMap<i64, Object>,
    /// The live names that are not in memory, with their last values.
    live_values: BTreeMap<Name, Symbolic>,
    /// What is known of the inputs.
    domain: Vec<Term>,
}

/// There is none if the deadline comes first.
pub(crate) fn encode(pair: &Pair, bound: Bound, deadline: Deadline) -> Option<Encoding> {
    let mut terms = Terms::until(deadline);
    let mut texts = IndexSet::new();
    let before = run(&mut terms, &mut texts, pair, BEFORE, bound);
    let after = run(&mut terms, &mut texts, pair, AFTER, bound);
    if terms.is_late() {
        return None;
    }
    let allowed = is_allowed(&mut terms, &before, &after);
    let mut gaps = Vec::new();
    for gap in Gap::ALL {
        let either = terms.or(
            before.state.gaps[gap as usize],
            after.state.gaps[gap as usize],
        );
        gaps.push((gap, terms.and(allowed, either)));
    }
    let some_gap = terms.any(before.state.gaps.into_iter().chain(after.state.gaps));
    let followed = terms.unless(allowed, some_gap);
    let differs = differs(&mut terms, pair, &before, &after);
    let shows_nothing = shows_nothing(&mut terms, pair, &before.state);
    let is_in_vain = terms.or(before.state.trapped, shows_nothing);
    let differs = terms.and(followed, differs);
    let ends_normally = terms.unless(followed, is_in_vain);
    if terms.is_late() {
        return None;
    }
    Some(Encoding {
        terms,
        differs,
        gaps,
        ends_normally,
    })
}

/// What a short run of BEFORE does with its values, and the table that they are in.
pub(crate) fn uses_of_values(pair: &Pair) -> (Terms, Uses) {
    let mut terms = Terms::default();
    let mut texts = IndexSet::new();
    let bound = Bound {
        rounds: 2,
        work: 500_000,
        watches_overflow: false,
    };
    let (executor, _) = Executor::run(&mut terms, &mut texts, pair, BEFORE, bound);
    let uses = executor.uses;
    (terms, uses)
}

fn run(
    terms: &mut Terms,
    texts: &mut IndexSet<Name>,
    pair: &Pair,
    side: usize,
    bound: Bound,
) -> Ending {
    let (executor, state) = Executor::run(terms, texts, pair, side, bound);
    let mut live_values = BTreeMap::new();
    for name in pair.live_out() {
        if let Home::Slot(slot) = executor.globals[name] {
            live_values.insert(name.clone(), state.slots[slot]);
        }
    }
    Ending {
        state,
        live_values,
        objects: executor.objects,
        domain: executor.domain,
    }
}

/// That the input is one that the programs can be given, and keeps `--no-overflow` by the same rule as in a trial.
fn is_allowed(terms: &mut Terms, before: &Ending, after: &Ending) -> Term {
    let is_large = some_input_is_large(terms, after.state.wrapped);
    let after_is_excused = terms.and(after.state.wrapped, is_large);
    let is_legal = terms.all(before.domain.iter().copied());
    let overflows = terms.or(before.state.wrapped, after_is_excused);
    terms.unless(is_legal, overflows)
}

/// Whether one of the inputs that a formula depends on is beyond [`MODEST`].
pub(crate) fn some_input_is_large(terms: &mut Terms, formula: Term) -> Term {
    let least = terms.int(-MODEST);
    let greatest = terms.int(MODEST);
    let mut beyond = Vec::new();
    for part in terms.parts(formula) {
        let Head::Unknown(unknown, _) = &terms.node(part).head else {
            continue;
        };
        if matches!(
            unknown,
            Unknown::Initial(_) | Unknown::Input | Unknown::Returned(_) | Unknown::Left(_)
        ) {
            let number = Symbolic::number(terms, part).as_int(terms);
            beyond.push(terms.less(number, least));
            beyond.push(terms.less(greatest, number));
        }
    }
    terms.any(beyond)
}

fn shows_nothing(terms: &mut Terms, pair: &Pair, state: &State) -> Term {
    let has_no_live_names = terms.bool(pair.live_out().is_empty());
    let prints_nothing = terms.is(state.output.length, 0);
    let returns_nothing = state.result.is(terms, Tag::Nothing);
    terms.all([has_no_live_names, prints_nothing, returns_nothing])
}

/// Where BEFORE traps, AFTER has only to print what BEFORE had printed. Elsewhere all has to be the same.
fn differs(terms: &mut Terms, pair: &Pair, first: &Ending, second: &Ending) -> Term {
    let before = &first.state;
    let after = &second.state;
    // The ways to differ if BEFORE ends, and if it traps.
    let mut at_the_end = vec![after.trapped, before.result.differs(terms, after.result)];
    let stops_sooner = terms.less(after.printed_before_trap, before.printed_before_trap);
    let mut at_a_trap = vec![terms.and(after.trapped, stops_sooner)];
    for position in 0..before.output.longest().max(after.output.longest()) {
        let one = before.output.word(terms, position);
        let other = after.output.word(terms, position);
        let differs = one.differs(terms, other);
        let position = terms.int(position as i64);
        let was_printed = terms.less(position, before.printed_before_trap);
        at_the_end.push(differs);
        at_a_trap.push(terms.and(was_printed, differs));
    }
    for name in pair.live_out() {
        at_the_end.push(final_value_differs(terms, pair, name, first, second));
    }
    let at_a_trap = terms.any(at_a_trap);
    let at_the_end = terms.any(at_the_end);
    // When both have the same traps, this leaves nothing to ask.
    let at_the_end = terms.unless(at_the_end, before.trapped);
    let at_a_trap = terms.and(at_a_trap, before.trapped);
    terms.or(at_a_trap, at_the_end)
}

/// What cannot be compared, such as an array with a scalar, is taken to differ.
fn final_value_differs(
    terms: &mut Terms,
    pair: &Pair,
    name: &Name,
    before: &Ending,
    after: &Ending,
) -> Term {
    if let (Some(one), Some(&other)) = (before.live_values.get(name), after.live_values.get(name)) {
        return one.differs(terms, other);
    }
    let number = pair.object_number(name);
    let (Some(one), Some(other)) = (
        before.state.objects.get(&number),
        after.state.objects.get(&number),
    ) else {
        return terms.bool(true);
    };
    match &pair.globals[name].info {
        [Some(old), Some(new)] if have_same_shape(old, new) => {
            let objects = [&before.objects[&number], &after.objects[&number]];
            Cells::differ(terms, objects, [one, other], pair.rank)
        }
        _ => terms.bool(true),
    }
}

fn have_same_shape(one: &VarInfo, other: &VarInfo) -> bool {
    (one.kind == Kind::Array) == (other.kind == Kind::Array)
        && one.ty.is_float() == other.ty.is_float()
}
