//! What each statement does that does not end its block.

use std::rc::Rc;

use tac_ir::{Auto, FloatFormat, Holds, Op, Operand, Stmt, Type, Var};

use super::executor::{Ended, Executor, Home, Location};
use super::memory::{Holding, Origin};
use super::operators::compute;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::{Sort, Unknown};

impl<'a> Executor<'a> {
    pub(super) fn statement(&mut self, stmt: &'a Stmt, state: &mut State) -> Result<(), Ended> {
        let result = if let Some(name) = stmt.callee()
            && let Some(&callee) = self.procs.get(name)
        {
            self.count_step(state)?;
            Some(self.call(stmt, callee, state)?)
        } else if stmt.is_indirect() {
            self.count_step(state)?;
            Some(self.call_through_address(stmt, state)?)
        } else if let (Op::Symbol, &[Operand::Text(name)]) = (stmt.op, &stmt.args[..]) {
            Some(self.symbol(&self.proc().texts[name]))
        } else if stmt.op == Op::Addr
            && let [Operand::Var(var)] = stmt.args[..]
        {
            Some(self.address_of_variable(var, state)?)
        } else {
            let values = self.operands(stmt, state)?;
            self.apply(stmt, &values, state)?
        };
        if let (Some(dest), Some(result)) = (stmt.dest, result) {
            self.assign(dest, result, state)?;
        }
        Ok(())
    }

    /// Ends paths that have certainly trapped, and all paths when the work has grown too large.
    fn count_step(&mut self, state: &State) -> Result<(), Ended> {
        self.terms.work += 1;
        if self.is_too_large() || self.terms.is_true(state.trapped) {
            // A gap after a trap is not recorded.
            self.give_up(state.clone(), Gap::Size);
            return Err(Ended);
        }
        Ok(())
    }

    /// Starts a statement, and evaluates its operands.
    pub(super) fn operands(
        &mut self,
        stmt: &Stmt,
        state: &mut State,
    ) -> Result<Vec<Symbolic>, Ended> {
        self.count_step(state)?;
        self.read_all(&stmt.args, state)
    }

    /// Does what a statement does with the values of its operands. Gives the result, if there is one.
    fn apply(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        state: &mut State,
    ) -> Result<Option<Symbolic>, Ended> {
        let holds = stmt.dest.map_or(Holds::Anything, |dest| self.holds(dest));
        let result = match (stmt.op, values) {
            (Op::Arg, _) => Some(values[0]),
            (Op::Addr, &[base, index]) => Some(self.offset(base, Some(index), state)),
            (Op::Addr, _) => {
                let location = self.locate(values, state);
                Some(self.address_of(&location, state))
            }
            (Op::Load | Op::Store, _) => self.load_or_store(stmt, values, state)?,
            (Op::Read, _) if holds == Holds::Anything => {
                Some(self.input(Holds::of_type(stmt.ty), state))
            }
            (Op::Read, _) => Some(self.input(holds, state)),
            (Op::Alloc, &[length]) => Some(self.allocate(length, state)),
            (Op::Free, _) => {
                self.free(values, state);
                None
            }
            (Op::Fill, &[base, count, value]) => {
                self.fill([base, count, value], state);
                None
            }
            (Op::Print | Op::Put, _) => {
                self.print(stmt, values, state);
                None
            }
            (Op::PutChar, &[code]) => {
                self.put_character(code, state);
                None
            }
            (Op::ReadLine, _) => Some(self.read_line(state)),
            (Op::Length | Op::CharAt | Op::StrCmp, _) => {
                let result = match stmt.op {
                    Op::Length => self.length(values[0], state),
                    Op::CharAt => self.character(values[0], values[1], state),
                    _ => self.order_of_strings(values[0], values[1], state),
                };
                Some(Symbolic::number(self.terms, result))
            }
            (Op::Call, _) => Some(self.call_missing(stmt, values, holds, state)),
            (_, &[only]) => Some(self.operator(stmt, only, only, state)),
            (_, &[left, .., right]) => Some(self.operator(stmt, left, right, state)),
            (_, []) => None,
        };
        Ok(result)
    }

    fn operator(
        &mut self,
        stmt: &Stmt,
        left: Symbolic,
        right: Symbolic,
        state: &mut State,
    ) -> Symbolic {
        if stmt.op.gives_truth() && !stmt.ty.is_float() {
            let relation = Some(stmt.op).filter(|op| !op.only_tests_for_zero());
            self.note_test(relation, [left, right], state);
        }
        let computed = compute(self.terms, stmt.op, stmt.ty, left, right);
        state.gap_if(self.terms, Gap::Addresses, computed.unmodelled);
        state.trap_if(self.terms, computed.traps);
        if self.bound.watches_overflow {
            state.wrap_if(self.terms, computed.wraps);
        }
        computed.value
    }

    fn allocate(&mut self, length: Symbolic, state: &mut State) -> Symbolic {
        let is_no_number = length.is_address_or_text(self.terms);
        let length = length.as_int(self.terms);
        state.trap_if(self.terms, is_no_number);
        let least = self
            .terms
            .int(self.program.header.meaning().memory_is_checked.into());
        let is_too_small = self.terms.less(length, least);
        state.trap_if(self.terms, is_too_small);
        self.create(Holds::Anything, Origin::Heap(length), None, state);
        Symbolic::address(self.terms, self.next_object)
    }

    fn address_of_variable(&mut self, var: Var, state: &mut State) -> Result<Symbolic, Ended> {
        if let Home::Array(number) = self.home(var) {
            return Ok(Symbolic::address(self.terms, number));
        }
        let location = self.location(var, state)?;
        Ok(self.address_of(&location, state))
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
    fn load_or_store(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        state: &mut State,
    ) -> Result<Option<Symbolic>, Ended> {
        let mut values = values.to_vec();
        // An addressing mode that steps a register defines that register first.
        let register = stmt.defs().next();
        if stmt.auto == Some(Auto::PreDecrement)
            && let Some(register) = register
        {
            let new = self.step_register(register, Op::Dec, state)?;
            // Every operand that is this register sees the new value.
            for (value, arg) in values.iter_mut().zip(&stmt.args) {
                if arg.var() == Some(register) {
                    *value = new;
                }
            }
        }
        let mut loaded = None;
        if stmt.op == Op::Store {
            let value = values.pop().expect("a store has a value");
            let location = self.locate(&values, state);
            self.store(&location, value, state);
        } else {
            let location = self.locate(&values, state);
            let wants_float = stmt.dest.is_some_and(|dest| self.holds(dest).is_float());
            let wants_float = self.terms.bool(wants_float);
            self.doubt_cell(&location, wants_float, state);
            loaded = Some(self.load(&location, state));
        }
        if stmt.auto == Some(Auto::PostIncrement)
            && let Some(register) = register
        {
            self.step_register(register, Op::Inc, state)?;
        }
        Ok(loaded)
    }

    /// Increments or decrements a register, and gives its new value.
    fn step_register(
        &mut self,
        register: Var,
        op: Op,
        state: &mut State,
    ) -> Result<Symbolic, Ended> {
        let old = self.read(register.into(), state)?;
        let new = compute(self.terms, op, Type::INT, old, old);
        state.gap_if(self.terms, Gap::Addresses, new.unmodelled);
        self.assign(register, new.value, state)?;
        Ok(new.value)
    }

    /// The next value of the input.
    pub(super) fn input(&mut self, holds: Holds, state: &mut State) -> Symbolic {
        let length = self.terms.unknown(Unknown::InputLength, &[], Sort::Int);
        let position = state.values_read;
        let is_there = self.terms.less(position, length);
        let is_missing = self.terms.not(is_there);
        state.trap_if(self.terms, is_missing);
        state.values_read = self.terms.plus(position, 1);
        holds.unknown(self.terms, Unknown::Input, &[position])
    }

    /// Traps unless the pointer is to the start of an allocation.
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

    /// Adds words to the output. The tag of each word says how it is spelt, since `true` is not `1`.
    pub(super) fn print(&mut self, stmt: &Stmt, values: &[Symbolic], state: &mut State) {
        for (&arg, &value) in stmt.args.iter().zip(values) {
            let (from, to) = match self.proc().type_of(arg) {
                Type::BOOL => (Tag::Int, Tag::Bool),
                Type::CHAR => (Tag::Int, Tag::Char),
                Type::FLOAT32 => (Tag::Float, Tag::Float32),
                _ if stmt.ty == Type::FLOAT32 => (Tag::Float, Tag::Float32),
                _ if self.program.header.meaning().float_format
                    == FloatFormat::SeventeenDecimals =>
                {
                    (Tag::Float, Tag::BrilFloat)
                }
                _ => (Tag::Int, Tag::Int),
            };
            let applies = value.is(self.terms, from);
            let to = self.terms.int(to as i64);
            let tag = self.terms.ite(applies, to, value.tag);
            state.output.push(self.terms, Symbolic { tag, ..value });
            if stmt.op == Op::Put {
                self.push_mark(Tag::Joined, state);
            }
        }
        if stmt.op != Op::Put {
            self.push_mark(Tag::EndOfLine, state);
        }
    }

    fn put_character(&mut self, code: Symbolic, state: &mut State) {
        let character = compute(self.terms, Op::Chr, Type::INT, code, code);
        let is_no_number = code.is_address_or_text(self.terms);
        state.gap_if(self.terms, Gap::Addresses, is_no_number);
        state.trap_if(self.terms, character.traps);
        let tag = self.terms.int(Tag::Char as i64);
        state.output.push(
            self.terms,
            Symbolic {
                tag,
                ..character.value
            },
        );
        self.push_mark(Tag::Joined, state);
    }

    fn push_mark(&mut self, tag: Tag, state: &mut State) {
        let mark = Symbolic::tagged(self.terms, tag, 0);
        state.output.push(self.terms, mark);
    }
}
