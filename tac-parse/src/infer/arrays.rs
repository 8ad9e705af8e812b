//! Which names are arrays. One that is never assigned is an array if it is subscripted, by its own name or by that of
//! a parameter or a copy that it reaches. So is `A` in `t = addr(A) - 4`, when `t` is then used to reach a cell
//! and nothing declares `A` or uses its value.

use tac_ir::{EntityRef, Kind, Op, Proc, Role};

use super::flow::{self, Flow, Implications, Value};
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
    use Fact::*;
    let (mut facts, mut addressed, mut is_read) = (
        Implications::default(),
        Vec::new(),
        vec![false; scopes.len()],
    );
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
            [Subscripted, Offset]
                .into_iter()
                .filter(|_| has_subscript)
                .for_each(|kind| facts.assume(fact(kind, base)));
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
            let kinds = if takes_addresses {
                &[Subscripted, Followed, Offset][..]
            } else {
                &[Subscripted]
            };
            kinds
                .iter()
                .for_each(|&kind| facts.add(fact(kind, to), fact(kind, from)));
        }
        Flow::Operand {
            from: Value::Of(from),
            to,
            is_offset,
        } if takes_addresses => {
            [Followed, Offset]
                .into_iter()
                .filter(|_| is_offset)
                .for_each(|kind| facts.add(fact(Followed, to), fact(kind, from)));
        }
        Flow::Address { of, to } => addressed.push((of, to)),
        _ => {}
    });
    for (index, proc) in procs.iter().enumerate().filter(|_| takes_addresses) {
        let operands = proc.code.iter().flat_map(|stmt| {
            stmt.args
                .iter()
                .zip(stmt.roles())
                .map(|both| (stmt.op, both))
        });
        let read = operands.filter(|&(op, (_, role))| {
            role == Role::Value || role == Role::Location && op == Op::Call
        });
        read.filter_map(|(_, (arg, _))| arg.var())
            .for_each(|var| is_read[scopes.place(index, var).index()] = true);
    }
    let holds = facts.solve(FACTS * scopes.len());
    let mut is_array: Vec<_> = (0..scopes.len())
        .map(|at| holds[fact(Subscripted, Place::new(at))])
        .collect();
    for (of, to) in addressed {
        is_array[of.index()] |=
            holds[fact(Offset, to)] && !is_read[of.index()] && !scopes.declared.contains_key(&of);
    }
    let kind = |(is_array, &is_assigned): (bool, &bool)| {
        if is_array && !is_assigned {
            Kind::Array
        } else {
            Kind::Scalar
        }
    };
    let mut kinds: Vec<_> = is_array
        .into_iter()
        .zip(&scopes.is_assigned)
        .map(kind)
        .collect();
    for (place, declared) in &scopes.declared {
        kinds[place.index()] = declared.kind.unwrap_or(kinds[place.index()]);
    }
    for (index, proc) in procs.iter().enumerate() {
        for var in proc
            .vars
            .iter()
            .filter(|&var| matches!(proc.vars[var].kind, Kind::Slot | Kind::Register))
        {
            kinds[scopes.place(index, var).index()] = proc.vars[var].kind;
        }
    }
    kinds
}
