//! Reads a cell as a list of members, however it is spelt.
//!
//! ```text
//! {B1, B2}     b2 b1     $\{B_1, B_2\}$     1-2     all are   1, 2
//! {a + b}      b+a                          are     a+b
//! ```

use unicode_normalization::UnicodeNormalization;

const OPERATORS: &str = "+-*/%^<>=&|!";
const EMPTY: [&str; 11] = [
    "", "-", "--", "∅", "ø", "Ø", "φ", "Φ", "none", "empty", "emptyset",
];
/// A range is spelt out only up to this length.
const LONGEST_RANGE: u32 = 10_000;

/// What the members of a column are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Blocks, nodes, statements or edges between them. The letter in front of a number does not matter.
    Numbered,
    /// Names and expressions, whose case matters.
    Code,
}

impl Kind {
    /// The kind of the key's own cells.
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a str>, has_names: bool) -> Self {
        let is_numbered = |member: &Member| {
            let mut ends = member.key.split("->");
            ends.all(|end| end.parse::<u32>().is_ok() || ["entry", "exit"].contains(&end))
        };
        let mut members = cells.flat_map(|cell| members(cell, Self::Numbered));
        if !has_names && members.all(|member| is_numbered(&member)) {
            Self::Numbered
        } else {
            Self::Code
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    /// What it is compared by.
    pub key: String,
    /// How it was written.
    pub text: String,
}

pub(super) fn members(cell: &str, kind: Kind) -> Vec<Member> {
    let mut members = Vec::new();
    for text in words(&plain(cell, kind)) {
        if EMPTY.iter().any(|empty| empty.eq_ignore_ascii_case(&text)) {
            continue;
        }
        let keys = match kind {
            Kind::Numbered => numbered(&text),
            Kind::Code => vec![code(&text)],
        };
        let is_range = keys.len() > 1;
        members.extend(keys.into_iter().map(|key| Member {
            text: if is_range { key.clone() } else { text.clone() },
            key,
        }));
    }
    members
}

/// Without the markup of Markdown, of TeX and of sets, and with the plain form of each sign.
fn plain(cell: &str, kind: Kind) -> String {
    let mut text: String = cell.trim().trim_start_matches('\'').nfkc().collect();
    let signs = [
        ("−", "-"),
        ("–", "-"),
        ("—", "-"),
        ("×", "*"),
        ("·", "*"),
        ("→", "->"),
        // `\top` comes before `\to`, with which it starts.
        ("\\top", "⊤"),
        ("\\bot", "⊥"),
        ("\\to", "->"),
        ("\\rightarrow", "->"),
        ("\\cdot", "*"),
        ("\\phi", "∅"),
        ("\\times", "*"),
        ("\\varnothing", ""),
        ("**", ""),
    ];
    for (sign, usual) in signs {
        text = text.replace(sign, usual);
    }
    text.retain(|c| !"{}`$\\\"".contains(c));
    if kind == Kind::Numbered {
        text.retain(|c| !"_[]()".contains(c));
    }
    for (open, close) in [('[', ']'), ('(', ')')] {
        if let Some(inner) = text
            .trim()
            .strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
            && !inner.contains(close)
        {
            text = inner.into();
        }
    }
    text
}

/// Commas part the members, and so do spaces, but not those round an operator or inside brackets.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut depth = 0;
    let mut rest = text.trim();
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        depth += i32::from("[(".contains(character)) - i32::from("])".contains(character));
        let word = words.last_mut().expect("there is a word");
        let is_operator = |c: char| OPERATORS.contains(c);
        let joins = || {
            depth > 0 || word.ends_with(is_operator) || rest.trim_start().starts_with(is_operator)
        };
        if character.is_whitespace() && joins() {
            continue;
        }
        if character.is_whitespace() || (depth <= 0 && ",;".contains(character)) {
            words.push(String::new());
        } else {
            word.push(character);
        }
    }
    words
}

fn numbered(word: &str) -> Vec<String> {
    let word = word.to_lowercase();
    let number = |end: &str| -> Option<u32> {
        end.strip_prefix(['b', 'd', 'n', 's'])
            .unwrap_or(end)
            .parse()
            .ok()
    };
    let one = |end: &str| number(end).map_or(end.into(), |number| number.to_string());
    if let Some((from, to)) = word.split_once("->") {
        return vec![format!("{}->{}", one(from), one(to))];
    }
    if let Some((first, last)) = word.split_once('-').or(word.split_once(".."))
        && let (Some(first), Some(last)) = (number(first), number(last))
        && (first..first.saturating_add(LONGEST_RANGE)).contains(&last)
    {
        return (first..=last).map(|number| number.to_string()).collect();
    }
    vec![one(&word)]
}

fn code(word: &str) -> String {
    match word.to_uppercase().as_str() {
        "NAC" | "⊥" => return "NAC".into(),
        "UNDEF" | "⊤" => return "UNDEF".into(),
        "LIVE" | "DEAD" => return word.to_lowercase(),
        _ => {}
    }
    for operator in ['+', '*'] {
        if let Some((left, right)) = word.split_once(operator)
            && !right.contains(|c| OPERATORS.contains(c))
            && !left.contains(|c| OPERATORS.contains(c))
            && left > right
            && !right.is_empty()
        {
            return format!("{right}{operator}{left}");
        }
    }
    // The first value of `b` is `b0` or `b_0`.
    word.replace("_0", "0")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(cell: &str, kind: Kind) -> String {
        let mut keys: Vec<String> = members(cell, kind)
            .into_iter()
            .map(|member| member.key)
            .collect();
        keys.sort();
        keys.join(" ")
    }

    #[test]
    fn blocks_are_read_in_every_spelling() {
        for cell in [
            "{B1, B2}",
            "b2 b1",
            r"$\{B_1, B_2\}$",
            "1-2",
            "B1..B2",
            "`{2;1}`",
            "[B₁, B₂]",
            "(1), (2)",
        ] {
            assert_eq!(keys(cell, Kind::Numbered), "1 2", "{cell}");
        }
        assert_eq!(keys("B3 → B2", Kind::Numbered), "3->2");
    }

    #[test]
    fn only_what_commutes_may_be_turned_round() {
        assert_eq!(
            keys("b + a  c × b", Kind::Code),
            keys("{a+b, b*c}", Kind::Code)
        );
        assert_ne!(keys("b - a", Kind::Code), keys("a - b", Kind::Code));
        assert_ne!(keys("A", Kind::Code), keys("a", Kind::Code));
        assert_eq!(keys("m[i, j], x", Kind::Code), "m[i,j] x");
        assert_eq!(keys("'-5", Kind::Code), "-5");
    }

    #[test]
    fn signs_may_be_written_in_tex() {
        assert_eq!(keys(r"$\top$", Kind::Code), "UNDEF");
        assert_eq!(keys(r"$\bot$", Kind::Code), "NAC");
        assert_eq!(keys(r"$b \cdot a$", Kind::Code), "a*b");
        assert_eq!(keys(r"$B_3 \rightarrow B_2$", Kind::Numbered), "3->2");
        assert_eq!(keys(r"$\phi$, Φ", Kind::Code), "");
    }

    #[test]
    fn the_empty_set_has_many_names() {
        for cell in ["", "{}", "{ }", "∅", "-", "—", "None", r"$\emptyset$", "[]"] {
            assert_eq!(keys(cell, Kind::Code), "", "{cell}");
        }
    }
}
