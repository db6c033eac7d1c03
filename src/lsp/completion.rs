//! The words that may come next. The line being typed seldom parses, so its own names come from its tokens.

use itertools::Itertools;
use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionList, TextDocumentPositionParams};

use super::document::Document;
use crate::check::{Symbol, builtin_names};
use crate::syntax::Keyword;
use crate::syntax::chunk::Chunks;
use crate::syntax::token::{TokenKind, Tokens};
use crate::syntax::words::{RESERVED, as_state, continues_word, is_name};

const OTHER_WORDS: [&str; 12] =
    ["less", "more", "bool", "int", "float", "str", "array", "permutation", "inf", "pi", "state", "max_to_move"];
const MOST_ITEMS: usize = 1000;

pub fn complete(document: &Document, asked: TextDocumentPositionParams) -> CompletionList {
    let cursor = document.source.bytes(document.span_at(asked.position)).start;
    let text = &document.source.text[..cursor];
    let before = text.trim_end_matches(continues_word);
    let line = &text[document.source.line_at(cursor).1.start..];
    if Tokens::new(line).any(|token| token.kind == TokenKind::Comment) {
        return CompletionList::default();
    }
    let wants_field = before.ends_with('.') && !before.ends_with("..");
    let declared = declared(document).filter(|item| !wants_field || item.kind == Some(Kind::FIELD));
    let others = (!wants_field).then(|| built_in().chain(local_names(before))).into_iter().flatten();
    let first_letter = text[before.len()..].chars().flat_map(char::to_lowercase).next();
    let fits = |item: &CompletionItem| first_letter.is_none_or(|letter| item.label.to_lowercase().contains(letter));
    let items = declared.chain(others).filter(fits).unique_by(|item| item.label.clone()).take(MOST_ITEMS).collect_vec();
    CompletionList { is_incomplete: items.len() == MOST_ITEMS, items }
}

fn declared(document: &Document) -> impl Iterator<Item = CompletionItem> {
    document.index.values().filter_map(|mention| {
        let kind = match mention.symbol {
            Symbol::Constant => Kind::CONSTANT,
            Symbol::Function => Kind::FUNCTION,
            Symbol::Variant => Kind::ENUM_MEMBER,
            Symbol::Type => Kind::CLASS,
            Symbol::Field => Kind::FIELD,
            Symbol::State => Kind::VALUE,
            Symbol::Local(_) => return None,
        };
        let label = if kind == Kind::VALUE { as_state(&mention.name) } else { mention.name.to_string() };
        Some(CompletionItem { detail: Some(mention.signature.clone()), ..item(&label, kind) })
    })
}

fn built_in() -> impl Iterator<Item = CompletionItem> {
    let keywords = Keyword::ALL.iter().map(|keyword| keyword.text()).chain(RESERVED).chain(OTHER_WORDS);
    builtin_names().map(|name| item(name, Kind::FUNCTION)).chain(keywords.map(|word| item(word, Kind::KEYWORD)))
}

/// The names in the declaration that the text ends in.
fn local_names(before: &str) -> impl Iterator<Item = CompletionItem> {
    let tokens = Chunks::new(before).last().into_iter().flat_map(|chunk| chunk.tokens);
    tokens.filter(|token| is_name(token.text)).map(|token| item(token.text, Kind::VARIABLE))
}

fn item(label: &str, kind: Kind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}
