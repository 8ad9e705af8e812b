//! A guess at how often each node runs, from the shape of the graph alone.
//!
//! The ways out of a branch are equally likely. A loop goes round eight times, and is then left by each exit alike.

use tac_blocks::{Block, Graph};
use tac_ir::EntityRef;

use crate::{Dominators, Loop, Loops};

const TRIPS: f64 = 8.0;
/// Deeper loops count as no hotter, which keeps the numbers finite.
const DEEPEST: usize = 16;

/// How many times each node is expected to run, for each run of the root.
#[derive(Clone, Debug)]
pub struct Frequencies {
    runs: Vec<f64>,
}

impl Frequencies {
    /// Spreads one run of the root forward over the graph.
    pub fn new(graph: &Graph, dominators: &Dominators, loops: &Loops) -> Self {
        let order = dominators.reverse_postorder();
        // The outermost loop that an edge leaves.
        let leaves = |from: Block, to: Block| -> Option<Loop> {
            let around = std::iter::successors(loops.innermost(from), |&l| loops.parent(l));
            around.take(DEEPEST).take_while(|&l| !loops.contains(l, to)).last()
        };
        let retreats = |from: Block, to: Block| dominators.rank(to) <= dominators.rank(from);
        let mut exits = vec![0.0; loops.iter().len()];
        // A cycle with two ways in is no natural loop. It is taken to cover the ranks between the ends of its edge back.
        let mut cycle_ends = vec![None; graph.size()];
        for (from, to) in graph.edges().filter(|&(from, _)| dominators.is_reachable(from)) {
            leaves(from, to).into_iter().for_each(|l| exits[l.index()] += 1.0);
            if retreats(from, to) && !dominators.dominates(to, from) {
                cycle_ends[to.index()] = cycle_ends[to.index()].max(Some(dominators.rank(from)));
            }
        }
        let (mut chance, mut runs) = (vec![0.0; graph.size()], vec![0.0; graph.size()]);
        order.first().into_iter().for_each(|root| chance[root.index()] = 1.0);
        let mut cycle_end = None;
        for &node in order {
            let staying = graph.succs(node).iter().filter(|&&to| leaves(node, to).is_none()).count() as f64;
            for &to in graph.succs(node).iter().filter(|&&to| !retreats(node, to)) {
                chance[to.index()] += match leaves(node, to) {
                    Some(l) => chance[loops.header(l).index()] / exits[l.index()],
                    None => chance[node.index()] / staying,
                };
            }
            cycle_end = cycle_end.max(cycle_ends[node.index()]);
            let depth = loops.nesting(node) + u32::from(Some(dominators.rank(node)) <= cycle_end);
            runs[node.index()] = chance[node.index()] * TRIPS.powi(depth.min(DEEPEST as u32) as i32);
        }
        Self { runs }
    }

    /// How often a node runs. An unreachable one never does.
    #[inline]
    pub fn of(&self, node: Block) -> f64 {
        self.runs[node.index()]
    }

    /// How often the loop that a node heads is entered from outside.
    #[inline]
    pub fn of_entering(&self, header: Block) -> f64 {
        self.of(header) / TRIPS
    }
}
