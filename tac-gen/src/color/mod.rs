//! The global allocator: Chaitin's graph colouring, with Briggs's optimism and conservative coalescing.
//!
//! ```text
//!                  +--------------------- spill <----------------------+
//!                  v                                                   | some web has no colour
//! placement -> find webs -> build graph -> coalesce -> simplify -> select -> rewrite
//! ```
//!
//! | file | job |
//! |---|---|
//! | `coloring` | coalesce, simplify and select. Start here: it states the whole algorithm. |
//! | `placement` | the loads and stores that the entry, calls and exits need under any colouring |
//! | `webs` | the live ranges, and what each costs to spill |
//! | `graph` | which webs interfere |
//! | `nodes` | the graph as coalescing changes it |
//! | `spill` | the code for a web that has no register |
//! | `report` | what `--explain` and `tac-dot` show |

mod coloring;
mod graph;
mod nodes;
mod placement;
mod report;
mod spill;
mod webs;

use tac_ir::{EntityRef, Fault, Interference};

use self::coloring::Coloring;
use self::graph::Graph;
use self::report::Report;
use self::spill::Reload;
use self::webs::Webs;
use crate::body::{Body, Virtual, replace_reads, written};
use crate::emit::emit;
use crate::frame::Frame;
use crate::liveness::SURPLUS;

/// In so many rounds a spilled web is first split into shorter ones. Later it is not, so that the rounds stay few.
const SPLITTING_ROUNDS: usize = 3;

/// Rewrites every piece with real registers, and gives the first graph with its final colours, if it is small.
pub(crate) fn allocate(
    body: &mut Body,
    registers: usize,
    frame: &mut Frame,
    explanation: Option<&mut String>,
) -> Result<Option<Interference>, Fault> {
    placement::place(body, registers, frame);
    let mut report = Report::new(registers, explanation);
    let mut round = 0;
    loop {
        round += 1;
        let webs = Webs::find(body);
        report.start_round(round, &webs);

        // Far too many live values would make the graph quadratic, so the excess is spilled without one.
        let mut spilled = spill::excess(body, &webs, registers + SURPLUS);
        if spilled.is_empty() {
            let graph = Graph::build(body, &webs);
            let coloring = Coloring::new(&graph, &webs.costs, registers, report.explains());
            report.colored(body, frame, &webs, &graph, &coloring);
            if coloring.is_complete() {
                drop(graph);
                rewrite(body, frame, &coloring);
                return Ok(report.finish(&coloring));
            }
            // Spilling the web of a load that is spill code already would go on for ever.
            spilled = coloring
                .uncolored()
                .filter(|&web| webs.is_spillable(web))
                .collect();
        } else {
            report.spilled_outright(spilled.len());
        }

        if spilled.is_empty() {
            let message = format!(
                "`{}` cannot be fitted into {registers} registers",
                frame.proc.name
            );
            return Err(Fault::at(frame.proc.line, message));
        }
        report.spilled(&spilled);
        let reload = if round <= SPLITTING_ROUNDS {
            Reload::OncePerPiece
        } else {
            Reload::AtEveryUse
        };
        spill::spill(body, frame, &webs, &spilled, reload);
    }
}

/// Puts each web's register in its place. A move whose ends share one disappears.
fn rewrite(body: &mut Body, frame: &mut Frame, coloring: &Coloring) {
    let mut register = |web: Virtual| {
        let color = coloring.colors[web.index()].expect("the colouring is complete");
        frame.register(color.into())
    };
    let mut out = Vec::new();
    for piece in &mut body.pieces {
        for mut stmt in std::mem::take(&mut piece.code) {
            replace_reads(&mut stmt, &mut register);
            if let Some(dest) = written(&stmt) {
                stmt.dest = Some(register(dest));
            }
            emit(stmt, &mut out);
        }
        piece.code = std::mem::take(&mut out);
    }
}
