//! The table of writers: one for each value of `--to`.

use clap::ValueEnum;
use tac_ir::{Fault, Notation, Program};

use crate::{export, listing};

/// What `tac-print` can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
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

impl From<Notation> for Format {
    fn from(notation: Notation) -> Self {
        match notation {
            Notation::Tac | Notation::Dot => Self::Tac,
            Notation::Numbered => Self::Numbered,
            Notation::Quads => Self::Quads,
            Notation::Triples => Self::Triples,
            Notation::Machine => Self::Machine,
            Notation::Nju => Self::Nju,
            Notation::Bril => Self::Bril,
            Notation::BrilJson => Self::BrilJson,
        }
    }
}

/// The text of a program.
pub fn write(program: &Program, format: Format) -> Result<String, Fault> {
    let unwritten = |name: &str| Err(Fault::Usage(format!("--to {name} has no writer yet")));
    match format {
        Format::Tac => listing::tac(program),
        Format::Numbered => listing::tac(program),
        Format::Quads => unwritten("quads"),
        Format::Triples => unwritten("triples"),

        Format::Machine => unwritten("machine"),

        Format::Nju => export::nju(program),
        Format::Bril => export::bril(program),
        Format::BrilJson => export::bril_json(program),
        Format::Markdown | Format::Html => unwritten("markdown or html"),
    }
}
