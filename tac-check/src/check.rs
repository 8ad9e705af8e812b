//! The whole check: search for a difference, and if there is none, try to prove that there can be none.
//!
//! ```text
//! y = x * 4   and   y = x << 2   =>   proved
//! y = x / 4   and   y = x >> 2   =>   different, for x = -1
//! ```

use std::time::Duration;

use tac_command::System;
use tac_ir::{Assumptions, Fault, Program};
use tac_run::{Executable, Inputs};

use crate::counterexample::{self, OnlyBy};
use crate::coverage::{Uncalled, nothing_to_observe};
use crate::effort::{Effort, Resources};
use crate::judge::{Excuse, Judge, Witness};
use crate::pair::{Pair, SIDE_NAMES};
use crate::pointers::find_pointers;
use crate::prove::{Proof, prove};
use crate::report::Report;
use crate::search::{Search, search};
use crate::shrink::shrink;
use crate::verdicts;

/// Checks that `after` does all that is observable of `before`, under the assumptions that `before` carries.
///
/// Both have to be programs that [`tac_ir::verify`] accepts. It fails if one has no main to run. Without a `system`
/// it only searches, and the report says that there is no proof. `progress` is told what the check is doing, and
/// `None` when it is done.
pub fn check(
    before: &Program,
    after: &Program,
    effort: &Effort,
    system: Option<System>,
    progress: &dyn Fn(Option<&str>),
) -> Result<Report, Fault> {
    for (side, program) in SIDE_NAMES.into_iter().zip([before, after]) {
        Executable::new(program).map_err(|fault| Fault::Input(format!("{side}: {fault}")))?;
    }
    let mut pair = Pair::new(before, after);
    find_pointers(&mut pair);
    if let Some(reason) = nothing_to_observe(before) {
        return Ok(verdicts::no_verdict(&pair, reason));
    }
    let mut checker = Checker {
        judge: &Judge::new(&pair)?,
        resources: Resources {
            effort,
            system,
            progress,
        },
        time_left: effort.timeout,
    };
    let report = checker.report();
    progress(None);
    Ok(report)
}

struct Checker<'a> {
    judge: &'a Judge<'a>,
    resources: Resources<'a>,
    /// All the proofs of one check share one timeout.
    time_left: Duration,
}

impl Checker<'_> {
    fn report(&mut self) -> Report {
        let pair = self.judge.pair;
        let (mut found, proof) = self.search_then_prove(pair.assume);
        let mut report = match proof {
            Proof::Refuted(witness) => return self.explain(&found, witness),
            Proof::Proved => verdicts::proved(pair, &found),
            Proof::None(obstacle) => {
                self.shrink_stragglers(&mut found);
                verdicts::undecided(pair, &found, &obstacle, self.resources.effort)
            }
        };
        verdicts::mention_uncalled(&mut report, &Uncalled::of(pair));
        report
    }

    fn search_then_prove(&mut self, assume: Assumptions) -> (Search, Proof) {
        let mut found = search(self.judge, assume, self.resources);
        let proof = match found.witness.take() {
            Some(witness) => Proof::Refuted(witness),
            None => prove(
                self.judge,
                assume,
                self.resources,
                &mut self.time_left,
                &mut found,
            ),
        };
        (found, proof)
    }

    /// Simplifies the inputs on which only one program ends.
    fn shrink_stragglers(&self, found: &mut Search) {
        let judge = self.judge;
        let steps = self.resources.effort.max_steps;
        for (side, straggler) in found.stragglers.iter_mut().enumerate() {
            let Some(inputs) = straggler.take() else {
                continue;
            };
            let still_lags = |inputs: &Inputs| {
                judge.trial(inputs, steps, judge.pair.assume).straggler == Some(side)
            };
            *straggler = Some(shrink(judge, inputs, &still_lags));
        }
    }

    /// Reports a difference. If it comes from overflow or rounding, one that does not is easier to follow. So this
    /// checks again with that cause assumed away, and reports the first difference only if no other turns up.
    fn explain(&mut self, found: &Search, mut witness: Witness) -> Report {
        let judge = self.judge;
        // The assumptions under which `witness` was found.
        let mut assume = judge.pair.assume;
        let mut excuses = Vec::new();
        let only_by = loop {
            self.resources.announce("shrinking the input");
            let steps = witness.steps;
            let still_differs =
                |inputs: &Inputs| judge.trial(inputs, steps, assume).difference.is_some();
            witness.inputs = shrink(judge, witness.inputs, &still_differs);

            let Some(excuse) = self.excuse_for(&witness) else {
                break None;
            };
            if excuses.contains(&excuse) {
                break None;
            }
            excuses.push(excuse);
            let mut stronger = assume;
            match excuse {
                Excuse::Overflow => stronger.no_overflow = true,
                Excuse::Rounding => stronger.fast_math = true,
            }
            let (_, proof) = self.search_then_prove(stronger);
            let Proof::Refuted(other) = proof else {
                let is_proved = matches!(proof, Proof::Proved);
                break Some(OnlyBy { excuses, is_proved });
            };
            witness = other;
            assume = stronger;
        };
        let trial = judge.trial(&witness.inputs, witness.steps, assume);
        counterexample::report(judge.pair, found, &witness.inputs, trial, only_by)
    }

    /// The assumption that would rule this difference out, if any would.
    fn excuse_for(&self, witness: &Witness) -> Option<Excuse> {
        let both = Assumptions {
            no_overflow: true,
            fast_math: true,
            ..self.judge.pair.assume
        };
        self.judge
            .trial(&witness.inputs, witness.steps, both)
            .excuse
    }
}
