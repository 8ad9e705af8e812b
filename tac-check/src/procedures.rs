//! Compares libraries procedure by procedure. Each pair gets a main that only calls it, and is then checked as any
//! two programs are.

use std::collections::BTreeSet;

use tac_ir::{Fault, Mode, Name, Proc, Program, Scope};
use tac_run::Call;

use crate::coverage::{called_from, is_library, needed_by, passed_as_values, text};
use crate::pair::{AFTER, BEFORE, SIDE_NAMES};
use crate::words::list;

/// A procedure that is compared in place of main.
#[derive(Clone)]
pub(crate) struct Subject {
    /// What each program calls it.
    pub names: [Name; 2],
    /// The inputs that are its arguments.
    pub arguments: Vec<Name>,
    /// Those of them that hold the address of an argument by `ref` or by `name`.
    pub references: Vec<Name>,
    pub has_argument_by_name: bool,
}

/// The procedures to compare, by their names in each program. There are none if it is main that is compared.
pub(crate) fn choose(programs: [&Program; 2], asked: &[String]) -> Result<Vec<[Name; 2]>, Fault> {
    if asked.is_empty() && is_library(programs[BEFORE]) {
        return Ok(of_library(programs));
    }
    let mut chosen = Vec::new();
    for text in asked {
        let (old, new) = text.split_once('=').unwrap_or((text, text));
        let names = [old, new].map(|name| Name::from(name.trim()));
        for (side, program) in programs.into_iter().enumerate() {
            if find(program, &names[side]).is_none() {
                return Err(Fault::Usage(format!(
                    "--proc: {} has no procedure `{:.40}`, but only {}",
                    SIDE_NAMES[side],
                    names[side],
                    list(program.procs.iter().map(|proc| &proc.name))
                )));
            }
        }
        if names.iter().all(|name| name == "main") && asked.len() == 1 {
            return Ok(Vec::new());
        }
        chosen.push(names);
    }
    Ok(chosen)
}

/// Every procedure of BEFORE, but for the helpers that AFTER has dropped or given other parameters.
fn of_library([before, after]: [&Program; 2]) -> Vec<[Name; 2]> {
    let mut kept = Vec::new();
    for proc in callable(before) {
        if find(after, &proc.name).is_some_and(|new| modes(new) == modes(proc)) {
            kept.push(proc);
        }
    }
    // Two versions of one procedure may have two names.
    if let ([old], [new]) = (&uncalled(before)[..], &uncalled(after)[..])
        && find(after, &old.name).is_none()
        && find(before, &new.name).is_none()
    {
        let others = kept
            .iter()
            .map(|proc| [proc.name.clone(), proc.name.clone()]);
        let mut chosen = vec![[old.name.clone(), new.name.clone()]];
        chosen.extend(others);
        return chosen;
    }
    let kept_names: BTreeSet<_> = kept.iter().map(|proc| &proc.name).collect();
    let covered = called_from(before, kept);
    callable(before)
        .filter(|proc| kept_names.contains(&proc.name) || !covered.contains_key(&proc.name))
        .map(|proc| [proc.name.clone(), proc.name.clone()])
        .collect()
}

fn callable(program: &Program) -> impl Iterator<Item = &Proc> {
    program.procs.iter().filter(|proc| !proc.is_main())
}

/// The procedures that no other calls.
fn uncalled(program: &Program) -> Vec<&Proc> {
    let mut called = BTreeSet::new();
    for proc in callable(program) {
        proc.visit(|stmt| called.extend(stmt.callee().filter(|callee| **callee != proc.name)));
    }
    callable(program)
        .filter(|proc| !called.contains(&proc.name))
        .collect()
}

fn find<'a>(program: &'a Program, name: &str) -> Option<&'a Proc> {
    program.procs.iter().find(|proc| proc.name == name)
}

/// For each formal, whether it is passed by value.
fn modes(proc: &Proc) -> Vec<bool> {
    let is_by_value = |&formal| proc.vars[formal].scope == Scope::Param(Mode::Value);
    proc.params.iter().map(is_by_value).collect()
}

/// Whether AFTER has left a procedure alone, and all that it calls.
pub(crate) fn is_untouched([before, after]: [&Program; 2], names: &[Name; 2]) -> bool {
    let roots = find(before, &names[BEFORE]).into_iter().collect();
    let is_same = |old: &Proc| find(after, &old.name).is_some_and(|new| text(new) == text(old));
    names[BEFORE] == names[AFTER] && called_from(before, roots).into_values().all(is_same)
}

impl Subject {
    /// The subject, and the two programs that call it. It fails, with the reason, if the two cannot be compared.
    pub(crate) fn new(
        programs: [&Program; 2],
        names: &[Name; 2],
    ) -> Result<(Self, [Program; 2]), String> {
        let old = find(programs[BEFORE], &names[BEFORE]).expect("it was chosen from these");
        let Some(new) = find(programs[AFTER], &names[AFTER]) else {
            return Err(format!(
                "AFTER has no procedure `{}`: --proc chooses what to compare",
                names[AFTER]
            ));
        };
        if modes(old) != modes(new) {
            return Err(format!("AFTER's `{}` takes other parameters", new.name));
        }
        let arguments = Call::argument_names(old, &programs);
        let mut references = Vec::new();
        for (name, is_by_value) in arguments.iter().zip(modes(old)) {
            if !is_by_value {
                references.push(name.clone());
            }
        }
        let has_formal_by_name = |proc: &Proc| {
            let mut formals = proc.params.iter();
            formals.any(|&formal| proc.vars[formal].scope == Scope::Param(Mode::Name))
        };
        let subject = Self {
            names: names.clone(),
            arguments,
            references,
            has_argument_by_name: has_formal_by_name(old) || has_formal_by_name(new),
        };
        let [before, after] = [BEFORE, AFTER].map(|side| subject.drive(programs[side], side));
        let driven = [before?, after?];
        let [by_name, also_by_name] = driven
            .each_ref()
            .map(|program| program.header.meaning().main_is_top_level);
        if by_name != also_by_name {
            return Err("a procedure of Bril can be compared only with one of Bril".into());
        }
        Ok((subject, driven))
    }

    pub(crate) fn call(&self, side: usize) -> Call {
        Call {
            callee: self.names[side].clone(),
            arguments: Some(self.arguments.clone()),
        }
    }

    /// A main that calls it, and only the procedures that this needs.
    fn drive(&self, program: &Program, side: usize) -> Result<Program, String> {
        let mut driven = self
            .call(side)
            .as_main(program)
            .map_err(|fault| fault.to_string())?;
        let mut roots = passed_as_values(&driven);
        roots.extend(driven.main());
        let needed: BTreeSet<Name> = needed_by(&driven, roots).into_keys().cloned().collect();
        driven.procs.retain(|proc| needed.contains(&proc.name));
        Ok(driven)
    }
}
