//! What each variable may hold. An integer variable or a cell can hold a string or an address too, and a target may
//! need to know which.
//!
//! ```text
//! p[1] = "hi";  x = p[1];  put x     =>     x holds only strings
//! ```
//!
//! Every assignment is an edge, along which the sorts of values flow. The order of the statements does not count.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tac_ir::{
    Header, Kind, Name, Op, Operand, Proc, Program, Routine, Scope, Stmt, Type, Var,
    addressed_procedures,
};

/// A set of the sorts of values.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sorts(u8);

impl Sorts {
    pub(super) const NUMBER: Self = Self(1);
    pub(super) const STRING: Self = Self(2);
    /// The address of an object.
    pub(super) const ADDRESS: Self = Self(4);
    /// The address of a procedure.
    pub(super) const PROCEDURE: Self = Self(8);

    pub(super) fn has(self, sort: Self) -> bool {
        self.0 & sort.0 != 0
    }
}

/// Somewhere that values are kept. A procedure is known by its place in the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Variable(usize, Var),
    Global(Var),
    Result(usize),
    /// The cells at this offset, in every object.
    Field(i64),
    /// What is stored at an offset that is not known.
    StoredAnywhere,
    /// What is loaded from such an offset.
    LoadedAnywhere,
    /// The argument at this position, in any call through an address.
    IndirectArgument(usize),
    IndirectResult,
    /// The constant 0, which is a number, and also what a string starts as.
    Zero,
    /// Where all values of a sort come from.
    Source(u8),
}

/// The sorts that reach each place.
pub(super) struct Contents {
    reached: FxHashMap<Place, Sorts>,
    /// The first line on which something of the type `string` is given what can only be a number.
    pub(super) number_in_string: Option<u32>,
}

impl Contents {
    pub(super) fn new(program: &Program) -> Self {
        let procs = program.procs.iter().enumerate();
        let mut flows = Flows {
            program,
            ids: procs.map(|(id, proc)| (&proc.name, id)).collect(),
            fields: BTreeSet::new(),
            edges: FxHashMap::default(),
            line: 0,
            given_to_strings: Vec::new(),
        };
        for (id, proc) in program.procs.iter().enumerate() {
            for stmt in &proc.code {
                flows.statement(id, stmt);
            }
        }
        flows.link(source(Sorts::NUMBER), Place::Zero);
        flows.link_cells();
        flows.link_indirect_calls();

        let mut reached = FxHashMap::<Place, Sorts>::default();
        for sort in [
            Sorts::NUMBER,
            Sorts::STRING,
            Sorts::ADDRESS,
            Sorts::PROCEDURE,
        ] {
            let mut pending = vec![source(sort)];
            while let Some(place) = pending.pop() {
                let sorts = reached.entry(place).or_default();
                if !sorts.has(sort) {
                    sorts.0 |= sort.0;
                    pending.extend(flows.edges.get(&place).into_iter().flatten());
                }
            }
        }
        let mut numbers = flows.given_to_strings;
        numbers.retain(|(from, _)| reached.get(from) == Some(&Sorts::NUMBER));
        Self {
            reached,
            number_in_string: numbers.iter().map(|&(_, line)| line).min(),
        }
    }

    /// What an operand of the procedure at this place in the program may be.
    pub(super) fn of(&self, header: &Header, id: usize, proc: &Proc, operand: Operand) -> Sorts {
        let reached = self.reached.get(&place(header, id, proc, operand));
        reached.copied().unwrap_or_default()
    }
}

fn source(sort: Sorts) -> Place {
    Place::Source(sort.0)
}

fn place(header: &Header, id: usize, proc: &Proc, operand: Operand) -> Place {
    // The declaration is believed: it is how a program says what it has loaded from a cell.
    if proc.type_of(operand) == Type::STRING {
        return source(Sorts::STRING);
    }
    if operand == Operand::Int(0) {
        return Place::Zero;
    }
    let Some(var) = operand.var() else {
        return source(Sorts::NUMBER);
    };
    let info = &proc.vars[var];
    if info.kind == Kind::Array {
        return source(Sorts::ADDRESS);
    }
    match header.globals.get(proc.vars.name(var)) {
        Some(global) if info.scope == Scope::Global => Place::Global(global),
        _ => Place::Variable(id, var),
    }
}

/// The graph of the assignments.
struct Flows<'a> {
    program: &'a Program,
    ids: FxHashMap<&'a Name, usize>,
    /// The constant offsets that the program uses.
    fields: BTreeSet<i64>,
    edges: FxHashMap<Place, Vec<Place>>,
    /// The line of the statement at hand.
    line: u32,
    /// The places that are assigned to something of the type `string`, each with its line.
    given_to_strings: Vec<(Place, u32)>,
}

impl Flows<'_> {
    fn statement(&mut self, id: usize, stmt: &Stmt) {
        let header = &self.program.header;
        let proc = &self.program.procs[id];
        self.line = stmt.line;
        let result = match (stmt.op, &stmt.args[..]) {
            (Op::Copy | Op::Convert, &[value]) => self.place(id, value),
            (Op::Load, cell) => self.field(cell).unwrap_or(Place::LoadedAnywhere),
            (Op::Store | Op::Fill, [cell @ .., value]) => {
                let field = self.field(cell).filter(|_| stmt.op == Op::Store);
                let to = field.unwrap_or(Place::StoredAnywhere);
                return self.link(self.place(id, *value), to);
            }
            (Op::Return, &[value]) => {
                if proc.result == Some(Type::STRING) {
                    self.link(self.place(id, value), source(Sorts::STRING));
                }
                return self.link(self.place(id, value), Place::Result(id));
            }
            (Op::Call, _) => self.call(id, stmt),
            (Op::Symbol, &[Operand::Text(name)]) if header.table(&proc.texts[name]).is_none() => {
                source(Sorts::PROCEDURE)
            }
            (Op::Symbol | Op::Alloc | Op::Addr, _) => source(Sorts::ADDRESS),
            (Op::ReadLine, _) => source(Sorts::STRING),
            _ => source(Sorts::NUMBER),
        };
        if let Some(dest) = stmt.dest {
            self.link(result, self.place(id, dest.into()));
        }
    }

    /// Passes the arguments, and gives the place that the result comes from.
    fn call(&mut self, id: usize, call: &Stmt) -> Place {
        if call.is_indirect() {
            for (position, &arg) in call.args[1..].iter().enumerate() {
                self.link(self.place(id, arg), Place::IndirectArgument(position));
            }
            return Place::IndirectResult;
        }
        let name = call.callee().expect("a call has a callee");
        let Some(&callee) = self.ids.get(name) else {
            let library = self.program.header.target().library;
            let read_line = library.and_then(|library| library.name(Routine::ReadLine));
            let gives_string = read_line == Some(name.as_str());
            return source(if gives_string {
                Sorts::STRING
            } else {
                Sorts::NUMBER
            });
        };
        for (&arg, &formal) in call.args.iter().zip(&self.program.procs[callee].params) {
            self.link(self.place(id, arg), self.place(callee, formal.into()));
        }
        Place::Result(callee)
    }

    /// The field that a cell is, if its offset is known.
    fn field(&mut self, cell: &[Operand]) -> Option<Place> {
        if self.counts_bytes() {
            return None;
        }
        let offset = match cell {
            [_] => 0,
            [_, subscript] => subscript.int()?,
            _ => return None,
        };
        self.fields.insert(offset);
        Some(Place::Field(offset))
    }

    /// Code whose addresses count bytes points into the middle of objects, so an offset tells nothing of a cell.
    fn counts_bytes(&self) -> bool {
        self.program.header.meaning().integer_stride > 1
    }

    fn link_cells(&mut self) {
        self.link(Place::StoredAnywhere, Place::LoadedAnywhere);
        for offset in std::mem::take(&mut self.fields) {
            self.link(Place::StoredAnywhere, Place::Field(offset));
            self.link(Place::Field(offset), Place::LoadedAnywhere);
        }
        if self.counts_bytes() {
            self.link(source(Sorts::NUMBER), Place::StoredAnywhere);
        }
        if !self.program.header.tables.is_empty() {
            self.link(source(Sorts::PROCEDURE), Place::StoredAnywhere);
        }
    }

    fn link_indirect_calls(&mut self) {
        let Program { header, procs, .. } = self.program;
        for name in addressed_procedures(header, procs) {
            let callee = self.ids[name];
            self.line = procs[callee].line;
            for (position, &formal) in procs[callee].params.iter().enumerate() {
                let formal = self.place(callee, formal.into());
                self.link(Place::IndirectArgument(position), formal);
            }
            self.link(Place::Result(callee), Place::IndirectResult);
        }
    }

    fn place(&self, id: usize, operand: Operand) -> Place {
        place(&self.program.header, id, &self.program.procs[id], operand)
    }

    fn link(&mut self, from: Place, to: Place) {
        if to == source(Sorts::STRING) && from != Place::Zero {
            self.given_to_strings.push((from, self.line));
        }
        if !matches!(to, Place::Source(_)) {
            self.edges.entry(from).or_default().push(to);
        }
    }
}
