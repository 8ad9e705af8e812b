//! Inlining: put a procedure's body in the place of a call to it.
//!
//! ```text
//! proc inc(ref x) {
//!     x = x + 1
//! }                     =>    a = a + 1
//! call inc(a)
//! ```
//!
//! Callees are done before their callers. For each call `site`, `legality` says whether a copy would mean the same, and
//! `budget` whether it pays. `body` makes the copy, with `bindings` for the callee's variables. The copies of the
//! arguments are left to `copy-prop`, and a procedure that has lost its last call to `dead-procs`.

mod bindings;
mod body;
mod budget;
mod legality;
mod site;

use bindings::Context;
use budget::{Budget, Size};
use legality::Hazards;
use rustc_hash::FxHashMap;
use site::{call_sites, globals_of};
use tac_flow::{CallGraph, Effects};
use tac_ir::{Edits, Header, Name, Note, Proc, Program, Scope, Var, Vars};

use crate::settings::Settings;
use crate::variables::unset_locals;

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    settings: &Settings,
    notes: Option<&mut Vec<Note>>,
) -> bool {
    let calls = effects.calls();
    let mut inliner = Inliner {
        calls,
        budget: Budget::new(program, calls, settings),
        shows_addresses: legality::shows_addresses(program, calls),
        summaries: FxHashMap::default(),
        notes,
    };
    let mut changed = false;
    for &caller in calls.bottom_up().iter().flatten() {
        if calls.named_callees(caller).next().is_none() {
            continue;
        }
        let choices = inliner.choose_calls(program, caller);
        if !choices.is_empty() {
            inliner.expand_calls(program, caller, &choices);
            changed = true;
        }
    }
    changed
}

struct Inliner<'a> {
    calls: &'a CallGraph,
    budget: Budget<'a>,
    shows_addresses: bool,
    /// What has been found out about each callee, as it now stands.
    summaries: FxHashMap<usize, (Hazards, Size)>,
    notes: Option<&'a mut Vec<Note>>,
}

/// A call that is to be inlined.
struct Choice {
    at: usize,
    callee: usize,
    /// Words to follow the callee's name.
    reason: &'static str,
}

impl Inliner<'_> {
    /// The calls of one procedure that are legal to inline and pay, in the order of its code.
    fn choose_calls(&mut self, program: &mut Program, caller: usize) -> Vec<Choice> {
        let calls = self.calls;
        let Program { header, procs, .. } = program;
        let is_recursive = |callee| calls.same_group(caller, callee);
        // Calls in loops have the first claim on the budget, and recursive calls the last.
        let mut sites = call_sites(procs, calls, caller);
        sites.sort_by_key(|site| (is_recursive(site.callee), !site.in_loop));

        let mut edits = Edits::new(header, &procs[caller], self.notes.is_some());
        let mut choices: Vec<Choice> = Vec::new();
        for site in sites {
            // A copy of a recursive callee would bring back the other calls that go now, so it waits for the next run.
            let other_calls_go = choices
                .first()
                .is_some_and(|first| !is_recursive(first.callee));
            if is_recursive(site.callee) && other_calls_go {
                break;
            }
            let callee = &procs[site.callee];
            let summarize = || (Hazards::of(procs, calls, callee), Size::of(callee));
            let (hazards, size) = self.summaries.entry(site.callee).or_insert_with(summarize);
            let verdict = match hazards.obstacle(header, procs, &site, self.shows_addresses) {
                Some(obstacle) => Err(obstacle),
                None => self.budget.spend(procs, &site, size),
            };
            match verdict {
                Ok(reason) => choices.push(Choice {
                    at: site.at,
                    callee: site.callee,
                    reason,
                }),
                Err(reason) => edits.held_back(site.at, || format!("`{}` {reason}", callee.name)),
            }
        }
        let near_misses = edits.finish().apply(header, &mut procs[caller]);
        self.record(near_misses);
        choices.sort_unstable_by_key(|choice| choice.at);
        choices
    }

    /// Replaces the chosen calls by copies of their callees.
    fn expand_calls(&mut self, program: &mut Program, caller: usize, choices: &[Choice]) {
        let Program { header, procs, .. } = program;
        let mut unset: FxHashMap<usize, Vec<Var>> = FxHashMap::default();
        let mut globals: Vec<Name> = Vec::new();
        for choice in choices {
            if let std::collections::hash_map::Entry::Vacant(entry) = unset.entry(choice.callee) {
                let callee = &procs[choice.callee];
                globals.extend(globals_of(callee).cloned());
                entry.insert(unset_locals(header, callee));
            }
        }
        rename_shadowing_locals(header, &mut procs[caller], &globals);

        let proc = &procs[caller];
        let mut edits = Edits::new(header, proc, self.notes.is_some());
        for &Choice { at, callee, reason } in choices {
            let context = Context {
                target: header.target(),
                procs,
                calls: self.calls,
                caller: proc,
                callee: &procs[callee],
                unset: &unset[&callee],
                only_temporaries: proc.is_main() && !header.live_out.is_empty(),
            };
            let items = body::copy(context, &proc.code[at], &mut edits);
            let mut change = edits.change(at, || format!("`{}` {reason}", procs[callee].name));
            change.delete(at);
            for item in items {
                change.insert_before(at, item);
            }
        }
        let notes = edits.finish().apply(header, &mut procs[caller]);
        self.record(notes);
        self.summaries.remove(&caller);
    }

    fn record(&mut self, new_notes: Vec<Note>) {
        if let Some(notes) = &mut self.notes {
            notes.extend(new_notes);
        }
    }
}

/// Renames the caller's own variables that have the names of these globals, which the copies will mention.
fn rename_shadowing_locals(header: &Header, proc: &mut Proc, globals: &[Name]) {
    let mut shadowing: Vec<_> = globals
        .iter()
        .filter_map(|name| proc.vars.get(name))
        .filter(|&var| proc.vars[var].scope != Scope::Global)
        .collect();
    if shadowing.is_empty() {
        return;
    }
    shadowing.sort_unstable();
    let mut renamed = Vars::default();
    for var in proc.vars.iter() {
        let mut name = proc.vars.name(var).clone();
        if shadowing.binary_search(&var).is_ok() {
            let tables = [&proc.vars, &renamed, &header.globals];
            while tables.iter().any(|vars| vars.get(&name).is_some()) {
                name = format!("{}_{name}", proc.name).into();
            }
        }
        renamed.declare(name, proc.vars[var].clone());
    }
    proc.vars = renamed;
}
