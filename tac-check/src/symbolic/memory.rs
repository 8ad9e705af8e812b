//! The cells of one object.
//!
//! Only written cells are listed, each with the value that it has now: a store also updates every listed cell that
//! may be the same one. So the order of independent stores leaves no trace, and a load finds its store at once.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use tac_ir::{Holds, Name};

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
        if self == Self::Anything {
            value
        } else {
            value.convert(terms, self == Self::Floats)
        }
    }

    fn zero(self, terms: &mut Terms) -> Symbolic {
        Symbolic::tagged(
            terms,
            if self == Self::Floats {
                Tag::Float
            } else {
                Tag::Int
            },
            0,
        )
    }

    fn unknown(self, terms: &mut Terms, unknown: Unknown, args: &[Term]) -> Symbolic {
        let term = terms.unknown(
            unknown,
            args,
            if self == Self::Floats {
                Sort::Float
            } else {
                Sort::Int
            },
        );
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
        let (is_chosen, target) = (terms.is(chosen, target), terms.int(target));
        value.object = terms.ite(is_chosen, target, value.object);
    }
    value
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    /// Whether the object exists.
    pub alive: Term,
    /// Whether missing code has had its address, and may have kept it.
    pub is_known: Term,
    /// The number of the last run of missing code that may have changed every cell, or -1.
    handed: Term,
    /// By the unknown parts of the subscripts, and then by the subscripts. Within a group, no two cells are one.
    written: BTreeMap<Subscripts, BTreeMap<Subscripts, Symbolic>>,
}

fn group(terms: &mut Terms, subscripts: &[Term]) -> Subscripts {
    subscripts
        .iter()
        .map(|&subscript| terms.split_constant(subscript).0)
        .collect()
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
            is_known: terms.bool(false),
            handed: terms.int(-1),
            written: BTreeMap::new(),
        }
    }

    /// The cells after a run of missing code has done what it likes with them.
    pub(crate) fn after_event(&self, run: Term) -> Self {
        Self {
            handed: run,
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
        if let Some(&value) = self
            .written
            .get(&own)
            .and_then(|cells| cells.get(subscripts))
        {
            return value;
        }
        let mut value = object.initial(terms, subscripts);
        if terms.as_int(self.handed) != Some(-1) {
            let args = [&[self.handed], subscripts].concat();
            let left = any_value(
                terms,
                object.holds,
                Unknown::Left(object.number),
                &args,
                object.targets(),
            );
            let untouched = terms.is(self.handed, -1);
            value = Symbolic::ite(terms, untouched, value, left);
        }
        // A merge or a comparison loads every cell, and each load looks at all the others.
        if self.written.len() > 1 && terms.is_late() {
            return value;
        }
        let others = self
            .written
            .iter()
            .filter(|(group, _)| **group != own && group.len() == own.len());
        for (cell, &written) in others.flat_map(|(_, cells)| cells) {
            let same = same_cell(terms, cell, subscripts);
            value = Symbolic::ite(terms, same, written, value);
        }
        value
    }

    pub(crate) fn store(&mut self, terms: &mut Terms, subscripts: &[Term], value: Symbolic) {
        let own = group(terms, subscripts);
        let others = self
            .written
            .iter_mut()
            .filter(|(group, _)| **group != own && group.len() == own.len());
        for (cell, written) in others.flat_map(|(_, cells)| cells) {
            let same = same_cell(terms, cell, subscripts);
            *written = Symbolic::ite(terms, same, value, *written);
        }
        self.written
            .entry(own)
            .or_default()
            .insert(subscripts.into(), value);
    }

    /// The cells that either has written, each with its group.
    fn written_by_either<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a Subscripts, &'a Subscripts)> {
        let all = |cells: &'a Self| {
            cells
                .written
                .iter()
                .flat_map(|(group, cells)| cells.keys().map(move |at| (group, at)))
        };
        let is_new = |(group, at): &(&_, &Subscripts)| {
            !self
                .written
                .get(*group)
                .is_some_and(|own| own.contains_key(*at))
        };
        all(self).chain(all(other).filter(is_new))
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
        let is_known = terms.ite(condition, then.is_known, otherwise.is_known);
        Self {
            alive,
            is_known,
            handed: terms.ite(condition, then.handed, otherwise.handed),
            written,
        }
    }

    /// Whether some cell differs between two programs' objects of one name and type.
    pub(crate) fn differ(terms: &mut Terms, objects: [&Object; 2], cells: [&Self; 2]) -> Term {
        let same_event = terms.same(cells[0].handed, cells[1].handed);
        let mut differs = terms.not(same_event);
        for (_, cell) in cells[0].written_by_either(cells[1]) {
            let [a, b] = [0, 1].map(|side| cells[side].load(terms, objects[side], cell));
            let here = a.differs(terms, b);
            differs = terms.or(differs, here);
        }
        differs
    }
}
