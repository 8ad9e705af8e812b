//! Refuses a formal that was only inferred, where the listing suggests that the name is a global.
//!
//! ```text
//! _f:                       main:
//!   BeginFunc 0 ;             BeginFunc 0 ;
//!   Return g ;                g = 5 ;
//!   EndFunc ;                 PushParam 3 ;  LCall _f ;
//! ```
//!
//! `_f` has one formal, and `g` is its only name. But `main` has no use for a `g` of its own, so the formal may as well be
//! one that `_f` never reads.

use rustc_hash::FxHashSet;
use tac_ir::{Proc, Program, Scope, is_temporary};

use super::WORD;
use super::outline::{Function, Outline};
use super::syntax::{Callee, Command, Value};
use crate::diagnostics::Diagnostics;

pub(super) fn refuse_doubtful_formals(
    program: &Program,
    outline: &Outline,
    diagnostics: &mut Diagnostics,
) {
    let functions = || program.procs.iter().zip(&outline.functions);
    let mut doubtful = FxHashSet::default();
    // A caller often has its own variable under the name of the formal that it is passed to.
    let mut passed = FxHashSet::default();
    for (proc, function) in functions() {
        doubtful.extend(doubtful_locals(proc, function));
        passed.extend(arguments(function));
    }
    for (proc, function) in functions() {
        if function.formals.is_some() || diagnostics.is_full() {
            continue;
        }
        let is_passed = |name: &str| {
            passed.contains(&(name, Some(function.name))) || passed.contains(&(name, None))
        };
        let mut formals = proc
            .params
            .iter()
            .map(|&formal| proc.vars.name(formal).as_str());
        let Some(name) = formals.find(|name| doubtful.contains(name) && !is_passed(name)) else {
            continue;
        };
        let message = format!(
            "the listing does not show whether `{name}` is a formal of `{}` or a global",
            proc.name
        );
        diagnostics.error(function.begin, message).help(
            "list the formals after the size, also those that are not used, as in `BeginFunc 8 (a, b) ;`",
        );
    }
}

/// The names that a function is taken to own, although it never reads them or its frame has no room for them.
fn doubtful_locals<'a>(proc: &Proc, function: &Function<'a>) -> Vec<&'a str> {
    let mut locals = FxHashSet::default();
    let mut read = FxHashSet::default();
    for item in &function.items {
        locals.extend(item.command.dest());
        read.extend(item.command.reads());
    }
    locals.retain(|name| {
        proc.vars
            .get(name)
            .is_some_and(|var| proc.vars[var].scope == Scope::Local)
    });
    // A size that does not even cover the temporaries is one that nobody has worked out.
    let temporaries = locals.iter().filter(|name| is_temporary(name)).count();
    let lacks_room =
        frame_words(function).is_some_and(|words| (temporaries..locals.len()).contains(&words));
    locals.retain(|name| lacks_room || !read.contains(name));
    locals.into_iter().collect()
}

/// The names that a function pushes, each with the callee of the next call, unless that goes through an address.
fn arguments<'a>(function: &Function<'a>) -> Vec<(&'a str, Option<&'a str>)> {
    let mut arguments = Vec::new();
    let mut pushed = Vec::new();
    for item in &function.items {
        let callee = match item.command {
            Command::PushParam(_) => {
                pushed.extend(item.command.reads());
                continue;
            }
            Command::Compute(_, Value::Call(Callee::Label(callee))) => Some(callee),
            Command::Compute(_, Value::Call(Callee::Address(_))) => None,
            _ => continue,
        };
        arguments.extend(pushed.drain(..).map(|name| (name, callee)));
    }
    arguments
}

/// How many locals and temporaries the `BeginFunc` of a function makes room for.
fn frame_words(function: &Function) -> Option<usize> {
    let after_keyword = function.begin.trim_start_matches(char::is_alphabetic);
    let size = after_keyword
        .trim_start()
        .split(|c: char| !c.is_ascii_digit())
        .next()?;
    let bytes: usize = size.parse().ok()?;
    Some(bytes / usize::from(WORD))
}
