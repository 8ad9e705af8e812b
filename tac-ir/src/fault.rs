//! What a tool says when it cannot go on.

use std::{fmt, io};

/// A reason to stop, worded for the user.
#[derive(Debug)]
pub enum Fault {
    /// The input is at fault, or the program trapped: exit status 1.
    Input(String),
    /// The same, where the line of the listing is known.
    AtLine {
        /// The line, counted from 1.
        line: u32,
        /// What is wrong there.
        message: String,
    },
    /// The command line is wrong: exit status 2.
    Usage(String),
    /// The messages are already on stderr, and only this exit status is left to give.
    Reported(u8),
    /// The output could not be written.
    Output(io::Error),
}

impl Fault {
    /// A fault in the input at a source line, where 0 means that the line is unknown.
    pub fn at(line: u32, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        if line == 0 {
            return Self::Input(message);
        }
        Self::AtLine { line, message }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) | Self::Usage(message) => f.write_str(message),
            Self::AtLine { line, message } => write!(f, "line {line}: {message}"),
            Self::Reported(status) => write!(f, "failed with status {status}"),
            Self::Output(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Fault {}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
