//! Builds the operators that the target lacks from those that it has.
//!
//! ```text
//! x = a % b     =>     t1 = a / b;  t1 = t1 * b;  x = a - t1
//! ```

use rustc_hash::FxHashMap;
use tac_ir::{
    Dialect, Edits, EntityRef, Fault, Item, Name, Op, Operand, Proc, Program, Stmt, Test, Type,
    Value, Var,
};

use super::refuse::refusal;

const NO_CONVERSION: &str = "it cannot convert between integers and floats";

/// The types of a procedure's parameters, and of its result.
type Signatures = FxHashMap<Name, (Vec<Type>, Option<Type>)>;

pub(super) fn expand(program: &mut Program, target: Dialect) -> Result<(), Fault> {
    let Program { header, procs, .. } = program;
    let signature = |proc: &Proc| {
        (
            proc.params.iter().map(|&var| proc.vars[var].ty).collect(),
            proc.result,
        )
    };
    let signatures: Signatures = procs
        .iter()
        .map(|proc| (proc.name.clone(), signature(proc)))
        .collect();
    for proc in procs {
        if target == Dialect::Bril {
            find_truth_values(proc);
        }
        let mut expander = Expander {
            target,
            proc,
            signatures: &signatures,
            edits: Edits::new(header, proc, false),
            items: Vec::new(),
        };
        for (at, stmt) in proc.code.iter().enumerate() {
            expander
                .stmt(stmt.clone())
                .map_err(|reason| refusal(header, proc, stmt, target, &reason))?;
            let mut change = expander.edits.change(at, String::new);
            change.delete(at);
            expander
                .items
                .drain(..)
                .for_each(|item| _ = change.insert_before(at, item));
        }
        expander.edits.finish().apply(header, proc);
    }
    Ok(())
}

/// A variable that only comparisons set and only branches read can be Bril's `bool`.
fn find_truth_values(proc: &mut Proc) {
    let mut is_truth = vec![true; proc.vars.len()];
    proc.params
        .iter()
        .for_each(|param| is_truth[param.index()] = false);
    for stmt in &proc.code {
        stmt.dest
            .into_iter()
            .for_each(|dest| is_truth[dest.index()] &= stmt.op.is_relation());
        stmt.uses().for_each(|var| {
            is_truth[var.index()] &= stmt.op == Op::Branch && stmt.test.relation.is_none()
        });
    }
    for dest in proc.code.iter().filter_map(|stmt| stmt.dest) {
        if is_truth[dest.index()] && proc.vars[dest].ty == Type::INT {
            proc.vars[dest].ty = Type::BOOL;
        }
    }
}

struct Expander<'a> {
    target: Dialect,
    proc: &'a Proc,
    signatures: &'a Signatures,
    edits: Edits<'a>,
    /// What takes the place of the statement at hand.
    items: Vec<Item>,
}

impl Expander<'_> {
    fn stmt(&mut self, mut stmt: Stmt) -> Result<(), String> {
        self.convert_operands(&mut stmt)?;
        let zero = if stmt.ty.is_float() {
            0.0.into()
        } else {
            0.into()
        };
        let is_truth =
            |operand| self.target == Dialect::Bril && self.proc.type_of(operand) == Type::BOOL;
        let (yes, no) = (1.into(), 0.into());
        match (stmt.op, stmt.dest, &stmt.args.clone()[..]) {
            (Op::Nop, ..) => {}
            (Op::Convert | Op::Ord, Some(x), &[a]) => self.emit(Stmt::copy(x, a)),
            (Op::Branch, _, &[a]) if !is_truth(a) => {
                (stmt.test.relation, stmt.args) = (Some(Op::Ne), [a, zero].into());
                self.emit(stmt);
            }
            (Op::Load | Op::Store, _, &[array, index, ..]) => {
                let offset = match index.int() {
                    Some(index) => index.wrapping_mul(4).into(),
                    None => self.compute(index, Op::Mul, 4.into()),
                };
                stmt.args[1] = self.compute(array, Op::Add, offset);
                stmt.args.remove(0);
                self.emit(stmt);
            }
            (Op::Call, Some(x), _)
                if stmt
                    .callee()
                    .is_some_and(|name| self.signatures[name].1.is_none()) =>
            {
                stmt.dest = None;
                self.emit(stmt);
                self.emit(Stmt::copy(
                    x,
                    self.convert(no, self.proc.vars[x].ty.is_float())?,
                ));
            }
            (Op::Neg, Some(x), &[a]) if stmt.ty.is_float() => {
                self.emit(Stmt::binary(x, a, Op::Mul, -1.0))
            }
            (Op::Neg, Some(x), &[a]) => self.emit(Stmt::binary(x, 0, Op::Sub, a)),
            (Op::Rem, Some(x), &[a, b]) if !stmt.ty.is_float() => {
                let quotient = self.compute(a, Op::Div, b);
                let multiple = self.compute(quotient, Op::Mul, b);
                self.emit(Stmt::binary(x, a, Op::Sub, multiple));
            }
            (Op::Shl, Some(x), &[a, Operand::Int(count)]) => {
                self.emit(Stmt::binary(x, a, Op::Mul, 1i64.wrapping_shl(count as u32)))
            }
            (Op::Pow, Some(x), &[a, b]) if b == 2.0.into() => {
                self.emit(Stmt::binary(x, a, Op::Mul, a))
            }
            (Op::Pow, Some(x), &[a, Operand::Int(exponent @ 0..)]) => self.power(x, a, exponent),
            (Op::Eq | Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Ne, Some(x), _)
                if is_truth(x.into()) =>
            {
                self.emit(stmt)
            }
            (relation, Some(x), &[a, b]) if relation.is_relation() => {
                self.select(x, &[(a, relation, b)], yes, no)
            }
            (Op::Not, Some(x), &[a]) => self.select(x, &[(a, Op::Eq, zero)], yes, no),
            (Op::LogicalAnd, Some(x), &[a, b]) => {
                self.select(x, &[(a, Op::Eq, zero), (b, Op::Eq, zero)], no, yes)
            }
            (Op::LogicalOr, Some(x), &[a, b]) => {
                self.select(x, &[(a, Op::Ne, zero), (b, Op::Ne, zero)], yes, no)
            }
            (Op::Min, Some(x), &[a, b]) if !stmt.ty.is_float() => {
                self.select(x, &[(a, Op::Lt, b)], a, b)
            }
            (Op::Max, Some(x), &[a, b]) if !stmt.ty.is_float() => {
                self.select(x, &[(a, Op::Gt, b)], a, b)
            }
            (Op::Abs, Some(x), &[a]) if !stmt.ty.is_float() => {
                let negated = self.compute(zero, Op::Sub, a);
                self.select(x, &[(a, Op::Lt, zero)], negated, a);
            }
            (op, ..) if self.target.target().has(op) => self.emit(stmt),
            (op, ..) => {
                return Err(format!(
                    "it has no `{}`{}",
                    op.symbol(),
                    if stmt.ty.is_float() { " on floats" } else { "" }
                ));
            }
        }
        Ok(())
    }

    /// Gives each operand the type in which it is used, as the target converts nothing.
    fn convert_operands(&self, stmt: &mut Stmt) -> Result<(), String> {
        let signature = stmt.callee().map(|callee| &self.signatures[callee]);
        let is_float = |var: Var| self.proc.vars[var].ty.is_float();
        let result_differs = signature
            .and_then(|(_, result)| *result)
            .zip(stmt.dest)
            .is_some_and(|(result, dest)| result.is_float() != is_float(dest));
        if result_differs || (stmt.op != Op::Convert && self.proc.converts_result(stmt)) {
            return Err(NO_CONVERSION.into());
        }
        for (index, arg) in stmt.args.iter_mut().enumerate() {
            let float = match (stmt.op, signature) {
                (_, Some((params, _))) => params[index].is_float(),
                (Op::Return, _) => self.proc.result.is_some_and(Type::is_float),
                (Op::Print, _) => continue,
                _ => stmt.ty.is_float(),
            };
            *arg = self.convert(*arg, float)?;
        }
        Ok(())
    }

    fn convert(&self, operand: Operand, float: bool) -> Result<Operand, String> {
        match Value::of(operand) {
            Some(value) => value.constant(if float { Type::FLOAT } else { Type::INT }),
            None => Some(operand).filter(|&operand| self.proc.type_of(operand).is_float() == float),
        }
        .ok_or_else(|| NO_CONVERSION.into())
    }

    fn emit(&mut self, item: impl Into<Item>) {
        self.items.push(item.into());
    }

    fn compute(&mut self, left: Operand, op: Op, right: Operand) -> Operand {
        let result = self.edits.temporary(Type::INT);
        self.emit(Stmt::binary(result, left, op, right));
        result.into()
    }

    /// Square and multiply.
    fn power(&mut self, dest: Var, base: Operand, exponent: i64) {
        let mut result = if exponent == 0 { 1.into() } else { base };
        for bit in (0..exponent.checked_ilog2().unwrap_or(0)).rev() {
            result = self.compute(result, Op::Mul, result);
            if exponent >> bit & 1 == 1 {
                result = self.compute(result, Op::Mul, base);
            }
        }
        self.emit(Stmt::copy(dest, result));
    }

    /// `dest = yes` if any of the tests holds, else `dest = no`.
    fn select(&mut self, dest: Var, tests: &[(Operand, Op, Operand)], yes: Operand, no: Operand) {
        let (holds, end) = (self.edits.label(), self.edits.label());
        for &(left, relation, right) in tests {
            self.emit(Stmt::branch(
                Test {
                    relation: Some(relation),
                    negated: false,
                },
                [left, right],
                holds,
            ));
        }
        self.items.extend([
            Stmt::copy(dest, no).into(),
            Stmt::jump(end).into(),
            holds.into(),
            Stmt::copy(dest, yes).into(),
            end.into(),
        ]);
    }
}
