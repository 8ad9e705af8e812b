//! The DAG of each block, node by node, and how many nodes and edges it has.

use tac_dot::Picture;
use tac_flow::{Dag, Effects, Escapes};
use tac_ir::Fault;

use super::Subject;
use crate::document::{Cell, Document};

pub(super) fn add(
    document: &mut Document,
    subject: &Subject,
    effects: &Effects,
) -> Result<(), Fault> {
    let Subject {
        program,
        proc,
        cfg,
        show,
        level,
    } = *subject;
    let escapes = Escapes::new(&program.header, effects, proc);
    let (mut rows, mut counts) = (Vec::new(), Vec::new());
    for block in cfg.blocks() {
        let dag = Dag::new(effects, &escapes, proc, cfg.range(block));
        let nodes = dag.nodes();
        rows.extend(nodes.iter().enumerate().map(|(index, node)| {
            vec![
                subject.name(block).only_if(index == 0),
                Cell::code(format_args!("n{}", index + 1)),
                Cell::code(node.label_with_version(proc, show)),
                Cell::list(node.children.iter().map(|child| format!("n{}", child + 1))),
                Cell::list(node.names.iter().map(|&name| proc.vars.name(name))),
                Cell::Prose("killed".into()).only_if(node.is_killed),
            ]
        }));
        let leaves = nodes.iter().filter(|node| node.children.is_empty()).count();
        let edges = nodes.iter().map(|node| node.children.len()).sum();
        let numbers = [nodes.len(), leaves, nodes.len() - leaves, edges].map(Cell::count);
        counts.push([subject.name(block)].into_iter().chain(numbers).collect());
    }
    document.heading(level, "DAGs");
    document.table(
        &["Block", "Node", "Label", "Children", "Names", "Note"],
        rows,
    );
    document.table(
        &["Block", "Nodes", "Leaves", "Interior nodes", "Edges"],
        counts,
    );
    subject.draw(document, "The DAG of each block", Picture::Dag)
}
