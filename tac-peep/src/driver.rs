//! The table of passes, and the loop that runs them until none finds anything more.

use tac_flow::{Effects, Escapes};
use tac_ir::{Edits, Fault, Journal, Note, Program};

use crate::jumps::{copy_tests, jumps};
use crate::rule::Family;
use crate::simplify::simplify;
use crate::window::Window;
use crate::{idioms, load_store, unreachable};

/// A bound on the rounds, so that no listing takes quadratic time. Real ones need three or four.
const MOST_ROUNDS: usize = 32;

pub(crate) struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Each sweep sees the code as the one before left it.
    sweeps: &'static [Sweep],
    /// These follow, and only machine code has anything for them.
    machine_sweeps: &'static [Sweep],
}

type Sweep = fn(&Window, &mut Edits);

const PASSES: &[Pass] = &[
    Pass {
        name: "load-store",
        summary: "Redundant load and store elimination: delete those whose value is there already, or is never read",
        sweeps: &[load_store::redundant],
        machine_sweeps: &[load_store::dead, load_store::detours],
    },
    Pass {
        name: "unreachable",
        summary: "Unreachable code elimination: delete code that cannot run, and tests that an earlier test has decided",
        sweeps: &[unreachable::unreachable],
        machine_sweeps: &[],
    },
    Pass {
        name: "jumps",
        summary: "Flow-of-control optimization: shorten jumps to jumps, to branches, to returns and over jumps",
        sweeps: &[
            |window, edits| jumps(window.header, window.proc, edits),
            |window, edits| copy_tests(window.proc, edits),
        ],
        machine_sweeps: &[],
    },
    Pass {
        name: "algebra",
        summary: "Algebraic simplification: apply identities such as x + 0 = x and (a + b) - b = a",
        sweeps: &[|window, edits| simplify_all(Family::Algebra, window, edits)],
        machine_sweeps: &[idioms::combine_steps],
    },
    Pass {
        name: "strength",
        summary: "Strength reduction: use x * x for x ^ 2, x + x for x * 2, a shift for x * 8",
        sweeps: &[|window, edits| simplify_all(Family::Strength, window, edits)],
        machine_sweeps: &[],
    },
    Pass {
        name: "idioms",
        summary: "Machine idioms: use INC, DEC, auto-increment and auto-decrement",
        sweeps: &[],
        machine_sweeps: &[idioms::increments, idioms::auto_addressing],
    },
];

fn simplify_all(family: Family, window: &Window, edits: &mut Edits) {
    for at in 0..window.proc.code.len() {
        simplify(
            family,
            window.header,
            window.proc,
            at,
            &window.seen_from(at),
            edits,
        );
    }
}

/// Runs the named passes in order, or all of them if none is named, again and again until the code stays as it is.
/// Gives the names of those that changed something.
pub fn peephole(
    program: &mut Program,
    passes: &[&str],
    journal: &mut Journal,
) -> Result<Vec<&'static str>, Fault> {
    let passes = choose(passes, |_| None)?;
    let analyses = Analyses::new(program);
    let mut fired = Vec::new();
    // For each procedure, how many passes in a row have found nothing. Once that is all of them, it is done.
    let mut idle = vec![0; program.procs.len()];
    let mut worklist: Vec<usize> = (0..program.procs.len()).collect();
    for pass in passes.iter().cycle().take(MOST_ROUNDS * passes.len()) {
        let mut notes = Vec::new();
        for &index in &worklist {
            if !pass.run(program, index, &analyses, journal.wants_notes(), &mut notes) {
                idle[index] += 1;
                continue;
            }
            idle[index] = 0;
            if !fired.contains(&pass.name) {
                fired.push(pass.name);
            }
        }
        notes.sort_by_key(|note| note.line);
        journal.record(pass.name, pass.summary, notes, || program.clone());
        worklist.retain(|&index| idle[index] < passes.len());
        if worklist.is_empty() {
            break;
        }
    }
    Ok(fired)
}

/// What the passes know of the program. No rule adds a variable or takes an address, so it stays true.
struct Analyses {
    effects: Effects,
    /// One for each procedure.
    escapes: Vec<Escapes>,
    has_floats: bool,
}

impl Analyses {
    fn new(program: &Program) -> Self {
        let effects = Effects::new(program);
        let escapes = program
            .procs
            .iter()
            .map(|proc| Escapes::new(&program.header, &effects, proc))
            .collect();
        Self {
            effects,
            escapes,
            has_floats: program.has_floats(),
        }
    }
}

impl Pass {
    /// Runs on one procedure, and says whether that changed.
    fn run(
        &self,
        program: &mut Program,
        index: usize,
        analyses: &Analyses,
        wants_notes: bool,
        notes: &mut Vec<Note>,
    ) -> bool {
        let header = &program.header;
        let proc = &mut program.procs[index];
        let escapes = &analyses.escapes[index];
        let mut changed = false;
        let mut sweeps = self.sweeps.to_vec();
        if header.target().has_registers {
            sweeps.extend(self.machine_sweeps);
        }
        for sweep in sweeps {
            let window = Window::new(
                header,
                proc,
                &analyses.effects,
                escapes,
                analyses.has_floats,
            );
            let mut edits = Edits::new(header, proc, wants_notes);
            sweep(&window, &mut edits);
            let patch = edits.finish();
            changed |= !patch.is_empty();
            notes.extend(patch.apply(header, proc));
        }
        changed
    }
}

/// The name of each pass, and its line in `--list-passes`.
pub fn passes() -> impl Iterator<Item = (&'static str, &'static str)> {
    PASSES.iter().map(|pass| (pass.name, pass.summary))
}

/// The passes of these names. `suggest` may know what is meant by a name that is none of theirs.
pub(crate) fn choose(
    names: &[&str],
    suggest: fn(&str) -> Option<String>,
) -> Result<Vec<&'static Pass>, Fault> {
    if names.is_empty() {
        return Ok(PASSES.iter().collect());
    }
    let mut chosen = Vec::new();
    for &name in names {
        let Some(pass) = PASSES.iter().find(|pass| pass.name == name) else {
            let all: Vec<&str> = PASSES.iter().map(|pass| pass.name).collect();
            let hint = suggest(name).map_or(String::new(), |hint| hint + " ");
            return Err(Fault::Usage(format!(
                "there is no pass `{name}`: {hint}the passes are {}",
                all.join(", ")
            )));
        };
        chosen.push(pass);
    }
    Ok(chosen)
}
