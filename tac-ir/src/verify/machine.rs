//! The invariants of machine code. A listing that someone wrote may use any registers, and memory as an operand.
//! Generated code, which states its number of registers, has to keep to the machine.

use crate::{EntityRef, Fault, Header, Kind, Op, Operand, Proc, Role, Show, Stmt, Thunk, Var};

/// A set of registers. `R1` to `R128` are followed, which is more than `tac-gen` ever uses.
type Registers = u128;

pub(super) fn verify(header: &Header, proc: &Proc) -> Result<(), Fault> {
    let number = |var| {
        proc.vars
            .name(var)
            .trim_start_matches(['%', 'R'])
            .parse::<u32>()
            .ok()
    };
    let is_register = |var| proc.vars[var].kind == Kind::Register;
    let numbers = proc
        .vars
        .iter()
        .map(|var| is_register(var).then(|| number(var)).flatten().unwrap_or(0))
        .collect();
    let machine = Machine {
        header,
        proc,
        numbers,
    };
    if let Some(&formal) = proc.params.iter().find(|&&formal| is_register(formal)) {
        return Err(Fault::at(
            proc.line,
            format!(
                "the register `{}` cannot be a parameter",
                proc.vars.name(formal)
            ),
        ));
    }
    let set_at = header.registers.map(|_| machine.set_registers());
    for (at, stmt) in proc.code.iter().enumerate() {
        machine
            .instruction(
                stmt,
                set_at.as_ref().map_or(Registers::MAX, |set_at| set_at[at]),
            )
            .map_err(|message| {
                let text = Show::new(header, proc).stmt(stmt).to_string();
                Fault::at(
                    stmt.line,
                    format!(
                        "`{text:.80}`: {message} (statement {} of `{}`)",
                        proc.number(at),
                        proc.name
                    ),
                )
            })?;
    }
    Ok(())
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
        Registers::checked_shl(1, self.numbers[var.index()].wrapping_sub(1)).unwrap_or(0)
    }

    /// The registers that are set after an instruction. None survives a call.
    fn after(&self, stmt: &Stmt, before: Registers) -> Registers {
        stmt.defs()
            .fold(if stmt.op == Op::Call { 0 } else { before }, |set, var| {
                set | self.bit(var)
            })
    }

    /// For each position, the registers that are set on every path to it.
    fn set_registers(&self) -> Vec<Registers> {
        let code = &self.proc.code;
        let (mut set_at, mut is_reached) =
            (vec![Registers::MAX; code.len()], vec![false; code.len()]);
        let mut pending = std::collections::BinaryHeap::from([std::cmp::Reverse((0, 0))]);
        while let Some(std::cmp::Reverse((at, set))) = pending.pop() {
            if at >= code.len() || (is_reached[at] && set_at[at] & !set == 0) {
                continue;
            }
            (is_reached[at], set_at[at]) = (true, set_at[at] & set);
            let jumps = code[at]
                .labels()
                .filter_map(|label| self.proc.labels.position(label));
            let next = jumps.chain(code[at].falls_through().then_some(at + 1));
            pending.extend(
                next.map(|next| std::cmp::Reverse((next, self.after(&code[at], set_at[at])))),
            );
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
        stmt.thunks().try_for_each(|thunk| self.thunk(thunk))
    }

    /// A thunk starts with no register set.
    fn thunk(&self, thunk: &Thunk) -> Result<(), String> {
        let set = thunk.code.iter().try_fold(0, |set, stmt| {
            self.instruction(stmt, set).map(|()| self.after(stmt, set))
        })?;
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
