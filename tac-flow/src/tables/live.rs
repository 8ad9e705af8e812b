//! Live variables: those whose values some path may still read.
//!
//! ```text
//! OUT[B] = ∪ IN[S] over the successors S        IN[B] = use[B] ∪ (OUT[B] − def[B])
//! ```

use rustc_hash::FxHashSet;
use tac_ir::{EntityRef, Fault, Var};

use super::solver::{Direction, Meet, Problem, Transfer, set};
use super::{Fact, Tables};

pub(super) fn problem(tables: &Tables) -> Result<(Vec<Fact>, Problem), Fault> {
    let Tables {
        cfg, vars, budget, ..
    } = tables;
    budget.begin("live variables", tables.proc);
    let fact = |var: &Var| tables.place[var.index()];
    let at_exit = set(vars
        .iter()
        .filter(|&&var| tables.escapes.is_live_out(var))
        .map(fact));
    let problem = Problem::new(
        (Direction::Backward, Meet::Union),
        at_exit,
        cfg,
        budget,
        |block| {
            let (mut used, mut defined) = (Vec::new(), FxHashSet::default());
            for access in &tables.accesses[cfg.range(block)] {
                used.extend(
                    access
                        .uses
                        .iter()
                        .map(fact)
                        .filter(|var| !defined.contains(var)),
                );
                defined.extend(access.defines.iter().map(fact));
            }
            Transfer {
                generates: set(used),
                kills: set(defined),
            }
        },
    )?;
    Ok((
        vars.iter()
            .map(|&var| Fact::Text(tables.name(var)))
            .collect(),
        problem,
    ))
}
