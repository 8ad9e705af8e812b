//! Reads three-address code in the notations that people write.
//!
//! Start at `readers`, which picks a reader for the text whose characters `source` has cleaned. Most notations pass
//! four `stages`:
//!
//! 1. `page` takes away what is not the listing, and rewrites the lines that match `patterns`.
//! 2. `text` reads the lines into the items of `syntax`, with the words of `spellings`, which `lexicon` looks up.
//! 3. `lower` turns the items into statements, and collects the declarations in `stated`. `phis` takes the
//!    statements out of SSA form.
//! 4. `infer` works out what the listing leaves unsaid: scopes, arrays, types and what is live at the exit.
//!
//! Where courses differ, a stage asks `conventions`, which may have the stages run again under another answer.
//!
//! `bril`, `nju` and `dot` have readers of their own. Every reader reports to `diagnostics`, which are plain data.
//! Only the `command` has `render` draw them, with the source line and a caret, and has `explain` show the reading.

mod bril;
mod command;
mod conventions;
mod course;
mod decaf;
mod diagnostics;
mod dot;
mod explain;
mod iloc;
mod infer;
mod layout;
mod lexicon;
mod lower;
mod nju;
mod page;
mod patterns;
mod phis;
mod readers;
mod render;
mod settings;
mod source;
mod spellings;
mod stages;
mod stated;
mod strings;
mod syntax;
mod text;
mod tiger;
mod writing;

use std::sync::{Arc, LazyLock};

use tac_ir::{Fault, Notation, Program};

use crate::lexicon::Spellings;
use source::Source;
use spellings::Class;

pub use command::{Options, run};
pub use conventions::Convention;
pub use diagnostics::{Diagnostic, Level};
pub use infer::{Needed, conversion_of_stored_value, needed};
pub use lexicon::Alias;
pub use lower::misspellings::{MOST_SEARCHES, is_slip_for};
pub use patterns::Pattern;
pub use phis::{is_phi, phi, without_phis};
pub use readers::{Reading, read};
pub use settings::Settings;
pub use writing::conventions_to_state;

/// Reads a listing in any notation. The fault has a line for each error. For warnings and spans, call [`read`].
pub fn parse(text: &str) -> Result<Program, Fault> {
    parse_with(text, &Settings::default())
}

/// As [`parse`], with settings.
pub fn parse_with(text: &str, settings: &Settings) -> Result<Program, Fault> {
    let reading = read(text, settings);
    if let Some(program) = reading.program {
        return Ok(program);
    }
    let errors: Vec<String> = reading
        .diagnostics
        .iter()
        .map(ToString::to_string)
        .collect();
    Err(Fault::Input(errors.join("\n")))
}

/// The notation that [`parse`] would read a text in.
pub fn recognise(text: &str) -> Notation {
    let source = Source::new(text);
    let settings = Settings::default();
    let own = readers::own_notation(&source, &settings);
    own.unwrap_or_else(|| readers::staged_notation(&source, &settings))
}

/// Whether a listing in this notation can have a word as a name.
pub fn is_name(word: &str, notation: Notation) -> bool {
    // In a table, a word such as `nil` stands for an empty field.
    let is_table = matches!(notation, Notation::Quads | Notation::Triples);
    if is_table && text::is_blank(word) {
        return false;
    }
    text::is_name(word)
}

/// Whether a word means something in the table of spellings, as `min` and `goto` do.
pub fn is_keyword(word: &str) -> bool {
    SPELLINGS.get(word).is_some()
}

/// Whether a line with this word in it is a statement rather than a row without commas, as with `goto` and `then`.
pub fn steers_statement(word: &str) -> bool {
    matches!(SPELLINGS.get(word), Some((Class::Goto | Class::Then, _)))
}

/// Whether a name can stand behind a word such as `put` or `length`. In `put end` the second word would close a block.
pub fn can_follow_keyword(name: &str) -> bool {
    let ends_statement = SPELLINGS
        .get(name)
        .is_some_and(|(class, _)| class.ends_statement());
    !ends_statement && !name.starts_with('%')
}

/// The names that stand for 0 in a listing that has a heap or records, unless it makes them variables.
const NULL_WORDS: [&str; 3] = ["null", "NULL", "nullptr"];

static SPELLINGS: LazyLock<Arc<Spellings>> = LazyLock::new(|| Spellings::new(&[]).into());
