//! UD chains link each use to the definitions that reach it, and DU chains are the same links turned round.

use rustc_hash::FxHashMap;
use tac_ir::{EntityRef, Fault, Name, Var};

use super::reaching::{self, Definition};
use super::{Tables, solver};

/// A use with its definitions, or a definition with its uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// The position of the statement.
    pub at: usize,
    /// The variable.
    pub name: Name,
    /// The positions of the statements at the other end, in rising order.
    pub links: Vec<usize>,
    /// Whether a use may see the value that the variable had on entry, or a definition may be seen at the exit.
    pub is_open: bool,
}

/// The chains of a procedure, in program order.
#[derive(Clone, Debug)]
pub struct Chains {
    /// One for each variable that a statement may read.
    pub ud: Vec<Chain>,
    /// One for each variable that a statement may write.
    pub du: Vec<Chain>,
}

pub(super) fn find(tables: &Tables) -> Result<Chains, Fault> {
    let Tables { cfg, budget, .. } = tables;
    budget.begin("chains", tables.proc);
    let on_entry = read_before_written(tables)
        .into_iter()
        .map(|var| (None, var));
    let definitions: Vec<Definition> = on_entry.chain(reaching::definitions(tables)).collect();
    let reaching = solver::solve(
        cfg,
        &reaching::problem_of(tables, &definitions)?,
        false,
        budget,
    )?
    .sets;

    let chain = |at, var| Chain {
        at,
        name: tables.name(var),
        links: Vec::new(),
        is_open: false,
    };
    let mut du: Vec<_> = definitions
        .iter()
        .map(|&(at, var)| at.map(|at| chain(at, var)))
        .collect();
    let mut ud = Vec::new();
    let mut next = definitions.partition_point(|(at, _)| at.is_none());
    for block in cfg.blocks() {
        let mut current: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
        for &fact in &reaching[block.index()][0] {
            current
                .entry(definitions[fact as usize].1)
                .or_default()
                .push(fact as usize);
        }
        for at in cfg.range(block) {
            let access = &tables.accesses[at];
            let mut uses = access.uses.clone();
            uses.sort_unstable_by_key(|var| tables.place[var.index()]);
            for var in uses {
                let mut sources = current.get(&var).cloned().unwrap_or_default();
                // In a loop, an ambiguous definition may come both from above and from round the loop.
                sources.sort_unstable();
                sources.dedup();
                budget.keep(2 * sources.len())?;
                sources.iter().for_each(|&source| {
                    du[source].iter_mut().for_each(|chain| chain.links.push(at))
                });
                let links: Vec<_> = sources
                    .iter()
                    .filter_map(|&source| definitions[source].0)
                    .collect();
                ud.push(Chain {
                    is_open: links.len() < sources.len(),
                    links,
                    ..chain(at, var)
                });
            }
            access
                .defines
                .iter()
                .for_each(|var| drop(current.remove(var)));
            for var in access.writes() {
                current.entry(var).or_default().push(next);
                next += 1;
            }
        }
    }
    for &fact in &reaching[cfg.exit().index()][0] {
        let is_seen = tables.escapes.is_live_out(definitions[fact as usize].1);
        du[fact as usize]
            .iter_mut()
            .for_each(|chain| chain.is_open = is_seen);
    }
    Ok(Chains {
        ud,
        du: du.into_iter().flatten().collect(),
    })
}

/// The variables that some block reads before it writes them. No use can see what the others hold on entry.
fn read_before_written(tables: &Tables) -> Vec<Var> {
    let mut written_in = vec![None; tables.proc.vars.len()];
    let mut is_exposed = vec![false; tables.proc.vars.len()];
    for (at, access) in tables.accesses.iter().enumerate() {
        let block = Some(tables.cfg.block_of(at));
        access
            .uses
            .iter()
            .for_each(|var| is_exposed[var.index()] |= written_in[var.index()] != block);
        access
            .defines
            .iter()
            .for_each(|var| written_in[var.index()] = block);
    }
    tables
        .proc
        .vars
        .iter()
        .filter(|var| is_exposed[var.index()])
        .collect()
}
