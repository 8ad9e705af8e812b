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

use crate::matcher::runs_thunk;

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
            sweep.next = at;
        }
    }
}

/// Replaces a jump to a branch by the opposite branch, where that falls into the first one's target. This moves a
/// loop's test to its bottom, which in `tac-opt` is the job of `rotate`.
pub(crate) fn copy_tests(proc: &Proc, edits: &mut Edits) {
    for (at, jump) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| stmt.op == Op::Jump)
    {
        let position = |stmt: &Stmt| proc.labels.position(stmt.target?);
        let Some((test, branch)) =
            position(jump).and_then(|test| Some((test, proc.code.get(test)?)))
        else {
            continue;
        };
        if branch.op == Op::Branch && branch.falls_through() && position(branch) == Some(at + 1) {
            let opposite = opposite(branch, edits.label_at(test + 1));
            edits
                .change(at, || "a jump to a branch can make the test itself".into())
                .replace(at, opposite);
        }
    }
}

fn opposite(branch: &Stmt, target: Label) -> Stmt {
    let mut opposite = branch.clone();
    (opposite.test, opposite.target, opposite.otherwise) =
        (branch.test.opposite(branch.ty), Some(target), None);
    opposite
}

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
    next: usize,
}

impl<'a> Sweep<'a> {
    fn new(header: &'a Header, proc: &'a Proc) -> Self {
        let (end, size) = (chain_ends(proc), proc.code.len());
        let mut entries = vec![0; size + 1];
        let targets = proc
            .code
            .iter()
            .flat_map(Stmt::labels)
            .filter_map(|label| proc.labels.position(end[label.index()]));
        targets.for_each(|target| entries[target] += 1);
        Self {
            header,
            proc,
            end,
            entries,
            fate: vec![Fate::Unchanged; size],
            next: size,
        }
    }

    /// A statement that goes straight to the ends of its chains.
    fn threaded(&self, at: usize) -> Stmt {
        let mut stmt = self.proc.code[at].clone();
        [stmt.target, stmt.otherwise] =
            [stmt.target, stmt.otherwise].map(|way| Some(self.end[way?.index()]));
        stmt
    }

    /// Whether jumping to a label comes to the same as going on after a position.
    fn follows(&self, at: usize, label: Label) -> bool {
        let is_next = |label| {
            self.proc
                .labels
                .position(label)
                .is_some_and(|to| at < to && to <= self.next)
        };
        is_next(label) || is_next(self.end[label.index()])
    }

    fn same_end(&self, one: Label, other: Label) -> bool {
        let [one, other] = [one, other].map(|label| self.end[label.index()]);
        one == other
            || self
                .proc
                .labels
                .position(one)
                .is_some_and(|to| Some(to) == self.proc.labels.position(other))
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

    fn jump(&mut self, at: usize, edits: &mut Edits) {
        let code = &self.proc.code;
        let Some(label) = code[at].target else { return };
        if self.follows(at, label) {
            return self.delete(at, "it jumps to the next statement", edits);
        }
        let end = self.end[label.index()];
        if let Some(branch) = self.branch_over(at) {
            self.fate[at - 1..=at].copy_from_slice(&[Fate::Replaced, Fate::Deleted]);
            let reason = || "a branch over a jump is the opposite branch".into();
            edits
                .change(at - 1, reason)
                .replace(at - 1, opposite(branch, end))
                .delete(at);
            return;
        }
        match self
            .proc
            .labels
            .position(end)
            .and_then(|to| Some((to, code.get(to)?)))
        {
            Some((_, exit)) if matches!(exit.op, Op::Return | Op::Halt) => {
                self.replace(
                    at,
                    exit.clone(),
                    "a jump to the way out can leave at once",
                    edits,
                );
            }
            Some((to, branch)) if branch.otherwise.is_some() => {
                self.replace(
                    at,
                    self.threaded(to),
                    "a jump to a branch can make the test itself",
                    edits,
                );
            }
            Some((to, _)) if self.is_only_way_to_branch(at, to) => {
                self.pull_branches(at, to, edits)
            }
            _ => self.thread(at, edits),
        }
    }

    /// The branch that does nothing but skip the jump at a position.
    fn branch_over(&self, at: usize) -> Option<&'a Stmt> {
        let branch = &self.proc.code[at.checked_sub(1)?];
        let skips =
            branch.op == Op::Branch && branch.falls_through() && self.follows(at, branch.target?);
        (skips && self.entries[at] == 0).then_some(branch)
    }

    fn is_plain_branch(&self, at: usize) -> bool {
        self.proc
            .code
            .get(at)
            .is_some_and(|stmt| stmt.op == Op::Branch && stmt.falls_through())
            && self.fate[at] == Fate::Unchanged
    }

    /// Branches only ever move up, so that applying the rule again and again comes to an end.
    fn is_only_way_to_branch(&self, at: usize, to: usize) -> bool {
        to > at + 1
            && self.is_plain_branch(to)
            && self.entries[to] == 1
            && !self.proc.code[to - 1].falls_through()
            && self.fate[to - 1] != Fate::Deleted
    }

    /// `goto L1 … L1: if a < b goto L2; L3:` becomes `if a < b goto L2; goto L3`, which skips a jump when it holds.
    fn pull_branches(&mut self, at: usize, first: usize, edits: &mut Edits) {
        let more = (first + 1..)
            .take_while(|&next| self.is_plain_branch(next) && self.entries[next] == 0)
            .count();
        let after = first + 1 + more;
        let rest = edits.label_at(after);
        let mut change = edits.change(at, || "only this jump leads to the branch".into());
        for branch in first..after {
            change.insert_before(at, self.proc.code[branch].clone());
            self.fate[branch] = Fate::Replaced;
        }
        change.replace(at, Stmt::jump(rest));
        (first..after).for_each(|branch| _ = change.delete(branch));
        self.fate[at] = Fate::Replaced;
    }

    fn branch(&mut self, at: usize, edits: &mut Edits) {
        let (old, new) = (&self.proc.code[at], self.threaded(at));
        let (Some(target), Some(end)) = (old.target, new.target) else {
            return;
        };
        let jump_after = self
            .proc
            .code
            .get(at + 1)
            .filter(|next| next.op == Op::Jump)
            .and_then(|next| next.target);
        let else_is_next = old.otherwise.is_none_or(|label| self.follows(at, label));
        let ways_meet = (else_is_next && self.follows(at, target))
            || old
                .otherwise
                .or(jump_after)
                .is_some_and(|other| self.same_end(target, other));
        match new.otherwise {
            _ if ways_meet && runs_thunk(self.proc, old) => self.thread(at, edits),
            _ if ways_meet && else_is_next => {
                self.delete(at, "both ways lead to the same place", edits)
            }
            _ if ways_meet => self.replace(
                at,
                Stmt::jump(end),
                "both ways lead to the same place",
                edits,
            ),
            // Bril's branch always names both ways.
            Some(_) if self.header.target().branches_name_both_ways => self.thread(at, edits),
            Some(_) if else_is_next => {
                let mut new = new;
                new.otherwise = None;
                self.replace(at, new, "the other way is the next statement", edits);
            }
            Some(other) if self.follows(at, target) => {
                self.replace(
                    at,
                    opposite(old, other),
                    "it jumps to the next statement when the test holds",
                    edits,
                );
            }
            _ => self.thread(at, edits),
        }
    }
}

/// For each label, the last label on the chain of jumps from it. A chain that runs into a circle ends where it does so.
fn chain_ends(proc: &Proc) -> Vec<Label> {
    let onward = |label| {
        let stmt = proc.code.get(proc.labels.position(label)?)?;
        stmt.target.filter(|_| stmt.op == Op::Jump)
    };
    let mut ends: Vec<Label> = proc.labels.iter().collect();
    let (mut seen, mut chain) = (vec![false; ends.len()], Vec::new());
    for mut label in proc.labels.iter() {
        while !std::mem::replace(&mut seen[label.index()], true) {
            let Some(next) = onward(label) else { break };
            chain.push(label);
            label = next;
        }
        let (end, circle) = (
            ends[label.index()],
            chain.iter().position(|&link| link == label),
        );
        chain.truncate(circle.unwrap_or(chain.len()));
        chain.drain(..).for_each(|link| ends[link.index()] = end);
    }
    ends
}
