//! The texts of one run share one range of offsets, so that a span alone says which text it is in.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A `.space` file, a data file, or an expression from the command line.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    offset: u32,
}

impl Source {
    /// The span of some bytes of this text.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { start: self.offset + bytes.start as u32, end: self.offset + bytes.end as u32 }
    }

    /// The bytes of this text that a span covers.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        (span.start - self.offset) as usize..(span.end - self.offset) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

/// Lines and columns count from 1; columns count characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        let offset = self.0.last().map_or(0, |last| last.offset + last.text.len() as u32 + 1);
        let source = Arc::new(Source { name: name.into(), text: text.into(), offset });
        self.0.push(source.clone());
        source
    }

    pub fn containing(&self, span: Span) -> Option<&Arc<Source>> {
        self.0.iter().rev().find(|source| source.offset <= span.start)
    }

    pub fn text(&self, span: Span) -> Option<&str> {
        let source = self.containing(span)?;
        source.text.get(source.bytes(span))
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let source = self.containing(span)?;
        let before = source.text.get(..source.bytes(span).start)?;
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (line, column) = (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1);
        Some(Location { file: source.name.clone(), line, column })
    }
}
