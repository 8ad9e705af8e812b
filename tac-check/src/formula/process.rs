//! A child process that is talked to line by line, and that cannot keep us past a deadline.
//!
//! A pipe blocks when it is full or empty, so a thread serves each. They end when their pipes close.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::deadline::Deadline;

/// No reply is this long. It bounds the memory that a child gone wrong can cost.
const MOST_BYTES: u64 = 1 << 28;

/// Why there is no next line.
pub(super) enum Silence {
    Late,
    Closed,
}

/// Dropping it kills the child.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    /// The lines of its stdout and its stderr.
    output: Receiver<String>,
}

impl Process {
    /// The command comes from a [`System`](tac_command::System), which is the leave to start threads too.
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let mut stdin = child.stdin.take().expect("it was piped");
        let (input, texts) = mpsc::channel::<String>();
        let (lines, output) = mpsc::sync_channel(1024);
        let process = Self {
            child,
            input,
            output,
        };
        thread::Builder::new().spawn(move || {
            for text in texts {
                if stdin.write_all(text.as_bytes()).is_err() {
                    break;
                }
            }
        })?;
        thread::Builder::new().spawn(move || {
            for line in BufReader::new(reader.take(MOST_BYTES)).lines() {
                let Ok(line) = line else { break };
                if lines.send(line).is_err() {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    pub(super) fn send(&self, text: String) {
        // If the child has stopped reading, what it wrote or how it ended says why.
        let _ = self.input.send(text);
    }

    pub(super) fn line(&self, deadline: Deadline) -> Result<String, Silence> {
        let left = deadline.time_left();
        // A child that never stops talking always has another line ready.
        if left.is_zero() {
            return Err(Silence::Late);
        }
        self.output.recv_timeout(left).map_err(|error| match error {
            RecvTimeoutError::Timeout => Silence::Late,
            RecvTimeoutError::Disconnected => Silence::Closed,
        })
    }

    /// How a child that has closed its output ended.
    pub(super) fn ending(&mut self) -> String {
        // The pipes close a moment before the status is known.
        for _ in 0..100 {
            if let Ok(Some(status)) = self.child.try_wait() {
                return status.to_string();
            }
            thread::sleep(Duration::from_millis(2));
        }
        "it closed its output".into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Neither can fail in a way that leaves anything to do.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
