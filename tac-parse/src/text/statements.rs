//! From the pieces of a line to items.

use tac_ir::{Op, is_temporary};

use super::shapes::{Rule, Tree};
use super::{Mistake, Reader};
use crate::spellings::Class;
use crate::syntax::{Bracket, Expr, Item, Node, Style, Target, What};

type Done<'a> = Result<(), Mistake<'a>>;

impl<'a> Reader<'a, '_> {
    pub(super) fn push(&mut self, what: What<'a>, place: &'a str) {
        self.listing.items.push(Item {
            what,
            place,
            line: self.line,
            indent: self.indent,
        });
    }

    pub(super) fn piece(&mut self, tree: &Tree) -> Done<'a> {
        let (first, place, children) = (self.tokens[tree.start], self.text(tree), &*tree.children);
        let what = match tree.rule {
            Rule::assign_to => return self.assignment(tree),
            Rule::assign_into => What::Assign {
                value: self.value(&children[0])?,
                place: self.place(&children[1])?,
            },
            Rule::store_into => {
                let operands = self.values(children)?;
                self.store(operands[1], &operands[2..], operands[0])
            }
            Rule::update => {
                let op = self.tokens[children[0].end].op;
                What::Update {
                    place: self.place(&children[0])?,
                    op,
                    value: self.value(&children[1])?,
                }
            }
            Rule::step => {
                let op = if first.class == Class::Step {
                    first.op
                } else {
                    self.tokens[tree.end - 1].op
                };
                What::Update {
                    place: self.place(&children[0])?,
                    op,
                    value: self.add(Node::Int(1)),
                }
            }

            Rule::claim => What::Claim,
            Rule::number => What::Number(self.whole_number(&children[0])?),
            Rule::label | Rule::paren_label => {
                let label = What::Label(self.target(&children[0])?);
                self.push(label, self.text(&children[0]));
                return Ok(());
            }
            Rule::tag if first.text.ends_with(|c: char| c.is_ascii_digit()) => What::Margin,
            Rule::tag => return Err(self.unknown_statement(first.text)),
            Rule::bare => What::Bare,
            Rule::dots => What::Dots,

            Rule::goto => return self.goto(&children[0]),
            Rule::goto_if | Rule::short_branch | Rule::jump_zero | Rule::jump_if => {
                return self.branch(tree);
            }
            Rule::if_head | Rule::while_head | Rule::then_word => return self.head(tree),
            Rule::for_head => return self.for_head(tree),
            Rule::count_head => return self.count_head(tree),
            Rule::else_word => What::Else,
            Rule::until => What::Until(self.value(&children[0])?),
            Rule::leave_loop if first.class == Class::Break => What::Break,
            Rule::leave_loop => What::Continue,
            Rule::empty => What::Empty,
            Rule::open_curly => What::Begin(Bracket::Curly),
            Rule::close_curly => What::End(Bracket::Curly),
            Rule::opener => match first.class {
                Class::Do => What::Do,
                Class::Repeat => What::Repeat,
                Class::Begin => What::Begin(Bracket::Word),
                _ => return Ok(()),
            },
            Rule::closer => What::End(self.closed(tree)),
            Rule::switch => {
                return Err(Mistake::new(first.text, "`switch` is not read")
                    .help("write its cases with `if` and `else`"));
            }

            Rule::call => What::Eval(self.value(tree)?),
            Rule::invocation => match (first.class, &self.values(&children[1].children)?[..]) {
                (Class::Store, &[base, ref subscripts @ .., value]) => {
                    self.store(base, subscripts, value)
                }
                (Class::Phi, arguments) => What::Eval(self.call(first, arguments)?),
                (_, arguments) => {
                    let call = Node::Call(first.text, self.listing.exprs.list(arguments));
                    What::Eval(self.add(call))
                }
            },
            Rule::param => What::Param {
                value: self.value(&children[0])?,
                is_arg: first.class == Class::Arg,
            },
            Rule::formal_below => What::Formal {
                name: self.text(&children[0]),
                popped: first.class == Class::Pop,
            },
            Rule::return_ => What::Return(
                children
                    .first()
                    .map(|value| self.value(value))
                    .transpose()?,
            ),
            Rule::print => What::Print(self.list(operands(tree))?),
            Rule::read => return self.read(tree),
            Rule::halt => What::Halt,
            Rule::nop | Rule::drop_params => What::Nop,

            Rule::declaration | Rule::typed_names => return self.declaration(tree),
            Rule::header => self.header(tree)?,
            Rule::prototype => {
                if let What::Header(header) = self.header(tree)? {
                    self.listing.prototypes.push(*header);
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.push(what, place);
        Ok(())
    }

    fn assignment(&mut self, tree: &Tree) -> Done<'a> {
        let [place, chained @ .., value] = &*tree.children else {
            return Ok(());
        };
        let (text, dest) = (self.text(tree), self.place(place)?);
        let mut value = self.assigned_value(value)?;
        // `t1 = a = b` compares, and `i = j = 0` assigns twice.
        let is_plain = self.tokens[place.end].class == Class::Equals;
        let compares = !is_plain || is_temporary(self.text(place));
        if !chained.is_empty() && is_plain {
            let reading = if compares {
                "a comparison"
            } else {
                "another assignment"
            };
            let sign = self.tokens[chained[0].end].text;
            self.diagnostics
                .warning(sign, format!("this `=` is read as {reading}"))
                .help("`==` always compares");
            self.equals.second_signs.push((sign, compares));
        }
        if compares && let Some(first) = chained.first() {
            // The grammar took the comparison apart, so it is read again as one expression.
            value = self.tokens_as_value(first.start..tree.end)?;
        }
        for link in chained.iter().rev().filter(|_| !compares) {
            let place = self.place(link)?;
            self.push(What::Assign { place, value }, text);
            value = place;
        }
        self.push(What::Assign { place: dest, value }, text);
        Ok(())
    }

    /// The right side of an assignment, where a word such as `input` by itself reads a value.
    pub(super) fn assigned_value(&mut self, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        let word = self.tokens[tree.start];
        let reads = matches!(word.class, Class::Read | Class::ReadFloat) && word.text.len() > 3;
        if reads && tree.end == tree.start + 1 && !self.own.is_variable(word.text) {
            return self.call(word, &[]);
        }
        self.value(tree)
    }

    fn store(&mut self, base: Expr, subscripts: &[Expr], value: Expr) -> What<'a> {
        What::Assign {
            place: self.cell(base, subscripts),
            value,
        }
    }

    fn read(&mut self, tree: &Tree) -> Done<'a> {
        let value = self.call(self.tokens[tree.start], &[])?;
        if operands(tree).is_empty() {
            return Err(Mistake::new(
                self.text(tree),
                "nothing is named to read into",
            ));
        }
        for operand in operands(tree) {
            self.own.define_variable(self.tokens[operand.start]);
            let place = self.value(operand)?;
            let place = self.assignable(place, self.text(operand))?;
            self.push(What::Assign { place, value }, self.text(tree));
        }
        Ok(())
    }

    pub(super) fn target(&self, tree: &Tree) -> Result<Target<'a>, Mistake<'a>> {
        let tree = tree.children.first().unwrap_or(tree);
        let text = self.text(tree);
        match tree.rule {
            Rule::integer => Ok(Target::Number(self.whole_number(tree)?)),
            _ if text.trim_matches('_').is_empty() => Err(super::mistakes::unfilled(text)),
            _ => Ok(Target::Name(text)),
        }
    }

    fn goto(&mut self, target: &Tree) -> Done<'a> {
        let what = What::Goto(self.target(target)?);
        self.push(what, self.text(target.children.first().unwrap_or(target)));
        Ok(())
    }

    /// The truth of the condition on which an `if` word takes its first way.
    fn if_word(&mut self, word: &Tree) -> bool {
        let words = &self.tokens[word.start..word.end];
        let when = !words
            .iter()
            .any(|token| matches!(token.class, Class::IfFalse | Class::False));
        if words[0].class == Class::ElseIf {
            self.push(What::Else, words[0].text);
        }
        when
    }

    /// The short forms of a branch, which become `if … goto … else goto …`.
    fn branch(&mut self, tree: &Tree) -> Done<'a> {
        let word = self.tokens[tree.start];
        let mut when = tree
            .find(Rule::if_word)
            .is_none_or(|word| self.if_word(word));
        let mut operands = tree.all(Rule::expr).chain(tree.all(Rule::operand));
        let mut condition = self.value(operands.next().expect("a branch has a condition"))?;
        if matches!(word.class, Class::JumpZero | Class::JumpIf) {
            let right = operands.next().map(|right| self.value(right)).transpose()?;
            (condition, when) = self.comparison(word.op, condition, right);
        }
        self.push(
            What::If {
                condition,
                when,
                style: Style::Unmarked,
            },
            self.text(tree),
        );
        for (index, target) in tree
            .all(Rule::target)
            .chain(tree.all(Rule::short_target))
            .enumerate()
        {
            if index > 0 {
                self.push(What::Else, self.text(target));
            }
            self.goto(target)?;
        }
        Ok(())
    }

    /// The head of an `if` or a `while`, or a `then` that stands on the next line.
    fn head(&mut self, tree: &Tree) -> Done<'a> {
        if tree.rule == Rule::then_word {
            return match self
                .listing
                .items
                .iter_mut()
                .rev()
                .find(|item| !item.is_mark())
            {
                Some(Item {
                    what: What::If { style, .. },
                    ..
                }) => {
                    *style = Style::Words;
                    Ok(())
                }
                _ => Err(Mistake::new(self.text(tree), "this `then` follows no `if`")),
            };
        }
        let is_false = |truth: &Tree| self.tokens[truth.end - 1].class == Class::False;
        let denied = tree.find(Rule::is_truth).is_some_and(is_false);
        let when = tree
            .find(Rule::if_word)
            .is_none_or(|word| self.if_word(word))
            != denied;
        let in_parentheses = tree.find(Rule::c_condition);
        let mut condition = self.value(
            in_parentheses
                .unwrap_or(tree)
                .find(Rule::expr)
                .expect("a head has a condition"),
        )?;
        let style = match (tree.find(Rule::marker), in_parentheses) {
            (Some(_), _) => Style::Words,
            (None, Some(_)) => Style::C,
            (None, None) => Style::Unmarked,
        };
        if tree.rule == Rule::if_head {
            self.push(
                What::If {
                    condition,
                    when,
                    style,
                },
                self.text(tree),
            );
            return Ok(());
        }
        if denied {
            condition = self.add(Node::Unary(Op::Not, condition));
        }
        self.push(What::While { condition, style }, self.text(tree));
        Ok(())
    }

    /// `for (start; test; steps)`
    fn for_head(&mut self, tree: &Tree) -> Done<'a> {
        let [start, test, steps] = &*tree.children else {
            return Ok(());
        };
        let condition = test
            .children
            .first()
            .map(|test| self.value(test))
            .transpose()?;
        self.loop_head(tree, condition, Style::C, |this| {
            start
                .children
                .iter()
                .try_for_each(|piece| this.piece(piece))?;
            let starts = this.listing.items.len();
            steps
                .children
                .iter()
                .try_for_each(|piece| this.piece(piece))?;
            Ok(this.listing.items.len() - starts)
        })
    }

    /// `for i = first to last step by`
    fn count_head(&mut self, tree: &Tree) -> Done<'a> {
        let place = self.value(&tree.children[0])?;
        let bounds: Vec<_> = tree
            .all(Rule::expr)
            .map(|bound| self.value(bound))
            .collect::<Result<_, _>>()?;
        let value = bounds
            .get(2)
            .copied()
            .unwrap_or_else(|| self.add(Node::Int(1)));
        let is_negative = matches!(
            self.listing.exprs[value],
            Node::Int(..0) | Node::Float(..0.0) | Node::Unary(Op::Neg, _)
        );
        let down_to = self.tokens[tree.children[2].start].class == Class::DownTo;
        let condition = self.add(Node::Binary(
            if down_to || is_negative {
                Op::Ge
            } else {
                Op::Le
            },
            place,
            bounds[1],
        ));
        let op = if down_to && !is_negative {
            Op::Sub
        } else {
            Op::Add
        };
        self.loop_head(tree, Some(condition), Style::Words, |this| {
            this.push(
                What::Assign {
                    place,
                    value: bounds[0],
                },
                this.text(tree),
            );
            this.push(What::Update { place, op, value }, this.text(tree));
            Ok(1)
        })
    }

    /// Pushes a counted loop's head, and then its parts, which return how many of them are steps.
    fn loop_head(
        &mut self,
        tree: &Tree,
        condition: Option<Expr>,
        style: Style,
        parts: impl FnOnce(&mut Self) -> Result<usize, Mistake<'a>>,
    ) -> Done<'a> {
        let head = self.listing.items.len();
        self.push(What::Empty, self.text(tree));
        let steps = parts(self)?;
        let starts = self.listing.items.len() - head - 1 - steps;
        self.listing.items[head].what = What::For {
            condition,
            starts: starts as u32,
            steps: steps as u32,
            style,
        };
        Ok(())
    }

    fn closed(&self, closer: &Tree) -> Bracket {
        let named = self.tokens[closer.start..closer.end]
            .iter()
            .find_map(|token| match token.class {
                Class::EndProc | Class::Proc => Some(Bracket::Proc),
                Class::EndIf | Class::If => Some(Bracket::If),
                Class::EndLoop | Class::While | Class::For | Class::Do => Some(Bracket::Loop),
                _ => None,
            });
        named.unwrap_or(Bracket::Word)
    }
}

/// The operands of a `print` or a `read`, with or without parentheses round them.
fn operands(tree: &Tree) -> &[Tree] {
    tree.find(Rule::arguments)
        .map_or(&tree.children, |arguments| &arguments.children)
}
