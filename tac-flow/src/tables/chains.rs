//! UD chains link each use to the definitions that reach it, and DU chains are the same links turned round.

use rustc_hash::FxHashMap;
use tac_blocks::Block;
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
    let on_entry = read_before_written(tables).into_iter();
    let mut definitions: Vec<_> = on_entry.map(|var| Definition { at: None, var }).collect();
    definitions.extend(reaching::definitions(tables));
    let problem = reaching::problem_of(tables, &definitions)?;
    let reaching = solver::solve(cfg, &problem, false, budget)?.sets;

    let empty_chain =
        |definition: &Definition| Some(Chain::new(tables, definition.at?, definition.var));
    let mut linker = Linker {
        tables,
        definitions: &definitions,
        ud: Vec::new(),
        du: definitions.iter().map(empty_chain).collect(),
    };
    for block in cfg.blocks() {
        let [reaching_in, _] = &reaching[block.index()];
        linker.link_block(block, reaching_in)?;
    }
    let [reaching_exit, _] = &reaching[cfg.exit().index()];
    for &fact in reaching_exit {
        if let Some(chain) = &mut linker.du[fact as usize] {
            chain.is_open = tables.escapes.is_live_out(definitions[fact as usize].var);
        }
    }
    Ok(Chains {
        ud: linker.ud,
        du: linker.du.into_iter().flatten().collect(),
    })
}

impl Chain {
    fn new(tables: &Tables, at: usize, var: Var) -> Self {
        Self {
            at,
            name: tables.name(var),
            links: Vec::new(),
            is_open: false,
        }
    }
}

struct Linker<'a> {
    tables: &'a Tables<'a>,
    definitions: &'a [Definition],
    ud: Vec<Chain>,
    /// The chain of each definition. A value on entry has none.
    du: Vec<Option<Chain>>,
}

impl Linker<'_> {
    /// Carries the definitions that reach a block through its statements, and links each use on the way.
    fn link_block(&mut self, block: Block, reaching_in: &[u32]) -> Result<(), Fault> {
        let tables = self.tables;
        let mut reaching: FxHashMap<Var, Vec<u32>> = FxHashMap::default();
        for &fact in reaching_in {
            let var = self.definitions[fact as usize].var;
            reaching.entry(var).or_default().push(fact);
        }
        let range = tables.cfg.range(block);
        let mut next_fact = reaching::first_from(self.definitions, range.start);
        for at in range {
            let access = &tables.accesses[at];
            let mut uses = access.uses.clone();
            uses.sort_unstable_by_key(|var| tables.place[var.index()]);
            for var in uses {
                self.link_use(at, var, reaching.get(&var).cloned().unwrap_or_default())?;
            }
            for var in &access.defines {
                reaching.remove(var);
            }
            for var in access.writes() {
                reaching.entry(var).or_default().push(next_fact);
                next_fact += 1;
            }
        }
        Ok(())
    }

    fn link_use(&mut self, at: usize, var: Var, mut sources: Vec<u32>) -> Result<(), Fault> {
        // In a loop, an ambiguous definition may come both from above and from round the loop.
        sources.sort_unstable();
        sources.dedup();
        self.tables.budget.keep(2 * sources.len())?;
        let mut of_use = Chain::new(self.tables, at, var);
        for source in sources {
            if let Some(of_definition) = &mut self.du[source as usize] {
                of_definition.links.push(at);
                of_use.links.push(of_definition.at);
            } else {
                of_use.is_open = true;
            }
        }
        self.ud.push(of_use);
        Ok(())
    }
}

/// The variables that some block reads before it writes them. No use can see what the others hold on entry.
fn read_before_written(tables: &Tables) -> Vec<Var> {
    let mut written_in = vec![None; tables.proc.vars.len()];
    let mut is_exposed = vec![false; tables.proc.vars.len()];
    for (at, access) in tables.accesses.iter().enumerate() {
        let block = Some(tables.cfg.block_of(at));
        for var in &access.uses {
            is_exposed[var.index()] |= written_in[var.index()] != block;
        }
        for var in &access.defines {
            written_in[var.index()] = block;
        }
    }
    tables
        .proc
        .vars
        .iter()
        .filter(|var| is_exposed[var.index()])
        .collect()
}
