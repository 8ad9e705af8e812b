//! Which passes to run, and with what options. `driver` runs them.

use tac_command::System;
use tac_ir::{Fault, Program};

use crate::levels::{self, Step};
use crate::settings::{Goal, Settings};
use crate::table::{Pass, PassId, ProgramPass, Run};

/// Below this many statements, starting threads costs more than it saves.
const THREADS_FROM: usize = 20_000;

/// A part this long has few statements near its ends, and its analyses still fit in the processor's cache.
const PART_SIZE: usize = 1_000;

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
    /// About how many statements there are in each of the parts into which a level cuts a long procedure.
    pub part_size: usize,
}

#[derive(Clone, Debug)]
enum Choice {
    Named(Vec<Named>),
    Level(&'static [Step]),
}

#[derive(Clone, Debug)]
enum Named {
    BuiltIn(PassId),
    Own(String),
}

/// A part of a schedule.
pub(crate) enum Stage<'a> {
    /// Passes on single procedures.
    OnProcedures(Vec<Cycle>),
    OnProgram(PassId, ProgramPass),
    /// The user's own pass, by its path.
    Own(&'a str),
}

/// A name with a slash in it is the path of a pass of the user's own.
pub(crate) fn is_own_pass(name: &str) -> bool {
    name.contains('/')
}

/// Passes that run in order, over and over, until a round changes nothing or the rounds are used up.
pub(crate) struct Cycle {
    pub(crate) passes: Vec<PassId>,
    pub(crate) rounds: usize,
    /// Whether they see each procedure whole, however long it is.
    pub(crate) is_whole: bool,
}

impl Cycle {
    fn once(pass: PassId, is_whole: bool) -> Self {
        Self {
            passes: vec![pass],
            rounds: 1,
            is_whole: is_whole || pass.pass().whole,
        }
    }
}

/// The runs of a stage's cycles that are all on whole procedures, or all on parts.
pub(crate) fn legs(stage: &[Cycle]) -> impl Iterator<Item = &[Cycle]> {
    stage.chunk_by(|one, next| one.is_whole == next.is_whole)
}

impl Plan {
    /// These passes in this order, each wherever it is legal.
    pub fn passes(names: &[&str]) -> Result<Self, Fault> {
        let mut passes = Vec::new();
        for name in names {
            passes.push(match PassId::named(name) {
                Some(pass) => Named::BuiltIn(pass),
                None if is_own_pass(name) => Named::Own(name.to_string()),
                None => return Err(Fault::Usage(format!("there is no pass `{name}`"))),
            });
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
            part_size: PART_SIZE,
        }
    }

    /// A sentence for each thing that was asked for and will not be done on this program.
    pub fn warnings(&self, program: &Program) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Choice::Named(passes) = &self.passes {
            for named in passes {
                if let Named::BuiltIn(id) = named
                    && let Some(refusal) = self.refusal(id.pass(), program)
                {
                    warnings.push(format!("{} {refusal}", id.pass().name()));
                }
            }
        }
        if self.time_passes && self.system.is_none() {
            warnings.push("--time-passes needs a clock, and there is none here".into());
        }
        warnings
    }

    /// What to run on this program. A pass that runs just once is a cycle of its own, with one round.
    pub(crate) fn schedule(&self, program: &Program) -> Vec<Stage<'_>> {
        let mut stages = Vec::new();
        match &self.passes {
            Choice::Named(passes) => {
                for named in passes {
                    match named {
                        Named::BuiltIn(pass) => {
                            self.add_cycle(Cycle::once(*pass, true), program, &mut stages)
                        }
                        Named::Own(path) => stages.push(Stage::Own(path)),
                    }
                }
            }
            Choice::Level(steps) => {
                for &step in *steps {
                    self.add_step(step, program, &mut stages);
                }
            }
        }
        stages
    }

    fn add_step(&self, step: Step, program: &Program, stages: &mut Vec<Stage>) {
        let (passes, is_whole) = match step {
            Step::Once(group) => (group.to_vec(), false),
            Step::Whole(group) => (group.to_vec(), true),
            Step::Phase(groups) => ([&groups.concat(), levels::CLEAN_UP].concat(), false),
            Step::Repeat(group, rounds) => {
                let cycle = Cycle {
                    passes: group.to_vec(),
                    rounds,
                    is_whole: false,
                };
                return self.add_cycle(cycle, program, stages);
            }
        };
        for pass in passes {
            self.add_cycle(Cycle::once(pass, is_whole), program, stages);
        }
    }

    /// Cycles on procedures that follow one another make one stage.
    fn add_cycle(&self, mut cycle: Cycle, program: &Program, stages: &mut Vec<Stage>) {
        let may_run = |id: &PassId| self.refusal(id.pass(), program).is_none();
        cycle.passes.retain(may_run);
        let Some(&first) = cycle.passes.first() else {
            return;
        };
        match (first.pass().run, stages.last_mut()) {
            (Run::Program(run), _) => stages.push(Stage::OnProgram(first, run)),
            (Run::Proc(_), Some(Stage::OnProcedures(cycles))) => cycles.push(cycle),
            (Run::Proc(_), _) => stages.push(Stage::OnProcedures(vec![cycle])),
        }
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
