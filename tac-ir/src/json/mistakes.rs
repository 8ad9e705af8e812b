//! The mistakes in a user's JSON that would quietly make another program.
//!
//! A name that is declared nowhere is a local integer. That is handy, but it also makes a variable of `"5"`, and cuts
//! the fraction off a float that is given to a new temporary. So these need a declaration, which our writer gives them.

use rustc_hash::FxHashSet;

use crate::{EntityRef, Fault, Header, Kind, Name, Op, Operand, Proc, Program, Scope, Stmt, Var};

/// For each variable, whether a reader might refuse it without a declaration.
pub(super) fn would_be_suspect(proc: &Proc, float_results: &FloatResults) -> Vec<bool> {
    let is_odd = |var: Var| proc.vars[var].kind != Kind::Slot && is_no_name(proc.vars.name(var));
    let mut is_suspect: Vec<bool> = proc.vars.iter().map(is_odd).collect();
    let mark = |stmt: &Stmt| {
        if let Some(dest) = stmt.dest {
            is_suspect[dest.index()] |= gives_float(proc, stmt, float_results);
        }
    };
    proc.visit(mark);
    is_suspect
}

/// Whether a text reads as a constant or as an expression.
fn is_no_name(text: &str) -> bool {
    is_number(text)
        || text.starts_with(['&', '*', '-', '#', '"', '\''])
        || text.contains(['[', '(', ' '])
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && text.parse::<f64>().is_ok()
}

/// The procedures that return a float.
pub(super) type FloatResults<'a> = FxHashSet<&'a Name>;

pub(super) fn float_results(program: &Program) -> FloatResults<'_> {
    let returns_float = |proc: &&Proc| proc.result.is_some_and(|ty| ty.is_float());
    program
        .procs
        .iter()
        .filter(returns_float)
        .map(|proc| &proc.name)
        .collect()
}

fn gives_float(proc: &Proc, stmt: &Stmt, float_results: &FloatResults) -> bool {
    let is_float = |&arg: &Operand| proc.type_of(arg).is_float();
    match (stmt.op, &stmt.args[..]) {
        (Op::Load, [Operand::Var(base), ..]) => {
            let base = &proc.vars[*base];
            let cell = if base.kind == Kind::Array {
                Some(base.ty)
            } else {
                base.ty.pointee()
            };
            cell.is_some_and(|ty| ty.is_float())
        }
        (Op::Call, _) => stmt
            .callee()
            .is_some_and(|callee| float_results.contains(callee)),
        (Op::Convert, _) => stmt.ty.is_float(),
        (Op::Read, _) => stmt.ty.is_float(),
        (op, args) if op == Op::Arg || (op.is_operator() && !op.gives_truth()) => {
            stmt.ty.is_float() || op.needs_floats() || args.iter().any(is_float)
        }
        _ => false,
    }
}

/// Checks the statements as they were written, before their types are inferred. `is_declared` has an entry for each
/// variable of each procedure.
pub(super) fn check(
    program: &Program,
    is_declared: &[Vec<bool>],
    may_truncate: bool,
) -> Result<(), Fault> {
    let float_results = float_results(program);
    for (proc, is_declared) in program.procs.iter().zip(is_declared) {
        let is_odd = odd_names(&program.header, proc, is_declared);
        let checker = Checker {
            proc,
            is_declared,
            has_odd_name: is_odd.contains(&true),
            is_odd,
            float_results: &float_results,
            may_truncate,
        };
        for (at, outer) in proc.code.iter().enumerate() {
            let mut found = None;
            outer.visit(&mut |stmt| {
                if found.is_none() {
                    found = checker.mistake(stmt);
                }
            });
            if let Some(message) = found {
                return Err(Fault::at(
                    outer.line,
                    format!("{message} (statement {} of `{}`)", at + 1, proc.name),
                ));
            }
        }
    }
    Ok(())
}

/// For each variable, whether it is undeclared and its name looks like something else. One that is assigned is meant
/// as a variable, unless it is a number. In Bril even that may be a name.
fn odd_names(header: &Header, proc: &Proc, is_declared: &[bool]) -> Vec<bool> {
    let mut is_odd: Vec<bool> = proc
        .vars
        .iter()
        .map(|var| !is_declared[var.index()] && is_no_name(proc.vars.name(var)))
        .collect();
    if is_odd.contains(&true) {
        let excuse = |stmt: &Stmt| {
            if let Some(dest) = stmt.dest {
                is_odd[dest.index()] &= is_number(proc.vars.name(dest))
                    && !header
                        .origin
                        .unwrap_or(header.dialect)
                        .target()
                        .allows_any_name;
            }
        };
        proc.visit(excuse);
    }
    is_odd
}

struct Checker<'a> {
    proc: &'a Proc,
    is_declared: &'a [bool],
    has_odd_name: bool,
    is_odd: Vec<bool>,
    float_results: &'a FloatResults<'a>,
    /// The IR comes from a release that did not declare the integers which are given a float.
    may_truncate: bool,
}

impl Checker<'_> {
    fn mistake(&self, stmt: &Stmt) -> Option<String> {
        let vars = &self.proc.vars;
        if self.has_odd_name
            && let Some(var) = stmt
                .vars()
                .chain(stmt.thunk_results())
                .find(|var| self.is_odd[var.index()])
        {
            return Some(format!(
                "`{:.40}` would be a variable: a constant has no quotes, and an operand is never an expression",
                vars.name(var)
            ));
        }
        if stmt.ty.is_float()
            && (stmt.op.is_operator() || stmt.op == Op::Branch)
            && !self.works_on_floats(stmt)
        {
            return Some("its `type` is float, but none of its operands is one".into());
        }
        if stmt.ty.is_narrow()
            && let Some(var) = self.widening_name(stmt)
        {
            return Some(format!(
                "its `type` is {}, but `{}` has 64 bits as it is declared nowhere: list it in `locals` with its type",
                stmt.ty,
                vars.name(var)
            ));
        }
        if let Some(dest) = stmt.dest
            && !self.is_declared[dest.index()]
            && vars[dest].scope == Scope::Local
            && self.truncates(stmt)
        {
            return Some(format!(
                "`{}` is given a float, but is an integer as it is declared nowhere: list it in `locals` with its type",
                vars.name(dest)
            ));
        }
        None
    }

    /// An undeclared name because of which a statement would not have the 32-bit type that it states.
    fn widening_name(&self, stmt: &Stmt) -> Option<Var> {
        let mut inferred = stmt.clone();
        self.proc.infer_type(&mut inferred);
        let is_undeclared = |var: &Var| {
            !self.is_declared[var.index()] && self.proc.vars[*var].scope == Scope::Local
        };
        let is_truth = |var: &Var| stmt.dest == Some(*var) && stmt.op.gives_truth();
        stmt.vars()
            .find(|var| !inferred.ty.is_narrow() && is_undeclared(var) && !is_truth(var))
    }

    fn works_on_floats(&self, stmt: &Stmt) -> bool {
        let mut inferred = stmt.clone();
        self.proc.infer_type(&mut inferred);
        inferred.ty.is_float() || matches!(stmt.op, Op::Copy | Op::Convert)
    }

    fn truncates(&self, stmt: &Stmt) -> bool {
        // That release did state the type of every operator, and wrote `convert` for a copy that truncates.
        let is_as_released = self.may_truncate
            && stmt.op != Op::Copy
            && (stmt.ty.is_float() || !stmt.op.is_operator());
        !is_as_released && gives_float(self.proc, stmt, self.float_results)
    }
}
