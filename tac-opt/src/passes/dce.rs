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
use crate::variables::may_outlive_block;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let is_needed = mark(facts, settings);
    for (at, stmt) in facts.statements() {
        if is_self_copy(facts, stmt) {
            edits
                .change(at, || "it copies a variable to itself".into())
                .delete(at);
        } else if !is_needed[at] {
            edits.change(at, || reason(facts, stmt)).delete(at);
        } else if edits.explains() && is_call_with_unused_result(facts, at, stmt) {
            edits.held_back(at, || {
                "its result is unused, but the call may have effects or never return".into()
            });
        }
    }
}

/// For each statement, whether it is needed: it is observable, or something that is needed uses its result.
fn mark(facts: &Facts, settings: &Settings) -> Vec<bool> {
    let ssa = facts.ssa();
    let mut marks = Marks {
        facts,
        statements: vec![false; facts.proc.code.len()],
        values: vec![false; ssa.count()],
        pending: Vec::new(),
    };
    for (at, stmt) in facts.statements() {
        if is_observable(facts, settings, at, stmt) {
            marks.mark_statement(at);
        }
    }
    let exit = facts.cfg().exit();
    if facts.dominators().is_reachable(exit) {
        for var in facts.proc.vars.iter() {
            if facts.escapes().is_live_out(var) && facts.escapes().is_private(var) {
                marks.mark_value(ssa.version(ssa.entry(var), ssa.start_of(exit)));
            }
        }
    }
    while let Some(value) = marks.pending.pop() {
        match ssa.def(value) {
            // An `alloc` changes no cell that was there before, so it is needed only for its result.
            Def::Effect(at) if makes_object_only(facts, &facts.proc.code[at as usize]) => {}
            Def::Stmt(at) | Def::Effect(at) => marks.mark_statement(at as usize),
            Def::Phi(_) => {
                for (_, arg) in ssa.args(value) {
                    marks.mark_value(arg);
                }
            }
            Def::Entry | Def::Clobber(_) => {}
        }
    }
    marks.statements
}

struct Marks<'a> {
    facts: &'a Facts<'a>,
    statements: Vec<bool>,
    values: Vec<bool>,
    /// The marked values whose definitions have yet to be marked.
    pending: Vec<Val>,
}

impl Marks<'_> {
    #[inline]
    fn mark_statement(&mut self, at: usize) {
        if self.statements[at] {
            return;
        }
        self.statements[at] = true;
        let ssa = self.facts.ssa();
        for &operand in ssa.uses(at) {
            self.mark_value(operand);
        }
        self.mark_value(ssa.cells_at(at));
    }

    #[inline]
    fn mark_value(&mut self, value: Option<Val>) {
        let Some(value) = value else { return };
        if !self.values[value.index()] {
            self.values[value.index()] = true;
            self.pending.push(value);
        }
    }
}

/// Whether a statement is needed even if no operand ever uses its result.
#[inline]
fn is_observable(facts: &Facts, settings: &Settings, at: usize, stmt: &Stmt) -> bool {
    // Reading a formal by name runs the caller's code, which may print.
    if has_effect(facts, settings, stmt) || facts.is_volatile(stmt) {
        return true;
    }
    let Some(dest) = stmt.dest else { return false };
    let may_be_read_later = settings.local && may_outlive_block(facts, at, dest);
    if !may_be_read_later && !is_visible_elsewhere(facts, dest) {
        return false;
    }
    !is_assigned_again_unread(facts, settings, at, dest)
}

/// Whether a statement does anything that matters besides assigning its destination.
#[inline]
fn has_effect(facts: &Facts, settings: &Settings, stmt: &Stmt) -> bool {
    match stmt.op.effect() {
        // `param x` feeds a call, and `(R1)+` steps a register.
        Effect::None | Effect::Reads => stmt.op == Op::Arg || stmt.auto.is_some(),
        Effect::Writes if makes_object_only(facts, stmt) => false,
        Effect::Writes => settings.local || !is_store_to_unshared_array(facts, stmt),
        // A call that changes nothing may still never return.
        Effect::Calls => {
            let hidden = facts.effects.hidden(facts.proc, stmt);
            hidden.is_none_or(|hidden| !hidden.changes_nothing() || hidden.may_loop)
        }
        Effect::Io | Effect::Control => true,
    }
}

/// Whether a statement is an `alloc` that may go if its result is unused. Where a leak traps, each is paired with a `free`.
fn makes_object_only(facts: &Facts, stmt: &Stmt) -> bool {
    let is_private = |dest| facts.escapes().is_private(dest);
    stmt.op == Op::Alloc && !facts.header.meaning().leaks_trap && stmt.dest.is_some_and(is_private)
}

/// Such a store is needed only if a load of the array is, and marking finds that out.
fn is_store_to_unshared_array(facts: &Facts, stmt: &Stmt) -> bool {
    let Some(base) = stmt.args[0].var() else {
        return false;
    };
    matches!(stmt.op, Op::Store | Op::Fill)
        && facts.proc.vars[base].kind == Kind::Array
        && !is_visible_elsewhere(facts, base)
}

/// Whether a variable may be read by code that does not name it here: in `g = 1; call f`, `f` may print `g`.
#[inline]
fn is_visible_elsewhere(facts: &Facts, var: Var) -> bool {
    !facts.escapes().is_private(var) && !is_write_only_global(facts, var)
}

fn is_write_only_global(facts: &Facts, var: Var) -> bool {
    let vars = &facts.proc.vars;
    if vars[var].scope != Scope::Global || facts.escapes().in_memory(var) {
        return false;
    }
    // Since the summaries were made, `cse` may have let another part of the procedure read it.
    if facts.is_part() {
        return false;
    }
    let Some(global) = facts.escapes().global(var) else {
        return false;
    };
    !facts.effects.is_read(global) && !facts.header.live_out.contains(vars.name(var))
}

/// Whether a variable that other code can see is assigned again before any can look, as in `g = 1; g = 2`.
fn is_assigned_again_unread(facts: &Facts, settings: &Settings, at: usize, var: Var) -> bool {
    let escapes = facts.escapes();
    is_overwritten(facts, settings, at, escapes.is_live_out(var), |later| {
        let stmt = &facts.proc.code[later];
        let names_it = stmt.uses().any(|used| used == var);
        if names_it || escapes.may_read(facts.effects, facts.proc, stmt, var) {
            Touch::MayRead
        } else if stmt.dest == Some(var) {
            Touch::Overwrites
        } else {
            Touch::Nothing
        }
    })
}

fn is_self_copy(facts: &Facts, stmt: &Stmt) -> bool {
    let (Op::Copy, Some(dest)) = (stmt.op, stmt.dest) else {
        return false;
    };
    facts.proc.is_idle_copy(dest, stmt.args[0])
}

fn is_call_with_unused_result(facts: &Facts, at: usize, stmt: &Stmt) -> bool {
    let Some((dest, result)) = stmt.dest.zip(facts.ssa().def_at(at)) else {
        return false;
    };
    stmt.op == Op::Call && facts.escapes().is_private(dest) && facts.users()[result].is_empty()
}

fn reason(facts: &Facts, stmt: &Stmt) -> String {
    let name = match (stmt.dest, stmt.cell()) {
        (Some(dest), _) => words::operand(facts, dest),
        (None, Some(cell)) => words::operand(facts, cell[0]),
        (None, None) if stmt.op == Op::Fill => words::operand(facts, stmt.args[0]),
        (None, None) => return "it has no effect".into(),
    };
    format!("nothing needs this value of {name}")
}
