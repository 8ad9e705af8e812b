//! Symbolic execution: runs both programs on unknown inputs, and says in a formula when they differ.
//!
//! `value` and `operators` are the twin of the evaluator, and `memory` and `state` hold what a run has computed.
//! `executor`, `statements`, `calls` and `missing` are the twin of the interpreter, and `control` orders the paths.

mod calls;
mod control;
mod executor;
mod memory;
mod missing;
#[cfg(test)]
mod operator_tests;
mod operators;
mod state;
mod statements;
mod value;

use std::collections::BTreeMap;
use std::time::Instant;

use indexmap::IndexSet;
use tac_ir::{Kind, Name};

use self::executor::{Executor, Home};
use self::memory::{Cells, Object};
pub(crate) use self::missing::RUNS;
pub(crate) use self::state::Gap;
use self::state::State;
use self::value::{Symbolic, Tag};
use crate::formula::{Head, Term, Terms, Unknown};
use crate::judge::MODEST;
use crate::pair::{Pair, result_of};

/// How far to follow the programs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    /// How often a loop goes round, or a procedure calls itself, when the input decides that.
    pub rounds: u32,
    /// How much [work](Terms::work) each program may take.
    pub work: u64,
    pub watches_overflow: bool,
}

/// What is to be asked about a pair of programs.
pub(crate) struct Encoding {
    pub terms: Terms,
    /// Both are followed to their ends, and they differ.
    pub differs: Term,
    /// For each gap, that one of them comes to it.
    pub gaps: Vec<(Gap, Term)>,
    /// The first runs to its end without a trap and has something to show, on an input that the assumptions allow.
    pub ends_normally: Term,
}

/// How one program ends.
struct Ending {
    state: State,
    objects: BTreeMap<i64, Object>,
    /// For each live name, its slot if it is not in memory.
    slots: Vec<Option<usize>>,
    domain: Vec<Term>,
}

/// There is none if the deadline comes first.
pub(crate) fn encode(pair: &Pair, bound: Bound, deadline: Instant) -> Option<Encoding> {
    let (mut terms, mut texts) = (Terms::until(deadline), IndexSet::new());
    let endings = [0, 1].map(|side| {
        let (executor, state) = Executor::run(&mut terms, &mut texts, pair, side, bound);
        let slot = |name| {
            if let Home::Slot(slot) = executor.globals[name] {
                Some(slot)
            } else {
                None
            }
        };
        Ending {
            state,
            slots: pair.live_out().iter().map(slot).collect(),
            objects: executor.objects,
            domain: executor.domain,
        }
    });
    if terms.is_late() {
        return None;
    }
    let [before, after] = [&endings[0].state, &endings[1].state];
    let is_large = some_input_is_large(&mut terms, after.wrapped);
    let excused = terms.and(after.wrapped, is_large);
    let (legal, wrapped) = (
        terms.all(endings[0].domain.iter().copied()),
        terms.or(before.wrapped, excused),
    );
    let allowed = terms.unless(legal, wrapped);
    let gaps = Gap::ALL.map(|gap| {
        let either = terms.or(before.gaps[gap as usize], after.gaps[gap as usize]);
        (gap, terms.and(allowed, either))
    });
    let some_gap = terms.any(before.gaps.into_iter().chain(after.gaps));
    let followed = terms.unless(allowed, some_gap);
    let differs = differs(&mut terms, pair, &endings);
    let shows_nothing = [
        terms.bool(pair.live_out().is_empty()),
        terms.is(before.output.length, 0),
        before.result.is(&mut terms, Tag::Nothing),
    ];
    let shows_nothing = terms.all(shows_nothing);
    let is_in_vain = terms.or(before.trapped, shows_nothing);
    let encoding = Encoding {
        differs: terms.and(followed, differs),
        gaps: gaps.into(),
        ends_normally: terms.unless(followed, is_in_vain),
        terms,
    };
    (!encoding.terms.is_late()).then_some(encoding)
}

/// Whether one of the inputs that a formula depends on is beyond [`MODEST`].
fn some_input_is_large(terms: &mut Terms, formula: Term) -> Term {
    let is_input = |&part: &Term| {
        matches!(
            terms.node(part).head,
            Head::Unknown(
                Unknown::Initial(_) | Unknown::Input | Unknown::Returned(_) | Unknown::Left(_),
                _
            )
        )
    };
    let inputs: Vec<_> = terms.parts(formula).into_iter().filter(is_input).collect();
    let [least, greatest] = [-MODEST, MODEST].map(|bound| terms.int(bound));
    let mut beyond = Vec::new();
    for input in inputs {
        let number = Symbolic::number(terms, input).as_int(terms);
        beyond.extend([terms.less(number, least), terms.less(greatest, number)]);
    }
    terms.any(beyond)
}

/// Where the first traps, the second has only to print what the first had printed. Elsewhere all has to be the same.
fn differs(terms: &mut Terms, pair: &Pair, endings: &[Ending; 2]) -> Term {
    let [before, after] = [&endings[0].state, &endings[1].state];
    let mut at_the_end = vec![after.trapped, before.result.differs(terms, after.result)];
    let stops_sooner = terms.less(after.printed_before_trap, before.printed_before_trap);
    let mut at_a_trap = vec![terms.and(after.trapped, stops_sooner)];
    for position in 0..before.output.longest().max(after.output.longest()) {
        let [one, other] = [before, after].map(|state| state.output.word(terms, position));
        let (differs, position) = (one.differs(terms, other), terms.int(position as i64));
        let was_printed = terms.less(position, before.printed_before_trap);
        at_the_end.push(differs);
        at_a_trap.push(terms.and(was_printed, differs));
    }
    for (index, name) in pair.live_out().iter().enumerate() {
        let (number, [one, other]) = (pair.object_number(name), &pair.globals[name].info);
        let shape = |info: &Option<tac_ir::VarInfo>| {
            info.as_ref()
                .map(|info| (info.kind == Kind::Array, info.ty.is_float()))
        };
        at_the_end.push(
            match (
                endings.each_ref().map(|ending| ending.slots[index]),
                before.objects.get(&number),
            ) {
                ([Some(one), Some(other)], _) => {
                    before.slots[one].differs(terms, after.slots[other])
                }
                (_, Some(cells))
                    if shape(one) == shape(other) && after.objects.contains_key(&number) =>
                {
                    Cells::differ(
                        terms,
                        endings.each_ref().map(|ending| &ending.objects[&number]),
                        [cells, &after.objects[&number]],
                    )
                }
                _ => terms.bool(true),
            },
        );
    }
    let (at_a_trap, at_the_end) = (terms.any(at_a_trap), terms.any(at_the_end));
    // When both have the same traps, this leaves nothing to ask.
    let at_the_end = terms.unless(at_the_end, before.trapped);
    let at_a_trap = terms.and(at_a_trap, before.trapped);
    terms.or(at_a_trap, at_the_end)
}

/// An input that the first program follows as a pointer, and that is not yet known to be one.
pub(crate) fn next_pointer(pair: &Pair) -> Option<Name> {
    let (mut terms, mut texts) = (Terms::default(), IndexSet::new());
    let bound = Bound {
        rounds: 2,
        work: 500_000,
        watches_overflow: false,
    };
    let followed = Executor::run(&mut terms, &mut texts, pair, 0, bound)
        .0
        .followed;
    let names = followed.into_iter().map(|term| {
        let bases = terms.bases(term).into_iter();
        let name = |base: &Unknown| match base {
            Unknown::Initial(name) => Some(name.clone()),
            Unknown::Left(number) => pair.object_name(*number).cloned(),
            Unknown::Returned(callee) => Some(result_of(callee)),
            _ => None,
        };
        bases.filter_map(name).collect::<Vec<_>>()
    });
    // Of `p + i`, either could be the pointer. What is followed on its own is the better guess.
    let unexplained = names.filter(|names| {
        !names.is_empty() && !names.iter().any(|name| pair.pointers.contains(name))
    });
    let names = unexplained.min_by_key(Vec::len)?;
    names
        .into_iter()
        .max_by_key(|name| (*name == pair.outside, name.clone()))
}
