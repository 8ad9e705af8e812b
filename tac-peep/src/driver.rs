//! The table of passes, and the loop that runs them until none finds anything more.

use tac_flow::{Effects, Escapes};
use tac_ir::{Edits, Fault, Journal, Program, verify};

use crate::window::Window;
use crate::{Family, idioms, jumps, load_store, simplify, unreachable};

/// A bound on the rounds, so that no listing takes quadratic time. Real ones need three or four.
const MOST_ROUNDS: usize = 32;

pub(crate) struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Each sweep sees the code as the one before left it.
    sweeps: &'static [fn(&Window, &mut Edits)],
}

const PASSES: &[Pass] = &[
    Pass {
        name: "load-store",
        summary: "Redundant load and store elimination: delete those whose value is there already, or is never read",
        sweeps: &[
            load_store::redundant,
            load_store::useless,
            load_store::detours,
        ],
    },
    Pass {
        name: "unreachable",
        summary: "Unreachable code elimination: delete code that cannot run, and tests that an earlier test has decided",
        sweeps: &[unreachable::unreachable],
    },
    Pass {
        name: "jumps",
        summary: "Flow-of-control optimization: shorten jumps to jumps, to branches, to returns and over jumps",
        sweeps: &[
            |window, edits| jumps(window.header, window.proc, edits),
            |window, edits| jumps::copy_tests(window.proc, edits),
        ],
    },
    Pass {
        name: "algebra",
        summary: "Algebraic simplification: apply identities such as x + 0 = x and (a + b) - b = a",
        sweeps: &[
            |window, edits| simplify_all(Family::Algebra, window, edits),
            idioms::combine_steps,
        ],
    },
    Pass {
        name: "strength",
        summary: "Strength reduction: use x * x for x ^ 2, x + x for x * 2, a shift for x * 8",
        sweeps: &[|window, edits| simplify_all(Family::Strength, window, edits)],
    },
    Pass {
        name: "idioms",
        summary: "Machine idioms: use INC, DEC, auto-increment and auto-decrement",
        sweeps: &[idioms::increments, idioms::auto_addressing],
    },
];

fn simplify_all(family: Family, window: &Window, edits: &mut Edits) {
    for at in 0..window.proc.code.len() {
        simplify(family, window.header, window.proc, at, &(window, at), edits);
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
    let mut fired = Vec::new();
    let (effects, has_floats) = (Effects::new(program), program.has_floats());
    // No rule adds a variable or takes an address, so these stay true.
    let exposures: Vec<_> = program
        .procs
        .iter()
        .map(|proc| Escapes::new(&program.header, &effects, proc))
        .collect();
    let mut unsettled: Vec<usize> = (0..program.procs.len()).collect();
    for _ in 0..MOST_ROUNDS {
        let mut changed = vec![false; program.procs.len()];
        for pass in &passes {
            let mut notes = Vec::new();
            for (&index, sweep) in unsettled
                .iter()
                .flat_map(|index| pass.sweeps.iter().map(move |sweep| (index, sweep)))
            {
                let (header, proc) = (&program.header, &mut program.procs[index]);
                let mut edits = Edits::new(header, proc, journal.wants_notes());
                sweep(
                    &Window::new(header, proc, &effects, &exposures[index], has_floats),
                    &mut edits,
                );
                let patch = edits.finish();
                changed[index] |= !patch.is_empty();
                if !patch.is_empty() && !fired.contains(&pass.name) {
                    fired.push(pass.name);
                }
                notes.extend(patch.apply(header, proc));
            }
            notes.sort_by_key(|note| note.line);
            journal.record(pass.name, pass.summary, notes, || program.clone());
            if cfg!(debug_assertions) {
                verify(program).map_err(|fault| {
                    Fault::Input(format!("`{}` broke the program: {fault}", pass.name))
                })?;
            }
        }
        unsettled.retain(|&index| changed[index]);
        if unsettled.is_empty() {
            break;
        }
    }
    Ok(fired)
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
    let find = |name: &&str| {
        PASSES
            .iter()
            .find(|pass| pass.name == *name)
            .ok_or_else(|| {
                let known: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
                let hint = suggest(name).map_or(String::new(), |hint| hint + " ");
                Fault::Usage(format!(
                    "there is no pass `{name}`: {hint}the passes are {}",
                    known.join(", ")
                ))
            })
    };
    if names.is_empty() {
        Ok(PASSES.iter().collect())
    } else {
        names.iter().map(find).collect()
    }
}
