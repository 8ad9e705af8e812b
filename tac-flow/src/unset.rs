//! The variables that a procedure may read before it sets them: those that are live at its entry.
//!
//! Only they depend on the 0 that a local starts with, so only they need it written out when the code moves.

use smallvec::SmallVec;
use tac_blocks::{Block, Cfg, Lists, LiveRange};
use tac_dom::Dominators;
use tac_ir::{EntityRef, Op, Proc, Role, Stmt, Var};

/// The variables whose first value some path may read, oldest first. Taking an address counts as reading.
pub fn read_before_set(proc: &Proc, cfg: &Cfg, dominators: &Dominators) -> Vec<Var> {
    live_at_entry(proc, cfg, dominators, Location::CountsAsRead)
}

/// As [`read_before_set`], but handing out a variable's location counts as setting it, as in `call scan(&n)`.
pub fn read_by_name_before_set(proc: &Proc, cfg: &Cfg, dominators: &Dominators) -> Vec<Var> {
    live_at_entry(proc, cfg, dominators, Location::CountsAsSet)
}

/// What it means when a statement hands out a variable's location.
#[derive(Clone, Copy, PartialEq)]
enum Location {
    CountsAsRead,
    CountsAsSet,
}

fn live_at_entry(proc: &Proc, cfg: &Cfg, dominators: &Dominators, location: Location) -> Vec<Var> {
    let Mentions { read_in, set_in } = Mentions::new(proc, cfg, dominators, location);
    let mut range = LiveRange::new(cfg);
    let mut live = Vec::new();
    for var in proc.vars.iter() {
        if read_in[var].is_empty() {
            continue;
        }
        if set_in[var].is_empty() {
            live.push(var);
            continue;
        }
        range.reset(set_in[var].iter().copied());
        let reads = read_in[var].iter().copied();
        // The walk can stop as soon as it comes to ENTRY.
        range.walk_back(cfg, reads, [], |_, _| true, |block| block != cfg.entry());
        if range.is_live_out(cfg.entry()) {
            live.push(var);
        }
    }
    live
}

/// The reachable blocks that mention each variable.
struct Mentions {
    /// Those that read it, and where it may not have been set yet.
    read_in: Lists<Var, Block>,
    set_in: Lists<Var, Block>,
}

impl Mentions {
    fn new(proc: &Proc, cfg: &Cfg, dominators: &Dominators, location: Location) -> Self {
        let mut reads = Vec::new();
        let mut sets = Vec::new();
        let mut first_set = vec![None; proc.vars.len()];
        let mut last_set = vec![None; proc.vars.len()];
        for &block in dominators.reverse_postorder() {
            for stmt in &proc.code[cfg.range(block)] {
                let set = visit_reads(stmt, location, |var| {
                    // Most reads lie below the first assignment, and need no walk.
                    let is_set_above = first_set[var.index()]
                        .is_some_and(|first| dominators.dominates(first, block));
                    if !is_set_above && last_set[var.index()] != Some(block) {
                        reads.push((var, block));
                    }
                });
                for var in set {
                    first_set[var.index()].get_or_insert(block);
                    last_set[var.index()] = Some(block);
                    sets.push((var, block));
                }
            }
        }
        Self {
            read_in: Lists::new(proc.vars.len(), reads.iter().copied()),
            set_in: Lists::new(proc.vars.len(), sets.iter().copied()),
        }
    }
}

/// Visits the variables that a statement reads, and gives those that it sets.
fn visit_reads(stmt: &Stmt, location: Location, mut read: impl FnMut(Var)) -> SmallVec<[Var; 2]> {
    let mut set: SmallVec<_> = stmt.dest.into_iter().collect();
    if stmt.thunks().next().is_some() {
        stmt.visit_vars(&mut read);
    } else if location == Location::CountsAsSet && matches!(stmt.op, Op::Addr | Op::Call) {
        for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
            match arg.var() {
                Some(var) if role == Role::Location => set.push(var),
                Some(var) => read(var),
                None => {}
            }
        }
    } else {
        for var in stmt.uses() {
            read(var);
        }
    }
    set
}
