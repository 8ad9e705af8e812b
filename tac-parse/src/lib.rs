//! Reads three-address code in the notations that people write.
//!
//! `source` cleans the text, `readers` picks a reader for it, and `diagnostics` shows what is wrong with it. `text`
//! reads most notations into the items of `syntax`, with the words of `spellings`; `lower` turns those into statements,
//! and `infer` works out what they leave unsaid. `bril`, `nju` and `dot` have readers of their own.

mod bril;
mod diagnostics;
mod dot;
mod infer;
mod lower;
mod nju;
mod readers;
mod source;
mod spellings;
mod syntax;
mod text;

use std::path::PathBuf;
use std::sync::LazyLock;

use diagnostics::Diagnostics;
pub use infer::{Needed, needed};
use source::Source;
pub use spellings::Alias;
use spellings::{Class, Spellings};
use tac_command::Host;
use tac_ir::{Fault, Mode, Notation, Proc, Program};

/// How to read a listing.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Its notation, if that is not to be recognised from the content.
    pub from: Option<Notation>,
    /// How to pass the parameters that state no mode.
    pub passing: Mode,
    /// Spellings to add to the table.
    pub aliases: Vec<Alias>,
}

/// Reads a listing in any notation. The fault holds every error, as the command shows them; warnings are dropped.
pub fn parse(text: &str) -> Result<Program, Fault> {
    parse_with(text, &Settings::default())
}

/// As [`parse`], with settings.
pub fn parse_with(text: &str, settings: &Settings) -> Result<Program, Fault> {
    let (program, messages) = read("input", text, settings, false);
    program.ok_or(Fault::Input(messages))
}

/// The notation that [`parse`] would read a text in.
pub fn recognise(text: &str) -> Notation {
    readers::notation(&Source::new("input", text), &Settings::default())
}

/// Whether a listing in this notation can have a word as a name.
pub fn is_name(word: &str, notation: Notation) -> bool {
    text::is_name(word)
        && !(matches!(notation, Notation::Quads | Notation::Triples) && text::is_blank(word))
}

/// Whether a word means something in the table of spellings, as `min` and `goto` do.
pub fn is_keyword(word: &str) -> bool {
    SPELLINGS.get(word).is_some()
}

/// Whether a line with this word in it is a statement rather than a row without commas, as with `goto` and `then`.
pub fn steers_statement(word: &str) -> bool {
    matches!(SPELLINGS.get(word), Some((Class::Goto | Class::Then, _)))
}

static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| Spellings::new(&[]));

/// The program, unless there are errors, and the messages for the user.
fn read(name: &str, text: &str, settings: &Settings, colour: bool) -> (Option<Program>, String) {
    // The IR itself passes through, so that a script need not know whether a file has been parsed.
    if settings.from.is_none() && tac_ir::json::is_ir(text) {
        return match tac_ir::json::read(text) {
            Ok(program) => (Some(program), String::new()),
            Err(fault) => (None, format!("error: {fault}\n")),
        };
    }
    let source = &Source::new(name, text);
    let mut diagnostics = Diagnostics::new(source);
    let mut program = readers::read(source, settings, &mut diagnostics);
    if !diagnostics.has_errors() {
        program.procs.iter_mut().for_each(Proc::infer_types);
        if let Err(fault) = tac_ir::verify(&program) {
            diagnostics.fault(&fault);
        }
    }
    (
        (!diagnostics.has_errors()).then_some(program),
        diagnostics.render(colour),
    )
}

/// Read three-address code, in any notation, into the JSON that the other tools take
#[derive(clap::Parser)]
#[command(name = "tac-parse", version, after_help = EXAMPLES)]
pub struct Options {
    /// The listing to read [default: stdin]
    file: Option<PathBuf>,
    /// Its notation [default: recognised from the content]
    #[arg(long, value_name = "NOTATION", value_parser = readers::notation_parser())]
    from: Option<Notation>,
    /// How to pass the parameters that state no mode
    #[arg(long, value_name = "value|ref|name", default_value = "value", value_parser = tac_command::mode_parser(), hide_possible_values = true)]
    passing: Mode,
    /// Read WORD as this keyword or operator, as in salta=goto (repeatable)
    #[arg(long, value_name = "WORD=KEYWORD")]
    alias: Vec<Alias>,
    #[command(flatten)]
    assume: tac_command::Assume,
}

const EXAMPLES: &str = "Examples:
  echo 'x = (a + b) * (a + b)' | tac-parse | tac-print
  tac-parse f.tac | tac-opt --pass cse | tac-dot | dot -Tsvg > f.svg
  tac-parse --passing name f.tac | tac-run";

/// The `tac-parse` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let text = host.read_text(options.file.as_deref())?;
    let name = options
        .file
        .filter(|path| path != "-")
        .map_or("stdin".into(), |path| path.display().to_string());
    let settings = Settings {
        from: options.from,
        passing: options.passing,
        aliases: options.alias,
    };
    let (program, messages) = read(&name, &text, &settings, host.terminal.colours_messages);
    host.say(&messages);
    let mut program = program.ok_or(Fault::Reported(1))?;
    options.assume.apply(&mut program, host)?;
    host.write_program(program)
}
