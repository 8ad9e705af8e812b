//! Taking one procedure through the passes of a stage.
//!
//! A pass is skipped if the procedure has not changed since that pass last started on it. So a level can ask for a
//! clean-up wherever one might help, and pays for it only where something happened. A long procedure is taken through in
//! `parts`, each with a worker of its own, so that the same holds for each part.

use rayon::prelude::*;
use tac_flow::{Analyses, Effects, Facts};
use tac_ir::{Edits, Header, Kind, Note, Op, Proc, Stmt, Var};

use super::parts::{Part, is_long, split};
use crate::plan::{Cycle, Plan, legs};
use crate::table::{PassId, Run, passes};

/// How often a pass that repeats itself may run. Each run of `fuse` halves a row of loops.
const MOST_REPEATS: usize = 16;

/// What all the procedures of a stage share.
pub(super) struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) header: &'a Header,
    pub(super) effects: &'a Effects,
    pub(super) wants_notes: bool,
    pub(super) uses_threads: bool,
}

/// How far one procedure, or one part, is through a stage.
pub(super) struct Worker {
    analyses: Analyses,
    size_limit: usize,
    edit_count: usize,
    /// For each pass in the table, what `edit_count` was when it last started.
    last_start: Vec<Option<usize>>,
    /// While the procedure is in parts, these have its code.
    parts: Vec<(Part, Worker)>,
}

impl Worker {
    pub(super) fn new(size_limit: usize) -> Self {
        Self {
            analyses: Analyses::default(),
            size_limit,
            edit_count: 0,
            last_start: vec![None; passes().len()],
            parts: Vec::new(),
        }
    }

    /// How many edits the procedure has had in this stage.
    pub(super) fn edit_count(&self) -> usize {
        let in_parts = self.parts.iter().map(|(_, worker)| worker.edit_count);
        self.edit_count + in_parts.sum::<usize>()
    }

    /// Runs a whole stage, and says whether that changed the procedure.
    pub(super) fn run_stage(
        &mut self,
        stage: &[Cycle],
        context: &Context,
        proc: &mut Proc,
    ) -> bool {
        for leg in legs(stage) {
            if !leg[0].is_whole {
                self.split_if_long(context, proc);
            }
            if self.parts.is_empty() {
                self.run_cycles(leg, context, proc);
                continue;
            }
            let run_part = |(part, worker): &mut (Part, Worker)| {
                worker.run_cycles(leg, context, &mut part.proc);
                // The next part can use the memory.
                worker.analyses = Analyses::default();
            };
            if context.uses_threads {
                self.parts.par_iter_mut().for_each(run_part);
            } else {
                self.parts.iter_mut().for_each(run_part);
            }
            self.join(context, proc);
        }
        self.analyses = Analyses::default();
        self.edit_count > 0
    }

    fn run_cycles(&mut self, cycles: &[Cycle], context: &Context, proc: &mut Proc) {
        for cycle in cycles {
            for _ in 0..cycle.rounds {
                let edits_before_round = self.edit_count;
                for &pass in &cycle.passes {
                    self.run_pass(pass, context, proc);
                }
                if self.edit_count == edits_before_round {
                    break;
                }
            }
        }
    }

    /// Takes a long procedure apart. The parts share the room for growth in proportion to their sizes.
    pub(super) fn split_if_long(&mut self, context: &Context, proc: &mut Proc) {
        // After `d = b - a`, a part that saw only `p = a + d` would take p to point into a.
        if is_long(proc, context.plan.part_size) && self.computes_distance(context, proc) {
            return;
        }
        let size = proc.code.len();
        let growth = self.size_limit.saturating_sub(size);
        for (part, surroundings) in split(proc, context.plan.part_size) {
            let own_size = part.proc.code.len();
            let share = growth as u64 * own_size as u64 / size as u64;
            let mut worker = Self::new(own_size + share as usize);
            worker.analyses = Analyses::of_part(surroundings);
            self.parts.push((part, worker));
            self.analyses = Analyses::default();
        }
    }

    /// Whether a procedure may compute the distance between two objects. One that makes no address is spared the analysis.
    fn computes_distance(&self, context: &Context, proc: &Proc) -> bool {
        let is_array = |var: Var| proc.vars[var].kind == Kind::Array;
        let makes_address = |stmt: &Stmt| match stmt.op {
            Op::Alloc | Op::Addr => true,
            Op::Load | Op::Store | Op::Fill | Op::Call => false,
            _ => stmt.uses().any(is_array),
        };
        if !proc.code.iter().any(makes_address) {
            return false;
        }
        Facts::new(context.header, context.effects, proc, &self.analyses).computes_distance()
    }

    /// Gives a procedure its code back, if that is in parts.
    pub(super) fn join(&mut self, context: &Context, proc: &mut Proc) {
        if self.parts.is_empty() {
            return;
        }
        self.edit_count = self.edit_count();
        let parts = self.parts.drain(..).map(|(part, _)| part).collect();
        Part::join(context.header, proc, parts);
    }

    /// Makes a copy of the procedure look as it would if its parts were joined now.
    pub(super) fn show(&self, header: &Header, copy: &mut Proc) {
        if !self.parts.is_empty() {
            let parts = self.parts.iter().map(|(part, _)| part.clone()).collect();
            Part::join(header, copy, parts);
        }
    }

    pub(super) fn is_in_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Runs one pass wherever it is due, and gives its notes.
    pub(super) fn run_pass(&mut self, id: PassId, context: &Context, proc: &mut Proc) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        if self.is_in_parts() {
            for (part, worker) in &mut self.parts {
                notes.extend(worker.run_pass(id, context, &mut part.proc));
            }
            return notes;
        }
        if self.last_start[id.index()] == Some(self.edit_count) {
            return notes;
        }
        let Run::Proc(run) = id.pass().run else {
            unreachable!("a stage has only passes on procedures");
        };
        let Context {
            header, effects, ..
        } = *context;
        let most_runs = if id.pass().repeats { MOST_REPEATS } else { 1 };
        for _ in 0..most_runs {
            self.last_start[id.index()] = Some(self.edit_count);
            let settings = context.plan.settings(proc.code.len(), self.size_limit);
            let mut edits = Edits::new(header, proc, context.wants_notes);
            let facts = Facts::new(header, effects, proc, &self.analyses);
            run(&facts, &settings, &mut edits);

            let patch = edits.finish();
            let new_edits = patch.len();
            self.edit_count += new_edits;
            // Only the last run's near misses still hold.
            notes.retain(|note| !note.held_back);
            notes.extend(self.analyses.apply(patch, header, effects, proc));
            if new_edits == 0 {
                break;
            }
        }
        notes
    }
}
