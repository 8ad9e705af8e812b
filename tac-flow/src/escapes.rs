//! Which variables can be read or changed without being named: by a callee, through a pointer, or as a `ref` formal.

use rustc_hash::FxHashMap;
use tac_ir::{
    Actual, EntityRef, Header, Kind, Mode, Op, Operand, Proc, Program, Role, Scope, Stmt, Var,
    Vars, is_temporary_or_register,
};

use crate::unknown_pointers::follows_unknown_pointer;
use crate::{CallGraph, Effects};

/// Whether the base of a cell holds an address, rather than naming an array.
#[inline]
pub(crate) fn is_pointer(proc: &Proc, base: Operand) -> bool {
    base.var()
        .is_none_or(|var| proc.vars[var].kind != Kind::Array)
}

/// Visits the variables and arrays whose addresses a statement takes. A thunk takes those of all that it mentions.
#[inline]
fn addresses_taken(proc: &Proc, stmt: &Stmt, visit: &mut impl FnMut(Var)) {
    let is_array = |var: &Var| proc.vars[*var].kind == Kind::Array;
    match stmt.op {
        Op::Load | Op::Store => stmt.args[1..]
            .iter()
            .filter_map(|arg| arg.var())
            .filter(is_array)
            .for_each(visit),
        Op::Call
            if stmt
                .actuals()
                .any(|actual| matches!(actual, Actual::Thunk(_))) =>
        {
            stmt.visit_vars(visit)
        }
        Op::Call | Op::Addr => {
            let vars = stmt
                .args
                .iter()
                .zip(stmt.roles())
                .filter_map(|(arg, role)| Some((arg.var()?, role)));
            vars.filter(|(var, role)| *role == Role::Location || is_array(var))
                .for_each(|(var, _)| visit(var));
        }
        _ => stmt.uses().filter(is_array).for_each(visit),
    }
}

/// What the whole program does with addresses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Addresses {
    globals: Vec<bool>,
    /// It follows a pointer that is part of its input, and so may reach any object that has a name.
    has_unknown_pointer: bool,
    /// A procedure may halt, which shows main's live names in the middle of a call.
    halts_in_callee: bool,
    pub(crate) of_floats: bool,
    pub(crate) by_name: bool,
}

impl Addresses {
    pub(crate) fn new(program: &Program, calls: &CallGraph) -> Self {
        let header = &program.header;
        // The callers of a library may pass the address of anything.
        let is_library = program.main().is_none();
        let mut found = Self {
            globals: vec![is_library; header.globals.len()],
            of_floats: is_library,
            ..Self::default()
        };
        for proc in &program.procs {
            for &param in &proc.params {
                let formal = &proc.vars[param];
                found.by_name |= formal.scope == Scope::Param(Mode::Name);
                found.of_floats |=
                    formal.scope != Scope::Param(Mode::Value) && formal.ty.is_float();
            }
            for stmt in &proc.code {
                found.halts_in_callee |= stmt.op == Op::Halt && !proc.is_main();
                addresses_taken(proc, stmt, &mut |var| {
                    found.of_floats |= proc.vars[var].ty.is_float();
                    if let Some(global) = header
                        .globals
                        .get(proc.vars.name(var))
                        .filter(|_| proc.vars[var].scope == Scope::Global)
                    {
                        found.globals[global.index()] = true;
                    }
                });
            }
        }
        found.has_unknown_pointer =
            header.meaning().main_is_top_level && follows_unknown_pointer(program, calls);
        if found.has_unknown_pointer {
            for global in header.globals.iter() {
                found.globals[global.index()] |=
                    is_in_reach_of_unknown_pointers(&header.globals, global);
            }
        }
        let has_float_global = || {
            header
                .globals
                .iter()
                .any(|global| header.globals[global].ty.is_float())
        };
        found.of_floats |=
            found.has_unknown_pointer && (program.has_floats() || has_float_global());
        found
    }

    pub(crate) fn of_global(&self, global: Var) -> bool {
        self.globals[global.index()]
    }
}

/// Temporaries and registers have no address, unless the listing takes it.
fn is_in_reach_of_unknown_pointers(vars: &Vars, var: Var) -> bool {
    vars[var].kind != Kind::Register && !is_temporary_or_register(vars.name(var))
}

const GLOBAL: u8 = 1;
const IN_MEMORY: u8 = 2;
const BOUND: u8 = 4;
const LIVE_OUT: u8 = 8;
const TANGLED: u8 = 16;

/// How each variable of one procedure can be reached.
#[derive(Clone, Debug)]
pub struct Escapes {
    flags: Vec<u8>,
    /// From the handles of `Header::globals` to the procedure's own, and back.
    own: FxHashMap<Var, Var>,
    global: FxHashMap<Var, Var>,
}

impl Escapes {
    /// Classifies the variables of a procedure.
    pub fn new(header: &Header, effects: &Effects, proc: &Proc) -> Self {
        let addresses = &effects.addresses;
        let mut found = Self {
            flags: vec![0; proc.vars.len()],
            own: FxHashMap::default(),
            global: FxHashMap::default(),
        };
        let shows_names = proc.is_main() && !header.live_out.is_empty();
        for var in proc.vars.iter() {
            let (name, flags) = (proc.vars.name(var), &mut found.flags[var.index()]);
            match proc.vars[var].scope {
                Scope::Global => {
                    let global = header
                        .globals
                        .get(name)
                        .expect("the verifier finds every global");
                    *flags = if addresses.of_global(global) {
                        IN_MEMORY
                    } else {
                        0
                    };
                    // A global that no other code touches is as good as main's own.
                    if effects.is_shared(global) || !proc.is_main() {
                        found.own.insert(global, var);
                        found.global.insert(var, global);
                        *flags |= GLOBAL;
                    }
                }
                Scope::Param(Mode::Ref | Mode::Name) => *flags = IN_MEMORY | BOUND,
                _ if addresses.has_unknown_pointer
                    && is_in_reach_of_unknown_pointers(&proc.vars, var) =>
                {
                    *flags = IN_MEMORY
                }
                _ => {}
            }
            if shows_names && header.live_out.contains(name) {
                *flags |= LIVE_OUT
                    | if addresses.halts_in_callee {
                        IN_MEMORY
                    } else {
                        0
                    };
            } else if !proc.is_main() && *flags & (GLOBAL | BOUND) != 0 {
                *flags |= LIVE_OUT;
            }
        }
        for stmt in &proc.code {
            addresses_taken(proc, stmt, &mut |var| found.flags[var.index()] |= IN_MEMORY);
        }
        found
    }

    /// Records that the SSA overlay cannot list a variable's uses, so that anything has to be taken to read it.
    pub(crate) fn tangle(&mut self, var: Var) {
        self.flags[var.index()] |= TANGLED;
    }

    /// Whether only the statements that name it can read or change it, and the overlay lists them all.
    #[inline]
    pub fn is_private(&self, var: Var) -> bool {
        self.flags[var.index()] & (GLOBAL | IN_MEMORY | TANGLED) == 0
    }

    /// Whether a pointer may reach it.
    #[inline]
    pub fn in_memory(&self, var: Var) -> bool {
        self.flags[var.index()] & IN_MEMORY != 0
    }

    /// Whether it is a formal by `ref` or `name`, and so another name for something in memory.
    #[inline]
    pub fn is_bound(&self, var: Var) -> bool {
        self.flags[var.index()] & BOUND != 0
    }

    /// Whether it matters what it holds when the procedure ends.
    #[inline]
    pub fn is_live_out(&self, var: Var) -> bool {
        self.flags[var.index()] & LIVE_OUT != 0
    }

    #[inline]
    pub(crate) fn is_global(&self, var: Var) -> bool {
        self.flags[var.index()] & GLOBAL != 0
    }

    /// Its handle in [`Header::globals`], if it is a global.
    #[inline]
    pub fn global(&self, var: Var) -> Option<Var> {
        self.is_global(var).then(|| self.global[&var])
    }

    /// The procedure's own handle for a global, if it mentions that global.
    pub fn own(&self, global: Var) -> Option<Var> {
        self.own.get(&global).copied()
    }

    /// Whether a statement may read a variable, or an array's cells, without naming it.
    pub fn may_read(&self, effects: &Effects, proc: &Proc, stmt: &Stmt, var: Var) -> bool {
        if self.flags[var.index()] & TANGLED != 0 {
            return true;
        }
        let hidden = effects.hidden(proc, stmt);
        let cell = stmt.cell().filter(|_| stmt.op == Op::Load);
        let named = stmt
            .uses()
            .filter(|&used| stmt.op != Op::Store || is_pointer(proc, used.into()));
        self.global(var)
            .zip(hidden)
            .is_some_and(|(global, hidden)| hidden.reads.contains(global))
            || self.in_memory(var)
                && (hidden.is_some_and(|hidden| hidden.reads_memory)
                    || self.reaches(proc, cell, named, var))
    }

    /// Whether a statement may change a variable, or an array's cells, without naming it.
    pub fn may_write(&self, effects: &Effects, proc: &Proc, stmt: &Stmt, var: Var) -> bool {
        let hidden = effects.hidden(proc, stmt);
        let cell = stmt.cell().filter(|_| stmt.op == Op::Store);
        let named = stmt.defs().chain(
            cell.and_then(|cell| cell[0].var())
                .filter(|&base| !is_pointer(proc, base.into())),
        );
        self.global(var)
            .zip(hidden)
            .is_some_and(|(global, hidden)| hidden.writes.contains(global))
            || self.in_memory(var)
                && (hidden.is_some_and(|hidden| hidden.writes_memory)
                    || self.reaches(proc, cell, named, var))
    }

    /// Whether touching a cell, or these variables, may touch a variable that is in memory.
    fn reaches(
        &self,
        proc: &Proc,
        cell: Option<&[Operand]>,
        mut named: impl Iterator<Item = Var>,
        var: Var,
    ) -> bool {
        cell.is_some_and(|cell| is_pointer(proc, cell[0]))
            || named.any(|other| {
                other != var
                    && self.in_memory(other)
                    && (self.is_bound(other) || self.is_bound(var))
            })
    }
}
