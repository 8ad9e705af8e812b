//! Bril, as text and as JSON.
//!
//! `legalize` gives every statement the shape of an instruction, `constants` turns its constant operands into
//! variables, at the places that `placement` finds cheapest, and `write` spells the result.

mod constants;
mod legalize;
mod placement;
mod write;

use tac_ir::{Dialect, Fault, Program};

/// The program as Bril text.
pub(crate) fn bril(program: &Program) -> Result<String, Fault> {
    instructions(program).map(|program| write::text(&program))
}

/// The program as Bril JSON.
pub(crate) fn bril_json(program: &Program) -> Result<String, Fault> {
    instructions(program).map(|program| write::json(&program))
}

/// The same program, in which each statement is one instruction.
fn instructions(given: &Program) -> Result<Program, Fault> {
    let mut program = super::translate(given, Dialect::Bril)?;
    legalize::legalize(&mut program);
    // A program that is only being translated keeps its parameter lists.
    constants::materialize(&mut program, given.header.dialect == Dialect::Bril);
    tac_ir::verify(&program)?;
    Ok(program)
}
