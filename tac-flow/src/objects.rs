//! Which object an address points into. Arithmetic moves an address, but never to another object.
//!
//! ```text
//!     p = &a          p points into a
//! L1: *p = 0          so this store leaves every other array alone
//!     p = p + 4       and still does
//! ```
//!
//! The one exception that is allowed for is a distance between two objects, as in `d = b - a; q = p + d`.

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

    /// Whether the procedure itself made the address. Only then is a value sure to be one, and no offset.
    fn is_made_here(self) -> bool {
        matches!(self, Self::Named(_) | Self::Allocated(_))
    }

    /// Whether two objects may be one.
    pub fn may_be(self, other: Self, facts: &Facts) -> bool {
        use Object::*;
        match (self, other) {
            (Named(var), Unknown) | (Unknown, Named(var)) => facts.escapes().in_memory(var),
            (Named(var), Older) | (Older, Named(var)) => {
                // A local is newer than the call of its procedure. Only globals and top-level names are older.
                let is_top_level = facts.proc.is_main() && facts.header.meaning().main_is_top_level;
                let was_there = is_top_level || facts.proc.vars[var].scope == Scope::Global;
                was_there && facts.escapes().in_memory(var)
            }
            _ => self == other || self == Unknown || other == Unknown,
        }
    }
}

pub(crate) struct Objects {
    /// The object of each value, supposing that it is an address. `None` means that nothing has flowed into it yet.
    objects: Vec<Option<Object>>,
    /// For each value, whether an address has been taken away from it, so that adding one may lead anywhere.
    may_cross: Vec<bool>,
}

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
            (Def::Entry, _) if !facts.is_part() => Some(Object::Older),
            _ => Some(Object::Unknown),
        };
        let mut objects = Self {
            objects: (0..ssa.count()).map(Val::new).map(initial).collect(),
            may_cross: vec![false; ssa.count()],
        };
        for _ in 0..Self::SWEEPS {
            if !objects.sweep(facts) {
                return objects;
            }
        }
        // An optimistic guess is only safe at the fixed point.
        objects.objects.fill(None);
        objects.may_cross.fill(true);
        objects
    }

    /// Whether any value may be the distance between two objects.
    pub(crate) fn has_distance(&self) -> bool {
        self.may_cross.contains(&true)
    }

    pub(crate) fn get(&self, value: Option<Val>) -> Object {
        value
            .and_then(|value| self.objects[value.index()])
            .unwrap_or(Object::Unknown)
    }

    /// Goes once over the phis and statements, and says whether that changed anything.
    fn sweep(&mut self, facts: &Facts) -> bool {
        let ssa = facts.ssa();
        let mut changed = false;
        for &block in facts.dominators().reverse_postorder() {
            for phi in ssa.phis(block) {
                if facts.users()[phi].is_empty() {
                    continue;
                }
                for (_, arg) in ssa.args(phi) {
                    let incoming = match arg {
                        Some(arg) => self.objects[arg.index()],
                        None => Some(Object::Unknown),
                    };
                    if let Some(object) = incoming {
                        changed |= self.meet(phi, object);
                    }
                    if self.may_cross(arg) {
                        changed |= !std::mem::replace(&mut self.may_cross[phi.index()], true);
                    }
                }
            }
            for at in facts.cfg().range(block) {
                let Some(value) = ssa.def_at(at) else {
                    continue;
                };
                changed |= self.meet(value, self.computed(facts, at));
                if self.result_may_cross(facts, at) {
                    changed |= !std::mem::replace(&mut self.may_cross[value.index()], true);
                }
            }
        }
        changed
    }

    fn may_cross(&self, value: Option<Val>) -> bool {
        value.is_some_and(|value| self.may_cross[value.index()])
    }

    /// Whether a statement takes an address away from something that is not in the same object, or computes with
    /// such a result.
    fn result_may_cross(&self, facts: &Facts, at: usize) -> bool {
        let op = facts.proc.code[at].op;
        let operands = facts.ssa().uses(at);
        let takes_address_away = match (op, operands) {
            (Op::Sub, &[left, right]) => {
                self.get(right).is_made_here() && self.get(left) != self.get(right)
            }
            (Op::Neg, &[only]) => self.get(only).is_made_here(),
            _ => false,
        };
        takes_address_away
            || (op.is_operator() && operands.iter().any(|&value| self.may_cross(value)))
    }

    /// Records that a value may point into an object, and says whether that is news.
    fn meet(&mut self, value: Val, object: Object) -> bool {
        let old = self.objects[value.index()];
        let new = match old {
            Some(other) if other != object => Object::Unknown,
            _ => object,
        };
        self.objects[value.index()] = Some(new);
        old != Some(new)
    }

    /// The object of a statement's result.
    fn computed(&self, facts: &Facts, at: usize) -> Object {
        let stmt = &facts.proc.code[at];
        match (stmt.op, &stmt.args[..]) {
            _ if facts.is_volatile(stmt) => Object::Unknown,
            (Op::Alloc, _) => Object::Allocated(at as u32),
            (Op::Addr, &[Operand::Var(var)]) => Object::of(facts, var),
            (Op::Copy, _) | (Op::Sub, [_, Operand::Int(_)]) => self.get(facts.ssa().uses(at)[0]),
            (Op::Convert, _) if !stmt.ty.is_float() => self.get(facts.ssa().uses(at)[0]),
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
        let terms = &facts.ssa().uses(at)[..operands.len()];
        if terms.iter().any(|&term| self.may_cross(term)) {
            return Object::Unknown;
        }
        // Without types, either term may be the address.
        match operands {
            [_] | [_, Operand::Int(_), ..] => object(0),
            [Operand::Int(_), _] => object(1),
            _ => match (object(0), object(1)) {
                (one, other) if one.is_made_here() && other.is_made_here() => Object::Unknown,
                (made, _) | (_, made) if made.is_made_here() => made,
                _ => Object::Unknown,
            },
        }
    }
}
