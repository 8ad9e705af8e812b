//! The state of one run, and its outer loop.
//!
//! `hot` is the inner loop. It leaves the other instructions to `rare`, which has `io`, `heap`, `texts` for strings,
//! `addresses` for calls through them, `thunks` for arguments by name, `missing` for code that is not there, `cycle`
//! to notice a run that never ends, and `trace`. `globals` is where a run starts and ends.
//!
//! Calls and thunks both wait on the machine's own stack, so the depth of a user's recursion costs only memory.

mod addresses;
mod cycle;
mod globals;
mod heap;
mod hot;
mod io;
mod missing;
mod rare;
mod texts;
mod thunks;
mod trace;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use tac_ir::{Header, Holds, Name, Value};

use self::cycle::Rounds;
use self::hot::{Pause, Slots};
use self::missing::Missing;
pub(crate) use self::trace::Tracer;
use crate::code::Code;
use crate::format::Format;
use crate::inputs::{Inputs, Limits};
use crate::memory::{Address, Memory, Source};
use crate::outcome::{End, Limit};
use crate::output::Output;
use crate::probes::Probes;
use crate::profile::Meter;
use crate::quick::WINDOW;
use crate::reader::Reader;
use crate::registers::{Caller, Registers};
use crate::stop::Stop;
use crate::strings::Strings;

pub(crate) struct Machine<'a, 'r> {
    pub header: &'a Header,
    pub code: &'r Code<'a>,
    pub limits: Limits,
    pub registers: Registers,
    pub stack: Vec<Value>,
    pub callers: Vec<Caller>,
    pub memory: Memory,
    /// The objects that end with a procedure or a call, oldest first.
    pub owned: Vec<i32>,
    /// Where the writes go that are lost.
    pub nowhere: Option<Address>,
    pub values: std::slice::Iter<'r, Value>,
    pub text: Reader<'r>,
    /// The program's own strings, until the input adds one.
    pub strings: Cow<'r, Strings>,
    pub out: Output<'r>,
    pub meter: Meter,
    pub tracer: Option<Tracer<'a, 'r>>,
    pub overflowed: bool,
    /// Whether an input that is a fraction stops the run if it goes to an integer.
    pub refuses_fractions: bool,
    /// Without it, missing code returns 0 and changes nothing.
    pub missing: Option<Missing<'r>>,
    /// How many cells `fill` has written.
    pub filled: u64,
    /// How often it has printed, allocated, freed or run missing code.
    pub events: u64,
    pub rounds: Rounds,
    /// What main has returned.
    pub result: Option<Value>,
}

impl<'a, 'r> Machine<'a, 'r> {
    pub(crate) fn new(
        header: &'a Header,
        code: &'r Code<'a>,
        probes: &Probes,
        inputs: &'r Inputs,
        limits: Limits,
        out: &'r mut dyn Write,
    ) -> Self {
        // The first frame lies after the fixed slots, unless they are main's own.
        let frame = if code.fixed_frame.is_some() {
            0
        } else {
            code.storage.fixed.len() as u32
        };
        let mut memory = Memory::new(limits.memory);
        memory.blank_reads = probes.blank_reads.then(Default::default);
        memory.writes = probes.missing_code.is_some().then(Default::default);
        Self {
            header,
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
            memory,
            owned: Vec::new(),
            nowhere: None,
            values: inputs.values.iter(),
            text: Reader::new(inputs.text.as_deref().unwrap_or_default()),
            strings: Cow::Borrowed(&code.storage.strings),
            out: Output::new(out),
            meter: Meter::new(),
            tracer: None,
            overflowed: false,
            refuses_fractions: probes.is_command,
            missing: None,
            filled: 0,
            events: 0,
            rounds: Rounds::default(),
            result: None,
        }
    }

    /// Runs from the start to the end.
    pub(crate) fn run(&mut self, probes: &Probes, inputs: &'r Inputs) -> Result<End, Stop> {
        self.set_globals(&inputs.set)?;
        self.create_symbols()?;
        if let Some(reach) = &probes.missing_code {
            let exposed = reach
                .exposed()
                .into_iter()
                .filter_map(|name| self.object_of(name))
                .collect();
            self.missing = Some(Missing::new(
                &inputs.effects,
                exposed,
                reach.is_isolated,
                probes.shows_calls,
            ));
        }
        self.grow(self.stack.len().max(self.registers.top as usize))?;
        loop {
            match self.run_hot()? {
                Pause::Grow(length) => self.grow(length)?,
                Pause::Rare(index) => {
                    if let Some(end) = self.rare(&self.code.rare[index as usize])? {
                        self.check_leaks()?;
                        return Ok(end);
                    }
                }
            }
        }
    }

    /// Makes the stack at least this long, with some to spare.
    fn grow(&mut self, length: usize) -> Result<(), Stop> {
        let length = length + length / 8 + WINDOW;
        if length > i32::MAX as usize {
            return Err(Stop::Limit(Limit::Memory));
        }
        self.memory
            .charge((length - self.stack.len()) * size_of::<Value>())?;
        self.stack.resize(length, Value::Int(0));
        Ok(())
    }

    fn check_leaks(&self) -> Result<(), Stop> {
        if self.header.meaning().leaks_trap
            && let Some(name) = self.memory.first_leak()
        {
            return Err(Stop::trap(format!(
                "the memory allocated for `{name}` is never freed"
            )));
        }
        Ok(())
    }

    pub(crate) fn flush_trace(&mut self) -> std::io::Result<()> {
        match &mut self.tracer {
            Some(tracer) => tracer.flush(),
            None => Ok(()),
        }
    }

    pub(crate) fn slots(&mut self) -> Slots<'_> {
        Slots {
            stack: &mut self.stack,
            frame: self.registers.frame,
        }
    }

    pub(crate) fn format(&self) -> Format<'_> {
        Format {
            floats: self.header.meaning().float_format,
            memory: &self.memory,
            strings: &self.strings,
        }
    }

    /// Converts an input to the type of what it is for.
    pub(crate) fn accept(
        &self,
        value: Value,
        holds: Holds,
        receiver: &dyn Display,
    ) -> Result<Value, Stop> {
        if let (Value::Float(float), Holds::Ints | Holds::Ints32) = (value, holds)
            && self.refuses_fractions
            && Holds::Floats.convert(holds.convert(value)) != value
        {
            return Err(Stop::trap(format!(
                "{receiver} takes integers, and {float:?} is none: give an integer, or declare it with `float`"
            )));
        }
        Ok(holds.convert(value))
    }

    /// Makes an array, or with its first value a scalar.
    pub(crate) fn create(
        &mut self,
        name: &Name,
        holds: Holds,
        value: Option<Value>,
        bounds: Option<Range<i64>>,
    ) -> Result<Address, Stop> {
        let source = match value {
            Some(_) => Source::Scalar(name.clone()),
            None => Source::Array(name.clone()),
        };
        self.memory.recycle(&self.stack);
        let address = self.memory.create(source, holds, bounds)?;
        self.owned.push(address.object);
        if let Some(value) = value {
            self.memory.store(address, value)?;
        }
        Ok(address)
    }
}
