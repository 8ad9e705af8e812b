//! Errors and warnings, each shown with its source line and a caret.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use tac_ir::Fault;

use crate::source::Source;

/// After this many errors a reader gives up: the rest are likely to follow from them.
const ERROR_LIMIT: usize = 20;
const WARNING_LIMIT: usize = 10;
/// How many bytes of a long line are shown on each side of the caret, and under it.
const CONTEXT: usize = 60;

/// One error or warning.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    is_error: bool,
    span: Option<Range<usize>>,
    message: String,
    label: String,
    help: Option<String>,
}

impl Diagnostic {
    /// Adds a few words beside the caret.
    pub(crate) fn label(&mut self, label: impl Into<String>) -> &mut Self {
        self.label = label.into();
        self
    }

    /// Adds a line that says what to do.
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the known word that is nearest to the one written, if one is near.
    pub(crate) fn suggest<'k>(
        &mut self,
        written: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> &mut Self {
        match nearest(written, known) {
            Some(word) => self.help(format!("did you mean `{word}`?")),
            None => self,
        }
    }
}

/// The known word that a slip of the fingers or of case turns into the one written.
pub(crate) fn nearest<'k>(
    written: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Option<&'k str> {
    let (lower, slips) = (written.to_lowercase(), (written.len() / 3).min(2));
    let close = known
        .into_iter()
        .filter(|word| *word != written && word.len().abs_diff(written.len()) <= slips);
    let distances = close.take_while(|_| written.len() <= CONTEXT);
    let distances =
        distances.map(|word| (strsim::osa_distance(&lower, &word.to_lowercase()), word));
    distances
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}

/// What a reader has to say about a listing.
///
/// A place is given as a slice of [`Source::text`], such as a token or [`Source::line`]. Any other string, such as
/// `""`, makes a message about the whole file.
pub(crate) struct Diagnostics<'a> {
    source: &'a Source<'a>,
    list: Vec<Diagnostic>,
    errors: usize,
}

impl<'a> Diagnostics<'a> {
    pub(crate) fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            list: Vec::new(),
            errors: 0,
        }
    }

    /// Reports an error. The reader goes on, to find more.
    pub(crate) fn error(&mut self, place: &str, message: impl Into<String>) -> &mut Diagnostic {
        self.errors += 1;
        self.add(true, place, message.into())
    }

    /// Reports something that was read, but perhaps not as its author meant.
    pub(crate) fn warning(&mut self, place: &str, message: impl Into<String>) -> &mut Diagnostic {
        self.add(false, place, message.into())
    }

    /// Reports a fault that knows only its line.
    pub(crate) fn fault(&mut self, fault: &Fault) {
        let (text, source) = (fault.to_string(), self.source);
        let parts = text
            .strip_prefix("line ")
            .and_then(|rest| rest.split_once(": "));
        let placed =
            parts.and_then(|(line, message)| Some((source.line(line.parse().ok()?), message)));
        let (place, message) = placed.unwrap_or(("", &text));
        self.error(place, message);
    }

    fn add(&mut self, is_error: bool, place: &str, message: String) -> &mut Diagnostic {
        let span = self
            .source
            .offset(place)
            .map(|start| start..start + place.len());
        self.list.push_mut(Diagnostic {
            is_error,
            span,
            message,
            label: String::new(),
            help: None,
        })
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether another error, or else another warning, has a chance to be shown. It spares a search for suggestions.
    pub(crate) fn wants_more(&self, is_error: bool) -> bool {
        if is_error {
            !self.is_full()
        } else {
            self.list.len() < 10 * WARNING_LIMIT
        }
    }

    /// Forgets everything, before a listing is read again.
    pub(crate) fn clear(&mut self) {
        (self.list, self.errors) = Default::default();
    }

    /// Whether there are so many errors that the reader should stop.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= ERROR_LIMIT
    }

    /// The errors if there are any, else the warnings, in the order of the listing.
    pub(crate) fn render(mut self, colour: bool) -> String {
        let (failed, full) = (self.has_errors(), self.is_full());
        self.list.retain(|diagnostic| diagnostic.is_error == failed);
        self.list
            .sort_by_key(|diagnostic| diagnostic.span.as_ref().map(|span| span.start));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let mut text = String::new();
        for diagnostic in self
            .list
            .iter()
            .take(if failed { ERROR_LIMIT } else { WARNING_LIMIT })
        {
            let _ = writeln!(text, "{}", self.render_one(diagnostic, &renderer));
        }
        if full {
            let _ = writeln!(
                text,
                "stopped after {ERROR_LIMIT} errors; if the notation was mistaken, name it with --from"
            );
        } else if !failed && self.list.len() > WARNING_LIMIT {
            let _ = writeln!(text, "only the first {WARNING_LIMIT} warnings are shown");
        }
        text
    }

    fn render_one(&self, diagnostic: &Diagnostic, renderer: &Renderer) -> String {
        let level = if diagnostic.is_error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let excerpt = diagnostic.span.clone().map(|span| self.excerpt(span));
        let message = shorten(&diagnostic.message);
        let title = excerpt.as_ref().map_or(message.clone(), |(line, ..)| {
            format!("line {line}: {message}")
        });
        let mut group = Group::with_title(level.primary_title(title));
        if let Some((line, text, span)) = &excerpt {
            let label = Some(&*diagnostic.label).filter(|label| !label.is_empty());
            let caret = AnnotationKind::Primary.span(span.clone()).label(label);
            group = group.element(
                Snippet::source(text)
                    .path(self.source.name)
                    .line_start(*line)
                    .annotation(caret),
            );
        }
        let help = diagnostic
            .help
            .iter()
            .map(|help| Level::HELP.message(shorten(help)));
        renderer.render(&[group.elements(help)])
    }

    /// A span's line number, as much of that line as is worth showing, and the span within that.
    fn excerpt(&self, span: Range<usize>) -> (usize, String, Range<usize>) {
        let (text, (number, line_start)) = (self.source.text(), self.source.line_at(span.start));
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        let start = (span.start - line_start).min(line.len());
        let end = line.floor_char_boundary((span.end - line_start).min(start + CONTEXT));
        let from = line.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = line.floor_char_boundary(end + CONTEXT);
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let shown = [dots(from > 0), &line[from..to], dots(to < line.len())].concat();
        let shift = |at: usize| at - from + dots(from > 0).len();
        (number as usize, shown, shift(start)..shift(end))
    }
}

/// A message with any very long quotation in it cut short.
fn shorten(message: &str) -> String {
    let pieces = message.split('`').enumerate().map(|(index, piece)| {
        match piece.char_indices().nth(CONTEXT) {
            Some((cut, _)) if index % 2 == 1 => format!("{}...", &piece[..cut]),
            _ => piece.to_string(),
        }
    });
    pieces.collect::<Vec<_>>().join("`")
}
