//! Dominance frontiers: where a node's dominance ends, and so where its definitions first meet others.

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
    let (mut pairs, mut last_join) = (Vec::new(), vec![None; graph.size()]);
    for join in graph.nodes() {
        for &pred in graph
            .preds(join)
            .iter()
            .filter(|&&pred| dominators.is_reachable(pred))
        {
            let climb = std::iter::successors(Some(pred), |&node| dominators.idom(node));
            for node in climb.take_while(|&node| Some(node) != dominators.idom(join)) {
                // The climb from an earlier predecessor has done the rest.
                if last_join[node.index()].replace(join) == Some(join) {
                    break;
                }
                if pairs.len() == most {
                    return None;
                }
                pairs.push((node, join));
            }
        }
    }
    Some(Lists::new(graph.size(), pairs.iter().copied()))
}
