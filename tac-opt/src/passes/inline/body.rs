//! A copy of a callee's body, in the caller's names.
//!
//! A formal by value becomes a new local. A formal by `ref` or `name` becomes its actual: the caller's variable, the cell
//! that was found at the call, or the thunk's code over again at every use.

use rustc_hash::FxHashMap;
use tac_flow::CallGraph;
use tac_ir::{
    Actual, Edits, EntityRef, Item, Kind, Label, Mode, Op, Operand, Operands, Proc, Scope, Stmt,
    Thunk, Type, Var, VarInfo, is_temporary,
};

/// What one of the callee's variables has become.
#[derive(Clone)]
enum Binding {
    /// A variable of the same type.
    Same(Var),
    /// A variable of another type, so that each use converts.
    Converted(Var),
    /// A cell, whose base and subscripts no longer change.
    Cell(Operands),
    Thunk(Thunk),
}

/// An argument that owns its operands.
enum Passed {
    Value(Operand),
    Variable(Var),
    Cell(Operands),
    Thunk(Thunk),
}

pub(super) struct Body<'a, 'e> {
    pub edits: &'a mut Edits<'e>,
    pub procs: &'a [Proc],
    pub calls: &'a CallGraph,
    pub caller: &'a Proc,
    pub callee: &'a Proc,
    /// The callee's locals that count on starting at 0.
    pub unset: &'a [Var],
    /// Whether new variables are all named as temporaries, so that a fragment's results stay the same names.
    pub only_temporaries: bool,
}

struct Copier<'a, 'e> {
    body: Body<'a, 'e>,
    bindings: Vec<Option<Binding>>,
    /// Whether evaluating an argument by name may change a variable.
    is_volatile: bool,
    code: Vec<Stmt>,
}

impl Body<'_, '_> {
    /// What takes the place of the call.
    pub(super) fn replacing(self, call: &Stmt) -> Vec<Item> {
        let (caller, callee) = (self.caller, self.callee);
        let mut is_volatile = call
            .thunks()
            .flat_map(|thunk| &thunk.code)
            .any(|stmt| stmt.op == Op::Call);
        call.visit_vars(&mut |var| {
            is_volatile |= caller.vars[var].scope == Scope::Param(Mode::Name)
        });
        let mut copier = Copier {
            body: self,
            bindings: vec![None; callee.vars.len()],
            is_volatile,
            code: Vec::new(),
        };
        copier.bind(call);
        let mut labels: FxHashMap<usize, Label> = FxHashMap::default();
        let end = callee.code.len();
        let position = |label| callee.labels.position(label).unwrap_or(end);
        let mut targets: Vec<_> = callee
            .code
            .iter()
            .flat_map(Stmt::labels)
            .map(position)
            .collect();
        targets.sort_unstable();
        targets.into_iter().for_each(|at| {
            _ = labels
                .entry(at)
                .or_insert_with(|| copier.body.edits.label())
        });
        let runs_off =
            labels.contains_key(&end) || callee.code.last().is_none_or(Stmt::falls_through);
        let off_the_end = Some(Stmt::new(Op::Return, None, [])).filter(|_| runs_off);
        let last = end + off_the_end.iter().len();
        let (mut items, mut after) = (Vec::new(), None);
        for (at, stmt) in callee.code.iter().chain(&off_the_end).enumerate() {
            items.extend(
                copier
                    .code
                    .drain(..)
                    .map(Item::Stmt)
                    .chain(labels.get(&at).map(|&label| label.into())),
            );
            let mut stmt = stmt.clone();
            stmt.target
                .iter_mut()
                .chain(&mut stmt.otherwise)
                .for_each(|label| *label = labels[&position(*label)]);
            if stmt.op != Op::Return {
                copier.copy(stmt);
                continue;
            }
            copier.give_result(&stmt, call.dest);
            if at + 1 < last {
                copier.code.push(Stmt::jump(
                    *after.get_or_insert_with(|| copier.body.edits.label()),
                ));
            }
        }
        items.extend(
            copier
                .code
                .into_iter()
                .map(Item::Stmt)
                .chain(after.map(Item::Label)),
        );
        items
    }
}

impl Copier<'_, '_> {
    /// Evaluates the arguments from left to right, as the call did, and starts the locals.
    fn bind(&mut self, call: &Stmt) {
        let Body {
            caller,
            callee,
            unset,
            ..
        } = self.body;
        for (index, actual) in call.actuals().enumerate() {
            let Some(&formal) = callee.params.get(index) else {
                if let Actual::Value(surplus) = actual {
                    self.discard(surplus);
                }
                continue;
            };
            let binding = match actual {
                Actual::Value(value) => {
                    let local = self.local(formal);
                    self.code.push(Stmt::copy(local, value));
                    Binding::Same(local)
                }
                Actual::Variable(var)
                    if self.is_by_name(var)
                        && callee.vars[formal].scope == Scope::Param(Mode::Ref) =>
                {
                    Binding::Cell(self.address_of(var))
                }
                Actual::Variable(var) if caller.vars[var].ty == callee.vars[formal].ty => {
                    Binding::Same(var)
                }
                Actual::Variable(var) => Binding::Converted(var),
                Actual::Cell(cell) => {
                    Binding::Cell(cell.iter().map(|&operand| self.keep(operand)).collect())
                }
                Actual::Thunk(thunk) => Binding::Thunk(thunk.clone()),
            };
            self.bindings[formal.index()] = Some(binding);
        }
        for &var in unset {
            let zero = if callee.vars[var].ty.is_float() {
                0.0.into()
            } else {
                Operand::Int(0)
            };
            self.copy(Stmt::copy(var, zero));
        }
    }

    fn binding(&mut self, var: Var) -> Binding {
        if self.bindings[var.index()].is_none() {
            let (name, info) = (self.body.callee.vars.name(var), &self.body.callee.vars[var]);
            let own = match info.scope {
                Scope::Global => self
                    .body
                    .edits
                    .find(name)
                    .unwrap_or_else(|| self.body.edits.declare(name.clone(), info.clone())),
                _ => self.local(var),
            };
            self.bindings[var.index()] = Some(Binding::Same(own));
        }
        self.bindings[var.index()]
            .clone()
            .expect("it has just been bound")
    }

    /// A new local for one of the callee's. It keeps its name if that is free, else it is `f_x` or a temporary.
    fn local(&mut self, var: Var) -> Var {
        let Body {
            callee,
            edits,
            only_temporaries,
            ..
        } = &mut self.body;
        let (name, info) = (
            callee.vars.name(var),
            VarInfo {
                scope: Scope::Local,
                ..callee.vars[var].clone()
            },
        );
        let is_users = !*only_temporaries && !is_temporary(name) && info.kind != Kind::Slot;
        let names = [name.clone(), format!("{}_{name}", callee.name).into()];
        match names
            .into_iter()
            .find(|name| is_users && name.len() <= 24 && !edits.is_taken(name))
        {
            Some(name) => edits.declare(name, info),
            None => edits.temporary_like(info),
        }
    }

    fn is_by_name(&self, var: Var) -> bool {
        var.index() < self.body.caller.vars.len()
            && self.body.caller.vars[var].scope == Scope::Param(Mode::Name)
    }

    /// A new temporary, set by a statement of one opcode.
    fn compute(&mut self, ty: Type, op: Op, args: impl IntoIterator<Item = Operand>) -> Var {
        let temporary = self.body.edits.temporary(ty);
        self.code.push(Stmt::new(op, Some(temporary), args));
        temporary
    }

    /// The present value of an operand of the caller's, safe from later changes.
    fn keep(&mut self, operand: Operand) -> Operand {
        match operand
            .var()
            .filter(|var| var.index() < self.body.caller.vars.len())
            .map(|var| &self.body.caller.vars[var])
        {
            Some(info) if info.kind != Kind::Array => {
                self.compute(info.ty, Op::Copy, [operand]).into()
            }
            _ => operand,
        }
    }

    /// Evaluates an operand for nothing but its effects.
    fn discard(&mut self, operand: Operand) {
        if operand.var().is_some_and(|var| self.is_by_name(var)) {
            self.keep(operand);
        }
    }

    fn address_of(&mut self, var: Var) -> Operands {
        [self.compute(Type::INT, Op::Addr, [var.into()]).into()][..].into()
    }

    /// The value of an operand of the callee's.
    fn read(&mut self, operand: Operand) -> Operand {
        let var = match operand {
            Operand::Var(var) => var,
            Operand::Text(text) => {
                return Operand::Text(self.body.edits.text(self.body.callee.texts[text].clone()));
            }
            constant => return constant,
        };
        let (op, args) = match self.binding(var) {
            Binding::Same(own) => return own.into(),
            Binding::Converted(own) => (Op::Copy, [own.into()][..].into()),
            Binding::Cell(cell) => (Op::Load, cell),
            Binding::Thunk(Thunk {
                code,
                result,
                is_cell,
            }) => {
                self.code.extend(code);
                (if is_cell { Op::Load } else { Op::Copy }, result)
            }
        };
        self.compute(self.body.callee.vars[var].ty, op, args).into()
    }

    /// Reads an operand that has to keep its value while those to its right are read.
    fn read_first(&mut self, operand: Operand, stmt: &Stmt) -> Operand {
        let callee = self.body.callee;
        let runs_thunks = self.is_volatile
            && stmt
                .uses()
                .any(|var| callee.vars[var].scope == Scope::Param(Mode::Name));
        let value = self.read(operand);
        match operand
            .var()
            .filter(|&var| runs_thunks && callee.vars[var].kind != Kind::Array)
        {
            Some(var) => self.compute(callee.vars[var].ty, Op::Copy, [value]).into(),
            None => value,
        }
    }

    /// Finds, here and now, the location that one of the callee's variables stands for.
    fn locate(&mut self, var: Var) -> Passed {
        match self.binding(var) {
            Binding::Same(own) | Binding::Converted(own) if self.is_by_name(own) => {
                Passed::Cell(self.address_of(own))
            }
            Binding::Same(own) | Binding::Converted(own) => Passed::Variable(own),
            Binding::Cell(cell) => Passed::Cell(cell),
            Binding::Thunk(Thunk {
                code,
                result,
                is_cell,
            }) => {
                self.code.extend(code);
                match is_cell {
                    true => Passed::Cell(
                        result
                            .into_iter()
                            .map(|operand| self.keep(operand))
                            .collect(),
                    ),
                    false => Passed::Variable(self.compute(
                        self.body.callee.vars[var].ty,
                        Op::Copy,
                        result,
                    )),
                }
            }
        }
    }

    /// Adds one of the callee's statements.
    fn copy(&mut self, old: Stmt) {
        let first = self.code.len();
        let mut stmt = match (old.op, &old.args[..]) {
            (Op::Call, _) if !old.is_opaque() => self.call(&old),
            (Op::Addr, &[Operand::Var(var)]) => match self.locate(var) {
                Passed::Variable(own) => Stmt::new(Op::Addr, None, [own.into()]),
                Passed::Cell(cell) => Stmt::new(
                    if cell.len() == 1 { Op::Copy } else { Op::Addr },
                    None,
                    cell,
                ),
                Passed::Value(_) | Passed::Thunk(_) => unreachable!("these are no locations"),
            },
            _ => {
                let mut stmt = old.clone();
                stmt.args = old
                    .args
                    .iter()
                    .map(|&arg| self.read_first(arg, &old))
                    .collect();
                stmt
            }
        };
        let binding = old.dest.map(|dest| self.binding(dest));
        stmt.dest = old.dest.map(|dest| match binding {
            Some(Binding::Same(own)) => own,
            _ => self.body.edits.temporary(self.body.callee.vars[dest].ty),
        });
        let value = stmt.dest.map(Operand::Var);
        self.code.push(stmt);
        match binding {
            None | Some(Binding::Same(_)) => {}
            Some(Binding::Converted(own)) => self.code.push(Stmt::new(Op::Copy, Some(own), value)),
            Some(Binding::Cell(cell)) => {
                self.code
                    .push(Stmt::new(Op::Store, None, cell.into_iter().chain(value)))
            }
            Some(Binding::Thunk(Thunk {
                code,
                result,
                is_cell,
            })) => {
                self.code.extend(code);
                match is_cell {
                    true => {
                        self.code
                            .push(Stmt::new(Op::Store, None, result.into_iter().chain(value)))
                    }
                    // A write to a compound actual is lost.
                    false => self.discard(result[0]),
                }
            }
        }
        self.code[first..]
            .iter_mut()
            .for_each(|stmt| stmt.line = old.line);
    }

    /// A call in the callee, as yet without a destination.
    fn call(&mut self, call: &Stmt) -> Stmt {
        let name = call.callee().cloned().unwrap_or_default();
        let target = self
            .body
            .calls
            .find(&name)
            .map(|target| &self.body.procs[target]);
        let by_name = |index: usize| {
            target.is_some_and(|target| {
                target.vars[target.params[index]].scope == Scope::Param(Mode::Name)
            })
        };
        let passed = call
            .actuals()
            .enumerate()
            .map(|(index, actual)| match actual {
                Actual::Value(value) => Passed::Value(self.read_first(value, call)),
                Actual::Variable(var) => match self.binding(var) {
                    Binding::Thunk(thunk) if by_name(index) => Passed::Thunk(thunk),
                    Binding::Same(own) | Binding::Converted(own) if by_name(index) => {
                        Passed::Variable(own)
                    }
                    _ => self.locate(var),
                },
                Actual::Cell(cell) => Passed::Cell(
                    cell.iter()
                        .map(|&operand| self.read_first(operand, call))
                        .collect(),
                ),
                Actual::Thunk(thunk) => {
                    let outer = std::mem::take(&mut self.code);
                    thunk.code.iter().for_each(|stmt| self.copy(stmt.clone()));
                    let whole = Stmt::new(Op::Load, None, thunk.result.iter().copied());
                    let result = thunk
                        .result
                        .iter()
                        .map(|&operand| self.read_first(operand, &whole))
                        .collect();
                    Passed::Thunk(Thunk {
                        code: std::mem::replace(&mut self.code, outer),
                        result,
                        is_cell: thunk.is_cell,
                    })
                }
            });
        let passed: Vec<_> = passed.collect();
        let actuals = passed.iter().map(|passed| match passed {
            Passed::Value(value) => Actual::Value(*value),
            Passed::Variable(var) => Actual::Variable(*var),
            Passed::Cell(cell) => Actual::Cell(cell),
            Passed::Thunk(thunk) => Actual::Thunk(thunk),
        });
        Stmt::call(None, name, actuals)
    }

    /// Gives the call's destination what a `return` gave, by way of the callee's result type.
    fn give_result(&mut self, ret: &Stmt, dest: Option<Var>) {
        let Body { caller, callee, .. } = self.body;
        let (given, ty) = (ret.args.first().copied(), callee.result.unwrap_or_default());
        let value = given.map(|value| self.read(value));
        match (dest, value) {
            (None, value) => value.into_iter().for_each(|value| self.discard(value)),
            (Some(dest), Some(value)) => {
                let converts = given.is_some_and(|given| callee.type_of(given) != ty)
                    && caller.vars[dest].ty != ty;
                let value = if converts {
                    self.compute(ty, Op::Copy, [value]).into()
                } else {
                    value
                };
                self.code.push(Stmt::copy(dest, value));
            }
            // Without a value the result is 0. In Bril it is an error, so any value will do, or for a pointer none.
            (Some(dest), None) => {
                let zero = tac_ir::Value::Int(0).constant(caller.vars[dest].ty);
                self.code.extend(zero.map(|zero| Stmt::copy(dest, zero)));
            }
        }
    }
}
