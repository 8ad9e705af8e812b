//! The plain interpreter's memory. Every variable is an object, and every object is a map of cells.

use std::collections::BTreeMap;

use tac_ir::{Holds, Name, Value};
use tac_run::Place;

/// An object and an offset.
pub type Address = (i32, i64);

/// Words that the real interpreter's message has to contain.
pub type Cause = &'static str;

/// Objects are numbered from here, so that the sum or the difference of two addresses leads to none.
const FIRST: i32 = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    /// A scalar that must be assigned before it is read.
    StrictScalar,
    Array,
    /// Bril's `alloc`, with its length.
    Heap(i64),
}

struct Object {
    /// Its name, and for a row the subscripts that lead to it.
    place: Place,
    shape: Shape,
    holds: Holds,
    cells: BTreeMap<i64, Value>,
    rows: BTreeMap<i64, i32>,
}

#[derive(Default)]
pub struct Memory {
    objects: BTreeMap<i32, Object>,
    created: i32,
}

impl Memory {
    pub fn create(&mut self, name: &Name, shape: Shape, holds: Holds) -> Address {
        let mut cells = BTreeMap::new();
        if shape == Shape::Scalar {
            cells.insert(0, holds.convert(Value::Int(0)));
        }
        let number = FIRST + self.created;
        self.created += 1;
        let place = Place::variable(name);
        self.objects.insert(
            number,
            Object {
                place,
                shape,
                holds,
                cells,
                rows: BTreeMap::new(),
            },
        );
        (number, 0)
    }

    pub fn release(&mut self, object: i32) {
        let object = self.objects.remove(&object).expect("an object ends once");
        for row in object.rows.into_values() {
            self.release(row);
        }
    }

    pub fn free(&mut self, (object, offset): Address) -> Result<(), Cause> {
        let is_heap = matches!(self.object(object)?.shape, Shape::Heap(_));
        if !is_heap || offset != 0 {
            return Err("can be freed");
        }
        self.release(object);
        Ok(())
    }

    pub fn leaks(&self) -> bool {
        self.objects
            .values()
            .any(|object| matches!(object.shape, Shape::Heap(_)))
    }

    fn object(&mut self, number: i32) -> Result<&mut Object, Cause> {
        self.objects.get_mut(&number).ok_or("object")
    }

    fn object_within_bounds(&mut self, (number, offset): Address) -> Result<&mut Object, Cause> {
        let object = self.object(number)?;
        match object.shape {
            Shape::Heap(length) if offset < 0 || offset >= length => Err("out of bounds"),
            _ => Ok(object),
        }
    }

    pub fn load(&mut self, address: Address) -> Result<Value, Cause> {
        let object = self.object_within_bounds(address)?;
        match (object.cells.get(&address.1), object.shape) {
            (Some(&value), _) => Ok(value),
            (None, Shape::Heap(_)) => Err("read before it is written"),
            (None, Shape::StrictScalar) => Err("read before it is assigned"),
            (None, _) => Ok(object.holds.convert(Value::Int(0))),
        }
    }

    pub fn store(&mut self, address: Address, value: Value) -> Result<(), Cause> {
        let object = self.object_within_bounds(address)?;
        object.cells.insert(address.1, object.holds.convert(value));
        Ok(())
    }

    /// The cell that further subscripts select, after the first has led to an address.
    pub fn subscript(
        &mut self,
        mut address: Address,
        subscripts: &[i64],
    ) -> Result<Address, Cause> {
        for &subscript in subscripts {
            address = (self.row(address)?, subscript);
        }
        Ok(address)
    }

    /// The object that an address selects when more subscripts follow.
    pub fn row(&mut self, (number, offset): Address) -> Result<i32, Cause> {
        let parent = self.object(number)?;
        if let Some(&row) = parent.rows.get(&offset) {
            return Ok(row);
        }
        let holds = parent.holds;
        let mut place = parent.place.clone();
        place.subscripts.push(offset);
        let (row, _) = self.create(&place.name, Shape::Array, holds);
        self.object(row)?.place = place;
        self.object(number)?.rows.insert(offset, row);
        Ok(row)
    }

    /// The name of a cell, if its object still exists.
    pub fn place(&self, (number, offset): Address) -> Option<Place> {
        let object = self.objects.get(&number)?;
        let mut place = object.place.clone();
        if object.shape != Shape::Scalar || offset != 0 {
            place.subscripts.push(offset);
        }
        Some(place)
    }

    /// The written cells of an object and of its rows.
    pub fn cells(&self, number: i32) -> Vec<(Place, Value)> {
        let object = &self.objects[&number];
        let mut cells = Vec::new();
        for (&offset, &value) in &object.cells {
            cells.push((self.place((number, offset)).expect("it exists"), value));
        }
        for &row in object.rows.values() {
            cells.extend(self.cells(row));
        }
        cells
    }
}
