//! Keeps the callee of a row from being taken for its result.
//!
//! ```text
//! (call, T1, 0, x)     =>     (call, T1, 0, t1)
//!                             (=, t1, _, x)
//! ```
//!
//! Some courses put the result first. So a reader may take a temporary's name for the result, if the row has another.

use tac_ir::{Edits, Header, Proc, Stmt, is_temporary};

pub(super) fn tell_from_results(header: &Header, proc: &mut Proc) {
    let mut edits = Edits::new(header, proc, false);
    for (at, old) in proc.code.iter().enumerate() {
        let (Some(callee), Some(dest)) = (old.callee(), old.dest) else {
            continue;
        };
        if !is_temporary(callee) || is_temporary(proc.vars.name(dest)) {
            continue;
        }
        let ty = proc.vars[dest].ty;
        let mut temporary = edits.temporary(ty);
        // A variable with the callee's name would make this a call through that variable.
        if edits.find(callee) == Some(temporary) {
            temporary = edits.temporary(ty);
        }
        let mut call = old.clone();
        call.dest = Some(temporary);
        edits
            .change(at, String::new)
            .insert_after(at, Stmt::copy(dest, temporary))
            .replace(at, call);
    }
    edits.finish().apply(header, proc);
}
