//! Where one variable is live: walk back from each use until a definition.
//!
//! ```text
//! B1: x = 1       defines x, so the walk ends here: x is live out of B1
//! B2: y = 2       x is live into and out of B2
//! B3: print x     reads x, so the walk starts here: x is live into B3
//! ```
//!
//! A walk takes time in proportion to the range that it finds, and not to the size of the graph. So a client pays only for
//! the variables that it asks about, where the iterative algorithm keeps a set of all of them for every block.

use tac_ir::EntityRef;

use crate::{Block, Graph};

/// The blocks in which one variable, or one value, is live. Reuse it for the next, which spares the allocations.
pub struct LiveRange {
    defined_in: BlockSet,
    live_in: BlockSet,
    live_out: BlockSet,
}

impl LiveRange {
    /// An empty range in a graph.
    pub fn new(graph: &Graph) -> Self {
        Self {
            defined_in: BlockSet::new(graph.size()),
            live_in: BlockSet::new(graph.size()),
            live_out: BlockSet::new(graph.size()),
        }
    }

    /// Starts on another variable, given the blocks that define it.
    pub fn reset(&mut self, defined_in: impl IntoIterator<Item = Block>) {
        self.defined_in.clear();
        self.live_in.clear();
        self.live_out.clear();
        for block in defined_in {
            self.defined_in.insert(block);
        }
    }

    /// Finds the range, from the blocks that need the variable at their start and those that need it at their end.
    ///
    /// The walk goes back only along the edges `(from, to)` that it `follows`. It asks `admits` once about each block that the
    /// variable is live out of. If that refuses, the walk gives up and returns false, and the range is incomplete.
    pub fn walk_back(
        &mut self,
        graph: &Graph,
        needed_at_start: impl IntoIterator<Item = Block>,
        needed_at_end: impl IntoIterator<Item = Block>,
        follows: impl Fn(Block, Block) -> bool,
        mut admits: impl FnMut(Block) -> bool,
    ) -> bool {
        for block in needed_at_start {
            self.live_in.insert(block);
        }
        for block in needed_at_end {
            if self.add_live_out(block) && !admits(block) {
                return false;
            }
        }
        // The list of live-in blocks grows as we go, and is the worklist.
        let mut next = 0;
        while let Some(&block) = self.live_in.members.get(next) {
            next += 1;
            for &pred in graph.preds(block) {
                if !follows(pred, block) {
                    continue;
                }
                if self.add_live_out(pred) && !admits(pred) {
                    return false;
                }
            }
        }
        true
    }

    /// Makes the variable live out of a block, and into it too unless it is defined there. Says whether that is news.
    #[inline]
    fn add_live_out(&mut self, block: Block) -> bool {
        let is_new = self.live_out.insert(block);
        if is_new && !self.is_defined_in(block) {
            self.live_in.insert(block);
        }
        is_new
    }

    /// The blocks at whose start it is live, in the order in which the walk found them.
    #[inline]
    pub fn live_in(&self) -> &[Block] {
        &self.live_in.members
    }

    /// The blocks at whose end it is live, in the order in which the walk found them.
    #[inline]
    pub fn live_out(&self) -> &[Block] {
        &self.live_out.members
    }

    /// Whether it is live at the start of a block.
    #[inline]
    pub fn is_live_in(&self, block: Block) -> bool {
        self.live_in.contains[block.index()]
    }

    /// Whether it is live at the end of a block.
    #[inline]
    pub fn is_live_out(&self, block: Block) -> bool {
        self.live_out.contains[block.index()]
    }

    /// Whether a block defines it.
    #[inline]
    pub fn is_defined_in(&self, block: Block) -> bool {
        self.defined_in.contains[block.index()]
    }
}

/// A set that is listed and cleared in time proportional to its members.
struct BlockSet {
    members: Vec<Block>,
    contains: Vec<bool>,
}

impl BlockSet {
    fn new(blocks: usize) -> Self {
        Self {
            members: Vec::new(),
            contains: vec![false; blocks],
        }
    }

    /// Adds a block, and says whether it is new.
    #[inline]
    fn insert(&mut self, block: Block) -> bool {
        if self.contains[block.index()] {
            return false;
        }
        self.contains[block.index()] = true;
        self.members.push(block);
        true
    }

    fn clear(&mut self) {
        for block in self.members.drain(..) {
            self.contains[block.index()] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks<const N: usize>(numbers: [usize; N]) -> [Block; N] {
        numbers.map(Block::new)
    }

    /// 0 -> 1 -> 2 -> 3 -> 4, with a loop from 3 back to 2.
    fn graph() -> Graph {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 2), (3, 4)];
        Graph::new(
            5,
            edges
                .map(|(from, to)| (Block::new(from), Block::new(to)))
                .to_vec(),
        )
    }

    #[test]
    fn a_use_in_a_loop_is_live_round_it_and_up_to_the_definition() {
        let graph = graph();
        let mut range = LiveRange::new(&graph);
        range.reset(blocks([1]));
        assert!(range.walk_back(&graph, blocks([2]), [], |_, _| true, |_| true));
        assert_eq!(range.live_in(), blocks([2, 3]));
        assert_eq!(range.live_out(), blocks([1, 3, 2]));

        range.reset(blocks([3]));
        assert!(range.walk_back(&graph, [], blocks([4]), |_, _| true, |_| true));
        assert_eq!(range.live_in(), blocks([4]));
        assert_eq!(range.live_out(), blocks([4, 3]));
    }

    #[test]
    fn a_walk_keeps_to_the_edges_and_blocks_that_it_is_allowed() {
        let graph = graph();
        let mut range = LiveRange::new(&graph);
        assert!(range.walk_back(&graph, blocks([4]), [], |_, to| to.index() != 2, |_| true));
        assert_eq!(range.live_in(), blocks([4, 3, 2]));

        range.reset([]);
        assert!(!range.walk_back(
            &graph,
            blocks([4]),
            [],
            |_, _| true,
            |block| block.index() != 1
        ));
    }
}
