//! A program with its runs, and whether another program does all that is observable of it.

use std::collections::BTreeSet;

use tac_generator::Flavour;
use tac_ir::{Form, Kind, Layout, Name, Op, Program, Stmt, Vars};
use tac_run::{Datum, End, Executable, Inputs, Limit, Limits, Outcome, Reach};

use crate::pipeline::Error;
use crate::programs::{apply, json, parse};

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
        let mut program = parse(listing)?;
        let mut rng = fastrand::Rng::with_seed(seed ^ 0x5eed);
        let assume = &mut program.header.assume;
        assume.no_overflow = rng.u8(..6) == 0;
        assume.fast_math = rng.u8(..8) == 0;
        assume.layout = if rng.u8(..3) == 0 {
            Layout::Column
        } else {
            Layout::Row
        };
        assume.isolated_calls = rng.u8(..4) == 0;
        let reach = program.has_missing_code().then(|| reach(listing, &program));
        let mut subject = Self {
            program,
            reach,
            runs: Vec::new(),
        };
        let executable = subject.executable(&subject.program)?;
        let mut runs = Vec::new();
        for _ in 0..RUNS {
            let inputs = subject.adapt(tac_generator::inputs(Flavour::of(seed), rng.u64(..)));
            let outcome = executable.run(&inputs, Limits::steps(STEPS));
            runs.push((inputs, outcome));
        }
        subject.runs = runs;
        Ok(subject)
    }

    /// Takes out of an input the addresses that this program could not be given.
    fn adapt(&self, mut inputs: Inputs) -> Inputs {
        // A pointer that is subscripted and never assigned is an array, whose cells are meant to hold numbers.
        inputs.set.retain(|(place, datum)| {
            let is_whole_array = place.subscripts.is_empty()
                && self.kinds(&place.name).any(|kind| kind == Kind::Array);
            !is_whole_array || !matches!(datum, Datum::Address(_))
        });
        // An input that is only handed on counts as a number, so isolated code reaches nothing through it.
        if self.reach.as_ref().is_some_and(|reach| reach.is_isolated) {
            inputs.set.retain(|(place, datum)| {
                !matches!(datum, Datum::Address(_)) || self.follows(&place.name)
            });
        }
        // A name that main lacks is free for a pass to use, so no pointer may lead to it.
        let may_lead_to = |name: &Name| match &self.reach {
            Some(reach) => reach.names.get(name).is_some(),
            None => self.program.top_level_names().any(|own| own == name),
        };
        let data = inputs.set.iter_mut().map(|(_, datum)| datum);
        for datum in data.chain(inputs.effects.iter_mut().map(|effect| &mut effect.value)) {
            let Datum::Address(target) = datum else {
                continue;
            };
            if !may_lead_to(&target.name) {
                target.name = "A".into();
            }
            if !may_lead_to(&target.name) {
                *datum = Datum::Int(0);
            }
        }
        inputs
    }

    /// Whether some statement goes to a cell through this name.
    fn follows(&self, name: &Name) -> bool {
        self.program.procs.iter().any(|proc| {
            let mut bases = proc.code.iter().filter_map(|stmt| stmt.cell()?[0].var());
            bases.any(|base| proc.vars.name(base) == name)
        })
    }

    /// What a name is in each procedure that has it.
    fn kinds(&self, name: &Name) -> impl Iterator<Item = Kind> {
        self.program
            .procs
            .iter()
            .filter_map(move |proc| Some(proc.vars[proc.vars.get(name)?].kind))
    }

    fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.program.procs.iter().flat_map(|proc| &proc.code)
    }

    /// Prepares a program to run under the subject's assumptions, since a listing does not carry them.
    fn executable<'a>(&self, program: &'a Program) -> Result<Executable<'a>, String> {
        let mut probes = tac_generator::probes();
        probes.overflow = self.program.header.assume.no_overflow;
        probes.missing_code = self.reach.clone();
        Executable::with(program, &probes).map_err(|fault| fault.to_string())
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
            .filter(|(is_set, _)| *is_set)
            .map(|(_, flag)| flag)
            .collect()
    }

    pub fn endings(&self) -> impl Iterator<Item = &'static str> {
        self.runs.iter().map(|(_, outcome)| match outcome.end {
            End::Trapped(_) => "runs that trap",
            End::Stopped(..) => "runs that go on",
            _ => "runs that end",
        })
    }

    /// Which of the rarer things its code has.
    pub fn features(&self) -> BTreeSet<String> {
        let mut features = BTreeSet::new();
        for stmt in self.statements() {
            if stmt.is_indirect() {
                features.insert("programs with calls through addresses".into());
            } else if stmt.op.form() == Form::Keyword || stmt.op == Op::ReadLine {
                features.insert(format!("programs with {}", stmt.op.name()));
            } else if stmt.ty.is_narrow() {
                let what = if stmt.op == Op::Convert {
                    "conversions to"
                } else {
                    "arithmetic in"
                };
                features.insert(format!("programs with {what} {}", stmt.ty));
            }
        }
        if !self.program.header.records.is_empty() {
            features.insert("programs with records".into());
        }
        for (_, outcome) in &self.runs {
            let End::Trapped(message) = &outcome.end else {
                continue;
            };
            for cause in ["was freed", "were allocated"] {
                if message.contains(cause) {
                    features.insert(format!("traps that say `{cause}`"));
                }
            }
        }
        features
    }

    /// How its missing code is run, if any does run.
    pub fn missing_code(&self) -> Option<&'static str> {
        let reach = self.reach.as_ref()?;
        if self
            .runs
            .iter()
            .all(|(_, outcome)| outcome.sights.is_empty())
        {
            return None;
        }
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
        match apply(pipeline, &self.program) {
            Ok(None) => Ok(false),
            Ok(Some(changed)) => {
                // The schema is slow to check, so a lone pass goes without: the levels run them all.
                if pipeline.contains(" | ") || !pipeline.contains("--pass") {
                    crate::schema::check(&changed).map_err(|details| Failure {
                        kind: "its JSON is wrong",
                        details,
                    })?;
                }
                self.compare_runs(&changed, &|pass| self.is_changed_by(pass, pipeline))
                    .map(|()| true)
            }
            Err(Error::Failed(message)) if self.may_refuse(pipeline, &message) => Ok(false),
            Err(error) => Err(Failure {
                kind: "a tool failed",
                details: error.to_string(),
            }),
        }
    }

    /// Whether a pass changes anything on the way through a pipeline.
    fn is_changed_by(&self, pass: &str, pipeline: &str) -> bool {
        let pipeline = pipeline.replace(" --steps", "");
        let tools: Vec<_> = pipeline.split(" | ").collect();
        for (index, tool) in tools.iter().enumerate() {
            if !tool.starts_with("tac-opt") {
                continue;
            }
            let with_steps = tools[..=index].join(" | ") + " --steps";
            if let Ok(Some(changed)) = apply(&with_steps, &self.program)
                && changed.steps.iter().any(|step| step.pass == pass)
            {
                return true;
            }
        }
        false
    }

    /// Whether it has inputs or results by name. Bril and the Nanjing IR have to read and print those.
    fn is_open(&self) -> bool {
        let has_inputs = |main: &tac_ir::Proc| {
            let cfg = tac_blocks::Cfg::new(main);
            let unset =
                tac_flow::read_before_set(main, &cfg, &tac_dom::Dominators::new(&cfg, cfg.entry()));
            unset
                .into_iter()
                .any(|var| main.vars[var].kind == Kind::Scalar)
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

    /// Checks that a program does on each input what the subject did.
    pub fn compare(&self, changed: &Program) -> Result<(), Failure> {
        self.compare_runs(changed, &|_| false)
    }

    /// `has_fired` says whether a pass had a part in the change.
    fn compare_runs(
        &self,
        changed: &Program,
        has_fired: &dyn Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        let executable = self.executable(changed).map_err(|details| Failure {
            kind: "it cannot run",
            details,
        })?;
        for (inputs, short_run) in &self.runs {
            let after = executable.run(inputs, Limits::steps(SLOWDOWN * short_run.steps + 1000));
            // The changed program may only be faster, so the original gets more steps to end in.
            let long_run;
            let mut before = short_run;
            if is_cut_short(short_run) && !is_cut_short(&after) {
                let original = self.executable(&self.program).expect("it has run");
                long_run = original.run(inputs, Limits::steps(ENDLESS));
                before = &long_run;
            }
            // Sharing calls can shorten a recursion by more than any limit.
            let ran_out_of_steps = matches!(before.end, End::Stopped(Limit::Steps, _));
            if ran_out_of_steps && after.end.is_normal() && self.recurs() {
                continue;
            }
            // So can a formula shorten a loop, and an empty inner loop that is put outside skip a long one.
            // What the original printed before its limit must still be there.
            if ran_out_of_steps
                && !is_cut_short(&after)
                && after.output.starts_with(&before.output)
                && (has_fired("closed-form") || has_fired("interchange"))
            {
                continue;
            }
            // A fused loop comes at once to a trap that the original has only behind a very long first loop.
            if ran_out_of_steps
                && matches!(after.end, End::Trapped(_))
                && after.output == before.output
                && has_fired("fuse")
            {
                continue;
            }
            let Some(kind) = difference(before, &after) else {
                continue;
            };
            if self.is_excused(changed, before, &after) {
                continue;
            }
            let details = format!(
                "before: {}\n after: {}\n{}tac-run --state --show-calls{}",
                shown(before, &after),
                shown(&after, before),
                sight_difference(before, &after).unwrap_or_default(),
                self.arguments(inputs)
            );
            return Err(Failure { kind, details });
        }
        Ok(())
    }

    fn recurs(&self) -> bool {
        self.program.procs.iter().any(|proc| {
            proc.code
                .iter()
                .any(|stmt| stmt.callee() == Some(&proc.name) || stmt.is_indirect())
        })
    }

    /// Whether a run broke an assumption. tac-check knows how to tell rounding from a real difference.
    fn is_excused(&self, changed: &Program, before: &Outcome, after: &Outcome) -> bool {
        let assume = self.program.header.assume;
        if assume.no_overflow && (before.overflowed || after.overflowed) {
            return true;
        }
        if !assume.fast_math || !self.statements().any(|stmt| stmt.ty.is_float()) {
            return false;
        }
        let command = format!("tac-check --inputs 50 --max-steps {STEPS} --timeout 0 original -");
        let words: Vec<_> = command.split(' ').collect();
        let report = tac_tools::memory::run(
            &words,
            &json(changed),
            &[("original", &json(&self.program))],
        );
        report.status == 0 || report.output.starts_with("no verdict")
    }

    /// The options of `tac-run` for an input, without the names that the program lacks.
    fn arguments(&self, inputs: &Inputs) -> String {
        let has = |name: &Name| self.kinds(name).next().is_some();
        let calls = |name: &Name| self.statements().any(|stmt| stmt.callee() == Some(name));
        let mut inputs = inputs.clone();
        inputs.values.truncate(8);
        inputs.set.retain(|(place, _)| has(&place.name));
        inputs.effects.retain(|effect| calls(&effect.callee));
        inputs
            .effects
            .retain(|effect| effect.place.as_ref().is_none_or(|place| has(&place.name)));
        inputs.arguments()
    }
}

fn is_foreign(pipeline: &str) -> bool {
    let languages = ["bril", "nju", "decaf", "tiger", "iloc"];
    languages
        .iter()
        .any(|language| pipeline.contains(&format!("--to {language}")))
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

/// The first run of missing code that is not the same in both, as far as both got.
fn sight_difference(before: &Outcome, after: &Outcome) -> Option<String> {
    for (one, other) in before.sights.iter().zip(&after.sights) {
        if (&one.callee, one.line, one.column) != (&other.callee, other.line, other.column) {
            return Some(format!("{}#{} is out of place\n", one.callee, one.run));
        }
        if let Some((place, [old, new])) = one.differences(other).first() {
            return Some(format!(
                "{}#{} sees {place} = {new}, and not {old}\n",
                one.callee, one.run
            ));
        }
    }
    let count = before.sights.len();
    let other_count = after.sights.len();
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
    let is_prefix = before.output.starts_with(&after.output);
    let has_dangling_address = before.state.values().any(Datum::dangles);
    match (&before.end, &after.end) {
        (End::Trapped(_), _) if prints_as_much => None,
        (End::Trapped(_), _) => Some("it prints less than the original did before its trap"),
        (End::Stopped(..), End::Stopped(..)) if prints_as_much || is_prefix => None,
        (End::Stopped(..), End::Stopped(..)) => Some("the output differs"),
        (_, End::Trapped(_)) => Some("it has a new trap"),
        (End::Stopped(..), _) => Some("it ends, and the original does not"),
        (_, End::Stopped(..)) => Some("it does not end"),
        _ if before.output != after.output => Some("the output differs"),
        _ if exit(&before.end) != exit(&after.end) => Some("it ends in another way"),
        // An address whose object has gone may show as anything.
        _ if has_dangling_address => None,
        _ => before
            .first_difference(after)
            .map(|_| "a final value differs"),
    }
}

/// The Nanjing IR cannot end without a value, so 0 stands for none.
fn exit(end: &End) -> End {
    if *end == End::Finished {
        End::Returned(Datum::Int(0))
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
    let mut state = String::new();
    if outcome.end.is_normal()
        && other.end.is_normal()
        && let Some(place) = outcome.first_difference(other)
    {
        state = format!(", {place} = {:?}", outcome.state.get(place));
    }
    format!("{same} lines, then {lines:?}, {:?}{state}", outcome.end)
}

fn is_cut_short(outcome: &Outcome) -> bool {
    matches!(outcome.end, End::Stopped(..))
}
