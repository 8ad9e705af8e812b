//! What the look of a line says, before any grammar reads it.

use crate::source::Source;

/// Whether more of a text's first lines are `in_favour` of a notation than look like assignments or jumps.
pub(crate) fn ballot<'a>(source: &'a Source, mut in_favour: impl FnMut(&'a str) -> bool) -> bool {
    const MOST_VOTES: usize = 12;
    const MOST_LINES: usize = 1000;
    const LONGEST_LINE: usize = 1000;
    let mut votes_for = 0;
    let mut votes_against = 0;
    for (_, line) in source.lines().take(MOST_LINES) {
        if line.len() >= LONGEST_LINE || is_ruler(line) || is_banner(line) {
            continue;
        }
        if in_favour(line) {
            votes_for += 1;
        } else if looks_like_statement(line) {
            votes_against += 1;
        }
        if votes_for + votes_against == MOST_VOTES {
            break;
        }
    }
    votes_for > votes_against
}

fn looks_like_statement(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or(line);
    let is_comment = code.trim_start().starts_with(['#', ';']);
    !is_comment && ["=", "<-", " goto "].iter().any(|sign| code.contains(sign))
}

/// The column where a slice of a line starts, with a tab stop at every eighth.
pub(crate) fn column(line: &str, slice: &str) -> u16 {
    // Even a line of tabs of this length ends at a column that fits in 16 bits.
    const MOST_BYTES: usize = 4096;
    let offset = (slice.as_ptr() as usize).saturating_sub(line.as_ptr() as usize);
    let mut column = 0;
    for byte in line.bytes().take(offset.min(MOST_BYTES)) {
        column += if byte == b'\t' { 8 - column % 8 } else { 1 };
    }
    column
}

/// Whether a line is a rule such as `-----` or `+---+---+`.
pub(crate) fn is_ruler(line: &str) -> bool {
    let strokes = line.bytes().filter(|byte| b"-=_*~".contains(byte)).count();
    strokes >= 3 && line.bytes().all(|byte| b"-=_*~+|: \t".contains(&byte))
}

/// Whether a line is a title set off by rules, such as `=== Output ===`.
pub(crate) fn is_banner(line: &str) -> bool {
    let line = line.trim();
    ["--", "==", "**", "~~", "__"]
        .iter()
        .any(|rule| line.starts_with(rule) && line.ends_with(rule))
}
