//! The fast algorithms agree with the definitions, worked out by brute force on seeded random graphs.

use std::collections::BTreeSet;

use tac_blocks::{Block, Graph};
use tac_dom::{Dominators, Loops, frontiers};
use tac_ir::EntityRef;

fn random_graph(seed: u64) -> Graph {
    let mut rng = fastrand::Rng::with_seed(seed);
    let size = rng.usize(2..14);
    let mut edges: Vec<_> = (0..rng.usize(..2 * size))
        .map(|_| (rng.usize(..size), rng.usize(1..size)))
        .collect();
    for node in 1..size {
        if rng.u8(..10) < 8 {
            edges.push((node - 1, node));
        }
    }
    Graph::new(
        size,
        edges
            .into_iter()
            .map(|(from, to)| (Block::new(from), Block::new(to)))
            .collect(),
    )
}

fn reach(graph: &Graph, from: Block, avoiding: Option<Block>) -> BTreeSet<Block> {
    let mut seen = BTreeSet::new();
    let mut pending = vec![from];
    while let Some(node) = pending.pop() {
        if Some(node) != avoiding && seen.insert(node) {
            pending.extend(graph.succs(node));
        }
    }
    seen
}

#[test]
fn dominators_frontiers_and_loops_match_their_definitions() {
    let root = Block::new(0);
    let mut irreducible = 0;
    for seed in 0..3000 {
        let graph = random_graph(seed);
        let reachable = reach(&graph, root, None);
        let dominates = |a, b| reachable.contains(&b) && !reach(&graph, root, Some(a)).contains(&b);
        let fast = Dominators::new(&graph, root);
        let frontiers = frontiers(&graph, &fast);
        let loops = Loops::new(&graph, &fast);
        let mut bodies = Vec::new();
        for a in graph.nodes() {
            assert!(
                graph
                    .nodes()
                    .all(|b| fast.dominates(a, b) == dominates(a, b)),
                "seed {seed}"
            );
            let ends_at = |&b: &Block| {
                graph.preds(b).iter().any(|&p| dominates(a, p)) && (a == b || !dominates(a, b))
            };
            assert_eq!(
                frontiers[a],
                graph.nodes().filter(ends_at).collect::<Vec<_>>(),
                "seed {seed}"
            );

            let latches: Vec<_> = graph
                .preds(a)
                .iter()
                .filter(|&&latch| dominates(a, latch))
                .collect();
            let inside = |&b: &Block| {
                b == a
                    || latches
                        .iter()
                        .any(|latch| reach(&graph, b, Some(a)).contains(latch))
            };
            let body = (!latches.is_empty())
                .then(|| reachable.iter().copied().filter(inside).collect::<Vec<_>>());
            assert_eq!(
                loops.headed_by(a).map(|lp| loops.sorted_blocks(lp)),
                body,
                "seed {seed}"
            );
            bodies.extend(body);
        }
        for node in graph.nodes() {
            assert_eq!(
                loops.nesting(node) as usize,
                bodies.iter().filter(|body| body.contains(&node)).count()
            );
            assert!(
                loops
                    .iter()
                    .all(|lp| loops.contains(lp, node) == loops.blocks(lp).contains(&node))
            );
        }
        let forward = graph
            .edges()
            .filter(|&(from, to)| reachable.contains(&from) && !dominates(to, from));
        let forward = Graph::new(graph.size(), forward.collect());
        let cyclic = forward
            .edges()
            .any(|(from, to)| reach(&forward, to, None).contains(&from));
        assert_eq!(fast.is_reducible(&graph), !cyclic, "seed {seed}");
        irreducible += usize::from(cyclic);
    }
    assert!(
        irreducible > 100,
        "only {irreducible} graphs were irreducible"
    );
}
