//! The invariants of machine code. A listing that someone wrote may use any registers, and memory as an operand.
//! Generated code, which states its number of registers, has to keep to the machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{EntityRef, Fault, Header, Kind, Op, Operand, Proc, Role, Show, Stmt, Thunk, Var};

/// A set of registers. `R1` to `R128` are followed, which is more than `tac-gen` ever uses.
type Registers = u128;

pub(super) fn verify(header: &Header, proc: &Proc) -> Result<(), Fault> {
    for &formal in &proc.params {
        if proc.vars[formal].kind == Kind::Register {
            let name = proc.vars.name(formal);
            return Err(Fault::at(
                proc.line,
                format!("the register `{name}` cannot be a parameter"),
            ));
        }
    }
    let numbers = proc
        .vars
        .iter()
        .map(|var| register_number(proc, var))
        .collect();
    let machine = Machine {
        header,
        proc,
        numbers,
    };
    let set_at = match header.registers {
        Some(_) => machine.set_registers(),
        None => vec![Registers::MAX; proc.code.len()],
    };
    for (at, stmt) in proc.code.iter().enumerate() {
        if let Err(message) = machine.instruction(stmt, set_at[at]) {
            let text = Show::new(header, proc).stmt(stmt).to_string();
            let place = format!("statement {} of `{}`", proc.number(at), proc.name);
            return Err(Fault::at(
                stmt.line,
                format!("`{text:.80}`: {message} ({place})"),
            ));
        }
    }
    Ok(())
}

/// 3 for `R3`, and 0 for a variable that is no numbered register.
fn register_number(proc: &Proc, var: Var) -> u32 {
    if proc.vars[var].kind != Kind::Register {
        return 0;
    }
    let digits = proc.vars.name(var).trim_start_matches(['%', 'R']);
    digits.parse().unwrap_or(0)
}

struct Machine<'a> {
    header: &'a Header,
    proc: &'a Proc,
    /// Each register's number, and 0 for all else.
    numbers: Vec<u32>,
}

impl Machine<'_> {
    fn kind(&self, operand: Operand) -> Option<Kind> {
        operand.var().map(|var| self.proc.vars[var].kind)
    }

    fn bit(&self, var: Var) -> Registers {
        match self.numbers[var.index()] {
            number @ 1..=Registers::BITS => 1 << (number - 1),
            _ => 0,
        }
    }

    /// The registers that are set after an instruction. None survives a call.
    fn after(&self, stmt: &Stmt, before: Registers) -> Registers {
        let mut set = if stmt.op == Op::Call { 0 } else { before };
        for var in stmt.defs() {
            set |= self.bit(var);
        }
        set
    }

    /// For each position, the registers that are set on every path to it.
    fn set_registers(&self) -> Vec<Registers> {
        let code = &self.proc.code;
        let mut set_at = vec![Registers::MAX; code.len()];
        let mut is_reached = vec![false; code.len()];
        // Taking the earliest position first visits most of them once.
        let mut worklist = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((at, set))) = worklist.pop() {
            let Some(stmt) = code.get(at) else { continue };
            let on_every_path = set_at[at] & set;
            if is_reached[at] && on_every_path == set_at[at] {
                continue;
            }
            is_reached[at] = true;
            set_at[at] = on_every_path;
            let after = self.after(stmt, on_every_path);
            for target in stmt
                .labels()
                .filter_map(|label| self.proc.labels.position(label))
            {
                worklist.push(Reverse((target, after)));
            }
            if stmt.falls_through() {
                worklist.push(Reverse((at + 1, after)));
            }
        }
        set_at
    }

    fn instruction(&self, stmt: &Stmt, set: Registers) -> Result<(), String> {
        ensure!(
            stmt.otherwise.is_none(),
            "a machine's branch has one target"
        );
        let roles = stmt.roles();
        for (&arg, &role) in stmt.args.iter().zip(&roles) {
            ensure!(
                role != Role::Location || self.kind(arg) != Some(Kind::Register),
                "a register has no address"
            );
        }
        if self.header.registers.is_none() {
            return Ok(());
        }
        self.registers(stmt.uses(), set)?;
        self.registers(stmt.dest.into_iter(), Registers::MAX)?;
        let is_register = |arg: Operand| self.kind(arg) == Some(Kind::Register);
        let dest = stmt.dest.map(Operand::Var);
        if stmt.op == Op::Copy {
            ensure!(
                stmt.vars().any(|var| is_register(var.into())),
                "a value goes to memory through a register"
            );
            return Ok(());
        }
        ensure!(
            stmt.op == Op::Arg || dest.is_none_or(is_register),
            "only `STORE` writes to memory"
        );
        for (&arg, &role) in stmt.args.iter().zip(&roles) {
            let is_memory = matches!(
                (self.kind(arg), role),
                (Some(Kind::Scalar), _) | (Some(Kind::Array), Role::Value)
            );
            ensure!(
                role == Role::Location || !is_memory,
                "only `LOAD` reads memory"
            );
        }
        match (stmt.op, &stmt.args[..]) {
            (Op::Branch, &[operand, ..]) | (Op::Store, &[.., operand]) => {
                ensure!(
                    is_register(operand),
                    "it needs a register in place of the constant"
                );
            }
            (op, &[first, _]) if op.is_operator() => {
                ensure!(dest == Some(first), "it must overwrite its first operand")
            }
            _ => {}
        }
        for thunk in stmt.thunks() {
            self.thunk(thunk)?;
        }
        Ok(())
    }

    /// A thunk starts with no register set.
    fn thunk(&self, thunk: &Thunk) -> Result<(), String> {
        let mut set = 0;
        for stmt in &thunk.code {
            self.instruction(stmt, set)?;
            set = self.after(stmt, set);
        }
        self.registers(thunk.result.iter().filter_map(|operand| operand.var()), set)
    }

    fn registers(&self, vars: impl Iterator<Item = Var>, set: Registers) -> Result<(), String> {
        let most = self.header.registers.unwrap_or(u32::MAX);
        for var in vars.filter(|&var| self.proc.vars[var].kind == Kind::Register) {
            let name = self.proc.vars.name(var);
            ensure!(
                (1..=most).contains(&self.numbers[var.index()]),
                "`{name}` is not among the registers R1 to R{most}"
            );
            ensure!(
                self.bit(var) & !set == 0,
                "`{name}` may be read before it is set, and a call unsets it"
            );
        }
        Ok(())
    }
}
