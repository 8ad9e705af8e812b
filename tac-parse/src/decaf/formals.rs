//! The formals of a function whose `BeginFunc` lists none, as Stanford's compiler writes it.
//!
//! The calls say how many there are. They are among the names that the function reads before it assigns them, and a
//! method's first is `this`. Nothing says in which order two others come, so then the user has to.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Mode, Name, Op, Operand, Proc, Program, Scope, Type, Var, VarInfo};

use super::WORD;
use super::outline::Outline;
use super::scopes::{assigned, read_first};
use crate::conventions::Question;
use crate::diagnostics::Diagnostics;
use crate::settings::Settings;

const THIS: &str = "this";

/// The numbers of arguments that the calls of a function may pass.
type Counts = BTreeSet<usize>;

pub(super) fn infer(
    program: &mut Program,
    outline: &Outline,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) {
    if outline.functions.iter().all(|each| each.formals.is_some()) {
        return;
    }
    let counts = count_arguments(program);
    let no_calls = Counts::new();
    let counts_of = |proc: &Proc| counts.get(&proc.name).unwrap_or(&no_calls);
    let methods = methods(program);

    let mut evidence = Evidence::default();
    for (proc, function) in program.procs.iter().zip(&outline.functions) {
        for var in assigned(proc) {
            evidence.assigned.insert(proc.vars.name(var).clone());
        }
        let takes_nothing = proc.is_main() || counts_of(proc).last() == Some(&0);
        if takes_nothing || function.formals.is_some() {
            evidence.globals.extend(candidates(proc, outline));
        }
    }

    for (proc, function) in program.procs.iter_mut().zip(&outline.functions) {
        if function.formals.is_some() || proc.is_main() || diagnostics.is_full() {
            continue;
        }
        let is_method = methods.contains(&proc.name) || proc.vars.get(THIS).is_some();
        let mut formals = Vec::from_iter(is_method.then(|| Name::from(THIS)));
        let besides_this = |count: &usize| count.checked_sub(formals.len());
        let counts: Counts = counts_of(proc).iter().filter_map(besides_this).collect();
        let names = candidates(proc, outline);
        match evidence.choose(&names, &counts, order(settings)) {
            Some(chosen) => {
                formals.extend(chosen);
                declare(proc, &formals);
            }
            None => {
                formals.extend(names);
                let size = function.begin.trim_start_matches(char::is_alphabetic);
                let message = format!(
                    "the listing does not show which names are the formals of `{}`, or in what order",
                    proc.name
                );
                diagnostics.error(function.begin, message).help(format!(
                    "list them, first to last and without the globals, as in `BeginFunc{size} ({}) ;`",
                    formals.join(", ")
                ));
            }
        }
    }
}

fn methods(program: &Program) -> FxHashSet<Name> {
    let tables = program.header.tables.iter();
    tables.flat_map(|table| table.procs.clone()).collect()
}

/// The names that may be formals besides `this`, in the order of their first use.
fn candidates(proc: &Proc, outline: &Outline) -> Vec<Name> {
    let mut unseen: FxHashSet<Var> = read_first(proc).into_iter().collect();
    let mut names = Vec::new();
    for var in proc.code.iter().flat_map(|stmt| stmt.uses()) {
        let name = proc.vars.name(var);
        if unseen.remove(&var) && name != THIS && !outline.is_temporary(name) {
            names.push(name.clone());
        }
    }
    names
}

/// An order of the formals that the user vouches for.
#[derive(Clone, Copy)]
enum Order {
    AsUsed,
    ByName,
}

fn order(settings: &Settings) -> Option<Order> {
    let mut conventions = settings.conventions.iter();
    let given = conventions.rfind(|each| each.question == Question::FormalsByName)?;
    Some(if given.answer {
        Order::ByName
    } else {
        Order::AsUsed
    })
}

/// What the whole listing says about a name.
#[derive(Default)]
struct Evidence {
    /// Read before it is assigned, by a function that cannot have it as a formal.
    globals: FxHashSet<Name>,
    /// Assigned by some function. Any other name would be of no use as a global.
    assigned: FxHashSet<Name>,
}

impl Evidence {
    /// The formals among some names, if only one choice fits the calls.
    fn choose(&self, names: &[Name], counts: &Counts, order: Option<Order>) -> Option<Vec<Name>> {
        let mut chosen = names.to_vec();
        chosen.retain(|name| !self.globals.contains(name));
        let (Some(&fewest), Some(&most)) = (counts.first(), counts.last()) else {
            // Nothing calls it, so no choice changes a run.
            return Some(chosen);
        };
        let may_be_global = |name: &Name| self.assigned.contains(name);
        if names.is_empty() || (most == 0 && chosen.iter().all(may_be_global)) {
            return Some((1..=fewest).map(|n| format!("_unused{n}").into()).collect());
        }
        // If the calls differ in length, some are of other methods, and do not show that this one has a formal.
        if fewest != most || chosen.len() > most {
            chosen.retain(|name| !may_be_global(name));
        }
        if chosen.len() != most {
            return None;
        }
        match order {
            None if most > 1 => return None,
            Some(Order::ByName) => chosen.sort_by_key(numbered),
            _ => {}
        }
        Some(chosen)
    }
}

/// The key that puts `p2` before `p10`.
fn numbered(name: &Name) -> (String, usize, Name) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.into(), name.len(), name.clone())
}

fn declare(proc: &mut Proc, formals: &[Name]) {
    for name in formals {
        let info = VarInfo {
            ty: Type::INT32,
            scope: Scope::Param(Mode::Value),
            ..VarInfo::default()
        };
        let formal = proc.vars.declare(name.clone(), info);
        proc.params.push(formal);
    }
}

/// How many arguments each function may be called with. An `ACall` of what was loaded from some offset may reach the
/// method at that offset in any table.
fn count_arguments(program: &Program) -> FxHashMap<Name, Counts> {
    let mut counts: FxHashMap<Name, Counts> = FxHashMap::default();
    let mut at_offset: FxHashMap<Option<i64>, Counts> = FxHashMap::default();
    for proc in &program.procs {
        let offsets = offsets_loaded_from(proc);
        for stmt in &proc.code {
            if stmt.is_indirect() {
                let offset = stmt.args[0].var().and_then(|var| *offsets.get(&var)?);
                at_offset
                    .entry(offset)
                    .or_default()
                    .insert(stmt.args.len() - 1);
            } else if let Some(callee) = stmt.callee() {
                counts
                    .entry(callee.clone())
                    .or_default()
                    .insert(stmt.args.len());
            }
        }
    }
    for table in &program.header.tables {
        for (method, offset) in table.procs.iter().zip((0..).step_by(WORD.into())) {
            let calls = at_offset.get(&Some(offset)).into_iter().flatten();
            counts.entry(method.clone()).or_default().extend(calls);
        }
    }
    let methods = methods(program);
    let at_unknown_offset = at_offset.get(&None).cloned().unwrap_or_default();
    let at_any_offset: Counts = at_offset.into_values().flatten().collect();
    for name in tac_ir::addressed_procedures(&program.header, &program.procs) {
        // The address of a function that is in no table may have been stored anywhere.
        let calls = if methods.contains(name) {
            &at_unknown_offset
        } else {
            &at_any_offset
        };
        counts.entry(name.clone()).or_default().extend(calls);
    }
    counts
}

/// For each variable that is assigned, the offset that it is loaded from, if it is assigned in no other way.
fn offsets_loaded_from(proc: &Proc) -> FxHashMap<Var, Option<i64>> {
    let mut offsets = FxHashMap::default();
    for stmt in &proc.code {
        let Some(dest) = stmt.dest else { continue };
        let offset = match (stmt.op, &stmt.args[..]) {
            (Op::Load, [_]) => Some(0),
            (Op::Load, [_, Operand::Int(offset)]) => Some(*offset),
            _ => None,
        };
        let known = offsets.entry(dest).or_insert(offset);
        if *known != offset {
            *known = None;
        }
    }
    offsets
}
