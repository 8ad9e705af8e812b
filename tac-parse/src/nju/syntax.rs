//! One line of the Nanjing IR.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::Pair;
use tac_ir::Op;

use crate::diagnostics::{Mistake, nearest};

#[derive(pest_derive::Parser)]
#[grammar = "nju/nju.pest"]
struct Grammar;

/// Each keyword, and how its line is written.
const FORMS: &[(&str, &str)] = &[
    ("FUNCTION", "FUNCTION f :"),
    ("LABEL", "LABEL l :"),
    ("GOTO", "GOTO l"),
    ("IF", "IF x < #1 GOTO l"),
    ("DEC", "DEC v 8"),
    ("PARAM", "PARAM x"),
    ("ARG", "ARG x"),
    ("CALL", "x := CALL f"),
    ("READ", "READ x"),
    ("WRITE", "WRITE x"),
    ("RETURN", "RETURN #0"),
];

#[derive(Clone, Copy)]
pub(super) enum Term<'a> {
    Constant(i64),
    Name(&'a str),
    Address(&'a str),
    Pointee(&'a str),
}

pub(super) enum Command<'a> {
    Function(&'a str),
    Label(&'a str),
    Dec(&'a str, u64),
    Param(&'a str),
    Call(&'a str),
    Goto(&'a str),
    If(Op, &'a str),
    /// Any other statement, of which the opcode says all.
    Plain(Op),
}

pub(super) struct Line<'a> {
    pub place: &'a str,
    pub command: Command<'a>,
    pub dest: Option<Term<'a>>,
    pub operands: Vec<Term<'a>>,
}

/// What a line says, if it says anything.
pub(super) fn line(text: &str) -> Result<Option<Line<'_>>, Mistake<'_>> {
    let mut items = Grammar::parse(Rule::line, text).map_err(|error| unexpected(text, &error))?;
    let Some(item) = items.next().filter(|item| item.as_rule() != Rule::EOI) else {
        return Ok(None);
    };
    let place = item.as_str().trim_end();
    let is_assignment = item.as_rule() == Rule::assignment;
    let parts: Vec<_> = item.into_inner().collect();
    let rules: Vec<_> = parts.iter().map(Pair::as_rule).collect();
    let word = |index: usize| parts[index].as_str();
    let op = |index| {
        Op::ALL
            .iter()
            .copied()
            .find(|op| op.symbol() == word(index) && op.operands() == (2..=2))
            .unwrap_or(Op::Nop)
    };
    let keyword = if is_assignment {
        String::new()
    } else {
        word(0).to_ascii_uppercase()
    };
    let misshapen = || misshapen(word(0), &keyword, place);
    // The destination and the operands are given by their positions on the line.
    let (command, dest, operands): (_, _, &[usize]) = match (&*keyword, &rules[1..]) {
        ("", [_, Rule::call, _]) => (Command::Call(word(3)), Some(0), &[]),
        ("", [_, _]) => (Command::Plain(Op::Copy), Some(0), &[2]),
        ("", _) => (Command::Plain(op(3)), Some(0), &[2, 4]),
        ("FUNCTION", [Rule::name, Rule::colon]) => (Command::Function(word(1)), None, &[]),
        ("LABEL", [Rule::name, Rule::colon]) => (Command::Label(word(1)), None, &[]),
        ("GOTO", [Rule::name]) => (Command::Goto(word(1)), None, &[]),
        ("IF", [_, Rule::relation, _, _, Rule::name]) if word(4).eq_ignore_ascii_case("GOTO") => {
            (Command::If(op(2), word(5)), None, &[1, 3])
        }
        ("DEC", [Rule::name, Rule::number]) => (
            Command::Dec(word(1), word(2).parse().map_err(|_| too_large(word(2)))?),
            None,
            &[],
        ),
        ("PARAM", [Rule::name]) => (Command::Param(word(1)), None, &[]),
        ("CALL", [Rule::name]) => (Command::Call(word(1)), None, &[]),
        ("READ", [Rule::name | Rule::pointee]) => (Command::Plain(Op::Read), Some(1), &[]),
        ("ARG", [_]) => (Command::Plain(Op::Arg), None, &[1]),
        ("WRITE", [_]) => (Command::Plain(Op::Print), None, &[1]),
        ("RETURN", [_]) => (Command::Plain(Op::Return), None, &[1]),
        _ => return Err(misshapen()),
    };
    let term = |index: usize| {
        let name = || word(index)[1..].trim_start();
        match rules[index] {
            Rule::name => Ok(Term::Name(word(index))),
            Rule::address => Ok(Term::Address(name())),
            Rule::pointee => Ok(Term::Pointee(name())),
            Rule::constant => name()
                .parse()
                .map(Term::Constant)
                .map_err(|_| too_large(word(index))),
            Rule::number => Err(bare_number(word(index))),
            _ => Err(misshapen()),
        }
    };
    let operands = operands
        .iter()
        .map(|&index| term(index))
        .collect::<Result<_, _>>()?;
    Ok(Some(Line {
        place,
        command,
        dest: dest.map(term).transpose()?,
        operands,
    }))
}

fn misshapen<'a>(written: &'a str, keyword: &str, line: &'a str) -> Mistake<'a> {
    if let Some((_, form)) = FORMS.iter().find(|form| form.0 == keyword) {
        return Mistake::new(line, format!("`{keyword}` is written as in `{form}`"));
    }
    let mistake = Mistake::new(
        written,
        format!("`{written}` is no keyword, and no `:=` follows it"),
    );
    match nearest(written, FORMS.iter().map(|form| form.0)) {
        Some(near) => mistake.help(format!("did you mean `{near}`?")),
        None => mistake,
    }
}

fn too_large(place: &str) -> Mistake<'_> {
    Mistake::new(place, format!("`{place}` does not fit in 64 bits"))
}

fn bare_number(place: &str) -> Mistake<'_> {
    Mistake::new(place, "a constant starts with `#`").help(format!("write `#{place}`"))
}

fn unexpected<'a>(text: &'a str, error: &Error<Rule>) -> Mistake<'a> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expects = |rule| matches!(&error.variant, ErrorVariant::ParsingError { positives, .. } if positives.contains(&rule));
    let place = text[at..].split_whitespace().next().unwrap_or(&text[at..]);
    if expects(Rule::constant) && place.parse::<i64>().is_ok() {
        return bare_number(place);
    }
    let descriptions = [
        (Rule::becomes, "`:=`"),
        (Rule::constant, "an operand: `x`, `#1`, `&x` or `*x`"),
        (Rule::operator, "`+`, `-`, `*`, `/` or the end of the line"),
        (Rule::assignment, "a statement"),
        (Rule::name, "a name"),
    ];
    let expected = descriptions
        .iter()
        .find(|(rule, _)| expects(*rule))
        .map_or("the end of the line", |(_, expected)| expected);
    let found = if place.is_empty() {
        "the end of the line".into()
    } else {
        format!("`{place}`")
    };
    Mistake::new(place, format!("expected {expected}, found {found}"))
}
