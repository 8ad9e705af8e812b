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

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use tac_dom::Loop;
use tac_flow::{Access, Facts, Object, Overlap, may_leave_array};
use tac_ir::{ChangeId, Edits, EntityRef, Kind, Op, Role, Stmt, Var};

use crate::duplicate::rename_variable;
use crate::edge_insertions::EdgeInsertions;
use crate::loop_parts::{dominates_latches, exits, is_invariant, positions};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

/// The largest loop that is looked at, in blocks, and how many candidates are tried in one.
const MAX_BLOCKS: usize = 200;
const MAX_CANDIDATES: usize = 32;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let loops = facts.loops();
    let mut promotion = Promotion {
        facts,
        goal: settings.goal,
        insertions: EdgeInsertions::default(),
        loads: Vec::new(),
        rewritten: FxHashSet::default(),
        first_mentions: OnceCell::new(),
    };
    for lp in loops
        .iter()
        .filter(|&lp| loops.blocks(lp).len() <= MAX_BLOCKS)
    {
        let stores = positions(facts, lp).filter(|&at| stores_to_fixed_cell(facts, lp, at));
        for store in stores.take(MAX_CANDIDATES) {
            promotion.promote_cell(edits, lp, store);
        }
        // A global costs no more steps than a local, so a level gains nothing by promoting one.
        if settings.goal == Goal::Named {
            let assignments =
                positions(facts, lp).filter_map(|at| Some((at, shared_destination(facts, at)?)));
            for (assignment, var) in assignments.take(MAX_CANDIDATES) {
                promotion.promote_variable(edits, lp, assignment, var);
            }
        }
    }
    // An edge may leave one loop and enter another, and then the store has to come before the load.
    for (lp, change, load) in promotion.loads {
        promotion.insertions.before_loop(facts, lp, change, load);
    }
    promotion.insertions.finish(facts, edits);
}

/// Whether a statement stores to the same cell in every iteration.
fn stores_to_fixed_cell(facts: &Facts, lp: Loop, at: usize) -> bool {
    let stmt = &facts.proc.code[at];
    if stmt.op != Op::Store {
        return false;
    }
    let address = &facts.ssa().uses(at)[..stmt.args.len() - 1];
    address
        .iter()
        .flatten()
        .all(|&value| is_invariant(facts, lp, value))
}

/// The variable that a statement assigns, if that is a global or a pointer may reach it.
fn shared_destination(facts: &Facts, at: usize) -> Option<Var> {
    facts.proc.code[at]
        .dest
        .filter(|&dest| !facts.escapes().is_private(dest))
}

struct Promotion<'a> {
    facts: &'a Facts<'a>,
    goal: Goal,
    insertions: EdgeInsertions,
    /// What goes in the preheaders.
    loads: Vec<(Loop, ChangeId, Stmt)>,
    /// The positions of the statements that have been rewritten, and cannot be again in this run.
    rewritten: FxHashSet<usize>,
    first_mentions: OnceCell<Vec<Option<usize>>>,
}

impl Promotion<'_> {
    /// Promotes the cell that a store writes, if it may.
    fn promote_cell(&mut self, edits: &mut Edits, lp: Loop, store: usize) {
        let facts = self.facts;
        if self.rewritten.contains(&store) {
            return;
        }
        let Some(cell) = facts.numbering().access(store) else {
            return;
        };
        let Some(ty) = cell.ty else {
            edits.held_back(store, || {
                "this cell may hold values of several types, so no one local can stand for it"
                    .into()
            });
            return;
        };
        let accesses = match self.accesses_of_cell(lp, cell) {
            Ok(accesses) => accesses,
            Err(other) => return self.explain_conflict(edits, store, other),
        };
        // The local needs no first value if a store comes before all other accesses, and before every exit.
        let first = first_access(facts, &accesses);
        let needs_load = !first.is_some_and(|first| stores_before_every_exit(facts, lp, first));
        if needs_load
            && (load_may_add_trap(facts, lp, store, first)
                || store_may_add_trap(facts, lp, cell, &accesses)
                || store_may_show_cell(facts, lp, cell, &accesses))
        {
            edits.held_back(store, || {
                "the loop is not sure to touch this cell (`rotate` can help)".into()
            });
            return;
        }
        if !self.pays(lp, &accesses) {
            return;
        }

        let local = edits.temporary(ty);
        let change = self.open_change(edits, lp, store, &words::expression(facts, store));
        for at in accesses {
            let stmt = &facts.proc.code[at];
            let copy = match stmt.dest {
                Some(dest) => Stmt::copy(dest, local),
                None => Stmt::copy(local, stmt.args[stmt.args.len() - 1]),
            };
            edits.resume(change).replace(at, copy.at_line(stmt.line));
            self.rewritten.insert(at);
        }
        let address = facts.proc.code[store]
            .cell()
            .expect("a store has a cell")
            .iter()
            .copied();
        if needs_load {
            self.loads.push((
                lp,
                change,
                Stmt::new(Op::Load, Some(local), address.clone()),
            ));
        }
        self.on_every_exit(
            lp,
            change,
            Stmt::new(Op::Store, None, address.chain([local.into()])),
        );
    }

    /// The loads and stores of a cell in a loop. The error is another statement that may touch it.
    fn accesses_of_cell(&self, lp: Loop, cell: Access) -> Result<Vec<usize>, usize> {
        let facts = self.facts;
        let numbering = facts.numbering();
        let mut accesses = Vec::new();
        for at in positions(facts, lp) {
            if touches_only_as_cell(facts, at, cell) && !self.rewritten.contains(&at) {
                accesses.push(at);
                continue;
            }
            // `a[i] = 0` or a call may reach the cell while the local has its value. After `free`, storing it back traps.
            let frees = facts.proc.code[at].op == Op::Free;
            if frees || numbering.may_read(facts, at, cell) || numbering.may_write(facts, at, cell)
            {
                return Err(at);
            }
        }
        Ok(accesses)
    }

    /// Profit: the new load and store are made up for if some access runs in every iteration, or in an inner loop.
    fn pays(&self, lp: Loop, accesses: &[usize]) -> bool {
        let facts = self.facts;
        let runs_often = |&at: &usize| {
            let block = facts.cfg().block_of(at);
            facts.loops().innermost(block) != Some(lp) || dominates_latches(facts, lp, block)
        };
        self.goal == Goal::Named || accesses.iter().any(runs_often)
    }

    /// Promotes the variable that a statement assigns, if it may.
    fn promote_variable(&mut self, edits: &mut Edits, lp: Loop, assignment: usize, var: Var) {
        let facts = self.facts;
        // A load and a store that the loop did not make may convert what a formal by `ref` stands for, or trap.
        let is_bound = facts.escapes().is_bound(var);
        let reads_back_as_assigned = facts.ssa().def_at(assignment).is_some();
        if is_bound || !reads_back_as_assigned || self.rewritten.contains(&assignment) {
            return;
        }
        let mentions = match self.mentions_of_variable(lp, var) {
            Ok(mentions) => mentions,
            Err(other) => return self.explain_conflict(edits, assignment, other),
        };
        let first = first_access(facts, &mentions);
        let reads_first = first.is_some_and(|first| reads(facts, first, var));
        let needs_load =
            reads_first || !first.is_some_and(|first| comes_before_every_exit(facts, lp, first));
        if needs_load && !reads_first && self.load_may_add_input(lp, var) {
            edits.held_back(assignment, || {
                "it may be unset before the loop, and reading it there would make it an input"
                    .into()
            });
            return;
        }
        let local = edits.temporary(facts.proc.vars[var].ty);
        let change = self.open_change(edits, lp, assignment, &words::operand(facts, var));
        for at in mentions {
            let mut stmt = facts.proc.code[at].clone();
            rename_variable(&mut stmt, var, local);
            self.insertions.replace(edits, at, change, stmt);
            self.rewritten.insert(at);
        }
        if needs_load {
            self.loads.push((lp, change, Stmt::copy(local, var)));
        }
        self.on_every_exit(lp, change, Stmt::copy(var, local));
    }

    /// Whether reading a variable in front of a loop may give the program one more input: at the top level, a name
    /// that is read before it is set is one.
    fn load_may_add_input(&self, lp: Loop, var: Var) -> bool {
        let facts = self.facts;
        if !facts.proc.is_main() || !facts.header.meaning().main_is_top_level {
            return false;
        }
        let is_named_elsewhere = facts.escapes().global(var).is_some();
        let header = facts.cfg().range(facts.loops().header(lp)).start;
        let first_mentions = self.first_mentions.get_or_init(|| first_mentions(facts));
        let Some(first) = first_mentions[var.index()] else {
            return true;
        };
        let is_input_already = reads(facts, first, var);
        !is_named_elsewhere && !is_input_already && !facts.precedes(first, header)
    }

    /// The statements of a loop that name a variable. The error is one that could not use a local in its place.
    fn mentions_of_variable(&self, lp: Loop, var: Var) -> Result<Vec<usize>, usize> {
        let facts = self.facts;
        let escapes = facts.escapes();
        let mut mentions = Vec::new();
        for at in positions(facts, lp) {
            let stmt = &facts.proc.code[at];
            // A callee or a pointer would still go to the variable itself.
            if escapes.may_read(facts.effects, facts.proc, stmt, var)
                || escapes.may_write(facts.effects, facts.proc, stmt, var)
            {
                return Err(at);
            }
            if !stmt.vars().any(|named| named == var) {
                continue;
            }
            // `p = &g` is about `g` itself, and a formal by name is evaluated anew each time it is read.
            let mut operands = stmt.args.iter().zip(stmt.roles());
            let takes_address =
                operands.any(|(&arg, role)| arg == var.into() && role == Role::Location);
            if takes_address || facts.is_volatile(stmt) || self.rewritten.contains(&at) {
                return Err(at);
            }
            mentions.push(at);
        }
        Ok(mentions)
    }

    fn on_every_exit(&mut self, lp: Loop, change: ChangeId, store: Stmt) {
        for exit in exits(self.facts, lp) {
            self.insertions.on_edge(exit, change, store.clone());
        }
    }

    fn open_change(&self, edits: &mut Edits, lp: Loop, at: usize, what: &str) -> ChangeId {
        let reason = || {
            format!(
                "only these statements touch {what} in {}",
                words::the_loop(self.facts, lp)
            )
        };
        edits.change(at, reason).id()
    }

    fn explain_conflict(&self, edits: &mut Edits, at: usize, other: usize) {
        // That statement has just been rewritten for another promotion, which only makes this one wait for the next run.
        if self.rewritten.contains(&other) {
            return;
        }
        edits.held_back(at, || {
            if other == at {
                return "this statement may also reach it in a second way: through a pointer, by its name or in a call".into();
            }
            format!(
                "the statement on {} may touch it too",
                words::line(self.facts, other)
            )
        });
    }
}

/// Whether a statement loads or stores just this cell, and does not also name it as a variable, as `*p = x` does
/// where `p` may point to `x`.
fn touches_only_as_cell(facts: &Facts, at: usize, cell: Access) -> bool {
    let stmt = &facts.proc.code[at];
    if stmt.cell().is_none() {
        return false;
    }
    let Some(access) = facts.numbering().access(at) else {
        return false;
    };
    let may_be_the_cell = |var: Var| {
        facts.proc.vars[var].kind != Kind::Array
            && facts.escapes().in_memory(var)
            && Object::of(facts, var).may_be(cell.object, facts)
    };
    facts.numbering().overlap(facts, cell, access) == Overlap::Always
        && !stmt.vars().any(may_be_the_cell)
}

/// The access that comes before all the others, on every path.
fn first_access(facts: &Facts, accesses: &[usize]) -> Option<usize> {
    let precedes_all = |&at: &usize| {
        accesses
            .iter()
            .all(|&other| at == other || facts.precedes(at, other))
    };
    accesses.iter().copied().find(precedes_all)
}

/// Whether a statement is a store that has run by the time that control leaves a loop.
fn stores_before_every_exit(facts: &Facts, lp: Loop, at: usize) -> bool {
    facts.proc.code[at].op == Op::Store && comes_before_every_exit(facts, lp, at)
}

fn comes_before_every_exit(facts: &Facts, lp: Loop, at: usize) -> bool {
    let block = facts.cfg().block_of(at);
    exits(facts, lp).all(|(from, _)| facts.dominators().dominates(block, from))
}

fn reads(facts: &Facts, at: usize, var: Var) -> bool {
    facts.proc.code[at].uses().any(|used| used == var)
}

/// For each variable, a statement that mentions it and that some path reaches with no other mention on the way.
fn first_mentions(facts: &Facts) -> Vec<Option<usize>> {
    let mut first = vec![None; facts.proc.vars.len()];
    for &block in facts.dominators().reverse_postorder() {
        for at in facts.cfg().range(block) {
            for var in facts.proc.code[at].vars() {
                first[var.index()].get_or_insert(at);
            }
        }
    }
    first
}

/// Whether a load in the preheader may trap where the loop would not: in Bril, the cell may be unset or out of bounds.
fn load_may_add_trap(facts: &Facts, lp: Loop, store: usize, first_access: Option<usize>) -> bool {
    let stmt = &facts.proc.code[store];
    let may_fail = facts.effects.may_fail(facts.proc, stmt);
    if !may_fail && !may_leave_array(facts.proc, stmt) {
        return false;
    }
    let Some(first) = first_access else {
        return true;
    };
    let may_be_unset = may_fail && facts.proc.code[first].op == Op::Store;
    may_be_unset || !must_execute(facts, facts.loops().header(lp), first)
}

/// Whether the store on the way out may trap where the loop would not: a cell of a table can be read, but not written.
fn store_may_add_trap(facts: &Facts, lp: Loop, cell: Access, accesses: &[usize]) -> bool {
    if cell.is_writable() || facts.header.tables.is_empty() {
        return false;
    }
    !accesses
        .iter()
        .any(|&at| stores_before_every_exit(facts, lp, at))
}

/// Whether the store on the way out may add a cell to the program's results, which list the written cells of what is
/// live at the end. It does if the loop would have left without writing the cell.
fn store_may_show_cell(facts: &Facts, lp: Loop, cell: Access, accesses: &[usize]) -> bool {
    if facts.header.live_out.is_empty() {
        return false;
    }
    if let Object::Named(var) = cell.object
        && !facts.escapes().is_live_out(var)
    {
        return false;
    }
    !accesses
        .iter()
        .any(|&at| stores_before_every_exit(facts, lp, at))
}
