//! The iterative algorithm, for any problem of the form `after = gen ∪ (before − kill)`.
//!
//! A set is a sorted list rather than a bit vector, so a table takes only the memory of its members: a procedure with
//! 100,000 blocks and as many temporaries has few of them live at once.
//!
//! Liveness goes through here too, and not through [`tac_blocks::LiveRange`], because a table has to show the rounds.

use std::collections::BTreeSet;

use tac_blocks::{Block, Cfg, Graph};
use tac_ir::{EntityRef, Fault};

use super::Budget;

/// Facts by their numbers, in rising order.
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

/// A data-flow problem.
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
        direction: Direction,
        meet: Meet,
        boundary: Set,
        cfg: &Cfg,
        budget: &Budget,
        mut transfer: impl FnMut(Block) -> Transfer,
    ) -> Result<Self, Fault> {
        let mut transfers = Vec::with_capacity(cfg.size());
        for node in cfg.nodes() {
            let transfer = transfer(node);
            budget.keep(transfer.generates.len() + transfer.kills.len())?;
            transfers.push(transfer);
        }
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
        for other in sets {
            common.retain(|fact| other.binary_search(fact).is_ok());
        }
        common
    }

    /// Pairs the sets before and after each node, as IN and OUT.
    fn in_and_out(&self, before: Vec<Set>, after: Vec<Option<Set>>) -> Sets {
        let pair = |(before, after): (Set, Option<Set>)| match self.direction {
            Direction::Forward => [before, after.unwrap_or_default()],
            Direction::Backward => [after.unwrap_or_default(), before],
        };
        before.into_iter().zip(after).map(pair).collect()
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
    records_rounds: bool,
    budget: &Budget,
) -> Result<Solution, Fault> {
    let mut order = if records_rounds {
        cfg.blocks().collect()
    } else {
        quick_order(cfg)
    };
    // A backward problem is a forward one on the reversed graph.
    let (graph, start, end): (&Graph, _, _) = match problem.direction {
        Direction::Forward => (cfg, cfg.entry(), cfg.exit()),
        Direction::Backward => {
            order.reverse();
            (&cfg.reversed(), cfg.exit(), cfg.entry())
        }
    };
    let mut solver = Solver::new(graph, problem, order, budget);
    solver.after[start.index()] = Some(problem.boundary.clone());

    let mut rounds = Vec::new();
    let mut changed = true;
    while changed {
        changed = solver.round()?;
        if records_rounds {
            let sets = problem.in_and_out(solver.before.clone(), solver.after.clone());
            budget.keep(sets.iter().flatten().map(|set| 1 + set.len()).sum())?;
            rounds.push(sets);
        }
    }
    solver.before[end.index()] = problem.meet(solver.inflow(end));
    let sets = problem.in_and_out(solver.before, solver.after);
    Ok(Solution { sets, rounds })
}

/// The state of the iteration. *Before* and *after* a block are meant in the direction of the problem.
struct Solver<'a> {
    graph: &'a Graph,
    problem: &'a Problem,
    budget: &'a Budget,
    /// The blocks in the order of a round, and each one's place in that.
    order: Vec<Block>,
    place: Vec<Option<usize>>,
    /// The places of the blocks whose inflow has changed since their last visit.
    pending: BTreeSet<usize>,
    before: Vec<Set>,
    /// `None` until the first visit.
    after: Vec<Option<Set>>,
}

impl<'a> Solver<'a> {
    fn new(graph: &'a Graph, problem: &'a Problem, order: Vec<Block>, budget: &'a Budget) -> Self {
        let mut place = vec![None; graph.size()];
        for (index, block) in order.iter().enumerate() {
            place[block.index()] = Some(index);
        }
        Self {
            graph,
            problem,
            budget,
            pending: (0..order.len()).collect(),
            order,
            place,
            before: vec![Set::new(); graph.size()],
            after: vec![None; graph.size()],
        }
    }

    /// Goes once through the blocks, and says whether the set after any of them changed.
    fn round(&mut self) -> Result<bool, Fault> {
        let mut changed = false;
        let mut next = 0;
        while let Some(&index) = self.pending.range(next..).next() {
            self.pending.remove(&index);
            next = index + 1;
            let block = self.order[index];
            if self.visit(block)? {
                changed = true;
                let succs = self.graph.succs(block).iter();
                self.pending
                    .extend(succs.filter_map(|succ| self.place[succ.index()]));
            }
        }
        Ok(changed)
    }

    /// Applies the two equations to a block, and says whether the set after it changed.
    fn visit(&mut self, block: Block) -> Result<bool, Fault> {
        let size = |set: &Option<Set>| set.as_ref().map_or(0, Set::len);
        self.budget
            .spend(self.inflow(block).map(|set| 1 + size(set)).sum())?;
        let node = block.index();
        let before = self.problem.meet(self.inflow(block));
        let after = self.problem.transfers[node].apply(&before);

        self.budget
            .release(self.before[node].len() + size(&self.after[node]));
        self.budget.keep(before.len() + after.len())?;
        let changed = match &self.after[node] {
            Some(old) => *old != after,
            None => !self.problem.meet.is_starting_set(&after),
        };
        self.before[node] = before;
        self.after[node] = Some(after);
        Ok(changed)
    }

    /// The sets that flow into a node.
    fn inflow(&self, node: Block) -> impl Iterator<Item = &Option<Set>> {
        self.problem
            .sources(self.graph, node)
            .map(|source| &self.after[source.index()])
    }
}

impl Meet {
    fn is_starting_set(self, set: &Set) -> bool {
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
