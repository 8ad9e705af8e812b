//! The search for a difference: both programs run on the same seeded inputs.

use serde::Serialize;
use tac_ir::Assumptions;
use tac_run::{End, Inputs};

use crate::difference::Site;
use crate::judge::{Excuse, Judge, Trial, is_cut_off};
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
    /// For each program, an input on which it was still running at the limit, and the other had ended.
    pub stragglers: [Option<Inputs>; 2],
    /// On how many inputs there was something to compare and it agreed, and how many of those keep the assumptions.
    pub agreements: u64,
    pub allowed_agreements: u64,
}

pub(crate) fn search(judge: &Judge, assume: Assumptions, effort: &Effort, progress: &mut Progress) -> Search {
    let (sampler, mut found) = (Sampler::new(judge.pair, effort.seed), Search::default());
    let budget = judge.spent().saturating_add(effort.max_steps.max(FEW_STEPS * 10).saturating_mul(LONG_RUNS));
    // Many inputs make a loop all but endless, so only a few may run to the full limit in vain: some where both
    // programs go on, and some where BEFORE does. Where AFTER alone does, the verdict depends on it.
    let (mut both_go_on, mut before_goes_on) = (1, 2);
    // That BEFORE never ends tells against AFTER only if BEFORE ends on some other input.
    let mut endless = None;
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
        let has_patience = match trial.straggler {
            Some(0) => before_goes_on > 0,
            Some(_) => found.stragglers[1].is_none(),
            None => both_go_on > 0 && trial.outcomes.iter().any(is_cut_off),
        };
        if trial.difference.is_none() && has_patience {
            let first = trial.straggler;
            steps = effort.max_steps;
            trial = judge.trial(&inputs, steps, assume);
            let was_in_vain = u32::from(trial.outcomes.iter().any(is_cut_off));
            match first {
                Some(0) => before_goes_on -= was_in_vain,
                Some(_) => {}
                None => both_go_on -= was_in_vain,
            }
            // That BEFORE is somewhat slower is no news.
            if let Some(side) = trial.straggler.filter(|&side| side == 1 || trial.outcomes[1].steps < steps / 100) {
                found.stragglers[side].get_or_insert_with(|| inputs.clone());
            }
        }
        let [read, also_read] = trial.outcomes.each_ref().map(|outcome| outcome.values_read);
        if trial.difference.is_none() && read < also_read && trial.outcomes[0].end.is_normal() {
            inputs.values.truncate(read);
            trial = judge.trial(&inputs, steps, assume);
        }
        if trial.difference.take_if(|difference| difference.site == Site::Endless(0)).is_some() {
            endless.get_or_insert_with(|| Witness { inputs: inputs.clone(), steps });
        }
        found.count(serial, &trial);
        if trial.difference.is_some() {
            found.witness = Some(Witness { inputs, steps });
            break;
        }
    }
    if found.witness.is_none() && found.has_compared() {
        found.witness = endless;
    }
    found
}

impl Search {
    /// Whether the programs agreed on an input that counts. Where overflow excuses a difference, to agree on other
    /// inputs that overflow too may be chance.
    pub(crate) fn has_compared(&self) -> bool {
        self.allowed_agreements > 0 || (self.agreements > 0 && self.tally.overflow == 0)
    }

    fn count(&mut self, serial: u64, trial: &Trial) {
        let (tally, both_end) = (&mut self.tally, trial.outcomes.iter().all(|outcome| outcome.end.is_normal()));
        if both_end && (serial < ORDINARY || self.steps.is_empty()) {
            self.steps.push(trial.outcomes.each_ref().map(|outcome| outcome.steps));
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
