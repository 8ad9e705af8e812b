//! A light constant propagation, enough to see that `t1 = 0; return t1` shows nothing that the listing computes.

use rustc_hash::FxHashMap;
use tac_ir::{EntityRef, Holds, Op, Operand, Proc, Stmt, Type, Value, Var};

/// The constants that are easy to see: those assigned in this block, and those assigned only once, in the first.
#[derive(Default)]
pub(super) struct Constants {
    in_block: FxHashMap<Var, Value>,
    everywhere: FxHashMap<Var, Value>,
}

impl Constants {
    pub(super) fn of(&self, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Var(var) => self
                .in_block
                .get(&var)
                .or(self.everywhere.get(&var))
                .copied(),
            Operand::Text(text) => Some(Value::Text(text.index() as u32)),
            constant => Value::of(constant),
        }
    }

    /// A statement's operands, if they are all known, after the type that it works on.
    fn operands(&self, proc: &Proc, stmt: &Stmt) -> Option<(Type, Value, Value)> {
        let left = self.of(*stmt.args.first()?)?;
        let right = self.of(*stmt.args.last()?)?;
        let is_float = |&arg: &Operand| proc.type_of(arg).is_float();
        let on_floats =
            stmt.ty.is_float() || stmt.op.needs_floats() || stmt.args.iter().any(is_float);
        let ty = if on_floats { Type::FLOAT } else { Type::INT };
        Some((ty, left, right))
    }

    pub(super) fn jumps(&self, proc: &Proc, branch: &Stmt) -> Option<bool> {
        let (ty, left, right) = self.operands(proc, branch)?;
        Some(branch.test.jumps(ty, left, right))
    }

    /// Notes what a statement assigns. A variable that `escapes` may be changed by other code, so it is no constant.
    pub(super) fn follow(&mut self, proc: &Proc, stmt: &Stmt, escapes: &[bool]) {
        let Some(dest) = stmt.dest else { return };
        let value = match (stmt.op, self.operands(proc, stmt)) {
            _ if escapes[dest.index()] => None,
            (Op::Copy | Op::Convert | Op::Arg, Some((_, value, _))) => Some(value),
            (op, Some((ty, left, right)))
                if op.is_operator() && !(ty.is_float() && op.needs_ints()) =>
            {
                op.eval(ty, left, right).ok()
            }
            _ => None,
        };
        match value {
            Some(value) => self
                .in_block
                .insert(dest, Holds::of(&proc.vars[dest]).convert(value)),
            None => self.in_block.remove(&dest),
        };
    }

    pub(super) fn leave_block(&mut self, is_first: bool, assignments: &[u32]) {
        let assigned = std::mem::take(&mut self.in_block);
        if is_first {
            self.everywhere = assigned;
            self.everywhere
                .retain(|var, _| assignments[var.index()] == 1);
        }
    }
}
