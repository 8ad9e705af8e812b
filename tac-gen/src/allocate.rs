//! The phases after selection, which a procedure and an argument by name both go through.

use tac_ir::{Fault, Interference};

use crate::body::Body;
use crate::config::Allocator;
use crate::context::Context;
use crate::{global, local, trees};

/// Turns selected instructions into the machine's own. Gives the interference graph, if one was recorded.
pub(crate) fn allocate(
    context: &mut Context,
    body: &mut Body,
    explanation: Option<&mut String>,
) -> Result<Option<Interference>, Fault> {
    let registers = context.registers;
    trees::order(
        body,
        registers,
        context.frame.proc,
        context.may_leave_arrays,
    );
    match context.allocator {
        Allocator::Local => {
            local::allocate(body, registers, &mut context.frame, explanation);
            Ok(None)
        }
        Allocator::Color => global::allocate(body, registers, &mut context.frame, explanation),
    }
}
