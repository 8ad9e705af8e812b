//! The IR of Nanjing University's compiler course.
//!
//! `syntax` reads a line, and `lower` makes the statements of a function from its lines.

mod lower;
mod syntax;

use rustc_hash::FxHashMap;
use syntax::{Command, Line};
use tac_ir::{Dialect, Notation, Program};

use crate::{Diagnostics, Settings, Source};

/// Whether `FUNCTION f :` comes first, after at most a short title. Other listings start with `function f:` too, so in
/// small letters the lines that follow have to fit as well.
pub(crate) fn recognises(source: &Source, _: &Settings) -> bool {
    let lines = source
        .lines()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty())
        .take(200);
    let mut read = lines
        .map(|line| (line, syntax::line(line)))
        .filter(|(_, read)| !matches!(read, Ok(None)));
    let header = read
        .by_ref()
        .take(6)
        .find(|(line, read)| line.contains('=') && !crate::text::is_ruler(line) || is_header(read));
    header.is_some_and(|(line, header)| {
        is_header(&header)
            && (line.starts_with("FUNCTION") || read.take(20).all(|(_, read)| read.is_ok()))
    })
}

fn is_header(read: &Result<Option<Line>, syntax::Mistake>) -> bool {
    matches!(
        read,
        Ok(Some(Line {
            command: Command::Function(_),
            ..
        }))
    )
}

pub(crate) fn read(source: &Source, _: &Settings, diagnostics: &mut Diagnostics) -> Program {
    let mut functions: Vec<(&str, u32, Vec<_>)> = Vec::new();
    for (number, text) in source.lines() {
        match (syntax::line(text), functions.last_mut()) {
            _ if diagnostics.is_full() => break,
            (Ok(None), _) => {}
            (
                Ok(Some(Line {
                    command: Command::Function(name),
                    ..
                })),
                _,
            ) => functions.push((name, number, Vec::new())),
            (Ok(Some(line)), Some((.., lines))) => lines.push((number, line)),
            (Ok(Some(line)), None) => {
                diagnostics
                    .error(line.place, "this is outside any function")
                    .help("start with `FUNCTION main :`");
            }
            (Err(_), _) if crate::text::is_ruler(text) => {}
            (Err(_), None) if !text.contains('=') && !text.trim_start().starts_with("FUNCTION") => {
                diagnostics.warning(text.trim(), "skipped this line as a title");
            }
            (Err(mistake), _) => mistake.report(diagnostics),
        }
    }
    let mut program = Program::default();
    (program.header.dialect, program.header.notation) = (Dialect::Nju, Notation::Nju);
    if functions.is_empty() && !diagnostics.has_errors() {
        diagnostics.error("", "there is no `FUNCTION` in this file");
    }
    if !diagnostics.has_errors() {
        let is_param = |(_, line): &&(u32, Line)| matches!(line.command, Command::Param(_));
        let arities: FxHashMap<_, _> = functions
            .iter()
            .map(|(name, _, lines)| (*name, lines.iter().filter(is_param).count()))
            .collect();
        program.procs.extend(
            functions.iter().map(|(name, line, lines)| {
                lower::function(name, *line, lines, &arities, diagnostics)
            }),
        );
    }
    program
}
