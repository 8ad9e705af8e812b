//! Tail recursion: a procedure that ends by calling itself can jump to its own start.
//!
//! ```text
//! proc f(n) {                    proc f(n) {
//!                                    t3 = 1
//!     if n == 0 goto L1          L2: if n == 0 goto L1
//!     t1 = n - 1                     t1 = n - 1
//!     t2 = f(t1)           =>        t3 = t3 * n
//!     r = n * t2                     n = t1
//!     return r                       goto L2
//! L1: return 1                   L1: t4 = t3 * 1
//! }                                  return t4
//! ```
//!
//! Sums and products that wait for the call are done before it instead, in *accumulators*: the procedure's result is
//! `offset + scale * r`, where `r` is what the last round returns. That regroups them, so floats need `--fast-math`.

use tac_blocks::leaders;
use tac_flow::Facts;
use tac_ir::{Actual, Edits, Kind, Label, Mode, Op, Operand, Scope, Stmt, Type, Value, Var};

use super::inline::unset_locals;
use crate::settings::{Goal, Settings};
use crate::words;

/// How many statements may lie between a call and the return.
const LONGEST_TAIL: usize = 16;

/// What follows a call of a procedure to itself.
#[derive(Default)]
struct Tail {
    at: usize,
    /// The statements that have nothing to do with the call, and can run before it.
    independent: Vec<Stmt>,
    /// What is done to its result, in order: `+`, `-` or `*`, and the other operand.
    steps: Vec<(Op, Operand)>,
}

#[derive(Clone, Copy)]
struct Accumulators {
    ty: Type,
    offset: Option<Var>,
    scale: Option<Var>,
}

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let proc = facts.proc;
    let is_reached = |at| facts.dominators().is_reachable(facts.cfg().block_of(at));
    let calls: Vec<_> = (0..proc.code.len())
        .filter(|&at| proc.code[at].callee() == Some(&proc.name) && is_reached(at))
        .collect();
    if calls.is_empty() {
        return;
    }
    let (lends, always) = (lent_variable(facts), only_result(facts));
    let mut tails = Vec::new();
    for &at in &calls {
        match obstacle(facts, at, lends).map_or_else(|| tail(facts, at, always), Err) {
            Ok(tail) => tails.push(tail),
            Err(reason) => edits.held_back(at, || reason),
        }
    }
    // Each call that stays would have to start the accumulators and finish them, which costs what the jump saves.
    if settings.goal == Goal::Size || (settings.goal != Goal::Named && tails.len() < calls.len()) {
        tails.retain(|tail| tail.steps.is_empty());
    }
    if !tails.is_empty() {
        make_loop(facts, &tails, edits);
    }
}

/// A variable of the procedure's own whose address is taken. Each call has its own, so the rounds cannot share one.
fn lent_variable(facts: &Facts) -> Option<Var> {
    let proc = facts.proc;
    let is_own = |var: Var| {
        matches!(
            proc.vars[var].scope,
            Scope::Local | Scope::Param(Mode::Value)
        )
    };
    let mentioned = proc
        .vars
        .iter()
        .zip(proc.mentioned_vars())
        .filter_map(|(var, is_mentioned)| is_mentioned.then_some(var));
    { mentioned }.find(|&var| {
        is_own(var) && (proc.vars[var].kind == Kind::Array || facts.escapes().in_memory(var))
    })
}

fn obstacle(facts: &Facts, at: usize, lends: Option<Var>) -> Option<String> {
    let (proc, call) = (facts.proc, &facts.proc.code[at]);
    if let Some(var) = lends {
        return Some(format!(
            "each call needs a {} of its own in memory",
            words::operand(facts, var)
        ));
    }
    let is_rebound = |&(actual, &formal): &(Actual, &Var)| match actual {
        _ if proc.vars[formal].scope != Scope::Param(Mode::Value) => {
            actual != Actual::Variable(formal)
        }
        _ => false,
    };
    if let Some((_, &formal)) = call.actuals().zip(&proc.params).find(is_rebound) {
        return Some(format!(
            "a jump cannot bind {} to another location",
            words::operand(facts, formal)
        ));
    }
    let by_name = |actual| matches!(actual, Actual::Value(Operand::Var(var)) if proc.vars[var].scope == Scope::Param(Mode::Name));
    call.actuals()
        .any(by_name)
        .then(|| "an argument runs code that was passed by name".into())
}

/// What every `return` gives, if that is always the same constant, or always nothing.
fn only_result(facts: &Facts) -> Option<Option<Operand>> {
    let (proc, cfg) = (facts.proc, facts.cfg());
    let ends = cfg
        .preds(cfg.exit())
        .iter()
        .filter_map(|&block| proc.code[cfg.range(block)].last());
    let mut results = ends
        .filter(|last| last.op != Op::Halt)
        .map(|last| last.args.first().copied().filter(|_| last.op == Op::Return));
    let first = results.next()?;
    (first.and_then(Operand::var).is_none() && results.all(|other| other == first)).then_some(first)
}

/// Follows a call to the return, or says what keeps it from being a tail call.
fn tail(facts: &Facts, at: usize, always: Option<Option<Operand>>) -> Result<Tail, String> {
    let (proc, ty) = (facts.proc, facts.proc.result.unwrap_or_default());
    let waits = |next: usize| format!("{} has to wait for it", words::line(facts, next));
    let is_private = |var: Var| facts.escapes().is_private(var);
    let mut tail = Tail {
        at,
        ..Tail::default()
    };
    // The variables that depend on the call's result. The last has the result so far.
    let mut results: Vec<Var> = proc.code[at].dest.into_iter().collect();
    if results
        .iter()
        .any(|&dest| !is_private(dest) || proc.vars[dest].ty != ty)
    {
        return Err("its result has to be stored".into());
    }
    let mut next = at + 1;
    for _ in 0..LONGEST_TAIL {
        let result = results.last().copied().map(Operand::Var);
        let stmt = match proc.code.get(next) {
            Some(stmt) if stmt.op != Op::Return => stmt,
            _ if always.is_some() => {
                return Ok(Tail {
                    at,
                    ..Tail::default()
                });
            }
            Some(stmt) if result.is_some() && stmt.args.first().copied() == result => {
                return Ok(tail);
            }
            _ => break,
        };
        if let (Op::Jump, Some(target)) = (stmt.op, stmt.target) {
            next = proc.labels.position(target).unwrap_or(proc.code.len());
            continue;
        }
        let is_movable =
            stmt.op.is_operator() && !facts.may_fail(next) && stmt.vars().all(is_private);
        let dest = stmt
            .dest
            .filter(|_| is_movable)
            .ok_or_else(|| waits(next))?;
        if stmt.uses().any(|var| results.contains(&var)) {
            let is_other =
                |operand: Operand| operand.var().is_none_or(|var| !results.contains(&var));
            let steps = steps(stmt, result, is_other)
                .filter(|_| proc.vars[dest].ty == ty && !proc.converts_result(stmt));
            tail.steps.extend(steps.ok_or_else(|| waits(next))?);
            let regroups = ty == Type::INT || (ty.is_float() && facts.header.assume.fast_math);
            if !tail.steps.is_empty() && !regroups {
                return Err(if ty.is_float() {
                    "an accumulator regroups floats, which needs --fast-math".into()
                } else {
                    waits(next)
                });
            }
            results.push(dest);
        } else if results.contains(&dest)
            || tail
                .steps
                .iter()
                .any(|&(_, operand)| operand == dest.into())
        {
            break;
        } else {
            tail.independent.push(stmt.clone());
        }
        next += 1;
    }
    Err(if next < proc.code.len() {
        waits(next)
    } else {
        "its result is not the procedure's".into()
    })
}

/// What a statement does to the result so far, if it is a copy, a sum, a difference or a product.
fn steps(
    stmt: &Stmt,
    result: Option<Operand>,
    is_other: impl Fn(Operand) -> bool,
) -> Option<Vec<(Op, Operand)>> {
    let minus_one = if stmt.ty.is_float() {
        (-1.0).into()
    } else {
        Operand::Int(-1)
    };
    Some(match (stmt.op, &stmt.args[..]) {
        (Op::Copy, &[r]) if Some(r) == result => vec![],
        (Op::Neg, &[r]) if Some(r) == result => vec![(Op::Mul, minus_one)],
        (Op::Add | Op::Sub | Op::Mul, &[r, x]) | (Op::Add | Op::Mul, &[x, r])
            if Some(r) == result && is_other(x) =>
        {
            vec![(stmt.op, x)]
        }
        (Op::Sub, &[x, r]) if Some(r) == result && is_other(x) => {
            vec![(Op::Mul, minus_one), (Op::Add, x)]
        }
        _ => return None,
    })
}

fn make_loop(facts: &Facts, tails: &[Tail], edits: &mut Edits) {
    let (proc, ty) = (facts.proc, facts.proc.result.unwrap_or_default());
    let mut accumulator = |is_product: bool| {
        let is_needed = tails
            .iter()
            .flat_map(|tail| &tail.steps)
            .any(|&(op, _)| (op == Op::Mul) == is_product);
        is_needed.then(|| edits.temporary(ty))
    };
    let accumulators = Accumulators {
        ty,
        offset: accumulator(false),
        scale: accumulator(true),
    };
    let (start, unset, leaders) = (
        edits.label_at(0),
        unset_locals(facts.header, proc),
        leaders(proc),
    );
    let mut is_gone = vec![false; proc.code.len()];
    for tail in tails {
        let code = next_round(facts, tail, accumulators, &unset, start, edits);
        let mut change = edits.change(tail.at, || match tail.steps.is_empty() {
            true => "nothing is left to do after this call, so it can be a jump".into(),
            false => {
                "what is left to do after this call goes into an accumulator, so it can be a jump"
                    .into()
            }
        });
        code.into_iter()
            .for_each(|stmt| _ = change.insert_before(tail.at, stmt));
        for at in (tail.at..proc.code.len()).take_while(|&at| at == tail.at || !leaders[at].leads())
        {
            change.delete(at);
            is_gone[at] = true;
        }
    }
    if accumulators.offset.or(accumulators.scale).is_some() {
        start_and_finish(facts, accumulators, &is_gone, edits);
    }
}

/// What takes the place of a tail call.
fn next_round(
    facts: &Facts,
    tail: &Tail,
    accumulators: Accumulators,
    unset: &[Var],
    start: Label,
    edits: &mut Edits,
) -> Vec<Stmt> {
    let (proc, mut code) = (facts.proc, Vec::new());
    let values = proc.code[tail.at].actuals().map(|actual| {
        if let Actual::Value(value) = actual {
            Some(value)
        } else {
            None
        }
    });
    let mut moves: Vec<_> = proc
        .params
        .iter()
        .zip(values)
        .filter_map(|(&formal, value)| Some((formal, value?)))
        .collect();
    let mut changed: Vec<_> = tail
        .independent
        .iter()
        .filter_map(|stmt| stmt.dest)
        .collect();
    moves.retain(|&(formal, value)| value != formal.into() || changed.contains(&formal));
    // The formals take their new values all at once, so one that is about to change is saved first.
    for (formal, value) in &mut moves {
        if let Some(source) = value.var().filter(|source| changed.contains(source)) {
            let saved = edits.temporary(proc.vars[source].ty);
            code.push(Stmt::copy(saved, source));
            *value = saved.into();
        }
        changed.push(*formal);
    }
    code.extend_from_slice(&tail.independent);
    for &(op, operand) in tail.steps.iter().rev() {
        match (op, accumulators.offset, accumulators.scale) {
            (Op::Mul, _, Some(scale)) => code.push(Stmt::binary(scale, scale, op, operand)),
            (_, Some(offset), Some(scale)) => {
                let term = edits.temporary(accumulators.ty);
                code.extend([
                    Stmt::binary(term, scale, Op::Mul, operand),
                    Stmt::binary(offset, offset, op, term),
                ]);
            }
            (_, offset, _) => {
                code.extend(offset.map(|offset| Stmt::binary(offset, offset, op, operand)))
            }
        }
    }
    code.extend(
        moves
            .into_iter()
            .map(|(formal, value)| Stmt::copy(formal, value)),
    );
    code.extend(
        unset
            .iter()
            .map(|&var| Stmt::copy(var, number(0, proc.vars[var].ty))),
    );
    code.push(Stmt::jump(start));
    code
}

/// Sets the accumulators above the loop, and applies them to whatever is returned.
fn start_and_finish(
    facts: &Facts,
    Accumulators { ty, offset, scale }: Accumulators,
    is_gone: &[bool],
    edits: &mut Edits,
) {
    let (proc, cfg) = (facts.proc, facts.cfg());
    let result = edits.temporary(ty);
    let finish = |given: Option<Operand>| {
        let (mut value, mut code) = (given.unwrap_or(number(0, ty)), Vec::new());
        if proc.type_of(value) != ty {
            code.push(Stmt::copy(
                result,
                std::mem::replace(&mut value, result.into()),
            ));
        }
        for (accumulator, op) in [scale.zip(Some(Op::Mul)), offset.zip(Some(Op::Add))]
            .into_iter()
            .flatten()
        {
            code.push(Stmt::binary(
                result,
                accumulator,
                op,
                std::mem::replace(&mut value, result.into()),
            ));
        }
        code.into_iter()
            .chain([Stmt::new(Op::Return, None, [value])])
    };
    let mut change = edits.change(0, || {
        "the accumulators start empty, and each return applies them".into()
    });
    for (accumulator, neutral) in [offset.zip(Some(0)), scale.zip(Some(1))]
        .into_iter()
        .flatten()
    {
        change.insert_above(0, Stmt::copy(accumulator, number(neutral, ty)));
    }
    for (at, stmt) in proc
        .code
        .iter()
        .enumerate()
        .filter(|&(at, stmt)| stmt.op == Op::Return && !is_gone[at])
    {
        finish(stmt.args.first().copied()).fold(change.delete(at), |change, stmt| {
            change.insert_before(at, stmt)
        });
    }
    let mut ends = cfg
        .preds(cfg.exit())
        .iter()
        .filter_map(|&block| cfg.range(block).next_back());
    if ends.any(|last| !is_gone[last] && !matches!(proc.code[last].op, Op::Return | Op::Halt)) {
        finish(None).for_each(|stmt| _ = change.insert_before(proc.code.len(), stmt));
    }
}

fn number(value: i64, ty: Type) -> Operand {
    Value::Int(value).constant(ty).unwrap_or(value.into())
}
