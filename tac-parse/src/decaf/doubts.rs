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

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Proc, Program, addressed_procedures};

use super::frames;
use super::outline::{Function, Outline};
use super::syntax::{Callee, Command, Value};
use crate::diagnostics::Diagnostics;

type Names<'a> = FxHashSet<&'a str>;

pub(super) fn refuse_doubtful_formals(
    program: &Program,
    outline: &Outline,
    diagnostics: &mut Diagnostics,
) {
    let functions = || program.procs.iter().zip(&outline.functions);
    let mut doubtful = FxHashSet::default();
    for (proc, function) in functions() {
        doubtful.extend(doubtful_locals(proc, function, outline));
    }
    let always_passed = always_passed(outline);
    let addressed = addressed_procedures(&program.header, &program.procs);
    for (proc, function) in functions() {
        if function.formals.is_some() || diagnostics.is_full() {
            continue;
        }
        // A name that every call passes has the same value as a formal and as a global.
        let mut passed: Vec<&Names> = Vec::new();
        passed.extend(always_passed.get(&Some(function.name)));
        if addressed.contains(&proc.name) {
            passed.extend(always_passed.get(&None));
        }
        let is_passed = |name: &str| {
            let has_name = |names: &&Names| names.contains(name);
            !passed.is_empty() && passed.iter().all(has_name)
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
fn doubtful_locals<'a>(proc: &Proc, function: &Function<'a>, outline: &Outline) -> Vec<&'a str> {
    let mut locals = frames::own_names(proc, function);
    if frames::lacking_words(function, &locals, outline) == 0 {
        for name in function.items.iter().flat_map(|item| item.command.reads()) {
            locals.remove(name);
        }
    }
    locals.into_iter().collect()
}

/// For each callee, the names that all its calls push. The calls through an address are under `None`.
fn always_passed<'a>(outline: &Outline<'a>) -> FxHashMap<Option<&'a str>, Names<'a>> {
    let mut passed: FxHashMap<Option<&'a str>, Names<'a>> = FxHashMap::default();
    let mut pushed = Names::default();
    for item in outline.functions.iter().flat_map(|each| &each.items) {
        let callee = match item.command {
            Command::PushParam(_) => {
                pushed.extend(item.command.reads());
                continue;
            }
            Command::Compute(_, Value::Call(Callee::Label(callee))) => Some(callee),
            Command::Compute(_, Value::Call(Callee::Address(_))) => None,
            _ => continue,
        };
        if let Some(earlier) = passed.get(&callee) {
            pushed.retain(|name| earlier.contains(name));
        }
        passed.insert(callee, std::mem::take(&mut pushed));
    }
    passed
}
