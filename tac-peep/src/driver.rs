//! The table of passes, and the loop that runs them until none finds anything more.

use tac_flow::{Effects, Exposure};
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

pub(crate) const PASSES: &[Pass] = &[
    Pass {
        name: "load-store",
        summary: "Delete loads, stores and moves whose value is there already, or is never read",
        sweeps: &[load_store::redundant, load_store::useless, load_store::detours],
    },
    Pass {
        name: "unreachable",
        summary: "Delete code that cannot run, and tests that an earlier test has decided",
        sweeps: &[unreachable::unreachable],
    },
    Pass {
        name: "jumps",
        summary: "Shorten jumps to jumps, to branches, to returns and over jumps",
        sweeps: &[
            |window, edits| jumps(window.header, window.proc, edits),
            |window, edits| jumps::copy_tests(window.proc, edits),
        ],
    },
    Pass {
        name: "algebra",
        summary: "Apply identities such as x + 0 = x and (a + b) - b = a",
        sweeps: &[|window, edits| simplify_all(Family::Algebra, window, edits), idioms::combine_steps],
    },
    Pass {
        name: "strength",
        summary: "Use a cheaper operator: x * x for x ^ 2, x + x for x * 2, a shift for x * 8",
        sweeps: &[|window, edits| simplify_all(Family::Strength, window, edits)],
    },
    Pass {
        name: "idioms",
        summary: "Use the machine's INC, DEC, auto-increment and auto-decrement",
        sweeps: &[idioms::increments, idioms::auto_addressing],
    },
];

fn simplify_all(family: Family, window: &Window, edits: &mut Edits) {
    for at in 0..window.proc.code.len() {
        simplify(family, window.header, window.proc, at, &(window, at), edits);
    }
}

/// Runs the named passes in order, or all of them if none is named, again and again until the code stays as it is.
pub fn peephole(program: &mut Program, passes: &[&str], journal: &mut Journal) -> Result<(), Fault> {
    let passes = choose(passes)?;
    let (effects, has_floats) = (Effects::new(program), program.has_floats());
    // No rule adds a variable or takes an address, so these stay true.
    let exposures: Vec<_> = program.procs.iter().map(|proc| Exposure::new(&program.header, &effects, proc)).collect();
    let mut unsettled: Vec<usize> = (0..program.procs.len()).collect();
    for _ in 0..MOST_ROUNDS {
        let mut changed = vec![false; program.procs.len()];
        for pass in &passes {
            let mut notes = Vec::new();
            for (&index, sweep) in
                unsettled.iter().flat_map(|index| pass.sweeps.iter().map(move |sweep| (index, sweep)))
            {
                let (header, proc) = (&program.header, &mut program.procs[index]);
                let mut edits = Edits::new(header, proc, journal.wants_notes());
                sweep(&Window::new(header, proc, &effects, &exposures[index], has_floats), &mut edits);
                let patch = edits.finish();
                changed[index] |= !patch.is_empty();
                notes.extend(patch.apply(header, proc));
            }
            notes.sort_by_key(|note| note.line);
            journal.record(pass.name, pass.summary, notes, || program.clone());
            if cfg!(debug_assertions) {
                verify(program).map_err(|fault| Fault::Input(format!("`{}` broke the program: {fault}", pass.name)))?;
            }
        }
        unsettled.retain(|&index| changed[index]);
        if unsettled.is_empty() {
            break;
        }
    }
    Ok(())
}

pub(crate) fn choose(names: &[&str]) -> Result<Vec<&'static Pass>, Fault> {
    let find = |name: &&str| {
        PASSES.iter().find(|pass| pass.name == *name).ok_or_else(|| {
            let known: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
            Fault::Usage(format!("there is no pass `{name}`: the passes are {}", known.join(", ")))
        })
    };
    if names.is_empty() { Ok(PASSES.iter().collect()) } else { names.iter().map(find).collect() }
}
