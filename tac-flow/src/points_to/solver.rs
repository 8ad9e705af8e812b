//! The sets of pointers, and how they spread: along copies, and through the loads, stores and calls that follow them.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use tac_ir::{EntityRef, Program, handle};

use super::moved;
use crate::CallGraph;

/// A set with more members than this stands for anything, so that none changes often.
pub(super) const MOST_POINTERS: usize = 64;

handle! {
    /// Something that holds values: an SSA value, a global, a formal, a result or some cells.
    pub Node
}

/// What an address may point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// The objects that one `alloc` makes, which is known by its number.
    Site(u32),
    Table(usize),
    Procedure(usize),
    /// An array, or all the variables in memory, taken as one cell. This node has what it holds.
    Named(Node),
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pointer {
    pub(super) target: Target,
    /// How far it is from the start, if that is always the same.
    pub(super) offset: Option<i64>,
}

impl Pointer {
    pub(super) const ANYTHING: Self = Self::somewhere_in(Target::Anything);

    pub(super) fn start_of(target: Target) -> Self {
        Self {
            target,
            offset: Some(0),
        }
    }

    pub(super) const fn somewhere_in(target: Target) -> Self {
        Self {
            target,
            offset: None,
        }
    }
}

/// Some cells of the objects of one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cells {
    /// What is stored at this offset.
    At(i64),
    /// What is stored at offsets that are not known.
    Somewhere,
    /// All of that together.
    All,
}

impl Cells {
    /// Where a load at an offset may find its value.
    pub(super) fn read_at(offset: Option<i64>) -> SmallVec<[Self; 2]> {
        match offset {
            Some(offset) => smallvec![Self::At(offset), Self::Somewhere],
            None => smallvec![Self::All],
        }
    }
}

/// What is done with the pointers of a node.
#[derive(Clone, Copy)]
pub(super) enum Use {
    /// They go to another node, moved by a distance if that is known.
    Move(Node, Option<i64>),
    LoadInto(Node),
    StoreOf(Node),
    /// The call of this index goes through them.
    Call(usize),
    /// A method is called on them.
    Receive(Method),
}

/// A call whose address is found by two loads from one of its arguments.
#[derive(Clone, Copy)]
pub(super) struct Method {
    pub(super) call: usize,
    pub(super) argument: usize,
    /// Where the table is in the object, and the method in the table.
    pub(super) offsets: [i64; 2],
}

/// The nodes on one side of a call: the arguments or the formals, and the result.
#[derive(Clone)]
pub(super) struct Ports {
    pub(super) arguments: Vec<Node>,
    pub(super) result: Node,
}

pub(super) struct Solver<'a> {
    program: &'a Program,
    calls: &'a CallGraph,
    /// For each node, at most one pointer into each target.
    sets: Vec<SmallVec<[Pointer; 1]>>,
    uses: Vec<SmallVec<[Use; 1]>>,
    copies: FxHashSet<(Node, Node)>,
    worklist: VecDeque<Node>,
    is_waiting: Vec<bool>,
    pub(super) cells: FxHashMap<(u32, Cells), Node>,
    /// What the variables in memory hold.
    pub(super) variables: Node,
    /// What is stored through a pointer that may point to anything.
    pub(super) anywhere: Node,
    pub(super) procedures: Vec<Ports>,
    pub(super) indirect_calls: Vec<Ports>,
    /// For a call of a method and a target, the node for the objects of that target alone.
    receivers: FxHashMap<(usize, Target), Node>,
    /// It stands for every addressed procedure, in a call that may go to anything.
    dispatcher: Option<Ports>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(program: &'a Program, calls: &'a CallGraph) -> Self {
        let mut solver = Self {
            program,
            calls,
            sets: vec![SmallVec::new(); 2],
            uses: vec![SmallVec::new(); 2],
            copies: FxHashSet::default(),
            worklist: VecDeque::new(),
            is_waiting: vec![false; 2],
            cells: FxHashMap::default(),
            variables: Node::new(0),
            anywhere: Node::new(1),
            procedures: Vec::new(),
            indirect_calls: Vec::new(),
            receivers: FxHashMap::default(),
            dispatcher: None,
        };
        solver.copy(solver.anywhere, solver.variables);
        for proc in &program.procs {
            let ports = solver.ports(proc.params.len());
            solver.procedures.push(ports);
        }
        solver
    }

    /// Adds this many nodes in a row, and gives the first.
    pub(super) fn nodes(&mut self, count: usize) -> Node {
        let first = self.sets.len();
        self.sets.resize(first + count, SmallVec::new());
        self.uses.resize(first + count, SmallVec::new());
        self.is_waiting.resize(first + count, false);
        Node::new(first)
    }

    pub(super) fn node(&mut self) -> Node {
        self.nodes(1)
    }

    /// A node for the address of an array, or of any variable, given the node for what that holds.
    pub(super) fn address_of(&mut self, contents: Node) -> Node {
        let address = self.node();
        self.add(address, Pointer::somewhere_in(Target::Named(contents)));
        address
    }

    fn ports(&mut self, arguments: usize) -> Ports {
        Ports {
            arguments: (0..arguments).map(|_| self.node()).collect(),
            result: self.node(),
        }
    }

    pub(super) fn pointers(&self, node: Node) -> &[Pointer] {
        &self.sets[node.index()]
    }

    /// Records that a node may hold a pointer. Two offsets into one target become an unknown one.
    pub(super) fn add(&mut self, node: Node, pointer: Pointer) {
        let set = &mut self.sets[node.index()];
        if set[..] == [Pointer::ANYTHING] {
            return;
        }
        if let Some(known) = set.iter_mut().find(|known| known.target == pointer.target) {
            if known.offset.is_none() || known.offset == pointer.offset {
                return;
            }
            known.offset = None;
        } else if pointer == Pointer::ANYTHING || set.len() == MOST_POINTERS {
            *set = smallvec![Pointer::ANYTHING];
        } else {
            set.push(pointer);
        }
        if !std::mem::replace(&mut self.is_waiting[node.index()], true) {
            self.worklist.push_back(node);
        }
    }

    pub(super) fn add_use(&mut self, node: Node, new: Use) {
        self.uses[node.index()].push(new);
        self.serve(node, new);
    }

    pub(super) fn copy(&mut self, from: Node, to: Node) {
        if self.copies.insert((from, to)) {
            self.add_use(from, Use::Move(to, Some(0)));
        }
    }

    /// Passes a call's arguments to a callee, and its result back.
    pub(super) fn connect(&mut self, call: &Ports, callee: &Ports) {
        for (&argument, &formal) in call.arguments.iter().zip(&callee.arguments) {
            self.copy(argument, formal);
        }
        self.copy(callee.result, call.result);
    }

    /// Spreads the pointers until every use has seen all those of its node.
    pub(super) fn solve(&mut self) {
        while let Some(node) = self.worklist.pop_front() {
            self.is_waiting[node.index()] = false;
            for index in 0..self.uses[node.index()].len() {
                self.serve(node, self.uses[node.index()][index]);
            }
        }
    }

    fn serve(&mut self, node: Node, served: Use) {
        for pointer in self.sets[node.index()].clone() {
            match served {
                Use::Move(to, distance) => {
                    let offset = moved(pointer.offset, distance);
                    self.add(to, Pointer { offset, ..pointer });
                }
                Use::LoadInto(to) => self.load(pointer, to),
                Use::StoreOf(value) => self.store(pointer, value),
                Use::Call(index) => self.call(pointer, index),
                Use::Receive(method) => {
                    let receiver = self.receiver(method, pointer.target);
                    self.add(receiver, pointer);
                }
            }
        }
    }

    fn load(&mut self, pointer: Pointer, to: Node) {
        match pointer.target {
            Target::Site(site) => {
                self.copy(self.anywhere, to);
                for cells in Cells::read_at(pointer.offset) {
                    let from = self.cells(site, cells);
                    self.copy(from, to);
                }
            }
            Target::Table(index) => {
                let table = &self.program.header.tables[index];
                let names = match pointer.offset {
                    Some(offset) => table.at(offset).map_or(&[][..], std::slice::from_ref),
                    None => &table.procs,
                };
                for proc in names.iter().filter_map(|name| self.calls.find(name)) {
                    self.add(to, Pointer::start_of(Target::Procedure(proc)));
                }
            }
            Target::Named(contents) => {
                self.copy(self.anywhere, to);
                self.copy(contents, to);
            }
            Target::Anything => self.add(to, Pointer::ANYTHING),
            // It traps.
            Target::Procedure(_) => {}
        }
    }

    fn store(&mut self, pointer: Pointer, value: Node) {
        match pointer.target {
            Target::Site(site) => {
                let own = pointer.offset.map_or(Cells::Somewhere, Cells::At);
                for cells in [own, Cells::All] {
                    let to = self.cells(site, cells);
                    self.copy(value, to);
                }
            }
            Target::Named(contents) => self.copy(value, contents),
            Target::Anything => self.copy(value, self.anywhere),
            // It traps.
            Target::Table(_) | Target::Procedure(_) => {}
        }
    }

    fn call(&mut self, pointer: Pointer, index: usize) {
        let callee = match pointer.target {
            Target::Procedure(proc) => self.procedures[proc].clone(),
            Target::Anything => self.dispatcher(),
            // It traps.
            _ => return,
        };
        self.connect(&self.indirect_calls[index].clone(), &callee);
    }

    /// Repeats the loads and the call of a method for the objects of one target, and gives the node for those.
    fn receiver(&mut self, method: Method, target: Target) -> Node {
        if let Some(&receiver) = self.receivers.get(&(method.call, target)) {
            return receiver;
        }
        let receiver = self.node();
        self.receivers.insert((method.call, target), receiver);
        let mut loaded = receiver;
        for offset in method.offsets {
            let address = self.node();
            self.add_use(loaded, Use::Move(address, Some(offset)));
            loaded = self.node();
            self.add_use(address, Use::LoadInto(loaded));
        }
        let mut ports = self.indirect_calls[method.call].clone();
        ports.arguments[method.argument] = receiver;
        self.indirect_calls.push(ports);
        self.add_use(loaded, Use::Call(self.indirect_calls.len() - 1));
        receiver
    }

    fn dispatcher(&mut self) -> Ports {
        if let Some(ports) = &self.dispatcher {
            return ports.clone();
        }
        let calls = self.calls;
        let formals = |proc: usize| self.procedures[proc].arguments.len();
        let ports = self.ports(calls.addressed().map(formals).max().unwrap_or(0));
        for proc in calls.addressed() {
            self.connect(&ports, &self.procedures[proc].clone());
        }
        self.dispatcher = Some(ports.clone());
        ports
    }

    fn cells(&mut self, site: u32, cells: Cells) -> Node {
        if let Some(&node) = self.cells.get(&(site, cells)) {
            return node;
        }
        let node = self.node();
        self.cells.insert((site, cells), node);
        node
    }
}
