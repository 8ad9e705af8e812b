//! The TAC of the Decaf compiler project.
//!
//! `syntax` reads a statement, and `outline` gathers the statements into functions and tables. `lower` makes a
//! procedure of each function, with `stack` for what `PushParam` has pushed and `library` for the built-in functions.
//! The listing declares nothing, so `formals` and `scopes` then find out whose each name is, and `doubts` refuses
//! what they could only guess. The sizes of the `frames` help.

mod doubts;
mod formals;
mod frames;
mod library;
mod lower;
mod outline;
mod scopes;
mod stack;
mod strings;
mod syntax;

use tac_ir::{Dialect, Notation, Program, Series, Table, is_temporary};

use crate::course::{self, OPENING_LINES};
use crate::diagnostics::Diagnostics;
use crate::settings::Settings;
use crate::source::Source;
use library::BuiltIn;
use outline::Outline;
use syntax::{Callee, Command, Value};

/// The bytes in a word: one parameter, one field or one method of a table.
const WORD: u8 = 4;

/// Whether a text is a Decaf program. Many listings only borrow `BeginFunc`, `PushParam` or `_PrintInt`, or show a
/// fragment. Those are left to the general reader, so it takes more than these words.
pub(crate) fn recognises(source: &Source, _: &Settings) -> bool {
    let mut opening = source.lines().take(OPENING_LINES);
    if !opening.any(|(_, line)| begins_function(line)) {
        return false;
    }
    let mut misfits = Diagnostics::new(source);
    let outline = Outline::read(source, &mut misfits);
    let lists_formals = outline.functions.iter().any(|each| each.formals.is_some());
    if lists_formals || !outline.tables.is_empty() {
        return true;
    }
    let has_main = outline.functions.iter().any(|each| each.name == "main");
    has_main && !misfits.has_errors() && needs_library(&outline)
}

fn begins_function(line: &str) -> bool {
    let is_keyword = |word: &str| word.eq_ignore_ascii_case("BeginFunc");
    let words = line.split(|c: char| !c.is_ascii_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .take(4)
        .any(is_keyword)
}

/// Whether it prints, and has strings or objects.
fn needs_library(outline: &Outline) -> bool {
    let mut prints = false;
    let mut has_more_than_integers = false;
    for item in outline.functions.iter().flat_map(|each| &each.items) {
        let Command::Compute(_, Value::Call(Callee::Label(name))) = item.command else {
            continue;
        };
        if let Some(built_in) = BuiltIn::named(name) {
            use BuiltIn::*;
            prints |= matches!(built_in, PrintInt | PrintString | PrintBool);
            has_more_than_integers |= !matches!(built_in, PrintInt | ReadInteger | Halt);
        }
    }
    prints && has_more_than_integers
}

pub(crate) fn read(source: &Source, settings: &Settings, diagnostics: &mut Diagnostics) -> Program {
    let mut program = course::program(Dialect::Decaf, Notation::Decaf);
    let outline = Outline::read(source, diagnostics);
    if outline.functions.is_empty() && !diagnostics.has_errors() {
        diagnostics
            .error("", "there is no function in this file")
            .help("a function starts with a label and `BeginFunc`; `--from tac` reads a fragment");
    }
    if diagnostics.has_errors() {
        return program;
    }
    let known = outline.known_names(diagnostics);
    for table in &outline.tables {
        program.header.tables.push(Table {
            name: table.name.into(),
            step: WORD,
            procs: table.methods.iter().map(|&name| name.into()).collect(),
        });
    }
    // A new temporary has a name that no function uses, since any of those may turn out to be a global.
    let temporaries = Series::after(
        known.keys().copied().filter(|name| is_temporary(name)),
        "_tmp",
    );
    for function in &outline.functions {
        let proc = lower::function(function, &known, temporaries.clone(), diagnostics);
        program.procs.push(proc);
    }
    if !diagnostics.has_errors() {
        formals::infer(&mut program, &outline, settings, diagnostics);
    }
    if !diagnostics.has_errors() {
        let only_read = scopes::only_read(&program);
        scopes::make_global(&mut program, only_read);
        doubts::refuse_doubtful_formals(&program, &outline, diagnostics);
        let without_room = frames::names_without_room(&program, &outline);
        scopes::make_global(&mut program, without_room);
        scopes::warn_of_doubtful_names(&program, source, diagnostics);
    }
    program
}
