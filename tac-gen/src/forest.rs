//! The expression trees of one piece, whose nodes are its instructions, known by their positions.

use smallvec::SmallVec;
use tac_ir::{Operand, PrimaryMap, Proc, Stmt};

use crate::body::{Virtual, VirtualInfo};

/// An instruction, as a node of its tree.
#[derive(Clone, Default)]
pub(crate) struct Node {
    /// The only instruction that reads its result.
    pub parent: Option<usize>,
    /// The instructions that wait to be emitted as part of its tree.
    pub children: SmallVec<[usize; 2]>,
    /// How many registers its tree needs.
    pub ershov: u32,
    pub is_emitted: bool,
}

pub(crate) struct Forest<'a> {
    pub code: Vec<Stmt>,
    pub nodes: Vec<Node>,
    pub virtuals: &'a PrimaryMap<Virtual, VirtualInfo>,
    pub proc: &'a Proc,
    /// Whether a sum such as `a + d` may lead out of the array `a`, into another object.
    pub may_leave_arrays: bool,
}

impl Forest<'_> {
    /// The waiting child that computes an operand.
    pub(crate) fn child(&self, at: usize, operand: Operand) -> Option<usize> {
        let register = operand.var()?;
        self.nodes[at]
            .children
            .iter()
            .copied()
            .find(|&child| self.code[child].dest == Some(register))
    }

    /// Makes a child's children an instruction's own, now that it does the child's work too.
    pub(crate) fn absorb(&mut self, at: usize, child: usize) {
        let adopted = std::mem::take(&mut self.nodes[child].children);
        self.nodes[at].children.retain(|other| *other != child);
        self.nodes[at].children.extend(adopted);
    }
}
