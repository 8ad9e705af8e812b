//! Writes three-address code as listings, tables and worked solutions.
//!
//! `writers` is the table behind `--to`. `listing` writes the textbook's notations, and `export` those that have rules
//! of their own. `tables` and `solution` fill a `document`, which is written as text, Markdown or HTML.

mod document;
mod export;
mod listing;
mod names;
mod solution;
mod tables;
mod writers;

use std::io::Write;
use std::process::ExitCode;

use tac_ir::shell;
pub use writers::{Format, write};

/// Write three-address code as a listing, with its tables and steps if it carries any
#[derive(clap::Parser)]
#[command(name = "tac-print", version, after_help = EXAMPLES)]
struct Options {
    /// What to write [default: the notation that was read]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    #[command(flatten)]
    input: shell::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-opt | tac-print
  tac-parse f.tac | tac-print --to quads
  tac-parse f.tac | tac-dom | tac-flow --rounds | tac-print
  tac-parse f.tac | tac-opt --steps | tac-print --to html > solution.html";

/// The `tac-print` command.
pub fn main() -> ExitCode {
    shell::run(|options: Options, out| {
        let program = options.input.load()?;
        let in_colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        Ok(out.write_all(writers::write_in(&program, options.to, in_colour)?.as_bytes())?)
    })
}

/// The command line of `tac-print`.
pub fn command() -> clap::Command {
    <Options as clap::CommandFactory>::command()
}
