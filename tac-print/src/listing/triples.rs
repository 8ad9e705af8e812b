//! A statement as triples, which have no result field: a triple's number stands for its value.
//!
//! ```text
//! t1 = a + b           (0) + a b
//! x = t1 * c     =>    (1) * (0) c
//!                      (2) = x (1)
//! ```

use rustc_hash::FxHashSet;
use tac_blocks::Cfg;
use tac_dom::Dominators;
use tac_ir::{
    Actual, Header, Name, Notation, Op, Operand, Proc, Program, Role, Scope, Show, Stmt, Type, Var,
    is_temporary,
};
use tac_parse::Needed;

use super::field::{Field, Row};
use super::quadruples;

pub(super) struct Triples<'a> {
    header: &'a Header,
    needed: &'a Needed,
    /// The names that are declared at the top level.
    declared: FxHashSet<&'a Name>,
    /// The procedures that the listing defines.
    defined: FxHashSet<&'a Name>,
    has_floats: bool,
    has_narrow_integers: bool,
}

impl<'a> Triples<'a> {
    pub(super) fn new(program: &'a Program, needed: &'a Needed) -> Self {
        Self {
            header: &program.header,
            needed,
            declared: needed.top.iter().map(|(name, _)| name).collect(),
            defined: program.procs.iter().map(|proc| &proc.name).collect(),
            has_floats: program.has_floats(),
            has_narrow_integers: has_narrow_integers(program),
        }
    }

    pub(super) fn rows(
        &self,
        show: Show,
        proc: &Proc,
        stmt: &Stmt,
        unnamed: &FxHashSet<Var>,
    ) -> Vec<Row> {
        // `param` and `read` have no value, whatever they assign.
        let result = match stmt.op {
            Op::Arg | Op::Read | Op::ReadLine => None,
            _ => stmt.dest,
        };
        match (stmt.op, result, &stmt.args[..]) {
            (Op::Copy | Op::Convert, Some(dest), &[value]) => {
                vec![assignment(
                    Field::Operand(dest.into()),
                    Field::Operand(value),
                )]
            }
            (Op::Load, Some(dest), cell) if !self.cell_fits_triple(proc, stmt, cell) => {
                vec![assignment(
                    Field::Operand(dest.into()),
                    Field::text(show.cell(cell)),
                )]
            }
            (Op::Store, _, &[ref cell @ .., value]) if self.cell_fits_triple(proc, stmt, cell) => {
                vec![
                    triple("[]=", cell),
                    assignment(Field::Above, Field::Operand(value)),
                ]
            }
            (Op::Store, _, &[ref cell @ .., value]) => {
                vec![assignment(
                    Field::text(show.cell(cell)),
                    Field::Operand(value),
                )]
            }
            (_, Some(dest), _) if takes_width_from_result(self.header, stmt) => {
                let expression = show.expression(stmt).to_string().replace(' ', "");
                vec![assignment(
                    Field::Operand(dest.into()),
                    Field::text(expression),
                )]
            }
            (Op::Branch, _, compared @ [_, _]) => {
                let relation = stmt.test.relation.map_or("", Op::symbol);
                vec![
                    triple(relation, compared),
                    quadruples::branch(stmt, Field::Above),
                ]
            }
            _ => {
                let mut row = quadruples::row(show, proc, stmt, &FxHashSet::default());
                let Some(dest) = result else { return vec![row] };
                if self.call_names_result(proc, stmt) {
                    return vec![row];
                }
                row.pop();
                if unnamed.contains(&dest) {
                    return vec![row];
                }
                vec![row, assignment(Field::Operand(dest.into()), Field::Above)]
            }
        }
    }

    /// The temporaries that need no name, as the number of the one triple that computes each can stand for it.
    pub(super) fn unnamed_temporaries(&self, proc: &Proc, index: usize) -> FxHashSet<Var> {
        let mut computed = FxHashSet::default();
        let mut named: FxHashSet<Var> = self.needed.own[index].iter().copied().collect();
        for stmt in &proc.code {
            if self.spells_out_operands(proc, stmt) {
                stmt.visit_vars(&mut |var| {
                    named.insert(var);
                });
            }
            let Some(dest) = stmt.dest else { continue };
            let is_first_definition = computed.insert(dest);
            let has_value = !matches!(stmt.op, Op::Copy | Op::Convert | Op::Read | Op::ReadLine);
            let shows_type =
                takes_width_from_result(self.header, stmt) || self.call_names_result(proc, stmt);
            if !is_first_definition || !has_value || shows_type {
                named.insert(dest);
            }
        }
        let cfg = Cfg::new(proc);
        let dominators = Dominators::new(&cfg, cfg.entry());
        named.extend(tac_flow::read_before_set(proc, &cfg, &dominators));
        computed.retain(|&var| !named.contains(&var) && self.is_private_temporary(proc, var));
        computed
    }

    /// Whether a statement needs its variables themselves, or writes them inside a field such as `a[i, j]`.
    fn spells_out_operands(&self, proc: &Proc, stmt: &Stmt) -> bool {
        if stmt.op == Op::Addr || stmt.is_indirect() || stmt.roles().contains(&Role::Location) {
            return true;
        }
        if takes_width_from_result(self.header, stmt) {
            return true;
        }
        if let Some(cell) = stmt.cell() {
            return !self.cell_fits_triple(proc, stmt, cell);
        }
        stmt.actuals()
            .any(|actual| !matches!(actual, Actual::Value(_)))
    }

    /// Whether a variable is a temporary that nothing outside the code refers to.
    fn is_private_temporary(&self, proc: &Proc, var: Var) -> bool {
        let name = proc.vars.name(var);
        if proc.vars[var].scope != Scope::Local || !is_temporary(name) {
            return false;
        }
        // If triples were read and nothing says what is live, the next reader finds the same results again.
        let results_are_implied =
            self.header.notation == Notation::Triples && !self.needed.live_out;
        let is_named_result = self.header.live_out.contains(name) && !results_are_implied;
        !is_named_result && !self.declared.contains(name)
    }

    /// Whether a triple's two operands can name a cell. If not, a load goes straight to its variable.
    fn cell_fits_triple(&self, proc: &Proc, stmt: &Stmt, cell: &[Operand]) -> bool {
        if Show::new(self.header, proc).field(cell).is_some() {
            return false;
        }
        if stmt.op == Op::Load {
            cell.len() <= 2 && !self.may_be_mistyped(proc, stmt)
        } else {
            cell.len() == 2
        }
    }

    /// Whether a call keeps its result field, as in `call f 0 x`. Only `x` says that missing code returns a float.
    fn call_names_result(&self, proc: &Proc, stmt: &Stmt) -> bool {
        if stmt.is_indirect() {
            return self.may_be_mistyped(proc, stmt);
        }
        let Some(callee) = stmt.callee() else {
            return false;
        };
        !self.defined.contains(callee) && self.result_exceeds_int(proc, stmt)
    }

    /// Whether a value that comes through an address could lose something as a triple's value. That has no declaration,
    /// so the reader types it by where it sees the address lead, and missing code may have led it elsewhere.
    fn may_be_mistyped(&self, proc: &Proc, stmt: &Stmt) -> bool {
        let is_wide = stmt
            .dest
            .is_some_and(|dest| proc.vars[dest].ty == Type::INT);
        self.has_floats || (self.has_narrow_integers && is_wide)
    }

    /// Whether a statement assigns a variable that holds numbers which the listing's `int` does not.
    fn result_exceeds_int(&self, proc: &Proc, stmt: &Stmt) -> bool {
        let Some(dest) = stmt.dest else { return false };
        let ty = proc.vars[dest].ty;
        ty.is_float() || (ty == Type::INT && self.header.integer != Type::INT)
    }
}

/// Whether a variable, a cell, a field or a result may be a 32-bit integer.
fn has_narrow_integers(program: &Program) -> bool {
    let header = &program.header;
    let mut types = vec![header.integer];
    for record in &header.records {
        types.extend(record.fields.iter().map(|field| field.ty));
    }
    for proc in &program.procs {
        types.extend(proc.result);
        types.extend(proc.vars.iter().map(|var| proc.vars[var].ty));
    }
    types
        .into_iter()
        .any(|ty| ty.pointee().unwrap_or(ty) == Type::INT32)
}

/// A shift is as wide as its left operand, and a constant has the width of the listing's `int`. So only `a` says that
/// `a = 1 << n` has the other width, or that `a = 65536 * 65536` does not wrap, and a triple has no `a`.
fn takes_width_from_result(header: &Header, stmt: &Stmt) -> bool {
    if stmt.ty.is_float() || stmt.ty == header.integer {
        return false;
    }
    match stmt.op {
        Op::Shl | Op::Shr => stmt.args[0].var().is_none(),
        Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Pow | Op::Neg | Op::Abs => {
            !stmt.ty.is_narrow() && stmt.uses().next().is_none()
        }
        _ => false,
    }
}

fn triple(operator: &str, operands: &[Operand]) -> Row {
    let mut row = vec![Field::text(operator)];
    row.extend(Field::operands(operands));
    row
}

fn assignment(dest: Field, value: Field) -> Row {
    vec![Field::text("="), dest, value]
}
