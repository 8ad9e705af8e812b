//! A program with its runs, and whether another program does all that is observable of it.

use std::time::Duration;

use tac_generator::Flavour;
use tac_ir::{Layout, Program, Vars};
use tac_run::{End, Executable, Inputs, Limit, Limits, Outcome, Reach};

const RUNS: u64 = 4;
/// A run that takes longer than this is compared as far as it got.
const STEPS: u64 = 5_000;
/// A run that takes longer than this is taken to be endless.
const ENDLESS: u64 = 3_000_000;
/// The most that a tool may multiply the steps by. Machine code with two registers comes nearest.
const SLOWDOWN: u64 = 12;

pub struct Subject {
    program: Program,
    /// What its missing code touches, if it has any. The names are the generator's, and not the reader's.
    reach: Option<Reach>,
    runs: Vec<(Inputs, Outcome)>,
}

/// What went wrong. Shrinking keeps the `kind`.
pub struct Failure {
    pub kind: &'static str,
    pub details: String,
}

impl Subject {
    /// Reads a listing and runs it, with the assumptions and inputs that belong to the seed.
    pub fn new(listing: &str, seed: u64) -> Result<Self, String> {
        let mut program = tac_parse::parse(listing).map_err(|fault| fault.to_string())?;
        let (mut rng, assume) = (
            fastrand::Rng::with_seed(seed ^ 0x5eed),
            &mut program.header.assume,
        );
        (assume.no_overflow, assume.fast_math) = (rng.u8(..6) == 0, rng.u8(..8) == 0);
        assume.layout = if rng.u8(..3) == 0 {
            Layout::Column
        } else {
            Layout::Row
        };
        assume.isolated_calls = rng.u8(..4) == 0;
        let reach = program.has_missing_code().then(|| reach(listing, &program));
        let executable = executable(&program, program.header.assume.no_overflow, &reach)?;
        let is_array = |name: &str| {
            program.procs.iter().any(|proc| {
                proc.vars
                    .get(name)
                    .is_some_and(|var| proc.vars[var].kind == tac_ir::Kind::Array)
            })
        };
        let run = |_| {
            let mut inputs = tac_generator::inputs(Flavour::of(seed), rng.u64(..));
            // A pointer that is subscripted and never assigned is an array, whose cells are meant to hold numbers.
            let is_whole_array = |place: &tac_run::Place| {
                *place == tac_run::Place::variable(&place.name) && is_array(&place.name)
            };
            inputs.set.retain(|(place, datum)| {
                !(matches!(datum, tac_run::Datum::Address(_)) && is_whole_array(place))
            });
            // A name that main lacks is free for a pass to use, so missing code must not be led to it.
            let data = inputs.set.iter_mut().map(|(_, datum)| datum);
            for datum in data.chain(inputs.effects.iter_mut().map(|effect| &mut effect.value)) {
                if let (Some(reach), tac_run::Datum::Address(target)) = (&reach, &mut *datum)
                    && reach.names.get(&target.name).is_none()
                {
                    target.name = "A".into();
                }
            }
            let outcome = executable.run(&inputs, Limits::steps(STEPS));
            (inputs, outcome)
        };
        let runs = (0..RUNS).map(run).collect();
        Ok(Self {
            program,
            reach,
            runs,
        })
    }

    /// The options that give `tac-parse` the assumptions.
    pub fn assumptions(&self) -> String {
        let assume = self.program.header.assume;
        let is_by_columns = assume.layout == Layout::Column;
        let flags = [
            (assume.no_overflow, " --no-overflow"),
            (assume.fast_math, " --fast-math"),
            (assume.isolated_calls, " --isolated-calls"),
            (is_by_columns, " --layout column"),
        ];
        flags
            .into_iter()
            .filter_map(|(is_set, flag)| is_set.then_some(flag))
            .collect()
    }

    pub fn endings(&self) -> impl Iterator<Item = &'static str> {
        self.runs.iter().map(|(_, outcome)| match outcome.end {
            End::Trapped(_) => "runs that trap",
            End::Stopped(..) => "runs that go on",
            _ => "runs that end",
        })
    }

    /// How its missing code is run, if any does run.
    pub fn missing_code(&self) -> Option<&'static str> {
        let reach = self.reach.as_ref().filter(|_| {
            self.runs
                .iter()
                .any(|(_, outcome)| !outcome.sights.is_empty())
        })?;
        Some(if reach.is_isolated {
            "programs that run isolated code"
        } else {
            "programs that run missing code"
        })
    }

    /// Checks a pipeline, and says whether it changed the program.
    pub fn judge(&self, pipeline: &str) -> Result<bool, Failure> {
        if is_foreign(pipeline) && self.is_open() {
            return Ok(false);
        }
        match crate::pipeline::apply(pipeline, &self.program) {
            Ok(None) => Ok(false),
            Ok(Some(changed)) => {
                // The schema is slow to check, so a lone pass goes without: the levels run them all.
                if pipeline.contains(" | ") || !pipeline.contains("--pass") {
                    crate::schema::check(&changed).map_err(|details| Failure {
                        kind: "its JSON is wrong",
                        details,
                    })?;
                }
                self.compare(&changed).map(|()| true)
            }
            Err(details) if self.may_refuse(pipeline, &details) => Ok(false),
            Err(details) => Err(Failure {
                kind: "a tool failed",
                details,
            }),
        }
    }

    /// Whether it has inputs or results by name. Bril and the Nanjing IR have to read and print those.
    fn is_open(&self) -> bool {
        let has_inputs = |main: &tac_ir::Proc| {
            let cfg = tac_blocks::Cfg::new(main);
            let unset =
                tac_flow::read_before_set(main, &cfg, &tac_dom::Dominators::new(&cfg, cfg.entry()));
            unset
                .into_iter()
                .any(|var| main.vars[var].kind == tac_ir::Kind::Scalar)
        };
        let header = &self.program.header;
        header.meaning().main_is_top_level
            && (!header.live_out.is_empty() || self.program.main().is_some_and(has_inputs))
    }

    /// One notation cannot say all that another can.
    fn may_refuse(&self, pipeline: &str, error: &str) -> bool {
        error.starts_with("tac-print: ")
            && is_foreign(pipeline)
            && self.program.header.meaning().main_is_top_level
    }

    pub fn compare(&self, changed: &Program) -> Result<(), Failure> {
        let executable = executable(changed, self.program.header.assume.no_overflow, &self.reach)
            .map_err(|details| Failure {
            kind: "it cannot run",
            details,
        })?;
        for (inputs, before) in &self.runs {
            let after = executable.run(inputs, Limits::steps(SLOWDOWN * before.steps + 1000));
            let longer;
            let before = match (&before.end, &after.end) {
                (End::Stopped(..), end) if !matches!(end, End::Stopped(..)) => {
                    longer = self::executable(
                        &self.program,
                        self.program.header.assume.no_overflow,
                        &self.reach,
                    )
                    .expect("it has run")
                    .run(inputs, Limits::steps(ENDLESS));
                    &longer
                }
                _ => before,
            };
            // Sharing calls can shorten a recursion by more than any limit.
            if matches!(before.end, End::Stopped(Limit::Steps, _))
                && after.end.is_normal()
                && self.recurs()
            {
                continue;
            }
            if let Some(kind) =
                difference(before, &after).filter(|_| !self.is_excused(changed, before, &after))
            {
                let details = format!(
                    "before: {}\n after: {}\n{}tac-run --state --show-calls{}",
                    shown(before, &after),
                    shown(&after, before),
                    sight_difference(before, &after).unwrap_or_default(),
                    self.arguments(inputs)
                );
                return Err(Failure { kind, details });
            }
        }
        Ok(())
    }

    fn recurs(&self) -> bool {
        self.program.procs.iter().any(|proc| {
            proc.code
                .iter()
                .any(|stmt| stmt.callee() == Some(&proc.name))
        })
    }

    /// Whether a run broke an assumption. tac-check knows how to tell rounding from a real difference.
    fn is_excused(&self, changed: &Program, before: &Outcome, after: &Outcome) -> bool {
        let assume = self.program.header.assume;
        let only_rounds = || {
            let mut effort = tac_check::Effort::default();
            (effort.inputs, effort.max_steps, effort.timeout) = (50, STEPS, Duration::ZERO);
            let report = tac_check::check(
                &self.program,
                changed,
                &effort,
                &mut tac_check::Progress::default(),
            );
            report.is_ok_and(|report| report.verdict() != tac_check::Verdict::Different)
        };
        let has_floats = self
            .program
            .procs
            .iter()
            .flat_map(|proc| &proc.code)
            .any(|stmt| stmt.ty.is_float());
        (assume.no_overflow && (before.overflowed || after.overflowed))
            || (assume.fast_math && has_floats && only_rounds())
    }

    /// The options of `tac-run` for an input, without the names that the program lacks.
    fn arguments(&self, inputs: &Inputs) -> String {
        let mut inputs = inputs.clone();
        inputs.set.retain(|(place, _)| {
            self.program
                .procs
                .iter()
                .any(|proc| proc.vars.get(&place.name).is_some())
        });
        inputs.values.truncate(8);
        let is_there = |name: &str| {
            self.program
                .procs
                .iter()
                .any(|proc| proc.vars.get(name).is_some())
        };
        let is_called = |name| {
            self.program
                .procs
                .iter()
                .flat_map(|proc| &proc.code)
                .any(|stmt| stmt.callee() == Some(&name))
        };
        inputs.effects.retain(|effect| {
            is_called(effect.callee.clone())
                && effect
                    .place
                    .as_ref()
                    .is_none_or(|place| is_there(&place.name))
        });
        inputs.arguments()
    }
}

fn is_foreign(pipeline: &str) -> bool {
    pipeline.contains("--to bril") || pipeline.contains("--to nju")
}

/// The generator says which names missing code touches, and the program only what their types are.
fn reach(listing: &str, program: &Program) -> Reach {
    let tables = [&program.header.globals]
        .into_iter()
        .chain(program.main().map(|main| &main.vars));
    let mut names = Vars::default();
    for vars in tables {
        for name in tac_generator::exposed(listing) {
            if let Some(var) = vars.get(name) {
                names.declare(name.into(), vars[var].clone());
            }
        }
    }
    Reach {
        names,
        is_isolated: program.header.assume.isolated_calls,
    }
}

/// The assumptions come from the subject, since a listing does not carry the flags.
fn executable<'a>(
    program: &'a Program,
    no_overflow: bool,
    reach: &Option<Reach>,
) -> Result<Executable<'a>, String> {
    let mut probes = tac_generator::probes();
    probes.overflow = no_overflow;
    probes.missing_code = reach.clone();
    Executable::with(program, &probes).map_err(|fault| fault.to_string())
}

/// The first run of missing code that is not the same in both, as far as both got.
fn sight_difference(before: &Outcome, after: &Outcome) -> Option<String> {
    for (one, other) in before.sights.iter().zip(&after.sights) {
        if (&one.callee, one.line) != (&other.callee, other.line) {
            return Some(format!("{}#{} is out of place\n", one.callee, one.run));
        }
        if let Some((place, [old, new])) = one.differences(other).first() {
            return Some(format!(
                "{}#{} sees {place} = {new}, and not {old}\n",
                one.callee, one.run
            ));
        }
    }
    let (count, other_count) = (before.sights.len(), after.sights.len());
    let has_fewer = other_count < count && after.end.is_normal();
    let has_more = other_count > count && before.end.is_normal();
    (has_fewer || has_more)
        .then(|| format!("missing code runs {other_count} times, and not {count}\n"))
}

fn difference(before: &Outcome, after: &Outcome) -> Option<&'static str> {
    if sight_difference(before, after).is_some() {
        return Some("missing code sees something else");
    }
    let prints_as_much = after.output.starts_with(&before.output);
    match (&before.end, &after.end) {
        (End::Trapped(_), _) => {
            (!prints_as_much).then_some("it prints less than the original did before its trap")
        }
        (End::Stopped(..), End::Stopped(..)) => (!prints_as_much
            && !before.output.starts_with(&after.output))
        .then_some("the output differs"),
        (_, End::Trapped(_)) => Some("it has a new trap"),
        (End::Stopped(..), _) => Some("it ends, and the original does not"),
        (_, End::Stopped(..)) => Some("it does not end"),
        _ if before.output != after.output => Some("the output differs"),
        _ if exit(&before.end) != exit(&after.end) => Some("it ends in another way"),
        // What an address shows after its object has gone is nobody's business.
        _ if before
            .state
            .values()
            .any(|datum| matches!(datum, tac_run::Datum::Text(_))) =>
        {
            None
        }
        _ => before
            .first_difference(after)
            .map(|_| "a final value differs"),
    }
}

/// The Nanjing IR cannot end without a value, so 0 stands for none.
fn exit(end: &End) -> End {
    if *end == End::Finished {
        End::Returned(tac_run::Datum::Int(0))
    } else {
        end.clone()
    }
}

/// A run, from where it parts with another.
fn shown(outcome: &Outcome, other: &Outcome) -> String {
    let same = outcome
        .output
        .lines()
        .zip(other.output.lines())
        .take_while(|(one, other)| one == other)
        .count();
    let lines: Vec<_> = outcome.output.lines().skip(same).take(4).collect();
    let place = outcome
        .first_difference(other)
        .filter(|_| outcome.end.is_normal() && other.end.is_normal());
    let state = place.map_or(String::new(), |place| {
        format!(", {place} = {:?}", outcome.state.get(place))
    });
    format!("{same} lines, then {lines:?}, {:?}{state}", outcome.end)
}
