//! A decoded program, and the two ends of a run: setting its globals, and gathering what it left.

use std::collections::BTreeMap;
use std::io::Write;

use tac_ir::{EntityRef, Fault, Name, Program, Show, Value};

use crate::code::{Code, Origin};
use crate::decode::decode;
use crate::machine::{Machine, Registers, Stop};
use crate::memory::{Address, Memory};
use crate::missing::Missing;
use crate::profile::Meter;
use crate::storage::Access;
use crate::trace::Tracer;
use crate::{Datum, End, Inputs, Limit, Limits, Outcome, Place, Reach};

/// What to prepare a program for, beyond running. Each slows it down.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// Leave a cell out of the final state if it was only assigned to itself.
    pub self_assignments: bool,
    /// Fill in [`Outcome::profile`].
    pub profile: bool,
    /// Fill in [`Outcome::overflowed`].
    pub overflow: bool,
    /// Fill in [`Outcome::blank_reads`].
    pub blank_reads: bool,
    /// The scalars that an input's [`Datum::Address`] may name. A name that the program lacks becomes an array.
    pub addressed: Vec<Name>,
    /// Let missing code reach this much, carry out [`Inputs::effects`], and fill in [`Outcome::sights`].
    pub missing_code: Option<Reach>,
    /// Stop with [`Limit::Endless`] when the run comes back to a state that it has been in.
    pub cycles: bool,
    pub(crate) trace: bool,
    pub(crate) shows_calls: bool,
    /// A person gave the input, and has to hear of a fraction that would be cut off.
    pub(crate) is_command: bool,
}

/// A program that is ready to run, any number of times.
pub struct Executable<'a> {
    program: &'a Program,
    code: Code<'a>,
    probes: Probes,
}

impl<'a> Executable<'a> {
    /// Decodes a program that [`tac_ir::verify`] accepts. It fails if there is no main to run.
    pub fn new(program: &'a Program) -> Result<Self, Fault> {
        Self::with(program, &Probes::default())
    }

    /// As [`Executable::new`], with probes.
    pub fn with(program: &'a Program, probes: &Probes) -> Result<Self, Fault> {
        if program.procs.iter().any(|proc| proc.graph.is_some()) {
            return Err(Fault::Input("a bare graph has no code to run".into()));
        }
        let no_main =
            || Fault::Input("there is no main to run: add statements that call a procedure".into());
        let main = program
            .procs
            .iter()
            .position(|proc| proc.is_main())
            .ok_or_else(no_main)?;
        Ok(Self {
            program,
            code: decode(program, main, probes),
            probes: probes.clone(),
        })
    }

    /// Runs it once.
    pub fn run(&self, inputs: &Inputs, limits: Limits) -> Outcome {
        let mut output = Vec::new();
        let outcome = self
            .run_into(inputs, limits, &mut output, None)
            .expect("a vector takes any output");
        Outcome {
            output: String::from_utf8(output).expect("all output is formatted text"),
            ..outcome
        }
    }

    /// How a global's slot is used, if the program has one of this name.
    pub(crate) fn access(&self, name: &str) -> Option<Access> {
        self.code.storage.globals.get(name).map(|home| home.access)
    }

    /// Runs it once, and writes its output and its trace as they come.
    pub(crate) fn run_into<'r>(
        &'r self,
        inputs: &'r Inputs,
        limits: Limits,
        out: &'r mut dyn Write,
        trace: Option<&'r mut dyn Write>,
    ) -> std::io::Result<Outcome> {
        let (code, frame) = (
            &self.code,
            if self.code.fixed_frame.is_some() {
                0
            } else {
                self.code.storage.fixed.len() as u32
            },
        );
        let mut machine = Machine {
            header: &self.program.header,
            code,
            limits,
            registers: Registers {
                next: 0,
                frame,
                top: frame + code.start,
                fuel: limits.steps,
            },
            stack: code.storage.fixed.clone(),
            callers: Vec::new(),
            memory: Memory::new(limits.memory),
            owned: Vec::new(),
            nowhere: None,
            values: inputs.values.iter(),
            out,
            meter: Meter::new(),
            tracer: trace.map(|out| Tracer::new(self.program, out)),
            overflowed: false,
            refuses_fractions: self.probes.is_command,
            missing: None,
            lines: 0,
            events: 0,
            rounds: Default::default(),
        };
        machine.memory.blank_reads = self.probes.blank_reads.then(Default::default);
        machine.memory.writes = self
            .probes
            .missing_code
            .as_ref()
            .map(|_| Default::default());
        let ended = machine.set_globals(&inputs.set).and_then(|()| {
            machine.missing = self.probes.missing_code.as_ref().map(|reach| {
                let exposed = reach
                    .exposed()
                    .into_iter()
                    .filter_map(|name| machine.object_of(name));
                Missing::new(
                    &inputs.effects,
                    exposed.collect(),
                    reach.is_isolated,
                    self.probes.shows_calls,
                )
            });
            machine.run()
        });
        let end = match ended {
            Ok(end) => end,
            Err(stop) => self.explain(stop, &machine)?,
        };
        machine.tracer.as_mut().map_or(Ok(()), Tracer::flush)?;
        let steps = limits.steps - machine.registers.fuel;
        let blank_reads = machine
            .memory
            .blank_reads
            .take()
            .unwrap_or_default()
            .into_inner();
        let (sights, took_effect) = machine
            .missing
            .take()
            .map(|missing| (missing.sights, missing.took_effect))
            .unwrap_or_default();
        Ok(Outcome {
            blank_reads: blank_reads
                .into_iter()
                .filter_map(|address| machine.memory.place(address))
                .collect(),
            output: String::new(),
            state: if end.is_normal() {
                machine.state()
            } else {
                BTreeMap::new()
            },
            end,
            steps,
            values_read: inputs.values.len() - machine.values.len(),
            overflowed: machine.overflowed,
            profile: self.probes.profile.then(|| machine.meter.profile(steps)),
            sights,
            idle_effects: (0..took_effect.len())
                .filter(|&index| !took_effect[index])
                .collect(),
        })
    }

    /// Words the reason for a stop, with the statement where it came.
    fn explain(&self, stop: Stop, machine: &Machine) -> std::io::Result<End> {
        let Origin {
            proc: index, stmt, ..
        } = self.code.origins[machine.registers.next.saturating_sub(1) as usize];
        let (proc, limits) = (&self.program.procs[index], machine.limits);
        let at = |cause: String| match stmt {
            Some(stmt) => {
                let text = Show::new(&self.program.header, proc).stmt(stmt).to_string();
                Fault::at(stmt.line, format!("`{text:.80}`: {cause}")).to_string()
            }
            None if proc.is_main() => cause,
            None => Fault::at(proc.line, format!("in `{}`: {cause}", proc.name)).to_string(),
        };
        Ok(match stop {
            Stop::Output(error) => return Err(error),
            Stop::Operator(trap) => End::Trapped(at(trap.to_string())),
            Stop::Trap(cause) => End::Trapped(at(*cause)),
            Stop::Unset(slot) => {
                let homes = &self.code.storage.homes[index];
                let var =
                    stmt.and_then(|stmt| stmt.uses().find(|var| homes[var.index()].slot == slot));
                let name = var.map_or("a variable".into(), |var| {
                    format!("`{}`", proc.vars.name(var))
                });
                End::Trapped(at(format!("{name} is read before it is assigned")))
            }
            Stop::Limit(limit) => {
                let cause = match limit {
                    Limit::Steps => format!(
                        "stopped at the limit of {} steps (--max-steps)",
                        limits.steps
                    ),
                    Limit::Endless => "the run is back in a state that it was in before".into(),
                    Limit::Depth => format!(
                        "calls are nested deeper than the limit of {} (--max-depth): does the recursion end?",
                        limits.depth
                    ),
                    Limit::Memory => format!(
                        "the run needs more than the limit of {} MiB of memory (--max-memory), at call depth {}",
                        limits.memory,
                        machine.callers.len().saturating_sub(1)
                    ),
                };
                End::Stopped(limit, at(cause))
            }
        })
    }
}

impl Machine<'_, '_> {
    /// Makes the objects of the globals, and gives them their first contents.
    fn set_globals(&mut self, set: &[(Place, Datum)]) -> Result<(), Stop> {
        let globals = &self.code.storage.globals;
        for (name, home) in globals
            .iter()
            .filter(|(_, home)| home.access != Access::Direct)
        {
            let value = (home.access != Access::Array).then_some(Value::Int(0));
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
    fn object_of(&self, name: &Name) -> Option<i32> {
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

    fn state(&self) -> BTreeMap<Place, Datum> {
        let mut state = Vec::new();
        for name in &self.header.live_out {
            let home = self.code.storage.globals[name];
            match self.stack[home.slot.index(0)] {
                Value::Address { object, .. } if home.access != Access::Direct => {
                    let cells = self.memory.cells(object).into_iter();
                    state.extend(
                        cells.filter_map(|(address, value)| {
                            Some((self.memory.place(address)?, value))
                        }),
                    );
                }
                value => state.push((Place::variable(name), value)),
            }
        }
        state
            .into_iter()
            .map(|(place, value)| (place, self.format().datum(value)))
            .collect()
    }
}
