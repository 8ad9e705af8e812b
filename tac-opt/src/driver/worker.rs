//! Taking one procedure through the passes of a stage.
//!
//! A pass is skipped if the procedure has not changed since that pass last started on it. So a level can ask for a
//! clean-up wherever one might help, and pays for it only where something happened.

use tac_flow::{Analyses, Effects, Facts};
use tac_ir::{Edits, Header, Note, Proc};

use crate::plan::{Cycle, Plan};
use crate::settings::Goal;
use crate::table::{PassId, Run, passes};

/// How often a pass that repeats itself may run. Each run of `fuse` halves a row of loops.
const MOST_REPEATS: usize = 16;

/// What all the procedures of a stage share.
pub(super) struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) header: &'a Header,
    pub(super) effects: &'a Effects,
    pub(super) wants_notes: bool,
}

/// How far one procedure is through a stage.
pub(super) struct Worker {
    analyses: Analyses,
    size_limit: usize,
    edit_count: usize,
    /// For each pass in the table, what `edit_count` was when it last started.
    last_start: Vec<Option<usize>>,
}

impl Worker {
    pub(super) fn new(size_limit: usize) -> Self {
        Self {
            analyses: Analyses::default(),
            size_limit,
            edit_count: 0,
            last_start: vec![None; passes().len()],
        }
    }

    /// How many edits the procedure has had in this stage.
    pub(super) fn edit_count(&self) -> usize {
        self.edit_count
    }

    /// Runs a whole stage, and says whether that changed the procedure.
    pub(super) fn run_stage(
        &mut self,
        stage: &[Cycle],
        context: &Context,
        proc: &mut Proc,
    ) -> bool {
        for cycle in stage {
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
        // The next procedure can use the memory.
        self.analyses = Analyses::default();
        self.edit_count > 0
    }

    /// Runs one pass if it is due, and gives its notes.
    pub(super) fn run_pass(&mut self, id: PassId, context: &Context, proc: &mut Proc) -> Vec<Note> {
        let Run::Proc(run) = id.pass().run else {
            unreachable!("a stage has only passes on procedures");
        };
        let mut notes: Vec<Note> = Vec::new();
        if !self.is_due(id, context.plan.goal, proc) {
            return notes;
        }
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

    /// Whether enough has changed since a pass last started for it to run again.
    fn is_due(&self, pass: PassId, goal: Goal, proc: &Proc) -> bool {
        let Some(last_start) = self.last_start[pass.index()] else {
            return true;
        };
        // A pass takes time in proportion to the size. For `-O2`, a few edits to a very long procedure do not repay that.
        let negligible = match goal {
            Goal::Balanced => proc.code.len() / 1000,
            Goal::Named | Goal::Speed | Goal::Size => 0,
        };
        self.edit_count - last_start > negligible
    }
}
