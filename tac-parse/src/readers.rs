//! Picks the reader for a text, and runs it.

use std::borrow::Cow;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tac_ir::{Notation, Program};

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::settings::Settings;
use crate::source::Source;
use crate::text::{mnemonics, table};
use crate::{bril, dot, infer, lower, nju, text};

/// What came of reading a listing.
#[derive(Debug)]
pub struct Reading<'a> {
    /// The program, unless there are errors.
    pub program: Option<Program>,
    /// The errors if there are any, and else the warnings, in the order of the listing.
    pub diagnostics: Vec<Diagnostic>,
    /// The text that the spans refer to: the listing, line for line, with pasted signs such as `≤` in ASCII.
    pub text: Cow<'a, str>,
}

/// Reads a listing in any notation.
pub fn read<'a>(text: &'a str, settings: &Settings) -> Reading<'a> {
    // The IR itself passes through, so that a script need not know whether a file has been parsed.
    if settings.from.is_none() && tac_ir::json::is_ir(text) {
        return read_ir(text);
    }
    let source = Source::new(text);
    let mut diagnostics = Diagnostics::new(&source);
    let mut program = match notation(&source, settings) {
        Notation::BrilJson => bril::json::read(&source, &mut diagnostics),
        Notation::Bril => bril::text::read(&source, &mut diagnostics),
        Notation::Nju => nju::read(&source, &mut diagnostics),
        Notation::Dot => dot::read(&source, &mut diagnostics),
        notation => read_in_stages(&source, notation, settings, &mut diagnostics),
    };
    if !diagnostics.has_errors() {
        for proc in &mut program.procs {
            proc.infer_types();
        }
        if let Err(fault) = tac_ir::verify(&program) {
            diagnostics.fault(fault);
        }
    }
    Reading {
        program: (!diagnostics.has_errors()).then_some(program),
        diagnostics: diagnostics.finish(),
        text: source.into_text(),
    }
}

/// Statements, quadruples, triples and machine code. A stage runs only if those before it found no error.
fn read_in_stages<'a>(
    source: &'a Source<'a>,
    notation: Notation,
    settings: &Settings,
    diagnostics: &mut Diagnostics<'a>,
) -> Program {
    let listing = text::read(source, notation, settings, diagnostics);
    if diagnostics.has_errors() {
        return Program::default();
    }

    let mut lowered = lower::lower(listing, notation, source, settings, diagnostics);
    if diagnostics.has_errors() {
        return Program::default();
    }

    infer::apply(&mut lowered.program, &lowered.stated, source, diagnostics);
    lowered.reword_generated_tests();
    lowered.program
}

fn read_ir(text: &str) -> Reading<'_> {
    let mut reading = Reading {
        program: None,
        diagnostics: Vec::new(),
        text: text.into(),
    };
    match tac_ir::json::read(text) {
        Ok(program) => reading.program = Some(program),
        Err(fault) => reading.diagnostics.push(Diagnostic::of_fault(fault)),
    }
    reading
}

type Recogniser = fn(&Source, &Settings) -> bool;

/// Each notation's name after `--from`, and whether a text is in it. The first that recognises a text reads it, so the
/// most distinctive come first. Each looks at a bounded number of lines, as every file pays for it.
const READERS: &[(&str, Notation, Recogniser)] = &[
    ("dot", Notation::Dot, dot::recognises),
    ("bril-json", Notation::BrilJson, bril::json::recognises),
    ("bril", Notation::Bril, bril::text::recognises),
    ("nju", Notation::Nju, nju::recognises),
    ("machine", Notation::Machine, mnemonics::recognises),
    ("triples", Notation::Triples, |source, settings| {
        table::recognise(source, settings) == Some(Notation::Triples)
    }),
    ("quads", Notation::Quads, |source, settings| {
        table::recognise(source, settings).is_some()
    }),
    ("tac", Notation::Tac, |_, _| true),
];

fn named(name: &str) -> Option<Notation> {
    let (_, notation, _) = READERS.iter().find(|(known, ..)| *known == name)?;
    Some(*notation)
}

/// The values of `--from`.
pub(crate) fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(READERS.iter().rev().map(|reader| reader.0))
        .map(|name| named(&name).unwrap_or_default())
}

/// The notation that the user names, or that a comment such as `// notation: quads` does, or that the text looks like.
pub(crate) fn notation(source: &Source, settings: &Settings) -> Notation {
    if let Some(notation) = settings.from {
        return notation;
    }
    if let Some(notation) = source.directives("notation").find_map(named) {
        return notation;
    }
    for &(_, notation, recognises) in READERS {
        if recognises(source, settings) {
            return notation;
        }
    }
    Notation::Tac
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Level;

    #[test]
    fn an_error_has_its_place_as_data() {
        let reading = read("x = a × b\ngotoo L1\n", &Settings::default());
        assert!(reading.program.is_none());
        let [error] = &reading.diagnostics[..] else {
            panic!("{:?}", reading.diagnostics)
        };
        assert_eq!((error.level, error.line), (Level::Error, Some(2)));
        assert_eq!(&reading.text[error.span.clone().unwrap()], "gotoo");
        assert_eq!(error.help.as_deref(), Some("did you mean `goto`?"));
    }

    #[test]
    fn a_warning_comes_with_the_program() {
        let reading = read("x = 1\ngoto done\n", &Settings::default());
        assert!(reading.program.is_some());
        let [warning] = &reading.diagnostics[..] else {
            panic!("{:?}", reading.diagnostics)
        };
        assert_eq!((warning.level, warning.line), (Level::Warning, Some(2)));
    }

    #[test]
    fn a_fault_keeps_its_line() {
        let source = Source::new("x = 1\n  y = 2\n");
        let mut diagnostics = Diagnostics::new(&source);
        diagnostics.fault(tac_ir::Fault::at(2, "wrong"));
        let error = &diagnostics.finish()[0];
        assert_eq!(error.to_string(), "line 2: wrong");
        assert_eq!(error.span, Some(8..13));
    }
}
