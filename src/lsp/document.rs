//! An open file, checked; and the editor's positions in it, which count UTF-16 units.

use std::sync::Arc;
use std::time::Duration;

use lsp_types::{Location, Position, Range, TextEdit, WorkspaceEdit};

use super::uri;
use crate::check::{self, Index, Mention};
use crate::diagnostic::{Diagnostic, Source, Sources, Span};
use crate::format::format;
use crate::limits::Watch;

const LONGEST_CHECK: Duration = Duration::from_secs(2);

pub struct Document {
    pub source: Arc<Source>,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
}

impl Document {
    pub fn new(name: &str, text: String) -> Self {
        let mut sources = Sources::default();
        let source = sources.add(name, text);
        let (diagnostics, index) = check::index(&sources, &source, &Watch::new(Some(LONGEST_CHECK), None))
            .unwrap_or_else(|_| {
                let error = Diagnostic::error("file-too-large", "this file is too large to check as you type");
                (vec![error.help("`spacec check` checks it")], Index::new())
            });
        Self { source, diagnostics, index }
    }

    pub fn formatted(&self) -> Option<Vec<TextEdit>> {
        let Source { name, text, .. } = &*self.source;
        let formatted = format(name, text).ok()?;
        Some(Vec::from_iter((formatted != *text).then(|| self.edit(self.source.whole(), formatted))))
    }

    /// The name at a position, or just before it.
    pub fn mention_at(&self, position: Position) -> Option<(Span, &Mention)> {
        let Span { start, .. } = self.span_at(position);
        let (span, mention) = self.index.range(..=Span { start, end: u32::MAX }).next_back()?;
        (start <= span.end).then_some((*span, mention))
    }

    /// Past the end of a line is its end, as the protocol says.
    pub fn span_at(&self, Position { line, character }: Position) -> Span {
        let text = &self.source.text;
        let line = self.source.lines().nth(line as usize).unwrap_or(text.len()..text.len());
        let mut units = 0;
        let within = text[line.clone()].char_indices().find(|(_, next)| {
            units += next.len_utf16();
            units > character as usize
        });
        let byte = within.map_or(line.end, |(offset, _)| line.start + offset);
        self.source.span(byte..byte)
    }

    pub fn range(&self, span: Span) -> Range {
        let bytes = self.source.bytes(span);
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(uri::placeholder(), self.range(span))
    }

    pub fn edit(&self, span: Span, text: String) -> TextEdit {
        TextEdit::new(self.range(span), text)
    }

    pub fn change(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        WorkspaceEdit::new([(uri::placeholder(), edits)].into())
    }

    fn position(&self, byte: usize) -> Position {
        let (line, bytes) = self.source.line_at(byte);
        let before = &self.source.text[bytes.start..byte];
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, units as u32)
    }
}
