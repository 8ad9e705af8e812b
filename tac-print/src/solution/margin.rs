//! The numbers in a solution's margin. A statement's place changes with every step, but its source line does not, so
//! that is what the reasons go by. A listing that numbers its statements lends its own numbers to the lines.

use rustc_hash::FxHashMap;
use tac_ir::{Name, Program, Show};

use crate::document::{Line, map_prose};

/// A line of a listing: a statement, a label, or the head of a procedure.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub proc: Name,
    /// Its source line, or 0.
    pub line: u32,
    pub text: String,
    indent: &'static str,
}

impl Row {
    /// What a note knows a statement by.
    pub(super) fn key(&self) -> (&str, u32, &str) {
        (&self.proc, self.line, &self.text)
    }
}

pub(super) fn rows(program: &Program) -> Vec<Row> {
    let mut rows = Vec::new();
    for proc in &program.procs {
        let show = Show::with_labels(&program.header, proc);
        let mut add = |line, indent, text| {
            rows.push(Row {
                proc: proc.name.clone(),
                line,
                text,
                indent,
            })
        };
        let has_head = !proc.is_main() || !proc.params.is_empty() || proc.line != 0;
        if has_head {
            add(proc.line, "", format!("proc {} {{", show.signature()));
        }
        let mut labels = proc.labels.in_order().into_iter().peekable();
        for at in 0..=proc.code.len() {
            while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
                add(0, "", format!("{}:", show.target(label)));
            }
            if let Some(stmt) = proc.code.get(at) {
                add(stmt.line, "    ", show.stmt(stmt).to_string());
            }
        }
        if has_head {
            add(0, "", "}".into());
        }
    }
    rows
}

/// The listing's own number for each source line, if it has numbers.
pub(super) struct Margin(FxHashMap<u32, u32>);

impl Margin {
    pub(super) fn new(given: &Program) -> Self {
        // The first statement of a line has the number that was written there.
        let statements = given.procs.iter().flat_map(|proc| &proc.code).rev();
        Self(
            statements
                .filter_map(|stmt| Some((stmt.line, stmt.number?)))
                .filter(|&(line, _)| line != 0)
                .collect(),
        )
    }

    pub(super) fn has_own_numbers(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn number(&self, line: u32) -> Option<u64> {
        let number = if self.has_own_numbers() {
            self.0.get(&line).copied()
        } else {
            (line != 0).then_some(line)
        };
        number.map(u64::from)
    }

    pub(super) fn line(&self, row: &Row) -> Line {
        Line::new(
            self.number(row.line),
            format_args!("{}{}", row.indent, row.text),
        )
    }

    /// Makes the `line 7` of a reason agree with the margin.
    pub(super) fn renumber(&self, reason: &str) -> String {
        let renumber = |after: &str| {
            let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = after[..after.len() - rest.len()]
                .parse()
                .ok()
                .and_then(|line| self.number(line));
            number.map_or_else(
                || format!("line {after}"),
                |number| format!("line {number}{rest}"),
            )
        };
        let in_words = |words: &str| {
            let mut pieces = words.split("line ");
            pieces
                .next()
                .map(str::to_owned)
                .into_iter()
                .chain(pieces.map(renumber))
                .collect()
        };
        map_prose(reason, in_words, |code| format!("`{code}`"))
    }
}
