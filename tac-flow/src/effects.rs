//! What a call may do: a summary of each procedure, built bottom-up over the call graph.
//!
//! *Memory* here is all that a pointer may reach: every variable and array whose address is taken, and the heap.

use smallvec::SmallVec;
use tac_ir::{
    Actual, EntityRef, Header, Meaning, Mode, Op, Operand, Proc, Program, Scope, Stmt, Type, Value,
    Var,
};

use crate::CallGraph;
use crate::addresses::{Addresses, Outside, as_global};
use crate::pointers::{goes_through_pointer, is_pointer, stored_array, written_by_name};
use crate::points_to::Heap;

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

    /// Whether the two may have a member in common.
    pub fn meets(&self, other: &Self) -> bool {
        match self.few() {
            Some(few) => few.iter().any(|&global| other.contains(global)),
            None => !other.is_empty(),
        }
    }

    fn insert(&mut self, global: Var) {
        if self.contains(global) {
            return;
        }
        if self.few.len() == Self::MOST {
            *self = Self::ALL;
        } else {
            self.few.push(global);
        }
    }

    fn add(&mut self, other: &Self) {
        let Some(few) = other.few() else {
            *self = Self::ALL;
            return;
        };
        for &global in few {
            self.insert(global);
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

    /// Adds what a statement does besides reading and writing the variables that it names.
    fn add_operation(&mut self, header: &Header, proc: &Proc, stmt: &Stmt) {
        self.may_trap |= may_trap(proc, stmt, header.meaning());
        match stmt.op {
            Op::Load => self.reads_memory |= goes_through_pointer(proc, stmt),
            Op::Store | Op::Fill => self.writes_memory |= goes_through_pointer(proc, stmt),
            Op::Alloc | Op::Free => self.writes_memory = true,
            Op::Read | Op::ReadLine | Op::Print | Op::Put | Op::PutChar => self.io = true,
            Op::Halt => {
                self.io = true;
                // The live names are looked at there and then.
                if !header.live_out.is_empty() {
                    self.reads = Globals::ALL;
                    self.reads_memory = true;
                }
            }
            _ => {}
        }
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
    /// What a call through an address may do.
    indirect_call: Summary,
    /// Whether the program calls its own main.
    main_is_called: bool,
    meaning: &'static Meaning,
    memory_type: Option<Type>,
    is_read: Vec<bool>,
    /// For each global, whether any code but main's may touch it by name.
    is_shared: Vec<bool>,
    pub(crate) addresses: Addresses,
    pub(crate) heap: Option<Heap>,
}

impl Effects {
    /// Summarises every procedure.
    pub fn new(program: &Program) -> Self {
        Self::summarise(program, Outside::IfFollowed)
    }

    /// Whether missing code may be handed a pointer of unknown origin.
    pub fn may_hand_on_unknown_pointer(&self) -> bool {
        self.addresses.has_unknown_pointer && self.calls.has_missing_code()
    }

    /// Summarises a program whose inputs may be addresses, even if it no longer follows any.
    pub fn with_unknown_pointer(program: &Program) -> Self {
        Self::summarise(program, Outside::Always)
    }

    /// Summarises a program as if no address could come from outside the listing. No pass may rely on that.
    pub fn within_listing(program: &Program) -> Self {
        Self::summarise(program, Outside::Never)
    }

    fn summarise(program: &Program, outside: Outside) -> Self {
        let calls = CallGraph::new(program);
        // A procedure that is handed to missing code is part of what it is given, and may touch any global.
        let may_call_back = (0..program.procs.len()).any(|proc| calls.is_passed_as_value(proc));
        let is_isolated = program.header.assume.isolated_calls && !may_call_back;
        let sees_globals = calls.has_missing_code() && !is_isolated;
        let addresses = Addresses::new(program, &calls, outside);
        let mut effects = Self {
            indirect_call: Summary::default(),
            main_is_called: calls.find("main").is_some_and(|main| calls.is_called(main)),
            meaning: program.header.meaning(),
            memory_type: addresses.cell_types.common(program.header.integer),
            summaries: vec![Summary::default(); program.procs.len()],
            missing_code: [false, true]
                .map(|has_argument| Summary::of_missing_code(is_isolated, has_argument)),
            is_read: vec![sees_globals; program.header.globals.len()],
            is_shared: vec![sees_globals; program.header.globals.len()],
            addresses,
            heap: None,
            calls,
        };
        // The procedures of a recursive group share one summary, which spares an iteration to a fixed point.
        let mut has_met_indirect_call = false;
        for group in effects.calls.bottom_up().to_vec() {
            // By the first group that calls through an address, every addressed procedure is done or is in that group.
            let calls_indirectly = |&proc: &usize| effects.calls.calls_indirectly(proc);
            let is_first = !has_met_indirect_call && group.iter().any(calls_indirectly);
            if is_first {
                has_met_indirect_call = true;
                effects.summarise_indirect_call();
            }
            let mut summary = Summary {
                may_loop: effects.calls.is_recursive(group[0]),
                ..Summary::default()
            };
            for &proc in &group {
                effects.add_body(&program.header, &program.procs[proc], &mut summary);
            }
            for &proc in &group {
                effects.summaries[proc] = summary.clone();
            }
            if is_first {
                effects.summarise_indirect_call();
            }
        }
        effects
    }

    /// Follows the addresses on the program's heap, so that more cells can be told apart.
    pub fn follow_heap(&mut self, program: &Program) {
        if self.heap.is_none() {
            self.heap = Heap::new(program, self);
        }
    }

    /// A call through an address may do what any addressed procedure does.
    fn summarise_indirect_call(&mut self) {
        for proc in self.calls.addressed() {
            self.indirect_call.add(&self.summaries[proc]);
        }
    }

    /// Adds what a procedure's statements do to the summary of its group.
    fn add_body(&mut self, header: &Header, proc: &Proc, summary: &mut Summary) {
        let globals: Vec<_> = proc
            .vars
            .iter()
            .map(|var| as_global(header, proc, var))
            .collect();
        if !self.runs_once(proc) {
            for global in globals.iter().flatten() {
                self.is_shared[global.index()] = true;
            }
        }
        // Any Bril variable may be unset.
        summary.may_trap |= header.meaning().unset_variables_trap;
        for (at, stmt) in proc.code.iter().enumerate() {
            if let Some(callee) = self.hidden(proc, stmt) {
                summary.add(callee);
            }
            // The array of a store is its first operand, and is written rather than read.
            let array = stored_array(proc, stmt);
            for var in stmt.uses().skip(usize::from(array.is_some())) {
                if let Some(global) = globals[var.index()] {
                    summary.reads.insert(global);
                    summary.reads_memory |= self.addresses.in_memory(global);
                    self.is_read[global.index()] = true;
                }
                summary.reads_memory |= is_by(Mode::Ref, proc, var);
            }
            for var in written_by_name(proc, stmt) {
                if let Some(global) = globals[var.index()] {
                    summary.writes.insert(global);
                    summary.writes_memory |= self.addresses.in_memory(global);
                }
                summary.writes_memory |= is_by(Mode::Ref, proc, var);
            }
            summary.add_operation(header, proc, stmt);
            summary.may_trap |= self.may_miss_its_cell(proc, stmt);
            // Every loop has a jump that goes up the listing.
            let mut targets = stmt
                .labels()
                .filter_map(|label| proc.labels.position(label));
            summary.may_loop |= targets.any(|target| target <= at);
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

    /// Whether a procedure is main, and no call leads to it. Then nothing runs before or after it.
    pub fn runs_once(&self, proc: &Proc) -> bool {
        proc.is_main() && !self.main_is_called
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
        if self.is_volatile(proc, stmt) {
            return Some(&ANYTHING);
        }
        Some(self.of_call(stmt, stmt.callee()?))
    }

    fn of_call(&self, call: &Stmt, callee: &str) -> &Summary {
        if let Some(callee) = self.calls.find(callee) {
            return &self.summaries[callee];
        }
        if call.is_indirect() {
            return &self.indirect_call;
        }
        let may_pass_address = call.uses().next().is_some();
        &self.missing_code[usize::from(may_pass_address)]
    }

    /// Whether a statement may evaluate an argument by name, which can change its other operands as it reads them.
    #[inline]
    pub fn is_volatile(&self, proc: &Proc, stmt: &Stmt) -> bool {
        self.addresses.passes_by_name && runs_thunks(proc, stmt)
    }

    /// Whether any procedure has a formal by name.
    #[inline]
    pub fn passes_by_name(&self) -> bool {
        self.addresses.passes_by_name
    }

    /// Whether a statement may trap or never end, given that its operands are set.
    pub fn may_fail(&self, proc: &Proc, stmt: &Stmt) -> bool {
        may_trap(proc, stmt, self.meaning)
            || self.may_miss_its_cell(proc, stmt)
            || self
                .hidden(proc, stmt)
                .is_some_and(|hidden| hidden.may_trap || hidden.may_loop)
    }

    /// Whether a statement uses a formal by `ref` whose cell may be out of bounds, freed or part of a table.
    fn may_miss_its_cell(&self, proc: &Proc, stmt: &Stmt) -> bool {
        self.addresses.binds_through_pointer && stmt.vars().any(|var| is_by(Mode::Ref, proc, var))
    }

    /// The globals that the statements at these positions, or their callees, may write by name.
    pub fn globals_written(
        &self,
        header: &Header,
        proc: &Proc,
        positions: impl Iterator<Item = usize>,
    ) -> Globals {
        let mut written = Globals::default();
        for at in positions {
            let stmt = &proc.code[at];
            if let Some(callee) = self.hidden(proc, stmt) {
                written.add(&callee.writes);
            }
            for var in written_by_name(proc, stmt) {
                if let Some(global) = as_global(header, proc, var) {
                    written.insert(global);
                }
            }
        }
        written
    }

    /// Whether a variable that has just been assigned is sure to give that value back.
    #[inline]
    pub(crate) fn reads_back(&self, proc: &Proc, var: Var) -> bool {
        match proc.vars[var].scope {
            // It may stand for another cell by the time it is read, or for an expression, which cannot be assigned.
            Scope::Param(Mode::Name) => false,
            // It may stand for a variable of another type, which converts what it is given.
            Scope::Param(Mode::Ref) => self.memory_keeps(proc.vars[var].ty),
            _ => true,
        }
    }

    /// The type of what every cell holds that a pointer can reach, if they all hold one.
    pub fn memory_type(&self) -> Option<Type> {
        self.memory_type
    }

    /// Whether everything that a pointer can reach holds 64-bit integers.
    pub fn memory_is_integral(&self) -> bool {
        self.memory_type == Some(Type::INT)
    }

    /// Whether a value of this type that is stored through a pointer is sure to be loaded back unchanged.
    pub fn memory_keeps(&self, ty: Type) -> bool {
        self.addresses.cell_types.keep(ty)
    }

    /// Whether a pointer can reach only objects that trap outside their bounds.
    pub(crate) fn memory_is_bounded(&self) -> bool {
        self.meaning.arrays_are_checked || !self.addresses.reaches_names
    }
}

fn is_by(mode: Mode, proc: &Proc, var: Var) -> bool {
    proc.vars[var].scope == Scope::Param(mode)
}

fn runs_thunks(proc: &Proc, stmt: &Stmt) -> bool {
    stmt.thunks().next().is_some() || stmt.vars().any(|var| is_by(Mode::Name, proc, var))
}

/// Whether a statement itself may trap, leaving aside what it calls.
fn may_trap(proc: &Proc, stmt: &Stmt, meaning: &Meaning) -> bool {
    let arrays_are_checked = meaning.arrays_are_checked;
    match (stmt.op, &stmt.args[..]) {
        (Op::Load | Op::Store, _) if arrays_are_checked => {
            !stmt.cell().is_some_and(|cell| is_within_bounds(proc, cell))
        }
        (Op::Fill, &[base, ..]) => arrays_are_checked || is_pointer(proc, base),
        (Op::Call, _) if stmt.is_indirect() => true,
        (Op::Div | Op::Rem, &[_, Operand::Int(divisor)]) if divisor != 0 => false,
        (Op::Div, &[_, divisor]) if stmt.ty.is_float() && meaning.float_division_may_stop => {
            !Value::of(divisor).is_some_and(Value::is_true)
        }
        (Op::Pow, &[_, Operand::Int(0..)]) => false,
        (Op::Load | Op::Store, &[base, ..]) | (Op::Addr, &[base, _, ..]) => is_pointer(proc, base),
        (Op::Call, _) => stmt
            .actuals()
            .any(|actual| matches!(actual, Actual::Cell(&[base, ..]) if is_pointer(proc, base))),
        (op, _) => op.may_trap(stmt.ty),
    }
}

/// Whether a load or a store may go beyond the declared size of its array. A listing lets it, but the same program may
/// yet be written in assembly, or in a language that checks. So it should not run where it did not.
pub fn may_leave_array(proc: &Proc, stmt: &Stmt) -> bool {
    let Some(cell) = stmt.cell() else {
        return false;
    };
    let has_size = cell[0]
        .var()
        .is_some_and(|base| !proc.vars[base].sizes.is_empty());
    has_size && !is_within_bounds(proc, cell)
}

/// Whether a cell is `a[k]`, with a constant that is below the declared size of the array.
fn is_within_bounds(proc: &Proc, cell: &[Operand]) -> bool {
    let &[Operand::Var(base), Operand::Int(subscript)] = cell else {
        return false;
    };
    let array = &proc.vars[base];
    if is_pointer(proc, base.into()) || !array.lower_bounds.is_empty() {
        return false;
    }
    matches!(array.sizes[..], [size] if u64::try_from(subscript).is_ok_and(|index| index < size))
}
