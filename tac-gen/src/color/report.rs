//! What the colouring allocator tells: the steps that `--explain` prints, and the graph that `tac-dot` draws.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tac_ir::{EntityRef, Name, Proc};

use super::coloring::{Coloring, Step};
use super::graph::Graph;
use super::webs::Webs;
use crate::body::{Body, Virtual, moved, written};
use crate::frame::Frame;
use crate::liveness::SURPLUS;

/// A procedure's interference graph before any spill, with the registers that its nodes got in the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interference {
    /// The live ranges.
    pub nodes: Vec<LiveRange>,
    /// The pairs that cannot share a register, as indices into `nodes`.
    pub edges: Vec<(usize, usize)>,
    /// The pairs of which one is a copy of the other.
    pub moves: Vec<(usize, usize)>,
}

/// A node of the interference graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveRange {
    /// Its variable, with a number if that has several ranges. An intermediate result is `%1`, `%2` and so on.
    pub name: Name,
    /// Its register, counted from 1, unless it was spilled.
    pub register: Option<u8>,
}

impl Interference {
    /// The most nodes of a graph that is recorded.
    pub const MOST_NODES: usize = 300;
    const KEY: &str = "interference";

    /// The graph that `tac-gen` left with a procedure, if it is still there.
    pub fn of(proc: &Proc) -> Option<Self> {
        let graph: Self = proc.annotations.get(Self::KEY)?;
        graph
            .edges
            .iter()
            .chain(&graph.moves)
            .all(|&(one, other)| one.max(other) < graph.nodes.len())
            .then_some(graph)
    }

    pub(crate) fn annotate(&self, proc: &mut Proc) {
        proc.annotations.set(Self::KEY, self);
    }
}

pub(super) struct Report<'a> {
    registers: usize,
    text: Option<&'a mut String>,
    rounds: usize,
    picture: Option<Interference>,
    /// For each web, its node in the picture, unless it is what a spill left of one.
    nodes: Vec<Option<usize>>,
}

impl<'a> Report<'a> {
    pub(super) fn new(registers: usize, text: Option<&'a mut String>) -> Self {
        Self {
            registers,
            text,
            rounds: 0,
            picture: None,
            nodes: Vec::new(),
        }
    }

    pub(super) fn explains(&self) -> bool {
        self.text.is_some()
    }

    /// Starts a round, whose webs have new numbers.
    pub(super) fn follow(&mut self, webs: &Webs) {
        self.rounds += 1;
        if self.picture.is_some() {
            self.nodes = webs
                .origins
                .iter()
                .map(|origin| self.nodes[origin.index()])
                .collect();
        }
    }

    pub(super) fn crowded(&mut self, count: usize) {
        if let Some(text) = &mut self.text {
            let (round, most) = (self.rounds, self.registers + SURPLUS);
            let _ = writeln!(
                text,
                "  round {round}: more than {most} values are live at once, so {count} are spilled outright"
            );
        }
    }

    pub(super) fn spilled(&mut self, spilled: &[Virtual]) {
        if self.picture.is_some() {
            spilled
                .iter()
                .for_each(|web| self.nodes[web.index()] = None);
        }
    }

    pub(super) fn round(
        &mut self,
        body: &Body,
        frame: &Frame,
        webs: &Webs,
        graph: &Graph,
        coloring: &Coloring,
    ) {
        let draws = self.rounds == 1 && graph.size() <= Interference::MOST_NODES;
        if !draws && !self.explains() {
            return;
        }
        let names = names(body, frame);
        if draws {
            self.picture = Some(picture(body, graph, &names));
            self.nodes = (0..graph.size()).map(Some).collect();
        }
        let Some(text) = &mut self.text else { return };
        let edges = body
            .virtuals
            .keys()
            .map(|web| graph.neighbours(web).len())
            .sum::<usize>()
            / 2;
        let _ = writeln!(
            text,
            "  round {}: live ranges {}, interferences {edges}",
            self.rounds,
            graph.size()
        );
        if self.rounds == 1 && graph.size() > 0 {
            let suffices = |&count: &usize| {
                Coloring::new(graph, webs, count, false)
                    .colors
                    .iter()
                    .all(Option::is_some)
            };
            let needed = (1..=64)
                .find(suffices)
                .map_or("more than 64".into(), |count| count.to_string());
            let _ = writeln!(text, "    registers needed to avoid a spill: {needed}");
        }
        write_steps(&coloring.steps, names, frame, text);
    }

    pub(super) fn finish(&mut self, coloring: &Coloring) -> Option<Interference> {
        let mut picture = self.picture.take()?;
        for (node, color) in self.nodes.iter().zip(&coloring.colors) {
            node.iter()
                .for_each(|&node| picture.nodes[node].register = color.map(|color| color + 1));
        }
        Some(picture)
    }
}

/// A name for each web. The ranges of a variable that has several are `x.1`, `x.2` and so on.
fn names(body: &Body, frame: &Frame) -> Vec<String> {
    let variable = |web: Virtual| body.virtuals[web].name.or(body.virtuals[web].home);
    let (mut totals, mut seen) = (
        FxHashMap::<_, usize>::default(),
        FxHashMap::<_, usize>::default(),
    );
    body.virtuals
        .keys()
        .for_each(|web| *totals.entry(variable(web)).or_default() += 1);
    let name = |web| {
        let number = *seen
            .entry(variable(web))
            .and_modify(|count| *count += 1)
            .or_insert(1);
        match variable(web) {
            None => format!("%{number}"),
            Some(var) if totals[&Some(var)] == 1 => frame.proc.vars.name(var).to_string(),
            Some(var) => format!("{}.{number}", frame.proc.vars.name(var)),
        }
    };
    body.virtuals.keys().map(name).collect()
}

fn picture(body: &Body, graph: &Graph, names: &[String]) -> Interference {
    let pairs = body.virtuals.keys().flat_map(|web| {
        graph
            .neighbours(web)
            .iter()
            .map(move |other| (web.index(), other.index()))
    });
    let code = body.pieces.iter().flat_map(|piece| &piece.code);
    let moves = code.filter_map(|stmt| Some((moved(stmt)?.index(), written(stmt)?.index())));
    let [edges, moves] = [
        pairs.collect::<Vec<_>>(),
        moves
            .flat_map(|(one, other)| [(one, other), (other, one)])
            .collect(),
    ]
    .map(|mut pairs| {
        pairs.retain(|(one, other)| one < other);
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    });
    let nodes = names
        .iter()
        .map(|name| LiveRange {
            name: name.into(),
            register: None,
        })
        .collect();
    Interference {
        nodes,
        edges,
        moves,
    }
}

/// A line for each run of steps of one kind. A coalesced node is called by all its webs, as in `t1+x`.
fn write_steps(
    steps: &[(Virtual, Step)],
    mut names: Vec<String>,
    frame: &Frame,
    text: &mut String,
) {
    let mut heading = "";
    for &(node, step) in steps {
        let name = &names[node.index()];
        let (kind, item) = match step {
            Step::Coalesced(other) => ("coalesce", format!("{} with {name}", names[other.index()])),
            Step::Simplified => ("simplify", name.clone()),
            Step::Candidate { cost, degree } => (
                "may spill",
                format!("{name} (cost {cost}, degree {degree})"),
            ),
            Step::Selected(Some(color)) => (
                "assign",
                format!("{name} = {}", frame.register_name(color.into())),
            ),
            Step::Selected(None) => ("spill", name.clone()),
        };
        if let Step::Coalesced(other) = step {
            names[node.index()] = format!("{}+{name}", names[other.index()]);
        }
        let _ = match std::mem::replace(&mut heading, kind) {
            "" => write!(text, "    {kind}: {item}"),
            last if last == kind => write!(text, ", {item}"),
            _ => write!(text, "\n    {kind}: {item}"),
        };
    }
    text.extend((!steps.is_empty()).then_some('\n'));
}
