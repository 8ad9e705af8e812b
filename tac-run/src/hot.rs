//! The inner loop: the instructions that most of a run is spent in.
//!
//! Each tries the common case, in which its operands are integers, and leaves the rest to a function out of line.
//! Both ways go through [`Op::eval`].

use tac_ir::{Op, Test, Value};

use crate::Limit;
use crate::code::{Action, Cell, Slot, Three, is_unset};
use crate::machine::{Caller, Machine, Registers, Stop};
use crate::memory::Address;

/// The stack, as the current frame sees it.
pub(crate) struct Slots<'a> {
    pub stack: &'a mut [Value],
    pub frame: u32,
}

impl Slots<'_> {
    #[inline(always)]
    fn at(&self, slot: Slot) -> &Value {
        &self.stack[slot.index(self.frame)]
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: Slot) -> Result<Value, Stop> {
        let value = self.at(slot);
        if is_unset(value) { Err(Stop::Unset(slot)) } else { Ok(*value) }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: Slot, value: Value) {
        self.stack[slot.index(self.frame)] = value;
    }

    /// Moving a whole value just after its parts were written stalls the processor, so an integer moves in parts.
    #[inline(always)]
    fn copy(&mut self, to: usize, source: Slot) -> Result<(), Stop> {
        match *self.at(source) {
            Value::Int(value) => self.stack[to] = Value::Int(value),
            _ => self.stack[to] = self.get(source)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn on_ints(&mut self, op: Op, Three { dest, left, right }: Three) -> Result<(), Stop> {
        match (self.at(left), self.at(right)) {
            (&Value::Int(left), &Value::Int(right)) => {
                self.set(dest, op.eval(false, Value::Int(left), Value::Int(right))?)
            }
            (&Value::Address { object, offset }, &Value::Int(right)) if op == Op::Add => {
                self.set(dest, op.eval(false, Value::Address { object, offset }, Value::Int(right))?)
            }
            _ => self.set(dest, evaluate(op, false, self.get(left)?, self.get(right)?)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn on_floats(&mut self, op: Op, Three { dest, left, right }: Three) -> Result<(), Stop> {
        match (self.at(left), self.at(right)) {
            (&Value::Float(left), &Value::Float(right)) => {
                self.set(dest, op.eval(true, Value::Float(left), Value::Float(right))?)
            }
            _ => self.set(dest, evaluate(op, true, self.get(left)?, self.get(right)?)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn jumps(&self, test: Test, float: bool, left: Slot, right: Slot) -> Result<bool, Stop> {
        Ok(match (self.at(left), self.at(right)) {
            (&Value::Int(left), &Value::Int(right)) if !float => test.jumps(false, Value::Int(left), Value::Int(right)),
            _ => jumps(test, float, self.get(left)?, self.get(right)?),
        })
    }

    #[inline(always)]
    pub(crate) fn address(&self, Cell { base, index }: Cell) -> Result<Address, Stop> {
        match (self.at(base), self.at(index)) {
            (&Value::Address { object, offset }, &Value::Int(index)) => {
                Ok(Address { object, offset: offset.wrapping_add(index) })
            }
            _ => unusual_address(self.get(base)?, self.get(index)?),
        }
    }
}

#[inline(never)]
fn evaluate(op: Op, float: bool, left: Value, right: Value) -> Result<Value, Stop> {
    Ok(op.eval(float, left, right)?)
}

#[inline(never)]
fn jumps(test: Test, float: bool, left: Value, right: Value) -> bool {
    test.jumps(float, left, right)
}

#[inline(never)]
fn unusual_address(base: Value, index: Value) -> Result<Address, Stop> {
    match (evaluate(Op::Add, false, base, index)?, base) {
        (Value::Address { object, offset }, _) => Ok(Address { object, offset }),
        (_, Value::Int(number)) => Err(Stop::trap(format!("the number {number} is used as an address"))),
        _ => Err(Stop::trap("this is no address")),
    }
}

/// Why the inner loop hands control back.
pub(crate) enum Pause {
    /// For one of [`Code::rare`](crate::code::Code::rare).
    Rare(u32),
    /// A call needs a stack of this length, and will start again.
    Grow(usize),
}

impl Machine<'_, '_> {
    /// Runs instructions until one needs the rest of the machine, or stops the run.
    #[inline(never)]
    pub(crate) fn run_hot(&mut self) -> Result<Pause, Stop> {
        // A local copy stays in the processor's registers.
        let mut registers = self.registers;
        let result = self.dispatch(&mut registers);
        self.registers = registers;
        result
    }

    #[inline(always)]
    fn dispatch(&mut self, Registers { next, frame, top, fuel }: &mut Registers) -> Result<Pause, Stop> {
        let (code, instructions) = (self.code, &self.code.instructions[..]);
        let mut slots = Slots { stack: &mut self.stack, frame: *frame };
        loop {
            let instruction = &instructions[*next as usize];
            *next += 1;
            *fuel = fuel.checked_sub(instruction.steps.into()).ok_or(Stop::Limit(Limit::Steps))?;
            match instruction.action {
                Action::Copy { dest, source } => slots.copy(dest.index(slots.frame), source)?,
                Action::Add(three) => slots.on_ints(Op::Add, three)?,
                Action::Sub(three) => slots.on_ints(Op::Sub, three)?,
                Action::Mul(three) => slots.on_ints(Op::Mul, three)?,
                Action::Lt(three) => slots.on_ints(Op::Lt, three)?,
                Action::Eq(three) => slots.on_ints(Op::Eq, three)?,
                Action::OnInts(op, three) => slots.on_ints(op, three)?,
                Action::OnFloats(op, three) => slots.on_floats(op, three)?,
                Action::Convert { dest, source, holds } => slots.set(dest, holds.convert(slots.get(source)?)),
                Action::Load { dest, cell, holds } => {
                    let address = slots.address(cell)?;
                    let value = match self.memory.near(address) {
                        Some((cell, _)) => *cell,
                        None => self.memory.load(address)?,
                    };
                    slots.set(dest, holds.convert(value));
                }
                Action::Store { cell, value } => {
                    let (address, value) = (slots.address(cell)?, slots.get(value)?);
                    match self.memory.near(address) {
                        Some((cell, holds)) => *cell = holds.convert(value),
                        None => self.memory.store(address, value)?,
                    }
                }
                Action::Jump(target) => *next = target,
                Action::Choose { value, yes, no } => branch(next, slots.get(value)?.is_true(), yes, no),
                Action::Branch { test, float, left, right, yes, no } => {
                    branch(next, slots.jumps(test, float, left, right)?, yes, no)
                }
                Action::Call { dest, callee, first } => {
                    let (routine, start) = (code.routines[callee as usize], *top as usize);
                    let end = start + routine.slots as usize;
                    if end > slots.stack.len() {
                        (*next, *fuel) = (*next - 1, *fuel + u64::from(instruction.steps));
                        return Ok(Pause::Grow(end));
                    }
                    if self.callers.len() > self.limits.depth {
                        return Err(Stop::Limit(Limit::Depth));
                    }
                    let arguments = &code.arguments[first as usize..][..routine.formals as usize];
                    for (to, &argument) in (start..).zip(arguments) {
                        slots.copy(to, argument)?;
                    }
                    let locals = &mut slots.stack[start + arguments.len()..end];
                    locals.fill(code.blank);
                    if !is_unset(&code.blank) {
                        locals[..(routine.floats - routine.formals) as usize].fill(Value::Float(0.0));
                    }
                    self.callers.push(Caller { next: *next, frame: *frame, dest });
                    (*next, *frame, *top) = (routine.entry, *top, end as u32);
                    slots.frame = *frame;
                }
                Action::Return(value) => {
                    let caller = *self.callers.last().expect("main has a caller too");
                    slots.copy(caller.dest.index(caller.frame), value)?;
                    self.callers.pop();
                    (*next, *frame, *top) = (caller.next, caller.frame, *frame);
                    slots.frame = *frame;
                }
                Action::Count(op) => self.meter.count(op),
                Action::Rare(index) => return Ok(Pause::Rare(index)),
            }
        }
    }
}

/// A real branch, which the processor predicts, is much faster here than the conditional move that it would get.
#[inline(always)]
fn branch(next: &mut u32, holds: bool, yes: u32, no: u32) {
    if holds {
        *next = yes;
    } else {
        std::hint::cold_path();
        *next = no;
    }
}
