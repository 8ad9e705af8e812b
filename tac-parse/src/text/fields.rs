//! Splits a line of quadruples or triples into its margin, its operator and its operands.

use pest::Parser;

use crate::layout::column;
use crate::syntax::DEPTH_LIMIT;

#[derive(pest_derive::Parser)]
#[grammar = "text/rows.pest"]
struct Grammar;

/// What stands in a field that is not used.
pub(crate) fn is_blank(field: &str) -> bool {
    field.bytes().all(|byte| b"_-".contains(&byte))
        || ["null", "none", "nil", "(null)", "/"]
            .iter()
            .any(|blank| field.eq_ignore_ascii_case(blank))
}

#[derive(Default)]
pub(super) struct Row<'a> {
    pub number: Option<&'a str>,
    pub label: Option<&'a str>,
    /// The operator, and then the operands.
    pub fields: Vec<&'a str>,
    /// Whether only spaces separate the fields, so that a blank one may not show.
    pub is_spaced: bool,
}

impl<'a> Row<'a> {
    pub(super) fn split(line: &'a str) -> Option<Self> {
        if nests_too_deep(line) {
            return None;
        }
        let mut row = Self::default();
        for part in Grammar::parse(Rule::row, line).ok()?.next()?.into_inner() {
            match part.as_rule() {
                Rule::number => row.number = Some(part.as_str()),
                Rule::label => row.label = Some(part.as_str()),
                Rule::EOI => {}
                rule => {
                    row.is_spaced = rule == Rule::spaced;
                    row.fields = part
                        .into_inner()
                        .map(|field| field.as_str().trim())
                        .collect();
                }
            }
        }
        if row.number.is_none() && row.fields.len() > 1 && number(row.fields[0]).is_some() {
            row.number = Some(row.fields.remove(0));
        }
        Some(row)
    }

    /// The operands that are not blank.
    pub(super) fn operands(&self) -> Vec<&'a str> {
        self.fields[1..]
            .iter()
            .copied()
            .filter(|field| !is_blank(field))
            .collect()
    }
}

/// The grammar recurses on brackets, so their depth is bounded first.
fn nests_too_deep(line: &str) -> bool {
    let mut depth: usize = 0;
    for byte in line.bytes() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEPTH_LIMIT {
            return true;
        }
    }
    false
}

/// The number in `7`, `(7)` or `7:`.
pub(super) fn number(field: &str) -> Option<u32> {
    let digits = field
        .trim_start_matches(['(', '['])
        .trim_end_matches([')', ']', ':', '.'])
        .trim();
    digits
        .parse()
        .ok()
        .filter(|&number| number <= i32::MAX as u32 && !digits.starts_with('+'))
}

/// The row that `(7)` stands for in a triple.
pub(super) fn reference(field: &str) -> Option<u32> {
    if !field.starts_with(['(', '[']) {
        return None;
    }
    number(field)
}

/// The columns of a table, in the order in which a row without a header has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Number,
    Operator,
    Operand,
    SecondOperand,
    Result,
    Target,
}

const TITLES: &[(Column, &str)] = &[
    (
        Column::Operator,
        "op operator opcode operation oper opr instruction",
    ),
    (
        Column::Operand,
        "arg op argument operand src source opnd left right",
    ),
    (Column::Result, "result res dest dst destination"),
    (Column::Target, "label target"),
];

/// A table's header: each column, and where it starts on the line.
pub(super) struct Columns(Vec<(Column, u16)>);

impl Columns {
    pub(super) fn of_header(line: &str) -> Option<Self> {
        let words = line
            .split(|c: char| !c.is_alphanumeric() && c != '#')
            .filter(|word| !word.is_empty());
        let mut columns: Vec<(Column, u16)> = Vec::new();
        let mut words = words.take(32).peekable();
        // A row may have operands that spell the titles, but it shows itself by its number.
        if words.peek().is_some_and(|word| number(word).is_some()) {
            return None;
        }
        while let Some(word) = words.next() {
            let number = words.next_if(|next| next.parse::<u32>().is_ok());
            let is_second =
                number == Some("2") || word.ends_with('2') || word.eq_ignore_ascii_case("right");
            let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
            let has_title = |titles: &str| {
                titles
                    .split(' ')
                    .any(|title| title.eq_ignore_ascii_case(stem))
            };
            // `op` is the operator, and `op1` an operand.
            let known = TITLES
                .iter()
                .skip(usize::from(stem != word))
                .find(|(_, titles)| has_title(titles));
            match known {
                Some((Column::Operand, _)) if is_second => {
                    columns.push((Column::SecondOperand, column(line, word)))
                }
                Some(&(kind, _)) => columns.push((kind, column(line, word))),
                None if columns.is_empty() => columns.push((Column::Number, column(line, word))),
                None => {}
            }
        }
        let count = |kind| columns.iter().filter(|column| column.0 == kind).count();
        let operands = count(Column::Operand) + count(Column::SecondOperand);
        let has_code = line.contains(['=', '+', '*', '"']);
        if count(Column::Operator) != 1 || operands != 2 || has_code {
            return None;
        }
        Some(Self(columns))
    }

    pub(super) fn has_result(&self) -> bool {
        self.0.iter().any(|column| column.0 == Column::Result)
    }

    /// Puts a row's fields in the usual order.
    pub(super) fn arrange(&self, line: &str, row: &mut Row) {
        let columns = &self.0[usize::from(self.0[0].0 == Column::Number)..];
        if columns.is_sorted_by_key(|column| column.0) {
            return;
        }
        let by_position = row.is_spaced && row.fields.len() != columns.len();
        let under = |index: usize, field: &str| {
            let found = if by_position {
                columns
                    .iter()
                    .min_by_key(|(_, start)| start.abs_diff(column(line, field)))
            } else {
                columns.get(index)
            };
            found.map(|&(kind, _)| kind)
        };
        let mut placed: Vec<_> = row
            .fields
            .iter()
            .enumerate()
            .map(|(index, &field)| (under(index, field), field))
            .collect();
        placed.sort_by_key(|&(kind, _)| kind.unwrap_or(Column::Target));
        row.fields = placed.into_iter().map(|(_, field)| field).collect();
    }
}
