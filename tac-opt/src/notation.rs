//! Between the way a listing is written and the simpler way that passes see it.
//!
//! ```text
//! param a
//! param b          <=>     call f(a, b)
//! call f, 2
//! ```
//!
//! Passes may also write a constant that is too wide for the dialect. Afterwards, such a constant is computed from
//! narrower ones, unless the user wrote it too.

use rustc_hash::FxHashSet;
use tac_ir::{Name, Op, Operand, Proc, Program};

/// How the user wrote a program.
pub(crate) struct Notation {
    wide_constants: FxHashSet<Operand>,
    /// The procedures that had `param` statements.
    with_params: FxHashSet<Name>,
    /// Those procedures as they were, each with its index.
    originals: Vec<(usize, Proc)>,
}

impl Notation {
    /// Moves the arguments into their calls, and remembers how things were.
    pub(crate) fn simplify(program: &mut Program) -> Self {
        let Program { header, procs, .. } = program;
        let mut with_params = FxHashSet::default();
        let mut originals = Vec::new();
        // Machine code has to keep its instructions.
        if !header.target().has_registers {
            for (index, proc) in procs.iter_mut().enumerate() {
                if proc.code.iter().any(|stmt| stmt.op == Op::Arg) {
                    with_params.insert(proc.name.clone());
                    originals.push((index, proc.clone()));
                    tac_ir::gather_arguments(header, proc);
                }
            }
        }
        Self {
            wide_constants: tac_ir::wide_constants(header, procs),
            with_params,
            originals,
        }
    }

    /// Writes a program that passes have changed in the user's way.
    pub(crate) fn apply(&self, program: &mut Program) {
        let Program { header, procs, .. } = program;
        for proc in procs {
            tac_ir::build_wide_constants(header, proc, &self.wide_constants);
            if header.target().pushes_arguments || self.with_params.contains(&proc.name) {
                tac_ir::spread_arguments(header, proc);
            }
        }
    }

    /// Puts a program that no pass has changed back exactly as it was.
    pub(crate) fn undo(self, program: &mut Program) {
        for (index, proc) in self.originals {
            program.procs[index] = proc;
        }
    }
}
