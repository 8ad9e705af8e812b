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

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};
use tac_ir::{Effect, EntityRef, Kind, Op, PrimaryMap, Proc, Stmt};

use crate::body::{Body, Virtual, VirtualInfo, replace_reads, runs_thunk};
use crate::color::Instruction;
use crate::forest::{Forest, Node};
use crate::liveness::Mentions;
use crate::tiles;

/// Covers and reorders the trees of every piece.
pub(crate) fn order(body: &mut Body, registers: usize, proc: &Proc, may_leave_arrays: bool) {
    let mentions = Mentions::new(body);
    let is_local: Vec<bool> = body
        .virtuals
        .keys()
        .map(|register| mentions.is_local(body, register))
        .collect();
    let mut definitions = vec![0u32; body.virtuals.len()];
    for dest in body
        .pieces
        .iter()
        .flat_map(|piece| &piece.code)
        .filter_map(Instruction::written)
    {
        definitions[dest.index()] += 1;
    }
    let mut readers = vec![Readers::Unknown; body.virtuals.len()];
    for piece in &mut body.pieces {
        let mut code = std::mem::take(&mut piece.code);
        let nodes = find_parents(&code, &is_local, &mut readers, proc);
        rename_reused(&mut code, &nodes, &definitions, &mut body.virtuals);
        let forest = Forest {
            code,
            nodes,
            virtuals: &body.virtuals,
            proc,
            may_leave_arrays,
        };
        piece.code = in_ershov_order(forest, registers);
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

/// Makes each instruction that may move a child of the only reader of its result. `readers` is all `Unknown` before
/// and after, so that one table serves every piece.
fn find_parents(
    code: &[Stmt],
    is_local: &[bool],
    readers: &mut [Readers],
    proc: &Proc,
) -> Vec<Node> {
    let mut nodes = vec![Node::default(); code.len()];
    for (at, stmt) in code.iter().enumerate().rev() {
        if let Some(dest) = stmt.written() {
            if let Readers::One(parent) = readers[dest.index()]
                && may_move(proc, stmt)
            {
                nodes[at].parent = Some(parent);
            }
            readers[dest.index()] = Readers::None;
        }
        for read in stmt.reads() {
            readers[read.index()] = match readers[read.index()] {
                // Unless it is local, another piece may read it too.
                Readers::Unknown if is_local[read.index()] => Readers::One(at),
                Readers::None => Readers::One(at),
                _ => Readers::Many,
            };
        }
    }
    for register in code.iter().flat_map(Instruction::mentioned) {
        readers[register.index()] = Readers::Unknown;
    }
    nodes
}

/// Two calls, two `read`s or two uses of an argument by name have to keep their order.
fn may_move(proc: &Proc, stmt: &Stmt) -> bool {
    matches!(stmt.op.effect(), Effect::None | Effect::Reads) && !runs_thunk(proc, stmt)
}

/// A name that is assigned again could be overwritten once its instruction moves, so each such value gets its own.
fn rename_reused(
    code: &mut [Stmt],
    nodes: &[Node],
    definitions: &[u32],
    virtuals: &mut PrimaryMap<Virtual, VirtualInfo>,
) {
    for (at, node) in nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        let Some(old) = code[at].written() else {
            continue;
        };
        if definitions[old.index()] == 1 {
            continue;
        }
        let VirtualInfo { ty, meaning, .. } = virtuals[old];
        let new = virtuals.push(VirtualInfo::new(ty, meaning));
        code[at].dest = Some(new.var());
        replace_reads(&mut code[parent], |read| {
            if read == old { new.var() } else { read.var() }
        });
    }
}

/// Goes through the piece. A child waits for its parent, and a root is emitted with its whole tree.
fn in_ershov_order(mut forest: Forest, registers: usize) -> Vec<Stmt> {
    let mut order = Vec::with_capacity(forest.code.len());
    let mut waiting: Vec<usize> = Vec::new();
    for at in 0..forest.code.len() {
        let mut children = std::mem::take(&mut forest.nodes[at].children);
        children.retain(|child| !forest.nodes[*child].is_emitted);
        forest.nodes[at].children = children;
        tiles::cover(&mut forest, at, registers);
        number(&mut forest, at);

        if let Some(parent) = forest.nodes[at].parent
            && !takes_queued(&forest, at)
        {
            forest.nodes[parent].children.push(at);
            waiting.push(at);
            continue;
        }
        // This instruction may change what the other waiting trees read, unless it only fills the queue.
        if forest.code[at].op != Op::Arg {
            for node in waiting.drain(..) {
                let is_root_so_far = forest.nodes[node].parent > Some(at);
                if is_root_so_far {
                    emit_tree(&mut forest, node, &mut order);
                }
            }
        }
        emit_tree(&mut forest, at, &mut order);
    }
    let take = |at: usize| std::mem::replace(&mut forest.code[at], Stmt::new(Op::Nop, None, []));
    order.into_iter().map(take).collect()
}

/// What takes operands from the queue has to stay behind its `ARG`s, and ahead of the next ones.
fn takes_queued(forest: &Forest, at: usize) -> bool {
    forest.code[at]
        .uses()
        .any(|var| Virtual::of(var).is_none() && forest.proc.vars[var].kind == Kind::Slot)
}

/// Sorts a node's children, the neediest first, and works out its Ershov number.
fn number(forest: &mut Forest, at: usize) {
    let mut children = std::mem::take(&mut forest.nodes[at].children);
    children.sort_by_key(|&child| Reverse(forest.nodes[child].ershov));
    // The instruction itself needs a register for each operand, and one for its result.
    let stmt = &forest.code[at];
    let for_result = if stmt.read_late().is_some() { 2 } else { 1 };
    let mut ershov = stmt.reads().count().max(for_result) as u32;
    // While a child is computed, each earlier one holds a register.
    for (earlier, &child) in children.iter().enumerate() {
        ershov = ershov.max(forest.nodes[child].ershov + earlier as u32);
    }
    forest.nodes[at].ershov = ershov;
    forest.nodes[at].children = children;
}

/// Adds a tree to `order`, in postorder.
fn emit_tree(forest: &mut Forest, root: usize, order: &mut Vec<usize>) {
    // Each node before its children, last child first, is the postorder backwards.
    let start = order.len();
    let mut stack: SmallVec<[usize; 8]> = smallvec![root];
    while let Some(node) = stack.pop() {
        forest.nodes[node].is_emitted = true;
        order.push(node);
        stack.extend_from_slice(&forest.nodes[node].children);
    }
    order[start..].reverse();
}
