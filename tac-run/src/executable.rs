//! A decoded program, and how a run of it starts and is reported.

use std::collections::BTreeMap;
use std::io::{self, Write};

use tac_ir::{EntityRef, Fault, Program, Show};

use crate::code::{Code, Origin};
use crate::decode::decode;
use crate::inputs::{Inputs, Limits};
use crate::machine::{Machine, Tracer};
use crate::outcome::{End, Limit, Outcome};
use crate::probes::Probes;
use crate::stop::Stop;
use crate::storage::Access;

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
        let Some(main) = program.procs.iter().position(|proc| proc.is_main()) else {
            return Err(Fault::Input(
                "there is no main to run: add statements that call a procedure, or name one with --proc".into(),
            ));
        };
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
    pub(crate) fn run_into(
        &self,
        inputs: &Inputs,
        limits: Limits,
        out: &mut dyn Write,
        trace: Option<&mut dyn Write>,
    ) -> io::Result<Outcome> {
        let mut machine = Machine::new(
            &self.program.header,
            &self.code,
            &self.probes,
            inputs,
            limits,
            out,
        );
        machine.tracer = trace.map(|out| Tracer::new(self.program, out));
        let end = match machine.run(&self.probes, inputs) {
            Ok(end) => end,
            Err(stop) => self.explain(stop, &machine)?,
        };
        machine.flush_trace()?;

        let steps = limits.steps - machine.registers.fuel;
        let blank_reads = machine
            .memory
            .blank_reads
            .take()
            .unwrap_or_default()
            .into_inner();
        let mut outcome = Outcome {
            output: String::new(),
            state: if end.is_normal() {
                machine.state(self.probes.follows_result)
            } else {
                BTreeMap::new()
            },
            end,
            steps,
            values_read: inputs.values.len() - machine.values.len(),
            overflowed: machine.overflowed,
            blank_reads: blank_reads
                .into_iter()
                .filter_map(|address| machine.memory.place(address))
                .collect(),
            profile: self.probes.profile.then(|| machine.meter.profile(steps)),
            sights: Vec::new(),
            idle_effects: Vec::new(),
            text_read: machine.text.taken,
            text_left: machine.text.words_left(),
            ends_in_line: machine.out.column > 0,
        };
        if let Some(missing) = machine.missing {
            outcome.idle_effects = (0..inputs.effects.len())
                .filter(|&index| !missing.took_effect[index])
                .collect();
            outcome.sights = missing.sights;
        }
        Ok(outcome)
    }

    /// Words the reason for a stop, with the statement where it came.
    fn explain(&self, stop: Stop, machine: &Machine) -> io::Result<End> {
        let Origin {
            proc: index, stmt, ..
        } = self.code.origins[machine.registers.next.saturating_sub(1) as usize];
        let proc = &self.program.procs[index];
        let limits = machine.limits;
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
