//! The table of writers. Each notation has a dialect, to which the code is lowered, and a writer that spells it.

use tac_ir::{Dialect, Fault, Notation, Program};
use tac_lower::lower;

use crate::{bril, listing, nju};

/// Turns three-address code into machine code.
pub type Generator = fn(Program) -> Result<Program, Fault>;

/// The code alone, in the given notation or else in the one that was read.
pub fn write(
    program: &Program,
    notation: Option<Notation>,
    generate: Generator,
) -> Result<String, Fault> {
    let mut code = Program {
        header: program.header.clone(),
        procs: program.procs.clone(),
        steps: Vec::new(),
    };
    let is_bare_graph = program.procs.iter().any(|proc| proc.graph.is_some());
    match notation.unwrap_or(program.header.notation) {
        Notation::Nju => nju::write(&lower(code, Dialect::Nju)?),
        Notation::Bril => Ok(bril::text(&lower(code, Dialect::Bril)?)),
        Notation::BrilJson => Ok(bril::json(&lower(code, Dialect::Bril)?)),
        Notation::Dot if is_bare_graph => Ok(listing::graphs(program)),
        _ if is_bare_graph => Err(Fault::Input(
            "a bare graph has no statements to list".into(),
        )),
        Notation::Machine => {
            if !code.header.target().has_registers {
                code = generate(code)?;
            }
            let lowered = lower(code, Dialect::Machine)?;
            Ok(listing::write(lowered, Notation::Machine))
        }
        Notation::Dot => Ok(listing::write(lower(code, Dialect::Plain)?, Notation::Tac)),
        textbook => Ok(listing::write(lower(code, Dialect::Plain)?, textbook)),
    }
}
