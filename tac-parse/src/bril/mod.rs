//! Bril, as text and as JSON.
//!
//! `text` and `json` read the two forms into the functions below, and `import` makes one statement of each instruction.

mod import;
pub(crate) mod json;
pub(crate) mod text;

use std::borrow::Cow;

use tac_ir::Type;

/// A name without its `@` or `.`. One that is borrowed from the listing is also a place for a message.
type Word<'a> = Cow<'a, str>;

#[derive(Default)]
struct Function<'a> {
    place: &'a str,
    name: Word<'a>,
    params: Vec<(Word<'a>, Type)>,
    result: Option<Type>,
    body: Vec<Line<'a>>,
}

enum Line<'a> {
    Label { place: &'a str, name: Word<'a> },
    Instruction(Instruction<'a>),
}

#[derive(Default)]
struct Instruction<'a> {
    place: &'a str,
    op: Word<'a>,
    dest: Option<Word<'a>>,
    ty: Option<Type>,
    args: Vec<Word<'a>>,
    funcs: Vec<Word<'a>>,
    labels: Vec<Word<'a>>,
    value: Option<Literal<'a>>,
}

/// A constant. The type of its destination says how a number is read.
enum Literal<'a> {
    Number(&'a str),
    Bool(bool),
    Char(char),
}

/// The type that this text spells, or a message.
fn type_named(text: &str) -> Result<Type, String> {
    let spelled: String = text.split_whitespace().collect();
    let ty = spelled
        .to_lowercase()
        .parse()
        .ok()
        .filter(|_| !text.contains("string"));
    ty.ok_or_else(|| {
        format!("`{text}` is no Bril type: they are int, bool, float, char and ptr<...>")
    })
}
