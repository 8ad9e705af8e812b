//! Bril text, an item at a time.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::Pair;
use tac_ir::{Notation, Program, Type};

use super::import::import;
use super::syntax::{Function, Instruction, Line, Literal, type_named};
use crate::diagnostics::Diagnostics;
use crate::layout::is_ruler;
use crate::settings::Settings;
use crate::source::Source;

#[derive(pest_derive::Parser)]
#[grammar = "bril/bril.pest"]
struct Grammar;

/// The text from the first function on. Only comments and a short title may come before it.
fn first_function<'a>(source: &'a Source) -> Option<&'a str> {
    let lines = source
        .lines()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header = lines
        .take(6)
        .take_while(|line| line.starts_with('@') || !line.contains('=') || is_ruler(line));
    let mut rests = header.filter_map(|line| Some(&source.text()[source.offset(line)?..]));
    // `@t1 = a` is a statement of another notation.
    rests.find(|rest| {
        rest.strip_prefix('@').is_some_and(|rest| {
            rest.find(['{', '='])
                .is_some_and(|at| rest[at..].starts_with('{'))
        })
    })
}

pub(crate) fn recognises(source: &Source, _: &Settings) -> bool {
    first_function(source).is_some()
}

pub(crate) fn read(source: &Source, diagnostics: &mut Diagnostics) -> Program {
    let mut rest = first_function(source).unwrap_or(source.text());
    let above = source.text()[..source.text().len() - rest.len()]
        .lines()
        .map(str::trim);
    for line in above.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with("from \"") {
            diagnostics
                .error(line, "imports are not read")
                .help("paste the functions into this file");
        } else {
            diagnostics.warning(line, "skipped this line as a title");
        }
    }
    let mut functions = Vec::new();
    // The function whose closing brace has not come yet.
    let mut open: Option<Function> = None;
    while !diagnostics.is_full() {
        let rule = if open.is_some() {
            Rule::inside
        } else {
            Rule::outside
        };
        let item = match Grammar::parse(rule, rest).map(|mut items| items.next()) {
            Ok(Some(item)) if item.as_rule() != Rule::EOI => item,
            Ok(_) => break,
            Err(error) => {
                let Some(after) = recover(rest, &error, &mut open, diagnostics) else {
                    break;
                };
                rest = after;
                continue;
            }
        };
        rest = &rest[item.as_span().end()..];
        match (item.as_rule(), &mut open) {
            (Rule::instruction, Some(function)) => function
                .body
                .push(Line::Instruction(instruction(item, diagnostics))),
            (Rule::label_line, Some(function)) => {
                let place = item.into_inner().next().map_or(".", |label| label.as_str());
                function.body.push(Line::Label {
                    place,
                    name: place[1..].into(),
                });
            }
            (Rule::header, _) => open = Some(header(item, diagnostics)),
            _ => functions.extend(open.take()),
        }
    }
    import(&functions, Notation::Bril, source, diagnostics)
}

/// Reports a syntax error, and gives the text at which reading can go on.
fn recover<'a>(
    text: &'a str,
    error: &Error<Rule>,
    open: &mut Option<Function<'a>>,
    diagnostics: &mut Diagnostics,
) -> Option<&'a str> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expects = |rule| matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&rule));
    let (before, rest) = text.split_at(at);
    let found = rest.split_whitespace().next().unwrap_or(rest);
    let is_past_function = rest.is_empty() || rest.starts_with('@');
    if expects(Rule::close_brace)
        && is_past_function
        && let Some(function) = open.take()
    {
        diagnostics
            .error(
                function.place,
                format!("`@{}` is never closed", function.name),
            )
            .help("end it with `}`");
        return Some(rest);
    }
    let mut code = before
        .lines()
        .rev()
        .map(|line| line.split('#').next().unwrap_or(line).trim_end());
    if expects(Rule::semicolon)
        && let Some(last) = code.find(|line| !line.is_empty())
    {
        let gap = &before[last.as_ptr() as usize - before.as_ptr() as usize + last.len()..];
        if gap.contains('\n') || rest.is_empty() || rest.starts_with('}') {
            diagnostics
                .error(&gap[..0], "this instruction does not end")
                .label("expected `;`");
            return Some(rest);
        }
    }
    let descriptions = [
        (Rule::close_brace, "an instruction, a label or `}`"),
        (Rule::semicolon, "an operand or `;`"),
        (Rule::equals, "`=`"),
        (Rule::ty, "a type such as `int`"),
        (Rule::comma, "`,` or `)`"),
        (Rule::open_brace, "`{`"),
        (Rule::colon, "`:`"),
        (Rule::name, "a name"),
        (Rule::param, "a parameter such as `n: int`"),
    ];
    let expected = descriptions
        .iter()
        .find(|(rule, _)| expects(*rule))
        .map_or("a function such as `@main {`", |(_, expected)| expected);
    let what = if found.is_empty() {
        "the end of the file".into()
    } else {
        format!("`{found}`")
    };
    diagnostics.error(found, format!("expected {expected}, found {what}"));
    match open {
        Some(_) => rest.find([';', '\n']).map(|end| &rest[end + 1..]),
        None => rest.find("\n@").map(|start| &rest[start..]),
    }
}

fn read_type(ty: &Pair<Rule>, diagnostics: &mut Diagnostics) -> Type {
    type_named(ty.as_str()).unwrap_or_else(|message| {
        diagnostics
            .error(ty.as_str(), message)
            .suggest(ty.as_str(), ["int", "bool", "float", "char"]);
        Type::INT
    })
}

fn header<'a>(header: Pair<'a, Rule>, diagnostics: &mut Diagnostics) -> Function<'a> {
    let mut function = Function::default();
    for part in header.into_inner() {
        match part.as_rule() {
            Rule::function => {
                function.place = part.as_str();
                function.name = part.as_str()[1..].into();
            }
            Rule::ty => function.result = Some(read_type(&part, diagnostics)),
            Rule::param => {
                let mut parts = part.into_inner();
                if let Some(name) = parts.next()
                    && let Some(ty) = parts.last()
                {
                    function
                        .params
                        .push((name.as_str().into(), read_type(&ty, diagnostics)));
                }
            }
            _ => {}
        }
    }
    function
}

fn instruction<'a>(parts: Pair<'a, Rule>, diagnostics: &mut Diagnostics) -> Instruction<'a> {
    let mut instruction = Instruction {
        place: parts.as_str(),
        ..Instruction::default()
    };
    for part in parts.into_inner() {
        let text = part.as_str();
        let is_const = instruction.op.eq_ignore_ascii_case("const") && instruction.value.is_none();
        match part.as_rule() {
            Rule::name if instruction.op.is_empty() => instruction.op = text.into(),
            Rule::equals => instruction.dest = Some(std::mem::take(&mut instruction.op)),
            Rule::ty => instruction.ty = Some(read_type(&part, diagnostics)),
            Rule::name => match text.to_ascii_lowercase().parse() {
                Ok(truth) if is_const => instruction.value = Some(Literal::Bool(truth)),
                _ => instruction.args.push(text.into()),
            },
            Rule::function => instruction.funcs.push(text[1..].into()),
            Rule::label => instruction.labels.push(text[1..].into()),
            Rule::number | Rule::character if !is_const => {
                let help = format!("give it a name first, as in `c: int = const {text};`");
                diagnostics
                    .error(text, "in Bril an operand is a variable, never a constant")
                    .help(help);
            }
            Rule::number => instruction.value = Some(Literal::Number(text)),
            Rule::character => match character(&text[1..text.len() - 1]) {
                Some(character) => instruction.value = Some(Literal::Char(character)),
                None => {
                    diagnostics.error(text, r"the escapes are \0 \a \b \t \n \v \f and \r");
                }
            },
            _ => {}
        }
    }
    instruction
}

/// The character that stands between two quotes.
fn character(inside: &str) -> Option<char> {
    let mut chars = inside.chars();
    match (chars.next()?, chars.next()) {
        ('\\', Some(letter)) => match letter {
            '0' => Some('\0'),
            'a' => Some('\x07'),
            'b' => Some('\x08'),
            't' => Some('\t'),
            'n' => Some('\n'),
            'v' => Some('\x0b'),
            'f' => Some('\x0c'),
            'r' => Some('\r'),
            '\\' | '\'' => Some(letter),
            _ => None,
        },
        (plain, _) => Some(plain),
    }
}
