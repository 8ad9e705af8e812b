//! Gives every statement the shape of a Bril instruction, but for its constant operands.
//!
//! ```text
//! if a != b goto L1            t1 = a == b
//! goto L2               =>     if t1 goto L2 else goto L1
//! ```
//!
//! What was read from Bril has that shape already, and stays as it is.

use rustc_hash::FxHashMap;
use tac_blocks::leaders;
use tac_ir::{Edits, EntityRef, Header, Name, Op, Operand, Proc, Program, Stmt, Test, Type};

pub(super) fn legalize(program: &mut Program) {
    let results = program
        .procs
        .iter()
        .map(|proc| (proc.name.clone(), proc.result))
        .collect();
    for proc in &mut program.procs {
        reshape(&program.header, proc, &results);
        declare_unset(&program.header, proc);
    }
}

fn reshape(header: &Header, proc: &mut Proc, results: &FxHashMap<Name, Option<Type>>) {
    let mut edits = Edits::new(header, proc, false);
    let leaders = leaders(proc);
    let is_pointer = |operand| proc.type_of(operand).pointee().is_some();
    for (at, old) in proc.code.iter().enumerate() {
        let (mut stmt, mut before) = (old.clone(), None);
        let mut compute = |edits: &mut Edits, ty, left, op, right| {
            let result = edits.temporary(ty);
            before = Some(Stmt::binary(result, left, op, right));
            Operand::Var(result)
        };
        match (old.op, old.dest, &old.args[..]) {
            (Op::Branch, _, args) => {
                let next_jump = proc
                    .code
                    .get(at + 1)
                    .filter(|next| next.op == Op::Jump && old.otherwise.is_none());
                if next_jump.is_some() && !leaders[at + 1].target {
                    edits.change(at, String::new).delete(at + 1);
                }
                let otherwise = old.otherwise.or(next_jump.and_then(|jump| jump.target));
                let mut ways = [
                    old.target,
                    otherwise.or_else(|| Some(edits.label_at(at + 1))),
                ];
                if old.test.negated != (old.test.relation == Some(Op::Ne)) {
                    ways.reverse();
                }
                if let (Some(relation), &[left, right]) = (old.test.relation, args) {
                    let relation = if relation == Op::Ne { Op::Eq } else { relation };
                    stmt.args = [compute(&mut edits, Type::BOOL, left, relation, right)][..].into();
                }
                (stmt.test, [stmt.target, stmt.otherwise]) = (Test::default(), ways);
            }
            (Op::Ne, dest, &[left, right]) => {
                stmt = Stmt::new(
                    Op::Not,
                    dest,
                    [compute(&mut edits, Type::BOOL, left, Op::Eq, right)],
                );
            }
            (Op::Add, _, &[_, right]) if is_pointer(right) => stmt.args.reverse(),
            (Op::Sub, Some(dest), &[pointer, offset]) if is_pointer(pointer) => {
                let back = match offset.int() {
                    Some(offset) => offset.wrapping_neg().into(),
                    None => compute(&mut edits, Type::INT, 0.into(), Op::Sub, offset),
                };
                stmt = Stmt::binary(dest, pointer, Op::Add, back);
            }
            (Op::Mul, Some(dest), &[x @ Operand::Var(_), two] | &[two, x @ Operand::Var(_)])
                if two == 2.into() || two == 2.0.into() =>
            {
                stmt = Stmt::binary(dest, x, Op::Add, x);
            }
            (Op::Load, _, &[base, index]) | (Op::Store, _, &[base, index, _]) => {
                if stmt.args.remove(1) != 0.into() {
                    stmt.args[0] = compute(&mut edits, proc.type_of(base), base, Op::Add, index);
                }
            }
            (Op::Call, None, _) => {
                stmt.dest = old
                    .callee()
                    .and_then(|name| results[name])
                    .map(|ty| edits.temporary(ty))
            }
            _ => continue,
        }
        let mut change = edits.change(at, String::new);
        before.map(|before| change.insert_before(at, before));
        change.replace(at, stmt);
    }
    edits.finish().apply(header, proc);
}

/// Bril learns a variable's type from an assignment. If passes have left it none, reading it is an error anyway, so
/// `x = x` straight before a read declares it at no cost.
fn declare_unset(header: &Header, proc: &mut Proc) {
    let mut is_set = vec![false; proc.vars.len()];
    proc.code
        .iter()
        .filter_map(|stmt| stmt.dest)
        .chain(proc.params.iter().copied())
        .for_each(|var| is_set[var.index()] = true);
    let mut edits = Edits::new(header, proc, false);
    for (at, stmt) in proc.code.iter().enumerate() {
        for var in stmt
            .uses()
            .filter(|var| !std::mem::replace(&mut is_set[var.index()], true))
        {
            edits
                .change(at, String::new)
                .insert_before(at, Stmt::copy(var, var));
        }
    }
    edits.finish().apply(header, proc);
}
