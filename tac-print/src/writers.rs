//! The table of writers: one for each value of `--to`.

use clap::ValueEnum;
use tac_ir::{Fault, Notation, Program};

use crate::document::{Document, html, markdown, text};
use crate::{export, listing, solution, tables};

/// What `tac-print` can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The core notation, with labels
    Tac,
    /// Numbered statements
    Numbered,
    /// Quadruples
    Quads,
    /// Triples
    Triples,
    /// Machine instructions
    Machine,
    /// The Nanjing University IR
    Nju,
    /// Bril text
    Bril,
    /// Bril JSON
    BrilJson,
    /// The listing, tables and steps as Markdown
    Markdown,
    /// The same as one self-contained page, with pictures
    Html,
}

impl Format {
    fn notation(self) -> Option<Notation> {
        Some(match self {
            Self::Tac => Notation::Tac,
            Self::Numbered => Notation::Numbered,
            Self::Quads => Notation::Quads,
            Self::Triples => Notation::Triples,
            Self::Machine => Notation::Machine,
            Self::Nju => Notation::Nju,
            Self::Bril => Notation::Bril,
            Self::BrilJson => Notation::BrilJson,
            Self::Markdown | Self::Html => return None,
        })
    }
}

/// The text of a program. The textbook's notations are followed by any tables and steps that it carries.
///
/// Without a format it is written in the notation that was read.
pub fn write(program: &Program, format: Option<Format>) -> Result<String, Fault> {
    write_in(program, format, false)
}

/// As [`write()`], but in colour if that is wanted.
pub(crate) fn write_in(
    program: &Program,
    format: Option<Format>,
    in_colour: bool,
) -> Result<String, Fault> {
    let has_report = tables::are_carried(program) || !program.steps.is_empty();
    match format {
        Some(Format::Markdown) => Ok(markdown::write(&report(program, None, false)?)),
        Some(Format::Html) => Ok(html::write(&report(program, None, true)?)),
        // These are read by other programs, which know nothing of tables.
        Some(Format::Nju | Format::Bril | Format::BrilJson) => listing_in(program, format),
        _ if has_report => Ok(text::write(&report(program, format, false)?, in_colour)),
        _ => listing_in(program, format),
    }
}

fn report(
    program: &Program,
    format: Option<Format>,
    has_pictures: bool,
) -> Result<Document, Fault> {
    let (has_steps, has_tables) = (!program.steps.is_empty(), tables::are_carried(program));
    let mut document = Document::new(
        if has_steps {
            "A worked solution"
        } else {
            "Three-address code"
        },
        has_pictures,
    );
    solution::add(&mut document, program, format)?;
    // The table of leaders lists the statements already, unless another notation is asked for.
    if !has_steps && (!has_tables || format.is_some()) {
        document.listing(listing_in(program, format)?);
    }
    match has_tables {
        true => tables::add(&mut document, program)?,
        false if !has_steps => {
            document.picture("The flow graph", program, tac_dot::Picture::Cfg, None)?
        }
        false => {}
    }
    Ok(document)
}

/// The code alone.
pub(crate) fn listing_in(program: &Program, format: Option<Format>) -> Result<String, Fault> {
    let notation = format
        .and_then(Format::notation)
        .unwrap_or(program.header.notation);
    match (
        notation,
        program.procs.iter().find_map(|proc| proc.graph.as_ref()),
    ) {
        (Notation::Dot, Some(_)) => Ok(program.procs.iter().filter_map(listing::graph).collect()),
        (Notation::Dot, None) => listing::write(program, Notation::Tac),
        (Notation::Nju, _) => export::nju(program),
        (Notation::Bril, _) => export::bril(program),
        (Notation::BrilJson, _) => export::bril_json(program),
        _ => listing::write(program, notation),
    }
}
