//! Mistakes, and their quick fixes.

use itertools::Itertools;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
};

use super::document::Document;
use crate::diagnostic::Diagnostic;
use crate::text::quoted;

pub fn all(document: &Document) -> Vec<lsp_types::Diagnostic> {
    document.diagnostics.iter().map(|diagnostic| convert(document, diagnostic)).collect()
}

/// The fixes for the mistakes on the lines asked about.
pub fn fixes(document: &Document, CodeActionParams { range, .. }: CodeActionParams) -> Vec<CodeAction> {
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let shown = convert(document, diagnostic);
        let title = match fix.replacement.trim() {
            "" => format!("Remove {}", quoted(document.source[fix.span].trim())),
            replacement => format!("Write {}", quoted(replacement)),
        };
        (shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line).then(|| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![shown]),
            edit: Some(document.change(vec![document.edit(fix.span, fix.replacement.clone())])),
            ..CodeAction::default()
        })
    };
    document.diagnostics.iter().filter_map(action).collect()
}

fn convert(document: &Document, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let related = diagnostic.labels.iter().skip(1).map(|label| DiagnosticRelatedInformation {
        location: document.location(label.span),
        message: label.text.clone(),
    });
    lsp_types::Diagnostic {
        range: diagnostic.labels.first().map(|label| document.range(label.span)).unwrap_or_default(),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(diagnostic.code.into())),
        source: Some("spacec".into()),
        message: std::iter::once(&diagnostic.message).chain(&diagnostic.help).join("\n"),
        related_information: Some(related.collect()),
        ..lsp_types::Diagnostic::default()
    }
}
