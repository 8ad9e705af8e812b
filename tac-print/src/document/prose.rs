//! Sentences in which code stands between backquotes.

/// Rewrites prose: its words with one function, and what stands between backquotes with another.
pub(crate) fn rewrite(
    prose: &str,
    words: impl Fn(&str) -> String,
    code: impl Fn(&str) -> String,
) -> String {
    let prose = visible(prose);
    let mut result = String::new();
    let mut rest = prose.as_str();
    while let Some((before, after)) = rest.split_once('`')
        && let Some(end) = end_of_code(after)
    {
        result += &words(before);
        result += &code(&after[..end]);
        rest = &after[end + 1..];
    }
    result + &words(rest)
}

/// The first backquote that is not part of a string constant, or failing that the first of all.
fn end_of_code(text: &str) -> Option<usize> {
    let mut in_string = false;
    let mut is_escaped = false;
    for (index, c) in text.char_indices() {
        if c == '`' && !in_string {
            return Some(index);
        }
        if c == '"' && !is_escaped {
            in_string = !in_string;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text.find('`')
}

/// Spells out control characters, which would break a row or drive the terminal.
pub(super) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            shown.extend(c.escape_debug());
        } else {
            shown.push(c);
        }
    }
    shown
}
