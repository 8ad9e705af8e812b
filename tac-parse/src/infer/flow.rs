//! How values move between the variables of a program, whatever the order of its statements.

use tac_ir::{Actual, Kind, Op, Operand, Proc, Stmt, Type};

use super::scopes::{Place, Scopes};

/// A value that moves.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Of(Place),
    Constant(Type),
}

/// One way in which a statement moves a value.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// An assignment or a result.
    Copy {
        from: Value,
        to: Place,
    },
    /// An argument that is a value.
    Pass {
        from: Value,
        to: Place,
    },
    /// An operand of arithmetic. In an offset, the result is an address if the operand is.
    Operand {
        from: Value,
        to: Place,
        is_offset: bool,
    },
    /// `to = &of`
    Address {
        of: Place,
        to: Place,
    },
    /// `base[i]`, wherever it stands, or with no subscript `*base`.
    Access {
        base: Place,
        has_subscript: bool,
    },
    Load {
        base: Place,
        to: Place,
    },
    Store {
        base: Place,
        from: Value,
    },
    /// A formal by reference or by name stands for a variable.
    Binds {
        formal: Place,
        actual: Place,
    },
    /// Such a formal stands for a cell.
    BindsCell {
        formal: Place,
        base: Place,
    },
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
        for outer in &proc.code {
            outer.visit(&mut |stmt| walker.statement(stmt));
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
    fn statement(&mut self, stmt: &Stmt) {
        let dest = stmt.dest.map(|dest| self.scopes.place(self.index, dest));
        let sets_register = |proc: &Proc| {
            stmt.dest
                .is_some_and(|dest| proc.vars[dest].kind == Kind::Register)
        };
        let gives_float = stmt.ty.is_float() && !stmt.op.gives_truth() && stmt.op != Op::Copy;
        match (stmt.op, dest, &stmt.args[..]) {
            // An instruction on registers states its own type.
            (_, Some(to), _) if gives_float && sets_register(self.proc) => {
                self.copy(Value::Constant(Type::FLOAT), to)
            }
            (Op::Convert, ..) if sets_register(self.proc) => {}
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
                if let Some(base) = self.access(cell) {
                    (self.visit)(Flow::Load { base, to });
                }
            }
            (Op::Store, _, [cell @ .., from]) => {
                let from = self.value(*from);
                if let Some(base) = self.access(cell) {
                    (self.visit)(Flow::Store { base, from });
                }
            }
            (Op::Call, dest, _) => self.call(stmt, dest),
            (op, Some(to), _) if op.needs_floats() => {
                self.operand(Value::Constant(Type::FLOAT), to, false)
            }
            (op, Some(to), args) if op.is_operator() && !op.gives_truth() && !op.needs_ints() => {
                for (at, &from) in args.iter().enumerate() {
                    // `p + 4`, `4 + p` and `p - 4` are addresses if `p` is, and `4 - p` is not.
                    let is_offset = matches!((op, at), (Op::Add, _) | (Op::Sub, 0));
                    self.operand(self.value(from), to, is_offset);
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, stmt: &Stmt, dest: Option<Place>) {
        let Some(name) = stmt.callee() else { return };
        let Some(&callee) = self.scopes.procs.get(name) else {
            if let Some(to) = dest
                && let Some(&ty) = self.scopes.prototypes.get(name)
            {
                self.copy(Value::Constant(ty), to);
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
        match operand.var() {
            Some(var) => Value::Of(self.scopes.place(self.index, var)),
            None => Value::Constant(self.proc.type_of(operand)),
        }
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
        if let Some(base) = self.access(cell) {
            (self.visit)(Flow::BindsCell { formal, base });
        }
    }

    /// Visits the access to a cell, and gives its base, unless that is a constant.
    fn access(&mut self, cell: &[Operand]) -> Option<Place> {
        let base = self.scopes.place(self.index, cell[0].var()?);
        (self.visit)(Flow::Access {
            base,
            has_subscript: cell.len() > 1,
        });
        Some(base)
    }
}
