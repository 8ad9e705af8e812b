//! A bare flow graph, in DOT again.

use tac_ir::Program;

pub(crate) fn graphs(program: &Program) -> String {
    let mut text = String::new();
    for proc in &program.procs {
        let Some(graph) = &proc.graph else { continue };
        if proc.is_main() {
            text += "digraph {\n";
        } else {
            text += &format!("digraph {} {{\n", quoted(&proc.name));
        }
        // The nodes come first, so that they keep their order and the entry stays the entry.
        for node in &graph.nodes {
            text += &format!("    {};\n", quoted(node));
        }
        for &(from, to) in &graph.edges {
            text += &format!(
                "    {} -> {};\n",
                quoted(&graph.nodes[from]),
                quoted(&graph.nodes[to])
            );
        }
        text += "}\n";
    }
    text
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\\\""))
}
