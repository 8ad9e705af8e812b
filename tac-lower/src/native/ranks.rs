//! How many subscripts an array is given under other names. That number is its *rank*.
//!
//! ```text
//! proc f(m) { m[i][j] = 1 }
//! call f(a)                       `a` has the rank 2
//! ```
//!
//! A rank goes backwards from a pointer, along copies, arguments and results. It does not go through cells or calls
//! through addresses, where the arrays of a program cannot be told apart.

use rustc_hash::FxHashMap;
use tac_blocks::Lists;
use tac_ir::{EntityRef, Kind, Name, Op, Operand, Program};

use super::places::{Place, Places};

/// A statement that subscripts a pointer.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub rank: usize,
    pub line: u32,
}

/// For each place, the accesses through the pointers that it is handed to. No two have the same rank, and two are
/// enough to show that they disagree.
pub(super) fn trace_back(
    program: &Program,
    places: &Places,
    mut worklist: Vec<(Place, Access)>,
) -> FxHashMap<Place, Vec<Access>> {
    let copies = copies(program, places);
    let nodes = places.count() + program.procs.len();
    let sources = Lists::new(nodes, copies.iter().copied());
    let mut accesses = FxHashMap::<Place, Vec<Access>>::default();
    while let Some((place, access)) = worklist.pop() {
        let known = accesses.entry(place).or_default();
        if known.len() == 2 || known.iter().any(|other| other.rank == access.rank) {
            continue;
        }
        known.push(access);
        for &source in &sources[place] {
            worklist.push((source, access));
        }
    }
    accesses
}

/// Each copy, as its destination and its source. After the places comes a node for each procedure's result.
fn copies(program: &Program, places: &Places) -> Vec<(Place, Place)> {
    let names = program.procs.iter().map(|proc| &proc.name);
    let ids: FxHashMap<&Name, usize> = names.zip(0..).collect();
    let result_of = |id: usize| Place::new(places.count() + id);
    let mut copies = Vec::new();
    for (id, proc) in program.procs.iter().enumerate() {
        for stmt in &proc.code {
            let dest = stmt.dest.map(|dest| places.of(id, dest));
            match (stmt.op, dest, &stmt.args[..]) {
                (Op::Copy | Op::Convert, Some(dest), &[Operand::Var(var)]) => {
                    copies.push((dest, places.of(id, var)));
                }
                (Op::Addr, Some(dest), &[Operand::Var(var)])
                    if proc.vars[var].kind == Kind::Array =>
                {
                    copies.push((dest, places.of(id, var)));
                }
                (Op::Return, _, &[Operand::Var(var)]) => {
                    copies.push((result_of(id), places.of(id, var)));
                }
                (Op::Call, _, args) => {
                    let Some(&callee) = stmt.callee().and_then(|name| ids.get(name)) else {
                        continue;
                    };
                    for (&arg, &formal) in args.iter().zip(&program.procs[callee].params) {
                        if let Some(var) = arg.var() {
                            copies.push((places.of(callee, formal), places.of(id, var)));
                        }
                    }
                    if let Some(dest) = dest {
                        copies.push((dest, result_of(callee)));
                    }
                }
                _ => {}
            }
        }
    }
    copies
}
