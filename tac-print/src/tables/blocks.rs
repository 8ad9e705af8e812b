//! Leaders with their rules, basic blocks with their sizes, and the flow graph's nodes and edges.

use tac_blocks::{Block, Leader, Lists, leaders};
use tac_dot::Picture;
use tac_ir::Fault;

use super::Subject;
use crate::document::{Cell, Document, commas, counted};

pub(super) fn add(document: &mut Document, subject: &Subject) -> Result<(), Fault> {
    let Subject {
        proc, cfg, level, ..
    } = *subject;
    if !proc.code.is_empty() {
        document.heading(level, "Leaders");
        add_leaders(document, subject);
    }
    document.heading(level, "Basic blocks and the flow graph");
    let row = |block| {
        let range = cfg.range(block);
        let span = match range.len() {
            0 => Cell::Empty,
            1 => Cell::Prose(proc.number(range.start).to_string()),
            _ => Cell::Prose(format!(
                "{}-{}",
                proc.number(range.start),
                proc.number(range.end - 1)
            )),
        };
        let size = Cell::count(range.len()).only_if(!range.is_empty());
        vec![
            subject.name(block),
            span,
            size,
            subject.set(cfg.preds(block)),
            subject.set(cfg.succs(block)),
        ]
    };
    document.table(
        &["Block", "Statements", "Size", "Predecessors", "Successors"],
        cfg.blocks().map(row),
    );
    let inner_edges = cfg
        .edges()
        .filter(|&(from, to)| from != cfg.entry() && to != cfg.exit())
        .count();
    document.paragraph(format!(
        "{} and {}; with ENTRY and EXIT, {} and {}.",
        counted(cfg.blocks().len(), "block"),
        counted(inner_edges, "edge"),
        counted(cfg.size(), "node"),
        counted(cfg.edges().count(), "edge"),
    ));
    subject.draw(document, "The flow graph", Picture::Cfg)
}

fn add_leaders(document: &mut Document, subject: &Subject) {
    let Subject {
        proc, cfg, show, ..
    } = *subject;
    let jumps = proc.code.iter().enumerate();
    let jumps = jumps.flat_map(|(at, stmt)| {
        stmt.labels()
            .map(move |label| (cfg.target(proc, label), at))
    });
    let jumps: Lists<Block, usize> = Lists::new(cfg.size(), jumps.collect::<Vec<_>>().into_iter());
    let (leaders, mut labels) = (leaders(proc), proc.labels.in_order().into_iter().peekable());
    let rows = leaders.iter().enumerate().map(|(at, &leader)| {
        let own = std::iter::from_fn(|| labels.next_if(|&(position, _)| position == at));
        let own = Cell::list(
            own.filter(|_| !show.jumps_by_number())
                .map(|(_, label)| show.target(label)),
        );
        let (name, rule) = match (cfg.block_of(at), leader.leads()) {
            (block, true) => (
                subject.name(block),
                Cell::Prose(rules(subject, at, leader, &jumps[block])),
            ),
            _ => (Cell::Empty, Cell::Empty),
        };
        vec![name, subject.number(at), own, subject.statement(at), rule]
    });
    document.table(
        &["Block", "No.", "Label", "Statement", "Why it is a leader"],
        rows,
    );
}

fn rules(subject: &Subject, at: usize, leader: Leader, jumps: &[usize]) -> String {
    const LISTED: usize = 6;
    let mut sources: Vec<_> = jumps
        .iter()
        .map(|&jump| subject.proc.number(jump))
        .collect();
    sources.dedup();
    let target = match &sources[..] {
        [source] => format!("target of the jump at {source}"),
        few if few.len() <= LISTED => format!("target of the jumps at {}", commas(few)),
        many => format!("target of {} jumps", many.len()),
    };
    let follows = || {
        let previous = &subject.proc.code[at - 1];
        let kind = if previous.target.is_some() {
            "jump"
        } else {
            previous.op.name()
        };
        format!("follows the {kind} at {}", subject.proc.number(at - 1))
    };
    let rules = [
        leader.first.then(|| "first statement".into()),
        leader.target.then_some(target),
        leader.follows_jump.then(follows),
    ];
    rules.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
