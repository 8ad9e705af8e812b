//! Turns structured statements into labels and jumps, as a textbook does.
//!
//! ```text
//! while (i < n)           L1: if i >= n goto L2
//!     i = i + 1;     =>       i = i + 1
//!                             goto L1
//!                         L2:
//! ```
//!
//! The statements that are still open are kept on a stack, so they may nest to any depth.

use std::collections::VecDeque;

use crate::Diagnostics;
use crate::syntax::{Bracket, Expr, Item, Style, Target, What};

/// Where the body of an open statement ends.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// After one statement, which may be a block.
    One,
    /// At a word or sign such as `end if` or `}`.
    Closed(Bracket),
    /// At the first line that is indented no deeper than its head.
    Indented,
    /// At `until`, or at the `while` of a `do`.
    Tail,
}

enum Kind<'a> {
    Block,
    /// A procedure, whose body is `Tail` if no bracket has opened it.
    Proc,
    Then {
        skip: Target<'a>,
        style: Style,
    },
    Else {
        end: Target<'a>,
    },
    /// A loop. `next` is where `continue` goes.
    Loop {
        top: Target<'a>,
        next: Target<'a>,
        end: Target<'a>,
        steps: Vec<Item<'a>>,
        tests_last: bool,
    },
}

struct Open<'a> {
    kind: Kind<'a>,
    body: Body,
    head: Item<'a>,
    /// Where `continue` and `break` go from inside it.
    exits: Option<(Target<'a>, Target<'a>)>,
}

struct Flattener<'a, 'd, 's> {
    rest: VecDeque<Item<'a>>,
    flat: Vec<Item<'a>>,
    open: Vec<Open<'a>>,
    labels: u32,
    /// The line of the item that was taken last.
    line: u32,
    /// Whether the listing has an `end if`, an `end while`, and more of a plain `end` than it has beginnings.
    closes_ifs: bool,
    closes_loops: bool,
    has_spare_ends: bool,
    /// Whether any branch or loop has its body between braces, or `begin` and `end`.
    brackets_bodies: bool,
    diagnostics: &'d mut Diagnostics<'s>,
}

/// The same listing with only simple statements. `End(Proc)` ends each procedure that the listing itself closes.
pub(super) fn flatten<'a>(items: Vec<Item<'a>>, diagnostics: &mut Diagnostics) -> Vec<Item<'a>> {
    let (mut closes_ifs, mut closes_loops, mut spare_ends) = (false, false, 0);
    for item in &items {
        match item.what {
            What::End(Bracket::If) => closes_ifs = true,
            What::End(Bracket::Loop) => closes_loops = true,
            What::End(Bracket::Word) => spare_ends += 1,
            What::Begin(Bracket::Word) => spare_ends -= 1,
            _ => {}
        }
    }
    let brackets_bodies = items.array_windows().any(|[before, item]| {
        let follows_header = matches!(before.what, What::Header(_) | What::Declare(_));
        matches!(item.what, What::Begin(Bracket::Curly | Bracket::Word)) && !follows_header
    });
    let (flat, rest, has_spare_ends) = (
        Vec::with_capacity(items.len()),
        items.into(),
        spare_ends > 0,
    );
    let open = Vec::new();
    let mut this = Flattener {
        rest,
        flat,
        open,
        labels: 0,
        line: 0,
        closes_ifs,
        closes_loops,
        has_spare_ends,
        brackets_bodies,
        diagnostics,
    };
    while let Some(item) = this.take().filter(|_| !this.diagnostics.has_errors()) {
        if this.item(item) {
            this.statement_ends();
        }
    }
    this.check_all_closed();
    this.flat
}

impl<'a> Flattener<'a, '_, '_> {
    fn take(&mut self) -> Option<Item<'a>> {
        self.rest.pop_front().inspect(|item| self.line = item.line)
    }

    /// The next item that is no label or number.
    fn peek(&self) -> Option<&Item<'a>> {
        self.rest.iter().take(16).find(|item| !item.is_mark())
    }

    /// Takes the item that `peek` gave, and keeps the marks before it.
    fn take_peeked(&mut self) -> Option<Item<'a>> {
        while self.rest.front()?.is_mark() {
            self.flat.extend(self.rest.pop_front());
        }
        self.take()
    }

    fn label(&mut self) -> Target<'a> {
        self.labels += 1;
        Target::Made(self.labels)
    }

    fn enter(&mut self, kind: Kind<'a>, body: Body, head: Item<'a>) {
        let exits = match kind {
            Kind::Loop { next, end, .. } => Some((next, end)),
            _ => self.open.last().and_then(|outer| outer.exits),
        };
        self.open.push(Open {
            kind,
            body,
            head,
            exits,
        });
    }

    fn branch(&mut self, head: &Item<'a>, condition: Expr, when: bool, target: Target<'a>) {
        self.flat.push(head.with(What::Branch {
            condition,
            when,
            targets: Box::new((target, None)),
            is_written: false,
        }));
    }

    /// Handles an item, and says whether it completes a statement.
    fn item(&mut self, item: Item<'a>) -> bool {
        match item.what {
            What::If {
                condition,
                when,
                style,
            } => return self.conditional(item, condition, when, style),
            What::While { condition, .. } if self.ends_do(&item) => {
                return self.tail(&item, condition, true);
            }
            What::While { condition, style } => {
                self.open_loop(item, Some(condition), Vec::new(), style)
            }
            What::For {
                condition,
                starts,
                steps,
                style,
            } => {
                self.flat.extend(self.rest.drain(..starts as usize));
                let steps = self.rest.drain(..steps as usize).collect();
                self.open_loop(item, condition, steps, style);
            }
            What::Do | What::Repeat => {
                let (top, next, end) = (self.label(), self.label(), self.label());
                self.flat.push(item.with(What::Label(top)));
                let is_block = self
                    .peek()
                    .is_some_and(|next| matches!(next.what, What::Begin(_)));
                let body = if is_block && matches!(item.what, What::Do) {
                    Body::One
                } else {
                    Body::Tail
                };
                self.enter(
                    Kind::Loop {
                        top,
                        next,
                        end,
                        steps: Vec::new(),
                        tests_last: true,
                    },
                    body,
                    item,
                );
            }
            What::Until(condition) => return self.tail(&item, condition, false),
            What::Break | What::Continue => {
                self.flat
                    .push(item.with(self.exit(&item).map_or(What::Nop, What::Goto)));
                if self.exit(&item).is_none() && matches!(item.what, What::Break) {
                    self.diagnostics
                        .error(item.place, "this `break` is in no loop");
                }
                return true;
            }
            What::Else => match self.open.last() {
                Some(Open {
                    kind: Kind::Then { .. },
                    body: Body::Closed(_),
                    ..
                }) => self.otherwise(item),
                _ => {
                    _ = self
                        .diagnostics
                        .error(item.place, format!("this `{}` follows no `if`", item.place))
                }
            },
            What::Header(_) => self.procedure(item),
            What::Begin(bracket) => self.begin(item, bracket),
            What::End(bracket) => return self.end(item, bracket),
            What::Empty => return true,
            _ => {
                let is_last_part =
                    !item.is_mark() && (self.open.is_empty() || !self.goes_on(&item));
                self.flat.push(item);
                return is_last_part;
            }
        }
        false
    }

    /// Whether the next item is part of the same statement, as in `read a, b` or `i = j = 0`.
    fn goes_on(&self, item: &Item) -> bool {
        self.rest
            .front()
            .is_some_and(|next| std::ptr::eq(next.place, item.place))
    }

    /// Where a `goto`, a `break` or a `continue` goes.
    fn exit(&self, item: &Item<'a>) -> Option<Target<'a>> {
        let exits = self.open.last().and_then(|open| open.exits);
        match item.what {
            What::Goto(target) => Some(target),
            What::Continue => exits.map(|(next, _)| next),
            What::Break => exits.map(|(_, end)| end),
            _ => None,
        }
    }

    fn conditional(&mut self, head: Item<'a>, condition: Expr, when: bool, style: Style) -> bool {
        let body = self.body(&head, style, Bracket::If);
        let Some(target) = self
            .rest
            .front()
            .and_then(|next| self.exit(next))
            .filter(|_| body == Body::One)
        else {
            let skip = self.label();
            self.branch(&head, condition, !when, skip);
            self.enter(Kind::Then { skip, style }, body, head);
            return false;
        };
        let jump = self.take().expect("the jump that was just seen");
        let (mut otherwise, mut word) = (None, None);
        if self.has_else() {
            word = self.take_peeked();
            if let Some(&Item {
                what: What::Goto(target),
                ..
            }) = self.rest.front()
            {
                (otherwise, word) = (Some(target), self.take().and(None));
            }
        }
        let what = What::Branch {
            condition,
            when,
            targets: Box::new((target, otherwise)),
            is_written: true,
        };
        self.flat.push(Item {
            line: head.line,
            ..jump.with(what)
        });
        let Some(word) = word else {
            self.absorb_closer(&head, Bracket::If);
            return true;
        };
        let (end, body) = (self.label(), self.body(&word, style, Bracket::If));
        self.enter(Kind::Else { end }, body, head);
        false
    }

    /// How the body after a head will end.
    fn body(&self, head: &Item, style: Style, closer: Bracket) -> Body {
        let Some(first) = self.peek() else {
            return Body::One;
        };
        let has_closers = if closer == Bracket::If {
            self.closes_ifs
        } else {
            self.closes_loops
        };
        let is_closer = |item: &Item| matches!(item.what, What::End(end) if end == closer || end == Bracket::Word);
        match first.what {
            What::Begin(_) => Body::One,
            What::If { .. } if first.line == head.line && matches!(head.what, What::Else) => {
                Body::One
            }
            _ if first.line == head.line => {
                let mut line = self
                    .rest
                    .iter()
                    .take(64)
                    .take_while(|item| item.line == head.line);
                let is_closed = style == Style::Words
                    && (has_closers || self.has_spare_ends)
                    && line.any(is_closer);
                if is_closed {
                    Body::Closed(closer)
                } else {
                    Body::One
                }
            }
            _ if has_closers && (style != Style::C || first.indent > head.indent) => {
                Body::Closed(closer)
            }
            What::Goto(_) if style != Style::Words || first.indent <= head.indent => Body::One,
            _ if first.indent > head.indent && (style != Style::C || self.has_spare_ends) => {
                Body::Indented
            }
            _ if self.has_spare_ends && style == Style::Words => Body::Closed(closer),
            _ => Body::One,
        }
    }

    /// The innermost open statement that has several in its body.
    fn enclosing(&self) -> Option<&Open<'a>> {
        self.open
            .iter()
            .rev()
            .take(64)
            .find(|open| open.body != Body::One)
    }

    /// Whether an item belongs to an enclosing statement, by the layout.
    fn is_outer(&self, item: &Item, closer: Bracket) -> bool {
        let ends_there =
            |outer: &Open| outer.body == Body::Indented || outer.body == Body::Closed(closer);
        let outer = self
            .enclosing()
            .filter(|outer| ends_there(outer) && !matches!(outer.kind, Kind::Block | Kind::Proc));
        outer.is_some_and(|outer| match item.line == self.line {
            true => outer.head.line == item.line && matches!(item.what, What::End(_)),
            false => outer.head.indent >= item.indent,
        })
    }

    /// Whether an `else` comes next, for the `if` whose first body has just ended.
    fn has_else(&self) -> bool {
        self.peek().is_some_and(|next| {
            matches!(next.what, What::Else) && !self.is_outer(next, Bracket::If)
        })
    }

    /// Takes an `end` that lines up with a head whose body has ended without it.
    fn absorb_closer(&mut self, head: &Item, closer: Bracket) {
        let Some(
            next @ &Item {
                what: What::End(end),
                ..
            },
        ) = self.peek()
        else {
            return;
        };
        let needs_it = |outer: &Open| outer.head.indent >= next.indent;
        let is_spare =
            end == Bracket::Word && self.has_spare_ends && !self.enclosing().is_some_and(needs_it);
        if next.indent == head.indent && (end == closer && !self.is_outer(next, closer) || is_spare)
        {
            self.take_peeked();
        }
    }

    fn otherwise(&mut self, word: Item<'a>) {
        let Some(Open {
            kind: Kind::Then { skip, style },
            body,
            head,
            ..
        }) = self.open.pop()
        else {
            return;
        };
        let end = self.label();
        if self.flat.last().is_none_or(Item::falls_through) {
            self.flat.push(word.with(What::Goto(end)));
        }
        self.flat.push(word.with(What::Label(skip)));
        let chains = self
            .peek()
            .is_some_and(|next| next.line == word.line && matches!(next.what, What::If { .. }));
        let is_closed = matches!(body, Body::Closed(_)) && !chains;
        self.enter(
            Kind::Else { end },
            if is_closed {
                body
            } else {
                self.body(&word, style, Bracket::If)
            },
            head,
        );
    }

    fn open_loop(
        &mut self,
        head: Item<'a>,
        condition: Option<Expr>,
        steps: Vec<Item<'a>>,
        style: Style,
    ) {
        let (top, end) = (self.label(), self.label());
        let next = if steps.is_empty() { top } else { self.label() };
        self.flat.push(head.with(What::Label(top)));
        condition
            .into_iter()
            .for_each(|condition| self.branch(&head, condition, false, end));
        let has_do = self
            .rest
            .front()
            .is_some_and(|next| matches!(next.what, What::Do))
            && style == Style::Unmarked;
        let style = if has_do {
            self.take().map_or(style, |_| Style::Words)
        } else {
            style
        };
        let body = self.body(&head, style, Bracket::Loop);
        self.enter(
            Kind::Loop {
                top,
                next,
                end,
                steps,
                tests_last: false,
            },
            body,
            head,
        );
    }

    /// Whether a `while` is the test of the open `do`, rather than a loop inside it.
    fn ends_do(&self, item: &Item) -> bool {
        let is_do = |open: &&Open| open.body == Body::Tail && matches!(open.head.what, What::Do);
        let starts_loop = |open: &Open| match self.rest.front() {
            Some(Item {
                what: What::Empty | What::End(_),
                ..
            })
            | None => false,
            Some(next) => {
                next.line == item.line
                    || item.indent > open.head.indent && item.line != open.head.line
            }
        };
        self.open
            .last()
            .filter(is_do)
            .is_some_and(|open| !starts_loop(open))
    }

    /// Ends a loop at its test, which goes round again when the condition's truth is `when`.
    fn tail(&mut self, test: &Item<'a>, condition: Expr, when: bool) -> bool {
        let Some(Open {
            kind: Kind::Loop { top, next, end, .. },
            body: Body::Tail,
            ..
        }) = self.open.pop()
        else {
            self.diagnostics
                .error(test.place, "this `until` follows no `repeat`");
            return false;
        };
        self.flat.push(test.with(What::Label(next)));
        self.branch(test, condition, when, top);
        self.flat.push(test.with(What::Label(end)));
        self.rest
            .pop_front_if(|next| matches!(next.what, What::Empty));
        true
    }

    /// Closes every open statement that ends with the one that has just ended.
    fn statement_ends(&mut self) {
        while !self.extend_body_by_indentation()
            && let Some(open) = self.open.last()
        {
            let is_deeper = |next: &Item| {
                let stays = next.line == self.line && !matches!(next.what, What::Else);
                stays || next.indent > open.head.indent && next.line != self.line
            };
            match open.body {
                Body::One => {}
                Body::Indented if !self.peek().is_some_and(is_deeper) => {}
                _ => return,
            }
            let mut open = self.open.pop().expect("the statement that was just seen");
            match open.kind {
                Kind::Then { .. } if self.has_else() => {
                    self.open.push(open);
                    return self
                        .take_peeked()
                        .into_iter()
                        .for_each(|word| self.otherwise(word));
                }
                Kind::Loop {
                    tests_last: true, ..
                } => {
                    open.body = Body::Tail;
                    self.open.push(open);
                    let (condition, when) = match self.peek().map(|next| &next.what) {
                        Some(&What::While { condition, .. }) => (condition, true),
                        Some(&What::Until(condition)) => (condition, false),
                        _ => return,
                    };
                    self.take_peeked()
                        .into_iter()
                        .for_each(|test| _ = self.tail(&test, condition, when));
                }
                _ => {
                    self.absorb_closer(
                        &open.head,
                        if let Kind::Loop { .. } = open.kind {
                            Bracket::Loop
                        } else {
                            Bracket::If
                        },
                    );
                    self.close(open);
                }
            }
        }
    }

    /// Whether the next statement is indented like the last one of a body that has no braces.
    fn next_is_indented_like_body(&self, open: &Open) -> bool {
        let (Some(last), Some(next)) = (self.flat.last(), self.rest.front()) else {
            return false;
        };
        let ends_body = last.line > open.head.line && last.line == self.line && !last.is_mark();
        let lines_up =
            last.indent == next.indent && last.line < next.line && next.indent > open.head.indent;
        ends_body && lines_up && next.is_statement()
    }

    /// C ends a body without braces after one statement, and a slide where its indentation ends. A listing that never
    /// puts braces round a body is taken for a slide. Says whether the body goes on.
    fn extend_body_by_indentation(&mut self) -> bool {
        let Some(open) = self.open.last() else {
            return false;
        };
        let is_loop_or_branch = matches!(
            open.kind,
            Kind::Then { .. } | Kind::Else { .. } | Kind::Loop { .. }
        );
        if open.body != Body::One || !is_loop_or_branch || !self.next_is_indented_like_body(open) {
            return false;
        }
        let (line, place) = (open.head.line, self.rest[0].place);
        if self.brackets_bodies {
            self.diagnostics
                .error(
                    place,
                    format!("this is indented like the body of line {line}, which has no braces"),
                )
                .help("put the body between `{` and `}`, or take this line's indentation away");
            return false;
        }
        self.diagnostics.warning(
            place,
            format!("by its indentation, this is part of the body of line {line}"),
        );
        self.open
            .last_mut()
            .expect("the statement that was just seen")
            .body = Body::Indented;
        true
    }

    fn close(&mut self, Open { kind, head, .. }: Open<'a>) {
        match kind {
            Kind::Block => {}
            Kind::Proc => self.flat.push(head.with(What::End(Bracket::Proc))),
            Kind::Then { skip: end, .. } | Kind::Else { end } => {
                self.flat.push(head.with(What::Label(end)))
            }
            Kind::Loop {
                top,
                next,
                end,
                steps,
                ..
            } => {
                self.flat
                    .extend((next != top).then(|| head.with(What::Label(next))));
                self.flat.extend(steps);
                self.flat
                    .extend([What::Goto(top), What::Label(end)].map(|what| head.with(what)));
            }
        }
    }

    fn procedure(&mut self, header: Item<'a>) {
        // A procedure that nothing opens ends at the next, and a `start` need not have an `end`.
        while self.open.pop_if(|open| open.may_stay_open()).is_some() {}
        if let Some(outer) = self.open.last() {
            let help = format!(
                "close what line {} opens before it: procedures do not nest",
                outer.head.line
            );
            self.diagnostics
                .error(header.place, "a procedure cannot start here")
                .help(help);
        }
        let head = header.with(What::Empty);
        self.flat.push(header);
        let is_preamble =
            |item: &&Item| item.is_mark() || matches!(item.what, What::Declare(_) | What::Empty);
        let preamble = self.rest.iter().take_while(is_preamble).count();
        let body = match self.rest.get(preamble).map(|next| &next.what) {
            Some(&What::Begin(bracket))
                if bracket != Bracket::Curly
                    || self.rest.iter().take(preamble).all(Item::is_mark) =>
            {
                self.rest.remove(preamble);
                Body::Closed(bracket)
            }
            _ => Body::Tail,
        };
        self.enter(Kind::Proc, body, head);
    }

    fn begin(&mut self, item: Item<'a>, bracket: Bracket) {
        self.enter(
            Kind::Block,
            Body::Closed(if bracket == Bracket::Proc {
                Bracket::Word
            } else {
                bracket
            }),
            item,
        );
    }

    fn end(&mut self, item: Item<'a>, bracket: Bracket) -> bool {
        let closes = |open: &mut Open| match (open.body, bracket) {
            (Body::Closed(Bracket::Curly), _) | (_, Bracket::Curly) => {
                open.body == Body::Closed(bracket)
            }
            (Body::Closed(Bracket::Word | Bracket::Proc), Bracket::Proc) => true,
            (Body::Closed(expected), _) => expected == bracket || bracket == Bracket::Word,
            (Body::Tail, Bracket::Word | Bracket::Proc) => matches!(open.kind, Kind::Proc),
            _ => false,
        };
        if let Some(open) = self.open.pop_if(closes) {
            self.close(open);
            return true;
        }
        match self.open.last() {
            None if bracket == Bracket::Word && self.peek().is_some_and(Item::is_statement) => {
                self.flat.push(item.with(What::Halt));
            }
            None if matches!(bracket, Bracket::Word | Bracket::Proc) => {}
            Some(open) if open.body == Body::One => {
                self.diagnostics.error(
                    item.place,
                    format!("expected a statement, found `{}`", item.place),
                );
            }
            Some(open) if !matches!(open.kind, Kind::Proc) || open.body != Body::Tail => {
                let message = format!(
                    "this `{}` does not close what line {} opens",
                    item.place, open.head.line
                );
                self.diagnostics.error(item.place, message);
            }
            _ => {
                _ = self
                    .diagnostics
                    .error(item.place, format!("this `{}` closes nothing", item.place))
            }
        }
        false
    }

    fn check_all_closed(&mut self) {
        let Some(open) = self.open.iter().rev().find(|open| !open.may_stay_open()) else {
            return;
        };
        let message = match open.body {
            _ if self.diagnostics.has_errors() => return,
            Body::Closed(Bracket::Curly) => "this has no closing `}`",
            Body::Closed(_) => "this has no `end`",
            Body::Tail => "this loop has no `while` or `until` at its end",
            Body::One | Body::Indented => "expected a statement after this, but the listing ends",
        };
        self.diagnostics.error(open.head.place, message);
    }
}

impl Open<'_> {
    fn may_stay_open(&self) -> bool {
        matches!(self.kind, Kind::Proc | Kind::Block) && self.body != Body::Closed(Bracket::Curly)
    }
}
