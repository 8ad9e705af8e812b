//! Which passes to run, and with what options. `driver` runs them.

use tac_command::System;
use tac_ir::{Fault, Program};

use crate::levels::{self, Step};
use crate::settings::{Goal, Settings};
use crate::table::{Pass, PassId};

/// Below this many statements, starting threads costs more than it saves.
const THREADS_FROM: usize = 20_000;

/// The passes to run, and how.
#[derive(Clone, Debug)]
pub struct Plan {
    passes: Choice,
    pub(crate) goal: Goal,
    /// Optimize within basic blocks only.
    pub local: bool,
    /// How many iterations `unroll` puts in one, if not of its own choice.
    pub unroll_factor: Option<u32>,
    /// Run the verifier after each pass, and name the pass that leaves a faulty program.
    pub verify: bool,
    /// Say in the journal how long each pass took. It needs `system`.
    pub time_passes: bool,
    /// Leave to read the clock and to start threads.
    pub system: Option<System>,
    /// How many statements a program needs for its procedures to be spread over threads.
    pub threads_from: usize,
}

#[derive(Clone, Debug)]
enum Choice {
    Named(Vec<PassId>),
    Level(&'static [Step]),
}

/// Passes that run in order, over and over, until a round changes nothing or the rounds are used up.
pub(crate) struct Cycle {
    pub(crate) passes: Vec<PassId>,
    pub(crate) rounds: usize,
}

impl Plan {
    /// These passes in this order, each wherever it is legal.
    pub fn passes(names: &[&str]) -> Result<Self, Fault> {
        let mut passes = Vec::new();
        for name in names {
            let Some(pass) = PassId::named(name) else {
                return Err(Fault::Usage(format!("there is no pass `{name}`")));
            };
            passes.push(pass);
        }
        Ok(Self::new(Goal::Named, Choice::Named(passes)))
    }

    /// The level `0`, `1`, `2`, `3` or `s`.
    pub fn level(name: &str) -> Result<Self, Fault> {
        let Some((goal, steps)) = levels::level(name) else {
            return Err(Fault::Usage(format!(
                "there is no level -O{name}: the levels are -O0, -O1, -O2, -O3 and -Os"
            )));
        };
        Ok(Self::new(goal, Choice::Level(steps)))
    }

    fn new(goal: Goal, passes: Choice) -> Self {
        Self {
            passes,
            goal,
            local: false,
            unroll_factor: None,
            verify: false,
            time_passes: false,
            system: None,
            threads_from: THREADS_FROM,
        }
    }

    /// A sentence for each thing that was asked for and will not be done on this program.
    pub fn warnings(&self, program: &Program) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Choice::Named(passes) = &self.passes {
            for pass in passes.iter().map(|id| id.pass()) {
                if let Some(refusal) = self.refusal(pass, program) {
                    warnings.push(format!("{} {refusal}", pass.name()));
                }
            }
        }
        if self.time_passes && self.system.is_none() {
            warnings.push("--time-passes needs a clock, and there is none here".into());
        }
        warnings
    }

    /// What to run on this program. A pass that runs just once is a cycle of its own, with one round.
    pub(crate) fn schedule(&self, program: &Program) -> Vec<Cycle> {
        let once = |&pass: &PassId| Cycle {
            passes: vec![pass],
            rounds: 1,
        };
        let mut cycles = Vec::new();
        match &self.passes {
            Choice::Named(passes) => cycles.extend(passes.iter().map(once)),
            Choice::Level(steps) => {
                let is_small = size(program) < levels::POLISH_BELOW;
                for step in *steps {
                    match *step {
                        Step::Polish(_) if !is_small => {}
                        Step::Once(group) | Step::Polish(group) => {
                            cycles.extend(group.iter().map(once))
                        }
                        Step::Phase(groups) => {
                            for group in groups.iter().chain([&levels::CLEAN_UP]) {
                                cycles.extend(group.iter().map(once));
                            }
                        }
                        Step::Repeat(group, rounds) => cycles.push(Cycle {
                            passes: group.to_vec(),
                            rounds,
                        }),
                    }
                }
            }
        }
        let can_run = |id: &PassId| self.refusal(id.pass(), program).is_none();
        for cycle in &mut cycles {
            cycle.passes.retain(can_run);
        }
        cycles.retain(|cycle| !cycle.passes.is_empty());
        cycles
    }

    /// Why a pass cannot run, if it cannot. To leave it out is always safe.
    fn refusal(&self, pass: &Pass, program: &Program) -> Option<&'static str> {
        if program.procs.iter().any(|proc| proc.graph.is_some()) {
            Some("has nothing to work on: a bare flow graph has no statements")
        } else if program.header.target().has_registers && !pass.machine {
            Some("does not work on machine code: optimize before tac-gen, or use tac-peep")
        } else if self.local && !pass.local {
            Some("works across blocks, so --local leaves it out")
        } else {
            None
        }
    }

    /// What a pass is told, on code of `size` statements that may grow to `size_limit`.
    pub(crate) fn settings(&self, size: usize, size_limit: usize) -> Settings {
        Settings {
            goal: self.goal,
            local: self.local,
            unroll_factor: self.unroll_factor,
            growth_budget: size_limit.saturating_sub(size),
        }
    }
}

/// How many statements a program has.
pub(crate) fn size(program: &Program) -> usize {
    program.procs.iter().map(|proc| proc.code.len()).sum()
}
