//! How often each block and edge runs, guessed from the shape of the flow graph, after Ball and Larus.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{EntityRef, Op};

/// How many times a loop is taken to go round.
const TRIPS: f64 = 8.0;

/// Runs for each call of the procedure.
pub(crate) struct Frequencies<'a> {
    facts: Facts<'a>,
    blocks: Vec<f64>,
}

impl<'a> Frequencies<'a> {
    pub(crate) fn new(facts: &Facts<'a>) -> Self {
        let (cfg, dominators) = (facts.cfg(), facts.dominators());
        let mut found = Self { facts: *facts, blocks: vec![0.0; cfg.size()] };
        found.blocks[cfg.entry().index()] = 1.0;
        for &block in &dominators.reverse_postorder()[1..] {
            // What comes over a back edge is still 0 here.
            let entering: f64 = cfg.preds(block).iter().map(|&pred| found.edge(pred, block)).sum();
            let trips = if facts.loops().headed_by(block).is_some() { TRIPS } else { 1.0 };
            found.blocks[block.index()] = (entering * trips).clamp(1e-30, 1e30);
        }
        found
    }

    pub(crate) fn block(&self, block: Block) -> f64 {
        self.blocks[block.index()]
    }

    pub(crate) fn edge(&self, from: Block, to: Block) -> f64 {
        let share = match self.facts.cfg().ways(self.facts.proc, from) {
            Some((taken, other)) if taken != other => {
                let chance = self.chance_of_jump(from, taken, other);
                if to == taken { chance } else { 1.0 - chance }
            }
            _ => 1.0,
        };
        self.block(from) * share
    }

    fn chance_of_jump(&self, from: Block, taken: Block, other: Block) -> f64 {
        let Facts { proc, .. } = self.facts;
        let (cfg, loops) = (self.facts.cfg(), self.facts.loops());
        let leaves = |to| loops.innermost(from).is_some_and(|l| !loops.contains(l, to));
        let returns = |to| cfg.range(to).len() <= 2 && cfg.succs(to) == [cfg.exit()];
        let test = proc.code[cfg.range(from).end - 1].test;
        let lean = |likely: bool, chance: f64| if likely { chance } else { 1.0 - chance };
        match test.relation {
            _ if leaves(taken) != leaves(other) => lean(leaves(other), 1.0 - 1.0 / TRIPS),
            _ if returns(taken) != returns(other) => lean(returns(other), 0.6),
            Some(relation @ (Op::Eq | Op::Ne)) => lean((relation == Op::Ne) != test.negated, 0.6),
            _ => 0.5,
        }
    }
}
