//! Where a set of paths has got to. Paths that meet are merged, so the work grows with the code and not with its paths.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::memory::{Cells, Object};
use super::value::{Symbolic, Tag};
use crate::formula::{Term, Terms};

/// A run of missing code is numbered by its callee's place in [`Pair::missing`](crate::pair::Pair::missing) times
/// this, plus its count.
pub(crate) const RUNS: i64 = 1 << 32;

/// A reason why the terms do not follow a run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// A loop goes round more often than it is followed.
    Loop,
    /// A recursion goes deeper than it is followed.
    Recursion,
    /// The run takes too much work.
    Size,
    /// A result depends on where objects lie, as that of `&a + &b` does.
    Addresses,
    /// An address points into a row of an array, as `&a[i][j]` does.
    Row,
    /// Missing code may keep or hand back an address that the terms do not have.
    HandedPointer,
    /// The state at a cut point has more to it than a snapshot holds, such as a dangling pointer.
    Snapshot,
    /// An input that was taken for a number is followed as a pointer.
    Pointer,
    /// An input that was taken for a number is used as a string or as a procedure.
    NoNumber,
    /// A float goes through a pointer from the input that is taken to lead to integers.
    FloatCell,
}

impl Gap {
    pub(crate) const ALL: [Self; 10] = [
        Self::Addresses,
        Self::Row,
        Self::HandedPointer,
        Self::Snapshot,
        Self::Pointer,
        Self::NoNumber,
        Self::FloatCell,
        Self::Size,
        Self::Loop,
        Self::Recursion,
    ];

    /// What a report says of it.
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Loop => "a loop may go round more often than it is followed (--rounds)",
            Self::Recursion => "a recursion may go deeper than it is followed (--rounds)",
            Self::Size => "a run is too long to follow",
            Self::Addresses => "a result may depend on where objects lie in memory",
            Self::Row => "the address of a cell with several subscripts is taken",
            Self::HandedPointer => {
                "a result may depend on the addresses that missing code keeps or hands back"
            }
            Self::Pointer => "an input that is not known to be a pointer may be followed as one",
            Self::NoNumber => "an input may be a string or the address of a procedure",
            Self::FloatCell => {
                "a float goes through an input that is not declared as a pointer to floats"
            }
            Self::Snapshot => {
                "a dangling pointer, or an argument by name, lasts through a loop or a recursion"
            }
        }
    }

    /// Whether more rounds may close it.
    pub(crate) fn depends_on_rounds(self) -> bool {
        matches!(self, Self::Loop | Self::Recursion)
    }
}

/// What has been printed, and what missing code has seen, as one list of words.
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

    pub(crate) fn words(&self) -> &[Symbolic] {
        &self.words
    }

    /// The most words that it may have.
    pub(crate) fn longest(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn push(&mut self, terms: &mut Terms, word: Symbolic) {
        let words = Rc::make_mut(&mut self.words);
        words.push(Symbolic::tagged(terms, Tag::Nothing, 0));
        // The word lands at whichever position the length is, on each path.
        let (shortest, _) = terms.bounds(self.length);
        for (position, old) in words.iter_mut().enumerate().skip(shortest.max(0) as usize) {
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
            let a = then.word(terms, position);
            let b = otherwise.word(terms, position);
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
    /// Whether an integer has overflowed, if that is watched for.
    pub wrapped: Term,
    /// For each [`Gap`], when the run came to one.
    pub gaps: [Term; Gap::ALL.len()],
}

impl State {
    pub(crate) fn new(terms: &mut Terms) -> Self {
        let zero = terms.int(0);
        let never = terms.bool(false);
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

    /// The value that a call has just returned.
    pub(crate) fn take_result(&mut self, terms: &mut Terms) -> Symbolic {
        let nothing = Symbolic::tagged(terms, Tag::Nothing, 0);
        std::mem::replace(&mut self.result, nothing)
    }

    pub(crate) fn trap_if(&mut self, terms: &mut Terms, condition: Term) {
        if !terms.is_false(condition) {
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
        if !terms.is_false(condition) {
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
            let shared_with_left = states.last().map(|left| left.shared_path(&merged));
            let parted_later = |right: &mut Self| {
                shared_with_left.is_none_or(|shared| merged.shared_path(right) >= shared)
            };
            if let Some(right) = waiting.pop_if(parted_later) {
                merged.absorb(terms, objects, right);
            } else if let Some(left) = states.pop() {
                waiting.push(std::mem::replace(&mut merged, left));
            } else {
                break;
            }
        }
        Some(merged)
    }

    /// How many conditions the two paths have in common before they part.
    fn shared_path(&self, other: &Self) -> usize {
        self.path
            .iter()
            .zip(&other.path)
            .take_while(|(a, b)| a == b)
            .count()
    }

    /// Makes this the state of both sets of paths: each thing becomes a choice between the two, as with a phi.
    fn absorb(&mut self, terms: &mut Terms, objects: &BTreeMap<i64, Object>, other: Self) {
        let here = self.join_paths(terms, &other);
        terms.work += self.slots.len() as u64 / 8;
        for (own, &others) in self.slots.iter_mut().zip(&other.slots) {
            if *own != others {
                *own = Symbolic::ite(terms, here, *own, others);
            }
        }
        self.absorb_objects(terms, objects, here, &other);
        for (own, &others) in self.runs.iter_mut().zip(&other.runs) {
            *own = terms.ite(here, *own, others);
        }
        self.output = Output::ite(terms, here, &self.output, &other.output);
        self.result = Symbolic::ite(terms, here, self.result, other.result);
        self.values_read = terms.ite(here, self.values_read, other.values_read);
        self.trapped = terms.ite(here, self.trapped, other.trapped);
        self.printed_before_trap =
            terms.ite(here, self.printed_before_trap, other.printed_before_trap);
        self.wrapped = terms.ite(here, self.wrapped, other.wrapped);
        for (own, others) in self.gaps.iter_mut().zip(other.gaps) {
            *own = terms.ite(here, *own, others);
        }
    }

    /// Widens the path to cover the other's too. Gives the condition that tells this state's paths from the other's.
    fn join_paths(&mut self, terms: &mut Terms, other: &Self) -> Term {
        let shared = self.shared_path(other);
        let own = terms.all(self.path[shared..].iter().copied());
        let others = terms.all(other.path[shared..].iter().copied());
        // Either would do, so take the shorter.
        let here = if self.path.len() <= other.path.len() {
            own
        } else {
            terms.not(others)
        };
        self.path.truncate(shared);
        let either = terms.or(own, others);
        if !terms.is_true(either) {
            self.path.push(either);
        }
        here
    }

    /// An object that only one of the states has is not alive on the paths of the other.
    fn absorb_objects(
        &mut self,
        terms: &mut Terms,
        objects: &BTreeMap<i64, Object>,
        here: Term,
        other: &Self,
    ) {
        let mut absent = Cells::new(terms);
        absent.alive = terms.bool(false);
        let absent = Rc::new(absent);
        for &number in other.objects.keys() {
            self.objects.entry(number).or_insert_with(|| absent.clone());
        }
        for (number, own) in &mut self.objects {
            let others = other.objects.get(number).unwrap_or(&absent);
            if !Rc::ptr_eq(own, others) {
                *own = Rc::new(Cells::ite(terms, &objects[number], here, own, others));
            }
        }
    }
}
