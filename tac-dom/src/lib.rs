//! Dominators, dominance frontiers and natural loops, each in time close to the size of its answer.
//!
//! Read `dominators` first; `frontiers` and `loops` build on it.

mod dominators;
mod frequency;
mod frontiers;
mod loops;

pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use frontiers::{frontiers, frontiers_within};
pub use loops::{Loop, Loops};
use tac_blocks::{Block, Cfg};
use tac_command::Host;
use tac_ir::{Fault, Name, Proc};

/// Find dominators, dominance frontiers, back edges and natural loops
#[derive(clap::Parser)]
#[command(name = "tac-dom", version, after_help = EXAMPLES)]
pub struct Options {
    #[command(flatten)]
    input: tac_command::Input,
}

const EXAMPLES: &str = "Examples:
  tac-parse f.tac | tac-dom | tac-print
  tac-parse f.tac | tac-dom | tac-dot | dot -Tsvg > loops.svg
  tac-parse f.tac | tac-dom | jq -c '.procs[0].loops[]'";

/// The `tac-dom` command.
pub fn run(options: Options, host: &mut Host) -> Result<(), Fault> {
    let mut program = options.input.load(host)?;
    program.procs.iter_mut().for_each(annotate);
    host.write_program(program)
}

#[derive(serde::Serialize)]
struct LoopEntry {
    header: Name,
    blocks: Vec<Name>,
    depth: u32,
    /// The header of the loop around it.
    parent: Option<Name>,
    inner: bool,
}

fn annotate(proc: &mut Proc) {
    let cfg = Cfg::new(proc);
    let dominators = Dominators::new(&cfg, cfg.entry());
    let (frontiers, loops) = (frontiers(&cfg, &dominators), Loops::new(&cfg, &dominators));
    tac_blocks::annotate(proc, &cfg);
    let annotations = &mut proc.annotations;
    annotations.set_blocks(
        "idom",
        cfg.blocks()
            .map(|block| dominators.idom(block).map(|idom| cfg.name(idom))),
    );
    let without_exit =
        |nodes: &[Block]| cfg.names(nodes.strip_suffix(&[cfg.exit()]).unwrap_or(nodes));
    annotations.set_blocks(
        "frontier",
        cfg.blocks().map(|block| without_exit(&frontiers[block])),
    );
    let entries = cfg
        .blocks()
        .filter_map(|block| loops.headed_by(block))
        .map(|l| LoopEntry {
            header: cfg.name(loops.header(l)),
            blocks: cfg.names(&loops.sorted_blocks(l)),
            depth: loops.depth(l),
            parent: loops.parent(l).map(|parent| cfg.name(loops.header(parent))),
            inner: loops.is_inner(l),
        });
    annotations.set("loops", entries.collect::<Vec<_>>());
    let back_edges = cfg
        .edges()
        .filter(|&(from, to)| dominators.dominates(to, from));
    annotations.set(
        "back_edges",
        back_edges
            .map(|(from, to)| cfg.names(&[from, to]))
            .collect::<Vec<_>>(),
    );
    annotations.set("reducible", dominators.is_reducible(&cfg));
}
