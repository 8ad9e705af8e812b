//! A line on the terminal that says what a long check is doing.

use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A check that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const REFRESH: Duration = Duration::from_millis(100);

/// Shows on stderr, if that is a terminal, what a check is doing once it has taken a while. The default shows nothing.
#[derive(Debug, Default)]
pub struct Progress {
    subject: String,
    due: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    /// For a check that starts now. Each line begins with the subject.
    pub fn on_terminal(subject: impl Into<String>) -> Self {
        Self {
            subject: subject.into(),
            due: io::stderr()
                .is_terminal()
                .then(|| Instant::now() + PATIENCE),
            is_shown: false,
        }
    }

    pub(crate) fn show(&mut self, activity: fmt::Arguments) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            // Nobody is left to tell if stderr is closed.
            let _ = write!(io::stderr(), "\r{}: {activity}\x1b[K", self.subject);
            (self.due, self.is_shown) = (Some(Instant::now() + REFRESH), true);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
