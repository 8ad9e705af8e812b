//! Running a list of passes over a program.
//!
//! Passes on single procedures come in *stages*, between those on the whole program. Within a stage the summaries of
//! the procedures stay as they were, so each procedure goes through it alone, and the result is the same in any order.

use std::io::Write;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tac_flow::{Analyses, Effects, Facts};
use tac_ir::{Edits, Fault, Header, Journal, Name, Note, Op, Operand, Proc, Program};

use crate::checked::Checker;
use crate::guide::{self, Command};
use crate::settings::{Goal, Settings, spare};
use crate::table::Run;
use crate::{Pass, levels, passes};

/// Below this many statements, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 20_000;

/// How often a pass that repeats may run. Each round of `fuse` halves a row of loops.
const ROUNDS: usize = 16;

/// The passes to run, and how.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Places in the pass table.
    list: Vec<usize>,
    /// The part of the list that a large program goes without.
    polish: Range<usize>,
    goal: Goal,
    /// Optimize within basic blocks only.
    pub local: bool,
    /// How many iterations `unroll` puts in one, if not of its own choice.
    pub unroll_factor: Option<u32>,
    /// Say on stderr how long each pass took.
    pub time_passes: bool,
    /// Check each pass's result against its input, fail at the first that differs, and sum up on stderr.
    pub check: bool,
}

impl Plan {
    /// These passes in this order, each wherever it is legal.
    pub fn passes(names: &[&str]) -> Result<Self, Fault> {
        Self::new(Goal::Named, names)
    }

    /// The level `0`, `1`, `2`, `3` or `s`.
    pub fn level(name: &str) -> Result<Self, Fault> {
        let unknown = || {
            Fault::Usage(format!(
                "there is no level -O{name}: the levels are -O0, -O1, -O2, -O3 and -Os"
            ))
        };
        let (goal, [first, polish, last]) = levels::level(name).ok_or_else(unknown)?;
        let places = first.len()..first.len() + polish.len();
        Ok(Self {
            polish: places,
            ..Self::new(goal, &[first, polish, last].concat())?
        })
    }

    fn new(goal: Goal, names: &[&str]) -> Result<Self, Fault> {
        let find = |&name: &&str| {
            passes()
                .iter()
                .position(|pass| pass.name() == name)
                .ok_or_else(|| no_such_pass(name))
        };
        let list = names.iter().map(find).collect::<Result<_, _>>()?;
        Ok(Self {
            list,
            polish: 0..0,
            goal,
            local: false,
            unroll_factor: None,
            time_passes: false,
            check: false,
        })
    }

    /// Optimizes a program, and says whether that changed it.
    pub fn run(&self, program: &mut Program, journal: &mut Journal) -> Result<bool, Fault> {
        let mut list = self.list.clone();
        if size(program) >= levels::POLISH_BELOW {
            list.drain(self.polish.clone());
        }
        list.retain(|&pass| self.refusal(&passes()[pass], program).is_none());
        let checker = self.check.then(|| Checker::new(program)).transpose()?;
        let written = Written::gather(program);
        let mut session = Session {
            plan: self,
            journal,
            checker,
            written,
            times: vec![Duration::ZERO; passes().len()],
            first_size: size(program),
            changed: false,
            idle_runs: vec![0; passes().len()],
            effects: None,
        };
        let on_procs = |&pass: &usize| matches!(passes()[pass].run, Run::Proc(_));
        for stage in list.chunk_by(|one, other| on_procs(one) && on_procs(other)) {
            match passes()[stage[0]].run {
                Run::Proc(_) => session.run_stage(stage, program)?,
                Run::Program(run) => {
                    let (start, mut notes) = (Instant::now(), Vec::new());
                    let size = size(program);
                    // The loop passes come later, and need room too.
                    let limit = self.goal.limit(size, spare(session.first_size, size) / 2);
                    let (effects, settings) =
                        (session.effects(program), self.settings(limit, size));
                    let changed = run(
                        program,
                        &effects,
                        &settings,
                        (self.check || session.journal.wants_notes()).then_some(&mut notes),
                    );
                    session.times[stage[0]] += start.elapsed();
                    session.after(stage[0], changed, notes, program)?;
                }
            }
        }
        session.written.restore(program, session.changed);
        session
            .checker
            .map_or(Ok(()), |checker| checker.finish(program))?;
        if self.time_passes {
            report_times(&session.times);
        }
        Ok(session.changed)
    }

    /// A sentence for each named pass that will not run on this program.
    pub fn warnings(&self, program: &Program) -> Vec<String> {
        if self.goal != Goal::Named {
            return Vec::new();
        }
        let named = self.list.iter().map(|&pass| &passes()[pass]);
        named
            .filter_map(|pass| Some(format!("{} {}", pass.name(), self.refusal(pass, program)?)))
            .collect()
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

    fn settings(&self, limit: usize, size: usize) -> Settings {
        Settings {
            goal: self.goal,
            local: self.local,
            unroll_factor: self.unroll_factor,
            growth_budget: limit.saturating_sub(size),
        }
    }
}

fn size(program: &Program) -> usize {
    program.procs.iter().map(|proc| proc.code.len()).sum()
}

fn no_such_pass(name: &str) -> Fault {
    let hint = guide::suggest(guide::Tool::Opt, name).map_or(String::new(), |hint| hint + " ");
    Fault::Usage(format!(
        "there is no pass `{name}`: {hint}--list-passes names them all"
    ))
}

fn report_times(times: &[Duration]) {
    let rows = passes()
        .iter()
        .map(Pass::name)
        .zip(times.iter().copied())
        .filter(|(_, time)| !time.is_zero());
    for (name, time) in rows.chain([("total", times.iter().sum())]) {
        let _ = writeln!(
            std::io::stderr(),
            "{name:12} {:10.3} ms",
            time.as_secs_f64() * 1e3
        );
    }
}

/// One run of a plan.
struct Session<'a> {
    plan: &'a Plan,
    journal: &'a mut Journal,
    checker: Option<Checker>,
    written: Written,
    times: Vec<Duration>,
    /// How many statements the program had at the start.
    first_size: usize,
    changed: bool,
    /// How often each pass has run and changed nothing.
    idle_runs: Vec<usize>,
    /// The summaries, if the program has not changed since they were made.
    effects: Option<Rc<Effects>>,
}

impl Session<'_> {
    fn effects(&mut self, program: &Program) -> Rc<Effects> {
        self.effects
            .get_or_insert_with(|| Effects::new(program).into())
            .clone()
    }

    fn run_stage(&mut self, stage: &[usize], program: &mut Program) -> Result<(), Fault> {
        let (plan, explain, effects) = (
            self.plan,
            self.plan.check || self.journal.wants_notes(),
            self.effects(program),
        );
        let effects = &*effects;
        let (size, is_large) = (size(program), size(program) >= PARALLEL_FROM);
        let limit = |own: usize| {
            plan.goal
                .limit(own, spare(self.first_size, size) * own / size.max(1))
        };
        let mut states: Vec<_> = program
            .procs
            .iter()
            .map(|proc| State::new(limit(proc.code.len())))
            .collect();
        // To be looked at after each pass, the procedures have to keep in step.
        let in_step = explain || plan.time_passes || cfg!(debug_assertions);
        for batch in stage.chunks(if in_step { 1 } else { stage.len() }) {
            let (start, header) = (Instant::now(), &program.header);
            let work = |(proc, state): (&mut Proc, &mut State)| {
                let edits = state.edits;
                let notes = batch
                    .iter()
                    .flat_map(|&pass| state.run(plan, pass, header, effects, proc, explain))
                    .collect();
                if !in_step {
                    state.analyses = Analyses::default();
                }
                (state.edits > edits, notes)
            };
            let results: Vec<(bool, Vec<Note>)> =
                match is_large && states.len() > 1 && !plan.time_passes {
                    true => program
                        .procs
                        .par_iter_mut()
                        .zip(&mut states)
                        .map(work)
                        .collect(),
                    false => program
                        .procs
                        .iter_mut()
                        .zip(&mut states)
                        .map(work)
                        .collect(),
                };
            self.times[batch[0]] += start.elapsed();
            let changed = results.iter().any(|&(changed, _)| changed);
            self.after(
                batch[0],
                changed,
                results.into_iter().flat_map(|(_, notes)| notes).collect(),
                program,
            )?;
        }
        Ok(())
    }

    fn after(
        &mut self,
        pass: usize,
        changed: bool,
        notes: Vec<Note>,
        program: &Program,
    ) -> Result<(), Fault> {
        let name = passes()[pass].name();
        self.changed |= changed;
        self.effects.take_if(|_| changed);
        if cfg!(debug_assertions) && changed {
            tac_ir::verify(program)
                .map_err(|fault| Fault::Input(format!("{name} left a faulty program: {fault}")))?;
        }
        if let Some(checker) = self.checker.as_mut().filter(|_| changed) {
            checker.after(name, &notes, program)?;
        }
        if !changed && self.journal.explain && self.plan.goal == Goal::Named {
            self.advise(pass, program);
        }
        self.journal
            .record(name, passes()[pass].summary(), notes, || {
                let mut snapshot = program.clone();
                self.written.spread(&mut snapshot);
                snapshot
            });
        Ok(())
    }

    /// Says what would let a named pass do something, once all its turns have come to nothing.
    fn advise(&mut self, pass: usize, program: &Program) {
        self.idle_runs[pass] += 1;
        if self.idle_runs[pass]
            < self
                .plan
                .list
                .iter()
                .filter(|&&listed| listed == pass)
                .count()
        {
            return;
        }
        let name = passes()[pass].name();
        let command = Command {
            local: self.plan.local,
            unroll_factor: self.plan.unroll_factor,
            ..Command::opt(name)
        };
        // Nobody is left to tell if stderr is closed.
        self.journal
            .say(format_args!("{name}: {}", guide::advise(command, program)));
    }
}

/// How far one procedure is through a stage.
struct State {
    analyses: Analyses,
    limit: usize,
    /// How many edits it has had, and how many it had when each pass last started on it.
    edits: usize,
    edits_before: Vec<Option<usize>>,
}

impl State {
    fn new(limit: usize) -> Self {
        Self {
            analyses: Analyses::default(),
            limit,
            edits: 0,
            edits_before: vec![None; passes().len()],
        }
    }

    fn run(
        &mut self,
        plan: &Plan,
        pass: usize,
        header: &Header,
        effects: &Effects,
        proc: &mut Proc,
        explain: bool,
    ) -> Vec<Note> {
        // A pass costs in proportion to the size, so a few edits to a very long procedure do not pay for it again.
        let worth = if plan.goal == Goal::Balanced {
            proc.code.len() / 1000
        } else {
            0
        };
        let is_due = self.edits_before[pass].is_none_or(|before| self.edits - before > worth);
        let (Run::Proc(run), true) = (passes()[pass].run, is_due) else {
            return Vec::new();
        };
        let mut notes: Vec<Note> = Vec::new();
        for _ in 0..if passes()[pass].repeats { ROUNDS } else { 1 } {
            self.edits_before[pass] = Some(self.edits);
            let (mut edits, settings) = (
                Edits::new(header, proc, explain),
                plan.settings(self.limit, proc.code.len()),
            );
            run(
                &Facts::new(header, effects, proc, &self.analyses),
                &settings,
                &mut edits,
            );
            let patch = edits.finish();
            let is_last = patch.is_empty();
            self.edits += patch.len();
            // Only the last round's near misses still hold.
            notes.retain(|note| !note.held_back);
            notes.extend(self.analyses.apply(patch, header, effects, proc));
            if is_last {
                break;
            }
        }
        notes
    }
}

/// How calls were written. Passes see each call with its arguments, and `param` statements come back afterwards.
/// So do the constants that are too wide for the dialect: the user's own stay, and new ones are computed.
struct Written {
    wide_constants: FxHashSet<Operand>,
    with_params: FxHashSet<Name>,
    originals: Vec<(usize, Proc)>,
}

impl Written {
    fn gather(program: &mut Program) -> Self {
        let Program { header, procs, .. } = program;
        let has_params = |proc: &Proc| {
            !header.target().has_registers && proc.code.iter().any(|stmt| stmt.op == Op::Arg)
        };
        let mut originals = Vec::new();
        for (index, proc) in procs
            .iter_mut()
            .enumerate()
            .filter(|(_, proc)| has_params(proc))
        {
            originals.push((index, proc.clone()));
            tac_ir::gather_arguments(header, proc);
        }
        let wide_constants = tac_ir::wide_constants(header, procs);
        Self {
            wide_constants,
            with_params: originals
                .iter()
                .map(|(_, proc)| proc.name.clone())
                .collect(),
            originals,
        }
    }

    fn spread(&self, program: &mut Program) {
        let Program { header, procs, .. } = program;
        for proc in procs.iter_mut() {
            tac_ir::build_wide_constants(header, proc, &self.wide_constants);
        }
        let wants = |proc: &&mut Proc| {
            header.target().pushes_arguments || self.with_params.contains(&proc.name)
        };
        procs
            .iter_mut()
            .filter(wants)
            .for_each(|proc| tac_ir::spread_arguments(header, proc));
    }

    fn restore(self, program: &mut Program, changed: bool) {
        match changed {
            true => self.spread(program),
            false => self
                .originals
                .into_iter()
                .for_each(|(index, proc)| program.procs[index] = proc),
        }
    }
}
