//! Two programs, made comparable: they observe the same names, and take the same inputs.

use std::collections::{BTreeMap, BTreeSet};

use tac_ir::{Actual, Assumptions, EntityRef, Kind, Name, Op, Proc, Program, Role, Scope, Stmt, VarInfo, is_temporary};

use crate::symbolic::next_pointer;

/// The most inputs that are tried as pointers.
const MOST_POINTERS: usize = 32;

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
        self.info.iter().flatten().next().expect("some program has it")
    }
}

pub(crate) struct Pair {
    /// BEFORE and AFTER.
    pub programs: [Program; 2],
    /// What either assumes.
    pub assume: Assumptions,
    pub globals: BTreeMap<Name, Global>,
    /// The globals whose first contents BEFORE follows as pointers.
    pub pointers: BTreeSet<Name>,
    /// What those may point into: any global but a temporary or a pointer, or `outside`.
    pub targets: Vec<Name>,
    /// An array that stands for all the memory that the listings do not name.
    pub outside: Name,
    /// The most subscripts that a cell has.
    pub rank: usize,
    /// Whether `tac-run` has to be told the live names, to show what is compared here.
    pub changes_live_out: bool,
}

impl Pair {
    /// Both programs have a main.
    pub(crate) fn new(before: &Program, after: &Program) -> Self {
        let copy = |program: &Program| Program {
            header: program.header.clone(),
            procs: program.procs.clone(),
            steps: Vec::new(),
        };
        let (one, other) = (before.header.assume, after.header.assume);
        let assume = Assumptions {
            no_overflow: one.no_overflow || other.no_overflow,
            fast_math: one.fast_math || other.fast_math,
            ..one
        };
        let mut pair = Self {
            programs: [copy(before), copy(after)],
            assume,
            globals: BTreeMap::new(),
            pointers: BTreeSet::new(),
            targets: Vec::new(),
            outside: Name::default(),
            rank: 1,
            changes_live_out: false,
        };
        let mut rank = 1;
        pair.visit(&mut |_, stmt| rank = rank.max(most_subscripts(stmt)));
        pair.rank = rank;
        pair.align();
        let names = (1..).map(|serial| Name::from(format!("memory{}", "_".repeat(serial - 1))));
        pair.outside = { names }.find(|name| !pair.globals.contains_key(name)).expect("the names never end");
        let follows_pointers =
            before.procs.iter().flat_map(|proc| proc.code.iter().map(move |stmt| (proc, stmt))).any(|(proc, stmt)| {
                stmt.op == Op::Call
                    || stmt
                        .cell()
                        .and_then(|cell| cell[0].var())
                        .is_some_and(|base| proc.vars[base].kind != Kind::Array)
            });
        while follows_pointers
            && before.header.main_is_global()
            && pair.pointers.len() < MOST_POINTERS
            && let Some(pointer) = next_pointer(&pair)
        {
            pair.add_pointer(pointer);
        }
        pair.changes_live_out = before.header.live_out_given
            || [before, after].iter().any(|program| program.header.live_out != *pair.live_out());
        pair
    }

    pub(crate) fn live_out(&self) -> &BTreeSet<Name> {
        &self.programs[0].header.live_out
    }

    pub(crate) fn object_number(&self, name: &Name) -> i64 {
        self.globals[name].number
    }

    /// Visits every statement of both programs, those of thunks too.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Proc, &'a Stmt)) {
        for proc in self.programs.iter().flat_map(|program| &program.procs) {
            proc.code.iter().for_each(|stmt| stmt.visit(&mut |stmt| visit(proc, stmt)));
        }
    }

    fn add_pointer(&mut self, pointer: Name) {
        if self.pointers.is_empty() {
            let header = &mut self.programs[0].header;
            header.globals.declare(
                self.outside.clone(),
                VarInfo { kind: Kind::Array, scope: Scope::Global, ..VarInfo::default() },
            );
            if !header.live_out.is_empty() && !header.live_out_given {
                header.live_out.insert(self.outside.clone());
            }
        }
        self.pointers.insert(pointer);
        let is_target = |(name, info): &(&Name, &VarInfo)| match info.kind {
            Kind::Scalar => {
                !is_temporary(name) && !self.pointers.contains(*name) && !matches!(info.scope, Scope::Param(_))
            }
            kind => kind == Kind::Array,
        };
        self.targets = globals(&self.programs[0]).into_iter().filter(is_target).map(|(name, _)| name.clone()).collect();
        self.align();
    }

    /// Gives AFTER the live names of BEFORE, and those that it has lost but that still matter.
    fn align(&mut self) {
        let [before, after] = &mut self.programs;
        after.header.live_out = before.header.live_out.clone();
        let (known, kept) = (globals(before), globals(after).into_keys().cloned().collect::<BTreeSet<_>>());
        for name in before.header.live_out.iter().chain(&self.targets).filter(|name| !kept.contains(*name)) {
            let info = known.get(name).copied().cloned().unwrap_or_default();
            after.header.globals.declare(name.clone(), VarInfo { scope: Scope::Global, ..info });
        }
        self.globals.clear();
        for (side, program) in self.programs.iter().enumerate() {
            for name in &program.header.live_out {
                self.globals.entry(name.clone()).or_default().info[side] = Some(VarInfo::default());
            }
            for (name, info) in globals(program) {
                self.globals.entry(name.clone()).or_default().info[side] = Some(info.clone());
            }
            for proc in &program.procs {
                let taken = addresses_taken(proc);
                for var in proc.vars.iter().filter(|&var| taken[var.index()] && is_global(program, proc, var)) {
                    self.globals.entry(proc.vars.name(var).clone()).or_default().in_memory = true;
                }
            }
        }
        self.targets.iter().for_each(|name| self.globals.entry(name.clone()).or_default().in_memory = true);
        self.globals.values_mut().zip(1..).for_each(|(global, number)| global.number = number);
    }
}

pub(crate) fn is_global(program: &Program, proc: &Proc, var: tac_ir::Var) -> bool {
    proc.vars[var].scope == Scope::Global || (proc.is_main() && program.header.main_is_global())
}

fn globals(program: &Program) -> BTreeMap<&Name, &VarInfo> {
    let main = program.main().filter(|_| program.header.main_is_global());
    let tables = [&program.header.globals].into_iter().chain(main.map(|main| &main.vars));
    tables.flat_map(|vars| vars.iter().map(|var| (vars.name(var), &vars[var]))).collect()
}

fn most_subscripts(stmt: &Stmt) -> usize {
    let cells = stmt.actuals().map(|actual| match actual {
        Actual::Cell(cell) => cell.len(),
        Actual::Thunk(thunk) => thunk.result.len(),
        Actual::Value(_) | Actual::Variable(_) => 1,
    });
    let own = if stmt.op == Op::Addr { stmt.args.len() } else { stmt.cell().map_or(1, <[_]>::len) };
    cells.fold(own, usize::max) - 1
}

/// For each variable, whether a statement wants its location.
pub(crate) fn addresses_taken(proc: &Proc) -> Vec<bool> {
    let mut taken = vec![false; proc.vars.len()];
    let mut note = |stmt: &Stmt| {
        for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
            arg.var().into_iter().for_each(|var| taken[var.index()] |= role == Role::Location);
        }
    };
    proc.code.iter().for_each(|stmt| stmt.visit(&mut note));
    taken
}
