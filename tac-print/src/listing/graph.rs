//! A bare flow graph, in DOT again.

use tac_ir::Proc;

pub(crate) fn graph(proc: &Proc) -> Option<String> {
    let graph = proc.graph.as_ref()?;
    let name = if proc.is_main() {
        String::new()
    } else {
        format!("\"{}\" ", proc.name)
    };
    let quoted = |node: usize| format!("\"{}\"", graph.nodes[node].replace('"', "\\\""));
    // The nodes come first, so that they keep their order and the entry stays the entry.
    let nodes = (0..graph.nodes.len()).map(|node| format!("    {};\n", quoted(node)));
    let edges = graph
        .edges
        .iter()
        .map(|&(from, to)| format!("    {} -> {};\n", quoted(from), quoted(to)));
    Some(format!(
        "digraph {name}{{\n{}}}\n",
        nodes.chain(edges).collect::<String>()
    ))
}
