//! What each statement does that does not end its block.

use std::rc::Rc;

use tac_ir::{Auto, Holds, Op, Operand, Stmt, Type};

use super::executor::{Executor, Home, Location};
use super::memory::{Holding, Origin};
use super::operators::compute;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::{Sort, Unknown};

impl<'a> Executor<'a> {
    pub(super) fn statement(&mut self, stmt: &'a Stmt, mut state: State) -> Option<State> {
        self.step(stmt, &mut state).map(|()| state)
    }

    /// Stops paths that have trapped for sure, and all paths when the work has grown too large.
    fn go_on(&mut self, state: &State) -> Option<()> {
        self.terms.work += 1;
        let stops = self.is_too_large() || self.terms.as_bool(state.trapped) == Some(true);
        stops
            .then(|| self.give_up(state.clone(), Gap::Size))
            .xor(Some(()))
    }

    /// Evaluates the operands of a statement.
    pub(super) fn start(&mut self, stmt: &Stmt, state: &mut State) -> Option<Vec<Symbolic>> {
        self.go_on(state)?;
        self.read_all(&stmt.args, state)
    }

    pub(super) fn step(&mut self, stmt: &'a Stmt, state: &mut State) -> Option<()> {
        let result = match (stmt.callee(), stmt.op, &stmt.args[..]) {
            (Some(name), ..) if let Some(&callee) = self.procs.get(name) => {
                self.go_on(state)?;
                Some(self.call(stmt, callee, state)?)
            }
            (_, Op::Addr, &[Operand::Var(var)]) => Some(match self.home(var) {
                Home::Array(number) => Symbolic::address(self.terms, number),
                _ => {
                    let location = self.location(var, state)?;
                    self.address_of(&location, state)
                }
            }),
            _ => {
                let values = self.start(stmt, state)?;
                self.on_values(stmt, &values, state)
            }
        };
        stmt.dest
            .zip(result)
            .map_or(Some(()), |(dest, result)| self.assign(dest, result, state))
    }

    /// Gives the result, if there is one.
    fn on_values(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        state: &mut State,
    ) -> Option<Symbolic> {
        let holds = stmt.dest.map_or(Holds::Anything, |dest| self.holds(dest));
        match (stmt.op, values) {
            (Op::Arg, _) => return Some(values[0]),
            (Op::Addr, &[base, index]) => return Some(self.offset(base, Some(index), state)),
            (Op::Addr, _) => {
                let location = self.locate(values, state);
                return Some(self.address_of(&location, state));
            }
            (Op::Load | Op::Store, _) => return self.touch(stmt, values, state),
            (Op::Read, _) => {
                return Some(self.input(
                    if holds == Holds::Anything {
                        Holds::numbers(stmt.ty.is_float())
                    } else {
                        holds
                    },
                    state,
                ));
            }
            (Op::Alloc, &[length]) => {
                let odd = [
                    length.is_address(self.terms),
                    length.is(self.terms, Tag::Text),
                ];
                let (odd, length) = (self.terms.any(odd), length.as_int(self.terms));
                state.trap_if(self.terms, odd);
                let one = self.terms.int(1);
                let is_empty = self.terms.less(length, one);
                state.trap_if(self.terms, is_empty);
                self.create(Holds::Anything, Origin::Heap(length), None, state);
                return Some(Symbolic::address(self.terms, self.next_object));
            }
            (Op::Free, _) => self.free(values, state),
            (Op::Print, _) => self.print(stmt, values, state),
            (Op::Call, _) => return Some(self.call_missing(stmt, values, holds, state)),
            (op, [left, ..]) => {
                let computed = compute(
                    self.terms,
                    op,
                    stmt.ty.is_float(),
                    *left,
                    values[values.len() - 1],
                );
                state.gap_if(self.terms, Gap::Addresses, computed.unmodelled);
                state.trap_if(self.terms, computed.traps);
                if self.bound.watches_overflow {
                    state.wrap_if(self.terms, computed.wraps);
                }
                return Some(computed.value);
            }
            (_, []) => {}
        }
        None
    }

    /// A row is an object of its own, which has no number here.
    fn address_of(&mut self, location: &Location, state: &mut State) -> Symbolic {
        let in_row = self.terms.bool(location.subscripts.len() > 1);
        state.gap_if(self.terms, Gap::Row, in_row);
        Symbolic {
            object: location.object,
            ..Symbolic::number(self.terms, location.subscripts[0])
        }
    }

    /// A load or a store, with its addressing mode.
    fn touch(&mut self, stmt: &Stmt, values: &[Symbolic], state: &mut State) -> Option<Symbolic> {
        let mut values = values.to_vec();
        let stepped = stmt.auto.and(stmt.defs().next());
        let step = |this: &mut Self, op, state: &mut State| {
            let register = stepped?;
            let old = this.read(register.into(), state)?;
            let new = compute(this.terms, op, false, old, old);
            state.gap_if(this.terms, Gap::Addresses, new.unmodelled);
            this.assign(register, new.value, state).map(|()| new.value)
        };
        if stmt.auto == Some(Auto::PreDecrement) {
            // Every operand that is this register sees the new value.
            let new = step(self, Op::Dec, state)?;
            values
                .iter_mut()
                .zip(&stmt.args)
                .filter(|(_, arg)| arg.var() == stepped)
                .for_each(|(value, _)| *value = new);
        }
        let stored = values.pop_if(|_| stmt.op == Op::Store);
        let location = self.locate(&values, state);
        let loaded = stored.is_none().then(|| self.load(&location, state));
        stored
            .into_iter()
            .for_each(|value| self.store(&location, value, state));
        if stmt.auto == Some(Auto::PostIncrement) {
            step(self, Op::Inc, state);
        }
        loaded
    }

    /// The next value of the input.
    pub(super) fn input(&mut self, holds: Holds, state: &mut State) -> Symbolic {
        let length = self.terms.unknown(Unknown::InputLength, &[], Sort::Int);
        let (position, is_there) = (
            state.values_read,
            self.terms.less(state.values_read, length),
        );
        let is_missing = self.terms.not(is_there);
        state.trap_if(self.terms, is_missing);
        state.values_read = self.terms.plus(position, 1);
        holds.unknown(self.terms, Unknown::Input, &[position])
    }

    fn free(&mut self, pointer: &[Symbolic], state: &mut State) {
        let location = self.locate(pointer, state);
        let at_start = self.terms.is(location.subscripts[0], 0);
        for (number, here) in self.reach(&location, state) {
            let is_heap = self
                .terms
                .bool(matches!(self.objects[&number].origin, Origin::Heap(_)));
            let allowed = self.terms.and(is_heap, at_start);
            let refused = self.terms.unless(here, allowed);
            state.trap_if(self.terms, refused);
            let cells = Rc::make_mut(state.objects.get_mut(&number).expect("it was reached"));
            cells.alive = self.terms.unless(cells.alive, here);
        }
    }

    pub(super) fn print(&mut self, stmt: &Stmt, values: &[Symbolic], state: &mut State) {
        for (&arg, &value) in stmt.args.iter().zip(values) {
            let (from, to) = match self.proc().type_of(arg) {
                Type::BOOL => (Tag::Int, Tag::Bool),
                Type::CHAR => (Tag::Int, Tag::Char),
                _ if self.program.header.meaning().float_format
                    == tac_ir::FloatFormat::SeventeenDecimals =>
                {
                    (Tag::Float, Tag::BrilFloat)
                }
                _ => (Tag::Int, Tag::Int),
            };
            let (applies, to) = (value.is(self.terms, from), self.terms.int(to as i64));
            let tag = self.terms.ite(applies, to, value.tag);
            state.output.push(self.terms, Symbolic { tag, ..value });
        }
        let end = Symbolic::tagged(self.terms, Tag::EndOfLine, 0);
        state.output.push(self.terms, end);
    }
}
