//! Matches what opens a block or a procedure with what closes it.

use super::flattener::{Body, Flattener, Kind, Open};
use crate::syntax::{Bracket, Item, What};

impl<'a> Flattener<'a, '_, '_> {
    pub(super) fn procedure(&mut self, header: Item<'a>) {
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

    pub(super) fn begin(&mut self, item: Item<'a>, bracket: Bracket) {
        let closer = if bracket == Bracket::Proc {
            Bracket::Word
        } else {
            bracket
        };
        self.enter(Kind::Block, Body::Closed(closer), item);
    }

    pub(super) fn end(&mut self, item: Item<'a>, bracket: Bracket) -> bool {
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
                self.diagnostics
                    .error(item.place, format!("this `{}` closes nothing", item.place));
            }
        }
        false
    }

    pub(super) fn check_all_closed(&mut self) {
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
