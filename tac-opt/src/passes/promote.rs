//! Promotion, or global variable migration: keep a cell or a global in a local for the length of a loop.
//!
//! ```text
//!                                 t3 = g[0]
//! L1: t1 = g[0]               L1: t1 = t3
//!     t2 = t1 + i       =>        t2 = t1 + i
//!     g[0] = t2                   t3 = t2
//!     if i < n goto L1            if i < n goto L1
//!                                 g[0] = t3
//! ```
//!
//! Nothing else in the loop may touch it, and it is stored back on every way out. A cell that the loop only reads is
//! left to `licm`, and the copies to `coalesce`.

use rustc_hash::FxHashSet;
use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::{Access, Facts, Object, Overlap};
use tac_ir::{ChangeId, Edits, Op, Operand, Role, Stmt, Var};

use crate::edge_insertions::{EdgeInsertions, exits, latches};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

/// The largest loop that is looked at, in blocks, and how many candidates are tried in one.
const BLOCKS: usize = 200;
const CANDIDATES: usize = 32;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (cfg, loops) = (facts.cfg(), facts.loops());
    let mut promotion = Promotion {
        facts,
        insertions: EdgeInsertions::default(),
        loads: Vec::new(),
        taken: FxHashSet::default(),
    };
    for l in loops.iter().filter(|&l| loops.blocks(l).len() <= BLOCKS) {
        let code = || loops.blocks(l).iter().flat_map(|&block| cfg.range(block));
        let is_invariant = |at: usize, operands: usize| {
            facts.ssa().uses(at)[..operands]
                .iter()
                .flatten()
                .all(|&value| !loops.contains(l, facts.ssa().block(value)))
        };
        let stores = code().filter(|&at| {
            facts.proc.code[at].op == Op::Store
                && is_invariant(at, facts.proc.code[at].args.len() - 1)
        });
        for store in stores.take(CANDIDATES) {
            promotion.cell(settings, edits, l, store, code());
        }
        // A global costs no more steps than a local, so a level gains nothing by it.
        let globals = code().filter(|&at| {
            facts.proc.code[at]
                .dest
                .is_some_and(|dest| !facts.escapes().is_private(dest))
        });
        for at in globals.take(if settings.goal == Goal::Named {
            CANDIDATES
        } else {
            0
        }) {
            promotion.variable(edits, l, at, code());
        }
    }
    // An edge may leave one loop and enter another, and then the store comes first.
    for (l, change, load) in promotion.loads {
        promotion.insertions.before_loop(facts, l, change, load);
    }
    promotion.insertions.finish(facts, edits);
}

struct Promotion<'a> {
    facts: &'a Facts<'a>,
    insertions: EdgeInsertions,
    loads: Vec<(Loop, ChangeId, Stmt)>,
    /// The statements that have been rewritten, and cannot be again in this run.
    taken: FxHashSet<usize>,
}

impl Promotion<'_> {
    fn cell(
        &mut self,
        settings: &Settings,
        edits: &mut Edits,
        l: Loop,
        store: usize,
        code: impl Iterator<Item = usize>,
    ) -> Option<()> {
        let (facts, numbering) = (self.facts, self.facts.numbering());
        let cell = numbering
            .access(store)
            .filter(|_| !self.taken.contains(&store))?;
        let Some(ty) = cell.ty else {
            edits.held_back(store, || {
                "this cell may hold an integer or a float, so no one local can stand for it".into()
            });
            return None;
        };
        let mut own = Vec::new();
        for at in code {
            let stmt = &facts.proc.code[at];
            let is_own = stmt
                .cell()
                .and_then(|_| numbering.access(at))
                .is_some_and(|other| numbering.overlap(facts, cell, other) == Overlap::Always);
            let names_it = |var| {
                facts.escapes().in_memory(var) && Object::of(facts, var).may_be(cell.object, facts)
            };
            let is_scalar = |&var: &Var| facts.proc.vars[var].kind != tac_ir::Kind::Array;
            if is_own && !stmt.vars().filter(is_scalar).any(names_it) && !self.taken.contains(&at) {
                own.push(at);
            } else if stmt.op == Op::Free
                || numbering.may_read(facts, at, cell)
                || numbering.may_write(facts, at, cell)
            {
                return self.near_miss(edits, store, at);
            }
        }
        let needs_load = self.needs_load(edits, l, store, cell, &own)?;
        let runs_often = |&at: &usize| self.on_every_trip(l, facts.cfg().block_of(at));
        (settings.goal == Goal::Named || own.iter().any(runs_often)).then_some(())?;

        let (local, operands) = (edits.temporary(ty), facts.proc.code[store].cell()?);
        let change = self.open(edits, l, store, &words::expression(facts, store));
        for &at in &own {
            let stmt = &facts.proc.code[at];
            let new = stmt.dest.map_or_else(
                || Stmt::copy(local, stmt.args[stmt.args.len() - 1]),
                |dest| Stmt::copy(dest, local),
            );
            edits.resume(change).replace(at, new.at_line(stmt.line));
        }
        let load = needs_load.then(|| Stmt::new(Op::Load, Some(local), operands.iter().copied()));
        self.surround(
            l,
            change,
            load,
            Stmt::new(
                Op::Store,
                None,
                operands.iter().copied().chain([local.into()]),
            ),
            own,
        );
        Some(())
    }

    /// Whether the local has to start with the cell's contents. The new load and stores must not trap, nor show a
    /// cell as written that the loop might not have written.
    fn needs_load(
        &self,
        edits: &mut Edits,
        l: Loop,
        store: usize,
        cell: Access,
        own: &[usize],
    ) -> Option<bool> {
        let (facts, header) = (self.facts, self.facts.loops().header(l));
        let is_store = |at: usize| facts.proc.code[at].op == Op::Store;
        let before_exits = |at: usize| {
            exits(facts, l)
                .all(|(from, _)| facts.dominators().dominates(facts.cfg().block_of(at), from))
        };
        let first = own.iter().copied().find(|&at| {
            own.iter()
                .all(|&other| at == other || facts.precedes(at, other))
        });
        if first.is_some_and(|first| is_store(first) && before_exits(first)) {
            return Some(false);
        }
        let is_shown = !facts.header.live_out.is_empty()
            && !matches!(cell.object, Object::Named(var) if !facts.escapes().is_live_out(var));
        let may_load = !facts.effects.may_fail(facts.proc, &facts.proc.code[store])
            || first.is_some_and(|first| !is_store(first) && must_execute(facts, header, first));
        if may_load && (!is_shown || own.iter().any(|&at| is_store(at) && before_exits(at))) {
            return Some(true);
        }
        edits.held_back(store, || {
            "the loop is not sure to touch this cell (`rotate` can help)".into()
        });
        None
    }

    fn variable(
        &mut self,
        edits: &mut Edits,
        l: Loop,
        assignment: usize,
        code: impl Iterator<Item = usize>,
    ) -> Option<()> {
        let (facts, escapes) = (self.facts, self.facts.escapes());
        let var = facts.proc.code[assignment].dest.filter(|_| {
            facts.ssa().def_at(assignment).is_some() && !self.taken.contains(&assignment)
        })?;
        let mut own = Vec::new();
        for at in code {
            let stmt = &facts.proc.code[at];
            let is_own = stmt.vars().any(|named| named == var);
            let needs_place = || {
                stmt.args
                    .iter()
                    .zip(stmt.roles())
                    .any(|(&arg, role)| arg == var.into() && role == Role::Location)
            };
            if escapes.may_read(facts.effects, facts.proc, stmt, var)
                || escapes.may_write(facts.effects, facts.proc, stmt, var)
                || is_own && (self.taken.contains(&at) || facts.is_volatile(stmt) || needs_place())
            {
                return self.near_miss(edits, assignment, at);
            }
            own.extend(is_own.then_some(at));
        }
        let local = edits.temporary(facts.proc.vars[var].ty);
        let change = self.open(edits, l, assignment, &words::operand(facts, var));
        for &at in &own {
            let mut stmt = facts.proc.code[at].clone();
            stmt.args
                .iter_mut()
                .filter(|arg| **arg == var.into())
                .for_each(|arg| *arg = Operand::Var(local));
            stmt.dest = if stmt.dest == Some(var) {
                Some(local)
            } else {
                stmt.dest
            };
            self.insertions.replace(edits, at, change, stmt);
        }
        self.surround(
            l,
            change,
            Some(Stmt::copy(local, var)),
            Stmt::copy(var, local),
            own,
        );
        Some(())
    }

    fn open(&self, edits: &mut Edits, l: Loop, at: usize, what: &str) -> ChangeId {
        edits
            .change(at, || {
                format!(
                    "only these statements touch {what} in {}",
                    words::the_loop(self.facts, l)
                )
            })
            .id()
    }

    fn surround(
        &mut self,
        l: Loop,
        change: ChangeId,
        load: Option<Stmt>,
        store: Stmt,
        own: Vec<usize>,
    ) {
        self.loads.extend(load.map(|load| (l, change, load)));
        exits(self.facts, l).for_each(|edge| self.insertions.on_edge(edge, change, store.clone()));
        self.taken.extend(own);
    }

    fn near_miss(&self, edits: &mut Edits, at: usize, other: usize) -> Option<()> {
        edits.held_back(at, || {
            format!(
                "the statement on {} may touch it too",
                words::line(self.facts, other)
            )
        });
        None
    }

    fn on_every_trip(&self, l: Loop, block: Block) -> bool {
        let (facts, loops) = (self.facts, self.facts.loops());
        loops.innermost(block) != Some(l)
            || latches(facts, l).all(|latch| facts.dominators().dominates(block, latch))
    }
}
