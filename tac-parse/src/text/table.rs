//! What holds for a whole table of quadruples or triples: which of the two it is, its columns and its labels.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_ir::{Notation, Op};

use super::fields::{self, Row};
use super::words::is_name;
use crate::layout::ballot;
use crate::lexicon::Spellings;
use crate::patterns::lexemes::{is_word, lexemes};
use crate::settings::Settings;
use crate::source::Source;
use crate::spellings::{Class, Meaning};
use crate::syntax::Expr;

/// Whether a text is in quadruples, in triples, or in neither.
pub(crate) fn recognise(source: &Source, settings: &Settings) -> Option<Notation> {
    let spellings = Spellings::shared(&settings.aliases);
    // The evidence for triples, less that for quadruples.
    let mut for_triples = 0;
    let is_table = ballot(source, |line| {
        let Some((row, meaning)) = split(line, &spellings) else {
            return false;
        };
        let operands = row.operands();
        let refers = operands
            .iter()
            .any(|operand| fields::reference(operand).is_some());
        let computes = computes(meaning.0);
        for_triples += match operands.len() {
            3 if computes && !refers => -10,
            _ if row.fields.len() > 3 && !row.is_spaced && !refers => -1,
            _ if computes && refers => 10,
            2 if computes && meaning.0 != Class::Minus => 1,
            _ if row.fields.len() == 3 && row.is_enclosed => 1,
            _ if refers && assigns(meaning.0) => 1,
            _ => 0,
        };
        let gives_value = computes || assigns(meaning.0);
        let has_four_fields = !row.is_spaced && row.fields.len() > 3;
        has_four_fields
            || (row.is_enclosed && meaning.0 != Class::Name)
            || (gives_value && operands.len() > 1)
    });
    if !is_table {
        return None;
    }
    Some(if for_triples > 0 {
        Notation::Triples
    } else {
        Notation::Quads
    })
}

/// Whether one of the first lines has another row's number for an operand, and cannot be an instruction.
pub(super) fn refers_to_rows(source: &Source, spellings: &Spellings) -> bool {
    for (_, line) in source.lines().take(24) {
        let Some((row, (class, _))) = split(line, spellings) else {
            continue;
        };
        let gives_value = computes(class) || assigns(class);
        let is_no_instruction =
            row.is_spaced || row.fields[0].starts_with(['+', '-', '*', '/', '=', ':']);
        let refers = row
            .operands()
            .into_iter()
            .any(|operand| fields::reference(operand).is_some());
        if gives_value && is_no_instruction && refers {
            return true;
        }
    }
    false
}

fn computes(class: Class) -> bool {
    matches!(
        class,
        Class::Plus | Class::Star | Class::Sign | Class::Infix | Class::Minus
    )
}

pub(super) fn assigns(class: Class) -> bool {
    matches!(
        class,
        Class::Equals | Class::Becomes | Class::Arrow | Class::Copy
    )
}

/// A line as a row, unless it is a statement. An operator that is not known has the class of a name.
pub(super) fn split<'a>(line: &'a str, spellings: &Spellings) -> Option<(Row<'a>, Meaning)> {
    // Most lines of most listings are plain assignments, and the grammar of rows is slow.
    let mut chunks = line.split_ascii_whitespace();
    let is_assignment = chunks.next().is_some_and(is_name)
        && chunks.next() == Some("=")
        && !line.contains([',', '|']);
    if is_assignment || line.trim_start().starts_with(['#', ';']) {
        return None;
    }
    let row = Row::split(line)?;
    let operator = row.fields[0];
    let meaning = spellings.operator(operator);
    let is_statement = |field: &&str| match spellings.get(field) {
        Some((Class::Goto | Class::Then, _)) => true,
        known => known.is_some_and(|(class, _)| !class.is_word()) && !fields::is_blank(field),
    };
    let fits = if row.is_spaced {
        // Only a triple's number makes a row of `put x`.
        let is_keyword = matches!(meaning, Some((Class::Command | Class::Operation, _)));
        meaning.is_some()
            && !row.fields[1..].iter().any(is_statement)
            && (!is_keyword || row.number.is_some())
    } else {
        meaning.is_some() || !operator.contains([' ', '\t', '(', '='])
    };
    fits.then_some((row, meaning.unwrap_or((Class::Name, Op::Nop))))
}

/// Whether a line that is no statement is a row with a known operator.
pub(super) fn is_row(line: &str, spellings: &Spellings, may_be_spaced: bool) -> bool {
    let Some((row, (class, _))) = split(line, spellings) else {
        return false;
    };
    let count = row.operands().len();
    let is_plain = |field: &&str| {
        !field.contains([' ', '\t']) || field.starts_with(['"', '(']) || field.ends_with(']')
    };
    if class == Class::Name {
        // A row may be a label alone.
        return count == 0 && !row.is_spaced && is_plain(&row.fields[0]);
    }
    if !row.is_spaced || !may_be_spaced {
        return !row.is_spaced;
    }
    let takes_fields = matches!(
        class,
        Class::Load | Class::Store | Class::JumpIf | Class::JumpZero | Class::Goto
    );
    let is_operator = computes(class)
        || assigns(class)
        || !class.is_word()
        || matches!(class, Class::Prefix | Class::MinusWord);
    let is_operand = |field: &&str| {
        lexemes(field).any(|lexeme| is_word(lexeme) || lexeme.starts_with('"'))
            && !field.contains('=')
    };
    let has_blanks = count + 1 < row.fields.len();
    (is_operator || takes_fields || has_blanks)
        && (1..=3).contains(&count)
        && row.operands().iter().all(is_operand)
}

/// What the reader knows about a table.
#[derive(Default)]
pub(super) struct Table<'a> {
    pub is_triples: bool,
    /// The labels, the names that are subscripted, and the triples that are referred to.
    pub labels: FxHashSet<&'a str>,
    pub arrays: FxHashSet<&'a str>,
    pub referred: FxHashSet<u32>,
    /// The last fields of the rows that give a value, and of those among them that compute an array's address.
    pub results: FxHashSet<&'a str>,
    pub addresses: FxHashSet<&'a str>,
    /// The operands of all rows but the calls.
    pub operands: FxHashSet<&'a str>,
    /// The procedures that rows open.
    pub procedures: FxHashSet<&'a str>,
    /// The words for types that the rows compute with, so that they are variables.
    pub variables: FxHashSet<&'a str>,
    /// Whether some row passes an argument.
    pub has_params: bool,
    /// Whether the rows have the textbook's look, with signs, brackets or blanks. Then the result is likely to be last.
    pub is_like_textbook: bool,
    /// How many rows there have been, which numbers those that have no number.
    pub count: u32,
    /// The triples that stand for a cell, which a later one assigns.
    pub cells: FxHashMap<u32, Expr>,
    /// Where `par x, RET` has asked for the result of the next call.
    pub result: Option<Expr>,
}

impl<'a> Table<'a> {
    pub(super) fn survey(source: &'a Source, spellings: &Spellings, notation: Notation) -> Self {
        let mut table = Self {
            is_triples: notation == Notation::Triples,
            ..Self::default()
        };
        for (_, line) in source.lines() {
            table.labels.extend(line.trim().strip_suffix(':'));
            let Some((row, (class, _))) = split(line, spellings) else {
                continue;
            };
            let operands = row.operands();
            let own_row = if class == Class::Label {
                operands.first().copied()
            } else {
                row.fields[0].strip_suffix(':')
            };
            table.labels.extend(row.label.into_iter().chain(own_row));
            if matches!(class, Class::Proc | Class::BeginProc) {
                table.procedures.extend(&operands);
            }
            if class != Class::Call {
                table.operands.extend(&operands);
            }
            if computes(class) || assigns(class) {
                let is_type = |word: &&str| {
                    spellings
                        .get(word)
                        .is_some_and(|(class, _)| class.is_type())
                };
                table
                    .variables
                    .extend(operands.iter().copied().filter(is_type));
            }
            table.has_params |= matches!(class, Class::Param | Class::Arg);
            let has_blank = operands.len() + 1 < row.fields.len();
            table.is_like_textbook |=
                row.is_enclosed || !class.is_word() || (has_blank && assigns(class));
            if class == Class::Load {
                table.arrays.extend(operands.first());
            }
            if !matches!(
                class,
                Class::Store | Class::Param | Class::Print | Class::Return | Class::Command
            ) {
                table.results.extend(operands.last());
            }
            // `(&, a, _, t1)`, or `(-, a, 84, t1)` for an array that does not start at 0.
            match (class, &operands[..]) {
                (Class::Ampersand | Class::Address, &[_, address]) => {
                    table.addresses.extend([address])
                }
                (Class::Minus, &[array, offset, address])
                    if !table.results.contains(array) && fields::number(offset).is_some() =>
                {
                    table.addresses.extend([address]);
                }
                _ => {}
            }
            table.referred.extend(
                operands
                    .iter()
                    .filter_map(|operand| fields::reference(operand)),
            );
        }

        table
    }
}
