//! What each name may point to, and so which instruction loads or stores through it.
//!
//! ```text
//! float f;  int n
//! p = &f;  *p = 1                 p reaches only floats, so 1 is stored as 1.0
//! q = &n;  if c then q = p
//! *q = 1                          only a run can tell, so the cells get *tags*
//! ```
//!
//! Every assignment is an edge along which these facts flow, whatever the order of the statements. One node stands for
//! the contents of all the cells that a pointer can reach.

use rustc_hash::FxHashMap;
use tac_blocks::Lists;
use tac_ir::{EntityRef, Kind, Name, Op, Operand, Proc, Program, Stmt, Type, addressed_procedures};

use super::places::{Place, Places};

/// What a value may be, besides a number. Each is a bit.
type Reach = u16;

/// The address of a variable or an array whose cells have the type at this bit's position.
const NAMED: [Type; 4] = [Type::INT, Type::INT32, Type::FLOAT, Type::FLOAT32];
/// The address of an allocation or a table, whose cells convert nothing.
const HEAP: Reach = 1 << 4;
const ANY_OBJECT: Reach = (1 << 5) - 1;
/// The address of a scalar, or of an array's first cell.
const SCALAR: Reach = 1 << 5;
const ARRAY: Reach = 1 << 6;
/// The same after arithmetic.
const BESIDE_SCALAR: Reach = SCALAR << 2;
const INSIDE_ARRAY: Reach = ARRAY << 2;
const STRING: Reach = 1 << 9;
const PROCEDURE: Reach = 1 << 10;
/// The address of an object that has not come by way of a cell. Whatever is loaded may be a number just as well.
const DIRECT: Reach = 1 << 11;

/// What a load finds in a cell, or a store has to put there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// A value of this type.
    Of(Type),
    /// Whatever the tag beside the cell says.
    Tagged,
}

/// What the names of a program may point to.
pub struct Pointees {
    /// For each node. The places come first.
    reach: Vec<Reach>,
    is_exposed: Vec<bool>,
    /// What the cells of the heap hold.
    heap: Cell,
    has_typed_pointers: bool,
}

impl Pointees {
    pub(super) fn new(program: &Program, places: &Places) -> Self {
        let mut flows = Flows::new(program, places);
        for (id, proc) in program.procs.iter().enumerate() {
            for stmt in &proc.code {
                flows.statement(id, stmt);
            }
        }
        flows.link_indirect_calls();
        flows.solve();
        let mut pointees = Self {
            reach: flows.reach,
            is_exposed: flows.is_exposed,
            heap: Cell::Tagged,
            has_typed_pointers: program.header.meaning().has_typed_pointers,
        };
        pointees.heap = pointees.heap_cell(program, places);
        pointees
    }

    /// Whether a pointer may reach a variable or an array.
    pub fn is_exposed(&self, place: Place) -> bool {
        self.is_exposed[place.index()]
    }

    /// Whether a variable may hold a string.
    pub fn may_be_string(&self, place: Place) -> bool {
        self.reach[place.index()] & STRING != 0
    }

    /// Whether a variable may hold the address of an object or of a procedure.
    pub fn may_be_address(&self, place: Place) -> bool {
        self.reach[place.index()] & (ANY_OBJECT | PROCEDURE) != 0
    }

    /// Whether a variable may hold the address of an object that was not loaded from a cell.
    pub(super) fn may_be_direct_address(&self, place: Place) -> bool {
        self.reach[place.index()] & DIRECT != 0
    }

    /// What a load, a store or a `fill` finds in its cell. `id` is the index of its procedure.
    pub fn cell(&self, places: &Places, id: usize, proc: &Proc, stmt: &Stmt) -> Cell {
        let value = stmt.dest.map(Operand::Var).or(stmt.args.last().copied());
        let own_type = narrowest_type(proc, value.expect("it loads or stores"));
        let base = stmt.args[0].var().map(|base| &proc.vars[base]);
        match base {
            Some(array) if array.kind == Kind::Array => return Cell::Of(array.ty.arithmetic()),
            Some(pointer) if self.has_typed_pointers => {
                return Cell::Of(pointer.ty.pointee().unwrap_or(own_type).arithmetic());
            }
            _ => {}
        }
        let reach = self.of_cell(places, id, proc, stmt);
        let mut types = named_types(reach);
        if reach & HEAP != 0 {
            let Cell::Of(ty) = self.heap else {
                return Cell::Tagged;
            };
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        let are_integers = !types.iter().any(|ty| ty.is_float());
        match types[..] {
            [] => Cell::Of(own_type),
            [only] => Cell::Of(only),
            // Integers of both widths lie alike in memory, so a tag is needed only to cut a wide one down.
            _ if are_integers && (stmt.op == Op::Load || own_type == Type::INT32) => {
                Cell::Of(Type::INT)
            }
            _ => Cell::Tagged,
        }
    }

    /// Whether a statement may touch the cells beside a scalar, as `p[1]` does after `p = &x`.
    pub(super) fn may_go_beside(
        &self,
        places: &Places,
        id: usize,
        proc: &Proc,
        stmt: &Stmt,
    ) -> bool {
        let reach = self.of_cell(places, id, proc, stmt);
        let stays = stmt
            .cell()
            .is_some_and(|cell| cell[1..].iter().all(|&at| at.int() == Some(0)));
        reach & BESIDE_SCALAR != 0 || (reach & SCALAR != 0 && !stays)
    }

    /// Whether a variable may point to another cell of an array than the first.
    pub(super) fn may_be_inside_array(&self, place: Place) -> bool {
        self.reach[place.index()] & INSIDE_ARRAY != 0
    }

    /// Where the cell of a load, a store or a `fill` may be. In `i[a]`, it is the subscript that has the address.
    fn of_cell(&self, places: &Places, id: usize, proc: &Proc, stmt: &Stmt) -> Reach {
        let mut reach = 0;
        for operand in stmt.cell().unwrap_or(&stmt.args[..1]) {
            let Some(var) = operand.var() else { continue };
            if proc.vars[var].kind == Kind::Array {
                return address_of(proc.vars[var].ty, ARRAY);
            }
            reach |= self.reach[places.of(id, var).index()];
        }
        reach
    }

    /// The heap needs no tags if it holds only integers, or if it and all that it may be mixed up with hold one type.
    fn heap_cell(&self, program: &Program, places: &Places) -> Cell {
        let mut stored = Vec::new();
        let mut mixed_up = 0;
        for (id, proc) in program.procs.iter().enumerate() {
            for stmt in &proc.code {
                if !matches!(stmt.op, Op::Load | Op::Store | Op::Fill) {
                    continue;
                }
                let reach = self.of_cell(places, id, proc, stmt);
                if reach & HEAP == 0 {
                    continue;
                }
                mixed_up |= reach;
                let ty = narrowest_type(proc, stmt.args[stmt.args.len() - 1]);
                if stmt.op != Op::Load && !stored.contains(&ty) {
                    stored.push(ty);
                }
            }
        }
        if !stored.iter().any(|ty| ty.is_float()) {
            let is_wide = stored.contains(&Type::INT);
            return Cell::Of(if is_wide { Type::INT } else { Type::INT32 });
        }
        let has_tables = !program.header.tables.is_empty();
        match stored[..] {
            [only] if !has_tables && named_types(mixed_up).iter().all(|&ty| ty == only) => {
                Cell::Of(only)
            }
            _ => Cell::Tagged,
        }
    }
}

fn narrowest_type(proc: &Proc, operand: Operand) -> Type {
    if proc.is_of_type(operand, Type::INT32) && operand.var().is_none() {
        return Type::INT32;
    }
    proc.type_of(operand).arithmetic()
}

fn named_types(reach: Reach) -> Vec<Type> {
    let bits = (0..NAMED.len()).filter(|bit| reach & (1 << bit) != 0);
    bits.map(|bit| NAMED[bit]).collect()
}

fn address_of(ty: Type, shape: Reach) -> Reach {
    let bit = NAMED.iter().position(|&named| named == ty.arithmetic());
    DIRECT | shape | 1 << bit.expect("every cell holds a number")
}

/// What arithmetic makes of an address.
fn moved(reach: Reach) -> Reach {
    reach | (reach & (SCALAR | ARRAY)) << 2
}

#[derive(Clone, Copy)]
struct Edge {
    to: Place,
    is_arithmetic: bool,
    is_load: bool,
}

/// The graph of the assignments. After the places come the nodes that stand for no variable.
struct Flows<'a> {
    program: &'a Program,
    places: &'a Places,
    ids: FxHashMap<&'a Name, usize>,
    reach: Vec<Reach>,
    is_exposed: Vec<bool>,
    edges: Vec<(Place, Edge)>,
    memory: Place,
    results: Vec<Place>,
    /// What calls through addresses pass at each position, and what they get back.
    indirect_arguments: Vec<Place>,
    indirect_result: Place,
}

impl<'a> Flows<'a> {
    fn new(program: &'a Program, places: &'a Places) -> Self {
        let count = places.count();
        let results = (0..program.procs.len()).map(|id| Place::new(count + 2 + id));
        Self {
            program,
            places,
            ids: program
                .procs
                .iter()
                .map(|proc| &proc.name)
                .zip(0..)
                .collect(),
            reach: vec![0; count + 2 + program.procs.len()],
            is_exposed: vec![false; count],
            edges: Vec::new(),
            memory: Place::new(count),
            indirect_result: Place::new(count + 1),
            results: results.collect(),
            indirect_arguments: Vec::new(),
        }
    }

    fn statement(&mut self, id: usize, stmt: &Stmt) {
        let proc = &self.program.procs[id];
        match (stmt.op, &stmt.args[..]) {
            (Op::Store | Op::Fill, &[base, .., value]) => {
                let cells = self.cells(id, base);
                self.assign(id, value, cells, false);
            }
            (Op::Return, &[value]) => self.assign(id, value, self.results[id], false),
            (Op::Call, _) => self.call(id, stmt),
            _ => {}
        }
        // An array that is a subscript is the true base.
        for &subscript in stmt.cell().map_or(&[][..], |cell| &cell[1..]) {
            self.expose_array(id, subscript);
        }
        let Some(dest) = stmt.dest.filter(|&dest| !proc.vars[dest].ty.is_float()) else {
            return;
        };
        let dest = self.places.of(id, dest);
        match (stmt.op, &stmt.args[..]) {
            (Op::Load, &[base, ..]) => {
                let cells = self.cells(id, base);
                self.link_load(cells, dest);
            }
            (Op::Addr, &[Operand::Var(var)]) if proc.vars[var].kind != Kind::Array => {
                self.expose(self.places.of(id, var));
                self.reach[dest.index()] |= address_of(proc.vars[var].ty, SCALAR);
            }
            (Op::Symbol, &[Operand::Text(name)]) => {
                let is_table = self.program.header.table(&proc.texts[name]).is_some();
                self.reach[dest.index()] |= if is_table { HEAP | DIRECT } else { PROCEDURE };
                self.reach[self.memory.index()] |= if is_table { PROCEDURE } else { 0 };
            }
            (Op::Alloc, _) => self.reach[dest.index()] |= HEAP | DIRECT,
            (Op::ReadLine, _) => self.reach[dest.index()] |= STRING,
            (Op::Copy | Op::Convert | Op::Addr, &[value]) => self.assign(id, value, dest, false),
            (Op::Addr | Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Shl, operands) => {
                for &operand in operands {
                    self.assign(id, operand, dest, true);
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, id: usize, call: &Stmt) {
        let mut result = self.indirect_result;
        if call.is_indirect() {
            for (position, &arg) in call.args[1..].iter().enumerate() {
                let argument = self.indirect_argument(position);
                self.assign(id, arg, argument, false);
            }
        } else if let Some(&callee) = call.callee().and_then(|name| self.ids.get(name)) {
            for (&arg, &formal) in call.args.iter().zip(&self.program.procs[callee].params) {
                self.assign(id, arg, self.places.of(callee, formal), false);
            }
            result = self.results[callee];
        } else {
            return;
        }
        if let Some(dest) = call.dest {
            self.link(result, self.places.of(id, dest), false);
        }
    }

    fn indirect_argument(&mut self, position: usize) -> Place {
        while self.indirect_arguments.len() <= position {
            self.indirect_arguments.push(Place::new(self.reach.len()));
            self.reach.push(0);
        }
        self.indirect_arguments[position]
    }

    fn link_indirect_calls(&mut self) {
        let Program { header, procs, .. } = self.program;
        for name in addressed_procedures(header, procs) {
            let callee = self.ids[name];
            for (position, &formal) in procs[callee].params.iter().enumerate() {
                let argument = self.indirect_argument(position);
                self.link(argument, self.places.of(callee, formal), false);
            }
            self.link(self.results[callee], self.indirect_result, false);
        }
    }

    /// The node of the cells that a base leads to.
    fn cells(&self, id: usize, base: Operand) -> Place {
        match base.var() {
            Some(var) if self.program.procs[id].vars[var].kind == Kind::Array => {
                self.places.of(id, var)
            }
            _ => self.memory,
        }
    }

    fn assign(&mut self, id: usize, value: Operand, to: Place, is_arithmetic: bool) {
        let proc = &self.program.procs[id];
        if proc.type_of(value) == Type::STRING {
            self.reach[to.index()] |= STRING;
        }
        let Some(var) = value.var() else { return };
        if self.expose_array(id, value) {
            let start = address_of(proc.vars[var].ty, ARRAY);
            self.reach[to.index()] |= if is_arithmetic { moved(start) } else { start };
        } else if !proc.vars[var].ty.is_float() {
            self.link(self.places.of(id, var), to, is_arithmetic);
        }
    }

    /// If an operand is an array, notes that its address is about, and says so.
    fn expose_array(&mut self, id: usize, operand: Operand) -> bool {
        let vars = &self.program.procs[id].vars;
        let Some(array) = operand.var().filter(|&var| vars[var].kind == Kind::Array) else {
            return false;
        };
        self.expose(self.places.of(id, array));
        true
    }

    fn expose(&mut self, place: Place) {
        if !std::mem::replace(&mut self.is_exposed[place.index()], true) {
            self.link(place, self.memory, false);
            self.link_load(self.memory, place);
        }
    }

    fn link(&mut self, from: Place, to: Place, is_arithmetic: bool) {
        let edge = Edge {
            to,
            is_arithmetic,
            is_load: false,
        };
        self.edges.push((from, edge));
    }

    fn link_load(&mut self, cells: Place, to: Place) {
        let edge = Edge {
            to,
            is_arithmetic: false,
            is_load: true,
        };
        self.edges.push((cells, edge));
    }

    /// A node comes back on the worklist only when it gains a bit, so the work is linear.
    fn solve(&mut self) {
        let edges = Lists::new(self.reach.len(), self.edges.iter().copied());
        let nodes = (0..self.reach.len()).map(Place::new);
        let mut worklist: Vec<Place> = nodes.filter(|node| self.reach[node.index()] != 0).collect();
        while let Some(node) = worklist.pop() {
            let reach = self.reach[node.index()];
            for edge in &edges[node] {
                let arrives = if edge.is_arithmetic {
                    moved(reach)
                } else if edge.is_load {
                    reach & !DIRECT
                } else {
                    reach
                };
                if arrives & !self.reach[edge.to.index()] != 0 {
                    self.reach[edge.to.index()] |= arrives;
                    worklist.push(edge.to);
                }
            }
        }
    }
}
