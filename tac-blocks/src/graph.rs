//! A directed graph in two flat arrays, and the orders in which analyses walk it.

use serde::{Deserialize, Serialize};
use tac_ir::{EntityRef, handle};

use crate::Lists;

handle! {
    /// A node of a graph. In a flow graph, node 0 is ENTRY, node `k` is the block `Bk`, and the last is EXIT.
    pub Block
}

/// Which successor of a node a depth-first search tries first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visit {
    /// The one that comes later in the listing, which keeps reverse postorder close to the listing's order
    #[default]
    LaterFirst,
    /// The one that comes earlier in the listing
    EarlierFirst,
}

/// A directed graph without parallel edges.
#[derive(Clone, Debug)]
pub struct Graph {
    size: usize,
    succs: Lists<Block, Block>,
    preds: Lists<Block, Block>,
}

impl Graph {
    /// The graph with these edges between `size` nodes.
    pub fn new(size: usize, mut edges: Vec<(Block, Block)>) -> Self {
        edges.sort();
        edges.dedup();
        let succs = Lists::new(size, edges.iter().copied());
        let preds = Lists::new(size, edges.iter().map(|&(from, to)| (to, from)));
        Self { size, succs, preds }
    }

    /// How many nodes it has.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Every node, in order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Block> + Clone + use<> {
        (0..self.size).map(Block::new)
    }

    /// Every edge, in order.
    pub fn edges(&self) -> impl Iterator<Item = (Block, Block)> + Clone {
        self.nodes()
            .flat_map(|from| self.succs(from).iter().map(move |&to| (from, to)))
    }

    /// A node's successors, in order.
    #[inline]
    pub fn succs(&self, node: Block) -> &[Block] {
        &self.succs[node]
    }

    /// A node's predecessors, in order.
    #[inline]
    pub fn preds(&self, node: Block) -> &[Block] {
        &self.preds[node]
    }

    /// The predecessors of every node.
    pub fn all_preds(&self) -> &Lists<Block, Block> {
        &self.preds
    }

    /// The same graph with every edge turned round.
    pub fn reversed(&self) -> Self {
        Self {
            size: self.size,
            succs: self.preds.clone(),
            preds: self.succs.clone(),
        }
    }

    /// A [`Graph::search`] that takes later successors first.
    pub fn depth_first(
        &self,
        root: Block,
        enter: impl FnMut(Block, Block),
        leave: impl FnMut(Block),
    ) {
        self.search(root, Visit::LaterFirst, enter, leave);
    }

    /// Searches depth first from a root. `enter` is given each edge of the search tree, and `leave` each node in
    /// postorder.
    pub fn search(
        &self,
        root: Block,
        visit: Visit,
        mut enter: impl FnMut(Block, Block),
        mut leave: impl FnMut(Block),
    ) {
        let mut seen = vec![false; self.size];
        let mut path = Vec::with_capacity(self.size);
        path.push((root, self.succs(root).iter()));
        seen[root.index()] = true;
        while let Some((node, succs)) = path.last_mut() {
            let node = *node;
            let is_new = |succ: &&Block| !seen[succ.index()];
            let next = match visit {
                Visit::LaterFirst => succs.rfind(is_new),
                Visit::EarlierFirst => succs.find(is_new),
            };
            if let Some(&next) = next {
                seen[next.index()] = true;
                enter(node, next);
                path.push((next, self.succs(next).iter()));
            } else {
                leave(node);
                path.pop();
            }
        }
    }

    /// For each node, whether some path leads to it from a root.
    pub fn reachable_from(&self, root: Block) -> Vec<bool> {
        let mut is_reachable = vec![false; self.size];
        self.depth_first(root, |_, _| {}, |node| is_reachable[node.index()] = true);
        is_reachable
    }

    /// The nodes that a root reaches, each before its successors except along a cycle.
    pub fn reverse_postorder(&self, root: Block) -> Vec<Block> {
        let mut order = Vec::with_capacity(self.size);
        self.depth_first(root, |_, _| {}, |node| order.push(node));
        order.reverse();
        order
    }
}
