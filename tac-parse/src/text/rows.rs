//! Quadruples and triples. A row becomes the item that the statement would, and any other line is read as a statement.
//!
//! ```text
//! (*, b, c, t1)      (0) * b c
//! (+, a, t1, x)      (1) + a (0)
//!                    (2) = x (1)
//! ```

use rustc_hash::FxHashSet;
use tac_ir::{Notation, Op};

use super::fields::{self, Columns, Row};
use super::{Mistake, Reader, ballot, is_name};
use crate::spellings::{Class, Meaning, Spellings};
use crate::syntax::{Bracket, Expr, Header, Node, Target, What};
use crate::{Settings, Source};

/// Whether a text is in quadruples, in triples, or in neither.
pub(crate) fn recognise(source: &Source, settings: &Settings) -> Option<Notation> {
    let (spellings, mut for_triples) = (Spellings::new(&settings.aliases), 0);
    let is_table = ballot(source, |line| {
        if let Some(columns) = Columns::of_header(line) {
            for_triples += if columns.has_result() { -100 } else { 100 };
            return true;
        }
        let Some((row, meaning)) = split(line, &spellings, None) else {
            return false;
        };
        let operands = row.operands();
        let refers = operands
            .iter()
            .any(|operand| fields::reference(operand).is_some());
        let computes = computes(meaning.0);
        for_triples += match operands.len() {
            3 if computes => -1,
            _ if computes && refers => 10,
            2 if computes && meaning.0 != Class::Minus => 1,
            _ => i32::from(row.fields.len() == 3 && !row.is_spaced || refers && assigns(meaning.0)),
        };
        (computes || assigns(meaning.0)) && operands.len() > 1
            || !row.is_spaced && row.fields.len() > 3
    });
    is_table.then_some(if for_triples > 0 {
        Notation::Triples
    } else {
        Notation::Quads
    })
}

/// Whether one of the first lines has another row's number for an operand, and cannot be an instruction.
pub(super) fn refers_to_rows(source: &Source, spellings: &Spellings) -> bool {
    source
        .lines()
        .take(24)
        .filter_map(|(_, line)| split(line, spellings, None))
        .any(|(row, (class, _))| {
            (computes(class) || assigns(class))
                && (row.is_spaced || row.fields[0].starts_with(['+', '-', '*', '/', '=', ':']))
                && row
                    .operands()
                    .iter()
                    .any(|operand| fields::reference(operand).is_some())
        })
}

fn computes(class: Class) -> bool {
    matches!(
        class,
        Class::Plus | Class::Star | Class::Sign | Class::Infix | Class::Minus
    )
}

fn assigns(class: Class) -> bool {
    matches!(
        class,
        Class::Equals | Class::Becomes | Class::Arrow | Class::Copy
    )
}

/// A line as a row, unless it is a statement. An operator that is not known has the class of a name.
fn split<'a>(
    line: &'a str,
    spellings: &Spellings,
    columns: Option<&Columns>,
) -> Option<(Row<'a>, Meaning)> {
    let mut row = Row::split(line).filter(|_| !line.trim_start().starts_with(['#', ';']))?;
    columns
        .into_iter()
        .for_each(|columns| columns.arrange(line, &mut row));
    let operator = row.fields[0];
    let meaning = spellings.operator(operator);
    let is_statement = |field: &&str| match spellings.get(field) {
        Some((Class::Goto | Class::Then, _)) => true,
        known => known.is_some_and(|(class, _)| !class.is_word()) && !fields::is_blank(field),
    };
    let fits = match row.is_spaced {
        true => meaning.is_some() && !row.fields[1..].iter().any(is_statement),
        false => meaning.is_some() || !operator.contains([' ', '\t', '(', '=']),
    };
    fits.then_some((row, meaning.unwrap_or((Class::Name, Op::Nop))))
}

/// What the reader knows about a table.
#[derive(Default)]
pub(super) struct Table<'a> {
    is_triples: bool,
    columns: Option<Columns>,
    /// The labels, the names that are subscripted, and the triples that are referred to.
    labels: FxHashSet<&'a str>,
    arrays: FxHashSet<&'a str>,
    referred: FxHashSet<u32>,
    /// How many rows there have been, which numbers those that have no number.
    count: u32,
    /// The triples that stand for a cell, which a later one assigns.
    cells: rustc_hash::FxHashMap<u32, Expr>,
    /// Where `par x, RET` has asked for the result of the next call.
    result: Option<Expr>,
}

impl<'a> Table<'a> {
    pub(super) fn survey(source: &'a Source, spellings: &Spellings, notation: Notation) -> Self {
        let mut table = Self {
            is_triples: notation == Notation::Triples,
            ..Self::default()
        };
        for (row, (class, _)) in source
            .lines()
            .filter_map(|(_, line)| split(line, spellings, None))
        {
            let operands = row.operands();
            let own_row = if class == Class::Label {
                operands.first().copied()
            } else {
                row.fields[0].strip_suffix(':')
            };
            table.labels.extend(row.label.into_iter().chain(own_row));
            table
                .arrays
                .extend(operands.first().filter(|_| class == Class::Load));
            table.referred.extend(
                operands
                    .iter()
                    .filter_map(|operand| fields::reference(operand)),
            );
        }
        table.labels.extend(
            source
                .lines()
                .filter_map(|(_, line)| line.trim().strip_suffix(':')),
        );
        table
    }
}

impl<'a> Reader<'a, '_> {
    /// Reads a line if it is a row or a header, and says whether it was.
    pub(super) fn row(&mut self, line: &'a str) -> Result<bool, Mistake<'a>> {
        if self.table.count == 0
            && let Some(columns) = Columns::of_header(line)
        {
            self.table.columns = Some(columns);
            return Ok(true);
        }
        if line.chars().all(|c| c.is_whitespace() || ",|".contains(c)) {
            return Ok(true);
        }
        let Some((row, meaning)) = split(line, &self.lexer.spellings, self.table.columns.as_ref())
        else {
            return Ok(false);
        };
        let (before, place) = (self.listing.items.len(), line.trim());
        let number = row.number.map(|text| {
            fields::number(text).ok_or_else(|| Mistake::new(text, "this number is out of range"))
        });
        let number = number
            .transpose()?
            .or(self.table.is_triples.then_some(self.table.count));
        number
            .into_iter()
            .for_each(|number| self.push(What::Number(number), row.number.unwrap_or(place)));
        row.label
            .into_iter()
            .for_each(|label| self.push(What::Label(Target::Name(label)), label));
        let made = number.filter(|_| self.table.is_triples);
        match self.meaning(&row, meaning, made, place)? {
            true => self.table.count += 1,
            false if row.is_spaced => {
                self.listing.items.truncate(before);
                return Ok(false);
            }
            false => return Err(misfit(&row, meaning.0)),
        }
        Ok(true)
    }

    /// Adds the items of a row, unless its operands do not fit its operator. `made` is a triple's number.
    fn meaning(
        &mut self,
        row: &Row<'a>,
        (class, op): Meaning,
        made: Option<u32>,
        place: &'a str,
    ) -> Result<bool, Mistake<'a>> {
        let (operator, operands) = (row.fields[0], row.operands());
        let is_relation = op.is_relation() && !matches!(class, Class::JumpZero | Class::JumpIf);
        let what = match (class, &operands[..]) {
            (Class::Name, []) if operator.ends_with(':') => {
                return Ok(self.mark(operator.trim_end_matches(':')));
            }
            (Class::Label, &[name]) => return Ok(self.mark(name.trim_end_matches(':'))),
            (Class::Name, []) if !fields::is_blank(operator) => {
                self.push(What::Bare, operator);
                return Ok(true);
            }
            (Class::Dots, []) => What::Dots,
            (Class::Goto, &[target]) => What::Goto(self.field_target(target)?),
            (Class::JumpIf, &[left, right, target]) => {
                self.field_branch(op, &[left, right], &[target])?
            }
            (_, &[left, right, target]) if is_relation && self.is_target(target) => {
                self.field_branch(op, &[left, right], &[target])?
            }
            (Class::If | Class::IfFalse | Class::JumpZero, [value, targets @ ..])
                if matches!(targets.len(), 1 | 2) =>
            {
                let op = match class {
                    Class::If => Op::Ne,
                    Class::IfFalse => Op::Eq,
                    _ => op,
                };
                self.field_branch(op, &[value], targets)?
            }
            (Class::Param | Class::Arg, &[value, mode]) if mode.eq_ignore_ascii_case("ret") => {
                self.table.result = Some(self.field_place(value)?);
                What::Empty
            }
            (Class::Param | Class::Arg, &[value, ..]) => What::Param {
                value: self.field(value)?,
                is_arg: class == Class::Arg,
            },
            (Class::Formal, &[name]) => What::Formal {
                name,
                popped: false,
            },
            (Class::Call, &[callee, ref rest @ ..]) if rest.len() <= 2 && is_name(callee) => {
                let call = self.add(Node::CallAfterParams(
                    callee,
                    rest.iter().find_map(|count| fields::number(count)),
                ));
                let named = rest
                    .iter()
                    .find(|field| fields::number(field).is_none())
                    .map(|dest| self.field_place(dest));
                let referred = made
                    .filter(|number| self.table.referred.contains(number))
                    .map(|number| self.add(Node::Made(number)));
                let dest = named.transpose()?.or(self.table.result.take()).or(referred);
                dest.map_or(What::Eval(call), |place| What::Assign {
                    place,
                    value: call,
                })
            }
            (Class::Return, [] | [_]) => What::Return(
                operands
                    .first()
                    .map(|value| self.field(value))
                    .transpose()?,
            ),
            (Class::Print, values) => {
                let values = self.fields(values)?;
                What::Print(self.listing.exprs.list(&values))
            }
            (Class::Read | Class::ReadFloat, &[dest]) => What::Assign {
                place: self.field_place(dest)?,
                value: self.add(Node::Input {
                    float: class == Class::ReadFloat,
                }),
            },
            (Class::Halt, [] | [_]) => What::Halt,
            (Class::Nop, []) => What::Nop,
            (Class::BeginProc | Class::Proc, &[name, ..])
                if is_name(name) && (!row.is_spaced || class == Class::BeginProc) =>
            {
                What::Header(Box::new(Header {
                    name,
                    ..Header::default()
                }))
            }
            (Class::EndProc, _) => What::End(Bracket::Proc),
            (Class::Program | Class::Begin | Class::End, _) if !row.is_spaced => What::Empty,
            _ => match self.assignment_row(row, (class, op), made)? {
                Some(what) => what,
                None => return Ok(false),
            },
        };
        self.push(what, place);
        Ok(true)
    }

    /// A row that computes, copies or stores a value.
    fn assignment_row(
        &mut self,
        row: &Row<'a>,
        (class, op): Meaning,
        made: Option<u32>,
    ) -> Result<Option<What<'a>>, Mistake<'a>> {
        let (operands, is_triple) = (row.operands(), self.table.is_triples);
        // `(=, x, 5, _)` has its destination first, as a triple has.
        let has_no_result = is_triple || row.fields.len() == 4 && fields::is_blank(row.fields[3]);
        let (place, value) = match (class, &operands[..]) {
            (_, &[dest, source]) if assigns(class) && has_no_result => {
                (self.field_place(dest)?, self.field(source)?)
            }
            (Class::Store, &[base, index]) if is_triple => {
                let cell = self.field_cell(&[base, index])?;
                self.table.cells.extend(made.map(|number| (number, cell)));
                return Ok(Some(What::Empty));
            }
            (Class::Store, &[value, index, base]) => {
                let (arrays, is_constant) = (&self.table.arrays, !is_name(base));
                if is_constant || arrays.contains(value) && !arrays.contains(base) {
                    (self.field_cell(&[value, index])?, self.field(base)?)
                } else {
                    (self.field_cell(&[base, index])?, self.field(value)?)
                }
            }
            (Class::Store, &[value, dest]) if is_name(dest) => {
                (self.field_cell(&[dest])?, self.field(value)?)
            }
            (Class::Store, &[value, dest]) => (self.field_place(dest)?, self.field(value)?),
            (Class::Int | Class::Float, _) if row.is_spaced && row.number.is_none() => {
                return Ok(None);
            }
            _ => {
                let (dest, sources) = match operands.split_last() {
                    Some((&dest, sources)) if !is_triple => (Some(dest), sources),
                    _ => (None, &operands[..]),
                };
                let Some(value) = self.computed(row.fields[0], (class, op), sources)? else {
                    return Ok(None);
                };
                match (dest, made) {
                    (Some(dest), _) => (self.field_place(dest)?, value),
                    (None, Some(number)) => (self.add(Node::Made(number)), value),
                    (None, None) => return Ok(None),
                }
            }
        };
        Ok(Some(What::Assign { place, value }))
    }

    fn computed(
        &mut self,
        operator: &'a str,
        (class, op): Meaning,
        sources: &[&'a str],
    ) -> Result<Option<Expr>, Mistake<'a>> {
        use Class::*;
        let node = match (class, sources) {
            (Load, &[cell]) if cell.contains('[') && !cell.starts_with('[') => {
                return self.field(cell).map(Some);
            }
            (Load, [_] | [_, _]) | (Star, [_]) => return self.field_cell(sources).map(Some),
            (_, &[source]) if assigns(class) || class == Plus => {
                return self.field(source).map(Some);
            }
            (Minus, &[only]) => Node::Unary(Op::Neg, self.field(only)?),
            (Bang, &[only]) => Node::Unary(Op::Not, self.field(only)?),
            (Tilde, &[only]) => Node::Binary(Op::Xor, self.field(only)?, self.add(Node::Int(-1))),
            (Ampersand, &[only]) => Node::Address(self.field(only)?),
            (Plus | Minus | Star | Sign | Ampersand | Bar | Infix | Equals, &[left, right]) => {
                Node::Binary(op, self.field(left)?, self.field(right)?)
            }
            (Function, _)
            | (MinusWord, [_] | [_, _])
            | (Prefix | Address | Int | Float | ToInt | ToFloat, [_])
            | (Read | ReadFloat, []) => {
                let sources = self.fields(sources)?;
                return self
                    .call(
                        super::Token {
                            class,
                            op,
                            text: operator,
                        },
                        &sources,
                    )
                    .map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(self.add(node)))
    }

    fn mark(&mut self, label: &'a str) -> bool {
        self.push(
            What::Label(fields::number(label).map_or(Target::Name(label), Target::Number)),
            label,
        );
        true
    }

    /// Whether the result of a comparison is where to jump: a number or a label.
    fn is_target(&self, field: &str) -> bool {
        fields::number(field).is_some() || self.table.labels.contains(field)
    }

    fn field_target(&self, field: &'a str) -> Result<Target<'a>, Mistake<'a>> {
        match fields::number(field) {
            Some(number) => Ok(Target::Number(number)),
            None if is_name(field.trim_start_matches('.')) => Ok(Target::Name(field)),
            None => Err(super::mistakes::unfilled(field)),
        }
    }

    /// A branch on two operands, or on how one compares with zero.
    fn field_branch(
        &mut self,
        op: Op,
        operands: &[&'a str],
        targets: &[&'a str],
    ) -> Result<What<'a>, Mistake<'a>> {
        let operands = self.fields(operands)?;
        let (condition, when) = self.comparison(op, operands[0], operands.get(1).copied());
        let otherwise = targets
            .get(1)
            .map(|target| self.field_target(target))
            .transpose()?;
        let targets = Box::new((self.field_target(targets[0])?, otherwise));
        Ok(What::Branch {
            condition,
            when,
            targets,
            is_written: true,
        })
    }

    fn field(&mut self, field: &'a str) -> Result<Expr, Mistake<'a>> {
        if let Some(number) = fields::reference(field).filter(|_| self.table.is_triples) {
            return Ok(self
                .table
                .cells
                .get(&number)
                .copied()
                .unwrap_or_else(|| self.add(Node::Made(number))));
        }
        self.tokens.clear();
        self.lexer.line(field, &mut self.tokens);
        if self.tokens.is_empty() {
            return Err(Mistake::new(field, "expected an operand"));
        }
        self.own.hide(&mut self.tokens);
        self.lone_value()
    }

    fn fields(&mut self, fields: &[&'a str]) -> Result<Vec<Expr>, Mistake<'a>> {
        fields.iter().map(|field| self.field(field)).collect()
    }

    fn field_place(&mut self, field: &'a str) -> Result<Expr, Mistake<'a>> {
        if let Some((class, op)) = self
            .lexer
            .spellings
            .get(field)
            .filter(|(class, _)| class.is_word())
        {
            self.own.define_variable(super::Token {
                class,
                op,
                text: field,
            });
            return Ok(self.add(Node::Name(field)));
        }
        let place = self.field(field)?;
        self.assignable(place, field)
    }

    fn field_cell(&mut self, fields: &[&'a str]) -> Result<Expr, Mistake<'a>> {
        let parts = self.fields(fields)?;
        Ok(self.cell(parts[0], &parts[1..]))
    }
}

fn misfit<'a>(row: &Row<'a>, class: Class) -> Mistake<'a> {
    let (operator, count) = (row.fields[0], row.operands().len());
    match class {
        Class::Name => {
            Mistake::new(operator, format!("`{operator}` is no known operator")).help(format!(
                "if it is your word for one such as `+` or `goto`, say so with --alias {operator}=+"
            ))
        }
        Class::Goto | Class::If | Class::IfFalse | Class::JumpZero | Class::JumpIf if count < 3 => {
            super::mistakes::unfilled(operator)
        }
        _ => Mistake::new(
            operator,
            format!(
                "`{operator}` cannot have {count} operand{}",
                if count == 1 { "" } else { "s" }
            ),
        )
        .help("without a header, the order is operator, first operand, second operand, result"),
    }
}
