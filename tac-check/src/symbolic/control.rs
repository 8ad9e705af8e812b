//! Runs a procedure's blocks from a worklist. A branch splits a state in two, and states that meet are merged.
//!
//! ```text
//! x = 1; if a < b goto L; x = 2; L:   =>   x is (if a < b then 1 else 2)
//! ```

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_ir::{Label, Op, Proc, Stmt};

use super::executor::{Ended, Executor};
use super::operators::jumps;
use super::order::{Order, Turn};
use super::segments::Stop;
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::Term;

/// The paths through one call of a procedure.
struct Worklist<'a> {
    order: &'a Order,
    pending: BTreeMap<Turn, Vec<State>>,
    returned: Vec<State>,
}

impl Worklist<'_> {
    /// Has a state go on at the statement with this index.
    fn push(&mut self, from: Block, to: usize, state: State) {
        let turn = self.order.turn(from, self.order.cfg.block_of(to));
        self.pending.entry(turn).or_default().push(state);
    }
}

/// How often the loop that starts at a block has gone round.
#[derive(Default)]
struct Rounds {
    last_path: Vec<Term>,
    /// Only rounds that depend on the input count. They are those that add a condition to the path.
    count: u32,
}

impl Rounds {
    fn arrive(&mut self, turn: Turn, path: &Vec<Term>) {
        if !turn.goes_round {
            self.count = 0;
        } else if *path != self.last_path {
            self.count += 1;
        }
        self.last_path.clone_from(path);
    }
}

/// Where the code of a frame starts to run.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// Control is about to come to this position, and pauses if that is a cut point.
    Before(usize),
    /// It has paused here already.
    At(usize),
}

impl<'a> Executor<'a> {
    /// Runs the code of the newest frame, and gives the paths that return.
    pub(super) fn body(
        &mut self,
        proc: &'a Proc,
        start: Start,
        state: State,
    ) -> Result<State, Ended> {
        let order = self.order(proc);
        let entry_length = state.path.len();
        let stopped_before = self.stopped();
        let mut worklist = Worklist {
            order: &order,
            pending: BTreeMap::new(),
            returned: Vec::new(),
        };
        match start {
            Start::Before(at) if order.is_leader(at) => worklist.push(order.cfg.entry(), at, state),
            Start::Before(at) | Start::At(at) => {
                let _ = self.block(proc, at, state, &mut worklist);
            }
        }
        let mut loops = FxHashMap::<Block, Rounds>::default();
        while let Some((turn, states)) = worklist.pending.pop_first() {
            let mut state = State::merge(self.terms, &self.objects, states).ok_or(Ended)?;
            let has_all_paths = worklist.pending.is_empty()
                && worklist.returned.is_empty()
                && self.stopped() == stopped_before;
            if has_all_paths {
                state.path.truncate(entry_length);
            }
            let leader = order.cfg.range(turn.block).start;
            if self.pauses_at_header(proc, leader) {
                self.pause(Stop::Loop, leader, state);
                continue;
            }
            let rounds = loops.entry(turn.block).or_default();
            rounds.arrive(turn, &state.path);
            if rounds.count > self.bound.rounds {
                self.give_up(state, Gap::Loop);
                continue;
            }
            // If these paths end in the block, the others still go on.
            let _ = self.block(proc, leader, state, &mut worklist);
        }
        let mut state = State::merge(self.terms, &self.objects, worklist.returned).ok_or(Ended)?;
        if self.stopped() == stopped_before {
            state.path.truncate(entry_length);
        }
        Ok(state)
    }

    /// How many sets of paths have left the run.
    fn stopped(&self) -> usize {
        self.ended.len() + self.paused.len()
    }

    /// Runs a block from one of its positions on, and puts the paths that leave it on the worklist.
    fn block(
        &mut self,
        proc: &'a Proc,
        start: usize,
        mut state: State,
        worklist: &mut Worklist,
    ) -> Result<(), Ended> {
        let block = worklist.order.cfg.block_of(start);
        let end = worklist.order.cfg.range(block).end;
        for at in start..end {
            let stmt = &proc.code[at];
            self.frames[self.frame].at = at;
            if stmt.op.ends_block() {
                return self.transfer(proc, block, stmt, state, worklist);
            }
            if let Some(kind) = self.recursive_call(proc, at) {
                return self.pause_at_call(kind, at, state);
            }
            self.statement(stmt, &mut state)?;
        }
        if block == worklist.order.cfg.exit() {
            worklist.returned.push(self.leave(proc, None, state));
        } else {
            worklist.push(block, end, state);
        }
        Ok(())
    }

    /// Runs the statement that ends a block.
    fn transfer(
        &mut self,
        proc: &Proc,
        block: Block,
        stmt: &Stmt,
        mut state: State,
        worklist: &mut Worklist,
    ) -> Result<(), Ended> {
        let values = self.operands(stmt, &mut state)?;
        match stmt.op {
            Op::Return => {
                let state = self.leave(proc, values.first().copied(), state);
                worklist.returned.push(state);
            }
            Op::Halt => self.end(state),
            _ => {
                for (label, mut state) in self.successors(stmt, &values, state) {
                    let Some(label) = label else {
                        worklist.push(block, worklist.order.cfg.range(block).end, state);
                        continue;
                    };
                    if let Some(at) = proc.labels.position(label) {
                        worklist.push(block, at, state);
                    } else {
                        // The label is not in the listing, so the run ends with it as its result.
                        state.result = self.text(Tag::Callee, proc.labels.name(label));
                        self.end(state);
                    }
                }
            }
        }
        Ok(())
    }

    /// The ways that a jump or a branch may go: to a label, or on to the next statement.
    fn successors(
        &mut self,
        stmt: &Stmt,
        values: &[Symbolic],
        mut state: State,
    ) -> Vec<(Option<Label>, State)> {
        let (Some(&left), Some(&right)) = (values.first(), values.last()) else {
            return vec![(stmt.target, state)];
        };
        if !stmt.ty.is_float() {
            self.note_test(stmt.test.relation, [left, right], &mut state);
        }
        let (taken, unmodelled) = jumps(self.terms, stmt.test, stmt.ty, left, right);
        state.gap_if(self.terms, Gap::Addresses, unmodelled);
        let not_taken = self.terms.not(taken);
        if self.terms.is_true(taken) || state.path.contains(&taken) {
            return vec![(stmt.target, state)];
        }
        if self.terms.is_true(not_taken) || state.path.contains(&not_taken) {
            return vec![(stmt.otherwise, state)];
        }
        // To copy a state is work too.
        self.terms.work += (state.slots.len() + state.objects.len() + state.path.len()) as u64 / 8;
        let mut other = state.clone();
        state.path.push(taken);
        other.path.push(not_taken);
        vec![(stmt.target, state), (stmt.otherwise, other)]
    }
}
