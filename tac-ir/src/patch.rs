//! A finished list of edits, and the one sweep that makes them.

use crate::{Annotations, Header, Label, Name, Note, Proc, Show, Stmt, VarInfo};

/// A line to insert.
#[derive(Clone, Debug)]
pub enum Item {
    /// A label, which moves here if it stood elsewhere.
    Label(Label),
    /// A statement. If it has no source line, it takes that of the change.
    Stmt(Stmt),
}

impl From<Label> for Item {
    fn from(label: Label) -> Self {
        Self::Label(label)
    }
}

impl From<Stmt> for Item {
    fn from(stmt: Stmt) -> Self {
        Self::Stmt(stmt)
    }
}

/// Where an edit lands at a position, in the order of the listing. The position's own labels follow `Above`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Above,
    First,
    Before,
    Instead,
    After,
}

pub(crate) struct Edit {
    pub(crate) at: u32,
    pub(crate) side: Side,
    pub(crate) note: u32,
    pub(crate) item: Option<Item>,
}

/// Finished [`Edits`](crate::Edits), which no longer borrow their procedure.
#[derive(Default)]
pub struct Patch {
    pub(crate) explain: bool,
    pub(crate) vars: indexmap::IndexMap<Name, VarInfo, rustc_hash::FxBuildHasher>,
    pub(crate) labels: Vec<(Name, Option<usize>)>,
    pub(crate) texts: Vec<Name>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) notes: Vec<Note>,
}

impl Patch {
    /// Whether applying it leaves the code as it is.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// How many edits it has.
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Its new statements, each with the position that it goes to.
    pub fn statements(&self) -> impl Iterator<Item = (usize, &Stmt)> {
        self.edits.iter().filter_map(|edit| {
            if let Some(Item::Stmt(stmt)) = &edit.item {
                Some((edit.at as usize, stmt))
            } else {
                None
            }
        })
    }

    /// Whether applying it leaves every position, block and edge as it is.
    pub fn keeps_flow(&self, proc: &Proc) -> bool {
        self.edits.iter().all(|edit| match (edit.side, &edit.item) {
            (Side::Instead, Some(Item::Stmt(new))) => {
                goes_the_same_ways(&proc.code[edit.at as usize], new)
            }
            _ => false,
        })
    }

    /// Makes the edits, infers the types of the new statements, and gives the notes if they were asked for. A label goes with the
    /// last jump to it; one that the user wrote and never named stays.
    pub fn apply(self, header: &Header, proc: &mut Proc) -> Vec<Note> {
        let first_number = proc.code.first().and_then(|stmt| stmt.number);
        let moves_statements = !self.only_replaces();
        let notes = self.apply_without_renumbering(header, proc);
        if moves_statements {
            proc.number_from(first_number);
        }
        notes
    }

    /// As [`Patch::apply`], but each statement keeps the number that it has.
    pub fn apply_without_renumbering(mut self, header: &Header, proc: &mut Proc) -> Vec<Note> {
        if self.is_empty() {
            return self.notes;
        }
        let only_replaces = self.only_replaces();
        proc.annotations = Annotations::default();
        let mut labels_to_check = self.labels_that_lose_a_jump(proc);
        for (name, info) in self.vars {
            proc.vars.declare(name, info);
        }
        for (name, at) in self.labels {
            let label = proc.labels.intern(&name);
            proc.labels.place(label, at);
            labels_to_check.push(label);
        }
        proc.texts.extend(self.texts);
        complete_statements(&mut self.edits, proc);
        if self.explain {
            describe(&self.edits, &mut self.notes, Show::new(header, proc), proc);
        }
        if only_replaces {
            replace_in_place(self.edits, proc);
        } else {
            rebuild(self.edits, proc);
        }
        proc.remove_unused_labels(&labels_to_check);
        self.notes
    }

    fn only_replaces(&self) -> bool {
        let replaces = |edit: &Edit| edit.side == Side::Instead && edit.item.is_some();
        self.edits.iter().all(replaces)
    }

    /// The labels of the jumps that are replaced or deleted. One after dots stays, to show where the missing code ends.
    fn labels_that_lose_a_jump(&self, proc: &Proc) -> Vec<Label> {
        let follows_dots = |at: usize| at > 0 && proc.code[at - 1].is_dots();
        let replaced = self.edits.iter().filter(|edit| edit.side == Side::Instead);
        let labels = replaced.flat_map(|edit| proc.code[edit.at as usize].labels());
        labels
            .filter(|&label| !proc.labels.position(label).is_some_and(follows_dots))
            .collect()
    }
}

fn describe(edits: &[Edit], notes: &mut [Note], show: Show, proc: &Proc) {
    for edit in edits {
        let note = &mut notes[edit.note as usize];
        if edit.side == Side::Instead {
            note.before
                .push(show.stmt(&proc.code[edit.at as usize]).to_string());
        }
        note.after.extend(edit.item.iter().map(|item| match item {
            Item::Label(label) => format!("{}:", proc.labels.name(*label)),
            Item::Stmt(stmt) => show.stmt(stmt).to_string(),
        }));
    }
}

fn goes_the_same_ways(old: &Stmt, new: &Stmt) -> bool {
    if old.op.ends_block() || new.op.ends_block() {
        return old.op == new.op && old.target == new.target && old.otherwise == new.otherwise;
    }
    true
}

/// Gives each new statement its type, and what a script has attached to the one that it replaces.
fn complete_statements(edits: &mut [Edit], proc: &Proc) {
    for edit in edits {
        let Some(Item::Stmt(stmt)) = &mut edit.item else {
            continue;
        };
        stmt.visit_mut(&mut |stmt| proc.infer_type(stmt));
        if edit.side == Side::Instead && stmt.extra.is_none() {
            stmt.extra.clone_from(&proc.code[edit.at as usize].extra);
        }
    }
}

fn replace_in_place(edits: Vec<Edit>, proc: &mut Proc) {
    for edit in edits {
        if let Some(Item::Stmt(mut stmt)) = edit.item {
            stmt.number = proc.code[edit.at as usize].number;
            proc.code[edit.at as usize] = stmt;
        }
    }
}

/// The code as it is rebuilt.
struct NewCode {
    code: Vec<Stmt>,
    /// The labels that edits put in, each with its position.
    labels: Vec<(Label, usize)>,
    /// Where the labels of each old position go, as far as the old code has been gone through.
    moved_to: Vec<usize>,
}

impl NewCode {
    /// Takes over the old statements above a position as they are.
    fn keep(&mut self, old: &mut impl Iterator<Item = Stmt>, end: usize) {
        let count = end - self.moved_to.len();
        let first = self.code.len();
        self.moved_to.extend(first..first + count);
        self.code.extend(old.take(count));
    }

    /// Makes the edits at one position, which are in the order of their sides.
    fn edit(&mut self, mut own: Option<Stmt>, edits: &mut [Edit]) {
        let above = edits.partition_point(|edit| edit.side == Side::Above);
        for edit in &mut edits[..above] {
            self.push(edit.item.take());
        }
        self.moved_to.push(self.code.len());
        let after = edits.partition_point(|edit| edit.side != Side::After);
        for edit in &mut edits[above..after] {
            match (edit.side, edit.item.take()) {
                (Side::Instead, Some(Item::Stmt(stmt))) => own = Some(stmt),
                (Side::Instead, _) => own = None,
                (_, item) => self.push(item),
            }
        }
        self.code.extend(own);
        for edit in &mut edits[after..] {
            self.push(edit.item.take());
        }
    }

    fn push(&mut self, item: Option<Item>) {
        match item {
            Some(Item::Stmt(stmt)) => self.code.push(stmt),
            Some(Item::Label(label)) => self.labels.push((label, self.code.len())),
            None => {}
        }
    }
}

/// Rebuilds the code with the edits in their places, and moves the labels along.
fn rebuild(mut edits: Vec<Edit>, proc: &mut Proc) {
    if !edits.is_sorted_by_key(|edit| (edit.at, edit.side)) {
        edits.sort_by_cached_key(|edit| (edit.at, edit.side));
    }
    let size = proc.code.len();
    let mut old = std::mem::take(&mut proc.code).into_iter();
    let inserted = edits
        .iter()
        .filter(|edit| edit.side != Side::Instead)
        .count();
    let mut new = NewCode {
        code: Vec::with_capacity(size + inserted),
        labels: Vec::new(),
        moved_to: Vec::with_capacity(size + 1),
    };
    for here in edits.chunk_by_mut(|one, next| one.at == next.at) {
        new.keep(&mut old, here[0].at as usize);
        // The end is a position too, without a statement.
        new.edit(old.next(), here);
    }
    if new.moved_to.len() <= size {
        new.keep(&mut old, size);
        new.moved_to.push(new.code.len());
    }
    for label in proc.labels.iter() {
        let position = proc.labels.position(label).map(|at| new.moved_to[at]);
        proc.labels.place(label, position);
    }
    for (label, at) in new.labels {
        proc.labels.place(label, Some(at));
    }
    proc.code = new.code;
}
