//! The table of readers, and the choice among them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tac_ir::{Notation, Program};

use crate::text::{mnemonics, rows};
use crate::{Diagnostics, Settings, Source, bril, dot, nju, text};

/// Each notation's name after `--from`, and whether a text is in it. The first that recognises a text reads it, so the
/// most distinctive come first. Each looks at a bounded number of lines, as every file pays for it.
type Recogniser = fn(&Source, &Settings) -> bool;
const READERS: &[(&str, Notation, Recogniser)] = &[
    ("dot", Notation::Dot, dot::recognises),
    ("bril-json", Notation::BrilJson, bril::json::recognises),
    ("bril", Notation::Bril, bril::text::recognises),
    ("nju", Notation::Nju, nju::recognises),
    ("machine", Notation::Machine, mnemonics::recognises),
    ("triples", Notation::Triples, |source, settings| {
        rows::recognise(source, settings) == Some(Notation::Triples)
    }),
    ("quads", Notation::Quads, |source, settings| {
        rows::recognise(source, settings).is_some()
    }),
    ("tac", Notation::Tac, |_, _| true),
];

fn named(name: &str) -> Option<Notation> {
    READERS
        .iter()
        .find(|reader| reader.0 == name)
        .map(|reader| reader.1)
}

/// The values of `--from`.
pub(crate) fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(READERS.iter().rev().map(|reader| reader.0))
        .map(|name| named(&name).unwrap_or_default())
}

/// The notation that the user names, or that a comment such as `// notation: quads` does, or that the text looks like.
pub(crate) fn notation(source: &Source, settings: &Settings) -> Notation {
    let recognised = || {
        READERS
            .iter()
            .find(|reader| reader.2(source, settings))
            .map(|reader| reader.1)
    };
    settings
        .from
        .or_else(|| source.directives("notation").find_map(named))
        .or_else(recognised)
        .unwrap_or_default()
}

/// After an error the program is thrown away. Otherwise the caller settles each statement's type, and verifies it.
pub(crate) fn read<'a>(
    source: &'a Source<'a>,
    settings: &Settings,
    diagnostics: &mut Diagnostics<'a>,
) -> Program {
    match notation(source, settings) {
        Notation::BrilJson => bril::json::read(source, settings, diagnostics),
        Notation::Bril => bril::text::read(source, settings, diagnostics),
        Notation::Nju => nju::read(source, settings, diagnostics),
        Notation::Dot => dot::read(source, settings, diagnostics),
        notation => text::read(source, notation, settings, diagnostics),
    }
}
