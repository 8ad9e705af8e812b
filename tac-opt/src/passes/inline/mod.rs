//! Inlining: put a procedure's body in the place of a call to it.
//!
//! ```text
//! proc inc(ref x) {
//!     x = x + 1
//! }                     =>    a = a + 1
//! call inc(a)
//! ```
//!
//! Callees are done before their callers, and all draw on one budget. `body` makes the copy, `fresh` says where none
//! will do, and `worth` where a level wants one. The copies of the arguments are left to `copy-prop`, and a procedure
//! that has lost its last call to `dead-procs`.

mod body;
mod fresh;
mod worth;

use body::Body;
use fresh::Needs;
use rustc_hash::FxHashMap;
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_flow::{Effects, read_before_set};
use tac_ir::{Edits, Header, Kind, Name, Note, Op, Proc, Program, Role, Scope, Stmt, Var, Vars};
use worth::{Budget, Site, Size, may_repeat};

use crate::settings::Settings;

pub(crate) fn run(
    program: &mut Program,
    effects: &Effects,
    settings: &Settings,
    mut notes: Option<&mut Vec<Note>>,
) -> bool {
    let (calls, mut changed) = (effects.calls(), false);
    let mut budget = Budget::new(program, calls, settings);
    let has_missing_code = program.has_missing_code();
    let Program { header, procs, .. } = program;
    // What has been found out about each callee, as it now stands.
    let mut measured: FxHashMap<usize, (Needs, Size)> = FxHashMap::default();
    for &caller in calls
        .bottom_up()
        .iter()
        .flatten()
        .filter(|&&caller| calls.callees(caller).next().is_some())
    {
        let (proc, repeats) = (&procs[caller], may_repeat(&procs[caller]));
        let mut edits = Edits::new(header, proc, notes.is_some());
        let mut sites = Vec::new();
        let site = |(at, call): (usize, _)| {
            Some((
                at,
                Site {
                    caller,
                    callee: calls.find(Stmt::callee(call)?)?,
                    call,
                    repeats: repeats[at],
                },
            ))
        };
        // Calls in loops have the first claim on the budget. Recursive calls have the last, and wait for the next run if
        // their copies would bring back the calls that go in this one.
        let mut candidates: Vec<_> = proc.code.iter().enumerate().filter_map(site).collect();
        candidates.sort_by_key(|(_, site)| (calls.same_group(caller, site.callee), !site.repeats));
        for (at, site) in candidates {
            let (callee, first) = (site.callee, sites.first().map(|&(_, first, _)| first));
            if calls.same_group(caller, callee)
                && first.is_some_and(|first| !calls.same_group(caller, first))
            {
                break;
            }
            let seen = || {
                has_missing_code
                    .then(|| seen_by_missing_code(proc, &procs[callee]))
                    .flatten()
            };
            let measure = || {
                (
                    Needs::of(procs, calls, &procs[callee]),
                    Size::of(&procs[callee]),
                )
            };
            let (needs, size) = measured.entry(callee).or_insert_with(measure);
            let obstacle = needs.obstacle(
                &procs[callee],
                &site,
                proc.is_main() && header.meaning().main_is_top_level,
            );
            match obstacle
                .or_else(seen)
                .map_or_else(|| budget.spend(procs, &site, size), Err)
            {
                Ok(reason) => sites.push((at, callee, reason)),
                Err(reason) => edits.held_back(at, || format!("`{}` {reason}", procs[callee].name)),
            }
        }
        let near_misses = edits.finish().apply(header, &mut procs[caller]);
        notes
            .iter_mut()
            .for_each(|notes| notes.extend_from_slice(&near_misses));
        if sites.is_empty() {
            continue;
        }
        sites.sort_unstable();
        let mut unset: FxHashMap<usize, Vec<Var>> = FxHashMap::default();
        sites.iter().for_each(|&(_, callee, _)| {
            _ = unset
                .entry(callee)
                .or_insert_with(|| unset_locals(header, &procs[callee]))
        });
        let hidden: Vec<Name> = unset
            .keys()
            .flat_map(|&callee| globals_of(&procs[callee]))
            .cloned()
            .collect();
        uncover(header, &mut procs[caller], &hidden);

        let proc = &procs[caller];
        let (mut edits, only_temporaries) = (
            Edits::new(header, proc, notes.is_some()),
            proc.is_main() && !header.live_out.is_empty(),
        );
        for (at, id, reason) in sites {
            let (callee, unset) = (&procs[id], &unset[&id]);
            let body = Body {
                edits: &mut edits,
                procs,
                calls,
                caller: proc,
                callee,
                unset,
                only_temporaries,
            };
            let items = body.replacing(&proc.code[at]);
            let mut change = edits.change(at, || format!("`{}` {reason}", callee.name));
            items.into_iter().fold(change.delete(at), |change, item| {
                change.insert_before(at, item)
            });
        }
        let made = edits.finish().apply(header, &mut procs[caller]);
        notes
            .iter_mut()
            .for_each(|notes| notes.extend_from_slice(&made));
        measured.remove(&caller);
        changed = true;
    }
    changed
}

/// Missing code may be handed a variable, keep it, and tell it from others. A copy would give it another name and life.
fn seen_by_missing_code(caller: &Proc, callee: &Proc) -> Option<&'static str> {
    if !addressed_locals(callee).is_empty() {
        return Some("has a variable whose address missing code may be given");
    }
    let hiding = globals_of(callee).filter_map(|name| caller.vars.get(name));
    let hiding: Vec<_> = hiding
        .filter(|&var| caller.vars[var].scope != Scope::Global)
        .collect();
    let is_renamed = !hiding.is_empty()
        && addressed_locals(caller)
            .iter()
            .any(|var| hiding.contains(var));
    is_renamed.then_some(
        "uses a global with the name of a variable whose address missing code may be given",
    )
}

/// A procedure's own variables and arrays whose addresses it uses for more than a load or a store.
fn addressed_locals(proc: &Proc) -> Vec<Var> {
    let mut found = Vec::new();
    for stmt in &proc.code {
        stmt.visit(&mut |stmt| {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                let Some(var) = arg.var() else { continue };
                let is_accessed = role == Role::Base && matches!(stmt.op, Op::Load | Op::Store);
                if role == Role::Location || (proc.vars[var].kind == Kind::Array && !is_accessed) {
                    found.push(var);
                }
            }
            let results = stmt
                .thunks()
                .filter(|thunk| thunk.is_cell)
                .filter_map(|thunk| thunk.result[0].var());
            found.extend(results.filter(|&var| proc.vars[var].kind == Kind::Array));
        });
    }
    found.retain(|&var| proc.vars[var].scope != Scope::Global);
    found
}

/// The locals that count on starting at 0. Bril's start unset.
pub(crate) fn unset_locals(header: &Header, proc: &Proc) -> Vec<Var> {
    if header.meaning().unset_variables_trap {
        return Vec::new();
    }
    let cfg = Cfg::new(proc);
    let mut unset = read_before_set(proc, &cfg, &Dominators::new(&cfg, cfg.entry()));
    unset
        .retain(|&var| proc.vars[var].scope == Scope::Local && proc.vars[var].kind == Kind::Scalar);
    unset
}

fn globals_of(proc: &Proc) -> impl Iterator<Item = &Name> {
    proc.vars
        .iter()
        .filter(|&var| proc.vars[var].scope == Scope::Global)
        .map(|var| proc.vars.name(var))
}

/// Renames the caller's own variables that would capture these globals.
fn uncover(header: &Header, proc: &mut Proc, globals: &[Name]) {
    let mut captors: Vec<_> = globals
        .iter()
        .filter_map(|name| proc.vars.get(name))
        .collect();
    captors.retain(|&var| proc.vars[var].scope != Scope::Global);
    if captors.is_empty() {
        return;
    }
    captors.sort_unstable();
    let mut renamed = Vars::default();
    for var in proc.vars.iter() {
        let mut name = proc.vars.name(var).clone();
        let is_taken = |name: &str| {
            [&proc.vars, &renamed, &header.globals]
                .iter()
                .any(|vars| vars.get(name).is_some())
        };
        while captors.binary_search(&var).is_ok() && is_taken(&name) {
            name = format!("{}_{name}", proc.name).into();
        }
        renamed.declare(name, proc.vars[var].clone());
    }
    proc.vars = renamed;
}
