//! The pictures of a page, laid out by Graphviz's `dot`.

use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output, Stdio};

/// The most nodes and edges in one picture, and in all those of a page. The time of `dot` grows fast beyond them.
const PICTURE: usize = 1_000;
const PAGE: usize = 10_000;

#[derive(Default)]
pub(super) struct Graphviz {
    pictures: usize,
    elements: usize,
}

impl Graphviz {
    /// A picture as an `svg` element, or the reason why there is none.
    pub(super) fn svg(&mut self, dot: &str) -> Result<String, String> {
        // tac-dot writes a line for each node and edge.
        let elements = dot.lines().count();
        if elements > PICTURE {
            return Err(format!("it has more than {PICTURE} nodes and edges; `tac-dot` can still draw it"));
        }
        if self.elements + elements > PAGE {
            return Err(format!("a page has room for {PAGE} nodes and edges; `tac-dot --proc` can still draw it"));
        }
        (self.pictures, self.elements) = (self.pictures + 1, self.elements + elements);
        let output = run(dot, self.pictures).map_err(|error| match error.kind() {
            ErrorKind::NotFound => "pictures need `dot`, which comes with Graphviz, and it is not installed".into(),
            _ => format!("`dot` could not be run ({error})"),
        })?;
        let svg = String::from_utf8_lossy(&output.stdout);
        let start = svg.find("<svg").filter(|_| output.status.success());
        let start =
            start.ok_or_else(|| format!("`dot` failed ({})", String::from_utf8_lossy(&output.stderr).trim()))?;
        // A browser would show the keys of the nodes as tooltips.
        let is_shown = |line: &&str| !line.starts_with("<title>") && !line.starts_with("<!--");
        Ok(svg[start..].split_inclusive('\n').filter(is_shown).collect())
    }
}

/// `number` keeps the ids of one picture apart from those of the others on the page.
fn run(dot: &str, number: usize) -> io::Result<Output> {
    let mut child = Command::new("dot")
        .args(["-Tsvg", &format!("-Gid=figure{number}")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    // Warnings could fill their pipe while `dot` is still reading. If it stops reading, its status says why.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(dot.as_bytes()));
        child.wait_with_output()
    })
}
