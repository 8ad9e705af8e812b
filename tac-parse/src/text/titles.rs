//! Tells the titles that people paste above their code from statements with a mistake in them.

use super::mistakes::misspelt_keyword;
use super::reader::Reader;
use super::tokens::Token;
use crate::layout::is_ruler;
use crate::spellings::Class;

impl<'a, 'd> Reader<'a, 'd> {
    /// Whether a line above all the code is a title although it might be read: one word, or words over a ruler.
    pub(super) fn is_heading(&self, next: Option<&str>) -> bool {
        let is_word =
            |token: &Token| token.class.is_word() && token.text.chars().all(char::is_alphabetic);
        match &self.tokens[..] {
            words if next.is_some_and(is_ruler) => words.iter().all(is_word),
            [word] => {
                let is_plain = word.class == Class::Name || word.text == "Output";
                let may_be_title =
                    is_plain && is_word(word) && word.text.len() > 2 && word.text != "main";
                if !may_be_title || next.is_none() {
                    return false;
                }
                // A word that comes again is a label or a procedure.
                self.source.text().matches(word.text).nth(1).is_none()
            }
            _ => false,
        }
    }

    /// Whether a line that cannot be read is a title, rather than a statement with a mistake in it.
    pub(super) fn is_prose(&self) -> bool {
        let tokens = &self.tokens;
        let leading_words = tokens
            .iter()
            .take_while(|token| token.class.is_word())
            .count();
        let jumps = tokens.iter().any(|token| token.class == Class::Goto);
        let is_misspelt = leading_words <= 2 && misspelt_keyword(&tokens[0]).is_some();
        if jumps || is_misspelt || starts_statement(&tokens[0]) || declares_with_value(tokens) {
            return false;
        }
        // The more a line looks like code, the more words it needs to count as a title.
        let has_code = tokens
            .iter()
            .any(|token| is_code(token) && token.text != "/");
        let wanted = if !has_code {
            1
        } else if leading_words >= 3 {
            2
        } else {
            3
        };
        let before_code = tokens.iter().take_while(|token| !is_code(token));
        before_code.filter(|token| is_long_word(token)).count() >= wanted
    }

    pub(super) fn skip_title(&mut self, line: &'a str) {
        self.diagnostics
            .warning(line.trim(), "skipped this line as a title");
    }
}

/// Whether it is a keyword in lower case. With a capital, as in `For loop example`, it may start a title.
fn starts_statement(token: &Token) -> bool {
    use Class::*;
    let is_keyword = matches!(
        token.class,
        If | IfFalse
            | Goto
            | While
            | For
            | Call
            | Param
            | Return
            | Print
            | Read
            | Proc
            | Int
            | Float
    );
    is_keyword && !token.text.starts_with(char::is_uppercase)
}

/// `static int n = 10;` has words enough for a title.
fn declares_with_value(tokens: &[Token]) -> bool {
    tokens.array_windows().any(|[ty, name, sign]| {
        let is_type = matches!(ty.class, Class::Int | Class::Float | Class::String);
        is_type && name.class.is_word() && sign.class == Class::Equals
    })
}

fn is_code(token: &Token) -> bool {
    use Class::*;
    let assigns = matches!(token.class, Equals | Becomes | Arrow | Update | Step);
    assigns
        || matches!(
            token.class,
            Sign | Plus | Star | OpenSquare | OpenCurly | Semicolon
        )
}

fn is_long_word(token: &Token) -> bool {
    token.class.is_word()
        && token.text.len() > 2
        && !token.text.contains(|c: char| c.is_ascii_digit())
}
