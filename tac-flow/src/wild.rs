//! Wild pointers: those that a program follows without having made them. One may reach any object that has a name.

use rustc_hash::FxHashSet;
use tac_blocks::{Cfg, Lists};
use tac_dom::Dominators;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Proc, Program, Scope, Stmt, Var};

use crate::exposure::is_pointer;
use crate::read_before_set;

/// Whether a program follows a pointer that may be an input, or to which no address that it takes can flow.
pub(crate) fn follows_wild_pointer(program: &Program, any_taken: bool) -> bool {
    let followers: Vec<_> =
        program.procs.iter().map(|proc| (proc, pointers(proc))).filter(|(_, bases)| !bases.is_empty()).collect();
    if followers.is_empty() || !any_taken {
        return !followers.is_empty();
    }
    let main = program.main();
    let inputs = main.map_or_else(Vec::new, inputs_of);
    let is_input = main.map_or_else(Vec::new, |main| copies_of(main, inputs.clone()));
    let has_escaped = main.is_some_and(|main| lets_go(main, &is_input));
    // Once its address has been taken, an input may be the result of any load.
    let mut lent = main.iter().flat_map(|main| &main.code).filter(|stmt| stmt.op == Op::Addr);
    let is_lent = lent.any(|stmt| matches!(stmt.args[..], [Operand::Var(var)] if is_input[var.index()]));
    let assigned: FxHashSet<_> = program.procs.iter().flat_map(assigned_globals).collect();
    followers.into_iter().any(|(proc, pointers)| {
        let results =
            |ops: &'static [Op]| proc.code.iter().filter(|stmt| ops.contains(&stmt.op)).filter_map(|stmt| stmt.dest);
        let outside = || {
            proc.vars.iter().filter(|&var| proc.vars[var].kind == Kind::Array || proc.vars[var].scope != Scope::Local)
        };
        let may_hold_address =
            spread(proc, results(&[Op::Addr, Op::Load, Op::Call]).chain(outside()).collect(), |_| true);

        let mut own_inputs = if proc.is_main() { inputs.clone() } else { Vec::new() };
        own_inputs.extend(outside().filter(|&var| is_pointer(proc, var.into())).filter(
            |&var| match proc.vars[var].scope {
                Scope::Global => main.is_some() && !assigned.contains(&**proc.vars.name(var)),
                _ => has_escaped,
            },
        ));
        own_inputs.extend(results(&[Op::Call]).filter(|_| has_escaped));
        own_inputs.extend(results(&[Op::Load]).filter(|_| has_escaped || is_lent));
        let may_be_input = copies_of(proc, own_inputs);
        pointers.iter().any(|pointer| !may_hold_address[pointer.index()] || may_be_input[pointer.index()])
    })
}

/// The bases of the cells that a procedure touches, passes or takes the address of, other than arrays.
fn pointers(proc: &Proc) -> Vec<Var> {
    let mut bases = Vec::new();
    for outer in &proc.code {
        outer.visit(&mut |stmt| {
            bases.extend(
                stmt.cell().or((stmt.op == Op::Addr && stmt.args.len() > 1).then_some(&stmt.args)).map(|cell| cell[0]),
            );
            bases.extend(stmt.actuals().filter_map(|actual| match actual {
                Actual::Cell(cell) => Some(cell[0]),
                Actual::Thunk(thunk) if thunk.is_cell => Some(thunk.result[0]),
                _ => None,
            }));
        });
    }
    bases.into_iter().filter(|&base| is_pointer(proc, base)).filter_map(Operand::var).collect()
}

/// The scalars that main may read before it sets them.
fn inputs_of(main: &Proc) -> Vec<Var> {
    let cfg = Cfg::new(main);
    let mut inputs = read_before_set(main, &cfg, &Dominators::new(&cfg, cfg.entry()));
    inputs.retain(|&var| is_pointer(main, var.into()));
    inputs
}

fn assigned_globals(proc: &Proc) -> impl Iterator<Item = &str> {
    let globals = proc.code.iter().filter_map(|stmt| stmt.dest).filter(|&var| proc.vars[var].scope == Scope::Global);
    globals.map(|var| &**proc.vars.name(var))
}

/// Whether a procedure stores one of these variables or passes it, so that it may come back from anywhere.
fn lets_go(proc: &Proc, is_marked: &[bool]) -> bool {
    let handed = proc.code.iter().flat_map(|stmt| match stmt.op {
        Op::Store => &stmt.args[stmt.args.len() - 1..],
        Op::Call | Op::Arg => &stmt.args[..],
        _ => &[],
    });
    handed.filter_map(|arg| arg.var()).any(|var| is_marked[var.index()])
}

/// An input that is added to another variable is taken for the offset.
fn copies_of(proc: &Proc, inputs: Vec<Var>) -> Vec<bool> {
    spread(proc, inputs, |stmt| stmt.uses().count() == 1)
}

/// For each variable, whether an address in one of `pending` may come to it, by the copies and sums that `counts` accepts.
fn spread(proc: &Proc, mut pending: Vec<Var>, counts: fn(&Stmt) -> bool) -> Vec<bool> {
    let carries =
        |stmt: &&Stmt| matches!(stmt.op, Op::Copy | Op::Arg | Op::Add | Op::Sub | Op::Inc | Op::Dec) && counts(stmt);
    let flows =
        proc.code.iter().filter(carries).flat_map(|stmt| stmt.args.iter().filter_map(|arg| arg.var().zip(stmt.dest)));
    let (flows, mut is_reached) = (Lists::new(proc.vars.len(), flows), vec![false; proc.vars.len()]);
    while let Some(var) = pending.pop() {
        if !std::mem::replace(&mut is_reached[var.index()], true) {
            pending.extend(&flows[var]);
        }
    }
    is_reached
}
