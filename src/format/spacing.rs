//! Whether a space goes between two tokens on a line.

use crate::syntax::Keyword;
use crate::syntax::chunk::{Chunk, ends_operand};
use crate::syntax::token::TokenKind;

/// `innermost` is the position of the bracket that the token is in, or closes.
pub fn has_space_before(chunk: &Chunk, at: usize, innermost: Option<usize>) -> bool {
    let before = &chunk.tokens[at - 1];
    let token = &chunk.tokens[at];
    match (before.text, token.text) {
        _ if before.kind == TokenKind::Open || token.kind == TokenKind::Close => {
            innermost.is_some_and(|opener| is_padded(chunk, opener))
        }
        (_, "," | ";" | ":") => false,
        (",", _) => true,
        ("." | ".." | "..<" | "^", _) | (_, "." | ".." | "..<" | "^") => false,
        ("-", _) => follows_value(chunk, at - 1),
        (_, "(" | "[") => !follows_value(chunk, at),
        _ => true,
    }
}

/// Blocks, records and tables have spaces inside their braces; sets do not.
fn is_padded(chunk: &Chunk, opener: usize) -> bool {
    let text = |distance: usize| chunk.tokens.get(opener + distance).map_or("", |token| token.text);
    let is_table = opener == 1 && chunk.keyword.is_some_and(Keyword::is_measure);
    let is_padded = text(2) == ":" || is_table || follows_value(chunk, opener) || chunk.opens_block(opener);
    text(0) == "{" && text(1) != "}" && is_padded
}

fn follows_value(chunk: &Chunk, at: usize) -> bool {
    ends_operand(&chunk.tokens[..at]) && !(at == 1 && chunk.keyword.is_some())
}
