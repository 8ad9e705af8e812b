//! Interprocedural constant propagation: constants go into procedures and out of them, and what carries nothing goes.
//!
//! ```text
//! proc f(x, k, unused) {         proc f(x) {
//!     ...                  =>        k = 3
//! }                                  ...
//! y = f(a, 3, b)                 }
//! z = f(y, 3, c)                 y = f(a)
//! ```
//!
//! A formal that is never assigned hands its constant on to the next call. Constants in other variables are left to
//! `const-prop`. The procedures of a library keep their parameters and results, since their callers are unknown.

use tac_flow::{CallGraph, Effects};
use tac_ir::{
    Actual, Edits, EntityRef, Mode, Note, Op, Operand, Proc, Program, Role, Scope, Stmt, Type,
    Value,
};

use crate::settings::{Goal, Settings};

/// What all the calls seen so far give a formal.
#[derive(Clone, Copy, PartialEq)]
enum Given {
    Nothing,
    Constant(Operand),
    Various,
}

/// What is known of one formal.
#[derive(Clone)]
struct Formal {
    given: Given,
    /// Whether anything needs it, or evaluating its argument does something.
    is_needed: bool,
    /// The formals that get its value, as procedure and index.
    flows_to: Vec<(usize, usize)>,
}

/// How one procedure's interface changes.
#[derive(Clone, Default)]
struct Interface {
    formals: Vec<Formal>,
    /// The constant that it always returns.
    returns: Option<Operand>,
    /// Whether some call still takes its result.
    is_result_needed: bool,
}

impl Formal {
    fn stays(&self) -> bool {
        self.is_needed && !matches!(self.given, Given::Constant(_))
    }
}

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    settings: &Settings,
    mut notes: Option<&mut Vec<Note>>,
) -> bool {
    let calls = effects.calls();
    let mut interfaces = survey(program, calls, settings.goal);
    propagate(&mut interfaces, &program.procs);
    let (Program { header, procs, .. }, mut changed) = (program, false);
    for (id, proc) in procs.iter_mut().enumerate() {
        let mut edits = Edits::new(header, proc, notes.is_some());
        rewrite_calls(
            proc,
            |name| calls.find(name).map(|callee| &interfaces[callee]),
            &mut edits,
        );
        let own = rewrite_body(proc, &interfaces[id], &mut edits);
        let patch = edits.finish();
        changed |= !patch.is_empty() || !own.is_empty();
        let made = patch.apply(header, proc);
        notes
            .iter_mut()
            .for_each(|notes| notes.extend(own.iter().cloned().chain(made.iter().cloned())));
        for (&formal, _) in proc
            .params
            .iter()
            .zip(&interfaces[id].formals)
            .filter(|(_, known)| !known.stays())
        {
            proc.vars[formal].scope = Scope::Local;
        }
        proc.params
            .retain(|&formal| proc.vars[formal].scope != Scope::Local);
        proc.result = proc.result.filter(|_| interfaces[id].is_result_needed);
    }
    changed
}

fn is_by_name(proc: &Proc, operand: Operand) -> bool {
    operand
        .var()
        .is_some_and(|var| proc.vars[var].scope == Scope::Param(Mode::Name))
}

/// Looks at every call and every return once.
fn survey(program: &Program, calls: &CallGraph, goal: Goal) -> Vec<Interface> {
    let is_library = program.main().is_none();
    let open = |proc: &Proc| {
        let is_public = is_library
            || proc.is_main()
            || calls
                .find(&proc.name)
                .is_some_and(|id| calls.is_passed_as_value(id));
        let formal = Formal {
            given: if is_public {
                Given::Various
            } else {
                Given::Nothing
            },
            is_needed: is_public,
            flows_to: Vec::new(),
        };
        let runs_thunk = |stmt: &Stmt| {
            stmt.op == Op::Return && stmt.args.iter().any(|&arg| is_by_name(proc, arg))
        };
        // The Nanjing IR has no call without a result, and under -Os a constant is shorter returned than assigned.
        let keeps_result = is_public
            || program.header.target().always_returns_value
            || proc.code.iter().any(runs_thunk);
        let returns = constant_result(proc).filter(|_| goal != Goal::Size);
        Interface {
            formals: vec![formal; proc.params.len()],
            returns,
            is_result_needed: keeps_result,
        }
    };
    let mut interfaces: Vec<_> = program.procs.iter().map(open).collect();
    for (caller, proc) in program.procs.iter().enumerate() {
        let (mut index_of, mut reads, fixed) = (
            vec![None; proc.vars.len()],
            vec![0usize; proc.vars.len()],
            never_changed(proc),
        );
        proc.params
            .iter()
            .enumerate()
            .for_each(|(index, formal)| index_of[formal.index()] = Some(index));
        for outer in &proc.code {
            match outer.thunks().next() {
                Some(_) => outer.visit_vars(&mut |var| reads[var.index()] += 1),
                None => outer
                    .uses()
                    .chain(
                        outer
                            .dest
                            .filter(|&dest| proc.vars[dest].scope != Scope::Param(Mode::Value)),
                    )
                    .for_each(|var| reads[var.index()] += 1),
            }
            outer.visit(&mut |call| {
                let Some(callee) = call.callee().and_then(|name| calls.find(name)) else {
                    return;
                };
                let in_thunk = !std::ptr::eq(call, outer);
                interfaces[callee].is_result_needed |=
                    call.dest.is_some() && (in_thunk || interfaces[callee].returns.is_none());
                for (index, (actual, &formal)) in call
                    .actuals()
                    .zip(&program.procs[callee].params)
                    .enumerate()
                {
                    let info = &program.procs[callee].vars[formal];
                    let (value, is_active) = match actual {
                        Actual::Value(value) => (
                            Some(value).filter(|_| info.scope == Scope::Param(Mode::Value)),
                            is_by_name(proc, value),
                        ),
                        Actual::Variable(var) => (
                            None,
                            is_by_name(proc, var.into()) && info.scope == Scope::Param(Mode::Ref),
                        ),
                        Actual::Cell(cell) => {
                            (None, cell.iter().any(|&operand| is_by_name(proc, operand)))
                        }
                        Actual::Thunk(_) => (None, false),
                    };
                    let source = value
                        .and_then(Operand::var)
                        .filter(|var| fixed[var.index()])
                        .and_then(|var| index_of[var.index()]);
                    match source {
                        Some(source) => interfaces[caller].formals[source]
                            .flows_to
                            .push((callee, index)),
                        None => {
                            _ = meet(
                                &mut interfaces[callee].formals[index].given,
                                value.map_or(Given::Various, Given::Constant),
                                info.ty,
                            )
                        }
                    }
                    interfaces[callee].formals[index].is_needed |= is_active;
                    // Handing a formal back to itself is no use of it.
                    if callee == caller && value == Some(formal.into()) && !in_thunk {
                        reads[formal.index()] -= 1;
                    }
                }
            });
        }
        interfaces[caller]
            .formals
            .iter_mut()
            .zip(&proc.params)
            .for_each(|(known, formal)| known.is_needed |= reads[formal.index()] > 0);
    }
    interfaces
}

/// For each variable, whether it is a formal by value that keeps what it was given.
fn never_changed(proc: &Proc) -> Vec<bool> {
    let mut fixed: Vec<_> = proc
        .vars
        .iter()
        .map(|var| proc.vars[var].scope == Scope::Param(Mode::Value))
        .collect();
    for stmt in &proc.code {
        if stmt.thunks().next().is_some() {
            stmt.visit_vars(&mut |var| fixed[var.index()] = false);
        }
        let lent = stmt
            .args
            .iter()
            .zip(stmt.roles())
            .filter(|&(_, role)| role == Role::Location);
        lent.filter_map(|(arg, _)| arg.var())
            .chain(stmt.dest)
            .for_each(|var| fixed[var.index()] = false);
    }
    fixed
}

fn constant_result(proc: &Proc) -> Option<Operand> {
    let ty = proc.result?;
    let is_end = |label| proc.labels.position(label) == Some(proc.code.len());
    let runs_off = proc.code.last().is_none_or(Stmt::falls_through)
        || proc.code.iter().flat_map(Stmt::labels).any(is_end);
    let returned = proc
        .code
        .iter()
        .filter(|stmt| stmt.op == Op::Return)
        .map(|stmt| stmt.args.first().copied());
    let mut values = returned
        .chain(runs_off.then_some(None))
        .map(|value| Value::of(value.unwrap_or(0.into()))?.constant(ty));
    let first = values.next()??;
    values.all(|value| value == Some(first)).then_some(first)
}

/// Adds what one more call gives a formal of this type, and says whether that is news.
fn meet(known: &mut Given, given: Given, ty: Type) -> bool {
    let given = match given {
        Given::Constant(operand) => Value::of(operand)
            .and_then(|value| value.constant(ty))
            .map_or(Given::Various, Given::Constant),
        other => other,
    };
    let met = match (*known, given) {
        (Given::Nothing, only) | (only, Given::Nothing) => only,
        (one, other) => {
            if one == other {
                one
            } else {
                Given::Various
            }
        }
    };
    std::mem::replace(known, met) != met
}

/// Hands what each formal is given on to those that it flows to. Each changes at most twice.
fn propagate(interfaces: &mut [Interface], procs: &[Proc]) {
    let mut pending: Vec<_> = (0..procs.len())
        .flat_map(|id| (0..procs[id].params.len()).map(move |index| (id, index)))
        .collect();
    while let Some((id, index)) = pending.pop() {
        let Formal {
            given, flows_to, ..
        } = interfaces[id].formals[index].clone();
        let ty =
            |(callee, index): (usize, usize)| procs[callee].vars[procs[callee].params[index]].ty;
        pending.extend(
            flows_to
                .into_iter()
                .filter(|&to| meet(&mut interfaces[to.0].formals[to.1].given, given, ty(to))),
        );
    }
}

fn rewrite_calls<'a>(
    proc: &Proc,
    interface: impl Fn(&str) -> Option<&'a Interface>,
    edits: &mut Edits,
) {
    for (at, old) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| stmt.op == Op::Call)
    {
        let mut stmt = old.clone();
        stmt.visit_mut(&mut |call| {
            let Some((name, known)) = call
                .callee()
                .and_then(|name| Some((name, interface(name)?)))
            else {
                return;
            };
            if !known.formals.iter().all(Formal::stays) {
                let kept = call
                    .actuals()
                    .enumerate()
                    .filter(|(index, _)| known.formals.get(*index).is_none_or(Formal::stays));
                *call = Stmt::call(call.dest, name.clone(), kept.map(|(_, actual)| actual))
                    .at_line(call.line);
            }
        });
        let name = old.callee().map_or("", |name| name);
        if let Some((dest, constant)) = old
            .dest
            .zip(interface(name).and_then(|known| known.returns))
        {
            stmt.dest = None;
            let mut change =
                edits.change(at, || format!("`{name}` always returns the same constant"));
            change
                .replace(at, stmt)
                .insert_after(at, Stmt::copy(dest, constant));
        } else if stmt != *old {
            edits
                .change(at, || "the callee no longer takes every argument".into())
                .replace(at, stmt);
        }
    }
}

/// Sets the constant formals, and returns no result if none is needed. Gives notes on what changes no statement.
fn rewrite_body(proc: &Proc, interface: &Interface, edits: &mut Edits) -> Vec<Note> {
    let (name, mut notes) = (&proc.name, Vec::new());
    for (&formal, known) in proc.params.iter().zip(&interface.formals) {
        let formal_name: &str = proc.vars.name(formal);
        match known.given {
            _ if !known.is_needed => notes.push(Note::new(
                proc,
                proc.line,
                format!("`{name}` never uses `{formal_name}`, so it is no longer passed"),
            )),
            Given::Constant(constant) => {
                let reason = || {
                    format!(
                        "every call gives `{name}` the same `{formal_name}`, so it is no longer passed"
                    )
                };
                edits
                    .change(proc.code.len(), reason)
                    .insert_above(0, Stmt::copy(formal, constant));
            }
            Given::Nothing | Given::Various => {}
        }
    }
    for (at, _) in proc.code.iter().enumerate().filter(|(_, stmt)| {
        stmt.op == Op::Return && !stmt.args.is_empty() && !interface.is_result_needed
    }) {
        edits
            .change(at, || format!("no call takes the result of `{name}`"))
            .replace(at, Stmt::new(Op::Return, None, []));
    }
    notes
}
