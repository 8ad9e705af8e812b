//! The text of a listing, with the marks of word processors, PDFs and web pages taken out.
//!
//! Each line keeps its number, and the inside of a string is left alone.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, char::decompose_compatible, is_nfc};

use crate::strings::string_length;

/// What stands for a byte that was not UTF-8. It does no harm in a comment or a title.
pub(crate) const UNDECODED: char = char::REPLACEMENT_CHARACTER;
pub(crate) const NOT_UTF8: &str = "this is not text in UTF-8: save the listing as UTF-8";

/// What pasted text has, and what was meant.
const TYPOGRAPHY: &[(&str, &str)] = &[
    ("∗×·⋅∙✕⨯", "*"),
    ("−–—‐‑‒", "-"),
    ("÷∕⁄", "/"),
    ("≤⩽≦", "<="),
    ("≥⩾≧", ">="),
    ("≠", "!="),
    ("≔", ":="),
    ("∶꞉", ":"),
    ("←⟵⇐", "<-"),
    ("→⟶⇒⟹", "->"),
    ("«≪", "<<"),
    ("»≫", ">>"),
    ("¬", "!"),
    ("∧", "&&"),
    ("∨", "||"),
    ("⊕", " xor "),
    ("↑ˆ", "^"),
    ("²", "^2"),
    ("³", "^3"),
    ("‘’′", "'"),
    ("│┃║∣", "|"),
    ("•◦▪‣", " "),
    ("、", ","),
    ("。", "."),
    ("【", "["),
    ("】", "]"),
    ("…⋯⋮", "..."),
    (
        "\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}",
        "",
    ),
];

/// A listing to read.
pub(crate) struct Source<'a> {
    /// The text before it was cleaned, for a notation whose names may hold any character.
    pub written: &'a str,
    text: Cow<'a, str>,
    line_starts: OnceCell<Vec<usize>>,
    /// The number that each line had in the file, if `page` has moved, split or dropped any.
    numbers: Vec<u32>,
    /// For each such number, the first line that has it.
    indexes: OnceCell<FxHashMap<u32, usize>>,
    remarks: OnceCell<Vec<Range<usize>>>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(written: &'a str) -> Self {
        // With no early exit, the processor can test many bytes at once.
        let is_clean = written.bytes().fold(true, |all, byte| {
            all & !matches!(byte, b'\r' | 0x0c | 0x1a | 0x1b | b'`' | 0x80..)
        });
        let text = if is_clean {
            written.into()
        } else {
            clean(written).into()
        };
        Self {
            written,
            text,
            line_starts: OnceCell::new(),
            numbers: Vec::new(),
            indexes: OnceCell::new(),
            remarks: OnceCell::new(),
        }
    }

    /// A listing of these lines, each with the number of the line that it comes from.
    pub(crate) fn of_lines(lines: impl IntoIterator<Item = (u32, impl AsRef<str>)>) -> Self {
        let mut source = Self::new("");
        for (number, line) in lines {
            source.numbers.push(number);
            source.text.to_mut().extend([line.as_ref(), "\n"]);
        }
        source
    }

    pub(crate) fn into_text(self) -> Cow<'a, str> {
        self.text
    }

    /// The whole text. Its lines end in `\n`, its punctuation is ASCII, and its code fences are blank.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Each line, with its number.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (u32, &str)> + Clone {
        let starts = self.line_starts();
        let count = if self.text.is_empty() {
            0
        } else {
            starts.len()
        };
        (0..count).map(move |index| {
            let end = starts.get(index + 1).copied().unwrap_or(self.text.len());
            let line = &self.text[starts[index]..end];
            (self.number(index), line.strip_suffix('\n').unwrap_or(line))
        })
    }

    fn number(&self, index: usize) -> u32 {
        self.numbers.get(index).copied().unwrap_or(index as u32 + 1)
    }

    fn index(&self, number: u32) -> usize {
        let indexes = self.indexes.get_or_init(|| {
            let last_first = self.numbers.iter().enumerate().rev();
            last_first.map(|(index, &number)| (number, index)).collect()
        });
        let unmoved = number.saturating_sub(1) as usize;
        indexes.get(&number).copied().unwrap_or(unmoved)
    }

    /// The line of this number, without its indentation. A number past the end gives the last line.
    pub(crate) fn line(&self, number: u32) -> &str {
        let starts = self.line_starts();
        let index = self.index(number).min(starts.len() - 1);
        let rest = &self.text[starts[index]..];
        rest.split('\n').next().unwrap_or(rest).trim()
    }

    /// The first place on a line where this word stands, or else the whole line.
    pub(crate) fn word(&self, number: u32, word: &str) -> &str {
        let line = self.line(number);
        line.split(|c: char| !c.is_alphanumeric() && !"_$@.".contains(c))
            .find(|found| *found == word)
            .unwrap_or(line)
    }

    /// What follows the key in each comment such as `// live-out: a, b`, near the top or below the code.
    pub(crate) fn directives(&self, key: &str) -> impl Iterator<Item = &str> {
        let remarks = self.remarks.get_or_init(|| self.find_remarks());
        let pairs = remarks
            .iter()
            .filter_map(|range| self.text[range.clone()].split_once(':'));
        pairs
            .filter(move |(words, _)| words.trim().eq_ignore_ascii_case(key))
            .map(|(_, value)| value.trim())
    }

    /// Where the comments are that have a line to themselves, near the top or below the code.
    fn find_remarks(&self) -> Vec<Range<usize>> {
        const TOP: usize = 1000;
        let remark = |line: &str| {
            let line = line.trim_ascii();
            if !line.is_empty() && !line.starts_with(['/', '#', ';']) {
                return None;
            }
            let words = line.trim_start_matches(['/', '#', ';', '*', ' ', '\t']);
            let start = self.offset(words)?;
            Some(start..start + words.len())
        };
        let mut lines = self.text.lines();
        let mut remarks: Vec<_> = lines.by_ref().take(TOP).filter_map(remark).collect();
        remarks.extend(lines.rev().map_while(remark));
        remarks
    }

    /// Where a slice of the text starts. Any other string is nowhere.
    pub(crate) fn offset(&self, slice: &str) -> Option<usize> {
        (slice.as_ptr() as usize)
            .checked_sub(self.text.as_ptr() as usize)
            .filter(|&at| at <= self.text.len())
    }

    /// Where a slice of the written text is in the cleaned one: the same words if they did not move, else their line.
    pub(crate) fn cleaned(&self, slice: &str) -> &str {
        let start = slice.as_ptr() as usize - self.written.as_ptr() as usize;
        let before = &self.written[..start];
        let number = (1 + before.matches(['\n', '\r', '\u{85}']).count()
            - before.matches("\r\n").count()) as u32;
        match self.text.get(start..start + slice.len()) {
            Some(same) if same == slice && self.line_at(start) == number => same,
            _ => self.line(number),
        }
    }

    /// The number of the line that holds an offset.
    pub(crate) fn line_at(&self, offset: usize) -> u32 {
        self.number(self.line_starts().partition_point(|&start| start <= offset) - 1)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            for at in memchr::memchr_iter(b'\n', self.text.as_bytes()) {
                if at + 1 < self.text.len() {
                    starts.push(at + 1);
                }
            }
            starts
        })
    }
}

/// U+0085, which ends a line unless it stands between quotation marks.
const NEXT_LINE: char = '\u{85}';

fn clean(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n");
    if text.contains('\x1b') {
        // Line by line, so that a broken colour code cannot swallow the lines below it.
        let lines = text.split_inclusive('\n');
        text = lines.map(without_colours).collect();
    }
    let mut cleaned = String::with_capacity(text.len() + 1);
    for mut rest in text.split_terminator(['\n', '\r']) {
        loop {
            let start = cleaned.len();
            let is_fence = is_fence(rest);
            rest = clean_line(rest, &mut cleaned);
            if is_fence {
                cleaned.truncate(start);
            }
            cleaned.push('\n');
            if rest.is_empty() {
                break;
            }
        }
    }
    cleaned
}

/// Whether a line opens or closes a block of code in Markdown, perhaps inside a quotation.
pub(crate) fn is_fence(line: &str) -> bool {
    let is_margin = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '>';
    line.trim_start_matches(is_margin).starts_with("```")
}

fn without_colours(line: &str) -> String {
    let (code, end) = line.split_at(line.trim_end_matches('\n').len());
    anstream::adapter::strip_str(code).to_string() + end
}

/// Cleans the code of a line and copies its strings and characters. Gives what follows the line.
fn clean_line<'a>(mut rest: &'a str, cleaned: &mut String) -> &'a str {
    loop {
        let end = rest.find(['"', '“', '”', '„', '\'', NEXT_LINE]);
        let (code, marked) = rest.split_at(end.unwrap_or(rest.len()));
        if is_nfc(code) {
            for c in code.chars() {
                clean_char(c, cleaned);
            }
        } else {
            for c in code.nfc() {
                clean_char(c, cleaned);
            }
        }
        let Some(mark) = marked.chars().next() else {
            return marked;
        };
        rest = &marked[mark.len_utf8()..];
        match mark {
            NEXT_LINE => return rest,
            '\'' => {
                let is_character = rest.chars().nth(1) == Some('\'');
                let length = if is_character {
                    rest.ceil_char_boundary(1) + 1
                } else {
                    0
                };
                cleaned.extend(["'", &rest[..length]]);
                rest = &rest[length..];
            }
            _ => {
                cleaned.push('"');
                let closers: &[char] = if mark == '"' {
                    &['"']
                } else {
                    &['”', '“', '"']
                };
                if let Some(length) = string_length(rest, closers) {
                    cleaned.extend([&rest[..length], "\""]);
                    rest = &rest[rest.ceil_char_boundary(length + 1)..];
                }
            }
        }
    }
}

fn clean_char(c: char, cleaned: &mut String) {
    match c {
        '\t' => cleaned.push(c),
        _ if c.is_whitespace() || c == '\x1a' => cleaned.push(' '),
        // Markdown puts code between backticks.
        '`' => {}
        _ if c.is_ascii() => cleaned.push(c),
        '①'..='⑳' => cleaned.push_str(&format!("({}) ", c as u32 - '①' as u32 + 1)),
        // Full-width forms, subscript digits, ligatures and the letters of typeset mathematics.
        '！'..='～' | '₀'..='₉' | 'ﬀ'..='ﬄ' | 'ℎ' | '𝐀'..='𝟿' => {
            decompose_compatible(c, |c| cleaned.push(c));
        }
        '─'..='╿' if !"│┃║".contains(c) => cleaned.push('-'),
        _ => match TYPOGRAPHY.iter().find(|(pasted, _)| pasted.contains(c)) {
            Some((_, meant)) => cleaned.push_str(meant),
            None => cleaned.push(c),
        },
    }
}
