//! The tokens of DOT, as Graphviz cuts them. They come from the text as it was written, so `x₁` and `x1` are two names.

use crate::diagnostics::Mistake;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// A name or a numeral.
    Word(String),
    /// What stands inside `"…"` or `<…>`.
    Quoted(String),
    /// A keyword in lower case, or a mark.
    Fixed(&'static str),
    End,
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 11] = ["->", "--", "{", "}", "[", "]", "=", ";", ",", ":", "+"];
/// What word processors make of `->`. Graphviz would take these for names, and lose the edge.
const PASTED_ARROWS: [&str; 5] = ["→", "⟶", "–>", "—>", "−>"];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    pub rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// The next token, and its text.
    pub(super) fn next(&mut self) -> Result<(Token, &'a str), Mistake<'a>> {
        self.skip_blanks()?;
        let start = self.rest;
        let token = self.token()?;
        Ok((token, &start[..start.len() - self.rest.len()]))
    }

    pub(super) fn skip_line(&mut self) {
        self.take(self.rest.find(LINE_ENDS).unwrap_or(self.rest.len()));
    }

    /// Skips spaces, comments, and the fences around code in Markdown.
    pub(super) fn skip_blanks(&mut self) -> Result<(), Mistake<'a>> {
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if ["//", "#", "```"]
                .iter()
                .any(|opener| self.rest.starts_with(opener))
            {
                self.skip_line();
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let Some((_, rest)) = comment.split_once("*/") else {
                    return Err(Mistake::new(&self.rest[..2], "this comment has no `*/`"));
                };
                self.rest = rest;
            } else {
                return Ok(());
            }
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn token(&mut self) -> Result<Token, Mistake<'a>> {
        let Some(first) = self.rest.chars().next() else {
            return Ok(Token::End);
        };
        if let Some(mark) = MARKS.into_iter().find(|mark| self.rest.starts_with(mark)) {
            self.take(mark.len());
            return Ok(Token::Fixed(mark));
        }
        if let Some(arrow) = pasted_arrow(self.rest) {
            self.take(arrow.len());
            return Ok(Token::Fixed("->"));
        }
        match first {
            '"' => self.string(&['"']),
            '“' | '”' | '„' => self.string(&['”', '“', '"']),
            '<' => self.html(),
            _ => self.word(),
        }
    }

    /// The only escapes are `\"` and a backslash at the end of a line. `\\` stays two characters.
    fn string(&mut self, closers: &[char]) -> Result<Token, Mistake<'a>> {
        let opener = self.take(self.rest.ceil_char_boundary(1));
        let mut text = String::new();
        while let Some(c) = self.character() {
            if closers.contains(&c) {
                return Ok(Token::Quoted(text));
            }
            if c != '\\' {
                text.push(c);
                continue;
            }
            match self.character() {
                Some('"') => text.push('"'),
                Some('\n') | None => {}
                Some(other) => text.extend(['\\', other]),
            }
        }
        Err(Mistake::new(opener, "this string has no closing `\"`"))
    }

    /// An HTML string ends where its angle brackets balance.
    fn html(&mut self) -> Result<Token, Mistake<'a>> {
        let opener = self.take(1);
        let mut text = String::new();
        let mut depth = 1usize;
        while let Some(c) = self.character() {
            match c {
                '<' => depth += 1,
                '>' if depth == 1 => return Ok(Token::Quoted(text)),
                '>' => depth -= 1,
                _ => {}
            }
            text.push(c);
        }
        Err(Mistake::new(opener, "this `<` has no closing `>`"))
    }

    /// The next character, with any line break as `\n`.
    fn character(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.take(if self.rest.starts_with("\r\n") {
            2
        } else {
            c.len_utf8()
        });
        Some(if c == '\r' { '\n' } else { c })
    }

    /// Graphviz cuts `1a`, `bb.1` and `a-1` in two, which nobody means. So a word is taken whole, and then judged.
    fn word(&mut self) -> Result<Token, Mistake<'a>> {
        let ends_word = |&(at, c): &(usize, char)| {
            let rest = &self.rest[at..];
            let is_arrow =
                rest.starts_with("->") || rest.starts_with("--") || pasted_arrow(rest).is_some();
            is_arrow || !(is_in_name(c) || c == '.' || c == '-')
        };
        let length = self
            .rest
            .char_indices()
            .find(ends_word)
            .map_or(self.rest.len(), |(at, _)| at);
        if length == 0 {
            let stray = self.take(self.rest.ceil_char_boundary(1));
            let message = format!(
                "`{}` means nothing in DOT: put a name that has it in quotes",
                stray.escape_debug()
            );
            return Err(Mistake::new(stray, message));
        }
        let word = self.take(length);
        if let Some(keyword) = KEYWORDS
            .into_iter()
            .find(|keyword| word.eq_ignore_ascii_case(keyword))
        {
            return Ok(Token::Fixed(keyword));
        }
        let is_name =
            word.chars().all(is_in_name) && !word.starts_with(|c: char| c.is_ascii_digit());
        if !is_name && !is_numeral(word) {
            return Err(Mistake::new(
                word,
                format!("`{word}` is neither a name nor a number in DOT: put it in quotes"),
            ));
        }
        Ok(Token::Word(word.into()))
    }
}

fn pasted_arrow(text: &str) -> Option<&'static str> {
    PASTED_ARROWS
        .into_iter()
        .find(|arrow| text.starts_with(arrow))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\x1a' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !is_blank(c))
}

fn is_numeral(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word).replacen('.', "", 1);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
