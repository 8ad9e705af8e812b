//! Branches whose outcome is known, and what takes their place.
//!
//! ```text
//! if 5 < 8 goto L1    =>    goto L1
//! if 8 < 5 goto L2
//! ```

use tac_ir::{Change, Stmt, Target};

/// Whether a branch jumps, if its operands are constants that mean the same to all the language's interpreters.
pub fn jumps_on_constants(target: &Target, branch: &Stmt) -> Option<bool> {
    let left = target.value(*branch.args.first()?)?;
    let right = target.value(*branch.args.last()?)?;
    Some(branch.test.jumps(branch.ty, left, right))
}

/// Replaces the branch at a position by the one way that it goes: a jump, or nothing if it falls through.
pub fn remove_test(change: &mut Change, at: usize, branch: &Stmt, jumps: bool) {
    let way = if jumps {
        branch.target
    } else {
        branch.otherwise
    };
    match way {
        Some(label) => change.replace(at, Stmt::jump(label)),
        None => change.delete(at),
    };
}
