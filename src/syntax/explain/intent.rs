//! What a declaration that does not parse was meant to be.

use crate::diagnostic::Source;
use crate::syntax::ast::Word;
use crate::syntax::chunk::Chunk;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::words::{Keyword, normalise};
use crate::text::closest;

/// The keyword that a declaration has, or seems to have been meant to have.
pub fn intended_keyword(chunk: &Chunk) -> Option<Keyword> {
    let first = chunk.tokens[0].text.to_lowercase();
    let is_rule = |token: &Token| token.kind == TokenKind::Arrow || token.text == "=>";
    if chunk.keyword.is_some() || chunk.tokens.iter().take_while(|token| token.text != "(").any(is_rule) {
        return chunk.keyword;
    }
    let assigns = chunk.tokens.get(1).is_some_and(|second| second.text == "=");
    let misspelt = || closest(&first, Keyword::ALL.iter().map(|keyword| keyword.text())).and_then(Keyword::parse);
    match first.as_str() {
        "let" | "var" | "val" | "define" if !assigns => Some(Keyword::Const),
        "def" | "function" | "func" | "fun" => Some(Keyword::Fn),
        "action" | "op" => Some(Keyword::Operator),
        "init" | "initial" | "begin" | "source" if !assigns => Some(Keyword::Start),
        "target" | "end" | "finish" if !assigns && chunk.tokens.len() > 1 => Some(Keyword::Goal),
        _ if first.len() < 4 || assigns => {
            Keyword::parse(&first).or_else(|| misspelt().filter(|word| word.is_measure() && first.len() > 5))
        }
        _ => Keyword::parse(&first).or_else(misspelt),
    }
}

/// The names that a broken declaration was to declare, whose uses are therefore not mistakes.
pub fn declared_names(source: &Source, chunk: &Chunk, keyword: Option<Keyword>) -> Vec<Word> {
    let words = chunk.tokens.iter().filter(|token| token.kind == TokenKind::Word);
    let count = match keyword {
        Some(Keyword::Enum | Keyword::State | Keyword::Type) => usize::MAX,
        Some(Keyword::Param | Keyword::Const | Keyword::Fn) | None => 3,
        Some(_) => 0,
    };
    words.take(count).map(|token| Word { text: normalise(token.text), span: token.span(source) }).collect()
}
