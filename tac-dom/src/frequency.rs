//! A guess at how often each block and edge runs, from the shape of the code, after Ball and Larus.
//!
//! A loop goes round eight times, and is then left by each exit alike. Within it, a branch leans away from a quick
//! return, and from finding two values equal.

use tac_blocks::{Block, Cfg};
use tac_ir::{EntityRef, Op, Proc};

use crate::{Dominators, Loop, Loops};

const TRIPS: f64 = 8.0;
/// Deeper loops count as no hotter, which keeps the numbers finite.
const DEEPEST: usize = 16;
/// The chance of the way that a branch leans to.
const LIKELY: f64 = 0.6;

/// How many times each node and edge is expected to run, for each run of the procedure.
#[derive(Clone, Debug)]
pub struct Frequencies {
    runs: Vec<f64>,
    /// For each node, its first successor and how often control goes there.
    first_way: Vec<Option<(Block, f64)>>,
}

impl Frequencies {
    /// Spreads one run of the procedure forward over its flow graph.
    pub fn new(proc: &Proc, cfg: &Cfg, dominators: &Dominators, loops: &Loops) -> Self {
        // The outermost loop that an edge leaves.
        let leaves = |from: Block, to: Block| -> Option<Loop> {
            let around = std::iter::successors(loops.innermost(from), |&l| loops.parent(l));
            around
                .take(DEEPEST)
                .take_while(|&l| !loops.contains(l, to))
                .last()
        };
        let retreats = |from: Block, to: Block| dominators.rank(to) <= dominators.rank(from);
        let mut exits = vec![0.0; loops.iter().len()];
        // A cycle with two ways in is no natural loop. It is taken to cover the ranks between the ends of its edge back.
        let mut cycle_ends = vec![None; cfg.size()];
        for (from, to) in cfg
            .edges()
            .filter(|&(from, _)| dominators.is_reachable(from))
        {
            leaves(from, to)
                .into_iter()
                .for_each(|l| exits[l.index()] += 1.0);
            if retreats(from, to) && !dominators.dominates(to, from) {
                cycle_ends[to.index()] = cycle_ends[to.index()].max(Some(dominators.rank(from)));
            }
        }
        let mut found = Self {
            runs: vec![0.0; cfg.size()],
            first_way: vec![None; cfg.size()],
        };
        // How likely each node is to run in one iteration of the loops around it.
        let (mut chance, mut cycle_end) = (vec![0.0; cfg.size()], None);
        chance[cfg.entry().index()] = 1.0;
        for &node in dominators.reverse_postorder() {
            cycle_end = cycle_end.max(cycle_ends[node.index()]);
            let depth = loops.nesting(node) + u32::from(Some(dominators.rank(node)) <= cycle_end);
            let runs = chance[node.index()] * TRIPS.powi(depth.min(DEEPEST as u32) as i32);
            let (succs, left) = (cfg.succs(node), |to: Block| leaves(node, to));
            let any_leaves = succs.iter().any(|&to| left(to).is_some());
            for &to in succs.iter().filter(|&&to| !retreats(node, to)) {
                chance[to.index()] += match left(to) {
                    Some(l) => chance[loops.header(l).index()] / exits[l.index()],
                    None if any_leaves => chance[node.index()],
                    None => chance[node.index()] * lean(proc, cfg, node, to),
                };
            }
            let share = |to: Block| match (any_leaves && succs.len() > 1, left(to)) {
                (true, Some(_)) => 1.0 / TRIPS,
                (true, None) => 1.0 - 1.0 / TRIPS,
                (false, _) => lean(proc, cfg, node, to),
            };
            found.runs[node.index()] = runs;
            found.first_way[node.index()] = succs.first().map(|&to| (to, runs * share(to)));
        }
        found
    }

    /// How often a node runs. An unreachable one never does.
    #[inline]
    pub fn of(&self, node: Block) -> f64 {
        self.runs[node.index()]
    }

    /// How often control takes an edge.
    #[inline]
    pub fn of_edge(&self, from: Block, to: Block) -> f64 {
        self.first_way[from.index()].map_or(0.0, |(first, runs)| {
            if first == to {
                runs
            } else {
                self.of(from) - runs
            }
        })
    }

    /// How often the loop that a node heads is entered from outside.
    #[inline]
    pub fn of_entering(&self, header: Block) -> f64 {
        self.of(header) / TRIPS
    }
}

/// The chance that control goes on from a block to one of its successors, if neither leaves a loop.
fn lean(proc: &Proc, cfg: &Cfg, from: Block, to: Block) -> f64 {
    let Some((taken, other)) = cfg.ways(proc, from).filter(|(taken, other)| taken != other) else {
        return 1.0;
    };
    let returns = |to| cfg.range(to).len() <= 2 && cfg.succs(to) == [cfg.exit()];
    let [above @ .., branch] = &proc.code[cfg.range(from)] else {
        return 0.5;
    };
    // Bril's branches cannot compare, so the comparison is a statement of its own.
    let computed = || {
        above
            .iter()
            .rfind(|stmt| stmt.dest.map(Into::into) == Some(branch.args[0]))
            .map(|stmt| stmt.op)
    };
    let test = branch.test;
    let jump_is_likely = match test.relation.or_else(computed) {
        _ if returns(taken) != returns(other) => returns(other),
        Some(relation @ (Op::Eq | Op::Ne)) => (relation == Op::Ne) != test.negated,
        _ => return 0.5,
    };
    if jump_is_likely == (to == taken) {
        LIKELY
    } else {
        1.0 - LIKELY
    }
}
