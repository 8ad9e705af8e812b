//! What aliasing keeps of the points-to analysis.
//!
//! ```text
//! p->next = q         p and r only ever point to the starts of objects,
//! x = r->value        so these are two cells, even if p is r
//! ```
//!
//! Passes change a procedure's values, but not what it is passed, returns or stores. So [`Heap`] records only that, and
//! [`Footprints`] works out the values from it anew. An `alloc` is known by its source line, which passes keep.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tac_ir::{EntityRef, Kind, Op, Operand, Program, Stmt};

use super::solver::{Cells, Node, Pointer, Target};
use super::{PointsTo, carriers, is_open, moved};
use crate::{CallGraph, Def, Effects, Facts, Val};

/// The bit for the variables and arrays, and that for the tables and procedures. The sites share the others.
const NAMES: u32 = 62;
const SYMBOLS: u32 = 63;
const SITE_BITS: u32 = 62;

/// Where an address may point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    /// A bit for each site. A plain number has none.
    sites: u64,
    /// How far it is from the start of its object, if that is always the same.
    offset: Option<i64>,
}

impl Footprint {
    const NUMBER: Self = Self::somewhere_in(0);
    const NAMED: Self = Self::somewhere_in(1 << NAMES);
    const SYMBOL: Self = Self::somewhere_in(1 << SYMBOLS);
    pub(crate) const ANYTHING: Self = Self::somewhere_in(u64::MAX);

    const fn somewhere_in(sites: u64) -> Self {
        Self {
            sites,
            offset: None,
        }
    }

    fn of(pointer: Pointer) -> Self {
        match pointer.target {
            Target::Site(site) => Self {
                sites: 1 << (site % SITE_BITS),
                offset: pointer.offset,
            },
            Target::Anything => Self::ANYTHING,
            Target::Named(_) => Self::NAMED,
            Target::Table(_) | Target::Procedure(_) => Self::SYMBOL,
        }
    }

    fn join(self, other: Self) -> Self {
        if self.sites == 0 {
            return other;
        }
        if other.sites == 0 {
            return self;
        }
        Self {
            sites: self.sites | other.sites,
            offset: self.offset.filter(|_| self.offset == other.offset),
        }
    }

    /// Whether the cells at two addresses are sure to be two.
    pub(crate) fn is_apart_from(self, other: Self) -> bool {
        // Such an access traps. It is left alone, so that it still does.
        if self.sites == 0 || other.sites == 0 {
            return false;
        }
        let both_are_fixed = self.offset.is_some() && other.offset.is_some();
        self.sites & other.sites == 0 || (both_are_fixed && self.offset != other.offset)
    }

    pub(crate) fn fixed_offset(self) -> Option<i64> {
        self.offset
    }

    /// Whether it points only into the heap.
    pub(crate) fn is_on_heap(self) -> bool {
        self.sites != 0 && self.sites >> SITE_BITS == 0
    }

    /// Whether it points only to what cannot be changed.
    pub(crate) fn is_read_only(self) -> bool {
        self.sites == Self::SYMBOL.sites
    }
}

/// The cells that a procedure and its callees may store to or free: a footprint for each of a few offsets.
#[derive(Clone, Debug, Default)]
struct Writes(SmallVec<[Footprint; 4]>);

impl Writes {
    const MOST_OFFSETS: usize = 16;

    fn add(&mut self, mut written: Footprint) {
        if written.sites == 0 {
            return;
        }
        let is_new = self.0.iter().all(|known| known.offset != written.offset);
        if is_new && self.0.len() >= Self::MOST_OFFSETS {
            written.offset = None;
        }
        match self
            .0
            .iter_mut()
            .find(|known| known.offset == written.offset)
        {
            Some(known) => known.sites |= written.sites,
            None => self.0.push(written),
        }
    }

    fn add_all(&mut self, other: &Self) {
        for &written in &other.0 {
            self.add(written);
        }
    }
}

/// Where the addresses may point that cross from one procedure to another, or go through memory.
#[derive(Clone, Debug)]
pub(crate) struct Heap {
    formals: Vec<Vec<Footprint>>,
    results: Vec<Footprint>,
    indirect_result: Footprint,
    writes: Vec<Writes>,
    indirect_writes: Writes,
    globals: Vec<Footprint>,
    /// By the bit of their site.
    cells: FxHashMap<(u32, Cells), Footprint>,
    named: Footprint,
    anywhere: Footprint,
    /// By procedure and source line.
    allocations: FxHashMap<(usize, u32), Footprint>,
}

impl Heap {
    /// There is none if the program has no heap, if its pointers have types, or if too little of it can be seen.
    pub(crate) fn new(program: &Program, effects: &Effects) -> Option<Self> {
        let statements = || program.procs.iter().flat_map(|proc| &proc.code);
        let allocations = || statements().filter(|stmt| stmt.op == Op::Alloc);
        let header = &program.header;
        if !program.has_heap()
            || header.meaning().has_typed_pointers
            || header.target().has_registers
        {
            return None;
        }
        // A copy of a statement without a line gets one, which may be that of another `alloc`.
        if is_open(program, effects) || allocations().any(|stmt| stmt.line == 0) {
            return None;
        }
        Some(Self::of(&PointsTo::new(program, effects), program, effects))
    }

    fn of(points_to: &PointsTo, program: &Program, effects: &Effects) -> Self {
        let solver = &points_to.solver;
        let of = |node: Node| {
            let pointers = solver.pointers(node).iter();
            pointers.fold(Footprint::NUMBER, |all, &one| all.join(Footprint::of(one)))
        };
        let globals = program.header.globals.iter();
        let mut heap = Self {
            formals: Vec::new(),
            results: Vec::new(),
            indirect_result: Footprint::NUMBER,
            writes: vec![Writes::default(); program.procs.len()],
            indirect_writes: Writes::default(),
            globals: globals.map(|var| of(points_to.global(var))).collect(),
            cells: FxHashMap::default(),
            named: Footprint::NUMBER,
            anywhere: of(solver.anywhere),
            allocations: FxHashMap::default(),
        };
        for &contents in &points_to.named {
            heap.named = heap.named.join(of(contents));
        }
        for ports in &solver.procedures {
            let formals = ports.arguments.iter().map(|&formal| of(formal));
            heap.formals.push(formals.collect());
            heap.results.push(of(ports.result));
        }
        for proc in effects.calls().addressed() {
            heap.indirect_result = heap.indirect_result.join(heap.results[proc]);
        }
        for (&(site, cells), &node) in &solver.cells {
            let key = (site % SITE_BITS, cells);
            let known = heap.cells.entry(key).or_insert(Footprint::NUMBER);
            *known = known.join(of(node));
        }
        for (site, &key) in points_to.sites.iter().enumerate() {
            let known = heap.allocations.entry(key).or_insert(Footprint::NUMBER);
            *known = known.join(Footprint::of(Pointer::start_of(Target::Site(site as u32))));
        }
        for &(proc, address) in &points_to.written {
            for &pointer in solver.pointers(address) {
                heap.writes[proc].add(Footprint::of(pointer));
            }
        }
        heap.add_writes_of_callees(effects.calls());
        heap
    }

    /// Completes each procedure's own writes with those of all that it calls.
    fn add_writes_of_callees(&mut self, calls: &CallGraph) {
        // The first round leaves out the calls through addresses, and so finds what those may write.
        for _ in 0..2 {
            for group in calls.bottom_up() {
                let mut all = Writes::default();
                for &proc in group {
                    for callee in calls.named_callees(proc).chain([proc]) {
                        all.add_all(&self.writes[callee]);
                    }
                    if calls.calls_indirectly(proc) {
                        all.add_all(&self.indirect_writes);
                    }
                }
                for &proc in group {
                    self.writes[proc] = all.clone();
                }
            }
            for proc in calls.addressed() {
                self.indirect_writes.add_all(&self.writes[proc]);
            }
        }
    }

    /// Whether a call may store to a cell, or free it. Only the heap is kept track of.
    pub(crate) fn call_may_write(&self, effects: &Effects, call: &Stmt, cell: Footprint) -> bool {
        let writes = match call.callee().and_then(|name| effects.calls().find(name)) {
            Some(callee) => &self.writes[callee],
            None => &self.indirect_writes,
        };
        !cell.is_on_heap() || writes.0.iter().any(|written| !written.is_apart_from(cell))
    }

    /// Where the contents of the cell at an address may point.
    fn contents(&self, address: Footprint) -> Footprint {
        let mut contents = self.anywhere;
        let mut sites = address.sites;
        while sites != 0 {
            let site = sites.trailing_zeros();
            sites &= sites - 1;
            if site == NAMES {
                contents = contents.join(self.named);
            } else if site == SYMBOLS {
                contents = contents.join(Footprint::SYMBOL);
            }
            for cells in Cells::read_at(address.offset) {
                if let Some(&stored) = self.cells.get(&(site, cells)) {
                    contents = contents.join(stored);
                }
            }
        }
        contents
    }
}

/// The footprint of each value of one procedure. Without a list, any may point to anything.
pub(crate) struct Footprints(Option<Vec<Footprint>>);

impl Footprints {
    /// Sweeps enough for any sane nest of loops that follow pointers.
    const SWEEPS: usize = 12;

    pub(crate) fn new(facts: &Facts) -> Self {
        let id = facts.effects.calls().find(&facts.proc.name);
        let Some((heap, id)) = facts.effects.heap.as_ref().zip(id) else {
            return Self(None);
        };
        let ssa = facts.ssa();
        let values = (0..ssa.count()).map(Val::new);
        let mut first: Vec<_> = values.map(|value| given(facts, heap, value)).collect();
        for (&formal, &passed) in facts.proc.params.iter().zip(&heap.formals[id]) {
            let value = &mut first[ssa.entry(formal).index()];
            *value = value.join(passed);
        }
        let mut footprints = Self(Some(first));
        if !(0..Self::SWEEPS).any(|_| !footprints.sweep(facts, heap, id)) {
            // Footprints that are still growing are too small.
            return Self(None);
        }
        footprints
    }

    /// Goes once over the phis and statements, and says whether that changed anything.
    fn sweep(&mut self, facts: &Facts, heap: &Heap, id: usize) -> bool {
        let ssa = facts.ssa();
        let mut changed = false;
        for &block in facts.dominators().reverse_postorder() {
            for phi in ssa.phis(block) {
                for arg in ssa.args(phi).filter_map(|(_, arg)| arg) {
                    changed |= self.add(phi, self.get(Some(arg)));
                }
            }
            for at in facts.cfg().range(block) {
                if let Some(value) = ssa.def_at(at) {
                    changed |= self.add(value, self.computed(facts, heap, id, at));
                }
            }
        }
        changed
    }

    fn get(&self, value: Option<Val>) -> Footprint {
        match (&self.0, value) {
            (None, _) => Footprint::ANYTHING,
            (Some(all), Some(value)) => all[value.index()],
            (Some(_), None) => Footprint::NUMBER,
        }
    }

    /// How far a value is from the start of its object, if it is an address and that is always the same.
    pub(crate) fn fixed_offset(&self, value: Val) -> Option<i64> {
        self.get(Some(value)).offset
    }

    /// Whether a value is never an address.
    pub(crate) fn is_number(&self, value: Val) -> bool {
        self.get(Some(value)).sites == 0
    }

    /// Records that a value may point somewhere, and says whether that is news.
    fn add(&mut self, value: Val, footprint: Footprint) -> bool {
        let Some(all) = &mut self.0 else { return false };
        let old = all[value.index()];
        all[value.index()] = old.join(footprint);
        all[value.index()] != old
    }

    fn computed(&self, facts: &Facts, heap: &Heap, id: usize, at: usize) -> Footprint {
        let stmt = &facts.proc.code[at];
        match (stmt.op, &stmt.args[..]) {
            (Op::Alloc, _) => {
                let known = heap.allocations.get(&(id, stmt.line));
                known.copied().unwrap_or(Footprint::ANYTHING)
            }
            (Op::Symbol, _) => Footprint::SYMBOL,
            (Op::Addr, [_]) => Footprint::NAMED,
            (Op::Addr, cell) => self.of_cell(facts, at, cell),
            (Op::Load, cell) => heap.contents(self.of_cell(facts, at, cell)),
            (Op::Call, _) => returned(facts, heap, stmt),
            (op, operands) => self.of_operation(facts, at, op, operands),
        }
    }

    /// The footprint of the address that a statement's first operands make.
    pub(crate) fn of_cell(&self, facts: &Facts, at: usize, cell: &[Operand]) -> Footprint {
        let mut footprint = self.of_operation(facts, at, Op::Add, cell);
        if facts.proc.code[at].op == Op::Fill {
            footprint.offset = None;
        }
        footprint
    }

    fn of_operation(&self, facts: &Facts, at: usize, op: Op, operands: &[Operand]) -> Footprint {
        let mut result = Footprint::NUMBER;
        for (index, distance) in carriers(op, operands) {
            let carried = self.get(facts.ssa().uses(at)[index]);
            let offset = moved(carried.offset, distance);
            result = result.join(Footprint { offset, ..carried });
        }
        result
    }
}

/// Where a value may point that the procedure's own statements do not explain.
fn given(facts: &Facts, heap: &Heap, value: Val) -> Footprint {
    let (ssa, escapes) = (facts.ssa(), facts.escapes());
    let Some(var) = ssa.var(value) else {
        return Footprint::NUMBER;
    };
    if facts.proc.vars[var].kind == Kind::Array {
        return Footprint::NAMED;
    }
    if facts.is_part() && ssa.def(value) == Def::Entry {
        return Footprint::ANYTHING;
    }
    if escapes.is_private(var) || matches!(ssa.def(value), Def::Stmt(_)) {
        return Footprint::NUMBER;
    }
    match escapes.global(var) {
        Some(global) if !escapes.in_memory(var) => heap.globals[global.index()],
        _ => Footprint::ANYTHING,
    }
}

fn returned(facts: &Facts, heap: &Heap, call: &Stmt) -> Footprint {
    let calls = facts.effects.calls();
    match call.callee().and_then(|name| calls.find(name)) {
        Some(callee) => heap.results[callee],
        None => heap.indirect_result,
    }
}
