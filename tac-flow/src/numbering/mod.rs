//! Global value numbering: two values that get one number are equal wherever both are there.
//!
//! A value that nothing is known of is a *leaf*, and its own number. An expression's number is looked up by its
//! operator and the numbers of its operands. Constant terms are pulled out of integer sums and products, so that
//! `4 * (i + 1)` is `4 * i` and an offset of 4: that is how `cells` tells neighbouring subscripts apart.

mod cells;

pub use cells::{Access, Overlap};
use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Stmt, Target, Type, Var, handle};

use crate::{Def, Facts, Ssa, Val};

handle! {
    /// A value number.
    pub Num
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Expr {
    Constant(Operand),
    AddressOf(Var),
    /// A callee, to which [`Op::Call`] applies the arguments one by one.
    Callee(u32),
    /// An integer that has no constant term, plus one.
    Offset(Num, i64),
    Apply {
        op: Op,
        float: bool,
        ty: Type,
        left: Num,
        right: Num,
    },
    Load {
        ty: Type,
        cells: Val,
        address: Num,
    },
}

/// An integer as the rest of it, if any, and its constant term.
type Sum = (Option<Num>, i64);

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

/// Gives an expression its number. While numbering it makes new ones, and afterwards it can only look them up.
trait Table {
    fn numbering(&self) -> &Numbering;
    fn number(&mut self, expr: Expr) -> Option<Num>;

    #[inline]
    fn operand(&mut self, facts: &Facts, at: usize, index: usize) -> Option<Num> {
        match facts.ssa().uses(at)[index] {
            Some(value) => Some(self.numbering().of(value)),
            None => self.number(Expr::Constant(facts.proc.code[at].args[index])),
        }
    }

    fn sum(&mut self, (rest, offset): Sum) -> Option<Num> {
        match rest {
            None => self.number(Expr::Constant(offset.into())),
            Some(rest) if offset == 0 => Some(rest),
            Some(rest) => self.number(Expr::Offset(rest, offset)),
        }
    }

    /// The number of `left op right`, in its normal form.
    fn apply(&mut self, op: Op, float: bool, ty: Type, left: Num, right: Num) -> Option<Num> {
        let mut plain = |op: Op, left: Num, right: Num| match op.mirror().filter(|_| right < left) {
            Some(op) => self.number(Expr::Apply {
                op,
                float,
                ty,
                left: right,
                right: left,
            }),
            None => self.number(Expr::Apply {
                op,
                float,
                ty,
                left,
                right,
            }),
        };
        if float || ty.is_float() || !matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl) {
            return plain(op, left, right);
        }
        self.linear(op, ty, left, right)
    }

    fn linear(&mut self, op: Op, ty: Type, left: Num, right: Num) -> Option<Num> {
        let ((a, c), (b, d)) = (self.numbering().split(left), self.numbering().split(right));
        let term = |op: Op, left: Num, right: Num| match op.commutes() && right < left {
            true => Expr::Apply {
                op,
                float: false,
                ty,
                left: right,
                right: left,
            },
            false => Expr::Apply {
                op,
                float: false,
                ty,
                left,
                right,
            },
        };
        let (op, d) = if op == Op::Shl && b.is_none() {
            (Op::Mul, 1i64.wrapping_shl(d as u32))
        } else {
            (op, d)
        };
        let sum = match (op, a, b) {
            (Op::Add, Some(a), Some(b)) => (Some(self.number(term(op, a, b))?), c.wrapping_add(d)),
            (Op::Add, _, _) => (a.or(b), c.wrapping_add(d)),
            (Op::Sub, _, None) => (a, c.wrapping_sub(d)),
            (Op::Sub, _, _) if a == b => (None, c.wrapping_sub(d)),
            (Op::Sub, Some(a), Some(b)) => (Some(self.number(term(op, a, b))?), c.wrapping_sub(d)),
            (Op::Mul, None, None) => (None, c.wrapping_mul(d)),
            (Op::Mul, Some(rest), None) | (Op::Mul, None, Some(rest)) => {
                let factor = self.sum((None, if a.is_none() { c } else { d }))?;
                (
                    Some(self.number(term(op, rest, factor))?),
                    c.wrapping_mul(d),
                )
            }
            _ => (Some(self.number(term(op, left, right))?), 0),
        };
        // Two constant terms that are not exact may differ here, and be one on a narrower machine.
        if self.numbering().target.exact(sum.1).is_none() {
            return self.number(term(op, left, right));
        }
        self.sum(sum)
    }
}

struct Making<'a>(&'a mut Numbering, &'a Ssa);

impl Table for Making<'_> {
    fn numbering(&self) -> &Numbering {
        self.0
    }

    #[inline]
    fn number(&mut self, expr: Expr) -> Option<Num> {
        let Self(numbering, ssa) = self;
        let next = Num::new(numbering.count());
        let num = *numbering.table.entry(expr).or_insert(next);
        if num == next {
            let later = |one: Option<Val>, other: Option<Val>| {
                one.into_iter().chain(other).max_by_key(|&v| ssa.since(v))
            };
            let born = match expr {
                Expr::Offset(rest, _) => numbering.born(rest),
                Expr::Apply { left, right, .. } => {
                    later(numbering.born(left), numbering.born(right))
                }
                Expr::Load { cells, address, .. } => later(Some(cells), numbering.born(address)),
                _ => None,
            };
            numbering.exprs.push((expr, born));
        }
        Some(num)
    }
}

impl Table for &Numbering {
    fn numbering(&self) -> &Numbering {
        self
    }

    fn number(&mut self, expr: Expr) -> Option<Num> {
        self.table.get(&expr).copied()
    }
}

impl Numbering {
    pub(crate) fn new(facts: &Facts) -> Self {
        let (ssa, size) = (facts.ssa(), facts.proc.code.len());
        let mut numbering = Self {
            target: facts.header.target(),
            of_value: (0..ssa.count()).map(Num::new).collect(),
            exprs: Vec::with_capacity(size),
            table: FxHashMap::with_capacity_and_hasher(size, Default::default()),
            computes: vec![None; size],
            accesses: FxHashMap::default(),
            stored: FxHashMap::default(),
        };
        for &block in facts.dominators().reverse_postorder() {
            for phi in ssa.phis(block) {
                let mut args = ssa.args(phi).filter(|&(_, arg)| arg != Some(phi));
                let first = args
                    .next()
                    .and_then(|(_, arg)| arg)
                    .map(|arg| numbering.of(arg));
                if let Some(first) =
                    first.filter(|_| args.all(|(_, arg)| arg.map(|arg| numbering.of(arg)) == first))
                {
                    numbering.of_value[phi.index()] = first;
                }
            }
            for at in facts
                .cfg()
                .range(block)
                .filter(|&at| !facts.is_volatile(&facts.proc.code[at]))
            {
                numbering.number_statement(facts, at);
            }
        }
        numbering
    }

    #[inline]
    fn number_statement(&mut self, facts: &Facts, at: usize) -> Option<()> {
        let stmt = &facts.proc.code[at];
        if stmt.op == Op::Store {
            return self.number_store(facts, at);
        }
        let (value, ty) = (facts.ssa().def_at(at)?, facts.proc.vars[stmt.dest?].ty);
        let table = &mut Making(self, facts.ssa());
        let num = match (stmt.op, &stmt.args[..]) {
            (Op::Copy, _) => {
                self.of_value[value.index()] = table.operand(facts, at, 0)?;
                return Some(());
            }
            (Op::Load, _) => self.number_load(facts, at, ty)?,
            (Op::Addr, _) if ty.is_float() => return None,
            (Op::Addr, &[Operand::Var(var)]) if facts.proc.vars[var].kind != Kind::Array => {
                table.number(Expr::AddressOf(var))?
            }
            (Op::Addr, cell) => cells::address(table, facts, at, cell.len())?,
            (Op::Call, _) => self.number_call(facts, at, stmt, ty)?,
            (op, args) if op.is_operator() => {
                let (left, right) = (
                    table.operand(facts, at, 0)?,
                    table.operand(facts, at, args.len() - 1)?,
                );
                table.apply(op, stmt.ty.is_float(), ty, left, right)?
            }
            _ => return None,
        };
        self.computes[at] = Some(num);
        self.of_value[value.index()] = if stmt.op == Op::Load {
            self.contents(num)
        } else {
            num
        };
        Some(())
    }

    /// A call that changes nothing is an expression of its arguments, and of memory if it reads that.
    fn number_call(&mut self, facts: &Facts, at: usize, stmt: &Stmt, ty: Type) -> Option<Num> {
        let callee = facts.effects.calls().find(stmt.callee()?)?;
        let summary = facts.effects.summary(callee);
        if !summary.changes_nothing()
            || !summary.reads.is_empty()
            || !stmt
                .actuals()
                .all(|actual| matches!(actual, Actual::Value(_)))
        {
            return None;
        }
        let table = &mut Making(self, facts.ssa());
        let mut call = table.number(Expr::Callee(callee as u32))?;
        let memory = facts
            .ssa()
            .cells_at(at)
            .map(|cells| Num::new(cells.index()));
        for index in 0..=stmt.args.len() {
            let right = if index < stmt.args.len() {
                table.operand(facts, at, index)?
            } else {
                memory.unwrap_or(call)
            };
            call = table.apply(Op::Call, false, ty, call, right)?;
        }
        Some(call)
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
            Some(Expr::Offset(rest, offset)) => (Some(rest), offset),
            _ => (Some(num), 0),
        }
    }

    #[inline]
    fn expr(&self, num: Num) -> Option<Expr> {
        Some(self.exprs[num.index().checked_sub(self.of_value.len())?].0)
    }

    /// What a number at the start of a block was at the end of a predecessor, if that has a number: the block's
    /// phis give way to their arguments. The contents of a cell need that `cell`.
    pub fn translate(
        &self,
        facts: &Facts,
        num: Num,
        cell: Option<Access>,
        edge: (Block, Block),
    ) -> Option<Num> {
        self.translate_within(facts, num, cell, edge, 6)
    }

    fn translate_within(
        &self,
        facts: &Facts,
        num: Num,
        cell: Option<Access>,
        edge: (Block, Block),
        depth: u8,
    ) -> Option<Num> {
        let (ssa, mut table, (pred, block)) = (facts.ssa(), self, edge);
        let Some(born) = self.born(num).filter(|&born| ssa.block(born) == block) else {
            return Some(num);
        };
        let incoming = |value| match ssa.def(value) {
            _ if ssa.block(value) != block => Some(value),
            Def::Phi(_) => ssa.version(value, ssa.end_of(pred)),
            _ => None,
        };
        let depth = depth
            .checked_sub(1)
            .filter(|_| ssa.def(born) == Def::Phi(block))?;
        let part = |num| self.translate_within(facts, num, None, edge, depth);
        match self.expr(num) {
            Some(Expr::Offset(rest, offset)) => {
                let (rest, more) = self.split(part(rest)?);
                table.sum((rest, offset.wrapping_add(more)))
            }
            Some(Expr::Apply {
                op,
                float,
                ty,
                left,
                right,
            }) => table.apply(op, float, ty, part(left)?, part(right)?),
            Some(Expr::Load { ty, cells, address }) => {
                let address = part(address)?;
                let cells = cells::last_write(
                    &mut table,
                    facts,
                    incoming(cells)?,
                    Access {
                        address: Some(address),
                        ..cell?
                    },
                );
                table.number(Expr::Load { ty, cells, address })
            }
            _ => Some(self.of(incoming(Val::new(num.index()))?)),
        }
    }
}
