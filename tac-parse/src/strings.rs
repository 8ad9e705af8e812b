//! String constants: where one ends, and what its escapes stand for.

/// How far it is to the quotation mark that ends a string, past any that a backslash escapes.
pub(crate) fn string_length(text: &str, closers: &[char]) -> Option<usize> {
    let mut escaped = false;
    text.find(|c| {
        let ends = !escaped && closers.contains(&c);
        escaped = !escaped && c == '\\';
        ends
    })
}

/// The characters that a string's text stands for. A backslash that escapes nothing is itself.
pub(crate) fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let (c, length) = escape(after).unwrap_or(('\\', 0));
        plain.push(c);
        text = &after[length..];
    }
    plain + text
}

/// The character that the text after a backslash stands for, and how many of its bytes say so.
fn escape(text: &str) -> Option<(char, usize)> {
    if let Some(rest) = text.strip_prefix("u{") {
        let (hex, _) = rest[..rest.floor_char_boundary(7)].split_once('}')?;
        let code = u32::from_str_radix(hex, 16).ok()?;
        return Some((char::from_u32(code)?, hex.len() + "u{}".len()));
    }
    let c = match text.chars().next()? {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        '0' => '\0',
        c @ ('\\' | '"' | '\'') => c,
        _ => return None,
    };
    Some((c, 1))
}
