//! Dominators: `d` dominates `n` if every path from the entry to `n` passes through `d`.
//!
//! ```text
//!     B1               B1
//!    /  \            / |  \
//!   B2  B3    =>    B2 B3  B4       neither B2 nor B3 is on every path to B4
//!    \  /
//!     B4
//! ```
//!
//! In a preorder of the tree, the nodes that one dominates stand together. So "does `d` dominate `n`?" is a test of a range.

use tac_blocks::{Block, Graph, Lists};
use tac_ir::EntityRef;

use crate::lengauer_tarjan::immediate_dominators;

/// The number of a node that the root does not reach.
const UNREACHABLE: u32 = u32::MAX;

/// The dominator tree of the nodes that a root reaches. On the reversed graph, from EXIT, it is that of postdominators.
#[derive(Clone, Debug)]
pub struct Dominators {
    idom: Vec<Option<Block>>,
    children: Lists<Block, Block>,
    preorder: Vec<Block>,
    /// For each node, the places in `preorder` of all that it dominates.
    span: Vec<(u32, u32)>,
    reverse_postorder: Vec<Block>,
    rank: Vec<u32>,
}

impl Dominators {
    /// Finds the dominators of a graph.
    pub fn new(graph: &Graph, root: Block) -> Self {
        let mut nodes = Vec::with_capacity(graph.size());
        let mut parents = Vec::with_capacity(graph.size());
        let mut reverse_postorder = Vec::with_capacity(graph.size());
        nodes.push(root);
        parents.push(root);
        let enter = |parent, node| {
            nodes.push(node);
            parents.push(parent);
        };
        graph.depth_first(root, enter, |node| reverse_postorder.push(node));
        reverse_postorder.reverse();
        let mut rank = vec![UNREACHABLE; graph.size()];
        for (place, node) in reverse_postorder.iter().enumerate() {
            rank[node.index()] = place as u32;
        }

        let idom = immediate_dominators(graph, &nodes, &parents);
        let tree_edges = reverse_postorder
            .iter()
            .filter_map(|&node| Some((idom[node.index()]?, node)));
        let children = Lists::new(graph.size(), tree_edges);

        // A dominator comes before its children in reverse postorder, so two sweeps number the tree without a walk.
        // The first finds the size of each subtree, and the second gives each child its part of its parent's span.
        let mut size = vec![1; graph.size()];
        for &node in reverse_postorder.iter().rev() {
            if let Some(parent) = idom[node.index()] {
                size[parent.index()] += size[node.index()];
            }
        }
        let mut preorder = vec![root; nodes.len()];
        let mut span = vec![(UNREACHABLE, 0); graph.size()];
        span[root.index()] = (0, size[root.index()]);
        for &node in &reverse_postorder {
            let mut next = span[node.index()].0 + 1;
            for &child in &children[node] {
                preorder[next as usize] = child;
                span[child.index()] = (next, next + size[child.index()]);
                next += size[child.index()];
            }
        }
        Self {
            idom,
            children,
            preorder,
            span,
            reverse_postorder,
            rank,
        }
    }

    /// A node's closest strict dominator. The root and unreachable nodes have none.
    #[inline]
    pub fn idom(&self, node: Block) -> Option<Block> {
        self.idom[node.index()]
    }

    /// The nodes whose immediate dominator this is, in reverse postorder.
    #[inline]
    pub fn children(&self, node: Block) -> &[Block] {
        &self.children[node]
    }

    /// Whether some path leads from the root to a node.
    #[inline]
    pub fn is_reachable(&self, node: Block) -> bool {
        self.rank[node.index()] != UNREACHABLE
    }

    /// Whether `above` dominates `below`. A node dominates itself, and unreachable nodes take no part.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, end) = self.span[above.index()];
        (start..end).contains(&self.span[below.index()].0)
    }

    /// The nodes that a node dominates, starting with itself. An unreachable node dominates none.
    pub fn dominated(&self, node: Block) -> &[Block] {
        if !self.is_reachable(node) {
            return &[];
        }
        let (start, end) = self.span[node.index()];
        &self.preorder[start as usize..end as usize]
    }

    /// The closest node that dominates two reachable ones.
    pub fn common(&self, mut one: Block, other: Block) -> Block {
        while !self.dominates(one, other)
            && let Some(idom) = self.idom(one)
        {
            one = idom;
        }
        one
    }

    /// The reachable nodes, each straight before all that it dominates.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The reachable nodes, each before its successors except along a cycle.
    #[inline]
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    /// A reachable node's place in [`Dominators::reverse_postorder`]. Every cycle has an edge on which it does not rise.
    #[inline]
    pub fn rank(&self, node: Block) -> u32 {
        self.rank[node.index()]
    }

    /// Whether every reachable cycle is entered only through one header, which then dominates it.
    pub fn is_reducible(&self, graph: &Graph) -> bool {
        let retreats = |&(from, to): &(Block, Block)| {
            self.is_reachable(from) && self.rank(to) <= self.rank(from)
        };
        graph
            .edges()
            .filter(retreats)
            .all(|(from, to)| self.dominates(to, from))
    }
}
