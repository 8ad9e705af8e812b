//! The second `=` in `x = a = b` assigns in C, and compares in listings that have no `==`.
//!
//! The reader goes by the destination: a temporary gets a comparison. Where the listing's own conditions speak against
//! that, both readings are as likely.

use super::shapes::{Rule, Tree};
use super::tokens::Token;
use crate::diagnostics::Diagnostics;
use crate::spellings::Class;

#[derive(Default)]
pub(super) struct Equals<'a> {
    /// Each such `=`, and whether it was read as a comparison.
    pub second_signs: Vec<(&'a str, bool)>,
    compares_with_single: bool,
    compares_with_double: bool,
}

impl Equals<'_> {
    /// Notes how the conditions on a line spell equality.
    pub(super) fn observe(&mut self, tokens: &[Token], line: &Tree) {
        for head in line
            .children
            .iter()
            .filter(|piece| matches!(piece.rule, Rule::if_head | Rule::while_head))
        {
            for token in &tokens[head.start..head.end] {
                self.compares_with_single |= token.class == Class::Equals;
                self.compares_with_double |= token.class == Class::Sign && token.text == "==";
            }
        }
    }

    pub(super) fn refuse_ambiguous(&self, diagnostics: &mut Diagnostics) {
        if self.compares_with_single == self.compares_with_double {
            return;
        }
        for &(sign, compares) in &self.second_signs {
            if compares != self.compares_with_single {
                diagnostics
                    .error(sign, "this `=` may compare, or assign a second name")
                    .help("write `==` to compare, or else two assignments");
            }
        }
    }
}
