//! A report for a terminal: columns aligned by the width that their characters take on a screen.

use anstyle::{AnsiColor, Style};
use tac_flow::tables::write_set;
use unicode_width::UnicodeWidthStr;

use super::{Cell, Document, Line, Mark, Part, Table, map_prose};

/// Paragraphs wrap at this width, and so do the sets of a table that would be wider.
const PAGE: usize = 110;
/// An entry wider than this juts out of its column, rather than widen every row.
const WIDEST: usize = 80;

pub(crate) fn write(document: &Document, in_colour: bool) -> String {
    let bold = if in_colour {
        Style::new().bold()
    } else {
        Style::new()
    };
    let unquoted = |prose: &str| map_prose(prose, str::to_owned, str::to_owned);
    let parts = document.parts.iter().filter_map(|part| {
        Some(match part {
            Part::Heading(level, title) => {
                let title = unquoted(title);
                let rule = if *level == 1 {
                    "=".repeat(title.width().min(PAGE)) + "\n"
                } else {
                    String::new()
                };
                format!(
                    "{bold}{}{title}{bold:#}\n{rule}",
                    if *level == 1 { "" } else { "== " }
                )
            }
            Part::Paragraph(prose) => wrap(&unquoted(prose)),
            Part::Listing(text) => text.clone(),
            Part::Table(content) => table(content),
            Part::Code(lines) => code(lines, in_colour),
            Part::Picture(_) => return None,
        })
    });
    parts.collect::<Vec<_>>().join("\n")
}

fn wrap(paragraph: &str) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in paragraph.split(' ') {
        if column > 0 {
            let fits = column + 1 + word.width() <= PAGE;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        text += word;
        column += word.width();
    }
    text + "\n"
}

fn table(table: &Table) -> String {
    let columns = 0..table.titles.len();
    let lay_out = |set_width| {
        let rows = table
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| entry(cell, set_width)).collect());
        let rows: Vec<Vec<String>> = [table.titles.clone()].into_iter().chain(rows).collect();
        let width = |column: usize| widest(rows.iter().flat_map(|row| row[column].lines()));
        (columns.clone().map(width).collect::<Vec<_>>(), rows)
    };
    let (mut widths, mut rows) = lay_out(WIDEST);
    let has_sets = |&column: &usize| {
        table
            .rows
            .iter()
            .any(|row| matches!(row[column], Cell::Set(_)))
    };
    let sets: Vec<_> = columns.clone().filter(has_sets).collect();
    let width_with = |set_width: usize| {
        let narrowed = |column| {
            if sets.contains(&column) {
                set_width.min(widths[column])
            } else {
                widths[column]
            }
        };
        columns
            .clone()
            .map(|column| narrowed(column) + 2)
            .sum::<usize>()
    };
    if !sets.is_empty() && width_with(WIDEST) > PAGE {
        const NARROWEST: usize = 20;
        (widths, rows) = lay_out(
            (NARROWEST..WIDEST)
                .rfind(|&width| width_with(width) <= PAGE)
                .unwrap_or(NARROWEST),
        );
    }
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());

    let is_numeric: Vec<_> = columns
        .clone()
        .map(|column| table.is_numeric(column))
        .collect();
    let mut text = String::new();
    for row in &rows {
        let mut entries: Vec<_> = row.iter().map(|entry| entry.lines()).collect();
        for _ in 0..row
            .iter()
            .map(|entry| entry.lines().count())
            .max()
            .unwrap_or(0)
        {
            for column in columns.clone() {
                let entry = entries[column].next().unwrap_or_default();
                let padding = padding(entry, widths[column]);
                text.extend(if is_numeric[column] {
                    [&padding, entry, "  "]
                } else {
                    [entry, &padding, "  "]
                });
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    text
}

fn entry(cell: &Cell, set_width: usize) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) => number.to_string(),
        Cell::Code(code) => code.clone(),
        Cell::Prose(prose) => quoted(prose),
        Cell::Set(members) => write_set(members, set_width),
    }
}

/// Lines with their signs and numbers, as in a diff.
pub(super) fn code(lines: &[Line], in_colour: bool) -> String {
    let digits = lines
        .iter()
        .filter_map(|line| line.number)
        .max()
        .unwrap_or(0)
        .to_string()
        .len();
    let width = widest(
        lines
            .iter()
            .filter(|line| !line.remarks.is_empty())
            .map(|line| line.code.as_str()),
    );
    let mut text = String::new();
    for Line {
        mark,
        number,
        code,
        remarks,
    } in lines
    {
        let style = match mark {
            Mark::Removed if in_colour => AnsiColor::Red.on_default(),
            Mark::Added if in_colour => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        text += &format!("{style}{} {number:>digits$}  {code}{style:#}", mark.sign());
        for (index, remark) in remarks.iter().enumerate() {
            let gap = if index == 0 {
                padding(code, width)
            } else {
                format!("\n{}", " ".repeat(digits + 4 + width))
            };
            text += &format!("{gap}    // {}", quoted(remark));
        }
        text.push('\n');
    }
    text
}

fn quoted(prose: &str) -> String {
    map_prose(prose, str::to_owned, |code| format!("`{code}`"))
}

fn widest<'a>(entries: impl Iterator<Item = &'a str>) -> usize {
    entries
        .map(UnicodeWidthStr::width)
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0)
}

fn padding(entry: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(entry.width()))
}
