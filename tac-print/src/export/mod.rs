//! Writers for the notations that have rules of their own: Bril and the Nanjing IR.
//!
//! A program of another dialect is first translated: `refuse` finds what the target cannot express, `close` spells out
//! what the listing left unsaid, and `expand` builds the operators that the target lacks. `bril` and `nju` then write it.

mod bril;
mod close;
mod expand;
mod nju;
mod refuse;
#[cfg(test)]
mod tests;

pub(crate) use bril::{bril, bril_json};
pub(crate) use nju::nju;
use tac_ir::{Dialect, Fault, Program};

/// A copy of the program in the target's dialect.
fn translate(program: &Program, target: Dialect) -> Result<Program, Fault> {
    let mut program = Program {
        header: program.header.clone(),
        procs: program.procs.clone(),
        steps: Vec::new(),
    };
    let is_own = program.header.dialect == target;
    if !is_own {
        refuse::check(&program, target)?;
        close::close(&mut program, target)?;
        expand::expand(&mut program, target)?;
        program.header.dialect = target;
    }
    // Bril's own wide constants are what their author wrote, and come back as they were.
    if !is_own || target == Dialect::Nju {
        for proc in &mut program.procs {
            tac_ir::build_wide_constants(&program.header, proc, &Default::default());
        }
    }
    Ok(program)
}
