//! What a report says, apart from how it looks. `text`, `markdown` and `html` each write a whole one, so each is the
//! one place where a user's text is escaped for its format.

mod graphviz;
pub(crate) mod html;
pub(crate) mod markdown;
pub(crate) mod text;

use std::fmt::Display;

use tac_ir::{Fault, Program};

/// A report. In its titles and prose, code stands between backquotes, as it does in the reasons of `--explain`.
pub(crate) struct Document {
    title: &'static str,
    parts: Vec<Part>,
    /// Whether its format can show pictures.
    has_pictures: bool,
}

enum Part {
    /// A title, and its level from 1.
    Heading(usize, String),
    Paragraph(String),
    /// Lines to show as they stand.
    Listing(String),
    Table(Table),
    Code(Vec<Line>),
    Picture(Picture),
}

struct Table {
    titles: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// An entry of a table.
#[derive(Clone)]
pub(crate) enum Cell {
    Empty,
    Number(u64),
    Code(String),
    Prose(String),
    Set(Vec<String>),
}

/// A line of code with a margin, and with remarks beside it.
#[derive(Clone)]
pub(crate) struct Line {
    pub mark: Mark,
    pub number: Option<u64>,
    pub code: String,
    pub remarks: Vec<String>,
}

/// What a step did to a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Kept,
    Removed,
    Added,
}

struct Picture {
    caption: String,
    dot: String,
}

impl Document {
    pub(crate) fn new(title: &'static str, has_pictures: bool) -> Self {
        Self {
            title,
            parts: Vec::new(),
            has_pictures,
        }
    }

    pub(crate) fn heading(&mut self, level: usize, title: impl Into<String>) {
        self.parts.push(Part::Heading(level, title.into()));
    }

    pub(crate) fn paragraph(&mut self, prose: impl Into<String>) {
        self.parts.push(Part::Paragraph(prose.into()));
    }

    pub(crate) fn listing(&mut self, text: String) {
        self.parts.push(Part::Listing(text));
    }

    pub(crate) fn code(&mut self, lines: Vec<Line>) {
        self.parts.push(Part::Code(lines));
    }

    /// Adds a table, without the columns that have nothing in them.
    pub(crate) fn table(&mut self, titles: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) {
        let mut rows: Vec<_> = rows.into_iter().collect();
        let mut titles: Vec<_> = titles.iter().map(|&title| title.to_owned()).collect();
        for column in (0..titles.len()).rev() {
            if rows.iter().all(|row| matches!(row[column], Cell::Empty)) {
                titles.remove(column);
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self.parts
            .extend((!titles.is_empty()).then_some(Part::Table(Table { titles, rows })));
    }

    /// Adds a picture of a program or of one of its procedures, if the format can show one.
    pub(crate) fn picture(
        &mut self,
        caption: impl Into<String>,
        program: &Program,
        picture: tac_dot::Picture,
        only: Option<&str>,
    ) -> Result<(), Fault> {
        if self.has_pictures {
            let dot = tac_dot::draw(program, picture, only)?;
            self.parts.push(Part::Picture(Picture {
                caption: caption.into(),
                dot,
            }));
        }
        Ok(())
    }
}

impl Table {
    fn is_numeric(&self, column: usize) -> bool {
        self.rows
            .iter()
            .all(|row| matches!(row[column], Cell::Number(_) | Cell::Empty))
    }
}

impl Cell {
    pub(crate) fn code(text: impl Display) -> Self {
        Self::Code(visible(&text.to_string()))
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Number(count as u64)
    }

    /// Pieces of code with commas between them.
    pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> Self {
        Some(commas(items))
            .filter(|list| !list.is_empty())
            .map_or(Self::Empty, Self::code)
    }

    pub(crate) fn set(members: impl IntoIterator<Item = impl Display>) -> Self {
        Self::Set(
            members
                .into_iter()
                .map(|member| visible(&member.to_string()))
                .collect(),
        )
    }

    /// Keeps a cell in only the first of a group of rows.
    pub(crate) fn only_if(self, is_first: bool) -> Self {
        if is_first { self } else { Self::Empty }
    }
}

impl Line {
    pub(crate) fn new(number: Option<u64>, code: impl Display) -> Self {
        Self {
            mark: Mark::Kept,
            number,
            code: visible(&code.to_string()),
            remarks: Vec::new(),
        }
    }
}

impl Mark {
    fn sign(self) -> char {
        match self {
            Self::Kept => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

/// `a, b, c`
pub(crate) fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// `1 block`, `2 blocks`
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Spells out control characters, which would break a row or drive the terminal.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| {
        if c.is_control() {
            shown.extend(c.escape_debug())
        } else {
            shown.push(c)
        }
    });
    shown
}

/// Rewrites prose: its words with one function, and what stands between backquotes with another.
pub(crate) fn map_prose(
    prose: &str,
    words: impl Fn(&str) -> String,
    code: impl Fn(&str) -> String,
) -> String {
    let (prose, mut result) = (visible(prose), String::new());
    let mut rest = prose.as_str();
    while let Some((before, after)) = rest.split_once('`')
        && let Some(end) = end_of_code(after).or_else(|| after.find('`'))
    {
        result.extend([words(before), code(&after[..end])]);
        rest = &after[end + 1..];
    }
    result + &words(rest)
}

/// The first backquote that is not part of a string constant.
fn end_of_code(text: &str) -> Option<usize> {
    let (mut in_string, mut escaped) = (false, false);
    text.find(|c| {
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        c == '`' && !in_string
    })
}
