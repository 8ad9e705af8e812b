//! The search for a difference: both programs run on the same seeded inputs.

use serde::Serialize;
use tac_ir::Assumptions;
use tac_run::{End, Inputs, Outcome};

use crate::judge::{Excuse, Judge, Trial};
use crate::sample::{ORDINARY, Sampler};
use crate::{Effort, Progress};

/// The steps that any run gets.
const FEW_STEPS: u64 = 10_000;
/// How often an input has the cells that it touched filled in, and is run again.
const FILLINGS: usize = 3;
/// The whole search may cost as much as this many runs to the limit.
const LONG_RUNS: u64 = 10;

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
    /// An input on which one program ended early, and the other, of this index, was still running at the limit.
    pub straggler: Option<(Inputs, usize)>,
}

pub(crate) fn search(judge: &Judge, assume: Assumptions, effort: &Effort, progress: &mut Progress) -> Search {
    let (sampler, mut found) = (Sampler::new(judge.pair, effort.seed), Search::default());
    let budget = judge.spent().saturating_add(effort.max_steps.max(FEW_STEPS * 10).saturating_mul(LONG_RUNS));
    // Many inputs make a loop all but endless, so only a few may run to the full limit in vain: some where both
    // programs go on, and some where one does.
    let mut patience = [1, 2];
    for serial in (0..effort.inputs).take_while(|_| judge.spent() < budget) {
        progress.show(format_args!("trying input {} of {}", serial + 1, effort.inputs));
        let usual = found.steps.iter().flatten().max().map_or(0, |&steps| steps);
        let mut steps = effort.max_steps.min(FEW_STEPS + 4 * usual);
        let mut inputs = sampler.start(serial);
        let mut trial = judge.trial(&inputs, steps, assume);
        for _ in 0..FILLINGS {
            if trial.difference.is_some() || !sampler.extend(serial, &mut inputs, &trial.outcomes) {
                break;
            }
            trial = judge.trial(&inputs, steps, assume);
        }
        let alone = usize::from(straggler(&trial).is_some());
        if trial.difference.is_none() && trial.outcomes.iter().any(is_stopped) && patience[alone] > 0 {
            steps = effort.max_steps;
            trial = judge.trial(&inputs, steps, assume);
            patience[alone] -= u32::from(trial.outcomes.iter().any(is_stopped));
            let is_early = |side: usize| trial.outcomes[1 - side].steps < steps / 100;
            let late = straggler(&trial).filter(|&side| is_early(side) && found.straggler.is_none());
            found.straggler = late.map(|side| (inputs.clone(), side)).or(found.straggler);
        }
        let [read, also_read] = trial.outcomes.each_ref().map(|outcome| outcome.values_read);
        if trial.difference.is_none() && read < also_read && trial.outcomes[0].end.is_normal() {
            inputs.values.truncate(read);
            trial = judge.trial(&inputs, steps, assume);
        }
        found.count(serial, &trial);
        if trial.difference.is_some() {
            found.witness = Some(Witness { inputs, steps });
            break;
        }
    }
    found
}

impl Search {
    fn count(&mut self, serial: u64, trial: &Trial) {
        let (tally, both_end) = (&mut self.tally, trial.outcomes.iter().all(|outcome| outcome.end.is_normal()));
        if both_end && (serial < ORDINARY || self.steps.is_empty()) {
            self.steps.push(trial.outcomes.each_ref().map(|outcome| outcome.steps));
        }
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

fn is_stopped(outcome: &Outcome) -> bool {
    matches!(outcome.end, End::Stopped(..))
}

/// The program that was stopped, if the other ended.
pub(crate) fn straggler(trial: &Trial) -> Option<usize> {
    (0..2).find(|&side| is_stopped(&trial.outcomes[side]) && trial.outcomes[1 - side].end.is_normal())
}
