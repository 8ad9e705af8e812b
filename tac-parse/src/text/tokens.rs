//! From a line to its tokens, without its comments. Nothing fails here: what is no token is a stray one.

use tac_ir::Op;

use crate::Settings;
use crate::source::string_length;
use crate::spellings::{Class, Meaning, Spellings};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub class: Class,
    pub op: Op,
    pub text: &'a str,
}

impl Token<'_> {
    /// Whether an operand may end with it, so that an operator could come next.
    fn ends_operand(self) -> bool {
        use Class::*;
        matches!(
            self.class,
            Integer | Dotted | Real | Char | Text | Close | CloseSquare
        ) || matches!(
            self.class,
            Name | BlockName | True | False | Function | End | Begin | By | ByValue | ByName
        )
    }
}

pub(crate) struct Lexer<'a> {
    pub spellings: Spellings,
    /// The `/*` of a comment that has not ended yet.
    pub open_comment: Option<&'a str>,
    /// Whether lines are lists of fields rather than statements, so that `%` starts a name and a last `B2` is no remark.
    has_fields: bool,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(settings: &Settings, has_fields: bool) -> Self {
        Self {
            spellings: Spellings::new(&settings.aliases),
            open_comment: None,
            has_fields,
        }
    }

    /// Adds a line's tokens to those of the statement so far.
    pub(crate) fn line(&mut self, line: &'a str, tokens: &mut Vec<Token<'a>>) {
        let mut rest = line;
        let mut open_parens = 0i32;
        loop {
            if self.open_comment.is_some() {
                let Some((_, after)) = rest.split_once("*/") else {
                    return;
                };
                (rest, self.open_comment) = (after, None);
            }
            let text = rest.trim_ascii_start();
            let Some(&first) = text.as_bytes().first() else {
                return;
            };
            let gap = &rest[..rest.len() - text.len()];
            let is_set_apart = (gap.len() > 1 || gap == "\t") && open_parens <= 0;
            let (length, (class, op)) = match first {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(text, tokens),
                b'0'..=b'9' => number(text),
                _ => {
                    let sign = self.spellings.sign(text);
                    if sign.is_none_or(|(length, _)| length == 1 || first == b'-') {
                        if let Some(inside) = text.strip_prefix("/*") {
                            (self.open_comment, rest) = (Some(&text[..2]), inside);
                            continue;
                        }
                        if let Some((_, after)) = text
                            .strip_prefix("(* ")
                            .and_then(|text| text.split_once("*)"))
                        {
                            rest = after;
                            continue;
                        }
                        if starts_comment(text, tokens.last().copied(), is_set_apart) {
                            return;
                        }
                    }
                    self.other(text, sign, tokens)
                }
            };
            rest = &text[length..];
            // A block's name in the right margin is a remark.
            if class == Class::BlockName
                && !self.has_fields
                && is_set_apart
                && rest.trim_ascii().is_empty()
                && tokens.len() > 2
                && tokens
                    .last()
                    .is_some_and(|last| last.ends_operand() || last.text.eq_ignore_ascii_case("x"))
            {
                return;
            }
            open_parens += i32::from(class == Class::Open) - i32::from(class == Class::Close);
            tokens.push(Token {
                class,
                op,
                text: &text[..length],
            });
        }
    }

    #[inline]
    fn word(&self, text: &str, before: &[Token]) -> (usize, Meaning) {
        let length = name_length(text);
        // In `if-false` the hyphen joins two words, which in `x = end-if` it cannot.
        if text.as_bytes().get(length) == Some(&b'-')
            && before
                .iter()
                .take(8)
                .all(|token| !matches!(token.class, Class::Equals | Class::Becomes | Class::Arrow))
            && before.last().is_none_or(|last| {
                matches!(
                    last.class,
                    Class::Colon | Class::Close | Class::Integer | Class::Dotted
                )
            })
        {
            let joined = text
                .find(|c: char| !c.is_ascii_alphabetic() && c != '-')
                .unwrap_or(text.len());
            let joined = text[..joined].trim_end_matches('-');
            if let Some(meaning) = self.spellings.get(joined).filter(|_| joined.len() > length) {
                return (joined.len(), meaning);
            }
        }
        let word = &text[..length];
        let plain = || {
            (
                if is_block_name(word) {
                    Class::BlockName
                } else {
                    Class::Name
                },
                Op::Nop,
            )
        };
        (length, self.spellings.get(word).unwrap_or_else(plain))
    }

    /// A token that starts with neither an ASCII letter nor a digit.
    fn other(
        &self,
        text: &str,
        sign: Option<(usize, Meaning)>,
        before: &[Token],
    ) -> (usize, Meaning) {
        let mut chars = text.chars();
        let (first, after) = (chars.next().unwrap_or_default(), chars.as_str());
        let previous = before.last().copied();
        let follows_operand = previous.is_some_and(Token::ends_operand);
        let touches = |last: Token| {
            last.class.is_word() && last.text.as_bytes().as_ptr_range().end == text.as_ptr()
        };
        let of = |length, class| (length, (class, Op::Nop));
        match (first, sign) {
            ('"', _) => string_length(after, &['"'])
                .map_or(of(text.len(), Class::Stray), |end| of(end + 2, Class::Text)),
            ('\'', _) => match string_length(after, &['\'']) {
                Some(end) if unescape(&after[..end]).chars().count() == 1 => {
                    of(end + 2, Class::Char)
                }
                Some(end) => of(end + 2, Class::Text),
                None => of(text.len(), Class::Stray),
            },
            ('#', None) => {
                let signed = 1 + usize::from(after.starts_with('-'));
                let (length, meaning) = number(&text[signed..]);
                (signed + length, meaning)
            }
            ('.', _) if after.starts_with(|c: char| c.is_ascii_digit()) && !follows_operand => {
                number(text)
            }
            ('.', Some((1, _))) if after.starts_with(char::is_alphabetic) => {
                // Fortran's `.LT.`, or a label such as `.L1`.
                let operator = after
                    .split_once('.')
                    .and_then(|(word, _)| Some((word.len() + 2, self.spellings.get(word)?)));
                match operator {
                    Some((length, (Class::Infix, op))) => (length, (Class::Sign, op)),
                    _ if follows_operand
                        && previous.is_some_and(|last| last.class != Class::Close) =>
                    {
                        of(1, Class::Dot)
                    }
                    _ => of(1 + name_length(after), Class::Name),
                }
            }
            ('%', Some(sign))
                if follows_operand && !is_margin(before) && !self.has_fields
                    || previous.is_some_and(touches) =>
            {
                sign
            }
            ('$' | '@' | '%', None | Some((1, (Class::Sign, Op::Rem))))
                if name_length(after) > 0 =>
            {
                of(1 + name_length(after), Class::Name)
            }
            (_, Some((2, (Class::Step, _)))) => {
                // In `a--1` and `a--b` the signs are two.
                let next = text[2..].trim_ascii_start();
                let precedes_operand =
                    next.starts_with(|c: char| c.is_alphanumeric() || "_(#$".contains(c));
                let follows_name = previous
                    .is_some_and(|last| last.class.is_word() || last.class == Class::CloseSquare);
                let is_keyword =
                    previous.is_some_and(|last| matches!(last.class, Class::Print | Class::Return));
                let is_postfix = follows_name
                    && (!precedes_operand || next.starts_with("else") || next.starts_with("goto"));
                let is_prefix = (!follows_name || is_keyword)
                    && next.starts_with(|c: char| c.is_alphabetic() || c == '_');
                let is_step = is_postfix
                    || is_prefix
                        && !previous
                            .is_some_and(|last| last.class == Class::Integer && before.len() > 1);
                if is_step {
                    sign
                } else {
                    self.spellings.sign(&text[..1])
                }
                .unwrap_or(of(1, Class::Stray))
            }
            (_, Some((1, meaning))) => self.parted_sign(first, after).unwrap_or((1, meaning)),
            (_, Some(sign)) => sign,
            _ if first.is_alphabetic() => self.word(text, before),
            _ => of(first.len_utf8(), Class::Stray),
        }
    }

    /// A sign such as `< =`, which typesetting has parted.
    fn parted_sign(&self, first: char, after: &str) -> Option<(usize, Meaning)> {
        let &[b' ', second, ..] = after.as_bytes() else {
            return None;
        };
        let joins = second == b'=' && "<>=!:+-*/".contains(first)
            || first == second.into() && "<>|".contains(first);
        let joined = [first as u8, second];
        Some((
            3,
            self.spellings
                .get(std::str::from_utf8(&joined).ok().filter(|_| joins)?)?,
        ))
    }
}

/// Whether a text is one token, which a statement can have as a name.
pub(crate) fn is_name(text: &str) -> bool {
    let stem = text.strip_prefix(['$', '@', '%']).unwrap_or(text);
    let starts_well = stem.starts_with(|c: char| c.is_alphabetic() || c == '_')
        || stem != text && !stem.is_empty();
    starts_well && name_length(stem) == stem.len() && !text.trim_matches('_').is_empty()
}

/// Whether these tokens are only a statement's number.
fn is_margin(tokens: &[Token]) -> bool {
    tokens.len() <= 3
        && tokens.iter().all(|token| {
            matches!(
                token.class,
                Class::Integer | Class::Dotted | Class::Open | Class::Close
            )
        })
}

fn starts_comment(text: &str, previous: Option<Token>, is_set_apart: bool) -> bool {
    match text.as_bytes() {
        [b'/', b'/', ..] => true,
        [b';', ..] => previous.is_none() || is_set_apart,
        [b'#', b'0'..=b'9', ..] | [b'#', b'-', b'0'..=b'9', ..] => {
            // A constant, where an operand belongs. After `= x` none does, though `x` may be an operator.
            previous.is_none_or(|last| {
                last.ends_operand() || last.class == Class::Infix && is_set_apart
            })
        }
        [b'#', ..] => true,
        [b'%'] | [b'%', b' ' | b'%', ..] => previous.is_none(),
        [b'-', b'-', b' ', ..] => {
            (previous.is_none() || is_set_apart) && text.split_whitespace().nth(2).is_some()
        }
        _ => false,
    }
}

/// The length of the name that a text starts with. A dot between its parts belongs to it, as in `L.next`.
#[inline]
fn name_length(text: &str) -> usize {
    let is_part = |c: char| {
        c.is_alphanumeric()
            || c == '_'
            || c == '$'
            || !c.is_ascii() && unicode_normalization::char::is_combining_mark(c)
    };
    let mut length = text
        .bytes()
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        .count();
    loop {
        let mut rest = text[length..].chars();
        match rest.next() {
            Some(c) if is_part(c) => length += c.len_utf8(),
            Some('.')
                if length > 0
                    && rest.next().is_some_and(is_part)
                    && !is_dotted_operator(&text[length..]) =>
            {
                length += 1
            }
            Some('\'') if length > 0 && !rest.next().is_some_and(|c| is_part(c) || c == '\\') => {
                length += 1
            }
            _ => return length,
        }
    }
}

fn is_dotted_operator(text: &str) -> bool {
    let starts_with = |operator: &&str| {
        text.get(..operator.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(operator))
    };
    [
        ".lt.", ".le.", ".gt.", ".ge.", ".eq.", ".ne.", ".and.", ".or.",
    ]
    .iter()
    .any(starts_with)
}

/// Whether a name is like `B1`, `BB1` or `Block_1`.
fn is_block_name(name: &str) -> bool {
    let stem = || {
        name.trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches('_')
    };
    name.starts_with(['B', 'b'])
        && name.ends_with(|c: char| c.is_ascii_digit())
        && ["b", "bb", "block"]
            .iter()
            .any(|known| stem().eq_ignore_ascii_case(known))
}

fn number(text: &str) -> (usize, Meaning) {
    let bytes = text.as_bytes();
    let digits_from = |at: usize| {
        at + bytes[at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    if let [b'0', b'x' | b'X', digits @ ..] = bytes
        && let count @ 1.. = digits
            .iter()
            .take_while(|byte| byte.is_ascii_hexdigit())
            .count()
    {
        return (2 + count, (Class::Integer, Op::Nop));
    }
    let (mut length, mut class) = (digits_from(0), Class::Integer);
    match bytes[length..] {
        [b'.', b'0'..=b'9', ..] => (length, class) = (digits_from(length + 1), Class::Real),
        [b'.', b'.', ..] => {}
        [b'.', ..] if !is_dotted_operator(&text[length..]) => {
            return (length + 1, (Class::Dotted, Op::Nop));
        }
        _ => {}
    }
    match bytes[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            (length, class) = (digits_from(length + 2), Class::Real);
        }
        _ => {}
    }
    let has_suffix = class == Class::Real
        && text[length..].starts_with('f')
        && name_length(&text[length..]) == 1;
    (length + usize::from(has_suffix), (class, Op::Nop))
}

/// The characters that a string's text stands for. A backslash that escapes nothing is itself.
pub(crate) fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let code = after
            .strip_prefix("u{")
            .and_then(|rest| rest[..rest.floor_char_boundary(7)].split_once('}'));
        let coded = code.and_then(|(hex, _)| {
            Some((
                char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
                hex.len() + 3,
            ))
        });
        let (c, length) = coded.unwrap_or(match after.chars().next() {
            Some('n') => ('\n', 1),
            Some('t') => ('\t', 1),
            Some('r') => ('\r', 1),
            Some('0') => ('\0', 1),
            Some(c @ ('\\' | '"' | '\'')) => (c, 1),
            _ => ('\\', 0),
        });
        plain.push(c);
        text = &after[length..];
    }
    plain + text
}
