//! The operands of machine instructions: registers, constants, addressing modes and queued arguments.
//!
//! ```text
//! a(R1)    =>    a[R1]
//! 4(R1)    =>    R1[4]
//! *R1      =>    *R1
//! ?        =>    the value that an `ARG` has queued
//! ```

use tac_ir::{Auto, Dialect, Op};

use super::mnemonics::Mnemonic;
use super::reader::Reader;
use super::shapes::{Rule, Tree};
use crate::diagnostics::Mistake;
use crate::spellings::Class;
use crate::syntax::{Expr, Node, Target};

impl<'a> Reader<'a, '_> {
    pub(super) fn terms(
        &mut self,
        trees: &[&Tree],
        queued: &mut Vec<u32>,
    ) -> Result<Vec<Expr>, Mistake<'a>> {
        trees.iter().map(|tree| self.term(tree, queued)).collect()
    }

    pub(super) fn term(&mut self, tree: &Tree, queued: &mut Vec<u32>) -> Result<Expr, Mistake<'a>> {
        let first = self.tokens[tree.start];
        let last = self.tokens[tree.end - 1];
        let node = match (tree.rule, &*tree.children) {
            (Rule::entry, [only]) => return self.term(only, queued),
            (Rule::entry, [left, right]) => {
                Node::Binary(Op::Add, self.term(left, queued)?, self.term(right, queued)?)
            }
            (Rule::code, [instructions @ .., result]) => {
                // A thunk has a queue of its own.
                let start = self.listing.items.len();
                let outer = std::mem::take(&mut self.machine.queue);
                for instruction in instructions {
                    self.instruction(instruction)?;
                }
                let mut queued = self.dequeue(result)?;
                self.machine.queue = outer;
                let result = self.term(result, &mut queued)?;
                return self.thunk(start, result, tree);
            }
            (Rule::atom, _) => match last.class {
                Class::Question => {
                    Node::Slot(queued.pop().expect("a slot for every question mark"))
                }
                Class::True | Class::False if self.listing.origin == Some(Dialect::Bril) => {
                    Node::Bool(last.class == Class::True)
                }
                Class::True | Class::False if !self.own.is_variable(last.text) => {
                    Node::Int((last.class == Class::True).into())
                }
                class if class.is_word() => Node::Name(last.text),
                _ => return self.constant(last, first.class == Class::Minus),
            },
            _ => return self.address_mode(tree, queued),
        };
        Ok(self.add(node))
    }

    fn address_mode(&mut self, tree: &Tree, queued: &mut Vec<u32>) -> Result<Expr, Mistake<'a>> {
        let mut parts = Vec::new();
        if let Some(atom) = tree.find(Rule::atom) {
            parts.push(self.term(atom, queued)?);
        }
        let has_base = !parts.is_empty();
        for entry in tree
            .all(Rule::brackets)
            .flat_map(|brackets| &brackets.children)
        {
            parts.push(self.term(entry, queued)?);
        }
        let is_round = tree
            .find(Rule::brackets)
            .is_some_and(|brackets| self.tokens[brackets.start].class == Class::Open);
        let mut expr = match parts[..] {
            [] => return Err(Mistake::new(self.text(tree), "expected an operand")),
            [only] if has_base => only,
            [address] => {
                let cell = self.pointee(address);
                self.add(cell)
            }
            // In `4(R1)` the register holds the address.
            [offset, base]
                if is_round && has_base && matches!(self.listing.exprs[offset], Node::Int(_)) =>
            {
                self.cell(base, &[offset])
            }
            [base, ref subscripts @ ..] => self.cell(base, subscripts),
        };
        for prefix in tree
            .children
            .iter()
            .rev()
            .filter(|child| child.rule == Rule::indirect)
        {
            expr = if self.tokens[prefix.start].class == Class::Star {
                self.cell(expr, &[])
            } else {
                self.add(Node::Address(expr))
            };
        }
        self.bounded(expr, tree)
    }

    pub(super) fn machine_target(&self, tree: &Tree) -> Result<Target<'a>, Mistake<'a>> {
        let text = self.text(tree);
        match super::fields::number(text) {
            Some(number) => Ok(Target::Number(number)),
            None if tree.end == tree.start + 1
                && self.tokens[tree.start].class.is_word()
                && !(self.machine.is_register)(text) =>
            {
                Ok(Target::Name(text))
            }
            None => Err(Mistake::new(
                text,
                "a jump goes to a label or a statement number, and not to a computed address",
            )),
        }
    }

    /// How an instruction steps its index register, as in `a[R2++]`.
    pub(super) fn auto(&self, tree: &Tree, found: Mnemonic) -> Result<Option<Auto>, Mistake<'a>> {
        let steps: Vec<_> = self
            .own_tokens(tree)
            .filter(|&at| self.tokens[at].class == Class::Step)
            .collect();
        let is_register = |at: usize| {
            self.tokens
                .get(at)
                .is_some_and(|token| (self.machine.is_register)(token.text))
        };
        let moves = matches!(
            found,
            Mnemonic::Like(Class::Copy | Class::Load | Class::Store)
        );
        match steps[..] {
            [] => Ok(None),
            [at] if moves && self.tokens[at].op == Op::Add && is_register(at - 1) => {
                Ok(Some(Auto::PostIncrement))
            }
            [at] if moves && self.tokens[at].op == Op::Sub && is_register(at + 1) => {
                Ok(Some(Auto::PreDecrement))
            }
            [.., at] => Err(Mistake::new(
                self.tokens[at].text,
                "only a load or a store steps a register, as in `a[R2++]` or `a[--R2]`",
            )),
        }
    }

    /// The slots that a tree's question marks stand for, last first.
    pub(super) fn dequeue(&mut self, tree: &Tree) -> Result<Vec<u32>, Mistake<'a>> {
        let count = self
            .own_tokens(tree)
            .filter(|&at| self.tokens[at].class == Class::Question)
            .count();
        Ok(self.take_slots(count, tree)?.into_iter().rev().collect())
    }

    pub(super) fn take_slots(
        &mut self,
        count: usize,
        taker: &Tree,
    ) -> Result<Vec<u32>, Mistake<'a>> {
        let waiting = self.machine.queue.len();
        let Some(first) = waiting.checked_sub(count) else {
            let message =
                format!("this takes {count} from the queue, where `ARG` has put {waiting}");
            return Err(Mistake::new(self.text(taker), message));
        };
        Ok(self.machine.queue.split_off(first))
    }

    /// The tokens of a tree, without those of the thunks inside it.
    fn own_tokens(&self, tree: &Tree) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (tree.start..tree.end).filter(move |&at| {
            match self.tokens[at].class {
                Class::OpenCurly => depth += 1,
                Class::CloseCurly => depth -= 1,
                _ => {}
            }
            depth == 0
        })
    }
}
