//! Where the addresses of a listing lead, so that a type spreads to no cell or formal that its values cannot reach.
//!
//! The optimizer's points-to analysis answers that. It needs no types, so it runs on a draft of the program that has
//! only the scopes and the arrays.

use rustc_hash::FxHashMap;
use tac_flow::{Effects, PointsTo};
use tac_ir::{Dialect, EntityRef, Kind, Op, Proc, Program, Scope, VarInfo};

use super::allocators;
use super::flow::Position;
use super::scopes::Scopes;
use crate::stated::Stated;

/// A statement that has no entry here may reach anything.
#[derive(Default)]
pub(super) struct Targets {
    /// For a call through an address, the indices of its callees.
    pub callees: FxHashMap<Position, Vec<usize>>,
    /// For a load or a store.
    pub cells: FxHashMap<Position, Cells>,
    /// The indices of all the procedures whose address is taken.
    pub addressed: Vec<usize>,
}

/// The cells of the heap that a load or a store may reach.
#[derive(Default)]
pub(super) struct Cells {
    /// The `alloc` of each object, and the offset if that is known.
    pub sites: Vec<(u32, Option<i64>)>,
    /// Whether it is a load that may find an address there.
    pub may_give_address: bool,
}

impl Targets {
    pub(super) fn new(procs: &[Proc], stated: &Stated, scopes: &Scopes, kinds: &[Kind]) -> Self {
        let mut targets = Self::default();
        let mut makes_addresses = false;
        for proc in procs {
            proc.visit(|stmt| makes_addresses |= matches!(stmt.op, Op::Alloc | Op::Symbol));
        }
        if !makes_addresses {
            return targets;
        }
        let mut draft = draft(procs, stated, scopes, kinds);
        let addressed = tac_ir::addressed_procedures(&draft.header, procs);
        targets.addressed = addressed
            .into_iter()
            .filter_map(|name| scopes.procs.get(name).copied())
            .collect();
        // The analysis relies on the rules of the IR. A listing that breaks one is refused later.
        if tac_ir::verify_untyped(&draft).is_err() {
            return targets;
        }

        let copies = allocators::copy_for_each_call(&mut draft);
        let effects = Effects::within_listing(&draft);
        let points_to = PointsTo::within_listing(&draft, &effects);
        let is_library = draft.main().is_none();
        for (index, proc) in procs.iter().enumerate() {
            for (at, stmt) in proc.code.iter().enumerate() {
                let position = Position { proc: index, at };
                if let Some(cells) = cells(&points_to, &copies[index], at) {
                    targets.cells.insert(position, cells);
                }
                if stmt.is_indirect()
                    && let Some(callees) = callees(&points_to, &copies[index], at)
                    // The callers of a library may pass the address that the listing does not.
                    && !(callees.is_empty() && is_library)
                {
                    targets.callees.insert(position, callees);
                }
            }
        }
        targets
    }
}

/// What an access reaches in all the copies of its procedure, if that is known.
fn cells(points_to: &PointsTo, copies: &[usize], at: usize) -> Option<Cells> {
    let mut all: Option<Cells> = None;
    for &copy in copies {
        if !points_to.gets_address(copy, at) {
            continue;
        }
        let all = all.get_or_insert_default();
        all.sites.extend(points_to.heap_cells(copy, at)?);
        all.may_give_address |= points_to.may_load_address(copy, at);
    }
    all
}

/// What a call through an address reaches in all the copies of its procedure, if that is known.
fn callees(points_to: &PointsTo, copies: &[usize], at: usize) -> Option<Vec<usize>> {
    let mut all = Vec::new();
    for &copy in copies {
        all.extend(points_to.callees(copy, at)?);
    }
    all.sort_unstable();
    all.dedup();
    Some(all)
}

/// The program with its scopes and arrays, and with every variable an integer.
fn draft(procs: &[Proc], stated: &Stated, scopes: &Scopes, kinds: &[Kind]) -> Program {
    let mut draft = Program::default();
    draft.header.tables.clone_from(&stated.tables);
    for (index, original) in procs.iter().enumerate() {
        let mut proc = original.clone();
        for var in proc.vars.iter() {
            let info = VarInfo {
                kind: kinds[scopes.place(index, var).index()],
                scope: scopes.scope(index, original, var),
                ..VarInfo::default()
            };
            if info.kind == Kind::Register {
                draft.header.dialect = Dialect::Machine;
            }
            if info.scope == Scope::Global {
                let name = proc.vars.name(var).clone();
                draft.header.globals.declare(name, info.clone());
            }
            proc.vars[var] = info;
        }
        super::pass_arrays_as_values(&mut proc);
        draft.procs.push(proc);
    }
    draft
}
