//! Peephole optimization: rules that look at a few neighbouring statements, run until none applies.
//!
//! `driver` lists the passes, and `window` is what they may look at. `load_store`, `unreachable`, `jumps` and
//! `idioms` are a pass each. The algebraic passes are data: `laws` is the table, `rule` reads it, `matcher` fits a
//! rule to a statement and `simplify` writes the result. `tac-opt` uses [`simplify`] and [`jumps`] too, with a view
//! of the whole procedure.

mod driver;
mod idioms;
mod jumps;
mod laws;
mod load_store;
mod matcher;
mod rule;
mod simplify;
mod unreachable;
mod window;

use std::io::Write;
use std::process::ExitCode;

pub use driver::peephole;
pub use jumps::jumps;
pub use matcher::Origins;
pub use rule::{Family, Flag, Rule, Term, rules};
pub use simplify::simplify;
use tac_ir::{Journal, shell};

/// Improve three-address code or machine code through a window of a few statements
#[derive(clap::Parser)]
#[command(name = "tac-peep", version, after_help = EXAMPLES)]
struct Options {
    /// The passes to run until none finds anything more [default: all]
    #[arg(long = "pass", value_name = "a,b", value_delimiter = ',')]
    passes: Vec<String>,
    /// List the passes, one a line
    #[arg(long)]
    list_passes: bool,
    #[command(flatten)]
    journal: Journal,
    #[command(flatten)]
    input: shell::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-peep --explain | tac-print
  tac-parse f.tac | tac-peep --pass algebra,strength --fast-math | tac-print
  tac-parse f.tac | tac-gen --registers 4 | tac-peep | tac-print";

/// The command line of `tac-peep`.
pub fn command() -> clap::Command {
    <Options as clap::CommandFactory>::command()
}

/// The `tac-peep` command.
pub fn main() -> ExitCode {
    shell::run(|Options { passes, list_passes, mut journal, input }, out| {
        if list_passes {
            return Ok(driver::PASSES
                .iter()
                .try_for_each(|pass| writeln!(out, "{:12} {}", pass.name, pass.summary))?);
        }
        let passes: Vec<_> = passes.iter().map(|name| name.trim()).collect();
        // A wrong name is reported before the tool waits for its input.
        driver::choose(&passes)?;
        let mut program = input.load()?;
        journal.open(&mut program);
        peephole(&mut program, &passes, &mut journal)?;
        journal.close(&mut program);
        shell::emit(program, out)
    })
}
