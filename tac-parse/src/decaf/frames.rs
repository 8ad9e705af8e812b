//! What the size after `BeginFunc` shows about a function's names, in a listing that lists no formals.
//!
//! ```text
//! _set:
//!   BeginFunc 0 ;         the frame has no room for g, and nothing here reads it: it is a global
//!   g = v ;
//!   EndFunc ;
//! ```

use rustc_hash::FxHashSet;
use tac_ir::{Name, Proc, Program, Scope, Var};

use super::WORD;
use super::outline::{Function, Outline};
use super::scopes::read_first;

/// The names that a function is taken to own: its locals and its temporaries.
pub(super) fn own_names<'a>(proc: &Proc, function: &Function<'a>) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    for item in &function.items {
        names.extend(item.command.dest());
    }
    names.retain(|name| {
        let var = proc.vars.get(name);
        var.is_some_and(|var| proc.vars[var].scope == Scope::Local)
    });
    names
}

/// For how many of its own names a function's frame has no room.
pub(super) fn lacking_words(
    function: &Function,
    own: &FxHashSet<&str>,
    outline: &Outline,
) -> usize {
    let temporaries = own.iter().filter(|name| outline.is_temporary(name)).count();
    match words(function) {
        // A size that does not even cover the temporaries is one that nobody has worked out.
        Some(words) if words >= temporaries => own.len().saturating_sub(words),
        _ => 0,
    }
}

/// The globals that all their functions assign. A local is set and then read, so a name that is read first, or never,
/// is taken for one if the frame lacks a word for it.
pub(super) fn names_without_room(program: &Program, outline: &Outline) -> Vec<Name> {
    let mut names = Vec::new();
    for (proc, function) in program.procs.iter().zip(&outline.functions) {
        if function.formals.is_some() {
            continue;
        }
        let own = own_names(proc, function);
        let is_read: FxHashSet<Var> = proc.code.iter().flat_map(|stmt| stmt.uses()).collect();
        let is_read_first: FxHashSet<Var> = read_first(proc).into_iter().collect();
        let mut suspects = Vec::new();
        for var in proc.vars.iter() {
            let name = proc.vars.name(var);
            let is_odd = is_read_first.contains(&var) || !is_read.contains(&var);
            if is_odd && own.contains(name.as_str()) && !outline.is_temporary(name) {
                suspects.push(name.clone());
            }
        }
        if suspects.len() <= lacking_words(function, &own, outline) {
            names.extend(suspects);
        }
    }
    names
}

/// How many locals and temporaries the `BeginFunc` of a function makes room for.
fn words(function: &Function) -> Option<usize> {
    let after_keyword = function.begin.trim_start_matches(char::is_alphabetic);
    let size = after_keyword
        .trim_start()
        .split(|c: char| !c.is_ascii_digit())
        .next()?;
    let bytes: usize = size.parse().ok()?;
    Some(bytes / usize::from(WORD))
}
