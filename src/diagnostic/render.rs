//! Diagnostics for people, through miette, and for programs, as JSON.

use std::fmt::Display;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceSpan};
use serde::ser::{Serialize, Serializer};
use serde_json::json;

use super::{Diagnostic, Severity, Sources, Span};
use crate::locale::say;
use crate::text::{clipped, printable};

/// The bytes of a line that are shown on each side of a label, and the most that are underlined.
const MARGIN: usize = 100;
const LONGEST_LINE_OF_PROSE: usize = 600;

impl Diagnostic {
    /// The message, the lines that it points to, and the help, without colour.
    pub fn render(&self) -> String {
        printable(&self.draw(GraphicalTheme::unicode_nocolor())).into_owned()
    }

    /// As [`Self::render`], with a terminal's colour codes.
    pub fn render_in_colour(&self) -> String {
        let plain = self.render();
        // Among the colour codes, the user's own control codes could not be told apart and removed.
        if plain.contains(char::REPLACEMENT_CHARACTER) { plain } else { self.draw(GraphicalTheme::unicode()) }
    }

    fn draw(&self, mut theme: GraphicalTheme) -> String {
        theme.characters.error = say!(self.language, "error[{code}]:", code = self.code);
        theme.characters.warning = say!(self.language, "warning[{code}]:", code = self.code);
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
        let mut drawn = String::new();
        // Writing to a string fails only at a span outside the sources, and the message is written by then.
        let _ = handler.render_report(&mut drawn, self);
        // The code stands beside the message, and need not stand above it too.
        let report = drawn.split_once("\n\n").map_or(drawn.as_str(), |(_, report)| report);
        let report = report.replacen("\n  help: ", &format!("\n  {}: ", say!(self.language, "help")), 1);
        report
            .trim_start()
            .lines()
            .map(|line| format!("{}\n", clipped(line.trim_end(), LONGEST_LINE_OF_PROSE)))
            .collect()
    }
}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(&self.sources)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().enumerate().filter_map(|(index, label)| {
            let text = Some(label.text.clone()).filter(|text| !text.is_empty());
            let make = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            Some(make(text, self.sources.underlined(label.span)?))
        })))
    }
}

impl Sources {
    /// The start of a span: what lies on its first line and is not too long to show.
    fn underlined(&self, span: Span) -> Option<SourceSpan> {
        let source = self.containing(span)?;
        let bytes = source.bytes(span);
        let before = source.text.get(..bytes.start)?;
        // The end of a line has nothing to underline, so the last character before it stands in.
        let (start, end) = match source.line_at(bytes.start) {
            (_, line) if bytes.start < line.end => (bytes.start, bytes.end.min(line.end).min(bytes.start + MARGIN)),
            _ => (before.trim_end().char_indices().next_back()?.0, before.trim_end().len()),
        };
        let end = source.text.floor_char_boundary(end);
        let shown = source.span(start..end.max(start));
        Some((shown.start as usize..shown.end as usize).into())
    }
}

impl miette::SourceCode for Sources {
    /// Refuses a long span, which makes miette show labels that are far apart in boxes of their own.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn miette::SpanContents<'a> + 'a>, MietteError> {
        const LINES_BETWEEN_LABELS: usize = 3;
        let span = Span { start: span.offset() as u32, end: (span.offset() + span.len()) as u32 };
        let fits = self.text(span).is_some_and(|text| text.len() <= 4 * MARGIN);
        let (source, at) =
            self.containing(span).filter(|_| fits).zip(self.locate(span)).ok_or(MietteError::OutOfBounds)?;
        let bytes = source.bytes(span);
        let ((first, first_line), (last, last_line)) = (source.line_at(bytes.start), source.line_at(bytes.end));
        let start = source.text.ceil_char_boundary(first_line.start.max(bytes.start.saturating_sub(MARGIN)));
        let end = source.text.floor_char_boundary(last_line.end.min(bytes.end + MARGIN)).max(start);
        let shown = (source.span(start..end).start as usize, end - start).into();
        let (data, lines) = (&source.text.as_bytes()[start..end], last - first + LINES_BETWEEN_LABELS);
        Ok(Box::new(MietteSpanContents::new_named(at.file, data, shown, first, at.column - 1, lines)))
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let at = self.location();
        let labels = self.labels.iter().filter(|label| !label.text.is_empty()).filter_map(|label| {
            let at = self.sources.locate(label.span)?;
            Some(json!({ "text": label.text, "file": at.file, "line": at.line, "column": at.column }))
        });
        json!({
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "help": self.help,
            "file": at.as_ref().map(|at| &at.file),
            "line": at.as_ref().map(|at| at.line),
            "column": at.as_ref().map(|at| at.column),
            "labels": labels.collect::<Vec<_>>(),
        })
        .serialize(out)
    }
}
