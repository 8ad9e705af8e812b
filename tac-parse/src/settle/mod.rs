//! Works out what a listing leaves unsaid: whose each name is (`scopes`), which are arrays (`arrays`), which are floats
//! (`types`), and which matter at the exit (`live_out`).
//!
//! The conclusions depend on the statements and the declarations alone, so a writer can ask what its reader will make
//! of a listing, and declare only the rest (`needed`).

mod arrays;
mod flow;
mod live_out;
mod needed;
mod registers;
mod scopes;
mod types;

pub use needed::{Needed, needed};
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;
use tac_ir::{
    Actual, EntityRef, Kind, Name, Op, Operand, Proc, Program, Scope, Stmt, Type, Var, VarInfo, is_temporary,
};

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
        let agrees =
            self.ty.zip(other.ty).is_none_or(|(a, b)| a == b) && self.kind.zip(other.kind).is_none_or(|(a, b)| a == b);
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
}

#[derive(Default)]
pub(crate) struct StatedIn {
    /// Its parameters and its locals.
    pub own: FxHashMap<Var, Declared>,
    /// The names that it calls `global`.
    pub globals: FxHashSet<Var>,
    pub result: Option<Type>,
}

/// What a reader makes of every variable and result.
pub(crate) struct Conclusions {
    scopes: Scopes,
    kinds: Vec<Kind>,
    types: Vec<Type>,
    /// For machine code, each procedure with its registers split by value.
    split: Vec<Proc>,
}

impl Conclusions {
    /// Of the variables' own descriptions, it looks only at which are parameters, slots and registers.
    pub(crate) fn draw(procs: &[Proc], stated: &Stated) -> Self {
        let split: Vec<_> =
            if registers::has_any(procs) { procs.iter().map(registers::split).collect() } else { Vec::new() };
        let procs = if split.is_empty() { procs } else { &split };
        let scopes = Scopes::new(procs, stated);
        let kinds = arrays::kinds(procs, &scopes);
        let types = types::types(procs, &scopes, &kinds);
        Self { scopes, kinds, types, split }
    }

    /// Makes an instruction work on floats if it is given one, as a statement does.
    fn type_instructions(&self, index: usize, proc: &mut Proc) {
        for (stmt, split) in proc.code.iter_mut().zip(self.split.get(index).into_iter().flat_map(|split| &split.code)) {
            let is_float = |&arg: &Operand| match arg {
                Operand::Var(var) => {
                    let place = self.scopes.place(index, var).index();
                    self.types[place].is_float() && self.kinds[place] != Kind::Array
                }
                constant => matches!(constant, Operand::Float(_)),
            };
            let computes = stmt.op == Op::Branch || stmt.op.is_operator() && !matches!(stmt.op, Op::Copy | Op::Convert);
            stmt.float |= computes && split.args.iter().any(is_float);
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
        let sizes = self.scopes.declared.get(&place).map(|declared| declared.sizes.clone()).unwrap_or_default();
        VarInfo { ty: self.types[place.index()], kind: self.kinds[place.index()], scope, sizes }
    }

    /// The type that the procedure at this index returns, if it returns a value.
    pub(crate) fn result(&self, index: usize) -> Option<Type> {
        let place = self.scopes.result(index).index();
        self.scopes.is_assigned[place].then_some(self.types[place])
    }
}

/// Gives a freshly read program its scopes, kinds, types and live-out set.
pub(crate) fn apply(program: &mut Program, stated: &Stated, source: &Source, diagnostics: &mut Diagnostics) {
    let conclusions = Conclusions::draw(&program.procs, stated);
    // Code that has no other way to pass a value passes it in a register.
    let is_plain = |proc: &Proc| {
        proc.params.is_empty() && proc.code.iter().all(|stmt| stmt.op != Op::Return || stmt.args.is_empty())
    };
    let shares_registers =
        program.procs.len() > 1 && program.header.origin.is_none() && program.procs.iter().all(is_plain);
    for (index, proc) in program.procs.iter_mut().enumerate() {
        conclusions.type_instructions(index, proc);
        proc.result = conclusions.result(index);
        for var in proc.vars.iter() {
            let mut info = conclusions.info(index, proc, var);
            if info.kind == Kind::Register && shares_registers {
                info.scope = Scope::Global;
            }
            if info.scope == Scope::Global {
                program.header.globals.declare(proc.vars.name(var).clone(), info.clone());
            }
            proc.vars[var] = info;
        }
        pass_arrays_as_values(proc);
        warn_of_unset_temporaries(proc, index, &conclusions, source, diagnostics);
    }
    let given = live_out::given(source, diagnostics);
    program.header.live_out_given = given.is_some();
    program.header.live_out = given.unwrap_or_else(|| live_out::default(program));
    keep_unmentioned(program, stated);
}

/// A live name that no statement mentions is still what its declaration says.
fn keep_unmentioned(program: &mut Program, stated: &Stated) {
    let Program { header, procs, .. } = program;
    let main = procs.iter().find(|proc| proc.is_main());
    for name in header.live_out.iter().filter(|name| main.is_none_or(|main| main.vars.get(name).is_none())) {
        if let Some(Declared { ty, kind, sizes, .. }) =
            stated.top.get(name).filter(|_| header.globals.get(name).is_none())
        {
            let (ty, kind, sizes) = (ty.unwrap_or_default(), kind.unwrap_or_default(), sizes.clone());
            header.globals.declare(name.clone(), tac_ir::VarInfo { ty, kind, sizes, scope: Scope::Global });
        }
    }
}

/// An array stands for its address, so whatever the mode, that is what is passed.
fn pass_arrays_as_values(proc: &mut Proc) {
    let Proc { code, vars, .. } = proc;
    let is_array = |actual: &Actual| matches!(*actual, Actual::Variable(var) if vars[var].kind == Kind::Array);
    let mut mend = |stmt: &mut Stmt| {
        if let Some(callee) = stmt.callee().filter(|_| stmt.actuals().any(|actual| is_array(&actual))) {
            let actuals = stmt.actuals().map(|actual| match actual {
                Actual::Variable(var) if is_array(&actual) => Actual::Value(var.into()),
                _ => actual,
            });
            let mut call = Stmt::call(stmt.dest, callee.clone(), actuals).at_line(stmt.line);
            call.number = stmt.number;
            *stmt = call;
        }
    };
    code.iter_mut().filter(|stmt| stmt.callee().is_some()).for_each(|stmt| stmt.visit_mut(&mut mend));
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
            let other_case = proc.vars.iter().map(|other| proc.vars.name(other).as_str());
            diagnostics
                .warning(
                    source.word(stmt.line, name),
                    format!("the temporary `{name}` is never set, so it counts as an input"),
                )
                .suggest(name, other_case.filter(|other| other.eq_ignore_ascii_case(name)));
        }
    }
}
