//! A copy of a callee's body, in the caller's names.
//!
//! The arguments are evaluated, the statements are copied with new labels, and each `return` becomes an assignment to
//! the call's destination and a jump to the end of the copy.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{
    Actual, Edits, Item, Kind, Label, Mode, Op, Operand, Operands, Proc, Scope, Stmt, Thunk, Value,
    Var, is_temporary,
};

use super::bindings::{Binding, Bindings, Context, Location};
use super::site::callee_of;
use crate::variables::is_by_name;

/// What takes the place of a call.
pub(super) fn copy<'a>(context: Context<'a>, call: &Stmt, edits: &'a mut Edits) -> Vec<Item> {
    let callee = context.callee;
    let mut copier = Copier {
        context,
        bindings: Bindings::new(context, call, edits),
        thunks_have_effects: thunks_have_effects(context.caller, call),
    };
    for &var in context.unset {
        let zero = Value::Int(0).constant(callee.vars[var].ty.arithmetic());
        let zero = zero.expect("every type of number has a 0");
        copier.copy_statement(&Stmt::copy(var, zero));
    }

    let labels = new_labels(callee, copier.bindings.edits);
    let end = callee.code.len();
    let runs_off_end =
        labels.contains_key(&end) || callee.code.last().is_none_or(Stmt::falls_through);
    let implicit_return = runs_off_end.then(|| Stmt::new(Op::Return, None, []));
    let length = end + usize::from(runs_off_end);

    let mut items = Vec::new();
    let mut exit = None;
    for (at, stmt) in callee.code.iter().chain(&implicit_return).enumerate() {
        if let Some(&label) = labels.get(&at) {
            items.extend(copier.bindings.code.drain(..).map(Item::Stmt));
            items.push(Item::Label(label));
        }
        if stmt.op == Op::Return {
            copier.give_result(stmt, call.dest);
            if at + 1 < length {
                let exit = *exit.get_or_insert_with(|| copier.bindings.edits.label());
                copier.bindings.code.push(Stmt::jump(exit));
            }
        } else {
            let mut stmt = stmt.clone();
            for label in stmt.target.iter_mut().chain(&mut stmt.otherwise) {
                *label = labels[&position(callee, *label)];
            }
            copier.copy_statement(&stmt);
        }
    }
    items.extend(copier.bindings.code.into_iter().map(Item::Stmt));
    items.extend(exit.map(Item::Label));
    items
}

/// A new label for each position that the callee jumps to.
fn new_labels(callee: &Proc, edits: &mut Edits) -> FxHashMap<usize, Label> {
    let labels = callee.code.iter().flat_map(Stmt::labels);
    let mut targets: Vec<_> = labels.map(|label| position(callee, label)).collect();
    targets.sort_unstable();
    targets.dedup();
    targets.into_iter().map(|at| (at, edits.label())).collect()
}

fn position(proc: &Proc, label: Label) -> usize {
    proc.labels.position(label).unwrap_or(proc.code.len())
}

/// Whether evaluating one of a call's arguments by name may change a variable.
fn thunks_have_effects(caller: &Proc, call: &Stmt) -> bool {
    let mut has_effects = call.thunks().any(|thunk| !only_computes(caller, thunk));
    call.visit_vars(&mut |var| has_effects |= is_by_name(caller, var.into()));
    has_effects
}

/// Whether a thunk assigns nothing but temporaries of its own, unlike that of `i++`.
fn only_computes(caller: &Proc, thunk: &Thunk) -> bool {
    let mut mentioned = FxHashSet::default();
    for stmt in &thunk.code {
        mentioned.extend(stmt.uses());
        let is_pure = stmt.op.is_operator() || matches!(stmt.op, Op::Load | Op::Addr);
        let is_own = |dest: Var| is_temporary(caller.vars.name(dest)) && !mentioned.contains(&dest);
        if !is_pure || !stmt.dest.is_some_and(is_own) {
            return false;
        }
    }
    true
}

/// An [`Actual`] that owns its operands.
enum Argument {
    Value(Operand),
    Variable(Var),
    Cell(Operands),
    Thunk(Thunk),
}

struct Copier<'a, 'e> {
    context: Context<'a>,
    bindings: Bindings<'a, 'e>,
    thunks_have_effects: bool,
}

impl Copier<'_, '_> {
    /// Adds one of the callee's statements.
    fn copy_statement(&mut self, old: &Stmt) {
        let first = self.bindings.code.len();
        let new = match (old.op, &old.args[..]) {
            (Op::Call, _) if !old.is_opaque() => self.copy_call(old),
            (Op::Addr, &[Operand::Var(var)]) => match self.bindings.locate(var) {
                Location::Variable(own) => Stmt::new(Op::Addr, None, [own.into()]),
                // `&*p` is `p`.
                Location::Cell(cell) if cell.len() == 1 => Stmt::new(Op::Copy, None, cell),
                Location::Cell(cell) => Stmt::new(Op::Addr, None, cell),
            },
            _ => {
                let mut new = old.clone();
                new.args = self.read_all(&old.args, old);
                new
            }
        };
        match old.dest {
            Some(dest) => self.bindings.assign(dest, new),
            None => self.bindings.code.push(new),
        }
        for stmt in &mut self.bindings.code[first..] {
            stmt.line = old.line;
        }
    }

    fn read_all(&mut self, operands: &[Operand], stmt: &Stmt) -> Operands {
        operands
            .iter()
            .map(|&operand| self.read_operand(operand, stmt))
            .collect()
    }

    /// Reads an operand of a statement. In `x + y`, the thunk for `y` may change `x`, whose old value is then saved.
    fn read_operand(&mut self, operand: Operand, stmt: &Stmt) -> Operand {
        let callee = self.context.callee;
        let value = self.bindings.read(operand);
        let may_change =
            self.thunks_have_effects && stmt.uses().any(|var| is_by_name(callee, var.into()));
        match operand.var() {
            Some(var) if may_change && callee.vars[var].kind != Kind::Array => self
                .bindings
                .compute(callee.vars[var].ty, Op::Copy, [value])
                .into(),
            _ => value,
        }
    }

    /// A call in the callee, as yet without a destination.
    fn copy_call(&mut self, call: &Stmt) -> Stmt {
        let mut arguments = Vec::new();
        for (index, actual) in call.actuals().enumerate() {
            arguments.push(match actual {
                Actual::Value(value) => Argument::Value(self.read_operand(value, call)),
                Actual::Variable(var) => self.pass_on(var, self.takes_by_name(call, index)),
                Actual::Cell(cell) => Argument::Cell(self.read_all(cell, call)),
                Actual::Thunk(thunk) => Argument::Thunk(self.copy_thunk(thunk)),
            });
        }
        let actuals = arguments.iter().map(|argument| match argument {
            Argument::Value(value) => Actual::Value(*value),
            Argument::Variable(var) => Actual::Variable(*var),
            Argument::Cell(cell) => Actual::Cell(cell),
            Argument::Thunk(thunk) => Actual::Thunk(thunk),
        });
        Stmt::call(None, call.callee().cloned().unwrap_or_default(), actuals)
    }

    /// Whether the procedure that a call names takes its argument at an index by name.
    fn takes_by_name(&self, call: &Stmt, index: usize) -> bool {
        let Some(target) = callee_of(self.context.calls, call) else {
            return false;
        };
        let target = &self.context.procs[target];
        let formal = target.params.get(index);
        formal.is_some_and(|&formal| target.vars[formal].scope == Scope::Param(Mode::Name))
    }

    /// One of the callee's variables as an argument: still unevaluated if it goes by name, and else as its location.
    fn pass_on(&mut self, var: Var, by_name: bool) -> Argument {
        match self.bindings.get(var) {
            Binding::Thunk(thunk) if by_name => Argument::Thunk(thunk),
            Binding::Same(own) | Binding::Converted(own) if by_name => Argument::Variable(own),
            _ => match self.bindings.locate(var) {
                Location::Variable(own) => Argument::Variable(own),
                Location::Cell(cell) => Argument::Cell(cell),
            },
        }
    }

    fn copy_thunk(&mut self, thunk: &Thunk) -> Thunk {
        let outer_code = std::mem::take(&mut self.bindings.code);
        for stmt in &thunk.code {
            self.copy_statement(stmt);
        }
        // The operands of the result are read together, as those of a load are.
        let load = Stmt::new(Op::Load, None, thunk.result.iter().copied());
        let result = self.read_all(&thunk.result, &load);
        Thunk {
            code: std::mem::replace(&mut self.bindings.code, outer_code),
            result,
            is_cell: thunk.is_cell,
        }
    }

    /// Gives the call's destination what a `return` gave.
    fn give_result(&mut self, return_stmt: &Stmt, dest: Option<Var>) {
        let Context { caller, callee, .. } = self.context;
        let Some(&returned) = return_stmt.args.first() else {
            // Without a value the result is 0. In Bril it is an error, so any value will do, or for a pointer none.
            let Some(dest) = dest else { return };
            let mut ty = caller.vars[dest].ty;
            if !self.context.target.is_strictly_typed {
                ty = ty.arithmetic();
            }
            if let Some(zero) = Value::Int(0).constant(ty) {
                self.bindings.code.push(Stmt::copy(dest, zero));
            }
            return;
        };
        let mut value = self.bindings.read(returned);
        let Some(dest) = dest else {
            self.bindings.discard(value);
            return;
        };
        // An `int` function that returns 2.5 gives 2, even to a float.
        let result_type = callee.result.unwrap_or_default();
        if callee.type_of(returned) != result_type && caller.vars[dest].ty != result_type {
            value = self.bindings.compute(result_type, Op::Copy, [value]).into();
        }
        self.bindings.code.push(Stmt::copy(dest, value));
    }
}
