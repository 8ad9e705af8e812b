//! Runs a procedure's blocks in an order that lets paths meet: reverse postorder, with a loop going round again only
//! when every path through its body has arrived. Any order would be right; this one keeps the terms few.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tac_blocks::{Block, Cfg};
use tac_ir::{EntityRef, Label, Op, Proc, Stmt};

use super::executor::Executor;
use super::operators::jumps;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::Term;

/// The order of a procedure's blocks.
pub(crate) struct Order {
    cfg: Cfg,
    rank: Vec<usize>,
    /// For each rank, that of the last block of the loop that starts there, or its own.
    loop_end: Vec<usize>,
}

/// When a block's turn is: at a rank, or for the next round of a loop just after its last block, inner loops first.
type Turn = (usize, bool, Reverse<usize>, Block);

impl Order {
    pub(crate) fn new(proc: &Proc) -> Self {
        let cfg = Cfg::new(proc);
        let blocks = cfg.reverse_postorder(cfg.entry());
        let mut rank = vec![0; cfg.size()];
        blocks
            .iter()
            .enumerate()
            .for_each(|(index, block)| rank[block.index()] = index);
        let mut loop_end: Vec<_> = (0..blocks.len()).collect();
        for (header, &block) in blocks.iter().enumerate().rev() {
            let latch = cfg
                .preds(block)
                .iter()
                .map(|pred| rank[pred.index()])
                .fold(header, usize::max);
            // A loop lasts as long as those that start inside it.
            while loop_end[header] < latch {
                loop_end[header] = loop_end[loop_end[header] + 1];
            }
        }
        Self {
            cfg,
            rank,
            loop_end,
        }
    }

    fn turn(&self, from: Block, to: Block) -> Turn {
        let rank = self.rank[to.index()];
        let goes_round = rank <= self.rank[from.index()];
        (
            if goes_round {
                self.loop_end[rank]
            } else {
                rank
            },
            goes_round,
            Reverse(rank),
            to,
        )
    }
}

impl<'a> Executor<'a> {
    /// Runs the code of the newest frame, and gives the paths that return.
    pub(super) fn body(&mut self, proc: &'a Proc, state: State) -> Option<State> {
        let order = self.order(proc);
        let (cfg, entry_path, ended_before) = (&order.cfg, state.path.clone(), self.ended.len());
        let mut pending = BTreeMap::from([(order.turn(cfg.entry(), cfg.block_of(0)), vec![state])]);
        // For each header, the path of its last round, and how many rounds have depended on the input.
        let mut rounds = FxHashMap::<Block, (Vec<Term>, u32)>::default();
        let mut returned = Vec::new();
        while let Some(((_, goes_round, _, block), states)) = pending.pop_first() {
            let mut state = State::merge(self.terms, &self.objects, states)?;
            if pending.is_empty() && returned.is_empty() && self.ended.len() == ended_before {
                // All the paths are together again.
                state.path.truncate(entry_path.len());
            }
            let (path, count) = rounds.entry(block).or_default();
            *count = if goes_round {
                *count + u32::from(*path != state.path)
            } else {
                0
            };
            path.clone_from(&state.path);
            if *count > self.bound.rounds {
                self.give_up(state, Gap::Loop);
                continue;
            }
            let code = &proc.code[cfg.range(block)];
            let last = code.last().filter(|last| last.op.ends_block());
            let straight = &code[..code.len() - usize::from(last.is_some())];
            let Some(mut state) = straight
                .iter()
                .try_fold(state, |state, stmt| self.statement(stmt, state))
            else {
                continue;
            };
            let Some(stmt) = last else {
                match block == cfg.exit() {
                    true => returned.push(self.leave(proc, None, state)),
                    false => pending
                        .entry(order.turn(block, cfg.block_of(cfg.range(block).end)))
                        .or_default()
                        .push(state),
                }
                continue;
            };
            let Some(values) = self.start(stmt, &mut state) else {
                continue;
            };
            match stmt.op {
                Op::Return => returned.push(self.leave(proc, values.first().copied(), state)),
                Op::Halt => self.end(state),
                _ => {
                    for (label, state) in self.ways(stmt, &values, state) {
                        match label.map_or(Ok(cfg.range(block).end), |label| {
                            proc.labels.position(label).ok_or(label)
                        }) {
                            Ok(at) => pending
                                .entry(order.turn(block, cfg.block_of(at)))
                                .or_default()
                                .push(state),
                            Err(outside) => {
                                let result = self.text(Tag::Callee, proc.labels.name(outside));
                                self.end(State { result, ..state });
                            }
                        }
                    }
                }
            }
        }
        let mut state = State::merge(self.terms, &self.objects, returned)?;
        if self.ended.len() == ended_before {
            state.path.truncate(entry_path.len());
        }
        Some(state)
    }

    /// The ways that a jump or a branch may go: to a label, or on to the next statement.
    fn ways(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        mut state: State,
    ) -> Vec<(Option<Label>, State)> {
        let (Some(&left), Some(&right)) = (values.first(), values.last()) else {
            return vec![(stmt.target, state)];
        };
        let (taken, unmodelled) = jumps(self.terms, stmt.test, stmt.ty.is_float(), left, right);
        state.gap_if(self.terms, Gap::Addresses, unmodelled);
        let not_taken = self.terms.not(taken);
        let is_sure = |condition| {
            self.terms.as_bool(condition) == Some(true) || state.path.contains(&condition)
        };
        if is_sure(taken) || is_sure(not_taken) {
            return vec![(
                if is_sure(taken) {
                    stmt.target
                } else {
                    stmt.otherwise
                },
                state,
            )];
        }
        self.terms.work += (state.slots.len() + state.objects.len() + state.path.len()) as u64 / 8;
        let mut other = state.clone();
        state.path.push(taken);
        other.path.push(not_taken);
        vec![(stmt.target, state), (stmt.otherwise, other)]
    }
}
