//! From the statements of the JSON to those of a procedure. Each is interned as soon as it is read.

use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};

use super::statement::{Argument, Statement, Tagged};
use crate::{Actual, Kind, Name, Op, Operand, Operands, Proc, Stmt, Test, Thunk};

/// How a message calls a procedure, whose name may be still to come.
pub(super) fn title(proc: &Proc) -> String {
    if proc.name.is_empty() {
        "a procedure".into()
    } else {
        format!("`{}`", proc.name)
    }
}

/// Adds statements to a procedure.
pub(super) struct Code<'p>(pub &'p mut Proc);

impl<'de> DeserializeSeed<'de> for Code<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Code<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of statements")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut code: A) -> Result<(), A::Error> {
        loop {
            let stmt = match code.next_element::<Statement>() {
                Ok(None) => return Ok(()),
                Ok(Some(statement)) => self
                    .place(&statement.labels)
                    .and_then(|()| self.stmt(&statement)),
                Err(error) => Err(error.to_string()),
            };
            match stmt {
                Ok(stmt) => self.0.code.push(stmt),
                // Such JSON is often one line, so a position in the text says little.
                Err(message) => {
                    let number = self.0.code.len() + 1;
                    return Err(de::Error::custom(format!(
                        "statement {number} of {}: {message}",
                        title(self.0)
                    )));
                }
            }
        }
    }
}

impl Code<'_> {
    pub(super) fn place(&mut self, labels: &[Name]) -> Result<(), String> {
        for name in labels {
            let label = self.0.labels.intern(name);
            if self.0.labels.position(label).is_some() {
                return Err(format!("the label `{name}` stands twice"));
            }
            self.0.labels.place(label, Some(self.0.code.len()));
        }
        Ok(())
    }

    fn stmt(&mut self, json: &Statement) -> Result<Stmt, String> {
        let mut stmt = match (&json.callee, json.op == Op::Call) {
            (Some(callee), true) if json.opaque && json.args.is_empty() && json.dest.is_none() => {
                Stmt::opaque(Name::new(&callee.0))
            }
            (Some(callee), true) => self.call(&Name::new(&callee.0), &json.args)?,
            (None, false) => Stmt::new(json.op, None, []),
            _ => return Err("a `call` has a `callee`, and no other statement does".into()),
        };
        if json.op != Op::Call {
            stmt.args = self.operands(&json.args)?;
        }
        stmt.dest = json.dest.as_ref().map(|name| self.0.vars.intern(&name.0));
        if let (Op::Arg, Some(slot)) = (json.op, stmt.dest) {
            self.0.vars[slot].kind = Kind::Slot;
        }
        stmt.target = json
            .target
            .as_ref()
            .map(|name| self.0.labels.intern(&name.0));
        stmt.otherwise = json
            .otherwise
            .as_ref()
            .map(|name| self.0.labels.intern(&name.0));
        stmt.test = Test {
            relation: json.test,
            negated: json.negated,
        };
        stmt.ty = json.ty.arithmetic();
        stmt.auto = json.auto;
        stmt.number = json.number;
        stmt.line = json.line;
        stmt.extra.clone_from(&json.extra);
        Ok(stmt)
    }

    fn call(&mut self, callee: &Name, args: &[Argument]) -> Result<Stmt, String> {
        // An `Actual` borrows its cell or thunk, so those are built first.
        let mut parts = Vec::new();
        for arg in args {
            let (code, result) = match tag(arg) {
                Some(Tagged::Thunk { code, result }) => (&code[..], result),
                _ => (&[][..], arg),
            };
            let code = code
                .iter()
                .map(|statement| self.stmt(statement))
                .collect::<Result<_, _>>()?;
            parts.push(match tag(result) {
                Some(Tagged::Cell(cell)) => Thunk {
                    code,
                    result: self.operands(cell)?,
                    is_cell: true,
                },
                Some(Tagged::Variable(name)) if std::ptr::eq(arg, result) => Thunk {
                    code,
                    result: Operands::from_elem(self.0.vars.intern(name).into(), 1),
                    is_cell: false,
                },
                _ => Thunk {
                    code,
                    result: self.operands(std::slice::from_ref(result))?,
                    is_cell: false,
                },
            });
        }
        let actuals =
            args.iter()
                .zip(&parts)
                .map(|(arg, part)| match (tag(arg), &part.result[..]) {
                    (Some(Tagged::Thunk { .. }), _) => Actual::Thunk(part),
                    (Some(Tagged::Cell(_)), cell) => Actual::Cell(cell),
                    (Some(Tagged::Variable(_)), &[Operand::Var(var)]) => Actual::Variable(var),
                    (_, value) => Actual::Value(value[0]),
                });
        Ok(Stmt::call(None, callee.clone(), actuals))
    }

    fn operands(&mut self, args: &[Argument]) -> Result<Operands, String> {
        let mut operands = Operands::new();
        for arg in args {
            operands.push(match (arg, tag(arg)) {
                (Argument::Name(name), _) => self.0.vars.intern(name).into(),
                (Argument::Constant(constant), _) => *constant,
                (_, Some(Tagged::Text(text))) => Operand::Text(self.0.texts.push(text.clone())),
                _ => {
                    return Err(
                        "only a call's own argument can be a `variable`, a `cell` or a `thunk`"
                            .into(),
                    );
                }
            });
        }
        Ok(operands)
    }
}

fn tag<'a, 'b>(arg: &'a Argument<'b>) -> Option<&'a Tagged<'b>> {
    if let Argument::Tagged(tagged) = arg {
        Some(tagged)
    } else {
        None
    }
}
