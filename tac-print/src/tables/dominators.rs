//! Dominator sets and frontiers, what each block dominates, back edges, and natural loops.

use rustc_hash::FxHashSet;
use tac_blocks::{Block, Cfg};
use tac_dom::{Dominators, Loops, frontiers};
use tac_dot::Picture;
use tac_ir::Fault;

use super::Subject;
use crate::document::{Cell, Document, counted};

/// The most members in a column of sets. They can grow as the square of the blocks, and the rest of the table is of
/// use without them.
const MEMBERS: usize = 1_000_000;

pub(super) fn add(document: &mut Document, subject: &Subject) -> Result<(), Fault> {
    let dominators = Dominators::new(subject.cfg, subject.cfg.entry());
    document.heading(subject.level, "Dominators");
    add_dominators(document, subject, &dominators);
    add_dominated(document, subject, &dominators);
    subject.draw(document, "The dominator tree", Picture::Dom)?;
    document.heading(subject.level, "Back edges and loops");
    add_loops(document, subject, &dominators);
    Ok(())
}

fn add_dominators(document: &mut Document, subject: &Subject, dominators: &Dominators) {
    let cfg = subject.cfg;
    let above = |block| std::iter::successors(Some(block), |&node| dominators.idom(node)).collect();
    let mut sets = column(document, subject, "dominator sets", cfg.blocks().map(above));
    let frontiers = frontiers(cfg, dominators);
    let mut frontiers = column(
        document,
        subject,
        "frontiers",
        cfg.blocks().map(|block| frontiers[block].to_vec()),
    );
    let row = |block| match (sets(), dominators.idom(block), frontiers()) {
        (set, Some(idom), frontier) => vec![subject.name(block), set, subject.name(idom), frontier],
        _ => vec![
            subject.name(block),
            Cell::Empty,
            Cell::Prose("none: unreachable".into()),
            Cell::Empty,
        ],
    };
    document.table(
        &["Block", "Dominators", "Immediate dominator", "Frontier"],
        cfg.blocks().map(row),
    );
}

/// The same relation read the other way: each block's subtree of the dominator tree.
fn add_dominated(document: &mut Document, subject: &Subject, dominators: &Dominators) {
    let reachable = || {
        subject
            .cfg
            .blocks()
            .filter(|&block| dominators.is_reachable(block))
    };
    let subtrees = reachable().map(|block| dominators.dominated(block).to_vec());
    let mut sets = column(document, subject, "sets of dominated blocks", subtrees);
    document.table(
        &["Block", "Dominates"],
        reachable().map(|block| vec![subject.name(block), sets()]),
    );
}

fn add_loops(document: &mut Document, subject: &Subject, dominators: &Dominators) {
    let (cfg, loops) = (subject.cfg, Loops::new(subject.cfg, dominators));
    let back_edges: Vec<_> = cfg
        .edges()
        .filter(|&(from, to)| dominators.dominates(to, from))
        .collect();
    let bodies = back_edges
        .iter()
        .map(|&edge| natural_loop(cfg, dominators, edge));
    let mut bodies = column(document, subject, "natural loops", bodies);
    let row = |&(from, to)| {
        vec![
            Cell::code(format_args!("{} -> {}", cfg.name(from), cfg.name(to))),
            bodies(),
        ]
    };
    document.table(&["Back edge", "Natural loop"], back_edges.iter().map(row));

    let in_order: Vec<_> = cfg
        .blocks()
        .filter_map(|block| loops.headed_by(block))
        .collect();
    if in_order.len() < back_edges.len() {
        document.paragraph("Natural loops that share a header count as one loop.");
    }
    let mut bodies = column(
        document,
        subject,
        "loops' blocks",
        in_order.iter().map(|&l| loops.blocks(l).to_vec()),
    );
    let row = |&l| {
        let parent = loops
            .parent(l)
            .map_or(Cell::Empty, |parent| subject.name(loops.header(parent)));
        let inner = Cell::Prose(if loops.is_inner(l) { "yes" } else { "no" }.into());
        vec![
            subject.name(loops.header(l)),
            bodies(),
            Cell::Number(loops.depth(l).into()),
            parent,
            inner,
        ]
    };
    document.table(
        &["Header", "Blocks", "Depth", "Nested in", "Innermost"],
        in_order.iter().map(row),
    );

    let shape = match dominators.is_reducible(cfg) {
        true => "reducible",
        false => "irreducible: it has a cycle with more than one entry, which is no natural loop",
    };
    let (edges, loops) = (
        counted(back_edges.len(), "back edge"),
        counted(in_order.len(), "loop"),
    );
    document.paragraph(format!("{edges} and {loops}. The flow graph is {shape}."));
}

/// The header of a back edge, and all that reaches its source without passing the header.
fn natural_loop(
    cfg: &Cfg,
    dominators: &Dominators,
    (source, header): (Block, Block),
) -> Vec<Block> {
    let (mut body, mut pending) = (FxHashSet::from_iter([header]), vec![source]);
    while let Some(node) = pending.pop() {
        if dominators.is_reachable(node) && body.insert(node) {
            pending.extend(cfg.preds(node));
        }
    }
    body.into_iter().collect()
}

/// Gives the cells of a column of sets of blocks, one by one. If they are too large it says so, and gives empty ones.
fn column<Sets: Iterator<Item = Vec<Block>>>(
    document: &mut Document,
    subject: &Subject,
    what: &str,
    sets: Sets,
) -> impl FnMut() -> Cell + use<Sets> {
    let (cfg, mut room) = (subject.cfg, MEMBERS);
    let cell = |mut set: Vec<Block>| {
        set.retain(|&node| node != cfg.entry() && node != cfg.exit());
        set.sort_unstable();
        room = room.checked_sub(set.len())?;
        Some(subject.set(&set))
    };
    let cells: Option<Vec<_>> = sets.map(cell).collect();
    if cells.is_none() {
        document.paragraph(format!(
            "The {what} are left out: the limit is {} million members.",
            MEMBERS / 1_000_000
        ));
    }
    let mut cells = cells.into_iter().flatten();
    move || cells.next().unwrap_or(Cell::Empty)
}
