//! The peephole itself: the few statements that are sure to run just before a given one, or just after it.

use tac_flow::{Effects, Escapes};
use tac_ir::{Header, Kind, Op, Operand, Proc, Show, Stmt, Var};

use crate::Origins;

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
    jumps_to: Vec<Entries>,
}

/// The jumps that go to a position.
#[derive(Clone, Copy, PartialEq)]
enum Entries {
    None,
    One(u32),
    Many,
}

impl<'a> Window<'a> {
    pub(crate) fn new(
        header: &'a Header,
        proc: &'a Proc,
        effects: &'a Effects,
        escapes: &'a Escapes,
        has_floats: bool,
    ) -> Self {
        let mut jumps_to = vec![Entries::None; proc.code.len() + 1];
        for (at, stmt) in proc.code.iter().enumerate() {
            for to in stmt
                .labels()
                .filter_map(|label| proc.labels.position(label))
            {
                jumps_to[to] = if jumps_to[to] == Entries::None {
                    Entries::One(at as u32)
                } else {
                    Entries::Many
                };
            }
        }
        Self {
            header,
            proc,
            effects,
            escapes,
            has_floats,
            jumps_to,
        }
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
        self.jumps_to[at] != Entries::None
    }

    /// The statement from which alone control comes to a position.
    pub(crate) fn only_way_in(&self, at: usize) -> Option<usize> {
        let above = at.checked_sub(1)?;
        match (self.proc.code[above].falls_through(), self.jumps_to[at]) {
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

    /// Whether a statement may change a variable, by name or in any other way. No register survives a call.
    pub(crate) fn changes(&self, stmt: &Stmt, var: Var) -> bool {
        stmt.defs().any(|def| def == var)
            || (stmt.op == Op::Call && self.is_register(var))
            || (!self.escapes.is_private(var)
                && self.escapes.may_write(self.effects, self.proc, stmt, var))
    }

    /// The statement below a position that overwrites a variable before anything can read it.
    pub(crate) fn overwritten_by(&self, at: usize, var: Var) -> Option<usize> {
        let (
            code,
            Self {
                escapes,
                effects,
                proc,
                ..
            },
        ) = (&self.proc.code, self);
        let is_shared = !escapes.is_private(var);
        let reads = |stmt: &Stmt| {
            stmt.uses().any(|used| used == var)
                || is_shared
                    && (self.runs_other_code(stmt) || escapes.may_read(effects, proc, stmt, var))
                || stmt.op == Op::Call && escapes.is_live_out(var)
        };
        self.below(at)
            .take_while(|&below| !reads(&code[below]))
            .find(|&below| code[below].dest == Some(var))
    }

    /// Whether a register holds a float at a position, if the window tells.
    pub(crate) fn holds_float(&self, at: usize, register: Var) -> Option<bool> {
        let (proc, mut source) = (self.proc, register);
        if !self.has_floats {
            return Some(false);
        }
        for stmt in self.above(at).map(|above| &proc.code[above]) {
            match stmt.op {
                _ if !self.changes(stmt, source) => {}
                _ if stmt.dest != Some(source) => return None,
                Op::Copy => match stmt.args[0] {
                    Operand::Var(var) if self.is_register(var) => source = var,
                    operand => return Some(proc.type_of(operand).is_float()),
                },
                Op::Load => {
                    return self
                        .array(&stmt.args)
                        .map(|array| proc.vars[array].ty.is_float());
                }
                Op::Call => return None,
                op => return Some(stmt.ty.is_float() && !op.gives_truth()),
            }
        }
        None
    }
}

/// The window above a position.
impl Origins for (&Window<'_>, usize) {
    fn defined_by(&self, var: Var) -> Option<usize> {
        let (window, code) = (self.0, &self.0.proc.code);
        window
            .above(self.1)
            .find(|&above| window.changes(&code[above], var))
            .filter(|&def| code[def].dest == Some(var))
    }

    fn is_intact(&self, from: usize) -> bool {
        let (window, code) = (self.0, &self.0.proc.code);
        code[from].uses().all(|operand| {
            !code[from..self.1]
                .iter()
                .any(|stmt| window.changes(stmt, operand))
        })
    }
}
