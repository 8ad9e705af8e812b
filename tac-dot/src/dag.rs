//! The DAG of each block as the textbook draws it: operators with their names beside them, operands below
//! from left to right, and initial values as `x₀`.

use tac_blocks::{Block, Cfg};
use tac_flow::{Dag, DagNode, DagValue, Effects, Escapes};
use tac_ir::{EntityRef, Fault, Proc, Program, Show};

use crate::canvas::{Canvas, Style, TINT};
use crate::label::Label;
use crate::procedures;

/// Graphviz lays out each DAG alone, and packs them in rows of three.
const LAYOUT: Style = &[
    ("pack", "12"),
    ("packmode", "array_it3"),
    ("splines", "polyline"),
    ("ranksep", "0.5"),
];

pub(crate) fn draw(program: &Program, only: Option<usize>) -> Result<Canvas, Fault> {
    let effects = Effects::new(program);
    let mut canvas = Canvas::new();
    canvas.graph(None, &[LAYOUT]);
    canvas.nodes(&[&[("shape", "plain"), ("ordering", "out")]]);
    canvas.edges(&[&[("dir", "none"), ("headport", "value:n")]]);
    for (index, proc) in procedures::chosen(program, only) {
        if proc.graph.is_some() {
            return Err(Fault::Input(
                "a bare graph has no statements to make DAGs of: try --graph dom".into(),
            ));
        }
        let cfg = Cfg::new(proc);
        let show = Show::new(&program.header, proc);
        let escapes = Escapes::new(&program.header, &effects, proc);
        canvas.scope(format_args!("p{index}"));
        for block in cfg.blocks() {
            let dag = Dag::new(&effects, &escapes, proc, cfg.range(block));
            canvas.open_frame(
                format_args!("B{}", block.index()),
                title(program, proc, &cfg, block),
            );
            draw_block(&mut canvas, proc, show, block, &dag);
            canvas.close();
        }
    }
    Ok(canvas)
}

/// As much as tells a block from the others.
fn title(program: &Program, proc: &Proc, cfg: &Cfg, block: Block) -> Option<Label> {
    let name = cfg.name(block);
    if program.procs.len() > 1 {
        return Some(Label::text(format_args!("{}: {name}", proc.name)).bold());
    }
    (cfg.blocks().len() > 1).then(|| Label::text(name).bold())
}

fn draw_block(canvas: &mut Canvas, proc: &Proc, show: Show, block: Block, dag: &Dag) {
    let key = |node: usize| format!("B{}_{node}", block.index());
    for (index, node) in dag.nodes().iter().enumerate() {
        canvas.node(key(index), node_label(proc, show, node), &[]);
    }
    for (index, node) in dag.nodes().iter().enumerate() {
        // Where a shared node forces edges to cross, the side on which each one leaves still gives the order.
        let ports: &[&str] = match node.children.len() {
            2 => &["value:sw", "value:se"],
            3 => &["value:sw", "value:s", "value:se"],
            _ => &[],
        };
        for (place, &child) in node.children.iter().enumerate() {
            let port = ("tailport", ports.get(place).copied().unwrap_or("value:s"));
            let number =
                (node.children.len() > 3).then(|| Label::text(format_args!(" {}", place + 1)));
            canvas.edge(key(index), key(child), number, &[&[port]]);
        }
    }
}

/// The names are part of the node, so that Graphviz leads no edge through them.
fn node_label(proc: &Proc, show: Show, node: &DagNode) -> Label {
    let mut row = value_cell(proc, show, node);
    if !node.names.is_empty() || node.is_killed {
        row = row.then(names_cell(proc, node));
    }
    row.within("tr")
        .within(r#"table border="0" cellspacing="0" cellpadding="0""#)
}

/// An operator in a circle, or a leaf's bare value. Edges start and end here.
fn value_cell(proc: &Proc, show: Show, node: &DagNode) -> Label {
    let value = Label::text(node.label_with_version(proc, show));
    if !matches!(node.value, DagValue::Operation(..)) {
        return value.within(r#"td port="value" cellpadding="2""#);
    }
    let fill = if node.is_killed { "white" } else { TINT };
    let circle = format!(
        r#"table port="value" style="rounded" bgcolor="{fill}" cellborder="0" cellspacing="0""#
    );
    value
        .within(r#"td width="26" height="26""#)
        .within("tr")
        .within(circle)
        .within("td")
}

fn names_cell(proc: &Proc, node: &DagNode) -> Label {
    let names: Vec<&str> = node
        .names
        .iter()
        .map(|&var| proc.vars.name(var).as_str())
        .collect();
    let mut label = Label::default();
    if !names.is_empty() {
        label = Label::text(names.join(", ")).bold().line();
    }
    if node.is_killed {
        label = label.then(Label::remark("killed"));
    }
    label.within(r#"td align="left" balign="left" cellpadding="2""#)
}
