//! Runs one program on unknown inputs. This file starts and ends the run, and reads and writes variables and cells.
//!
//! It follows `tac-run` in every detail, down to the order in which operands are evaluated. A method that gives `None`
//! has ended every path of its state.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use tac_ir::{EntityRef, Holds, Kind, Name, Op, Operand, Proc, Program, Thunk, Value, Var};

use super::control::Order;
use super::memory::{Cells, Holding, Object, Origin, Subscripts};
use super::operators::{compute, is_negative};
use super::state::{Gap, State};
use super::value::{FIRST_LOCAL, Symbolic, Tag};
use super::{Bound, RUNS};
use crate::formula::{Term, Terms, Unknown};
use crate::pair::Pair;

/// A cell: a choice among objects, and its subscripts there.
#[derive(Clone, Debug)]
pub(super) struct Location {
    pub object: Term,
    pub subscripts: Subscripts,
}

/// Where a variable lives.
#[derive(Clone, Debug)]
pub(super) enum Home<'a> {
    Slot(usize),
    Array(i64),
    At(Location),
    /// It is a formal by name, whose actual runs in the frame of this index.
    Thunk(&'a Thunk, usize),
}

pub(super) struct Frame<'a> {
    pub proc: &'a Proc,
    pub homes: Vec<Home<'a>>,
    /// The path on which it was called, and how many calls of its procedure up to it have depended on the input.
    pub entry: (Vec<Term>, u32),
}

pub(crate) struct Executor<'a> {
    pub(super) terms: &'a mut Terms,
    /// Strings, labels and the names of events, numbered alike for both programs.
    texts: &'a mut IndexSet<Name>,
    pub(super) program: &'a Program,
    pub(super) procs: FxHashMap<&'a Name, &'a Proc>,
    orders: FxHashMap<&'a Name, Rc<Order>>,
    pub(super) bound: Bound,
    pub(super) pair: &'a Pair,
    /// Which of the pair is running.
    pub(super) side: usize,
    work_limit: u64,
    pub(super) globals: BTreeMap<&'a Name, Home<'a>>,
    global_slots: usize,
    pub(super) objects: BTreeMap<i64, Object>,
    pub(super) next_object: i64,
    pub(super) frames: Vec<Frame<'a>>,
    /// The frame whose code is running: the newest, except in a thunk.
    pub(super) frame: usize,
    /// How many calls and thunks are under way.
    pub(super) depth: usize,
    pub(super) ended: Vec<State>,
    /// What is known of the inputs: that a truth value is 1 or 0.
    pub(super) domain: Vec<Term>,
    /// The plain numbers that were used as addresses.
    pub(super) followed: Vec<Term>,
}

/// The most terms that the two programs may make, which bounds the memory.
const MOST_TERMS: usize = 1_000_000;

impl<'a> Executor<'a> {
    /// Runs one of the pair, and gives the state in which it ends.
    pub(super) fn run(
        terms: &'a mut Terms,
        texts: &'a mut IndexSet<Name>,
        pair: &'a Pair,
        side: usize,
        bound: Bound,
    ) -> (Self, State) {
        let program = &pair.programs[side];
        let mut state = State::new(terms);
        state.runs = (0..pair.missing.len() as i64)
            .map(|index| terms.int(index * RUNS))
            .collect();
        let mut this = Self {
            work_limit: terms.work + bound.work,
            terms,
            texts,
            program,
            procs: program
                .procs
                .iter()
                .map(|proc| (&proc.name, proc))
                .collect(),
            orders: FxHashMap::default(),
            bound,
            pair,
            side,
            globals: BTreeMap::new(),
            global_slots: 0,
            objects: BTreeMap::new(),
            // An address prints as a name, so no object of one program's own may pass for one of the other's.
            next_object: FIRST_LOCAL * (1 + side as i64),
            frames: Vec::new(),
            frame: 0,
            depth: 0,
            ended: Vec::new(),
            domain: Vec::new(),
            followed: Vec::new(),
        };
        this.make_globals(pair, side, &mut state);
        if let Some(state) = this.call_main(state) {
            this.end(state);
        }
        let ended = std::mem::take(&mut this.ended);
        let state = State::merge(this.terms, &this.objects, ended).expect("every path ends");
        (this, state)
    }

    fn make_globals(&mut self, pair: &'a Pair, side: usize, state: &mut State) {
        for (name, global) in &pair.globals {
            let Some(info) = &global.info[side] else {
                continue;
            };
            let (number, origin) = (
                pair.object_number(name),
                Origin::Input(name.clone(), pair.targets_of(name)),
            );
            let object = Object {
                number,
                holds: Holds::of(info),
                origin,
            };
            let value = (info.kind != Kind::Array).then(|| object.initial(self.terms, &[]));
            let home = match value.filter(|_| !global.in_memory) {
                Some(value) => self.new_slot(value, state),
                None => self.enter(object, value, state),
            };
            self.globals.insert(name, home);
        }
        self.global_slots = state.slots.len();
    }

    pub(super) fn order(&mut self, proc: &'a Proc) -> Rc<Order> {
        self.orders
            .entry(&proc.name)
            .or_insert_with(|| Rc::new(Order::new(proc)))
            .clone()
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.terms.work > self.work_limit || self.terms.len() > MOST_TERMS || self.terms.is_late()
    }

    /// Ends the run, on the paths of a state.
    pub(super) fn end(&mut self, mut state: State) {
        if self.program.header.meaning().leaks_trap {
            let is_heap = |number: &i64| matches!(self.objects[number].origin, Origin::Heap(_));
            let alive = state
                .objects
                .iter()
                .filter(|(number, _)| is_heap(number))
                .map(|(_, cells)| cells.alive);
            let leaks = self.terms.any(alive);
            state.trap_if(self.terms, leaks);
        }
        state.slots.truncate(self.global_slots);
        state.objects.split_off(&FIRST_LOCAL);
        self.ended.push(state);
    }

    /// Follows the paths of a state no further.
    pub(super) fn give_up(&mut self, mut state: State, gap: Gap) {
        let always = self.terms.bool(true);
        state.gap_if(self.terms, gap, always);
        // Nothing is compared on these paths but what they printed before a trap.
        state.objects.clear();
        self.end(state);
    }

    pub(super) fn text(&mut self, tag: Tag, text: &str) -> Symbolic {
        Symbolic::tagged(
            self.terms,
            tag,
            self.texts.insert_full(text.into()).0 as i64,
        )
    }

    pub(super) fn new_slot(&mut self, value: Symbolic, state: &mut State) -> Home<'a> {
        state.slots.push(value);
        Home::Slot(state.slots.len() - 1)
    }

    /// Makes an array, or with its first value a scalar in memory.
    pub(super) fn create(
        &mut self,
        holds: Holds,
        origin: Origin,
        value: Option<Symbolic>,
        state: &mut State,
    ) -> Home<'a> {
        self.next_object += 1;
        self.enter(
            Object {
                number: self.next_object,
                holds,
                origin,
            },
            value,
            state,
        )
    }

    fn enter(&mut self, object: Object, value: Option<Symbolic>, state: &mut State) -> Home<'a> {
        let (number, mut cells) = (object.number, Cells::new(self.terms));
        let home = value.map_or(Home::Array(number), |value| {
            let (value, first) = (object.holds.fit(self.terms, value), self.terms.int(0));
            cells.store(self.terms, &[first], value);
            Home::At(Location {
                object: self.terms.int(number),
                subscripts: smallvec![first],
            })
        });
        self.objects.insert(number, object);
        state.objects.insert(number, Rc::new(cells));
        home
    }

    pub(super) fn proc(&self) -> &'a Proc {
        self.frames[self.frame].proc
    }

    pub(super) fn home(&self, var: Var) -> Home<'a> {
        self.frames[self.frame].homes[var.index()].clone()
    }

    pub(super) fn holds(&self, var: Var) -> Holds {
        Holds::of(&self.proc().vars[var])
    }

    /// Evaluates operands from left to right.
    pub(super) fn read_all(
        &mut self,
        operands: &[Operand],
        state: &mut State,
    ) -> Option<Vec<Symbolic>> {
        operands
            .iter()
            .map(|&operand| self.read(operand, state))
            .collect()
    }

    pub(super) fn read(&mut self, operand: Operand, state: &mut State) -> Option<Symbolic> {
        let var = match operand {
            Operand::Var(var) => var,
            Operand::Text(text) => return Some(self.text(Tag::Text, &self.proc().texts[text])),
            constant => {
                let term = match Value::of(constant)? {
                    Value::Float(value) => self.terms.float(value),
                    Value::Int(value) => self.terms.int(value),
                    Value::Address { .. } | Value::Text(_) => {
                        unreachable!("a constant is a number")
                    }
                };
                return Some(Symbolic::number(self.terms, term));
            }
        };
        let value = match self.home(var) {
            Home::Array(number) => return Some(Symbolic::address(self.terms, number)),
            Home::Slot(slot) => return Some(self.require(state.slots[slot], state)),
            home => match self.force(home, state)? {
                Ok(location) => self.load(&location, state),
                Err(value) => value,
            },
        };
        Some(self.holds(var).fit(self.terms, value))
    }

    /// Traps if a value was never set.
    pub(super) fn require(&mut self, value: Symbolic, state: &mut State) -> Symbolic {
        let unset = value.is(self.terms, Tag::Nothing);
        if self.terms.as_bool(unset) == Some(false) {
            return value;
        }
        state.trap_if(self.terms, unset);
        let (least, greatest) = self.terms.bounds(value.tag);
        let tag = match greatest - least {
            1 => self.terms.int(if least == Tag::Nothing as i64 {
                greatest
            } else {
                least
            }),
            _ => value.tag,
        };
        Symbolic { tag, ..value }
    }

    /// The actual of a formal by name is evaluated after the value is known.
    pub(super) fn assign(&mut self, var: Var, value: Symbolic, state: &mut State) -> Option<()> {
        let value = self.holds(var).fit(self.terms, value);
        match self.home(var) {
            Home::Slot(slot) => state.slots[slot] = value,
            home => self
                .force(home, state)?
                .into_iter()
                .for_each(|location| self.store(&location, value, state)),
        }
        Some(())
    }

    /// The cell that a base and its subscripts select.
    pub(super) fn locate(&mut self, values: &[Symbolic], state: &mut State) -> Location {
        let first = self.offset(values[0], values.get(1).copied(), state);
        let is_plain = self.terms.is(first.object, 0);
        if self.terms.as_bool(is_plain) != Some(false) {
            self.followed.extend([values[0].int, first.int]);
            // Missing code may leave an address in a procedure's own variable, where the formula has only numbers.
            let is_left_in_a_local = |base: &&Unknown| matches!(base, Unknown::Left(FIRST_LOCAL..));
            if !self.pair.missing.is_empty()
                && self
                    .terms
                    .bases(values[0].int)
                    .iter()
                    .any(is_left_in_a_local)
            {
                state.gap_if(self.terms, Gap::HandedPointer, is_plain);
            }
        }
        state.trap_if(self.terms, is_plain);
        let mut subscripts: Subscripts = smallvec![first.int];
        for &value in values.iter().skip(2) {
            let odd = [
                value.is_address(self.terms),
                value.is(self.terms, Tag::Text),
            ];
            let odd = self.terms.any(odd);
            state.gap_if(self.terms, Gap::Addresses, odd);
            subscripts.push(value.as_int(self.terms));
        }
        let location = Location {
            object: first.object,
            subscripts,
        };
        if values.len() > 2 {
            // The interpreter looks the row up at once.
            self.reach(&location, state);
        }
        location
    }

    /// `base + index`
    pub(super) fn offset(
        &mut self,
        base: Symbolic,
        index: Option<Symbolic>,
        state: &mut State,
    ) -> Symbolic {
        let index = index.unwrap_or_else(|| Holds::Ints.zero(self.terms));
        let sum = compute(self.terms, Op::Add, false, base, index);
        state.gap_if(self.terms, Gap::Addresses, sum.unmodelled);
        sum.value
    }

    /// The objects that a location may be in, each with the condition for that. Traps where one no longer exists.
    pub(super) fn reach(&mut self, location: &Location, state: &mut State) -> Vec<(i64, Term)> {
        let mut reached = Vec::new();
        for number in self
            .terms
            .choices(location.object)
            .into_iter()
            .filter(|&number| number != 0)
        {
            let here = self.terms.is(location.object, number);
            let alive = state.objects.get(&number).map(|cells| cells.alive);
            reached.extend(alive.map(|_| (number, here)));
            let dangles = alive.map_or(here, |alive| self.terms.unless(here, alive));
            state.trap_if(self.terms, dangles);
        }
        reached
    }

    /// As [`Self::reach`], and traps outside the bounds of an allocation.
    fn access(&mut self, location: &Location, state: &mut State) -> Vec<(i64, Term)> {
        let reached = self.reach(location, state);
        for &(number, here) in &reached {
            match (&self.objects[&number].origin, &location.subscripts[..]) {
                (&Origin::Heap(length), &[offset]) => {
                    let (below_end, negative) = (
                        self.terms.less(offset, length),
                        is_negative(self.terms, offset),
                    );
                    let inside = self.terms.unless(below_end, negative);
                    let outside = self.terms.unless(here, inside);
                    state.trap_if(self.terms, outside);
                }
                (Origin::Heap(_), _) => state.gap_if(self.terms, Gap::Row, here),
                _ => {}
            }
        }
        reached
    }

    pub(super) fn load(&mut self, location: &Location, state: &mut State) -> Symbolic {
        let mut value = None;
        for (number, here) in self.access(location, state) {
            let loaded = state.objects[&number].load(
                self.terms,
                &self.objects[&number],
                &location.subscripts,
            );
            value = Some(value.map_or(loaded, |others| {
                Symbolic::ite(self.terms, here, loaded, others)
            }));
        }
        let value = value.unwrap_or_else(|| Holds::Ints.zero(self.terms));
        self.require(value, state)
    }

    pub(super) fn store(&mut self, location: &Location, value: Symbolic, state: &mut State) {
        for (number, here) in self.access(location, state) {
            let (object, cells) = (
                &self.objects[&number],
                state.objects.get_mut(&number).expect("it was reached"),
            );
            let mut value = object.holds.fit(self.terms, value);
            if self.terms.as_bool(here) != Some(true) {
                let old = cells.load(self.terms, object, &location.subscripts);
                value = Symbolic::ite(self.terms, here, value, old);
            }
            Rc::make_mut(cells).store(self.terms, &location.subscripts, value);
        }
    }
}
