//! Works out what a listing leaves unsaid: whose each name is (`sharing`, `scopes`), which are arrays (`arrays`), which
//! are floats (`types`, with `values` and `temporaries` for reused names), and which matter at the exit (`output`,
//! `live_out`).
//!
//! The conclusions depend on the statements and the declarations alone, so a writer can ask what its reader will make
//! of a listing, and declare only the rest (`needed`).

mod arrays;
mod fields;
mod flow;
mod live_out;
mod needed;
mod output;
mod procedure_names;
mod scopes;
mod sharing;
mod temporaries;
mod types;
mod values;

use std::collections::BTreeSet;

pub(crate) use live_out::names_in;
pub use needed::{Needed, needed};
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;
use smol_str::format_smolstr;
use tac_ir::{
    Actual, EntityRef, Kind, Name, Op, Operand, Proc, Program, Scope, Stmt, Type, Var, VarInfo,
    is_temporary,
};
use temporaries::Versions;
use values::Split;

use crate::{Diagnostics, Source};

/// What declarations say about a name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub ty: Option<Type>,
    pub kind: Option<Kind>,
    pub sizes: Box<[u64]>,
    pub points_to_float: bool,
}

impl Declared {
    /// Adds what another declaration says, unless the two disagree.
    pub(crate) fn merge(&mut self, other: &Self) -> bool {
        let agrees = self.ty.zip(other.ty).is_none_or(|(a, b)| a == b)
            && self.kind.zip(other.kind).is_none_or(|(a, b)| a == b);
        (self.ty, self.kind) = (self.ty.or(other.ty), self.kind.or(other.kind));
        self.points_to_float |= other.points_to_float;
        if self.sizes.is_empty() {
            self.sizes = other.sizes.clone();
        }
        agrees
    }
}

/// All the declarations of a listing.
#[derive(Default)]
pub(crate) struct Stated {
    /// Those outside any procedure.
    pub top: FxHashMap<Name, Declared>,
    /// Those of each procedure, in the order of the program.
    pub procs: Vec<StatedIn>,
    /// The type of the result that each prototype states.
    pub prototypes: FxHashMap<Name, Type>,
    /// The counters of the `for` loops.
    pub counters: FxHashSet<Name>,
    /// The names in a comment `// private: i`, which missing code leaves alone.
    pub private: FxHashSet<Name>,
}

#[derive(Default)]
pub(crate) struct StatedIn {
    /// What it says of the types and kinds of its variables.
    pub own: FxHashMap<Var, Declared>,
    /// The names that it declares as its own.
    pub locals: FxHashSet<Var>,
    /// The names that it calls `global`.
    pub globals: FxHashSet<Var>,
    pub result: Option<Type>,
}

/// What a reader makes of every variable and result.
pub(crate) struct Conclusions {
    scopes: Scopes,
    kinds: Vec<Kind>,
    types: Vec<Type>,
    /// The names that are shared by a guess.
    guessed: BTreeSet<Name>,
    /// If any name is reused for several values: each procedure split by value, and the types that those need.
    reused: Vec<(Split, Versions)>,
}

impl Conclusions {
    /// Of the variables' own descriptions, it looks only at which are parameters, slots and registers.
    pub(crate) fn draw(procs: &[Proc], stated: &Stated) -> Self {
        let sharing = sharing::decide(procs, stated);
        let is_all_integers = types::is_all_integers(procs, stated);
        let has_registers = procs.iter().any(|proc| {
            proc.vars
                .iter()
                .any(|var| proc.vars[var].kind == Kind::Register)
        });
        let mut splits = Vec::new();
        if has_registers || !is_all_integers {
            splits = values::split_all(procs, stated);
        }
        let by_value: Vec<Proc> = splits
            .iter_mut()
            .map(|split| std::mem::take(&mut split.proc))
            .collect();
        let inferred_on = if by_value.is_empty() {
            procs
        } else {
            &by_value
        };
        let scopes = Scopes::new(inferred_on, stated, &sharing);
        let kinds = arrays::kinds(inferred_on, &scopes);
        let types = if is_all_integers {
            vec![Type::INT; scopes.len()]
        } else {
            types::types(inferred_on, &scopes, &kinds)
        };
        let mut this = Self {
            scopes,
            kinds,
            types,
            guessed: sharing.guessed,
            reused: Vec::new(),
        };
        for (index, (split, proc)) in splits.into_iter().zip(by_value).enumerate() {
            this.type_temporaries(index, Split { proc, ..split });
        }
        this
    }

    /// Gives each reused temporary the type of the values that keep its name.
    fn type_temporaries(&mut self, index: usize, split: Split) {
        let value_types = split
            .proc
            .vars
            .iter()
            .map(|var| self.types[self.scopes.place(index, var).index()]);
        let versions = Versions::new(&split, value_types.collect());
        for (&var, types) in &versions.of_temporary {
            let place = self.scopes.place(index, var).index();
            self.types[place] = types[0];
            self.scopes.may_be_set[place] = true;
        }
        self.reused.push((split, versions));
    }

    /// Whether a temporary is read as two variables of different types.
    fn has_several_types(&self, index: usize, var: Var) -> bool {
        let Some((_, versions)) = self.reused.get(index) else {
            return false;
        };
        versions
            .of_temporary
            .get(&var)
            .is_some_and(|types| types.len() > 1)
    }

    /// Makes an instruction work on floats if it is given one, as a statement does.
    fn type_instructions(&self, index: usize, proc: &mut Proc) {
        let Some((split, _)) = self.reused.get(index) else {
            return;
        };
        for (stmt, split) in proc.code.iter_mut().zip(&split.proc.code) {
            let is_float = |&arg: &Operand| match arg {
                Operand::Var(var) => {
                    let place = self.scopes.place(index, var).index();
                    self.types[place].is_float() && self.kinds[place] != Kind::Array
                }
                constant => matches!(constant, Operand::Float(_)),
            };
            let computes = stmt.op == Op::Branch
                || stmt.op.is_operator() && !matches!(stmt.op, Op::Copy | Op::Convert);
            if computes && split.args.iter().any(is_float) {
                stmt.ty = Type::FLOAT;
            }
        }
    }

    /// A variable of the procedure at this index.
    pub(crate) fn info(&self, index: usize, proc: &Proc, var: Var) -> VarInfo {
        let place = self.scopes.place(index, var);
        let scope = match proc.vars[var].scope {
            scope @ Scope::Param(_) => scope,
            _ if self.scopes.is_global(place) => Scope::Global,
            _ => Scope::Local,
        };
        let sizes = self
            .scopes
            .declared
            .get(&place)
            .map(|declared| declared.sizes.clone())
            .unwrap_or_default();
        VarInfo {
            ty: self.types[place.index()],
            kind: self.kinds[place.index()],
            scope,
            sizes,
        }
    }

    /// The type that the procedure at this index returns, if it returns a value.
    pub(crate) fn result(&self, index: usize) -> Option<Type> {
        let place = self.scopes.result(index).index();
        self.scopes.is_assigned[place].then_some(self.types[place])
    }
}

/// Gives a freshly read program its scopes, kinds, types and live-out set.
pub(crate) fn apply(
    program: &mut Program,
    stated: &Stated,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let conclusions = Conclusions::draw(&program.procs, stated);
    // Code that has no other way to pass a value passes it in a register.
    let is_plain = |proc: &Proc| {
        proc.params.is_empty()
            && proc
                .code
                .iter()
                .all(|stmt| stmt.op != Op::Return || stmt.args.is_empty())
    };
    let shares_registers = program.procs.len() > 1
        && program.header.origin.is_none()
        && program.procs.iter().all(is_plain);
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
        warn_of_unset_temporaries(proc, index, &conclusions, source, diagnostics);
    }
    for (proc, (split, versions)) in program.procs.iter_mut().zip(&conclusions.reused) {
        versions.separate(&program.header, proc, split);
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

/// The IR has one set of names for main and the globals, so a local of main cannot hide a global.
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
    for name in header
        .live_out
        .iter()
        .filter(|name| main.is_none_or(|main| main.vars.get(name).is_none()))
    {
        if let Some(Declared {
            ty, kind, sizes, ..
        }) = stated
            .top
            .get(name)
            .filter(|_| header.globals.get(name).is_none())
        {
            let (ty, kind, sizes) = (
                ty.unwrap_or_default(),
                kind.unwrap_or_default(),
                sizes.clone(),
            );
            header.globals.declare(
                name.clone(),
                tac_ir::VarInfo {
                    ty,
                    kind,
                    sizes,
                    scope: Scope::Global,
                },
            );
        }
    }
}

/// An array stands for its address, so whatever the mode, that is what is passed.
fn pass_arrays_as_values(proc: &mut Proc) {
    let Proc { code, vars, .. } = proc;
    let is_array =
        |actual: &Actual| matches!(*actual, Actual::Variable(var) if vars[var].kind == Kind::Array);
    let mut mend = |stmt: &mut Stmt| {
        if let Some(callee) = stmt
            .callee()
            .filter(|_| stmt.actuals().any(|actual| is_array(&actual)))
        {
            let actuals = stmt.actuals().map(|actual| match actual {
                Actual::Variable(var) if is_array(&actual) => Actual::Value(var.into()),
                _ => actual,
            });
            let mut call = Stmt::call(stmt.dest, callee.clone(), actuals).at_line(stmt.line);
            call.number = stmt.number;
            *stmt = call;
        }
    };
    code.iter_mut()
        .filter(|stmt| stmt.callee().is_some())
        .for_each(|stmt| stmt.visit_mut(&mut mend));
}

fn warn_of_unset_temporaries(
    proc: &Proc,
    index: usize,
    conclusions: &Conclusions,
    source: &Source,
    diagnostics: &mut Diagnostics,
) {
    let is_unset = |&var: &Var| {
        let place = conclusions.scopes.place(index, var).index();
        !conclusions.scopes.may_be_set[place]
            && proc.vars[var].kind == Kind::Scalar
            && is_temporary(proc.vars.name(var))
    };
    let mut unset: FxHashSet<_> = proc.vars.iter().filter(is_unset).collect();
    for stmt in proc.code.iter() {
        if unset.is_empty() || !diagnostics.wants_more(false) {
            return;
        }
        for var in stmt.uses().filter(|var| unset.remove(var)) {
            let name = proc.vars.name(var);
            let place = source.word(stmt.line, name);
            let is_set_in_other_case = |&other: &Var| {
                let place = conclusions.scopes.place(index, other).index();
                proc.vars.name(other).eq_ignore_ascii_case(name)
                    && conclusions.scopes.may_be_set[place]
            };
            if let Some(other) = proc.vars.iter().find(is_set_in_other_case) {
                let help = format!(
                    "did you mean `{}`? Names keep their case",
                    proc.vars.name(other)
                );
                diagnostics
                    .error(place, format!("the temporary `{name}` is never set"))
                    .help(help);
            } else if proc.is_main() {
                diagnostics.warning(
                    place,
                    format!("the temporary `{name}` is never set, so it counts as an input"),
                );
            } else {
                diagnostics
                    .warning(
                        place,
                        format!(
                            "`{}` never sets the temporary `{name}`, so it is 0",
                            proc.name
                        ),
                    )
                    .help("procedures share a temporary only if it is declared at top level");
            }
        }
    }
}
