//! Bril text, an item at a time.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::Pair;
use tac_ir::{Notation, Program, Type};

use super::import::import;
use super::{Function, Instruction, Line, Literal, type_named};
use crate::{Diagnostics, Settings, Source};

#[derive(pest_derive::Parser)]
#[grammar = "bril/bril.pest"]
struct Grammar;

/// The text from the first function on. Only comments and a short title may come before it.
fn first_function<'a>(source: &'a Source) -> Option<&'a str> {
    let lines = source
        .lines()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header = lines.take(6).take_while(|line| {
        line.starts_with('@') || !line.contains('=') || crate::text::is_ruler(line)
    });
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

pub(crate) fn read(source: &Source, _: &Settings, diagnostics: &mut Diagnostics) -> Program {
    let mut rest = first_function(source).unwrap_or(source.text());
    let above = source.text()[..source.text().len() - rest.len()]
        .lines()
        .map(str::trim);
    for line in above.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.starts_with("from \"") {
            true => diagnostics
                .error(line, "imports are not read")
                .help("paste the functions into this file"),
            false => diagnostics.warning(line, "skipped this line as a title"),
        };
    }
    let (mut functions, mut open) = (Vec::new(), None::<Function>);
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
    if let Some(function) =
        open.take_if(|_| expects(Rule::close_brace) && (rest.is_empty() || rest.starts_with('@')))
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
    if let Some(last) = code
        .find(|line| !line.is_empty())
        .filter(|_| expects(Rule::semicolon))
    {
        let gap = &before[last.as_ptr() as usize - before.as_ptr() as usize + last.len()..];
        if gap.contains('\n') || rest.is_empty() || rest.starts_with('}') {
            diagnostics
                .error(&gap[..0], "this instruction does not end")
                .label("expected `;`");
            return Some(rest);
        }
    }
    let wishes = [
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
    let wish = wishes
        .iter()
        .find(|(rule, _)| expects(*rule))
        .map_or("a function such as `@main {`", |(_, wish)| wish);
    let what = if found.is_empty() {
        "the end of the file".into()
    } else {
        format!("`{found}`")
    };
    diagnostics.error(found, format!("expected {wish}, found {what}"));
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
                (function.place, function.name) = (part.as_str(), part.as_str()[1..].into())
            }
            Rule::ty => function.result = Some(read_type(&part, diagnostics)),
            Rule::param => {
                let mut parts = part.into_inner();
                let param = parts.next().zip(parts.last());
                function.params.extend(
                    param.map(|(name, ty)| (name.as_str().into(), read_type(&ty, diagnostics))),
                );
            }
            _ => {}
        }
    }
    function
}

fn instruction<'a>(parts: Pair<'a, Rule>, diagnostics: &mut Diagnostics) -> Instruction<'a> {
    let mut made = Instruction {
        place: parts.as_str(),
        ..Instruction::default()
    };
    for part in parts.into_inner() {
        let text = part.as_str();
        let is_const = made.op.eq_ignore_ascii_case("const") && made.value.is_none();
        match part.as_rule() {
            Rule::name if made.op.is_empty() => made.op = text.into(),
            Rule::equals => made.dest = Some(std::mem::take(&mut made.op)),
            Rule::ty => made.ty = Some(read_type(&part, diagnostics)),
            Rule::name => match text.to_ascii_lowercase().parse().ok().filter(|_| is_const) {
                Some(truth) => made.value = Some(Literal::Bool(truth)),
                None => made.args.push(text.into()),
            },
            Rule::function => made.funcs.push(text[1..].into()),
            Rule::label => made.labels.push(text[1..].into()),
            Rule::number | Rule::character if !is_const => {
                let help = format!("give it a name first, as in `c: int = const {text};`");
                diagnostics
                    .error(text, "in Bril an operand is a variable, never a constant")
                    .help(help);
            }
            Rule::number => made.value = Some(Literal::Number(text)),
            Rule::character => match character(&text[1..text.len() - 1]) {
                Some(character) => made.value = Some(Literal::Char(character)),
                None => _ = diagnostics.error(text, r"the escapes are \0 \a \b \t \n \v \f and \r"),
            },
            _ => {}
        }
    }
    made
}

fn character(inside: &str) -> Option<char> {
    match inside
        .strip_prefix('\\')
        .and_then(|escaped| escaped.chars().next())
    {
        Some(letter) => "0abtnvfr\\'"
            .find(letter)
            .and_then(|index| "\0\x07\x08\t\n\x0b\x0c\r\\'".chars().nth(index)),
        None => inside.chars().next(),
    }
}
