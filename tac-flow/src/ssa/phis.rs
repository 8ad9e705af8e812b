//! Where the phis go: at the iterated dominance frontier of each place's definitions.
//!
//! That can be quadratic. N names that are live at a join of N ways have N² phi arguments, and so do N names along N
//! cases that fall into one another. So there is a budget, and a variable that does not fit in it is *tangled*. It gets
//! no phis of its own: one epoch has them for all such variables, and clobbers them there. Since its uses can then not
//! be listed, it no longer counts as private, and passes treat it with the care that they give a global.
//!
//! The frontiers themselves can be quadratic too. Then every join stands in for them, since a needless phi does no harm.

use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Var};

use super::writes::Write;
use super::{Place, Ssa, flag};
use crate::Facts;

/// The phi arguments that a variable may always have, for each of its definitions.
const FOR_EACH_DEFINITION: usize = 32;
/// Beyond those, all variables draw on a pool of this many, and some more for each statement.
const POOL: usize = 20_000;
const POOL_FOR_EACH_STATEMENT: usize = 8;

impl Ssa {
    /// Whether a procedure is large enough to have a tangled variable.
    pub(crate) fn may_tangle(facts: &Facts) -> bool {
        // A block has at most two successors, and a variable at most one phi argument on each edge.
        2 * facts.cfg().size() * facts.proc.vars.len() > POOL
    }

    /// Whether a variable has no phis, because there would be too many.
    pub(crate) fn is_tangled(&self, var: Var) -> bool {
        self.flags[var.index()] & flag::TANGLED != 0
    }

    /// For each block, the places that need a phi there.
    pub(super) fn place_phis(&mut self, facts: &Facts, writes: &[Write]) -> Lists<Block, Place> {
        let cfg = facts.cfg();
        let needing_phis = writes
            .iter()
            .filter(|write| self.flags[write.place.index()] & flag::SINGLE == 0);
        let written_in = Lists::new(
            self.flags.len(),
            needing_phis.map(|write| (write.place, cfg.block_of(write.at as usize))),
        );
        let mut placer = Placer {
            frontiers: facts.frontiers(),
            joins: cfg
                .nodes()
                .filter(|&block| self.preds[block].len() > 1)
                .collect(),
            preds: &self.preds,
            has_phi: vec![None; cfg.size()],
            visited: vec![None; cfg.size()],
            pending: Vec::with_capacity(cfg.size()),
            phis: Vec::with_capacity(writes.len()),
        };
        let mut pool = POOL + POOL_FOR_EACH_STATEMENT * facts.proc.code.len();
        let mut tangled_in = Vec::new();
        for place in (0..facts.proc.vars.len()).map(Place::new) {
            let blocks = &written_in[place];
            if blocks.is_empty() {
                continue;
            }
            let allowance = FOR_EACH_DEFINITION * blocks.len();
            if let Some(arguments) = placer.place(place, blocks, allowance + pool) {
                pool -= arguments.saturating_sub(allowance);
            } else {
                pool = 0;
                self.flags[place.index()] |= flag::TANGLED;
                tangled_in.extend_from_slice(blocks);
            }
        }
        for epoch in flag::EPOCHS {
            let place = self.epoch(epoch);
            let blocks = if epoch == flag::TANGLED {
                &tangled_in[..]
            } else {
                &written_in[place]
            };
            placer.place(place, blocks, usize::MAX);
        }
        Lists::new(cfg.size(), placer.phis.iter().copied())
    }
}

struct Placer<'a> {
    frontiers: Option<&'a Lists<Block, Block>>,
    joins: Vec<Block>,
    preds: &'a Lists<Block, Block>,
    /// For each block, the last place that got a phi there, and the last for which its frontier was looked at.
    has_phi: Vec<Option<Place>>,
    visited: Vec<Option<Place>>,
    pending: Vec<Block>,
    phis: Vec<(Block, Place)>,
}

impl Placer<'_> {
    /// Adds the phis of a place that is written in these blocks, and counts their arguments. It adds none if there
    /// would be more than `most`.
    fn place(&mut self, place: Place, blocks: &[Block], most: usize) -> Option<usize> {
        let first = self.phis.len();
        let mut arguments = 0;
        self.pending.extend_from_slice(blocks);
        while let Some(block) = self.pending.pop() {
            if self.visited[block.index()].replace(place) == Some(place) {
                continue;
            }
            let frontier = self
                .frontiers
                .map_or(&self.joins[..], |frontiers| &frontiers[block]);
            for &join in frontier {
                if self.has_phi[join.index()].replace(place) == Some(place) {
                    continue;
                }
                arguments += self.preds[join].len();
                if arguments > most {
                    self.phis.truncate(first);
                    self.pending.clear();
                    return None;
                }
                self.phis.push((join, place));
                self.pending.push(join);
            }
            if self.frontiers.is_none() {
                // Every join has its phi now.
                self.pending.clear();
            }
        }
        Some(arguments)
    }
}
