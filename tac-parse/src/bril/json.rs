//! Bril's canonical form, JSON. Keys that Bril's tools add, such as source positions, are passed over.

use serde::Deserialize;
use serde_json::value::RawValue;
use tac_ir::{Notation, Program, Type};

use super::import::import;
use super::syntax::{Function, Instruction, Line, Literal, Word, type_named};
use crate::diagnostics::Diagnostics;
use crate::settings::Settings;
use crate::source::Source;

#[derive(Deserialize)]
#[serde(expecting = "a Bril program, such as {\"functions\": []}")]
struct JsonProgram<'a> {
    #[serde(borrow)]
    functions: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a function, such as {\"name\": \"main\", \"instrs\": []}")]
struct JsonFunction<'a> {
    #[serde(borrow)]
    name: Word<'a>,
    #[serde(default)]
    args: Vec<JsonParam<'a>>,
    #[serde(rename = "type")]
    result: Option<JsonType>,
    #[serde(default, borrow)]
    instrs: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a parameter, such as {\"name\": \"n\", \"type\": \"int\"}")]
struct JsonParam<'a> {
    name: Word<'a>,
    #[serde(rename = "type")]
    ty: JsonType,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an instruction or a label")]
struct JsonLine<'a> {
    label: Option<Word<'a>>,
    op: Option<Word<'a>>,
    dest: Option<Word<'a>>,
    #[serde(rename = "type")]
    ty: Option<JsonType>,
    args: Vec<Word<'a>>,
    funcs: Vec<Word<'a>>,
    labels: Vec<Word<'a>>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

/// `"int"`, or `{"ptr": "int"}`.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct JsonType(Type);

impl TryFrom<serde_json::Value> for JsonType {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let mut inner = &value;
        let mut depth = 0;
        while let Some(pointee) = inner.get("ptr") {
            inner = pointee;
            depth += 1;
        }
        let base = inner
            .as_str()
            .map_or_else(|| inner.to_string(), String::from);
        type_named(&["ptr<".repeat(depth), base, ">".repeat(depth)].concat()).map(Self)
    }
}

/// The text from the opening brace on, which may follow a short title.
fn document<'a>(source: &'a Source) -> Option<&'a str> {
    let mut lines = source
        .lines()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty())
        .take(6);
    let first = lines.find(|line| line.starts_with('{'))?;
    let rest = &source.text()[source.offset(first)?..];
    rest[1..].trim_start().starts_with('"').then_some(rest)
}

pub(crate) fn recognises(source: &Source, _: &Settings) -> bool {
    document(source).is_some_and(|document| document.contains("\"functions\""))
}

pub(crate) fn read(source: &Source, diagnostics: &mut Diagnostics) -> Program {
    let text = document(source).unwrap_or(source.text());
    let above = source.text()[..source.text().len() - text.len()]
        .lines()
        .map(str::trim);
    for line in above.filter(|line| !line.is_empty()) {
        diagnostics.warning(line, "skipped this line as a title");
    }
    let functions =
        decode::<JsonProgram>(text, diagnostics).map_or(Vec::new(), |program| program.functions);
    let functions: Vec<_> = functions
        .into_iter()
        .filter_map(|raw| function(raw.get(), diagnostics))
        .collect();
    import(&functions, Notation::BrilJson, source, diagnostics)
}

/// Decodes a part of the listing, or reports where in it that fails.
fn decode<'a, T: Deserialize<'a>>(text: &'a str, diagnostics: &mut Diagnostics) -> Option<T> {
    if diagnostics.is_full() {
        return None;
    }
    let error = match serde_json::from_str(text) {
        Ok(decoded) => return Some(decoded),
        Err(error) => error,
    };
    let line = text.lines().take(error.line()).last().unwrap_or(text);
    let start = line.floor_char_boundary(error.column().saturating_sub(1));
    let message = error.to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(message, _)| message);
    diagnostics.error(&line[start..line.ceil_char_boundary(start + 1)], message);
    None
}

fn function<'a>(place: &'a str, diagnostics: &mut Diagnostics) -> Option<Function<'a>> {
    let JsonFunction {
        name,
        args,
        result,
        instrs,
    } = decode(place, diagnostics)?;
    let params = args
        .into_iter()
        .map(|param| (param.name, param.ty.0))
        .collect();
    let body = instrs
        .into_iter()
        .filter_map(|raw| line(raw.get(), diagnostics))
        .collect();
    Some(Function {
        place,
        name,
        params,
        result: result.map(|ty| ty.0),
        body,
    })
}

fn line<'a>(place: &'a str, diagnostics: &mut Diagnostics) -> Option<Line<'a>> {
    let JsonLine {
        label,
        op,
        dest,
        ty,
        args,
        funcs,
        labels,
        value,
    } = decode(place, diagnostics)?;
    let Some(op) = op else {
        if label.is_none() {
            diagnostics.error(place, "this has neither an `op` nor a `label`");
        }
        return label.map(|name| Line::Label { place, name });
    };
    let value = match value.map(RawValue::get) {
        Some(text) if text.starts_with('"') => Some(Literal::Char(decode(text, diagnostics)?)),
        Some(text) => Some(text.parse().map_or(Literal::Number(text), Literal::Bool)),
        None => None,
    };
    Some(Line::Instruction(Instruction {
        place,
        op,
        dest,
        ty: ty.map(|ty| ty.0),
        args,
        funcs,
        labels,
        value,
    }))
}
