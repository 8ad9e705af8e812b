//! A worked solution: the program as it was given, what each pass did to it and why, and the result.
//!
//! `margin` lists a program with the line that each statement came from, and `diff` compares two such lists.

mod diff;
mod margin;

use rustc_hash::FxHashSet;
use tac_blocks::Cfg;
use tac_dot::Picture;
use tac_ir::{Fault, Header, Layout, Note, Program, Step};

use self::margin::{Margin, Row};
use crate::document::{Cell, Document, counted};
use crate::writers::{Format, listing_in};

pub(crate) fn add(
    document: &mut Document,
    program: &Program,
    format: Option<Format>,
) -> Result<(), Fault> {
    let Some((Step { program: given, .. }, steps)) = program.steps.split_first() else {
        return Ok(());
    };
    let margin = Margin::new(given);
    let mut rows = margin::rows(given);
    document.heading(1, "The program");
    match margin.has_own_numbers() {
        true => document.listing(listing_in(given, None)?),
        false => document.code(rows.iter().map(|row| margin.line(row)).collect()),
    }
    document.paragraph(assumptions(&program.header));
    document.picture("The flow graph as given", given, Picture::Cfg, None)?;

    document.heading(1, "The steps");
    let labels = if margin.has_own_numbers() {
        " Jumps go to labels, since statements come and go."
    } else {
        ""
    };
    document.paragraph(match steps {
        [] => "No pass found anything to change.".into(),
        _ => format!(
            "A statement keeps the line number that it has above, and a new one takes that of its source.{labels}"
        ),
    });
    for (index, (before, step)) in program.steps.iter().zip(steps).enumerate() {
        document.heading(2, format!("Step {}: `{}`", index + 1, step.pass));
        if !step.summary.is_empty() {
            document.paragraph(format!("{}.", step.summary));
        }
        let before_rows = std::mem::replace(&mut rows, margin::rows(&step.program));
        let changes = step.notes.iter().filter(|note| !note.held_back);
        let (lines, unplaced) = diff::lines(&before_rows, &rows, changes, &margin);
        document.code(lines);
        unplaced
            .into_iter()
            .for_each(|note| document.paragraph(margin.renumber(&note.to_string())));
        // The last graph stands with the result.
        if index + 1 < steps.len() && edges(&before.program) != edges(&step.program) {
            let caption = format!("The flow graph after step {}", index + 1);
            document.picture(caption, &with_labels(&step.program), Picture::Cfg, None)?;
        }
    }

    if !steps.is_empty() {
        document.heading(1, "The result");
        document.listing(listing_in(program, format)?);
        add_summary(document, given, steps);
        if !crate::tables::are_carried(program) {
            document.picture("The flow graph of the result", program, Picture::Cfg, None)?;
        }
    }
    add_near_misses(document, program, &rows, &margin);
    Ok(())
}

fn assumptions(header: &Header) -> String {
    let assumed = [
        (
            header.assume.no_overflow,
            " Integers are assumed never to overflow.",
        ),
        (
            header.assume.fast_math,
            " Floats are assumed to behave as real numbers.",
        ),
        (
            header.assume.isolated_calls,
            " Code that is not in the listing is assumed to touch only what it is given.",
        ),
        (
            header.assume.layout == Layout::Column,
            " Arrays lie in memory column by column.",
        ),
    ];
    header.observed()
        + &assumed
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, words)| *words)
            .collect::<String>()
}

fn add_summary(document: &mut Document, given: &Program, steps: &[Step]) {
    let size = |program: &Program| program.procs.iter().map(|proc| proc.code.len()).sum();
    let row = |(index, step): (usize, &Step)| {
        let changes = step.notes.iter().filter(|note| !note.held_back).count();
        vec![
            Cell::count(index + 1),
            Cell::code(&step.pass),
            Cell::count(changes),
            Cell::count(size(&step.program)),
        ]
    };
    let result = steps.last().map_or(given, |step| &step.program);
    document.paragraph(format!(
        "It has {}, where the given program had {}.",
        counted(size(result), "statement"),
        size(given)
    ));
    document.table(
        &["Step", "Pass", "Changes", "Statements after it"],
        steps.iter().enumerate().map(row),
    );
}

/// The near misses whose statements are still there at the end, each with the last reason that its pass gave.
fn add_near_misses(document: &mut Document, program: &Program, result: &[Row], margin: &Margin) {
    let standing: FxHashSet<_> = result.iter().map(Row::key).collect();
    let stands = |note: &&Note| {
        note.before
            .iter()
            .all(|text| standing.contains(&(&*note.proc, note.line, text.as_str())))
    };
    let mut seen = FxHashSet::default();
    let notes = program
        .steps
        .iter()
        .flat_map(|step| &step.notes)
        .rev()
        .filter(|note| note.held_back)
        .filter(stands);
    let mut notes: Vec<_> = notes
        .filter(|note| seen.insert((&note.pass, note.line, &note.before)))
        .collect();
    notes.reverse();
    notes.sort_by_key(|note| note.line);
    let row = |note: &&Note| {
        let line = margin.number(note.line).map_or(Cell::Empty, Cell::Number);
        vec![
            line,
            Cell::code(note.before.join("; ")),
            Cell::code(&note.pass),
            Cell::Prose(margin.renumber(&note.reason)),
        ]
    };
    if !notes.is_empty() {
        document.heading(1, "What stays, and why");
        document.table(
            &["Line", "Statement", "Pass", "What holds it back"],
            notes.iter().map(row),
        );
    }
}

fn edges(program: &Program) -> Vec<Vec<(tac_blocks::Block, tac_blocks::Block)>> {
    program
        .procs
        .iter()
        .map(|proc| Cfg::new(proc).edges().collect())
        .collect()
}

/// A copy to draw. The numbers that a listing has halfway would be taken for those in the margin.
fn with_labels(program: &Program) -> Program {
    let mut copy = program.clone();
    copy.procs
        .iter_mut()
        .flat_map(|proc| &mut proc.code)
        .for_each(|stmt| stmt.number = None);
    copy
}
