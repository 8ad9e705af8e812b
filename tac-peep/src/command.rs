//! The `tac-peep` command.

use tac_command::Host;
use tac_ir::{Fault, Program};

use crate::driver::{choose, passes, peephole};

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
    if options.list_passes {
        for (name, summary) in passes() {
            writeln!(host.output, "{name:12} {summary}")?;
        }
        return Ok(());
    }
    let names: Vec<&str> = options.passes.iter().map(|name| name.trim()).collect();
    // A wrong name is reported before the tool waits for its input.
    choose(&names, guide.suggest)?;

    let mut program = options.input.load(host)?;
    let mut journal = options.explain.journal();
    journal.open(&mut program);
    let fired = peephole(&mut program, &names, &mut journal)?;
    for (name, _) in passes() {
        let was_named_in_vain = names.contains(&name) && !fired.contains(&name);
        if journal.explain && was_named_in_vain {
            journal.say(format_args!("{name}: {}", (guide.advise)(name, &program)));
        }
    }
    host.say(&journal.messages);
    journal.close(&mut program);
    host.write_program(program)
}
