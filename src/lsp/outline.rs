//! The list of a file's declarations.

use lsp_types::{DocumentSymbol, SymbolKind};

use super::document::Document;
use crate::syntax::ast::{Declaration, DeclarationKind, Word};
use crate::syntax::{self, Keyword};
use crate::text::clipped;

const MOST_DECLARATIONS: usize = 5000;

pub fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let declarations = syntax::declarations(&document.source).take(MOST_DECLARATIONS);
    declarations.filter_map(|(declaration, _)| symbol(document, &declaration)).collect()
}

fn symbol(document: &Document, declaration: &Declaration) -> Option<DocumentSymbol> {
    let (kind, name): (_, Option<&Word>) = match &declaration.kind {
        DeclarationKind::Constant(constant) => (SymbolKind::CONSTANT, Some(&constant.name)),
        DeclarationKind::Alias(name, _) => (SymbolKind::CLASS, Some(name)),
        DeclarationKind::Enum(name, _) => (SymbolKind::ENUM, Some(name)),
        DeclarationKind::Function(function) => (SymbolKind::FUNCTION, Some(&function.name)),
        DeclarationKind::Operator(operator) => (SymbolKind::OPERATOR, Some(&operator.name)),
        DeclarationKind::Rule(rule) => (SymbolKind::OPERATOR, rule.label.as_ref()),
        DeclarationKind::Measure(measure) => (SymbolKind::PROPERTY, measure.name.as_ref()),
        DeclarationKind::State(_) => (SymbolKind::STRUCT, None),
        DeclarationKind::Broken(_) => return None,
        _ => (SymbolKind::KEY, None),
    };
    let keyword = declaration.keyword.map(Keyword::text);
    let first_line = document.source[declaration.span].lines().next()?;
    #[expect(deprecated, reason = "the field `deprecated` must still be given")]
    Some(DocumentSymbol {
        name: name.map(|name| &*name.text).or(keyword).map_or_else(|| clipped(first_line, 40).into(), String::from),
        detail: name.and(keyword).map(String::from),
        kind,
        range: document.range(declaration.span),
        selection_range: document.range(name.map_or(declaration.span, |name| name.span)),
        tags: None,
        deprecated: None,
        children: None,
    })
}
