//! A report as CommonMark, with GitHub's tables. Markdown cannot hold a picture, so it has none.

use super::{Cell, Document, Part, Table, commas, map_prose, text};

pub(crate) fn write(document: &Document) -> String {
    let parts = document.parts.iter().filter_map(|part| {
        Some(match part {
            Part::Heading(level, title) => format!("{} {}\n", "#".repeat(level + 1), prose(title)),
            Part::Paragraph(text) => prose(text) + "\n",
            Part::Listing(text) => fenced("text", text),
            Part::Table(content) => table(content),
            Part::Code(lines) => fenced("diff", &text::code(lines, false)),
            Part::Picture(_) => return None,
        })
    });
    [format!("# {}\n", document.title)]
        .into_iter()
        .chain(parts)
        .collect::<Vec<_>>()
        .join("\n")
}

fn table(table: &Table) -> String {
    // A bar ends a cell even inside code, unless it is escaped.
    let row = |entries: Vec<String>| {
        entries
            .iter()
            .map(|entry| format!("| {} ", entry.replace('|', "\\|")))
            .collect::<String>()
            + "|\n"
    };
    let rule = |column| {
        if table.is_numeric(column) {
            "--:"
        } else {
            "---"
        }
        .to_owned()
    };
    let head = [
        table.titles.clone(),
        (0..table.titles.len()).map(rule).collect(),
    ];
    head.into_iter()
        .chain(
            table
                .rows
                .iter()
                .map(|cells| cells.iter().map(entry).collect()),
        )
        .map(row)
        .collect()
}

fn entry(cell: &Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) => number.to_string(),
        Cell::Code(text) => code(text),
        Cell::Prose(text) => prose(text),
        Cell::Set(members) => code(&format!("{{{}}}", commas(members))),
    }
}

fn prose(text: &str) -> String {
    let escape = |c: char| {
        "\\`*_[]<>&#~$"
            .contains(c)
            .then_some('\\')
            .into_iter()
            .chain([c])
    };
    map_prose(text, |words| words.chars().flat_map(escape).collect(), code)
}

fn code(text: &str) -> String {
    let fence = fence_for(text, 1);
    // A reader takes one space off each end.
    let space = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with('`') {
        " "
    } else {
        ""
    };
    format!("{fence}{space}{text}{space}{fence}")
}

fn fenced(language: &str, lines: &str) -> String {
    let fence = fence_for(lines, 3);
    format!("{fence}{language}\n{lines}{fence}\n")
}

/// More backquotes in a row than the text has.
fn fence_for(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .fold(least, usize::max),
    )
}
