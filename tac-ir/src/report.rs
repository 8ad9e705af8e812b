//! What passes say about their work: the notes that `--explain` prints, and the steps that `--steps` records.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{Header, Name, Proc, Program};

/// One change that a pass made, or one that it nearly made.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The pass, once a [`Journal`] has taken the note.
    pub pass: Name,
    /// The procedure.
    pub proc: Name,
    /// The source line that it is about, or 0.
    pub line: u32,
    /// The statements that went, or that stayed in a near miss.
    pub before: Vec<String>,
    /// The statements that came.
    pub after: Vec<String>,
    /// Why.
    pub reason: String,
    /// Whether it is a near miss, and `reason` is what blocked it.
    pub held_back: bool,
}

impl Note {
    /// A note that shows no statements.
    pub fn new(proc: &Proc, line: u32, reason: String) -> Self {
        Self {
            pass: Name::default(),
            proc: proc.name.clone(),
            line,
            before: Vec::new(),
            after: Vec::new(),
            reason,
            held_back: false,
        }
    }
}

/// Lists statements, but not all those of a copied loop.
fn brief(statements: &[String]) -> String {
    const SHOWN: usize = 4;
    match statements.len().saturating_sub(SHOWN) {
        0 | 1 => statements.join("; "),
        more => format!("{}; and {more} more", statements[..SHOWN].join("; ")),
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}: ", self.proc)?,
            line => write!(f, "line {line}: ")?,
        }
        let (before, after) = (brief(&self.before), brief(&self.after));
        match (before.is_empty(), after.is_empty()) {
            (true, true) => return f.write_str(&self.reason),
            _ if self.held_back => write!(f, "kept {before}")?,
            (false, true) => write!(f, "removed {before}")?,
            (true, false) => write!(f, "added {after}")?,
            _ if before == after => write!(f, "moved {before}")?,
            _ => write!(f, "{before}  =>  {after}")?,
        }
        write!(f, "  ({})", self.reason)
    }
}

/// The program after a pass. The first step of a record is the program as it was given, under the name `original`.
#[derive(Clone, Debug)]
pub struct Step {
    /// The pass.
    pub pass: Name,
    /// What the pass is for, in a line.
    pub summary: String,
    /// What it did and where it held back, and the near misses of the passes after it that changed nothing.
    pub notes: Vec<Note>,
    /// The program that it left, which has no steps of its own.
    pub program: Program,
}

/// The record that `--explain` and `--steps` keep.
#[derive(Debug, Default)]
pub struct Journal {
    /// Whether to say what changed and why, and what nearly did.
    pub explain: bool,
    /// Whether to record the program after each pass.
    pub steps: bool,
    /// The lines for the user so far.
    pub messages: String,
    record: Vec<Step>,
    near_misses: FxHashSet<Note>,
}

impl Journal {
    /// An empty journal.
    pub fn new(explain: bool, steps: bool) -> Self {
        Self {
            explain,
            steps,
            ..Self::default()
        }
    }

    /// Adds a line for the user.
    pub fn say(&mut self, line: impl fmt::Display) {
        self.messages += &format!("{line}\n");
    }

    /// Whether passes have to give their reasons.
    pub fn wants_notes(&self) -> bool {
        self.explain || self.steps
    }

    /// Starts on a program that is about to change, which loses its annotations. An earlier filter's record goes on.
    pub fn open(&mut self, program: &mut Program) {
        for proc in &mut program.procs {
            proc.annotations = Default::default();
        }
        self.record = std::mem::take(&mut program.steps);
        if self.steps && self.record.is_empty() {
            self.record.push(Step {
                pass: "original".into(),
                summary: String::new(),
                notes: Vec::new(),
                program: program.clone(),
            });
        }
        if self.explain {
            self.say(program.header.observed());
        }
    }

    /// Takes the notes of a pass that has run. `result` gives the program that it left, if that is needed.
    pub fn record(
        &mut self,
        pass: &str,
        summary: &str,
        mut notes: Vec<Note>,
        result: impl FnOnce() -> Program,
    ) {
        for note in &mut notes {
            note.pass = pass.into();
        }
        // A level runs a pass many times, and it holds back for the same reasons each time.
        notes.retain(|note| !note.held_back || self.near_misses.insert(note.clone()));
        if self.explain {
            for note in &notes {
                self.say(format_args!("{pass}: {note}"));
            }
        }
        if self.steps && notes.iter().any(|note| !note.held_back) {
            self.record.push(Step {
                pass: pass.into(),
                summary: summary.into(),
                notes,
                program: result(),
            });
        } else if let Some(last) = self.record.last_mut() {
            last.notes.extend(notes);
        }
    }

    /// Hands the record to the finished program.
    pub fn close(self, program: &mut Program) {
        if self.steps {
            program.steps = self.record;
        }
    }
}

impl Header {
    /// Says in a sentence what has to be the same at the exit.
    pub fn observed(&self) -> String {
        let names = self
            .live_out
            .iter()
            .map(Name::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        match (names.is_empty(), self.live_out_given) {
            (true, _) => "Nothing is live at the exit, so only the output counts.".into(),
            (false, true) => format!("Live at the exit, as given: `{names}`."),
            (false, false) => format!(
                "Live at the exit, assumed of a fragment: `{names}`. `--live-out` names others."
            ),
        }
    }
}
