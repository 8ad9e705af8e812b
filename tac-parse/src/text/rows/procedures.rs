//! The rows that open, close and call procedures, and those that declare. Compilers fill their fields in any order,
//! so each field is known by what it is: a type, a number, a procedure or another name.
//!
//! ```text
//! (FUNC, int, f, _)      (PARAM, i32, _, p)      (CALL, t1, f, 2)      (array, v, 10, int)
//! ```

use tac_ir::{Kind, Op, Type, is_temporary};

use crate::diagnostics::Mistake;
use crate::spellings::Class;
use crate::stated::Declared;
use crate::syntax::{Bracket, Declaration, Expr, Header, Node, What};
use crate::text::calls::passer;
use crate::text::fields::{self, Row};
use crate::text::reader::Reader;
use crate::text::tokens::Token;
use crate::text::words::is_name;

impl<'a> Reader<'a, '_> {
    /// Adds the items of a row if it is one of these, and says whether it was.
    pub(super) fn procedure_row(
        &mut self,
        row: &Row<'a>,
        class: Class,
        triple: Option<u32>,
        place: &'a str,
    ) -> Result<bool, Mistake<'a>> {
        use Class::*;
        let mut operands = row.operands();
        let is_statement = row.is_spaced && operands.len() + 1 == row.fields.len();
        let what = match class {
            Param | Arg | Formal => return self.param_row(row, class, place),
            Call => self.call_row(row, triple)?,
            Proc | BeginProc if !is_statement || class == BeginProc => self.header_row(operands),
            EndProc => Some(What::End(Bracket::Proc)),
            End if !is_statement && !self.table.procedures.is_empty() => {
                Some(What::End(Bracket::Proc))
            }
            Program | Begin | End if !is_statement => Some(What::Empty),
            Declare | Var | Global | Array
                if !is_statement || !operands.iter().all(|field| is_name(field)) =>
            {
                let ty = self.take_type(&mut operands);
                return self.declaration_row(row.fields[0], class, ty, &operands);
            }
            // With two operands, or in a triple, a type converts.
            Int | Float | String if !is_statement && operands.len() == 1 && triple.is_none() => {
                return self.declaration_row(row.fields[0], Declare, Some(class), &operands);
            }
            _ => None,
        };
        let Some(what) = what else { return Ok(false) };
        self.push(what, place);
        Ok(true)
    }

    fn header_row(&self, mut operands: Vec<&'a str>) -> Option<What<'a>> {
        let result = self.take_type(&mut operands).and_then(type_of);
        let Some(name) = operands.iter().find(|field| is_name(field)) else {
            return Some(What::Begin(Bracket::Proc));
        };
        Some(What::Header(Box::new(Header {
            name,
            result,
            ..Header::default()
        })))
    }

    fn param_row(
        &mut self,
        row: &Row<'a>,
        class: Class,
        place: &'a str,
    ) -> Result<bool, Mistake<'a>> {
        let mut operands = row.operands();
        let ty = self.take_type(&mut operands);
        let Some(&value) = operands.first() else {
            return Ok(false);
        };
        if operands
            .get(1)
            .is_some_and(|mode| mode.eq_ignore_ascii_case("ret"))
        {
            self.table.result = Some(self.field_place(value)?);
            self.push(What::Empty, place);
        } else if class == Class::Formal
            || (ty.is_some() && is_name(value) && self.is_under_header())
        {
            let name = operands
                .iter()
                .find(|field| is_name(field))
                .unwrap_or(&value);
            self.push_formal(declaration(name, ty), false, None, place);
        } else {
            let word = Token {
                class,
                op: Op::Nop,
                text: row.fields[0],
            };
            let what = What::Param {
                value: self.field(value)?,
                word: passer(word),
                position: None,
            };
            self.push(what, place);
        }
        Ok(true)
    }

    /// A call has a callee, and may have a count and a destination. In a table without `param`s it lists its arguments.
    fn call_row(
        &mut self,
        row: &Row<'a>,
        triple: Option<u32>,
    ) -> Result<Option<What<'a>>, Mistake<'a>> {
        let mut operands = row.operands();
        if let [call, ref dest @ ..] = operands[..]
            && call.starts_with("(*")
            && dest.len() <= 1
        {
            let value = self.field(call)?;
            return self.with_result(value, dest.first(), triple).map(Some);
        }
        let Some(mut at) = self.find_callee(&operands) else {
            return Ok(None);
        };
        // `callr, x, f, a` has its result first.
        if at == 0 && row.fields[0].eq_ignore_ascii_case("callr") && operands.len() > 1 {
            at = 1;
        }
        let callee = operands.remove(at);
        let lists_arguments =
            !self.table.has_params && !self.table.is_like_textbook && !self.table.is_triples;
        let (value, dest) = if lists_arguments && at <= 1 && operands.first() != Some(&"0") {
            let arguments = self.fields(&operands[at..])?;
            let arguments = self.listing.exprs.list(&arguments);
            (Node::Call(callee, arguments), operands[..at].first())
        } else if operands.len() <= 2 {
            let count = operands.iter().find_map(|field| fields::number(field));
            let dest = operands
                .iter()
                .find(|field| fields::number(field).is_none());
            (Node::CallAfterParams(callee, count), dest)
        } else {
            return Ok(None);
        };

        let value = self.add(value);
        self.with_result(value, dest, triple).map(Some)
    }

    /// Which operand of a call is its callee. Some compilers put the result before it, and some behind.
    fn find_callee(&self, operands: &[&'a str]) -> Option<usize> {
        let is_defined = |field: &&str| {
            self.table.procedures.contains(field) || self.table.labels.contains(field)
        };
        if let Some(at) = operands.iter().position(is_defined) {
            return Some(at);
        }
        let is_plain_name = |field: &&str| is_name(field) && !is_temporary(field);
        let Some(first) = operands.iter().position(is_plain_name) else {
            return operands.iter().position(|field| is_name(field));
        };
        // In `(call, x, f, 0)`, a variable `x` takes the result of the name before the count.
        let is_variable = |field: &str| self.table.operands.contains(field);
        if is_variable(operands[first]) {
            for (at, pair) in operands.windows(2).enumerate() {
                if is_name(pair[0]) && !is_variable(pair[0]) && fields::number(pair[1]).is_some() {
                    return Some(at);
                }
            }
        }
        Some(first)
    }

    /// A call, with the place that takes its result if there is one.
    fn with_result(
        &mut self,
        value: Expr,
        dest: Option<&&'a str>,
        triple: Option<u32>,
    ) -> Result<What<'a>, Mistake<'a>> {
        let asked_for = self.table.result.take();
        let place = match (dest, asked_for, triple) {
            (Some(dest), ..) => self.field_place(dest)?,
            (None, Some(place), _) => place,
            (None, None, Some(number)) if self.table.referred.contains(&number) => {
                self.add(Node::Generated(number))
            }
            _ => return Ok(What::Eval(value)),
        };
        Ok(What::Assign { place, value })
    }

    /// A number in a declaration is an array's length, a constant's value, or else a size that nothing needs.
    fn declaration_row(
        &mut self,
        word: &'a str,
        class: Class,
        ty: Option<Class>,
        operands: &[&'a str],
    ) -> Result<bool, Mistake<'a>> {
        let is_scope = |field: &str| field == "global" || self.table.procedures.contains(field);
        let mut names = operands
            .iter()
            .filter(|field| is_name(field) && !is_scope(field));
        let (Some(&name), None) = (names.next(), names.next()) else {
            return Ok(false);
        };
        let number = operands.iter().find(|field| !is_name(field));
        let mut declaration = declaration(name, ty);
        declaration.is_global = class == Class::Global;
        if class == Class::Array {
            declaration.declared.kind = Some(Kind::Array);
            declaration.declared.sizes = number
                .and_then(|size| size.parse().ok())
                .into_iter()
                .collect();
        }
        self.push(What::Declare(Box::new(declaration)), name);
        if let Some(value) = number.filter(|_| word.eq_ignore_ascii_case("const")) {
            let what = What::Assign {
                place: self.field_place(name)?,
                value: self.field(value)?,
            };
            self.push(what, name);
        }
        Ok(true)
    }
}

fn type_of(class: Class) -> Option<Type> {
    match class {
        Class::Int => Some(Type::INT),
        Class::Float => Some(Type::FLOAT),
        Class::String => Some(Type::STRING),
        _ => None,
    }
}

fn declaration(name: &str, ty: Option<Class>) -> Declaration<'_> {
    Declaration {
        declared: ty
            .and_then(type_of)
            .map(Declared::of_type)
            .unwrap_or_default(),
        ..Declaration::of(name)
    }
}
