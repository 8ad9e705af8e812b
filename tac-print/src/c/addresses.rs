//! Which names may hold an address or a string. All others are plain numbers in C.
//!
//! Values flow along the edges of a graph, whatever the order of the statements. It has a node for each variable, for
//! the cells of each array and for each result, and one for all that a pointer can reach.
//!
//! ```text
//! p = a + i          ADDRESS -> p     i -> p
//! x = *p             MEMORY -> x
//! ```

use rustc_hash::FxHashMap;
use tac_blocks::{Block as Node, Graph};
use tac_ir::{
    Actual, EntityRef, Kind, Op, Operand, Program, Stmt, Type, Var, addressed_procedures,
};

use super::top_level::TopLevel;

/// Where the addresses and strings come from that the program makes.
const ADDRESS: usize = 0;
/// Every cell and variable that a pointer can reach.
const MEMORY: usize = 1;
/// What calls through addresses pass, and what they get back.
const ARGUMENTS: usize = 2;
const RESULTS: usize = 3;
/// The result of the first procedure. Those of the others follow, then the names of the top level, then all others.
const FIRST_RESULT: usize = 4;

pub(super) struct Addresses {
    /// The node of each variable of each procedure.
    nodes: Vec<Vec<usize>>,
    first_name: usize,
    holds_address: Vec<bool>,
    /// Whether the program follows an address, or looks into a string, that its input has to give it.
    pub follows_input: bool,
}

impl Addresses {
    pub(super) fn new(program: &Program, top: &TopLevel) -> Self {
        let first_name = FIRST_RESULT + program.procs.len();
        let mut count = first_name + top.names.len();
        let mut nodes = Vec::new();
        for proc in &program.procs {
            let mut own = Vec::new();
            for var in proc.vars.iter() {
                own.push(
                    top.find(proc, var)
                        .map_or(count, |index| first_name + index),
                );
                count += 1;
            }
            nodes.push(own);
        }

        let mut flows = Flows::new(program, &nodes);
        for (index, name) in top.names.iter().enumerate() {
            if name.is_in_memory || top.takes_addresses && name.info.kind == Kind::Array {
                flows.expose(first_name + index);
            }
            if name.info.ty == Type::STRING {
                flows.copy(ADDRESS, first_name + index);
            }
        }
        if top.takes_addresses {
            flows.copy(ADDRESS, MEMORY);
        }
        let holds_address = reached(count, flows.forward_edges(), vec![ADDRESS]);
        let is_followed = reached(count, flows.base_edges(&holds_address), flows.followed);

        let mut follows_input = false;
        for (index, name) in top.names.iter().enumerate() {
            let node = first_name + index;
            let needs_address = name.is_read_first || (name.is_input && !holds_address[node]);
            let is_plain_string = name.info.ty == Type::STRING && name.info.kind != Kind::Array;
            follows_input |= is_followed[node] && needs_address && !is_plain_string;
        }
        Self {
            nodes,
            first_name,
            holds_address,
            follows_input,
        }
    }

    pub(super) fn in_variable(&self, proc: usize, var: Var) -> bool {
        self.holds_address[self.nodes[proc][var.index()]]
    }

    pub(super) fn in_top_level_name(&self, index: usize) -> bool {
        self.holds_address[self.first_name + index]
    }

    pub(super) fn in_result(&self, proc: usize) -> bool {
        self.holds_address[FIRST_RESULT + proc]
    }
}

/// For each node, whether a path leads to it from one of `pending`.
fn reached(count: usize, edges: Vec<(usize, usize)>, mut pending: Vec<usize>) -> Vec<bool> {
    let edges = edges
        .into_iter()
        .map(|(from, to)| (Node::new(from), Node::new(to)));
    let graph = Graph::new(count, edges.collect());
    let mut is_reached = vec![false; count];
    while let Some(node) = pending.pop() {
        if !is_reached[node] {
            is_reached[node] = true;
            pending.extend(graph.succs(Node::new(node)).iter().map(|next| next.index()));
        }
    }
    is_reached
}

/// A node gets what an operator makes of some others.
struct Flow {
    op: Op,
    from: Vec<usize>,
    to: usize,
}

struct Flows<'a> {
    program: &'a Program,
    nodes: &'a [Vec<usize>],
    callees: FxHashMap<&'a str, usize>,
    all: Vec<Flow>,
    /// The nodes that are used as addresses.
    followed: Vec<usize>,
}

impl<'a> Flows<'a> {
    fn new(program: &'a Program, nodes: &'a [Vec<usize>]) -> Self {
        let names = program.procs.iter().map(|proc| proc.name.as_str());
        let mut flows = Self {
            program,
            nodes,
            callees: names.zip(0..).collect(),
            all: Vec::new(),
            followed: Vec::new(),
        };
        for (index, proc) in program.procs.iter().enumerate() {
            let is_taken = proc.addresses_taken();
            for var in proc.vars.iter() {
                if is_taken[var.index()] || proc.vars[var].scope.is_bound() {
                    flows.expose(nodes[index][var.index()]);
                }
                if proc.vars[var].ty == Type::STRING {
                    flows.copy(ADDRESS, nodes[index][var.index()]);
                }
            }
            proc.visit(|stmt| flows.statement(index, stmt));
        }
        // The cells of a table hold addresses that no statement has stored.
        if !program.header.tables.is_empty() {
            flows.copy(ADDRESS, MEMORY);
        }
        for name in addressed_procedures(&program.header, &program.procs) {
            let callee = flows.callees[name.as_str()];
            for param in &program.procs[callee].params {
                flows.copy(ARGUMENTS, nodes[callee][param.index()]);
            }
            flows.copy(FIRST_RESULT + callee, RESULTS);
        }
        flows
    }

    fn copy(&mut self, from: usize, to: usize) {
        let from = vec![from];
        self.all.push(Flow {
            op: Op::Copy,
            from,
            to,
        });
    }

    /// Notes that a pointer can reach a variable, or the cells of an array.
    fn expose(&mut self, node: usize) {
        self.copy(node, MEMORY);
        self.copy(MEMORY, node);
    }

    /// The node of an operand's value, unless that is sure to be a number.
    fn value(&mut self, proc: usize, operand: Operand) -> Option<usize> {
        if let Operand::Text(_) = operand {
            return Some(ADDRESS);
        }
        let var = operand.var()?;
        let node = self.nodes[proc][var.index()];
        let info = &self.program.procs[proc].vars[var];
        match info.kind {
            Kind::Array => {
                self.expose(node);
                Some(ADDRESS)
            }
            _ if info.ty.is_float() => None,
            _ => Some(node),
        }
    }

    fn assign(&mut self, proc: usize, operand: Operand, to: usize) {
        if let Some(from) = self.value(proc, operand) {
            self.copy(from, to);
        }
    }

    /// The node of the cells that a base leads to.
    fn cells(&mut self, proc: usize, base: Operand) -> usize {
        if let Some(var) = base.var()
            && self.program.procs[proc].vars[var].kind == Kind::Array
        {
            return self.nodes[proc][var.index()];
        }
        self.follow(proc, base);
        MEMORY
    }

    fn follow(&mut self, proc: usize, base: Operand) {
        let node = self.value(proc, base);
        self.followed.extend(node);
    }

    fn statement(&mut self, proc: usize, stmt: &Stmt) {
        // An array that is no base may be reached from another, as in `i[a]`.
        let bases = usize::from(matches!(stmt.op, Op::Load | Op::Store | Op::Fill));
        let operands = stmt.args[bases..].iter().filter_map(|arg| arg.var());
        for var in operands.chain(stmt.thunk_results()) {
            if self.program.procs[proc].vars[var].kind == Kind::Array {
                self.expose(self.nodes[proc][var.index()]);
            }
        }
        let mut from = Vec::new();
        match (stmt.op, &stmt.args[..]) {
            (Op::Call, _) => from.extend(self.call(proc, stmt)),
            (Op::Load, &[base, ..]) => from.push(self.cells(proc, base)),
            (Op::Store | Op::Fill, &[base, .., value]) => {
                let cells = self.cells(proc, base);
                self.assign(proc, value, cells);
            }
            (Op::Return, &[value]) => self.assign(proc, value, FIRST_RESULT + proc),
            (Op::Addr, &[base, ..]) => {
                if stmt.args.len() > 1 {
                    self.follow(proc, base);
                }
                from.push(ADDRESS);
            }
            (Op::Length | Op::CharAt, &[string, ..]) => self.follow(proc, string),
            (Op::StrCmp, &[left, right]) => {
                self.follow(proc, left);
                self.follow(proc, right);
            }
            (Op::Alloc | Op::Symbol | Op::ReadLine, _) => from.push(ADDRESS),
            (op, operands) if keeps_addresses(op) && !stmt.ty.is_float() => {
                from.extend(operands.iter().filter_map(|&arg| self.value(proc, arg)));
            }
            // A register keeps what it is given, whatever the type of the instruction.
            (Op::Copy | Op::Arg, &[source]) => from.extend(self.value(proc, source)),
            _ => {}
        }
        if let Some(dest) = stmt.dest
            && let Some(to) = self.value(proc, dest.into())
        {
            let op = stmt.op;
            self.all.push(Flow { op, from, to });
        }
    }

    /// Passes the arguments, and gives the node of the result.
    fn call(&mut self, proc: usize, stmt: &Stmt) -> Option<usize> {
        if stmt.is_indirect() {
            for &argument in &stmt.args[1..] {
                self.assign(proc, argument, ARGUMENTS);
            }
            return Some(RESULTS);
        }
        let callee = *self.callees.get(stmt.callee()?.as_str())?;
        let params = &self.program.procs[callee].params;
        for (actual, param) in stmt.actuals().zip(params) {
            let formal = self.nodes[callee][param.index()];
            match actual {
                Actual::Value(value) => self.assign(proc, value, formal),
                Actual::Variable(_) => {}
                Actual::Cell(cell) => self.follow(proc, cell[0]),
                Actual::Thunk(thunk) if thunk.is_cell => self.follow(proc, thunk.result[0]),
                Actual::Thunk(thunk) => self.assign(proc, thunk.result[0], formal),
            }
        }
        Some(FIRST_RESULT + callee)
    }

    fn forward_edges(&self) -> Vec<(usize, usize)> {
        let mut edges = Vec::new();
        for flow in &self.all {
            edges.extend(flow.from.iter().map(|&from| (from, flow.to)));
        }
        edges
    }

    /// The edges from each node back to those that it would get an address from. Of `a + i`, that is only `a`.
    fn base_edges(&self, holds_address: &[bool]) -> Vec<(usize, usize)> {
        let mut edges = Vec::new();
        for flow in &self.all {
            if matches!(flow.op, Op::Mul | Op::Shl | Op::Neg) {
                continue;
            }
            let has_address = flow.from.iter().any(|&from| holds_address[from]);
            for &from in &flow.from {
                if holds_address[from] || !has_address {
                    edges.push((flow.to, from));
                }
            }
        }
        edges
    }
}

/// Whether the result may be an address if an operand is.
fn keeps_addresses(op: Op) -> bool {
    use Op::*;
    matches!(op, Convert | Add | Sub | Mul | Neg | Shl | Inc | Dec)
}
