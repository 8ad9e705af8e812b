//! Dominance frontiers: where a node's dominance ends, and so where its definitions first meet others.
//!
//! A join is in the frontier of each node from one of its predecessors up the dominator tree to, but not including,
//! its own immediate dominator.

use tac_blocks::{Block, Graph, Lists};
use tac_ir::EntityRef;

use crate::Dominators;

/// For each node, in order, the nodes that it does not strictly dominate although it dominates a predecessor.
pub fn frontiers(graph: &Graph, dominators: &Dominators) -> Lists<Block, Block> {
    frontiers_within(graph, dominators, usize::MAX).expect("there is no limit")
}

/// The frontiers, unless they have more than `most` members in all. N nodes can have N² of them.
pub fn frontiers_within(
    graph: &Graph,
    dominators: &Dominators,
    most: usize,
) -> Option<Lists<Block, Block>> {
    let mut pairs = Vec::with_capacity(2 * graph.size());
    // For each node, the join that was last put in its frontier.
    let mut last_join = vec![None; graph.size()];
    for join in graph.nodes() {
        for &pred in graph.preds(join) {
            if !dominators.is_reachable(pred) {
                continue;
            }
            let mut runner = Some(pred);
            while let Some(node) = runner
                && runner != dominators.idom(join)
            {
                // The climb from an earlier predecessor has done the rest.
                if last_join[node.index()] == Some(join) {
                    break;
                }
                if pairs.len() == most {
                    return None;
                }
                last_join[node.index()] = Some(join);
                pairs.push((node, join));
                runner = dominators.idom(node);
            }
        }
    }
    Some(Lists::new(graph.size(), pairs.iter().copied()))
}
