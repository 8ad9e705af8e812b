//! Notes a gap where the formula allows fewer inputs than the programs can be given.
//!
//! The formula takes `s` in `s == "yes"` for a number, so the test never holds there. A proof would then say nothing
//! of the code that it leads to.

use tac_ir::Op;

use super::executor::{Executor, Location};
use super::state::{Gap, State};
use super::value::{Symbolic, Tag};
use crate::formula::{Term, Unknown};

impl Executor<'_> {
    /// Looks at a test of integers. Without a relation, it asks whether its operands are zero.
    pub(super) fn note_test(
        &mut self,
        relation: Option<Op>,
        [a, b]: [Symbolic; 2],
        state: &mut State,
    ) {
        let is_constant = |value: Symbolic| self.terms.as_int(value.int).is_some();
        let are_constants = is_constant(a) && is_constant(b);
        if let Some(relation) = relation
            && !are_constants
        {
            self.uses.comparisons.push((relation, [a, b]));
        }
        if self.pair.has_guessed_a_pointer {
            self.doubt_guess(relation, [a, b], state);
        }
        if matches!(relation, Some(Op::Eq | Op::Ne)) {
            for (one, other) in [(a, b), (b, a)] {
                let is_string = other.is(self.terms, Tag::Text);
                self.doubt_number(one, is_string, state);
            }
        }
    }

    /// If `i` was taken for the pointer of `a + i`, then `i < 9` never holds. So no test of an address against a number
    /// is trusted.
    fn doubt_guess(&mut self, relation: Option<Op>, operands: [Symbolic; 2], state: &mut State) {
        let [a, b] = operands.map(|value| value.is_address(self.terms));
        let mut is_mixed = self.terms.or(a, b);
        if relation.is_some() {
            let are_both = self.terms.and(a, b);
            is_mixed = self.terms.unless(is_mixed, are_both);
        }
        state.gap_if(self.terms, Gap::Pointer, is_mixed);
    }

    /// For a value that is used as a string or as a procedure where the condition holds.
    pub(super) fn doubt_number(&mut self, value: Symbolic, condition: Term, state: &mut State) {
        if self.terms.is_false(condition) {
            return;
        }
        let is_integer = value.is(self.terms, Tag::Int);
        let is_address = value.is_address(self.terms);
        let is_number = self.terms.unless(is_integer, is_address);
        let matters = self.terms.and(condition, is_number);
        if !self.terms.is_false(matters) && self.may_be_given(value) {
            state.gap_if(self.terms, Gap::NoNumber, matters);
        }
    }

    /// For a cell that is used for a float where the condition holds. In the formula, a pointer that is not declared
    /// as one to floats leads to unnamed cells of integers, but a caller's record may have floats there.
    pub(super) fn doubt_cell(&mut self, location: &Location, condition: Term, state: &mut State) {
        if self.terms.is_false(condition) {
            return;
        }
        let Some(number) = self.pair.unnamed_integers() else {
            return;
        };
        if self.terms.choices(location.object).contains(&number) {
            let is_there = self.terms.is(location.object, number);
            let matters = self.terms.and(condition, is_there);
            state.gap_if(self.terms, Gap::FloatCell, matters);
        }
    }

    /// Whether a value may come from a caller or from missing code. What `read` gives is always a number.
    fn may_be_given(&self, value: Symbolic) -> bool {
        let bases = self.terms.bases(value.int);
        bases.into_iter().any(|base| match base {
            Unknown::Initial(_) | Unknown::Returned(_) | Unknown::Left(_) => true,
            Unknown::Carried(_) => self.pair.subject.is_some(),
            _ => false,
        })
    }
}
