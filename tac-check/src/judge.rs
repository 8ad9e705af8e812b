//! Runs both programs on an input, and says whether what it shows counts. Every `different` comes through here.

use std::cell::{Cell, OnceCell};

use tac_ir::{Assumptions, Fault, Program, Value};
use tac_run::{Datum, End, Executable, Inputs, Limit, Limits, Outcome, Probes};

use crate::difference::Difference;
use crate::pair::Pair;
use crate::rounding::{NUDGES, differ_only_in_floats, is_extreme, nearly, nudged};

const MEMORY_MEBIBYTES: usize = 256;
/// If AFTER alone wraps, on inputs no larger than this, then it is AFTER that breaks the assumption.
pub(crate) const MODEST: i64 = 1000;

/// An assumption that rules a difference out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excuse {
    Overflow,
    Rounding,
}

/// What one input shows.
pub(crate) struct Trial {
    pub outcomes: [Outcome; 2],
    /// A difference that counts.
    pub difference: Option<Difference>,
    /// Why one does not.
    pub excuse: Option<Excuse>,
    /// The program that was stopped at a limit though the other ended, on an input that the assumptions allow.
    pub straggler: Option<usize>,
    /// Both ended, had something to show, and showed the same, as far as the assumptions ask.
    pub agrees: bool,
    /// Whether the input breaks `--no-overflow`.
    pub is_ruled_out: bool,
}

pub(crate) struct Judge<'a> {
    pub pair: &'a Pair,
    executables: [Executable<'a>; 2],
    nudged: OnceCell<Vec<[Program; 2]>>,
    has_floats: bool,
    /// About how many steps all the runs so far have cost.
    spent: Cell<u64>,
}

fn probes(pair: &Pair) -> Probes {
    let mut probes = Probes::default();
    (probes.overflow, probes.blank_reads, probes.addressed) = (true, true, pair.targets.clone());
    (probes.cycles, probes.missing_code) = (true, pair.reach());
    probes
}

impl<'a> Judge<'a> {
    pub(crate) fn new(pair: &'a Pair) -> Result<Self, Fault> {
        let [before, after] = pair
            .programs
            .each_ref()
            .map(|program| Executable::with(program, &probes(pair)));
        let mut has_floats = false;
        pair.visit(&mut |_, stmt| has_floats |= stmt.ty.is_float());
        Ok(Self {
            pair,
            executables: [before?, after?],
            nudged: OnceCell::new(),
            has_floats,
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
        let handled = inputs.set.len()
            + outcome.state.len()
            + outcome.blank_reads.len()
            + outcome.sights.len();
        self.spent.set(
            self.spent()
                + outcome.steps
                + 30 * handled as u64
                + (outcome.output.len() + inputs.values.len()) as u64,
        );
        outcome
    }

    pub(crate) fn trial(&self, inputs: &Inputs, steps: u64, assume: Assumptions) -> Trial {
        let outcomes = self
            .executables
            .each_ref()
            .map(|executable| self.run(executable, inputs, steps));
        let is_ruled_out = assume.no_overflow && wrapped(inputs, &outcomes);
        let (difference, excuse) = match Difference::between(self.pair, &outcomes, |a, b| a == b) {
            None => (None, None),
            Some(_) if is_ruled_out => (None, Some(Excuse::Overflow)),
            Some(_) if assume.fast_math && self.only_floats_follow_a_wrap(&outcomes) => {
                (None, Some(Excuse::Rounding))
            }
            Some(_) if assume.fast_math && self.has_floats => {
                let real = self.beyond_rounding(inputs, &outcomes, steps);
                let excuse = real.is_none().then_some(Excuse::Rounding);
                (real, excuse)
            }
            difference => (difference, None),
        };
        let lags =
            |side: &usize| is_cut_off(&outcomes[*side]) && outcomes[1 - side].end.is_normal();
        let is_unreal = assume.fast_math && has_extreme_float(inputs);
        let straggler = (0..2).find(lags).filter(|_| !is_ruled_out && !is_unreal);
        let is_same = match excuse {
            None => difference.is_none(),
            Some(Excuse::Rounding) => Difference::between(self.pair, &outcomes, nearly).is_none(),
            Some(Excuse::Overflow) => false,
        };
        let agrees = is_same
            && outcomes.iter().all(|outcome| outcome.end.is_normal())
            && self.shows(&outcomes[0]);
        Trial {
            outcomes,
            difference,
            excuse,
            straggler,
            agrees,
            is_ruled_out,
        }
    }

    /// `--fast-math` reads `i * j / 2.5` as a product of real numbers, which does not wrap where `i * j` does.
    fn only_floats_follow_a_wrap(&self, outcomes: &[Outcome; 2]) -> bool {
        outcomes[0].overflowed
            && Difference::between(self.pair, outcomes, differ_only_in_floats).is_none()
    }

    /// Whether a run left anything to compare.
    fn shows(&self, outcome: &Outcome) -> bool {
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
        let found = Difference::between(self.pair, outcomes, nearly)
            .filter(|_| !has_extreme_float(inputs))?;
        let copies =
            |serial| [0, 1].map(|side| nudged(&self.pair.programs[side], serial, side == 0));
        let stays = |programs: &[Program; 2]| {
            let outcomes = programs.each_ref().map(|program| {
                let executable = Executable::with(program, &probes(self.pair))
                    .expect("a copy of what can be run");
                self.run(&executable, inputs, steps.saturating_mul(5))
            });
            Difference::between(self.pair, &outcomes, nearly).is_some_and(|again| {
                again.site == found.site
                    && again
                        .results
                        .iter()
                        .zip(&found.results)
                        .all(|(a, b)| nearly(a, b))
            })
        };
        self.nudged
            .get_or_init(|| (0..NUDGES).map(copies).collect())
            .iter()
            .all(stays)
            .then_some(found)
    }
}

/// Whether a run was stopped, and might have ended with more steps or more room.
pub(crate) fn is_cut_off(outcome: &Outcome) -> bool {
    matches!(outcome.end, End::Stopped(limit, _) if limit != Limit::Endless)
}

fn has_extreme_float(inputs: &Inputs) -> bool {
    numbers(inputs).any(|value| matches!(value, Value::Float(value) if is_extreme(value)))
}

fn wrapped(inputs: &Inputs, [before, after]: &[Outcome; 2]) -> bool {
    let is_large = |value: Value| !matches!(value.convert(false), Value::Int(value) if (-MODEST..=MODEST).contains(&value));
    before.overflowed || (after.overflowed && numbers(inputs).any(is_large))
}

pub(crate) fn numbers(inputs: &Inputs) -> impl Iterator<Item = Value> {
    let data = inputs
        .set
        .iter()
        .map(|(_, datum)| datum)
        .chain(inputs.effects.iter().map(|effect| &effect.value));
    data.filter_map(number).chain(inputs.values.iter().copied())
}

pub(crate) fn number(datum: &Datum) -> Option<Value> {
    match *datum {
        Datum::Int(value) => Some(Value::Int(value)),
        Datum::Float(value) => Some(Value::Float(value)),
        _ => None,
    }
}

pub(crate) fn datum(number: Value) -> Datum {
    match number {
        Value::Float(value) => Datum::Float(value),
        Value::Int(value) => Datum::Int(value),
        Value::Address { .. } | Value::Text(_) => unreachable!("an input value is a number"),
    }
}
