//! Slips that make an answer differ, and that are easy to miss in its listing.

use std::collections::BTreeSet;

use tac_ir::{Kind, Name, Op, Proc, Program, Role, Stmt, Type, VarInfo, is_temporary};

use crate::difference::Site;
use crate::pair::{BEFORE, Pair, is_global};

/// Likely causes of a difference at this site.
pub(crate) fn hints(pair: &Pair, site: &Site) -> Vec<String> {
    let [before, after] = pair.programs.each_ref().map(Usage::of);
    let hints = [
        missing_declaration(pair),
        read_but_never_assigned(pair, &before, &after),
        lost_assignment(site, &before, &after),
    ];
    hints.into_iter().flatten().collect()
}

/// An answer that leaves out a declaration has other types.
fn missing_declaration(pair: &Pair) -> Option<String> {
    for (name, global) in &pair.globals {
        let [Some(before), Some(after)] = &global.info else {
            continue;
        };
        let (Some(before), Some(after)) = (describe(before), describe(after)) else {
            continue;
        };
        if before != after && !is_temporary(name) {
            return Some(format!(
                "{name} is {before} in BEFORE and {after} in AFTER: is a declaration missing?"
            ));
        }
    }
    None
}

fn describe(info: &VarInfo) -> Option<&'static str> {
    match (info.kind, info.ty) {
        (Kind::Array, Type::FLOAT) => Some("an array of floats"),
        (Kind::Array, _) => Some("an array of integers"),
        (Kind::Scalar, Type::FLOAT) => Some("a float"),
        (Kind::Scalar, _) => Some("an integer"),
        _ => None,
    }
}

/// An answer that deleted `t1 = a + b`, but still has `x = t1`.
fn read_but_never_assigned(pair: &Pair, before: &Usage, after: &Usage) -> Option<String> {
    for &name in after.read.difference(&after.written) {
        let is_input = before.read.contains(name) && !before.written.contains(name);
        let is_scratch = is_temporary(name) || pair.globals[name].info[BEFORE].is_none();
        if is_scratch && !is_input {
            return Some(format!(
                "AFTER reads {name} and never assigns it: is a statement missing, or a name misspelt?"
            ));
        }
    }
    None
}

/// An answer that took a live name for a dead one.
fn lost_assignment(site: &Site, before: &Usage, after: &Usage) -> Option<String> {
    let Site::Final(place) = site else {
        return None;
    };
    let name = &place.name;
    if !before.written.contains(name) || after.written.contains(name) {
        return None;
    }
    Some(format!(
        "AFTER never assigns {name}, which is live: if it need not be, leave it out of --live-out"
    ))
}

/// What a program does with the globals, by name.
#[derive(Default)]
struct Usage<'a> {
    read: BTreeSet<&'a Name>,
    /// Those that it assigns, or may through an address.
    written: BTreeSet<&'a Name>,
}

impl<'a> Usage<'a> {
    fn of(program: &'a Program) -> Self {
        let mut usage = Self::default();
        for proc in &program.procs {
            for &param in &proc.params {
                if is_global(program, proc, param) {
                    usage.written.insert(proc.vars.name(param));
                }
            }
            for stmt in &proc.code {
                stmt.visit(&mut |stmt| usage.note(program, proc, stmt));
            }
        }
        usage
    }

    fn note(&mut self, program: &Program, proc: &'a Proc, stmt: &Stmt) {
        for var in stmt.defs() {
            if is_global(program, proc, var) {
                self.written.insert(proc.vars.name(var));
            }
        }
        for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
            let Some(var) = arg.var() else { continue };
            if !is_global(program, proc, var) {
                continue;
            }
            let is_loaded_from = stmt.op == Op::Load && role == Role::Base;
            let array_may_change = proc.vars[var].kind == Kind::Array && !is_loaded_from;
            if role == Role::Location || array_may_change {
                self.written.insert(proc.vars.name(var));
            } else {
                self.read.insert(proc.vars.name(var));
            }
        }
    }
}
