//! A report as one page that needs no other file, no script and no network.

use html_escape::encode_text;

use super::graphviz::Graphviz;
use super::{Cell, Document, Line, Mark, Part, Table, map_prose};

pub(crate) fn write(document: &Document) -> String {
    let (title, style) = (document.title, include_str!("page.css"));
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
    );
    let mut graphviz = Graphviz::default();
    for part in &document.parts {
        page += &match part {
            Part::Heading(level, title) => format!("<h{0}>{1}</h{0}>\n", level + 1, prose(title)),
            Part::Paragraph(text) => format!("<p>{}</p>\n", prose(text)),
            Part::Listing(text) => format!("<pre>\n{}</pre>\n", encode_text(text)),
            Part::Table(content) => table(content),
            Part::Code(lines) => code(lines),
            Part::Picture(picture) => match (graphviz.svg(&picture.dot), prose(&picture.caption)) {
                (Ok(svg), caption) => {
                    format!("<figure>\n{svg}<figcaption>{caption}</figcaption>\n</figure>\n")
                }
                (Err(why), caption) => format!(
                    "<p class=\"missing\">{caption} is not shown: {}.</p>\n",
                    prose(&why)
                ),
            },
        };
    }
    page + "</body>\n</html>\n"
}

fn table(table: &Table) -> String {
    let class = |column| {
        if table.is_numeric(column) {
            " class=\"number\""
        } else {
            ""
        }
    };
    let classes: Vec<_> = (0..table.titles.len()).map(class).collect();
    let mut html = String::from("<div class=\"table\"><table>\n<thead><tr>");
    html.extend(
        table
            .titles
            .iter()
            .zip(&classes)
            .map(|(title, class)| format!("<th{class}>{}</th>", prose(title))),
    );
    html += "</tr></thead>\n<tbody>\n";
    for row in &table.rows {
        html += if matches!(row[0], Cell::Empty) {
            "<tr class=\"continued\">"
        } else {
            "<tr>"
        };
        html.extend(
            row.iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<td{class}>{}</td>", entry(cell))),
        );
        html += "</tr>\n";
    }
    html + "</tbody>\n</table></div>\n"
}

fn entry(cell: &Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) => number.to_string(),
        Cell::Code(text) => inline_code(text),
        Cell::Prose(text) => prose(text),
        Cell::Set(members) => {
            // A line may end between members, but not inside `a + b`.
            let whole = |member: &String| match member.contains(' ') {
                true => format!("<span>{}</span>", encode_text(member)),
                false => encode_text(member).into_owned(),
            };
            format!(
                "<code>{{{}}}</code>",
                super::commas(members.iter().map(whole))
            )
        }
    }
}

fn code(lines: &[Line]) -> String {
    let mut html = String::from("<table class=\"code\">\n");
    for Line {
        mark,
        number,
        code,
        remarks,
    } in lines
    {
        let (class, sign) = match mark {
            Mark::Kept => ("", ""),
            Mark::Removed => (" class=\"removed\"", "−"),
            Mark::Added => (" class=\"added\"", "+"),
        };
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let remarks = remarks
            .iter()
            .map(|remark| prose(remark))
            .collect::<Vec<_>>()
            .join("<br>");
        html += &format!(
            "<tr{class}><td>{sign}</td><td>{number}</td><td>{}</td><td>{remarks}</td></tr>\n",
            inline_code(code)
        );
    }
    html + "</table>\n"
}

fn prose(text: &str) -> String {
    map_prose(text, |words| encode_text(words).into_owned(), inline_code)
}

fn inline_code(text: &str) -> String {
    format!("<code>{}</code>", encode_text(text))
}
