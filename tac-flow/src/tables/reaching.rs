//! Reaching definitions: the assignments from which some path leads here without assigning that variable again.
//!
//! ```text
//! IN[B] = ∪ OUT[P] over the predecessors P        OUT[B] = gen[B] ∪ (IN[B] − kill[B])
//! ```

use rustc_hash::FxHashMap;
use tac_blocks::Lists;
use tac_ir::{EntityRef, Fault, Var};

use super::solver::{Direction, Meet, Problem, Set, Transfer, set};
use super::{Fact, Tables};

/// A statement's position, and one variable that it may or must write. Without a position it is the value that the
/// variable has on entry.
pub(super) type Definition = (Option<usize>, Var);

/// The definitions that the statements make, in program order.
pub(super) fn definitions(tables: &Tables) -> impl Iterator<Item = Definition> {
    tables
        .accesses
        .iter()
        .enumerate()
        .flat_map(|(at, access)| access.writes().map(move |var| (Some(at), var)))
}

pub(super) fn problem(tables: &Tables) -> Result<(Vec<Fact>, Problem), Fault> {
    tables.budget.begin("reaching definitions", tables.proc);
    let fact = |(at, var): Definition| {
        let at = at?;
        let is_one_of_several = tables.accesses[at].writes().nth(1).is_some();
        let name = is_one_of_several.then(|| tables.name(var));
        Some(Fact::Definition {
            at,
            number: tables.proc.number(at),
            name,
        })
    };
    let definitions: Vec<_> = definitions(tables).collect();
    Ok((
        definitions.iter().copied().filter_map(fact).collect(),
        problem_of(tables, &definitions)?,
    ))
}

/// The problem whose facts are these definitions, which are in program order.
pub(super) fn problem_of(tables: &Tables, definitions: &[Definition]) -> Result<Problem, Fault> {
    let Tables { cfg, budget, .. } = tables;
    let of_var = Lists::new(
        tables.proc.vars.len(),
        definitions.iter().map(|&(_, var)| var).zip(0u32..),
    );
    let first_at = |at| definitions.partition_point(|&(place, _)| place < Some(at)) as u32;
    Problem::new(
        (Direction::Forward, Meet::Union),
        (0..first_at(0)).collect(),
        cfg,
        budget,
        |block| {
            let range = cfg.range(block);
            let mut generated = Vec::new();
            // The sure definitions of each variable from here to the end of the block: the last, and whether it is alone.
            let mut sure: FxHashMap<Var, (u32, bool)> = FxHashMap::default();
            for fact in (first_at(range.start)..first_at(range.end)).rev() {
                let (at, var) = definitions[fact as usize];
                if !sure.contains_key(&var) {
                    generated.push(fact);
                }
                if at.is_some_and(|at| tables.accesses[at].defines.contains(&var)) {
                    sure.entry(var)
                        .and_modify(|(_, is_alone)| *is_alone = false)
                        .or_insert((fact, true));
                }
            }
            // A sure definition kills all the others of its variable, so two in one block kill each other.
            let others = |(&var, &(last, is_alone)): (&Var, &(u32, bool))| {
                of_var[var]
                    .iter()
                    .copied()
                    .filter(move |&other| other != last || !is_alone)
            };
            let mut kills: Set = set(sure.iter().flat_map(others));
            if tables.is_reachable[block.index()] {
                kills.retain(|&fact| {
                    definitions[fact as usize]
                        .0
                        .is_none_or(|at| tables.runs(at))
                });
            }
            Transfer {
                generates: set(generated),
                kills,
            }
        },
    )
}
