//! Turns constant operands into variables, with as few `const` instructions run as can be foreseen.
//!
//! In this order: a variable that holds the value already is used; `x - 1` becomes `x + -1`, `x < 2` becomes `x <= 1`,
//! or `p + 5` a step from `p + 4`, if that constant is needed anyway; a function that runs often gets its constants as
//! arguments, so that they leave a recursion as they leave a loop; and the rest are set where `placement` says.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_flow::CallGraph;
use tac_ir::{
    Actual, Edits, EntityRef, Header, Mode, Name, Op, Operand, Proc, Program, Scope, Stmt, Var,
    VarInfo,
};

use super::placement::Placer;

/// The most constants that a function is given as arguments.
const MOST_PASSED: usize = 16;
/// How many times a recursive function is taken to run, for each call from outside.
const RECURSIONS: f64 = 16.0;

/// For each constant, the positions of the statements that have it as an operand.
type Uses = BTreeMap<Operand, Vec<usize>>;

/// Leaves constants only in `x = constant`. Functions gain parameters only if `may_pass` allows it.
pub(super) fn materialize(program: &mut Program, may_pass: bool) {
    let calls = CallGraph::new(program);
    let placers: Vec<_> = program.procs.iter().map(Placer::new).collect();
    let runs = expected_runs(program, &calls, &placers);
    let mut passed: Vec<Vec<Operand>> = vec![Vec::new(); program.procs.len()];
    for group in calls.bottom_up() {
        let mut savings: BTreeMap<Operand, f64> = BTreeMap::new();
        for &id in group {
            let (proc, placer) = (&mut program.procs[id], &placers[id]);
            add_arguments(proc, |callee| {
                calls.find(callee).map_or(&[], |callee| &passed[callee])
            });
            reuse_variables(proc, placer);
            share_constants(proc, placer);
            for (constant, uses) in uses(proc) {
                *savings.entry(constant).or_default() += cost(placer, &uses) * runs[id];
            }
        }
        let mut worthwhile: Vec<_> = savings
            .into_iter()
            .filter(|&(_, saving)| saving >= 2.0)
            .collect();
        worthwhile.sort_by(|one, other| other.1.total_cmp(&one.1));
        let is_free = may_pass && group.iter().all(|&id| !program.procs[id].is_main());
        let constants: Vec<_> = worthwhile
            .into_iter()
            .take(if is_free { MOST_PASSED } else { 0 })
            .map(|(constant, _)| constant)
            .collect();
        for &id in group {
            let in_group = |callee: &str| {
                calls
                    .find(callee)
                    .is_some_and(|callee| calls.same_group(id, callee))
            };
            add_arguments(&mut program.procs[id], |callee| {
                if in_group(callee) { &constants } else { &[] }
            });
            set_constants(
                &program.header,
                &mut program.procs[id],
                &placers[id],
                &constants,
            );
            passed[id] = constants.clone();
        }
    }
}

/// How often each function is expected to run in a run of main. Those of a library, whose callers are unknown, get 0.
fn expected_runs(program: &Program, calls: &CallGraph, placers: &[Placer]) -> Vec<f64> {
    let mut runs: Vec<f64> = program
        .procs
        .iter()
        .map(|proc| f64::from(proc.is_main()))
        .collect();
    for group in calls.bottom_up().iter().rev() {
        let entries: f64 = group.iter().map(|&id| runs[id]).sum();
        for &id in group {
            runs[id] = (entries
                * if calls.is_recursive(id) {
                    RECURSIONS
                } else {
                    1.0
                })
            .min(1e12);
            for (at, stmt) in program.procs[id].code.iter().enumerate() {
                let callee = stmt.callee().and_then(|name| calls.find(name));
                if let Some(callee) = callee.filter(|&callee| !calls.same_group(id, callee)) {
                    runs[callee] +=
                        runs[id] * placers[id].frequencies.of(placers[id].cfg.block_of(at));
                }
            }
        }
    }
    runs
}

fn add_arguments<'a>(proc: &mut Proc, extra: impl Fn(&str) -> &'a [Operand]) {
    for stmt in &mut proc.code {
        if let Some(callee) = stmt.callee().filter(|callee| !extra(callee).is_empty()) {
            let args = stmt
                .args
                .iter()
                .chain(extra(callee))
                .copied()
                .map(Actual::Value);
            *stmt = Stmt::call(stmt.dest, callee.clone(), args).at_line(stmt.line);
        }
    }
}

/// The operands that need a variable. `x = constant` is a `const` itself.
fn immediates(stmt: &Stmt) -> impl Iterator<Item = Operand> {
    stmt.args
        .iter()
        .copied()
        .filter(|arg| arg.var().is_none() && stmt.op != Op::Copy)
}

fn uses(proc: &Proc) -> Uses {
    let mut uses = Uses::new();
    for (at, stmt) in proc.code.iter().enumerate() {
        immediates(stmt).for_each(|constant| uses.entry(constant).or_default().push(at));
    }
    uses
}

fn cost(placer: &Placer, uses: &[usize]) -> f64 {
    placer
        .place(uses.iter().map(|&at| placer.cfg.block_of(at)))
        .cost
}

/// After `i = 0`, `i` serves as the constant 0 until it changes or another path joins.
fn reuse_variables(proc: &mut Proc, placer: &Placer) {
    const REMEMBERED: usize = 16;
    let mut at_end: Vec<Vec<(Operand, Var)>> = vec![Vec::new(); placer.cfg.size()];
    for &block in placer.dominators.reverse_postorder() {
        let mut holders = match placer.cfg.preds(block) {
            [pred] => at_end[pred.index()].clone(),
            _ => Vec::new(),
        };
        for stmt in &mut proc.code[placer.cfg.range(block)] {
            let is_const = stmt.op == Op::Copy && stmt.args[0].var().is_none();
            for arg in stmt.args.iter_mut().filter(|_| !is_const) {
                *arg = holders
                    .iter()
                    .find(|(constant, _)| constant == arg)
                    .map_or(*arg, |&(_, var)| var.into());
            }
            holders.retain(|&(_, var)| Some(var) != stmt.dest);
            holders.extend(
                stmt.dest
                    .filter(|_| is_const)
                    .map(|dest| (stmt.args[0], dest)),
            );
            holders.drain(..holders.len().saturating_sub(REMEMBERED));
        }
        at_end[block.index()] = holders;
    }
}

/// The same computation with another constant, and that constant.
fn alternative(proc: &Proc, stmt: &Stmt) -> Option<(Stmt, Operand)> {
    let (x, op, c) = match stmt.args[..] {
        [x @ Operand::Var(_), Operand::Int(c)] => (x, stmt.op, c),
        [Operand::Int(0), x @ Operand::Var(_)] if stmt.op == Op::Sub => (x, Op::Mul, 0),
        [Operand::Int(c), x @ Operand::Var(_)] => (x, stmt.op.mirror()?, c),
        _ => return None,
    };
    let (op, c) = match op {
        Op::Add if proc.type_of(x).pointee().is_none() => (Op::Sub, c.wrapping_neg()),
        Op::Sub => (Op::Add, c.wrapping_neg()),
        Op::Mul if stmt.op == Op::Sub => (Op::Mul, -1),
        Op::Mul if c == -1 => return Some((Stmt::binary(stmt.dest?, 0, Op::Sub, x), 0.into())),
        Op::Lt => (Op::Le, c.checked_sub(1)?),
        Op::Le => (Op::Lt, c.checked_add(1)?),
        Op::Gt => (Op::Ge, c.checked_add(1)?),
        Op::Ge => (Op::Gt, c.checked_sub(1)?),
        _ => return None,
    };
    Some((Stmt::binary(stmt.dest?, x, op, c), c.into()))
}

/// For each `y = p + c` that follows an `x = p + d` in its block, the same as `y = x + (c - d)`, and that constant.
fn steps(proc: &Proc, placer: &Placer) -> FxHashMap<usize, (Stmt, Operand)> {
    let (mut steps, mut assigned_at) = (FxHashMap::default(), vec![None; proc.vars.len()]);
    let mut last_sum: Vec<Option<(usize, Var, i64)>> = vec![None; proc.vars.len()];
    for (at, stmt) in proc.code.iter().enumerate() {
        let Some(dest) = stmt.dest else { continue };
        if let (Op::Add, &[Operand::Var(base), Operand::Int(offset)]) = (stmt.op, &stmt.args[..]) {
            let is_intact = |&(from, sum, _): &(usize, Var, i64)| {
                placer.cfg.block_of(from) == placer.cfg.block_of(at)
                    && assigned_at[sum.index()] == Some(from)
                    && assigned_at[base.index()] < Some(from)
            };
            if let Some((_, sum, earlier)) = last_sum[base.index()]
                .replace((at, dest, offset))
                .filter(is_intact)
            {
                let step = offset.wrapping_sub(earlier);
                steps.insert(at, (Stmt::binary(dest, sum, Op::Add, step), step.into()));
            }
        }
        assigned_at[dest.index()] = Some(at);
    }
    steps
}

/// Moves the uses of a constant over to others that the procedure needs anyway, where that costs less in all.
fn share_constants(proc: &mut Proc, placer: &Placer) {
    let (mut uses, steps) = (uses(proc), steps(proc, placer));
    // Large constants go first, as 0 and 1 are the likeliest to stay.
    let mut constants: Vec<_> = uses.keys().filter_map(|constant| constant.int()).collect();
    constants.sort_by_key(|&constant| (std::cmp::Reverse(constant.unsigned_abs()), constant));
    for constant in constants.into_iter().map(Operand::Int) {
        let (mut after, mut rewrites) = (Uses::from([(constant, Vec::new())]), Vec::new());
        for &at in &uses[&constant] {
            let is_needed = |other: &Operand| {
                *other != constant && uses.get(other).is_some_and(|uses| !uses.is_empty())
            };
            let alternative = [steps.get(&at).cloned(), alternative(proc, &proc.code[at])]
                .into_iter()
                .flatten()
                .find(|(_, other)| is_needed(other));
            let user = alternative.as_ref().map_or(constant, |(_, other)| *other);
            after
                .entry(user)
                .or_insert_with(|| uses[&user].clone())
                .push(at);
            rewrites.extend(alternative.map(|(stmt, _)| (at, stmt)));
        }
        let change = |(constant, after): (&Operand, &Vec<usize>)| {
            cost(placer, after) - cost(placer, &uses[constant])
        };
        if !rewrites.is_empty() && after.iter().map(change).sum::<f64>() < -1e-9 {
            rewrites
                .into_iter()
                .for_each(|(at, stmt)| proc.code[at] = stmt);
            uses.extend(after);
        }
    }
}

/// Names every constant, and sets those that do not come as parameters.
fn set_constants(header: &Header, proc: &mut Proc, placer: &Placer, params: &[Operand]) {
    let (uses, mut edits) = (uses(proc), Edits::new(header, proc, false));
    let (mut vars, mut sites) = (FxHashMap::default(), Vec::new());
    for (&constant, uses) in &uses {
        let scope = if params.contains(&constant) {
            Scope::Param(Mode::Value)
        } else {
            Scope::Local
        };
        let var = edits.declare(
            name(constant, &edits),
            VarInfo {
                ty: proc.type_of(constant),
                scope,
                ..VarInfo::default()
            },
        );
        vars.insert(constant, var);
        for block in placer
            .place(
                uses.iter()
                    .filter(|_| scope == Scope::Local)
                    .map(|&at| placer.cfg.block_of(at)),
            )
            .blocks
        {
            // As late as may be: before the first use in the block, or else before the block ends.
            let range = placer.cfg.range(block);
            let first_use = uses
                .get(uses.partition_point(|&at| at < range.start))
                .filter(|at| range.contains(at));
            let last = range
                .clone()
                .next_back()
                .filter(|&last| proc.code[last].op.ends_block());
            sites.push((
                block,
                first_use.copied().or(last),
                Stmt::copy(var, constant),
            ));
        }
    }
    let preheaders = insert_constants(&mut edits, proc, placer, sites);
    for (at, old) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| stmt.target.is_some() || immediates(stmt).next().is_some())
    {
        let mut stmt = old.clone();
        stmt.args
            .iter_mut()
            .for_each(|arg| *arg = vars.get(arg).map_or(*arg, |&var| var.into()));
        for label in stmt.target.iter_mut().chain(&mut stmt.otherwise) {
            let header = placer.cfg.target(proc, *label);
            let enters = !placer.dominators.dominates(header, placer.cfg.block_of(at));
            *label = preheaders
                .get(&header)
                .filter(|_| enters)
                .copied()
                .unwrap_or(*label);
        }
        edits.change(at, String::new).replace(at, stmt);
    }
    edits.finish().apply(header, proc);
    proc.params
        .extend(params.iter().map(|constant| vars[constant]));
}

/// Inserts each `const` in its block, before a position or else at the end. Gives the labels of the new preheaders.
fn insert_constants(
    edits: &mut Edits,
    proc: &Proc,
    placer: &Placer,
    mut sites: Vec<(Block, Option<usize>, Stmt)>,
) -> FxHashMap<Block, tac_ir::Label> {
    let mut preheaders = FxHashMap::default();
    sites.sort_by_key(|&(block, ..)| block);
    for (block, before, stmt) in sites {
        let range = placer.cfg.range(block);
        let is_jumped_to = |&pred: &Block| {
            !placer.dominators.dominates(block, pred)
                && proc.code[placer.cfg.range(pred)]
                    .last()
                    .is_some_and(|last| last.target.is_some())
        };
        if placer.has_preheader(block)
            && !preheaders.contains_key(&block)
            && placer.cfg.preds(block).iter().any(is_jumped_to)
        {
            let label = edits.label();
            preheaders.insert(block, label);
            edits
                .change(range.start, String::new)
                .insert_above(range.start, label);
        }
        let mut change = edits.change(range.start, String::new);
        match before {
            _ if placer.has_preheader(block) => change.insert_above(range.start, stmt),
            Some(at) => change.insert_before(at, stmt),
            None => change.insert_above(range.end, stmt),
        };
    }
    preheaders
}

/// `c1`, `c.m1`, `c0.5` or `c.true`.
fn name(constant: Operand, edits: &Edits) -> Name {
    let value = match constant {
        Operand::Int(value) => value.to_string(),
        Operand::Float(value) => format!("{:?}", value.get()),
        Operand::Bool(value) => format!(".{value}"),
        Operand::Char(value) => format!(".u{:x}", u32::from(value)),
        Operand::Var(_) | Operand::Text(_) => String::new(),
    };
    let mut name = format!("c{}", value.replace('-', ".m"));
    while edits.is_taken(&name) {
        name.insert(0, '_');
    }
    name.into()
}
