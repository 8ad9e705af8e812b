//! The global allocator: Chaitin's graph colouring, with Briggs's optimism and conservative coalescing.
//!
//! `placement` first adds the loads and stores that entry, calls and exits ask for. Then each round finds the live
//! ranges (`webs`), builds their `graph` of interference and colours it (`coloring`). What gets no colour is cut into
//! shorter ranges (`spill`), and the next round tries again. `report` tells the user about all this.

mod coloring;
mod graph;
mod placement;
mod report;
mod spill;
mod webs;

pub use report::{Interference, LiveRange};
use tac_ir::{EntityRef, Fault};

use self::coloring::Coloring;
use self::graph::Graph;
use self::report::Report;
use self::webs::Webs;
use crate::body::{Body, Virtual, replace_reads, written};
use crate::emit::emit;
use crate::frame::{Frame, Register};
use crate::liveness::SURPLUS;

/// From this round on a spilled range goes straight to memory at every mention, so that the rounds stay few.
const PATIENT_ROUNDS: usize = 3;

/// Rewrites every piece with real registers, and gives the first graph with its final colours, if it is small.
pub(crate) fn allocate(
    body: &mut Body,
    registers: usize,
    frame: &mut Frame,
    explanation: Option<&mut String>,
) -> Result<Option<Interference>, Fault> {
    placement::place(body, registers, frame);
    let mut report = Report::new(registers, explanation);
    for round in 0.. {
        let webs = Webs::find(body);
        report.follow(&webs);
        let mut spilled = graph::crowded_out(body, &webs, registers + SURPLUS);
        if spilled.is_empty() {
            let graph = Graph::build(body, &webs);
            let coloring = Coloring::new(&graph, &webs, registers, report.explains());
            report.round(body, frame, &webs, &graph, &coloring);
            let uncolored = || {
                body.virtuals
                    .keys()
                    .filter(|web| coloring.colors[web.index()].is_none())
            };
            if uncolored().next().is_none() {
                let picture = report.finish(&coloring);
                drop(graph);
                assign(body, frame, |web| {
                    coloring.colors[web.index()].unwrap_or_default().into()
                });
                return Ok(picture);
            }
            spilled = uncolored()
                .filter(|web| webs.costs[web.index()].is_finite())
                .collect();
            if spilled.is_empty() {
                break;
            }
        } else {
            report.crowded(spilled.len());
        }
        report.spilled(&spilled);
        spill::spill(body, frame, &webs, &spilled, round < PATIENT_ROUNDS);
    }
    Err(Fault::at(
        frame.proc.line,
        format!(
            "`{}` cannot be fitted into {registers} registers",
            frame.proc.name
        ),
    ))
}

fn assign(body: &mut Body, frame: &mut Frame, color: impl Fn(Virtual) -> Register) {
    let mut out = Vec::new();
    for piece in &mut body.pieces {
        for mut stmt in std::mem::take(&mut piece.code) {
            replace_reads(&mut stmt, |web| frame.register(color(web)));
            stmt.dest = written(&stmt)
                .map(|web| frame.register(color(web)))
                .or(stmt.dest);
            emit(stmt, &mut out);
        }
        piece.code = out.split_off(0);
    }
}
