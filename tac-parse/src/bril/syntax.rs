//! A Bril program as it was written, in either form.

use std::borrow::Cow;

use tac_ir::Type;

/// A name without its `@` or `.`. One that is borrowed from the listing is also a place for a message.
pub(super) type Word<'a> = Cow<'a, str>;

#[derive(Default)]
pub(super) struct Function<'a> {
    pub place: &'a str,
    pub name: Word<'a>,
    pub params: Vec<(Word<'a>, Type)>,
    pub result: Option<Type>,
    pub body: Vec<Line<'a>>,
}

pub(super) enum Line<'a> {
    Label { place: &'a str, name: Word<'a> },
    Instruction(Instruction<'a>),
}

#[derive(Default)]
pub(super) struct Instruction<'a> {
    pub place: &'a str,
    pub op: Word<'a>,
    pub dest: Option<Word<'a>>,
    pub ty: Option<Type>,
    pub args: Vec<Word<'a>>,
    pub funcs: Vec<Word<'a>>,
    pub labels: Vec<Word<'a>>,
    pub value: Option<Literal<'a>>,
}

/// A constant. The type of its destination says how a number is read.
pub(super) enum Literal<'a> {
    Number(&'a str),
    Bool(bool),
    Char(char),
}

/// The type that this text spells, or a message.
pub(super) fn type_named(text: &str) -> Result<Type, String> {
    let spelled: String = text.split_whitespace().collect();
    match spelled.to_lowercase().parse() {
        // The IR has strings, and Bril has none.
        Ok(ty) if !text.contains("string") => Ok(ty),
        _ => Err(format!(
            "`{text}` is no Bril type: they are int, bool, float, char and ptr<...>"
        )),
    }
}
