//! Flow-of-control optimization: jumps to jumps, to returns, to branches, to the next statement and over jumps.
//!
//! ```text
//!     if a < b goto L1
//!     goto L2                =>        if a >= b goto L3
//! L1: x = 1                            x = 1
//!     ...                              ...
//! L2: goto L3                          goto L3
//! ```
//!
//! Jumps that only lead to one another are an endless loop, which stays. What becomes unreachable is left to
//! `unreachable`.

use tac_ir::{Edits, EntityRef, Header, Label, Op, Proc, Show, Stmt};

use crate::origins::runs_thunk;

/// Shortens the way of every jump and branch of a procedure, in one backward sweep.
pub fn jumps(header: &Header, proc: &Proc, edits: &mut Edits) {
    let mut sweep = Sweep::new(header, proc);
    for (at, stmt) in proc.code.iter().enumerate().rev() {
        if stmt.target.is_some() && sweep.fate[at] == Fate::Unchanged {
            match stmt.op {
                Op::Jump => sweep.jump(at, edits),
                _ => sweep.branch(at, edits),
            }
        }
        if sweep.fate[at] != Fate::Deleted {
            sweep.next_kept = at;
        }
    }
}

/// Replaces a jump to a branch by the opposite branch, where that falls into the first one's target. This moves a
/// loop's test to its bottom, which in `tac-opt` is the job of `rotate`.
pub(crate) fn copy_tests(proc: &Proc, edits: &mut Edits) {
    for (at, jump) in proc.code.iter().enumerate() {
        if jump.op != Op::Jump {
            continue;
        }
        let Some(test) = target_position(proc, jump) else {
            continue;
        };
        let Some(branch) = proc.code.get(test) else {
            continue;
        };
        if is_one_way_branch(branch) && target_position(proc, branch) == Some(at + 1) {
            let opposite = opposite(branch, edits.label_at(test + 1));
            edits
                .change(at, || "a jump to a branch can make the test itself".into())
                .replace(at, opposite);
        }
    }
}

fn target_position(proc: &Proc, stmt: &Stmt) -> Option<usize> {
    proc.labels.position(stmt.target?)
}

/// Whether it is a branch that names one label, and otherwise falls through.
fn is_one_way_branch(stmt: &Stmt) -> bool {
    stmt.op == Op::Branch && stmt.falls_through()
}

/// The branch that goes to `target` exactly when the given one does not jump.
fn opposite(branch: &Stmt, target: Label) -> Stmt {
    let mut opposite = branch.clone();
    opposite.test = branch.test.opposite(branch.ty);
    opposite.target = Some(target);
    opposite.otherwise = None;
    opposite
}

/// What the sweep has done to a statement so far.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Unchanged,
    Replaced,
    Deleted,
}

struct Sweep<'a> {
    header: &'a Header,
    proc: &'a Proc,
    /// Where the chain of jumps that starts at each label ends.
    end: Vec<Label>,
    /// How many jumps go to each position, once they all go to the ends of their chains.
    entries: Vec<u32>,
    fate: Vec<Fate>,
    /// The first statement that stays, after the one in hand.
    next_kept: usize,
}

impl<'a> Sweep<'a> {
    fn new(header: &'a Header, proc: &'a Proc) -> Self {
        let end = chain_ends(proc);
        let size = proc.code.len();
        let mut entries = vec![0; size + 1];
        for label in proc.code.iter().flat_map(Stmt::labels) {
            if let Some(target) = proc.labels.position(end[label.index()]) {
                entries[target] += 1;
            }
        }
        Self {
            header,
            proc,
            end,
            entries,
            fate: vec![Fate::Unchanged; size],
            next_kept: size,
        }
    }

    /// Applies the first rule that fits the `goto` at a position.
    fn jump(&mut self, at: usize, edits: &mut Edits) {
        let code = &self.proc.code;
        let Some(label) = code[at].target else { return };
        if self.follows(at, label) {
            return self.delete(at, "it jumps to the next statement", edits);
        }
        let end = self.end[label.index()];
        if let Some(branch) = self.branch_over(at) {
            self.fate[at - 1] = Fate::Replaced;
            self.fate[at] = Fate::Deleted;
            let reason = || "a branch over a jump is the opposite branch".into();
            edits
                .change(at - 1, reason)
                .replace(at - 1, opposite(branch, end))
                .delete(at);
            return;
        }
        let Some(to) = self.proc.labels.position(end).filter(|&to| to < code.len()) else {
            return self.thread(at, edits);
        };
        if matches!(code[to].op, Op::Return | Op::Halt) {
            self.replace(
                at,
                code[to].clone(),
                "a jump to the way out can leave at once",
                edits,
            );
        } else if code[to].otherwise.is_some() {
            self.replace(
                at,
                self.threaded(to),
                "a jump to a branch can make the test itself",
                edits,
            );
        } else if self.is_only_way_to_branch(at, to) {
            self.pull_branches(at, to, edits);
        } else {
            self.thread(at, edits);
        }
    }

    /// Applies the first rule that fits the branch at a position.
    fn branch(&mut self, at: usize, edits: &mut Edits) {
        let old = &self.proc.code[at];
        let Some(target) = old.target else { return };
        let else_is_next = old.otherwise.is_none_or(|label| self.follows(at, label));
        let both_are_next = else_is_next && self.follows(at, target);
        if both_are_next || self.both_jump_to_one_place(at, target) {
            let reason = "both ways lead to the same place";
            if runs_thunk(self.proc, old) {
                // The test decides nothing, but evaluating its operand may print or assign.
                self.thread(at, edits);
            } else if else_is_next {
                self.delete(at, reason, edits);
            } else {
                self.replace(at, Stmt::jump(self.end[target.index()]), reason, edits);
            }
            return;
        }

        // A branch with two labels may do with one, if the language lets it fall through.
        let Some(otherwise) = old.otherwise else {
            return self.thread(at, edits);
        };
        if self.header.target().branches_name_both_ways {
            self.thread(at, edits);
        } else if else_is_next {
            let mut new = self.threaded(at);
            new.otherwise = None;
            self.replace(at, new, "the other way is the next statement", edits);
        } else if self.follows(at, target) {
            let new = opposite(old, self.end[otherwise.index()]);
            self.replace(
                at,
                new,
                "it jumps to the next statement when the test holds",
                edits,
            );
        } else {
            self.thread(at, edits);
        }
    }

    /// Whether a branch that fails jumps to where `target` leads, by its second label or by the `goto` after it.
    fn both_jump_to_one_place(&self, at: usize, target: Label) -> bool {
        let jump_after = self
            .proc
            .code
            .get(at + 1)
            .filter(|next| next.op == Op::Jump)
            .and_then(|next| next.target);
        let Some(other) = self.proc.code[at].otherwise.or(jump_after) else {
            return false;
        };
        let one = self.end[target.index()];
        let other = self.end[other.index()];
        // Two labels without a position are two different ways out of the listing.
        let position = self.proc.labels.position(one);
        one == other || (position.is_some() && position == self.proc.labels.position(other))
    }

    /// The statement at a position, going straight to the ends of its chains.
    fn threaded(&self, at: usize) -> Stmt {
        let mut stmt = self.proc.code[at].clone();
        stmt.target = stmt.target.map(|label| self.end[label.index()]);
        stmt.otherwise = stmt.otherwise.map(|label| self.end[label.index()]);
        stmt
    }

    /// Whether jumping to a label comes to the same as going on after a position.
    fn follows(&self, at: usize, label: Label) -> bool {
        let is_next = |label| {
            self.proc
                .labels
                .position(label)
                .is_some_and(|to| at < to && to <= self.next_kept)
        };
        is_next(label) || is_next(self.end[label.index()])
    }

    fn replace(&mut self, at: usize, stmt: Stmt, reason: &str, edits: &mut Edits) {
        self.fate[at] = Fate::Replaced;
        edits
            .change(at, || reason.into())
            .replace(at, stmt.at_line(0));
    }

    fn delete(&mut self, at: usize, reason: &str, edits: &mut Edits) {
        self.fate[at] = Fate::Deleted;
        edits.change(at, || reason.into()).delete(at);
    }

    /// Makes a jump to a jump go straight to the end of the chain.
    fn thread(&mut self, at: usize, edits: &mut Edits) {
        let old = &self.proc.code[at];
        if let Some(label) = old.labels().find(|&label| self.end[label.index()] != label) {
            self.fate[at] = Fate::Replaced;
            let reason = || {
                format!(
                    "{} only jumps on",
                    Show::new(self.header, self.proc).target(label)
                )
            };
            edits.change(at, reason).replace(at, self.threaded(at));
        }
    }

    /// The branch that does nothing but skip the jump at a position.
    fn branch_over(&self, at: usize) -> Option<&'a Stmt> {
        let branch = &self.proc.code[at.checked_sub(1)?];
        let skips_the_jump = is_one_way_branch(branch) && self.follows(at, branch.target?);
        // Whoever else jumps to the `goto` still needs it.
        let is_target = self.entries[at] > 0;
        (skips_the_jump && !is_target).then_some(branch)
    }

    fn is_movable_branch(&self, at: usize) -> bool {
        self.proc.code.get(at).is_some_and(is_one_way_branch) && self.fate[at] == Fate::Unchanged
    }

    /// Whether there is a branch at `to` that only the jump at `at` leads to.
    fn is_only_way_to_branch(&self, at: usize, to: usize) -> bool {
        // Branches only ever move up, so that applying the rule again and again comes to an end.
        if to <= at + 1 || !self.is_movable_branch(to) {
            return false;
        }
        let is_fallen_into =
            self.proc.code[to - 1].falls_through() || self.fate[to - 1] == Fate::Deleted;
        self.entries[to] == 1 && !is_fallen_into
    }

    /// `goto L1 … L1: if a < b goto L2; L3:` becomes `if a < b goto L2; goto L3`, which skips a jump when it holds.
    fn pull_branches(&mut self, at: usize, first: usize, edits: &mut Edits) {
        let mut after = first + 1;
        while self.is_movable_branch(after) && self.entries[after] == 0 {
            after += 1;
        }
        let rest = edits.label_at(after);
        let mut change = edits.change(at, || "only this jump leads to the branch".into());
        for branch in first..after {
            change.insert_before(at, self.proc.code[branch].clone());
        }
        change.replace(at, Stmt::jump(rest));
        self.fate[at] = Fate::Replaced;
        for branch in first..after {
            change.delete(branch);
            // The sweep is past it, and has not taken it to be gone.
            self.fate[branch] = Fate::Replaced;
        }
    }
}

/// For each label, the last label on the chain of jumps from it. A chain that runs into a circle ends where it does so.
fn chain_ends(proc: &Proc) -> Vec<Label> {
    let mut ends: Vec<Label> = proc.labels.iter().collect();
    let mut seen = vec![false; ends.len()];
    let mut chain = Vec::new();
    for mut label in proc.labels.iter() {
        while !seen[label.index()] {
            seen[label.index()] = true;
            let Some(next) = jumps_on_to(proc, label) else {
                break;
            };
            chain.push(label);
            label = next;
        }
        if let Some(circle) = chain.iter().position(|&link| link == label) {
            chain.truncate(circle);
        }
        let end = ends[label.index()];
        for link in chain.drain(..) {
            ends[link.index()] = end;
        }
    }
    ends
}

/// The `L2` of `label: goto L2`.
fn jumps_on_to(proc: &Proc, label: Label) -> Option<Label> {
    let stmt = proc.code.get(proc.labels.position(label)?)?;
    if stmt.op == Op::Jump {
        stmt.target
    } else {
        None
    }
}
