//! Help with choosing a pass, for `tac-opt` and `tac-peep` alike.
//!
//! `techniques` finds the pass that a textbook's name stands for. `advice` finds what would let an idle pass change a
//! program, by trying an `invocation` with some `remedies` on a copy.

mod advice;
mod invocation;
mod remedies;
mod techniques;

pub(crate) use advice::Adviser;
use invocation::{Invocation, Tool};
use tac_ir::Fault;

/// What `tac-peep` asks for help.
pub const PEEPHOLE_GUIDE: tac_peep::Guide = tac_peep::Guide {
    suggest: |name| techniques::suggest(Tool::Peep, name),
    advise: |name, program| advice::advise(Invocation::peep(name), program),
};

/// The error for a name that is no pass of `tac-opt`, with a guess at what was meant.
pub(crate) fn no_such_pass(name: &str) -> Fault {
    let mut message = format!("there is no pass `{name}`: ");
    if let Some(hint) = techniques::suggest(Tool::Opt, name) {
        message += &format!("{hint} ");
    }
    Fault::Usage(message + "--list-passes names them all")
}
