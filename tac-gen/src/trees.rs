//! Expression trees, evaluated in the order that needs the fewest registers.
//!
//! ```text
//! t1 = a + b                t2 = c - d
//! t2 = c - d                t3 = e - f
//! t3 = e - f        =>      t4 = t2 * t3
//! t4 = t2 * t3              t1 = a + b
//! x = t1 / t4               x = t1 / t4
//! ```
//!
//! An instruction whose result has a single use, in the same piece, is a child of that use. A tree's Ershov number is
//! how many registers it needs, and the child with the larger number goes first. Instructions change places only
//! within a run in which nothing else happens, so no operand changes on the way.

use smallvec::SmallVec;
use tac_ir::{Effect, EntityRef, Op, PrimaryMap, Proc, Stmt};

use crate::body::{Body, Virtual, VirtualInfo, read_late, reads, replace_reads, written};
use crate::liveness::Mentions;
use crate::select::runs_thunk;
use crate::tiles;

/// An instruction, as a node of its tree.
#[derive(Clone, Default)]
pub(crate) struct Node {
    /// The only instruction that reads its result.
    parent: Option<usize>,
    /// The instructions that wait to be emitted as part of its tree.
    pub children: SmallVec<[usize; 2]>,
    ershov: u32,
    is_emitted: bool,
}

/// The trees of a piece.
pub(crate) struct Forest<'a> {
    pub code: Vec<Stmt>,
    pub nodes: Vec<Node>,
    pub virtuals: &'a PrimaryMap<Virtual, VirtualInfo>,
    pub proc: &'a Proc,
}

/// Covers and reorders the trees of every piece.
pub(crate) fn order(body: &mut Body, registers: usize, proc: &Proc) {
    let mentions = Mentions::new(body);
    let mut definitions = vec![0u32; body.virtuals.len()];
    body.pieces
        .iter()
        .flat_map(|piece| &piece.code)
        .filter_map(written)
        .for_each(|dest| definitions[dest.index()] += 1);
    let stays_within: Vec<_> = body
        .virtuals
        .keys()
        .map(|register| mentions.is_local(body, register))
        .collect();
    let mut readers = vec![Readers::Unknown; body.virtuals.len()];
    for piece in &mut body.pieces {
        let mut code = std::mem::take(&mut piece.code);
        let nodes = find_parents(&code, &stays_within, &mut readers, proc);
        // A name that is used again could be overwritten once its instruction moves, so each such value gets its own.
        for (at, node) in nodes.iter().enumerate() {
            if let (Some(parent), Some(old)) = (node.parent, written(&code[at]))
                && definitions[old.index()] > 1
            {
                let VirtualInfo { ty, name, .. } = body.virtuals[old];
                let new = body
                    .virtuals
                    .push(VirtualInfo {
                        ty,
                        name,
                        ..VirtualInfo::default()
                    })
                    .var();
                code[at].dest = Some(new);
                replace_reads(&mut code[parent], |read| {
                    if read == old { new } else { read.var() }
                });
            }
        }
        piece.code = Forest {
            code,
            nodes,
            virtuals: &body.virtuals,
            proc,
        }
        .in_order(registers);
    }
}

/// Who reads the value that a virtual register holds, as a backward scan finds out.
#[derive(Clone, Copy)]
enum Readers {
    /// The rest of the piece does not mention it.
    Unknown,
    None,
    One(usize),
    Many,
}

fn find_parents(
    code: &[Stmt],
    stays_within: &[bool],
    readers: &mut [Readers],
    proc: &Proc,
) -> Vec<Node> {
    let mut nodes = vec![Node::default(); code.len()];
    for (at, stmt) in code.iter().enumerate().rev() {
        if let Some(dest) = written(stmt)
            && let Readers::One(parent) =
                std::mem::replace(&mut readers[dest.index()], Readers::None)
            && matches!(stmt.op.effect(), Effect::None | Effect::Reads)
            && !runs_thunk(proc, stmt)
        {
            nodes[at].parent = Some(parent);
        }
        for read in reads(stmt) {
            readers[read.index()] = match readers[read.index()] {
                Readers::Unknown if stays_within[read.index()] => Readers::One(at),
                Readers::None => Readers::One(at),
                _ => Readers::Many,
            };
        }
    }
    code.iter()
        .flat_map(Stmt::vars)
        .filter_map(Virtual::of)
        .for_each(|seen| readers[seen.index()] = Readers::Unknown);
    nodes
}

impl Forest<'_> {
    fn in_order(mut self, registers: usize) -> Vec<Stmt> {
        let (mut order, mut waiting) = (Vec::with_capacity(self.code.len()), Vec::new());
        for at in 0..self.code.len() {
            let mut children = std::mem::take(&mut self.nodes[at].children);
            children.retain(|child| !self.nodes[*child].is_emitted);
            self.nodes[at].children = children;
            tiles::cover(&mut self, at, registers);
            self.number(at);
            // What takes operands from the queue has to stay behind its `ARG`s, and ahead of the next ones.
            if let Some(parent) = self.nodes[at].parent.filter(|_| !self.takes_queued(at)) {
                self.nodes[parent].children.push(at);
                waiting.push(at);
                continue;
            }
            // This instruction may change what the other waiting trees read, unless it only fills the queue.
            if self.code[at].op != Op::Arg {
                for root in waiting
                    .drain(..)
                    .filter(|&node| self.nodes[node].parent > Some(at))
                    .collect::<Vec<_>>()
                {
                    self.emit(root, &mut order);
                }
            }
            self.emit(at, &mut order);
        }
        let take = |at| std::mem::replace(&mut self.code[at], Stmt::new(Op::Nop, None, []));
        order.into_iter().map(take).collect()
    }

    fn takes_queued(&self, at: usize) -> bool {
        self.code[at]
            .uses()
            .any(|var| Virtual::of(var).is_none() && self.proc.vars[var].kind == tac_ir::Kind::Slot)
    }

    /// The waiting child that computes an operand.
    pub(crate) fn child(&self, at: usize, operand: tac_ir::Operand) -> Option<usize> {
        self.nodes[at]
            .children
            .iter()
            .copied()
            .find(|&child| self.code[child].dest.map(Into::into) == Some(operand))
    }

    /// Makes a child's children an instruction's own, now that it does the child's work too.
    pub(crate) fn absorb(&mut self, at: usize, child: usize) {
        let adopted = std::mem::take(&mut self.nodes[child].children);
        self.nodes[at].children.retain(|other| *other != child);
        self.nodes[at].children.extend(adopted);
    }

    /// While the k-th operand is computed, the k before it each hold a register. A variable needs one to be loaded into.
    fn number(&mut self, at: usize) {
        let mut children = std::mem::take(&mut self.nodes[at].children);
        children.sort_by_key(|&child| std::cmp::Reverse(self.nodes[child].ershov));
        let trees = children
            .iter()
            .zip(0..)
            .map(|(&child, held)| self.nodes[child].ershov + held);
        let operands = reads(&self.code[at])
            .count()
            .max(if read_late(&self.code[at]).is_some() {
                2
            } else {
                1
            });
        self.nodes[at].ershov = trees.fold(operands as u32, u32::max);
        self.nodes[at].children = children;
    }

    fn emit(&mut self, root: usize, order: &mut Vec<usize>) {
        // Each node before its children, last child first, is the order of evaluation backwards.
        let (start, mut pending) = (order.len(), SmallVec::<[usize; 8]>::from_slice(&[root]));
        while let Some(node) = pending.pop() {
            self.nodes[node].is_emitted = true;
            order.push(node);
            pending.extend_from_slice(&self.nodes[node].children);
        }
        order[start..].reverse();
    }
}
