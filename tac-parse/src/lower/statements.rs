//! Emits the code of one procedure.

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use tac_ir::{
    Auto, CONDITION_CODE, DOTS, Kind, Name, Op, Operands, Proc, Scope, Stmt, Var, VarInfo,
};

use super::Context;
use super::calls::{self, Passed, Taker};
use super::fresh::Series;
use super::labels::Labels;
use super::procedures::Unit;
use crate::Diagnostics;
use crate::infer::{Declared, StatedIn};
use crate::syntax::{Declaration, Expr, Item, Node, Target, What};

pub(super) struct Lowered {
    pub proc: Proc,
    pub stated: StatedIn,
    /// For each branch in turn, whether its wording is not the author's.
    pub made_tests: Vec<bool>,
}

pub(super) struct Emitter<'a, 'd, 's> {
    pub context: &'a Context<'a>,
    pub diagnostics: &'d mut Diagnostics<'s>,
    pub proc: Proc,
    pub stated: StatedIn,
    pub made_tests: Vec<bool>,
    pub labels: Labels<'a>,
    temporaries: Option<Series<'a>>,
    /// The temporaries that the reader asked for by number.
    made: FxHashMap<u32, Var>,
    /// Main's own names that hide a global, and what they are called instead.
    renamed: FxHashMap<&'a str, Name>,
    /// For each `param` still to come, last first, the call that takes it.
    pub takers: Vec<Option<Taker<'a>>>,
    pub passed: Vec<Passed<'a>>,
    pub slots: usize,
    /// How many thunks the code that is being emitted is inside.
    pub thunks: usize,
    /// Whether the next instruction works on floats, and how it steps its subscript.
    variant: Option<(bool, Option<Auto>)>,
    /// The item that is being lowered: its text, its line and its number.
    pub place: &'a str,
    line: u32,
    number: Option<u32>,
}

pub(super) fn procedure<'a>(
    context: &'a Context<'a>,
    unit: &'a Unit<'a>,
    top: &[&Declaration],
    diagnostics: &mut Diagnostics,
) -> Lowered {
    let mut takers = calls::takers(&unit.items, context.exprs, |callee| {
        context.modes.get(callee).map(Vec::len)
    });
    takers.reverse();
    let code = Vec::with_capacity(unit.items.len());
    let mut this = Emitter {
        context,
        diagnostics,
        proc: Proc {
            name: unit.name.into(),
            line: unit.line,
            code,
            ..Proc::default()
        },
        stated: StatedIn {
            result: unit.result,
            ..StatedIn::default()
        },
        made_tests: Vec::new(),
        labels: Labels::default(),
        temporaries: None,
        made: FxHashMap::default(),
        renamed: FxHashMap::default(),
        takers,
        passed: Vec::new(),
        slots: 0,
        thunks: 0,
        variant: None,
        place: "",
        line: 0,
        number: None,
    };
    for (formal, &mode) in unit.formals.iter().zip(&context.modes[unit.name]) {
        if this.proc.vars.get(formal.name).is_some() {
            this.diagnostics.error(
                formal.name,
                format!("two parameters are named `{}`", formal.name),
            );
        }
        let var = this.proc.vars.declare(
            formal.name.into(),
            VarInfo {
                scope: Scope::Param(mode),
                ..VarInfo::default()
            },
        );
        this.proc.params.push(var);
        this.stated.own.insert(var, formal.declared.clone());
    }
    let (outside, inside) = unit.items.split_at(unit.outside);
    outside.iter().for_each(|item| this.item(item));
    if this.proc.is_main() && context.modes.len() > 1 {
        this.rename_hiding_names(inside, top);
    }
    inside.iter().for_each(|item| this.item(item));
    this.check_all_passed();
    let Emitter {
        mut proc,
        mut stated,
        made_tests,
        labels,
        ..
    } = this;
    labels.finish(&mut proc, diagnostics);
    return_own_name(&mut proc, &mut stated);
    Lowered {
        proc,
        stated,
        made_tests,
    }
}

/// In Pascal and Fortran, a function gives its result by assigning to its own name.
fn return_own_name(proc: &mut Proc, stated: &mut StatedIn) {
    let Some(result) = proc.vars.get(&proc.name) else {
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
    if last.falls_through()
        || proc
            .labels
            .iter()
            .any(|label| proc.labels.position(label) == Some(end))
    {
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
    known: &mut Declared,
    declaration: &Declaration,
    diagnostics: &mut Diagnostics,
) {
    if !known.merge(&declaration.declared) {
        diagnostics.error(
            declaration.name,
            format!(
                "`{}` is already declared as something else",
                declaration.name
            ),
        );
    }
}

/// Words `ifFalse a < b` as `if a >= b`, now that the types are known.
pub(super) fn tidy_tests(proc: &mut Proc, made_tests: &[bool]) {
    let branches: Vec<usize> = (0..proc.code.len())
        .filter(|&at| proc.code[at].op == Op::Branch)
        .collect();
    for (at, &is_made) in branches.into_iter().zip(made_tests) {
        let Stmt { test, args, .. } = &proc.code[at];
        let float = args.iter().any(|&arg| proc.type_of(arg).is_float());
        if is_made && test.negated {
            proc.code[at].test = tac_ir::Test {
                negated: false,
                ..*test
            }
            .opposite(tac_ir::Type::of_flag(float));
        }
    }
}

impl<'a> Emitter<'a, '_, '_> {
    /// The IR has one set of names for main and the globals, so a local of main cannot hide a global.
    fn rename_hiding_names(&mut self, items: &[&'a Item<'a>], top: &[&Declaration]) {
        let top: rustc_hash::FxHashSet<_> =
            top.iter().map(|declaration| declaration.name).collect();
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
        (self.place, self.line) = (item.place, item.line);
        let (here, variant) = (self.proc.code.len(), self.variant.take());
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
            What::Assign { place, value } => self.assign(place, value),
            What::Update { place, op, value } => self.update(place, op, value),
            What::Eval(call) => self.call(call, |_| None),
            What::Param { value, .. } => self.param(value),
            What::Print(list) => {
                let operands = self.context.exprs[list]
                    .iter()
                    .map(|&expr| self.printed(expr))
                    .collect::<Operands>();
                self.emit(Stmt::new(Op::Print, None, operands));
            }
            What::Return(value) => {
                let value = value.map(|value| self.operand(value));
                self.emit(Stmt::new(Op::Return, None, value));
            }
            What::Queue { slot, value, ty } => {
                let (value, slot) = (
                    self.operand(value),
                    self.variable(slot).expect("a slot is a variable"),
                );
                self.stated.own.insert(
                    slot,
                    Declared {
                        ty,
                        ..Declared::default()
                    },
                );
                self.emit(Stmt::new(Op::Arg, Some(slot), [value]));
            }
            What::Variant { float, auto } => self.variant = Some((float, auto)),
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
        if let (Some((float, auto)), Some(last)) = (variant, self.proc.code.last_mut()) {
            (last.ty, last.auto) = (tac_ir::Type::of_flag(float && last.cell().is_none()), auto);
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, mut stmt: Stmt) {
        (stmt.line, stmt.number) = (self.line, self.number.filter(|_| self.thunks == 0));
        self.proc.code.push(stmt);
    }

    pub(super) fn goto(&mut self, target: Target<'a>) {
        let label = self.labels.jump(target, self.place);
        self.emit(Stmt::jump(label));
    }

    pub(super) fn put_label(&mut self, target: Target<'a>) {
        self.labels
            .define(target, self.proc.code.len(), self.place, self.diagnostics);
    }

    #[inline]
    pub(super) fn var(&mut self, name: &str) -> Var {
        let renamed = if self.renamed.is_empty() {
            None
        } else {
            self.renamed.get(name)
        };
        let var = self.proc.vars.intern(renamed.map_or(name, |name| name));
        if self
            .context
            .is_register
            .is_some_and(|is_register| is_register(name))
        {
            self.proc.vars[var].kind = Kind::Register;
        }
        var
    }

    /// The variable that an expression is, if it is one.
    #[inline]
    pub(super) fn variable(&mut self, expr: Expr) -> Option<Var> {
        match self.context.exprs[expr] {
            Node::Name(name) => Some(self.var(name)),
            Node::Slot(number) => Some(self.special(format_smolstr!("#{number}"), Kind::Slot)),
            Node::ConditionCode => Some(self.special(CONDITION_CODE.into(), Kind::Register)),
            Node::Made(number) => {
                let var = self
                    .made
                    .get(&number)
                    .copied()
                    .unwrap_or_else(|| self.temporary());
                self.made.insert(number, var);
                Some(var)
            }
            _ => None,
        }
    }

    pub(super) fn special(&mut self, name: Name, kind: Kind) -> Var {
        self.proc.vars.declare(
            name,
            VarInfo {
                kind,
                ..VarInfo::default()
            },
        )
    }

    pub(super) fn temporary(&mut self) -> Var {
        let name = self
            .temporaries
            .get_or_insert_with(|| self.context.names.temporaries())
            .next();
        self.proc.vars.intern(&name)
    }

    fn assign(&mut self, place: Expr, value: Expr) {
        if let Some(dest) = self.variable(place) {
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
        let (mut cell, old) = (self.cell(place), self.temporary());
        self.emit(Stmt::new(Op::Load, Some(old), cell.clone()));
        let (value, new) = (self.operand(value), self.temporary());
        self.emit(Stmt::binary(new, old, op, value));
        cell.push(new.into());
        self.emit(Stmt::new(Op::Store, None, cell));
    }
}
