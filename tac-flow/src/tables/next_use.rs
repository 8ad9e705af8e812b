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
    let live = solver::solve(cfg, &live::problem(tables)?.1, false, tables.budget)?.sets;
    let mut found = vec![Vec::new(); proc.code.len()];
    for block in cfg.blocks() {
        let is_live_out = |var: Var| {
            live[block.index()][1]
                .binary_search(&tables.place[var.index()])
                .is_ok()
        };
        // For the variables that the rest of the block touches: the next read, or `None` if a write comes first.
        let mut ahead: FxHashMap<Var, Option<usize>> = FxHashMap::default();
        for at in cfg.range(block).rev() {
            let (stmt, access, mut seen) =
                (&proc.code[at], &tables.accesses[at], FxHashSet::default());
            let named = stmt
                .dest
                .into_iter()
                .chain(stmt.uses())
                .filter(|&var| is_shown(proc, var) && seen.insert(var));
            let describe = |var| {
                let next = ahead.get(&var).copied();
                let is_live = next.map_or_else(|| is_live_out(var), |next| next.is_some());
                NextUse {
                    name: tables.name(var),
                    is_live,
                    next: next.flatten(),
                }
            };
            found[at] = named.map(describe).collect();
            ahead.extend(access.defines.iter().map(|&var| (var, None)));
            ahead.extend(access.uses.iter().map(|&var| (var, Some(at))));
        }
    }
    Ok(found)
}
