//! Which object an address points into. Arithmetic moves an address, but never to another object.

use tac_ir::{EntityRef, Kind, Op, Operand, Scope, Var};

use crate::{Def, Facts, Val};

/// What an address may point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// This array or variable.
    Named(Var),
    /// Something that the `alloc` at this position made.
    Allocated(u32),
    /// Something that was there before the procedure started.
    Older,
    /// Anything whose address is taken.
    Unknown,
}

impl Object {
    /// The object that a variable or an array is. A formal by `ref` or `name` is one of its caller's.
    pub fn of(facts: &Facts, var: Var) -> Self {
        if facts.escapes().is_bound(var) {
            Self::Older
        } else {
            Self::Named(var)
        }
    }

    /// Whether two objects may be one.
    pub fn may_be(self, other: Self, facts: &Facts) -> bool {
        use Object::*;
        match (self, other) {
            (Named(var), Unknown) | (Unknown, Named(var)) => facts.escapes().in_memory(var),
            (Named(var), Older) | (Older, Named(var)) => {
                let is_main = facts.proc.is_main() && facts.header.meaning().main_is_top_level;
                facts.escapes().in_memory(var)
                    && (is_main || facts.proc.vars[var].scope == Scope::Global)
            }
            _ => self == other || self == Unknown || other == Unknown,
        }
    }
}

/// The object of each value, supposing that it is an address.
pub(crate) struct Objects(Vec<Option<Object>>);

impl Objects {
    /// Sweeps enough for any sane nest of loops that step pointers.
    const SWEEPS: usize = 12;

    /// Optimistic, so that a pointer that a loop steps keeps its object.
    pub(crate) fn new(facts: &Facts) -> Self {
        let ssa = facts.ssa();
        let initial = |value| match (ssa.def(value), ssa.var(value)) {
            (Def::Stmt(_) | Def::Phi(_), Some(_)) => None,
            (Def::Entry, Some(var)) if facts.proc.vars[var].kind == Kind::Array => {
                Some(Object::Named(var))
            }
            (Def::Entry, _) => Some(Object::Older),
            _ => Some(Object::Unknown),
        };
        let mut objects = Self((0..ssa.count()).map(Val::new).map(initial).collect());
        if (0..Self::SWEEPS).all(|_| objects.sweep(facts)) {
            objects.0.fill(None);
        }
        objects
    }

    pub(crate) fn get(&self, value: Option<Val>) -> Object {
        value
            .and_then(|value| self.0[value.index()])
            .unwrap_or(Object::Unknown)
    }

    fn sweep(&mut self, facts: &Facts) -> bool {
        let (ssa, mut changed) = (facts.ssa(), false);
        for &block in facts.dominators().reverse_postorder() {
            for phi in ssa
                .phis(block)
                .filter(|&phi| !facts.users()[phi].is_empty())
            {
                for (_, arg) in ssa.args(phi) {
                    let object = arg.map_or(Some(Object::Unknown), |arg| self.0[arg.index()]);
                    changed |= object.is_some_and(|object| self.meet(phi, object));
                }
            }
            for at in facts.cfg().range(block) {
                changed |= ssa
                    .def_at(at)
                    .is_some_and(|value| self.meet(value, self.computed(facts, at)));
            }
        }
        changed
    }

    fn meet(&mut self, value: Val, object: Object) -> bool {
        let old = self.0[value.index()];
        self.0[value.index()] = Some(if old.is_none_or(|old| old == object) {
            object
        } else {
            Object::Unknown
        });
        self.0[value.index()] != old
    }

    fn computed(&self, facts: &Facts, at: usize) -> Object {
        let stmt = &facts.proc.code[at];
        match (stmt.op, &stmt.args[..]) {
            _ if facts.is_volatile(stmt) => Object::Unknown,
            (Op::Alloc, _) => Object::Allocated(at as u32),
            (Op::Addr, &[Operand::Var(var)]) => Object::of(facts, var),
            (Op::Copy, _) | (Op::Sub, [_, Operand::Int(_)]) => self.get(facts.ssa().uses(at)[0]),
            (Op::Add | Op::Addr, operands) => self.of_sum(facts, at, operands),
            _ => Object::Unknown,
        }
    }

    /// The object of a statement's first operands taken together: a sum, or a base and its subscripts.
    pub(crate) fn of_sum(&self, facts: &Facts, at: usize, operands: &[Operand]) -> Object {
        let object = |index: usize| self.get(facts.ssa().uses(at)[index]);
        if facts.header.meaning().has_typed_pointers {
            let pointer = operands
                .iter()
                .position(|&operand| facts.proc.type_of(operand).pointee().is_some());
            return pointer.map_or(Object::Unknown, object);
        }
        // Without types, either term may be the address.
        match operands {
            [_] | [_, Operand::Int(_), ..] => object(0),
            [Operand::Int(_), _] => object(1),
            _ => match (object(0), object(1)) {
                (Object::Named(_), Object::Named(_)) => Object::Unknown,
                (named @ Object::Named(_), _) | (_, named @ Object::Named(_)) => named,
                _ => Object::Unknown,
            },
        }
    }
}
