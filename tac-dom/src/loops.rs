//! Natural loops and their nesting.
//!
//! A back edge goes to a node that dominates its source. Its loop is that header, and all that reaches the source
//! without passing the header. Loops that share a header are one. Inner loops are found first and then stepped over,
//! so no edge is walked twice however deep the nest.

use std::ops::Range;

use tac_blocks::{Block, Graph, Lists};
use tac_ir::{EntityRef, handle};

use crate::Dominators;

handle! {
    /// A natural loop. It is numbered straight before the loops inside it.
    pub Loop
}

#[derive(Clone, Debug)]
struct LoopInfo {
    header: Block,
    parent: Option<Loop>,
    depth: u32,
    /// The number after those of the loops inside it.
    end: usize,
    /// Its part of `Loops::blocks`.
    blocks: Range<usize>,
}

/// The natural loops of a graph.
#[derive(Clone, Debug)]
pub struct Loops {
    loops: Vec<LoopInfo>,
    innermost: Vec<Option<Loop>>,
    blocks: Vec<Block>,
}

impl Loops {
    /// Finds the loops of a graph.
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let (is_header, around) = enclosing_headers(graph, dominators);
        let order = dominators.reverse_postorder();
        let members = Lists::new(
            graph.size(),
            order
                .iter()
                .filter_map(|&node| Some((around[node.index()]?, node))),
        );
        let mut found = Self {
            loops: Vec::new(),
            innermost: vec![None; graph.size()],
            blocks: Vec::new(),
        };
        let outermost = order
            .iter()
            .rev()
            .filter(|node| is_header[node.index()] && around[node.index()].is_none());
        let mut pending: Vec<(Block, Option<Loop>)> =
            outermost.map(|&header| (header, None)).collect();
        while let Some((header, parent)) = pending.pop() {
            let (this, start) = (Loop::new(found.loops.len()), found.blocks.len());
            found.blocks.push(header);
            found.blocks.extend(
                members[header]
                    .iter()
                    .filter(|node| !is_header[node.index()]),
            );
            found.blocks[start..]
                .iter()
                .for_each(|node| found.innermost[node.index()] = Some(this));
            let depth = parent.map_or(1, |parent| found.depth(parent) + 1);
            found.loops.push(LoopInfo {
                header,
                parent,
                depth,
                end: this.index() + 1,
                blocks: start..found.blocks.len(),
            });
            pending.extend(
                members[header]
                    .iter()
                    .rev()
                    .filter(|node| is_header[node.index()])
                    .map(|&node| (node, Some(this))),
            );
        }
        for inner in (0..found.loops.len()).rev() {
            let LoopInfo {
                parent,
                end,
                blocks,
                ..
            } = found.loops[inner].clone();
            if let Some(outer) = parent.map(|parent| &mut found.loops[parent.index()]) {
                (outer.end, outer.blocks.end) =
                    (outer.end.max(end), outer.blocks.end.max(blocks.end));
            }
        }
        found
    }

    /// Every loop, each before those inside it.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + Clone + use<> {
        (0..self.loops.len()).map(Loop::new)
    }

    /// The only block through which a loop is entered.
    #[inline]
    pub fn header(&self, l: Loop) -> Block {
        self.loops[l.index()].header
    }

    /// The closest loop around a loop.
    #[inline]
    pub fn parent(&self, l: Loop) -> Option<Loop> {
        self.loops[l.index()].parent
    }

    /// 1 for an outermost loop, 2 for one inside it, and so on.
    #[inline]
    pub fn depth(&self, l: Loop) -> u32 {
        self.loops[l.index()].depth
    }

    /// Whether a loop holds no other.
    #[inline]
    pub fn is_inner(&self, l: Loop) -> bool {
        self.loops[l.index()].end == l.index() + 1
    }

    /// A loop's blocks: its header, its own blocks in reverse postorder, and then those of the loops inside it.
    #[inline]
    pub fn blocks(&self, l: Loop) -> &[Block] {
        &self.blocks[self.loops[l.index()].blocks.clone()]
    }

    /// A loop's blocks in program order.
    pub fn sorted_blocks(&self, l: Loop) -> Vec<Block> {
        let mut blocks = self.blocks(l).to_vec();
        blocks.sort_unstable();
        blocks
    }

    /// The smallest loop that a node is in.
    #[inline]
    pub fn innermost(&self, node: Block) -> Option<Loop> {
        self.innermost[node.index()]
    }

    /// The loop whose header a node is.
    #[inline]
    pub fn headed_by(&self, node: Block) -> Option<Loop> {
        self.innermost(node).filter(|&l| self.header(l) == node)
    }

    /// How many loops a node is in.
    #[inline]
    pub fn nesting(&self, node: Block) -> u32 {
        self.innermost(node).map_or(0, |l| self.depth(l))
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        (outer.index()..self.loops[outer.index()].end).contains(&inner.index())
    }

    /// Whether a node is in a loop.
    #[inline]
    pub fn contains(&self, l: Loop, node: Block) -> bool {
        self.innermost(node)
            .is_some_and(|inner| self.encloses(l, inner))
    }
}

/// For each node: whether it heads a loop, and the header of the closest other loop that it is in.
fn enclosing_headers(graph: &Graph, dominators: &Dominators) -> (Vec<bool>, Vec<Option<Block>>) {
    let (mut is_header, mut around) = (vec![false; graph.size()], vec![None; graph.size()]);
    // Union-find: following it leads to the header of the largest loop found so far around a node.
    let mut outermost: Vec<Block> = graph.nodes().collect();
    let mut pending = Vec::new();
    for &header in dominators.preorder().iter().rev() {
        pending.extend(
            graph
                .preds(header)
                .iter()
                .filter(|&&pred| dominators.dominates(header, pred)),
        );
        is_header[header.index()] = !pending.is_empty();
        while let Some(mut node) = pending.pop() {
            while outermost[Block::index(node)] != node {
                outermost[node.index()] = outermost[outermost[node.index()].index()];
                node = outermost[node.index()];
            }
            if node != header {
                (around[node.index()], outermost[node.index()]) = (Some(header), header);
                pending.extend(
                    graph
                        .preds(node)
                        .iter()
                        .filter(|&&pred| dominators.is_reachable(pred)),
                );
            }
        }
    }
    (is_header, around)
}
