//! How many subscripts an array is given under other names. That number is its *rank*.
//!
//! ```text
//! proc f(m) { m[i][j] = 1 }
//! call f(a)                       `a` has the rank 2
//! ```
//!
//! A rank goes backwards from a pointer, along copies, arguments and results. It does not go through cells or calls
//! through addresses, where the arrays of a program cannot be told apart. It follows the values of SSA form, since a
//! temporary may hold a matrix in one place and another array in the next.

use rustc_hash::FxHashMap;
use tac_blocks::Lists;
use tac_flow::{Analyses, Def, Effects, Facts, Ssa, Val};
use tac_ir::{EntityRef, Kind, Name, Op, Operand, Program, Stmt, Var};

use super::places::{Place, Places};

/// A statement that subscripts a pointer.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub rank: usize,
    pub line: u32,
}

/// How many subscripts a statement gives its first operand, if it names a cell. `*p` is `p[0]`.
pub(super) fn rank_of(stmt: &Stmt) -> Option<usize> {
    let operands = stmt.args.len();
    match stmt.op {
        Op::Addr if operands > 1 => Some(operands - 1),
        Op::Load => Some((operands - 1).max(1)),
        Op::Store => Some((operands - 2).max(1)),
        Op::Fill => Some(1),
        _ => None,
    }
}

/// For each place, the accesses through the pointers that it is handed to. No two have the same rank, and two are
/// enough to show that they disagree.
pub(super) fn trace_back(program: &Program, places: &Places) -> FxHashMap<Place, Vec<Access>> {
    let mut accesses = FxHashMap::<Place, Vec<Access>>::default();
    // Without several subscripts, there is nothing to disagree on.
    let mut code = program.procs.iter().flat_map(|proc| &proc.code);
    if !code.any(|stmt| rank_of(stmt).is_some_and(|rank| rank > 1)) {
        return accesses;
    }
    let graph = Copies::new(program, places);
    let sources = Lists::new(graph.nodes, graph.edges.iter().copied());
    let mut worklist = graph.accesses;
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

/// The graph of the copies. After the places comes a node for each procedure's result, and then one for each value.
struct Copies<'a> {
    program: &'a Program,
    places: &'a Places,
    ids: FxHashMap<&'a Name, usize>,
    /// How many nodes there are. The values of the procedure in hand come after them.
    nodes: usize,
    /// Each copy, as its destination and its source.
    edges: Vec<(Place, Place)>,
    /// Each time that a pointer is subscripted.
    accesses: Vec<(Place, Access)>,
}

impl<'a> Copies<'a> {
    fn new(program: &'a Program, places: &'a Places) -> Self {
        let names = program.procs.iter().map(|proc| &proc.name);
        let mut graph = Self {
            program,
            places,
            ids: names.zip(0..).collect(),
            nodes: places.count() + program.procs.len(),
            edges: Vec::new(),
            accesses: Vec::new(),
        };
        let effects = Effects::new(program);
        for (id, proc) in program.procs.iter().enumerate() {
            let analyses = Analyses::default();
            let facts = Facts::new(&program.header, &effects, proc, &analyses);
            let ssa = facts.ssa();
            graph.values(id, ssa);
            for (at, _) in facts.statements() {
                graph.statement(id, ssa, at);
            }
            graph.nodes += ssa.count();
        }
        graph
    }

    fn result_of(&self, id: usize) -> Place {
        Place::new(self.places.count() + id)
    }

    /// The node of a variable's value. Where that is not known, it is the place, which stands for all its values.
    fn node(&self, id: usize, var: Var, value: Option<Val>) -> Place {
        match value {
            Some(value) => Place::new(self.nodes + value.index()),
            None => self.places.of(id, var),
        }
    }

    /// Links each value with its place, and each phi with its arguments.
    fn values(&mut self, id: usize, ssa: &Ssa) {
        for value in (0..ssa.count()).map(Val::new) {
            let Some(var) = ssa.var(value) else { continue };
            let place = self.places.of(id, var);
            let node = self.node(id, var, Some(value));
            self.edges.push((place, node));
            match ssa.def(value) {
                Def::Stmt(_) => {}
                Def::Phi(_) => {
                    for (_, arg) in ssa.args(value) {
                        let source = self.node(id, var, arg);
                        self.edges.push((node, source));
                    }
                }
                Def::Entry | Def::Effect(_) | Def::Clobber(_) => self.edges.push((node, place)),
            }
        }
    }

    fn statement(&mut self, id: usize, ssa: &Ssa, at: usize) {
        let program = self.program;
        let proc = &program.procs[id];
        let stmt = &proc.code[at];
        let is_array = |var: Var| proc.vars[var].kind == Kind::Array;
        let dest = stmt.dest.map(|dest| self.node(id, dest, ssa.def_at(at)));
        let mut operands = Vec::new();
        for (&arg, &value) in stmt.args.iter().zip(ssa.uses(at)) {
            operands.push(arg.var().map(|var| self.node(id, var, value)));
        }

        if let Some(rank) = rank_of(stmt)
            && !stmt.args[0].var().is_some_and(is_array)
            && let Some(pointer) = operands[0]
        {
            let line = stmt.line;
            self.accesses.push((pointer, Access { rank, line }));
        }
        match (stmt.op, &stmt.args[..]) {
            (Op::Copy | Op::Convert, &[_]) => self.link(dest, operands[0]),
            (Op::Addr, &[Operand::Var(var)]) if is_array(var) => {
                let array = self.places.of(id, var);
                self.link(dest, Some(array));
            }
            (Op::Return, &[_]) => {
                let result = self.result_of(id);
                self.link(Some(result), operands[0]);
            }
            (Op::Call, _) => {
                let Some(&callee) = stmt.callee().and_then(|name| self.ids.get(name)) else {
                    return;
                };
                for (&actual, &formal) in operands.iter().zip(&program.procs[callee].params) {
                    let formal = self.places.of(callee, formal);
                    self.link(Some(formal), actual);
                }
                let result = self.result_of(callee);
                self.link(dest, Some(result));
            }
            _ => {}
        }
    }

    /// Adds a copy, unless it has no destination or its source is a constant.
    fn link(&mut self, dest: Option<Place>, source: Option<Place>) {
        if let (Some(dest), Some(source)) = (dest, source) {
            self.edges.push((dest, source));
        }
    }
}
