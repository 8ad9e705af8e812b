//! Leaders: the statements that start basic blocks.
//!
//! ```text
//!     i = 0               leader: the first statement
//! L1: i = i + 1           leader: the target of a jump
//!     if i < n goto L1
//!     print i             leader: it follows a jump
//! ```

use tac_ir::Proc;

/// Which of the three rules make a statement a leader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leader {
    /// It is the first statement.
    pub first: bool,
    /// Some jump goes to it. A label that nothing names starts no block.
    pub target: bool,
    /// It follows a jump, a branch or a return. A call ends no block.
    pub follows_jump: bool,
}

impl Leader {
    /// Whether any rule applies.
    #[inline]
    pub fn leads(self) -> bool {
        self.first || self.target || self.follows_jump
    }
}

/// The rules that apply to each statement.
pub fn leaders(proc: &Proc) -> Vec<Leader> {
    let mut leaders = vec![Leader::default(); proc.code.len() + 1];
    leaders[0].first = true;
    for (at, stmt) in proc.code.iter().enumerate() {
        if !stmt.op.ends_block() {
            continue;
        }
        leaders[at + 1].follows_jump = true;
        for label in stmt.labels() {
            if let Some(target) = proc.labels.position(label) {
                leaders[target].target = true;
            }
        }
    }
    // The last entry stood for the end of the code, which is no statement.
    leaders.pop();
    leaders
}
