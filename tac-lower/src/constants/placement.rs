//! Where a constant is cheapest to set, given the statements that use it.
//!
//! Nothing ever changes a constant, so any blocks will do that between them dominate its uses. Working up the dominator
//! tree, a block takes over from the places below it if it runs no more often than they do together. So a constant
//! leaves a loop, is shared by the arms of a branch, and stays out of the way of a path that has no use for it.

use tac_blocks::{Block, Cfg};
use tac_dom::{Dominators, Frequencies, Loops};
use tac_ir::{EntityRef, Proc};

/// Frequencies within this factor are the same, whatever rounding did to them.
const TOLERANCE: f64 = 1.0001;

/// The blocks of one procedure, each with a price: how often a statement that is put there would run.
pub(super) struct Placer {
    pub cfg: Cfg,
    pub dominators: Dominators,
    frequencies: Frequencies,
    /// For a loop's header, whether code can stand above it that only the ways into the loop run.
    has_preheader: Vec<bool>,
    /// Each block's closest dominator with a lower price.
    cheaper: Vec<Option<Block>>,
    /// Each block's number in a preorder walk of the dominator tree.
    preorder: Vec<usize>,
}

/// The places for one constant.
pub(super) struct Placement {
    pub blocks: Vec<Block>,
    /// How often they run in all, for each run of the procedure.
    cost: f64,
}

/// A node of the part of the dominator tree that matters to one constant.
struct Node {
    block: Block,
    is_use: bool,
    parent: Option<usize>,
}

impl Placer {
    pub(super) fn new(proc: &Proc) -> Self {
        let cfg = Cfg::new(proc);
        let dominators = Dominators::new(&cfg, cfg.entry());
        let loops = Loops::new(&cfg, &dominators);
        let mut placer = Self {
            frequencies: Frequencies::new(proc, &cfg, &dominators, &loops),
            has_preheader: cfg
                .nodes()
                .map(|node| can_have_preheader(proc, &cfg, &loops, node))
                .collect(),
            cheaper: vec![None; cfg.size()],
            preorder: vec![0; cfg.size()],
            cfg,
            dominators,
        };
        for (number, &block) in placer.dominators.preorder().iter().enumerate() {
            placer.cheaper[block.index()] = placer.closest_cheaper_dominator(block);
            placer.preorder[block.index()] = number;
        }
        placer
    }

    /// The cheapest places that cover the uses at these positions.
    pub(super) fn place(&self, uses: &[usize]) -> Placement {
        let (reachable, mut unreachable): (Vec<Block>, Vec<Block>) = uses
            .iter()
            .map(|&at| self.cfg.block_of(at))
            .partition(|&block| self.dominators.is_reachable(block));
        let tree = self.tree_of_uses(reachable);

        // Bottom up, each node either sets the constant or leaves that to the nodes below it.
        let mut cost_below = vec![0.0; tree.len()];
        let mut chosen = vec![None; tree.len()];
        let mut cost = 0.0;
        for (index, node) in tree.iter().enumerate().rev() {
            if node.is_use {
                // It needs the constant before any of them runs.
                cost_below[index] = f64::INFINITY;
            }
            let parent_block = node.parent.map(|parent| tree[parent].block);
            let best = self.cheapest_dominator_below(node.block, parent_block);
            if self.price(best) <= cost_below[index] * TOLERANCE {
                chosen[index] = Some(best);
            }
            let own_cost = self.price(best).min(cost_below[index]);
            match node.parent {
                Some(parent) => cost_below[parent] += own_cost,
                None => cost += own_cost,
            }
        }

        // Top down, a chosen block makes those that it dominates needless.
        let mut blocks: Vec<Block> = Vec::new();
        for block in chosen.into_iter().flatten() {
            let is_covered = blocks
                .last()
                .is_some_and(|&last| self.dominators.dominates(last, block));
            if !is_covered {
                blocks.push(block);
            }
        }
        // A block that never runs sets its own constants, at no cost.
        unreachable.sort_unstable();
        unreachable.dedup();
        blocks.extend(unreachable);
        Placement { blocks, cost }
    }

    /// How often a constant with these uses is set, for each run of the procedure.
    pub(super) fn cost(&self, uses: &[usize]) -> f64 {
        self.place(uses).cost
    }

    /// How often the statement at a position runs, for each run of the procedure.
    pub(super) fn frequency_at(&self, at: usize) -> f64 {
        self.frequencies.of(self.cfg.block_of(at))
    }

    /// Whether a block's constants go above it, outside the loop that it heads.
    pub(super) fn has_preheader(&self, block: Block) -> bool {
        self.has_preheader[block.index()]
    }

    fn price(&self, block: Block) -> f64 {
        if self.has_preheader(block) {
            self.frequencies.of_entering(block)
        } else {
            self.frequencies.of(block)
        }
    }

    /// Needs the answers for the block's dominators, by which it skips those that are no cheaper.
    fn closest_cheaper_dominator(&self, block: Block) -> Option<Block> {
        let mut above = self.dominators.idom(block)?;
        loop {
            if self.price(above) * TOLERANCE < self.price(block) {
                return Some(above);
            }
            above = self.cheaper[above.index()]?;
        }
    }

    /// The cheapest block on the way up the dominator tree from `block`, stopping short of `limit`.
    fn cheapest_dominator_below(&self, block: Block, limit: Option<Block>) -> Block {
        let mut best = block;
        while let Some(above) = self.cheaper[best.index()] {
            if limit.is_some_and(|limit| self.dominators.dominates(above, limit)) {
                break;
            }
            best = above;
        }
        best
    }

    /// The part of the dominator tree that matters, in preorder: the uses, and the nodes where paths to them part.
    fn tree_of_uses(&self, mut used: Vec<Block>) -> Vec<Node> {
        used.sort_unstable_by_key(|block| self.preorder[block.index()]);
        let unlinked = |block, is_use| Node {
            block,
            is_use,
            parent: None,
        };
        let mut tree: Vec<Node> = used.iter().map(|&block| unlinked(block, true)).collect();
        for pair in used.windows(2) {
            tree.push(unlinked(self.dominators.common(pair[0], pair[1]), false));
        }
        // Where a block is both a use and a fork, the use sorts first and is kept.
        tree.sort_unstable_by_key(|node| (self.preorder[node.block.index()], !node.is_use));
        tree.dedup_by_key(|node| node.block);

        // In preorder, a node's parent is the node before it or one of that node's ancestors.
        for index in 1..tree.len() {
            let mut parent = Some(index - 1);
            while let Some(above) = parent
                && !self
                    .dominators
                    .dominates(tree[above].block, tree[index].block)
            {
                parent = tree[above].parent;
            }
            tree[index].parent = parent;
        }
        tree
    }
}

/// Whether a block heads a loop, and no part of that loop falls into it from above: that would run a preheader too.
fn can_have_preheader(proc: &Proc, cfg: &Cfg, loops: &Loops, block: Block) -> bool {
    let Some(its_loop) = loops.headed_by(block) else {
        return false;
    };
    let Some(above) = cfg.range(block).start.checked_sub(1) else {
        return true;
    };
    !proc.code[above].falls_through() || !loops.contains(its_loop, cfg.block_of(above))
}
