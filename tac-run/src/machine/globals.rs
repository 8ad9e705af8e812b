//! The two ends of a run: giving the globals their first contents, and gathering their last.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;
use tac_ir::{Name, Value};

use super::Machine;
use crate::datum::{Datum, Place};
use crate::memory::{Address, Source};
use crate::stop::Stop;
use crate::storage::Access;

impl Machine<'_, '_> {
    /// Makes the objects of the globals, and gives them their first contents.
    pub(super) fn set_globals(&mut self, set: &[(Place, Datum)]) -> Result<(), Stop> {
        let globals = &self.code.storage.globals;
        for (name, home) in globals {
            let value = match home.access {
                Access::Direct => continue,
                Access::Array => None,
                Access::Indirect | Access::ByName => Some(Value::Int(0)),
            };
            let bounds = self.code.storage.bounds.get(name).cloned();
            self.stack[home.slot.index(0)] = self.create(name, home.holds, value, bounds)?.into();
        }
        for (place, datum) in set {
            let Some(home) = globals.get(&place.name) else {
                continue;
            };
            let value = self.value_of(datum)?;
            let cell = self.locate(place)?;
            // Through a pointer, it is the object that says how a value converts.
            let holds = cell.map_or(home.holds, |cell| self.memory.holds(cell));
            let value = self.accept(value, holds, &format_args!("`{}`", place.name))?;
            match cell {
                Some(cell) => self.memory.store(cell, value)?,
                None if place.subscripts.is_empty() => self.stack[home.slot.index(0)] = value,
                None => {}
            }
        }
        Ok(())
    }

    /// The object of a global that lives in one.
    pub(super) fn object_of(&self, name: &Name) -> Option<i32> {
        let home = self.code.storage.globals.get(name)?;
        Address::of(self.stack[home.slot.index(0)]).map(|address| address.object)
    }

    /// The value that an input stands for.
    pub(crate) fn value_of(&mut self, datum: &Datum) -> Result<Value, Stop> {
        Ok(match datum {
            Datum::Int(value) => Value::Int(*value),
            Datum::Float(value) => Value::Float(*value),
            Datum::Address(target) => self.locate(target)?.map_or(Value::Int(0), Value::from),
            Datum::Text(_) if datum.dangles() => Value::Int(0),
            Datum::Text(text) => self.strings.to_mut().intern(text),
        })
    }

    /// The address of a global or of a cell, if it has one.
    fn locate(&mut self, place: &Place) -> Result<Option<Address>, Stop> {
        let Some(home) = self.code.storage.globals.get(&place.name) else {
            return Ok(None);
        };
        let held = Address::of(self.stack[home.slot.index(0)]);
        let base = match (home.access, held) {
            (Access::Direct, _) if place.subscripts.is_empty() => None,
            // With subscripts, a scalar that holds an address stands for what it points to.
            (Access::Indirect, Some(own)) if !place.subscripts.is_empty() => {
                Address::of(self.memory.load(own)?).or(held)
            }
            _ => held,
        };
        base.map(|base| self.memory.subscript(base, &place.subscripts))
            .transpose()
    }

    /// The live variables, and the written cells of the live arrays and of the allocations that all these lead to.
    pub(crate) fn state(&self, follows_result: bool) -> BTreeMap<Place, Datum> {
        let mut state = Vec::new();
        // The values that are shown, and so may lead on into the heap.
        let mut shown = Vec::new();
        if follows_result {
            shown.extend(self.result);
        }
        for name in &self.header.live_out {
            let home = self.code.storage.globals[name];
            match self.stack[home.slot.index(0)] {
                Value::Address { object, .. } if home.access != Access::Direct => {
                    state.extend(self.shown_cells(object));
                    shown.extend(self.memory.cells(object).iter().map(|cell| cell.1));
                }
                value => {
                    state.push((Place::variable(name), self.format().held(value, home.holds)));
                    shown.push(value);
                }
            }
        }
        let mut visited = FxHashSet::default();
        let mut pending = self.allocations(shown);
        while let Some(object) = pending.pop_front() {
            if visited.insert(object) {
                state.extend(self.shown_cells(object));
                let values = self.memory.cells(object).into_iter().map(|cell| cell.1);
                pending.extend(self.allocations(values));
            }
        }
        BTreeMap::from_iter(state)
    }

    /// The allocations that these values point into, in the order of their names.
    fn allocations(&self, values: impl IntoIterator<Item = Value>) -> VecDeque<i32> {
        let mut objects = Vec::new();
        for Address { object, .. } in values.into_iter().filter_map(Address::of) {
            if self.memory.source(object).is_some_and(Source::is_heap) {
                objects.push(object);
            }
        }
        objects.sort_by_cached_key(|&object| self.memory.place(Address { object, offset: 0 }));
        objects.into()
    }

    /// The written cells of an object, in order. That order numbers the allocations that they point to.
    pub(super) fn shown_cells(&self, object: i32) -> Vec<(Place, Datum)> {
        let mut cells = Vec::new();
        for (cell, value) in self.memory.cells(object) {
            if let Some(place) = self.memory.place(cell) {
                cells.push((place, cell, value));
            }
        }
        cells.sort_by(|one, other| one.0.cmp(&other.0));
        cells
            .into_iter()
            .map(|(place, cell, value)| (place, self.format().in_cell(cell, value)))
            .collect()
    }
}
