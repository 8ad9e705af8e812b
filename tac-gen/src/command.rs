//! The `tac-gen` command.

use tac_command::Host;
use tac_ir::Fault;

use crate::config::Config;
use crate::generate::generate;

/// Generate code for a register machine: select instructions, and allocate registers
#[derive(clap::Parser)]
#[command(name = "tac-gen", version, after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    config: Config,
    /// Show on stderr how the allocator works, step by step
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  echo 'x = (a - b) + e * (c + d)' | tac-parse | tac-gen --registers 2 | tac-print
  tac-parse f.tac | tac-gen --registers 3 --allocator local --explain > /dev/null
  tac-parse f.tac | tac-opt | tac-gen --registers 4 | tac-peep | tac-run --profile
  tac-parse f.tac | tac-gen --registers 3 | tac-dot --graph interference | dot -Tsvg > f.svg";

/// The `tac-gen` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let mut explanation = options.explain.then(String::new);
    let program = options.input.load(host)?;
    let program = generate(program, options.config, explanation.as_mut())?;
    host.say(&explanation.unwrap_or_default());
    host.write_program(program)
}
