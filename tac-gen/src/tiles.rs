//! Instructions that cover several nodes of a tree. Each tile takes the place of two instructions and costs no more
//! than one of them, so the largest that fits is the cheapest (maximal munch).
//!
//! ```text
//! t1 = a < b;  if t1 goto L          BLT a, b, L
//! t1 = !x;  if t1 goto L             BZ x, L
//! t1 = p + 8;  x = *t1               LOAD x, p[8]
//! t1 = &a;  x = t1[i]                LOAD x, a[i]
//! ```

use tac_ir::{Kind, Op, Operand};

use crate::body::Virtual;
use crate::forest::Forest;

/// Lets the instruction at a position do as much of its children's work as it can.
pub(crate) fn cover(forest: &mut Forest, at: usize, registers: usize) {
    match forest.code[at].op {
        Op::Branch => compare_and_branch(forest, at),
        Op::Load | Op::Store => {
            indexed(forest, at, registers);
            named_array(forest, at);
        }
        _ => {}
    }
}

/// A branch takes over any number of `!`, and then a comparison.
fn compare_and_branch(forest: &mut Forest, at: usize) {
    while forest.code[at].test.relation.is_none() {
        let Some(child) = forest.child(at, forest.code[at].args[0]) else {
            return;
        };
        let test = forest.code[child].clone();
        // A branch cannot start with an immediate.
        if test.args.first().is_none_or(|first| first.var().is_none()) {
            return;
        }
        let branch = &mut forest.code[at];
        match test.op {
            Op::Not => branch.test.negated = !branch.test.negated,
            op if op.is_relation() => branch.test.relation = Some(op),
            _ => return,
        }
        branch.ty = test.ty;
        branch.args = test.args;
        forest.absorb(at, child);
    }
}

/// `*(p + i)` becomes `p[i]`.
fn indexed(forest: &mut Forest, at: usize, registers: usize) {
    let Some(&[pointer]) = forest.code[at].cell() else {
        return;
    };
    let Some(child) = forest.child(at, pointer) else {
        return;
    };
    let sum = &forest.code[child];
    if sum.op != Op::Add || sum.ty.is_float() {
        return;
    }
    // `STORE R1[R2], R3` needs three registers at once.
    let may_index_by_register = forest.code[at].op == Op::Load || registers > 2;
    for (base, index) in [(sum.args[0], sum.args[1]), (sum.args[1], sum.args[0])] {
        let Some(register) = Virtual::in_operand(base) else {
            continue;
        };
        // A sum at 32 bits wraps, and an addressing mode does not. From an array's first cell, neither does.
        let is_array = array_in(forest, child, base).is_some();
        if sum.ty.is_narrow() && !is_array {
            continue;
        }
        // Only the operand that is known to be the address can be the base.
        let is_pointer = forest.virtuals[register].ty.pointee().is_some();
        let needs_one_register = index.int().is_some() || is_array;
        if needs_one_register || (is_pointer && may_index_by_register) {
            forest.code[at].args[0] = base;
            forest.code[at].args.insert(1, index);
            forest.absorb(at, child);
            return;
        }
    }
}

/// `(&a)[i]` becomes `a[i]`.
fn named_array(forest: &mut Forest, at: usize) {
    let Some(&[base, _, ..]) = forest.code[at].cell() else {
        return;
    };
    let Some((child, array)) = array_in(forest, at, base) else {
        return;
    };
    forest.code[at].args[0] = array;
    forest.absorb(at, child);
}

/// The child that computes an operand as the address of an array, and that array.
fn array_in(forest: &Forest, at: usize, operand: Operand) -> Option<(usize, Operand)> {
    // `a[d]` would tell every later pass that the cell is in `a`.
    if forest.may_leave_arrays {
        return None;
    }
    let child = forest.child(at, operand)?;
    let [array] = forest.code[child].args[..] else {
        return None;
    };
    let is_array =
        forest.code[child].op == Op::Addr && forest.proc.vars[array.var()?].kind == Kind::Array;
    is_array.then_some((child, array))
}
