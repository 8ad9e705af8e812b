//! Loop-invariant code motion: compute once, before the loop, what never changes in it.
//!
//! ```text
//! L1: t1 = p * q            t1 = p * q
//!     s = s + t1    =>  L1: s = s + t1
//! ```
//!
//! A statement is *invariant* in a loop if each of its operands is a constant, is defined outside the loop, or is the
//! result of a statement that has been hoisted out of it. Definitions are visited before their uses, so one sweep finds
//! them all. Each goes straight to the preheader of the outermost loop that it may leave.
//!
//! Below, a *value* is one SSA definition of a variable or of memory, and `at` is a statement's position. To *fail* is
//! to trap, or never to return. Hoisting is legal if
//!
//! 1. the statement does nothing but compute its result (`only_computes`);
//! 2. its operands are invariant, and the loop writes no memory or global that it reads (`outermost_with_same_memory`,
//!    `outermost_with_same_globals`);
//! 3. it cannot fail, or the loop was sure to run it before any output (`outermost_sure_to_run`);
//! 4. its operands can be named in the preheader (`in_preheader`);
//! 5. nothing in or after the loop sees another value of its destination (`is_only_visible_value`).
//!
//! If only the last fails, the preheader computes into a temporary, and a copy stays behind:
//!
//! ```text
//!                           t1 = p * q
//! L1: print x       =>  L1: print x
//!     x = p * q             x = t1
//! ```
//!
//! `regroup` looks for an invariant part in the other statements. Cells that the loop writes are left to `promote`.

mod invariants;
mod regroup;

use rustc_hash::FxHashMap;
use tac_dom::Loop;
use tac_flow::{Def, Facts, Globals, Val, is_pure, may_leave_array};
use tac_ir::{Actual, Edits, EntityRef, Kind, Op, Operand, Role, Stmt, Var};

use self::invariants::Invariants;
use self::regroup::{Regrouping, is_equality};
use crate::edge_insertions::EdgeInsertions;
use crate::loop_parts::{outward, positions};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::variables::may_stand_for;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    if facts.loops().iter().len() == 0 {
        return;
    }
    let mut motion = Motion {
        facts,
        goal: settings.goal,
        invariants: Invariants::new(facts),
        preheaders: EdgeInsertions::default(),
        globals_written: FxHashMap::default(),
    };
    let mut regrouping = Regrouping::new(facts);
    for (at, stmt) in facts.statements() {
        let Some(inner) = facts.loops().innermost(facts.cfg().block_of(at)) else {
            continue;
        };
        if is_equality(stmt) {
            regrouping.regroup_equality(
                edits,
                &motion.invariants,
                &mut motion.preheaders,
                at,
                inner,
            );
        }
        // Assigning to a formal by name may not set what the next read gets, so that result has no value.
        let Some(result) = facts.ssa().def_at(at) else {
            continue;
        };
        if !only_computes(facts, stmt) {
            continue;
        }
        let operands = facts.ssa().uses(at).iter().flatten().copied();
        let Some(outer) = motion.invariants.outermost_loop(inner, operands) else {
            regrouping.regroup(edits, &motion.invariants, &mut motion.preheaders, at, inner);
            continue;
        };
        let Some(outer) = motion.outermost_with_same_memory(edits, at, inner, outer) else {
            continue;
        };
        let Some(outer) = motion.outermost_with_same_globals(stmt, inner, outer) else {
            continue;
        };
        let Some(outer) = motion.outermost_sure_to_run(edits, at, inner, outer) else {
            continue;
        };
        let Some(hoisted) = motion.in_preheader(at) else {
            continue;
        };
        motion.hoist(edits, at, result, hoisted, outer);
    }
    motion.preheaders.finish(facts, edits);
}

struct Motion<'a> {
    facts: &'a Facts<'a>,
    goal: Goal,
    /// In which loops each value is invariant, given what has been hoisted so far.
    invariants: Invariants<'a>,
    preheaders: EdgeInsertions,
    /// For each loop that has been asked about.
    globals_written: FxHashMap<Loop, Globals>,
}

/// Whether a statement does nothing but compute its result, from its operands and from memory.
fn only_computes(facts: &Facts, stmt: &Stmt) -> bool {
    // `hidden` sums up the other code that a statement runs, such as a callee.
    let Some(callee) = facts.effects.hidden(facts.proc, stmt) else {
        // `read x` and `p = alloc n` give something new each time.
        return is_pure(stmt.op) || matches!(stmt.op, Op::Addr | Op::Load);
    };
    // `x = f()`, where `f` prints or assigns a global, has to do so in every iteration.
    if !callee.changes_nothing() {
        return false;
    }
    // `x = f(v)` by reference or by name hands over `v` itself, so its operands do not say all that it reads.
    stmt.actuals()
        .all(|actual| matches!(actual, Actual::Value(_)))
}

impl Motion<'_> {
    /// The outermost loop, from `inner` up to `outer`, that writes no memory which a statement reads.
    ///
    /// `t = a[k]` has to stay in a loop that has `a[i] = 7`, although `a` and `k` never change.
    fn outermost_with_same_memory(
        &self,
        edits: &mut Edits,
        at: usize,
        inner: Loop,
        outer: Loop,
    ) -> Option<Loop> {
        let facts = self.facts;
        // Memory counts as one more operand, which each store defines anew. A load looks past stores to other cells.
        let Some(memory) = facts.ssa().cells_at(at) else {
            return Some(outer);
        };
        let memory = facts.numbering().last_write(at).unwrap_or(memory);
        let Some(unwritten) = self.invariants.outermost_loop(inner, [memory]) else {
            edits.held_back(at, || {
                let why = words::changed(facts, "what it reads", memory);
                format!("its operands never change in the loop, but {why}")
            });
            return None;
        };
        // Both loops are round `inner`, and the deeper one is the limit.
        if facts.loops().encloses(outer, unwritten) {
            Some(unwritten)
        } else {
            Some(outer)
        }
    }

    /// The outermost loop, from `inner` up to `outer`, that writes no global which a statement's callee reads.
    ///
    /// In `x = f()` such a global is no operand, so nothing else would notice that the loop changes it.
    fn outermost_with_same_globals(
        &mut self,
        stmt: &Stmt,
        inner: Loop,
        outer: Loop,
    ) -> Option<Loop> {
        let facts = self.facts;
        let callee = facts.effects.hidden(facts.proc, stmt);
        let Some(callee) = callee.filter(|callee| !callee.reads.is_empty()) else {
            return Some(outer);
        };
        let mut outermost = None;
        for lp in outward(facts, inner).take_while(|&lp| facts.loops().encloses(outer, lp)) {
            let written = self.globals_written.entry(lp).or_insert_with(|| {
                let positions = positions(facts, lp);
                facts
                    .effects
                    .globals_written(facts.header, facts.proc, positions)
            });
            if written.meets(&callee.reads) {
                break;
            }
            outermost = Some(lp);
        }
        outermost
    }

    /// The outermost loop, from `inner` up to `outer`, in front of which a statement adds no failure.
    ///
    /// `x = a / b` under `if b != 0`, or in a loop that may run no times, would be a new trap in the preheader. After a
    /// `print`, it would be a trap that comes too early. So every path from the loop's header has to reach it first,
    /// with no input or output on the way, and no loop that might never end.
    fn outermost_sure_to_run(
        &self,
        edits: &mut Edits,
        at: usize,
        inner: Loop,
        outer: Loop,
    ) -> Option<Loop> {
        let facts = self.facts;
        // To *speculate* is to run it where it might not have run.
        let stmt = &facts.proc.code[at];
        let is_legal_to_speculate = !facts.may_fail(at) && !may_leave_array(facts.proc, stmt);
        if is_legal_to_speculate && pays_to_speculate(stmt) {
            return Some(outer);
        }
        let outermost = outward(facts, inner)
            .take_while(|&lp| facts.loops().encloses(outer, lp))
            .take_while(|&lp| must_execute(facts, facts.loops().header(lp), at))
            .last();
        if outermost.is_none() {
            edits.held_back(at, || {
                "it never changes in the loop, but it may fail, and the loop is not sure to run it first (`rotate` can help)".into()
            });
        }
        outermost
    }

    /// A statement as the preheader has to write it. After `x = t1` has stayed behind, only `t1` has the value there.
    fn in_preheader(&self, at: usize) -> Option<Stmt> {
        let stmt = &self.facts.proc.code[at];
        let mut hoisted = stmt.clone();
        for (index, role) in stmt.roles().into_iter().enumerate() {
            let operand = self.invariants.operand_in_preheader(at, index);
            if operand == stmt.args[index] {
                continue;
            }
            match role {
                // `p = &x` is about `x` itself, and `&t1` is another address.
                Role::Location => return None,
                // `y = *p` after `p = 0` or `p = a` cannot be written `*0`, nor `*a`: a base is a pointer variable.
                Role::Base if !self.is_scalar_variable(operand) => return None,
                _ => hoisted.args[index] = operand,
            }
        }
        Some(hoisted)
    }

    fn is_scalar_variable(&self, operand: Operand) -> bool {
        let Some(var) = operand.var() else {
            return false;
        };
        let vars = &self.facts.proc.vars;
        // The temporaries that this pass has made are not in `vars` yet.
        let is_new_temporary = var.index() >= vars.len();
        is_new_temporary || vars[var].kind != Kind::Array
    }

    /// Puts `hoisted` in the preheader of a loop, in place of the statement at a position.
    fn hoist(&mut self, edits: &mut Edits, at: usize, result: Val, mut hoisted: Stmt, lp: Loop) {
        let facts = self.facts;
        let dest = hoisted
            .dest
            .expect("a statement with a result has a destination");
        let reason = || {
            format!(
                "{} never changes in {}",
                words::expression(facts, at),
                words::the_loop(facts, lp)
            )
        };

        if is_only_visible_value(facts, lp, dest, result) {
            let change = edits.change(at, reason).delete(at).id();
            self.preheaders.before_loop(facts, lp, change, hoisted);
            self.invariants.record(result, lp, dest.into());
        } else if hoisted.op == Op::Copy {
            // The copy has to stay, but its users can be hoisted if they read its source.
            if may_stand_for(facts.proc, facts.proc.code[at].args[0], dest) {
                self.invariants.record(result, lp, hoisted.args[0]);
            }
        } else if pays_to_leave_a_copy(facts, self.goal, hoisted.op, result) {
            let temporary = edits.temporary(facts.proc.vars[dest].ty);
            let change = edits
                .change(at, reason)
                .replace(at, Stmt::copy(dest, temporary))
                .id();
            hoisted.dest = Some(temporary);
            self.preheaders.before_loop(facts, lp, change, hoisted);
            self.invariants.record(result, lp, temporary.into());
        }
    }
}

/// Whether `var` may be given `value` in the preheader, because nothing would see another value in it.
fn is_only_visible_value(facts: &Facts, lp: Loop, var: Var, value: Val) -> bool {
    let ssa = facts.ssa();
    // As with most temporaries: this is its only assignment, and comes before all its uses.
    if ssa.is_single(var) {
        return true;
    }
    // `call show(); g = p * q`: a callee or a pointer may read a variable where no statement names it.
    // A *private* variable is one that neither can reach.
    if !facts.escapes().is_private(var) {
        return false;
    }
    // `x = 1; print x; x = p * q`: no other assignment may come first, so the value that this one replaces is the one
    // that reached the header, where a phi joins the ways in and round.
    let Some(replaced) = ssa.previous(value) else {
        return false;
    };
    if ssa.def(replaced) != Def::Phi(facts.loops().header(lp)) {
        return false;
    }
    // `print x; x = p * q`: the first iteration, or the code after a loop that ran no times, reads the old value.
    if !facts.users()[replaced].is_empty() {
        return false;
    }
    // `x = p * q; print x; x = 1`: no other assignment may follow, or the next iteration would find that one's value.
    let mut from_latches = ssa
        .args(replaced)
        .filter(|&(pred, _)| facts.loops().contains(lp, pred));
    from_latches.all(|(_, arg)| arg == Some(value))
}

/// Profit: whether to run a statement that the loop might have skipped. A call may take long.
fn pays_to_speculate(stmt: &Stmt) -> bool {
    stmt.op != Op::Call
}

/// Profit: whether the loop gains by a copy in place of an operation. It does if the operation is slower, or if
/// `copy-prop` can remove the copy, which it cannot where the result flows into a join. If the user has named
/// the pass (`Goal::Named`), it applies wherever it is legal.
fn pays_to_leave_a_copy(facts: &Facts, goal: Goal, op: Op, result: Val) -> bool {
    goal == Goal::Named || op.cycles() > 1 || facts.users().only_statements(result)
}
