//! Runs one program on unknown inputs. This file starts and ends the run, and gives each variable a home.
//!
//! The executor follows `tac-run` in every detail, down to the order in which operands are evaluated.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use tac_ir::{EntityRef, Holds, Kind, Name, Op, Proc, Program, Thunk, Var, VarInfo};

use super::memory::{Cells, Holding, Object, Origin, Subscripts};
use super::order::Order;
use super::segments::{Cuts, Paused, Unit};
use super::state::{Gap, RUNS, State};
use super::value::{FIRST_LOCAL, Symbolic, Tag};
use crate::formula::{Term, Terms};
use crate::pair::Pair;

/// How far to follow the programs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    /// How often a loop goes round, or a procedure calls itself, when the input decides that.
    pub rounds: u32,
    /// How much [work](Terms::work) each program may take.
    pub work: u64,
    pub watches_overflow: bool,
}

/// Every path of a state has [ended](Executor::ended) or [paused](Executor::paused). Nothing is left to run.
pub(super) struct Ended;

/// A cell: a choice among objects, and its subscripts there.
#[derive(Clone, Debug)]
pub(super) struct Location {
    pub object: Term,
    pub subscripts: Subscripts,
}

/// Where a variable lives.
#[derive(Clone, Debug)]
pub(super) enum Home<'a> {
    /// In the state's slot of this index, since nothing takes its address.
    Slot(usize),
    /// It is the object with this number.
    Array(i64),
    /// It is a scalar in memory.
    At(Location),
    /// It is a formal by name, whose actual runs in the frame of this index.
    Thunk(&'a Thunk, usize),
}

/// What a variable in memory, or a formal by name, comes to when it is used.
pub(super) enum Forced {
    Location(Location),
    /// The value of an actual such as `i + 1`, which has no location.
    Value(Symbolic),
}

/// A call that is under way.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub proc: &'a Proc,
    pub homes: Vec<Home<'a>>,
    /// The path on which it was called.
    pub entry_path: Vec<Term>,
    /// How many of the recursive calls that led to it have depended on the input.
    pub rounds: u32,
    /// The position of the statement that it is running.
    pub at: usize,
    /// The slots and the objects from these on are its own.
    pub first_slot: usize,
    pub first_object: i64,
}

pub(super) struct Executor<'a> {
    pub(super) terms: &'a mut Terms,
    /// Strings, labels and the names of missing code, numbered alike for both programs.
    pub(super) texts: &'a mut IndexSet<Name>,
    pub(super) program: &'a Program,
    pub(super) procs: FxHashMap<&'a Name, &'a Proc>,
    pub(super) orders: FxHashMap<&'a Name, Rc<Order>>,
    pub(super) bound: Bound,
    pub(super) pair: &'a Pair,
    /// Which of the pair is running.
    pub(super) side: usize,
    work_limit: u64,
    pub(super) globals: BTreeMap<&'a Name, Home<'a>>,
    pub(super) global_slots: usize,
    pub(super) objects: BTreeMap<i64, Object>,
    pub(super) next_object: i64,
    pub(super) frames: Vec<Frame<'a>>,
    /// The frame whose code is running: the newest, except in a thunk.
    pub(super) frame: usize,
    /// How many calls and thunks are under way.
    pub(super) depth: usize,
    pub(super) ended: Vec<State>,
    /// Where paths pause. Without any, each is followed to its end.
    pub(super) cuts: Option<&'a Cuts<'a>>,
    pub(super) paused: Vec<Paused<'a>>,
    /// The recursive call that the oldest frame is, if it is not the run of main.
    pub(super) unit: Option<Unit>,
    /// What is known of the inputs: that a truth value is 1 or 0.
    pub(super) domain: Vec<Term>,
    pub(super) uses: Uses,
}

/// What a run has done with its values, which shows the inputs that are pointers.
#[derive(Default)]
pub(crate) struct Uses {
    /// The addresses that may have been plain numbers, each as its object and its offset.
    pub addresses: Vec<[Term; 2]>,
    /// The integers that were compared, and by which operator.
    pub comparisons: Vec<(Op, [Symbolic; 2])>,
}

/// The most terms that the two programs may make, which bounds the memory.
const MOST_TERMS: usize = 1_000_000;
/// The most cut points that one segment may lead to. Each call site of a procedure with a loop makes one.
const MOST_PAUSES: usize = 400;

impl<'a> Executor<'a> {
    /// Runs one of the pair, and gives the state in which it ends.
    pub(super) fn run(
        terms: &'a mut Terms,
        texts: &'a mut IndexSet<Name>,
        pair: &'a Pair,
        side: usize,
        bound: Bound,
    ) -> (Self, State) {
        let (mut executor, state) = Self::new(terms, texts, pair, side, bound);
        // An address prints as a name, so no object of one program's own may pass for one of the other's.
        executor.next_object += FIRST_LOCAL * side as i64;
        if let Ok(state) = executor.call_main(state) {
            executor.end(state);
        }
        let ended = std::mem::take(&mut executor.ended);
        let state =
            State::merge(executor.terms, &executor.objects, ended).expect("every path ends");
        (executor, state)
    }

    /// An executor that has made the globals, and the state before main is called.
    pub(super) fn new(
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
        let mut executor = Self {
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
            next_object: FIRST_LOCAL,
            frames: Vec::new(),
            frame: 0,
            depth: 0,
            ended: Vec::new(),
            cuts: None,
            paused: Vec::new(),
            unit: None,
            domain: Vec::new(),
            uses: Uses::default(),
        };
        executor.make_globals(pair, side, &mut state);
        (executor, state)
    }

    fn make_globals(&mut self, pair: &'a Pair, side: usize, state: &mut State) {
        for (name, global) in &pair.globals {
            let Some(info) = &global.info[side] else {
                continue;
            };
            let object = Object {
                number: pair.object_number(name),
                holds: Holds::of(info),
                origin: Origin::Input(name.clone(), pair.targets_of(name)),
                is_scalar: info.kind != Kind::Array,
                starts_unset: false,
                size: self.checked_size(info),
            };
            let home = if info.kind == Kind::Array {
                self.add_object(object, None, state)
            } else {
                let value = object.initial(self.terms, &[]);
                if global.in_memory {
                    self.add_object(object, Some(value), state)
                } else {
                    self.new_slot(value, state)
                }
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
        let has_too_much = self.terms.len() > MOST_TERMS || self.paused.len() > MOST_PAUSES;
        has_too_much || self.terms.work > self.work_limit || self.terms.is_late()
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
        let (number, _) = self.texts.insert_full(text.into());
        Symbolic::tagged(self.terms, tag, number as i64)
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
        let object = Object {
            number: self.next_object,
            holds,
            starts_unset: matches!(origin, Origin::Heap(_))
                && self.program.header.meaning().memory_is_checked,
            origin,
            is_scalar: value.is_some(),
            size: None,
        };
        self.add_object(object, value, state)
    }

    pub(super) fn create_array(&mut self, info: &VarInfo, state: &mut State) -> Home<'a> {
        let home = self.create(Holds::of(info), Origin::Zero, None, state);
        let size = self.checked_size(info);
        self.objects
            .entry(self.next_object)
            .and_modify(|array| array.size = size);
        home
    }

    fn checked_size(&self, info: &VarInfo) -> Option<i64> {
        match info.sizes[..] {
            [size] if self.program.header.meaning().arrays_are_checked => size.try_into().ok(),
            _ => None,
        }
    }

    fn add_object(
        &mut self,
        object: Object,
        value: Option<Symbolic>,
        state: &mut State,
    ) -> Home<'a> {
        let number = object.number;
        let mut cells = Cells::new(self.terms);
        let home = match value {
            None => Home::Array(number),
            Some(value) => {
                let value = object.holds.fit(self.terms, value);
                let first = self.terms.int(0);
                cells.store(self.terms, &[first], value);
                Home::At(Location {
                    object: self.terms.int(number),
                    subscripts: smallvec![first],
                })
            }
        };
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
}
