//! Dominators: `d` dominates `n` if every path from the entry to `n` passes through `d`.
//!
//! This is Lengauer and Tarjan's algorithm with path compression. Number the nodes depth first. A node's
//! semidominator is the lowest-numbered node with a path to it through higher-numbered nodes only, and the immediate
//! dominators follow from those.

use tac_blocks::{Block, Graph, Lists};
use tac_ir::EntityRef;

const NONE: u32 = u32::MAX;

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
        let (mut nodes, mut parents, mut reverse_postorder) = (vec![root], vec![root], Vec::new());
        let enter = |parent, node| {
            nodes.push(node);
            parents.push(parent);
        };
        graph.depth_first(root, enter, |node| reverse_postorder.push(node));
        reverse_postorder.reverse();
        let idom = immediate_dominators(graph, &nodes, &parents);
        let children = Lists::new(
            graph.size(),
            reverse_postorder
                .iter()
                .filter_map(|&node| Some((idom[node.index()]?, node))),
        );

        // A dominator comes before its children in reverse postorder, so two sweeps number the tree without a walk.
        let mut size = vec![1; graph.size()];
        for &node in reverse_postorder.iter().rev() {
            idom[node.index()]
                .into_iter()
                .for_each(|idom| size[idom.index()] += size[node.index()]);
        }
        let (mut span, mut preorder) = (vec![(NONE, 0); graph.size()], nodes);
        span[root.index()] = (0, size[root.index()]);
        for &node in &reverse_postorder {
            let mut next = span[node.index()].0 + 1;
            for &child in &children[node] {
                preorder[next as usize] = child;
                span[child.index()] = (next, next + size[child.index()]);
                next += size[child.index()];
            }
        }
        let rank = numbering(graph, &reverse_postorder);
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
        self.rank[node.index()] != NONE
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
        while let Some(idom) = self.idom(one).filter(|_| !self.dominates(one, other)) {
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

fn numbering(graph: &Graph, order: &[Block]) -> Vec<u32> {
    let mut number = vec![NONE; graph.size()];
    order
        .iter()
        .enumerate()
        .for_each(|(place, node)| number[node.index()] = place as u32);
    number
}

/// `nodes` is in depth-first order, and the work is done on places in it.
fn immediate_dominators(graph: &Graph, nodes: &[Block], parents: &[Block]) -> Vec<Option<Block>> {
    let (number, count) = (numbering(graph, nodes), nodes.len());
    let mut forest = Forest {
        ancestor: vec![None; count],
        lowest: (0..count).collect(),
        path: Vec::new(),
    };
    let (mut semi, mut idom): (Vec<_>, _) = ((0..count).collect(), vec![0; count]);
    // For each node, a linked list of those whose semidominator it is.
    let (mut bucket, mut next) = (vec![None; count], vec![None; count]);
    for node in (1..count).rev() {
        for pred in graph
            .preds(nodes[node])
            .iter()
            .map(|pred| number[pred.index()])
            .filter(|&pred| pred != NONE)
        {
            semi[node] = semi[node].min(semi[forest.eval(pred as usize, &semi)]);
        }
        next[node] = bucket[semi[node]].replace(node);
        let parent = number[parents[node].index()] as usize;
        forest.ancestor[node] = Some(parent);
        for waiting in std::iter::successors(bucket[parent].take(), |&waiting| next[waiting]) {
            let lowest = forest.eval(waiting, &semi);
            idom[waiting] = if semi[lowest] < semi[waiting] {
                lowest
            } else {
                parent
            };
        }
    }
    let mut result = vec![None; graph.size()];
    for node in 1..count {
        if idom[node] != semi[node] {
            idom[node] = idom[idom[node]];
        }
        result[nodes[node].index()] = Some(nodes[idom[node]]);
    }
    result
}

/// The part of the depth-first tree that has been handled so far.
struct Forest {
    ancestor: Vec<Option<usize>>,
    lowest: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The node with the lowest semidominator on the path from a node up to its root, which is left out.
    fn eval(&mut self, node: usize, semi: &[usize]) -> usize {
        let mut at = node;
        while let Some(ancestor) =
            self.ancestor[at].filter(|&ancestor| self.ancestor[ancestor].is_some())
        {
            self.path.push((at, ancestor));
            at = ancestor;
        }
        while let Some((at, ancestor)) = self.path.pop() {
            if semi[self.lowest[ancestor]] < semi[self.lowest[at]] {
                self.lowest[at] = self.lowest[ancestor];
            }
            self.ancestor[at] = self.ancestor[ancestor];
        }
        self.lowest[node]
    }
}
