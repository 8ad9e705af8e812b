//! The `tac-dom` command, and the JSON that it adds to a procedure.

use tac_blocks::Cfg;
use tac_command::Host;
use tac_ir::{Fault, Name, Proc};

use crate::{Dominators, Loops, frontiers};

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
    for proc in &mut program.procs {
        annotate(proc);
    }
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
    let frontiers = frontiers(&cfg, &dominators);
    let loops = Loops::new(&cfg, &dominators);
    tac_blocks::annotate(proc, &cfg);

    let idom = |block| dominators.idom(block).map(|idom| cfg.name(idom));
    proc.annotations.set_blocks("idom", cfg.blocks().map(idom));
    // EXIT is no block, so it is left out. A frontier is in order, which puts it last.
    let frontier = |block| {
        let nodes = &frontiers[block];
        cfg.names(nodes.strip_suffix(&[cfg.exit()]).unwrap_or(nodes))
    };
    proc.annotations
        .set_blocks("frontier", cfg.blocks().map(frontier));
    proc.annotations.set("loops", loop_entries(&cfg, &loops));
    proc.annotations
        .set("back_edges", back_edges(&cfg, &dominators));
    proc.annotations
        .set("reducible", dominators.is_reducible(&cfg));
}

/// The loops, in the order of their headers.
fn loop_entries(cfg: &Cfg, loops: &Loops) -> Vec<LoopEntry> {
    let mut entries = Vec::new();
    for header in cfg.blocks() {
        let Some(lp) = loops.headed_by(header) else {
            continue;
        };
        entries.push(LoopEntry {
            header: cfg.name(header),
            blocks: cfg.names(&loops.sorted_blocks(lp)),
            depth: loops.depth(lp),
            parent: loops
                .parent(lp)
                .map(|parent| cfg.name(loops.header(parent))),
            inner: loops.is_inner(lp),
        });
    }
    entries
}

fn back_edges(cfg: &Cfg, dominators: &Dominators) -> Vec<Vec<Name>> {
    cfg.edges()
        .filter(|&(from, to)| dominators.dominates(to, from))
        .map(|(from, to)| cfg.names(&[from, to]))
        .collect()
}
