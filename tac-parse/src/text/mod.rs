//! The first stage: from text to items. It reads the core notation, and every spelling and structure that people add.
//!
//! `lines` goes through the listing. `tokens` splits a line and `shapes` runs the grammar on it. `statements`, `heads`,
//! `expressions`, `operands` and `declarations` turn the tree into items, and `mistakes` explains a line that has none.
//! They share a `reader`.
//!
//! Quadruples and triples (`fields`, `table`, `rows`) and machine code (`mnemonics`, `instructions`, `addressing`) have
//! a grammar each. It gets the first look at a line, and what it leaves, such as a declaration, is read as a statement.

mod addressing;
mod declarations;
mod equals;
mod expressions;
mod fields;
mod heads;
mod instructions;
mod lines;
mod mistakes;
pub(crate) mod mnemonics;
mod operands;
mod own;
mod reader;
mod rows;
mod shapes;
mod statements;
pub(crate) mod table;
mod titles;
mod tokens;
mod words;

use tac_ir::Notation;

use crate::diagnostics::Diagnostics;
use crate::settings::Settings;
use crate::source::Source;
use crate::syntax::Listing;
use reader::Reader;

pub(crate) use fields::is_blank;
pub(crate) use words::is_name;

/// Reads a listing into items.
pub(crate) fn read<'a>(
    source: &'a Source<'a>,
    notation: Notation,
    settings: &Settings,
    diagnostics: &mut Diagnostics<'a>,
) -> Listing<'a> {
    let mut reader = Reader::new(source, notation, settings, diagnostics);
    reader.lines();
    // A name such as `max` may have been taken for a keyword above its definition.
    if reader.own.may_be_used_before_definition(source) {
        let own = reader.own;
        diagnostics.clear();
        reader = Reader {
            own,
            ..Reader::new(source, notation, settings, diagnostics)
        };
        reader.lines();
    }
    reader.equals.refuse_ambiguous(reader.diagnostics);
    if reader.machine.is_source_first {
        reader.diagnostics.warning(
            "",
            "these instructions are read with the source first, and the destination last",
        );
    }
    reader.listing
}
