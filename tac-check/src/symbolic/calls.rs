//! Calls, and the three ways of passing an argument. Every call is followed into its callee, as if it were inlined.

use tac_ir::{
    Actual, EntityRef, Holds, Kind, Mode, Name, Op, Proc, Scope, Stmt, Thunk, Type, Var, VarInfo,
};

use super::control::Start;
use super::executor::{Ended, Executor, Forced, Frame, Home, Location};
use super::memory::{Holding, Origin};
use super::operators::compute;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::Term;
use crate::pair::is_global;

/// The most calls and thunks that may be under way, which bounds the checker's own stack.
const DEEPEST: usize = 100;

/// What a formal receives.
pub(super) enum Argument<'a> {
    Value(Symbolic),
    /// By reference or by name: the formal lives where the actual does.
    Binding(Home<'a>),
}

impl<'a> Executor<'a> {
    /// Reads main's parameters, and runs it.
    pub(super) fn call_main(&mut self, mut state: State) -> Result<State, Ended> {
        let main = self.program.main().expect("a program that can be run");
        let arguments = self.read_arguments(main, &mut state);
        self.activate(main, arguments, self.next_object + 1, state)
    }

    pub(super) fn read_arguments(&mut self, main: &Proc, state: &mut State) -> Vec<Argument<'a>> {
        let mut arguments = Vec::new();
        for &param in &main.params {
            let info = &main.vars[param];
            let value = self.input(Holds::of(info), state);
            let is_legal = self.is_of_type(value, info.ty);
            self.domain.push(is_legal);
            arguments.push(Argument::Value(value));
        }
        arguments
    }

    /// Not every integer is a truth value or a character.
    fn is_of_type(&mut self, value: Symbolic, ty: Type) -> Term {
        match ty {
            Type::BOOL => {
                let is_false = self.terms.is(value.int, 0);
                let is_true = self.terms.is(value.int, 1);
                self.terms.or(is_false, is_true)
            }
            Type::CHAR => {
                let character = compute(self.terms, Op::Chr, Type::INT, value, value);
                self.terms.not(character.traps)
            }
            _ => self.terms.bool(true),
        }
    }

    /// Gives the callee's result.
    pub(super) fn call(
        &mut self,
        stmt: &'a Stmt,
        callee: &'a Proc,
        state: &mut State,
    ) -> Result<Symbolic, Ended> {
        let first_object = self.next_object + 1;
        let arguments = self.arguments(stmt, callee, state)?;
        let blank = State::new(self.terms);
        let at_entry = std::mem::replace(state, blank);
        *state = self.activate(callee, arguments, first_object, at_entry)?;
        Ok(state.take_result(self.terms))
    }

    pub(super) fn arguments(
        &mut self,
        stmt: &'a Stmt,
        callee: &'a Proc,
        state: &mut State,
    ) -> Result<Vec<Argument<'a>>, Ended> {
        let mut arguments = Vec::new();
        // A call through an address has that address first.
        let actuals = stmt.actuals().skip(stmt.is_indirect().into());
        for (index, actual) in actuals.enumerate() {
            let formal = callee.params.get(index).map(|&formal| &callee.vars[formal]);
            arguments.push(self.pass(actual, formal, state)?);
        }
        Ok(arguments)
    }

    /// Evaluates an actual as far as its formal asks. One that has no formal is passed by value.
    fn pass(
        &mut self,
        actual: Actual<'a>,
        formal: Option<&VarInfo>,
        state: &mut State,
    ) -> Result<Argument<'a>, Ended> {
        let scope = formal.map_or(Scope::Param(Mode::Value), |formal| formal.scope);
        let home = match actual {
            Actual::Value(operand) => {
                let value = self.read(operand, state)?;
                let holds = formal.map_or(Holds::Anything, Holds::of);
                if scope == Scope::Param(Mode::Value) {
                    return Ok(Argument::Value(holds.fit(self.terms, value)));
                }
                self.create(holds, Origin::Zero, Some(value), state)
            }
            Actual::Variable(var) if scope == Scope::Param(Mode::Name) => self.home(var),
            Actual::Variable(var) => Home::At(self.location(var, state)?),
            Actual::Cell(operands) => {
                let values = self.read_all(operands, state)?;
                Home::At(self.locate(&values, state))
            }
            Actual::Thunk(thunk) => Home::Thunk(thunk, self.frame),
        };
        Ok(Argument::Binding(home))
    }

    /// Runs a procedure in a new frame.
    fn activate(
        &mut self,
        proc: &'a Proc,
        arguments: Vec<Argument<'a>>,
        first_object: i64,
        mut state: State,
    ) -> Result<State, Ended> {
        if self.depth > DEEPEST {
            self.give_up(state, Gap::Size);
            return Err(Ended);
        }
        let rounds = self.recursion_rounds(proc, &state);
        if rounds > self.bound.rounds {
            self.give_up(state, Gap::Recursion);
            return Err(Ended);
        }
        let caller = self.frame;
        let frame = Frame {
            rounds,
            ..self.new_frame(proc, arguments, first_object, &mut state)
        };
        self.frame = self.frames.len();
        self.frames.push(frame);
        self.depth += 1;
        let returned = self.body(proc, Start::Before(0), state);
        let returned = self.pop_frame(returned);
        self.frame = caller;
        returned
    }

    pub(super) fn new_frame(
        &mut self,
        proc: &'a Proc,
        arguments: Vec<Argument<'a>>,
        first_object: i64,
        state: &mut State,
    ) -> Frame<'a> {
        let first_slot = state.slots.len();
        Frame {
            proc,
            homes: self.homes(proc, arguments, state),
            entry_path: state.path.clone(),
            rounds: 0,
            at: 0,
            first_slot,
            first_object,
        }
    }

    /// Ends the newest call. Of the objects that it made, only those on the heap outlive it.
    pub(super) fn pop_frame(&mut self, returned: Result<State, Ended>) -> Result<State, Ended> {
        self.depth -= 1;
        let frame = self.frames.pop().expect("a call is under way");
        let mut state = returned?;
        state.slots.truncate(frame.first_slot);
        let mut new_objects = state.objects.split_off(&frame.first_object);
        new_objects.retain(|number, _| matches!(self.objects[number].origin, Origin::Heap(_)));
        state.objects.extend(new_objects);
        Ok(state)
    }

    /// A recursive call counts as a round only if the input decides on it, which adds a condition to the path.
    fn recursion_rounds(&self, proc: &Proc, state: &State) -> u32 {
        let outer = self
            .frames
            .iter()
            .rfind(|frame| frame.proc.name == proc.name);
        match outer {
            None => 0,
            Some(outer) if outer.entry_path == state.path => outer.rounds,
            Some(outer) => outer.rounds + 1,
        }
    }

    /// Where each variable of a new frame lives.
    fn homes(
        &mut self,
        proc: &'a Proc,
        arguments: Vec<Argument<'a>>,
        state: &mut State,
    ) -> Vec<Home<'a>> {
        let taken = proc.addresses_taken();
        self.terms.work += proc.code.len() as u64;
        let mut given: Vec<_> = proc.vars.iter().map(|_| None).collect();
        for (param, argument) in proc.params.iter().zip(arguments) {
            given[param.index()] = Some(argument);
        }
        let mut homes = Vec::with_capacity(given.len());
        for (var, argument) in proc.vars.iter().zip(given) {
            let home = if is_global(self.program, proc, var) {
                self.global_home(proc.vars.name(var), argument, state)
            } else {
                self.local_home(&proc.vars[var], argument, taken[var.index()], state)
            };
            homes.push(home);
        }
        homes
    }

    /// A global has an argument if it is a parameter of a main that is the top level.
    fn global_home(
        &mut self,
        name: &Name,
        argument: Option<Argument<'a>>,
        state: &mut State,
    ) -> Home<'a> {
        let home = self.globals[name].clone();
        if let Some(Argument::Value(value)) = argument {
            match &home {
                Home::Slot(slot) => state.slots[*slot] = value,
                Home::At(location) => self.store(location, value, state),
                Home::Array(_) | Home::Thunk(..) => {}
            }
        }
        home
    }

    fn local_home(
        &mut self,
        info: &VarInfo,
        argument: Option<Argument<'a>>,
        is_address_taken: bool,
        state: &mut State,
    ) -> Home<'a> {
        let holds = Holds::of(info);
        let starts_unset = self.program.header.meaning().unset_variables_trap;
        let value = match argument {
            Some(Argument::Binding(home)) => return home,
            Some(Argument::Value(value)) => value,
            None if info.kind == Kind::Array => {
                return self.create_array(info, state);
            }
            None if starts_unset => Symbolic::tagged(self.terms, Tag::Nothing, 0),
            None => holds.zero(self.terms),
        };
        if !is_address_taken {
            return self.new_slot(value, state);
        }
        let value = self.require(value, state);
        self.create(holds, Origin::Zero, Some(value), state)
    }

    /// Sets the result of a procedure that returns, with or without a value.
    pub(super) fn leave(
        &mut self,
        proc: &Proc,
        value: Option<Symbolic>,
        mut state: State,
    ) -> State {
        let holds = Holds::of_type(proc.result.unwrap_or_default());
        let must_return_a_value = proc.result.is_some()
            && self.program.header.meaning().missing_result_traps
            && !proc.is_main();
        let fails = self.terms.bool(must_return_a_value && value.is_none());
        state.trap_if(self.terms, fails);
        // The caller of a procedure that is compared sees how far it has read, as if that were printed.
        if proc.is_main() && self.pair.compares_reading() {
            let position = Symbolic::number(self.terms, state.values_read);
            state.output.push(self.terms, position);
        }
        state.result = match value {
            Some(value) => holds.fit(self.terms, value),
            // A program that just ends differs from one that returns 0.
            None if self.frames.len() == 1 && self.unit.is_none() => return state,
            None => holds.zero(self.terms),
        };
        state
    }

    /// What a variable in memory, or a formal by name, comes to now.
    pub(super) fn force(&mut self, home: Home<'a>, state: &mut State) -> Result<Forced, Ended> {
        let (thunk, frame) = match home {
            Home::At(location) => return Ok(Forced::Location(location)),
            Home::Thunk(thunk, frame) => (thunk, frame),
            Home::Slot(_) | Home::Array(_) => {
                unreachable!("a scalar whose location is wanted lives in memory")
            }
        };
        if self.depth > DEEPEST || self.is_too_large() {
            self.give_up(state.clone(), Gap::Size);
            return Err(Ended);
        }
        // The actual is evaluated among the variables of the caller that passed it.
        let user = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let forced = self.run_thunk(thunk, state);
        self.depth -= 1;
        self.frame = user;
        forced
    }

    fn run_thunk(&mut self, thunk: &'a Thunk, state: &mut State) -> Result<Forced, Ended> {
        for stmt in &thunk.code {
            self.statement(stmt, state)?;
        }
        let values = self.read_all(&thunk.result, state)?;
        if thunk.is_cell {
            Ok(Forced::Location(self.locate(&values, state)))
        } else {
            Ok(Forced::Value(values[0]))
        }
    }

    /// The location of a scalar. A compound actual by name gets a fresh one.
    pub(super) fn location(&mut self, var: Var, state: &mut State) -> Result<Location, Ended> {
        let value = match self.force(self.home(var), state)? {
            Forced::Location(location) => return Ok(location),
            Forced::Value(value) => value,
        };
        match self.create(self.holds(var), Origin::Zero, Some(value), state) {
            Home::At(location) => Ok(location),
            _ => unreachable!("an object with a first value is a scalar in memory"),
        }
    }
}
