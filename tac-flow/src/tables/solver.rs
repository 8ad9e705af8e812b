//! The iterative algorithm, for any problem of the form `after = gen ∪ (before − kill)`.
//!
//! A set is a sorted list rather than a bit vector, so a table takes the room of what it says: a procedure with
//! 100,000 blocks and as many temporaries has few of them live at once.

use std::collections::BTreeSet;

use tac_blocks::{Block, Cfg, Graph};
use tac_ir::{EntityRef, Fault};

use super::Budget;

/// FactSet by their numbers, in rising order.
pub(super) type Set = Vec<u32>;

/// Makes a set of some facts.
pub(super) fn set(facts: impl IntoIterator<Item = u32>) -> Set {
    let mut set: Set = facts.into_iter().collect();
    // This sort merges runs, so the union of two sets takes linear time.
    set.sort();
    set.dedup();
    set
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// What happens where paths join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meet {
    /// A fact holds if it does on some path. Sets start empty.
    Union,
    /// A fact holds if it does on every path. Sets start with all of this many facts.
    Intersection(u32),
}

/// What a block does to the facts that flow through it.
#[derive(Clone, Default)]
pub(super) struct Transfer {
    pub generates: Set,
    pub kills: Set,
}

impl Transfer {
    fn apply(&self, before: &Set) -> Set {
        let survivors = before
            .iter()
            .filter(|fact| self.kills.binary_search(fact).is_err());
        set(survivors.chain(&self.generates).copied())
    }
}

pub(super) struct Problem {
    direction: Direction,
    meet: Meet,
    /// What holds at ENTRY, or for a backward problem at EXIT.
    boundary: Set,
    /// One for each node.
    pub transfers: Vec<Transfer>,
    is_reachable: Vec<bool>,
}

impl Problem {
    pub(super) fn new(
        (direction, meet): (Direction, Meet),
        boundary: Set,
        cfg: &Cfg,
        budget: &Budget,
        mut transfer: impl FnMut(Block) -> Transfer,
    ) -> Result<Self, Fault> {
        let counted = |transfer: Transfer| {
            budget
                .keep(transfer.generates.len() + transfer.kills.len())
                .map(|()| transfer)
        };
        let transfers = cfg
            .nodes()
            .map(&mut transfer)
            .map(counted)
            .collect::<Result<_, _>>()?;
        Ok(Self {
            direction,
            meet,
            boundary,
            transfers,
            is_reachable: cfg.reachable_from(cfg.entry()),
        })
    }

    /// The nodes whose sets flow into a node. Code that never runs adds nothing to code that does.
    fn sources<'a>(
        &'a self,
        graph: &'a Graph,
        node: Block,
    ) -> impl Iterator<Item = Block> + Clone + 'a {
        let ignores_dead_code =
            self.direction == Direction::Forward && self.is_reachable[node.index()];
        let counts = move |source: &Block| self.is_reachable[source.index()] || !ignores_dead_code;
        graph.preds(node).iter().copied().filter(counts)
    }

    /// Joins what flows into a node. `None` is a set that still has its starting value, and so changes no meet.
    fn meet<'a>(&self, sets: impl Iterator<Item = &'a Option<Set>>) -> Set {
        let mut sets = sets.flatten();
        let Meet::Intersection(all) = self.meet else {
            return set(sets.flatten().copied());
        };
        let mut common = sets.next().map_or_else(|| (0..all).collect(), Set::clone);
        sets.for_each(|other| common.retain(|fact| other.binary_search(fact).is_ok()));
        common
    }
}

/// IN and OUT of every node.
type Sets = Vec<[Set; 2]>;

pub(super) struct Solution {
    pub sets: Sets,
    pub rounds: Vec<Sets>,
}

/// Finds the fixed point. Its rounds are those of the textbook's loop over all blocks: a block is skipped only if
/// nothing that flows into it has changed, when it would get the same sets again.
pub(super) fn solve(
    cfg: &Cfg,
    problem: &Problem,
    records: bool,
    budget: &Budget,
) -> Result<Solution, Fault> {
    let forward = problem.direction == Direction::Forward;
    let (graph, start, end) = if forward {
        (&**cfg, cfg.entry(), cfg.exit())
    } else {
        (&cfg.reversed(), cfg.exit(), cfg.entry())
    };
    let mut order = if records {
        cfg.blocks().collect()
    } else {
        quick_order(cfg)
    };
    if !forward {
        order.reverse();
    }
    let mut place = vec![None; cfg.size()];
    order
        .iter()
        .enumerate()
        .for_each(|(index, block)| place[block.index()] = Some(index));
    let in_and_out = |before: Set, after: Option<Set>| {
        if forward {
            [before, after.unwrap_or_default()]
        } else {
            [after.unwrap_or_default(), before]
        }
    };

    let (mut before, mut after) = (vec![Set::new(); cfg.size()], vec![None; cfg.size()]);
    after[start.index()] = Some(problem.boundary.clone());
    let (mut pending, mut rounds): (BTreeSet<_>, _) = ((0..order.len()).collect(), Vec::new());
    loop {
        let (mut next, mut changed) = (0, false);
        while let Some(&index) = pending.range(next..).next() {
            pending.remove(&index);
            next = index + 1;
            let (block, node) = (order[index], order[index].index());
            let inflow = problem
                .sources(graph, block)
                .map(|pred| &after[pred.index()]);
            budget.spend(
                inflow
                    .clone()
                    .map(|set| 1 + set.as_ref().map_or(0, Set::len))
                    .sum(),
            )?;
            let met = problem.meet(inflow);
            let result = problem.transfers[node].apply(&met);
            budget.release(before[node].len() + after[node].as_ref().map_or(0, Set::len));
            budget.keep(met.len() + result.len())?;
            if after[node]
                .as_ref()
                .map_or(!problem.meet.starts_with(&result), |old| *old != result)
            {
                changed = true;
                pending.extend(
                    graph
                        .succs(block)
                        .iter()
                        .filter_map(|succ| place[succ.index()]),
                );
            }
            (before[node], after[node]) = (met, Some(result));
        }
        if records {
            let sets: Sets = before
                .iter()
                .zip(&after)
                .map(|(met, result)| in_and_out(met.clone(), result.clone()))
                .collect();
            budget.keep(sets.iter().flatten().map(|set| 1 + set.len()).sum())?;
            rounds.push(sets);
        }
        if !changed {
            break;
        }
    }
    before[end.index()] =
        problem.meet(problem.sources(graph, end).map(|pred| &after[pred.index()]));
    Ok(Solution {
        sets: before
            .into_iter()
            .zip(after)
            .map(|(met, result)| in_and_out(met, result))
            .collect(),
        rounds,
    })
}

impl Meet {
    fn starts_with(self, set: &Set) -> bool {
        match self {
            Self::Union => set.is_empty(),
            Self::Intersection(all) => set.len() == all as usize,
        }
    }
}

/// Reverse postorder takes few rounds, however the listing is laid out. Unreachable blocks come last.
fn quick_order(cfg: &Cfg) -> Vec<Block> {
    let mut order = cfg.reverse_postorder(cfg.entry());
    let is_reachable = cfg.reachable_from(cfg.entry());
    order.retain(|&node| node != cfg.entry() && node != cfg.exit());
    order.extend(cfg.blocks().filter(|block| !is_reachable[block.index()]));
    order
}
