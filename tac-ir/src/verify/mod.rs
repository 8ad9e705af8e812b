//! The invariants of the IR, on which every tool relies. People edit and generate the JSON, so each one that fails
//! has a message for them.

use rustc_hash::FxHashMap;

use crate::{
    Actual, Fault, Header, Kind, Mode, Op, Operand, Proc, Program, Scope, Show, Stmt, Test, Type,
};

/// Fails with the message, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {{
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    }};
}

mod bril;
mod machine;
mod values;

/// Checks every invariant, and names the first that fails.
pub fn verify(program: &Program) -> Result<(), Fault> {
    check(program, true)
}

/// Checks all but the types, for a program whose types are still to be inferred.
pub fn verify_untyped(program: &Program) -> Result<(), Fault> {
    check(program, false)
}

fn check(program: &Program, has_types: bool) -> Result<(), Fault> {
    let mut procs = FxHashMap::default();
    for proc in &program.procs {
        if procs.insert(proc.name.as_str(), proc).is_some() {
            return Err(Fault::at(
                proc.line,
                format!("the procedure `{}` is defined twice", proc.name),
            ));
        }
    }
    values::declarations(&program.header, &procs).map_err(Fault::Input)?;
    for proc in &program.procs {
        let verifier = Verifier {
            header: &program.header,
            procs: &procs,
            proc,
            has_types,
        };
        verifier
            .declarations()
            .map_err(|message| Fault::at(proc.line, format!("in `{}`: {message}", proc.name)))?;
        for (at, stmt) in proc.code.iter().enumerate() {
            verifier.stmt(stmt).map_err(|message| {
                Fault::at(
                    stmt.line,
                    format!(
                        "{message} (statement {} of `{}`)",
                        proc.number(at),
                        proc.name
                    ),
                )
            })?;
        }
        if has_types && program.header.target().has_registers {
            machine::verify(&program.header, proc)?;
        }
    }
    Ok(())
}

struct Verifier<'a> {
    header: &'a Header,
    procs: &'a FxHashMap<&'a str, &'a Proc>,
    proc: &'a Proc,
    has_types: bool,
}

impl Verifier<'_> {
    fn declarations(&self) -> Result<(), String> {
        let Self { header, proc, .. } = self;
        ensure!(!proc.name.is_empty(), "a procedure needs a name");
        for var in proc.vars.iter() {
            let (name, info) = (proc.vars.name(var), &proc.vars[var]);
            ensure!(!name.is_empty(), "a variable needs a name");
            ensure!(
                info.kind != Kind::Register || header.target().has_registers,
                "only machine code has registers"
            );
            match info.scope {
                Scope::Local => ensure!(
                    !proc.is_main() || header.globals.get(name).is_none(),
                    "`{name}` is a global, so it cannot be main's own too"
                ),
                Scope::Param(mode) => {
                    ensure!(
                        matches!(info.kind, Kind::Scalar | Kind::Register),
                        "the parameter `{name}` must be a scalar"
                    );
                    ensure!(
                        mode == Mode::Value || !proc.is_main(),
                        "main takes `{name}` by value only"
                    );
                }
                Scope::Global => ensure!(
                    header
                        .globals
                        .get(name)
                        .is_some_and(|global| header.globals[global] == *info),
                    "`{name}` differs from the global of that name"
                ),
            }
        }
        if let Some(graph) = &proc.graph {
            ensure!(
                proc.code.is_empty() && !graph.nodes.is_empty(),
                "a bare graph has nodes and no code"
            );
            ensure!(
                graph
                    .edges
                    .iter()
                    .all(|&(from, to)| from.max(to) < graph.nodes.len()),
                "an edge ends at no node"
            );
        }
        if header.target().is_strictly_typed {
            self.bril_declarations()?;
        }
        Ok(())
    }

    fn stmt(&self, stmt: &Stmt) -> Result<(), String> {
        self.shape(stmt)?;
        if self.has_types {
            self.types(stmt)?;
        }
        self.addresses_of_procedures(stmt)?;
        self.jumps(stmt)?;
        if self.header.target().is_strictly_typed {
            self.bril_types(stmt)?;
        }
        if let Some(callee) = stmt.callee() {
            self.call(stmt, callee)?;
        }
        Ok(())
    }

    fn shape(&self, stmt: &Stmt) -> Result<(), String> {
        let (op, name, count) = (stmt.op, stmt.op.name(), stmt.args.len());
        ensure!(
            op.operands().contains(&count),
            "`{name}` cannot have {count} operands"
        );
        ensure!(
            stmt.dest.is_some() || !op.assigns(),
            "`{name}` needs a `dest`"
        );
        ensure!(
            stmt.dest.is_none() || op.assigns() || op == Op::Call,
            "`{name}` takes no `dest`"
        );
        ensure!(
            stmt.callee().is_some() == (op == Op::Call),
            "a `call` has a `callee`"
        );
        ensure!(
            stmt.target.is_some() == matches!(op, Op::Jump | Op::Branch),
            "jumps and branches alone have a `target`"
        );
        if op == Op::Branch {
            ensure!(
                stmt.test.relation.is_none_or(Op::is_relation),
                "a branch's `test` must be a comparison"
            );
            ensure!(
                stmt.test.relation.is_some() == (count == 2),
                "a branch has a `test` and two operands, or one operand"
            );
        } else {
            ensure!(
                stmt.test == Test::default() && stmt.otherwise.is_none(),
                "only a branch has a `test` or an `else`"
            );
        }
        if let Some(dest) = stmt.dest {
            let kind = self.proc.vars[dest].kind;
            ensure!(
                kind != Kind::Array,
                "the array `{}` cannot be assigned",
                self.proc.vars.name(dest)
            );
            ensure!(
                (kind == Kind::Slot) == (op == Op::Arg),
                "`arg` assigns a slot, and nothing else does"
            );
        }
        if stmt.auto.is_some() {
            let is_register = |arg: &Operand| {
                arg.var()
                    .is_some_and(|var| self.proc.vars[var].kind == Kind::Register)
            };
            ensure!(
                stmt.cell().and_then(<[_]>::last).is_some_and(is_register),
                "`auto` steps the register of a subscript"
            );
        }
        ensure!(
            op != Op::Addr || stmt.args[0].var().is_some(),
            "a constant has no address"
        );
        Ok(())
    }

    fn types(&self, stmt: &Stmt) -> Result<(), String> {
        let symbol = stmt.op.symbol();
        if stmt.ty.is_float() {
            ensure!(
                !stmt.op.needs_ints(),
                "`{symbol}` works on integers, not floats"
            );
        } else {
            ensure!(!stmt.op.needs_floats(), "`{symbol}` works on floats");
        }
        if self.mixes_types(stmt) {
            self.widths(stmt)?;
            self.strings(stmt)?;
        }
        if stmt.op == Op::Return && !stmt.args.is_empty() {
            ensure!(
                self.proc.result.is_some(),
                "`{}` has no `result`",
                self.proc.name
            );
        }
        if let Some(cell) = stmt.cell() {
            self.cell(cell)?;
        }
        Ok(())
    }

    /// Whether a statement has anything but plain integers. Most have not, and then no rule on types can fail.
    fn mixes_types(&self, stmt: &Stmt) -> bool {
        let is_other = |operand| self.proc.type_of(operand) != Type::INT;
        stmt.dest.is_some_and(|dest| is_other(dest.into()))
            || stmt.args.iter().copied().any(is_other)
    }

    fn cell(&self, cell: &[Operand]) -> Result<(), String> {
        let Some(&base) = cell.first() else {
            return Err("a cell needs a base".into());
        };
        let show = Show::new(self.header, self.proc);
        ensure!(
            !self.proc.type_of(base).is_float(),
            "`{}` is a float, not an address",
            show.operand(base)
        );
        Ok(())
    }

    fn jumps(&self, stmt: &Stmt) -> Result<(), String> {
        let Self { header, proc, .. } = self;
        let may_leave_listing = proc.is_main() && header.meaning().main_is_top_level;
        for label in stmt.labels() {
            let is_defined = match proc.labels.position(label) {
                Some(at) => at <= proc.code.len(),
                None => may_leave_listing,
            };
            ensure!(
                is_defined,
                "the label `{}` is not defined",
                proc.labels.name(label)
            );
        }
        Ok(())
    }

    fn call(&self, stmt: &Stmt, name: &str) -> Result<(), String> {
        let callee = self.procs.get(name);
        ensure!(
            name != "main" || callee.is_none() || !self.header.meaning().main_is_top_level,
            "main cannot be called"
        );
        let formals = callee.map_or(&[][..], |callee| &callee.params);
        let given = stmt.actuals().count();
        ensure!(
            given >= formals.len(),
            "`{name}` takes {} arguments, and is given {given}",
            formals.len()
        );
        for (index, actual) in stmt.actuals().enumerate() {
            let scope = callee
                .zip(formals.get(index))
                .map(|(callee, &formal)| callee.vars[formal].scope);
            let by = |mode| scope == Some(Scope::Param(mode));
            match actual {
                Actual::Value(_) => continue,
                Actual::Variable(var) => {
                    ensure!(
                        self.proc.vars[var].kind == Kind::Scalar,
                        "only a scalar is a `variable`"
                    )
                }
                Actual::Cell(cell) => self.cell(cell)?,
                Actual::Thunk(thunk) => {
                    ensure!(
                        by(Mode::Name),
                        "argument {} of `{name}` is not passed by name",
                        index + 1
                    );
                    ensure!(
                        thunk.code.iter().all(|stmt| !stmt.op.ends_block()),
                        "a thunk cannot jump or return"
                    );
                    for stmt in &thunk.code {
                        self.stmt(stmt)?;
                    }
                    if thunk.is_cell {
                        self.cell(&thunk.result)?;
                    }
                }
            }
            ensure!(
                by(Mode::Ref) || by(Mode::Name),
                "argument {} of `{name}` must be a value",
                index + 1
            );
        }
        Ok(())
    }
}
