//! A flow graph without code, as a DOT `digraph`.

use graphviz_rust::dot_structures::{EdgeTy, Graph, Id, Stmt, Vertex};
use indexmap::IndexSet;
use tac_ir::{BareGraph, Name, Notation, Proc, Program};

use crate::{Diagnostics, Settings, Source};

/// The line that opens the graph, after at most a title and comments.
fn opening<'a>(source: &'a Source) -> Option<&'a str> {
    let opens = |line: &&str| {
        let mut words = line.split([' ', '\t', '{']).filter(|word| !word.eq_ignore_ascii_case("strict"));
        let keyword = words.next().unwrap_or_default();
        let is_graph = keyword.eq_ignore_ascii_case("graph") && line.contains('{');
        is_graph || keyword.eq_ignore_ascii_case("digraph") && !line.split('{').next().unwrap_or(line).contains('=')
    };
    source.lines().map(|(_, line)| line.trim()).take(100).find(opens)
}

pub(crate) fn recognises(source: &Source, _: &Settings) -> bool {
    opening(source).is_some()
}

pub(crate) fn read(source: &Source, _: &Settings, diagnostics: &mut Diagnostics) -> Program {
    let mut program = Program::default();
    program.header.notation = Notation::Dot;
    match graph(source) {
        Ok(graph) => program.procs.push(Proc { name: "main".into(), graph: Some(graph), ..Proc::default() }),
        Err((place, message)) => _ = diagnostics.error(place, message),
    }
    program
}

fn graph<'a>(source: &'a Source) -> Result<BareGraph, (&'a str, String)> {
    let opening = opening(source).ok_or(("", "expected a graph that starts with `digraph`".to_owned()))?;
    let start = source.offset(opening).unwrap_or_default();
    let text = &source.text()[start..];
    let mut depths = text.bytes().scan(0usize, |depth, byte| {
        *depth = (*depth + usize::from(byte == b'{')).saturating_sub((byte == b'}').into());
        Some(*depth)
    });
    // The library's parser recurses, and takes twice as long for each level.
    if depths.any(|depth| depth > SUBGRAPH_LIMIT) {
        return Err((opening, format!("subgraphs nest more than {SUBGRAPH_LIMIT} deep")));
    }
    let stmts = match graphviz_rust::parse(text) {
        Ok(Graph::DiGraph { stmts, .. }) => stmts,
        Ok(Graph::Graph { .. }) => {
            return Err((opening, "a flow graph has directions: write `digraph` and `->`".into()));
        }
        Err(message) => {
            let line = message.split_once("--> ").and_then(|(_, place)| place.split(':').next()?.parse::<u32>().ok());
            let place = source.line(source.line_at(start).0 + line.unwrap_or(1) - 1);
            return Err((place, "this is not DOT: expected a node, an edge such as `a -> b`, or `}`".into()));
        }
    };
    let mut builder = Builder::default();
    builder.stmts(&stmts);
    if builder.nodes.is_empty() {
        return Err((opening, "this graph has no nodes".into()));
    }
    let mut graph =
        BareGraph { nodes: builder.nodes.into_iter().collect(), edges: builder.edges.into_iter().collect() };
    put_entry_first(&mut graph);
    Ok(graph)
}

/// The node named entry or start, else the only one without predecessors, else the first.
fn entry_of(graph: &BareGraph) -> usize {
    for name in ["entry", "start"] {
        if let Some(node) = graph.nodes.iter().position(|node| node.eq_ignore_ascii_case(name)) {
            return node;
        }
    }
    let mut has_preds = vec![false; graph.nodes.len()];
    let mut has_succs = vec![false; graph.nodes.len()];
    for &(from, to) in &graph.edges {
        has_succs[from] = true;
        has_preds[to] = true;
    }
    // A node without any edge, such as a legend, leads nowhere.
    let sources: Vec<usize> = (0..graph.nodes.len()).filter(|&node| !has_preds[node] && has_succs[node]).collect();
    match sources[..] {
        [only] => only,
        _ => 0,
    }
}

/// In the IR, a graph's entry is its first node.
fn put_entry_first(graph: &mut BareGraph) {
    let entry = entry_of(graph);
    graph.nodes[..=entry].rotate_right(1);
    for (from, to) in &mut graph.edges {
        for node in [from, to] {
            if *node == entry {
                *node = 0;
            } else if *node < entry {
                *node += 1;
            }
        }
    }
}

const SUBGRAPH_LIMIT: usize = 8;

#[derive(Default)]
struct Builder {
    nodes: IndexSet<Name>,
    edges: IndexSet<(usize, usize)>,
}

impl Builder {
    /// Adds the nodes and edges of some statements, and gives the nodes that they mention.
    fn stmts(&mut self, stmts: &[Stmt]) -> Vec<usize> {
        let mut mentioned = Vec::new();
        for stmt in stmts {
            let groups: Vec<_> = match stmt {
                Stmt::Node(node) => vec![vec![self.node(&node.id.0)]],
                Stmt::Subgraph(subgraph) => vec![self.stmts(&subgraph.stmts)],
                Stmt::Edge(edge) => match &edge.ty {
                    EdgeTy::Pair(from, to) => vec![self.vertex(from), self.vertex(to)],
                    EdgeTy::Chain(chain) => chain.iter().map(|vertex| self.vertex(vertex)).collect(),
                },
                Stmt::Attribute(_) | Stmt::GAttribute(_) => continue,
            };
            for [sources, targets] in groups.array_windows() {
                self.edges.extend(sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to))));
            }
            mentioned.extend(groups.into_iter().flatten());
        }
        mentioned
    }

    fn vertex(&mut self, vertex: &Vertex) -> Vec<usize> {
        match vertex {
            Vertex::N(node) => vec![self.node(&node.0)],
            Vertex::S(subgraph) => self.stmts(&subgraph.stmts),
        }
    }

    fn node(&mut self, id: &Id) -> usize {
        let name = match id {
            // Inside quotes, DOT has only this escape.
            Id::Escaped(quoted) => quoted[1..quoted.len() - 1].replace("\\\"", "\"").into(),
            Id::Html(text) | Id::Plain(text) | Id::Anonymous(text) => text.into(),
        };
        self.nodes.insert_full(name).0
    }
}
