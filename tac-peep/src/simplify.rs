//! Algebraic simplification and strength reduction: a statement gives way to a simpler one of the same value.
//!
//! ```text
//! t1 = a + b           t1 = a + b
//! x = t1 - b     =>    x = a
//! y = z * 2            y = z + z
//! ```
//!
//! The laws are in `laws`. This file decides whether the dialect can say what a law gives. A statement that is left
//! without a use is for `dce`, and one whose operands are all constants is for `fold`.

use tac_ir::{
    Edits, Header, Kind, Op, Operand, Operands, Proc, Stmt, Target, Test, Type, Value, Var,
};

use crate::branches::remove_test;
use crate::matcher::{Outcome, Subject};
use crate::origins::{Origins, definition, runs_thunk};
use crate::rule::{Family, Rule};

/// What takes a statement's place.
enum Simpler {
    Stmt(Stmt),
    /// The assignment has become `x = x`.
    Nothing,
    /// The branch always goes one way.
    OneWay {
        jumps: bool,
    },
}

/// Rewrites the statement at a position by the first rule of a family that fits it, or notes a near miss.
pub fn simplify(
    family: Family,
    header: &Header,
    proc: &Proc,
    at: usize,
    origins: &dyn Origins,
    edits: &mut Edits,
) {
    let target = header.target();
    let stmt = &proc.code[at];
    let is_operation = stmt.op.is_operator() || stmt.op == Op::Branch;
    if !is_operation || stmt.op == Op::Copy || stmt.uses().next().is_none() {
        return;
    }
    // With `n` passed by name, `n - n` evaluates it twice, and need not be 0.
    if runs_thunk(proc, stmt) {
        return;
    }
    let op = stmt.test.relation.unwrap_or(stmt.op);
    if op == Op::Branch {
        if family == Family::Algebra {
            test_directly(target, proc, at, origins, edits);
        }
        return;
    }

    let subject = Subject {
        proc,
        origins,
        op,
        ty: stmt.ty,
        args: &stmt.args,
    };
    let mut near_miss = None;
    for (rule, outcome) in subject.matches(family) {
        if has_wide_constant(target, &stmt.args, &outcome) {
            continue;
        }
        if !pays(family, target, &outcome) {
            continue;
        }
        let simpler = match stmt.dest {
            Some(dest) => assignment(target, proc, stmt, dest, outcome),
            None => branch(target, stmt, outcome),
        };
        let Some(simpler) = simpler else { continue };
        if let Some(flag) = rule.needs
            && !flag.is_given(header.assume)
        {
            near_miss.get_or_insert((rule, flag));
            continue;
        }
        let mut change = edits.change(at, || format!("{}: {}", rule.name, in_words(rule)));
        match simpler {
            Simpler::Stmt(new) => {
                change.replace(at, new);
            }
            Simpler::Nothing => {
                change.delete(at);
            }
            Simpler::OneWay { jumps } => remove_test(&mut change, at, stmt, jumps),
        }
        return;
    }

    if let Some((rule, flag)) = near_miss {
        edits.held_back(at, || {
            format!("{} only with {}", in_words(rule), flag.option())
        });
    } else if family == Family::Strength && divides_by_power_of_two(stmt) {
        edits.held_back(at, || {
            "a division rounds toward zero, and a shift would round a negative number down".into()
        });
    }
}

fn in_words(rule: &Rule) -> String {
    rule.text.replace("=>", "is")
}

fn divides_by_power_of_two(stmt: &Stmt) -> bool {
    if stmt.op != Op::Div || stmt.ty.is_float() {
        return false;
    }
    stmt.args[1]
        .int()
        .is_some_and(|divisor| divisor > 1 && divisor.count_ones() == 1)
}

/// Where each constant is an instruction, as in Bril, a cheaper operator gains something only if it needs none.
fn pays(family: Family, target: &Target, outcome: &Outcome) -> bool {
    if family == Family::Algebra || target.has_constant_operands {
        return true;
    }
    match outcome {
        Outcome::Operation(_, args) => args.iter().all(|arg| arg.var().is_some()),
        _ => true,
    }
}

/// Whether a law would take or give an integer on which the dialect's interpreters disagree. On one with 32 bits,
/// `(x / 65536) / 65536` is not `x / 4294967296`.
fn has_wide_constant(target: &Target, given: &[Operand], outcome: &Outcome) -> bool {
    let is_wide = |&operand: &Operand| target.is_wide(operand);
    let gives_one = match outcome {
        Outcome::Operation(_, args) => args.iter().any(is_wide),
        Outcome::Constant(Value::Int(integer)) => target.exact(*integer).is_none(),
        _ => false,
    };
    gives_one || given.iter().any(is_wide)
}

/// The assignment of an outcome to `dest`, if the dialect can say it.
fn assignment(
    target: &Target,
    proc: &Proc,
    old: &Stmt,
    dest: Var,
    outcome: Outcome,
) -> Option<Simpler> {
    let is_register = |var: Var| proc.vars[var].kind == Kind::Register;
    if target.has_registers && !is_register(dest) {
        return None;
    }
    let mut new = match outcome {
        Outcome::Constant(value) => {
            // A register has no type of its own, and takes the result as it comes.
            let ty = if !is_register(dest) {
                proc.vars[dest].ty
            } else if old.op.gives_truth() {
                Type::INT
            } else {
                old.ty
            };
            Stmt::copy(dest, value.constant(ty)?)
        }
        // The register may hold a number of another type, which the old instruction converted.
        Outcome::Variable(var) if old.ty != Type::INT && is_register(var) => {
            Stmt::new(Op::Convert, Some(dest), [var.into()])
        }
        Outcome::Variable(var) if proc.is_idle_copy(dest, var.into()) => {
            return Some(Simpler::Nothing);
        }
        Outcome::Variable(var) => Stmt::copy(dest, var),
        Outcome::Operation(op, args) => {
            let (mut op, args) = tidy(target, old.ty, op, args);
            if op == Op::Copy && old.ty != Type::INT && args[0].var().is_some_and(is_register) {
                op = Op::Convert;
            }
            // Bril has no negation, so there `0 - x` stays.
            if !target.has(op) {
                return None;
            }
            if misplaces_pointer(proc, op, &args) {
                return None;
            }
            Stmt::new(op, Some(dest), args)
        }
    };
    if new.op != Op::Copy {
        new.ty = old.ty;
    }
    // The machine has two addresses: `ADD R1, R2` cannot become `R1 = R3 + 4`.
    let overwrites_first = |stmt: &Stmt| stmt.args.len() < 2 || stmt.args[0] == dest.into();
    if target.has_registers && overwrites_first(old) && !overwrites_first(&new) {
        return None;
    }
    Some(Simpler::Stmt(new))
}

/// A typed pointer may only be the first operand of a sum, which is Bril's `ptradd`.
fn misplaces_pointer(proc: &Proc, op: Op, args: &[Operand]) -> bool {
    let numbers = if op == Op::Add { &args[1..] } else { args };
    numbers
        .iter()
        .any(|&arg| proc.type_of(arg).pointee().is_some())
}

/// Writes `x + -3` as `x - 3`, and `x + 0` as `x`.
fn tidy(target: &Target, ty: Type, op: Op, mut args: Operands) -> (Op, Operands) {
    let Some(constant) = args.get(1).and_then(|arg| arg.int()) else {
        return (op, args);
    };
    if matches!((op, constant), (Op::Add | Op::Sub, 0) | (Op::Mul, 1)) {
        args.truncate(1);
        return (Op::Copy, args);
    }
    let opposite = match op {
        Op::Add => Op::Sub,
        Op::Sub => Op::Add,
        _ => return (op, args),
    };
    let has_exact_negation =
        constant >= -target.exact_integers.end() && constant >= -ty.integers().end();
    // Bril can only add to a pointer.
    if constant < 0 && has_exact_negation && target.computes_with_addresses {
        args[1] = (-constant).into();
        return (opposite, args);
    }
    (op, args)
}

/// The branch that tests an outcome in place of its old comparison, if the dialect can say it.
fn branch(target: &Target, old: &Stmt, outcome: Outcome) -> Option<Simpler> {
    let mut new = old.clone();
    match outcome {
        Outcome::Constant(truth) => {
            let jumps = truth.is_true() != old.test.negated;
            return Some(Simpler::OneWay { jumps });
        }
        Outcome::Operation(op, args) if op.is_relation() => {
            new.test.relation = Some(op);
            new.args = args;
            // The machine compares a register with a constant, and not the other way round.
            if new.args[0].var().is_none() {
                new.test.relation = op.mirror();
                new.args.reverse();
            }
        }
        Outcome::Operation(Op::Not, args) if target.branches_on_value => {
            new.test.relation = None;
            new.test.negated = !old.test.negated;
            new.args = args;
        }
        Outcome::Variable(var) if target.branches_on_value => {
            new.test.relation = None;
            new.args = Operands::from_slice(&[var.into()]);
        }
        _ => return None,
    }
    Some(Simpler::Stmt(new))
}

/// `t1 = a < b; if t1 goto L` becomes `if a < b goto L`, and a branch on `!x` one on `x`.
fn test_directly(
    target: &Target,
    proc: &Proc,
    at: usize,
    origins: &dyn Origins,
    edits: &mut Edits,
) {
    let old = &proc.code[at];
    let Some(test) = definition(proc, origins, old.args[0]) else {
        return;
    };
    if test.uses().next().is_none() {
        return;
    }
    let mut new = old.clone();
    if test.op == Op::Not && old.otherwise.is_some() {
        std::mem::swap(&mut new.target, &mut new.otherwise);
    } else if test.op == Op::Not {
        new.test.negated = !old.test.negated;
    } else if test.op.is_relation() && target.branches_on_comparison {
        new.test = Test {
            relation: Some(test.op),
            negated: false,
        };
        if old.test.negated {
            new.test = new.test.opposite(test.ty);
        }
    } else {
        return;
    }
    new.args = test.args.clone();
    new.ty = test.ty;
    // A branch of the machine cannot start with a constant.
    if new.args[0].var().is_none() {
        new.test.relation = new.test.relation.and_then(Op::mirror);
        new.args.reverse();
    }
    edits
        .change(at, || "the branch can make the test itself".into())
        .replace(at, new);
}
