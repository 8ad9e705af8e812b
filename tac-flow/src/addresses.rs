//! What the whole program does with addresses, and so which globals a pointer can reach.

use tac_ir::{
    Actual, EntityRef, Header, Kind, Mode, Op, Proc, Program, Scope, Stmt, Type, Var, Vars,
    is_temporary_or_register,
};

use crate::CallGraph;
use crate::cell_types::CellTypes;
use crate::pointers::is_pointer;
use crate::unknown_pointers::follows_unknown_pointer;

/// Visits the variables and arrays that a statement puts in reach of pointers.
#[inline]
pub(crate) fn visit_escaping(proc: &Proc, stmt: &Stmt, visit: &mut impl FnMut(Var)) {
    // A thunk runs inside the callee, and reaches back to all that it mentions.
    if stmt.thunks().next().is_some() {
        stmt.visit_vars(visit);
        return;
    }
    if matches!(stmt.op, Op::Addr | Op::Call) {
        for var in stmt.locations() {
            visit(var);
        }
    }
    // An array as an operand is its address, as in `p = a + 4`. As the base of `x = a[i]` it gives nothing away.
    let operands = match stmt.op {
        Op::Load | Op::Store | Op::Fill => &stmt.args[1..],
        _ => &stmt.args[..],
    };
    for var in operands.iter().filter_map(|operand| operand.var()) {
        if proc.vars[var].kind == Kind::Array {
            visit(var);
        }
    }
}

/// Whether addresses come from outside the listing: from the input, or from the callers of a library.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outside {
    Never,
    /// From the input only if the program follows a pointer that it did not make.
    IfFollowed,
    Always,
}

/// What the whole program does with addresses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Addresses {
    /// For each global, whether a pointer may reach it.
    global_in_memory: Vec<bool>,
    /// It follows a pointer that is part of its input, and so may reach any object that has a name.
    pub(crate) has_unknown_pointer: bool,
    /// A procedure may halt, which shows main's live names in the middle of a call.
    pub(crate) halts_in_callee: bool,
    /// The types of what a pointer may reach.
    pub(crate) cell_types: CellTypes,
    /// A pointer may reach a variable or an array, and not only the heap and the tables.
    pub(crate) reaches_names: bool,
    /// Some procedure has a formal by name.
    pub(crate) passes_by_name: bool,
    /// Some call binds a formal to a cell that it finds through a pointer, so that using the formal may trap.
    pub(crate) binds_through_pointer: bool,
}

impl Addresses {
    pub(crate) fn new(program: &Program, calls: &CallGraph, outside: Outside) -> Self {
        let header = &program.header;
        let is_outside_world = outside != Outside::Never;
        // The callers of a library may pass the address of anything.
        let is_library = is_outside_world && program.main().is_none();
        let mut addresses = Self {
            global_in_memory: vec![is_library; header.globals.len()],
            reaches_names: is_library,
            ..Self::default()
        };
        if is_library {
            addresses.cell_types.add_unknown_cells();
        }
        // A register holds anything.
        if calls.has_missing_code() || header.target().has_registers {
            addresses.cell_types.add_unknown_stores();
        }
        for proc in &program.procs {
            addresses.add_procedure(header, proc);
        }
        let has_inputs = is_outside_world && header.meaning().main_is_top_level;
        if has_inputs && (outside == Outside::Always || follows_unknown_pointer(program, calls)) {
            addresses.add_unknown_pointer(program);
        }
        // A callee that halts reads the live names as if through pointers, so `Escapes` counts them as memory. The
        // summaries have to agree: a callee that stores to a live array by name changes memory.
        if addresses.halts_in_callee {
            for name in &header.live_out {
                if let Some(global) = header.globals.get(name) {
                    addresses.global_in_memory[global.index()] = true;
                }
            }
        }
        addresses
    }

    fn add_procedure(&mut self, header: &Header, proc: &Proc) {
        for &param in &proc.params {
            let formal = &proc.vars[param];
            self.passes_by_name |= formal.scope == Scope::Param(Mode::Name);
            self.reaches_names |= formal.scope.is_bound();
        }
        self.cell_types.add_formals(proc);
        for stmt in &proc.code {
            self.halts_in_callee |= stmt.op == Op::Halt && !proc.is_main();
            self.cell_types.add_statement(header, proc, stmt);
            if stmt.op == Op::Call {
                stmt.visit(&mut |call| {
                    self.binds_through_pointer |= call
                        .actuals()
                        .any(|actual| is_through_pointer(proc, actual));
                });
            }
            visit_escaping(proc, stmt, &mut |var| {
                self.reaches_names = true;
                self.cell_types.add_named(proc.vars[var].ty);
                if let Some(global) = as_global(header, proc, var) {
                    self.global_in_memory[global.index()] = true;
                }
            });
        }
    }

    fn add_unknown_pointer(&mut self, program: &Program) {
        let globals = &program.header.globals;
        self.has_unknown_pointer = true;
        self.reaches_names = true;
        self.cell_types.add_named(program.header.integer);
        if program.has_floats() {
            self.cell_types.add_named(Type::FLOAT);
        }
        for proc in &program.procs {
            for var in proc.vars.iter() {
                self.cell_types.add_named(proc.vars[var].ty);
            }
        }
        for global in globals.iter() {
            self.global_in_memory[global.index()] |= has_address(globals, global);
            self.cell_types.add_named(globals[global].ty);
        }
    }

    /// Whether a pointer may reach a global.
    pub(crate) fn in_memory(&self, global: Var) -> bool {
        self.global_in_memory[global.index()]
    }
}

fn is_through_pointer(proc: &Proc, actual: Actual) -> bool {
    match actual {
        Actual::Cell(cell) => is_pointer(proc, cell[0]),
        Actual::Thunk(thunk) => thunk.is_cell && is_pointer(proc, thunk.result[0]),
        Actual::Value(_) | Actual::Variable(_) => false,
    }
}

/// A procedure's variable as a handle in [`Header::globals`], if it is a global.
pub(crate) fn as_global(header: &Header, proc: &Proc, var: Var) -> Option<Var> {
    if proc.vars[var].scope != Scope::Global {
        return None;
    }
    header.globals.get(proc.vars.name(var))
}

/// Whether an unknown pointer may reach a variable. Temporaries and registers have no address, unless the listing takes it.
pub(crate) fn has_address(vars: &Vars, var: Var) -> bool {
    vars[var].kind != Kind::Register && !is_temporary_or_register(vars.name(var))
}
