//! Strings. Each is a number, and equal strings have the same.
//!
//! Of a string that comes from the input, Z3 is told only that equal strings have equal lengths and characters.

use tac_ir::{Name, Op};

use super::executor::Executor;
use super::operators::is_negative;
use super::state::State;
use super::value::{Symbolic, Tag};
use crate::formula::{Sort, Term, Unknown};

impl Executor<'_> {
    pub(super) fn read_line(&mut self, state: &mut State) -> Symbolic {
        let position = [state.values_read];
        let lacks_line = self.terms.unknown(Unknown::LacksLine, &position, Sort::Int);
        let is_at_the_end = self.terms.is(lacks_line, 1);
        state.trap_if(self.terms, is_at_the_end);
        // A line is not a word, so what is read after it is not what would be read after a `read`.
        state.values_read = self.terms.unknown(Unknown::AfterLine, &position, Sort::Int);
        let number = self.terms.unknown(Unknown::Line, &position, Sort::Int);
        Symbolic {
            int: self.terms.cut_to_int32(number),
            ..Symbolic::tagged(self.terms, Tag::Text, 0)
        }
    }

    pub(super) fn length(&mut self, string: Symbolic, state: &mut State) -> Term {
        self.require_string(string, state);
        match self.known(string) {
            Some(text) => self.terms.int(text.chars().count() as i64),
            None => self.unknown_result(Op::Length, &[string.int]),
        }
    }

    pub(super) fn character(
        &mut self,
        string: Symbolic,
        index: Symbolic,
        state: &mut State,
    ) -> Term {
        let length = self.length(string, state);
        let is_no_number = index.is_address_or_text(self.terms);
        let index = index.as_int(self.terms);
        let is_before_the_end = self.terms.less(index, length);
        let faults = [
            is_no_number,
            is_negative(self.terms, index),
            self.terms.not(is_before_the_end),
        ];
        let is_outside = self.terms.any(faults);
        state.trap_if(self.terms, is_outside);
        let Some(text) = self.known(string) else {
            return self.unknown_result(Op::CharAt, &[string.int, index]);
        };
        let mut character = self.terms.int(0);
        for (position, code) in (0..).zip(text.chars()) {
            let is_here = self.terms.is(index, position);
            let code = self.terms.int(u32::from(code).into());
            character = self.terms.ite(is_here, code, character);
        }
        character
    }

    pub(super) fn order_of_strings(
        &mut self,
        one: Symbolic,
        other: Symbolic,
        state: &mut State,
    ) -> Term {
        self.require_string(one, state);
        self.require_string(other, state);
        if let (Some(one), Some(other)) = (self.known(one), self.known(other)) {
            return self.terms.int(one.cmp(&other) as i64);
        }
        let order = self.unknown_result(Op::StrCmp, &[one.int, other.int]);
        let is_less = is_negative(self.terms, order);
        let is_equal = self.terms.same(one.int, other.int);
        let [less, equal, greater] = [-1, 0, 1].map(|value| self.terms.int(value));
        let if_unequal = self.terms.ite(is_less, less, greater);
        self.terms.ite(is_equal, equal, if_unequal)
    }

    fn require_string(&mut self, value: Symbolic, state: &mut State) {
        let is_string = value.is(self.terms, Tag::Text);
        let is_no_string = self.terms.not(is_string);
        self.doubt_number(value, is_no_string, state);
        state.trap_if(self.terms, is_no_string);
    }

    fn known(&self, string: Symbolic) -> Option<Name> {
        let number = usize::try_from(self.terms.as_int(string.int)?).ok()?;
        self.texts.get_index(number).cloned()
    }

    fn unknown_result(&mut self, op: Op, operands: &[Term]) -> Term {
        let result = self
            .terms
            .unknown(Unknown::Operator(op), operands, Sort::Int);
        self.terms.cut_to_int32(result)
    }
}
