//! Two programs, made comparable: they observe the same names, and take the same inputs.

use std::collections::{BTreeMap, BTreeSet};

use tac_ir::{
    Actual, Assumptions, EntityRef, Kind, Name, Op, Proc, Program, Role, Scope, Stmt, Type,
    VarInfo, is_temporary_or_register,
};
use tac_run::Reach;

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
        self.info
            .iter()
            .flatten()
            .next()
            .expect("some program has it")
    }
}

pub(crate) struct Pair {
    /// BEFORE and AFTER.
    pub programs: [Program; 2],
    /// What BEFORE assumes.
    pub assume: Assumptions,
    /// What AFTER says that it assumes, which counts for nothing.
    pub claimed: Assumptions,
    /// The undefined procedures, bare statements and dots of both, in order.
    pub missing: Vec<Name>,
    /// The names that those can read and change without being given them. BEFORE decides that for both.
    pub exposed: BTreeSet<Name>,
    /// Whether `tac-run` has to be told those names, to treat AFTER as it is treated here.
    pub changes_exposed: bool,
    pub globals: BTreeMap<Name, Global>,
    /// The globals, and the [results](result_of) of undefined procedures, that BEFORE follows as pointers though it
    /// did not make them.
    pub pointers: BTreeSet<Name>,
    /// What those may point into: any global but a temporary, a register or a pointer, or `outside`.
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
        let mut pair = Self {
            programs: [copy(before), copy(after)],
            assume: before.header.assume,
            claimed: after.header.assume,
            missing: BTreeSet::from_iter([before, after].into_iter().flat_map(missing_code))
                .into_iter()
                .collect(),
            exposed: BTreeSet::new(),
            changes_exposed: Reach::of(before).exposed() != Reach::of(after).exposed(),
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
        pair.outside = { names }
            .find(|name| !pair.globals.contains_key(name))
            .expect("the names never end");
        let follows_pointers = before
            .procs
            .iter()
            .flat_map(|proc| proc.code.iter().map(move |stmt| (proc, stmt)))
            .any(|(proc, stmt)| {
                stmt.op == Op::Call
                    || stmt
                        .cell()
                        .and_then(|cell| cell[0].var())
                        .is_some_and(|base| proc.vars[base].kind != Kind::Array)
            });
        while follows_pointers
            && before.header.meaning().main_is_top_level
            && pair.pointers.len() < MOST_POINTERS
            && let Some(pointer) = next_pointer(&pair)
        {
            pair.add_pointer(pointer);
        }
        pair.changes_live_out = before.header.live_out_given
            || [before, after]
                .iter()
                .any(|program| program.header.live_out != *pair.live_out());
        pair
    }

    pub(crate) fn live_out(&self) -> &BTreeSet<Name> {
        &self.programs[0].header.live_out
    }

    pub(crate) fn object_number(&self, name: &Name) -> i64 {
        self.globals[name].number
    }

    pub(crate) fn object_name(&self, number: i64) -> Option<&Name> {
        self.globals
            .iter()
            .find(|(_, global)| global.number == number)
            .map(|(name, _)| name)
    }

    /// The numbers of the objects that a name may point into, without BEFORE having made it do so.
    pub(crate) fn targets_of(&self, name: &Name) -> Vec<i64> {
        if !self.pointers.contains(name) {
            return Vec::new();
        }
        let targets = self
            .targets
            .iter()
            .filter(|target| self.may_point_to(name, target));
        targets.map(|target| self.object_number(target)).collect()
    }

    /// An input that is declared as `float *p` points only to floats.
    pub(crate) fn may_point_to(&self, pointer: &Name, target: &Name) -> bool {
        let type_of = |name: &Name| self.globals.get(name).map(|global| global.info().ty);
        type_of(pointer) != Some(Type::FLOAT_POINTER) || type_of(target) == Some(Type::FLOAT)
    }

    /// What the missing code of both programs can reach, if there is any.
    pub(crate) fn reach(&self) -> Option<Reach> {
        (!self.missing.is_empty()).then(|| Reach::of(&self.programs[0]))
    }

    /// Visits every statement of both programs, those of thunks too.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Proc, &'a Stmt)) {
        for proc in self.programs.iter().flat_map(|program| &program.procs) {
            proc.code
                .iter()
                .for_each(|stmt| stmt.visit(&mut |stmt| visit(proc, stmt)));
        }
    }

    fn add_pointer(&mut self, pointer: Name) {
        if self.pointers.is_empty() {
            let wants_floats = globals(&self.programs[0])
                .into_iter()
                .any(|(_, info)| info.ty == Type::FLOAT_POINTER);
            let ty = if wants_floats { Type::FLOAT } else { Type::INT };
            let header = &mut self.programs[0].header;
            header.globals.declare(
                self.outside.clone(),
                VarInfo {
                    ty,
                    kind: Kind::Array,
                    scope: Scope::Global,
                    ..VarInfo::default()
                },
            );
            if !header.live_out.is_empty() && !header.live_out_given {
                header.live_out.insert(self.outside.clone());
            }
        }
        self.pointers.insert(pointer);
        // An input that pointed to a name of main's own would hand it to missing code, from which it is safe.
        let reach = self.reach().filter(|reach| !reach.is_isolated);
        let is_hidden = |name: &Name| {
            reach
                .as_ref()
                .is_some_and(|reach| reach.names.get(name).is_none())
        };
        let is_target = |(name, info): &(&Name, &VarInfo)| match info.kind {
            _ if is_hidden(name) => false,
            Kind::Scalar => {
                !is_temporary_or_register(name)
                    && !self.pointers.contains(*name)
                    && !matches!(info.scope, Scope::Param(_))
            }
            kind => kind == Kind::Array,
        };
        self.targets = globals(&self.programs[0])
            .into_iter()
            .filter(is_target)
            .map(|(name, _)| name.clone())
            .collect();
        self.align();
    }

    /// Gives AFTER the live names of BEFORE, and those that it has lost but that still matter.
    fn align(&mut self) {
        let reach = self.reach().unwrap_or_default();
        self.exposed = reach.exposed().into_iter().cloned().collect();
        let [before, after] = &mut self.programs;
        after.header.live_out = before.header.live_out.clone();
        let (known, kept) = (
            globals(before),
            globals(after).into_keys().cloned().collect::<BTreeSet<_>>(),
        );
        for name in before
            .header
            .live_out
            .iter()
            .chain(&self.targets)
            .chain(&self.exposed)
            .filter(|name| !kept.contains(*name))
        {
            let info = known.get(name).copied().cloned().unwrap_or_default();
            after.header.globals.declare(
                name.clone(),
                VarInfo {
                    scope: Scope::Global,
                    ..info
                },
            );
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
                for var in proc
                    .vars
                    .iter()
                    .filter(|&var| taken[var.index()] && is_global(program, proc, var))
                {
                    self.globals
                        .entry(proc.vars.name(var).clone())
                        .or_default()
                        .in_memory = true;
                }
            }
        }
        self.targets
            .iter()
            .for_each(|name| self.globals.entry(name.clone()).or_default().in_memory = true);
        self.globals
            .values_mut()
            .zip(1..)
            .for_each(|(global, number)| global.number = number);
    }
}

/// How the result of an undefined procedure is named among the pointers.
pub(crate) fn result_of(callee: &str) -> Name {
    format!("{callee}()").into()
}

fn missing_code(program: &Program) -> Vec<Name> {
    let defined: BTreeSet<_> = program.procs.iter().map(|proc| &proc.name).collect();
    let mut missing = Vec::new();
    for stmt in program.procs.iter().flat_map(|proc| &proc.code) {
        stmt.visit(&mut |stmt| {
            missing.extend(
                stmt.callee()
                    .filter(|callee| !defined.contains(callee))
                    .cloned(),
            )
        });
    }
    missing
}

pub(crate) fn is_global(program: &Program, proc: &Proc, var: tac_ir::Var) -> bool {
    proc.vars[var].scope == Scope::Global
        || (proc.is_main() && program.header.meaning().main_is_top_level)
}

fn globals(program: &Program) -> BTreeMap<&Name, &VarInfo> {
    let main = program
        .main()
        .filter(|_| program.header.meaning().main_is_top_level);
    let tables = [&program.header.globals]
        .into_iter()
        .chain(main.map(|main| &main.vars));
    tables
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
    cells.fold(own, usize::max) - 1
}

/// For each variable, whether a statement wants its location.
pub(crate) fn addresses_taken(proc: &Proc) -> Vec<bool> {
    let mut taken = vec![false; proc.vars.len()];
    let mut note = |stmt: &Stmt| {
        for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
            arg.var()
                .into_iter()
                .for_each(|var| taken[var.index()] |= role == Role::Location);
        }
    };
    proc.code.iter().for_each(|stmt| stmt.visit(&mut note));
    taken
}
