//! A bare flow graph, in DOT again.

use tac_ir::BareGraph;

pub(crate) fn graph(graph: &BareGraph) -> String {
    let quoted = |node: usize| format!("\"{}\"", graph.nodes[node].replace('"', "\\\""));
    // The nodes come first, so that they keep their order and the entry stays the entry.
    let nodes = (0..graph.nodes.len()).map(|node| format!("    {};\n", quoted(node)));
    let edges = graph.edges.iter().map(|&(from, to)| format!("    {} -> {};\n", quoted(from), quoted(to)));
    format!("digraph {{\n{}}}\n", nodes.chain(edges).collect::<String>())
}
