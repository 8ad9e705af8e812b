//! The peephole itself: the few statements that must run just before a given one, or just after it.

use std::cell::OnceCell;

use tac_flow::{Effects, Escapes};
use tac_ir::{Header, Kind, Op, Operand, Proc, Show, Stmt, Type, Var};

use crate::origins::Origins;

/// How many statements a rule may look over, in either direction.
pub(crate) const SIZE: usize = 16;

/// A procedure, as the window rules see it.
pub(crate) struct Window<'a> {
    pub header: &'a Header,
    pub proc: &'a Proc,
    pub effects: &'a Effects,
    pub escapes: &'a Escapes,
    /// Whether the program has a float anywhere.
    pub has_floats: bool,
    entries: OnceCell<Vec<Entries>>,
}

/// The jumps that go to a position.
#[derive(Clone, Copy, PartialEq)]
enum Entries {
    None,
    One(u32),
    Many,
}

fn entries(proc: &Proc) -> Vec<Entries> {
    let mut entries = vec![Entries::None; proc.code.len() + 1];
    for (at, stmt) in proc.code.iter().enumerate() {
        for label in stmt.labels() {
            let Some(to) = proc.labels.position(label) else {
                continue;
            };
            entries[to] = match entries[to] {
                Entries::None => Entries::One(at as u32),
                _ => Entries::Many,
            };
        }
    }
    entries
}

impl<'a> Window<'a> {
    pub(crate) fn new(
        header: &'a Header,
        proc: &'a Proc,
        effects: &'a Effects,
        escapes: &'a Escapes,
        has_floats: bool,
    ) -> Self {
        Self {
            header,
            proc,
            effects,
            escapes,
            has_floats,
            entries: OnceCell::new(),
        }
    }

    #[inline]
    fn jumps_to(&self, at: usize) -> Entries {
        self.entries.get_or_init(|| entries(self.proc))[at]
    }

    pub(crate) fn show(&self) -> Show<'a> {
        Show::new(self.header, self.proc)
    }

    pub(crate) fn is_register(&self, var: Var) -> bool {
        self.proc.vars[var].kind == Kind::Register
    }

    /// The array that a cell is in, unless it is found through a pointer.
    pub(crate) fn array(&self, cell: &[Operand]) -> Option<Var> {
        cell[0]
            .var()
            .filter(|&base| self.proc.vars[base].kind == Kind::Array)
    }

    /// Whether a statement calls a procedure or evaluates an argument by name.
    pub(crate) fn runs_other_code(&self, stmt: &Stmt) -> bool {
        self.effects.hidden(self.proc, stmt).is_some()
    }

    /// Whether some jump goes to a position.
    pub(crate) fn is_target(&self, at: usize) -> bool {
        self.jumps_to(at) != Entries::None
    }

    /// The statement from which alone control comes to a position.
    pub(crate) fn only_way_in(&self, at: usize) -> Option<usize> {
        let above = at.checked_sub(1)?;
        match (self.proc.code[above].falls_through(), self.jumps_to(at)) {
            (true, Entries::None) => Some(above),
            (false, Entries::One(jump)) => Some(jump as usize),
            _ => None,
        }
    }

    /// The positions above one, nearest first, as far as the nearest label that is jumped to.
    pub(crate) fn above(&self, at: usize) -> impl Iterator<Item = usize> {
        let leads_on =
            |&above: &usize| !self.is_target(above + 1) && self.proc.code[above].falls_through();
        (at.saturating_sub(SIZE)..at).rev().take_while(leads_on)
    }

    /// The positions below one, as far as the first jump or branch.
    pub(crate) fn below(&self, at: usize) -> impl Iterator<Item = usize> {
        (at + 1..self.proc.code.len())
            .take(SIZE)
            .take_while(|&below| !self.proc.code[below - 1].op.ends_block())
    }

    /// Whether a statement may change a variable, by name or in any other way.
    pub(crate) fn changes(&self, stmt: &Stmt, var: Var) -> bool {
        if stmt.defs().any(|def| def == var) {
            return true;
        }
        // No register survives a call.
        if stmt.op == Op::Call && self.is_register(var) {
            return true;
        }
        !self.escapes.is_private(var) && self.escapes.may_write(self.effects, self.proc, stmt, var)
    }

    /// Whether a statement may read a variable, by name or in any other way.
    fn reads(&self, stmt: &Stmt, var: Var) -> bool {
        if stmt.uses().any(|used| used == var) {
            return true;
        }
        // The callee may halt, which shows every name that is live at the exit.
        if stmt.op == Op::Call && self.escapes.is_live_out(var) {
            return true;
        }
        if self.escapes.is_private(var) {
            return false;
        }
        self.runs_other_code(stmt) || self.escapes.may_read(self.effects, self.proc, stmt, var)
    }

    /// The statement below a position that overwrites a variable before anything can read it.
    pub(crate) fn overwritten_by(&self, at: usize, var: Var) -> Option<usize> {
        let code = &self.proc.code;
        self.below(at)
            .take_while(|&below| !self.reads(&code[below], var))
            .find(|&below| code[below].dest == Some(var))
    }

    /// The arithmetic type of a constant or a variable. An integer constant has the narrowest that it fits.
    pub(crate) fn narrowest_type(&self, operand: Operand) -> Type {
        if self.proc.is_of_type(operand, Type::INT32) {
            return Type::INT32;
        }
        self.proc.type_of(operand).arithmetic()
    }

    /// The arithmetic type of what a register holds at a position, if the window shows where that came from.
    pub(crate) fn type_in_register(&self, at: usize, register: Var) -> Option<Type> {
        let mut source = register;
        for above in self.above(at) {
            let stmt = &self.proc.code[above];
            if !self.changes(stmt, source) {
                continue;
            }
            if stmt.dest != Some(source) {
                return None;
            }
            match stmt.op {
                Op::Copy => match stmt.args[0] {
                    Operand::Var(var) if self.is_register(var) => source = var,
                    operand => return Some(self.narrowest_type(operand)),
                },
                Op::Load => return Some(self.proc.vars[self.array(&stmt.args)?].ty.arithmetic()),
                Op::Call => return None,
                op if op.gives_small_integer() => return Some(Type::INT32),
                _ => return Some(stmt.ty),
            }
        }
        None
    }

    /// Where the variables came from, as far as the window above a position shows.
    pub(crate) fn seen_from(&self, at: usize) -> impl Origins {
        Above { window: self, at }
    }
}

struct Above<'a> {
    window: &'a Window<'a>,
    at: usize,
}

impl Origins for Above<'_> {
    fn defined_by(&self, var: Var) -> Option<usize> {
        let code = &self.window.proc.code;
        self.window
            .above(self.at)
            .find(|&above| self.window.changes(&code[above], var))
            .filter(|&last_change| code[last_change].dest == Some(var))
    }

    fn is_intact(&self, from: usize) -> bool {
        let code = &self.window.proc.code;
        let is_changed = |operand| {
            code[from..self.at]
                .iter()
                .any(|stmt| self.window.changes(stmt, operand))
        };
        !code[from].uses().any(is_changed)
    }
}
