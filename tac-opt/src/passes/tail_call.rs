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

mod tails;

use tac_blocks::leaders;
use tac_flow::Facts;
use tac_ir::{Actual, Edits, Op, Operand, Proc, Stmt, Type, Value, Var};
use tails::{Tail, TailFinder};

use crate::settings::{Goal, Settings};
use crate::variables::unset_locals;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let calls = recursive_calls(facts);
    if calls.is_empty() {
        return;
    }
    let finder = TailFinder::new(facts);
    let mut tails = Vec::new();
    for &at in &calls {
        match finder.tail(at) {
            Ok(tail) => tails.push(tail),
            Err(reason) => edits.held_back(at, || reason),
        }
    }
    let accumulators_pay = match settings.goal {
        Goal::Named => true,
        Goal::Size => false,
        // Each call that stays would have to start the accumulators and finish them, which costs what the jump saves.
        Goal::Balanced | Goal::Speed => tails.len() == calls.len(),
    };
    if !accumulators_pay {
        tails.retain(|tail| tail.operations.is_empty());
    }
    if !tails.is_empty() {
        make_loop(facts, &tails, edits);
    }
}

/// The positions of a procedure's reachable calls to itself.
fn recursive_calls(facts: &Facts) -> Vec<usize> {
    let proc = facts.proc;
    (0..proc.code.len())
        .filter(|&at| proc.code[at].callee() == Some(&proc.name))
        .filter(|&at| facts.dominators().is_reachable(facts.cfg().block_of(at)))
        .collect()
}

/// Replaces each tail call by code that sets up the next round, and jumps to the start.
fn make_loop(facts: &Facts, tails: &[Tail], edits: &mut Edits) {
    let proc = facts.proc;
    let accumulators = Accumulators::new(proc, tails, edits);
    let start = edits.label_at(0);
    let unset = unset_locals(facts.header, proc);
    let leaders = leaders(proc);
    let mut is_deleted = vec![false; proc.code.len()];
    for tail in tails {
        let mut code = next_round(proc, tail, &accumulators, edits);
        // A call would have found these locals at 0.
        for &var in &unset {
            code.push(Stmt::copy(var, number(0, proc.vars[var].ty)));
        }
        code.push(Stmt::jump(start));

        let mut change = edits.change(tail.at, || reason(tail).into());
        for stmt in code {
            change.insert_before(tail.at, stmt);
        }
        // The call goes with the rest of its block. Other paths may still need the blocks after that.
        let next_leader = (tail.at + 1..proc.code.len()).find(|&at| leaders[at].leads());
        let rest_of_block = tail.at..next_leader.unwrap_or(proc.code.len());
        is_deleted[rest_of_block.clone()].fill(true);
        for at in rest_of_block {
            change.delete(at);
        }
    }
    if accumulators.offset.is_some() || accumulators.scale.is_some() {
        start_and_finish(facts, &accumulators, &is_deleted, edits);
    }
}

fn reason(tail: &Tail) -> &'static str {
    if tail.operations.is_empty() {
        "nothing is left to do after this call, so it can be a jump"
    } else {
        "what is left to do after this call goes into an accumulator, so it can be a jump"
    }
}

/// Does a tail's work, and gives the formals the call's arguments.
fn next_round(
    proc: &Proc,
    tail: &Tail,
    accumulators: &Accumulators,
    edits: &mut Edits,
) -> Vec<Stmt> {
    let mut code = Vec::new();
    let mut assignments = Vec::new();
    let mut overwritten: Vec<_> = tail
        .independent
        .iter()
        .filter_map(|stmt| stmt.dest)
        .collect();
    for (&formal, actual) in proc.params.iter().zip(proc.code[tail.at].actuals()) {
        let Actual::Value(mut value) = actual else {
            continue;
        };
        if value == formal.into() && !overwritten.contains(&formal) {
            continue;
        }
        // The formals take their new values all at once: for `f(b, a)`, `a` is saved before `a = b`.
        if let Some(source) = value.var()
            && overwritten.contains(&source)
        {
            let saved = edits.temporary(proc.vars[source].ty);
            code.push(Stmt::copy(saved, source));
            value = saved.into();
        }
        assignments.push(Stmt::copy(formal, value));
        overwritten.push(formal);
    }
    code.extend_from_slice(&tail.independent);
    // The last operation is the outermost, and so the first that the accumulators take in.
    for &(op, operand) in tail.operations.iter().rev() {
        accumulators.take_in(op, operand, &mut code, edits);
    }
    code.extend(assignments);
    code
}

/// The variables of `offset + scale * r`. One that no tail needs is left out.
struct Accumulators {
    ty: Type,
    offset: Option<Var>,
    scale: Option<Var>,
}

impl Accumulators {
    fn new(proc: &Proc, tails: &[Tail], edits: &mut Edits) -> Self {
        let ty = proc.result.unwrap_or_default();
        let operations = || tails.iter().flat_map(|tail| &tail.operations);
        let has_sums = operations().any(|&(op, _)| op != Op::Mul);
        let has_products = operations().any(|&(op, _)| op == Op::Mul);
        Self {
            ty,
            offset: has_sums.then(|| edits.temporary(ty)),
            scale: has_products.then(|| edits.temporary(ty)),
        }
    }

    /// Adds the code that accounts for `r op operand` in the place of `r`.
    fn take_in(&self, op: Op, mut operand: Operand, code: &mut Vec<Stmt>, edits: &mut Edits) {
        if op == Op::Mul {
            let scale = self.scale.expect("a product has a scale");
            code.push(Stmt::binary(scale, scale, op, operand));
            return;
        }
        if let Some(scale) = self.scale {
            let term = edits.temporary(self.ty);
            code.push(Stmt::binary(term, scale, Op::Mul, operand));
            operand = term.into();
        }
        let offset = self.offset.expect("a sum has an offset");
        code.push(Stmt::binary(offset, offset, op, operand));
    }

    /// The code for `return offset + scale * value`, which works in `result`.
    fn returning(&self, proc: &Proc, mut value: Operand, result: Var) -> Vec<Stmt> {
        let mut code = Vec::new();
        if proc.type_of(value) != self.ty {
            code.push(Stmt::copy(result, value));
            value = result.into();
        }
        if let Some(scale) = self.scale {
            code.push(Stmt::binary(result, scale, Op::Mul, value));
            value = result.into();
        }
        if let Some(offset) = self.offset {
            code.push(Stmt::binary(result, offset, Op::Add, value));
            value = result.into();
        }
        code.push(Stmt::new(Op::Return, None, [value]));
        code
    }
}

/// Sets the accumulators above the loop, and applies them to whatever is returned.
fn start_and_finish(
    facts: &Facts,
    accumulators: &Accumulators,
    is_deleted: &[bool],
    edits: &mut Edits,
) {
    let proc = facts.proc;
    let ty = accumulators.ty;
    let zero = number(0, ty);
    let result = edits.temporary(ty);
    let mut change = edits.change(0, || {
        "the accumulators start empty, and each return applies them".into()
    });
    if let Some(offset) = accumulators.offset {
        change.insert_above(0, Stmt::copy(offset, zero));
    }
    if let Some(scale) = accumulators.scale {
        change.insert_above(0, Stmt::copy(scale, number(1, ty)));
    }
    for (at, stmt) in proc.code.iter().enumerate() {
        if stmt.op != Op::Return || is_deleted[at] {
            continue;
        }
        change.delete(at);
        let value = stmt.args.first().copied().unwrap_or(zero);
        for stmt in accumulators.returning(proc, value, result) {
            change.insert_before(at, stmt);
        }
    }
    if runs_off_end(facts, is_deleted) {
        for stmt in accumulators.returning(proc, zero, result) {
            change.insert_before(proc.code.len(), stmt);
        }
    }
}

/// Whether a path still leaves the procedure without a `return` or a `halt`.
fn runs_off_end(facts: &Facts, is_deleted: &[bool]) -> bool {
    let cfg = facts.cfg();
    cfg.preds(cfg.exit())
        .iter()
        .filter_map(|&block| cfg.range(block).next_back())
        .any(|last| !is_deleted[last] && !matches!(facts.proc.code[last].op, Op::Return | Op::Halt))
}

fn number(value: i64, ty: Type) -> Operand {
    Value::Int(value).constant(ty).unwrap_or(value.into())
}
