//! The state of one run, and the instructions that the inner loop leaves to it.
//!
//! Calls and thunks both wait on the machine's own stack, so the depth of a user's recursion costs only memory.

use std::fmt::Display;
use std::io::{self, Write};

use tac_ir::{DOTS, Header, Holds, Name, Op, Trap, Type, Value};

use crate::code::{Action, Cell, Code, Rare, Slot, Want};
use crate::cycle::Rounds;
use crate::format::Format;
use crate::hot::{Pause, Slots};
use crate::memory::{Address, FRESH, Memory, Source};
use crate::missing::Missing;
use crate::profile::Meter;
use crate::quick::WINDOW;
use crate::trace::Tracer;
use crate::{End, Limit, Limits};

/// Why a run cannot go on. It is small, as every instruction may return one.
#[derive(Debug)]
pub(crate) enum Stop {
    Operator(Trap),
    /// A Bril variable is read before it is assigned.
    Unset(Slot),
    #[expect(clippy::box_collection)]
    Trap(Box<String>),
    Limit(Limit),
    Output(io::Error),
}

impl Stop {
    #[cold]
    pub(crate) fn trap(message: impl Into<String>) -> Self {
        Self::Trap(Box::new(message.into()))
    }
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Self {
        Self::Operator(trap)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Registers {
    /// The instruction after the one that is running.
    pub next: u32,
    /// Where the current frame starts. While a thunk runs, that is the frame of its call.
    pub frame: u32,
    /// Where the next frame will start.
    pub top: u32,
    /// How many steps are left.
    pub fuel: u64,
}

/// Where to go on when a procedure or a thunk has its result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Caller {
    pub next: u32,
    pub frame: u32,
    pub dest: Slot,
}

/// Adds a caller. The stack of them never has room beyond the limit, so a quick call has only the room to check.
pub(crate) fn push(callers: &mut Vec<Caller>, caller: Caller, limit: usize) -> Result<(), Stop> {
    let allowed = limit
        .checked_sub(callers.len())
        .ok_or(Stop::Limit(Limit::Depth))?;
    if callers.len() == callers.capacity() {
        callers.reserve_exact(allowed.min(callers.len() + 64) + 1);
    }
    callers.push(caller);
    Ok(())
}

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
    pub out: &'r mut dyn Write,
    pub meter: Meter,
    pub tracer: Option<Tracer<'a, 'r>>,
    pub overflowed: bool,
    /// Whether an input that is a fraction stops the run if it goes to an integer.
    pub refuses_fractions: bool,
    /// Without it, missing code returns 0 and changes nothing.
    pub missing: Option<Missing<'r>>,
    pub lines: u64,
    /// How often it has printed or run missing code.
    pub events: u64,
    pub rounds: Rounds,
}

impl Machine<'_, '_> {
    /// Runs to the end.
    pub(crate) fn run(&mut self) -> Result<End, Stop> {
        self.grow(self.stack.len().max(self.registers.top as usize))?;
        loop {
            match self.run_hot()? {
                Pause::Grow(length) => self.grow(length)?,
                Pause::Rare(index) => {
                    if let Some(end) = self.rare(&self.code.rare[index as usize])? {
                        return self.check_leaks().map(|()| end);
                    }
                }
            }
        }
    }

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
        match self
            .memory
            .leaks()
            .next()
            .filter(|_| self.header.meaning().leaks_trap)
        {
            Some(name) => Err(Stop::trap(format!(
                "the memory allocated for `{name}` is never freed"
            ))),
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
            texts: &self.code.storage.texts,
        }
    }

    fn rare(&mut self, rare: &Rare) -> Result<Option<End>, Stop> {
        let (dest, value) = match *rare {
            Rare::Print(ref values) => return self.print("", values, " ", ""),
            Rare::Missing {
                dest,
                ref callee,
                ref arguments,
                result,
            } => (
                dest,
                self.call_missing(callee, arguments.as_deref(), result)?,
            ),
            Rare::Store { cell, value } => {
                let (address, value) = (self.slots().address(cell)?, self.slots().get(value)?);
                return self.memory.store(address, value).map(|()| None);
            }
            Rare::StoreLoaded {
                cell,
                value,
                source,
            } => {
                let (address, value) = (self.slots().address(cell)?, self.slots().get(value)?);
                if address != self.slots().address(source)?
                    || !self.memory.is_blank_as(address, value)
                {
                    self.memory.store(address, value)?;
                }
                return Ok(None);
            }
            Rare::Round => return self.go_round().map(|()| None),
            Rare::Read {
                dest,
                holds,
                ref name,
            } => {
                let missing = || {
                    Stop::trap(format!(
                        "there is no input left for `{name}`: give values after `--`"
                    ))
                };
                let value = *self.values.next().ok_or_else(missing)?;
                (dest, self.accept(value, holds, &format_args!("`{name}`"))?)
            }
            Rare::Create {
                dest,
                ref name,
                holds,
                value,
            } => {
                let value = value.map(|value| self.slots().get(value)).transpose()?;
                (dest, self.create(name, holds, value)?.into())
            }
            Rare::Mark(dest) => (dest, Value::Int(self.owned.len() as i64)),
            Rare::Release(mark) => {
                let mark = self.integer(mark)? as usize;
                self.owned
                    .drain(mark..)
                    .for_each(|object| self.memory.release(object));
                return Ok(None);
            }
            Rare::Alloc {
                dest,
                length,
                ref name,
            } => {
                let length = self.integer(length)?;
                if length <= 0 {
                    return Err(Stop::trap(format!(
                        "`alloc` needs at least one cell, and was asked for {length}"
                    )));
                }
                let source = Source::Heap(name.clone(), length);
                (dest, self.memory.create(source, Holds::Anything)?.into())
            }
            Rare::Free(pointer) => {
                let address = self.slots().address(Cell::at(pointer))?;
                return self.memory.free(address).map(|()| None);
            }
            Rare::Locate { dest, cell } => (dest, self.slots().address(cell)?.into()),
            Rare::Row { dest, cell } => {
                let address = self.slots().address(cell)?;
                (dest, self.memory.row(address)?.into())
            }
            Rare::Close { dest, entry } => (
                dest,
                Value::Int(i64::from(self.registers.frame) << 32 | i64::from(entry)),
            ),
            Rare::Force {
                dest,
                binding,
                want,
                holds,
            } => match self.slots().get(binding)? {
                Value::Int(thunk) => return self.enter_thunk(thunk, dest).map(|()| None),
                address => (dest, self.deliver(address, true, want, holds)?),
            },
            Rare::Yield { result, is_cell } => self.leave_thunk(result, is_cell)?,
            Rare::NoResult => {
                return Err(Stop::trap("the function ends without returning a value"));
            }
            Rare::Finish(Some(value)) => {
                let value = self.slots().get(value)?;
                return Ok(Some(End::Returned(self.format().datum(value))));
            }
            Rare::Finish(None) => return Ok((self.callers.len() == 1).then_some(End::Finished)),
            Rare::Halt => return Ok(Some(End::Finished)),
            Rare::Leave(ref label) => return Ok(Some(End::Left(label.clone()))),
            Rare::Touch(cell) => {
                let address = self.slots().address(cell)?;
                self.meter
                    .touch(&self.memory, address, self.header.assume.layout);
                return Ok(None);
            }
            Rare::Watch(op, left, right) => {
                if let (Value::Int(left), Value::Int(right)) =
                    (self.slots().get(left)?, self.slots().get(right)?)
                {
                    self.overflowed |= wraps(op, left, right);
                }
                return Ok(None);
            }
            Rare::Trace(remark) => return self.remark(remark).map(|()| None),
        };
        self.slots().set(dest, value);
        Ok(None)
    }

    fn integer(&mut self, slot: Slot) -> Result<i64, Stop> {
        match self.slots().get(slot)?.convert(false) {
            Value::Int(value) => Ok(value),
            _ => Err(Stop::trap("an integer is needed here")),
        }
    }

    /// Converts an input to the type of what it is for.
    pub(crate) fn accept(
        &self,
        value: Value,
        holds: Holds,
        receiver: &dyn Display,
    ) -> Result<Value, Stop> {
        if let (Value::Float(float), Holds::Ints) = (value, holds)
            && self.refuses_fractions
            && value.convert(false).convert(true) != value
        {
            return Err(Stop::trap(format!(
                "{receiver} takes integers, and {float:?} is none: give an integer, or declare it with `float`"
            )));
        }
        Ok(holds.convert(value))
    }

    /// Prints missing code as it was called, unless it is dots, and gives its result.
    fn call_missing(
        &mut self,
        callee: &Name,
        arguments: Option<&[(Slot, Type)]>,
        result: Option<Holds>,
    ) -> Result<Value, Stop> {
        let line = self.lines;
        self.events += 1;
        match arguments {
            Some(arguments) => self.print(&format!("{callee}("), arguments, ", ", ")")?,
            None if callee == DOTS => None,
            None => self.print(callee, &[], "", "")?,
        };
        let values = arguments
            .unwrap_or_default()
            .iter()
            .map(|&(slot, _)| self.slots().get(slot));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        self.run_missing(callee, &values, result, line)
    }

    /// Makes an array, or with its first value a scalar.
    pub(crate) fn create(
        &mut self,
        name: &Name,
        holds: Holds,
        value: Option<Value>,
    ) -> Result<Address, Stop> {
        let source = if value.is_some() {
            Source::Scalar
        } else {
            Source::Array
        };
        let address = self.memory.create(source(name.clone()), holds)?;
        self.owned.push(address.object);
        value
            .map_or(Ok(()), |value| self.memory.store(address, value))
            .map(|()| address)
    }

    fn print(
        &mut self,
        open: &str,
        values: &[(Slot, Type)],
        between: &str,
        close: &str,
    ) -> Result<Option<End>, Stop> {
        values
            .iter()
            .try_for_each(|&(slot, _)| self.slots().get(slot).map(drop))?;
        self.tracer.as_mut().map_or(Ok(()), Tracer::flush)?;
        let format = Format {
            floats: self.header.meaning().float_format,
            memory: &self.memory,
            texts: &self.code.storage.texts,
        };
        self.out.write_all(open.as_bytes())?;
        for (index, &(slot, ty)) in values.iter().enumerate() {
            let value = format.value(self.stack[slot.index(self.registers.frame)], ty);
            write!(self.out, "{}{value}", if index == 0 { "" } else { between })?;
        }
        writeln!(self.out, "{close}")?;
        self.lines += 1;
        self.events += 1;
        if self.tracer.is_some() {
            self.out.flush()?;
        }
        Ok(None)
    }

    fn enter_thunk(&mut self, thunk: i64, dest: Slot) -> Result<(), Stop> {
        let Registers { next, frame, .. } = &mut self.registers;
        push(
            &mut self.callers,
            Caller {
                next: *next,
                frame: *frame,
                dest,
            },
            self.limits.depth,
        )?;
        (*next, *frame) = (thunk as u32, (thunk >> 32) as u32);
        Ok(())
    }

    fn leave_thunk(&mut self, result: Slot, is_cell: bool) -> Result<(Slot, Value), Stop> {
        let result = self.slots().get(result)?;
        let caller = self
            .callers
            .pop()
            .expect("a thunk runs for a use of its formal");
        (self.registers.next, self.registers.frame) = (caller.next, caller.frame);
        if let Action::Rare(force) = self.code.instructions[caller.next as usize - 1].action
            && let Rare::Force { want, holds, .. } = self.code.rare[force as usize]
        {
            return Ok((caller.dest, self.deliver(result, is_cell, want, holds)?));
        }
        unreachable!("only `Force` enters a thunk")
    }

    /// Turns what an actual by name came to, the address of a cell or else a value, into what its use wants.
    fn deliver(
        &mut self,
        result: Value,
        is_cell: bool,
        want: Want,
        holds: Holds,
    ) -> Result<Value, Stop> {
        Ok(match (want, result) {
            (Want::Value, Value::Address { object, offset }) if is_cell => {
                holds.convert(self.memory.load(Address { object, offset })?)
            }
            (Want::Value, _) => holds.convert(result),
            _ if is_cell => result,
            (Want::Location, _) => self.create(&FRESH, holds, Some(result))?.into(),
            (Want::Target, _) => {
                let made = self.nowhere.map_or_else(
                    || self.memory.create(Source::Scalar(FRESH), Holds::Anything),
                    Ok,
                );
                (*self.nowhere.insert(made?)).into()
            }
        })
    }
}

/// Whether an integer operator's result differs from the one that mathematics gives.
fn wraps(op: Op, left: i64, right: i64) -> bool {
    let exact = match op {
        Op::Add => left.checked_add(right),
        Op::Sub => left.checked_sub(right),
        Op::Mul => left.checked_mul(right),
        Op::Inc => left.checked_add(1),
        Op::Dec => left.checked_sub(1),
        Op::Neg | Op::Abs => left.checked_neg(),
        Op::Div if right == -1 => left.checked_neg(),
        Op::Shl => (i128::from(left) << (right & 63)).try_into().ok(),
        Op::Pow if right > 0 && left.unsigned_abs() > 1 => left.checked_pow(right.min(64) as u32),
        _ => return false,
    };
    exact.is_none()
}
