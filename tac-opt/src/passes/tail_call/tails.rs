//! Which of a procedure's calls to itself can become jumps.

use tac_flow::Facts;
use tac_ir::{Actual, Kind, Op, Operand, Stmt, Type, Value, Var};

use crate::variables::{is_by_name, is_per_call};
use crate::words;

/// How many statements may lie between a call and the return.
const LONGEST_TAIL: usize = 16;

/// A call that can become a jump, and what lies between it and the return.
#[derive(Default)]
pub(super) struct Tail {
    pub(super) at: usize,
    /// The statements that have nothing to do with the call, and can run before it.
    pub(super) independent: Vec<Stmt>,
    /// What is done to its result, in order: `+`, `-` or `*`, and the other operand.
    pub(super) operations: Vec<(Op, Operand)>,
}

/// Finds the tails of one procedure.
pub(super) struct TailFinder<'a> {
    facts: &'a Facts<'a>,
    /// A variable of the procedure's own that lives in memory.
    local_in_memory: Option<Var>,
    /// Whether every way out returns the same constant, or every way nothing.
    result_is_fixed: bool,
}

impl<'a> TailFinder<'a> {
    pub(super) fn new(facts: &'a Facts<'a>) -> Self {
        Self {
            facts,
            local_in_memory: local_in_memory(facts),
            result_is_fixed: result_is_fixed(facts),
        }
    }

    /// The tail of the call at a position, or what keeps it from being a tail call.
    pub(super) fn tail(&self, at: usize) -> Result<Tail, String> {
        match self.obstacle(&self.facts.proc.code[at]) {
            Some(obstacle) => Err(obstacle),
            None => self.follow_to_return(at),
        }
    }

    /// Why a jump cannot do the work of a call, whatever follows it.
    fn obstacle(&self, call: &Stmt) -> Option<String> {
        let facts = self.facts;
        let proc = facts.proc;
        // In `p = &x; return f(p)`, the next call must not find that `*p` is its own `x`.
        if let Some(var) = self.local_in_memory {
            let name = words::operand(facts, var);
            return Some(format!("each call needs a {name} of its own in memory"));
        }
        for (actual, &formal) in call.actuals().zip(&proc.params) {
            let is_location = proc.vars[formal].scope.is_bound();
            if is_location && actual != Actual::Variable(formal) {
                let name = words::operand(facts, formal);
                return Some(format!("a jump cannot bind {name} to another location"));
            }
            let is_array = !proc.vars[formal].sizes.is_empty();
            let changes = actual != Actual::Value(formal.into());
            if is_array && changes && !facts.header.target().has_pointers {
                let name = words::operand(facts, formal);
                return Some(format!("the language cannot assign {name} another array"));
            }
        }
        // The assignments to the formals may evaluate the arguments in another order.
        let runs_thunk = |actual| matches!(actual, Actual::Value(value) if is_by_name(proc, value));
        if call.actuals().any(runs_thunk) {
            return Some("an argument runs code that was passed by name".into());
        }
        if let Some(dest) = call.dest {
            let converts = proc.vars[dest].ty != proc.result.unwrap_or_default();
            if converts || !facts.escapes().is_private(dest) {
                return Some("its result has to be stored".into());
            }
        }
        None
    }

    /// Follows the code from a call to the return, and sorts each statement into the tail.
    fn follow_to_return(&self, at: usize) -> Result<Tail, String> {
        let proc = self.facts.proc;
        let mut tail = Tail {
            at,
            ..Tail::default()
        };
        // The variables that depend on the call's result. The last has the result so far.
        let mut dependents: Vec<Var> = proc.code[at].dest.into_iter().collect();
        let mut next = at + 1;
        for _ in 0..LONGEST_TAIL {
            let stmt = match proc.code.get(next) {
                Some(stmt) if stmt.op != Op::Return => stmt,
                // The next round returns the same, so nothing after the call matters.
                _ if self.result_is_fixed => {
                    return Ok(Tail {
                        at,
                        ..Tail::default()
                    });
                }
                Some(stmt) if returns_last(stmt, &dependents) => return Ok(tail),
                _ => break,
            };
            if let (Op::Jump, Some(target)) = (stmt.op, stmt.target) {
                next = proc.labels.position(target).unwrap_or(proc.code.len());
            } else {
                self.add_to_tail(&mut tail, &mut dependents, next)?;
                next += 1;
            }
        }
        if next < proc.code.len() {
            Err(self.has_to_wait(next))
        } else {
            Err("its result is not the procedure's".into())
        }
    }

    /// Adds a statement to a tail, or says why it cannot be done before the call.
    fn add_to_tail(
        &self,
        tail: &mut Tail,
        dependents: &mut Vec<Var>,
        at: usize,
    ) -> Result<(), String> {
        let facts = self.facts;
        let proc = facts.proc;
        let stmt = &proc.code[at];
        // It must not trap before the call has printed, nor touch anything that the call can.
        let is_private = |var| facts.escapes().is_private(var);
        let is_movable =
            stmt.op.is_operator() && !facts.may_fail(at) && stmt.vars().all(is_private);
        let dest = match stmt.dest {
            Some(dest) if is_movable => dest,
            _ => return Err(self.has_to_wait(at)),
        };

        if !stmt.uses().any(|var| dependents.contains(&var)) {
            // In `r = f(n); s = r + k; k = 0`, the sum needs the old `k`.
            let is_pending_operand = tail
                .operations
                .iter()
                .any(|&(_, operand)| operand == dest.into());
            if is_pending_operand || dependents.contains(&dest) {
                return Err(self.has_to_wait(at));
            }
            tail.independent.push(stmt.clone());
            return Ok(());
        }

        // An accumulator has the type of the result, and cannot round on the way.
        let ty = proc.result.unwrap_or_default();
        if proc.vars[dest].ty != ty || proc.converts_result(stmt) {
            return Err(self.has_to_wait(at));
        }
        let Some(operations) = linear_operations(stmt, dependents) else {
            return Err(self.has_to_wait(at));
        };
        if !operations.is_empty() {
            if ty.is_float() && !facts.header.assume.fast_math {
                return Err("an accumulator regroups floats, which needs --fast-math".into());
            }
            if !ty.is_float() && !matches!(ty, Type::INT | Type::INT32) {
                return Err(self.has_to_wait(at));
            }
        }
        tail.operations.extend(operations);
        dependents.push(dest);
        Ok(())
    }

    fn has_to_wait(&self, at: usize) -> String {
        format!("{} has to wait for it", words::line(self.facts, at))
    }
}

fn returns_last(return_stmt: &Stmt, dependents: &[Var]) -> bool {
    dependents
        .last()
        .is_some_and(|&result| return_stmt.args.first() == Some(&result.into()))
}

/// What a statement does to the result so far, if it is a copy, a sum, a difference or a product.
fn linear_operations(stmt: &Stmt, dependents: &[Var]) -> Option<Vec<(Op, Operand)>> {
    let result = Operand::Var(*dependents.last()?);
    let is_independent =
        |operand: Operand| operand.var().is_none_or(|var| !dependents.contains(&var));
    let minus_one = Value::Int(-1).constant(stmt.ty)?;
    match (stmt.op, &stmt.args[..]) {
        (Op::Copy, &[r]) if r == result => Some(vec![]),
        (Op::Neg, &[r]) if r == result => Some(vec![(Op::Mul, minus_one)]),
        (Op::Add | Op::Sub | Op::Mul, &[r, x]) if r == result && is_independent(x) => {
            Some(vec![(stmt.op, x)])
        }
        (Op::Add | Op::Mul, &[x, r]) if r == result && is_independent(x) => {
            Some(vec![(stmt.op, x)])
        }
        (Op::Sub, &[x, r]) if r == result && is_independent(x) => {
            Some(vec![(Op::Mul, minus_one), (Op::Add, x)])
        }
        _ => None,
    }
}

fn local_in_memory(facts: &Facts) -> Option<Var> {
    let proc = facts.proc;
    for (var, is_mentioned) in proc.vars.iter().zip(proc.mentioned_vars()) {
        let is_in_memory = proc.vars[var].kind == Kind::Array || facts.escapes().in_memory(var);
        if is_mentioned && is_in_memory && is_per_call(proc, var) {
            return Some(var);
        }
    }
    None
}

fn result_is_fixed(facts: &Facts) -> bool {
    let cfg = facts.cfg();
    let mut results = cfg
        .preds(cfg.exit())
        .iter()
        .filter_map(|&block| facts.proc.code[cfg.range(block)].last())
        .filter(|last| last.op != Op::Halt)
        .map(|last| match last.op {
            Op::Return => last.args.first().copied(),
            _ => None,
        });
    match results.next() {
        None | Some(Some(Operand::Var(_))) => false,
        Some(first) => results.all(|other| other == first),
    }
}
