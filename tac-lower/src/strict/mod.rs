//! Lowering to a language of whole programs, in which only the output counts, such as Bril or the Nanjing IR.
//!
//! A program from another dialect is first translated. `obstacles` finds what the target cannot express, `complete` and
//! `inputs` spell out what the listing left unsaid, and `operators` builds the operators that the target lacks. Then
//! every program goes through `legalize`, which gives each statement the shape of one instruction.

mod complete;
mod inputs;
mod legalize;
mod obstacles;
mod operators;

use rustc_hash::FxHashSet;
use tac_ir::{Dialect, Fault, Program, build_wide_constants};

use crate::constants;

pub(crate) fn lower(program: &mut Program, dialect: Dialect) -> Result<(), Fault> {
    let target = dialect.target();
    let is_translated = program.header.dialect != dialect;
    if is_translated {
        obstacles::check(program, dialect)?;
        complete::run(program, target)?;
        operators::expand(program, dialect)?;
        program.header.dialect = dialect;
    }
    // A wide constant that the author wrote in this very language comes back as it was.
    if is_translated || !target.spells_wide_constants {
        for proc in &mut program.procs {
            build_wide_constants(&program.header, proc, &FxHashSet::default());
        }
    }
    legalize::run(program);
    if !target.has_constant_operands {
        // A program that is only being translated keeps its parameter lists.
        let may_add_parameters = !is_translated;
        constants::materialize(program, may_add_parameters);
    }
    Ok(())
}
