//! Available expressions: those that every path here has computed, with no later change to what they read.
//!
//! ```text
//! IN[B] = ∩ OUT[P] over the predecessors P        OUT[B] = gen[B] ∪ (IN[B] − kill[B])
//! ```
//!
//! Expressions are the same only if they are written the same: `a + b` is not `b + a`.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Lists;
use tac_ir::{EntityRef, Fault, Kind, Op, Proc, Stmt, Var};

use super::solver::{Direction, Meet, Problem, Transfer, set};
use super::{Fact, Tables};
use crate::escapes::is_pointer;

pub(super) fn problem(tables: &Tables) -> Result<(Vec<Fact>, Problem), Fault> {
    let Tables {
        proc, cfg, budget, ..
    } = tables;
    budget.begin("available expressions", proc);
    let (mut numbers, mut expressions) = (FxHashMap::default(), Vec::new());
    let mut computed = vec![None; proc.code.len()];
    for (at, stmt) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| is_expression(stmt))
    {
        computed[at] = Some(
            *numbers
                .entry((stmt.op, stmt.ty.is_float(), &stmt.args))
                .or_insert_with(|| {
                    expressions.push(stmt);
                    expressions.len() as u32 - 1
                }),
        );
    }

    let mut is_ever_computed = vec![false; expressions.len()];
    for (at, &fact) in computed.iter().enumerate() {
        if let Some(fact) = fact {
            is_ever_computed[fact as usize] |= tables.runs(at);
        }
    }

    // What pointers reach counts as one more variable.
    let memory = Var::new(proc.vars.len());
    let reads = expressions.iter().zip(0u32..);
    let reads: Vec<_> = reads
        .flat_map(|(stmt, fact)| inputs(proc, stmt, memory).map(move |var| (var, fact)))
        .collect();
    let readers = Lists::new(proc.vars.len() + 1, reads.iter().copied());

    let meet = Meet::Intersection(expressions.len() as u32);
    let problem = Problem::new(
        (Direction::Forward, meet),
        Vec::new(),
        cfg,
        budget,
        |block| {
            let (mut generated, mut changed) = (Vec::new(), FxHashSet::default());
            for at in cfg.range(block).rev() {
                let access = &tables.accesses[at];
                changed.extend(
                    access
                        .writes()
                        .chain(access.writes_memory.then_some(memory)),
                );
                let lasts = |_: &u32| {
                    !inputs(proc, &proc.code[at], memory).any(|var| changed.contains(&var))
                };
                generated.extend(computed[at].filter(lasts));
            }
            let generates = set(generated);
            let spoiled = changed.iter().flat_map(|&var| &readers[var]).copied();
            let mut kills = set(spoiled.filter(|fact| generates.binary_search(fact).is_err()));
            if tables.is_reachable[block.index()] {
                kills.retain(|&fact| is_ever_computed[fact as usize]);
            }
            Transfer { generates, kills }
        },
    )?;
    let text = |stmt: &&Stmt| Fact::Text(tables.show.expression(stmt).to_string().into());
    Ok((expressions.iter().map(text).collect(), problem))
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
fn inputs(proc: &Proc, stmt: &Stmt, memory: Var) -> impl Iterator<Item = Var> {
    let loads = stmt.op == Op::Load;
    let named = stmt
        .uses()
        .filter(move |&var| loads || proc.vars[var].kind != Kind::Array);
    named.chain((loads && is_pointer(proc, stmt.args[0])).then_some(memory))
}
