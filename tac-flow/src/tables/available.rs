//! Available expressions: those that every path here has computed, with no later change to what they read.
//!
//! ```text
//! IN[B] = ∩ OUT[P] over the predecessors P        OUT[B] = gen[B] ∪ (IN[B] − kill[B])
//! ```
//!
//! Expressions are the same only if they are written the same: `a + b` is not `b + a`.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Fault, Kind, Op, Proc, Stmt, Var};

use super::solver::{Direction, Meet, Problem, Transfer, set};
use super::{Fact, Tables};
use crate::pointers::goes_through_pointer;

pub(super) fn problem(tables: &Tables) -> Result<(Vec<Fact>, Problem), Fault> {
    tables.budget.begin("available expressions", tables.proc);
    let expressions = Expressions::new(tables);
    let meet = Meet::Intersection(expressions.first.len() as u32);
    let problem = Problem::new(
        Direction::Forward,
        meet,
        Vec::new(),
        tables.cfg,
        tables.budget,
        |block| expressions.gen_and_kill(tables, block),
    )?;
    let text = |stmt: &&Stmt| Fact::Text(tables.show.expression(stmt).to_string().into());
    Ok((expressions.first.iter().map(text).collect(), problem))
}

/// The expressions of a procedure, numbered in the order in which they first appear.
struct Expressions<'a> {
    /// For each expression, the first statement that computes it.
    first: Vec<&'a Stmt>,
    /// For each expression, whether a reachable statement computes it.
    is_ever_computed: Vec<bool>,
    /// For each statement, its expression.
    computed_at: Vec<Option<u32>>,
    /// For each variable, and for memory, the expressions that depend on it.
    readers: Lists<Var, u32>,
}

impl<'a> Expressions<'a> {
    fn new(tables: &Tables<'a>) -> Self {
        let proc = tables.proc;
        let mut numbers = FxHashMap::default();
        let mut first = Vec::new();
        let mut is_ever_computed = Vec::new();
        let mut computed_at = vec![None; proc.code.len()];
        let mut reads = Vec::new();
        for (at, stmt) in proc.code.iter().enumerate() {
            if !is_expression(stmt) {
                continue;
            }
            let next = first.len() as u32;
            let fact = *numbers
                .entry((stmt.op, stmt.ty, &stmt.args))
                .or_insert(next);
            if fact == next {
                first.push(stmt);
                is_ever_computed.push(false);
                reads.extend(inputs(proc, stmt).map(|var| (var, fact)));
            }
            computed_at[at] = Some(fact);
            is_ever_computed[fact as usize] |= tables.runs(at);
        }
        let readers = Lists::new(proc.vars.len() + 1, reads.iter().copied());
        Self {
            first,
            is_ever_computed,
            computed_at,
            readers,
        }
    }

    fn gen_and_kill(&self, tables: &Tables, block: Block) -> Transfer {
        let proc = tables.proc;
        let mut generated = Vec::new();
        // What may change from the current statement to the end of the block.
        let mut changed = FxHashSet::default();
        for at in tables.cfg.range(block).rev() {
            let access = &tables.accesses[at];
            changed.extend(access.writes());
            if access.writes_memory {
                changed.insert(memory(proc));
            }
            if let Some(fact) = self.computed_at[at]
                && !inputs(proc, &proc.code[at]).any(|var| changed.contains(&var))
            {
                generated.push(fact);
            }
        }
        let generates = set(generated);
        let spoiled = changed.iter().flat_map(|&var| &self.readers[var]).copied();
        let mut kills = set(spoiled.filter(|fact| generates.binary_search(fact).is_err()));
        // An expression that only dead code computes is not listed in code that runs.
        if tables.is_reachable[block.index()] {
            kills.retain(|&fact| self.is_ever_computed[fact as usize]);
        }
        Transfer { generates, kills }
    }
}

/// All that pointers reach counts as one more variable.
fn memory(proc: &Proc) -> Var {
    Var::new(proc.vars.len())
}

/// Whether a statement applies an operator, or reads or locates a cell.
fn is_expression(stmt: &Stmt) -> bool {
    match stmt.op {
        Op::Copy | Op::Convert => false,
        Op::Load => stmt.auto.is_none(),
        Op::Addr => stmt.args.len() > 1,
        op => op.is_operator(),
    }
}

/// What an expression's value depends on. Only a load looks inside an array, whose address never changes.
fn inputs(proc: &Proc, stmt: &Stmt) -> impl Iterator<Item = Var> {
    let loads = stmt.op == Op::Load;
    let named = stmt
        .uses()
        .filter(move |&var| loads || proc.vars[var].kind != Kind::Array);
    let reads_memory = loads && goes_through_pointer(proc, stmt);
    named.chain(reads_memory.then_some(memory(proc)))
}
