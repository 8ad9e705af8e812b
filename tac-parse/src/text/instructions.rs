//! From machine instructions to items. A line that is no instruction, such as a declaration, is read as a statement.

use tac_ir::{Auto, Dialect, Op};

use super::mnemonics::{Mnemonic, mnemonic};
use super::shapes::{Rule, Tree};
use super::{Mistake, Reader};
use crate::spellings::Class;
use crate::syntax::{Expr, Node, Target, What};

impl<'a> Reader<'a, '_> {
    /// Reads the current tokens if they are instructions, and says whether they were.
    pub(super) fn instructions(&mut self) -> Result<bool, Mistake<'a>> {
        let Ok(tree) = self.parse(Rule::machine_line) else {
            return Ok(false);
        };
        if !tree
            .all(Rule::instruction)
            .all(|instruction| self.mnemonic(instruction).is_some())
        {
            return Ok(false);
        }
        for piece in &tree.children {
            if piece.rule == Rule::instruction {
                self.instruction(piece)
            } else {
                self.piece(piece)
            }?;
        }
        Ok(true)
    }

    fn mnemonic(&self, instruction: &Tree) -> Option<(Mnemonic, bool)> {
        mnemonic(self.tokens[instruction.start].text, &self.lexer.spellings)
    }

    fn instruction(&mut self, tree: &Tree) -> Result<(), Mistake<'a>> {
        let (word, place) = (self.tokens[tree.start].text, self.text(tree));
        let (found, float) = self
            .mnemonic(tree)
            .ok_or_else(|| self.unknown_statement(word))?;
        let mut fields: Vec<_> = tree
            .children
            .iter()
            .filter(|child| matches!(child.rule, Rule::term | Rule::code))
            .collect();
        let mut queued = self.dequeue(tree)?;
        let what = match (found, &fields[..]) {
            (Mnemonic::Like(Class::Goto), [target]) => What::Goto(self.machine_target(target)?),
            (Mnemonic::Like(Class::Goto), []) | (Mnemonic::Branch { .. }, []) => {
                return Err(super::mistakes::unfilled(word));
            }
            (
                Mnemonic::Branch {
                    op,
                    negated,
                    is_truth,
                },
                [operands @ .., target],
            ) if operands.len() <= 2 => {
                let (condition, when) = match self.terms(operands, &mut queued)?[..] {
                    [only] if is_truth => self.comparison(op, only, None),
                    ref operands => {
                        let left = operands
                            .first()
                            .copied()
                            .unwrap_or_else(|| self.add(Node::ConditionCode));
                        let right = operands
                            .get(1)
                            .copied()
                            .unwrap_or_else(|| self.add(Node::Int(0)));
                        self.comparison(op, left, Some(right))
                    }
                };
                let targets = Box::new((self.machine_target(target)?, None));
                What::Branch {
                    condition,
                    when: when != negated,
                    targets,
                    is_written: true,
                }
            }
            (Mnemonic::Like(Class::Call), [_, ..]) => {
                self.call_instruction(&fields, &mut queued)?
            }
            (Mnemonic::Like(Class::Do), [name]) => {
                self.push(What::Bare, self.text(name));
                return Ok(());
            }
            _ => {
                let is_register = |field: &Tree| (self.machine.is_register)(self.text(field));
                let is_reversed = match (found, &fields[..]) {
                    (Mnemonic::Like(Class::Store), [first, last])
                        if is_register(first) != is_register(last) =>
                    {
                        is_register(first)
                    }
                    (
                        Mnemonic::Like(Class::Copy | Class::Load | Class::Store | Class::Address)
                        | Mnemonic::Operator(_),
                        [_, _, ..],
                    ) => self.machine.is_source_first,
                    _ => false,
                };
                fields.rotate_right(is_reversed.into());
                let operands = self.terms(&fields, &mut queued)?;
                let what = self
                    .data_instruction(tree, found, &operands)
                    .ok_or_else(|| misfit(word, found, operands.len()))?;
                if let (What::Assign { place, .. }, Some(dest)) = (&what, fields.first()) {
                    self.assignable(*place, self.text(dest))?;
                }
                what
            }
        };
        let auto = self.auto(tree, found)?;
        if float || auto.is_some() {
            self.push(What::Variant { float, auto }, place);
        }
        self.push(what, place);
        Ok(())
    }

    /// An instruction whose operands are all values or places, with any destination first.
    fn data_instruction(
        &mut self,
        tree: &Tree,
        found: Mnemonic,
        operands: &[Expr],
    ) -> Option<What<'a>> {
        use Mnemonic::{Compare, Like, Operator};
        let is_binary = |op: Op| op.operands().contains(&2);
        let (place, node) = match (found, operands) {
            (Like(Class::Copy | Class::Load | Class::Store), &[place, value]) => {
                return Some(What::Assign { place, value });
            }
            (Like(Class::Address), &[dest, of]) => (dest, Node::Address(of)),
            (Like(Class::Read), &[dest]) => (dest, Node::Input { float: false }),
            (Compare, &[left, right]) => (
                self.add(Node::ConditionCode),
                Node::Binary(Op::Cmp, left, right),
            ),
            (Operator(Op::Free), &[pointer]) => return Some(What::Free(pointer)),
            (Operator(op), &[dest @ left, right] | &[dest, left, right]) if is_binary(op) => {
                (dest, Node::Binary(op, left, right))
            }
            (Operator(op), &[dest @ source] | &[dest, source])
                if !is_binary(op) && op != Op::Free =>
            {
                (dest, Node::Unary(op, source))
            }
            (Like(Class::Param | Class::Arg), &[value]) => {
                self.machine.slots += 1;
                self.machine.queue.push(self.machine.slots);
                let ty = tree
                    .find(Rule::queued_type)
                    .and_then(|name| self.type_name(name));
                return Some(What::Queue {
                    slot: self.add(Node::Slot(self.machine.slots)),
                    value,
                    ty,
                });
            }
            (Like(Class::Print), values) => {
                return Some(What::Print(self.listing.exprs.list(values)));
            }
            (Like(Class::Return), [] | [_]) => {
                return Some(What::Return(operands.first().copied()));
            }
            (Like(Class::Halt), [] | [_]) => return Some(What::Halt),
            (Like(Class::Nop), []) => return Some(What::Nop),
            _ => return None,
        };
        Some(What::Assign {
            place,
            value: self.add(node),
        })
    }

    /// `CALL R1, f, 2` or `CALL R1, f(?, &x)`, with or without the destination.
    fn call_instruction(
        &mut self,
        fields: &[&Tree],
        queued: &mut Vec<u32>,
    ) -> Result<What<'a>, Mistake<'a>> {
        let is_count = |field: &Tree| self.tokens[field.start].class == Class::Integer;
        let (dest, callee, count) = match *fields {
            [callee] => (None, callee, None),
            [callee, count] if is_count(count) => (None, callee, Some(count)),
            [dest, callee] => (Some(dest), callee, None),
            [dest, callee, count] if is_count(count) => (Some(dest), callee, Some(count)),
            _ => {
                return Err(Mistake::new(
                    self.text(fields[0]),
                    "expected a call such as `CALL R1, f, 2`",
                ));
            }
        };
        if !self.tokens[callee.start].class.is_word() {
            return Err(Mistake::new(
                self.text(callee),
                "expected the name of a procedure",
            ));
        }
        let arguments = match callee.find(Rule::brackets) {
            Some(list) => self.terms(&list.children.iter().collect::<Vec<_>>(), queued)?,
            None => {
                let count = count.map(|count| self.whole_number(count)).transpose()?;
                let slots = self.take_slots(
                    count.map_or(self.machine.queue.len(), |count| count as usize),
                    callee,
                )?;
                slots
                    .into_iter()
                    .map(|slot| self.add(Node::Slot(slot)))
                    .collect()
            }
        };
        let call = Node::Call(
            self.tokens[callee.start].text,
            self.listing.exprs.list(&arguments),
        );
        let value = self.add(call);
        let Some(dest) = dest else {
            return Ok(What::Eval(value));
        };
        let place = self.term(dest, queued)?;
        Ok(What::Assign {
            place: self.assignable(place, self.text(dest))?,
            value,
        })
    }

    /// The tokens of a tree, without those of the thunks inside it.
    fn own_tokens(&self, tree: &Tree) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (tree.start..tree.end).filter(move |&at| {
            depth += i32::from(self.tokens[at].class == Class::OpenCurly)
                - i32::from(self.tokens[at].class == Class::CloseCurly);
            depth == 0
        })
    }

    /// The slots that a tree's question marks stand for, last first.
    fn dequeue(&mut self, tree: &Tree) -> Result<Vec<u32>, Mistake<'a>> {
        let count = self
            .own_tokens(tree)
            .filter(|&at| self.tokens[at].class == Class::Question)
            .count();
        Ok(self.take_slots(count, tree)?.into_iter().rev().collect())
    }

    fn take_slots(&mut self, count: usize, taker: &Tree) -> Result<Vec<u32>, Mistake<'a>> {
        let waiting = self.machine.queue.len();
        let message =
            || format!("this takes {count} from the queue, where `ARG` has put {waiting}");
        let first = waiting
            .checked_sub(count)
            .ok_or_else(|| Mistake::new(self.text(taker), message()))?;
        Ok(self.machine.queue.split_off(first))
    }

    fn auto(&self, tree: &Tree, found: Mnemonic) -> Result<Option<Auto>, Mistake<'a>> {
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

    fn machine_target(&self, tree: &Tree) -> Result<Target<'a>, Mistake<'a>> {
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

    fn terms(&mut self, trees: &[&Tree], queued: &mut Vec<u32>) -> Result<Vec<Expr>, Mistake<'a>> {
        trees.iter().map(|tree| self.term(tree, queued)).collect()
    }

    fn term(&mut self, tree: &Tree, queued: &mut Vec<u32>) -> Result<Expr, Mistake<'a>> {
        let (first, last) = (self.tokens[tree.start], self.tokens[tree.end - 1]);
        let node = match (tree.rule, &*tree.children) {
            (Rule::entry, [only]) => return self.term(only, queued),
            (Rule::entry, [left, right]) => {
                Node::Binary(Op::Add, self.term(left, queued)?, self.term(right, queued)?)
            }
            (Rule::code, [instructions @ .., result]) => {
                let (start, outer) = (
                    self.listing.items.len(),
                    std::mem::take(&mut self.machine.queue),
                );
                instructions
                    .iter()
                    .try_for_each(|instruction| self.instruction(instruction))?;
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
        let mut parts: Vec<_> = tree
            .find(Rule::atom)
            .map(|atom| self.term(atom, queued))
            .into_iter()
            .collect::<Result<_, _>>()?;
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
}

fn misfit(word: &str, found: Mnemonic, count: usize) -> Mistake<'_> {
    let moves = matches!(
        found,
        Mnemonic::Operator(_)
            | Mnemonic::Compare
            | Mnemonic::Like(Class::Copy | Class::Load | Class::Store)
    );
    let help = "three-address code names every operand, as in `ADD R1, R2`";
    match count {
        0 if moves => {
            Mistake::new(word, "this is code for a stack machine, which is not read").help(help)
        }
        1 if moves => Mistake::new(
            word,
            "this is code for an accumulator or a stack, which is not read",
        )
        .help(help),
        _ => Mistake::new(
            word,
            format!(
                "`{word}` cannot have {count} operand{}",
                if count == 1 { "" } else { "s" }
            ),
        ),
    }
}
