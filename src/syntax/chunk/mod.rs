//! The tokens of each declaration, which is all that the formatter and the explanations of mistakes have.

mod builder;
mod cutter;

pub use cutter::Chunks;

use super::token::{Token, TokenKind};
use super::words::{Keyword, is_reserved};

/// The tokens of one declaration, without comments or the line breaks that only continue a line.
#[derive(Clone, Debug, Default)]
pub struct Chunk<'a> {
    /// A chunk has at least one token.
    pub tokens: Vec<Token<'a>>,
    pub keyword: Option<Keyword>,
    /// How far its first line is indented.
    pub margin: usize,
    pub imbalance: Option<Imbalance<'a>>,
    /// Where its blocks of statements start in the text, in order.
    blocks: Vec<usize>,
}

impl Chunk<'_> {
    pub fn has_arrow(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == TokenKind::Arrow)
    }

    pub fn has_any(&self, texts: &[&str]) -> bool {
        self.tokens.iter().any(|token| texts.contains(&token.text))
    }

    pub fn opens_block(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| self.blocks.binary_search(&token.start()).is_ok())
    }

    /// Whether the `else` at this position follows a block.
    pub fn takes_block(&self, at: usize) -> bool {
        self.tokens[at - 1].text == "}"
            && (self.opens_block(at + 1) || self.tokens[at + 1].text == "if" && !self.blocks.is_empty())
    }
}

/// The first brackets that do not pair up.
#[derive(Clone, Copy, Debug)]
pub enum Imbalance<'a> {
    /// An opening bracket, and the wrong closing one that came instead, if any did.
    Unclosed(Token<'a>, Option<Token<'a>>),
    Unopened(Token<'a>),
}

pub fn closer_of(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn follows_part(tokens: &[Token]) -> bool {
    let is_value = |last: &Token| match last.kind {
        TokenKind::Word => !is_reserved(last.text),
        kind => matches!(kind, TokenKind::Number | TokenKind::Str | TokenKind::Close),
    };
    tokens.last().is_some_and(is_value) && tokens.iter().any(|token| token.kind == TokenKind::Arrow)
}

/// Whether the last of these tokens ends a value, so that a `-` after it would subtract.
pub fn ends_operand(tokens: &[Token]) -> bool {
    match tokens {
        [.., dot, last] if dot.text == "." => last.kind == TokenKind::Word,
        // `with` is not reserved, but no name follows a value in a rule.
        [.., _, last] if last.text == "with" && follows_part(&tokens[..tokens.len() - 1]) => false,
        [.., last] => match last.kind {
            TokenKind::Word => !is_reserved(last.text) || matches!(last.text, "true" | "false"),
            kind => matches!(kind, TokenKind::Number | TokenKind::Str | TokenKind::Close),
        },
        [] => false,
    }
}
