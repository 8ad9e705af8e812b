//! From a listing as it was written to the IR.
//!
//! `marks` decides what each bare name and label is, `structure` turns loops and conditionals into jumps, and
//! `procedures` parts the result. Then `statements` and `expressions` emit each procedure's code, with `calls` for its
//! arguments and `labels` for its jumps. Last, `formals` holds the calls against the headers.

mod calls;
mod expressions;
mod formals;
mod fresh;
mod labels;
mod marks;
mod procedures;
mod statements;
mod structure;

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Dialect, Mode, Name, Notation, Program};

use crate::infer::{self, Stated};
use crate::syntax::{Exprs, Header, Item, Listing, What};
use crate::{Diagnostics, Settings, Source};

/// What the lowering of every procedure shares.
struct Context<'a> {
    exprs: &'a Exprs<'a>,
    /// How each procedure takes its parameters.
    modes: FxHashMap<&'a str, Vec<Mode>>,
    prototypes: FxHashMap<&'a str, &'a Header<'a>>,
    names: fresh::Names<'a>,
    /// Whether the statements have numbers of their own.
    is_numbered: bool,
    /// For machine code, which names are registers.
    is_register: Option<fn(&str) -> bool>,
}

pub(crate) fn lower(
    listing: Listing,
    notation: Notation,
    source: &Source,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Program {
    let Listing {
        mut items,
        exprs,
        is_register,
        origin,
        prototypes,
    } = listing;
    let mut program = Program::default();
    if diagnostics.has_errors() {
        return program;
    }
    let is_numbered = marks::is_numbered(&items);
    program.header.notation = if is_numbered && notation == Notation::Tac {
        Notation::Numbered
    } else {
        notation
    };
    if notation == Notation::Machine {
        (program.header.dialect, program.header.origin) = (Dialect::Machine, origin);
    }
    marks::resolve(&mut items, &exprs);
    let counters = counters(&items, &exprs);
    let items = structure::flatten(items, diagnostics);
    let (top, units) = procedures::part(&items, &exprs, diagnostics);
    if diagnostics.has_errors() {
        return program;
    }
    let modes = units
        .iter()
        .map(|unit| (unit.name, unit.modes(settings.passing).collect()))
        .collect();
    let names = fresh::Names::new(&items, &exprs);
    let mut stated = Stated {
        counters,
        ..Stated::default()
    };
    stated.private = source
        .directives("private")
        .flat_map(infer::names_in)
        .collect();
    for prototype in &prototypes {
        if let Some(ty) = prototype.result {
            stated.prototypes.insert(prototype.name.into(), ty);
        }
    }
    let prototypes = prototypes
        .iter()
        .map(|prototype| (prototype.name, prototype))
        .collect();
    let context = Context {
        exprs: &exprs,
        modes,
        prototypes,
        names,
        is_numbered,
        is_register,
    };
    for &declaration in &top {
        statements::declare(
            stated.top.entry(declaration.name.into()).or_default(),
            declaration,
            diagnostics,
        );
    }
    let mut made_tests = Vec::new();
    for unit in &units {
        let lowered = statements::procedure(&context, unit, &top, diagnostics);
        program.procs.push(lowered.proc);
        stated.procs.push(lowered.stated);
        made_tests.push(lowered.made_tests);
    }
    if diagnostics.has_errors() {
        return program;
    }
    let has_list: Vec<bool> = units.iter().map(|unit| unit.has_list).collect();
    formals::infer(&mut program.procs, &has_list, &stated, source, diagnostics);
    formals::check_calls(&program.procs, source, diagnostics);
    if diagnostics.has_errors() {
        return program;
    }
    infer::apply(&mut program, &stated, source, diagnostics);
    for (proc, tests) in program.procs.iter_mut().zip(made_tests) {
        statements::tidy_tests(proc, &tests);
    }
    program
}

/// The names that the head of a `for` loop steps.
fn counters(items: &[Item], exprs: &Exprs) -> FxHashSet<Name> {
    let mut counters = FxHashSet::default();
    for (at, head) in items.iter().enumerate() {
        let What::For { starts, steps, .. } = head.what else {
            continue;
        };
        for step in items
            .iter()
            .skip(at + 1 + starts as usize)
            .take(steps as usize)
        {
            if let What::Assign { place, .. } | What::Update { place, .. } = step.what {
                counters.extend(exprs[place].name().map(Name::from));
            }
        }
    }
    counters
}
