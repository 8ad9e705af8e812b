//! The two ends of a run: giving the globals their first contents, and gathering their last.

use std::collections::BTreeMap;

use tac_ir::{Name, Value};

use super::Machine;
use crate::datum::{Datum, Place};
use crate::memory::Address;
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
            self.stack[home.slot.index(0)] = self.create(name, home.holds, value)?.into();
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
            Datum::Text(_) => Value::Int(0),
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

    /// The live variables, and the written cells of the live arrays.
    pub(crate) fn state(&self) -> BTreeMap<Place, Datum> {
        let mut state = Vec::new();
        for name in &self.header.live_out {
            let home = self.code.storage.globals[name];
            match self.stack[home.slot.index(0)] {
                Value::Address { object, .. } if home.access != Access::Direct => {
                    for (address, value) in self.memory.cells(object) {
                        if let Some(place) = self.memory.place(address) {
                            state.push((place, self.format().datum(value)));
                        }
                    }
                }
                value => state.push((Place::variable(name), self.format().datum(value))),
            }
        }
        BTreeMap::from_iter(state)
    }
}
