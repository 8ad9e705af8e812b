//! Tells whether two programs mean the same.
//!
//! Read it in this order: `pair` makes two programs comparable, and `coverage` says what running them would miss;
//! `difference` and `judge` say when two runs differ;
//! `search` tries the inputs of `sample`; `symbolic` turns the programs into a `formula`, which `prove` has Z3 decide;
//! `model` turns its answer into an input; `shrink` makes a counterexample plain, and `report` words the verdict, with `hints` at its cause.

mod cli;
mod coverage;
mod difference;
mod formula;
mod hints;
mod judge;
mod model;
mod pair;
mod progress;
mod prove;
mod report;
mod rounding;
#[cfg(test)]
mod rule_proofs;
mod sample;
mod search;
mod shrink;
mod symbolic;

use std::time::Duration;

pub use cli::{Options, run};
pub use progress::Progress;
pub use report::{Report, Verdict};
use tac_ir::{Assumptions, Fault, Program};
use tac_run::Executable;

use crate::coverage::{Unrun, nothing_to_observe};
use crate::judge::{Excuse, Judge};
use crate::pair::Pair;
use crate::prove::{Proof, prove};
use crate::search::{Search, Witness, search};
use crate::shrink::shrink;

/// How hard to try.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Effort")]
pub struct Effort {
    /// Try at most this many inputs
    #[arg(long, value_name = "N", default_value_t = Self::default().inputs)]
    pub inputs: u64,
    /// Choose the inputs from this seed
    #[arg(long, value_name = "N", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// Stop a run after this many statements
    #[arg(long, value_name = "N", default_value_t = Self::default().max_steps)]
    pub max_steps: u64,
    /// In the proof, follow a loop or a recursion that the input decides for this many rounds
    #[arg(long, value_name = "N", default_value_t = Self::default().rounds)]
    pub rounds: u32,
    /// Give up the proof after this long; 0 only searches
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
}

impl Default for Effort {
    fn default() -> Self {
        Self {
            inputs: 1000,
            seed: 1,
            max_steps: 5_000_000,
            rounds: 16,
            timeout: Duration::from_secs(10),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("write a number of seconds, from 0 to a million")
}

/// Checks that `after` does all that is observable of `before`, under the assumptions that `before` carries.
///
/// Both have to be programs that [`tac_ir::verify`] accepts. It fails if one has no main to run.
pub fn check(
    before: &Program,
    after: &Program,
    effort: &Effort,
    progress: &mut Progress,
) -> Result<Report, Fault> {
    for (side, program) in [("BEFORE", before), ("AFTER", after)] {
        Executable::new(program).map_err(|fault| Fault::Input(format!("{side}: {fault}")))?;
    }
    let pair = Pair::new(before, after);
    if let Some(reason) = nothing_to_observe(before) {
        return Ok(Report::no_verdict(&pair, &Search::default(), reason.into()));
    }
    let judge = Judge::new(&pair)?;
    let mut time_left = effort.timeout;
    let (mut found, proof) = examine(&judge, pair.assume, effort, &mut time_left, progress);
    let report = match proof {
        Proof::Refuted(witness) => {
            return Ok(explain(
                &judge, &found, witness, effort, time_left, progress,
            ));
        }
        Proof::Proved => Report::proved(&pair, &found),
        Proof::None(obstacle) => {
            for (side, straggler) in found.stragglers.iter_mut().enumerate() {
                let lags = |inputs: &_| {
                    judge.trial(inputs, effort.max_steps, pair.assume).straggler == Some(side)
                };
                *straggler = straggler.take().map(|inputs| shrink(&judge, inputs, lags));
            }
            Report::undecided(&pair, &found, &obstacle, effort)
        }
    };
    Ok(report.except_for(&Unrun::of(&pair)))
}

/// Searches, and if that finds nothing, tries a proof.
fn examine(
    judge: &Judge,
    assume: Assumptions,
    effort: &Effort,
    time_left: &mut Duration,
    progress: &mut Progress,
) -> (Search, Proof) {
    let mut found = search(judge, assume, effort, progress);
    let witness = found.witness.take();
    let proof = witness.map_or_else(
        || prove(judge, assume, effort, time_left, &mut found, progress),
        Proof::Refuted,
    );
    (found, proof)
}

/// Reports a difference. If an assumption would rule it out, it looks for one that none does, which is easier to follow.
fn explain(
    judge: &Judge,
    found: &Search,
    mut witness: Witness,
    effort: &Effort,
    mut time_left: Duration,
    progress: &mut Progress,
) -> Report {
    let mut assume = judge.pair.assume;
    let (mut wider, mut excuses, mut is_proved) = (assume, Vec::new(), false);
    let all = Assumptions {
        no_overflow: true,
        fast_math: true,
        ..assume
    };
    loop {
        progress.show(format_args!("shrinking the input"));
        let Witness { inputs, steps } = witness;
        let shows = |inputs: &_| judge.trial(inputs, steps, assume).difference.is_some();
        witness = Witness {
            inputs: shrink(judge, inputs, shows),
            steps,
        };
        let Some(excuse) = judge
            .trial(&witness.inputs, steps, all)
            .excuse
            .filter(|new| !excuses.contains(new))
        else {
            excuses.clear();
            break;
        };
        excuses.push(excuse);
        wider.no_overflow |= excuse == Excuse::Overflow;
        wider.fast_math |= excuse == Excuse::Rounding;
        match examine(judge, wider, effort, &mut time_left, progress).1 {
            Proof::Refuted(other) => (witness, assume) = (other, wider),
            proof => {
                is_proved = matches!(proof, Proof::Proved);
                break;
            }
        }
    }
    let trial = judge.trial(&witness.inputs, witness.steps, assume);
    Report::different(
        judge.pair,
        found,
        &witness.inputs,
        trial,
        (&excuses, is_proved),
    )
}

/// Whether Z3 is there. Without it a test says that it skipped, except in CI.
#[cfg(test)]
fn has_z3() -> bool {
    let found = std::process::Command::new("z3")
        .arg("-version")
        .output()
        .is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "CI needs z3");
    if !found {
        eprintln!("skipped: z3 is not installed");
    }
    found
}
