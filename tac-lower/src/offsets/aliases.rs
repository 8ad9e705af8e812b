//! The names that may stand for one array: its own, the formals that receive it, and its copies.
//!
//! Once `a[i]` is `a[4 * i]`, `*(a + i)` is another cell. So an array whose address is used in any other way cannot be
//! given offsets, and neither can a pointer that may lead into the middle of one.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use tac_ir::{
    Actual, EntityRef, Fault, Kind, Name, Op, Operand, Program, Scope, Show, Stmt, Var,
    addressed_procedures,
};

/// A variable, with the index of its procedure.
pub(super) type Place = (usize, Var);

/// Names that may hold the same address, and of which one is subscripted.
pub(super) struct Array {
    pub names: Vec<Place>,
    /// How many subscripts its first reference has.
    pub rank: usize,
    /// The line of that reference.
    pub line: u32,
}

/// A statement that does something with a name.
#[derive(Clone, Copy)]
struct Mention<'a> {
    place: Place,
    /// The procedure that the statement is in, which for an argument is not that of the formal.
    proc: usize,
    stmt: &'a Stmt,
}

pub(super) struct Aliases<'a> {
    program: &'a Program,
    by_name: FxHashMap<&'a Name, usize>,
    /// Where each procedure's variables start among the members of `classes`.
    firsts: Vec<usize>,
    classes: UnionFind<usize>,
    /// The references with subscripts, and how many each has.
    references: Vec<(Mention<'a>, usize)>,
    /// Where a name gets a value in a way that is not followed here.
    obstacles: Vec<Mention<'a>>,
    /// Where a name gets the address of a cell.
    cell_addresses: Vec<Mention<'a>>,
    /// Where a name is an operand of arithmetic, or leaves for memory or a caller.
    computed_with: Vec<Mention<'a>>,
}

impl<'a> Aliases<'a> {
    pub(super) fn new(program: &'a Program) -> Self {
        let mut firsts = Vec::new();
        let mut count = 0;
        let mut by_name = FxHashMap::default();
        for (index, proc) in program.procs.iter().enumerate() {
            by_name.insert(&proc.name, index);
            firsts.push(count);
            count += proc.vars.len();
        }
        let mut aliases = Self {
            program,
            by_name,
            firsts,
            classes: UnionFind::new(count),
            references: Vec::new(),
            obstacles: Vec::new(),
            cell_addresses: Vec::new(),
            computed_with: Vec::new(),
        };
        let addressed = addressed_procedures(&program.header, &program.procs);
        let mut globals = FxHashMap::default();
        for (index, proc) in program.procs.iter().enumerate() {
            for var in proc.vars.iter() {
                if proc.vars[var].scope == Scope::Global {
                    let first = *globals.entry(proc.vars.name(var)).or_insert((index, var));
                    aliases.join(first, (index, var));
                }
            }
            proc.visit(|stmt| aliases.statement(index, stmt));
            // What a call through an address passes is not followed.
            if let Some(stmt) = proc.code.first().filter(|_| addressed.contains(&proc.name)) {
                let formals = proc.params.iter().map(|&formal| Mention {
                    place: (index, formal),
                    proc: index,
                    stmt,
                });
                aliases.obstacles.extend(formals);
            }
        }
        aliases
    }

    /// The arrays in the order of their first references, or else the statement that keeps one from having offsets.
    pub(super) fn arrays(&self) -> Result<Vec<Array>, Fault> {
        let mut arrays = Vec::new();
        let mut of_class = FxHashMap::default();
        let keeps_offsets = self.classes_of_objects();
        for &(mention, rank) in &self.references {
            if keeps_offsets[self.class(mention.place)] {
                continue;
            }
            of_class
                .entry(self.class(mention.place))
                .or_insert_with(|| {
                    arrays.push(Array {
                        names: Vec::new(),
                        rank,
                        line: mention.stmt.line,
                    });
                    arrays.len() - 1
                });
        }
        let is_array = |mention: &&Mention| of_class.contains_key(&self.class(mention.place));
        if let Some(mention) = self.obstacles.iter().find(is_array) {
            return Err(self.refusal(
                mention,
                "is subscripted, and need not be the start of an array",
            ));
        }
        if let Some(mention) = self.computed_with.iter().find(is_array) {
            return Err(self.refusal(
                mention,
                "is subscripted, and here its address is used otherwise",
            ));
        }
        self.check_cell_addresses()?;

        for (index, proc) in self.program.procs.iter().enumerate() {
            for var in proc.vars.iter() {
                if let Some(&array) = of_class.get(&self.class((index, var))) {
                    arrays[array].names.push((index, var));
                }
            }
        }
        Ok(arrays)
    }

    /// For each class, whether it stands only for allocations, tables and records. Those have their offsets already.
    fn classes_of_objects(&self) -> Vec<bool> {
        let mut is_object = vec![false; self.classes.len()];
        let mut others: Vec<Place> = self
            .cell_addresses
            .iter()
            .map(|mention| mention.place)
            .collect();
        for mention in &self.obstacles {
            is_object[self.class(mention.place)] |=
                matches!(mention.stmt.op, Op::Alloc | Op::Symbol);
        }
        for (index, proc) in self.program.procs.iter().enumerate() {
            for var in proc.vars.iter() {
                if proc.vars[var].record.is_some() {
                    is_object[self.class((index, var))] = true;
                } else if proc.vars[var].kind == Kind::Array {
                    others.push((index, var));
                }
            }
        }
        for place in others {
            is_object[self.class(place)] = false;
        }
        is_object
    }

    /// After `p = &a[i]`, `p + 1` was the next cell, and would no longer be.
    fn check_cell_addresses(&self) -> Result<(), Fault> {
        let mut holds_cell = vec![false; self.classes.len()];
        for mention in &self.cell_addresses {
            holds_cell[self.class(mention.place)] = true;
        }
        for mention in &self.computed_with {
            if holds_cell[self.class(mention.place)] {
                return Err(self.refusal(
                    mention,
                    "may point to a cell, and could reach its neighbours from here",
                ));
            }
        }
        Ok(())
    }

    fn refusal(&self, mention: &Mention, reason: &str) -> Fault {
        let (index, var) = mention.place;
        let procs = &self.program.procs;
        let text = Show::new(&self.program.header, &procs[mention.proc]).stmt(mention.stmt);
        let name = procs[index].vars.name(var);
        let message = format!("`{text}` rules out offsets: `{name}` {reason}");
        Fault::at(mention.stmt.line, message)
    }

    fn member(&self, (proc, var): Place) -> usize {
        self.firsts[proc] + var.index()
    }

    fn class(&self, place: Place) -> usize {
        self.classes.find(self.member(place))
    }

    fn join(&mut self, one: Place, other: Place) {
        self.classes.union(self.member(one), self.member(other));
    }

    fn statement(&mut self, proc: usize, stmt: &'a Stmt) {
        let vars = &self.program.procs[proc].vars;
        let mention = |var| Mention {
            place: (proc, var),
            proc,
            stmt,
        };
        match (stmt.op, stmt.dest, &stmt.args[..]) {
            (Op::Copy | Op::Arg, Some(dest), &[source]) => {
                if let Some(source) = source.var() {
                    self.join((proc, dest), (proc, source));
                }
                return;
            }
            (Op::Addr, Some(dest), &[Operand::Var(var)]) if vars[var].kind == Kind::Array => {
                self.join((proc, dest), (proc, var));
                return;
            }
            (Op::Addr, Some(dest), &[Operand::Var(var)]) => {
                self.obstacles.push(mention(var));
                self.computed_with.push(mention(var));
                // A formal by reference may be a cell.
                if vars[var].scope.is_bound() {
                    self.cell_addresses.push(mention(dest));
                }
            }
            (Op::Addr, Some(dest), cell) => {
                self.reference(proc, stmt, cell);
                self.cell_addresses.push(mention(dest));
            }
            (Op::Load, _, cell) => self.reference(proc, stmt, cell),
            (Op::Store, _, [cell @ .., value]) => {
                self.reference(proc, stmt, cell);
                self.computed_with.extend(value.var().map(mention));
            }
            (Op::Call, ..) if !stmt.is_indirect() => self.call(proc, stmt),
            // Whether two addresses are equal does not depend on the widths.
            (Op::Branch, ..) if matches!(stmt.test.relation, None | Some(Op::Eq | Op::Ne)) => {}
            _ => self.computed_with.extend(stmt.uses().map(mention)),
        }
        self.obstacles.extend(stmt.dest.map(mention));
    }

    fn reference(&mut self, proc: usize, stmt: &'a Stmt, cell: &[Operand]) {
        let mention = |var| Mention {
            place: (proc, var),
            proc,
            stmt,
        };
        let [Operand::Var(base), subscripts @ ..] = cell else {
            return;
        };
        if !subscripts.is_empty() {
            self.references.push((mention(*base), subscripts.len()));
        }
        for subscript in subscripts {
            self.computed_with.extend(subscript.var().map(mention));
        }
    }

    fn call(&mut self, proc: usize, stmt: &'a Stmt) {
        let callee = stmt
            .callee()
            .and_then(|name| self.by_name.get(name))
            .copied();
        for (index, actual) in stmt.actuals().enumerate() {
            let (operands, is_cell) = match actual {
                Actual::Value(value) => (vec![value], false),
                Actual::Variable(var) => (vec![var.into()], false),
                Actual::Cell(cell) => (cell.to_vec(), true),
                Actual::Thunk(thunk) => (thunk.result.to_vec(), thunk.is_cell),
            };
            if is_cell {
                self.reference(proc, stmt, &operands);
            }
            let Some(callee) = callee else { continue };
            let Some(&formal) = self.program.procs[callee].params.get(index) else {
                continue;
            };
            if is_cell {
                // What a cell holds is not followed, on its way in or out.
                let formal = Mention {
                    place: (callee, formal),
                    proc,
                    stmt,
                };
                self.obstacles.push(formal);
                self.computed_with.push(formal);
            } else if let Some(var) = operands[0].var() {
                self.join((proc, var), (callee, formal));
            }
        }
    }
}
