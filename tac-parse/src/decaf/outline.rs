//! Gathers the statements of a listing into its functions and its tables.

use rustc_hash::FxHashMap;
use tac_ir::is_temporary;

use super::syntax::{self, Command};
use crate::course::{self, Splitter, is_name, span};
use crate::diagnostics::{Diagnostics, Mistake};
use crate::layout::is_ruler;
use crate::source::Source;

/// A statement, and where it stands.
pub(super) struct Item<'a> {
    pub line: u32,
    pub place: &'a str,
    pub command: Command<'a>,
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    /// The line of its label.
    pub line: u32,
    /// Its `BeginFunc`, as it is written.
    pub begin: &'a str,
    pub formals: Option<Vec<&'a str>>,
    pub items: Vec<Item<'a>>,
}

pub(super) struct VTable<'a> {
    pub name: &'a str,
    pub methods: Vec<&'a str>,
}

/// What a name stands for in every function that has no variable of that name.
#[derive(Clone, Copy)]
pub(super) enum Known {
    /// With the number of its formals, if it lists them.
    Function(Option<usize>),
    Table,
    /// Some function mentions a variable of this name.
    Variable,
}

pub(super) type KnownNames<'a> = FxHashMap<&'a str, Known>;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub functions: Vec<Function<'a>>,
    pub tables: Vec<VTable<'a>>,
    inside: Inside<'a>,
    /// Whether it assigns a temporary that starts with `_`, as no name in a Decaf source does.
    marks_temporaries: bool,
}

/// What the next statement belongs to.
#[derive(Clone, Copy, Default)]
enum Inside<'a> {
    #[default]
    Nothing,
    /// A label outside any function, with its line. It names a function if `BeginFunc` follows.
    Label(&'a str, u32),
    Function,
    Table,
}

impl<'a> Outline<'a> {
    pub(super) fn read(source: &'a Source, diagnostics: &mut Diagnostics) -> Self {
        let mut outline = Self::default();
        let mut splitter = Splitter::default();
        for (number, line) in source.lines() {
            if diagnostics.is_full() {
                return outline;
            }
            let words = splitter.words(line);
            let is_at_top = outline.functions.is_empty() && outline.tables.is_empty();
            match outline.add_line(number, line, &words) {
                Ok(()) => {}
                Err(_) if is_ruler(line) => {}
                Err(_) if is_at_top && course::is_title(line) && !super::begins_function(line) => {
                    course::skip_title(line, diagnostics)
                }
                Err(mistake) => mistake.report(diagnostics),
            }
        }
        if let Some(start) = splitter.open_comment() {
            diagnostics.error(start, "this comment has no `*/`");
        }
        if let (Inside::Function, Some(last)) = (outline.inside, outline.functions.last()) {
            unfinished(last).report(diagnostics);
        }
        outline
    }

    fn add_line(
        &mut self,
        number: u32,
        line: &'a str,
        words: &[&'a str],
    ) -> Result<(), Mistake<'a>> {
        // A semicolon that ends nothing starts a comment.
        if words.first() == Some(&";") && !matches!(self.inside, Inside::Table) {
            return Ok(());
        }
        for statement in words.split_inclusive(|&word| word == ";") {
            let (mut words, is_ended) = match statement {
                [words @ .., ";"] => (words, true),
                words => (words, false),
            };
            while let [label, ":", rest @ ..] = words {
                self.add(number, label, Command::Label(label))?;
                words = rest;
            }
            if !words.is_empty() && !self.add_to_table(words, span(line, words))? {
                let place = span(line, words);
                self.add(number, place, syntax::command(words, place)?)?;
            }
            if is_ended && matches!(self.inside, Inside::Table) {
                self.inside = Inside::Nothing;
            }
        }
        Ok(())
    }

    /// Takes the words if they start a table or go on with one, and says whether they did.
    fn add_to_table(&mut self, words: &[&'a str], place: &'a str) -> Result<bool, Mistake<'a>> {
        let listed = match (words, self.inside) {
            (_, Inside::Function) => return Ok(false),
            ([keyword, name, "=", listed @ ..], _) if keyword.eq_ignore_ascii_case("VTable") => {
                self.inside = Inside::Table;
                self.tables.push(VTable {
                    name,
                    methods: Vec::new(),
                });
                listed
            }
            (_, Inside::Table) => words,
            _ => return Ok(false),
        };
        match (syntax::names(listed), self.tables.last_mut()) {
            (Some(methods), Some(table)) if is_name(table.name) => table.methods.extend(methods),
            _ => return Err(syntax::misshapen("VTable", place)),
        }
        Ok(true)
    }

    fn add(&mut self, line: u32, place: &'a str, command: Command<'a>) -> Result<(), Mistake<'a>> {
        if let Some(dest) = command.dest() {
            self.marks_temporaries |= dest.starts_with('_') && is_temporary(dest);
        }
        match (command, self.inside, self.functions.last_mut()) {
            (Command::EndFunc, Inside::Function, _) => self.inside = Inside::Nothing,
            (Command::BeginFunc(_), Inside::Function, Some(open)) => return Err(unfinished(open)),
            (command, Inside::Function, Some(open)) => open.items.push(Item {
                line,
                place,
                command,
            }),
            (Command::Label(name), ..) => self.inside = Inside::Label(name, line),
            (Command::BeginFunc(formals), Inside::Label(name, line), _) => {
                self.inside = Inside::Function;
                self.functions.push(Function {
                    name,
                    line,
                    begin: place,
                    formals,
                    items: Vec::new(),
                });
            }
            (Command::BeginFunc(_), ..) => {
                let message = "a label has to name the function, as in `main:` above `BeginFunc`";
                return Err(Mistake::new(place, message));
            }
            _ => {
                return Err(Mistake::new(place, "this is outside any function")
                    .help("a function runs from a label and `BeginFunc` to `EndFunc`"));
            }
        }
        Ok(())
    }

    /// Whether the compiler made a name up. Beside `_tmp0`, a name such as `t1` is the programmer's.
    pub(super) fn is_temporary(&self, name: &str) -> bool {
        is_temporary(name) && (name.starts_with('_') || !self.marks_temporaries)
    }

    /// Every name that the listing uses, labels apart. Reports what is defined twice, and methods that are not there.
    pub(super) fn known_names(&self, diagnostics: &mut Diagnostics) -> KnownNames<'a> {
        let mut known = KnownNames::default();
        let mut define = |name: &'a str, meaning| {
            if known.insert(name, meaning).is_some() {
                diagnostics.error(name, format!("`{name}` is defined twice"));
            }
        };
        for function in &self.functions {
            let arity = function.formals.as_ref().map(Vec::len);
            define(function.name, Known::Function(arity));
        }
        for table in &self.tables {
            define(table.name, Known::Table);
        }
        for &method in self.tables.iter().flat_map(|table| &table.methods) {
            if !matches!(known.get(method), Some(Known::Function(_))) && !diagnostics.is_full() {
                diagnostics
                    .error(method, format!("the method `{method}` is not defined"))
                    .suggest(method, self.functions.iter().map(|each| each.name));
            }
        }
        for item in self.functions.iter().flat_map(|each| &each.items) {
            for name in item.command.reads().chain(item.command.dest()) {
                known.entry(name).or_insert(Known::Variable);
            }
        }
        known
    }
}

fn unfinished<'a>(function: &Function<'a>) -> Mistake<'a> {
    Mistake::new(
        function.begin,
        format!("`{}` has no `EndFunc`", function.name),
    )
}
