//! The inner loop: the instructions that most of a run is spent in.
//!
//! An instruction runs in its quick form if it can, and else in its general form, which goes through [`Op::eval`].

use tac_ir::{Op, Test, Value};

use crate::Limit;
use crate::code::{Action, Cell, Slot, Three, is_unset};
use crate::machine::{Caller, Machine, Registers, Stop, push};
use crate::memory::Address;
use crate::quick::{self, Quick, Step, WINDOW};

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
        if is_unset(value) {
            Err(Stop::Unset(slot))
        } else {
            Ok(*value)
        }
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
            (&Value::Int(left), &Value::Int(right)) => self.set(
                dest,
                op.eval(tac_ir::Type::INT, Value::Int(left), Value::Int(right))?,
            ),
            (&Value::Address { object, offset }, &Value::Int(right)) if op == Op::Add => self.set(
                dest,
                op.eval(
                    tac_ir::Type::INT,
                    Value::Address { object, offset },
                    Value::Int(right),
                )?,
            ),
            _ => self.set(
                dest,
                evaluate(op, false, self.get(left)?, self.get(right)?)?,
            ),
        }
        Ok(())
    }

    #[inline(always)]
    fn on_floats(&mut self, op: Op, Three { dest, left, right }: Three) -> Result<(), Stop> {
        match (self.at(left), self.at(right)) {
            (&Value::Float(left), &Value::Float(right)) => self.set(
                dest,
                op.eval(tac_ir::Type::FLOAT, Value::Float(left), Value::Float(right))?,
            ),
            _ => self.set(dest, evaluate(op, true, self.get(left)?, self.get(right)?)?),
        }
        Ok(())
    }

    #[inline(always)]
    fn jumps(&self, test: Test, float: bool, left: Slot, right: Slot) -> Result<bool, Stop> {
        Ok(jumps(test, float, self.get(left)?, self.get(right)?))
    }

    #[inline(always)]
    pub(crate) fn address(&self, Cell { base, index }: Cell) -> Result<Address, Stop> {
        match (self.at(base), self.at(index)) {
            (&Value::Address { object, offset }, &Value::Int(index)) => Ok(Address {
                object,
                offset: offset.wrapping_add(index),
            }),
            _ => unusual_address(self.get(base)?, self.get(index)?),
        }
    }
}

#[inline(never)]
fn evaluate(op: Op, float: bool, left: Value, right: Value) -> Result<Value, Stop> {
    Ok(op.eval(tac_ir::Type::of_flag(float), left, right)?)
}

#[inline(never)]
fn jumps(test: Test, float: bool, left: Value, right: Value) -> bool {
    test.jumps(tac_ir::Type::of_flag(float), left, right)
}

#[inline(never)]
fn unusual_address(base: Value, index: Value) -> Result<Address, Stop> {
    match (evaluate(Op::Add, false, base, index)?, base) {
        (Value::Address { object, offset }, _) => Ok(Address { object, offset }),
        (_, Value::Int(number)) => Err(Stop::trap(format!(
            "the number {number} is used as an address"
        ))),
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
    pub(crate) fn run_hot(&mut self) -> Result<Pause, Stop> {
        let code = self.code;
        loop {
            // Going there and back costs about as much as an instruction, so general forms in a row stay here.
            let Step { quick, steps } = &code.steps[self.registers.next as usize];
            match (quick, self.registers.fuel.checked_sub(u64::from(*steps))) {
                (Quick::General, Some(fuel)) => {
                    (self.registers.next, self.registers.fuel) = (self.registers.next + 1, fuel)
                }
                _ if quick::run(
                    &code.steps,
                    &mut self.stack,
                    &mut self.callers,
                    &mut self.registers,
                    code.blank,
                ) => {}
                _ => return Err(Stop::Limit(Limit::Steps)),
            }
            let Registers {
                next,
                frame,
                top,
                fuel,
            } = &mut self.registers;
            let mut slots = Slots {
                stack: &mut self.stack,
                frame: *frame,
            };
            match code.instructions[*next as usize - 1].action {
                Action::Copy { dest, source } => slots.copy(dest.index(slots.frame), source)?,
                Action::Add(three) => slots.on_ints(Op::Add, three)?,
                Action::Sub(three) => slots.on_ints(Op::Sub, three)?,
                Action::Mul(three) => slots.on_ints(Op::Mul, three)?,

                Action::OnInts(op, three) => slots.on_ints(op, three)?,
                Action::OnFloats(op, three) => slots.on_floats(op, three)?,
                Action::Convert {
                    dest,
                    source,
                    holds,
                } => slots.set(dest, holds.convert(slots.get(source)?)),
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

                Action::Branch {
                    test,
                    float,
                    left,
                    right,
                    yes,
                    no,
                } => {
                    *next = if slots.jumps(test, float, left, right)? {
                        yes
                    } else {
                        no
                    }
                }
                Action::Call {
                    dest,
                    callee,
                    first,
                } => {
                    let (routine, start) = (code.routines[callee as usize], *top as usize);
                    let end = start + routine.slots as usize;
                    if end + WINDOW > slots.stack.len() {
                        (*next, *fuel) = (
                            *next - 1,
                            *fuel + u64::from(code.instructions[*next as usize - 1].steps),
                        );
                        return Ok(Pause::Grow(end));
                    }

                    let arguments = &code.arguments[first as usize..][..routine.formals as usize];
                    for (to, &argument) in (start..).zip(arguments) {
                        slots.copy(to, argument)?;
                    }
                    slots.stack[start + arguments.len()..][..routine.blanks as usize]
                        .fill(code.blank);
                    push(
                        &mut self.callers,
                        Caller {
                            next: *next,
                            frame: *frame,
                            dest,
                        },
                        self.limits.depth,
                    )?;
                    (*next, *frame, *top) = (routine.entry, *top, end as u32);
                }
                Action::Return(value) => {
                    let caller = *self.callers.last().expect("main has a caller too");
                    slots.copy(caller.dest.index(caller.frame), value)?;
                    self.callers.pop();
                    (*next, *frame, *top) = (caller.next, caller.frame, *frame);
                }
                Action::Count(op) => self.meter.count(op),
                Action::Rare(index) => return Ok(Pause::Rare(index)),
            }
        }
    }
}
