//! The pictures of a page, laid out by Graphviz's `dot`.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Command, Output, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The most nodes and edges in one picture, and in all those of a page. The time of `dot` grows fast beyond them.
const PICTURE: usize = 1_000;
const PAGE: usize = 10_000;
/// How long `dot` may take over one picture.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct Graphviz {
    pictures: usize,
    elements: usize,
    /// Whether `dot` had to be stopped. It then gets no more pictures, as each might take as long.
    has_hung: bool,
}

impl Graphviz {
    /// A picture as an `svg` element, or the reason why there is none.
    pub(super) fn svg(&mut self, dot: &str) -> Result<String, String> {
        // tac-dot writes a line for each node and edge.
        let elements = dot.lines().count();
        if elements > PICTURE {
            return Err(format!(
                "it has more than {PICTURE} nodes and edges; `tac-dot` can still draw it"
            ));
        }
        if self.elements + elements > PAGE {
            return Err(format!(
                "a page has room for {PAGE} nodes and edges; `tac-dot --proc` can still draw it"
            ));
        }
        if self.has_hung {
            return Err("`dot` had to be stopped on an earlier picture".into());
        }
        (self.pictures, self.elements) = (self.pictures + 1, self.elements + elements);
        let output = run(dot).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                "pictures need `dot`, which comes with Graphviz, and it is not installed".into()
            }
            ErrorKind::TimedOut => {
                self.has_hung = true;
                let why = format!(
                    "`dot` gave no answer in {} seconds, and was stopped",
                    PATIENCE.as_secs()
                );
                // Nobody is left to tell if stderr is closed.
                let _ = writeln!(io::stderr(), "warning: {why}, so the page lacks pictures");
                why
            }
            _ => format!("`dot` could not be run ({error})"),
        })?;
        let svg = String::from_utf8_lossy(&output.stdout);
        let start = svg.find("<svg").filter(|_| output.status.success());
        let start = start.ok_or_else(|| {
            format!(
                "`dot` failed ({})",
                String::from_utf8_lossy(&output.stderr).trim()
            )
        })?;
        // A browser would show the keys of the nodes as tooltips.
        let is_shown = |line: &&str| !line.starts_with("<title>") && !line.starts_with("<!--");
        let svg: String = svg[start..]
            .split_inclusive('\n')
            .filter(is_shown)
            .collect();
        // Each picture numbers its ids from the start. In a label a quotation mark is `&quot;`, so these are all ids.
        Ok(svg.replace(" id=\"", &format!(" id=\"figure{}-", self.pictures)))
    }
}

fn run(dot: &str) -> io::Result<Output> {
    let mut child = Command::new("dot")
        .arg("-Tsvg")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // Any pipe may block, so each has a thread. If `dot` stops reading, its status says why.
    let (mut stdin, dot) = (child.stdin.take().expect("stdin is piped"), dot.to_owned());
    thread::spawn(move || stdin.write_all(dot.as_bytes()));
    let stdout = drain(child.stdout.take().expect("stdout is piped"));
    let stderr = drain(child.stderr.take().expect("stderr is piped"));
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()?
            && stdout.is_finished()
            && stderr.is_finished()
        {
            let [stdout, stderr] =
                [stdout, stderr].map(|reader| reader.join().expect("reading does not panic"));
            return Ok(Output {
                status,
                stdout: stdout?,
                stderr: stderr?,
            });
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Err(ErrorKind::TimedOut.into())
}

fn drain(mut pipe: impl Read + Send + 'static) -> JoinHandle<io::Result<Vec<u8>>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).map(|_| bytes)
    })
}
