//! The instructions for each kind of statement.

use tac_ir::{Auto, Holds, Kind, Op, Operand, Stmt, Test, Type};

use super::{Decoder, Typed};
use crate::code::{Action, Cell, Rare, Slot, Three, Want};
use crate::trace::Remark;

impl<'a> Decoder<'a, '_> {
    pub(super) fn statement(&mut self, stmt: &'a Stmt) {
        (self.origin.stmt, self.scratch_used, self.steps) = (Some(stmt), 0, self.steps + 1);
        self.trace(|| Remark::Begin);
        if self.probes.profile {
            self.emit(Action::Count(self.kind(stmt)));
        }
        match (stmt.op, stmt.dest, &stmt.args[..]) {
            (Op::Call, ..) => self.call(stmt),
            (Op::Addr, Some(dest), &[Operand::Var(var)]) => {
                let slot = self.location(var, Want::Location);
                self.assign(
                    dest,
                    Typed {
                        slot,
                        holds: Holds::Ints,
                    },
                );
            }
            _ => {
                let values = self.read_all(&stmt.args);
                self.on_values(stmt, &values);
            }
        }
    }

    /// What a statement counts as in a profile: the machine's `LOAD R1, x` and `STORE x, R1` touch memory.
    fn kind(&self, stmt: &Stmt) -> Op {
        let kind = |operand: Option<_>| operand.map(|var| self.proc.vars[var].kind);
        if stmt.op != Op::Copy || !self.program.header.target().has_registers {
            return stmt.op;
        }
        match (kind(stmt.dest), kind(stmt.args[0].var())) {
            (Some(Kind::Scalar), _) => Op::Store,
            (_, Some(Kind::Scalar)) => Op::Load,
            _ => Op::Copy,
        }
    }

    fn on_values(&mut self, stmt: &Stmt, values: &[Typed]) {
        let [left, right] = [values.first(), values.last()]
            .map(|value| value.map_or(Slot::ZERO, |value| value.slot));
        match (stmt.op, stmt.dest) {
            (Op::Copy | Op::Arg, Some(dest)) => self.assign(dest, values[0]),
            (Op::Addr, Some(dest)) => {
                let Cell {
                    base: left,
                    index: right,
                } = self.cell(values);
                self.compute(dest, Holds::Ints, |this, dest| {
                    this.emit(Action::Add(Three { dest, left, right }))
                });
            }
            (Op::Load | Op::Store, _) => self.access(stmt, values),
            (Op::Read, Some(var)) => {
                let holds = Some(self.home(var).holds).filter(|&holds| holds != Holds::Anything);
                let (holds, name) = (
                    holds.unwrap_or(Holds::numbers(stmt.ty.is_float())),
                    self.proc.vars.name(var).clone(),
                );
                self.compute(var, holds, |this, dest| {
                    this.rare(Rare::Read { dest, holds, name })
                });
            }
            (Op::Alloc, Some(var)) => {
                let name = self.proc.vars.name(var).clone();
                self.compute(var, Holds::Ints, |this, dest| {
                    this.rare(Rare::Alloc {
                        dest,
                        length: left,
                        name,
                    })
                });
            }
            (op, Some(dest)) => {
                if self.probes.overflow && !stmt.ty.is_float() {
                    self.rare(Rare::Watch(op, left, right));
                }
                self.compute(
                    dest,
                    Holds::numbers(stmt.ty.is_float() && !op.gives_truth()),
                    |this, dest| {
                        this.emit(operator(
                            op,
                            stmt.ty.is_float(),
                            Three { dest, left, right },
                        ));
                    },
                );
            }
            (Op::Jump | Op::Branch, _) => {
                self.jump(stmt, stmt.test, stmt.ty.is_float(), left, right)
            }
            (Op::Return, _) => self.leave(values.first().copied()),
            (Op::Print, _) => self.rare(Rare::Print(self.with_types(stmt, values))),
            (Op::Free, _) => self.rare(Rare::Free(left)),
            (Op::Halt, _) => self.rare(Rare::Halt),
            _ => self.emit(Action::Jump(self.here() + 1)),
        }
    }

    /// The static types, which say how values print.
    pub(super) fn with_types(&self, stmt: &Stmt, values: &[Typed]) -> Vec<(Slot, Type)> {
        values
            .iter()
            .zip(&stmt.args)
            .map(|(value, &arg)| (value.slot, self.proc.type_of(arg)))
            .collect()
    }

    /// A load or a store, with its addressing mode.
    fn access(&mut self, stmt: &Stmt, values: &[Typed]) {
        let (operands, value) = values.split_at(values.len() - usize::from(stmt.op == Op::Store));
        let stepped = stmt.defs().next().filter(|_| stmt.auto.is_some());
        let step = |this: &mut Self, mode, op| {
            if let Some(register) = stepped.filter(|_| stmt.auto == Some(mode)) {
                let slot = this.home(register).slot;
                this.emit(Action::OnInts(
                    op,
                    Three {
                        dest: slot,
                        left: slot,
                        right: slot,
                    },
                ));
                this.trace(|| Remark::Assigned(register, slot));
            }
        };
        step(self, Auto::PreDecrement, Op::Dec);
        let cell = self.cell(operands);
        if self.probes.profile {
            self.rare(Rare::Touch(cell));
        }
        // The code of a thunk runs apart from the block that it stands in.
        let is_own_code = self
            .proc
            .code
            .as_ptr_range()
            .contains(&std::ptr::from_ref(stmt));
        if let Some(dest) = stmt.dest {
            let holds = self.home(dest).holds;
            if is_own_code {
                self.note_load(dest, cell);
            }
            self.compute(dest, holds, |this, dest| {
                this.emit(Action::Load { dest, cell, holds })
            });
        } else {
            match self.source_cell(stmt).filter(|_| is_own_code) {
                Some(source) => self.rare(Rare::StoreLoaded {
                    cell,
                    value: value[0].slot,
                    source,
                }),
                None => self.store(cell, value[0].slot),
            }
            self.trace(|| Remark::Wrote(None, cell));
        }
        // A load into the register that it steps leaves there what it loaded.
        if stepped != stmt.dest {
            step(self, Auto::PostIncrement, Op::Inc);
        }
    }

    /// A comparison and the branch on its result, as one instruction.
    pub(super) fn compare_and_branch(&mut self, comparison: &'a Stmt, branch: &Stmt) {
        (self.origin.stmt, self.scratch_used, self.steps) = (Some(comparison), 0, self.steps + 2);
        let values = self.read_all(&comparison.args);
        let test = Test {
            relation: Some(comparison.op),
            ..branch.test
        };
        self.jump(
            branch,
            test,
            comparison.ty.is_float(),
            values[0].slot,
            values[1].slot,
        );
    }

    fn jump(&mut self, stmt: &Stmt, test: Test, float: bool, left: Slot, mut right: Slot) {
        if stmt.op == Op::Branch {
            self.trace(|| Remark::Tested(left, right));
        }
        right = if test.relation.is_some() {
            right
        } else {
            Slot::ZERO
        };

        self.jumps.extend(
            stmt.target
                .map(|target| (self.here(), target, stmt.otherwise)),
        );
        self.emit(match stmt.op {
            Op::Jump => Action::Jump(0),
            _ => Action::Branch {
                test,
                float,
                left,
                right,
                yes: 0,
                no: 0,
            },
        });
    }
}

fn operator(op: Op, float: bool, three: Three) -> Action {
    match op {
        _ if float => Action::OnFloats(op, three),
        Op::Add => Action::Add(three),
        Op::Sub => Action::Sub(three),
        Op::Mul => Action::Mul(three),

        _ => Action::OnInts(op, three),
    }
}
