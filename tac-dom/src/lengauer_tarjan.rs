//! Immediate dominators, by Lengauer and Tarjan's algorithm with path compression.
//!
//! Number the nodes depth first. A node's *semidominator* is the lowest-numbered node with a path to it through
//! higher-numbered nodes only. Now look at the tree path from below the semidominator down to the node. If no node on it
//! has a lower semidominator, the semidominator is the immediate dominator. Otherwise the node shares the immediate
//! dominator of the one whose semidominator is lowest.

use tac_blocks::{Block, Graph};
use tac_ir::EntityRef;

/// Each node's immediate dominator. `nodes` is in depth-first order, and `parents` gives their parents in that search.
///
/// In here a node is known by its place in `nodes`.
pub(crate) fn immediate_dominators(
    graph: &Graph,
    nodes: &[Block],
    parents: &[Block],
) -> Vec<Option<Block>> {
    let count = nodes.len();
    let mut number = vec![None; graph.size()];
    for (place, node) in nodes.iter().enumerate() {
        number[node.index()] = Some(place as u32);
    }
    let mut forest = Forest::new(count);
    let mut semi: Vec<usize> = (0..count).collect();
    let mut idom = vec![0; count];
    // A node's bucket is a linked list of those whose semidominator it is.
    let mut bucket = vec![None; count];
    let mut next_in_bucket = vec![None; count];

    for node in (1..count).rev() {
        for pred in graph.preds(nodes[node]) {
            let Some(pred) = number[pred.index()] else {
                continue;
            };
            let lowest = forest.eval(pred as usize, &semi);
            semi[node] = semi[node].min(semi[lowest]);
        }
        next_in_bucket[node] = bucket[semi[node]];
        bucket[semi[node]] = Some(node);

        let parent = number[parents[node].index()].expect("the search came from there") as usize;
        forest.link(parent, node);
        while let Some(waiting) = bucket[parent] {
            bucket[parent] = next_in_bucket[waiting];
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
        // So far this names the node whose immediate dominator it shares.
        if idom[node] != semi[node] {
            idom[node] = idom[idom[node]];
        }
        result[nodes[node].index()] = Some(nodes[idom[node]]);
    }
    result
}

/// The part of the depth-first tree that has been handled so far.
///
/// It is no plain union-find: compressing a path has to keep the lowest semidominator along it.
struct Forest {
    ancestor: Vec<Option<usize>>,
    /// For each node, the one with the lowest semidominator from there up to `ancestor`, which is left out.
    lowest: Vec<usize>,
    /// The stack of `eval`.
    path: Vec<(usize, usize)>,
}

impl Forest {
    fn new(count: usize) -> Self {
        Self {
            ancestor: vec![None; count],
            lowest: (0..count).collect(),
            path: Vec::new(),
        }
    }

    fn link(&mut self, parent: usize, node: usize) {
        self.ancestor[node] = Some(parent);
    }

    /// The node with the lowest semidominator on the path from a node up to its root, which is left out.
    #[inline(always)]
    fn eval(&mut self, node: usize, semi: &[usize]) -> usize {
        let mut at = node;
        while let Some(ancestor) = self.ancestor[at]
            && self.ancestor[ancestor].is_some()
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
