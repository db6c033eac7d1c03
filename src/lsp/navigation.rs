//! Hover, definitions, references and renaming: all that follows the mentions of one name.

use lsp_types::*;

use super::document::Document;
use crate::check::{Mention, Purpose, Symbol};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::words::{as_state, is_name, normalise};

pub fn hover(document: &Document, asked: TextDocumentPositionParams) -> Option<Hover> {
    let (span, mention) = document.mention_at(asked.position)?;
    let value = format!("```space\n{}\n```", mention.signature);
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(document.range(span)) })
}

/// A named state is defined by its first rule or, if it has none, by its first mention.
pub fn definition(document: &Document, asked: TextDocumentPositionParams) -> Option<Location> {
    let (_, mention) = document.mention_at(asked.position)?;
    let (span, _) = mentions(document, mention).min_by_key(|(_, other)| other.purpose)?;
    Some(document.location(span))
}

pub fn references(document: &Document, asked: ReferenceParams) -> Option<Vec<Location>> {
    let (_, mention) = document.mention_at(asked.text_document_position.position)?;
    let is_wanted = |other: &Mention| {
        asked.context.include_declaration || other.purpose == Purpose::Use || other.symbol == Symbol::State
    };
    let wanted = mentions(document, mention).filter(|(_, other)| is_wanted(other));
    Some(wanted.map(|(span, _)| document.location(span)).collect())
}

/// Refuses whatever would change the meaning of the file.
pub fn rename(document: &Document, asked: RenameParams) -> Result<WorkspaceEdit, String> {
    let (_, mention) = document.mention_at(asked.text_document_position.position).ok_or("there is no name here")?;
    if document.diagnostics.iter().any(Diagnostic::is_error) {
        return Err("mend the errors first: they may hide uses of this name".into());
    }
    let name = normalise(asked.new_name.trim().trim_matches('"'));
    let written = match mention.symbol {
        Symbol::State if !name.is_empty() => as_state(&name),
        _ if is_name(&name) => name.to_string(),
        _ => return Err(format!("`{name}` cannot be a name")),
    };
    let spans: Vec<_> = mentions(document, mention).map(|(span, _)| span).collect();
    let renamed = Document::new(&document.source.name, replaced(document, &spans, &written));
    if let Some(error) = renamed.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(format!("that would be a mistake: {}", error.message));
    }
    if meanings(&renamed) != meanings(document) {
        return Err(format!("`{name}` already means something else"));
    }
    Ok(document.change(spans.into_iter().map(|span| document.edit(span, written.clone())).collect()))
}

fn mentions<'a>(document: &'a Document, of: &'a Mention) -> impl Iterator<Item = (Span, &'a Mention)> {
    let same = document.index.iter().filter(|(_, other)| other.symbol == of.symbol && other.name == of.name);
    same.map(|(span, mention)| (*span, mention))
}

/// For each mention, the number of the first one that means the same thing.
fn meanings(document: &Document) -> Vec<usize> {
    let mut first = foldhash::HashMap::default();
    document
        .index
        .values()
        .enumerate()
        .map(|(at, mention)| *first.entry((&mention.name, mention.symbol)).or_insert(at))
        .collect()
}

fn replaced(document: &Document, spans: &[Span], replacement: &str) -> String {
    let old = &document.source.text;
    let mut new = String::new();
    let mut copied = 0;
    for bytes in spans.iter().map(|span| document.source.bytes(*span)) {
        new.extend([&old[copied..bytes.start], replacement]);
        copied = bytes.end;
    }
    new + &old[copied..]
}
