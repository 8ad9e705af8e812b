//! Pointers of unknown origin: those that a program follows without having made them.
//!
//! ```text
//! x = 1
//! *p = 5      // p is an input, so it may hold the address of x
//! z = x + 1
//! ```
//!
//! If a program follows one, every name is in reach of pointers, but for temporaries and registers. The analysis
//! ignores the order of statements: it collects where each variable's values may come from, until nothing changes.
//! That also tells whether the address of a local may come to the output.

mod origin;

use tac_blocks::{Cfg, Lists};
use tac_dom::Dominators;
use tac_ir::{Actual, EntityRef, Kind, Op, Operand, Proc, Program, Role, Scope, Stmt, Var, handle};

use self::origin::Origin;
use crate::pointers::is_pointer;
use crate::{CallGraph, read_before_set};

/// Whether a program follows a pointer that may come from outside, or to which no address that it takes can flow.
pub(crate) fn follows_unknown_pointer(program: &Program, calls: &CallGraph) -> bool {
    if !program.procs.iter().any(follows_pointer) {
        return false;
    }
    let graph = ValueGraph::of(program, calls);
    let origins = graph.solve();
    graph
        .followed
        .iter()
        .any(|pointer| origins[pointer.index()].is_unknown_pointer())
}

/// Whether a program may print the address of a variable or an array that is no global.
pub fn prints_local_address(program: &Program, calls: &CallGraph) -> bool {
    let graph = ValueGraph::of(program, calls);
    let origins = graph.solve();
    let mut printed = graph.printed.iter();
    printed.any(|value| origins[value.index()].may_be_local_address())
}

fn follows_pointer(proc: &Proc) -> bool {
    let mut found = false;
    for outer in &proc.code {
        outer.visit(&mut |stmt| found |= cells(stmt).any(|cell| is_pointer(proc, cell[0])));
    }
    found
}

/// The cells that a statement touches, passes or takes the address of.
fn cells(stmt: &Stmt) -> impl Iterator<Item = &[Operand]> {
    let own = match stmt.op {
        Op::Fill => Some(&stmt.args[..1]),
        Op::Addr if stmt.args.len() > 1 => Some(&stmt.args[..]),
        _ => stmt.cell(),
    };
    let passed = stmt.actuals().filter_map(|actual| match actual {
        Actual::Cell(cell) => Some(cell),
        Actual::Thunk(thunk) if thunk.is_cell => Some(&thunk.result[..]),
        _ => None,
    });
    own.into_iter().chain(passed)
}

handle! {
    /// Something that holds values: a variable, a procedure's result, a sum inside a subscript, or all of memory.
    Node
}

/// `to = left op right`
#[derive(Clone, Copy)]
struct Flow {
    to: Node,
    op: Op,
    left: Node,
    right: Node,
}

/// How values flow between the variables of a whole program.
struct ValueGraph<'a> {
    program: &'a Program,
    calls: &'a CallGraph,
    /// What each node holds before any flow.
    first: Vec<Origin>,
    /// For each procedure, the node of each variable.
    vars: Vec<Vec<Node>>,
    results: Vec<Node>,
    /// These four stand for any value of that origin.
    number: Node,
    own_address: Node,
    local_address: Node,
    outside: Node,
    /// Every cell, and every variable whose address is taken.
    memory: Node,
    /// What calls through addresses pass, argument by argument, and what they get back.
    indirect_arguments: Vec<Node>,
    indirect_result: Node,
    flows: Vec<Flow>,
    /// The addresses that loads and stores go to.
    followed: Vec<Node>,
    printed: Vec<Node>,
}

impl<'a> ValueGraph<'a> {
    fn of(program: &'a Program, calls: &'a CallGraph) -> Self {
        let mut graph = Self::without_statements(program, calls);
        for (id, proc) in program.procs.iter().enumerate() {
            graph.add_first_values(id, proc);
            proc.visit(|stmt| graph.add_statement(id, stmt));
        }
        graph
    }

    fn without_statements(program: &'a Program, calls: &'a CallGraph) -> Self {
        let mut first = Vec::new();
        let mut node = |origin| {
            first.push(origin);
            Node::new(first.len() - 1)
        };
        let globals: Vec<Node> = program
            .header
            .globals
            .iter()
            .map(|_| node(Origin::default()))
            .collect();
        let mut vars = Vec::new();
        for proc in &program.procs {
            let mut nodes = Vec::new();
            for var in proc.vars.iter() {
                let global = program.header.globals.get(proc.vars.name(var));
                nodes.push(match global {
                    Some(global) if proc.vars[var].scope == Scope::Global => {
                        globals[global.index()]
                    }
                    _ => node(Origin::default()),
                });
            }
            vars.push(nodes);
        }
        let results = program
            .procs
            .iter()
            .map(|_| node(Origin::default()))
            .collect();
        let [number, own_address, outside] =
            [Origin::NUMBER, Origin::OWN_ADDRESS, Origin::OUTSIDE].map(&mut node);
        let local_address = node(Origin::LOCAL_ADDRESS);
        let memory = node(Origin::NUMBER);
        let formals = |proc: usize| program.procs[proc].params.len();
        let most_formals = calls.addressed().map(formals).max().unwrap_or(0);
        // A method may stay in its table after its last call has gone. What it would follow is no input.
        let indirect_arguments = (0..most_formals)
            .map(|_| node(Origin::FROM_CALLER))
            .collect();
        let indirect_result = node(Origin::default());
        let mut graph = Self {
            indirect_arguments,
            indirect_result,
            program,
            calls,
            first,
            vars,
            results,
            number,
            own_address,
            local_address,
            outside,
            memory,
            flows: Vec::new(),
            followed: Vec::new(),
            printed: Vec::new(),
        };
        graph.add_first_values_of_globals(&globals);
        graph
    }

    fn add_first_values_of_globals(&mut self, globals: &[Node]) {
        let Some(main) = self.program.main() else {
            for &node in globals.iter().chain([&self.memory]) {
                self.first[node.index()] = Origin::FROM_CALLER;
            }
            return;
        };
        let header = &self.program.header;
        let is_changed_outside = self.calls.has_missing_code() && !header.assume.isolated_calls;
        let mut is_input = vec![true; globals.len()];
        let before_any_call = main
            .code
            .iter()
            .take_while(|stmt| stmt.op != Op::Call && !stmt.op.ends_block());
        for dest in before_any_call.filter_map(|stmt| stmt.dest) {
            if let Some(global) = header.globals.get(main.vars.name(dest)) {
                is_input[global.index()] = false;
            }
        }
        for global in header.globals.iter() {
            if header.globals[global].kind == Kind::Array {
                self.copy(self.outside, self.memory);
            } else if is_input[global.index()] || is_changed_outside {
                self.copy(self.outside, globals[global.index()]);
            }
        }
        if self.calls.has_missing_code() {
            self.copy(self.outside, self.memory);
        }
    }

    fn add_first_values(&mut self, id: usize, proc: &Proc) {
        let cfg = Cfg::new(proc);
        for var in read_before_set(proc, &cfg, &Dominators::new(&cfg, cfg.entry())) {
            let node = self.vars[id][var.index()];
            match (proc.vars[var].kind, proc.vars[var].scope) {
                // The cells of main's arrays are inputs.
                (Kind::Array, _) if proc.is_main() => self.copy(self.outside, self.memory),
                _ if proc.is_main() => self.copy(self.outside, node),
                (_, Scope::Local) => self.copy(self.number, node),
                _ => {}
            }
        }
        if proc.result.is_none() {
            self.copy(self.number, self.results[id]);
        }
        if self.calls.is_addressed(id) {
            self.copy(self.results[id], self.indirect_result);
        }
        for (index, &formal) in proc.params.iter().enumerate() {
            let node = self.vars[id][formal.index()];
            if self.calls.is_addressed(id) {
                self.copy(self.indirect_arguments[index], node);
                // Missing code may be handed the address.
                if self.calls.has_missing_code() {
                    self.copy(self.outside, node);
                }
            }
            if proc.vars[formal].scope.is_bound() {
                self.put_in_memory(node);
            }
            if self.program.main().is_none() {
                self.first[node.index()] = Origin::FROM_CALLER;
            } else if self.calls.is_passed_as_value(id) {
                self.copy(self.outside, node);
            }
        }
    }

    fn add_statement(&mut self, id: usize, stmt: &Stmt) {
        let proc = &self.program.procs[id];
        for cell in cells(stmt).filter(|cell| is_pointer(proc, cell[0])) {
            let pointer = self.address_of(id, cell);
            self.followed.push(pointer);
        }
        for (&arg, role) in stmt.args.iter().zip(stmt.roles()) {
            if role == Role::Location && is_pointer(proc, arg) {
                self.put_in_memory(self.node(id, arg));
            }
        }
        if matches!(stmt.op, Op::Print | Op::Put) {
            for &arg in &stmt.args {
                self.printed.push(self.node(id, arg));
            }
        }
        let value = match (stmt.op, &stmt.args[..]) {
            (Op::Store | Op::Fill, [.., value]) => {
                return self.copy(self.node(id, *value), self.memory);
            }
            (Op::Return, [value]) => return self.copy(self.node(id, *value), self.results[id]),
            (Op::Load, _) => self.memory,
            (Op::Addr, &[Operand::Var(var)]) => self.address_of_name(id, var),
            (Op::Alloc | Op::Symbol, _) => self.own_address,
            (Op::Addr, cell) => self.address_of(id, cell),
            (Op::Call, _) => self.add_call(id, stmt),
            (Op::Convert, _) if stmt.ty.is_float() => self.number,
            (op, [left, rest @ ..]) => {
                if let Some(dest) = stmt.dest {
                    let to = self.vars[id][dest.index()];
                    let left = self.node(id, *left);
                    let right = rest.first().map_or(left, |&right| self.node(id, right));
                    self.flows.push(Flow {
                        to,
                        op,
                        left,
                        right,
                    });
                }
                return;
            }
            (_, []) => self.number,
        };
        if let Some(dest) = stmt.dest {
            self.copy(value, self.vars[id][dest.index()]);
        }
    }

    /// Passes a call's arguments, and gives the node of its result.
    fn add_call(&mut self, id: usize, call: &Stmt) -> Node {
        if call.is_indirect() {
            for (index, &argument) in call.args[1..].iter().enumerate() {
                if let Some(&passed) = self.indirect_arguments.get(index) {
                    self.copy(self.node(id, argument), passed);
                }
            }
            return self.indirect_result;
        }
        let Some(callee) = call.callee().and_then(|name| self.calls.find(name)) else {
            return self.outside;
        };
        for (actual, formal) in call.actuals().zip(&self.program.procs[callee].params) {
            let formal = self.vars[callee][formal.index()];
            match actual {
                Actual::Value(value) => self.copy(self.node(id, value), formal),
                Actual::Thunk(thunk) if !thunk.is_cell => {
                    self.copy(self.node(id, thunk.result[0]), formal)
                }
                // A location is in memory, and so is its formal.
                _ => {}
            }
        }
        self.results[callee]
    }

    /// The node of a cell's address: its base plus its first subscript.
    fn address_of(&mut self, id: usize, cell: &[Operand]) -> Node {
        let base = self.node(id, cell[0]);
        let Some(&subscript) = cell.get(1) else {
            return base;
        };
        self.first.push(Origin::default());
        let sum = Node::new(self.first.len() - 1);
        self.flows.push(Flow {
            to: sum,
            op: Op::Add,
            left: base,
            right: self.node(id, subscript),
        });
        sum
    }

    fn address_of_name(&self, id: usize, var: Var) -> Node {
        match self.program.procs[id].vars[var].scope {
            Scope::Global => self.own_address,
            Scope::Local | Scope::Param(_) => self.local_address,
        }
    }

    fn node(&self, id: usize, operand: Operand) -> Node {
        let is_array = |var: Var| self.program.procs[id].vars[var].kind == Kind::Array;
        match operand {
            Operand::Var(var) if is_array(var) => self.address_of_name(id, var),
            Operand::Var(var) => self.vars[id][var.index()],
            _ => self.number,
        }
    }

    fn copy(&mut self, from: Node, to: Node) {
        self.flows.push(Flow {
            to,
            op: Op::Copy,
            left: from,
            right: from,
        });
    }

    /// Any load may give what this variable holds, and any store may change it.
    fn put_in_memory(&mut self, node: Node) {
        self.copy(node, self.memory);
        self.copy(self.memory, node);
    }

    fn solve(&self) -> Vec<Origin> {
        let reads = self
            .flows
            .iter()
            .flat_map(|&flow| [(flow.left, flow), (flow.right, flow)]);
        let readers = Lists::new(self.first.len(), reads);
        let mut origins = self.first.clone();
        let mut worklist = self.flows.clone();
        while let Some(flow) = worklist.pop() {
            let Flow {
                to,
                op,
                left,
                right,
            } = flow;
            let computed = Origin::of_operation(op, origins[left.index()], origins[right.index()]);
            let joined = origins[to.index()].or(computed);
            if joined != origins[to.index()] {
                origins[to.index()] = joined;
                worklist.extend(&readers[to]);
            }
        }
        origins
    }
}
