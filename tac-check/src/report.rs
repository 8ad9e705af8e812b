//! The verdict and its grounds, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::Serialize;
use tac_ir::{Assumptions, Name};

use crate::pair::{AFTER, BEFORE, Pair};
use crate::search::{Search, Tally};
use crate::words::{count_of, flags_of, list};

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
    pub(crate) verdict: Verdict,
    /// The rest of the first line.
    pub(crate) summary: String,
    pub(crate) difference: Option<Counterexample>,
    pub(crate) why_no_proof: Option<String>,
    /// The program that ran to the limit on an input on which the other ended.
    pub(crate) never_ends: Option<&'static str>,
    pub(crate) notes: Vec<String>,
    assume: Assumptions,
    live_out: Vec<Name>,
    tried: Tally,
    pub(crate) before: Size,
    pub(crate) after: Size,
    #[serde(skip)]
    compared_all_that_runs: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Size {
    statements: usize,
    /// On the input that shows a difference, or else the mean over the ordinary inputs on which both programs ended.
    pub steps: Option<f64>,
}

/// A difference. Values are strings, as JSON's numbers cannot hold them all.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Counterexample {
    pub kind: &'static str,
    pub set: BTreeMap<String, String>,
    pub values: Vec<String>,
    /// What missing code does, by keys such as `next#1:return`.
    pub effects: BTreeMap<String, String>,
    pub before: String,
    pub after: String,
    pub command: String,
    pub only_by: Vec<&'static str>,
    /// The whole input, in words.
    #[serde(skip)]
    pub input: String,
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
        match self.never_ends {
            Some(_) => self.notes.first().map(String::as_str),
            None => None,
        }
    }

    /// A report with what every verdict has.
    pub(crate) fn new(verdict: Verdict, summary: String, pair: &Pair, search: &Search) -> Self {
        let mut notes = Vec::new();
        if !pair.pointers.is_empty() {
            notes.push(format!(
                "{} may start as any address; `{}` stands for what the listings do not name",
                list(&pair.pointers),
                pair.outside
            ));
        }
        Self {
            verdict,
            summary,
            difference: None,
            why_no_proof: None,
            never_ends: None,
            notes,
            assume: pair.assume,
            live_out: pair.live_out().iter().cloned().collect(),
            tried: search.tally.clone(),
            before: Size::of(pair, search, BEFORE),
            after: Size::of(pair, search, AFTER),
            compared_all_that_runs: verdict != Verdict::NoVerdict,
        }
    }
}

impl Size {
    fn of(pair: &Pair, search: &Search, side: usize) -> Self {
        let procs = &pair.programs[side].procs;
        let statements = procs.iter().map(|proc| proc.code.len()).sum();
        if search.steps.is_empty() {
            return Self {
                statements,
                steps: None,
            };
        }
        let total: u64 = search.steps.iter().map(|steps| steps[side]).sum();
        let mean_in_tenths = (total as f64 * 10.0 / search.steps.len() as f64).round();
        Self {
            statements,
            steps: Some(mean_in_tenths / 10.0),
        }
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
        let separator = if self.summary.starts_with("but") {
            ","
        } else {
            ":"
        };
        write!(f, "{verdict}{separator} {}", self.summary)?;

        let mut row = |label: &str, text: &str| write!(f, "\n  {label:<11} {text}");
        if let Some(difference) = &self.difference {
            row("input", &difference.input)?;
            row("BEFORE", &difference.before)?;
            row("AFTER", &difference.after)?;
            row("to see it", &difference.command)?;
        }
        if let Some(reason) = &self.why_no_proof {
            if self.tried.inputs > 0 {
                row("tried", &describe_tally(&self.tried))?;
            }
            row("no proof", reason)?;
        }
        for note in &self.notes {
            row("note", note)?;
        }
        let flags = flags_of(self.assume);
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
        if let (Some(before), Some(after)) = (self.before.steps, self.after.steps) {
            row("steps", &format!("{before} -> {after}"))?;
        }
        Ok(())
    }
}

/// Such as `20 inputs: 18 agree, 2 make BEFORE trap`.
fn describe_tally(tally: &Tally) -> String {
    let mut parts = Vec::new();
    for (count, how) in [
        (tally.agreed, "agree"),
        (tally.trapped, "make BEFORE trap"),
        (tally.overflow, "differ by overflow"),
        (tally.rounding, "differ by rounding"),
        (tally.stopped, "reach a limit"),
    ] {
        if count > 0 {
            parts.push(format!("{count} {how}"));
        }
    }
    format!("{}: {}", count_of(tally.inputs, "input"), parts.join(", "))
}
