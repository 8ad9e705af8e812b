//! The verdict and its grounds, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::Serialize;
use tac_ir::{Assumptions, Name, Value};
use tac_run::Inputs;

use crate::Effort;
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
}

/// A verdict and its grounds. It displays and serializes as `tac-check` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    verdict: Verdict,
    /// The rest of the first line.
    summary: String,
    difference: Option<Shown>,
    why_no_proof: Option<String>,
    /// The program that ran to the limit on an input on which the other soon ended.
    never_ends: Option<&'static str>,
    notes: Vec<String>,
    assume: Assumptions,
    live_out: Vec<Name>,
    tried: Tally,
    before: Size,
    after: Size,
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

    /// What is worth knowing even though no difference was found, such as that one program seems never to end.
    pub fn warning(&self) -> Option<&str> {
        self.never_ends.and(self.notes.first()).map(String::as_str)
    }

    fn new(verdict: Verdict, summary: String, pair: &Pair, search: &Search) -> Self {
        let size = |side: usize| {
            let total: u64 = search.steps.iter().map(|steps| steps[side]).sum();
            let mean =
                (!search.steps.is_empty()).then(|| (total as f64 * 10.0 / search.steps.len() as f64).round() / 10.0);
            Size { statements: pair.programs[side].procs.iter().map(|proc| proc.code.len()).sum(), steps: mean }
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
        }
    }

    pub(crate) fn proved(pair: &Pair, search: &Search) -> Self {
        let unless = if search.tally.trapped > 0 { " on which BEFORE does not trap" } else { "" };
        Self::new(Verdict::Proved, format!("the programs agree on every input{unless}"), pair, search)
    }

    pub(crate) fn undecided(pair: &Pair, search: &Search, obstacle: &Obstacle, effort: &Effort) -> Self {
        let summary = match search.tally.agreed {
            0 => "but on no input did both programs run to their ends and agree".into(),
            _ => "the programs agree where they were tried, but there is no proof".into(),
        };
        let mut report = Self::new(Verdict::NoDifferenceFound, summary, pair, search);
        report.why_no_proof = Some(why_no_proof(obstacle, effort));
        if let Some((inputs, side)) = &search.straggler {
            let (late, early, limit) = (SIDES[*side], SIDES[1 - side], effort.max_steps);
            report.summary = format!("but {late} may never end");
            report.never_ends = Some(["before", "after"][*side]);
            let command = format!("tac-run --max-steps {limit}{}", arguments(pair, inputs));
            report
                .notes
                .insert(0, format!("{late} is still running after {limit} steps where {early} soon ends: {command}"));
        }
        report
    }

    /// `only_by` has the assumptions that would rule out every difference, and whether that is proved.
    pub(crate) fn different(
        pair: &Pair,
        search: &Search,
        inputs: &Inputs,
        trial: Trial,
        (only_by, is_proved): (&[Excuse], bool),
    ) -> Self {
        let Difference { site, results: [before, after] } = trial.difference.expect("runs are repeatable");
        let mut report = Self::new(Verdict::Different, site.to_string(), pair, search);
        [report.before.steps, report.after.steps] = trial.outcomes.map(|outcome| Some(outcome.steps as f64));
        let (kind, shows_state) = match site {
            Site::Line(_) => ("output", false),
            Site::Trap => ("trap", false),
            Site::Exit => ("exit", true),
            Site::Final(_) => ("state", true),
        };
        let mut command = String::from(if shows_state { "tac-run --state" } else { "tac-run" });
        if kind == "state" && pair.changes_live_out {
            command += &format!(" --live-out {}", quoted(&report.live_out.join(",")));
        }
        command += &arguments(pair, inputs);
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
            let cause = causes.join(" and ").replace("rounding", "rounding (or NaN, the infinities and -0.0)");
            report.notes.insert(0, format!("the programs {how} only by {cause}: with {} {then}", flags.join(" ")));
        }
        report.notes.extend(hints(pair, &site));
        let (values, set) =
            (values(pair, inputs), inputs.set.iter().map(|(place, datum)| (place.to_string(), datum.to_string())));
        let mut parts: Vec<_> = set.clone().map(|(place, datum)| format!("{place} = {datum}")).collect();
        parts.extend((!values.is_empty()).then(|| format!("the values {}", values.join(" "))));
        let rest = if parts.is_empty() { "everything starts at 0" } else { "all else 0" };
        parts.extend((!pair.globals.is_empty() && (parts.is_empty() || !inputs.set.is_empty())).then(|| rest.into()));
        let input = if parts.is_empty() { "none".into() } else { parts.join(", ") };
        report.difference =
            Some(Shown { kind, set: set.collect(), values, before, after, command, only_by: causes, input });
        report
    }
}

fn values(pair: &Pair, inputs: &Inputs) -> Vec<String> {
    let main = pair.programs[0].main().expect("it can be run");
    let mut types = main.params.iter().map(|&param| main.vars[param].ty);
    let shown = inputs.values.iter().map(|&value| match types.next().and_then(|ty| Value::constant(value, ty)) {
        Some(tac_ir::Operand::Char(character)) => quoted(&character.to_string()),
        Some(tac_ir::Operand::Bool(truth)) => truth.to_string(),
        _ => datum(value).to_string(),
    });
    shown.collect()
}

/// The options that give `tac-run` this input, each after a space.
fn arguments(pair: &Pair, inputs: &Inputs) -> String {
    let (settings, values) = (Inputs { set: inputs.set.clone(), values: Vec::new() }.arguments(), values(pair, inputs));
    if values.is_empty() { settings } else { format!("{settings} -- {}", values.join(" ")) }
}

fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "_,.".contains(c)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

fn why_no_proof(obstacle: &Obstacle, effort: &Effort) -> String {
    match obstacle {
        Obstacle::NotAsked => "none was asked for (--timeout 0)".into(),
        Obstacle::NoSolver(message) => message.clone(),
        Obstacle::Timeout => format!("Z3 found no answer in {} s (--timeout)", effort.timeout.as_secs_f64()),
        Obstacle::Vacuous => "on every input BEFORE traps, or an assumption fails".into(),
        Obstacle::Gap(gap, clean) => {
            let cause = match gap {
                Gap::Loop => "a loop may go round more often than it is followed (--rounds)",
                Gap::Recursion => "a recursion may go deeper than it is followed (--rounds)",
                Gap::Size => return "a run is too long to follow".into(),
                Gap::Addresses => return "a result may depend on where objects lie in memory".into(),
                Gap::Row => return "the address of a cell with several subscripts is taken".into(),
                Gap::HandedPointer => return "an undefined procedure is handed memory that holds addresses".into(),
            };
            let proved =
                clean.map(|rounds| format!("; runs of up to {} are proved equal", count_of(rounds.into(), "round")));
            format!("{cause}{}", proved.unwrap_or_default())
        }
        Obstacle::Unconfirmed { callees: true, .. } => {
            "they may differ if an undefined procedure returns anything but 0, or uses the memory that it is handed"
                .into()
        }
        Obstacle::Unconfirmed { operators, .. } if !operators.is_empty() => {
            format!("Z3 is told too little about {}", list(operators))
        }
        Obstacle::Unconfirmed { .. } => "Z3 sees a difference that running the programs does not show".into(),
    }
}

fn count_of(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Names, but not hundreds.
fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<_> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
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
        };
        write!(f, "{verdict}{} {}", if self.summary.starts_with("but") { "," } else { ":" }, self.summary)?;
        let mut row = |label: &str, text: &str| write!(f, "\n  {label:<11} {text}");
        if let Some(shown) = &self.difference {
            row("input", &shown.input)?;
            row("BEFORE", &shown.before)?;
            row("AFTER", &shown.after)?;
            row("to see it", &shown.command)?;
        }
        if let Some(reason) = &self.why_no_proof {
            let Tally { inputs, agreed, trapped, overflow, rounding, stopped } = self.tried;
            let parts = [
                (agreed, "agree"),
                (trapped, "make BEFORE trap"),
                (overflow, "differ by overflow"),
                (rounding, "differ by rounding"),
                (stopped, "reach a limit"),
            ];
            let parts: Vec<_> =
                parts.iter().filter(|part| part.0 > 0).map(|(count, how)| format!("{count} {how}")).collect();
            if inputs > 0 {
                row("tried", &format!("{}: {}", count_of(inputs, "input"), parts.join(", ")))?;
            }
            row("no proof", reason)?;
        }
        self.notes.iter().try_for_each(|note| row("note", note))?;
        let flags = [(self.assume.no_overflow, "--no-overflow"), (self.assume.fast_math, "--fast-math")];
        let flags: Vec<_> = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        if !flags.is_empty() {
            row("assuming", &flags.join(" "))?;
        }
        if !self.live_out.is_empty() {
            row("live-out", &list(&self.live_out))?;
        }
        row("statements", &format!("{} -> {}", self.before.statements, self.after.statements))?;
        match self.before.steps.zip(self.after.steps) {
            Some((before, after)) => row("steps", &format!("{before} -> {after}")),
            None => Ok(()),
        }
    }
}
