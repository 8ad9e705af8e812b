//! From the tree of an expression, which is a flat chain, to nodes with C's precedence.

use smallvec::SmallVec;
use tac_ir::{Op, Type};

use super::shapes::{Rule, Tree};
use super::tokens::{Token, unescape};
use super::{Mistake, Reader};
use crate::spellings::Class;
use crate::syntax::{DEPTH_LIMIT, Expr, List, Node, What};

/// An operator that waits for its right operand.
#[derive(Clone, Copy)]
enum Waiting<'a> {
    Infix(Op),
    Prefix(Token<'a>),
    Cast(Class),
}

/// `not a < b` denies the comparison, and `-a ^ b` negates the power.
const NOT_WORD: u8 = 3;
const PREFIX: u8 = 12;

fn precedence(op: Op) -> u8 {
    match op {
        Op::LogicalOr => 1,
        Op::LogicalAnd => 2,
        Op::Or => 4,
        Op::Xor => 5,
        Op::And => 6,
        Op::Eq | Op::Ne => 7,
        Op::Lt | Op::Le | Op::Gt | Op::Ge => 8,
        Op::Shl | Op::Shr => 9,
        Op::Add | Op::Sub => 10,
        Op::Pow => 13,
        _ => 11,
    }
}

impl Waiting<'_> {
    fn precedence(self) -> u8 {
        match self {
            Self::Infix(op) => precedence(op),
            Self::Prefix(Token {
                class: Class::Prefix,
                op: Op::Not,
                ..
            }) => NOT_WORD,
            Self::Prefix(_) | Self::Cast(_) => PREFIX,
        }
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn add(&mut self, node: Node<'a>) -> Expr {
        self.listing.exprs.add(node)
    }

    /// Any tree that stands for a value.
    pub(super) fn value(&mut self, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        let expr = match tree.rule {
            Rule::expr | Rule::operand => self.chain(tree)?,
            Rule::call => self.explicit_call(tree)?,
            Rule::mnemonic => {
                let operands = self.values(&tree.children)?;
                self.call(self.tokens[tree.start], &operands)?
            }
            Rule::thunk => {
                let (start, (result, steps)) = (
                    self.listing.items.len(),
                    tree.children.split_last().expect("a thunk has a result"),
                );
                for [name, value] in steps.as_chunks().0 {
                    let what = What::Assign {
                        place: self.value(name)?,
                        value: self.value(value)?,
                    };
                    self.push(what, self.text(tree));
                }
                let result = self.value(result)?;
                self.thunk(start, result, tree)?
            }
            Rule::name => self.add(Node::Name(self.tokens[tree.start].text)),
            Rule::stepped => {
                let name = self.value(&tree.children[0])?;
                let gives_old = self.tokens[tree.start].class != Class::Step;
                self.add(Node::Step {
                    name,
                    op: self.tokens[tree.start + usize::from(gives_old)].op,
                    gives_old,
                })
            }
            _ => self.postfix(tree, false)?,
        };
        self.bounded(expr, tree)
    }

    pub(super) fn bounded(&self, expr: Expr, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        if self.listing.exprs.is_too_deep(expr) {
            Err(too_deep(self.text(tree)))
        } else {
            Ok(expr)
        }
    }

    /// A thunk whose statements are the items from `start` on.
    pub(super) fn thunk(
        &mut self,
        start: usize,
        result: Expr,
        tree: &Tree,
    ) -> Result<Expr, Mistake<'a>> {
        let body = self.listing.items.split_off(start);
        if body
            .iter()
            .any(|item| item.targets().next().is_some() || !item.falls_through())
        {
            return Err(Mistake::new(
                self.text(tree),
                "an argument by name cannot jump or return",
            ));
        }
        self.listing.exprs.bodies.push(body);
        Ok(self.add(Node::Thunk(
            self.listing.exprs.bodies.len() as u32 - 1,
            result,
        )))
    }

    pub(super) fn cell(&mut self, base: Expr, subscripts: &[Expr]) -> Expr {
        let cell = Node::Cell(base, self.listing.exprs.list(subscripts));
        self.add(cell)
    }

    /// The condition of a branch on two operands or on how one compares with zero, and the truth on which it jumps.
    pub(super) fn comparison(&mut self, op: Op, left: Expr, right: Option<Expr>) -> (Expr, bool) {
        if right.is_none() && matches!(op, Op::Eq | Op::Ne) {
            return (left, op == Op::Ne);
        }
        let right = right.unwrap_or_else(|| self.add(Node::Int(0)));
        (self.add(Node::Binary(op, left, right)), true)
    }

    pub(super) fn values(&mut self, trees: &[Tree]) -> Result<SmallVec<[Expr; 4]>, Mistake<'a>> {
        trees.iter().map(|tree| self.value(tree)).collect()
    }

    pub(super) fn list(&mut self, trees: &[Tree]) -> Result<List, Mistake<'a>> {
        let values = self.values(trees)?;
        Ok(self.listing.exprs.list(&values))
    }

    /// Dijkstra's shunting yard.
    fn chain(&mut self, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        let parts = if tree.rule == Rule::operand {
            std::slice::from_ref(tree)
        } else {
            &tree.children
        };
        if let [operand] = parts
            && let [only] = &*operand.children
        {
            return self.value(only);
        }
        let (mut operands, mut waiting) = (
            SmallVec::<[Expr; 4]>::new(),
            SmallVec::<[Waiting; 4]>::new(),
        );
        for part in parts {
            match part.rule {
                Rule::infix => {
                    let token = self.tokens[part.end - 1];
                    let op = if token.class == Class::Arrow {
                        Op::Lt
                    } else {
                        token.op
                    };
                    self.reduce(
                        precedence(op) + u8::from(op == Op::Pow),
                        &mut operands,
                        &mut waiting,
                    );
                    waiting.push(Waiting::Infix(op));
                    if token.class == Class::Arrow {
                        waiting.push(Waiting::Prefix(Token {
                            class: Class::Minus,
                            ..token
                        }));
                    }
                }
                Rule::choice => {
                    self.reduce(0, &mut operands, &mut waiting);
                    let ways = self.values(&part.children)?;
                    operands[0] = self.add(Node::Choice(operands[0], ways[0], ways[1]));
                }
                _ => {
                    let Some((last, prefixes)) = part.children.split_last() else {
                        continue;
                    };
                    waiting.extend(
                        prefixes
                            .iter()
                            .map(|prefix| match self.tokens[prefix.start] {
                                Token {
                                    class: Class::Open, ..
                                } => Waiting::Cast(self.tokens[prefix.start + 1].class),
                                token => Waiting::Prefix(token),
                            }),
                    );
                    let is_signed = matches!(
                        waiting.last(),
                        Some(Waiting::Prefix(Token {
                            class: Class::Minus,
                            ..
                        }))
                    ) && last.end == last.start + 1
                        && matches!(
                            self.tokens[last.start].class,
                            Class::Integer | Class::Real | Class::Dotted
                        )
                        && self
                            .tokens
                            .get(last.end)
                            .is_none_or(|next| next.op != Op::Pow);
                    operands.push(if is_signed {
                        waiting.pop();
                        self.constant(self.tokens[last.start], true)?
                    } else {
                        self.value(last)?
                    });
                }
            }
        }
        self.reduce(0, &mut operands, &mut waiting);
        Ok(operands[0])
    }

    /// Applies the waiting operators that bind at least this tightly.
    fn reduce(
        &mut self,
        least: u8,
        operands: &mut SmallVec<[Expr; 4]>,
        waiting: &mut SmallVec<[Waiting<'a>; 4]>,
    ) {
        while let Some(&operator) = waiting
            .last()
            .filter(|operator| operator.precedence() >= least)
        {
            waiting.pop();
            let right = operands.pop().expect("an operand after every operator");
            let node = match operator {
                Waiting::Infix(op) => Node::Binary(
                    op,
                    operands.pop().expect("an operand before an infix"),
                    right,
                ),
                Waiting::Cast(class) => Node::Cast(
                    if class == Class::Float {
                        Type::FLOAT
                    } else {
                        Type::INT
                    },
                    right,
                ),
                Waiting::Prefix(token) => match token.class {
                    Class::Plus => self.listing.exprs[right],
                    Class::Star => self.pointee(right),
                    Class::Ampersand => Node::Address(right),
                    Class::Tilde => Node::Binary(Op::Xor, right, self.add(Node::Int(-1))),
                    _ => Node::Unary(
                        if token.op == Op::Not {
                            Op::Not
                        } else {
                            Op::Neg
                        },
                        right,
                    ),
                },
            };
            let is_plus = matches!(
                operator,
                Waiting::Prefix(Token {
                    class: Class::Plus,
                    ..
                })
            );
            operands.push(if is_plus { right } else { self.add(node) });
        }
    }

    /// `*address`, where `*(p + 4)` is `p[4]`.
    pub(super) fn pointee(&mut self, address: Expr) -> Node<'a> {
        let exprs = &mut self.listing.exprs;
        match exprs[address] {
            Node::Binary(Op::Add, base, offset)
                if matches!((exprs[base], exprs[offset]), (Node::Name(_), Node::Int(_))) =>
            {
                Node::Cell(base, exprs.list(&[offset]))
            }
            _ => Node::Cell(address, exprs.list(&[])),
        }
    }

    /// What stands to the left of an assignment.
    pub(super) fn place(&mut self, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        let inner = &tree.children[0];
        let mut place = self.postfix(inner, inner.start == tree.start)?;
        for _ in tree.start..inner.start {
            let cell = self.pointee(place);
            place = self.add(cell);
        }
        self.assignable(self.bounded(place, tree)?, self.text(tree))
    }

    pub(super) fn assignable(&self, place: Expr, text: &'a str) -> Result<Expr, Mistake<'a>> {
        match self.listing.exprs[place] {
            Node::Name(_) | Node::Made(_) | Node::ConditionCode | Node::Cell(..) => Ok(place),
            _ => Err(Mistake::new(text, format!("`{text}` cannot be assigned"))
                .help("assign to a name, `a[i]` or `*p`")),
        }
    }

    fn postfix(&mut self, tree: &Tree, is_assigned: bool) -> Result<Expr, Mistake<'a>> {
        let (first, token) = (&tree.children[0], self.tokens[tree.start]);
        let mut rest = &tree.children[1..];
        let base = match (
            first.rule,
            rest.first().filter(|next| next.rule == Rule::arguments),
        ) {
            (Rule::constant, _) => self.constant(token, false)?,
            (Rule::name, Some(arguments)) => {
                rest = &rest[1..];
                let arguments = self.values(&arguments.children)?;
                if is_assigned && token.class != Class::Load && !arguments.is_empty() {
                    self.own.define_array(token.text);
                    self.subscripted(token.text, &arguments)
                } else {
                    self.call(token, &arguments)?
                }
            }
            (Rule::name, None) => {
                if is_assigned || !rest.is_empty() {
                    self.own.define_variable(token);
                }
                self.add(match token.class {
                    Class::True | Class::False if !is_assigned && rest.is_empty() => {
                        Node::Int((token.class == Class::True).into())
                    }
                    _ => Node::Name(token.text),
                })
            }
            (Rule::bracketed, _) => {
                let address = self.value(&first.children[0])?;
                let cell = self.pointee(address);
                self.add(cell)
            }
            _ => self.value(first)?,
        };
        if rest.is_empty() {
            return Ok(base);
        }
        let mut subscripts = SmallVec::<[Expr; 4]>::new();
        for group in rest {
            subscripts.extend(self.values(&group.children)?);
        }
        Ok(self.cell(base, &subscripts))
    }

    fn subscripted(&mut self, array: &'a str, subscripts: &[Expr]) -> Expr {
        let base = self.add(Node::Name(array));
        self.cell(base, subscripts)
    }

    pub(super) fn constant(
        &mut self,
        token: Token<'a>,
        negated: bool,
    ) -> Result<Expr, Mistake<'a>> {
        let text = token.text.trim_start_matches('#');
        let (digits, negated) = text
            .strip_prefix('-')
            .map_or((text, negated), |digits| (digits, !negated));
        let node = match token.class {
            Class::Text => Node::Text(&text[1..text.len() - 1]),
            Class::Char => Node::Char(
                unescape(&text[1..text.len() - 1])
                    .chars()
                    .next()
                    .unwrap_or_default(),
            ),
            Class::Integer => {
                let size = match digits.get(..2) {
                    Some("0x" | "0X") => u64::from_str_radix(&digits[2..], 16),
                    _ => digits.parse(),
                };
                let value = size.ok().and_then(|size| {
                    i64::try_from(i128::from(size) * if negated { -1 } else { 1 }).ok()
                });
                Node::Int(value.ok_or_else(|| {
                    Mistake::new(token.text, "this integer does not fit in 64 bits")
                })?)
            }
            _ => match digits.trim_end_matches('f').parse::<f64>() {
                Ok(value) if value.is_finite() => Node::Float(if negated { -value } else { value }),
                _ => {
                    return Err(Mistake::new(
                        token.text,
                        "this number is too large for a float",
                    ));
                }
            },
        };
        Ok(self.add(node))
    }

    /// `word(arguments)`: a built-in, unless the listing defines a procedure or an array of that name.
    pub(super) fn call(
        &mut self,
        word: Token<'a>,
        arguments: &[Expr],
    ) -> Result<Expr, Mistake<'a>> {
        if self.own.is_array(word.text) && !arguments.is_empty() {
            return Ok(self.subscripted(word.text, arguments));
        }
        let node = match (word.class, arguments) {
            (Class::Function | Class::Prefix, &[only]) if word.op.operands().contains(&1) => {
                Node::Unary(word.op, only)
            }
            (Class::Function, &[first, _, ..]) if word.op.operands().contains(&2) => {
                return Ok(arguments[1..].iter().fold(first, |left, &right| {
                    self.add(Node::Binary(word.op, left, right))
                }));
            }
            (Class::Function, _) => {
                let count = if word.op.operands().contains(&1) {
                    "one operand"
                } else {
                    "two operands"
                };
                let mistake = Mistake::new(word.text, format!("`{}` takes {count}", word.text));
                return Err(
                    mistake.help("to call a procedure of that name, write `call` before it")
                );
            }
            (Class::Infix | Class::MinusWord, &[left, right]) if word.text.len() > 1 => {
                Node::Binary(word.op, left, right)
            }
            (Class::MinusWord, &[only]) => Node::Unary(Op::Neg, only),
            (Class::Copy, &[only]) => return Ok(only),
            (Class::Address, &[only]) => Node::Address(only),
            (Class::Load, &[address]) => self.pointee(address),
            (Class::Load, &[base, offset]) => Node::Cell(base, self.listing.exprs.list(&[offset])),
            (Class::Int | Class::ToInt, &[only]) => Node::Cast(Type::INT, only),
            (Class::Float | Class::ToFloat, &[only]) => Node::Cast(Type::FLOAT, only),
            (Class::Read | Class::ReadFloat, []) => Node::Input {
                float: word.class == Class::ReadFloat,
            },
            (Class::Phi, _) => {
                let mistake = Mistake::new(
                    word.text,
                    "a phi function belongs to SSA form, which is not read",
                );
                return Err(mistake.help("put a copy at the end of each predecessor in its place"));
            }
            _ => Node::Call(word.text, self.listing.exprs.list(arguments)),
        };
        Ok(self.add(node))
    }

    /// Any form that starts with `call`, which never names a built-in.
    fn explicit_call(&mut self, tree: &Tree) -> Result<Expr, Mistake<'a>> {
        let callee = self.tokens[tree.children[0].start].text;
        let node = match tree.children.get(1) {
            None => Node::CallAfterParams(callee, None),
            Some(count) if count.rule == Rule::count => {
                Node::CallAfterParams(callee, Some(self.whole_number(count)?))
            }
            Some(arguments) => Node::Call(callee, self.list(&arguments.children)?),
        };
        Ok(self.add(node))
    }

    /// A statement's number, or a count.
    pub(super) fn whole_number(&self, tree: &Tree) -> Result<u32, Mistake<'a>> {
        let text = self.tokens[tree.start].text;
        let digits = text.trim_start_matches('#').trim_end_matches('.');
        let number = digits
            .strip_prefix("0x")
            .map_or(digits.parse(), |hex| u32::from_str_radix(hex, 16));
        number
            .ok()
            .filter(|&number| number <= i32::MAX as u32)
            .ok_or_else(|| Mistake::new(text, "this number is out of range"))
    }
}

pub(super) fn too_deep(place: &str) -> Mistake<'_> {
    Mistake::new(
        place,
        format!("this expression nests more than {DEPTH_LIMIT} deep"),
    )
    .help("compute its inner parts into temporaries first")
}
