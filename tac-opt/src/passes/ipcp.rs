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

mod interfaces;

use interfaces::{Formal, Given, Interface};
use tac_flow::{CallGraph, Effects};
use tac_ir::{Edits, Note, Op, Proc, Program, Scope, Stmt};

use crate::settings::Settings;

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    settings: &Settings,
    mut notes: Option<&mut Vec<Note>>,
) -> bool {
    let calls = effects.calls();
    let interfaces = interfaces::analyse(program, calls, settings.goal);
    let Program { header, procs, .. } = program;
    let mut changed = false;
    for (proc, interface) in procs.iter_mut().zip(&interfaces) {
        let mut edits = Edits::new(header, proc, notes.is_some());
        rewrite_calls(proc, calls, &interfaces, &mut edits);
        assign_constant_formals(proc, interface, &mut edits);
        if !interface.is_result_needed {
            drop_returned_values(proc, &mut edits);
        }
        let patch = edits.finish();
        let unused_formals = unused_formal_notes(proc, interface);
        changed |= !patch.is_empty() || !unused_formals.is_empty();
        let changes = patch.apply(header, proc);
        if let Some(notes) = &mut notes {
            notes.extend(unused_formals);
            notes.extend(changes);
        }
        shrink_signature(proc, interface);
    }
    changed
}

/// Makes each call fit its callee's new interface.
fn rewrite_calls(proc: &Proc, calls: &CallGraph, interfaces: &[Interface], edits: &mut Edits) {
    let interface_of = |call: &Stmt| Some(&interfaces[calls.find(call.callee()?)?]);
    for (at, old) in proc.code.iter().enumerate() {
        let Some(name) = old.callee() else { continue };
        let mut new = old.clone();
        new.visit_mut(&mut |call| {
            if let Some(interface) = interface_of(call) {
                drop_arguments(call, interface);
            }
        });
        let constant = interface_of(old).and_then(|interface| interface.constant_result);
        if let Some((dest, constant)) = old.dest.zip(constant) {
            new.dest = None;
            let mut change =
                edits.change(at, || format!("`{name}` always returns the same constant"));
            change.replace(at, new);
            change.insert_after(at, Stmt::copy(dest, constant));
        } else if new != *old {
            let reason = || "the callee no longer takes every argument".into();
            edits.change(at, reason).replace(at, new);
        }
    }
}

fn drop_arguments(call: &mut Stmt, interface: &Interface) {
    if interface.formals.iter().all(Formal::stays) {
        return;
    }
    let Some(name) = call.callee() else { return };
    let kept = call
        .actuals()
        .enumerate()
        .filter(|&(index, _)| interface.formals.get(index).is_none_or(Formal::stays))
        .map(|(_, actual)| actual);
    *call = Stmt::call(call.dest, name.clone(), kept).at_line(call.line);
}

/// Starts a procedure with the constants that its calls no longer pass.
fn assign_constant_formals(proc: &Proc, interface: &Interface, edits: &mut Edits) {
    for (&var, formal) in proc.params.iter().zip(&interface.formals) {
        if formal.is_needed
            && let Given::Constant(constant) = formal.given
        {
            let reason = || {
                let formal = proc.vars.name(var);
                format!(
                    "every call gives `{}` the same `{formal}`, so it is no longer passed",
                    proc.name
                )
            };
            edits
                .change(proc.code.len(), reason)
                .insert_above(0, Stmt::copy(var, constant));
        }
    }
}

fn drop_returned_values(proc: &Proc, edits: &mut Edits) {
    for (at, stmt) in proc.code.iter().enumerate() {
        if stmt.op == Op::Return && !stmt.args.is_empty() {
            let reason = || format!("no call takes the result of `{}`", proc.name);
            edits
                .change(at, reason)
                .replace(at, Stmt::new(Op::Return, None, []));
        }
    }
}

/// Dropping an unused formal changes no statement of its procedure, so no edit explains it.
fn unused_formal_notes(proc: &Proc, interface: &Interface) -> Vec<Note> {
    let mut notes = Vec::new();
    for (&var, formal) in proc.params.iter().zip(&interface.formals) {
        if !formal.is_needed {
            let formal = proc.vars.name(var);
            let reason = format!(
                "`{}` never uses `{formal}`, so it is no longer passed",
                proc.name
            );
            notes.push(Note::new(proc, proc.line, reason));
        }
    }
    notes
}

/// Makes locals of the formals that are no longer passed, and drops a result that is no longer taken.
fn shrink_signature(proc: &mut Proc, interface: &Interface) {
    for (&var, formal) in proc.params.iter().zip(&interface.formals) {
        if !formal.stays() {
            proc.vars[var].scope = Scope::Local;
        }
    }
    proc.params
        .retain(|&var| proc.vars[var].scope != Scope::Local);
    if !interface.is_result_needed {
        proc.result = None;
    }
}
