//! Which names are arrays. One that is never assigned is an array if it is subscripted, by its own name or by that of
//! a parameter or a copy that it reaches. So is `A` in `t = addr(A) - 4`, when `t` is then used to reach a cell
//! and nothing declares `A` or uses its value.

use tac_ir::{EntityRef, Kind, Op, Proc, Role};

use super::flow::{self, Flow, Value};
use super::implications::Implications;
use super::scopes::{Place, Scopes};

#[derive(Clone, Copy)]
enum Fact {
    /// The value that it holds is subscripted.
    Subscripted,
    /// A cell is found from it.
    Followed,
    /// A cell is found at some distance from it.
    Offset,
}

const FACTS: usize = 3;

fn fact(fact: Fact, place: Place) -> usize {
    FACTS * place.index() + fact as usize
}

/// The kind of each place.
pub(super) fn kinds(procs: &[Proc], scopes: &Scopes) -> Vec<Kind> {
    let is_array = used_as_arrays(procs, scopes);
    let mut kinds = vec![Kind::Scalar; scopes.len()];
    for (at, kind) in kinds.iter_mut().enumerate() {
        // A name that is subscripted and also assigned is a pointer.
        if is_array[at] && !scopes.is_assigned[at] {
            *kind = Kind::Array;
        }
    }
    for (place, declared) in &scopes.declared {
        if let Some(kind) = declared.kind {
            kinds[place.index()] = kind;
        }
    }
    for (index, proc) in procs.iter().enumerate() {
        for var in proc.vars.iter() {
            let kind = proc.vars[var].kind;
            if matches!(kind, Kind::Slot | Kind::Register) {
                kinds[scopes.place(index, var).index()] = kind;
            }
        }
    }
    kinds
}

/// For each place, whether the statements use it as an array. The facts go backwards, from a use to where its value came from.
fn used_as_arrays(procs: &[Proc], scopes: &Scopes) -> Vec<bool> {
    use Fact::*;
    let mut facts = Implications::default();
    let mut addressed = Vec::new();
    // Without `&`, only the first kind of fact matters, and the others are spared.
    let takes_addresses = procs
        .iter()
        .flat_map(|proc| &proc.code)
        .any(|stmt| stmt.op == Op::Addr);
    flow::each(procs, scopes, |flow| match flow {
        Flow::Access {
            base,
            has_subscript,
        } => {
            facts.assume(fact(Followed, base));
            if has_subscript {
                facts.assume(fact(Subscripted, base));
                facts.assume(fact(Offset, base));
            }
        }
        Flow::Copy {
            from: Value::Of(from),
            to,
        }
        | Flow::Pass {
            from: Value::Of(from),
            to,
        }
        | Flow::Binds {
            actual: from,
            formal: to,
        } => {
            facts.add(fact(Subscripted, to), fact(Subscripted, from));
            if takes_addresses {
                facts.add(fact(Followed, to), fact(Followed, from));
                facts.add(fact(Offset, to), fact(Offset, from));
            }
        }
        Flow::Operand {
            from: Value::Of(from),
            to,
            is_offset: true,
        } if takes_addresses => {
            facts.add(fact(Followed, to), fact(Followed, from));
            facts.add(fact(Followed, to), fact(Offset, from));
        }
        Flow::Address { of, to } => addressed.push((of, to)),
        _ => {}
    });
    let holds = facts.solve(FACTS * scopes.len());
    let mut is_array: Vec<bool> = (0..scopes.len())
        .map(|at| holds[fact(Subscripted, Place::new(at))])
        .collect();
    let is_read = if takes_addresses {
        read_as_values(procs, scopes)
    } else {
        vec![false; scopes.len()]
    };
    for (of, to) in addressed {
        let is_scalar = is_read[of.index()] || scopes.declared.contains_key(&of);
        if holds[fact(Offset, to)] && !is_scalar {
            is_array[of.index()] = true;
        }
    }
    is_array
}

/// For each place, whether a statement uses its value, or passes it by reference.
fn read_as_values(procs: &[Proc], scopes: &Scopes) -> Vec<bool> {
    let mut is_read = vec![false; scopes.len()];
    for (index, proc) in procs.iter().enumerate() {
        for stmt in &proc.code {
            for (arg, role) in stmt.args.iter().zip(stmt.roles()) {
                let Some(var) = arg.var() else { continue };
                let is_passed = role == Role::Location && stmt.op == Op::Call;
                if role == Role::Value || is_passed {
                    is_read[scopes.place(index, var).index()] = true;
                }
            }
        }
    }
    is_read
}
