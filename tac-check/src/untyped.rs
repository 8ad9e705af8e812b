//! Runs both programs with unnamed memory whose cells have no type.
//!
//! A pointer that is not declared as one to floats leads to unnamed cells of integers, so `p->w = 1.5` stores 1 there.
//! But the caller's record has a float in that cell. A difference that comes only from the lost fraction is none.

use tac_ir::{Fault, Name, Type};
use tac_run::{Datum, Executable, Outcome, Probes};

use crate::pair::{AFTER, BEFORE, Pair};

pub(crate) struct Untyped<'a> {
    /// The memory that holds integers in all other runs.
    memory: &'a Name,
    pub executables: [Executable<'a>; 2],
}

impl<'a> Untyped<'a> {
    /// There is none if no float can come to that memory.
    pub(crate) fn new(pair: &'a Pair, mut probes: Probes) -> Result<Option<Self>, Fault> {
        let number = pair.unnamed_integers();
        let Some(memory) = number.and_then(|number| pair.object_name(number)) else {
            return Ok(None);
        };
        let mut has_floats = false;
        pair.visit(&mut |proc, stmt| {
            has_floats |= stmt.args.iter().any(|&arg| proc.type_of(arg).is_float());
        });
        // Cells of 32 bits have been declared to be integers.
        if !has_floats || pair.globals[memory].info().ty == Type::INT32 {
            return Ok(None);
        }
        probes.untyped = vec![memory.clone()];
        let executables = [
            Executable::with(&pair.programs[BEFORE], &probes)?,
            Executable::with(&pair.programs[AFTER], &probes)?,
        ];
        Ok(Some(Self {
            memory,
            executables,
        }))
    }

    /// A cell in which either run leaves a float is taken for a cell of floats in both, so that 3 equals 3.0.
    pub(crate) fn settle_types(&self, outcomes: &mut [Outcome; 2]) {
        let mut floats = Vec::new();
        for outcome in outcomes.iter() {
            for (place, value) in &outcome.state {
                if place.name == *self.memory && matches!(value, Datum::Float(_)) {
                    floats.push(place.clone());
                }
            }
        }
        for outcome in outcomes.iter_mut() {
            for place in &floats {
                let value = outcome.state.entry(place.clone()).or_insert(Datum::Int(0));
                if let Datum::Int(integer) = *value {
                    *value = Datum::Float(integer as f64);
                }
            }
        }
    }
}
