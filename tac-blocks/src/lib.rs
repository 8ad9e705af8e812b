//! Leaders, basic blocks and the flow graph.
//!
//! `leaders` finds where blocks start, `cfg` joins the blocks into a flow graph, and `graph` stores its edges.

mod cfg;
mod graph;
mod leaders;

pub use cfg::Cfg;
pub use graph::{Block, Graph, Lists};
pub use leaders::{Leader, leaders};
use tac_command::Host;
use tac_ir::{Fault, Proc};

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
    program
        .procs
        .iter_mut()
        .for_each(|proc| annotate(proc, &Cfg::new(proc)));
    host.write_program(program)
}

/// Adds `blocks` to a procedure's JSON. The blocks of a bare graph have no `first` and `last`.
pub fn annotate(proc: &mut Proc, cfg: &Cfg) {
    let annotations = &mut proc.annotations;
    let span = |block| Some(cfg.range(block)).filter(|range| !range.is_empty());
    annotations.set_blocks("name", cfg.blocks().map(|block| cfg.name(block)));
    annotations.set_blocks(
        "first",
        cfg.blocks()
            .map(|block| span(block).map(|range| range.start + 1)),
    );
    annotations.set_blocks(
        "last",
        cfg.blocks().map(|block| span(block).map(|range| range.end)),
    );
    annotations.set_blocks(
        "preds",
        cfg.blocks().map(|block| cfg.names(cfg.preds(block))),
    );
    annotations.set_blocks(
        "succs",
        cfg.blocks().map(|block| cfg.names(cfg.succs(block))),
    );
}
