//! Where a set of paths has got to. Paths that meet are merged, so the work grows with the code and not with its paths.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::memory::{Cells, Object};
use super::value::{Symbolic, Tag};
use crate::formula::{Term, Terms};

/// A reason why the terms do not follow a run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Loop,
    Recursion,
    Size,
    Addresses,
    Row,
    HandedPointer,
}

impl Gap {
    pub(crate) const ALL: [Self; 6] = [
        Self::Addresses,
        Self::Row,
        Self::HandedPointer,
        Self::Size,
        Self::Loop,
        Self::Recursion,
    ];
}

/// What has been printed, and the events, as one list of words.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub length: Term,
    /// Where paths have printed different amounts, those beyond the length are [`Tag::Nothing`].
    words: Rc<Vec<Symbolic>>,
}

impl Output {
    pub(crate) fn word(&self, terms: &mut Terms, position: usize) -> Symbolic {
        self.words
            .get(position)
            .copied()
            .unwrap_or_else(|| Symbolic::tagged(terms, Tag::Nothing, 0))
    }

    /// The most words that it may have.
    pub(crate) fn longest(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn push(&mut self, terms: &mut Terms, word: Symbolic) {
        let words = Rc::make_mut(&mut self.words);
        words.push(Symbolic::tagged(terms, Tag::Nothing, 0));
        let shortest = terms.bounds(self.length).0.max(0) as usize;
        for (position, old) in words.iter_mut().enumerate().skip(shortest) {
            let is_next = terms.is(self.length, position as i64);
            *old = Symbolic::ite(terms, is_next, word, *old);
        }
        self.length = terms.plus(self.length, 1);
    }

    fn ite(terms: &mut Terms, condition: Term, then: &Self, otherwise: &Self) -> Self {
        if Rc::ptr_eq(&then.words, &otherwise.words) {
            return then.clone();
        }
        let words = (0..then.longest().max(otherwise.longest())).map(|position| {
            let (a, b) = (then.word(terms, position), otherwise.word(terms, position));
            Symbolic::ite(terms, condition, a, b)
        });
        Self {
            words: Rc::new(words.collect()),
            length: terms.ite(condition, then.length, otherwise.length),
        }
    }
}

/// A run goes on after a trap, with values that mean nothing. That way a trap changes no other term, and a program
/// that has lost a dead division still has the same terms as the original.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The conditions under which control is here.
    pub path: Vec<Term>,
    /// The variables that are not in memory: the globals, and then a frame for each call that is under way.
    pub slots: Vec<Symbolic>,
    pub objects: BTreeMap<i64, Rc<Cells>>,
    pub output: Output,
    pub values_read: Term,
    /// For each piece of missing code, the number of its last run.
    pub runs: Vec<Term>,
    /// The value of a `return`. At the end of the run it may also be a label, as a text.
    pub result: Symbolic,
    pub trapped: Term,
    /// How long the output was at the trap.
    pub printed_before_trap: Term,
    pub wrapped: Term,
    /// For each [`Gap`], when the run came to one.
    pub gaps: [Term; Gap::ALL.len()],
}

impl State {
    pub(crate) fn new(terms: &mut Terms) -> Self {
        let (zero, never) = (terms.int(0), terms.bool(false));
        Self {
            path: Vec::new(),
            slots: Vec::new(),
            objects: BTreeMap::new(),
            output: Output {
                length: zero,
                words: Rc::default(),
            },
            values_read: zero,
            runs: Vec::new(),
            result: Symbolic::tagged(terms, Tag::Nothing, 0),
            trapped: never,
            printed_before_trap: zero,
            wrapped: never,
            gaps: [never; _],
        }
    }

    pub(crate) fn trap_if(&mut self, terms: &mut Terms, condition: Term) {
        if terms.as_bool(condition) != Some(false) {
            self.printed_before_trap =
                terms.ite(self.trapped, self.printed_before_trap, self.output.length);
            self.trapped = terms.or(self.trapped, condition);
        }
    }

    pub(crate) fn wrap_if(&mut self, terms: &mut Terms, condition: Term) {
        let happens = terms.unless(condition, self.trapped);
        self.wrapped = terms.or(self.wrapped, happens);
    }

    pub(crate) fn gap_if(&mut self, terms: &mut Terms, gap: Gap, condition: Term) {
        if terms.as_bool(condition) != Some(false) {
            let happens = terms.unless(condition, self.trapped);
            self.gaps[gap as usize] = terms.or(self.gaps[gap as usize], happens);
        }
    }

    /// One state for the paths of several, of which no two can be taken at once.
    pub(crate) fn merge(
        terms: &mut Terms,
        objects: &BTreeMap<i64, Object>,
        mut states: Vec<Self>,
    ) -> Option<Self> {
        // Neighbours in this order parted most recently, so the choices nest as the branches did.
        states.sort_by(|a, b| a.path.cmp(&b.path));
        let mut merged = states.pop()?;
        // The states to the right of `merged`, the nearest on top. Each waits for those that parted later than it did.
        let mut waiting: Vec<Self> = Vec::new();
        while !terms.is_late() {
            let with_left = states.last().map(|left| left.shared_path(&merged));
            if let Some(right) =
                waiting.pop_if(|right| Some(merged.shared_path(right)) >= with_left)
            {
                merged.absorb(terms, objects, right);
            } else if let Some(left) = states.pop() {
                waiting.push(std::mem::replace(&mut merged, left));
            } else {
                break;
            }
        }
        Some(merged)
    }

    fn shared_path(&self, other: &Self) -> usize {
        self.path
            .iter()
            .zip(&other.path)
            .take_while(|(a, b)| a == b)
            .count()
    }

    fn absorb(&mut self, terms: &mut Terms, objects: &BTreeMap<i64, Object>, other: Self) {
        let shared = self.shared_path(&other);
        let [own, others] =
            [&self.path, &other.path].map(|path| terms.all(path[shared..].iter().copied()));
        let here = if self.path.len() <= other.path.len() {
            own
        } else {
            terms.not(others)
        };
        self.path.truncate(shared);
        let either = terms.or(own, others);
        self.path
            .extend(Some(either).filter(|&either| terms.as_bool(either) != Some(true)));

        terms.work += self.slots.len() as u64 / 8;
        for (own, &others) in self
            .slots
            .iter_mut()
            .zip(&other.slots)
            .filter(|(own, others)| own != others)
        {
            *own = Symbolic::ite(terms, here, *own, others);
        }
        let mut absent = Cells::new(terms);
        absent.alive = terms.bool(false);
        let absent = Rc::new(absent);
        other
            .objects
            .keys()
            .for_each(|&number| _ = self.objects.entry(number).or_insert_with(|| absent.clone()));
        for (number, own) in &mut self.objects {
            let others = other.objects.get(number).unwrap_or(&absent);
            if !Rc::ptr_eq(own, others) {
                *own = Rc::new(Cells::ite(terms, &objects[number], here, own, others));
            }
        }
        for (own, &others) in self.runs.iter_mut().zip(&other.runs) {
            *own = terms.ite(here, *own, others);
        }
        self.output = Output::ite(terms, here, &self.output, &other.output);
        self.result = Symbolic::ite(terms, here, self.result, other.result);
        let own = [
            &mut self.values_read,
            &mut self.trapped,
            &mut self.printed_before_trap,
            &mut self.wrapped,
        ];
        let others = [
            other.values_read,
            other.trapped,
            other.printed_before_trap,
            other.wrapped,
        ];
        for (own, others) in own
            .into_iter()
            .chain(&mut self.gaps)
            .zip(others.into_iter().chain(other.gaps))
        {
            *own = terms.ite(here, *own, others);
        }
    }
}
