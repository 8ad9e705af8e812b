//! Two programs, made comparable: they observe the same names, and take the same inputs.
//!
//! If BEFORE is `x = a; y = b` and AFTER is `x = a`, then AFTER is given a `y`, so that the two can be compared.
//! `targets` says where the inputs that are pointers may lead.

mod targets;

use std::collections::{BTreeMap, BTreeSet};

use tac_ir::{
    Actual, Assumptions, EntityRef, Name, Op, Proc, Program, Scope, Stmt, Type, Var, VarInfo,
    addressed_procedures,
};
use tac_run::Reach;

use crate::guards::Domain;
use crate::procedures::Subject;
use crate::symbolic::FIRST_SYMBOL;

/// The two sides, as indices into all that there are two of.
pub(crate) const BEFORE: usize = 0;
pub(crate) const AFTER: usize = 1;
/// What a report calls them, in its text and in its JSON.
pub(crate) const SIDE_NAMES: [&str; 2] = ["BEFORE", "AFTER"];
pub(crate) const SIDE_KEYS: [&str; 2] = ["before", "after"];

/// A name whose first contents are part of the input.
#[derive(Debug, Default)]
pub(crate) struct Global {
    /// What it is in each program that has it.
    pub info: [Option<VarInfo>; 2],
    /// Whether an address may lead to it in either program.
    pub in_memory: bool,
    /// Its place in the order of names, from 1.
    number: i64,
}

impl Global {
    /// What it is in the first program that has it.
    pub(crate) fn info(&self) -> &VarInfo {
        self.info
            .iter()
            .flatten()
            .next()
            .expect("some program has it")
    }
}

pub(crate) struct Pair {
    /// BEFORE, with the guards of `--assume` in it, and AFTER.
    pub programs: [Program; 2],
    /// What `--assume` says, if it is given.
    pub domain: Option<Domain>,
    /// The procedure that main only calls, if it is one that is compared.
    pub subject: Option<Subject>,
    /// What BEFORE assumes.
    pub assume: Assumptions,
    /// What AFTER says that it assumes, which counts for nothing.
    pub claimed: Assumptions,
    /// The undefined procedures, bare statements and dots of both, in order.
    pub missing: Vec<Name>,
    /// The procedures and tables whose addresses either takes, in order.
    pub symbols: Vec<Name>,
    /// The names that missing code can read and change without being given them. BEFORE decides that for both.
    pub exposed: BTreeSet<Name>,
    /// Whether `tac-run` has to be told those names, to treat AFTER as it is treated here.
    pub changes_exposed: bool,
    pub globals: BTreeMap<Name, Global>,
    /// The globals, and the [results](result_of) of undefined procedures, that BEFORE follows as pointers though it
    /// did not make them.
    pub pointers: BTreeSet<Name>,
    /// Whether some other input may be a pointer too, though no run has followed it.
    pub may_lack_a_pointer: bool,
    /// Whether one of them was chosen from a sum such as `a + i`, where another input could be the pointer.
    pub has_guessed_a_pointer: bool,
    /// What those may point into: any global but a temporary, a register or a pointer, or `outside`.
    pub targets: Vec<Name>,
    /// An array that stands for all the memory that the listings do not name.
    pub outside: Name,
    /// A second one, for a procedure's arrays of integers where `outside` holds floats.
    outside_integers: Option<Name>,
    /// The most subscripts that a cell has.
    pub rank: usize,
    /// Whether `tac-run` has to be told the live names, to show what is compared here.
    pub changes_live_out: bool,
    /// Whether either program reads from the input.
    reads: bool,
}

impl Pair {
    /// Both programs have a main.
    pub(crate) fn new(before: &Program, after: &Program) -> Self {
        let mut missing = missing_code(before);
        missing.extend(missing_code(after));
        let mut pair = Self {
            programs: [before, after].map(without_steps),
            domain: None,
            subject: None,
            assume: before.header.assume,
            claimed: after.header.assume,
            missing: missing.into_iter().collect(),
            symbols: (&symbols(before) | &symbols(after)).into_iter().collect(),
            exposed: BTreeSet::new(),
            changes_exposed: Reach::of(before).exposed() != Reach::of(after).exposed(),
            globals: BTreeMap::new(),
            pointers: BTreeSet::new(),
            may_lack_a_pointer: false,
            has_guessed_a_pointer: false,
            targets: Vec::new(),
            outside: Name::default(),
            outside_integers: None,
            rank: 1,
            changes_live_out: before.header.live_out_given
                || after.header.live_out != before.header.live_out,
            reads: false,
        };
        let mut rank = 1;
        pair.visit(&mut |_, stmt| rank = rank.max(most_subscripts(stmt)));
        pair.rank = rank;
        let mut reads = false;
        pair.visit(&mut |_, stmt| reads |= matches!(stmt.op, Op::Read | Op::ReadLine));
        pair.reads = reads;
        pair.align();
        pair.outside = pair.unused_name("memory");
        pair
    }

    fn unused_name(&self, stem: &str) -> Name {
        let mut name = String::from(stem);
        while self.globals.contains_key(name.as_str()) {
            name.push('_');
        }
        name.into()
    }

    /// A program as the user wrote it, without guards.
    pub(crate) fn stated(&self, side: usize) -> &Program {
        match &self.domain {
            Some(domain) if side == BEFORE => &domain.unguarded,
            _ => &self.programs[side],
        }
    }

    /// The types of main's parameters, which take the first values of the input.
    pub(crate) fn parameter_types(&self) -> Vec<Type> {
        let main = self.programs[BEFORE].main().expect("it can be run");
        main.params
            .iter()
            .map(|&param| main.vars[param].ty)
            .collect()
    }

    /// Whether it matters how much of the input is read, as it does to the caller of a procedure.
    pub(crate) fn compares_reading(&self) -> bool {
        self.subject.is_some() && self.reads
    }

    pub(crate) fn live_out(&self) -> &BTreeSet<Name> {
        &self.programs[BEFORE].header.live_out
    }

    pub(crate) fn object_number(&self, name: &Name) -> i64 {
        self.globals[name].number
    }

    /// The number of the object that stands for a procedure or a table.
    pub(crate) fn symbol_number(&self, name: &Name) -> i64 {
        let index = self
            .symbols
            .binary_search(name)
            .expect("all symbols are listed");
        FIRST_SYMBOL + index as i64
    }

    pub(crate) fn symbol_name(&self, number: i64) -> Option<&Name> {
        self.symbols
            .get(usize::try_from(number - FIRST_SYMBOL).ok()?)
    }

    pub(crate) fn object_name(&self, number: i64) -> Option<&Name> {
        self.globals
            .iter()
            .find(|(_, global)| global.number == number)
            .map(|(name, _)| name)
    }

    /// What the missing code of both programs can reach, if there is any.
    pub(crate) fn reach(&self) -> Option<Reach> {
        if self.missing.is_empty() {
            return None;
        }
        Some(Reach::of(&self.programs[BEFORE]))
    }

    /// Visits every statement of both programs, those of thunks too.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Proc, &'a Stmt)) {
        for proc in self.programs.iter().flat_map(|program| &program.procs) {
            for stmt in &proc.code {
                stmt.visit(&mut |stmt| visit(proc, stmt));
            }
        }
    }

    /// Brings AFTER, and the table of globals, in line with BEFORE.
    fn align(&mut self) {
        let reach = self.reach().unwrap_or_default();
        self.exposed = reach.exposed().into_iter().cloned().collect();
        self.restore_lost_names();
        self.list_globals();
    }

    /// Gives AFTER the live names of BEFORE, and declares those that it has lost but that still matter.
    fn restore_lost_names(&mut self) {
        let [before, after] = &mut self.programs;
        after.header.live_out = before.header.live_out.clone();
        let originals = globals(before);
        let kept: BTreeSet<Name> = globals(after).into_keys().cloned().collect();
        let needed = before
            .header
            .live_out
            .iter()
            .chain(&self.targets)
            .chain(&self.exposed);
        for name in needed.filter(|name| !kept.contains(*name)) {
            let mut info = originals.get(name).copied().cloned().unwrap_or_default();
            info.scope = Scope::Global;
            after.header.globals.declare(name.clone(), info);
        }
    }

    fn list_globals(&mut self) {
        let mut table = BTreeMap::<Name, Global>::new();
        for (side, program) in self.programs.iter().enumerate() {
            for name in &program.header.live_out {
                table.entry(name.clone()).or_default().info[side] = Some(VarInfo::default());
            }
            for (name, info) in globals(program) {
                table.entry(name.clone()).or_default().info[side] = Some(info.clone());
            }
            for name in addressed_globals(program) {
                table.entry(name.clone()).or_default().in_memory = true;
            }
        }
        for name in &self.targets {
            table.entry(name.clone()).or_default().in_memory = true;
        }
        for (global, number) in table.values_mut().zip(1..) {
            global.number = number;
        }
        self.globals = table;
    }
}

/// A copy without the record that `--steps` keeps.
fn without_steps(program: &Program) -> Program {
    Program {
        header: program.header.clone(),
        procs: program.procs.clone(),
        steps: Vec::new(),
    }
}

/// The globals whose address the program takes.
fn addressed_globals(program: &Program) -> Vec<&Name> {
    let mut names = Vec::new();
    for proc in &program.procs {
        let taken = proc.addresses_taken();
        for var in proc.vars.iter() {
            if taken[var.index()] && is_global(program, proc, var) {
                names.push(proc.vars.name(var));
            }
        }
    }
    names
}

/// How the result of an undefined procedure is named among the pointers.
pub(crate) fn result_of(callee: &str) -> Name {
    format!("{callee}()").into()
}

fn symbols(program: &Program) -> BTreeSet<Name> {
    let mut symbols: BTreeSet<_> = addressed_procedures(&program.header, &program.procs)
        .into_iter()
        .cloned()
        .collect();
    symbols.extend(program.header.tables.iter().map(|table| table.name.clone()));
    symbols
}

/// What the program calls and does not define.
fn missing_code(program: &Program) -> BTreeSet<Name> {
    let defined: BTreeSet<_> = program.procs.iter().map(|proc| &proc.name).collect();
    let mut missing = BTreeSet::new();
    for stmt in program.procs.iter().flat_map(|proc| &proc.code) {
        stmt.visit(&mut |stmt| {
            if let Some(callee) = stmt.callee()
                && !defined.contains(callee)
                && !stmt.is_indirect()
            {
                missing.insert(callee.clone());
            }
        });
    }
    missing
}

/// Whether a variable outlives its procedure's calls, and is known by name.
pub(crate) fn is_global(program: &Program, proc: &Proc, var: Var) -> bool {
    proc.vars[var].scope == Scope::Global
        || (proc.is_main() && program.header.meaning().main_is_top_level)
}

fn globals(program: &Program) -> BTreeMap<&Name, &VarInfo> {
    let mut tables = vec![&program.header.globals];
    if program.header.meaning().main_is_top_level
        && let Some(main) = program.main()
    {
        tables.push(&main.vars);
    }
    tables
        .into_iter()
        .flat_map(|vars| vars.iter().map(|var| (vars.name(var), &vars[var])))
        .collect()
}

fn most_subscripts(stmt: &Stmt) -> usize {
    let cells = stmt.actuals().map(|actual| match actual {
        Actual::Cell(cell) => cell.len(),
        Actual::Thunk(thunk) => thunk.result.len(),
        Actual::Value(_) | Actual::Variable(_) => 1,
    });
    let own = if stmt.op == Op::Addr {
        stmt.args.len()
    } else {
        stmt.cell().map_or(1, <[_]>::len)
    };
    // The first operand of a cell is its base.
    cells.fold(own, usize::max) - 1
}
