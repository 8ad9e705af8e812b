//! The first step in building the overlay: which places each statement changes.
//!
//! ```text
//! x = y + 1       x, and memory too if a pointer can reach x
//! a[i] = x        a, or else memory if a pointer can reach a
//! *p = x          memory, and the epoch that clobbers every variable in it
//! ```

use tac_blocks::Block;
use tac_ir::{Effect, EntityRef, Op, Stmt};

use super::{Place, Ssa, flag};
use crate::pointers::{is_pointer, stored_array};
use crate::{Escapes, Facts};

/// A statement changes a place.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) at: u32,
    pub(super) place: Place,
    /// The place then holds the statement's result.
    pub(super) is_exact: bool,
}

/// What the statements so far have done with a place.
#[derive(Clone, Copy)]
enum History {
    Unmentioned,
    /// One statement in this block has set it, and comes before every use.
    SetIn(Block),
    Mixed,
}

impl Ssa {
    /// Every write, in the order of [`Facts::statements`].
    ///
    /// On the way, this marks the private variables that are set once, before all their uses. Most temporaries are, and
    /// need no phis.
    pub(super) fn writes(&mut self, facts: &Facts, escapes: &Escapes) -> Vec<Write> {
        let (cfg, dominators) = (facts.cfg(), facts.dominators());
        let mut writes = Vec::with_capacity(facts.proc.code.len() + 16);
        let mut histories = vec![History::Unmentioned; self.flags.len()];
        for &block in dominators.preorder() {
            for at in cfg.range(block) {
                let stmt = &facts.proc.code[at];
                for var in stmt.uses() {
                    let history = &mut histories[var.index()];
                    if !matches!(*history, History::SetIn(home) if dominators.dominates(home, block))
                    {
                        *history = History::Mixed;
                    }
                }
                self.visit_writes(facts, escapes, stmt, |place, is_exact| {
                    let history = &mut histories[place.index()];
                    *history = match *history {
                        History::Unmentioned => History::SetIn(block),
                        _ => History::Mixed,
                    };
                    writes.push(Write {
                        at: at as u32,
                        place,
                        is_exact,
                    });
                });
            }
        }
        for var in facts.proc.vars.iter() {
            let is_set_once = matches!(histories[var.index()], History::SetIn(_));
            let flags = &mut self.flags[var.index()];
            if is_set_once && *flags == 0 && !escapes.is_live_out(var) {
                *flags = flag::SINGLE;
            }
        }
        writes
    }

    #[inline]
    fn visit_writes(
        &self,
        facts: &Facts,
        escapes: &Escapes,
        stmt: &Stmt,
        mut write: impl FnMut(Place, bool),
    ) {
        let Facts { proc, effects, .. } = *facts;
        // Most statements only compute something for a private variable.
        if let Some(dest) = stmt.dest
            && stmt.op.effect() == Effect::None
            && self.flags[dest.index()] == 0
            && !effects.passes_by_name()
        {
            return write(Place::new(dest.index()), true);
        }
        // The epochs that the statement starts.
        let mut epochs = 0;
        if let Some(array) = stored_array(proc, stmt)
            && !escapes.in_memory(array)
        {
            write(Place::new(array.index()), false);
        } else if stmt.op.effect() == Effect::Writes {
            epochs |= flag::MEMORY;
            if stmt.op != Op::Alloc && is_pointer(proc, stmt.args[0]) {
                epochs |= flag::POINTER_WRITES;
            }
        }
        if let Some(callee) = effects.hidden(proc, stmt) {
            if callee.writes_memory {
                epochs |= flag::MEMORY | flag::POINTER_WRITES;
            }
            if let Some(globals) = callee.writes.few() {
                for var in globals.iter().filter_map(|&global| escapes.own(global)) {
                    write(Place::new(var.index()), false);
                }
            } else {
                epochs |= flag::GLOBAL_WRITES;
            }
        }
        for var in stmt.defs() {
            if escapes.in_memory(var) {
                epochs |= flag::MEMORY;
            }
            if escapes.is_bound(var) {
                epochs |= flag::POINTER_WRITES;
            }
            let is_exact = stmt.dest == Some(var) && effects.reads_back(proc, var);
            write(Place::new(var.index()), is_exact);
        }
        if epochs == 0 {
            return;
        }
        for epoch in flag::EPOCHS {
            if epochs & epoch != 0 {
                write(self.epoch(epoch), false);
            }
        }
    }

    /// The place whose versions cover the cells that a statement finds, if it is a load, a store or a call that reads memory.
    #[inline]
    pub(super) fn cells_of(&self, facts: &Facts, stmt: &Stmt) -> Option<Place> {
        let memory = self.epoch(flag::MEMORY);
        match stmt.op {
            Op::Load | Op::Store | Op::Fill => {}
            Op::Call if facts.effects.hidden(facts.proc, stmt)?.reads_memory => {
                return Some(memory);
            }
            _ => return None,
        }
        // An array has versions of its own unless a pointer can reach it.
        if let Some(base) = stmt.args[0].var()
            && self.is_array(base)
            && self.flags[base.index()] & flag::POINTER_WRITES == 0
        {
            return Some(Place::new(base.index()));
        }
        Some(memory)
    }
}
