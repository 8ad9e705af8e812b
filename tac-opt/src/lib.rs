//! The classic optimizations, one to a file under `passes`.
//!
//! Read `table`, which lists them, then any pass, then `levels` for how they combine and `plan` for how they are run.
//! `guide` helps a user to choose among them. The other modules are what several passes share.

mod checked;
mod duplicate;
mod edge_insertions;
mod guide;
mod implied_conditions;
mod induction;
mod levels;
mod must_execute;
mod overwritten;
mod passes;
mod plan;
mod redundancy;
mod settings;
mod table;
mod words;

pub use guide::PEEPHOLE_GUIDE;
pub use plan::Plan;
pub use table::{Pass, passes};
use tac_command::Host;
use tac_ir::Fault;

/// Optimize three-address code, with named passes or at a level
#[derive(clap::Parser)]
#[command(name = "tac-opt", version, after_help = EXAMPLES)]
pub struct Options {
    /// Run these passes, in order, wherever they are legal (repeatable)
    #[arg(
        long,
        value_name = "a,b",
        value_delimiter = ',',
        conflicts_with = "level"
    )]
    pass: Vec<String>,
    /// 0: nothing; 1: the scalar passes; 2: all that pays, with little growth; 3: fewest steps; s: fewest statements
    #[arg(
        short = 'O',
        value_name = "0|1|2|3|s",
        default_value = "2",
        overrides_with = "level"
    )]
    level: String,
    /// List the passes, and stop
    #[arg(long)]
    list_passes: bool,
    /// Optimize within basic blocks only
    #[arg(long)]
    local: bool,
    /// How many iterations unroll puts in one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    unroll_factor: Option<u32>,
    /// Check each pass's result against its input, as tac-check does, and name a pass at fault
    #[arg(long)]
    check: bool,
    /// Say on stderr how long each pass took
    #[arg(long)]
    time_passes: bool,
    #[command(flatten)]
    explain: tac_command::Explain,
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-opt | tac-print
  tac-parse f.tac | tac-opt --pass cse,copy-prop,dce --explain | tac-print
  tac-parse f.tac | tac-opt -O3 --steps | tac-print --to html > solution.html";

/// The `tac-opt` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    if options.list_passes {
        return Ok(passes().iter().try_for_each(|pass| {
            writeln!(host.output, "{:12} {}", pass.name(), pass.summary())
        })?);
    }
    let names: Vec<_> = options.pass.iter().map(|name| name.trim()).collect();
    let mut plan = if names.is_empty() {
        Plan::level(&options.level)?
    } else {
        Plan::passes(&names)?
    };
    (plan.local, plan.unroll_factor, plan.time_passes) =
        (options.local, options.unroll_factor, options.time_passes);
    plan.check = options.check;
    let mut program = options.input.load(host)?;
    for warning in plan.warnings(&program) {
        host.warn(warning);
    }
    let mut journal = options.explain.journal();
    journal.open(&mut program);
    let result = plan.run(&mut program, &mut journal);
    host.say(&journal.messages);
    result?;
    journal.close(&mut program);
    host.write_program(program)
}
