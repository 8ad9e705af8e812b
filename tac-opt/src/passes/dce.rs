//! Dead-code elimination: remove statements whose results nothing observable depends on.
//!
//! ```text
//! L1: u = u * 3              L1:
//!     i = i + 1         =>       i = i + 1
//!     if i < n goto L1           if i < n goto L1
//! ```
//!
//! It marks what is needed and sweeps the rest, so a cycle that feeds only itself goes too. Every branch is needed,
//! since a loop might not end. Stores that a later store hides are left to `load-elim`.

use tac_flow::{Def, Facts, Val};
use tac_ir::{Edits, Effect, EntityRef, Kind, Op, Scope, Stmt, Var};

use crate::overwritten::{Touch, is_overwritten};
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let needed = mark(facts, settings);
    for (at, stmt) in facts.statements() {
        if stmt.op == Op::Copy && stmt.dest == stmt.args[0].var() && !facts.is_volatile(stmt) {
            edits
                .change(at, || "it copies a variable to itself".into())
                .delete(at);
        } else if !needed[at] {
            let reason = || match stmt
                .dest
                .map(Into::into)
                .or(stmt.cell().map(|cell| cell[0]))
            {
                Some(result) => format!(
                    "nothing needs this value of {}",
                    words::operand(facts, result)
                ),
                None => "it has no effect".into(),
            };
            edits.change(at, reason).delete(at);
        } else if edits.explains()
            && stmt.op == Op::Call
            && stmt
                .dest
                .is_some_and(|dest| facts.escapes().is_private(dest))
            && facts
                .ssa()
                .def_at(at)
                .is_some_and(|result| facts.users()[result].is_empty())
        {
            edits.held_back(at, || {
                "its result is unused, but the call may have effects or never return".into()
            });
        }
    }
}

/// For each statement, whether it is needed.
fn mark(facts: &Facts, settings: &Settings) -> Vec<bool> {
    let (ssa, escapes, exit) = (facts.ssa(), facts.escapes(), facts.cfg().exit());
    let mut marks = Marks {
        facts,
        statements: vec![false; facts.proc.code.len()],
        values: vec![false; ssa.count()],
        pending: Vec::new(),
    };
    for (at, stmt) in facts.statements() {
        if is_observable(facts, settings, at, stmt) {
            marks.statement(at);
        }
    }
    if facts.dominators().is_reachable(exit) {
        for var in facts
            .proc
            .vars
            .iter()
            .filter(|&var| escapes.is_live_out(var) && escapes.is_private(var))
        {
            marks.value(ssa.version(ssa.entry(var), ssa.start_of(exit)));
        }
    }
    while let Some(value) = marks.pending.pop() {
        match ssa.def(value) {
            Def::Stmt(at) | Def::Effect(at) => marks.statement(at as usize),
            Def::Phi(_) => ssa.args(value).for_each(|(_, arg)| marks.value(arg)),
            Def::Entry | Def::Clobber(_) => {}
        }
    }
    marks.statements
}

struct Marks<'a> {
    facts: &'a Facts<'a>,
    statements: Vec<bool>,
    values: Vec<bool>,
    pending: Vec<Val>,
}

impl Marks<'_> {
    #[inline]
    fn statement(&mut self, at: usize) {
        if !std::mem::replace(&mut self.statements[at], true) {
            let ssa = self.facts.ssa();
            ssa.uses(at).iter().for_each(|&operand| self.value(operand));
            self.value(ssa.cells_at(at));
        }
    }

    #[inline]
    fn value(&mut self, value: Option<Val>) {
        self.pending.extend(
            value.filter(|value| !std::mem::replace(&mut self.values[value.index()], true)),
        );
    }
}

/// Whether a statement is needed even if no operand ever uses its result.
#[inline]
fn is_observable(facts: &Facts, settings: &Settings, at: usize, stmt: &Stmt) -> bool {
    let is_seen = |var| !facts.escapes().is_private(var) && !is_never_read(facts, var);
    let has_effect = match stmt.op.effect() {
        Effect::None | Effect::Reads => stmt.op == Op::Arg || stmt.auto.is_some(),
        Effect::Writes => stmt.args[0].var().is_none_or(|base| {
            stmt.op != Op::Store
                || settings.local
                || facts.proc.vars[base].kind != Kind::Array
                || is_seen(base)
        }),
        Effect::Calls => facts
            .effects
            .hidden(facts.proc, stmt)
            .is_none_or(|hidden| !hidden.changes_nothing() || hidden.may_loop),
        Effect::Io | Effect::Control => true,
    };
    has_effect
        || facts.is_volatile(stmt)
        || stmt.dest.is_some_and(|dest| {
            (is_seen(dest) || settings.local && may_outlive_block(facts, at, dest))
                && !is_hidden(facts, settings, at, dest)
        })
}

/// A global that the program only writes.
fn is_never_read(facts: &Facts, var: Var) -> bool {
    let Facts {
        proc,
        effects,
        header,
        ..
    } = facts;
    proc.vars[var].scope == Scope::Global
        && !facts.escapes().in_memory(var)
        && facts
            .escapes()
            .global(var)
            .is_some_and(|global| !effects.is_read(global))
        && !header.live_out.contains(proc.vars.name(var))
}

/// Within a block, the textbook takes every name but a temporary to be live at the end.
pub(super) fn may_outlive_block(facts: &Facts, at: usize, var: Var) -> bool {
    let leaves = facts.cfg().succs(facts.cfg().block_of(at)) == [facts.cfg().exit()];
    !leaves && !tac_ir::is_temporary(facts.proc.vars.name(var))
}

/// Whether a variable that other code can see is assigned again before any can look.
fn is_hidden(facts: &Facts, settings: &Settings, at: usize, var: Var) -> bool {
    let escapes = facts.escapes();
    is_overwritten(facts, settings, at, escapes.is_live_out(var), |later| {
        let stmt = &facts.proc.code[later];
        if stmt.uses().any(|used| used == var)
            || escapes.may_read(facts.effects, facts.proc, stmt, var)
        {
            Touch::MayRead
        } else if stmt.dest == Some(var) {
            Touch::Overwrites
        } else {
            Touch::Nothing
        }
    })
}
