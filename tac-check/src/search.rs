//! The search for a difference: both programs run on the same seeded inputs.
//!
//! Many inputs make a loop all but endless, so each first gets only a few steps. Those that need more are put off, and
//! then get more in rounds, the most promising first. The work is counted in steps, so a verdict never depends on time.

use std::collections::BTreeSet;

use serde::Serialize;
use tac_ir::Assumptions;
use tac_run::{End, Inputs, Limit};

use crate::difference::Site;
use crate::effort::Resources;
use crate::judge::{Excuse, Judge, Trial, Witness};
use crate::numbers::{magnitude, numbers};
use crate::pair::{AFTER, BEFORE};
use crate::sample::{ORDINARY, Sampler};

/// The steps that any run gets.
const FEW_STEPS: u64 = 10_000;
/// How often an input has the cells that it touched filled in, and is run again.
const FILLINGS: usize = 3;
/// Each half of the search may cost as much as this many runs to the limit.
const LONG_RUNS: u64 = 10;
/// Each round gives the inputs that were put off this many times the steps of the round before.
const GROWTH: u64 = 8;

/// What was tried, counted in inputs.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub inputs: u64,
    /// Both programs ran to their ends and agreed.
    pub agreed: u64,
    /// BEFORE trapped, so only its output until then was compared.
    pub trapped: u64,
    /// They differed, but in a way that `--no-overflow` rules out.
    pub overflow: u64,
    /// They differed, but in a way that `--fast-math` rules out.
    pub rounding: u64,
    /// A program was stopped at a limit.
    pub stopped: u64,
}

/// What the search found.
#[derive(Default)]
pub(crate) struct Search {
    pub tally: Tally,
    pub witness: Option<Witness>,
    /// The steps of each program, on each ordinary input on which both ended, or else on the first other one.
    pub steps: Vec<[u64; 2]>,
    /// For each program, an input on which it was still running at the limit, and the other had ended.
    pub stragglers: [Option<Inputs>; 2],
    /// On how many inputs there was something to compare and it agreed, and how many of those keep the assumptions.
    pub agreements: u64,
    pub allowed_agreements: u64,
}

/// An input that needed more steps than it got.
struct Unfinished {
    serial: u64,
    /// The steps that were not enough.
    steps: u64,
    /// If one program ended, they have parted ways already.
    both_go_on: bool,
    /// Its largest number. Small ones make short loops.
    size: u64,
}

struct Searcher<'a> {
    judge: &'a Judge<'a>,
    assume: Assumptions,
    resources: Resources<'a>,
    max_steps: u64,
    sampler: Sampler<'a>,
    found: Search,
    /// That BEFORE never ends tells against AFTER only if BEFORE ends on some other input.
    endless: Option<Witness>,
}

/// How many more inputs may run to the full limit in vain, by who was still running after the first few steps.
struct Patience {
    with_both: u32,
    with_before: u32,
}

pub(crate) fn search(judge: &Judge, assume: Assumptions, resources: Resources) -> Search {
    let mut searcher = Searcher {
        judge,
        assume,
        resources,
        max_steps: resources.effort.max_steps,
        sampler: Sampler::new(judge.pair, resources.effort.seed),
        found: Search::default(),
        endless: None,
    };
    let unfinished = searcher.try_each_briefly();
    searcher.try_for_longer(unfinished);
    let mut found = searcher.found;
    if found.witness.is_none() && found.has_compared() {
        found.witness = searcher.endless;
    }
    found
}

impl Searcher<'_> {
    /// What the judge will have spent when a half of the search that starts now has to end.
    fn budget(&self) -> u64 {
        let long_run = self.max_steps.max(FEW_STEPS * 10);
        self.judge
            .spent()
            .saturating_add(long_run.saturating_mul(LONG_RUNS))
    }

    fn is_over(&self, budget: u64) -> bool {
        self.found.witness.is_some() || self.judge.spent() >= budget
    }

    /// The first half of the search. It returns the inputs that are worth more steps.
    fn try_each_briefly(&mut self) -> Vec<Unfinished> {
        let budget = self.budget();
        let count = self.resources.effort.inputs;
        // No loop can count to a larger number, and the programs name none.
        let largest = self.max_steps.max(self.sampler.largest_constant());
        let mut patience = Patience {
            with_both: 1,
            with_before: 2,
        };
        let mut unfinished = Vec::new();
        let mut seen = BTreeSet::new();
        for serial in 0..count {
            if self.is_over(budget) {
                break;
            }
            self.resources
                .announce(&format!("trying input {} of {count}", serial + 1));
            let mut steps = self.max_steps.min(FEW_STEPS + 4 * self.found.longest_run());
            let (mut inputs, mut trial) = self.run(serial, steps);
            if let Some(longer) = self.run_on_if_patient(&inputs, &trial, &mut patience) {
                steps = self.max_steps;
                trial = longer;
            }
            let values_read = trial.outcomes[BEFORE]
                .values_read
                .max(trial.outcomes[AFTER].values_read);
            let needs_more = needs_more_steps(&trial);
            let both_go_on = trial.straggler.is_none();
            let counted_as_stopped = self.record(serial, inputs.clone(), steps, trial);
            if !needs_more || !counted_as_stopped {
                continue;
            }
            inputs.values.truncate(values_read);
            let size = numbers(&inputs).map(magnitude).max().unwrap_or(0);
            if size <= largest && seen.insert(inputs.arguments()) {
                unfinished.push(Unfinished {
                    serial,
                    steps,
                    both_go_on,
                    size,
                });
            }
        }
        unfinished
    }

    /// Gives a few of the inputs that were cut off the full limit at once, in case the programs are simply long.
    fn run_on_if_patient(
        &mut self,
        inputs: &Inputs,
        brief: &Trial,
        patience: &mut Patience,
    ) -> Option<Trial> {
        let is_patient = match brief.straggler {
            Some(BEFORE) => patience.with_before > 0,
            Some(_) => self.found.verdict_waits_for(brief),
            None => patience.with_both > 0 && brief.was_cut_off(),
        };
        if brief.difference.is_some() || !is_patient {
            return None;
        }
        let trial = self.run_to_limit(inputs);
        if trial.was_cut_off() {
            match brief.straggler {
                Some(BEFORE) => patience.with_before -= 1,
                Some(_) => {}
                None => patience.with_both -= 1,
            }
        }
        Some(trial)
    }

    /// The second half. Each round may spend the steps of one full run on inputs that still do not end.
    fn try_for_longer(&mut self, mut unfinished: Vec<Unfinished>) {
        let budget = self.budget();
        let mut steps = FEW_STEPS;
        while steps < self.max_steps {
            steps = self.max_steps.min(steps.saturating_mul(GROWTH));
            unfinished.sort_by_key(|input| (input.both_go_on, input.size));
            let mut wasted = 0;
            for mut input in std::mem::take(&mut unfinished) {
                let round_is_over = self.is_over(budget) || wasted >= self.max_steps;
                if round_is_over || input.steps >= steps {
                    unfinished.push(input);
                    continue;
                }
                self.resources.announce(&format!(
                    "trying input {} again, for {steps} steps",
                    input.serial + 1
                ));
                let spent_before = self.judge.spent();
                if self.try_again(&mut input, steps) {
                    wasted += self.judge.spent() - spent_before;
                    unfinished.push(input);
                }
            }
        }
    }

    /// Says whether the input needs still more steps.
    fn try_again(&mut self, input: &mut Unfinished, steps: u64) -> bool {
        input.steps = steps;
        let (inputs, mut trial) = self.run(input.serial, steps);
        if trial.difference.is_none() && self.found.verdict_waits_for(&trial) {
            input.steps = self.max_steps;
            trial = self.run_to_limit(&inputs);
        }
        if needs_more_steps(&trial) {
            input.both_go_on = trial.straggler.is_none();
            return true;
        }
        // It was counted as stopped.
        self.found.tally.inputs -= 1;
        self.found.tally.stopped -= 1;
        self.record(input.serial, inputs, input.steps, trial);
        false
    }

    /// Runs the input with this serial number, and fills in what the programs find missing from it.
    fn run(&self, serial: u64, steps: u64) -> (Inputs, Trial) {
        let mut inputs = self.sampler.start(serial);
        let mut trial = self.judge.trial(&inputs, steps, self.assume);
        for _ in 0..FILLINGS {
            if trial.difference.is_some()
                || !self.sampler.extend(serial, &mut inputs, &trial.outcomes)
            {
                break;
            }
            trial = self.judge.trial(&inputs, steps, self.assume);
        }
        (inputs, trial)
    }

    /// Runs an input with all the steps that there are, and notes a program that alone reaches the limit.
    fn run_to_limit(&mut self, inputs: &Inputs) -> Trial {
        let trial = self.judge.trial(inputs, self.max_steps, self.assume);
        if let Some(side) = trial.straggler {
            // That BEFORE is somewhat slower is no news.
            let after_is_far_quicker = trial.outcomes[AFTER].steps < self.max_steps / 100;
            if side == AFTER || after_is_far_quicker {
                self.found.stragglers[side].get_or_insert_with(|| inputs.clone());
            }
        }
        trial
    }

    /// Counts a trial, and says whether it was counted as stopped.
    fn record(&mut self, serial: u64, mut inputs: Inputs, steps: u64, mut trial: Trial) -> bool {
        // An AFTER that reads more values than BEFORE traps when it is given only those that BEFORE needs.
        let [before, after] = &trial.outcomes;
        let after_reads_more = before.end.is_normal() && before.values_read < after.values_read;
        if trial.difference.is_none() && after_reads_more {
            inputs.values.truncate(before.values_read);
            trial = self.judge.trial(&inputs, steps, self.assume);
        }
        if let Some(difference) = &trial.difference
            && difference.site == Site::Endless(BEFORE)
        {
            trial.difference = None;
            self.endless.get_or_insert_with(|| Witness {
                inputs: inputs.clone(),
                steps,
            });
        }
        let stopped = self.found.tally.stopped;
        self.found.count(serial, &trial);
        if trial.difference.is_some() {
            self.found.witness = Some(Witness { inputs, steps });
        }
        self.found.tally.stopped > stopped
    }
}

/// Whether a trial showed nothing yet, and only for want of steps.
fn needs_more_steps(trial: &Trial) -> bool {
    let is_decided = trial.difference.is_some()
        || trial.excuse.is_some()
        || matches!(trial.outcomes[BEFORE].end, End::Trapped(_));
    !is_decided
        && trial
            .outcomes
            .iter()
            .any(|outcome| matches!(outcome.end, End::Stopped(Limit::Steps, _)))
}

impl Search {
    /// Whether the programs agreed on an input that counts. Where overflow excuses a difference, to agree on other
    /// inputs that overflow too may be chance.
    pub(crate) fn has_compared(&self) -> bool {
        self.allowed_agreements > 0 || (self.agreements > 0 && self.tally.overflow == 0)
    }

    /// Where AFTER alone goes on, the verdict depends on whether it ends within the full limit.
    pub(crate) fn verdict_waits_for(&self, trial: &Trial) -> bool {
        trial.straggler == Some(AFTER) && self.stragglers[AFTER].is_none()
    }

    /// The most steps that either program took on an ordinary input.
    pub(crate) fn longest_run(&self) -> u64 {
        self.steps.iter().flatten().copied().max().unwrap_or(0)
    }

    fn count(&mut self, serial: u64, trial: &Trial) {
        if trial.both_ended() && (serial < ORDINARY || self.steps.is_empty()) {
            self.steps
                .push(trial.outcomes.each_ref().map(|outcome| outcome.steps));
        }
        if trial.agrees {
            self.agreements += 1;
            if !trial.is_ruled_out {
                self.allowed_agreements += 1;
            }
        }
        self.tally.inputs += 1;
        if trial.difference.is_some() {
            return;
        }
        match (trial.excuse, &trial.outcomes[BEFORE].end) {
            (Some(Excuse::Overflow), _) => self.tally.overflow += 1,
            (Some(Excuse::Rounding), _) => self.tally.rounding += 1,
            (None, End::Trapped(_)) => self.tally.trapped += 1,
            (None, _) if trial.both_ended() => self.tally.agreed += 1,
            (None, _) => self.tally.stopped += 1,
        }
    }
}
