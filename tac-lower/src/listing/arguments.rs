//! Rewrites the calls whose text would mean something else when it is read.
//!
//! In a listing, a name that is passed by reference is its location, and a cell that is passed by name is found anew at
//! each use. So where a call passes only a value or a fixed cell, a temporary stands in:
//!
//! ```text
//! call swap(the value of x, y)     =>     t1 = x;  call swap(t1, y)
//! ```
//!
//! A temporary is the same place at every call, though. So if the program can tell locations apart, the value stays
//! as it is, and the writer puts it in braces: `swap({x}, y)`.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{
    Actual, Edits, EntityRef, Header, Kind, Mode, Name, Op, Operand, OwnedActual, Proc, Program,
    Scope, Stmt, Thunk, Var, gather_arguments, is_temporary,
};

/// How each procedure takes its parameters.
type Modes = FxHashMap<Name, Vec<Mode>>;

pub(super) fn rewrite(program: &mut Program) {
    let Program { header, procs, .. } = program;
    let mut modes = Modes::default();
    for proc in procs.iter() {
        let own = proc.params.iter().map(|&param| mode_of(proc, param));
        modes.insert(proc.name.clone(), own.collect());
    }
    let has_references = modes.values().flatten().any(|&mode| mode != Mode::Value);
    let shows_locations = has_references && shows_locations(procs);
    for proc in procs {
        if !params_are_in_order(proc, &modes) {
            gather_arguments(header, proc);
        }
        if has_references {
            protect_arguments(header, proc, &modes, shows_locations);
        }
    }
}

fn mode_of(proc: &Proc, var: Var) -> Mode {
    match proc.vars[var].scope {
        Scope::Param(mode) => mode,
        Scope::Local | Scope::Global => Mode::Value,
    }
}

/// Whether a program takes the address of a parameter by `ref` or `name`. It could then reach the cells beside an
/// argument, or tell the location of one call's argument from that of the next.
pub fn shows_locations(procs: &[Proc]) -> bool {
    procs.iter().any(takes_address_of_reference)
}

fn takes_address_of_reference(proc: &Proc) -> bool {
    let mut found = false;
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            if stmt.op == Op::Addr {
                found |= stmt.uses().any(|var| mode_of(proc, var) != Mode::Value);
            }
        });
    }
    found
}

/// Whether each call takes the last `param`s above it, and by value, as a reader will assume.
fn params_are_in_order(proc: &Proc, modes: &Modes) -> bool {
    let mut waiting: Vec<Operand> = Vec::new();
    for stmt in &proc.code {
        let takes_params = stmt.uses().any(|var| proc.vars[var].kind == Kind::Slot);
        if !takes_params {
            if let (Op::Arg, Some(slot)) = (stmt.op, stmt.dest) {
                waiting.push(slot.into());
            }
            continue;
        }
        let Some(callee) = stmt.callee() else {
            return false;
        };
        let takes_references = modes
            .get(callee)
            .is_some_and(|modes| modes.iter().any(|&mode| mode != Mode::Value));
        if takes_references || !waiting.ends_with(&stmt.args) {
            return false;
        }
        waiting.truncate(waiting.len() - stmt.args.len());
    }
    true
}

fn protect_arguments(header: &Header, proc: &mut Proc, modes: &Modes, shows_locations: bool) {
    let mut mentions = vec![0; proc.vars.len()];
    for stmt in &proc.code {
        stmt.visit_vars(&mut |var| mentions[var.index()] += 1);
    }
    let labelled: FxHashSet<usize> = proc
        .labels
        .iter()
        .filter_map(|label| proc.labels.position(label))
        .collect();
    let mut protector = Protector {
        proc,
        modes,
        shows_locations,
        edits: Edits::new(header, proc, false),
        mentions,
        just_assigned: FxHashSet::default(),
    };
    for (at, old) in proc.code.iter().enumerate() {
        if labelled.contains(&at) {
            protector.just_assigned.clear();
        }
        let mut copies = Vec::new();
        let stmt = protector.statement(old, &mut copies);
        if stmt != *old {
            let mut change = protector.edits.change(at, String::new);
            for copy in copies {
                change.insert_before(at, copy);
            }
            change.replace(at, stmt);
        }
        if let Some(dest) = old.dest
            && !header.live_out.contains(proc.vars.name(dest))
        {
            protector.just_assigned.insert(dest);
        }
    }
    protector.edits.finish().apply(header, proc);
}

struct Protector<'a> {
    proc: &'a Proc,
    modes: &'a Modes,
    shows_locations: bool,
    edits: Edits<'a>,
    /// How often the code mentions each variable.
    mentions: Vec<u32>,
    /// The variables that have been assigned since the last label, and are no results of the program.
    just_assigned: FxHashSet<Var>,
}

impl Protector<'_> {
    /// The statement with its arguments protected. The copies that have to run first are added to `code`.
    fn statement(&mut self, stmt: &Stmt, code: &mut Vec<Stmt>) -> Stmt {
        let Some(callee) = stmt.callee() else {
            return stmt.clone();
        };
        let Some(modes) = self.modes.get(callee) else {
            return stmt.clone();
        };
        let mut arguments = Vec::new();
        for (index, actual) in stmt.actuals().enumerate() {
            let mode = modes.get(index).copied().unwrap_or(Mode::Value);
            arguments.push(self.argument(actual, mode, code));
        }
        let actuals = arguments.iter().map(OwnedActual::as_actual);
        let mut call = Stmt::call(stmt.dest, callee.clone(), actuals).at_line(stmt.line);
        call.number = stmt.number;
        call
    }

    fn argument(&mut self, actual: Actual, mode: Mode, code: &mut Vec<Stmt>) -> OwnedActual {
        match (actual, mode) {
            (Actual::Value(value), Mode::Value) => OwnedActual::Value(value),
            (Actual::Value(value), Mode::Ref) if self.shows_locations && self.is_scalar(value) => {
                OwnedActual::Value(value)
            }
            (Actual::Value(value), _) => OwnedActual::Value(self.private_copy(value, code)),
            (Actual::Variable(var), _) => OwnedActual::Variable(var),
            (Actual::Cell(cell), Mode::Name) => {
                let parts = cell.iter().map(|&part| self.private_copy(part, code));
                OwnedActual::Cell(parts.collect())
            }
            (Actual::Cell(cell), _) => OwnedActual::Cell(cell.into()),
            (Actual::Thunk(thunk), _) => {
                let mut thunk_code = Vec::new();
                for stmt in &thunk.code {
                    let protected = self.statement(stmt, &mut thunk_code);
                    thunk_code.push(protected);
                }
                OwnedActual::Thunk(Thunk {
                    code: thunk_code,
                    result: thunk.result.clone(),
                    is_cell: thunk.is_cell,
                })
            }
        }
    }

    /// An operand of the same value that nothing else reads or writes.
    fn private_copy(&mut self, operand: Operand, code: &mut Vec<Stmt>) -> Operand {
        let Some(var) = operand.var() else {
            return operand;
        };
        if !self.is_scalar(operand) || self.is_made_for_this_call(var) {
            return operand;
        }
        let temporary = self.edits.temporary(self.proc.vars[var].ty);
        code.push(Stmt::copy(temporary, var));
        temporary.into()
    }

    /// Whether a variable is the `t1` of `t1 = a + b; call f(t1)`: set anew before each call, and used nowhere else.
    fn is_made_for_this_call(&self, var: Var) -> bool {
        self.proc.vars[var].scope == Scope::Local
            && is_temporary(self.proc.vars.name(var))
            && self.mentions[var.index()] == 2
            && self.just_assigned.contains(&var)
    }

    fn is_scalar(&self, operand: Operand) -> bool {
        operand
            .var()
            .is_some_and(|var| self.proc.vars[var].kind == Kind::Scalar)
    }
}
