//! The state in which one procedure's code is emitted, and the steps that every kind of statement needs.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;
use tac_ir::{
    Auto, CONDITION_CODE, Kind, Mode, Name, Operand, Proc, Record, Series, Stmt, Type, Var,
    VarInfo, Vars,
};

use super::addresses::Addresses;
use super::frames;
use super::fresh::Names;
use super::labels::Labels;
use super::params;
use super::params::Taker;
use super::phis::Collected;
use super::procedures::Unit;
use super::records::Records;
use crate::diagnostics::Diagnostics;
use crate::stated::{Declared, StatedIn};
use crate::syntax::{Expr, Exprs, Header, Node, Target};

/// An argument of a call.
pub(super) enum Given {
    /// Its value is already computed.
    Computed(Operand),
    /// It is left to the call, which may want its location or a thunk.
    Deferred(Expr),
}

/// A `param` that waits for its call.
pub(super) struct Passed<'a> {
    pub place: &'a str,
    /// The position of the first statement below it.
    pub position: usize,
    pub argument: Given,
}

/// What the lowering of every procedure shares.
pub(super) struct Context<'a> {
    pub exprs: &'a Exprs<'a>,
    /// How each procedure takes its parameters.
    pub modes: FxHashMap<&'a str, Vec<Mode>>,
    pub prototypes: FxHashMap<&'a str, &'a Header<'a>>,
    /// The procedures whose result some call assigns.
    pub are_asked_for_results: FxHashSet<&'a str>,
    pub names: Names<'a>,
    pub addresses: Addresses<'a>,
    pub records: Records<'a>,
    /// The declarations at top level.
    pub top: &'a FxHashMap<Name, Declared>,
    pub returned_records: FxHashMap<&'a str, Name>,
    /// Whether the statements have numbers of their own.
    pub is_numbered: bool,
    /// The name from which the listing reaches the cells of a frame.
    pub frame_pointer: Option<&'a str>,
    /// For machine code, which names are registers.
    pub is_register: Option<fn(&str) -> bool>,
}

pub(super) struct Emitter<'a, 'd, 's> {
    pub context: &'a Context<'a>,
    pub diagnostics: &'d mut Diagnostics<'s>,
    pub proc: Proc,
    pub stated: StatedIn,
    /// For each branch in turn, whether lowering made it up, so that it may be reworded.
    pub generated_tests: Vec<bool>,
    pub labels: Labels<'a>,
    pub phis: Collected<'a>,
    temporaries: Option<Series>,
    /// The temporaries that the reader asked for by number.
    generated: FxHashMap<u32, Var>,
    /// Main's own names that hide a global, and what they are called instead.
    pub renamed: FxHashMap<&'a str, Name>,
    /// The record that each undeclared name was last made to point to, if that is known.
    pub pointees: FxHashMap<&'a str, Option<&'a Record>>,
    /// For each `param` still to come, last first, the call that takes it.
    pub takers: Vec<Option<Taker<'a>>>,
    /// The `param`s that no call has taken yet.
    pub passed: Vec<Passed<'a>>,
    /// How many slots for arguments there have been.
    pub slots: usize,
    /// How many thunks the code that is being emitted is inside.
    pub thunks: usize,
    /// The type that the next instruction works on, and how it steps its subscript.
    pub variant: Option<(Type, Option<Auto>)>,
    /// The item that is being lowered: its text, its line and its number.
    pub place: &'a str,
    pub line: u32,
    pub number: Option<u32>,
}

impl<'a, 'd, 's> Emitter<'a, 'd, 's> {
    pub(super) fn new(
        context: &'a Context<'a>,
        unit: &Unit<'a>,
        diagnostics: &'d mut Diagnostics<'s>,
    ) -> Self {
        let arity = |callee: &str| context.modes.get(callee).map(Vec::len);
        let mut takers = params::takers(&unit.items, context.exprs, arity);
        takers.reverse();
        // About every other statement has a temporary of its own.
        let mut vars = Vars::default();
        vars.reserve(unit.items.len() / 2);
        Self {
            context,
            diagnostics,
            proc: Proc {
                name: unit.name.into(),
                line: unit.line,
                vars,
                code: Vec::with_capacity(unit.items.len()),
                ..Proc::default()
            },
            stated: StatedIn {
                result: unit.result,
                ..StatedIn::default()
            },
            generated_tests: Vec::new(),
            labels: Labels::default(),
            phis: Collected::new(&unit.items, context.exprs),
            temporaries: None,
            generated: FxHashMap::default(),
            renamed: FxHashMap::default(),
            pointees: FxHashMap::default(),
            takers,
            passed: Vec::new(),
            slots: 0,
            thunks: 0,
            variant: None,
            place: "",
            line: 0,
            number: None,
        }
    }

    /// Adds a statement, with the line and the number of the item that is being lowered.
    #[inline]
    pub(super) fn emit(&mut self, mut stmt: Stmt) {
        stmt.line = self.line;
        stmt.number = if self.thunks == 0 { self.number } else { None };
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
            Node::Name(name) if self.context.addresses.is_address(&self.proc.name, name) => None,
            Node::Name(name) => Some(self.var(name)),
            Node::Slot(number) => Some(self.special(format_smolstr!("#{number}"), Kind::Slot)),
            Node::ConditionCode => Some(self.special(CONDITION_CODE.into(), Kind::Register)),
            Node::Cell(..) => {
                let slot = frames::slot(expr, self.context.frame_pointer?, self.context.exprs)?;
                Some(self.var(&slot))
            }
            Node::Generated(number) => {
                if let Some(&var) = self.generated.get(&number) {
                    return Some(var);
                }
                let var = self.temporary();
                self.generated.insert(number, var);
                Some(var)
            }
            _ => None,
        }
    }

    /// A slot or a register, whose name the listing does not write.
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
        let series = self
            .temporaries
            .get_or_insert_with(|| self.context.names.temporaries());
        // The series starts above every temporary of the listing, so none of its names is taken.
        let name = series.next(|_| false);
        self.proc.vars.intern(&name)
    }
}
