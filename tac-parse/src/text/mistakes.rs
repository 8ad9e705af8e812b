//! Puts what is wrong with a line into the user's words.

use super::Reader;
use super::shapes::{Rule, Stuck};
use super::tokens::Token;
use crate::diagnostics::{Diagnostics, nearest};
use crate::spellings::{Class, keywords};

/// Why a line cannot be read.
#[derive(Debug)]
pub(crate) struct Mistake<'a> {
    place: &'a str,
    message: String,
    help: Option<String>,
}

impl<'a> Mistake<'a> {
    pub(crate) fn new(place: &'a str, message: impl Into<String>) -> Self {
        Self {
            place,
            message: message.into(),
            help: None,
        }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub(crate) fn report(self, diagnostics: &mut Diagnostics) {
        let error = diagnostics.error(self.place, self.message);
        self.help.into_iter().for_each(|help| _ = error.help(help));
    }
}

pub(crate) fn unfilled(place: &str) -> Mistake<'_> {
    Mistake::new(place, "this jump has no target")
        .help("fill in the label or the statement number that it goes to")
}

/// Refuses `p->next`. The same arrow assigns in `a + b -> c` and jumps in `if c -> L`, but there it stands apart, in a
/// statement that has no other assignment.
pub(super) fn field_through_pointer<'a>(tokens: &[Token<'a>]) -> Option<Mistake<'a>> {
    use Class::*;
    let arrow = tokens
        .iter()
        .position(|token| token.class == Into && token.text == "->")?;
    let (record, field) = (tokens[arrow.checked_sub(1)?], tokens.get(arrow + 1)?);
    if !field.class.is_word()
        || !(record.class.is_word() || matches!(record.class, Close | CloseSquare))
    {
        return None;
    }
    let ends_statement = |token: &Token| token.class == Semicolon;
    let start = tokens[..arrow]
        .iter()
        .rposition(ends_statement)
        .map_or(0, |end| end + 1);
    let statement = tokens[start..].split(ends_statement).next()?;
    let has = |classes: &[Class]| statement.iter().any(|token| classes.contains(&token.class));
    let touches = |left: &str, right: &str| left.as_bytes().as_ptr_range().end == right.as_ptr();
    let is_tight =
        touches(record.text, tokens[arrow].text) && touches(tokens[arrow].text, field.text);
    let is_field = if has(&[Proc, BeginProc]) || record.class == Goto {
        false
    } else if has(&[If, IfFalse, JumpZero]) {
        is_tight && (tokens.len() > arrow + 2 || arrow == start + 2)
    } else {
        has(&[Equals, Becomes, Arrow, Update, Step])
            || (is_tight && has(&[Print, Return, Param, Arg, Call, Read, While]))
    };
    is_field.then(|| {
        Mistake::new(
            field.text,
            format!("`{}` is a field, and records are not read", field.text),
        )
        .help("give each field an offset, as in `p[0]` and `p[1]`")
    })
}

/// The keyword that a plain name is a slip for.
pub(super) fn slip(token: &Token) -> Option<&'static str> {
    nearest(token.text, keywords()).filter(|_| token.class == Class::Name)
}

impl<'a> Reader<'a, '_> {
    pub(super) fn unknown_statement(&self, word: &'a str) -> Mistake<'a> {
        Mistake::new(word, format!("`{word}` starts no known statement")).help(match nearest(word, keywords()) {
            Some(keyword) => format!("did you mean `{keyword}`?"),
            None => format!("if it is your word for a keyword such as `print`, say so with --alias {word}=print"),
        })
    }

    /// Why the grammar refuses the current tokens.
    pub(super) fn refusal(&self, rule: Rule) -> Mistake<'a> {
        let (tokens, stuck) = (&self.tokens, Stuck::find(rule, &self.tokens));
        let found = tokens.get(stuck.at);
        let previous = stuck.at.checked_sub(1).map(|at| &tokens[at]);
        let place = found.map_or_else(
            || previous.map_or("", |last| &last.text[last.text.len()..]),
            |token| token.text,
        );
        let is = |token: Option<&Token>, class| token.is_some_and(|token| token.class == class);
        if is(found, Class::Stray) {
            return match place.chars().next() {
                Some(quote @ ('"' | '\'')) => {
                    Mistake::new(place, format!("this string has no closing `{quote}`"))
                }
                Some(c) if c.is_control() => {
                    Mistake::new(place, format!("unexpected character U+{:04X}", c as u32))
                }
                _ => Mistake::new(place, format!("unexpected character `{place}`")),
            };
        }
        if is(previous, Class::Goto)
            && found.is_none_or(|token| {
                matches!(token.class, Class::Question | Class::Minus | Class::Dots)
            })
        {
            return unfilled(place);
        }
        let start = tokens.iter().position(|token| token.class.is_word());
        let start = start.map(|at| {
            if is(tokens.get(at + 1), Class::Colon) && at + 2 < tokens.len() {
                at + 2
            } else {
                at
            }
        });
        if let Some(start) = start.filter(|&start| rule == Rule::line && start + 1 < tokens.len())
            && tokens[start].class == Class::Name
            && (tokens[start + 1].class.is_word() || tokens[start + 1].class == Class::Integer)
            && !tokens[start].text.ends_with(|c: char| c.is_ascii_digit())
        {
            return self.unknown_statement(tokens[start].text);
        }
        let expected = expected(&stuck, &tokens[..stuck.at]);
        let mistake = Mistake::new(
            place,
            match found {
                Some(token) => format!("expected {expected}, found `{}`", token.text),
                None => format!("expected {expected}, but the line ends"),
            },
        );
        let near = &tokens[stuck.at.saturating_sub(2)..tokens.len().min(stuck.at + 1)];
        if let Some((token, keyword)) = near
            .iter()
            .rev()
            .find_map(|token| Some((token, slip(token)?)))
        {
            return mistake.help(format!("is `{}` a slip for `{keyword}`?", token.text));
        }
        if tokens[..stuck.at]
            .iter()
            .any(|token| token.class == Class::Semicolon)
        {
            return mistake.help("a `;` starts a comment only after two spaces");
        }
        mistake
    }
}

fn expected(stuck: &Stuck, before: &[Token]) -> String {
    let mut open = Vec::new();
    for token in before {
        match token.class {
            Class::Open => open.push((Class::Close, "`)`")),
            Class::OpenSquare => open.push((Class::CloseSquare, "`]`")),
            Class::Close | Class::CloseSquare => drop(open.pop()),
            _ => {}
        }
    }
    let follows_operand = stuck.expects(Class::Sign);
    let has = |class| before.iter().any(|token| token.class == class);
    let assigns = has(Class::Equals) || has(Class::Becomes) || has(Class::Arrow);
    match open.last().filter(|(closer, _)| stuck.expects(*closer)) {
        Some((_, closer)) if follows_operand => format!("an operator or {closer}"),
        Some((_, closer)) => closer.to_string(),
        None if stuck.expects(Class::Then) && follows_operand => "an operator or `goto`".into(),
        None if stuck.expects(Class::While) && stuck.expects(Class::Call) && !follows_operand => {
            "a statement".into()
        }
        None if stuck.expects(Class::Becomes) && !assigns => "`=`".into(),
        None if follows_operand && stuck.expects(Class::Semicolon) && !open.is_empty() => {
            "an operator or `;`".into()
        }
        None if follows_operand && stuck.expects(Class::Semicolon) => {
            "an operator or the end of the statement".into()
        }
        None if stuck.expects(Class::Real) => "an operand".into(),
        None if stuck.expects(Class::Dotted) => "a label or a statement number".into(),
        None if stuck.expects(Class::Semicolon) => "the end of the statement".into(),
        None if stuck.expects(Class::Name) => "a name".into(),
        None if stuck.expects(Class::To) => "an operator or `to`".into(),
        None if follows_operand => "an operator".into(),
        None => "something else".into(),
    }
}
