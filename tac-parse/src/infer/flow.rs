//! How values move between the variables of a program, whatever the order of its statements.

use tac_ir::{Actual, Kind, Op, Operand, Proc, Type, Var};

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
        let place = |operand: Operand| operand.var().map(|var| scopes.place(index, var));
        let value = |operand: Operand| {
            place(operand).map_or_else(|| Value::Constant(proc.type_of(operand)), Value::Of)
        };
        let is_register =
            |var: Option<Var>| var.is_some_and(|var| proc.vars[var].kind == Kind::Register);
        let access = |cell: &[Operand], visit: &mut dyn FnMut(Flow)| {
            place(cell[0]).inspect(|&base| {
                visit(Flow::Access {
                    base,
                    has_subscript: cell.len() > 1,
                })
            })
        };
        let mut stmt_flows = |stmt: &tac_ir::Stmt| match (
            stmt.op,
            stmt.dest.map(|dest| scopes.place(index, dest)),
            &stmt.args[..],
        ) {
            // An instruction on registers states its own type.
            (op, Some(to), _)
                if stmt.ty.is_float()
                    && !op.gives_truth()
                    && op != Op::Copy
                    && is_register(stmt.dest) =>
            {
                visit(Flow::Copy {
                    from: Value::Constant(Type::FLOAT),
                    to,
                });
            }
            (Op::Convert, ..) if is_register(stmt.dest) => {}
            (Op::Copy | Op::Convert | Op::Arg, Some(to), &[from]) => visit(Flow::Copy {
                from: value(from),
                to,
            }),
            (Op::Return, _, &[from]) => visit(Flow::Copy {
                from: value(from),
                to: scopes.result(index),
            }),
            (Op::Addr, Some(to), &[of]) => place(of)
                .into_iter()
                .for_each(|of| visit(Flow::Address { of, to })),
            (Op::Addr, Some(to), cell) => {
                access(cell, &mut visit);
                visit(Flow::Operand {
                    from: value(cell[0]),
                    to,
                    is_offset: true,
                });
            }
            (Op::Load, Some(to), cell) => access(cell, &mut visit)
                .into_iter()
                .for_each(|base| visit(Flow::Load { base, to })),
            (Op::Store, _, [cell @ .., from]) => {
                access(cell, &mut visit).into_iter().for_each(|base| {
                    visit(Flow::Store {
                        base,
                        from: value(*from),
                    })
                });
            }
            (Op::Call, dest, _) => {
                let Some(name) = stmt.callee() else { return };
                let Some(&callee) = scopes.procs.get(name) else {
                    if let (Some(to), Some(&ty)) = (dest, scopes.prototypes.get(name)) {
                        visit(Flow::Copy {
                            from: Value::Constant(ty),
                            to,
                        });
                    }
                    return;
                };
                dest.into_iter().for_each(|to| {
                    visit(Flow::Copy {
                        from: Value::Of(scopes.result(callee)),
                        to,
                    })
                });
                for (actual, &formal) in stmt.actuals().zip(&procs[callee].params) {
                    let formal = scopes.place(callee, formal);
                    let cell = match actual {
                        Actual::Cell(cell) => cell,
                        Actual::Thunk(thunk) if thunk.is_cell => &thunk.result,
                        Actual::Thunk(tac_ir::Thunk { result, .. }) => {
                            visit(Flow::Pass {
                                from: value(result[0]),
                                to: formal,
                            });
                            continue;
                        }
                        Actual::Value(from) => {
                            visit(Flow::Pass {
                                from: value(from),
                                to: formal,
                            });
                            continue;
                        }
                        Actual::Variable(var) => {
                            visit(Flow::Binds {
                                formal,
                                actual: scopes.place(index, var),
                            });
                            continue;
                        }
                    };
                    if let Some(base) = access(cell, &mut visit) {
                        visit(Flow::BindsCell { formal, base });
                    }
                }
            }
            (op, Some(to), _) if op.needs_floats() => {
                visit(Flow::Operand {
                    from: Value::Constant(Type::FLOAT),
                    to,
                    is_offset: false,
                });
            }
            (op, Some(to), args) if op.is_operator() && !op.gives_truth() && !op.needs_ints() => {
                for (at, &from) in args.iter().enumerate() {
                    visit(Flow::Operand {
                        from: value(from),
                        to,
                        is_offset: op == Op::Add || op == Op::Sub && at == 0,
                    });
                }
            }
            _ => {}
        };
        proc.code
            .iter()
            .for_each(|stmt| stmt.visit(&mut stmt_flows));
    }
}

/// Facts that follow from one another, each known by its number.
#[derive(Default)]
pub(super) struct Implications {
    edges: Vec<(u32, u32)>,
    given: Vec<usize>,
}

impl Implications {
    pub(super) fn assume(&mut self, fact: usize) {
        self.given.push(fact);
    }

    #[inline]
    pub(super) fn add(&mut self, from: usize, to: usize) {
        self.edges.push((from as u32, to as u32));
    }

    /// Which of the facts hold.
    pub(super) fn solve(mut self, count: usize) -> Vec<bool> {
        // The edges from each fact are chained together: `first` has one, and each holds the next in place of its source.
        let mut first = vec![u32::MAX; count];
        for (at, edge) in (0..).zip(&mut self.edges) {
            edge.0 = std::mem::replace(&mut first[edge.0 as usize], at);
        }
        let mut holds = vec![false; count];
        while let Some(fact) = self.given.pop() {
            if !std::mem::replace(&mut holds[fact], true) {
                let edges = std::iter::successors(self.edges.get(first[fact] as usize), |edge| {
                    self.edges.get(edge.0 as usize)
                });
                self.given.extend(edges.map(|edge| edge.1 as usize));
            }
        }
        holds
    }
}
