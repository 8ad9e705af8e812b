//! Bare returns: a procedure without a result returns for nothing by running off its end.
//!
//! ```text
//!     if n > 0 goto L1            if n > 0 goto L1
//!     return                      goto L2
//! L1: print n           =>    L1: print n
//!     return                  L2:
//! ```
//!
//! A jump costs what the return did, but `jumps` and `layout` can often make it fall away.

use tac_flow::Facts;
use tac_ir::{Edits, Op, Stmt};

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    // `return x` would lose its value. The verifier allows one only in a procedure with a result.
    if facts.proc.result.is_some() {
        return;
    }
    let end = facts.proc.code.len();
    for (at, stmt) in facts.statements() {
        if stmt.op != Op::Return {
            continue;
        }
        if at + 1 == end {
            edits
                .change(at, || "the procedure ends here anyway".into())
                .delete(at);
        } else {
            let jump = Stmt::jump(edits.label_at(end));
            let reason = || "a jump to the end returns too, and may fall away".into();
            edits.change(at, reason).replace(at, jump);
        }
    }
}
