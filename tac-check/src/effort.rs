//! How hard a check tries, and what it may use.

use std::time::Duration;

use tac_command::System;

/// How hard to try.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Effort")]
pub struct Effort {
    /// Try at most this many inputs
    #[arg(long, value_name = "N", default_value_t = Self::default().inputs)]
    pub inputs: u64,
    /// Choose the inputs from this seed
    #[arg(long, value_name = "N", default_value_t = Self::default().seed)]
    pub seed: u64,
    /// Stop a run after this many statements
    #[arg(long, value_name = "N", default_value_t = Self::default().max_steps)]
    pub max_steps: u64,
    /// In the proof, follow a loop or a recursion that the input decides for this many rounds
    #[arg(long, value_name = "N", default_value_t = Self::default().rounds)]
    pub rounds: u32,
    /// Give up the proof after this long; 0 only searches
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
}

impl Default for Effort {
    fn default() -> Self {
        Self {
            inputs: 1000,
            seed: 1,
            max_steps: 5_000_000,
            rounds: 16,
            timeout: Duration::from_secs(10),
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.0..=1e6) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("write a number of seconds, from 0 to a million"),
    }
}

/// What the search and the proof are handed, besides the programs.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub effort: &'a Effort,
    /// A proof needs the clock, threads and Z3. The search needs none of them.
    pub system: Option<System>,
    pub progress: &'a dyn Fn(Option<&str>),
}

impl Resources<'_> {
    /// Tells whoever is waiting what the check is doing.
    pub(crate) fn announce(&self, activity: &str) {
        (self.progress)(Some(activity));
    }
}
