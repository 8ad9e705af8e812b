//! The two spellings of a program whose statements are Bril's instructions.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};
use tac_ir::{EntityRef, Name, Op, Operand, Proc, Program, Stmt, Type};

use crate::names::respell;

/// An instruction or a label, with the keys of the JSON.
#[derive(Default, Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    op: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    dest: Option<&'a str>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<JsonType>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    funcs: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(into = "Value")]
struct JsonType(Type);

impl From<JsonType> for Value {
    fn from(JsonType(ty): JsonType) -> Self {
        let levels: Vec<_> = std::iter::successors(Some(ty), |ty| ty.pointee()).collect();
        levels[1..].iter().fold(
            levels[levels.len() - 1].to_string().into(),
            |inner: Value, _| json!({ "ptr": inner }),
        )
    }
}

/// A function, with names that Bril's grammar accepts.
struct Function<'a> {
    proc: &'a Proc,
    functions: &'a FxHashMap<Name, Name>,
    vars: Vec<Name>,
    labels: Vec<Name>,
}

fn each_function(program: &Program, mut visit: impl FnMut(&Function)) {
    let names = program.procs.iter().map(|proc| &proc.name);
    let functions = names.clone().cloned().zip(respell(names, "%.")).collect();
    for proc in &program.procs {
        let vars: Vec<_> = proc.vars.iter().map(|var| proc.vars.name(var)).collect();
        let labels: Vec<_> = proc
            .labels
            .iter()
            .map(|label| proc.labels.name(label))
            .collect();
        let [vars, labels] = [vars, labels].map(|names| respell(names.into_iter(), "%."));
        visit(&Function {
            proc,
            functions: &functions,
            vars,
            labels,
        });
    }
}

impl Function<'_> {
    fn name(&self) -> &str {
        &self.functions[&self.proc.name]
    }

    fn params(&self) -> impl Iterator<Item = (&str, Type)> {
        self.proc
            .params
            .iter()
            .map(|&var| (&*self.vars[var.index()], self.proc.vars[var].ty))
    }

    fn each_line(&self, mut visit: impl FnMut(Line)) {
        let mut labels = self.proc.labels.in_order().into_iter().peekable();
        for at in 0..=self.proc.code.len() {
            while let Some((_, label)) = labels.next_if(|&(position, _)| position == at) {
                visit(Line {
                    label: Some(&self.labels[label.index()]),
                    ..Line::default()
                });
            }
            self.proc
                .code
                .get(at)
                .into_iter()
                .for_each(|stmt| visit(self.instruction(stmt)));
        }
    }

    fn instruction(&self, stmt: &Stmt) -> Line<'_> {
        let first = stmt.args.first().copied();
        let value = first
            .filter(|_| stmt.op == Op::Copy)
            .and_then(|operand| match operand {
                Operand::Int(value) => Some(value.into()),
                Operand::Float(value) => Some(value.get().into()),
                Operand::Bool(value) => Some(value.into()),
                Operand::Char(value) => Some(value.to_string().into()),
                Operand::Var(_) | Operand::Text(_) => None,
            });
        let op = stmt
            .op
            .bril_name(first.map_or(Type::INT, |first| self.proc.type_of(first)));
        Line {
            label: None,
            op: if value.is_some() {
                "const"
            } else {
                op.expect("the verifier has passed it")
            },
            dest: stmt.dest.map(|dest| &*self.vars[dest.index()]),
            ty: stmt.dest.map(|dest| JsonType(self.proc.vars[dest].ty)),
            funcs: stmt
                .callee()
                .into_iter()
                .map(|callee| &*self.functions[callee])
                .collect(),
            args: stmt.uses().map(|var| &*self.vars[var.index()]).collect(),
            labels: stmt
                .labels()
                .map(|label| &*self.labels[label.index()])
                .collect(),
            value,
        }
    }
}

pub(super) fn text(program: &Program) -> String {
    let mut text = String::new();
    each_function(program, |function| {
        let params: Vec<_> = function
            .params()
            .map(|(name, ty)| format!("{name}: {ty}"))
            .collect();
        let params = if params.is_empty() {
            String::new()
        } else {
            format!("({})", params.join(", "))
        };
        let result = function
            .proc
            .result
            .map(|ty| format!(": {ty}"))
            .unwrap_or_default();
        let _ = writeln!(
            text,
            "{}@{}{params}{result} {{",
            if text.is_empty() { "" } else { "\n" },
            function.name()
        );
        function.each_line(|line| _ = write_line(&line, &mut text));
        text += "}\n";
    });
    text
}

fn write_line(line: &Line, text: &mut String) -> std::fmt::Result {
    match (line.label, line.dest.zip(line.ty)) {
        (Some(label), _) => return writeln!(text, ".{label}:"),
        (_, Some((dest, JsonType(ty)))) => write!(text, "  {dest}: {ty} = {}", line.op)?,
        _ => write!(text, "  {}", line.op)?,
    }
    for (sigil, names) in [("@", &line.funcs), ("", &line.args), (".", &line.labels)] {
        names
            .iter()
            .try_for_each(|name| write!(text, " {sigil}{name}"))?;
    }
    match &line.value {
        Some(Value::String(character)) => match "\0\x07\x08\t\n\x0b\x0c\r".find(character) {
            Some(index) => writeln!(text, " '\\{}';", &"0abtnvfr"[index..=index]),
            None => writeln!(text, " '{character}';"),
        },
        Some(value) => writeln!(text, " {value};"),
        None => writeln!(text, ";"),
    }
}

/// One instruction to a line, so that a message can name it.
pub(super) fn json(program: &Program) -> String {
    let mut functions = Vec::new();
    each_function(program, |function| {
        let args: Value = function
            .params()
            .map(|(name, ty)| json!({ "name": name, "type": JsonType(ty) }))
            .collect();
        let result = function
            .proc
            .result
            .map(|ty| format!(",\"type\":{}", json!(JsonType(ty))))
            .unwrap_or_default();
        let mut lines = Vec::new();
        function.each_line(|line| {
            lines.extend(serde_json::to_string(&line).map(|line| format!("\n    {line}")))
        });
        let (name, lines) = (json!(function.name()), lines.join(","));
        functions.push(format!(
            "\n  {{\"name\":{name},\"args\":{args}{result},\"instrs\":[{lines}\n  ]}}"
        ));
    });
    format!("{{\"functions\":[{}\n]}}\n", functions.join(","))
}
