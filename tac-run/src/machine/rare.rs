//! The instructions that the inner loop hands back: input and output, objects, thunks, probes and the ways to end.

use tac_ir::{DOTS, Holds, Name, Op, Type, Value};

use super::Machine;
use crate::instruction::{Cell, Rare, Slot};
use crate::outcome::End;
use crate::stop::Stop;

impl Machine<'_, '_> {
    /// Runs one instruction, and says how the run ended if it has.
    pub(super) fn rare(&mut self, rare: &Rare) -> Result<Option<End>, Stop> {
        match *rare {
            Rare::Print(ref values) => self.write("", values, " ", "\n")?,
            Rare::Put(ref values) => self.write("", values, "", "")?,
            Rare::PutChar(code) => self.put_character(code)?,
            Rare::OnStrings(op, three) => self.on_strings(op, three)?,
            Rare::CallThrough {
                dest,
                address,
                ref arguments,
            } => self.call_through(dest, address, arguments)?,
            Rare::ReadLine { dest, ref name } => {
                let line = self.read_line(name)?;
                self.slots().set(dest, line);
            }
            Rare::Read {
                dest,
                holds,
                ref name,
                parameter,
            } => {
                let value = self.read(name, holds, parameter)?;
                self.slots().set(dest, value);
            }
            Rare::Missing {
                dest,
                ref callee,
                ref arguments,
                result,
            } => {
                let value = self.call_missing(callee, arguments.as_deref(), result)?;
                self.slots().set(dest, value);
            }

            Rare::Store { cell, value } => {
                let address = self.slots().address(cell)?;
                let value = self.slots().get(value)?;
                self.memory.store(address, value)?;
            }
            Rare::StoreLoaded {
                cell,
                value,
                source,
            } => self.store_loaded(cell, value, source)?,
            Rare::Create {
                dest,
                ref name,
                holds,
                value,
                ref bounds,
            } => {
                let value = value.map(|value| self.slots().get(value)).transpose()?;
                let address = self.create(name, holds, value, bounds.clone())?;
                self.slots().set(dest, address.into());
            }
            Rare::Mark(dest) => {
                let mark = Value::Int(self.owned.len() as i64);
                self.slots().set(dest, mark);
            }
            Rare::Release(mark) => {
                let mark = self.integer(mark)? as usize;
                for object in self.owned.drain(mark..) {
                    self.memory.release(object);
                }
            }
            Rare::Alloc {
                dest,
                length,
                ref name,
            } => {
                let address = self.alloc(name, length)?;
                self.slots().set(dest, address.into());
            }
            Rare::Free(pointer) => self.free(pointer)?,
            Rare::Fill { operands, metered } => self.fill(operands, metered)?,
            Rare::Locate { dest, cell } => {
                let address = self.slots().address(cell)?;
                self.slots().set(dest, address.into());
            }
            Rare::Row { dest, cell } => {
                let address = self.slots().address(cell)?;
                let row = self.memory.row(address)?;
                self.slots().set(dest, row.into());
            }

            Rare::Close { dest, entry } => self.close_thunk(dest, entry),
            Rare::Force {
                dest,
                binding,
                want,
                holds,
            } => self.force(dest, binding, want, holds)?,
            Rare::Yield { result, is_cell } => self.leave_thunk(result, is_cell)?,

            Rare::NoResult => {
                return Err(Stop::trap("the function ends without returning a value"));
            }
            Rare::Finish(Some((value, holds))) => {
                let value = self.slots().get(value)?;
                self.result = Some(value);
                return Ok(Some(End::Returned(self.format().held(value, holds))));
            }
            // A main that the program itself has called only returns.
            Rare::Finish(None) if self.callers.len() > 1 => {}
            Rare::Finish(None) | Rare::Halt => return Ok(Some(End::Finished)),
            Rare::Leave(ref label) => return Ok(Some(End::Left(label.clone()))),

            Rare::Round => self.go_round()?,
            Rare::Touch(cell) => {
                let address = self.slots().address(cell)?;
                self.meter
                    .touch(&self.memory, address, self.header.assume.layout);
            }
            Rare::Watch(op, ty, left, right) => {
                if let (Value::Int(left), Value::Int(right)) =
                    (self.slots().get(left)?, self.slots().get(right)?)
                {
                    self.overflowed |= wraps(op, ty, ty.wrap(left), ty.wrap(right));
                }
            }
            Rare::Trace(remark) => self.remark(remark)?,
        }
        Ok(None)
    }

    pub(super) fn integer(&mut self, slot: Slot) -> Result<i64, Stop> {
        match Holds::Ints.convert(self.slots().get(slot)?) {
            Value::Int(value) => Ok(value),
            _ => Err(Stop::trap("an integer is needed here")),
        }
    }

    fn store_loaded(&mut self, cell: Cell, value: Slot, source: Cell) -> Result<(), Stop> {
        let address = self.slots().address(cell)?;
        let value = self.slots().get(value)?;
        let is_self_assignment = address == self.slots().address(source)?;
        if is_self_assignment && self.memory.is_blank_as(address, value) {
            return Ok(());
        }
        self.memory.store(address, value)
    }

    /// Prints missing code as it was called, unless it is dots, and gives its result.
    fn call_missing(
        &mut self,
        callee: &Name,
        arguments: Option<&[(Slot, Type)]>,
        result: Option<Holds>,
    ) -> Result<Value, Stop> {
        let position = (self.out.lines, self.out.column);
        self.events += 1;
        match arguments {
            Some(arguments) => self.write(&format!("{callee}("), arguments, ", ", ")\n")?,
            None if callee == DOTS => {}
            None => self.write(callee, &[], "", "\n")?,
        }
        let mut values = Vec::new();
        for &(slot, _) in arguments.unwrap_or_default() {
            values.push(self.slots().get(slot)?);
        }
        self.run_missing(callee, &values, result, position)
    }
}

/// Whether an integer operator's result differs from the one that mathematics gives.
fn wraps(op: Op, ty: Type, left: i64, right: i64) -> bool {
    let exact = match op {
        Op::Add => left.checked_add(right),
        Op::Sub => left.checked_sub(right),
        Op::Mul => left.checked_mul(right),
        Op::Inc => left.checked_add(1),
        Op::Dec => left.checked_sub(1),
        Op::Neg => left.checked_neg(),
        Op::Abs => left.checked_abs(),
        Op::Div if right == -1 => left.checked_neg(),
        Op::Shl => (i128::from(left) << (right & i64::from(ty.bits() - 1)))
            .try_into()
            .ok(),
        Op::Pow if right > 0 && left.unsigned_abs() > 1 => left.checked_pow(right.min(64) as u32),
        _ => return false,
    };
    exact.is_none_or(|exact| !ty.integers().contains(&exact))
}
