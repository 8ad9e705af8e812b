//! From JSON to a program. Keys may come in any order, and each statement is interned as soon as it is read.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::VERSION;
use super::declaration::Declaration;
use super::statement::{Argument, Statement, Tagged};
use crate::{Actual, Assumptions, Dialect, Fault, Header, Kind, Name, Notation, Note, Op, Operand, Operands, Proc};
use crate::{Program, Scope, Step, Stmt, Test, Thunk, Var, Vars, verify};

/// Reads and verifies a program.
pub fn read(text: &str) -> Result<Program, Fault> {
    let document: Document = serde_json::from_str(text).map_err(|error| {
        // A later format may fail in any way, and its version is the better explanation.
        let versioned = serde_json::from_str::<Versioned>(text);
        Fault::Input(match versioned {
            Ok(Versioned { tac: None }) => {
                "this JSON is not the IR, which has the key `tac`; tac-parse reads Bril's".into()
            }
            Ok(Versioned { tac: Some(version) }) if version != VERSION => unknown_version(version),
            _ => format!("the IR is malformed: {:.400}", error.to_string()),
        })
    })?;
    document.into_program()
}

fn unknown_version(version: u32) -> String {
    format!("the IR has format {version}, and this release reads format {VERSION}")
}

#[derive(Deserialize)]
struct Versioned {
    tac: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    tac: u32,
    #[serde(default)]
    dialect: Dialect,
    origin: Option<Dialect>,
    registers: Option<u32>,
    #[serde(default)]
    notation: Notation,
    #[serde(default)]
    assume: Assumptions,
    #[serde(default)]
    live_out: BTreeSet<Name>,
    #[serde(default)]
    live_out_given: bool,
    #[serde(default)]
    globals: Vec<Declaration>,
    procs: Vec<Unresolved>,
    #[serde(default)]
    steps: Vec<RecordedStep>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedStep {
    pass: Name,
    summary: String,
    notes: Vec<Note>,
    program: Document,
}

impl Document {
    fn into_program(self) -> Result<Program, Fault> {
        let Self { dialect, origin, registers, notation, assume, live_out, live_out_given, .. } = self;
        if self.tac != VERSION {
            return Err(Fault::Input(unknown_version(self.tac)));
        }
        let mut globals = Vars::default();
        for global in self.globals {
            global.enter(&mut globals, Scope::Global);
        }
        let procs = self.procs.into_iter().map(|proc| proc.resolve(&globals)).collect();
        let steps = self.steps.into_iter().map(|RecordedStep { pass, summary, notes, program }| {
            Ok::<_, Fault>(Step { pass, summary, notes, program: program.into_program()? })
        });
        let header = Header { dialect, origin, registers, notation, assume, live_out, live_out_given, globals };
        let program = Program { header, procs, steps: steps.collect::<Result<_, _>>()? };
        verify(&program)?;
        Ok(program)
    }
}

/// A procedure whose undeclared names may yet turn out to be globals.
#[derive(Default)]
struct Unresolved {
    proc: Proc,
    declared: FxHashSet<Var>,
}

impl Unresolved {
    fn resolve(self, globals: &Vars) -> Proc {
        let Self { mut proc, declared } = self;
        for var in proc.vars.iter().filter(|var| !declared.contains(var)) {
            if let Some(global) = globals.get(proc.vars.name(var)) {
                proc.vars[var] = globals[global].clone();
            }
        }
        proc.settle_all();
        proc
    }

    fn declare(&mut self, declaration: Declaration, scope: Scope) -> Result<Var, String> {
        let var = declaration.enter(&mut self.proc.vars, scope);
        self.declared
            .insert(var)
            .then_some(var)
            .ok_or_else(|| format!("`{}` is declared twice", self.proc.vars.name(var)))
    }
}

impl<'de> Deserialize<'de> for Unresolved {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Unresolved {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a procedure")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let (mut end_labels, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(key) = map.next_key::<Name>()? {
            if !seen.insert(key.clone()) {
                return Err(de::Error::custom(format!("the key `{key}` stands twice")));
            }
            match key.as_str() {
                "name" => self.proc.name = map.next_value()?,
                "line" => self.proc.line = map.next_value()?,
                "result" => self.proc.result = map.next_value()?,
                "graph" => self.proc.graph = map.next_value()?,
                "code" => map.next_value_seed(Code(&mut self.proc))?,
                "end_labels" => end_labels = map.next_value()?,
                "params" | "locals" => {
                    for declaration in map.next_value::<Vec<Declaration>>()? {
                        let scope = if key == "params" { Scope::Param(declaration.mode) } else { Scope::Local };
                        let var = self.declare(declaration, scope).map_err(de::Error::custom)?;
                        self.proc.params.extend((key == "params").then_some(var));
                    }
                }
                "blocks" => self.proc.annotations.blocks = map.next_value()?,
                _ => drop(self.proc.annotations.others.insert(key, map.next_value()?)),
            }
        }
        if let Some(missing) = ["name", "code"].into_iter().find(|&key| !seen.contains(key)) {
            return Err(de::Error::missing_field(missing));
        }
        Code(&mut self.proc).place(&end_labels).map_err(de::Error::custom)?;
        Ok(self)
    }
}

/// Adds statements to a procedure.
struct Code<'p>(&'p mut Proc);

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
        while let Some(statement) = code.next_element::<Statement>()? {
            let stmt = self.place(&statement.labels).and_then(|()| self.stmt(&statement)).map_err(de::Error::custom)?;
            self.0.code.push(stmt);
        }
        Ok(())
    }
}

impl Code<'_> {
    fn place(&mut self, labels: &[Name]) -> Result<(), String> {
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
        stmt.target = json.target.as_ref().map(|name| self.0.labels.intern(&name.0));
        stmt.otherwise = json.otherwise.as_ref().map(|name| self.0.labels.intern(&name.0));
        stmt.test = Test { relation: json.test, negated: json.negated };
        (stmt.float, stmt.auto, stmt.number, stmt.line) = (json.ty.is_float(), json.auto, json.number, json.line);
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
            let code = code.iter().map(|statement| self.stmt(statement)).collect::<Result<_, _>>()?;
            parts.push(match tag(result) {
                Some(Tagged::Cell(cell)) => Thunk { code, result: self.operands(cell)?, is_cell: true },
                Some(Tagged::Variable(name)) if std::ptr::eq(arg, result) => {
                    Thunk { code, result: Operands::from_elem(self.0.vars.intern(name).into(), 1), is_cell: false }
                }
                _ => Thunk { code, result: self.operands(std::slice::from_ref(result))?, is_cell: false },
            });
        }
        let actuals = args.iter().zip(&parts).map(|(arg, part)| match (tag(arg), &part.result[..]) {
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
                _ => return Err("only a call's own argument can be a `variable`, a `cell` or a `thunk`".into()),
            });
        }
        Ok(operands)
    }
}

fn tag<'a, 'b>(arg: &'a Argument<'b>) -> Option<&'a Tagged<'b>> {
    if let Argument::Tagged(tagged) = arg { Some(tagged) } else { None }
}
