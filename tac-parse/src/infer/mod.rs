//! The fourth stage, which works out what a listing leaves unsaid.
//!
//! - Whose each name is: `sharing` and `scopes`.
//! - Which names are arrays (`arrays`) and what `types` they have. Both follow the `flow` of values, and solve
//!   `implications`; `spread` does so for types, also through the `heap` and `indirect` calls, whose `targets` are
//!   found first, with the `allocators` copied. `values` and `temporaries` deal with a name that is reused for another
//!   type, and `conversions` with mixed widths.
//! - Which names matter at the exit: `live_out`, with `output` and `constants`.
//! - Whether a pointer counts bytes where its array counts elements: `steps`.
//!
//! `conclusions` runs the first two. `fields`, `procedure_names` and `unset` then report what looks like a mistake.
//!
//! The conclusions depend on the statements and the declarations alone, so a writer can ask what its reader will make
//! of a listing, and declare only the rest (`needed`).

mod allocators;
mod arrays;
mod conclusions;
mod constants;
mod conversions;
mod fields;
mod flow;
mod groups;
mod heap;
mod implications;
mod indirect;
mod live_out;
mod needed;
mod output;
mod procedure_names;
mod scopes;
mod sharing;
mod spread;
pub(crate) mod steps;
mod targets;
mod temporaries;
mod types;
mod unset;
mod values;

use std::collections::BTreeSet;

use smol_str::format_smolstr;
use tac_ir::{Actual, Kind, Name, Op, Proc, Program, Scope, Stmt, VarInfo};

use crate::diagnostics::Diagnostics;
use crate::source::Source;
use crate::stated::Stated;
use conclusions::Conclusions;

pub use conversions::conversion_of_stored_value;
pub use needed::{Needed, needed};

/// Gives a freshly read program its scopes, kinds, types and live-out set.
pub(crate) fn apply(
    program: &mut Program,
    stated: &Stated,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let conclusions = Conclusions::draw(&program.procs, stated);
    let shares_registers = shares_registers(program);
    for (index, proc) in program.procs.iter_mut().enumerate() {
        conclusions.type_instructions(index, proc);
        proc.result = conclusions.result(index);
        for var in proc.vars.iter() {
            let mut info = conclusions.info(index, proc, var);
            if info.kind == Kind::Register && shares_registers {
                info.scope = Scope::Global;
            }
            if info.scope == Scope::Global {
                program
                    .header
                    .globals
                    .declare(proc.vars.name(var).clone(), info.clone());
            }
            proc.vars[var] = info;
        }
        pass_arrays_as_values(proc);
        unset::warn_of_unset_temporaries(proc, index, &conclusions, source, diagnostics);
    }
    for (proc, (split, versions)) in program.procs.iter_mut().zip(&conclusions.reused) {
        versions.separate(&program.header, proc, split);
    }
    if !conclusions.is_all_integers {
        let mut result_types = stated.prototypes.clone();
        for defined in &program.procs {
            result_types.remove(&defined.name);
        }
        for (index, proc) in program.procs.iter_mut().enumerate() {
            let cell_types = conclusions.cell_types(index);
            conversions::spell_out(&program.header, proc, &cell_types, &result_types);
        }
    }
    rename_hiding_names(program, source, diagnostics);
    say_what_is_guessed(&conclusions.guessed, diagnostics);
    fields::check(program, stated, source, diagnostics);
    procedure_names::check(program, stated, source, diagnostics);
    let given = live_out::given(program, stated, source, diagnostics);
    program.header.live_out_given = given.is_some();
    program.header.live_out = given.unwrap_or_else(|| live_out::default(program));
    keep_unmentioned(program, stated);
}

/// Code that has no other way to pass a value between procedures passes it in a register.
fn shares_registers(program: &Program) -> bool {
    let returns_value = |stmt: &Stmt| stmt.op == Op::Return && !stmt.args.is_empty();
    let passes_values =
        |proc: &Proc| !proc.params.is_empty() || proc.code.iter().any(returns_value);
    program.procs.len() > 1
        && program.header.origin.is_none()
        && !program.procs.iter().any(passes_values)
}

/// The IR has one set of names for main and the globals, so a local of main cannot hide a global.
/// Lowering has renamed those that hide a declared global. These hide one that only inference has found.
fn rename_hiding_names(program: &mut Program, source: &Source, diagnostics: &mut Diagnostics) {
    let globals = &program.header.globals;
    let Some(main) = program.procs.iter_mut().find(|proc| proc.is_main()) else {
        return;
    };
    for global in globals.iter() {
        let name = globals.name(global);
        let Some(var) = main
            .vars
            .get(name)
            .filter(|&var| main.vars[var].scope == Scope::Local)
        else {
            continue;
        };
        let mut new_name = format_smolstr!("{name}_");
        while main.vars.get(&new_name).is_some() || globals.get(&new_name).is_some() {
            new_name = format_smolstr!("{new_name}_");
        }
        let message = format!(
            "main's `{name}` is not the one that other procedures use, so it is renamed `{new_name}`"
        );
        diagnostics
            .warning(source.line(main.line), message)
            .help(format!(
                "to share it, declare `{name}` outside any procedure"
            ));
        main.vars.rename(var, new_name);
    }
}

fn say_what_is_guessed(guessed: &BTreeSet<Name>, diagnostics: &mut Diagnostics) {
    const SHOWN: usize = 8;
    if guessed.is_empty() {
        return;
    }
    let mut names = guessed
        .iter()
        .take(SHOWN)
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ");
    if guessed.len() > SHOWN {
        names += &format!(" and {} more", guessed.len() - SHOWN);
    }
    let message = format!(
        "the procedures are taken to share {names}: a declaration, at top level or in one, decides"
    );
    diagnostics.warning("", message);
}

/// A live name that no statement mentions is still what its declaration says.
fn keep_unmentioned(program: &mut Program, stated: &Stated) {
    let Program { header, procs, .. } = program;
    let main = procs.iter().find(|proc| proc.is_main());
    for name in &header.live_out {
        let is_in_main = main.is_some_and(|main| main.vars.get(name).is_some());
        if is_in_main || header.globals.get(name).is_some() {
            continue;
        }
        let Some(declared) = stated.top.get(name) else {
            continue;
        };
        let info = VarInfo {
            ty: declared
                .pointer_type()
                .or(declared.ty)
                .unwrap_or(stated.integer),
            kind: declared.kind.unwrap_or_default(),
            sizes: declared.sizes.clone(),
            lower_bounds: declared.lower_bounds.clone(),
            width: declared.width,
            record: declared.own_record().cloned(),
            scope: Scope::Global,
        };
        header.globals.declare(name.clone(), info);
    }
}

/// An array stands for its address, so whatever the mode, that is what is passed.
fn pass_arrays_as_values(proc: &mut Proc) {
    let Proc { code, vars, .. } = proc;
    let is_array =
        |actual: &Actual| matches!(*actual, Actual::Variable(var) if vars[var].kind == Kind::Array);
    let mut mend = |stmt: &mut Stmt| {
        let Some(callee) = stmt.callee() else { return };
        if !stmt.actuals().any(|actual| is_array(&actual)) {
            return;
        }
        let actuals = stmt.actuals().map(|actual| match actual {
            Actual::Variable(var) if is_array(&actual) => Actual::Value(var.into()),
            _ => actual,
        });
        let mut call = Stmt::call(stmt.dest, callee.clone(), actuals).at_line(stmt.line);
        call.number = stmt.number;
        *stmt = call;
    };
    for stmt in code {
        if stmt.callee().is_some() {
            stmt.visit_mut(&mut mend);
        }
    }
}
