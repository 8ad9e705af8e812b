//! How a pass changes a procedure: it collects [`Edits`] against unchanging positions, and applies them in one sweep.
//!
//! An edit can be made only through a [`Change`], which has a reason. So everything that a pass does can be explained.

use rustc_hash::FxHashMap;

use crate::fresh::Series;
use crate::patch::{Edit, Side};
use crate::{
    EntityRef, Header, Item, Label, Name, Note, Patch, Proc, Show, Stmt, Text, Type, Var, VarInfo,
};

/// The edits of one pass to one procedure, and the new names that they use.
pub struct Edits<'a> {
    header: &'a Header,
    proc: &'a Proc,
    temporaries: Option<Series>,
    labels: Option<Series>,
    label_at: Option<FxHashMap<usize, Label>>,
    patch: Patch,
}

impl<'a> Edits<'a> {
    /// Starts with no edits. Reasons are worked out only if `explain` is set.
    pub fn new(header: &'a Header, proc: &'a Proc, explain: bool) -> Self {
        let patch = Patch {
            explain,
            ..Patch::default()
        };
        Self {
            header,
            proc,
            temporaries: None,
            labels: None,
            label_at: None,
            patch,
        }
    }

    /// Whether anyone will read the reasons, for a pass that would have to search for its near misses.
    #[inline]
    pub fn explains(&self) -> bool {
        self.patch.explain
    }

    /// Opens a change that is about the statement at a position.
    #[inline]
    pub fn change(&mut self, at: usize, reason: impl FnOnce() -> String) -> Change<'_> {
        let line = self
            .proc
            .code
            .get(at)
            .map_or(self.proc.line, |stmt| stmt.line);
        if self.patch.explain {
            self.patch.notes.push(Note::new(self.proc, line, reason()));
        }
        self.resume(ChangeId {
            note: self.patch.notes.len().saturating_sub(1) as u32,
            line,
        })
    }

    /// Adds to a change that was opened earlier.
    #[inline]
    pub fn resume(&mut self, id: ChangeId) -> Change<'_> {
        Change {
            patch: &mut self.patch,
            id,
        }
    }

    /// Records a near miss: what kept the pass from changing the statement at a position.
    #[inline]
    pub fn held_back(&mut self, at: usize, reason: impl FnOnce() -> String) {
        if self.patch.explain {
            let stmt = &self.proc.code[at];
            let before = vec![Show::new(self.header, self.proc).stmt(stmt).to_string()];
            self.patch.notes.push(Note {
                before,
                held_back: true,
                ..Note::new(self.proc, stmt.line, reason())
            });
        }
    }

    /// The type for a new truth value, or for an integer that is computed from no variable.
    pub fn integer(&self) -> Type {
        self.header.integer
    }

    /// A new local, named after the user's temporaries.
    pub fn temporary(&mut self, ty: Type) -> Var {
        self.temporary_like(VarInfo {
            ty,
            ..VarInfo::default()
        })
    }

    /// A new variable of any kind, named after the user's temporaries.
    pub fn temporary_like(&mut self, info: VarInfo) -> Var {
        let mut series = self
            .temporaries
            .take()
            .unwrap_or_else(|| Series::temporaries(&self.proc.vars));
        let name = series.next(|name| self.is_taken(name));
        self.temporaries = Some(series);
        self.declare(name, info)
    }

    /// Whether a new local of this name would clash with another variable.
    pub fn is_taken(&self, name: &str) -> bool {
        self.find(name).is_some()
            || self.header.globals.get(name).is_some()
            || self.header.live_out.contains(name)
    }

    /// The procedure's variable of this name, old or new.
    pub fn find(&self, name: &str) -> Option<Var> {
        let new = || {
            self.patch
                .vars
                .get_index_of(name)
                .map(|index| Var::new(self.proc.vars.len() + index))
        };
        self.proc.vars.get(name).or_else(new)
    }

    /// A new variable with a name that the procedure does not have yet.
    pub fn declare(&mut self, name: Name, info: VarInfo) -> Var {
        debug_assert!(self.find(&name).is_none(), "`{name}` is taken");
        Var::new(self.proc.vars.len() + self.patch.vars.insert_full(name, info).0)
    }

    /// The name of a variable, old or new.
    pub fn name(&self, var: Var) -> Name {
        match var.index().checked_sub(self.proc.vars.len()) {
            Some(new) => self.patch.vars.keys()[new].clone(),
            None => self.proc.vars.name(var).clone(),
        }
    }

    /// A new string constant.
    pub fn text(&mut self, text: Name) -> Text {
        self.patch.texts.push(text);
        Text::new(self.proc.texts.len() + self.patch.texts.len() - 1)
    }

    /// A new label, for the pass to insert somewhere.
    pub fn label(&mut self) -> Label {
        self.new_label(None)
    }

    /// A label that stands at a position: one of the user's if there is one, else a new one.
    pub fn label_at(&mut self, at: usize) -> Label {
        let mut known = self
            .label_at
            .take()
            .unwrap_or_else(|| self.proc.labels.in_order().into_iter().rev().collect());
        let label = *known.entry(at).or_insert_with(|| self.new_label(Some(at)));
        self.label_at = Some(known);
        label
    }

    fn new_label(&mut self, at: Option<usize>) -> Label {
        let old = &self.proc.labels;
        let series = self.labels.get_or_insert_with(|| Series::labels(old));
        self.patch
            .labels
            .push((series.next(|name| old.get(name).is_some()), at));
        Label::new(old.len() + self.patch.labels.len() - 1)
    }

    /// Ends the pass.
    pub fn finish(self) -> Patch {
        self.patch
    }
}

/// One step of a pass, made of any number of edits. Several insertions at one place keep their order.
pub struct Change<'a> {
    patch: &'a mut Patch,
    id: ChangeId,
}

/// Names a [`Change`], for edits that a pass can only make later.
#[derive(Clone, Copy, Debug)]
pub struct ChangeId {
    note: u32,
    line: u32,
}

impl Change<'_> {
    /// What [`Edits::resume`] takes.
    pub fn id(&self) -> ChangeId {
        self.id
    }

    #[inline]
    fn push(&mut self, at: usize, side: Side, mut item: Option<Item>) -> &mut Self {
        if let Some(Item::Stmt(stmt @ Stmt { line: 0, .. })) = &mut item {
            stmt.line = self.id.line;
        }
        self.patch.edits.push(Edit {
            at: at as u32,
            side,
            note: self.id.note,
            item,
        });
        self
    }

    /// Puts a statement in the place of another. If several changes replace or delete one statement, the last wins.
    #[inline]
    pub fn replace(&mut self, at: usize, stmt: Stmt) -> &mut Self {
        self.push(at, Side::Instead, Some(stmt.into()))
    }

    /// Deletes a statement. Its labels pass to what follows.
    #[inline]
    pub fn delete(&mut self, at: usize) -> &mut Self {
        self.push(at, Side::Instead, None)
    }

    /// Inserts above a position's labels, so that jumps to them miss the insertion. The end is a position too.
    pub fn insert_above(&mut self, at: usize, item: impl Into<Item>) -> &mut Self {
        self.push(at, Side::Above, Some(item.into()))
    }

    /// Inserts straight below a position's labels, ahead of all that [`Change::insert_before`] puts there.
    pub fn insert_first(&mut self, at: usize, item: impl Into<Item>) -> &mut Self {
        self.push(at, Side::First, Some(item.into()))
    }

    /// Inserts between a position's labels and its statement. The end is a position too.
    pub fn insert_before(&mut self, at: usize, item: impl Into<Item>) -> &mut Self {
        self.push(at, Side::Before, Some(item.into()))
    }

    /// Inserts straight after a statement.
    pub fn insert_after(&mut self, at: usize, item: impl Into<Item>) -> &mut Self {
        self.push(at, Side::After, Some(item.into()))
    }
}
