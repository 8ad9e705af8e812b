//! What a report holds: the steps of a worked solution, the listing, and the tables that the program carries.

use tac_dot::Picture;
use tac_ir::{Fault, Notation, Program};

use crate::document::Document;
use crate::notation::{self, Generator};
use crate::{solution, tables};

/// How a report is to be made.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// The notation of the listing, unless it is the one that was read.
    pub notation: Option<Notation>,
    pub has_pictures: bool,
    pub generate: Generator,
}

/// Whether earlier filters have left steps or tables to show.
pub(crate) fn has_more_than_code(program: &Program) -> bool {
    !program.steps.is_empty() || tables::are_carried(program)
}

pub(crate) fn build(program: &Program, request: Request) -> Result<Document, Fault> {
    let has_steps = !program.steps.is_empty();
    let has_tables = tables::are_carried(program);
    let title = if has_steps {
        "A worked solution"
    } else {
        "Three-address code"
    };
    let mut document = Document::new(title, request.has_pictures);
    if has_steps {
        solution::add(&mut document, program, request.notation, request.generate)?;
    } else if !has_tables || request.notation.is_some() {
        // The table of leaders lists the statements already, unless another notation is asked for.
        document.listing(notation::write(
            program,
            request.notation,
            request.generate,
        )?);
    }
    if has_tables {
        tables::add(&mut document, program)?;
    } else if !has_steps {
        document.picture("The flow graph", program, Picture::Cfg, None)?;
    }
    Ok(document)
}
