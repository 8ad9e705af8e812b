//! From the lines of a function to its statements.
//!
//! ```text
//! *p := *q + #1    =>    _t1 = *q;  _t2 = _t1 + 1;  *p = _t2
//! ```
//!
//! The pieces of a line keep its number, by which the writer puts them together again. `DEC v 8` makes `v` an array:
//! `&v` is its address, and `v` alone is its first cell.

use rustc_hash::FxHashMap;
use tac_ir::{
    Actual, Kind, Label, Mode, Name, Op, Operand, Proc, Scope, Series, Stmt, Test, Type, Var,
    VarInfo,
};

use super::syntax::{Command, Line, Term};
use crate::diagnostics::Diagnostics;

pub(super) fn function<'a>(
    name: &str,
    line: u32,
    lines: &[(u32, Line<'a>)],
    arities: &'a FxHashMap<&'a str, usize>,
    diagnostics: &mut Diagnostics,
) -> Proc {
    let proc = Proc {
        name: proc_name(name, arities),
        line,
        result: Some(Type::INT),
        ..Proc::default()
    };
    let mut lowering = Lowering {
        proc,
        arities,
        line,
        temporaries: Series::new("_t"),
        slots: 0,
        waiting: Vec::new(),
        jumps: Vec::new(),
    };
    for (_, line) in lines {
        lowering.declare(line, diagnostics);
    }
    for (number, line) in lines {
        lowering.line = *number;
        lowering.lower(line, diagnostics);
    }
    let Lowering {
        proc,
        waiting,
        jumps,
        ..
    } = lowering;
    for (_, place) in waiting {
        diagnostics.error(place, "no `CALL` takes this argument");
    }
    let placed = || {
        proc.labels
            .iter()
            .filter(|&label| proc.labels.position(label).is_some())
    };
    for (label, name) in jumps {
        if proc.labels.position(label).is_none() && !diagnostics.is_full() {
            let known = placed().map(|label| &**proc.labels.name(label));
            diagnostics
                .error(
                    name,
                    format!("the label `{name}` is not defined in this function"),
                )
                .suggest(name, known);
        }
    }
    proc
}

/// A listing in capitals still has its main.
fn proc_name(name: &str, arities: &FxHashMap<&str, usize>) -> Name {
    if name == "MAIN" && !arities.contains_key("main") {
        return "main".into();
    }
    name.into()
}

struct Lowering<'a> {
    proc: Proc,
    arities: &'a FxHashMap<&'a str, usize>,
    line: u32,
    temporaries: Series,
    slots: usize,
    /// The `ARG`s that no call has taken yet.
    waiting: Vec<(Var, &'a str)>,
    jumps: Vec<(Label, &'a str)>,
}

impl<'a> Lowering<'a> {
    /// Learns the user's names first, so that no temporary takes one.
    fn declare(&mut self, line: &Line, diagnostics: &mut Diagnostics) {
        for term in line.dest.iter().chain(&line.operands) {
            if let Term::Name(name) | Term::Address(name) | Term::Pointee(name) = term {
                self.proc.vars.intern(name);
            }
        }
        let (name, info) = match line.command {
            Command::Param(name) => (
                name,
                VarInfo {
                    scope: Scope::Param(Mode::Value),
                    ..VarInfo::default()
                },
            ),
            Command::Dec(name, bytes) => (
                name,
                VarInfo {
                    kind: Kind::Array,
                    sizes: [bytes].into(),
                    ..VarInfo::default()
                },
            ),
            _ => return,
        };
        let var = self.proc.vars.intern(name);
        if self.proc.vars[var] != VarInfo::default() {
            diagnostics.error(name, format!("`{name}` is declared twice"));
        }
        if matches!(line.command, Command::Param(_)) {
            self.proc.params.push(var);
        }
        self.proc.vars[var] = info;
    }

    fn lower(&mut self, line: &Line<'a>, diagnostics: &mut Diagnostics) {
        let mut stmt = match (&line.command, &line.operands[..]) {
            (Command::Function(_) | Command::Dec(..) | Command::Param(_), _) => return,
            (Command::Label(name), _) => {
                let label = self.proc.labels.intern(name);
                if self.proc.labels.position(label).is_some() {
                    diagnostics.error(name, format!("the label `{name}` is defined twice"));
                }
                return self.proc.labels.place(label, Some(self.proc.code.len()));
            }
            (Command::Call(name), _) => self.call(name, diagnostics),
            (Command::Goto(name), _) => Stmt::jump(self.label(name)),
            (Command::If(relation, name), terms) => Stmt::branch(
                Test {
                    relation: Some(*relation),
                    negated: false,
                },
                self.values(terms),
                self.label(name),
            ),
            (Command::Plain(Op::Copy), &[term]) => self.fetch(term),
            (Command::Plain(op), terms) => Stmt::new(*op, None, self.values(terms)),
        };
        if stmt.op == Op::Arg {
            self.slots += 1;
            let slot = self.proc.vars.declare(
                format!("#{}", self.slots).into(),
                VarInfo {
                    kind: Kind::Slot,
                    ..VarInfo::default()
                },
            );
            stmt.dest = Some(slot);
            self.waiting.push((slot, line.place));
        }
        match line.dest.map(|dest| self.fetch(dest)) {
            None => self.emit(stmt),
            Some(Stmt {
                op: Op::Load,
                mut args,
                ..
            }) => {
                args.push(self.value_of(stmt));
                self.emit(Stmt::new(Op::Store, None, args));
            }
            Some(variable) => {
                stmt.dest = variable.args[0].var();
                self.emit(stmt);
            }
        }
    }

    /// `ARG`s come last argument first.
    fn call(&mut self, name: &str, diagnostics: &mut Diagnostics) -> Stmt {
        let arity = self.arities.get(name).copied();
        let given = self.waiting.len();
        match arity {
            None => {
                let message = format!("the function `{name}` is not defined");
                diagnostics
                    .error(name, message)
                    .suggest(name, self.arities.keys().copied());
            }
            Some(arity) if arity > given => {
                let message =
                    format!("`{name}` has {arity} `PARAM`, and this call has {given} `ARG`");
                diagnostics.error(name, message);
            }
            Some(_) => {}
        }
        let taken = self
            .waiting
            .drain(given.saturating_sub(arity.unwrap_or(given))..);
        Stmt::call(
            None,
            proc_name(name, self.arities),
            taken.rev().map(|(slot, _)| Actual::Value(slot.into())),
        )
    }

    fn label(&mut self, name: &'a str) -> Label {
        let label = self.proc.labels.intern(name);
        self.jumps.push((label, name));
        label
    }

    /// The statement, as yet without a destination, that gives the value of a term.
    fn fetch(&mut self, term: Term) -> Stmt {
        match term {
            Term::Constant(value) => Stmt::new(Op::Copy, None, [value.into()]),
            Term::Address(name) => Stmt::new(Op::Addr, None, [self.proc.vars.intern(name).into()]),
            Term::Pointee(name) => Stmt::new(Op::Load, None, self.values(&[Term::Name(name)])),
            Term::Name(name) => match self.proc.vars.intern(name) {
                array if self.proc.vars[array].kind == Kind::Array => {
                    Stmt::new(Op::Load, None, [array.into(), 0.into()])
                }
                scalar => Stmt::new(Op::Copy, None, [scalar.into()]),
            },
        }
    }

    fn values(&mut self, terms: &[Term]) -> Vec<Operand> {
        let value = |&term| {
            let fetch = self.fetch(term);
            self.value_of(fetch)
        };
        terms.iter().map(value).collect()
    }

    /// An operand for what a statement computes, in a temporary if need be.
    fn value_of(&mut self, mut stmt: Stmt) -> Operand {
        let is_array = |var: Var| self.proc.vars[var].kind == Kind::Array;
        if stmt.op == Op::Copy || (stmt.op == Op::Addr && stmt.uses().all(is_array)) {
            return stmt.args[0];
        }
        let name = self
            .temporaries
            .next(|name| self.proc.vars.get(name).is_some());
        let temporary = self.proc.vars.intern(&name);
        stmt.dest = Some(temporary);
        self.emit(stmt);
        temporary.into()
    }

    fn emit(&mut self, stmt: Stmt) {
        self.proc.code.push(stmt.at_line(self.line));
    }
}
