//! The DAG of each block as the textbook draws it: operators with their names beside them, operands below
//! from left to right, and initial values as `x₀`.

use tac_blocks::{Block, Cfg};
use tac_flow::{Dag, DagNode, DagValue, Effects, Escapes};
use tac_ir::{EntityRef, Fault, Proc, Program, Show};

use crate::canvas::{Canvas, Style, TINT};
use crate::label::Label;

/// Graphviz lays out each DAG alone, and packs them in rows of three.
const LAYOUT: Style = &[
    ("pack", "12"),
    ("packmode", "array_it3"),
    ("splines", "polyline"),
    ("ranksep", "0.5"),
];

pub(crate) fn draw(
    program: &Program,
    effects: &Effects,
    only: Option<usize>,
) -> Result<Canvas, Fault> {
    let mut canvas = Canvas::new();
    canvas.graph(None, &[LAYOUT]);
    canvas.nodes(&[&[("shape", "plain"), ("ordering", "out")]]);
    canvas.edges(&[&[("dir", "none"), ("headport", "value:n")]]);
    for (index, proc) in crate::chosen(program, only) {
        if proc.graph.is_some() {
            return Err(Fault::Input(
                "a bare graph has no statements to make DAGs of: try --graph dom".into(),
            ));
        }
        let (cfg, show) = (Cfg::new(proc), Show::new(&program.header, proc));
        let escapes = Escapes::new(&program.header, effects, proc);
        canvas.scope(format_args!("p{index}"));
        for block in cfg.blocks() {
            let title = match (program.procs.len(), cfg.blocks().len()) {
                (1, 1) => None,
                (1, _) => Some(Label::text(cfg.name(block))),
                _ => Some(Label::text(format_args!(
                    "{}: {}",
                    proc.name,
                    cfg.name(block)
                ))),
            };
            canvas.open_frame(format_args!("B{}", block.index()), title.map(Label::bold));
            draw_block(
                &mut canvas,
                proc,
                show,
                block,
                &Dag::new(effects, &escapes, proc, cfg.range(block)),
            );
            canvas.close();
        }
    }
    Ok(canvas)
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
    let value = Label::text(node.label_with_version(proc, show));
    let value = match node.value {
        DagValue::Operation(..) => {
            let fill = if node.is_killed { "white" } else { TINT };
            let round = format!(
                r#"table port="value" style="rounded" bgcolor="{fill}" cellborder="0" cellspacing="0""#
            );
            value
                .within(r#"td width="26" height="26""#)
                .within("tr")
                .within(round)
                .within("td")
        }
        _ => value.within(r#"td port="value" cellpadding="2""#),
    };
    let names: Vec<_> = node
        .names
        .iter()
        .map(|&name| proc.vars.name(name).as_str())
        .collect();
    let names = (!names.is_empty()).then(|| Label::text(names.join(", ")).bold().line());
    let killed = node.is_killed.then(|| {
        Label::text("killed")
            .within("i")
            .within(r#"font point-size="9""#)
    });
    let beside = names.into_iter().chain(killed).reduce(Label::then);
    let beside =
        beside.map(|beside| beside.within(r#"td align="left" balign="left" cellpadding="2""#));
    value
        .then(beside.unwrap_or_default())
        .within("tr")
        .within(r#"table border="0" cellspacing="0" cellpadding="0""#)
}
