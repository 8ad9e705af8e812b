//! Where the body of an `if` or a loop ends. Listings mark that with braces, with `end`, or by indentation alone.

use super::flattener::{Body, Flattener, Kind, Open};
use crate::syntax::{Bracket, Item, Style, What};

impl<'a> Flattener<'a, '_, '_> {
    /// How the body after a head will end.
    pub(super) fn body(&self, head: &Item, style: Style, closer: Bracket) -> Body {
        let Some(first) = self.peek() else {
            return Body::One;
        };
        let has_closers = if closer == Bracket::If {
            self.habits.closes_ifs
        } else {
            self.habits.closes_loops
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
                let expects_closer = has_closers || self.habits.has_spare_ends;
                let is_closed = style == Style::Words && expects_closer && line.any(is_closer);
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
            _ if first.indent > head.indent
                && (style != Style::C || self.habits.has_spare_ends) =>
            {
                Body::Indented
            }
            _ if self.habits.has_spare_ends && style == Style::Words => Body::Closed(closer),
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
        let Some(outer) = self.enclosing() else {
            return false;
        };
        let may_end_here = outer.body == Body::Indented || outer.body == Body::Closed(closer);
        if !may_end_here || matches!(outer.kind, Kind::Block | Kind::Proc) {
            return false;
        }
        if item.line == self.line {
            outer.head.line == item.line && matches!(item.what, What::End(_))
        } else {
            outer.head.indent >= item.indent
        }
    }

    /// Whether an `else` comes next, for the `if` whose first body has just ended.
    pub(super) fn has_else(&self) -> bool {
        self.peek().is_some_and(|next| {
            matches!(next.what, What::Else) && !self.is_outer(next, Bracket::If)
        })
    }

    /// Takes an `end` that lines up with a head whose body has ended without it.
    pub(super) fn absorb_closer(&mut self, head: &Item, closer: Bracket) {
        let Some(next) = self.peek() else { return };
        let What::End(end) = next.what else { return };
        if next.indent != head.indent {
            return;
        }
        let needs_it = |outer: &Open| outer.head.indent >= next.indent;
        let is_spare = end == Bracket::Word
            && self.habits.has_spare_ends
            && !self.enclosing().is_some_and(needs_it);
        let is_own = end == closer && !self.is_outer(next, closer);
        if is_own || is_spare {
            self.take_peeked();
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
    pub(super) fn extend_body_by_indentation(&mut self) -> bool {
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
        let line = open.head.line;
        let place = self.rest[0].place;
        if self.habits.brackets_bodies {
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
}
