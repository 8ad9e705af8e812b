//! A DOT graph under construction, and the look that all pictures share.

use std::fmt::Display;

use graphviz_rust::dot_structures::{
    Attribute, Edge, EdgeTy, Graph, GraphAttributes, Id, Node, NodeId, Vertex,
};
use graphviz_rust::printer::{DotPrinter, PrinterContext};

use crate::label::Label;

/// Attributes whose values are ours. A user's text goes into a [`Label`], or through [`crate::label::attribute`].
pub(crate) type Style<'a> = &'a [(&'a str, &'a str)];

pub(crate) const INK: &str = "#1f2933";
pub(crate) const FAINT: &str = "#8a929b";
pub(crate) const ACCENT: &str = "#b3261e";
pub(crate) const TINT: &str = "#e4ebf5";
pub(crate) const SANS: &str = "Helvetica";
pub(crate) const MONO: &str = "monospace";

/// ENTRY and EXIT, which are no blocks.
pub(crate) const TERMINAL: Style = &[
    ("shape", "box"),
    ("style", "rounded,filled"),
    ("fillcolor", INK),
    ("fontcolor", "white"),
    ("fontsize", "10"),
    ("height", "0.28"),
];
/// A node that is only a name.
pub(crate) const ROUND: Style = &[
    ("shape", "ellipse"),
    ("style", "filled"),
    ("fillcolor", TINT),
    ("width", "0.5"),
    ("height", "0.5"),
];
/// A node or an edge that no run comes to.
pub(crate) const GREYED: Style = &[("color", FAINT), ("fontcolor", FAINT), ("style", "dotted")];
/// An edge that closes a cycle.
pub(crate) const BACK: Style = &[
    ("color", ACCENT),
    ("fontcolor", ACCENT),
    ("style", "dashed"),
    ("penwidth", "1.8"),
];

/// A picture, printed statement by statement so that a large one is never held as a tree.
///
/// Its nodes are known by keys of letters and digits, never by a user's names.
pub(crate) struct Canvas {
    dot: String,
    printer: PrinterContext,
    /// How many clusters are open.
    depth: usize,
    /// What keeps one procedure's keys apart from another's.
    prefix: String,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let mut printer = PrinterContext::default();
        printer.with_inline_size(usize::MAX).with_indent_step(0);
        // Printing the head of a directed graph also tells the printer to write its edges as arrows.
        let empty = Graph::DiGraph {
            id: Id::Plain("tac".into()),
            strict: false,
            stmts: Vec::new(),
        };
        let printed = empty.print(&mut printer);
        let dot = format!("{}\n", printed.trim_end_matches(['\n', '}']));
        let mut canvas = Self {
            dot,
            printer,
            depth: 0,
            prefix: String::new(),
        };
        let text: Style = &[("fontname", SANS), ("fontcolor", INK), ("color", INK)];
        let ranks: Style = &[("ranksep", "0.3"), ("nodesep", "0.4")];
        canvas.graph(None, &[text, ranks, &[("pad", "0.1"), ("labeljust", "l")]]);
        canvas.nodes(&[text, &[("fontsize", "12")]]);
        canvas.edges(&[text, &[("fontsize", "10"), ("arrowsize", "0.7")]]);
        canvas
    }

    /// Gives the keys to come a scope of their own, such as a procedure.
    pub(crate) fn scope(&mut self, scope: impl Display) {
        self.prefix = format!("{scope}_");
    }

    /// Sets the title and the attributes of the graph, or of the open cluster.
    pub(crate) fn graph(&mut self, title: Option<Label>, styles: &[Style]) {
        self.put(GraphAttributes::Graph(attributes(title, styles)));
    }

    /// Sets the default attributes of the nodes to come.
    pub(crate) fn nodes(&mut self, styles: &[Style]) {
        self.put(GraphAttributes::Node(attributes(None, styles)));
    }

    /// Sets the default attributes of the edges to come.
    pub(crate) fn edges(&mut self, styles: &[Style]) {
        self.put(GraphAttributes::Edge(attributes(None, styles)));
    }

    pub(crate) fn node(&mut self, key: impl Display, label: Label, styles: &[Style]) {
        self.put(Node::new(self.id(key), attributes(Some(label), styles)));
    }

    pub(crate) fn edge(
        &mut self,
        from: impl Display,
        to: impl Display,
        label: Option<Label>,
        styles: &[Style],
    ) {
        let ty = EdgeTy::Pair(Vertex::N(self.id(from)), Vertex::N(self.id(to)));
        self.put(Edge {
            ty,
            attributes: attributes(label, styles),
        });
    }

    /// Starts a cluster: a box in which Graphviz keeps the nodes that are drawn until it is closed.
    pub(crate) fn open(&mut self, key: impl Display) {
        self.line(&format!("subgraph cluster_{}{key} {{", self.prefix));
        self.depth += 1;
    }

    /// Starts a cluster with a plain border and a title, or with neither.
    pub(crate) fn open_frame(&mut self, key: impl Display, title: Option<Label>) {
        self.open(key);
        let look: Style = match title {
            Some(_) => &[
                ("style", "rounded"),
                ("color", FAINT),
                ("fontsize", "13"),
                ("margin", "12"),
            ],
            None => &[("color", "transparent"), ("margin", "0")],
        };
        self.graph(title, &[look]);
    }

    pub(crate) fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    pub(crate) fn into_dot(self) -> String {
        self.dot + "}\n"
    }

    fn put(&mut self, stmt: impl DotPrinter) {
        let text = stmt.print(&mut self.printer);
        self.line(&text);
    }

    fn line(&mut self, text: &str) {
        for _ in 0..=self.depth {
            self.dot.push_str("  ");
        }
        self.dot.push_str(text);
        self.dot.push('\n');
    }

    fn id(&self, key: impl Display) -> NodeId {
        NodeId(Id::Plain(format!("{}{key}", self.prefix)), None)
    }
}

fn attributes(label: Option<Label>, styles: &[Style]) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    if let Some(label) = label {
        let markup = Id::Html(format!("<{label}>"));
        attributes.push(Attribute(Id::Plain("label".into()), markup));
    }
    for &(name, value) in styles.iter().copied().flatten() {
        let quoted = Id::Escaped(format!("\"{value}\""));
        attributes.push(Attribute(Id::Plain(name.into()), quoted));
    }
    attributes
}
