//! Bril's type rules: one type for each name, and no conversions.
//!
//! The IR is a little freer than Bril, in ways that the writer undoes: an operand may be a constant, a branch may hold
//! its comparison, a cell may have a subscript, and a pointer may be either operand of `+` or the first of `-`.

use super::Verifier;
use crate::{Kind, Mode, Op, Operand, Scope, Show, Stmt, Type};

impl Verifier<'_> {
    pub(super) fn bril_declarations(&self) -> Result<(), String> {
        for var in self.proc.vars.iter() {
            let (name, info) = (self.proc.vars.name(var), &self.proc.vars[var]);
            let is_own = matches!(info.scope, Scope::Local | Scope::Param(Mode::Value));
            ensure!(
                is_own && info.kind == Kind::Scalar,
                "in Bril `{name}` must be a local scalar"
            );
        }
        Ok(())
    }

    pub(super) fn bril_types(&self, stmt: &Stmt) -> Result<(), String> {
        let result = self.bril_result(stmt)?;
        match (stmt.dest, result) {
            (Some(dest), Some(result)) => self.expect(dest.into(), result),
            (Some(_), None) => Err(format!(
                "`{}` returns no value",
                stmt.callee().map_or("it", |name| name)
            )),
            (None, _) => Ok(()),
        }
    }

    /// Checks a statement's operands, and gives the type of its result.
    fn bril_result(&self, stmt: &Stmt) -> Result<Option<Type>, String> {
        let type_of = |operand| self.proc.type_of(operand);
        let is_pointer = |operand| type_of(operand).pointee().is_some();
        let dest = stmt.dest.map(|dest| type_of(dest.into()));
        ensure!(
            stmt.args.iter().all(|&arg| type_of(arg) != Type::STRING),
            "Bril has no strings"
        );
        Ok(match (stmt.op, &stmt.args[..]) {
            (Op::Nop | Op::Jump | Op::Print, _) | (Op::Return, []) => None,
            (Op::Copy, &[source]) => Some(type_of(source)),
            (Op::Return, &[value]) => self
                .expect(value, self.proc.result.unwrap_or_default())
                .map(|()| None)?,
            (Op::Call, args) => self.bril_call(stmt.callee().map_or("", |name| name), args)?,
            (Op::Add | Op::Sub, &[pointer, offset]) | (Op::Add, &[offset, pointer])
                if is_pointer(pointer) =>
            {
                self.expect(offset, Type::INT)
                    .map(|()| Some(type_of(pointer)))?
            }
            (Op::Load, cell) => Some(self.bril_cell(cell)?),
            (Op::Store, [cell @ .., value]) => {
                self.expect(*value, self.bril_cell(cell)?).map(|()| None)?
            }
            (Op::Free, cell) => self.bril_cell(cell).map(|_| None)?,
            (Op::Alloc, &[length]) => {
                ensure!(
                    dest.and_then(Type::pointee).is_some(),
                    "`alloc` gives a pointer"
                );
                self.expect(length, Type::INT).map(|()| dest)?
            }
            (Op::Branch, &[condition]) => self.expect(condition, Type::BOOL).map(|()| None)?,
            (op, args) => {
                let op = stmt.test.relation.map_or(op, |relation| {
                    if relation == Op::Ne { Op::Eq } else { relation }
                });
                let ty = args.first().map_or(Type::INT, |&first| type_of(first));
                ensure!(
                    op.bril_name(ty).is_some(),
                    "Bril has no `{}` on {ty}",
                    op.name()
                );
                args.iter().try_for_each(|&arg| self.expect(arg, ty))?;
                Some(match op {
                    Op::Ord => Type::INT,
                    Op::Chr => Type::CHAR,
                    _ if op.gives_truth() => Type::BOOL,
                    _ => ty,
                })
            }
        })
    }

    fn bril_call(&self, name: &str, args: &[Operand]) -> Result<Option<Type>, String> {
        let callee = self
            .procs
            .get(name)
            .ok_or_else(|| format!("the function `{name}` is not defined"))?;
        let (wanted, given) = (callee.params.len(), args.len());
        ensure!(
            given == wanted,
            "`{name}` takes {wanted} arguments, and is given {given}"
        );
        args.iter()
            .zip(&callee.params)
            .try_for_each(|(&arg, &formal)| self.expect(arg, callee.vars[formal].ty))?;
        Ok(callee.result)
    }

    /// The type that a cell holds.
    fn bril_cell(&self, cell: &[Operand]) -> Result<Type, String> {
        ensure!(cell.len() <= 2, "in Bril a cell has at most one subscript");
        cell[1..]
            .iter()
            .try_for_each(|&subscript| self.expect(subscript, Type::INT))?;
        let base = Show::new(self.header, self.proc).operand(cell[0]);
        self.proc
            .type_of(cell[0])
            .pointee()
            .ok_or_else(|| format!("`{base}` is no pointer"))
    }

    fn expect(&self, operand: Operand, wanted: Type) -> Result<(), String> {
        let (name, found) = (
            Show::new(self.header, self.proc).operand(operand),
            self.proc.type_of(operand),
        );
        ensure!(
            found == wanted,
            "`{name}` has the type {found}, where {wanted} is needed"
        );
        Ok(())
    }
}
