//! One step as a diff, with each reason beside the line that it is about.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::FxHashMap;
use tac_ir::Note;

use super::margin::{Margin, Row};
use crate::document::{Line, Mark};

/// A listing of up to this many lines is shown whole. A longer one shows only the context of its changes.
const WHOLE: usize = 40;
const CONTEXT: usize = 3;

/// The lines of a step, and the notes that have no line to stand beside.
pub(super) fn lines<'a>(
    before: &[Row],
    after: &[Row],
    notes: impl Iterator<Item = &'a Note>,
    margin: &Margin,
) -> (Vec<Line>, Vec<&'a Note>) {
    let rows = align(before, after);
    let mut lines: Vec<_> = rows
        .iter()
        .map(|&(mark, row)| Line {
            mark,
            ..margin.line(row)
        })
        .collect();

    // Inlining and unrolling make copies, so several rows may fit a note. Each takes the first that is still free.
    let mut exact: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    let mut of_line = FxHashMap::default();
    for is_kept in [true, false] {
        for (index, &(mark, row)) in rows
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, row)| (row.0 == Mark::Kept) == is_kept)
        {
            exact
                .entry((mark == Mark::Added, is_kept, row.key()))
                .or_default()
                .push(index);
            of_line.insert((&row.proc, row.line), index);
        }
    }
    let mut unplaced = Vec::new();
    for note in notes {
        let mut find = |is_added, texts: &'a [String]| {
            texts.iter().find_map(|text| {
                exact
                    .get_mut(&(is_added, false, (&*note.proc, note.line, text.as_str())))?
                    .pop()
            })
        };
        let on_its_line = of_line
            .get(&(&note.proc, note.line))
            .copied()
            .filter(|_| note.line != 0);
        let (came, went) = (find(true, &note.after), find(false, &note.before));
        match (came.or(went).or(on_its_line), margin.renumber(&note.reason)) {
            (Some(index), reason) if lines[index].remarks.last() == Some(&reason) => {}
            (Some(index), reason) => lines[index].remarks.push(reason),
            (None, _) => unplaced.push(note),
        }
    }
    (
        if after.len() <= WHOLE {
            lines
        } else {
            abridge(lines)
        },
        unplaced,
    )
}

/// The rows of both listings in one. A statement that is replaced stands straight above what replaces it.
fn align<'a>(before: &'a [Row], after: &'a [Row]) -> Vec<(Mark, &'a Row)> {
    let mut input = InternedInput {
        before: Vec::new(),
        after: Vec::new(),
        interner: Interner::new(before.len()),
    };
    input.update_before(before.iter());
    input.update_after(after.iter());
    let (mut rows, mut next) = (Vec::new(), 0);
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        let [removed, added] =
            [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize);
        rows.extend(
            before[next..removed.start]
                .iter()
                .map(|row| (Mark::Kept, row)),
        );
        next = removed.end;
        let (removed, mut shown) = (&before[removed], 0);
        let place: FxHashMap<_, _> = removed
            .iter()
            .zip(1..)
            .map(|(row, end)| (row.line, end))
            .collect();
        for row in &after[added] {
            let end = place
                .get(&row.line)
                .filter(|_| row.line != 0)
                .map_or(shown, |&end: &usize| end.max(shown));
            rows.extend(removed[shown..end].iter().map(|row| (Mark::Removed, row)));
            rows.push((Mark::Added, row));
            shown = end;
        }
        rows.extend(removed[shown..].iter().map(|row| (Mark::Removed, row)));
    }
    rows.extend(before[next..].iter().map(|row| (Mark::Kept, row)));
    rows
}

fn abridge(lines: Vec<Line>) -> Vec<Line> {
    let is_quiet = |line: &Line| line.mark == Mark::Kept && line.remarks.is_empty();
    let (mut shown, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|one, other| is_quiet(one) == is_quiet(other)) {
        let head = if start == 0 { 0 } else { CONTEXT };
        start += run.len();
        let tail = if start == lines.len() { 0 } else { CONTEXT };
        if is_quiet(&run[0]) && run.len() > head + tail + 1 {
            shown.extend_from_slice(&run[..head]);
            shown.push(Line::new(None, "    ⋮"));
            shown.extend_from_slice(&run[run.len() - tail..]);
        } else {
            shown.extend_from_slice(run);
        }
    }
    shown
}
