//! The names that a listing defines although they spell keywords, such as a procedure `max` or a variable `input`.
//!
//! A name may be used above its definition, and then the listing is read a second time, with those keywords hidden.

use rustc_hash::FxHashSet;

use super::tokens::Token;
use crate::Source;
use crate::spellings::{Class, Spellings};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Own<'a> {
    variables: FxHashSet<&'a str>,
    procedures: FxHashSet<&'a str>,
    /// The arrays that are subscripted as in Fortran, which shows when one is assigned: `a(i) = x`.
    arrays: FxHashSet<&'a str>,
}

/// Whether a word of this class can be an operand or start one, so that a variable of its name would be ambiguous.
pub(crate) fn is_operand_word(class: Class) -> bool {
    matches!(
        class,
        Class::True
            | Class::False
            | Class::Prefix
            | Class::MinusWord
            | Class::Read
            | Class::ReadFloat
    )
}

impl<'a> Own<'a> {
    /// Whether one of the names may stand in the text before its definition had been read.
    pub(crate) fn came_late(&self, source: &Source) -> bool {
        let came_late = |name: &&str| {
            let (above, below) = source
                .text()
                .split_at(source.offset(name).unwrap_or_default());
            above.contains(name)
                || below
                    .split('\n')
                    .next()
                    .is_some_and(|line| line.matches(name).count() > 1)
        };
        !self.arrays.is_empty() || self.variables.iter().chain(&self.procedures).any(came_late)
    }

    fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.procedures.is_empty() && self.arrays.is_empty()
    }

    #[inline]
    pub(crate) fn define_variable(&mut self, name: Token<'a>) {
        if is_operand_word(name.class) {
            self.variables.insert(name.text);
        }
    }

    pub(crate) fn define_procedure(&mut self, name: Token<'a>, spellings: &Spellings) {
        if spellings.get(name.text).is_some() {
            self.procedures.insert(name.text);
        }
    }

    pub(crate) fn define_array(&mut self, name: &'a str) {
        self.arrays.insert(name);
    }

    pub(crate) fn is_variable(&self, name: &str) -> bool {
        self.variables.contains(name)
    }

    pub(crate) fn is_array(&self, name: &str) -> bool {
        self.arrays.contains(name)
    }

    /// Turns the keywords that the listing hides into plain names.
    pub(crate) fn hide(&self, tokens: &mut [Token]) {
        for at in (0..tokens.len()).take_while(|_| !self.is_empty()) {
            let Token { class, text, .. } = tokens[at];
            if class == Class::Name || !class.is_word() {
                continue;
            }
            let is_called = tokens
                .get(at + 1)
                .is_some_and(|next| next.class == Class::Open);
            let reads = matches!(class, Class::Read | Class::ReadFloat);
            if is_called && self.procedures.contains(text)
                || !reads && self.variables.contains(text)
            {
                tokens[at].class = Class::Name;
            }
        }
    }
}
