//! The cells of one object.
//!
//! Only written cells are listed, each with the value that it has now: a store also updates every listed cell that
//! may be the same one. So the order of independent stores leaves no trace, and a load finds its store at once.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use tac_ir::{Holds, Name, Type};

use super::value::{Symbolic, Tag};
use crate::formula::{Sort, Term, Terms, Unknown};

/// The subscripts of a cell.
pub(crate) type Subscripts = SmallVec<[Term; 2]>;

/// The symbolic values that a variable or an object can hold.
pub(crate) trait Holding {
    /// What is held once a value has been assigned.
    fn fit(self, terms: &mut Terms, value: Symbolic) -> Symbolic;
    fn zero(self, terms: &mut Terms) -> Symbolic;
    /// A value of this type, of which nothing is known.
    fn unknown(self, terms: &mut Terms, unknown: Unknown, args: &[Term]) -> Symbolic;
}

impl Holding for Holds {
    fn fit(self, terms: &mut Terms, value: Symbolic) -> Symbolic {
        match self {
            Self::Anything => value,
            Self::Floats => value.convert(terms, Type::FLOAT),
            Self::Ints => value.convert(terms, Type::INT),
        }
    }

    fn zero(self, terms: &mut Terms) -> Symbolic {
        let tag = match self {
            Self::Floats => Tag::Float,
            Self::Ints | Self::Anything => Tag::Int,
        };
        Symbolic::tagged(terms, tag, 0)
    }

    fn unknown(self, terms: &mut Terms, unknown: Unknown, args: &[Term]) -> Symbolic {
        let sort = match self {
            Self::Floats => Sort::Float,
            Self::Ints | Self::Anything => Sort::Int,
        };
        let term = terms.unknown(unknown, args, sort);
        Symbolic::number(terms, term)
    }
}

/// What an object's cells hold before they are written.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The input of this name, which may be an address in any of these objects.
    Input(Name, Vec<i64>),
    Zero,
    /// Nothing: it is from Bril's `alloc`, and has this length.
    Heap(Term),
}

/// What never changes about an object.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub number: i64,
    pub holds: Holds,
    pub origin: Origin,
}

impl Object {
    /// What a cell, or with no subscripts a scalar, holds at the start.
    pub(crate) fn initial(&self, terms: &mut Terms, subscripts: &[Term]) -> Symbolic {
        match &self.origin {
            Origin::Zero => self.holds.zero(terms),
            Origin::Heap(_) => Symbolic::tagged(terms, Tag::Nothing, 0),
            Origin::Input(name, targets) => any_value(
                terms,
                self.holds,
                Unknown::Initial(name.clone()),
                subscripts,
                targets,
            ),
        }
    }

    /// The objects that the input, or missing code, may make it point into.
    fn targets(&self) -> &[i64] {
        if let Origin::Input(_, targets) = &self.origin {
            targets
        } else {
            &[]
        }
    }

    pub(crate) fn may_hold_any_address(&self) -> bool {
        !self.targets().is_empty()
    }
}

/// A value of which nothing is known: a number, or an address in one of the targets.
pub(crate) fn any_value(
    terms: &mut Terms,
    holds: Holds,
    unknown: Unknown,
    args: &[Term],
    targets: &[i64],
) -> Symbolic {
    let mut value = holds.unknown(terms, unknown.clone(), args);
    if holds == Holds::Floats || targets.is_empty() {
        return value;
    }
    let chosen = terms.unknown(Unknown::Target(Box::new(unknown)), args, Sort::Int);
    for &target in targets {
        let is_chosen = terms.is(chosen, target);
        let target = terms.int(target);
        value.object = terms.ite(is_chosen, target, value.object);
    }
    value
}

/// Stands for the number of a run of missing code, where none has run.
const NO_RUN: i64 = -1;

/// What changes about an object as the program runs.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    /// Whether the object exists.
    pub alive: Term,
    /// Whether missing code has had its address, and may have kept it.
    pub has_escaped: Term,
    /// The number of the last run of missing code that may have changed every cell, or [`NO_RUN`].
    last_change: Term,
    /// By the unknown parts of the subscripts, and then by the subscripts. Within a group, no two cells are one.
    written: BTreeMap<Subscripts, BTreeMap<Subscripts, Symbolic>>,
}

/// The subscripts without their constants. `a[i]` and `a[i + 1]` are of one group, and `a[j]` is of another.
fn group(terms: &mut Terms, subscripts: &[Term]) -> Subscripts {
    subscripts
        .iter()
        .map(|&subscript| terms.split_constant(subscript).0)
        .collect()
}

/// Whether cells of two groups may be one though their subscripts are different terms, as `a[i]` and `a[j]` may.
fn may_overlap(one: &[Term], other: &[Term]) -> bool {
    one != other && one.len() == other.len()
}

fn same_cell(terms: &mut Terms, one: &[Term], other: &[Term]) -> Term {
    let same: SmallVec<[Term; 2]> = one
        .iter()
        .zip(other)
        .map(|(&a, &b)| terms.same(a, b))
        .collect();
    terms.all(same)
}

impl Cells {
    pub(crate) fn new(terms: &mut Terms) -> Self {
        Self {
            alive: terms.bool(true),
            has_escaped: terms.bool(false),
            last_change: terms.int(NO_RUN),
            written: BTreeMap::new(),
        }
    }

    /// The cells after a run of missing code has done what it likes with them.
    pub(crate) fn after_missing_code(&self, run: Term) -> Self {
        Self {
            last_change: run,
            written: BTreeMap::new(),
            ..*self
        }
    }

    /// What the written cells hold.
    pub(crate) fn values(&self) -> impl Iterator<Item = Symbolic> {
        self.written.values().flat_map(BTreeMap::values).copied()
    }

    pub(crate) fn load(&self, terms: &mut Terms, object: &Object, subscripts: &[Term]) -> Symbolic {
        let own = group(terms, subscripts);
        if let Some(value) = self.written_value(&own, subscripts) {
            return value;
        }
        let mut value = self.unwritten_value(terms, object, subscripts);
        // A merge or a comparison loads every cell, and each load looks at all the others. That can outlast the deadline.
        if self.written.len() > 1 && terms.is_late() {
            return value;
        }
        for (group, cells) in &self.written {
            if !may_overlap(group, &own) {
                continue;
            }
            for (cell, &written) in cells {
                let same = same_cell(terms, cell, subscripts);
                value = Symbolic::ite(terms, same, written, value);
            }
        }
        value
    }

    pub(crate) fn store(&mut self, terms: &mut Terms, subscripts: &[Term], value: Symbolic) {
        let own = group(terms, subscripts);
        for (group, cells) in &mut self.written {
            if !may_overlap(group, &own) {
                continue;
            }
            for (cell, written) in cells {
                let same = same_cell(terms, cell, subscripts);
                *written = Symbolic::ite(terms, same, value, *written);
            }
        }
        self.written
            .entry(own)
            .or_default()
            .insert(subscripts.into(), value);
    }

    fn written_value(&self, group: &[Term], subscripts: &[Term]) -> Option<Symbolic> {
        self.written.get(group)?.get(subscripts).copied()
    }

    /// What a cell holds if the program has not written it: its first value, or what missing code left there.
    fn unwritten_value(&self, terms: &mut Terms, object: &Object, subscripts: &[Term]) -> Symbolic {
        let initial = object.initial(terms, subscripts);
        if terms.as_int(self.last_change) == Some(NO_RUN) {
            return initial;
        }
        let args = [&[self.last_change], subscripts].concat();
        let left = any_value(
            terms,
            object.holds,
            Unknown::Left(object.number),
            &args,
            object.targets(),
        );
        let untouched = terms.is(self.last_change, NO_RUN);
        Symbolic::ite(terms, untouched, initial, left)
    }

    /// The written cells, each with its group.
    fn written_cells(&self) -> impl Iterator<Item = (&Subscripts, &Subscripts)> {
        self.written
            .iter()
            .flat_map(|(group, cells)| cells.keys().map(move |cell| (group, cell)))
    }

    fn written_by_either<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Subscripts, &'a Subscripts)> {
        let only_other = other
            .written_cells()
            .filter(|(group, cell)| self.written_value(group, cell).is_none());
        self.written_cells().chain(only_other)
    }

    pub(crate) fn ite(
        terms: &mut Terms,
        object: &Object,
        condition: Term,
        then: &Self,
        otherwise: &Self,
    ) -> Self {
        let mut written = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (group, cell) in then.written_by_either(otherwise) {
            let [a, b] = [then, otherwise].map(|cells| cells.load(terms, object, cell));
            written
                .entry(group.clone())
                .or_default()
                .insert(cell.clone(), Symbolic::ite(terms, condition, a, b));
        }
        let alive = terms.ite(condition, then.alive, otherwise.alive);
        let has_escaped = terms.ite(condition, then.has_escaped, otherwise.has_escaped);
        Self {
            alive,
            has_escaped,
            last_change: terms.ite(condition, then.last_change, otherwise.last_change),
            written,
        }
    }

    /// Whether some cell differs between two programs' objects of one name and type.
    pub(crate) fn differ(terms: &mut Terms, objects: [&Object; 2], cells: [&Self; 2]) -> Term {
        let same_run = terms.same(cells[0].last_change, cells[1].last_change);
        let mut differs = terms.not(same_run);
        for (_, cell) in cells[0].written_by_either(cells[1]) {
            let [a, b] = [0, 1].map(|side| cells[side].load(terms, objects[side], cell));
            let here = a.differs(terms, b);
            differs = terms.or(differs, here);
        }
        differs
    }
}
