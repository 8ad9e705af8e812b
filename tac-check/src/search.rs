//! The search for a difference: both programs run on the same seeded inputs.
//!
//! Many inputs make a loop all but endless, so each first gets only a few steps. Those that need more are put off, and
//! then get more in rounds, the most promising first. The work is counted in steps, so a verdict never depends on time.

use std::collections::BTreeSet;

use serde::Serialize;
use tac_ir::Assumptions;
use tac_run::{End, Inputs, Limit};

use crate::difference::Site;
use crate::judge::{Excuse, Judge, Trial, is_cut_off, numbers};
use crate::sample::{ORDINARY, Sampler, magnitude};
use crate::{Effort, Progress};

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

/// An input on which the programs differ, and a limit on steps that lets them show it.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub inputs: Inputs,
    pub steps: u64,
}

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
    effort: &'a Effort,
    sampler: Sampler<'a>,
    found: Search,
    /// That BEFORE never ends tells against AFTER only if BEFORE ends on some other input.
    endless: Option<Witness>,
}

pub(crate) fn search(
    judge: &Judge,
    assume: Assumptions,
    effort: &Effort,
    progress: &mut Progress,
) -> Search {
    let sampler = Sampler::new(judge.pair, effort.seed);
    let mut searcher = Searcher {
        judge,
        assume,
        effort,
        sampler,
        found: Search::default(),
        endless: None,
    };
    let unfinished = searcher.try_each_briefly(progress);
    searcher.try_for_longer(unfinished, progress);
    let mut found = searcher.found;
    if found.witness.is_none() && found.has_compared() {
        found.witness = searcher.endless;
    }
    found
}

impl Searcher<'_> {
    /// What the judge will have spent when a half of the search that starts now has to end.
    fn budget(&self) -> u64 {
        self.judge.spent().saturating_add(
            self.effort
                .max_steps
                .max(FEW_STEPS * 10)
                .saturating_mul(LONG_RUNS),
        )
    }

    /// Gives the inputs that are worth more steps.
    fn try_each_briefly(&mut self, progress: &mut Progress) -> Vec<Unfinished> {
        let (budget, max_steps) = (self.budget(), self.effort.max_steps);
        // No loop can count to a larger number, and the programs name none.
        let largest = max_steps.max(self.sampler.largest_constant());
        // A few may run to the full limit in vain: some where both programs go on, and some where BEFORE does.
        let (mut both_go_on, mut before_goes_on) = (1, 2);
        let (mut unfinished, mut seen) = (Vec::new(), BTreeSet::new());
        for serial in 0..self.effort.inputs {
            if self.found.witness.is_some() || self.judge.spent() >= budget {
                break;
            }
            progress.show(format_args!(
                "trying input {} of {}",
                serial + 1,
                self.effort.inputs
            ));
            let usual = self
                .found
                .steps
                .iter()
                .flatten()
                .max()
                .map_or(0, |&steps| steps);
            let mut steps = max_steps.min(FEW_STEPS + 4 * usual);
            let (mut inputs, mut trial) = self.run(serial, steps);
            let first = trial.straggler;
            let has_patience = match first {
                Some(0) => before_goes_on > 0,
                Some(_) => self.verdict_waits_for(&trial),
                None => both_go_on > 0 && trial.outcomes.iter().any(is_cut_off),
            };
            if trial.difference.is_none() && has_patience {
                steps = max_steps;
                trial = self.judge.trial(&inputs, steps, self.assume);
                let was_in_vain = u32::from(trial.outcomes.iter().any(is_cut_off));
                match first {
                    Some(0) => before_goes_on -= was_in_vain,
                    Some(_) => {}
                    None => both_go_on -= was_in_vain,
                }
                self.note_straggler(&inputs, &trial);
            }
            let [read, also_read] = trial.outcomes.each_ref().map(|outcome| outcome.values_read);
            let (goes_on, both_go_on) = (needs_more_steps(&trial), trial.straggler.is_none());
            let is_stopped = self.record(serial, inputs.clone(), steps, trial);
            inputs.values.truncate(read.max(also_read));
            let size = numbers(&inputs).map(magnitude).max().unwrap_or(0);
            if goes_on && is_stopped && size <= largest && seen.insert(inputs.arguments()) {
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

    /// Each round may spend the steps of one full run on inputs that still do not end.
    fn try_for_longer(&mut self, mut unfinished: Vec<Unfinished>, progress: &mut Progress) {
        let (budget, max_steps) = (self.budget(), self.effort.max_steps);
        let mut steps = FEW_STEPS;
        while steps < max_steps {
            steps = max_steps.min(steps.saturating_mul(GROWTH));
            unfinished.sort_by_key(|input| (input.both_go_on, input.size));
            let mut wasted = 0;
            unfinished.retain_mut(|input| {
                let spent = self.judge.spent();
                if self.found.witness.is_some()
                    || spent >= budget
                    || wasted >= max_steps
                    || input.steps >= steps
                {
                    return true;
                }
                progress.show(format_args!(
                    "trying input {} again, for {steps} steps",
                    input.serial + 1
                ));
                let goes_on = self.try_again(input, steps);
                if goes_on {
                    wasted += self.judge.spent() - spent;
                }
                goes_on
            });
        }
    }

    /// Says whether the input needs still more steps.
    fn try_again(&mut self, input: &mut Unfinished, steps: u64) -> bool {
        input.steps = steps;
        let (inputs, mut trial) = self.run(input.serial, steps);
        if trial.difference.is_none() && self.verdict_waits_for(&trial) {
            input.steps = self.effort.max_steps;
            trial = self.judge.trial(&inputs, input.steps, self.assume);
            self.note_straggler(&inputs, &trial);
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

    /// Where AFTER alone goes on, the verdict depends on whether it ends within the full limit.
    fn verdict_waits_for(&self, trial: &Trial) -> bool {
        trial.straggler == Some(1) && self.found.stragglers[1].is_none()
    }

    /// Notes a program that alone reached the full limit. That BEFORE is somewhat slower is no news.
    fn note_straggler(&mut self, inputs: &Inputs, trial: &Trial) {
        let Some(side) = trial.straggler else { return };
        if side == 1 || trial.outcomes[1].steps < self.effort.max_steps / 100 {
            self.found.stragglers[side].get_or_insert_with(|| inputs.clone());
        }
    }

    /// Counts a trial, and says whether it was counted as stopped.
    fn record(&mut self, serial: u64, mut inputs: Inputs, steps: u64, mut trial: Trial) -> bool {
        let [read, also_read] = trial.outcomes.each_ref().map(|outcome| outcome.values_read);
        if trial.difference.is_none() && read < also_read && trial.outcomes[0].end.is_normal() {
            inputs.values.truncate(read);
            trial = self.judge.trial(&inputs, steps, self.assume);
        }
        if trial
            .difference
            .take_if(|difference| difference.site == Site::Endless(0))
            .is_some()
        {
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
    let is_settled = trial.difference.is_some()
        || trial.excuse.is_some()
        || matches!(trial.outcomes[0].end, End::Trapped(_));
    !is_settled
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

    fn count(&mut self, serial: u64, trial: &Trial) {
        let (tally, both_end) = (
            &mut self.tally,
            trial.outcomes.iter().all(|outcome| outcome.end.is_normal()),
        );
        if both_end && (serial < ORDINARY || self.steps.is_empty()) {
            self.steps
                .push(trial.outcomes.each_ref().map(|outcome| outcome.steps));
        }
        self.agreements += u64::from(trial.agrees);
        self.allowed_agreements += u64::from(trial.agrees && !trial.is_ruled_out);
        tally.inputs += 1;
        *match (trial.excuse, &trial.outcomes[0].end) {
            _ if trial.difference.is_some() => return,
            (Some(Excuse::Overflow), _) => &mut tally.overflow,
            (Some(Excuse::Rounding), _) => &mut tally.rounding,
            (_, End::Trapped(_)) => &mut tally.trapped,
            _ if both_end => &mut tally.agreed,
            _ => &mut tally.stopped,
        } += 1;
    }
}
