//! Next-use information: scan each block backwards from what is live at its end, and note at each statement where
//! the variables that it names are read next.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{EntityRef, Fault, Name, Var};

use super::access::is_shown;
use super::{Tables, live, solver};

/// What is known of a variable just after a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextUse {
    /// The variable.
    pub name: Name,
    /// Whether its value may still be read, in this block or beyond.
    pub is_live: bool,
    /// The position of the next statement of the block that may read that value.
    pub next: Option<usize>,
}

pub(super) fn find(tables: &Tables) -> Result<Vec<Vec<NextUse>>, Fault> {
    let Tables { proc, cfg, .. } = tables;
    let (_, problem) = live::problem(tables)?;
    let live = solver::solve(cfg, &problem, false, tables.budget)?.sets;
    let mut next_uses = vec![Vec::new(); proc.code.len()];
    for block in cfg.blocks() {
        let [_, live_out] = &live[block.index()];
        // For the variables that the rest of the block touches: the next read, or `None` if a write comes first.
        let mut ahead: FxHashMap<Var, Option<usize>> = FxHashMap::default();
        for at in cfg.range(block).rev() {
            let stmt = &proc.code[at];
            let mut listed = FxHashSet::default();
            for var in stmt.dest.into_iter().chain(stmt.uses()) {
                if !is_shown(proc, var) || !listed.insert(var) {
                    continue;
                }
                let is_live = match ahead.get(&var) {
                    Some(next) => next.is_some(),
                    None => live_out.binary_search(&tables.place[var.index()]).is_ok(),
                };
                let next = ahead.get(&var).copied().flatten();
                next_uses[at].push(NextUse {
                    name: tables.name(var),
                    is_live,
                    next,
                });
            }
            for &var in &tables.accesses[at].defines {
                ahead.insert(var, None);
            }
            for &var in &tables.accesses[at].uses {
                ahead.insert(var, Some(at));
            }
        }
    }
    Ok(next_uses)
}
