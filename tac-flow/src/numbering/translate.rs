//! Phi translation: what an expression at the start of a block was at the end of a predecessor.
//!
//! ```text
//! B1: x₁ = a          B2: x₂ = b
//!       B3: x₃ = phi(x₁, x₂)          x₃ + 1 was a + 1 in B1, and b + 1 in B2
//! ```

use tac_blocks::Block;
use tac_ir::{EntityRef, Type};

use super::table::{Apply, Expr, Split, Table};
use super::{Access, Num, Numbering, cells};
use crate::{Def, Facts, Ssa, Val};

/// How many levels of an expression are translated. This bounds the recursion.
const DEPTH: u8 = 6;

/// An expression on its way up the flow graph. The contents of a cell may have no number at some point, since no
/// statement there loads them, and have one again further up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    /// An expression that has a number.
    Number(Num),
    /// What one version of the cells has at an address.
    Contents {
        /// The type that it is loaded as.
        ty: Type,
        /// The version.
        cells: Val,
        /// The number of the address.
        address: Num,
    },
}

impl Numbering {
    /// What an expression at the start of a block was at the end of a predecessor, if that can be told: the block's
    /// phis give way to their arguments. The contents of a cell need that `cell`.
    pub fn translate(
        &self,
        facts: &Facts,
        sought: Sought,
        cell: Option<Access>,
        edge: (Block, Block),
    ) -> Option<Sought> {
        let translator = Translator {
            numbering: self,
            facts,
            edge,
            opens_terms: cell.is_some(),
        };
        match sought {
            Sought::Contents { ty, cells, address } => {
                translator.contents(ty, cells, address, cell?)
            }
            Sought::Number(num) => match self.expr(num) {
                Some(Expr::Load { ty, cells, address })
                    if translator.born_in_block(num).is_some() =>
                {
                    translator.contents(ty, cells, address, cell?)
                }
                _ => translator.whole(num, DEPTH).map(Sought::Number),
            },
        }
    }
}

struct Translator<'a> {
    numbering: &'a Numbering,
    facts: &'a Facts<'a>,
    /// From the predecessor to the block.
    edge: (Block, Block),
    /// Whether the terms of a sum are translated too. That is worth it for the address of a cell. A mere sum that
    /// `cse` then carried round a loop would hide its counter from the loop passes.
    opens_terms: bool,
}

impl Translator<'_> {
    /// The latest leaf of a number, unless all its leaves are older than the block.
    fn born_in_block(&self, num: Num) -> Option<Val> {
        let born = self.numbering.born(num)?;
        (self.facts.ssa().block(born) == self.edge.1).then_some(born)
    }

    fn contents(&self, ty: Type, cells: Val, address: Num, mut cell: Access) -> Option<Sought> {
        let mut table = self.numbering;
        let address = self.whole(address, DEPTH - 1)?;
        cell.address = Some(address);
        let cells = incoming(self.facts.ssa(), cells, self.edge)?;
        let cells = cells::last_write(&mut table, self.facts, cells, cell);
        let num = table.number(Expr::Load { ty, cells, address });
        Some(num.map_or(Sought::Contents { ty, cells, address }, Sought::Number))
    }

    fn whole(&self, num: Num, depth: u8) -> Option<Num> {
        let ssa = self.facts.ssa();
        let Some(born) = self.born_in_block(num) else {
            return Some(num);
        };
        // What a statement of the block makes was not there in the predecessor.
        if !matches!(ssa.def(born), Def::Phi(_)) || depth == 0 {
            return None;
        }
        let mut table = self.numbering;
        match table.expr(num) {
            Some(Expr::Offset { ty, .. }) => {
                let (rest, offset) = self.split(ty, num, depth)?;
                table.sum(ty, rest, offset)
            }
            Some(Expr::Apply(apply)) => {
                let left = self.whole(apply.left, depth - 1)?;
                let right = self.whole(apply.right, depth - 1)?;
                table.apply(Apply {
                    left,
                    right,
                    ..apply
                })
            }
            // Only the cell of the statement itself is known well enough.
            Some(Expr::Load { .. }) => None,
            _ => {
                let value = incoming(ssa, Val::new(num.index()), self.edge)?;
                Some(table.of(value))
            }
        }
    }

    /// Translates a term of a sum in this type, and keeps its constant apart. On the way round a loop, `4 * i - 4` was
    /// `4 * i`, although nothing may have computed the `4 * i + 4` that lies between the two.
    fn split(&self, ty: Type, num: Num, depth: u8) -> Option<Split> {
        let mut table = self.numbering;
        let may_go_deeper = depth > 0 && self.born_in_block(num).is_some();
        match table.expr(num).filter(|_| may_go_deeper) {
            Some(Expr::Offset {
                ty: own,
                rest,
                offset,
            }) if own == ty => {
                let (rest, more) = self.split(ty, rest, depth - 1)?;
                Some((rest, ty.sum(offset, more)))
            }
            Some(Expr::Apply(apply)) if self.opens_terms && apply.is_linear() && apply.ty == ty => {
                let left = self.split(ty, apply.left, depth - 1)?;
                let right = self.split(ty, apply.right, depth - 1)?;
                table.apply_linear(apply, left, right)
            }
            _ => Some(table.split_in(ty, self.whole(num, depth)?)),
        }
    }
}

/// What a value at the start of a block was at the end of a predecessor.
fn incoming(ssa: &Ssa, value: Val, (pred, block): (Block, Block)) -> Option<Val> {
    if ssa.block(value) != block {
        return Some(value);
    }
    match ssa.def(value) {
        Def::Phi(_) => ssa.version(value, ssa.end_of(pred)),
        _ => None,
    }
}
