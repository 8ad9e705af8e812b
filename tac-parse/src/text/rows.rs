//! Quadruples and triples. A row becomes the item that the statement would, and any other line is read as a statement.
//!
//! ```text
//! (*, b, c, t1)      (0) * b c
//! (+, a, t1, x)      (1) + a (0)
//!                    (2) = x (1)
//! ```

use tac_ir::{Op, Type};

use super::fields::{self, Columns, Row};
use super::reader::Reader;
use super::table::{assigns, split};
use super::tokens::Token;
use super::words::is_name;
use crate::diagnostics::Mistake;
use crate::spellings::{Class, Meaning};
use crate::syntax::{Bracket, Expr, Header, Node, Target, What};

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
        let before = self.listing.items.len();
        let place = line.trim();
        let number = self.row_number(&row)?;
        if let Some(number) = number {
            self.push(What::Number(number), row.number.unwrap_or(place));
        }
        if let Some(label) = row.label {
            self.push(What::Label(Target::Name(label)), label);
        }
        let triple = if self.table.is_triples { number } else { None };
        if self.meaning(&row, meaning, triple, place)? {
            self.table.count += 1;
            return Ok(true);
        }
        if !row.is_spaced {
            return Err(misfit(&row, meaning.0));
        }
        // Words with only spaces between them may still be a statement.
        self.listing.items.truncate(before);
        Ok(false)
    }

    /// The number printed before a row. A triple that has none is numbered by its position.
    fn row_number(&self, row: &Row<'a>) -> Result<Option<u32>, Mistake<'a>> {
        let Some(text) = row.number else {
            return Ok(self.table.is_triples.then_some(self.table.count));
        };
        match fields::number(text) {
            Some(number) => Ok(Some(number)),
            None => Err(Mistake::new(text, "this number is out of range")),
        }
    }

    /// Adds the items of a row, unless its operands do not fit its operator. `triple` is a triple's number.
    fn meaning(
        &mut self,
        row: &Row<'a>,
        (class, op): Meaning,
        triple: Option<u32>,
        place: &'a str,
    ) -> Result<bool, Mistake<'a>> {
        let operator = row.fields[0];
        let operands = row.operands();
        let is_relation = op.is_relation() && !matches!(class, Class::JumpZero | Class::JumpIf);
        let what = match (class, &operands[..]) {
            (Class::Name, []) if operator.ends_with(':') => {
                self.mark(operator);
                return Ok(true);
            }
            (Class::Label, &[name]) => {
                self.mark(name);
                return Ok(true);
            }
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
                self.call_row(callee, rest, triple)?
            }
            (Class::Return, []) => What::Return(None),
            (Class::Return, &[value]) => What::Return(Some(self.field(value)?)),
            (Class::Print, values) => {
                let values = self.fields(values)?;
                What::Print(self.listing.exprs.list(&values))
            }
            (Class::Read | Class::ReadFloat, &[dest]) => {
                let ty = if class == Class::ReadFloat {
                    Type::FLOAT
                } else {
                    Type::INT
                };
                What::Assign {
                    place: self.field_place(dest)?,
                    value: self.add(Node::Input(ty)),
                }
            }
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
            _ => match self.assignment_row(row, (class, op), triple)? {
                Some(what) => what,
                None => return Ok(false),
            },
        };
        self.push(what, place);
        Ok(true)
    }

    /// A call. The `rest` of its fields are a count and a destination, in either order, and each may be missing.
    fn call_row(
        &mut self,
        callee: &'a str,
        rest: &[&'a str],
        triple: Option<u32>,
    ) -> Result<What<'a>, Mistake<'a>> {
        let count = rest.iter().find_map(|field| fields::number(field));
        let value = self.add(Node::CallAfterParams(callee, count));
        let asked_for = self.table.result.take();
        let place = if let Some(dest) = rest.iter().find(|field| fields::number(field).is_none()) {
            self.field_place(dest)?
        } else if let Some(place) = asked_for {
            place
        } else if let Some(number) = triple
            && self.table.referred.contains(&number)
        {
            self.add(Node::Generated(number))
        } else {
            return Ok(What::Eval(value));
        };
        Ok(What::Assign { place, value })
    }

    /// A row that computes, copies or stores a value.
    fn assignment_row(
        &mut self,
        row: &Row<'a>,
        (class, op): Meaning,
        triple: Option<u32>,
    ) -> Result<Option<What<'a>>, Mistake<'a>> {
        let operands = row.operands();
        let is_triple = self.table.is_triples;
        // `(=, x, 5, _)` has its destination first, as a triple has.
        let has_blank_result =
            matches!(row.fields[..], [_, _, _, result] if fields::is_blank(result));
        let has_no_result = is_triple || has_blank_result;
        let (place, value) = match (class, &operands[..]) {
            (_, &[dest, source]) if assigns(class) && has_no_result => {
                (self.field_place(dest)?, self.field(source)?)
            }
            (Class::Store, &[base, index]) if is_triple => {
                let cell = self.field_cell(&[base, index])?;
                if let Some(number) = triple {
                    self.table.cells.insert(number, cell);
                }
                return Ok(Some(What::Empty));
            }
            (Class::Store, &[value, index, base]) => {
                // Courses differ on whether the array comes first or last.
                let arrays = &self.table.arrays;
                let starts_with_array = arrays.contains(value) && !arrays.contains(base);
                if starts_with_array || !is_name(base) {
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
                match (dest, triple) {
                    (Some(dest), _) => (self.field_place(dest)?, value),
                    (None, Some(number)) => (self.add(Node::Generated(number)), value),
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
                let word = Token {
                    class,
                    op,
                    text: operator,
                };
                return self.call(word, &sources).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(self.add(node)))
    }

    /// A row that is only a label.
    fn mark(&mut self, field: &'a str) {
        let label = field.trim_end_matches(':');
        let target = fields::number(label).map_or(Target::Name(label), Target::Number);
        self.push(What::Label(target), label);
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
        if self.table.is_triples
            && let Some(number) = fields::reference(field)
        {
            if let Some(&cell) = self.table.cells.get(&number) {
                return Ok(cell);
            }
            return Ok(self.add(Node::Generated(number)));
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
        if let Some((class, op)) = self.lexer.spellings.get(field)
            && class.is_word()
        {
            self.own.define_variable(Token {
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
    let operator = row.fields[0];
    let count = row.operands().len();
    match class {
        Class::Name => {
            Mistake::new(operator, format!("`{operator}` is no known operator")).help(format!(
                "if it is your word for one such as `+` or `goto`, say so with --alias {operator}=+"
            ))
        }
        Class::Goto | Class::If | Class::IfFalse | Class::JumpZero | Class::JumpIf if count < 3 => {
            super::mistakes::unfilled(operator)
        }
        _ => super::mistakes::wrong_operand_count(operator, count)
            .help("without a header, the order is operator, first operand, second operand, result"),
    }
}
