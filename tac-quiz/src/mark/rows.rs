//! Finds the tables in an answer, which may be Markdown, CSV or aligned columns, with any prose around them.

use tac_print::{Grid, Role};

/// The separators that spreadsheets save with.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// What a tab stands for in aligned columns.
const TAB: &str = "        ";

/// A student's table, with its cells in the columns of the key. A column that the student lacks is empty.
pub(super) type Rows = Vec<Vec<String>>;

/// For each table of the key, the one in the answer, if it is there.
pub(super) fn find(text: &str, key: &[Grid]) -> Vec<Option<Rows>> {
    let mut readings = vec![markdown(text), aligned(text)];
    readings.extend(SEPARATORS.map(|separator| separated(text, separator)));
    let found = readings.iter().map(|lines| tables(lines, key));
    // Of two readings that find as many tables, the earlier is taken.
    found
        .rev()
        .max_by_key(|tables| tables.iter().flatten().count())
        .expect("there are readings")
}

/// A line without a bar is no row, and so ends a table.
fn markdown(text: &str) -> Vec<Vec<String>> {
    let mut lines = Vec::new();
    for line in text.lines() {
        let line = line.trim().replace("\\|", "\u{0}");
        if !line.contains('|') {
            lines.push(Vec::new());
        } else if !is_rule(&line) {
            let inner = line.strip_prefix('|').unwrap_or(&line);
            let inner = inner.strip_suffix('|').unwrap_or(inner);
            lines.push(
                inner
                    .split('|')
                    .map(|cell| cell.replace('\u{0}', "|"))
                    .collect(),
            );
        }
    }
    lines
}

fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "-|: +=".contains(c))
}

/// Columns as `tac-print` writes them: the rule under the titles says where each starts.
fn aligned(text: &str) -> Vec<Vec<String>> {
    let all: Vec<&str> = text.lines().collect();
    let mut lines: Vec<Vec<String>> = Vec::new();
    let mut count = 0;
    let mut starts: Vec<usize> = Vec::new();
    for (at, line) in all.iter().enumerate() {
        if let Some(rule) = all
            .get(at + 1)
            .filter(|next| is_rule(next) && !next.contains('|'))
        {
            let bytes = rule.as_bytes();
            starts = (0..bytes.len())
                .filter(|&at| bytes[at] == b'-' && (at == 0 || bytes[at - 1] == b' '))
                .collect();
            count = starts.len();
        }
        if line.trim().is_empty() {
            count = 0;
            lines.push(Vec::new());
        } else if count > 0 && !is_rule(line) {
            let cells = cut(line, &starts);
            // A set that is too wide goes on in the next line.
            match lines.last_mut() {
                Some(above)
                    if above
                        .iter()
                        .any(|cell| cell.contains('{') && !cell.contains('}')) =>
                {
                    above
                        .iter_mut()
                        .zip(cells)
                        .for_each(|(cell, more)| *cell += &format!(" {more}"));
                }
                _ => lines.push(cells),
            }
        }
    }
    lines
}

/// The typing may be untidy. Pieces that fill the row to its end go in order, and others to the nearest column.
fn cut(line: &str, starts: &[usize]) -> Vec<String> {
    let nearest = |position: usize| {
        (0..starts.len())
            .min_by_key(|&column| starts[column].abs_diff(position))
            .expect("there is a column")
    };
    let line = line.replace('\t', TAB);
    // Beside a set, one space is enough.
    let spaced = line.replace(" {", "  {").replace("} ", "}  ");
    for pieces in [pieces_of(&line), pieces_of(&spaced)] {
        let Some(skipped) = starts.len().checked_sub(pieces.len()) else {
            continue;
        };
        let first = pieces.first().map(|&(position, _)| nearest(position));
        if skipped == 0 || first == Some(skipped) {
            let mut cells = vec![String::new(); skipped];
            cells.extend(pieces.iter().map(|(_, piece)| piece.to_string()));
            return cells;
        }
    }
    let mut cells = vec![String::new(); starts.len()];
    for (position, piece) in pieces_of(&line) {
        cells[nearest(position)] += &format!(" {piece}");
    }
    cells
}

/// Two spaces part two pieces. Each comes with its position in the line.
fn pieces_of(line: &str) -> Vec<(usize, &str)> {
    let mut pieces = Vec::new();
    let mut position = 0;
    for piece in line.split("  ") {
        if !piece.trim().is_empty() {
            pieces.push((position, piece.trim()));
        }
        position += piece.chars().count() + 2;
    }
    pieces
}

fn separated(text: &str, separator: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut lines = Vec::new();
    for record in reader.records().flatten() {
        // A set that was typed without quotes has been cut at its commas.
        let mut cells: Vec<String> = Vec::new();
        for field in &record {
            match cells.last_mut() {
                Some(last) if last.contains('{') && !last.contains('}') => {
                    *last += &format!(",{field}")
                }
                _ => cells.push(field.into()),
            }
        }
        lines.push(cells);
    }
    lines
}

/// Each table starts at a line with its titles, and they come in the key's order.
fn tables(lines: &[Vec<String>], key: &[Grid]) -> Vec<Option<Rows>> {
    let mut found: Vec<Option<Rows>> = vec![None; key.len()];
    let mut next = 0;
    let mut current: Option<(usize, Vec<Option<usize>>)> = None;
    for line in lines {
        let header = (next..key.len()).find_map(|table| Some((table, columns(line, &key[table])?)));
        if let Some((table, positions)) = header {
            found[table] = Some(Vec::new());
            next = table + 1;
            current = Some((table, positions));
        } else if line.is_empty() {
            current = None;
        } else if let Some((table, positions)) = &current {
            let cell = |position: &Option<usize>| {
                position
                    .and_then(|at| line.get(at))
                    .map_or("", |cell| cell.trim())
                    .to_string()
            };
            found[*table]
                .get_or_insert_default()
                .push(positions.iter().map(cell).collect());
        }
    }
    found
}

/// Where each of the key's columns is in a line, if that has the titles of at least half of those that are asked for.
fn columns(line: &[String], grid: &Grid) -> Option<Vec<Option<usize>>> {
    let titles: Vec<String> = line.iter().map(|cell| title(cell)).collect();
    let mut positions = Vec::new();
    for (own, _) in &grid.columns {
        // Two names may differ only in their case.
        let exactly = line.iter().position(|cell| cell.trim() == own);
        positions.push(exactly.or_else(|| titles.iter().position(|other| *other == title(own))));
    }
    let asked: Vec<_> = grid
        .columns
        .iter()
        .zip(&positions)
        .filter(|((_, role), _)| *role == Role::Asked)
        .collect();
    let present = asked
        .iter()
        .filter(|(_, position)| position.is_some())
        .count();
    if line.len() < 2 || 2 * present < asked.len() || present == 0 {
        return None;
    }
    // The first column says which row it is, whatever it is called.
    if positions[0].is_none() && !positions.contains(&Some(0)) && grid.columns[0].1 != Role::Aside {
        positions[0] = Some(0);
    }
    Some(positions)
}

/// `IN[B]`, `**in**` and `live-in` are one title.
fn title(cell: &str) -> String {
    let lower = cell.to_lowercase().replace("[b]", "").replace("(b)", "");
    let word: String = lower.chars().filter(|c| c.is_alphanumeric()).collect();
    let usual = match word.as_str() {
        "livein" | "ins" => "in",
        "liveout" | "outs" => "out",
        "egen" => "gen",
        "ekill" => "kill",
        "uses" => "use",
        "defs" => "def",
        "dom" => "dominators",
        "idom" => "immediatedominator",
        "df" | "dominancefrontier" => "frontier",
        "pred" | "preds" => "predecessors",
        "succ" | "succs" => "successors",
        "color" => "colour",
        other => other,
    };
    usual.into()
}
