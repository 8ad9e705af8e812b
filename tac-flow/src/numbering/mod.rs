//! Global value numbering: two values that get one number are equal wherever both are there.
//!
//! ```text
//! a = x + y       number 1
//! b = x           the number of x
//! c = y + b       number 1 again: the same operator on the same numbers
//! ```
//!
//! A value that nothing is known of is a *leaf*, and its own number. An expression's number is looked up by its
//! operator and the numbers of its operands. Constant terms are pulled out of integer sums and products, so that
//! `4 * (i + 1)` is `4 * i` and an offset of 4: that is how `cells` tells neighbouring subscripts apart.
//!
//! `table` brings expressions into that normal form, and `translate` carries a number back through a block's phis.
//! `contents` has the cells that no store explains: those of new objects, and of tables.

mod cells;
mod contents;
mod table;
mod translate;

pub use cells::{Access, Overlap};
pub use contents::Known;
use rustc_hash::FxHashMap;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Stmt, Target, Type, handle};
pub use translate::Sought;

pub(crate) use self::table::{Apply, Expr};
use self::table::{Inserting, Table};
use crate::{Facts, Ssa, Val};

handle! {
    /// A value number.
    pub Num
}

/// The value numbers of a procedure.
pub struct Numbering {
    target: &'static Target,
    of_value: Vec<Num>,
    /// The numbers after the leaves, each with the latest of the leaves that it depends on.
    exprs: Vec<(Expr, Option<Val>)>,
    table: FxHashMap<Expr, Num>,
    computes: Vec<Option<Num>>,
    accesses: FxHashMap<u32, Access>,
    /// For the contents of a cell, the value that a store put there.
    stored: FxHashMap<Num, Num>,
}

impl Numbering {
    pub(crate) fn new(facts: &Facts) -> Self {
        let (ssa, size) = (facts.ssa(), facts.proc.code.len());
        let mut numbering = Self {
            target: facts.header.target(),
            of_value: (0..ssa.count()).map(Num::new).collect(),
            exprs: Vec::with_capacity(size + size / 4),
            table: FxHashMap::with_capacity_and_hasher(size, Default::default()),
            computes: vec![None; size],
            accesses: FxHashMap::default(),
            stored: FxHashMap::default(),
        };
        for &block in facts.dominators().reverse_postorder() {
            for phi in ssa.phis(block) {
                if let Some(num) = numbering.common_argument(ssa, phi) {
                    numbering.of_value[phi.index()] = num;
                }
            }
            for at in facts.cfg().range(block) {
                numbering.number_statement(facts, at);
            }
        }
        numbering
    }

    /// The number that all of a phi's arguments have, leaving aside the phi itself as it comes round a loop.
    fn common_argument(&self, ssa: &Ssa, phi: Val) -> Option<Num> {
        let mut common = None;
        for (_, arg) in ssa.args(phi) {
            let arg = arg?;
            if arg == phi {
                continue;
            }
            let num = self.of(arg);
            if common.is_some_and(|common| common != num) {
                return None;
            }
            common = Some(num);
        }
        common
    }

    #[inline]
    fn number_statement(&mut self, facts: &Facts, at: usize) {
        let stmt = &facts.proc.code[at];
        if facts.is_volatile(stmt) {
            return;
        }
        if stmt.op == Op::Store {
            self.computes[at] = self.number_store(facts, at);
            return;
        }
        let Some(value) = facts.ssa().def_at(at) else {
            return;
        };
        let Some(num) = self.number_right_side(facts, at) else {
            return;
        };
        // In `x = n - n` a 32-bit statement has the number of a constant, and cannot stand in for a 64-bit one.
        let may_mix_widths = stmt.op.is_operator()
            && stmt.ty.is_narrow()
            && !matches!(self.expr(num), Some(Expr::Offset { .. } | Expr::Apply(_)));
        if stmt.op != Op::Copy && !may_mix_widths {
            self.computes[at] = Some(num);
        }
        self.of_value[value.index()] = if stmt.op == Op::Load {
            self.contents(num)
        } else {
            num
        };
    }

    /// The number of what a statement assigns, unless it may be different each time, like that of `read`.
    #[inline]
    fn number_right_side(&mut self, facts: &Facts, at: usize) -> Option<Num> {
        let stmt = &facts.proc.code[at];
        let result = facts.proc.vars[stmt.dest?].ty;
        let table = &mut Inserting::new(self, facts);
        match (stmt.op, &stmt.args[..]) {
            (Op::Copy, _) => table.operand(facts, at, 0),
            (Op::Load, _) => self.number_load(facts, at, result),
            (Op::Addr | Op::Symbol, _) if result.is_float() => None,
            (Op::Symbol, &[Operand::Text(name)]) => {
                table.number(contents::symbol(facts, &facts.proc.texts[name])?)
            }
            (Op::Addr, &[Operand::Var(var)]) if facts.proc.vars[var].kind != Kind::Array => {
                table.number(Expr::AddressOf(var))
            }
            (Op::Addr, cell) => {
                // With operands of another width than its own, the result is no sum in either.
                let ty = result.arithmetic();
                let is_wider = |&operand: &Operand| !facts.proc.is_of_type(operand, ty);
                if ty.is_narrow() && cell.iter().any(is_wider) {
                    return None;
                }
                if !ty.is_narrow() && facts.proc.type_of(cell[0]).is_narrow() {
                    return None;
                }
                cells::address(table, facts, at, cell.len(), ty)
            }
            (Op::Call, _) => self.number_call(facts, at, stmt, result),
            // No string ever changes, so what is found in one is an expression too.
            (op, args)
                if op.is_operator() || matches!(op, Op::Length | Op::CharAt | Op::StrCmp) =>
            {
                let left = table.operand(facts, at, 0)?;
                let right = table.operand(facts, at, args.len() - 1)?;
                table.apply(Apply {
                    op,
                    ty: stmt.ty,
                    result,
                    left,
                    right,
                })
            }
            _ => None,
        }
    }

    /// A call that changes nothing is an expression of its arguments, and of memory if it reads that.
    fn number_call(&mut self, facts: &Facts, at: usize, stmt: &Stmt, result: Type) -> Option<Num> {
        let callee = facts.effects.calls().find(stmt.callee()?)?;
        let summary = facts.effects.summary(callee);
        // Two calls of `f(1)` differ if `f` reads a global, and two of `f(x)` if it gets `x` by reference.
        let reads_globals = !summary.reads.is_empty();
        let passes_values = stmt
            .actuals()
            .all(|actual| matches!(actual, Actual::Value(_)));
        if !summary.changes_nothing() || reads_globals || !passes_values {
            return None;
        }
        let pass = |left, right| Apply {
            op: Op::Call,
            ty: Type::INT,
            result,
            left,
            right,
        };
        let table = &mut Inserting::new(self, facts);
        let mut call = table.number(Expr::Callee(callee as u32))?;
        for index in 0..stmt.args.len() {
            let argument = table.operand(facts, at, index)?;
            call = table.apply(pass(call, argument))?;
        }
        // The version of memory is one more argument. A callee that reads none is given a dummy.
        let memory = facts
            .ssa()
            .cells_at(at)
            .map_or(call, |cells| Num::new(cells.index()));
        table.apply(pass(call, memory))
    }

    /// How many numbers there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.of_value.len() + self.exprs.len()
    }

    /// The number of a value.
    #[inline]
    pub fn of(&self, value: Val) -> Num {
        self.of_value[value.index()]
    }

    /// The number of a statement's operand. A constant has one only if some expression or copy has that constant.
    #[inline]
    pub fn operand(&self, facts: &Facts, at: usize, index: usize) -> Option<Num> {
        Table::operand(&mut &*self, facts, at, index)
    }

    /// The number that the operator at a position would compute with another value for one operand, if there is one.
    pub fn with_operand(&self, facts: &Facts, at: usize, index: usize, value: Val) -> Option<Num> {
        let stmt = &facts.proc.code[at];
        let operand = |own: usize| {
            if own == index {
                return Some(self.of(value));
            }
            self.operand(facts, at, own)
        };
        let apply = Apply {
            op: stmt.op,
            ty: stmt.ty,
            result: facts.proc.vars[stmt.dest?].ty,
            left: operand(0)?,
            right: operand(stmt.args.len() - 1)?,
        };
        Table::apply(&mut &*self, apply)
    }

    /// The value that a number is, if nothing is known of that.
    pub(crate) fn leaf(&self, num: Num) -> Option<Val> {
        (num.index() < self.of_value.len()).then(|| Val::new(num.index()))
    }

    /// The expression that a statement computes. For a load or a store it is the cell's contents afterwards.
    #[inline]
    pub fn computes(&self, at: usize) -> Option<Num> {
        self.computes[at]
    }

    /// The latest leaf that a number depends on. It means nothing above that.
    #[inline]
    pub fn born(&self, num: Num) -> Option<Val> {
        match num.index().checked_sub(self.of_value.len()) {
            Some(index) => self.exprs[index].1,
            None => Some(Val::new(num.index())),
        }
    }

    /// The constant that a number stands for.
    #[inline]
    pub fn constant(&self, num: Num) -> Option<Operand> {
        if let Some(Expr::Constant(constant)) = self.expr(num) {
            Some(constant)
        } else {
            None
        }
    }

    /// An integer as the rest of it, if there is any, and its constant term.
    #[inline]
    pub fn split(&self, num: Num) -> (Option<Num>, i64) {
        match self.expr(num) {
            Some(Expr::Constant(Operand::Int(value))) => (None, value),
            Some(Expr::Offset { rest, offset, .. }) => (Some(rest), offset),
            _ => (Some(num), 0),
        }
    }

    /// As [`Numbering::split`], within a sum of this type. A 32-bit `i + 1` may have wrapped, so at 64 bits it is whole.
    #[inline]
    fn split_in(&self, ty: Type, num: Num) -> (Option<Num>, i64) {
        match self.expr(num) {
            Some(Expr::Offset { ty: own, .. }) if own.bits() != ty.bits() => (Some(num), 0),
            _ => self.split(num),
        }
    }

    /// The expression that a number stands for. A leaf has none.
    #[inline]
    pub(crate) fn expr(&self, num: Num) -> Option<Expr> {
        let index = num.index().checked_sub(self.of_value.len())?;
        Some(self.exprs[index].0)
    }
}
