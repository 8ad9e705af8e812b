//! A time by which work has to stop. Only the proof has one: the search counts steps.

use std::time::{Duration, Instant};

use tac_command::System;

/// A moment, and the system whose clock says when it has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    pub system: System,
    moment: Instant,
}

impl Deadline {
    pub(crate) fn after(system: System, time: Duration) -> Self {
        Self {
            system,
            moment: system.now() + time,
        }
    }

    /// This deadline, or the one that is `time` from now if that is sooner.
    pub(crate) fn within(self, time: Duration) -> Self {
        let moment = self.moment.min(self.system.now() + time);
        Self { moment, ..self }
    }

    pub(crate) fn time_left(self) -> Duration {
        self.moment.saturating_duration_since(self.system.now())
    }

    pub(crate) fn has_passed(self) -> bool {
        self.time_left().is_zero()
    }
}
