//! The table of readers, and the choice among them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tac_ir::{Notation, Program};

use crate::{Diagnostics, Settings, Source};

struct Reader {
    /// Its name after `--from`.
    name: &'static str,
    notation: Notation,
    /// Whether a text is in this notation. It looks at a bounded number of lines, as every file pays for it.
    recognises: fn(&Source, &Settings) -> bool,
    /// Reads the text, and sets the header's notation and dialect. After an error the program is thrown away; otherwise
    /// the caller settles each statement's type and verifies it.
    read: fn(&Source, &Settings, &mut Diagnostics) -> Program,
}

/// The first that recognises a text reads it, so the most distinctive notations come first.
#[rustfmt::skip]
const READERS: &[Reader] = &[
    Reader { name: "bril-json", notation: Notation::BrilJson, recognises: crate::bril::json::recognises, read: crate::bril::json::read },

    Reader { name: "bril", notation: Notation::Bril, recognises: crate::bril::text::recognises, read: crate::bril::text::read },

    Reader { name: "nju", notation: Notation::Nju, recognises: crate::nju::recognises, read: crate::nju::read },

    // dot, triples, quads

    // machine

    Reader { name: "tac", notation: Notation::Tac, recognises: |_, _| true, read: crate::text::read },
];

/// The values of `--from`.
pub(crate) fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    let notation = |name: String| READERS.iter().find(|reader| reader.name == name).map(|reader| reader.notation);
    PossibleValuesParser::new(READERS.iter().rev().map(|reader| reader.name))
        .map(move |name| notation(name).unwrap_or_default())
}

pub(crate) fn read(source: &Source, settings: &Settings, diagnostics: &mut Diagnostics) -> Program {
    let chosen = READERS.iter().find(|reader| match settings.from {
        Some(notation) => reader.notation == notation,
        None => (reader.recognises)(source, settings),
    });
    chosen.or(READERS.last()).map(|reader| (reader.read)(source, settings, diagnostics)).unwrap_or_default()
}
