//! Calls, and the three ways of passing an argument. Every call is followed into its callee.

use tac_ir::{Actual, EntityRef, Holds, Kind, Mode, Op, Proc, Scope, Stmt, Type, Var};

use super::executor::{Executor, Frame, Home, Location};
use super::memory::{Holding, Origin};
use super::operators::compute;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::pair::{addresses_taken, is_global};

/// The most calls and thunks that may be under way, which bounds the checker's own stack.
const DEEPEST: usize = 100;

/// What a formal receives.
enum Argument<'a> {
    Value(Symbolic),
    Binding(Home<'a>),
}

impl<'a> Executor<'a> {
    /// Reads main's parameters, and runs it.
    pub(super) fn call_main(&mut self, mut state: State) -> Option<State> {
        let main = self.program.main().expect("a program that can be run");
        let arguments = main.params.iter().map(|&param| {
            let value = self.input(Holds::of(&main.vars[param]), &mut state);
            let is_legal = match main.vars[param].ty {
                Type::BOOL => [0, 1].map(|truth| self.terms.is(value.int, truth)).into(),
                Type::CHAR => {
                    let no_character = compute(self.terms, Op::Chr, false, value, value).traps;
                    vec![self.terms.not(no_character)]
                }
                _ => vec![self.terms.bool(true)],
            };
            self.domain.push(self.terms.any(is_legal));
            Argument::Value(value)
        });
        let arguments = arguments.collect();
        self.activate(main, arguments, state)
    }

    /// Gives the callee's result.
    pub(super) fn call(
        &mut self,
        stmt: &'a Stmt,
        callee: &'a Proc,
        state: &mut State,
    ) -> Option<Symbolic> {
        let first_own = self.next_object + 1;
        let formals = callee
            .params
            .iter()
            .map(|&formal| Some(&callee.vars[formal]))
            .chain(std::iter::repeat(None));
        let mut arguments = Vec::new();
        for (actual, formal) in stmt.actuals().zip(formals) {
            let scope = formal.map_or(Scope::Param(Mode::Value), |formal| formal.scope);
            arguments.push(match actual {
                Actual::Value(operand) => {
                    let (value, holds) = (
                        self.read(operand, state)?,
                        formal.map_or(Holds::Anything, Holds::of),
                    );
                    match scope {
                        Scope::Param(Mode::Value) => Argument::Value(holds.fit(self.terms, value)),
                        _ => {
                            Argument::Binding(self.create(holds, Origin::Zero, Some(value), state))
                        }
                    }
                }
                Actual::Variable(var) if scope == Scope::Param(Mode::Name) => {
                    Argument::Binding(self.home(var))
                }
                Actual::Variable(var) => Argument::Binding(Home::At(self.location(var, state)?)),
                Actual::Cell(operands) => {
                    let values = self.read_all(operands, state)?;
                    Argument::Binding(Home::At(self.locate(&values, state)))
                }
                Actual::Thunk(thunk) => Argument::Binding(Home::Thunk(thunk, self.frame)),
            });
        }
        let blank = State::new(self.terms);
        let nothing = blank.result;
        *state = self.activate(callee, arguments, std::mem::replace(state, blank))?;
        let mut own = state.objects.split_off(&first_own);
        own.retain(|number, _| matches!(self.objects[number].origin, Origin::Heap(_)));
        state.objects.extend(own);
        Some(std::mem::replace(&mut state.result, nothing))
    }

    /// Runs a procedure in a new frame.
    fn activate(
        &mut self,
        proc: &'a Proc,
        arguments: Vec<Argument<'a>>,
        mut state: State,
    ) -> Option<State> {
        let outer = self
            .frames
            .iter()
            .rfind(|frame| frame.proc.name == proc.name);
        let count = outer.map_or(
            0,
            |Frame {
                 entry: (path, count),
                 ..
             }| count + u32::from(*path != state.path),
        );
        if count > self.bound.rounds || self.depth > DEEPEST {
            self.give_up(
                state,
                if self.depth > DEEPEST {
                    Gap::Size
                } else {
                    Gap::Recursion
                },
            );
            return None;
        }
        let (caller, slots) = (self.frame, state.slots.len());
        let homes = self.homes(proc, arguments, &mut state);
        self.frames.push(Frame {
            proc,
            homes,
            entry: (state.path.clone(), count),
        });
        (self.frame, self.depth) = (self.frames.len() - 1, self.depth + 1);
        let state = self.body(proc, state);
        self.frames.pop();
        (self.frame, self.depth) = (caller, self.depth - 1);
        let mut state = state?;
        state.slots.truncate(slots);
        Some(state)
    }

    fn homes(
        &mut self,
        proc: &'a Proc,
        arguments: Vec<Argument<'a>>,
        state: &mut State,
    ) -> Vec<Home<'a>> {
        let (header, taken) = (&self.program.header, addresses_taken(proc));
        self.terms.work += proc.code.len() as u64;
        let mut given: Vec<_> = proc.vars.iter().map(|_| None).collect();
        proc.params
            .iter()
            .zip(arguments)
            .for_each(|(param, argument)| given[param.index()] = Some(argument));
        let homes = proc.vars.iter().zip(given).map(|(var, given)| {
            let (info, holds) = (&proc.vars[var], Holds::of(&proc.vars[var]));
            if is_global(self.program, proc, var) {
                let home = self.globals[proc.vars.name(var)].clone();
                match (&home, given) {
                    (Home::Slot(slot), Some(Argument::Value(value))) => state.slots[*slot] = value,
                    (Home::At(location), Some(Argument::Value(value))) => {
                        self.store(location, value, state)
                    }
                    _ => {}
                }
                return home;
            }
            let value = match given {
                Some(Argument::Binding(home)) => return home,
                Some(Argument::Value(value)) => value,
                None if info.kind == Kind::Array => {
                    return self.create(holds, Origin::Zero, None, state);
                }
                None if header.dialect.meaning().missing_result_traps => {
                    Symbolic::tagged(self.terms, Tag::Nothing, 0)
                }
                None => holds.zero(self.terms),
            };
            if !taken[var.index()] {
                return self.new_slot(value, state);
            }
            let value = self.require(value, state);
            self.create(holds, Origin::Zero, Some(value), state)
        });
        homes.collect()
    }

    /// Sets the result of a procedure that returns, with or without a value.
    pub(super) fn leave(
        &mut self,
        proc: &Proc,
        value: Option<Symbolic>,
        mut state: State,
    ) -> State {
        let holds = Holds::numbers(proc.result.is_some_and(Type::is_float));
        let owes = proc.result.is_some()
            && self.program.header.dialect.meaning().missing_result_traps
            && !proc.is_main();
        let fails = self.terms.bool(owes && value.is_none());
        state.trap_if(self.terms, fails);
        state.result = match value {
            Some(value) => holds.fit(self.terms, value),
            None if self.frames.len() == 1 => return state,
            None => holds.zero(self.terms),
        };
        state
    }

    /// What a variable in memory, or a formal by name, comes to: a location, or else the value of a compound actual.
    pub(super) fn force(
        &mut self,
        home: Home<'a>,
        state: &mut State,
    ) -> Option<Result<Location, Symbolic>> {
        let (thunk, frame) = match home {
            Home::At(location) => return Some(Ok(location)),
            Home::Thunk(thunk, frame) => (thunk, frame),
            Home::Slot(_) | Home::Array(_) => {
                unreachable!("a scalar whose location is wanted lives in memory")
            }
        };
        if self.depth > DEEPEST || self.is_too_large() {
            self.give_up(state.clone(), Gap::Size);
            return None;
        }
        let user = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let ran = thunk
            .code
            .iter()
            .try_for_each(|stmt| self.step(stmt, state));
        let values = ran.and_then(|()| self.read_all(&thunk.result, state));
        (self.frame, self.depth) = (user, self.depth - 1);
        values.map(|values| {
            if thunk.is_cell {
                Ok(self.locate(&values, state))
            } else {
                Err(values[0])
            }
        })
    }

    /// The location of a scalar. A compound actual by name gets a fresh one.
    pub(super) fn location(&mut self, var: Var, state: &mut State) -> Option<Location> {
        match self.force(self.home(var), state)? {
            Ok(location) => Some(location),
            Err(value) => {
                let fresh = self.create(self.holds(var), Origin::Zero, Some(value), state);
                self.force(fresh, state)?.ok()
            }
        }
    }
}
