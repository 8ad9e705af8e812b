//! The variables that a procedure may read before it sets them: those that are live at its entry.
//!
//! Only they depend on the 0 that a local starts with, so only they need it written out when the code moves.

use smallvec::SmallVec;
use tac_blocks::{Block, Cfg, Lists};
use tac_dom::Dominators;
use tac_ir::{EntityRef, Op, Proc, Role, Var};

/// The variables whose first value some path may read, oldest first. Taking an address counts as reading.
pub fn read_before_set(proc: &Proc, cfg: &Cfg, dominators: &Dominators) -> Vec<Var> {
    live_at_entry(proc, cfg, dominators, false)
}

/// As [`read_before_set`], but handing out a variable's location counts as setting it, as in `call scan(&n)`.
pub fn read_by_name_before_set(proc: &Proc, cfg: &Cfg, dominators: &Dominators) -> Vec<Var> {
    live_at_entry(proc, cfg, dominators, true)
}

fn live_at_entry(
    proc: &Proc,
    cfg: &Cfg,
    dominators: &Dominators,
    locations_are_set: bool,
) -> Vec<Var> {
    let (mut exposed, mut assigned) = (Vec::new(), Vec::new());
    let (mut first_set, mut last_set) = (vec![None; proc.vars.len()], vec![None; proc.vars.len()]);
    for &block in dominators.reverse_postorder() {
        for stmt in &proc.code[cfg.range(block)] {
            let mut set: SmallVec<[Var; 2]> = stmt.dest.into_iter().collect();
            // Most reads lie below the first assignment, and need no search.
            let mut read = |var: Var| {
                let is_set = last_set[var.index()] == Some(block)
                    || first_set[var.index()]
                        .is_some_and(|first| dominators.dominates(first, block));
                if !is_set {
                    exposed.push((var, block));
                }
            };
            if stmt.thunks().next().is_some() {
                stmt.visit_vars(&mut read);
            } else if locations_are_set && matches!(stmt.op, Op::Addr | Op::Call) {
                for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                    match arg.var() {
                        Some(var) if role == Role::Location => set.push(var),
                        Some(var) => read(var),
                        None => {}
                    }
                }
            } else {
                stmt.uses().for_each(read);
            }
            for dest in set {
                first_set[dest.index()].get_or_insert(block);
                last_set[dest.index()] = Some(block);
                assigned.push((dest, block));
            }
        }
    }
    let [exposed, assigned] =
        [exposed, assigned].map(|pairs| Lists::new(proc.vars.len(), pairs.iter().copied()));
    let mut stops = vec![None; cfg.size()];
    let reaches_entry = |&var: &Var| {
        let mut pending: Vec<Block> = exposed[var].to_vec();
        if assigned[var].is_empty() {
            return !pending.is_empty();
        }
        assigned[var]
            .iter()
            .for_each(|block| stops[block.index()] = Some(var));
        while let Some(block) = pending.pop() {
            if block == cfg.entry() {
                return true;
            }
            pending.extend(
                cfg.preds(block)
                    .iter()
                    .filter(|pred| stops[pred.index()].replace(var) != Some(var)),
            );
        }
        false
    };
    proc.vars.iter().filter(reaches_entry).collect()
}
