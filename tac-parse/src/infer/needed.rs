//! What a writer has to state, so that reading its listing leads to the same program.

use std::collections::BTreeSet;

use tac_ir::{
    EntityRef, Kind, Name, Notation, Op, Operand, Proc, Program, Role, Scope, Show, Type, Var,
    VarInfo, Vars, check_live_names, is_temporary_or_register,
};

use super::conclusions::Conclusions;
use super::{fields, live_out, types};
use crate::lexicon::Spellings;
use crate::spellings::Class;
use crate::stated::{Declared, Stated, StatedIn};

/// What a listing of a program has to say beside its statements.
#[derive(Debug)]
pub struct Needed {
    /// The names to declare at top level: globals, and main's own.
    pub top: Vec<(Name, VarInfo)>,
    /// For each procedure, the parameters and locals to declare.
    pub own: Vec<BTreeSet<Var>>,
    /// The scalars to declare as `*p`, since they would be taken for arrays.
    pub pointers: BTreeSet<Name>,
    /// Whether the program allocates, so that a store through an `int *` would convert.
    pub has_heap: bool,
    /// For each procedure, whether to state the type of its result.
    pub results: Vec<bool>,
    /// Whether to list the names that are live at the exit.
    pub live_out: bool,
    /// The names of a main without a header that missing code has to leave alone.
    pub private: BTreeSet<Name>,
}

/// After this many rounds everything is declared, so that a long chain of conversions costs no round for each link.
const ROUNDS: usize = 6;
/// Types flow on from where they start, so the first rounds declare types only there.
const SOURCE_ROUNDS: usize = 2;

/// The fewest declarations that keep every name's type, kind and scope, as near as a few rounds find them.
pub fn needed(program: &Program, notation: Notation) -> Needed {
    let mentioned: Vec<_> = program
        .procs
        .iter()
        .map(mentioned_apart_from_registers)
        .collect();
    let mut writer = Writer::new(program, &mentioned);
    writer.declare_unmentioned_live_names();
    writer.hide_mains_names_from_missing_code();
    writer.declare_what_is_never_inferred();
    if matches!(notation, Notation::Quads | Notation::Triples) {
        writer.declare_what_a_param_would_widen();
    }
    if notation == Notation::Triples {
        writer.declare_what_a_triple_would_widen();
    }

    let is_default = |ty| ty == program.header.integer;
    let has_only_integers = |proc: &Proc| {
        proc.vars.iter().all(|var| is_default(proc.vars[var].ty))
            && proc.result.is_none_or(is_default)
    };
    let is_all_integers = program.procs.iter().all(has_only_integers)
        && types::is_all_integers(&program.procs, &writer.stated);
    for round in 0.. {
        let added = writer.declare_what_is_misread(round);
        let has_tried_all_types = round >= SOURCE_ROUNDS || is_all_integers;
        if !added && has_tried_all_types {
            break;
        }
    }
    writer.finish()
}

/// The declarations that have been chosen so far.
struct Writer<'a> {
    program: &'a Program,
    /// For each procedure, the variables that its statements mention, apart from registers.
    mentioned: &'a [Vec<Var>],
    /// The declarations, as a reader will see them.
    stated: Stated,
    /// Those at top level, in the order in which they are written.
    top: Vars,
    pointers: BTreeSet<Name>,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program, mentioned: &'a [Vec<Var>]) -> Self {
        let procs = program.procs.iter().map(|_| StatedIn::default()).collect();
        let mut stated = Stated {
            procs,
            ..Stated::default()
        };
        stated.state_header(&program.header);
        Self {
            program,
            mentioned,
            stated,
            top: Vars::default(),
            pointers: BTreeSet::new(),
        }
    }

    /// A name stays observable when its last mention has gone, and then only a declaration says what it is.
    fn declare_unmentioned_live_names(&mut self) {
        let program = self.program;
        let mut named = BTreeSet::new();
        for (proc, mentioned) in program.procs.iter().zip(self.mentioned) {
            for &var in mentioned {
                if proc.is_main() || proc.vars[var].scope == Scope::Global {
                    named.insert(proc.vars.name(var));
                }
            }
        }
        // A reader may take a name that has gone for a misspelling of one that is there, even of a register.
        let mut in_main = Vec::new();
        if let Some(main) = program.main() {
            for (var, is_mentioned) in main.vars.iter().zip(main.mentioned_vars()) {
                if is_mentioned {
                    in_main.push(main.vars.name(var));
                }
            }
        }
        let names = in_main.into_iter().chain(named.iter().copied());
        let problem = check_live_names(&program.header.live_out, names);
        let looks_misspelt = problem.is_some_and(|problem| problem.is_error());

        for name in &program.header.live_out {
            if named.contains(name) {
                continue;
            }
            let info = top_level_info(program, name);
            if info.kind == Kind::Array || info.ty != program.header.integer || looks_misspelt {
                self.stated
                    .top
                    .insert(name.clone(), declared(&info, self.program.header.integer));
                self.top.declare(name.clone(), info);
            }
        }
    }

    /// Missing code would see main's own names. Under a header a declaration keeps them from it, and else a comment.
    fn hide_mains_names_from_missing_code(&mut self) {
        let Some(index) = self.program.procs.iter().position(Proc::is_main) else {
            return;
        };
        if !self.program.has_missing_code() {
            return;
        }
        let main = &self.program.procs[index];
        let has_header = main.line != 0;
        for &var in &self.mentioned[index] {
            let name = main.vars.name(var);
            let info = &main.vars[var];
            if info.scope != Scope::Local
                || info.kind == Kind::Slot
                || is_temporary_or_register(name)
            {
                continue;
            }
            if has_header {
                self.stated.procs[index]
                    .own
                    .insert(var, declared(info, self.program.header.integer));
                self.stated.procs[index].locals.insert(var);
            } else {
                self.stated.private.insert(name.clone());
            }
        }
    }

    fn declare_what_is_never_inferred(&mut self) {
        let program = self.program;
        let spellings = Spellings::new(&[]);
        let has_registers = program.header.target().has_registers;
        let has_null = program.has_heap() || !program.header.records.is_empty();
        let plain_bases = plain_bases(program);
        for (index, proc) in program.procs.iter().enumerate() {
            for &var in &self.mentioned[index] {
                let name = proc.vars.name(var);
                let info = &proc.vars[var];
                // Undeclared, `input` and `true` are keywords, and `f(void)` has no parameter.
                let is_keyword = spellings
                    .get(name)
                    .is_some_and(|(class, _)| class.is_operand_word() || class == Class::Void);
                let is_typed_slot =
                    info.kind == Kind::Slot && info.ty != Type::INT && has_registers;
                let looks_like_field = fields::record_of(program, proc, name).is_some();
                let has_more_than_a_type =
                    !info.sizes.is_empty() || info.width.is_some() || info.ty.pointee().is_some();
                let is_null = has_null && crate::NULL_WORDS.contains(&name.as_str());
                let needs_record = needs_record(program, name, info, &plain_bases);
                if has_more_than_a_type
                    || is_null
                    || needs_record
                    || is_keyword
                    || is_typed_slot
                    || looks_like_field
                {
                    self.declare(index, var);
                }
            }
        }
    }

    /// In rows, the argument of `f(10)` goes through a `param`. That has the width of `int`, and would widen the formal.
    fn declare_what_a_param_would_widen(&mut self) {
        let program = self.program;
        for (index, proc) in program.procs.iter().enumerate() {
            for &formal in &proc.params {
                let ty = proc.vars[formal].ty;
                if ty.is_narrow() && ty != program.header.integer {
                    self.declare(index, formal);
                }
            }
        }
    }

    /// In triples, `b = x < y` goes through a value without a name. Nothing makes that narrow, and it would widen `b`.
    fn declare_what_a_triple_would_widen(&mut self) {
        let program = self.program;
        for (index, proc) in program.procs.iter().enumerate() {
            for stmt in &proc.code {
                let Some(dest) = stmt.dest else { continue };
                let ty = proc.vars[dest].ty;
                let is_one_triple = matches!(stmt.op, Op::Copy | Op::Convert | Op::Arg);
                if !ty.is_narrow() || ty == program.header.integer || is_one_triple {
                    continue;
                }
                let has_narrow_operand = stmt.uses().any(|var| proc.vars[var].ty == ty);
                let keeps_width = matches!(stmt.op, Op::Load | Op::Call)
                    || (has_narrow_operand && !stmt.op.gives_truth());
                if !keeps_width {
                    self.declare(index, dest);
                }
            }
        }
    }

    /// Infers as a reader would, and declares what comes out wrong. Says whether that added anything.
    fn declare_what_is_misread(&mut self, round: usize) -> bool {
        let procs = &self.program.procs;
        let conclusions = Conclusions::draw(procs, &self.stated);
        let tries_all_types = round >= SOURCE_ROUNDS;
        let is_last_round = round == ROUNDS;
        let mut added = false;
        for (index, proc) in procs.iter().enumerate() {
            let is_source = sources(proc, round);
            for &var in &self.mentioned[index] {
                let name = proc.vars.name(var);
                let meant = &proc.vars[var];
                if meant.kind == Kind::Slot {
                    continue;
                }
                let read = conclusions.info(index, proc, var);
                let has_wrong_scope = meant.scope != read.scope && !proc.is_main();
                let has_wrong_type =
                    meant.ty != read.ty && (tries_all_types || is_source[var.index()]);
                let is_guessed = meant.scope == Scope::Global && conclusions.guessed.contains(name);
                let is_misread = meant.kind != read.kind
                    || has_wrong_scope
                    || has_wrong_type
                    || conclusions.has_several_types(index, var);
                if is_misread || is_guessed || is_last_round {
                    added |= self.declare(index, var);
                }
                if meant.kind == Kind::Scalar
                    && meant.ty == Type::INT
                    && read.kind == Kind::Array
                    && self.stated.integer == Type::INT
                {
                    self.pointers.insert(name.clone());
                }
            }
            if tries_all_types
                && let Some((meant, read)) = proc.result.zip(conclusions.result(index))
                && (meant != read || is_last_round)
            {
                added |= self.stated.procs[index].result.replace(meant).is_none();
            }
        }
        added
    }

    /// Declares a variable of the procedure at this index. Says whether the declaration is new.
    fn declare(&mut self, index: usize, var: Var) -> bool {
        let proc = &self.program.procs[index];
        let name = proc.vars.name(var);
        let info = &proc.vars[var];
        let within = &mut self.stated.procs[index];
        if within.locals.contains(&var) {
            return false;
        }
        let is_mains = proc.is_main() && info.scope == Scope::Local && info.kind != Kind::Slot;
        if info.scope == Scope::Global || is_mains {
            self.top.declare(name.clone(), info.clone());
            return self
                .stated
                .top
                .insert(name.clone(), declared(info, self.program.header.integer))
                .is_none();
        }
        within.locals.insert(var);
        within
            .own
            .insert(var, declared(info, self.program.header.integer))
            .is_none()
    }

    fn finish(self) -> Needed {
        let Self {
            program,
            stated,
            top,
            pointers,
            ..
        } = self;
        Needed {
            pointers,
            has_heap: program.has_heap(),
            top: top
                .iter()
                .map(|var| (top.name(var).clone(), top[var].clone()))
                .collect(),
            own: stated
                .procs
                .iter()
                .map(|within| within.own.keys().copied().collect())
                .collect(),
            results: stated
                .procs
                .iter()
                .map(|within| within.result.is_some())
                .collect(),
            live_out: program.header.live_out != live_out::default(program),
            private: stated.private.into_iter().collect(),
        }
    }
}

fn mentioned_apart_from_registers(proc: &Proc) -> Vec<Var> {
    let is_mentioned = proc.mentioned_vars();
    proc.vars
        .iter()
        .filter(|&var| is_mentioned[var.index()] && proc.vars[var].kind != Kind::Register)
        .collect()
}

/// What main, or else the table of globals, says about a name.
fn top_level_info(program: &Program, name: &str) -> VarInfo {
    if let Some(main) = program.main()
        && let Some(var) = main.vars.get(name)
    {
        return main.vars[var].clone();
    }
    let globals = &program.header.globals;
    match globals.get(name) {
        Some(var) => globals[var].clone(),
        None => VarInfo {
            ty: program.header.integer,
            ..VarInfo::default()
        },
    }
}

/// The names that are the base of a cell which is not written as a field.
fn plain_bases(program: &Program) -> BTreeSet<&Name> {
    let mut bases = BTreeSet::new();
    if program.header.records.is_empty() {
        return bases;
    }
    for proc in &program.procs {
        let show = Show::new(&program.header, proc);
        proc.visit(|stmt| {
            if show.field(stmt.cell().unwrap_or(&stmt.args)).is_some() {
                return;
            }
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                bases.extend(
                    arg.var()
                        .filter(|_| role == Role::Base)
                        .map(|var| proc.vars.name(var)),
                );
            }
        });
    }
    bases
}

/// Whether a variable's record has to be declared. That of a temporary mostly shows in the names of its fields.
fn needs_record(
    program: &Program,
    name: &Name,
    info: &VarInfo,
    plain_bases: &BTreeSet<&Name>,
) -> bool {
    let Some(record) = info
        .record
        .as_ref()
        .and_then(|name| program.header.record(name))
    else {
        return false;
    };
    if record.is_unnamed() {
        return info.kind == Kind::Array;
    }
    let mut others = program
        .header
        .records
        .iter()
        .filter(|other| other.name != record.name);
    let shares_a_name = others.any(|other| {
        record
            .fields
            .iter()
            .any(|field| other.field(&field.name).is_some())
    });
    !is_temporary_or_register(name) || shares_a_name || plain_bases.contains(name)
}

fn declared(info: &VarInfo, integer: Type) -> Declared {
    if let Some(cell) = info.ty.pointee() {
        return Declared {
            ty: Some(integer),
            kind: Some(Kind::Scalar),
            points_to: Some(cell),
            is_typed_pointer: true,
            ..Declared::default()
        };
    }
    // Only a plain `int` leaves open whether it is an array.
    let states_kind = info.kind == Kind::Array
        || info.ty == Type::INT32
        || (info.ty == Type::INT && integer != Type::INT);
    Declared {
        ty: Some(info.ty),
        kind: states_kind.then_some(info.kind),
        ..Declared::default()
    }
}

/// For each variable, whether its type starts with it: nothing assigns it, or what does is converted.
fn sources(proc: &Proc, round: usize) -> Vec<bool> {
    let mut is_assigned = vec![false; proc.vars.len()];
    let mut converts = vec![false; proc.vars.len()];
    for stmt in &proc.code {
        let Some(dest) = stmt.dest else { continue };
        let is_narrow = proc.vars[dest].ty.is_narrow();
        // An integer constant has no width to pass on.
        let has_width = stmt.op == Op::Call || stmt.uses().any(|var| var != dest);
        let dest = dest.index();
        is_assigned[dest] |= has_width || !is_narrow;
        converts[dest] |= matches!(stmt.op, Op::Convert | Op::Read) || proc.converts_result(stmt);
        converts[dest] |= matches!(stmt.args[..], [Operand::Text(_)]);
    }
    // A formal may get its width from what the first round declares.
    for &param in proc.params.iter().filter(|_| round == 0) {
        is_assigned[param.index()] |= proc.vars[param].ty.is_narrow();
    }
    is_assigned
        .into_iter()
        .zip(converts)
        .map(|(is_assigned, converts)| !is_assigned || converts)
        .collect()
}
