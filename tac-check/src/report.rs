//! The verdict and its grounds, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::Serialize;
use tac_ir::{Assumptions, Kind, Name, Program, Value};
use tac_run::{Datum, Inputs, Place};

use crate::Effort;
use crate::coverage::Unrun;
use crate::difference::{Difference, Site};
use crate::hints::hints;
use crate::judge::{Excuse, Trial, datum};
use crate::pair::Pair;
use crate::prove::Obstacle;
use crate::search::{Search, Tally};
use crate::symbolic::Gap;

const SIDES: [&str; 2] = ["BEFORE", "AFTER"];

/// Whether two programs mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    /// They do, on every input that the assumptions allow.
    #[serde(rename = "proved")]
    Proved,
    /// They did on every input that was tried, but there is no proof.
    #[serde(rename = "no difference found")]
    NoDifferenceFound,
    /// They were run on an input on which they do not.
    #[serde(rename = "different")]
    Different,
    /// Too little could be compared to say either.
    #[serde(rename = "no verdict")]
    NoVerdict,
}

/// A verdict and its grounds. It displays and serializes as `tac-check` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    verdict: Verdict,
    /// The rest of the first line.
    summary: String,
    difference: Option<Shown>,
    why_no_proof: Option<String>,
    /// The program that ran to the limit on an input on which the other ended.
    never_ends: Option<&'static str>,
    notes: Vec<String>,
    assume: Assumptions,
    live_out: Vec<Name>,
    tried: Tally,
    before: Size,
    after: Size,
    #[serde(skip)]
    compared_all_that_runs: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Size {
    statements: usize,
    /// On the input that shows a difference, or else the mean over the ordinary inputs on which both programs ended.
    steps: Option<f64>,
}

/// A difference. Values are strings, as JSON's numbers cannot hold them all.
#[derive(Clone, Debug, Serialize)]
struct Shown {
    kind: &'static str,
    set: BTreeMap<String, String>,
    values: Vec<String>,
    /// What missing code does, by keys such as `next#1:return`.
    effects: BTreeMap<String, String>,
    before: String,
    after: String,
    command: String,
    only_by: Vec<&'static str>,
    #[serde(skip)]
    input: String,
}

impl Report {
    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The rest of the report's first line: where the programs differ, or why there is no verdict.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Whether all that main runs was compared, even if a procedure that it never calls leaves the verdict open.
    pub fn compared_all_that_runs(&self) -> bool {
        self.compared_all_that_runs
    }

    /// What is worth knowing even though no difference was found, such as that one program seems never to end.
    pub fn warning(&self) -> Option<&str> {
        self.never_ends.and(self.notes.first()).map(String::as_str)
    }

    fn new(verdict: Verdict, summary: String, pair: &Pair, search: &Search) -> Self {
        let size = |side: usize| {
            let total: u64 = search.steps.iter().map(|steps| steps[side]).sum();
            let mean = (!search.steps.is_empty())
                .then(|| (total as f64 * 10.0 / search.steps.len() as f64).round() / 10.0);
            Size {
                statements: pair.programs[side]
                    .procs
                    .iter()
                    .map(|proc| proc.code.len())
                    .sum(),
                steps: mean,
            }
        };
        let pointers = (!pair.pointers.is_empty()).then(|| {
            format!(
                "{} may start as any address; `{}` stands for what the listings do not name",
                list(&pair.pointers),
                pair.outside
            )
        });
        Self {
            verdict,
            summary,
            difference: None,
            why_no_proof: None,
            never_ends: None,
            notes: pointers.into_iter().collect(),
            assume: pair.assume,
            live_out: pair.live_out().iter().cloned().collect(),
            tried: search.tally.clone(),
            before: size(0),
            after: size(1),
            compared_all_that_runs: verdict != Verdict::NoVerdict,
        }
    }

    pub(crate) fn proved(pair: &Pair, search: &Search) -> Self {
        let unless = if search.tally.trapped > 0 {
            " on which BEFORE does not trap"
        } else {
            ""
        };
        Self::new(
            Verdict::Proved,
            format!("the programs agree on every input{unless}"),
            pair,
            search,
        )
    }

    pub(crate) fn undecided(
        pair: &Pair,
        search: &Search,
        obstacle: &Obstacle,
        effort: &Effort,
    ) -> Self {
        let [slow_before, slow_after] = &search.stragglers;
        let (verdict, summary) = if slow_after.is_some() {
            (
                Verdict::NoVerdict,
                "AFTER reaches a limit on an input where BEFORE ends".into(),
            )
        } else if !search.has_compared() {
            (
                Verdict::NoVerdict,
                why_nothing_compared(&search.tally, effort),
            )
        } else if slow_before.is_some() {
            (
                Verdict::NoDifferenceFound,
                "but BEFORE may never end".into(),
            )
        } else {
            (
                Verdict::NoDifferenceFound,
                "the programs agree where they were tried, but there is no proof".into(),
            )
        };
        let mut report = Self::new(verdict, summary, pair, search);
        report.why_no_proof = Some(why_no_proof(obstacle, effort));
        for (side, inputs) in search.stragglers.iter().enumerate() {
            let Some(inputs) = inputs else { continue };
            let (late, early, limit) = (SIDES[side], SIDES[1 - side], effort.max_steps);
            report.never_ends = Some(["before", "after"][side]);
            let command = format!(
                "tac-run --max-steps {limit}{}",
                arguments(pair, inputs, false)
            );
            report.notes.insert(
                0,
                format!("{late} has not ended within the limits where {early} has: {command}"),
            );
        }
        report
    }

    pub(crate) fn no_verdict(pair: &Pair, search: &Search, reason: String) -> Self {
        Self::new(Verdict::NoVerdict, reason, pair, search)
    }

    /// Says which procedures were not compared, and takes the verdict back if it depends on them.
    pub(crate) fn except_for(mut self, unrun: &Unrun) -> Self {
        if unrun.names.is_empty() {
            return self;
        }
        let remark = format!(
            "AFTER changes {}, which main never calls",
            list(&unrun.names)
        );
        if unrun.matter && self.verdict != Verdict::NoVerdict {
            self.verdict = Verdict::NoVerdict;
            self.summary = format!("{remark}: add a call, so that it is compared");
        } else {
            self.notes
                .push(format!("{remark}, so that is not compared"));
        }
        self
    }

    /// `only_by` has the assumptions that would rule out every difference, and whether that is proved.
    pub(crate) fn different(
        pair: &Pair,
        search: &Search,
        inputs: &Inputs,
        trial: Trial,
        (only_by, is_proved): (&[Excuse], bool),
    ) -> Self {
        let Difference {
            site,
            results: [before, after],
        } = trial.difference.expect("runs are repeatable");
        let mut report = Self::new(Verdict::Different, site.to_string(), pair, search);
        let steps = trial
            .outcomes
            .iter()
            .map(|outcome| outcome.steps)
            .max()
            .unwrap_or(0);
        [report.before.steps, report.after.steps] =
            trial.outcomes.map(|outcome| Some(outcome.steps as f64));
        let (kind, shows_state) = match site {
            Site::Line(_) => ("output", false),
            Site::Trap => ("trap", false),
            Site::Exit => ("exit", true),
            Site::Final(_) => ("state", true),
            Site::Call(_) => ("call", false),
            Site::Endless(_) => ("endless", false),
        };
        let mut command = String::from(if shows_state {
            "tac-run --state"
        } else {
            "tac-run"
        });
        if kind == "state" && pair.changes_live_out {
            // The tools refuse a live name that a program has only in another case.
            let is_at_fault =
                |name: &Name| matches!(&site, Site::Final(place) if place.name == *name);
            let shown = report
                .live_out
                .iter()
                .filter(|name| is_at_fault(name) || other_cases(pair, name).is_empty());
            command += &format!(
                " --live-out {}",
                quoted(&shown.map(Name::as_str).collect::<Vec<_>>().join(","))
            );
        }
        if kind == "call" {
            command += " --show-calls";
        }
        if let Site::Endless(side) = site {
            report.never_ends = Some(["before", "after"][side]);
            command += &format!(" --max-steps {}", steps.saturating_mul(2).max(1000));
        }
        command += &arguments(pair, inputs, kind == "call");
        let (causes, flags): (Vec<_>, Vec<_>) = only_by
            .iter()
            .map(|excuse| match excuse {
                Excuse::Overflow => ("overflow", "--no-overflow"),
                Excuse::Rounding => ("rounding", "--fast-math"),
            })
            .unzip();
        if !causes.is_empty() {
            let (how, then) = if is_proved {
                ("differ", "they are proved equal")
            } else {
                ("seem to differ", "no difference is found")
            };
            let cause = causes
                .join(" and ")
                .replace("rounding", "rounding (or NaN, the infinities and -0.0)");
            report.notes.insert(
                0,
                format!(
                    "the programs {how} only by {cause}: with {} {then}",
                    flags.join(" ")
                ),
            );
        }
        let ignored: Vec<_> = flags_of(pair.claimed)
            .filter(|flag| !flags_of(pair.assume).any(|own| own == *flag))
            .collect();
        if !ignored.is_empty() {
            report.notes.push(format!(
                "AFTER assumes {}, which counts only if BEFORE or tac-check is given it",
                ignored.join(" ")
            ));
        }
        report.notes.extend(hints(pair, &site));
        let (values, set) = (
            values(pair, inputs),
            inputs
                .set
                .iter()
                .map(|(place, datum)| (place.to_string(), datum.to_string())),
        );
        let mut parts: Vec<_> = set
            .clone()
            .map(|(place, datum)| format!("{place} = {datum}"))
            .collect();
        parts.extend((!values.is_empty()).then(|| format!("the values {}", values.join(" "))));
        let rest = if parts.is_empty() {
            "everything starts at 0"
        } else {
            "all else 0"
        };
        parts.extend(
            (!pair.globals.is_empty() && (parts.is_empty() || !inputs.set.is_empty()))
                .then(|| rest.into()),
        );
        let mut input = if parts.is_empty() {
            "none".into()
        } else {
            parts.join(", ")
        };
        for effect in &inputs.effects {
            let (call, value) = (
                format!("{}#{}", effect.callee, effect.run.unwrap_or(1)),
                &effect.value,
            );
            input += &match &effect.place {
                Some(place) => format!("; {call} sets {place} = {value}"),
                None => format!("; {call} returns {value}"),
            };
        }
        let effects = inputs
            .effects
            .iter()
            .map(|effect| (effect.subject(), effect.value.to_string()))
            .collect();
        report.difference = Some(Shown {
            kind,
            set: set.collect(),
            values,
            effects,
            before,
            after,
            command,
            only_by: causes,
            input,
        });
        report
    }
}

fn values(pair: &Pair, inputs: &Inputs) -> Vec<String> {
    let main = pair.programs[0].main().expect("it can be run");
    let mut types = main.params.iter().map(|&param| main.vars[param].ty);
    let shown = inputs.values.iter().map(|&value| {
        match types.next().and_then(|ty| Value::constant(value, ty)) {
            Some(tac_ir::Operand::Char(character)) => quoted(&character.to_string()),
            Some(tac_ir::Operand::Bool(truth)) => truth.to_string(),
            _ => datum(value).to_string(),
        }
    });
    shown.collect()
}

/// The options that give `tac-run` this input, each after a space.
fn arguments(pair: &Pair, inputs: &Inputs, shows_calls: bool) -> String {
    let mut settings = String::new();
    if shows_calls || inputs.effects.iter().any(|effect| effect.place.is_some()) {
        if pair.assume.isolated_calls {
            settings += " --isolated-calls";
        } else if pair.changes_exposed {
            let names: Vec<_> = pair
                .exposed
                .iter()
                .filter(|name| **name != pair.outside)
                .map(Name::as_str)
                .collect();
            settings += &format!(" --exposed={}", quoted(&names.join(",")));
        }
    }
    let mut stated = Inputs {
        values: Vec::new(),
        ..inputs.clone()
    };
    // tac-run takes a name that it has only in another case for a slip, unless both are given.
    let changed = inputs
        .effects
        .iter()
        .filter_map(|effect| effect.place.as_ref());
    for place in inputs.set.iter().map(|(place, _)| place).chain(changed) {
        for other in other_cases(pair, &place.name) {
            if !stated.set.iter().any(|(place, _)| place.name == *other) {
                let is_array = pair.globals[other].info().kind == Kind::Array;
                stated.set.push((
                    Place::cell(other, Vec::from_iter(is_array.then_some(0))),
                    Datum::Int(0),
                ));
            }
        }
    }
    settings += &stated.arguments();
    let values = values(pair, inputs);
    if values.is_empty() {
        settings
    } else {
        format!("{settings} -- {}", values.join(" "))
    }
}

/// The names that differ from this one only by case, unless both programs have both.
fn other_cases<'a>(pair: &'a Pair, name: &Name) -> Vec<&'a Name> {
    let is_in_both = |name: &Name| {
        let is_in = |program: &Program| {
            program
                .main()
                .is_some_and(|main| main.vars.get(name).is_some())
        };
        pair.programs.iter().all(is_in)
    };
    let others = pair
        .globals
        .keys()
        .filter(|other| *other != name && other.eq_ignore_ascii_case(name));
    others
        .filter(|other| !is_in_both(other) || !is_in_both(name))
        .collect()
}

fn flags_of(assume: Assumptions) -> impl Iterator<Item = &'static str> {
    let flags = [
        (assume.no_overflow, "--no-overflow"),
        (assume.fast_math, "--fast-math"),
        (assume.isolated_calls, "--isolated-calls"),
    ];
    flags
        .into_iter()
        .filter_map(|(is_set, flag)| is_set.then_some(flag))
}

/// Why the search compared nothing.
fn why_nothing_compared(tally: &Tally, effort: &Effort) -> String {
    if tally.inputs == 0 {
        "no input was tried, and there is no proof".into()
    } else if tally.trapped == tally.inputs {
        "BEFORE traps on every input that was tried".into()
    } else if tally.overflow > 0 {
        "no input that was tried keeps --no-overflow and lets both programs end".into()
    } else if tally.rounding > 0 {
        "the results are too far apart to agree, and depend too much on rounding to differ".into()
    } else if tally.agreed > 0 {
        "BEFORE showed nothing on any input that was tried".into()
    } else {
        format!(
            "on no input that was tried did both programs end within {} steps (--max-steps)",
            effort.max_steps
        )
    }
}

fn quoted(word: &str) -> String {
    match word
        .chars()
        .all(|c| c.is_alphanumeric() || "_,.".contains(c))
    {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

fn why_no_proof(obstacle: &Obstacle, effort: &Effort) -> String {
    match obstacle {
        Obstacle::NotAsked => "none was asked for (--timeout 0)".into(),
        Obstacle::Solver(message) => message.clone(),
        Obstacle::NoFormula => {
            format!(
                "the paths could not be followed in {} s (--timeout)",
                effort.timeout.as_secs_f64()
            )
        }
        Obstacle::Timeout => format!(
            "Z3 found no answer in {} s (--timeout)",
            effort.timeout.as_secs_f64()
        ),
        Obstacle::Vacuous => {
            "on every input BEFORE traps or shows nothing, or an assumption fails".into()
        }
        Obstacle::Gap(gap, clean) => {
            let cause = match gap {
                Gap::Loop => "a loop may go round more often than it is followed (--rounds)",
                Gap::Recursion => "a recursion may go deeper than it is followed (--rounds)",
                Gap::Size => return "a run is too long to follow".into(),
                Gap::Addresses => {
                    return "a result may depend on where objects lie in memory".into();
                }
                Gap::Row => return "the address of a cell with several subscripts is taken".into(),
                Gap::HandedPointer => {
                    return "a result may depend on the addresses that missing code keeps or hands back".into();
                }
            };
            let proved = clean.map(|rounds| {
                format!(
                    "; runs of up to {} are proved equal",
                    count_of(rounds.into(), "round")
                )
            });
            format!("{cause}{}", proved.unwrap_or_default())
        }
        Obstacle::Unconfirmed { callees: true, .. } => {
            "they may differ in what missing code reads, changes or returns, but no run shows it"
                .into()
        }
        Obstacle::Unconfirmed { operators, .. } if !operators.is_empty() => {
            format!("Z3 is told too little about {}", list(operators))
        }
        Obstacle::Unconfirmed { .. } => {
            "Z3 sees a difference that running the programs does not show".into()
        }
    }
}

fn count_of(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Names, but not hundreds.
fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = names
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.len().saturating_sub(SHOWN) {
        0 | 1 => names.join(", "),
        more => format!("{} and {more} more", names[..SHOWN].join(", ")),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Proved => "proved",
            Verdict::NoDifferenceFound => "no difference found",
            Verdict::Different => "different",
            Verdict::NoVerdict => "no verdict",
        };
        write!(
            f,
            "{verdict}{} {}",
            if self.summary.starts_with("but") {
                ","
            } else {
                ":"
            },
            self.summary
        )?;
        let mut row = |label: &str, text: &str| write!(f, "\n  {label:<11} {text}");
        if let Some(shown) = &self.difference {
            row("input", &shown.input)?;
            row("BEFORE", &shown.before)?;
            row("AFTER", &shown.after)?;
            row("to see it", &shown.command)?;
        }
        if let Some(reason) = &self.why_no_proof {
            let Tally {
                inputs,
                agreed,
                trapped,
                overflow,
                rounding,
                stopped,
            } = self.tried;
            let parts = [
                (agreed, "agree"),
                (trapped, "make BEFORE trap"),
                (overflow, "differ by overflow"),
                (rounding, "differ by rounding"),
                (stopped, "reach a limit"),
            ];
            let parts: Vec<_> = parts
                .iter()
                .filter(|part| part.0 > 0)
                .map(|(count, how)| format!("{count} {how}"))
                .collect();
            if inputs > 0 {
                row(
                    "tried",
                    &format!("{}: {}", count_of(inputs, "input"), parts.join(", ")),
                )?;
            }
            row("no proof", reason)?;
        }
        self.notes.iter().try_for_each(|note| row("note", note))?;
        let flags: Vec<_> = flags_of(self.assume).collect();
        if !flags.is_empty() {
            row("assuming", &flags.join(" "))?;
        }
        if !self.live_out.is_empty() {
            row("live-out", &list(&self.live_out))?;
        }
        row(
            "statements",
            &format!("{} -> {}", self.before.statements, self.after.statements),
        )?;
        match self.before.steps.zip(self.after.steps) {
            Some((before, after)) => row("steps", &format!("{before} -> {after}")),
            None => Ok(()),
        }
    }
}
