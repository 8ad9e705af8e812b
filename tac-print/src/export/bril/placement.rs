//! Where a constant is cheapest to set, given the blocks that use it.
//!
//! Nothing ever changes a constant, so any blocks will do that between them dominate its uses. Working up the dominator
//! tree, a block takes over from the places below it if it runs no more often than they do together. So a constant
//! leaves a loop, is shared by the arms of a branch, and stays out of the way of a path that has no use for it.

use tac_blocks::{Block, Cfg};
use tac_dom::{Dominators, Frequencies, Loops};
use tac_ir::{EntityRef, Proc};

/// Frequencies this close are the same, whatever rounding did to them.
const SLACK: f64 = 1.0001;

/// The blocks of one procedure, priced.
pub(super) struct Placer {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub frequencies: Frequencies,
    /// For a loop's header, whether code can stand above it that only the ways into the loop run.
    has_preheader: Vec<bool>,
    /// The closest dominator with a lower price.
    cheaper: Vec<Option<Block>>,
    preorder: Vec<u32>,
}

/// The places for one constant.
#[derive(Default)]
pub(super) struct Placement {
    pub blocks: Vec<Block>,
    /// How often they run in all, for each run of the procedure.
    pub cost: f64,
}

impl Placer {
    pub(super) fn new(proc: &Proc) -> Self {
        let cfg = Cfg::new(proc);
        let dominators = Dominators::new(&cfg, cfg.entry());
        let loops = Loops::new(&cfg, &dominators);
        let frequencies = Frequencies::new(proc, &cfg, &dominators, &loops);
        let has_preheader = cfg.nodes().map(|node| {
            let above = cfg
                .range(node)
                .start
                .checked_sub(1)
                .filter(|&above| proc.code[above].falls_through());
            loops
                .headed_by(node)
                .is_some_and(|l| above.is_none_or(|above| !loops.contains(l, cfg.block_of(above))))
        });
        let (has_preheader, size) = (has_preheader.collect(), cfg.size());
        let mut placer = Self {
            cfg,
            dominators,
            frequencies,
            has_preheader,
            cheaper: vec![None; size],
            preorder: vec![0; size],
        };
        for (number, node) in (0..).zip(placer.dominators.preorder().to_vec()) {
            let mut above = std::iter::successors(placer.dominators.idom(node), |above| {
                placer.cheaper[above.index()]
            });
            placer.cheaper[node.index()] =
                above.find(|&above| placer.price(above) * SLACK < placer.price(node));
            placer.preorder[node.index()] = number;
        }
        placer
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

    /// The cheapest places that cover the uses in these blocks.
    pub(super) fn place(&self, uses: impl Iterator<Item = Block>) -> Placement {
        let (used, mut unreachable): (Vec<_>, Vec<_>) =
            uses.partition(|&block| self.dominators.is_reachable(block));
        unreachable.sort_unstable();
        unreachable.dedup();
        let tree = self.skeleton(used);
        // What the places below each node cost. A node that uses the constant itself cannot leave it to them.
        let mut below: Vec<_> = tree
            .iter()
            .map(|node| if node.is_use { f64::INFINITY } else { 0.0 })
            .collect();
        let (mut chosen, mut cost) = (vec![None; tree.len()], 0.0);
        for (index, node) in tree.iter().enumerate().rev() {
            let is_below_parent = |&above: &Block| {
                node.parent
                    .is_none_or(|parent| !self.dominators.dominates(above, tree[parent].block))
            };
            let candidates =
                std::iter::successors(Some(node.block), |block| self.cheaper[block.index()]);
            let best = candidates
                .take_while(is_below_parent)
                .last()
                .unwrap_or(node.block);
            chosen[index] = Some(best).filter(|&best| self.price(best) <= below[index] * SLACK);
            *node.parent.map_or(&mut cost, |parent| &mut below[parent]) +=
                self.price(best).min(below[index]);
        }
        let mut blocks: Vec<Block> = Vec::new();
        for block in chosen.into_iter().flatten() {
            if blocks
                .last()
                .is_none_or(|&last| !self.dominators.dominates(last, block))
            {
                blocks.push(block);
            }
        }
        blocks.extend(unreachable);
        Placement { blocks, cost }
    }

    /// The part of the dominator tree that matters, in preorder: the uses, and the nodes where paths to them part.
    fn skeleton(&self, mut used: Vec<Block>) -> Vec<Node> {
        used.sort_unstable_by_key(|block| self.preorder[block.index()]);
        let forks = used
            .windows(2)
            .map(|pair| (self.dominators.common(pair[0], pair[1]), false));
        let mut nodes: Vec<_> = used
            .iter()
            .map(|&block| (block, true))
            .chain(forks)
            .collect();
        nodes.sort_unstable_by_key(|&(block, is_use)| (self.preorder[block.index()], !is_use));
        nodes.dedup_by_key(|(block, _)| *block);
        let mut tree: Vec<Node> = Vec::with_capacity(nodes.len());
        for (block, is_use) in nodes {
            let mut path =
                std::iter::successors(tree.len().checked_sub(1), |&index| tree[index].parent);
            let parent = path.find(|&index| self.dominators.dominates(tree[index].block, block));
            tree.push(Node {
                block,
                is_use,
                parent,
            });
        }
        tree
    }
}

struct Node {
    block: Block,
    is_use: bool,
    parent: Option<usize>,
}
