//! The code generator: from three-address code to a machine with K registers.
//!
//! `generate` takes each procedure through the phases. `select` chooses instructions over virtual registers, in the
//! form that `body` defines; `trees` puts expressions in Ershov order and `tiles` covers several of their nodes with
//! one instruction. Then `local` or `color` allocates registers, with the help of `liveness`, and `emit` writes
//! two-address instructions. `frame` names the registers and the memory that they need.

mod body;
mod color;
mod emit;
mod frame;
mod generate;
mod liveness;
mod local;
mod marks;
mod select;
mod tiles;
mod trees;

pub use color::{Interference, LiveRange};
pub use generate::generate;
use tac_command::Host;
use tac_ir::Fault;

/// How registers are allocated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Allocator {
    /// Block by block, with register and address descriptors and next uses
    Local,
    /// For a whole procedure, by colouring its interference graph
    #[default]
    Color,
}

/// The machine to generate code for, and how.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Target {
    /// How many registers the machine has, at least 2
    #[arg(long, value_name = "K", default_value_t = Target::default().registers, value_parser = register_count)]
    pub registers: u32,
    /// How to allocate them
    #[arg(long, default_value = "color")]
    pub allocator: Allocator,
}

impl Target {
    /// A machine with this many registers, and the allocator to use for it.
    pub fn new(registers: u32, allocator: Allocator) -> Self {
        Self {
            registers,
            allocator,
        }
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::new(8, Allocator::Color)
    }
}

fn register_count(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&count| count >= 2)
        .ok_or("give a whole number, and at least 2")
}

/// Generate code for a register machine: select instructions, and allocate registers
#[derive(clap::Parser)]
#[command(name = "tac-gen", version, after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    target: Target,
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
    let program = generate(
        options.input.load(host)?,
        options.target,
        explanation.as_mut(),
    )?;
    host.say(&explanation.unwrap_or_default());
    host.write_program(program)
}
