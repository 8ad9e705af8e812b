//! The `tac-blocks` command, and the JSON that it adds to a procedure.

use tac_command::Host;
use tac_ir::{Fault, Proc};

use crate::Cfg;

/// Split three-address code into basic blocks, and join them into a flow graph
#[derive(clap::Parser)]
#[command(name = "tac-blocks", version, after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-blocks | tac-print
  tac-parse f.tac | tac-blocks | jq '.procs[0].blocks | length'";

/// The `tac-blocks` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let mut program = options.input.load(host)?;
    for proc in &mut program.procs {
        let cfg = Cfg::new(proc);
        annotate(proc, &cfg);
    }
    host.write_program(program)
}

/// Adds `blocks` to a procedure's JSON. The blocks of a bare graph have no `first` and `last`.
pub fn annotate(proc: &mut Proc, cfg: &Cfg) {
    // The JSON counts statements from 1.
    let first = |block| cfg.range(block).next().map(|at| at + 1);
    let last = |block| cfg.range(block).next_back().map(|at| at + 1);
    let preds = |block| cfg.names(cfg.preds(block));
    let succs = |block| cfg.names(cfg.succs(block));
    let annotations = &mut proc.annotations;
    annotations.set_blocks("name", cfg.blocks().map(|block| cfg.name(block)));
    annotations.set_blocks("first", cfg.blocks().map(first));
    annotations.set_blocks("last", cfg.blocks().map(last));
    annotations.set_blocks("preds", cfg.blocks().map(preds));
    annotations.set_blocks("succs", cfg.blocks().map(succs));
}
