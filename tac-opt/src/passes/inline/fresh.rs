//! Whether a copy of a callee would find cells used that every call finds fresh.
//!
//! A scalar is an object like any other: with `p = &a`, the cell `p[1]` belongs to it, and is 0 at each call. A copy can
//! set `a` to 0, but no statement clears the cells beside it.

use tac_flow::CallGraph;
use tac_ir::{Actual, EntityRef, Kind, Mode, Op, Proc, Role, Scope, Stmt, Var};

use super::worth::{Site, may_repeat};

/// What a callee does that needs new cells.
pub(super) struct Needs {
    has_array: bool,
    has_loop: bool,
    /// The scalars whose addresses may be moved to the cells beside them.
    roaming: Vec<Var>,
}

impl Needs {
    pub(super) fn of(procs: &[Proc], calls: &CallGraph, callee: &Proc) -> Self {
        let is_own_array = |var: Var| {
            callee.vars[var].kind == Kind::Array && callee.vars[var].scope == Scope::Local
        };
        Self {
            has_array: callee.vars.iter().any(is_own_array),
            has_loop: may_repeat(callee).contains(&true),
            roaming: roaming(procs, calls, callee),
        }
    }

    /// Why a copy at a call would not do. The arrays of main may be its input.
    pub(super) fn obstacle(
        &self,
        callee: &Proc,
        site: &Site,
        arrays_are_input: bool,
    ) -> Option<&'static str> {
        if self.has_array && (site.repeats || arrays_are_input) {
            return Some("has an array of its own, which every call finds empty");
        }
        let is_used_again = |&var: &Var| {
            let position = callee.params.iter().position(|&formal| formal == var);
            match position.and_then(|position| site.call.actuals().nth(position)) {
                None | Some(Actual::Value(_)) => site.repeats,
                // A compound argument by name has a new location at each use.
                Some(Actual::Thunk(thunk)) if !thunk.is_cell => site.repeats || self.has_loop,
                // The location is the caller's.
                Some(_) => false,
            }
        };
        self.roaming
            .iter()
            .any(is_used_again)
            .then_some("may reach the cells beside a variable, which every call finds empty")
    }
}

/// The scalars, globals aside, whose addresses are used for more than `*p`.
fn roaming(procs: &[Proc], calls: &CallGraph, proc: &Proc) -> Vec<Var> {
    let only_followed = only_followed(proc);
    let mut found = Vec::new();
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            if stmt.op == Op::Addr
                && !stmt
                    .dest
                    .is_some_and(|pointer| only_followed[pointer.index()])
            {
                found.extend(locations(stmt));
            }
            let target = stmt
                .callee()
                .and_then(|name| calls.find(name))
                .map(|target| &procs[target]);
            for (index, actual) in stmt.actuals().enumerate() {
                let Actual::Variable(var) = actual else {
                    continue;
                };
                if target.is_none_or(|target| {
                    target
                        .params
                        .get(index)
                        .is_some_and(|&formal| is_located(target, formal))
                }) {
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
fn only_followed(proc: &Proc) -> Vec<bool> {
    let is_own = |var| {
        matches!(
            proc.vars[var].scope,
            Scope::Local | Scope::Param(Mode::Value)
        )
    };
    let mut only_followed: Vec<bool> = proc.vars.iter().map(is_own).collect();
    for stmt in &proc.code {
        if stmt.thunks().next().is_some() {
            stmt.visit_vars(&mut |var| only_followed[var.index()] = false);
        }
        let follows = stmt.cell().is_some_and(|cell| cell.len() == 1);
        for var in stmt
            .args
            .iter()
            .skip(usize::from(follows))
            .filter_map(|arg| arg.var())
        {
            only_followed[var.index()] = false;
        }
    }
    only_followed
}

/// Whether a procedure takes a variable's address, or passes its location on.
fn is_located(proc: &Proc, var: Var) -> bool {
    let mut found = false;
    for outer in &proc.code {
        outer.visit(&mut |stmt| found |= locations(stmt).any(|located| located == var));
    }
    found
}

fn locations(stmt: &Stmt) -> impl Iterator<Item = Var> {
    stmt.args
        .iter()
        .zip(stmt.roles())
        .filter(|(_, role)| *role == Role::Location)
        .filter_map(|(arg, _)| arg.var())
}
