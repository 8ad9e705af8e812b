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

use tac_command::Host;
use tac_ir::Fault;
pub use writers::{Format, write};

/// Write three-address code as a listing, with its tables and steps if it carries any
#[derive(clap::Parser)]
#[command(name = "tac-print", version, after_help = EXAMPLES)]
pub struct Options {
    /// What to write [default: the notation that was read]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-opt | tac-print
  tac-parse f.tac | tac-print --to quads
  tac-parse f.tac | tac-dom | tac-flow --rounds | tac-print
  tac-parse f.tac | tac-opt --steps | tac-print --to html > solution.html";

/// The `tac-print` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let program = options.input.load(host)?;
    let in_colour = host.terminal.colours_output;
    Ok(host
        .output
        .write_all(writers::write_in(&program, options.to, in_colour)?.as_bytes())?)
}
