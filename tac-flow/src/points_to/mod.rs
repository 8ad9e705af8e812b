//! Points-to analysis, after Andersen: which objects, tables and procedures each value may point to, in a whole program.
//!
//! ```text
//! p = alloc 2                 p points to the start of this site's objects
//! t = addressof T
//! p[0] = t                    whose cell 0 may point to T
//! call f(p)
//! proc f(q) {                 so q points to them too
//!     u = q[0]                u to T
//!     m = u[1]                and m to the second procedure of T
//! ```
//!
//! All the objects that one `alloc` makes count as one, its *site*, but its cells are kept apart. The order of stores
//! is ignored, and so is which call a procedure runs for. This file turns statements into uses of nodes, `solver`
//! spreads the pointers along those, and `footprints` keeps what aliasing needs of the result.

mod footprints;
mod solver;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use tac_ir::{EntityRef, Kind, Op, Operand, Proc, Program, Stmt, Var};

pub(crate) use self::footprints::{Footprint, Footprints, Heap};
use self::solver::{Method, Node, Pointer, Ports, Solver, Target, Use};
use crate::addresses::as_global;
use crate::{Analyses, Effects, Facts, Val};

/// What the values of a program may point to.
pub struct PointsTo<'a> {
    solver: Solver<'a>,
    /// The first of the nodes of the globals.
    globals: Node,
    /// For each site, its procedure and its source line.
    sites: Vec<(usize, u32)>,
    /// What each array holds, and what the variables in memory do.
    named: Vec<Node>,
    /// The address of each call through one, by its procedure and position.
    called: FxHashMap<(usize, usize), Node>,
    /// The same for the address of each load and store.
    accessed: FxHashMap<(usize, usize), Node>,
    /// And for the result of each load.
    loaded: FxHashMap<(usize, usize), Node>,
    /// The addresses that each procedure stores to or frees.
    written: Vec<(usize, Node)>,
    /// Addresses may come from where we cannot see.
    is_open: bool,
}

impl<'a> PointsTo<'a> {
    /// A value that may point to more sites than this is taken to point to anything.
    pub const MOST_SITES: usize = solver::MOST_POINTERS;

    /// Analyses a program.
    pub fn new(program: &'a Program, effects: &'a Effects) -> Self {
        Self::analyse(program, effects, is_open(program, effects))
    }

    /// Follows only the addresses that the listing itself moves, and none that its input or other code might bring.
    pub fn within_listing(program: &'a Program, effects: &'a Effects) -> Self {
        Self::analyse(program, effects, passes_locations(program))
    }

    fn analyse(program: &'a Program, effects: &'a Effects, is_open: bool) -> Self {
        let mut solver = Solver::new(program, effects.calls());
        let globals = solver.nodes(program.header.globals.len());
        let mut points_to = Self {
            named: vec![solver.variables],
            solver,
            globals,
            sites: Vec::new(),
            called: FxHashMap::default(),
            accessed: FxHashMap::default(),
            loaded: FxHashMap::default(),
            written: Vec::new(),
            is_open,
        };
        if points_to.is_open {
            points_to.assume_anything_outside(program);
        }
        for (id, proc) in program.procs.iter().enumerate() {
            let analyses = Analyses::default();
            let facts = Facts::new(&program.header, effects, proc, &analyses);
            Builder::new(&mut points_to, facts, id).add_procedure();
        }
        points_to.solver.solve();
        points_to
    }

    /// The procedures whose addresses may come to a call, given by its procedure and position. `None` means any.
    pub fn callees(&self, proc: usize, at: usize) -> Option<Vec<usize>> {
        let mut callees = Vec::new();
        let Some(&address) = self.called.get(&(proc, at)) else {
            // It is unreachable.
            return Some(callees);
        };
        for pointer in self.solver.pointers(address) {
            match pointer.target {
                Target::Procedure(callee) => callees.push(callee),
                Target::Anything => return None,
                _ => {}
            }
        }
        callees.sort_unstable();
        Some(callees)
    }

    /// Whether some address has been seen to come to a load or a store.
    pub fn gets_address(&self, proc: usize, at: usize) -> bool {
        let address = self.accessed.get(&(proc, at));
        address.is_some_and(|&address| !self.solver.pointers(address).is_empty())
    }

    /// The cells of the heap that a load or a store may reach: the number of each site, and the offset if that is
    /// known. `None` means that its address may be any.
    pub fn heap_cells(&self, proc: usize, at: usize) -> Option<Vec<(u32, Option<i64>)>> {
        let mut cells = Vec::new();
        for pointer in self.solver.pointers(*self.accessed.get(&(proc, at))?) {
            match pointer.target {
                Target::Site(site) => cells.push((site, pointer.offset)),
                Target::Anything => return None,
                _ => {}
            }
        }
        Some(cells)
    }

    /// Whether a load may give an address.
    pub fn may_load_address(&self, proc: usize, at: usize) -> bool {
        let result = self.loaded.get(&(proc, at));
        result.is_some_and(|&result| !self.solver.pointers(result).is_empty())
    }

    fn global(&self, global: Var) -> Node {
        Node::new(self.globals.index() + global.index())
    }

    /// Leaves only what a procedure's own variables and its callees' results show.
    fn assume_anything_outside(&mut self, program: &Program) {
        let mut outside = vec![self.solver.anywhere];
        outside.extend(program.header.globals.iter().map(|var| self.global(var)));
        for ports in &self.solver.procedures {
            outside.extend(&ports.arguments);
        }
        for node in outside {
            self.solver.add(node, Pointer::ANYTHING);
        }
    }
}

/// Whether addresses may come from the input or from other code, or a cell may be reached as a formal by `ref`.
fn is_open(program: &Program, effects: &Effects) -> bool {
    passes_locations(program)
        || program.main().is_none()
        || effects.calls().has_missing_code()
        || effects.addresses.has_unknown_pointer
}

fn passes_locations(program: &Program) -> bool {
    program.procs.iter().any(Proc::takes_locations)
}

/// The operands that may carry an address into a result, by index, each with how far it is moved if that is known.
/// The base and the subscripts of a cell are a sum.
fn carriers(op: Op, operands: &[Operand]) -> SmallVec<[(usize, Option<i64>); 2]> {
    match (op, operands) {
        (Op::Copy | Op::Convert | Op::Arg | Op::Add, [_]) => smallvec![(0, Some(0))],
        (Op::Add, &[_, Operand::Int(distance)]) => smallvec![(0, Some(distance))],
        (Op::Add, &[Operand::Int(distance), _]) => smallvec![(1, Some(distance))],
        (Op::Sub, &[_, Operand::Int(distance)]) => smallvec![(0, distance.checked_neg())],
        // `p + (q - p)` is `q`, and `p * 1` is `p`.
        (Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Neg | Op::Inc | Op::Dec, _) => {
            (0..operands.len()).map(|index| (index, None)).collect()
        }
        _ => smallvec![],
    }
}

/// An offset after a move. One that a 32-bit variable would cut down is not known.
fn moved(offset: Option<i64>, distance: Option<i64>) -> Option<i64> {
    let sum = offset?.checked_add(distance?)?;
    i32::try_from(sum).is_ok().then_some(sum)
}

/// Adds one procedure's statements.
struct Builder<'p, 'a, 'f> {
    points_to: &'p mut PointsTo<'a>,
    facts: Facts<'f>,
    id: usize,
    /// The first of the nodes of its SSA values.
    values: Node,
    /// These stand for every constant, and for the address of every variable.
    number: Node,
    variable_address: Node,
    array_addresses: FxHashMap<Var, Node>,
}

impl<'p, 'a, 'f> Builder<'p, 'a, 'f> {
    fn new(points_to: &'p mut PointsTo<'a>, facts: Facts<'f>, id: usize) -> Self {
        let solver = &mut points_to.solver;
        let values = solver.nodes(facts.ssa().count());
        let number = solver.node();
        let variable_address = solver.address_of(solver.variables);
        let mut array_addresses = FxHashMap::default();
        for var in facts.proc.vars.iter() {
            if facts.proc.vars[var].kind != Kind::Array {
                continue;
            }
            let contents = match as_global(facts.header, facts.proc, var) {
                Some(global) => points_to.global(global),
                None => points_to.solver.node(),
            };
            points_to.named.push(contents);
            array_addresses.insert(var, points_to.solver.address_of(contents));
        }
        Self {
            points_to,
            facts,
            id,
            values,
            number,
            variable_address,
            array_addresses,
        }
    }

    fn solver(&mut self) -> &mut Solver<'a> {
        &mut self.points_to.solver
    }

    fn add_procedure(&mut self) {
        let facts = self.facts;
        let (proc, ssa) = (facts.proc, facts.ssa());
        for (index, &formal) in proc.params.iter().enumerate() {
            let passed = self.points_to.solver.procedures[self.id].arguments[index];
            let own = self.variable(formal, ssa.entry(formal));
            self.solver().copy(passed, own);
        }
        if proc.is_main() && self.points_to.is_open {
            for var in proc.vars.iter() {
                let input = self.variable(var, ssa.entry(var));
                self.solver().add(input, Pointer::ANYTHING);
            }
        }
        for &block in facts.dominators().preorder() {
            for phi in ssa.phis(block) {
                self.add_phi(phi);
            }
        }
        for (at, stmt) in facts.statements() {
            self.add_statement(at, stmt);
        }
    }

    fn add_phi(&mut self, phi: Val) {
        let ssa = self.facts.ssa();
        let is_private = |&var: &Var| self.facts.escapes().is_private(var);
        let Some(var) = ssa.var(phi).filter(is_private) else {
            return;
        };
        let joined = self.variable(var, phi);
        for arg in ssa.args(phi).filter_map(|(_, arg)| arg) {
            let incoming = self.variable(var, arg);
            self.solver().add_use(incoming, Use::Move(joined, Some(0)));
        }
    }

    fn add_statement(&mut self, at: usize, stmt: &Stmt) {
        let result = self.result(at, stmt);
        match (stmt.op, &stmt.args[..]) {
            (Op::Alloc, _) => {
                let site = Target::Site(self.points_to.sites.len() as u32);
                self.points_to.sites.push((self.id, stmt.line));
                self.solver().add(result, Pointer::start_of(site));
            }
            (Op::Symbol, &[Operand::Text(name)]) => {
                let symbol = self.symbol(&self.facts.proc.texts[name]);
                self.solver().add(result, Pointer::start_of(symbol));
            }
            (Op::Addr, &[Operand::Var(var)]) => {
                let array_address = self.array_addresses.get(&var).copied();
                let address = array_address.unwrap_or(self.variable_address);
                self.solver().copy(address, result);
            }
            (Op::Addr, cell) => self.add_moves(at, Op::Add, cell, result),
            (Op::Load, cell) => {
                let address = self.address(at, cell);
                self.solver().add_use(address, Use::LoadInto(result));
                self.points_to.loaded.insert((self.id, at), result);
                self.points_to.accessed.insert((self.id, at), address);
            }
            (Op::Store | Op::Fill, [cell @ .., _]) => {
                let address = if stmt.op == Op::Fill {
                    self.whole_object(at)
                } else {
                    self.address(at, cell)
                };
                let value = self.operand(at, cell.len());
                self.solver().add_use(address, Use::StoreOf(value));
                self.points_to.accessed.insert((self.id, at), address);
                self.points_to.written.push((self.id, address));
            }
            (Op::Free, _) => {
                let freed = self.whole_object(at);
                self.points_to.written.push((self.id, freed));
            }
            (Op::Call, _) => self.add_call(at, stmt, result),
            (Op::Return, [_]) => {
                let value = self.operand(at, 0);
                let returned = self.points_to.solver.procedures[self.id].result;
                self.solver().copy(value, returned);
            }
            (op, operands) => self.add_moves(at, op, operands, result),
        }
    }

    fn add_call(&mut self, at: usize, call: &Stmt, result: Node) {
        // A call that passes a location has more operands than arguments, but then any formal may hold anything.
        let first = usize::from(call.is_indirect());
        let arguments = (first..call.args.len()).map(|index| self.operand(at, index));
        let ports = Ports {
            arguments: arguments.collect(),
            result,
        };
        let named = call.callee();
        if call.is_indirect() {
            let address = self.operand(at, 0);
            self.points_to.called.insert((self.id, at), address);
            let index = self.solver().indirect_calls.len();
            self.solver().indirect_calls.push(ports);
            match self.as_method_call(at, index) {
                Some((object, method)) => self.solver().add_use(object, Use::Receive(method)),
                None => self.solver().add_use(address, Use::Call(index)),
            }
        } else if let Some(callee) = named.and_then(|name| self.facts.effects.calls().find(name)) {
            let callee = self.solver().procedures[callee].clone();
            self.solver().connect(&ports, &callee);
        } else {
            self.solver().add(result, Pointer::ANYTHING);
        }
    }

    /// A call through an address as that of a method, with the node of its object: the address was loaded from a
    /// table, and that from one of the arguments. Each method then gets only the objects that have it.
    fn as_method_call(&self, at: usize, call: usize) -> Option<(Node, Method)> {
        let operands = self.facts.ssa().uses(at);
        let (table, slot) = self.loaded_from(operands[0]?)?;
        let (object, table_offset) = self.loaded_from(table)?;
        let argument = operands[1..]
            .iter()
            .position(|&used| used == Some(object))?;
        let method = Method {
            call,
            argument,
            offsets: [table_offset, slot],
        };
        Some((self.operand(at, argument + 1), method))
    }

    /// The base and the constant offset of the load that gives a value, if one does.
    fn loaded_from(&self, value: Val) -> Option<(Val, i64)> {
        let at = self.facts.ssa().assigned_at(value)?;
        let stmt = &self.facts.proc.code[at];
        let offset = match (stmt.op, &stmt.args[..]) {
            _ if self.facts.is_volatile(stmt) => return None,
            (Op::Load, [_]) => 0,
            (Op::Load, &[_, Operand::Int(offset)]) => offset,
            _ => return None,
        };
        Some((self.facts.ssa().uses(at)[0]?, offset))
    }

    fn add_moves(&mut self, at: usize, op: Op, operands: &[Operand], to: Node) {
        for (index, distance) in carriers(op, operands) {
            let from = self.operand(at, index);
            self.solver().add_use(from, Use::Move(to, distance));
        }
    }

    fn address(&mut self, at: usize, cell: &[Operand]) -> Node {
        let sum = self.solver().node();
        self.add_moves(at, Op::Add, cell, sum);
        sum
    }

    /// A node for the addresses of all the cells of what a statement's first operand points into.
    fn whole_object(&mut self, at: usize) -> Node {
        let base = self.operand(at, 0);
        let anywhere_in_it = self.solver().node();
        self.solver().add_use(base, Use::Move(anywhere_in_it, None));
        anywhere_in_it
    }

    fn symbol(&self, name: &str) -> Target {
        if let Some(proc) = self.facts.effects.calls().find(name) {
            return Target::Procedure(proc);
        }
        let mut tables = self.facts.header.tables.iter();
        let index = tables.position(|table| table.name == name);
        Target::Table(index.expect("a symbol names a procedure or a table"))
    }

    /// The node that a statement's result goes to.
    fn result(&mut self, at: usize, stmt: &Stmt) -> Node {
        let ssa = self.facts.ssa();
        match stmt.dest {
            Some(dest) => self.variable(dest, ssa.def_at(at).unwrap_or(ssa.entry(dest))),
            None => self.solver().node(),
        }
    }

    fn operand(&self, at: usize, index: usize) -> Node {
        let var = self.facts.proc.code[at].args[index].var();
        match var.zip(self.facts.ssa().uses(at)[index]) {
            Some((var, _)) if self.facts.proc.vars[var].kind == Kind::Array => {
                self.array_addresses[&var]
            }
            Some((var, value)) => self.variable(var, value),
            None => self.number,
        }
    }

    /// The node of a variable's value. Where the overlay does not list every change, all its values share one.
    fn variable(&self, var: Var, mut value: Val) -> Node {
        let escapes = self.facts.escapes();
        if escapes.in_memory(var) {
            return self.points_to.solver.variables;
        }
        if let Some(global) = escapes.global(var) {
            return self.points_to.global(global);
        }
        if !escapes.is_private(var) {
            value = self.facts.ssa().entry(var);
        }
        Node::new(self.values.index() + value.index())
    }
}
