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

pub use driver::{passes, peephole};
pub use jumps::jumps;
pub use matcher::Origins;
pub use rule::{Family, Flag, Rule, Term, rules};
pub use simplify::simplify;
use tac_command::Host;
use tac_ir::{Fault, Program};

/// Improve three-address code or machine code through a window of a few statements
#[derive(clap::Parser)]
#[command(name = "tac-peep", version, after_help = EXAMPLES)]
pub struct Options {
    /// The passes to run until none finds anything more [default: all]
    #[arg(long = "pass", value_name = "a,b", value_delimiter = ',')]
    passes: Vec<String>,
    /// List the passes, one a line
    #[arg(long)]
    list_passes: bool,
    #[command(flatten)]
    explain: tac_command::Explain,
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-peep --explain | tac-print
  tac-parse f.tac | tac-peep --pass algebra,strength --fast-math | tac-print
  tac-parse f.tac | tac-gen --registers 4 | tac-peep | tac-print";

/// Help with choosing a pass. It has to know the passes of `tac-opt` too, so that crate supplies it.
#[derive(Clone, Copy, Debug)]
pub struct Guide {
    /// Asks whether the user meant some other pass, given a name that no pass has.
    pub suggest: fn(&str) -> Option<String>,
    /// Says what would let the pass of this name change a program that it has left as it was.
    pub advise: fn(&str, &Program) -> String,
}

/// The `tac-peep` command.
pub fn run(options: Options, host: &mut Host, guide: Guide) -> Result<(), Fault> {
    let Options {
        passes: names,
        list_passes,
        explain,
        input,
    } = options;
    let mut journal = explain.journal();
    if list_passes {
        return Ok(passes()
            .try_for_each(|(name, summary)| writeln!(host.output, "{name:12} {summary}"))?);
    }
    let names: Vec<_> = names.iter().map(|name| name.trim()).collect();
    // A wrong name is reported before the tool waits for its input.
    driver::choose(&names, guide.suggest)?;
    let mut program = input.load(host)?;
    journal.open(&mut program);
    let fired = peephole(&mut program, &names, &mut journal)?;
    for (name, _) in passes() {
        if journal.explain && names.contains(&name) && !fired.contains(&name) {
            journal.say(format_args!("{name}: {}", (guide.advise)(name, &program)));
        }
    }
    host.say(&journal.messages);
    journal.close(&mut program);
    host.write_program(program)
}
