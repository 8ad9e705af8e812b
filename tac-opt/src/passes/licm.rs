//! Loop-invariant code motion: compute once, before the loop, what never changes in it.
//!
//! ```text
//! L1: t1 = p * q            t1 = p * q
//!     s = s + t1    =>  L1: s = s + t1
//! ```
//!
//! A statement goes straight to the outermost loop that defines none of its operands. If its destination has other
//! values that matter, a temporary is computed instead and a copy stays behind. A statement that may trap moves only
//! if the loop was sure to run it. Cells that the loop writes are left to `promote`.

mod regroup;

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::{Def, Facts, Val};
use tac_ir::{Actual, ChangeId, Edits, EntityRef, Op, Operand, Role, Stmt, Var};

use crate::edge_insertions::EdgeInsertions;
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    if facts.loops().iter().len() == 0 {
        return;
    }
    let mut motion = Motion {
        facts,
        settings,
        moved: vec![None; facts.ssa().count()],
        regrouped: vec![false; facts.proc.code.len()],
        insertions: EdgeInsertions::default(),
    };
    for (at, stmt) in facts.statements() {
        let Some(inner) = facts
            .loops()
            .innermost(facts.cfg().block_of(at))
            .filter(|_| is_movable(facts, at, stmt))
        else {
            continue;
        };
        match motion.outermost(inner, facts.ssa().uses(at).iter().flatten().copied()) {
            Some(outer) => motion.hoist(edits, at, inner, outer),
            None => motion.regroup(edits, at, inner),
        }
    }
    motion.insertions.finish(facts, edits);
}

/// Whether a statement does nothing but compute its destination.
fn is_movable(facts: &Facts, at: usize, stmt: &Stmt) -> bool {
    let computes = match facts.effects.hidden(facts.proc, stmt) {
        Some(hidden) => {
            hidden.changes_nothing()
                && hidden.reads.is_empty()
                && stmt
                    .actuals()
                    .all(|actual| matches!(actual, Actual::Value(_)))
        }
        None => stmt.op.is_operator() || matches!(stmt.op, Op::Addr | Op::Load),
    };
    computes && facts.ssa().def_at(at).is_some()
}

struct Motion<'a> {
    facts: &'a Facts<'a>,
    settings: &'a Settings,
    /// For each value that is now there earlier: the loop that it has left, and what holds it all through that loop.
    moved: Vec<Option<(Loop, Operand)>>,
    regrouped: Vec<bool>,
    insertions: EdgeInsertions,
}

impl Motion<'_> {
    /// The outermost loop from `inner` outward that defines none of these values.
    fn outermost(&self, inner: Loop, values: impl Iterator<Item = Val>) -> Option<Loop> {
        let (loops, mut depth) = (self.facts.loops(), 0);
        for value in values {
            let home = self.moved[value.index()].map_or_else(
                || loops.innermost(self.facts.ssa().block(value)),
                |(left, _)| loops.parent(left),
            );
            let shared = std::iter::successors(home, |&l| loops.parent(l))
                .find(|&l| loops.encloses(l, inner));
            depth = depth.max(shared.map_or(0, |l| loops.depth(l)));
        }
        self.outward(inner)
            .take_while(|&l| loops.depth(l) > depth)
            .last()
    }

    fn outward(&self, inner: Loop) -> impl Iterator<Item = Loop> + use<'_> {
        std::iter::successors(Some(inner), |&l| self.facts.loops().parent(l))
    }

    /// What an operand is called in front of the loop.
    fn early(&self, at: usize, index: usize) -> Operand {
        let moved = self.facts.ssa().uses(at)[index].and_then(|value| self.moved[value.index()]);
        // After that loop the source of a copy may change, but the value's own name has it.
        let inside = moved.filter(|&(left, _)| {
            self.facts
                .loops()
                .contains(left, self.facts.cfg().block_of(at))
        });
        inside.map_or(self.facts.proc.code[at].args[index], |(_, holder)| holder)
    }

    fn hoist(&mut self, edits: &mut Edits, at: usize, inner: Loop, outer: Loop) {
        let (facts, stmt) = (self.facts, &self.facts.proc.code[at]);
        let Some(l) = self.furthest(edits, at, inner, outer) else {
            return;
        };
        let (Some(value), Some(dest)) = (facts.ssa().def_at(at), stmt.dest) else {
            return;
        };
        let mut early = stmt.clone();
        early
            .args
            .iter_mut()
            .enumerate()
            .for_each(|(index, arg)| *arg = self.early(at, index));
        let misfits = |(role, (old, new)): (&Role, (&Operand, &Operand))| {
            *role != Role::Value && old != new && (*role == Role::Location || !self.is_scalar(*new))
        };
        if stmt
            .roles()
            .iter()
            .zip(stmt.args.iter().zip(&early.args))
            .any(misfits)
        {
            return;
        }
        let reason = || {
            format!(
                "{} never changes in {}",
                words::expression(facts, at),
                words::the_loop(facts, l)
            )
        };
        let holder = if self.is_only_value(l, dest, value) {
            let change = edits.change(at, reason).delete(at).id();
            self.put(l, change, early, dest)
        } else if stmt.op == Op::Copy {
            early.args[0]
        } else if self.settings.goal == Goal::Named
            || stmt.op.cycles() > 1
            || facts.users().only_statements(value)
        {
            let temporary = edits.temporary(facts.proc.vars[dest].ty);
            let change = edits
                .change(at, reason)
                .replace(at, Stmt::copy(dest, temporary))
                .id();
            self.put(l, change, early, temporary)
        } else {
            return;
        };
        self.moved[value.index()] = Some((l, holder));
    }

    fn is_scalar(&self, operand: Operand) -> bool {
        let vars = &self.facts.proc.vars;
        operand
            .var()
            .is_some_and(|var| var.index() >= vars.len() || vars[var].kind != tac_ir::Kind::Array)
    }

    /// How far out a statement with invariant operands may go: its cell has to be invariant too, and it must add no trap.
    fn furthest(&self, edits: &mut Edits, at: usize, inner: Loop, mut outer: Loop) -> Option<Loop> {
        let (facts, loops) = (self.facts, self.facts.loops());
        if let Some(cells) = facts.ssa().cells_at(at) {
            let cells = facts.numbering().last_write(at).unwrap_or(cells);
            let Some(untouched) = self.outermost(inner, [cells].into_iter()) else {
                edits.held_back(at, || {
                    format!(
                        "its operands never change in the loop, but {}",
                        words::changed(facts, "what it reads", cells)
                    )
                });
                return None;
            };
            outer = if loops.encloses(outer, untouched) {
                untouched
            } else {
                outer
            };
        }
        // A call may take long, so it is not worth making in vain.
        if !facts.may_fail(at) && facts.proc.code[at].op != Op::Call {
            return Some(outer);
        }
        let within = self
            .outward(inner)
            .take_while(|&l| loops.encloses(outer, l));
        let sure = within
            .take_while(|&l| must_execute(facts, loops.header(l), at))
            .last();
        if sure.is_none() {
            edits.held_back(at, || "it never changes in the loop, but it may fail, and the loop is not sure to run it first (`rotate` can help)".into());
        }
        sure
    }

    /// Whether a variable holds no other value in a loop that anything could see.
    fn is_only_value(&self, l: Loop, var: Var, value: Val) -> bool {
        let (facts, ssa, header) = (self.facts, self.facts.ssa(), self.facts.loops().header(l));
        let comes_round =
            |(pred, arg): (Block, _)| arg == Some(value) || !facts.loops().contains(l, pred);
        let is_dead_at_header = |phi: Val| {
            ssa.def(phi) == Def::Phi(header)
                && facts.users()[phi].is_empty()
                && ssa.args(phi).all(comes_round)
        };
        ssa.is_single(var)
            || facts.escapes().is_private(var) && ssa.previous(value).is_some_and(is_dead_at_header)
    }

    fn put(&mut self, l: Loop, change: ChangeId, mut stmt: Stmt, dest: Var) -> Operand {
        stmt.dest = Some(dest);
        self.insertions.before_loop(self.facts, l, change, stmt);
        dest.into()
    }
}
