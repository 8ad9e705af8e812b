//! Runs both programs on an input, and says whether what it shows counts. Every `different` comes through here.

use std::cell::{Cell, OnceCell};

use tac_ir::{Assumptions, Fault, Program, Type, Value};
use tac_run::{End, Executable, Inputs, Limit, Limits, Outcome, Probes};

use crate::difference::{Alike, Difference};
use crate::numbers::{MODEST, magnitude, numbers};
use crate::pair::{AFTER, BEFORE, Pair};
use crate::rounding::{NUDGES, differ_only_in_floats, is_extreme, nearly, nudged};
use crate::untyped::Untyped;

const MEMORY_MEBIBYTES: usize = 256;
/// To set up or report one variable or cell costs about as much as this many steps.
const STEPS_PER_PLACE: u64 = 30;

/// An input on which the programs differ, and a limit on steps that lets them show it.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub inputs: Inputs,
    pub steps: u64,
}

/// An assumption that rules a difference out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excuse {
    Overflow,
    Rounding,
}

impl Excuse {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Overflow => "overflow",
            Self::Rounding => "rounding",
        }
    }
}

/// What one input shows.
pub(crate) struct Trial {
    pub outcomes: [Outcome; 2],
    /// A difference that counts.
    pub difference: Option<Difference>,
    /// Why a difference does not count, if there is one that does not.
    pub excuse: Option<Excuse>,
    /// The program that was stopped at a limit though the other ended, on an input that the assumptions allow.
    pub straggler: Option<usize>,
    /// Both ended, had something to show, and showed the same, as far as the assumptions ask.
    pub agrees: bool,
    /// Whether the input breaks `--no-overflow`.
    pub is_ruled_out: bool,
    /// Whether the input breaks a condition of `--assume`. Nothing is compared then.
    pub breaks_condition: bool,
}

impl Trial {
    pub(crate) fn both_ended(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.end.is_normal())
    }

    pub(crate) fn was_cut_off(&self) -> bool {
        self.outcomes.iter().any(is_cut_off)
    }
}

pub(crate) struct Judge<'a> {
    pub pair: &'a Pair,
    executables: [Executable<'a>; 2],
    /// BEFORE without the guards of `--assume`, if it has any.
    unguarded: Option<Executable<'a>>,
    untyped: Option<Untyped<'a>>,
    /// Copies of the programs that round differently, made when they are first needed.
    nudged: OnceCell<Vec<[Program; 2]>>,
    has_floats: bool,
    /// What counts as equal but for rounding.
    nearly: Alike,
    /// About how many steps all the runs so far have cost.
    spent: Cell<u64>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(pair: &'a Pair) -> Result<Self, Fault> {
        let [before, after] = pair
            .programs
            .each_ref()
            .map(|program| Executable::with(program, &probes(pair)));
        let mut has_floats = false;
        pair.visit(&mut |_, stmt| has_floats |= stmt.ty.is_float());
        let mut has_singles = false;
        pair.visit(&mut |_, stmt| has_singles |= stmt.ty == Type::FLOAT32);
        let mut unguarded = None;
        if let Some(domain) = &pair.domain {
            unguarded = Some(Executable::with(&domain.unguarded, &probes(pair))?);
        }
        Ok(Self {
            pair,
            unguarded,
            executables: [before?, after?],
            untyped: Untyped::new(pair, probes(pair))?,
            nudged: OnceCell::new(),
            has_floats,
            nearly: nearly(has_singles),
            spent: Cell::new(0),
        })
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    fn run(&self, executable: &Executable, inputs: &Inputs, steps: u64) -> Outcome {
        let mut limits = Limits::steps(steps);
        limits.memory = MEMORY_MEBIBYTES;
        let outcome = executable.run(inputs, limits);
        let places = inputs.set.len()
            + outcome.state.len()
            + outcome.blank_reads.len()
            + outcome.sights.len();
        let traffic = outcome.output.len() + inputs.values.len();
        let cost = outcome.steps + STEPS_PER_PLACE * places as u64 + traffic as u64;
        self.spent.set(self.spent() + cost);
        outcome
    }

    /// The run of BEFORE, if it ends at a guard of `--assume`.
    pub(crate) fn breach(&self, inputs: &Inputs, steps: u64) -> Option<Outcome> {
        let outcome = self.run(&self.executables[BEFORE], inputs, steps);
        self.is_breach(inputs, &outcome).then_some(outcome)
    }

    /// A trap is a guard's if BEFORE does not have it without the guards.
    fn is_breach(&self, inputs: &Inputs, guarded: &Outcome) -> bool {
        let (Some(unguarded), End::Trapped(_)) = (&self.unguarded, &guarded.end) else {
            return false;
        };
        self.run(unguarded, inputs, guarded.steps + 1).end != guarded.end
    }

    /// How many of the user's statements each program ran in the trial of this input. Those of guards do not count,
    /// nor those of a main that only calls the procedure which is compared.
    pub(crate) fn stated_steps(&self, inputs: &Inputs, trial: &Trial) -> [u64; 2] {
        let mut steps = trial.outcomes.each_ref().map(|outcome| outcome.steps);
        if let Some(unguarded) = &self.unguarded {
            steps[BEFORE] = self.run(unguarded, inputs, steps[BEFORE] + 1).steps;
        }
        if self.pair.subject.is_none() {
            return steps;
        }
        for side in [BEFORE, AFTER] {
            let main = self.pair.programs[side].main().expect("it can be run");
            let has_returned = match trial.outcomes[side].end {
                End::Returned(_) => true,
                End::Finished => main.result.is_none(),
                _ => false,
            };
            steps[side] = steps[side].saturating_sub(1 + u64::from(has_returned));
        }
        steps
    }

    /// Runs both programs for at most `steps`, and compares the runs.
    pub(crate) fn trial(&self, inputs: &Inputs, steps: u64, assume: Assumptions) -> Trial {
        let before = self.run(&self.executables[BEFORE], inputs, steps);
        let breaks_condition = self.is_breach(inputs, &before);
        let steps_of_after = if breaks_condition { 0 } else { steps };
        let after = self.run(&self.executables[AFTER], inputs, steps_of_after);
        let mut outcomes = [before, after];
        let is_ruled_out = assume.no_overflow && breaks_no_overflow(inputs, &outcomes);

        let mut difference = Difference::between(self.pair, &outcomes, |a, b| a == b);
        difference.take_if(|_| breaks_condition);
        let mut excuse = None;
        if difference.is_some() && is_ruled_out {
            difference = None;
            excuse = Some(Excuse::Overflow);
        } else if difference.is_some() && assume.fast_math {
            if self.only_floats_follow_a_wrap(&outcomes) {
                difference = None;
            } else if self.has_floats {
                difference = self.beyond_rounding(inputs, &outcomes, steps);
            }
            if difference.is_none() {
                excuse = Some(Excuse::Rounding);
            }
        }
        if difference.is_some()
            && let Some(agreeing) = self.agreement_without_types(inputs, steps, assume)
        {
            difference = None;
            outcomes = agreeing;
        }

        let breaks_fast_math = assume.fast_math && has_extreme_float(inputs);
        let straggler = if is_ruled_out || breaks_fast_math {
            None
        } else {
            straggler(&outcomes)
        };
        let is_same = match excuse {
            None => difference.is_none(),
            Some(Excuse::Rounding) => {
                Difference::between(self.pair, &outcomes, self.nearly).is_none()
            }
            Some(Excuse::Overflow) => false,
        };
        let both_ended = outcomes.iter().all(|outcome| outcome.end.is_normal());
        let agrees = is_same && both_ended && self.has_something_to_compare(&outcomes[BEFORE]);
        Trial {
            outcomes,
            difference,
            excuse,
            straggler,
            agrees,
            is_ruled_out,
            breaks_condition,
        }
    }

    /// The runs in which unnamed memory keeps the floats that it is given, if they show no difference.
    fn agreement_without_types(
        &self,
        inputs: &Inputs,
        steps: u64,
        assume: Assumptions,
    ) -> Option<[Outcome; 2]> {
        let untyped = self.untyped.as_ref()?;
        let mut outcomes =
            [BEFORE, AFTER].map(|side| self.run(&untyped.executables[side], inputs, steps));
        untyped.settle_types(&mut outcomes);
        let mut alike: Alike = |a, b| a == b;
        if assume.fast_math {
            alike = self.nearly;
        }
        let difference = Difference::between(self.pair, &outcomes, alike);
        difference.is_none().then_some(outcomes)
    }

    /// `--fast-math` reads `i * j / 2.5` as a product of real numbers, which does not wrap where `i * j` does.
    fn only_floats_follow_a_wrap(&self, outcomes: &[Outcome; 2]) -> bool {
        outcomes[BEFORE].overflowed
            && Difference::between(self.pair, outcomes, differ_only_in_floats).is_none()
    }

    fn has_something_to_compare(&self, outcome: &Outcome) -> bool {
        let is_silent =
            outcome.output.is_empty() && outcome.sights.is_empty() && outcome.end == End::Finished;
        !is_silent || !self.pair.live_out().is_empty()
    }

    /// A difference that real numbers would show too.
    fn beyond_rounding(
        &self,
        inputs: &Inputs,
        outcomes: &[Outcome; 2],
        steps: u64,
    ) -> Option<Difference> {
        if has_extreme_float(inputs) {
            return None;
        }
        let found = Difference::between(self.pair, outcomes, self.nearly)?;
        for programs in self.nudged.get_or_init(|| nudged_copies(self.pair)) {
            let outcomes = programs.each_ref().map(|program| {
                let executable = Executable::with(program, &probes(self.pair))
                    .expect("a copy of what can be run");
                // A nudged copy has up to five statements for each of the original's.
                self.run(&executable, inputs, steps.saturating_mul(5))
            });
            let again = Difference::between(self.pair, &outcomes, self.nearly)?;
            let has_same_results = again
                .results
                .iter()
                .zip(&found.results)
                .all(|(a, b)| (self.nearly)(a, b));
            if again.site != found.site || !has_same_results {
                return None;
            }
        }
        Some(found)
    }
}

/// Whether a run was stopped, and might have ended with more steps or more memory.
pub(crate) fn is_cut_off(outcome: &Outcome) -> bool {
    matches!(outcome.end, End::Stopped(limit, _) if limit != Limit::Endless)
}

/// What the interpreter is to watch for.
fn probes(pair: &Pair) -> Probes {
    let mut probes = Probes::default();
    probes.overflow = true;
    probes.blank_reads = true;
    probes.cycles = true;
    probes.follows_result = pair.subject.is_some();
    probes.addressed = pair.targets.clone();
    probes.missing_code = pair.reach();
    probes
}

fn nudged_copies(pair: &Pair) -> Vec<[Program; 2]> {
    let [before, after] = &pair.programs;
    (0..NUDGES)
        .map(|serial| [nudged(before, serial, true), nudged(after, serial, false)])
        .collect()
}

/// The program that was cut off though the other ended.
fn straggler(outcomes: &[Outcome; 2]) -> Option<usize> {
    [BEFORE, AFTER]
        .into_iter()
        .find(|&side| is_cut_off(&outcomes[side]) && outcomes[1 - side].end.is_normal())
}

fn has_extreme_float(inputs: &Inputs) -> bool {
    numbers(inputs).any(|value| matches!(value, Value::Float(value) if is_extreme(value)))
}

/// Whether the input is to blame for an overflow. An AFTER that overflows on small numbers is simply wrong.
fn breaks_no_overflow(inputs: &Inputs, [before, after]: &[Outcome; 2]) -> bool {
    if before.overflowed {
        return true;
    }
    after.overflowed && numbers(inputs).any(|number| magnitude(number) > MODEST.unsigned_abs())
}
