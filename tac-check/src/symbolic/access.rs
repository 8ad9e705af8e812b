//! Reads and writes variables and cells.
//!
//! An address may point into one object on one path and into another on the next. So a load is a choice among the
//! objects that it may reach, and a store changes each of them under the condition that it is the one.

use std::rc::Rc;

use smallvec::smallvec;
use tac_ir::{Holds, Op, Operand, Type, Value, Var};

use super::executor::{Ended, Executor, Forced, Home, Location};
use super::memory::{Holding, Origin, Subscripts};
use super::operators::{compute, is_negative};
use super::state::{Gap, State};
use super::value::{FIRST_LOCAL, Symbolic, Tag};
use crate::formula::{Term, Unknown};

/// The most cells of a `fill` that are stored one by one.
const MOST_FILLED: i64 = 256;

impl Executor<'_> {
    /// Evaluates operands from left to right.
    pub(super) fn read_all(
        &mut self,
        operands: &[Operand],
        state: &mut State,
    ) -> Result<Vec<Symbolic>, Ended> {
        operands
            .iter()
            .map(|&operand| self.read(operand, state))
            .collect()
    }

    pub(super) fn read(&mut self, operand: Operand, state: &mut State) -> Result<Symbolic, Ended> {
        let Operand::Var(var) = operand else {
            return Ok(self.constant(operand));
        };
        let value = match self.home(var) {
            Home::Array(number) => return Ok(Symbolic::address(self.terms, number)),
            Home::Slot(slot) => {
                let is_forgotten = state.slots[slot].is(self.terms, Tag::Forgotten);
                state.gap_if(self.terms, Gap::Snapshot, is_forgotten);
                return Ok(self.require(state.slots[slot], state));
            }
            home => match self.force(home, state)? {
                Forced::Location(location) => self.load(&location, state),
                Forced::Value(value) => value,
            },
        };
        Ok(self.holds(var).fit(self.terms, value))
    }

    fn constant(&mut self, operand: Operand) -> Symbolic {
        if let Operand::Text(text) = operand {
            return self.text(Tag::Text, &self.proc().texts[text]);
        }
        let term = match Value::of(operand) {
            Some(Value::Float(value)) => self.terms.float(value),
            Some(Value::Int(value)) => self.terms.int(value),
            _ => unreachable!("any other constant is a number"),
        };
        Symbolic::number(self.terms, term)
    }

    /// Traps if a value was never set.
    pub(super) fn require(&mut self, value: Symbolic, state: &mut State) -> Symbolic {
        let unset = value.is(self.terms, Tag::Nothing);
        if self.terms.is_false(unset) {
            return value;
        }
        state.trap_if(self.terms, unset);
        let (least, greatest) = self.terms.bounds(value.tag);
        // The run goes on only if it was set. So if it can be only one other thing, it is that.
        let tag = match greatest - least {
            1 if least == Tag::Nothing as i64 => self.terms.int(greatest),
            1 => self.terms.int(least),
            _ => value.tag,
        };
        Symbolic { tag, ..value }
    }

    /// The actual of a formal by name is evaluated after the value is known.
    pub(super) fn assign(
        &mut self,
        var: Var,
        value: Symbolic,
        state: &mut State,
    ) -> Result<(), Ended> {
        let value = self.holds(var).fit(self.terms, value);
        match self.home(var) {
            Home::Slot(slot) => state.slots[slot] = value,
            home => {
                // What is assigned to an actual such as `i + 1` is lost.
                if let Forced::Location(location) = self.force(home, state)? {
                    self.store(&location, value, state);
                }
            }
        }
        Ok(())
    }

    /// The cell that a base and its subscripts select.
    pub(super) fn locate(&mut self, values: &[Symbolic], state: &mut State) -> Location {
        let first = self.offset(values[0], values.get(1).copied(), state);
        let is_plain_number = self.terms.is(first.object, 0);
        if !self.terms.is_false(is_plain_number) {
            let addresses = [values[0].int, first.int].map(|offset| [first.object, offset]);
            self.uses.addresses.extend(addresses);
            if self.may_be_left_in_a_local(values[0].int) {
                state.gap_if(self.terms, Gap::HandedPointer, is_plain_number);
            }
            if self.may_be_an_unnoticed_pointer(first.object) {
                state.gap_if(self.terms, Gap::Pointer, is_plain_number);
            }
        }
        state.trap_if(self.terms, is_plain_number);
        let mut subscripts: Subscripts = smallvec![first.int];
        for &value in values.iter().skip(2) {
            let is_no_number = value.is_address_or_text(self.terms);
            state.gap_if(self.terms, Gap::Addresses, is_no_number);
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

    /// Pointers among the inputs are looked for in a loop's first turns, but an induction covers them all. If `p` is
    /// first followed in a late turn, the trap that a number would give there must not excuse a difference.
    fn may_be_an_unnoticed_pointer(&mut self, object: Term) -> bool {
        if self.cuts.is_none() || !self.program.header.meaning().main_is_top_level {
            return false;
        }
        // Only what comes from a known pointer can lead to the memory that has no name.
        let pair = self.pair;
        pair.may_lack_a_pointer
            || pair.pointers.is_empty()
            || !self
                .terms
                .choices(object)
                .contains(&pair.object_number(&pair.outside))
    }

    /// Missing code may leave an address in a procedure's own variable, where the formula has only numbers.
    fn may_be_left_in_a_local(&self, number: Term) -> bool {
        if self.pair.missing.is_empty() {
            return false;
        }
        let bases = self.terms.bases(number);
        bases
            .iter()
            .any(|base| matches!(base, Unknown::Left(FIRST_LOCAL..)))
    }

    /// `base + index`
    pub(super) fn offset(
        &mut self,
        base: Symbolic,
        index: Option<Symbolic>,
        state: &mut State,
    ) -> Symbolic {
        let index = index.unwrap_or_else(|| Holds::Ints.zero(self.terms));
        let sum = compute(self.terms, Op::Add, Type::INT, base, index);
        state.gap_if(self.terms, Gap::Addresses, sum.unmodelled);
        sum.value
    }

    /// The objects that a location may be in, each with the condition for that. Traps where one no longer exists.
    pub(super) fn reach(&mut self, location: &Location, state: &mut State) -> Vec<(i64, Term)> {
        let mut reached = Vec::new();
        for number in self.terms.choices(location.object) {
            // 0 stands for a plain number, which has trapped already.
            if number == 0 {
                continue;
            }
            let here = self.terms.is(location.object, number);
            let dangles = match state.objects.get(&number) {
                Some(cells) => {
                    reached.push((number, here));
                    self.terms.unless(here, cells.alive)
                }
                None => here,
            };
            state.trap_if(self.terms, dangles);
        }
        reached
    }

    /// As [`Self::reach`], and traps outside the bounds of an allocation or of a checked array.
    fn access(&mut self, location: &Location, state: &mut State) -> Vec<(i64, Term)> {
        let reached = self.reach(location, state);
        for &(number, here) in &reached {
            let object = &self.objects[&number];
            let length = match (&object.origin, object.size) {
                (&Origin::Heap(length), _) => length,
                (_, Some(size)) => self.terms.int(size),
                _ => continue,
            };
            let [offset] = location.subscripts[..] else {
                state.gap_if(self.terms, Gap::Row, here);
                continue;
            };
            let below_end = self.terms.less(offset, length);
            let negative = is_negative(self.terms, offset);
            let inside = self.terms.unless(below_end, negative);
            let outside = self.terms.unless(here, inside);
            state.trap_if(self.terms, outside);
        }
        reached
    }

    pub(super) fn load(&mut self, location: &Location, state: &mut State) -> Symbolic {
        let (mut value, location) = self.load_from_tables(location, state);
        for (number, here) in self.access(&location, state) {
            let loaded = state.objects[&number].load(
                self.terms,
                &self.objects[&number],
                &location.subscripts,
            );
            value = Some(match value {
                Some(others) => Symbolic::ite(self.terms, here, loaded, others),
                None => loaded,
            });
        }
        let value = value.unwrap_or_else(|| Holds::Ints.zero(self.terms));
        self.require(value, state)
    }

    /// Stores a value in the cells from 0 up to a count.
    pub(super) fn fill(&mut self, [base, count, value]: [Symbolic; 3], state: &mut State) {
        let is_number = count.is(self.terms, Tag::Int);
        let count = self.terms.as_int(count.int).filter(|_| {
            self.terms.is_true(is_number) && self.terms.as_int(count.object) == Some(0)
        });
        let first = match count {
            Some(..=0) => return,
            Some(count) if count <= MOST_FILLED => 0,
            // Only the bounds are left to check, which the first cell and the last do.
            Some(count) if self.is_all(base, value, state) => count - 1,
            _ => {
                let always = self.terms.bool(true);
                return state.gap_if(self.terms, Gap::Size, always);
            }
        };
        for index in [0].into_iter().chain(first..count.unwrap_or(0)) {
            let index = Symbolic::tagged(self.terms, Tag::Int, index);
            let location = self.locate(&[base, index], state);
            self.store(&location, value, state);
        }
    }

    /// Whether an object is plainly full of this value.
    fn is_all(&mut self, base: Symbolic, value: Symbolic, state: &State) -> bool {
        let Some(number) = self.terms.as_int(base.object) else {
            return false;
        };
        let (Some(object), Some(cells)) = (self.objects.get(&number), state.objects.get(&number))
        else {
            return false;
        };
        let starts_at_zero = !object.starts_unset && !matches!(object.origin, Origin::Input(..));
        starts_at_zero
            && cells.are_untouched(self.terms)
            && object.holds.fit(self.terms, value) == object.holds.zero(self.terms)
    }

    pub(super) fn store(&mut self, location: &Location, value: Symbolic, state: &mut State) {
        let is_float = value.is(self.terms, Tag::Float);
        self.doubt_cell(location, is_float, state);
        for (number, here) in self.access(location, state) {
            let object = &self.objects[&number];
            let cells = state.objects.get_mut(&number).expect("it was reached");
            let mut value = object.holds.fit(self.terms, value);
            if !self.terms.is_true(here) {
                let old = cells.load(self.terms, object, &location.subscripts);
                value = Symbolic::ite(self.terms, here, value, old);
            }
            Rc::make_mut(cells).store(self.terms, &location.subscripts, value);
        }
    }
}
