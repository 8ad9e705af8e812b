//! How values move between the variables of a program, whatever the order of its statements.

use tac_ir::{Actual, Kind, Op, Operand, Proc, Stmt, Type};

use super::scopes::{Place, Scopes};

/// A value that moves.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Of(Place),
    Constant(Type),
    /// A number that takes the width of what it meets, such as `1` or the result of `sqrt`.
    AnyInteger,
    AnyFloat,
}

impl Value {
    /// An operand of the procedure at this index.
    pub(super) fn of(operand: Operand, proc: &Proc, index: usize, scopes: &Scopes) -> Self {
        match operand {
            Operand::Var(var) => Self::Of(scopes.place(index, var)),
            Operand::Int(value) if i32::try_from(value).is_ok() => Self::AnyInteger,
            // A wide constant wraps where integers have 32 bits, and widens no name.
            Operand::Int(_) => Self::Constant(scopes.integer),
            constant => Self::Constant(proc.type_of(constant)),
        }
    }

    /// Whether it is a constant whose type passes a test.
    pub(super) fn is(self, test: impl Fn(Type) -> bool) -> bool {
        matches!(self, Self::Constant(ty) if test(ty))
    }
}

/// What is known of the cell that a load or a store reaches.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    /// The declaration of a pointer or a record gives it this type. Its offset may be known too.
    Typed(Type, Option<i64>),
    /// It is a field that is not declared, at this offset.
    Field(i64),
    At(i64),
    Anywhere,
}

/// Where a statement stands: the index of its procedure, and its position or that of the call whose thunk has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub proc: usize,
    pub at: usize,
}

/// One way in which a statement moves a value.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// An assignment or a result.
    Copy { from: Value, to: Place },
    /// An argument that is a value.
    Pass { from: Value, to: Place },
    /// An operand of arithmetic. In an offset, the result is an address if the operand is.
    Operand {
        from: Value,
        to: Place,
        is_offset: bool,
    },
    /// `to = &of`
    Address { of: Place, to: Place },
    /// `base[i]`, wherever it stands, or with no subscript `*base`.
    Access { base: Place, has_subscript: bool },
    Load {
        base: Place,
        cell: Cell,
        to: Place,
        position: Position,
    },
    Store {
        base: Place,
        cell: Cell,
        from: Value,
        position: Position,
    },
    /// `to = alloc n`
    Allocate { to: Place },
    /// A formal by reference or by name stands for a variable.
    Binds { formal: Place, actual: Place },
    /// Such a formal stands for a cell.
    BindsCell {
        formal: Place,
        base: Place,
        cell: Cell,
    },
}

impl Flow {
    /// The value that it moves, unless that comes from an undeclared cell.
    pub(super) fn source(self) -> Option<Value> {
        match self {
            Self::Copy { from, .. }
            | Self::Pass { from, .. }
            | Self::Operand { from, .. }
            | Self::Store { from, .. } => Some(from),
            Self::Load {
                cell: Cell::Typed(ty, _),
                ..
            }
            | Self::BindsCell {
                cell: Cell::Typed(ty, _),
                ..
            } => Some(Value::Constant(ty)),
            _ => None,
        }
    }
}

/// Visits every flow of a program.
pub(super) fn each(procs: &[Proc], scopes: &Scopes, mut visit: impl FnMut(Flow)) {
    for (index, proc) in procs.iter().enumerate() {
        let mut walker = Walker {
            procs,
            scopes,
            index,
            proc,
            visit: &mut visit,
        };
        for (at, outer) in proc.code.iter().enumerate() {
            let position = Position { proc: index, at };
            outer.visit(&mut |stmt| walker.statement(stmt, position));
        }
    }
}

/// Finds the flows of one procedure.
struct Walker<'a, F> {
    procs: &'a [Proc],
    scopes: &'a Scopes,
    index: usize,
    proc: &'a Proc,
    visit: F,
}

impl<F: FnMut(Flow)> Walker<'_, F> {
    fn statement(&mut self, stmt: &Stmt, position: Position) {
        let dest = stmt.dest.map(|dest| self.scopes.place(self.index, dest));
        let sets_register = |proc: &Proc| {
            stmt.dest
                .is_some_and(|dest| proc.vars[dest].kind == Kind::Register)
        };
        let gives_float = stmt.ty.is_float() && !stmt.op.gives_truth() && stmt.op != Op::Copy;
        match (stmt.op, dest, &stmt.args[..]) {
            // An instruction on registers states its own type.
            (_, Some(to), _) if gives_float && sets_register(self.proc) => {
                self.copy(Value::Constant(stmt.ty), to)
            }
            (Op::Convert, ..) if sets_register(self.proc) => {}
            // A slot only passes its value on.
            (Op::Arg, Some(to), &[Operand::Int(value)]) if i32::try_from(value).is_err() => {
                self.copy(Value::Constant(Type::INT), to)
            }
            (Op::Copy | Op::Convert | Op::Arg, Some(to), &[from]) => {
                self.copy(self.value(from), to)
            }
            (Op::Return, _, &[from]) => self.copy(self.value(from), self.scopes.result(self.index)),
            (Op::Addr, Some(to), &[of]) => {
                if let Value::Of(of) = self.value(of) {
                    (self.visit)(Flow::Address { of, to });
                }
            }
            (Op::Addr, Some(to), cell) => {
                self.access(cell);
                self.operand(self.value(cell[0]), to, true);
            }
            (Op::Load, Some(to), cell) => {
                if let Some((base, cell)) = self.access(cell) {
                    (self.visit)(Flow::Load {
                        base,
                        cell,
                        to,
                        position,
                    });
                }
            }
            (Op::Store, _, [cell @ .., from]) => {
                let from = self.value(*from);
                if let Some((base, cell)) = self.access(cell) {
                    (self.visit)(Flow::Store {
                        base,
                        cell,
                        from,
                        position,
                    });
                }
            }
            (Op::Fill, _, &[base, count, from]) => {
                let from = self.value(from);
                if let Some((base, cell)) = self.access(&[base, count]) {
                    let cell = match cell {
                        Cell::Typed(ty, _) if !self.scopes.records.contains_key(&base) => {
                            Cell::Typed(ty, None)
                        }
                        _ => Cell::Anywhere,
                    };
                    (self.visit)(Flow::Store {
                        base,
                        cell,
                        from,
                        position,
                    });
                }
            }
            (Op::Alloc, Some(to), _) => (self.visit)(Flow::Allocate { to }),
            (Op::ReadLine, Some(to), _) => self.copy(Value::Constant(Type::STRING), to),
            (Op::Read | Op::Symbol, Some(to), _) => {
                self.copy(Value::Constant(self.scopes.integer), to)
            }
            (Op::Call, dest, _) => self.call(stmt, dest),
            (op, Some(to), &[from]) if op.needs_floats() => {
                self.operand(Value::AnyFloat, to, false);
                self.operand(self.value(from), to, false);
            }
            // The count of a shift has no say in its width.
            (Op::Shl | Op::Shr, Some(to), &[from, _]) => self.operand(self.value(from), to, false),
            (op, Some(to), args) if op.is_operator() && !op.gives_truth() => {
                for (at, &from) in args.iter().enumerate() {
                    // `p + 4`, `4 + p` and `p - 4` are addresses if `p` is, and `4 - p` is not.
                    let is_offset = matches!((op, at), (Op::Add, _) | (Op::Sub, 0));
                    self.operand(self.value(from), to, is_offset);
                }
            }
            (_, Some(to), _) => self.copy(Value::AnyInteger, to),
            _ => {}
        }
    }

    fn call(&mut self, stmt: &Stmt, dest: Option<Place>) {
        let Some(name) = stmt.callee() else { return };
        let Some(&callee) = self.scopes.procs.get(name) else {
            if let Some(to) = dest
                && !stmt.is_indirect()
            {
                let ty = self
                    .scopes
                    .prototypes
                    .get(name)
                    .unwrap_or(&self.scopes.integer);
                self.copy(Value::Constant(*ty), to);
            }
            return;
        };
        if let Some(to) = dest {
            self.copy(Value::Of(self.scopes.result(callee)), to);
        }
        for (actual, &formal) in stmt.actuals().zip(&self.procs[callee].params) {
            let formal = self.scopes.place(callee, formal);
            match actual {
                Actual::Value(from) => self.pass(from, formal),
                Actual::Cell(cell) => self.bind_cell(cell, formal),
                Actual::Thunk(thunk) if thunk.is_cell => self.bind_cell(&thunk.result, formal),
                Actual::Thunk(thunk) => self.pass(thunk.result[0], formal),
                Actual::Variable(var) => {
                    let actual = self.scopes.place(self.index, var);
                    (self.visit)(Flow::Binds { formal, actual });
                }
            }
        }
    }

    fn value(&self, operand: Operand) -> Value {
        Value::of(operand, self.proc, self.index, self.scopes)
    }

    fn copy(&mut self, from: Value, to: Place) {
        (self.visit)(Flow::Copy { from, to });
    }

    fn operand(&mut self, from: Value, to: Place, is_offset: bool) {
        (self.visit)(Flow::Operand {
            from,
            to,
            is_offset,
        });
    }

    fn pass(&mut self, from: Operand, to: Place) {
        let from = self.value(from);
        (self.visit)(Flow::Pass { from, to });
    }

    fn bind_cell(&mut self, cell: &[Operand], formal: Place) {
        if let Some((base, cell)) = self.access(cell) {
            (self.visit)(Flow::BindsCell { formal, base, cell });
        }
    }

    /// Visits the access to a cell, and gives its base, unless that is a constant.
    fn access(&mut self, operands: &[Operand]) -> Option<(Place, Cell)> {
        let scopes = self.scopes;
        let base = scopes.place(self.index, operands[0].var()?);
        let offset = match operands[1..] {
            [] => Some(0),
            [Operand::Int(offset)] => Some(offset),
            _ => None,
        };
        let record = scopes.records.get(&base);
        let field = record
            .zip(offset)
            .and_then(|(record, offset)| record.at(offset));
        // `p->x` makes no array of `p`.
        let is_arrow = field.is_some() && !scopes.dotted.contains(&base);
        (self.visit)(Flow::Access {
            base,
            has_subscript: operands.len() > 1 && !is_arrow,
        });

        // Outside the heap, `int *p` may point to anything, and a load has the type of that.
        let declared = scopes
            .declared
            .get(&base)
            .and_then(|declared| declared.points_to);
        let declared =
            declared.filter(|&ty| ty != scopes.integer || ty.is_narrow() || scopes.has_heap);
        let cell = match (field, declared, offset) {
            (Some(field), ..) if record.is_some_and(|record| record.is_unnamed()) => {
                Cell::Field(field.offset)
            }
            (Some(field), ..) => Cell::Typed(field.ty, offset),
            (None, Some(ty), _) => Cell::Typed(ty, offset),
            (None, None, Some(offset)) => Cell::At(offset),
            (None, None, None) => Cell::Anywhere,
        };
        Some((base, cell))
    }
}
