//! What a writer has to state, so that reading its listing leads to the same program.

use std::collections::BTreeSet;

use tac_ir::{
    EntityRef, Kind, Name, Op, Proc, Program, Scope, Type, Var, VarInfo, check_live_names,
    is_temporary_or_register,
};

use super::{Conclusions, Declared, Stated, StatedIn, fields, live_out};
use crate::spellings::{Class, Spellings};
use crate::text::is_operand_word;

/// What a listing of a program has to say beside its statements.
#[derive(Debug)]
pub struct Needed {
    /// The names to declare at top level: globals, and main's own.
    pub top: Vec<(Name, VarInfo)>,
    /// For each procedure, the parameters and locals to declare.
    pub own: Vec<BTreeSet<Var>>,
    /// The scalars to declare as `*p`, since they would be taken for arrays.
    pub pointers: BTreeSet<Name>,
    /// For each procedure, whether to state the type of its result.
    pub results: Vec<bool>,
    /// Whether to list the names that are live at the exit.
    pub live_out: bool,
    /// The names of a main without a header that missing code has to leave alone.
    pub private: BTreeSet<Name>,
}

/// After this many rounds everything is declared, so that a long chain of conversions costs no round for each link.
const ROUNDS: usize = 6;

/// The fewest declarations that keep every name's type, kind and scope, as near as a few rounds find them.
pub fn needed(program: &Program) -> Needed {
    let (procs, spellings) = (&program.procs, Spellings::new(&[]));
    let mut stated = Stated {
        procs: procs.iter().map(|_| StatedIn::default()).collect(),
        ..Stated::default()
    };
    let mentioned: Vec<_> = procs.iter().map(Proc::mentioned_vars).collect();
    let vars = |index: usize| {
        let (proc, mentioned) = (&procs[index], &mentioned[index]);
        proc.vars
            .iter()
            .filter(move |var| mentioned[var.index()] && proc.vars[*var].kind != Kind::Register)
    };
    let mut top = tac_ir::Vars::default();
    // A name stays observable when its last mention has gone, and then only a declaration says what it is.
    let named = |index: usize| {
        vars(index).filter(move |&var| {
            procs[index].is_main() || procs[index].vars[var].scope == Scope::Global
        })
    };
    let named: BTreeSet<_> = (0..procs.len())
        .flat_map(|index| named(index).map(move |var| procs[index].vars.name(var)))
        .collect();
    let lists_live_names = program.header.live_out != live_out::default(program);
    // A reader would take the names that have gone for slips.
    let mentioned_names = program.main().into_iter().flat_map(|main| {
        let vars = main.vars.iter().zip(main.mentioned_vars());
        vars.filter(|(_, is_mentioned)| *is_mentioned)
            .map(|(var, _)| main.vars.name(var))
    });
    let problem = check_live_names(
        &program.header.live_out,
        mentioned_names.chain(named.iter().copied()),
    );
    let looks_like_slip = problem.is_some_and(|problem| problem.is_error());
    for name in program
        .header
        .live_out
        .iter()
        .filter(|name| !named.contains(name))
    {
        let tables = program
            .main()
            .map(|main| &main.vars)
            .into_iter()
            .chain([&program.header.globals]);
        let info = tables
            .filter_map(|table| Some(table[table.get(name)?].clone()))
            .next()
            .unwrap_or_default();
        if info.kind == Kind::Array || info.ty != Type::INT || looks_like_slip {
            stated.top.insert(name.clone(), declared(&info));
            top.declare(name.clone(), info);
        }
    }
    // Missing code would see main's own names. Under a header a declaration keeps them from it, and else a comment.
    let mut private = BTreeSet::new();
    if let Some(index) = procs.iter().position(Proc::is_main)
        && program.has_missing_code()
    {
        let main = &procs[index];
        for var in vars(index) {
            let (name, info) = (main.vars.name(var), &main.vars[var]);
            if info.scope != Scope::Local
                || info.kind == Kind::Slot
                || is_temporary_or_register(name)
            {
                continue;
            }
            if main.line == 0 {
                private.insert(name.clone());
            } else {
                stated.procs[index].own.insert(var, declared(info));
                stated.procs[index].locals.insert(var);
            }
        }
    }
    stated.private = private.iter().cloned().collect();
    let mut declare = |stated: &mut Stated, index: usize, var: Var| {
        let (proc, info) = (&procs[index], &procs[index].vars[var]);
        let declared = declared(info);
        if stated.procs[index].locals.contains(&var) {
            return false;
        }
        if info.scope == Scope::Global
            || proc.is_main() && info.scope == Scope::Local && info.kind != Kind::Slot
        {
            top.declare(proc.vars.name(var).clone(), info.clone());
            return stated
                .top
                .insert(proc.vars.name(var).clone(), declared)
                .is_none();
        }
        stated.procs[index].locals.insert(var);
        stated.procs[index].own.insert(var, declared).is_none()
    };
    for (index, proc) in procs.iter().enumerate() {
        // A variable called `input` or `true` is a keyword unless the listing says otherwise.
        // And `f(void)` has no parameter.
        let is_keyword = |var| {
            spellings
                .get(proc.vars.name(var))
                .is_some_and(|(class, _)| is_operand_word(class) || class == Class::Void)
        };
        let is_typed_slot = |info: &VarInfo| {
            info.kind == Kind::Slot && info.ty != Type::INT && program.header.target().has_registers
        };
        for var in vars(index) {
            let info = &proc.vars[var];
            let looks_like_field = fields::record_of(program, proc, proc.vars.name(var)).is_some();
            let has_more_than_a_type = !info.sizes.is_empty() || info.ty.pointee().is_some();
            if has_more_than_a_type || is_keyword(var) || is_typed_slot(info) || looks_like_field {
                declare(&mut stated, index, var);
            }
        }
    }
    let is_all_integers = !program.has_floats()
        && procs
            .iter()
            .all(|proc| proc.vars.iter().all(|var| proc.vars[var].ty == Type::INT));
    let mut pointers = BTreeSet::new();
    for round in 0.. {
        let (conclusions, mut added) = (Conclusions::draw(procs, &stated), false);
        for (index, proc) in procs.iter().enumerate() {
            let sources = sources(proc);
            for var in vars(index).filter(|&var| proc.vars[var].kind != Kind::Slot) {
                let (meant, read) = (&proc.vars[var], conclusions.info(index, proc, var));
                let is_misplaced =
                    meant.kind != read.kind || meant.scope != read.scope && !proc.is_main();
                let is_guessed = meant.scope == Scope::Global
                    && conclusions.guessed.contains(proc.vars.name(var));
                let is_misplaced =
                    is_misplaced || is_guessed || conclusions.has_several_types(index, var);
                // Types flow on from where they start, so those places are tried first.
                let is_mistyped = meant.ty != read.ty && (round > 1 || sources[var.index()]);
                added |= (is_misplaced || is_mistyped || round == ROUNDS)
                    && declare(&mut stated, index, var);
                if (meant.kind, read.kind) == (Kind::Scalar, Kind::Array) && meant.ty == Type::INT {
                    pointers.insert(proc.vars.name(var).clone());
                }
            }
            if round > 1
                && proc
                    .result
                    .zip(conclusions.result(index))
                    .is_some_and(|(meant, read)| meant != read || round == ROUNDS)
            {
                added |= std::mem::replace(&mut stated.procs[index].result, proc.result).is_none();
            }
        }
        if !added && (round > 1 || is_all_integers) {
            break;
        }
    }
    Needed {
        pointers,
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
        live_out: lists_live_names,
        private,
    }
}

fn declared(info: &VarInfo) -> Declared {
    if info.ty.pointee().is_some() {
        return Declared {
            ty: Some(Type::INT),
            kind: Some(Kind::Scalar),
            points_to_float: true,
            ..Declared::default()
        };
    }
    Declared {
        ty: Some(info.ty),
        kind: (info.kind == Kind::Array).then_some(Kind::Array),
        ..Declared::default()
    }
}

/// For each variable, whether its type starts with it: nothing assigns it, or what does is converted.
fn sources(proc: &Proc) -> Vec<bool> {
    let (mut is_assigned, mut converts) =
        (vec![false; proc.vars.len()], vec![false; proc.vars.len()]);
    for (stmt, dest) in proc
        .code
        .iter()
        .filter_map(|stmt| Some((stmt, stmt.dest?.index())))
    {
        is_assigned[dest] = true;
        converts[dest] |= matches!(stmt.op, Op::Convert | Op::Read) || proc.converts_result(stmt);
    }
    is_assigned
        .into_iter()
        .zip(converts)
        .map(|(is_assigned, converts)| !is_assigned || converts)
        .collect()
}
