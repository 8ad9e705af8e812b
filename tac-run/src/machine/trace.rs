//! The trace: each statement as it runs, what it changes, and what a call binds its formals to.
//!
//! ```text
//!   10  call Q(A[I])              B is A[I], by name
//!    3    A[1] = 3                A[1] = 3
//!    4    I = 2                   I = 2
//!    5    print B                 B is A[2], which holds 4
//! ```

use std::io::{self, Write};

use tac_ir::{Kind, Mode, Proc, Program, Scope, Show, Stmt, Type, Value, Var};

use super::Machine;
use crate::code::Origin;
use crate::instruction::{Cell, Remark, Slot};
use crate::memory::{Address, FRESH};
use crate::stop::Stop;

/// Calls deeper than this are not indented further.
const DEEPEST: usize = 20;
const STATEMENT_WIDTH: usize = 34;

/// A line that is not yet written, because more remarks may come.
struct OpenLine<'a> {
    stmt: Option<&'a Stmt>,
    depth: usize,
    start: String,
}

pub(crate) struct Tracer<'a, 'r> {
    program: &'a Program,
    out: &'r mut dyn Write,
    open: Option<OpenLine<'a>>,
    remarks: Vec<String>,
}

impl<'a, 'r> Tracer<'a, 'r> {
    pub(crate) fn new(program: &'a Program, out: &'r mut dyn Write) -> Self {
        Self {
            program,
            out,
            open: None,
            remarks: Vec::new(),
        }
    }

    fn begin(
        &mut self,
        Origin { proc, stmt, .. }: Origin<'a>,
        depth: usize,
        prefix: &str,
    ) -> io::Result<()> {
        self.end_line()?;
        let proc = &self.program.procs[proc];
        let (line, text) = match stmt {
            Some(stmt) => (
                stmt.line,
                Show::new(&self.program.header, proc).stmt(stmt).to_string(),
            ),
            None => (proc.line, proc.name.to_string()),
        };
        let place = match stmt.and_then(|stmt| stmt.number) {
            Some(number) => format!("({number})"),
            None if line == 0 => String::new(),
            None => line.to_string(),
        };
        let indent = "  ".repeat(depth.saturating_sub(1).min(DEEPEST));
        self.open = Some(OpenLine {
            stmt,
            depth,
            start: format!("{place:>5}  {indent}{prefix}{text}"),
        });
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        let remarks = std::mem::take(&mut self.remarks);
        let Some(OpenLine { start, .. }) = self.open.take() else {
            return Ok(());
        };
        if remarks.is_empty() {
            return writeln!(self.out, "{start}");
        }
        writeln!(self.out, "{start:STATEMENT_WIDTH$}  {}", remarks.join("; "))
    }

    /// Writes all that is known, so that the program's own output comes in its place.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.out.flush()
    }
}

impl Machine<'_, '_> {
    pub(crate) fn remark(&mut self, remark: Remark) -> Result<(), Stop> {
        let origin = self.code.origins[self.registers.next as usize - 1];
        let depth = self.callers.len();
        let Some(program) = self.tracer.as_ref().map(|tracer| tracer.program) else {
            return Ok(());
        };
        let text = self.describe(remark, &program.procs[origin.proc], origin.stmt)?;
        let Some(tracer) = &mut self.tracer else {
            return Ok(());
        };
        let identity = |stmt: Option<&Stmt>| stmt.map(std::ptr::from_ref);
        let is_open = tracer.open.as_ref().is_some_and(|open| {
            identity(open.stmt) == identity(origin.stmt) && open.depth == depth
        });
        match remark {
            Remark::Begin => tracer.begin(origin, depth, "")?,
            Remark::Bound(..) if tracer.open.is_some() => {}
            _ if is_open || text.is_none() => {}
            // Other statements have run since this one began.
            _ => tracer.begin(
                origin,
                depth,
                if origin.stmt.is_some() { "... " } else { "" },
            )?,
        }
        tracer.remarks.extend(text);
        Ok(())
    }

    fn describe(
        &mut self,
        remark: Remark,
        proc: &Proc,
        stmt: Option<&Stmt>,
    ) -> Result<Option<String>, Stop> {
        let name = |var| proc.vars.name(var);
        Ok(Some(match (remark, stmt) {
            (Remark::Assigned(var, slot), Some(_)) => {
                let value = self.shown(slot, proc.vars[var].ty)?;
                if proc.vars[var].kind == Kind::Slot {
                    value
                } else {
                    format!("{} = {value}", name(var))
                }
            }
            (Remark::Wrote(var, cell), Some(_)) => {
                let address = self.slots().address(cell)?;
                let (place, value) = self.contents(address)?;
                let is_bound = |&var: &Var| proc.vars[var].scope.is_bound();
                match var.filter(is_bound) {
                    Some(var) if Some(address) == self.nowhere => {
                        format!("the write to {} is lost", name(var))
                    }
                    Some(var) if place == FRESH => format!("{} = {value}", name(var)),
                    Some(var) => format!("{place} = {value}, through {}", name(var)),
                    None => format!("{place} = {value}"),
                }
            }
            (Remark::Found(var, slot), _) => {
                let address = self.slots().address(Cell::at(slot))?;
                match self.contents(address)? {
                    (place, value) if place == FRESH => format!("{} is {value}", name(var)),
                    (place, value) => format!("{} is {place}, which holds {value}", name(var)),
                }
            }
            (Remark::Bound(var, slot), _) => match proc.vars[var].scope {
                Scope::Param(Mode::Ref) => {
                    format!("{} is {}, by reference", name(var), self.binding(slot)?)
                }
                Scope::Param(Mode::Name) => {
                    format!("{} is {}, by name", name(var), self.binding(slot)?)
                }
                _ => format!(
                    "{} = {}, by value",
                    name(var),
                    self.shown(slot, proc.vars[var].ty)?
                ),
            },
            (Remark::Tested(left, right), Some(stmt)) => {
                let jumps =
                    stmt.test
                        .jumps(stmt.ty, self.slots().get(left)?, self.slots().get(right)?);
                if jumps { "taken" } else { "not taken" }.into()
            }
            _ => return Ok(None),
        }))
    }

    fn shown(&mut self, slot: Slot, ty: Type) -> Result<String, Stop> {
        let value = self.slots().get(slot)?;
        Ok(self.spelling(value, ty))
    }

    /// A string is in quotes, so that it keeps to its line.
    fn spelling(&self, value: Value, ty: Type) -> String {
        match value {
            Value::Text(_) => self.format().datum(value).spelling(),
            _ => self.format().value(value, ty).to_string(),
        }
    }

    /// The name of a cell, and its value.
    fn contents(&self, address: Address) -> Result<(String, String), Stop> {
        let ty = self.memory.holds(address).ty().unwrap_or_default();
        let value = self.spelling(self.memory.load(address)?, ty);
        let place = self.memory.place(address).map(|place| place.to_string());
        Ok((place.unwrap_or_default(), value))
    }

    fn binding(&mut self, slot: Slot) -> Result<String, Stop> {
        if let Value::Int(thunk) = self.slots().get(slot)? {
            return Ok(self.code.thunks[&(thunk as u32)].clone());
        }
        let address = self.slots().address(Cell::at(slot))?;
        // A binding that is never used may lead nowhere, and the trace must not make that a trap.
        Ok(match self.contents(address) {
            Ok((place, value)) if place == FRESH => format!("a fresh location that holds {value}"),
            Ok((place, _)) => place,
            Err(_) => "no object".into(),
        })
    }
}
