//! Calls, and the three ways of passing an argument.
//!
//! A formal by value receives a value, and one by `ref` an address. One by `name` receives an address or a thunk:
//! the actual's own code, tied to the caller's frame, which every use of the formal runs again.

use tac_ir::{Actual, Holds, Mode, Name, Notation, Operand, Proc, Scope, Show, Stmt, Thunk, Var};

use super::{Decoder, Typed};
use crate::instruction::{Action, Rare, Slot, Want};
use crate::memory::FRESH;
use crate::storage::Access;

impl<'a> Decoder<'a, '_> {
    pub(super) fn call(&mut self, stmt: &'a Stmt) {
        if stmt.is_indirect() {
            return self.call_through(stmt);
        }
        let name = stmt.callee().expect("a call has a callee");
        let Some(&index) = self.callees.get(name) else {
            return self.call_missing(stmt, name);
        };
        let callee = &self.program.procs[index];
        // The fresh locations of a call end with it.
        let mark = callee.takes_locations().then(|| self.set_mark());
        let volatile = self.is_volatile(&stmt.args);
        let mut arguments = Vec::new();
        for (position, actual) in stmt.actuals().enumerate() {
            let formal = callee.params.get(position).copied();
            arguments.push(self.pass(actual, callee, formal, volatile));
        }
        let first = self.code.arguments.len() as u32;
        self.code.arguments.extend(arguments);
        let call = |this: &mut Self, dest| {
            this.emit(Action::Call {
                dest,
                callee: index as u32,
                first,
            });
            if let Some(mark) = mark {
                this.rare(Rare::Release(mark));
            }
        };
        match stmt.dest {
            Some(dest) => self.compute(
                dest,
                callee.result.map_or(Holds::Ints, Holds::of_type),
                call,
            ),
            None => call(self, Slot::DISCARD),
        }
    }

    fn call_through(&mut self, stmt: &Stmt) {
        let values = self.read_all(&stmt.args);
        let call = |this: &mut Self, dest| {
            this.rare(Rare::CallThrough {
                dest,
                address: values[0].slot,
                arguments: values[1..].iter().map(|value| value.slot).collect(),
            })
        };
        match stmt.dest {
            Some(dest) => self.compute(dest, Holds::Anything, call),
            None => call(self, Slot::DISCARD),
        }
    }

    fn call_missing(&mut self, stmt: &Stmt, callee: &Name) {
        let values = self.read_all(&stmt.args);
        let arguments = (!stmt.is_opaque()).then(|| self.with_types(stmt, &values));
        let dest = self.scratch();
        let result = stmt.dest.map(|var| self.home(var).holds);
        self.rare(Rare::Missing {
            dest,
            callee: callee.clone(),
            arguments,
            result,
        });
        if let Some(var) = stmt.dest {
            self.assign(
                var,
                Typed {
                    slot: dest,
                    holds: Holds::Anything,
                },
            );
        }
    }

    /// Works out what a formal receives. An argument beyond the formals is only evaluated.
    fn pass(
        &mut self,
        actual: Actual<'a>,
        callee: &Proc,
        formal: Option<Var>,
        volatile: bool,
    ) -> Slot {
        let formal = formal.map(|formal| &callee.vars[formal]);
        let holds = formal.map_or(Holds::Anything, Holds::of);
        let by = |mode| formal.is_some_and(|formal| formal.scope == Scope::Param(mode));
        match actual {
            Actual::Value(operand) => {
                let value = self.read(operand, volatile);
                if !by(Mode::Ref) && !by(Mode::Name) {
                    return self.converted(value, holds);
                }
                let dest = self.scratch();
                self.rare(Rare::Create {
                    dest,
                    name: FRESH,
                    holds,
                    value: Some(value.slot),
                    bounds: None,
                });
                dest
            }
            Actual::Variable(var) if by(Mode::Ref) && self.home(var).access == Access::ByName => {
                self.location(var, Want::Location)
            }
            Actual::Variable(var) => self.home(var).slot,
            Actual::Cell(operands) => self.locate(operands),
            Actual::Thunk(thunk) => self.thunk(thunk),
        }
    }

    fn locate(&mut self, operands: &[Operand]) -> Slot {
        let values = self.read_all(operands);
        let cell = self.cell(&values);
        let dest = self.scratch();
        self.rare(Rare::Locate { dest, cell });
        dest
    }

    /// Lays a thunk's code down in the middle of its call, which jumps over it.
    fn thunk(&mut self, thunk: &'a Thunk) -> Slot {
        let skip = self.here();
        let origin = self.origin;
        let scratch_used = self.scratch_used;
        self.emit(Action::Jump(0));
        let entry = self.here();
        self.origin.is_detached = true;
        for stmt in &thunk.code {
            self.statement(stmt);
        }
        self.origin.stmt = origin.stmt;
        let result = if thunk.is_cell {
            self.locate(&thunk.result)
        } else {
            self.read(thunk.result[0], false).slot
        };
        self.rare(Rare::Yield {
            result,
            is_cell: thunk.is_cell,
        });
        self.code.instructions[skip as usize].action = Action::Jump(self.here());
        if self.probes.trace {
            self.code.thunks.insert(entry, thunk_text(self.proc, thunk));
        }
        self.origin = origin;
        self.scratch_used = scratch_used;
        let dest = self.scratch();
        self.rare(Rare::Close { dest, entry });
        dest
    }
}

/// A thunk as its call shows it, for the trace.
fn thunk_text(proc: &Proc, thunk: &Thunk) -> String {
    let call = Stmt::call(None, "".into(), [Actual::Thunk(thunk)]);
    let in_parentheses = Show::in_notation(Notation::Tac, proc)
        .expression(&call)
        .to_string();
    in_parentheses[1..in_parentheses.len() - 1].into()
}
