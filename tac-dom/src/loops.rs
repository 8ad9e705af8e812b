//! Natural loops and their nesting.
//!
//! A back edge goes to a node that dominates its source. Its loop is that header, and all that reaches the source
//! without passing the header. Loops that share a header are one. Inner loops are found first and then stepped over,
//! so no edge is walked twice however deep the nest.

use std::ops::Range;

use petgraph::unionfind::UnionFind;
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
    /// The closest block that dominates all those with a back edge to the header.
    last_of_every_round: Block,
    parent: Option<Loop>,
    depth: u32,
    has_irreducible_cycle: bool,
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
        let Nesting {
            is_header,
            enclosing,
        } = Nesting::new(graph, dominators);
        let order = dominators.reverse_postorder();
        // For each header, the blocks of its own loop and the headers of the loops straight inside it.
        let members = order
            .iter()
            .filter_map(|&node| Some((enclosing[node.index()]?, node)));
        let members = Lists::new(graph.size(), members);

        let mut loops = Self {
            loops: Vec::new(),
            innermost: vec![None; graph.size()],
            blocks: Vec::new(),
        };
        // Number the loops in preorder. The stack holds headers, each with the loop around it.
        let mut pending = Vec::new();
        for &node in order.iter().rev() {
            if is_header[node.index()] && enclosing[node.index()].is_none() {
                pending.push((node, None));
            }
        }
        while let Some((header, parent)) = pending.pop() {
            let own_blocks = members[header]
                .iter()
                .copied()
                .filter(|node| !is_header[node.index()]);
            let preds = graph.preds(header).iter().copied();
            let latches = preds.filter(|&pred| dominators.dominates(header, pred));
            let last = latches.reduce(|one, other| dominators.common(one, other));
            let lp = loops.add(header, last.unwrap_or(header), parent, own_blocks);
            for &node in members[header].iter().rev() {
                if is_header[node.index()] {
                    pending.push((node, Some(lp)));
                }
            }
        }
        loops.include_inner_loops();
        loops.find_irreducible_cycles(graph, dominators);
        loops
    }

    /// A cycle with two ways in has an edge that goes back in reverse postorder, but is no back edge.
    fn find_irreducible_cycles(&mut self, graph: &Graph, dominators: &Dominators) {
        for index in 0..self.blocks.len() {
            let from = self.blocks[index];
            for &to in graph.succs(from) {
                if dominators.rank(to) > dominators.rank(from) || dominators.dominates(to, from) {
                    continue;
                }
                let mut around = std::iter::successors(self.innermost(from), |&lp| self.parent(lp));
                if let Some(lp) = around.find(|&lp| self.contains(lp, to)) {
                    self.loops[lp.index()].has_irreducible_cycle = true;
                }
            }
        }
    }

    /// Whether a block that is in none of its inner loops may still run twice in one iteration.
    pub fn has_irreducible_cycle(&self, lp: Loop) -> bool {
        self.loops[lp.index()].has_irreducible_cycle
    }

    /// Adds a loop, as if there were none inside it.
    fn add(
        &mut self,
        header: Block,
        last_of_every_round: Block,
        parent: Option<Loop>,
        own_blocks: impl Iterator<Item = Block>,
    ) -> Loop {
        let lp = Loop::new(self.loops.len());
        let start = self.blocks.len();
        self.blocks.push(header);
        self.blocks.extend(own_blocks);
        for block in &self.blocks[start..] {
            self.innermost[block.index()] = Some(lp);
        }
        self.loops.push(LoopInfo {
            header,
            last_of_every_round,
            parent,
            depth: parent.map_or(1, |parent| self.depth(parent) + 1),
            has_irreducible_cycle: false,
            end: lp.index() + 1,
            blocks: start..self.blocks.len(),
        });
        lp
    }

    /// Stretches each loop's ranges over the loops inside it, which come straight after it.
    fn include_inner_loops(&mut self) {
        for index in (0..self.loops.len()).rev() {
            let inner = self.loops[index].clone();
            let Some(parent) = inner.parent else { continue };
            let outer = &mut self.loops[parent.index()];
            outer.end = outer.end.max(inner.end);
            outer.blocks.end = outer.blocks.end.max(inner.blocks.end);
        }
    }

    /// Every loop, each before those inside it.
    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + Clone + use<> {
        (0..self.loops.len()).map(Loop::new)
    }

    /// The only block through which a loop is entered.
    #[inline]
    pub fn header(&self, lp: Loop) -> Block {
        self.loops[lp.index()].header
    }

    /// The closest loop around a loop.
    #[inline]
    pub fn parent(&self, lp: Loop) -> Option<Loop> {
        self.loops[lp.index()].parent
    }

    /// 1 for an outermost loop, 2 for one inside it, and so on.
    #[inline]
    pub fn depth(&self, lp: Loop) -> u32 {
        self.loops[lp.index()].depth
    }

    /// Whether every iteration of a loop that goes back to the header has run a block.
    #[inline]
    pub fn always_runs(&self, dominators: &Dominators, lp: Loop, block: Block) -> bool {
        dominators.dominates(block, self.loops[lp.index()].last_of_every_round)
    }

    /// Whether a loop holds no other.
    #[inline]
    pub fn is_inner(&self, lp: Loop) -> bool {
        self.loops[lp.index()].end == lp.index() + 1
    }

    /// A loop's blocks: its header, its own blocks in reverse postorder, and then those of the loops inside it.
    #[inline]
    pub fn blocks(&self, lp: Loop) -> &[Block] {
        &self.blocks[self.loops[lp.index()].blocks.clone()]
    }

    /// A loop's blocks in program order.
    pub fn sorted_blocks(&self, lp: Loop) -> Vec<Block> {
        let mut blocks = self.blocks(lp).to_vec();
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
        self.innermost(node).filter(|&lp| self.header(lp) == node)
    }

    /// How many loops a node is in.
    #[inline]
    pub fn nesting(&self, node: Block) -> u32 {
        self.innermost(node).map_or(0, |lp| self.depth(lp))
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn encloses(&self, outer: Loop, inner: Loop) -> bool {
        (outer.index()..self.loops[outer.index()].end).contains(&inner.index())
    }

    /// Whether a node is in a loop.
    #[inline]
    pub fn contains(&self, lp: Loop, node: Block) -> bool {
        self.innermost(node)
            .is_some_and(|inner| self.encloses(lp, inner))
    }
}

/// How the loops nest, by their headers.
struct Nesting {
    is_header: Vec<bool>,
    /// For each node, the header of the closest loop that it is in and does not head.
    enclosing: Vec<Option<Block>>,
}

impl Nesting {
    fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let mut is_header = vec![false; graph.size()];
        let mut enclosing = vec![None; graph.size()];
        // Each loop found so far is collapsed into one set, which its header stands for.
        let mut collapsed = UnionFind::<u32>::new(graph.size());
        let mut header_of_set: Vec<Block> = graph.nodes().collect();
        let mut pending = Vec::new();
        // An outer header dominates an inner one, so this order finds inner loops first.
        for &header in dominators.preorder().iter().rev() {
            for &pred in graph.preds(header) {
                if dominators.dominates(header, pred) {
                    is_header[header.index()] = true;
                    pending.push(pred);
                }
            }
            while let Some(reached) = pending.pop() {
                let set = collapsed.find_mut(reached.index() as u32);
                let node = header_of_set[set as usize];
                if node == header {
                    continue;
                }
                enclosing[node.index()] = Some(header);
                collapsed.union(header.index() as u32, set);
                header_of_set[collapsed.find_mut(set) as usize] = header;
                let preds = graph.preds(node).iter().copied();
                pending.extend(preds.filter(|&pred| dominators.is_reachable(pred)));
            }
        }
        Self {
            is_header,
            enclosing,
        }
    }
}
