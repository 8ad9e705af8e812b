//! The values of a paused run, as two plain lists that relations can speak of.
//!
//! The objects that are no globals are numbered anew at each pause, in the order in which they were made. So a run
//! that has made and dropped an object in each turn of a loop is at the same point each time.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::smallvec;
use tac_ir::EntityRef;

use super::pause::Paused;
use super::point::{Dwelling, Layout, Part, PausedFrame, Point, Shape};
use crate::formula::{Term, Terms};
use crate::symbolic::executor::{Executor, Frame, Home, Location};
use crate::symbolic::memory::{Cells, Object, Origin};
use crate::symbolic::state::{Gap, State};
use crate::symbolic::value::{FIRST_LOCAL, Renumbering, Symbolic, Tag};
use crate::symbolic::varieties::Varieties;

#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    /// One for each of its point's labels.
    pub values: Vec<Symbolic>,
    /// All objects. The first cell of a scalar is among the values, and is 0 here.
    pub arrays: Vec<Array>,
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    object: Rc<Object>,
    pub cells: Rc<Cells>,
}

impl Array {
    pub(crate) fn number(&self) -> i64 {
        self.object.number
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.object.is_scalar
    }

    pub(crate) fn load(&self, terms: &mut Terms, subscripts: &[Term]) -> Symbolic {
        self.cells.load(terms, &self.object, subscripts)
    }

    pub(crate) fn store(&mut self, terms: &mut Terms, subscripts: &[Term], value: Symbolic) {
        Rc::make_mut(&mut self.cells).store(terms, subscripts, value);
    }

    pub(crate) fn unwritten_varieties(&self, terms: &Terms) -> Varieties {
        self.cells.unwritten_varieties(terms, &self.object)
    }

    pub(crate) fn differs(&self, terms: &mut Terms, other: &Self, rank: usize) -> Term {
        Cells::differ(
            terms,
            [&self.object, &other.object],
            [&self.cells, &other.cells],
            rank,
        )
    }
}

impl<'a> Executor<'a> {
    /// Closes the gaps that freed objects have left among the numbers.
    pub(super) fn renumbering(&self, paused: &Paused) -> Renumbering {
        let last_inherited = paused.unit.map_or(FIRST_LOCAL, |unit| unit.last_inherited);
        let mut numbers = BTreeMap::new();
        for (&number, cells) in paused.state.objects.range(FIRST_LOCAL..) {
            if number <= last_inherited || !self.terms.is_false(cells.alive) {
                numbers.insert(number, FIRST_LOCAL + 1 + numbers.len() as i64);
            }
        }
        Renumbering(numbers)
    }

    pub(super) fn layout(&self, paused: &Paused<'a>, numbers: &Renumbering) -> Layout {
        let mut objects = Vec::new();
        for (&old, object) in &self.objects {
            if let Some(number) = numbers.get(old) {
                objects.push(Shape {
                    number,
                    holds: object.holds,
                    is_scalar: object.is_scalar,
                    is_on_heap: matches!(object.origin, Origin::Heap(_)),
                    size: object.size,
                });
            }
        }
        let mut frames = Vec::new();
        for frame in &paused.frames {
            let older_objects = numbers.0.range(..frame.first_object).count();
            frames.push(PausedFrame {
                proc: self.index_of(frame.proc),
                at: frame.at,
                first_slot: frame.first_slot,
                first_object: FIRST_LOCAL + 1 + older_objects as i64,
                dwellings: self.dwellings(frame, &paused.frames, numbers),
            });
        }
        Layout {
            stop: paused.stop,
            unit: paused.unit,
            frames,
            slots: paused.state.slots.len(),
            objects,
        }
    }

    fn dwellings(&self, own: &Frame, frames: &[Frame], numbers: &Renumbering) -> Vec<Dwelling> {
        let renumber = |number| {
            numbers
                .get(number)
                .expect("a frame's objects last as long as it does")
        };
        let mut dwellings = Vec::new();
        for (var, home) in own.proc.vars.iter().zip(&own.homes) {
            let is_bound = own.proc.vars[var].scope.is_bound();
            dwellings.push(match *home {
                Home::Slot(slot) => Dwelling::Slot(slot),
                Home::Array(number) => Dwelling::Array(renumber(number)),
                Home::At(ref location) => match self.terms.as_int(location.object) {
                    Some(number) if !is_bound => Dwelling::Scalar(renumber(number)),
                    _ => Dwelling::Bound(location.subscripts.len()),
                },
                Home::Thunk(thunk, frame) => {
                    let call = &frames[frame].proc.code[frames[frame].at];
                    let index = call.thunks().position(|other| std::ptr::eq(other, thunk));
                    Dwelling::Thunk {
                        frame,
                        index: index.expect("it came from the call that is under way"),
                    }
                }
            });
        }
        dwellings
    }

    /// Takes the values out of a paused state, which keeps only the record of what the run has done.
    pub(super) fn snapshot(
        &mut self,
        point: &Point,
        paused: &mut Paused,
        numbers: &Renumbering,
    ) -> Snapshot {
        let mut arrays = BTreeMap::new();
        let mut is_lost = self.terms.bool(false);
        for (&old, object) in &self.objects {
            let Some(number) = numbers.get(old) else {
                continue;
            };
            // Paths that were given up have no objects.
            let mut cells = match paused.state.objects.remove(&old) {
                Some(cells) => cells,
                None => Rc::new(Cells::new(self.terms)),
            };
            let is_needed = point.needs_object(number);
            if self.next_object > FIRST_LOCAL && is_needed {
                let dangles = Rc::make_mut(&mut cells).renumber(self.terms, numbers);
                is_lost = self.terms.or(is_lost, dangles);
            }
            let object = Rc::new(Object {
                number,
                ..object.clone()
            });
            arrays.insert(number, Array { object, cells });
        }
        let mut values = Vec::new();
        for &part in &point.parts {
            let mut value = self.take_part(part, paused, &mut arrays);
            // The cells have their new numbers already.
            if !matches!(part, Part::FirstCell(_)) {
                let dangles = value.renumber(self.terms, numbers);
                is_lost = self.terms.or(is_lost, dangles);
            }
            let is_forgotten = value.is(self.terms, Tag::Forgotten);
            is_lost = self.terms.or(is_lost, is_forgotten);
            values.push(value);
        }
        paused.state.gap_if(self.terms, Gap::Snapshot, is_lost);
        paused.state.slots.clear();
        paused.state.objects.clear();
        Snapshot {
            values,
            arrays: arrays.into_values().collect(),
        }
    }

    fn take_part(
        &mut self,
        part: Part,
        paused: &Paused,
        arrays: &mut BTreeMap<i64, Array>,
    ) -> Symbolic {
        let state = &paused.state;
        let number = match part {
            Part::Slot(slot) => return state.slots[slot],
            Part::Result => return state.result,
            Part::FirstCell(object) => {
                let array = arrays.get_mut(&object).expect("the point has it");
                let zero = Symbolic::tagged(self.terms, Tag::Int, 0);
                let value = array.load(self.terms, &[zero.int]);
                array.store(self.terms, &[zero.int], zero);
                return value;
            }
            Part::Binding {
                frame,
                var,
                subscript,
            } => {
                let Home::At(location) = &paused.frames[frame].homes[var.index()] else {
                    unreachable!("the layout says that it is bound")
                };
                let mut value = Symbolic::number(self.terms, location.subscripts[subscript]);
                if subscript == 0 {
                    value.object = location.object;
                }
                return value;
            }
            Part::Length(object) => match arrays[&object].object.origin {
                Origin::Heap(length) => length,
                _ => unreachable!("the layout says that it is on the heap"),
            },
            Part::IsAlive(object) => arrays[&object].cells.alive,
            Part::HasEscaped(object) => arrays[&object].cells.has_escaped,
            Part::Runs(index) => state.runs[index],
            Part::ValuesRead => state.values_read,
        };
        Symbolic::number(self.terms, number)
    }

    /// Makes the frames of a point, in which every variable is still forgotten.
    pub(super) fn restore_frames(&mut self, point: &Point, state: &mut State) {
        let layout = &point.layout;
        let forgotten = Symbolic::tagged(self.terms, Tag::Forgotten, 0);
        state.slots = vec![forgotten; layout.slots];
        for frame in &layout.frames {
            let homes = frame
                .dwellings
                .iter()
                .map(|&dwelling| self.home_of(dwelling))
                .collect();
            self.frames.push(Frame {
                proc: &self.program.procs[frame.proc],
                homes,
                entry_path: Vec::new(),
                rounds: 0,
                at: frame.at,
                first_slot: frame.first_slot,
                first_object: frame.first_object,
            });
        }
        self.depth = self.frames.len();
        self.frame = self.frames.len() - 1;
        self.unit = layout.unit;
    }

    fn home_of(&mut self, dwelling: Dwelling) -> Home<'a> {
        let zero = self.terms.int(0);
        match dwelling {
            Dwelling::Slot(slot) => Home::Slot(slot),
            Dwelling::Array(number) => Home::Array(number),
            Dwelling::Scalar(number) => Home::At(Location {
                object: self.terms.int(number),
                subscripts: smallvec![zero],
            }),
            // The snapshot says which cell it is.
            Dwelling::Bound(rank) => Home::At(Location {
                object: zero,
                subscripts: smallvec![zero; rank],
            }),
            Dwelling::Thunk { frame, index } => {
                let caller = &self.frames[frame];
                let thunk = caller.proc.code[caller.at].thunks().nth(index);
                Home::Thunk(thunk.expect("it was there at the pause"), frame)
            }
        }
    }

    /// Puts the values and the objects of a snapshot into a state.
    pub(super) fn restore_values(&mut self, point: &Point, snapshot: &Snapshot, state: &mut State) {
        state.objects.clear();
        for array in &snapshot.arrays {
            self.objects.insert(array.number(), (*array.object).clone());
            state.objects.insert(array.number(), array.cells.clone());
            self.next_object = self.next_object.max(array.number());
        }
        for (&part, &value) in point.parts.iter().zip(&snapshot.values) {
            self.restore_part(part, value, state);
        }
    }

    fn restore_part(&mut self, part: Part, value: Symbolic, state: &mut State) {
        fn cells_of(state: &mut State, object: i64) -> &mut Cells {
            Rc::make_mut(state.objects.get_mut(&object).expect("the snapshot has it"))
        }
        match part {
            Part::Slot(slot) => state.slots[slot] = value,
            Part::Result => state.result = value,
            Part::FirstCell(object) => {
                let first = self.terms.int(0);
                cells_of(state, object).store(self.terms, &[first], value);
            }
            Part::Binding {
                frame,
                var,
                subscript,
            } => {
                if let Home::At(location) = &mut self.frames[frame].homes[var.index()] {
                    location.subscripts[subscript] = value.int;
                    if subscript == 0 {
                        location.object = value.object;
                    }
                }
            }
            Part::Length(object) => {
                let object = self.objects.get_mut(&object).expect("the snapshot has it");
                object.origin = Origin::Heap(value.int);
            }
            Part::IsAlive(object) => cells_of(state, object).alive = self.terms.is(value.int, 1),
            Part::HasEscaped(object) => {
                cells_of(state, object).has_escaped = self.terms.is(value.int, 1)
            }
            Part::Runs(index) => state.runs[index] = value.int,
            Part::ValuesRead => state.values_read = value.int,
        }
    }
}
