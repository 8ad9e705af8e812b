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

use crate::matcher::{Origins, Outcome, Subject, definition, runs_thunk};
use crate::rule::Family;

/// Rewrites the statement at a position by the first rule of a family that fits it, or notes a near miss.
pub fn simplify(
    family: Family,
    header: &Header,
    proc: &Proc,
    at: usize,
    origins: &dyn Origins,
    edits: &mut Edits,
) {
    let stmt = &proc.code[at];
    let op = stmt.test.relation.unwrap_or(stmt.op);
    if !(op.is_operator() || op == Op::Branch)
        || stmt.uses().next().is_none()
        || runs_thunk(proc, stmt)
    {
        return;
    }
    if op == Op::Branch {
        if family == Family::Algebra {
            test_directly(header, proc, at, origins, edits);
        }
        return;
    }
    let mut waiting = None;
    let subject = Subject {
        proc,
        origins,
        op,
        float: stmt.ty.is_float(),
        args: &stmt.args,
    };
    for (rule, outcome) in subject.matches(family) {
        let flag = rule.needs.filter(|flag| !flag.is_given(header.assume));
        if family == Family::Strength
            && !header.target().has_constant_operands
            && has_constant(&outcome)
        {
            // Every Bril instruction costs the same, so only sparing a `const` gains anything.
            continue;
        }
        if has_wide_constant(header.target(), &stmt.args, &outcome) {
            continue;
        }
        let simpler = match stmt.dest {
            Some(dest) => assignment(header, proc, stmt, dest, outcome),
            None => branch(header, stmt, outcome),
        };
        match (simpler, flag) {
            (None, _) => {}
            (Some(_), Some(flag)) => waiting = waiting.or(Some((rule, flag))),
            (Some(simpler), None) => {
                let mut change = edits.change(at, || {
                    format!("{}: {}", rule.name, rule.text.replace("=>", "is"))
                });
                match simpler {
                    Simpler::Stmt(stmt) => change.replace(at, stmt),
                    Simpler::Nothing => change.delete(at),
                };
                return;
            }
        }
    }
    if let Some((rule, flag)) = waiting {
        edits.held_back(at, || {
            format!(
                "{} only with {}",
                rule.text.replace("=>", "is"),
                flag.option()
            )
        });
    } else if (family, op, stmt.ty.is_float()) == (Family::Strength, Op::Div, false)
        && stmt.args[1]
            .int()
            .is_some_and(|divisor| divisor > 1 && divisor.count_ones() == 1)
    {
        edits.held_back(at, || {
            "a division rounds toward zero, and a shift would round a negative number down".into()
        });
    }
}

/// What takes a statement's place.
enum Simpler {
    Stmt(Stmt),
    Nothing,
}

fn has_constant(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Operation(_, args) if args.iter().any(|arg| arg.var().is_none()))
}

/// Whether a law would take or give an integer on which the dialect's interpreters disagree.
fn has_wide_constant(target: &'static Target, given: &[Operand], outcome: &Outcome) -> bool {
    let is_wide = |&operand: &Operand| target.is_wide(operand);
    let gives_one = match outcome {
        Outcome::Operation(_, args) => args.iter().any(is_wide),
        Outcome::Constant(Value::Int(integer)) => target.exact(*integer).is_none(),
        _ => false,
    };
    gives_one || given.iter().any(is_wide)
}

fn assignment(
    header: &Header,
    proc: &Proc,
    old: &Stmt,
    dest: Var,
    outcome: Outcome,
) -> Option<Simpler> {
    let is_register = |var: Var| proc.vars[var].kind == Kind::Register;
    if header.target().has_registers && !is_register(dest) {
        return None;
    }
    let mut new = match outcome {
        Outcome::Constant(value) => {
            let result = if old.ty.is_float() && !old.op.gives_truth() {
                Type::FLOAT
            } else {
                Type::INT
            };
            Stmt::copy(
                dest,
                value.constant(if is_register(dest) {
                    result
                } else {
                    proc.vars[dest].ty
                })?,
            )
        }
        // The register may hold an integer, which the old instruction converted.
        Outcome::Variable(var) if old.ty.is_float() && is_register(var) => {
            Stmt::new(Op::Convert, Some(dest), [var.into()])
        }
        Outcome::Variable(var) if var == dest => return Some(Simpler::Nothing),
        Outcome::Variable(var) => Stmt::copy(dest, var),
        Outcome::Operation(op, args) => {
            let (op, args) = tidy(header, op, args);
            let is_pointer = |&arg: &Operand| proc.type_of(arg).pointee().is_some();
            if !header.target().has(op) || args.iter().skip((op == Op::Add).into()).any(is_pointer)
            {
                return None;
            }
            Stmt::new(op, Some(dest), args)
        }
    };
    if new.op != Op::Copy {
        new.ty = old.ty;
    }
    let overwrites_first = |stmt: &Stmt| stmt.args.len() < 2 || stmt.args[0] == dest.into();
    let encodable =
        !header.target().has_registers || overwrites_first(&new) || !overwrites_first(old);
    encodable.then_some(Simpler::Stmt(new))
}

/// Writes `x + -3` as `x - 3`, and `x + 0` as `x`. Bril can only add to a pointer.
fn tidy(header: &Header, op: Op, mut args: Operands) -> (Op, Operands) {
    match (op, args.get(1).and_then(|arg| arg.int())) {
        (Op::Add | Op::Sub, Some(0)) | (Op::Mul, Some(1)) => (Op::Copy, args[..1].into()),
        (Op::Add | Op::Sub, Some(step))
            if (-header.target().exact_integers.clone().end()..0).contains(&step)
                && header.target().computes_with_addresses =>
        {
            args[1] = (-step).into();
            (if op == Op::Add { Op::Sub } else { Op::Add }, args)
        }
        _ => (op, args),
    }
}

fn branch(header: &Header, old: &Stmt, outcome: Outcome) -> Option<Simpler> {
    let (relation, negates, args) = match outcome {
        Outcome::Constant(verdict) => {
            let way = if Value::is_true(verdict) != old.test.negated {
                old.target
            } else {
                old.otherwise
            };
            return Some(way.map_or(Simpler::Nothing, |label| Simpler::Stmt(Stmt::jump(label))));
        }
        Outcome::Operation(op, args) if op.is_relation() => (Some(op), false, args),
        _ if !header.target().branches_on_value => return None,
        Outcome::Operation(Op::Not, args) => (None, true, args),
        Outcome::Variable(var) => (None, false, [var.into()][..].into()),
        Outcome::Operation(..) => return None,
    };
    let mut new = old.clone();
    (new.test, new.args) = (
        Test {
            relation,
            negated: old.test.negated != negates,
        },
        args,
    );
    if let (None, Some(mirror)) = (new.args[0].var(), relation.and_then(Op::mirror)) {
        new.test.relation = Some(mirror);
        new.args.reverse();
    }
    Some(Simpler::Stmt(new))
}

/// `t1 = a < b; if t1 goto L` becomes `if a < b goto L`, and a branch on `!x` one on `x`.
fn test_directly(
    header: &Header,
    proc: &Proc,
    at: usize,
    origins: &dyn Origins,
    edits: &mut Edits,
) {
    let old = &proc.code[at];
    let Some(test) =
        definition(proc, origins, old.args[0]).filter(|test| test.args[0].var().is_some())
    else {
        return;
    };
    let mut new = old.clone();
    match (test.op, old.otherwise) {
        (Op::Not, Some(_)) => (new.target, new.otherwise) = (old.otherwise, old.target),
        (Op::Not, None) => new.test.negated ^= true,
        (op, _) if op.is_relation() && header.target().branches_on_comparison => {
            let holds = Test {
                relation: Some(op),
                negated: false,
            };
            new.test = if old.test.negated {
                holds.opposite(test.ty)
            } else {
                holds
            };
        }
        _ => return,
    }
    (new.args, new.ty) = (test.args.clone(), test.ty);
    edits
        .change(at, || "the branch can make the test itself".into())
        .replace(at, new);
}
