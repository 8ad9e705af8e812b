//! Running a plan over a program.
//!
//! A few passes work on the whole program. The passes between two of those work on single procedures, and make a
//! *stage*. Within a stage the summaries of the procedures stay as they were, so no procedure depends on another, and
//! both ways to run it give the same result:
//!
//! - *One by one*: each procedure goes through the whole stage alone. Only its own analyses are in memory meanwhile.
//! - *In step*: all procedures finish a pass before any starts the next, so that the program can be looked at.
//!
//! Either way, the procedures of a large program are spread over threads. `worker` takes one procedure through a stage,
//! a long one in `parts`, and `own_pass` runs a pass that is a program of the user's.

mod own_pass;
mod parts;
mod worker;

use std::borrow::Cow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tac_flow::Effects;
use tac_ir::{Fault, Journal, Note, Proc, Program};

use crate::notation::Notation;
use crate::observer::{Observer, PassResult};
use crate::plan::{Cycle, Plan, Stage, legs, size};
use crate::settings::remaining_growth;
use crate::table::{PassId, ProgramPass, passes};
use worker::{Context, Worker};

impl Plan {
    /// Optimizes a program, and says whether that changed it.
    pub fn run(&self, program: &mut Program, journal: &mut Journal) -> Result<bool, Fault> {
        self.run_observed(program, journal, Vec::new())
    }

    /// As [`Plan::run`], and shows the observers what each pass did.
    pub fn run_observed(
        &self,
        program: &mut Program,
        journal: &mut Journal,
        mut observers: Vec<&mut dyn Observer>,
    ) -> Result<bool, Fault> {
        let schedule = self.schedule(program);
        for observer in &mut observers {
            observer.start(program)?;
        }
        let notation = Notation::simplify(program);
        let mut driver = Driver {
            plan: self,
            journal,
            observers,
            notation,
            times: vec![Duration::ZERO; passes().len()],
            original_size: size(program),
            changed: false,
            effects: None,
            hands_on_unknown_pointer: false,
        };
        for stage in schedule {
            match stage {
                Stage::OnProcedures(cycles) => driver.run_stage(&cycles, program)?,
                Stage::OnProgram(pass, run) => driver.run_on_program(pass, run, program)?,
                Stage::Own(path) => {
                    let notes = own_pass::run(path, program, self.system, driver.journal)?;
                    driver.after_pass(
                        (path, "A pass of your own"),
                        !notes.is_empty(),
                        notes,
                        program,
                    )?;
                }
            }
        }
        driver.finish(program)
    }
}

/// One run of a plan.
struct Driver<'a, 'o> {
    plan: &'a Plan,
    journal: &'a mut Journal,
    observers: Vec<&'o mut dyn Observer>,
    notation: Notation,
    /// For each pass in the table, how long it has taken.
    times: Vec<Duration>,
    original_size: usize,
    changed: bool,
    /// The summaries of the procedures, if the program has not changed since they were made.
    effects: Option<Rc<Effects>>,
    /// Missing code can still follow such a pointer once a pass has removed the last statement that did.
    hands_on_unknown_pointer: bool,
}

impl Driver<'_, '_> {
    fn run_on_program(
        &mut self,
        pass: PassId,
        run: ProgramPass,
        program: &mut Program,
    ) -> Result<(), Fault> {
        let start = self.now();
        let size = size(program);
        // The loop passes come later, and get the other half.
        let growth = remaining_growth(self.original_size, size) / 2;
        let size_limit = self.plan.goal.size_limit(size, growth);
        let settings = self.plan.settings(size, size_limit);
        let effects = self.effects(program);
        let mut notes = Vec::new();
        let wanted_notes = self.wants_notes().then_some(&mut notes);
        let changed = run(program, &effects, &settings, wanted_notes);
        self.add_time(pass, start);
        self.after_pass(pass.name_and_summary(), changed, notes, program)
    }

    fn run_stage(&mut self, stage: &[Cycle], program: &mut Program) -> Result<(), Fault> {
        let mut effects = self.effects(program);
        // Only the passes on procedures ask about cells. The summaries leave the cache first, so that they are not copied.
        self.effects = None;
        Rc::make_mut(&mut effects).follow_heap(program);
        self.effects = Some(effects.clone());
        let mut workers = self.workers(program);
        let header = program.header.clone();
        let context = Context {
            plan: self.plan,
            header: &header,
            effects: &effects,
            wants_notes: self.wants_notes(),
            uses_threads: self.uses_threads(program),
        };
        if self.wants_notes() || self.plan.verify || self.plan.time_passes {
            for leg in legs(stage) {
                self.run_in_step(leg, &context, &mut workers, program)?;
            }
            return Ok(());
        }
        let changes = map_procs(&context, program, &mut workers, |proc, worker| {
            worker.run_stage(stage, &context, proc)
        });
        if changes.contains(&true) {
            self.note_change();
        }
        Ok(())
    }

    fn run_in_step(
        &mut self,
        leg: &[Cycle],
        context: &Context,
        workers: &mut [Worker],
        program: &mut Program,
    ) -> Result<(), Fault> {
        if !leg[0].is_whole {
            map_procs(context, program, workers, |proc, worker| {
                worker.split_if_long(context, proc)
            });
        }
        for cycle in leg {
            for _ in 0..cycle.rounds {
                let edits_before_round = total_edits(workers);
                for &pass in &cycle.passes {
                    self.run_pass_in_step(pass, context, workers, program)?;
                }
                if total_edits(workers) == edits_before_round {
                    break;
                }
            }
        }
        map_procs(context, program, workers, |proc, worker| {
            worker.join(context, proc)
        });
        Ok(())
    }

    fn run_pass_in_step(
        &mut self,
        pass: PassId,
        context: &Context,
        workers: &mut [Worker],
        program: &mut Program,
    ) -> Result<(), Fault> {
        let edits_before = total_edits(workers);
        let start = self.now();
        let notes = map_procs(context, program, workers, |proc, worker| {
            worker.run_pass(pass, context, proc)
        });
        self.add_time(pass, start);
        let changed = total_edits(workers) > edits_before;
        let notes = notes.into_iter().flatten().collect();

        let mut shown = Cow::Borrowed(&*program);
        let is_looked_at = context.wants_notes || self.plan.verify;
        if is_looked_at && workers.iter().any(Worker::is_in_parts) {
            for (proc, worker) in shown.to_mut().procs.iter_mut().zip(workers) {
                worker.show(context.header, proc);
            }
        }
        self.after_pass(pass.name_and_summary(), changed, notes, &shown)
    }

    /// A worker for each procedure. They share the remaining growth in proportion to their sizes.
    fn workers(&self, program: &Program) -> Vec<Worker> {
        let total = size(program);
        let growth = remaining_growth(self.original_size, total);
        let mut workers = Vec::new();
        for proc in &program.procs {
            let size = proc.code.len();
            let share = (growth as u64 * size as u64 / total.max(1) as u64) as usize;
            workers.push(Worker::new(self.plan.goal.size_limit(size, share)));
        }
        workers
    }

    fn uses_threads(&self, program: &Program) -> bool {
        // Threads would hide how much work a pass is.
        let is_allowed = self.plan.system.is_some() && !self.plan.time_passes;
        is_allowed && size(program) >= self.plan.threads_from
    }

    /// Shows a pass's result to the verifier, the observers and the journal.
    fn after_pass(
        &mut self,
        (name, summary): (&str, &str),
        changed: bool,
        notes: Vec<Note>,
        program: &Program,
    ) -> Result<(), Fault> {
        if changed {
            self.note_change();
            if self.plan.verify
                && let Err(fault) = tac_ir::verify(program)
            {
                let message = format!("{name} left a faulty program: {fault}");
                return Err(Fault::Input(message));
            }
        }
        let result = PassResult {
            pass: name,
            changed,
            notes: &notes,
            program,
        };
        for observer in &mut self.observers {
            observer.after_pass(&result, self.journal)?;
        }
        self.journal.record(name, summary, notes, || {
            let mut snapshot = program.clone();
            self.notation.apply(&mut snapshot);
            snapshot
        });
        Ok(())
    }

    fn finish(self, program: &mut Program) -> Result<bool, Fault> {
        if self.changed {
            self.notation.apply(program);
        } else {
            self.notation.undo(program);
        }
        for observer in self.observers {
            observer.finish(program, self.journal)?;
        }
        if self.plan.time_passes && self.plan.system.is_some() {
            report_times(&self.times, self.journal);
        }
        Ok(self.changed)
    }

    fn note_change(&mut self) {
        self.changed = true;
        self.effects = None;
    }

    fn effects(&mut self, program: &Program) -> Rc<Effects> {
        if let Some(effects) = &self.effects {
            return effects.clone();
        }
        let effects = if self.hands_on_unknown_pointer {
            Effects::with_unknown_pointer(program)
        } else {
            Effects::new(program)
        };
        self.hands_on_unknown_pointer = effects.may_hand_on_unknown_pointer();
        self.effects.insert(Rc::new(effects)).clone()
    }

    fn wants_notes(&self) -> bool {
        self.journal.wants_notes() || !self.observers.is_empty()
    }

    /// The time, if passes are being timed.
    fn now(&self) -> Option<Instant> {
        match self.plan.system {
            Some(system) if self.plan.time_passes => Some(system.now()),
            _ => None,
        }
    }

    fn add_time(&mut self, pass: PassId, start: Option<Instant>) {
        if let Some((start, end)) = start.zip(self.now()) {
            self.times[pass.index()] += end - start;
        }
    }
}

/// Does a job on every procedure.
fn map_procs<T: Send>(
    context: &Context,
    program: &mut Program,
    workers: &mut [Worker],
    job: impl Fn(&mut Proc, &mut Worker) -> T + Sync,
) -> Vec<T> {
    if context.uses_threads && workers.len() > 1 {
        let pairs = program.procs.par_iter_mut().zip(workers);
        pairs.map(|(proc, worker)| job(proc, worker)).collect()
    } else {
        let pairs = program.procs.iter_mut().zip(workers);
        pairs.map(|(proc, worker)| job(proc, worker)).collect()
    }
}

fn total_edits(workers: &[Worker]) -> usize {
    workers.iter().map(Worker::edit_count).sum()
}

fn report_times(times: &[Duration], journal: &mut Journal) {
    let row =
        |name: &str, time: Duration| format!("{name:12} {:10.3} ms", time.as_secs_f64() * 1e3);
    for (pass, &time) in passes().iter().zip(times) {
        if !time.is_zero() {
            journal.say(row(pass.name(), time));
        }
    }
    journal.say(row("total", times.iter().sum()));
}
