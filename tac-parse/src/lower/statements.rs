//! Emits the code of one procedure.

use rustc_hash::FxHashSet;
use tac_ir::{DOTS, Op, Operands, Proc, Scope, Stmt, Type, VarInfo};

use super::emitter::{Context, Emitter};
use super::procedures::Unit;
use super::results::is_result_word;
use crate::diagnostics::Diagnostics;
use crate::stated::{Declared, StatedIn};
use crate::syntax::{Declaration, Expr, Item, Target, What};

/// Emits a procedure. `top` has the declarations at top level.
pub(super) fn procedure<'a, 'd, 's>(
    context: &'a Context<'a>,
    unit: &'a Unit<'a>,
    top: &[&Declaration],
    diagnostics: &'d mut Diagnostics<'s>,
) -> Emitter<'a, 'd, 's> {
    let mut emitter = Emitter::new(context, unit, diagnostics);
    emitter.declare_formals(unit);
    if emitter.proc.is_main() {
        for declaration in top {
            emitter.allocate_record(&declaration.name.into(), &declaration.declared);
        }
    }
    let (outside, inside) = unit.items.split_at(unit.outside);
    for item in outside {
        emitter.item(item);
    }
    if emitter.proc.is_main() && context.modes.len() > 1 {
        emitter.rename_hiding_names(inside, top);
    }
    for item in inside {
        emitter.item(item);
    }
    emitter.check_all_passed();
    std::mem::take(&mut emitter.labels).finish(&mut emitter.proc, emitter.diagnostics);
    return_result(
        &mut emitter.proc,
        &mut emitter.stated,
        context.are_asked_for_results.contains(unit.name) && !unit.is_core,
    );
    emitter.leave_ssa();
    emitter
}

/// In Pascal and Fortran, a function gives its result by assigning to its own name. A compiler may have a name such
/// as `RET` for that, which shows when a call asks for a result.
fn return_result(proc: &mut Proc, stated: &mut StatedIn, is_asked: bool) {
    let by_word = || {
        proc.vars
            .iter()
            .find(|&var| is_asked && is_result_word(proc.vars.name(var)))
    };
    let Some(result) = proc.vars.get(&proc.name).or_else(by_word) else {
        return;
    };
    let is_assigned = proc.code.iter().any(|stmt| stmt.dest == Some(result));
    let returns_value = proc
        .code
        .iter()
        .any(|stmt| stmt.op == Op::Return && !stmt.args.is_empty());
    if proc.is_main() || !is_assigned || returns_value || proc.params.contains(&result) {
        return;
    }
    stated.locals.insert(result);
    let end = proc.code.len();
    let last = &proc.code[end - 1];
    let has_label_at_end = proc
        .labels
        .iter()
        .any(|label| proc.labels.position(label) == Some(end));
    if last.falls_through() || has_label_at_end {
        let mut stmt = Stmt::new(Op::Return, None, []).at_line(last.line);
        stmt.number = last.number;
        proc.code.push(stmt);
    }
    for stmt in &mut proc.code {
        if stmt.op == Op::Return {
            stmt.args.push(result.into());
        }
    }
}

/// Adds what a declaration says to what earlier ones said.
pub(super) fn declare(
    earlier: &mut Declared,
    declaration: &Declaration,
    diagnostics: &mut Diagnostics,
) {
    if !earlier.merge(&declaration.declared) {
        diagnostics.error(
            declaration.name,
            format!(
                "`{}` is already declared as something else",
                declaration.name
            ),
        );
    }
}

impl<'a> Emitter<'a, '_, '_> {
    fn declare_formals(&mut self, unit: &Unit) {
        for (formal, &mode) in unit.formals.iter().zip(&self.context.modes[unit.name]) {
            let name = formal.name;
            if self.proc.vars.get(name).is_some() {
                self.diagnostics
                    .error(name, format!("two parameters are named `{name}`"));
            }
            let info = VarInfo {
                scope: Scope::Param(mode),
                ..VarInfo::default()
            };
            let var = self.proc.vars.declare(name.into(), info);
            self.proc.params.push(var);
            self.stated.own.insert(var, formal.declared.clone());
        }
    }

    /// The IR has one set of names for main and the globals, so a local of main cannot hide a global.
    /// This cannot wait for inference: main's code outside its header uses the global, so main needs both variables.
    fn rename_hiding_names(&mut self, items: &[&'a Item<'a>], top: &[&Declaration]) {
        let top: FxHashSet<_> = top.iter().map(|declaration| declaration.name).collect();
        for item in items {
            if let What::Declare(local) = &item.what
                && !local.is_global
                && top.contains(local.name)
            {
                let name = self.context.names.variant(local.name);
                let message = format!(
                    "main's `{}` hides the global, so it is renamed `{name}`",
                    local.name
                );
                self.diagnostics.warning(local.name, message);
                self.renamed.insert(local.name, name);
            }
        }
    }

    pub(super) fn item(&mut self, item: &'a Item<'a>) {
        self.place = item.place;
        self.line = item.line;
        let here = self.proc.code.len();
        let variant = self.variant.take();
        if self.context.exprs.may_have_phis {
            self.note_mark(item);
        }
        match item.what {
            What::Label(target) => self
                .labels
                .define(target, here, item.place, self.diagnostics),
            What::Number(number) => {
                self.labels
                    .define(Target::Number(number), here, item.place, self.diagnostics);
                self.number = self.context.is_numbered.then_some(number);
            }
            What::Claim => self.labels.claim(here, item.place),
            What::Declare(ref declaration) => {
                if declaration.is_static && !self.proc.is_main() {
                    self.diagnostics
                        .error(
                            declaration.name,
                            "a procedure cannot have a `static` variable: its own names are 0 at each call",
                        )
                        .help("declare it outside the procedure");
                }
                let var = self.var(declaration.name);
                if declaration.is_global {
                    self.stated.globals.insert(var);
                } else if !self.stated.globals.contains(&var) {
                    self.stated.locals.insert(var);
                }
                declare(
                    self.stated.own.entry(var).or_default(),
                    declaration,
                    self.diagnostics,
                );
                self.allocate_record(&declaration.name.into(), &declaration.declared);
            }
            What::Formal { .. } => {
                self.diagnostics
                    .error(
                        item.place,
                        "a parameter is received only straight under its procedure's header",
                    )
                    .help("code for a stack machine is not read");
            }
            What::Bare => self.bare(item.place),
            What::Dots => self.emit(Stmt::opaque(DOTS.into())),
            What::Assign { place, value } if self.context.records.all.is_empty() => {
                self.assign(place, value)
            }
            What::Assign { place, value } => {
                let pointee = self.record_of(value);
                self.assign(place, value);
                self.follow_records(place, pointee, value);
            }
            What::Update { place, op, value } => self.update(place, op, value),
            What::Value(value) => {
                self.operand(value);
            }
            What::Eval(call) => self.call(call, |_| None),
            What::Param { value, .. } => self.param(value),
            What::Print(list) => {
                let operands = self.context.exprs[list]
                    .iter()
                    .map(|&expr| self.printed(expr))
                    .collect::<Operands>();
                self.emit(Stmt::new(Op::Print, None, operands));
            }
            What::Command(op, list) => {
                let mut operands = Operands::new();
                for &expr in &self.context.exprs[list] {
                    operands.push(if op == Op::Put {
                        self.printed(expr)
                    } else {
                        self.operand(expr)
                    });
                }
                self.emit(Stmt::new(op, None, operands));
            }
            What::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.emit(Stmt::new(Op::Return, None, value));
            }
            What::Queue { slot, value, ty } => {
                let value = self.operand(value);
                let slot = self.variable(slot).expect("a slot is a variable");
                self.stated.own.insert(
                    slot,
                    Declared {
                        ty,
                        ..Declared::default()
                    },
                );
                self.emit(Stmt::new(Op::Arg, Some(slot), [value]));
            }
            What::Variant { ty, auto } => self.variant = Some((ty, auto)),
            What::Free(pointer) => {
                let pointer = self.operand(pointer);
                self.emit(Stmt::new(Op::Free, None, [pointer]));
            }
            What::Halt => self.emit(Stmt::new(Op::Halt, None, [])),
            What::Nop => self.emit(Stmt::new(Op::Nop, None, [])),
            What::Goto(target) => self.goto(target),
            What::Branch {
                condition,
                when,
                ref targets,
                is_written,
            } => self.branch(condition, when, **targets, is_written),
            _ => unreachable!("`structure` leaves only simple statements"),
        }
        if let Some((ty, auto)) = variant
            && let Some(last) = self.proc.code.last_mut()
        {
            // A load or a store only moves its value, and computes nothing.
            last.ty = if last.cell().is_some() { Type::INT } else { ty };
            last.auto = auto;
        }
    }

    fn assign(&mut self, place: Expr, value: Expr) {
        if let Some(dest) = self.variable(place) {
            if self.context.exprs.may_have_phis && self.phi(dest, value) {
                return;
            }
            return self.compute_into(dest, value);
        }
        let mut operands = self.cell(place);
        operands.push(self.operand(value));
        self.emit(Stmt::new(Op::Store, None, operands));
    }

    fn update(&mut self, place: Expr, op: Op, value: Expr) {
        if let Some(dest) = self.variable(place) {
            let value = self.operand(value);
            return self.emit(Stmt::binary(dest, dest, op, value));
        }
        let mut cell = self.cell(place);
        let old = self.temporary();
        self.emit(Stmt::new(Op::Load, Some(old), cell.clone()));
        let value = self.operand(value);
        let new = self.temporary();
        self.emit(Stmt::binary(new, old, op, value));
        cell.push(new.into());
        self.emit(Stmt::new(Op::Store, None, cell));
    }
}
