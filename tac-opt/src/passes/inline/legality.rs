//! Whether a copy of a callee would mean what the call did.
//!
//! Most of the danger is in memory. Every call finds the callee's own cells empty, but a copy in a loop finds what the
//! last iteration left. A scalar is an object like any other: with `p = &a`, the cell `p[1]` belongs to it. A copy can
//! set `a` to 0, but no statement clears the cells beside it.

use tac_flow::{CallGraph, prints_local_address};
use tac_ir::{
    Actual, EntityRef, Header, Kind, Op, Proc, Program, Role, Scope, Stmt, THUNK_DEPTH, Var,
};

use super::site::{Site, callee_of, globals_of, may_be_in_loop};
use crate::variables::is_per_call;

/// What a callee does that may keep it from being copied.
pub(super) struct Hazards {
    has_array: bool,
    has_loop: bool,
    /// The scalars from whose addresses it may step to the cells beside them.
    indexed_scalars: Vec<Var>,
    /// How deep its own arguments by name nest.
    thunk_depth: usize,
}

impl Hazards {
    pub(super) fn of(procs: &[Proc], calls: &CallGraph, callee: &Proc) -> Self {
        let is_own_array = |var: Var| {
            callee.vars[var].kind == Kind::Array && callee.vars[var].scope == Scope::Local
        };
        Self {
            has_array: callee.vars.iter().any(is_own_array),
            has_loop: may_be_in_loop(callee).contains(&true),
            indexed_scalars: indexed_scalars(procs, calls, callee),
            thunk_depth: callee.code.iter().map(thunk_depth).max().unwrap_or(0),
        }
    }

    /// Why a copy at this call would not do, in words to follow the callee's name.
    pub(super) fn obstacle(
        &self,
        header: &Header,
        procs: &[Proc],
        site: &Site,
        shows_addresses: bool,
    ) -> Option<&'static str> {
        let caller = &procs[site.caller];
        let callee = &procs[site.callee];
        // An array of the top level is input, and so need not start empty either.
        let is_top_level = caller.is_main() && header.meaning().main_is_top_level;
        if self.has_array && (site.in_loop || is_top_level) {
            return Some("has an array of its own, which every call finds empty");
        }
        if self
            .indexed_scalars
            .iter()
            .any(|&var| self.reuses_location(callee, site, var))
        {
            return Some("may reach the cells beside a variable, which every call finds empty");
        }
        // The call's thunks end up inside the callee's, and the next tool has to be able to read the result.
        if self.thunk_depth + thunk_depth(site.call) > THUNK_DEPTH {
            return Some("passes arguments by name, and a copy might nest them too deep");
        }
        // `g(x)` hands on the location behind a formal `x`. Naming `x` in the copy would convert to its type on the way.
        for (actual, &formal) in site.call.actuals().zip(&callee.params) {
            if let Actual::Variable(var) = actual
                && caller.vars[var].scope.is_bound()
                && caller.vars[var].ty != callee.vars[formal].ty
            {
                return Some(
                    "is handed a formal by ref or by name that has another type than its own",
                );
            }
        }
        // An address shows as the name of its variable, and a copy changes that name and the variable's lifetime.
        if shows_addresses && !addressed_locals(callee).is_empty() {
            return Some("has a variable whose address may be shown, or given to missing code");
        }
        if shows_addresses && renames_addressed_local(caller, callee) {
            return Some(
                "uses a global with the name of a variable whose address may be shown, or given to missing code",
            );
        }
        None
    }

    /// Whether a copy would use one location for a variable twice, where calls would have had a new one each time.
    fn reuses_location(&self, callee: &Proc, site: &Site, var: Var) -> bool {
        let position = callee.params.iter().position(|&formal| formal == var);
        match position.and_then(|position| site.call.actuals().nth(position)) {
            None | Some(Actual::Value(_)) => site.in_loop,
            // A compound argument by name has a new location at each use.
            Some(Actual::Thunk(thunk)) if !thunk.is_cell => site.in_loop || self.has_loop,
            // The location is the caller's.
            Some(_) => false,
        }
    }
}

/// Whether the address of a local may be seen: by missing code, in the output, or in a live name when a callee halts.
pub(super) fn shows_addresses(program: &Program, calls: &CallGraph) -> bool {
    let mut others = program.procs.iter().filter(|proc| !proc.is_main());
    if others.clone().all(|proc| addressed_locals(proc).is_empty()) {
        return false;
    }
    let may_halt = others.any(|proc| proc.code.iter().any(|stmt| stmt.op == Op::Halt));
    program.has_missing_code()
        || (may_halt && !program.header.live_out.is_empty())
        || prints_local_address(program, calls)
}

/// How deep the arguments by name of a statement nest.
fn thunk_depth(stmt: &Stmt) -> usize {
    let mut depth = 0;
    for thunk in stmt.thunks() {
        let inner = thunk.code.iter().map(thunk_depth).max().unwrap_or(0);
        depth = depth.max(inner + 1);
    }
    depth
}

/// Whether the caller has to rename a variable whose address it gives out, to let in a global of the callee's.
fn renames_addressed_local(caller: &Proc, callee: &Proc) -> bool {
    let shadowing: Vec<_> = globals_of(callee)
        .filter_map(|name| caller.vars.get(name))
        .filter(|&var| caller.vars[var].scope != Scope::Global)
        .collect();
    !shadowing.is_empty()
        && addressed_locals(caller)
            .iter()
            .any(|var| shadowing.contains(var))
}

/// A procedure's own variables and arrays whose addresses it uses for more than a load or a store.
fn addressed_locals(proc: &Proc) -> Vec<Var> {
    let is_array = |var: Var| proc.vars[var].kind == Kind::Array;
    let mut found = Vec::new();
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                let Some(var) = arg.var() else { continue };
                let is_accessed = role == Role::Base && matches!(stmt.op, Op::Load | Op::Store);
                let is_array_as_address = is_array(var) && !is_accessed;
                if role == Role::Location || is_array_as_address {
                    found.push(var);
                }
            }
            for thunk in stmt.thunks().filter(|thunk| thunk.is_cell) {
                if let Some(base) = thunk.result[0].var()
                    && is_array(base)
                {
                    found.push(base);
                }
            }
        });
    }
    found.retain(|&var| proc.vars[var].scope != Scope::Global);
    found
}

/// The scalars, globals aside, whose addresses are used for more than `*p`.
fn indexed_scalars(procs: &[Proc], calls: &CallGraph, proc: &Proc) -> Vec<Var> {
    let only_dereferenced = only_dereferenced(proc);
    let mut found = Vec::new();
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            let stays_put = stmt
                .dest
                .is_some_and(|pointer| only_dereferenced[pointer.index()]);
            if stmt.op == Op::Addr && !stays_put {
                found.extend(locations(stmt));
            }
            let callee = callee_of(calls, stmt).map(|callee| &procs[callee]);
            for (index, actual) in stmt.actuals().enumerate() {
                if let Actual::Variable(var) = actual
                    && may_take_address(callee, index)
                {
                    found.push(var);
                }
            }
        });
    }
    found
        .retain(|&var| proc.vars[var].scope != Scope::Global && proc.vars[var].kind != Kind::Array);
    found.sort_unstable();
    found.dedup();
    found
}

/// For each variable, whether it is the procedure's own, and is read only as the `p` of `*p`.
fn only_dereferenced(proc: &Proc) -> Vec<bool> {
    let mut only_dereferenced: Vec<_> =
        proc.vars.iter().map(|var| is_per_call(proc, var)).collect();
    for stmt in &proc.code {
        if stmt.thunks().next().is_some() {
            stmt.visit_vars(&mut |var| only_dereferenced[var.index()] = false);
        }
        let dereferences = stmt.cell().is_some_and(|cell| cell.len() == 1);
        let other_operands = if dereferences {
            &stmt.args[1..]
        } else {
            &stmt.args[..]
        };
        for var in other_operands.iter().filter_map(|arg| arg.var()) {
            only_dereferenced[var.index()] = false;
        }
    }
    only_dereferenced
}

/// Whether a callee may take the address of its formal at an index, or pass its location on. Missing code may.
fn may_take_address(callee: Option<&Proc>, index: usize) -> bool {
    let Some(callee) = callee else { return true };
    let Some(&formal) = callee.params.get(index) else {
        return false;
    };
    let mut found = false;
    for outer in &callee.code {
        outer.visit(&mut |stmt| found |= locations(stmt).any(|var| var == formal));
    }
    found
}

/// The variables of which a statement needs the location, and not the value.
fn locations(stmt: &Stmt) -> impl Iterator<Item = Var> {
    stmt.args
        .iter()
        .zip(stmt.roles())
        .filter(|(_, role)| *role == Role::Location)
        .filter_map(|(arg, _)| arg.var())
}
