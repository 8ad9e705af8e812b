//! What the phases know about the procedure in hand: which variables may live in registers, and what type a load or
//! a call gives.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_flow::{Analyses, Effects, Escapes, Facts};
use tac_ir::{
    EntityRef, Header, Kind, Mode, Op, Proc, Program, Role, Scope, Stmt, Thunk, Type, Var,
    addressed_procedures, is_temporary,
};

use crate::config::{Allocator, Config};
use crate::frame::Frame;

/// The most registers that are used, however many the machine has. A set of them fits a word.
pub(crate) const MOST_REGISTERS: usize = 64;

/// What the whole program says about the values that calls and loads give.
pub(crate) struct Results {
    /// The result type of each procedure.
    by_name: Vec<Option<Type>>,
    /// That of every procedure whose address is taken, if they agree.
    through_address: Option<Type>,
    /// A cell of the heap converts nothing and starts as the integer 0, whatever type its pointer has.
    has_untyped_heap: bool,
}

impl Results {
    pub(crate) fn new(program: &Program) -> Self {
        let addressed = addressed_procedures(&program.header, &program.procs);
        let mut types = FxHashSet::default();
        for proc in &program.procs {
            if addressed.contains(&proc.name) {
                types.insert(proc.result.unwrap_or(program.header.integer).arithmetic());
            }
        }
        Self {
            by_name: program.procs.iter().map(|proc| proc.result).collect(),
            through_address: types.iter().next().copied().filter(|_| types.len() == 1),
            has_untyped_heap: program.has_heap() && !program.header.meaning().has_typed_pointers,
        }
    }
}

pub(crate) struct Context<'a> {
    pub frame: Frame<'a>,
    pub registers: usize,
    pub allocator: Allocator,
    pub escapes: Escapes,
    /// Whether the procedure has a formal by name, whose actual may touch any global.
    pub runs_thunks: bool,
    /// Whether a sum such as `a + d` may lead out of the array `a`, into another object.
    pub may_leave_arrays: bool,
    effects: &'a Effects,
    results: &'a Results,
    float_pointers: FxHashSet<Var>,
    thunk_temporaries: FxHashSet<Var>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        frame: Frame<'a>,
        effects: &'a Effects,
        results: &'a Results,
        config: Config,
    ) -> Self {
        let proc = &*frame.proc;
        let escapes = Escapes::new(frame.header, effects, proc);
        Self {
            registers: MOST_REGISTERS.min(config.registers as usize),
            allocator: config.allocator,
            may_leave_arrays: may_leave_arrays(frame.header, effects, &escapes, proc),
            escapes,
            runs_thunks: proc
                .params
                .iter()
                .any(|&formal| proc.vars[formal].scope == Scope::Param(Mode::Name)),
            effects,
            results,
            float_pointers: float_pointers(proc),
            thunk_temporaries: thunk_temporaries(proc),
            frame,
        }
    }

    /// Whether a variable can be kept in a register from one call to the next.
    pub(crate) fn may_live_in_register(&self, var: Var) -> bool {
        let kind = self.frame.proc.vars[var].kind;
        if kind != Kind::Scalar {
            return kind == Kind::Register;
        }
        // All that a thunk mentions counts as being in memory, but its own temporaries need not be.
        if self.thunk_temporaries.contains(&var) && !self.escapes.is_live_out(var) {
            return true;
        }
        // After `p = &x`, `*p = 1` would miss the register.
        if self.escapes.in_memory(var) {
            return false;
        }
        // Reading a formal by name may change a global, with no call in sight.
        !(self.runs_thunks && self.escapes.global(var).is_some())
    }

    /// The arithmetic type of what a call gives, unless only a run can tell.
    pub(crate) fn result_type(&self, call: &Stmt) -> Option<Type> {
        if call.is_indirect() {
            return self.results.through_address;
        }
        let index = self.effects.calls().find(call.callee()?);
        let result = index.and_then(|index| self.results.by_name[index]);
        Some(result.map_or(Type::INT, Type::arithmetic))
    }

    /// The arithmetic type of what a load from a base into `dest` gives, unless only a run can tell.
    pub(crate) fn loaded_type(&self, base: Option<Var>, dest: Var) -> Option<Type> {
        let vars = &self.frame.proc.vars;
        match base {
            Some(array) if vars[array].kind == Kind::Array => Some(vars[array].ty.arithmetic()),
            _ if self.frame.header.target().is_strictly_typed => Some(vars[dest].ty.arithmetic()),
            Some(pointer)
                if self.float_pointers.contains(&pointer) && !self.results.has_untyped_heap =>
            {
                Some(Type::FLOAT)
            }
            _ => self.effects.memory_type().filter(|ty| !ty.is_float()),
        }
    }
}

/// Whether a procedure has the address of an array, and may compute a distance between two objects to add to it.
fn may_leave_arrays(header: &Header, effects: &Effects, escapes: &Escapes, proc: &Proc) -> bool {
    let is_addressed = |var: Var| proc.vars[var].kind == Kind::Array && escapes.in_memory(var);
    // Most procedures have none, and are spared the analysis.
    if !proc.vars.iter().any(is_addressed) {
        return false;
    }
    let analyses = Analyses::default();
    Facts::new(header, effects, proc, &analyses).computes_distance()
}

fn is_local_temporary(proc: &Proc, var: Var) -> bool {
    proc.vars[var].scope == Scope::Local && is_temporary(proc.vars.name(var))
}

/// The variables that are declared as `float *p`, and the temporaries whose one assignment steps on from such a pointer.
fn float_pointers(proc: &Proc) -> FxHashSet<Var> {
    let mut pointers: FxHashSet<Var> = proc
        .vars
        .iter()
        .filter(|&var| proc.vars[var].ty == Type::FLOAT_POINTER)
        .collect();
    if pointers.is_empty() {
        return pointers;
    }
    let assignments = count_assignments(proc);
    for stmt in &proc.code {
        let Some(dest) = stmt.dest else { continue };
        let sources = match stmt.op {
            Op::Copy | Op::Add => &stmt.args[..],
            // `p - q` is a distance, and may lead into an array of another type.
            Op::Sub if stmt.args[1].int().is_some() => &stmt.args[..1],
            Op::Addr if stmt.args.len() > 1 => &stmt.args[..1],
            _ => continue,
        };
        let steps_on = sources
            .iter()
            .filter_map(|source| source.var())
            .any(|source| pointers.contains(&source));
        if steps_on && is_local_temporary(proc, dest) && assignments[dest.index()] == 1 {
            pointers.insert(dest);
        }
    }
    pointers
}

/// How many statements assign each variable. Taking its address counts as two, since anything may then be assigned.
fn count_assignments(proc: &Proc) -> Vec<usize> {
    let mut assignments = vec![0; proc.vars.len()];
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                if role == Role::Location
                    && let Some(var) = arg.var()
                {
                    assignments[var.index()] += 2;
                }
            }
            if let Some(dest) = stmt.dest {
                assignments[dest.index()] += 1;
            }
        });
    }
    assignments
}

/// The temporaries that carry a value from one statement of a thunk to the next, and that nothing else mentions.
fn thunk_temporaries(proc: &Proc) -> FxHashSet<Var> {
    let mut inside = FxHashMap::<Var, usize>::default();
    for thunk in proc.code.iter().flat_map(Stmt::thunks) {
        // A call or `&` may hand a temporary's location on.
        if thunk
            .code
            .iter()
            .any(|stmt| matches!(stmt.op, Op::Call | Op::Addr))
        {
            continue;
        }
        for (var, count) in mentions_once_assigned(thunk) {
            *inside.entry(var).or_default() += count;
        }
    }
    if inside.is_empty() {
        return FxHashSet::default();
    }
    let mut everywhere = vec![0; proc.vars.len()];
    for stmt in &proc.code {
        stmt.visit_vars(&mut |var| everywhere[var.index()] += 1);
    }
    inside
        .into_iter()
        .filter(|&(var, count)| count == everywhere[var.index()] && is_local_temporary(proc, var))
        .map(|(var, _)| var)
        .collect()
}

/// How often a thunk mentions each variable, from its first assignment there on.
fn mentions_once_assigned(thunk: &Thunk) -> FxHashMap<Var, usize> {
    let mut counts = FxHashMap::<Var, usize>::default();
    for stmt in &thunk.code {
        for var in stmt.uses() {
            counts.entry(var).and_modify(|count| *count += 1);
        }
        if let Some(dest) = stmt.dest {
            *counts.entry(dest).or_default() += 1;
        }
    }
    for var in thunk.result.iter().filter_map(|operand| operand.var()) {
        counts.entry(var).and_modify(|count| *count += 1);
    }
    counts
}
