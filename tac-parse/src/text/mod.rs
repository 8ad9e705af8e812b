//! Reads statements, line by line: the core notation, and every spelling and structure that people add to it.
//!
//! `tokens` splits a line and `shapes` runs the grammar on it. `statements`, `expressions` and `declarations` turn the
//! tree into items, and `mistakes` explains a line that has none.
//!
//! Quadruples and triples (`fields`, `rows`) and machine code (`mnemonics`, `instructions`) have a grammar each. It gets
//! the first look at a line, and what it leaves, such as a declaration or a header, is read as a statement.

mod declarations;
mod equals;
mod expressions;
mod fields;
mod instructions;
mod mistakes;
pub(crate) mod mnemonics;
mod own;
pub(crate) mod rows;
mod shapes;
mod statements;
mod tokens;

use std::ops::Range;

use equals::Equals;
pub(crate) use fields::is_blank;
use mistakes::Mistake;
use mnemonics::Machine;
use own::Own;
pub(crate) use own::is_operand_word;
use rows::Table;
use shapes::{Rule, Shapes, Tree};
use tac_ir::{Dialect, Notation, Program};
use tokens::{Lexer, Token};
pub(crate) use tokens::{is_name, unescape};

use crate::spellings::Class;
use crate::syntax::{DEPTH_LIMIT, Expr, Listing, What};
use crate::{Diagnostics, Settings, Source, lower};

/// How many lines one statement may run over.
const CONTINUATION_LIMIT: usize = 1000;

pub(crate) fn read<'a>(
    source: &'a Source<'a>,
    notation: Notation,
    settings: &Settings,
    diagnostics: &mut Diagnostics<'a>,
) -> Program {
    let mut reader = Reader::new(source, notation, settings, diagnostics);
    reader.lines();
    if reader.own.came_late(source) {
        let own = reader.own;
        diagnostics.clear();
        reader = Reader {
            own,
            ..Reader::new(source, notation, settings, diagnostics)
        };
        reader.lines();
    }
    reader.equals.refuse_ambiguous(reader.diagnostics);
    if reader.machine.is_source_first {
        reader.diagnostics.warning(
            "",
            "these instructions are read with the source first, and the destination last",
        );
    }
    lower::lower(reader.listing, notation, source, settings, diagnostics)
}

/// Whether more of a text's first lines are `in_favour` of a notation than look like assignments or jumps.
fn ballot<'a>(source: &'a Source, mut in_favour: impl FnMut(&'a str) -> bool) -> bool {
    const VOTES: usize = 12;
    const LINES: usize = 1000;
    let code = source.lines().take(LINES).map(|(_, line)| line);
    let votes = code
        .filter(|line| line.len() < LINES && !is_ruler(line) && !is_banner(line))
        .filter_map(|line| match in_favour(line) {
            true => Some(1),
            false => {
                let code = line
                    .split("//")
                    .next()
                    .filter(|code| !code.trim_start().starts_with(['#', ';']))?;
                ["=", "<-", " goto "]
                    .iter()
                    .any(|sign| code.contains(sign))
                    .then_some(-1)
            }
        });
    votes.take(VOTES).sum::<i32>() > 0
}

struct Reader<'a, 'd> {
    source: &'a Source<'a>,
    notation: Notation,
    diagnostics: &'d mut Diagnostics<'a>,
    lexer: Lexer<'a>,
    shapes: Shapes,
    own: Own<'a>,
    table: Table<'a>,
    machine: Machine,
    listing: Listing<'a>,
    equals: Equals<'a>,
    /// The line that is being read: its tokens, its number, and the column where its code starts.
    tokens: Vec<Token<'a>>,
    line: u32,
    indent: u16,
}

impl<'a, 'd> Reader<'a, 'd> {
    fn new(
        source: &'a Source<'a>,
        notation: Notation,
        settings: &Settings,
        diagnostics: &'d mut Diagnostics<'a>,
    ) -> Self {
        let lexer = Lexer::new(settings, notation == Notation::Machine);
        let (shapes, own, table, machine, listing, tokens) = Default::default();
        let mut this = Self {
            source,
            notation,
            diagnostics,
            lexer,
            shapes,
            own,
            table,
            machine,
            listing,
            equals: Equals::default(),
            tokens,
            line: 0,
            indent: 0,
        };
        match notation {
            Notation::Quads | Notation::Triples => {
                this.table = Table::survey(source, &this.lexer.spellings, notation)
            }
            Notation::Machine => {
                this.machine = Machine::survey(source, settings);
                this.listing.is_register = Some(this.machine.is_register);
                let origins = [("bril", Dialect::Bril), ("nju", Dialect::Nju)];
                let named = |rules| {
                    origins
                        .into_iter()
                        .find_map(|(name, origin)| (name == rules).then_some(origin))
                };
                this.listing.origin = source.directives("rules").find_map(named);
            }
            _ => {}
        }
        this
    }

    /// Lets the notation's own grammar read a line, and says whether it did.
    fn own_notation(&mut self, line: &'a str) -> bool {
        let is_remark = self.lexer.open_comment.is_some();
        let is_row = matches!(self.notation, Notation::Quads | Notation::Triples)
            && !is_remark
            && !is_ruler(line);
        let mut read = if is_row { self.row(line) } else { Ok(false) };
        if matches!(read, Ok(false)) {
            self.tokens.clear();
            self.lexer.line(line, &mut self.tokens);
            if self.notation == Notation::Machine {
                read = self.instructions();
            }
        }
        read.unwrap_or_else(|mistake| {
            mistake.report(self.diagnostics);
            true
        })
    }

    fn lines(&mut self) {
        let mut lines = self.source.lines();
        while let Some((number, line)) = lines.next().filter(|_| !self.diagnostics.is_full()) {
            self.line = number;
            if self.own_notation(line) || self.tokens.is_empty() {
                continue;
            }
            let at_top = self.listing.items.is_empty() && !self.diagnostics.has_errors();
            if at_top && self.is_heading(lines.clone().next().map(|(_, next)| next)) {
                self.skip_title(line);
            } else if let [
                Token {
                    class: Class::Dot, ..
                },
            ] = self.tokens[..]
            {
                self.lone_dot(line);
            } else if let Err(mistake) = self.statements(line)
                && !is_ruler(line)
                && !self.continued(line, &mut lines)
            {
                if is_banner(line) || at_top && self.is_prose() {
                    self.skip_title(line);
                } else {
                    mistake
                        .unwrap_or_else(|| self.refusal(Rule::line))
                        .report(self.diagnostics);
                }
            }
        }
        if let Some(start) = self.lexer.open_comment {
            self.diagnostics
                .error(start, "this comment has no closing `*/`");
        }
    }

    /// Reads the current tokens. The error is empty if the grammar refuses them, as finding out why takes time.
    fn statements(&mut self, line: &'a str) -> Result<(), Option<Mistake<'a>>> {
        self.own.hide(&mut self.tokens);
        if let Some(mistake) = mistakes::field_through_pointer(&self.tokens) {
            return Err(Some(mistake));
        }
        let tree = self.parse(Rule::line)?;
        self.equals.observe(&self.tokens, &tree);
        let in_margin = |piece: &&Tree| {
            matches!(
                piece.rule,
                Rule::claim | Rule::number | Rule::label | Rule::tag
            )
        };
        let code = tree
            .children
            .iter()
            .find(|piece| !in_margin(piece))
            .map_or(0, |piece| piece.start);
        self.indent = column(line, self.tokens[code].text);
        let before = self.listing.items.len();
        let read = tree.children.iter().try_for_each(|piece| self.piece(piece));
        read.inspect_err(|_| self.listing.items.truncate(before))
            .map_err(Some)
    }

    fn parse(&mut self, rule: Rule) -> Result<std::rc::Rc<Tree>, Option<Mistake<'a>>> {
        if self.tokens.len() > DEPTH_LIMIT {
            // The grammar recurses on brackets, so their depth is bounded first.
            // The braces of a thunk lie inside those of a call, and are counted apart.
            let (mut brackets, mut braces) = (0, 0);
            for token in &self.tokens {
                match token.class {
                    Class::Question if rule == Rule::machine_line => {}
                    Class::Open | Class::OpenSquare | Class::Question => brackets += 1,
                    Class::Close | Class::CloseSquare => brackets -= usize::from(brackets > 0),
                    Class::OpenCurly => braces += 1,
                    Class::CloseCurly => braces -= usize::from(braces > 0),
                    _ => {}
                }
                if brackets.max(braces) > DEPTH_LIMIT {
                    return Err(Some(expressions::too_deep(token.text)));
                }
            }
        }
        self.shapes.parse(rule, &self.tokens).ok_or(None)
    }

    /// Reads a statement that runs on: one with an open bracket, or with an operator last and the next line indented.
    fn continued(
        &mut self,
        line: &'a str,
        lines: &mut (impl Iterator<Item = (u32, &'a str)> + Clone),
    ) -> bool {
        use Class::*;
        let (own_tokens, open_comment, mut ahead) =
            (self.tokens.len(), self.lexer.open_comment, lines.clone());
        let (mut open, mut counted) = (0, 0);
        for _ in 0..CONTINUATION_LIMIT {
            let brackets = self.tokens[counted..]
                .iter()
                .map(|token| match token.class {
                    Open | OpenSquare => 1,
                    Close | CloseSquare => -1,
                    _ => 0,
                });
            (open, counted) = (open + brackets.sum::<i64>(), self.tokens.len());
            let dangles = matches!(
                self.tokens[counted - 1].class,
                Sign | Plus | Minus | Star | Comma | Equals | Becomes
            );
            if open <= 0 && !dangles {
                if counted > own_tokens && self.statements(line).is_ok() {
                    *lines = ahead;
                    return true;
                }
                break;
            }
            let Some((_, next)) = ahead.next() else { break };
            self.lexer.line(next, &mut self.tokens);
            let assigns = self.tokens[counted..]
                .iter()
                .any(|token| matches!(token.class, Equals | Becomes | Arrow));
            if open <= 0
                && (assigns || column(next, next.trim_start()) <= column(line, line.trim_start()))
            {
                break;
            }
        }
        self.tokens.truncate(own_tokens);
        self.lexer.open_comment = open_comment;
        false
    }

    /// Whether a line above all the code is a title although it might be read: one word, or words over a ruler.
    fn is_heading(&self, next: Option<&str>) -> bool {
        let is_word =
            |token: &Token| token.class.is_word() && token.text.chars().all(char::is_alphabetic);
        match &self.tokens[..] {
            words if next.is_some_and(is_ruler) => words.iter().all(is_word),
            [word] => {
                let is_unique = || self.source.text().matches(word.text).nth(1).is_none();
                let is_title = word.class == Class::Name || word.text == "Output";
                is_title
                    && is_word(word)
                    && word.text.len() > 2
                    && word.text != "main"
                    && next.is_some()
                    && is_unique()
            }
            _ => false,
        }
    }

    /// Whether a line that cannot be read is a title, rather than a statement with a mistake in it.
    fn is_prose(&self) -> bool {
        use Class::*;
        let words = self
            .tokens
            .iter()
            .take_while(|token| token.class.is_word())
            .count();
        let first = &self.tokens[0];
        let has = |class| self.tokens.iter().any(|token| token.class == class);
        let starts_statement = matches!(
            first.class,
            If | IfFalse
                | Goto
                | While
                | For
                | Call
                | Param
                | Return
                | Print
                | Read
                | Proc
                | Int
                | Float
        );
        if has(Goto)
            || starts_statement && !first.text.starts_with(char::is_uppercase)
            || words <= 2 && mistakes::slip(first).is_some()
        {
            return false;
        }
        // `static int n = 10;` has words enough for a title.
        let declares_with_value = self.tokens.windows(3).any(|three| {
            matches!(three[0].class, Int | Float | String)
                && three[1].class.is_word()
                && three[2].class == Equals
        });
        if declares_with_value {
            return false;
        }
        let is_code = |token: &Token| {
            matches!(
                token.class,
                Equals
                    | Becomes
                    | Arrow
                    | Update
                    | Step
                    | Sign
                    | Plus
                    | Star
                    | OpenSquare
                    | OpenCurly
                    | Semicolon
            )
        };
        let is_long_word = |token: &Token| {
            token.class.is_word()
                && token.text.len() > 2
                && !token.text.contains(|c: char| c.is_ascii_digit())
        };
        let long_words = self
            .tokens
            .iter()
            .take_while(|token| !is_code(token))
            .filter(|token| is_long_word(token))
            .count();
        let has_code = self
            .tokens
            .iter()
            .any(|token| is_code(token) && token.text != "/");
        long_words
            >= if has_code {
                2 + usize::from(words < 3)
            } else {
                1
            }
    }

    /// A line with one dot on it. Several such lines are dots that run down the page.
    fn lone_dot(&mut self, line: &'a str) {
        let goes_on = self
            .listing
            .items
            .last()
            .is_some_and(|last| last.place == "." || matches!(last.what, What::End(_)));
        if !goes_on {
            self.indent = column(line, self.tokens[0].text);
            self.push(What::Dots, self.tokens[0].text);
        }
    }

    fn skip_title(&mut self, line: &'a str) {
        self.diagnostics
            .warning(line.trim(), "skipped this line as a title");
    }

    /// The text from a tree's first token to its last.
    fn text(&self, tree: &Tree) -> &'a str {
        let (first, last) = (self.tokens[tree.start].text, self.tokens[tree.end - 1].text);
        let [start, end] = [first, last].map(|token| self.source.offset(token).unwrap_or_default());
        &self.source.text()[start..end + last.len()]
    }

    /// Reads some of the line's tokens as one expression.
    fn tokens_as_value(&mut self, range: Range<usize>) -> Result<Expr, Mistake<'a>> {
        let part = self.tokens[range].to_vec();
        let whole = std::mem::replace(&mut self.tokens, part);
        let value = self.lone_value();
        self.tokens = whole;
        value
    }

    fn lone_value(&mut self) -> Result<Expr, Mistake<'a>> {
        let tree = self
            .parse(Rule::lone)
            .map_err(|mistake| mistake.unwrap_or_else(|| self.refusal(Rule::lone)))?;
        self.value(&tree.children[0])
    }
}

/// The column where a slice of a line starts, with a tab stop at every eighth.
fn column(line: &str, slice: &str) -> u16 {
    let before = line
        .bytes()
        .take((slice.as_ptr() as usize).saturating_sub(line.as_ptr() as usize))
        .take(4096);
    before.fold(0, |column, byte| {
        if byte == b'\t' {
            (column | 7) + 1
        } else {
            column + 1
        }
    })
}

/// Whether a line is a rule such as `-----` or `+---+---+`.
pub(crate) fn is_ruler(line: &str) -> bool {
    let strokes = line.bytes().filter(|byte| b"-=_*~".contains(byte)).count();
    strokes >= 3 && line.bytes().all(|byte| b"-=_*~+|: \t".contains(&byte))
}

/// Whether a line is a title set off by rules, such as `=== Output ===`.
pub(crate) fn is_banner(line: &str) -> bool {
    let line = line.trim();
    ["--", "==", "**", "~~", "__"]
        .iter()
        .any(|rule| line.starts_with(rule) && line.ends_with(rule))
}
