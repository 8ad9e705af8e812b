//! What a call may do: a summary of each procedure, built bottom-up over the call graph.
//!
//! *Memory* here is all that a pointer may reach: every variable and array whose address is taken, and Bril's heap.

use smallvec::SmallVec;
use tac_ir::{EntityRef, Header, Mode, Op, Operand, Proc, Program, Scope, Stmt, Var};

use crate::CallGraph;
use crate::escapes::{Addresses, is_pointer};

/// A set of globals, by their handles in [`Header::globals`].
///
/// It stays short or else stands for all of them, so that no call has to be handled global by global.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Globals {
    all: bool,
    few: SmallVec<[Var; 4]>,
}

impl Globals {
    const MOST: usize = 16;
    const ALL: Self = Self {
        all: true,
        few: SmallVec::new_const(),
    };

    /// The members, unless the set stands for all globals.
    pub fn few(&self) -> Option<&[Var]> {
        (!self.all).then_some(&self.few)
    }

    /// Whether it may hold this global.
    pub fn contains(&self, global: Var) -> bool {
        self.all || self.few.contains(&global)
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        !self.all && self.few.is_empty()
    }

    fn insert(&mut self, global: Var) {
        if self.few.len() == Self::MOST && !self.contains(global) {
            *self = Self::ALL;
        } else if !self.contains(global) {
            self.few.push(global);
        }
    }

    fn add(&mut self, other: &Self) {
        match other.few() {
            Some(few) => few.iter().for_each(|&global| self.insert(global)),
            None => *self = Self::ALL,
        }
    }
}

/// What running a procedure may do, that its caller can tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The globals that it may read by name.
    pub reads: Globals,
    /// The globals that it may write by name.
    pub writes: Globals,
    /// It may read memory.
    pub reads_memory: bool,
    /// It may write, allocate or free memory.
    pub writes_memory: bool,
    /// It may read input, print, cause an event or halt.
    pub io: bool,
    /// It may trap.
    pub may_trap: bool,
    /// It may never return.
    pub may_loop: bool,
}

/// A thunk is any code at all.
static ANYTHING: Summary = Summary {
    reads: Globals::ALL,
    writes: Globals::ALL,
    reads_memory: true,
    writes_memory: true,
    io: true,
    may_trap: true,
    may_loop: true,
};

impl Summary {
    /// Code that is not in the listing may touch every global, and whatever has had its address handed out. If it is
    /// isolated, it touches only what its arguments point to.
    fn of_missing_code(is_isolated: bool, has_argument: bool) -> Self {
        let globals = if is_isolated {
            Globals::default()
        } else {
            Globals::ALL
        };
        let touches_memory = has_argument || !is_isolated;
        Self {
            reads: globals.clone(),
            writes: globals,
            reads_memory: touches_memory,
            writes_memory: touches_memory,
            io: true,
            ..Self::default()
        }
    }

    /// Whether it changes nothing, so that only its result matters, and that it returns.
    pub fn changes_nothing(&self) -> bool {
        self.writes.is_empty() && !self.writes_memory && !self.io
    }

    fn add(&mut self, other: &Self) {
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
        self.reads_memory |= other.reads_memory;
        self.writes_memory |= other.writes_memory;
        self.io |= other.io;
        self.may_trap |= other.may_trap;
        self.may_loop |= other.may_loop;
    }
}

/// The summaries of a program's procedures. They stay true while passes change the procedures one by one.
#[derive(Clone, Debug)]
pub struct Effects {
    calls: CallGraph,
    summaries: Vec<Summary>,
    /// What missing code may do, without and with an argument that may be an address.
    missing_code: [Summary; 2],
    is_read: Vec<bool>,
    /// For each global, whether any code but main's may touch it by name.
    is_shared: Vec<bool>,
    pub(crate) addresses: Addresses,
}

impl Effects {
    /// Summarises every procedure.
    pub fn new(program: &Program) -> Self {
        let calls = CallGraph::new(program);
        // A procedure that is handed to missing code is part of what it is given, and may touch any global.
        let may_call_back = (0..program.procs.len()).any(|proc| calls.is_passed_as_value(proc));
        let is_isolated = program.header.assume.isolated_calls && !may_call_back;
        let sees_globals = calls.has_missing_code() && !is_isolated;
        let mut effects = Self {
            summaries: vec![Summary::default(); program.procs.len()],
            missing_code: [false, true]
                .map(|has_argument| Summary::of_missing_code(is_isolated, has_argument)),
            is_read: vec![sees_globals; program.header.globals.len()],
            is_shared: vec![sees_globals; program.header.globals.len()],
            addresses: Addresses::new(program, &calls),
            calls,
        };
        // The procedures of a recursive group share one summary, which spares an iteration to a fixed point.
        for group in effects.calls.bottom_up().to_vec() {
            let mut summary = Summary {
                may_loop: effects.calls.is_recursive(group[0]),
                ..Summary::default()
            };
            group.iter().for_each(|&proc| {
                effects.add_body(&program.header, &program.procs[proc], &mut summary)
            });
            group
                .iter()
                .for_each(|&proc| effects.summaries[proc] = summary.clone());
        }
        effects
    }

    fn add_body(&mut self, header: &Header, proc: &Proc, summary: &mut Summary) {
        let global = |var| {
            (proc.vars[var].scope == Scope::Global)
                .then(|| header.globals.get(proc.vars.name(var)))?
        };
        let globals: Vec<_> = proc.vars.iter().map(global).collect();
        let is_shared: Vec<_> = proc
            .vars
            .iter()
            .map(|var| globals[var.index()].is_some() || is_by(Mode::Ref, proc, var))
            .collect();
        if !proc.is_main() {
            for global in globals.iter().flatten() {
                self.is_shared[global.index()] = true;
            }
        }
        // Any Bril variable may be unset.
        summary.may_trap |= header.meaning().unset_variables_trap;
        for (at, stmt) in proc.code.iter().enumerate() {
            if let Some(hidden) = self.hidden(proc, stmt) {
                summary.add(hidden);
            }
            let through_pointer = stmt.cell().is_some_and(|cell| is_pointer(proc, cell[0]));
            let array = stmt
                .args
                .first()
                .and_then(|base| base.var())
                .filter(|_| stmt.op == Op::Store && !through_pointer);
            let reads = stmt
                .uses()
                .skip(array.is_some().into())
                .map(|var| (var, false));
            for (var, writes) in reads
                .chain(stmt.defs().chain(array).map(|var| (var, true)))
                .filter(|(var, _)| is_shared[var.index()])
            {
                let global = globals[var.index()];
                let (names, memory) = match writes {
                    true => (&mut summary.writes, &mut summary.writes_memory),
                    false => (&mut summary.reads, &mut summary.reads_memory),
                };
                *memory |= global.is_none_or(|global| self.addresses.of_global(global));
                if let Some(global) = global {
                    names.insert(global);
                    self.is_read[global.index()] |= !writes;
                }
            }
            summary.reads_memory |= through_pointer && stmt.op == Op::Load;
            summary.writes_memory |= (through_pointer && stmt.op == Op::Store)
                || matches!(stmt.op, Op::Alloc | Op::Free);
            summary.io |= matches!(stmt.op, Op::Read | Op::Print | Op::Halt);
            summary.may_trap |= may_trap(proc, stmt);
            summary.may_loop |= stmt
                .labels()
                .any(|label| proc.labels.position(label).is_some_and(|to| to <= at));
            if stmt.op == Op::Halt {
                // The live names are looked at there and then.
                (summary.reads, summary.reads_memory) = (Globals::ALL, true);
            }
        }
    }

    /// The call graph that the summaries were built on.
    pub fn calls(&self) -> &CallGraph {
        &self.calls
    }

    /// The summary of a procedure, by its index.
    pub fn summary(&self, proc: usize) -> &Summary {
        &self.summaries[proc]
    }

    /// Whether any code but main's may read or change a global by name.
    pub(crate) fn is_shared(&self, global: Var) -> bool {
        self.is_shared[global.index()]
    }

    /// Whether any code may read a global by name.
    pub fn is_read(&self, global: Var) -> bool {
        self.is_read[global.index()]
    }

    /// What other code may do while a statement runs: a callee, or the thunk behind a formal by name.
    #[inline]
    pub fn hidden(&self, proc: &Proc, stmt: &Stmt) -> Option<&Summary> {
        if self.addresses.by_name && runs_thunks(proc, stmt) {
            return Some(&ANYTHING);
        }
        Some(match self.calls.find(stmt.callee()?) {
            Some(callee) => &self.summaries[callee],
            None => &self.missing_code[usize::from(stmt.uses().next().is_some())],
        })
    }

    /// Whether a statement may evaluate an argument by name, which can change its other operands as it reads them.
    #[inline]
    pub fn is_volatile(&self, proc: &Proc, stmt: &Stmt) -> bool {
        self.addresses.by_name && runs_thunks(proc, stmt)
    }

    /// Whether any procedure has a formal by name.
    pub fn passes_by_name(&self) -> bool {
        self.addresses.by_name
    }

    /// Whether a statement may trap or never end, given that its operands are set.
    pub fn may_fail(&self, proc: &Proc, stmt: &Stmt) -> bool {
        may_trap(proc, stmt)
            || self
                .hidden(proc, stmt)
                .is_some_and(|hidden| hidden.may_trap || hidden.may_loop)
    }

    /// Whether everything that a pointer can reach holds integers, so that a store through one converts no integer.
    pub fn memory_is_integral(&self) -> bool {
        !self.addresses.of_floats
    }
}

fn is_by(mode: Mode, proc: &Proc, var: Var) -> bool {
    proc.vars[var].scope == Scope::Param(mode)
}

fn runs_thunks(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.thunks().next().is_some() || stmt.vars().any(|var| is_by(Mode::Name, proc, var))
}

/// Whether a statement itself may trap, leaving aside what it calls.
fn may_trap(proc: &Proc, stmt: &Stmt) -> bool {
    match (stmt.op, &stmt.args[..]) {
        (Op::Div | Op::Rem, &[_, Operand::Int(divisor)]) if divisor != 0 => false,
        (Op::Pow, &[_, Operand::Int(0..)]) => false,
        (Op::Load | Op::Store, &[base, ..]) | (Op::Addr, &[base, _, ..]) => is_pointer(proc, base),
        (Op::Call, _) => stmt.actuals().any(
            |actual| matches!(actual, tac_ir::Actual::Cell(&[base, ..]) if is_pointer(proc, base)),
        ),
        (op, _) => op.may_trap(stmt.ty),
    }
}
