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
use crate::trees::Forest;

/// Lets the instruction at a position do as much of its children's work as it can.
pub(crate) fn cover(forest: &mut Forest, at: usize, registers: usize) {
    match forest.code[at].op {
        Op::Branch => while compare_and_branch(forest, at).is_some() {},
        Op::Load | Op::Store => {
            indexed(forest, at, registers);
            named_array(forest, at);
        }
        _ => {}
    }
}

fn compare_and_branch(forest: &mut Forest, at: usize) -> Option<()> {
    let child = forest
        .child(at, forest.code[at].args[0])
        .filter(|_| forest.code[at].test.relation.is_none())?;
    let test = forest.code[child].clone();
    if !(test.op == Op::Not || test.op.is_relation()) || test.args[0].var().is_none() {
        return None;
    }
    let branch = &mut forest.code[at];
    branch.test.negated ^= test.op == Op::Not;
    (branch.test.relation, branch.ty, branch.args) =
        (test.op.is_relation().then_some(test.op), test.ty, test.args);
    forest.absorb(at, child);
    Some(())
}

/// The array whose address a child computes.
fn array_in(forest: &Forest, at: usize, operand: Operand) -> Option<(usize, Operand)> {
    let child = forest.child(at, operand)?;
    let [array] = forest.code[child].args[..] else {
        return None;
    };
    let is_array =
        forest.code[child].op == Op::Addr && forest.proc.vars[array.var()?].kind == Kind::Array;
    is_array.then_some((child, array))
}

fn indexed(forest: &mut Forest, at: usize, registers: usize) -> Option<()> {
    let &[pointer] = forest.code[at].cell()? else {
        return None;
    };
    let child = forest.child(at, pointer)?;
    let sum = &forest.code[child];
    let (Op::Add, false, &[one, other]) = (sum.op, sum.ty.is_float(), &sum.args[..]) else {
        return None;
    };
    let has_room = forest.code[at].op == Op::Load || registers > 2;
    // Only the operand that is sure to be the address can be the base.
    let (base, index) = [(one, other), (other, one)]
        .into_iter()
        .find(|&(base, index)| {
            let Some(register) = Virtual::in_operand(base) else {
                return false;
            };
            let is_pointer = forest.virtuals[register].ty.pointee().is_some();
            index.int().is_some()
                || array_in(forest, child, base).is_some()
                || (is_pointer && has_room)
        })?;
    forest.code[at].args[0] = base;
    forest.code[at].args.insert(1, index);
    forest.absorb(at, child);
    Some(())
}

fn named_array(forest: &mut Forest, at: usize) -> Option<()> {
    let &[base, _, ..] = forest.code[at].cell()? else {
        return None;
    };
    let (child, array) = array_in(forest, at, base)?;
    forest.code[at].args[0] = array;
    forest.absorb(at, child);
    Some(())
}
