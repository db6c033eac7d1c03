//! Bounds the depth of a declaration's tree from its tokens, before anything recurses on it.

use super::token::{Token, TokenKind, scan_string};
use super::words::is_reserved;

/// The most operators that one expression may chain or nest.
pub const MAX_DEPTH: usize = 1000;
/// What one pair of brackets counts for.
pub const BRACKET_DEPTH: usize = 5;

/// An upper bound on the depth, or the token at which it passes [`MAX_DEPTH`].
pub fn depth<'a>(tokens: &[Token<'a>]) -> Result<usize, Token<'a>> {
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level::default();
    for token in tokens {
        match token.kind {
            TokenKind::Open => {
                let above = level.above + level.operators + BRACKET_DEPTH;
                outer.push(std::mem::replace(&mut level, Level { above, ..Level::default() }));
            }
            TokenKind::Close => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.deepest_part = level.deepest_part.max(inner.depth() + BRACKET_DEPTH);
                level.operators += usize::from(token.text == "]");
            }
            TokenKind::Str => level.deepest_part = level.deepest_part.max(string_depth(token.text)),
            TokenKind::LineBreak => level.next_item(),
            TokenKind::Symbol if matches!(token.text, "," | ";" | "|") => level.next_item(),
            TokenKind::Symbol => level.operators += 1,
            TokenKind::Word if matches!(token.text, "and" | "or") => level.next_operand(),
            TokenKind::Word if matches!(token.text, "not" | "in") => level.operators += 1,
            TokenKind::Word if nests(token.text) => {
                level.operators += 1;
                level.enclosing = level.operators;
            }
            _ => {}
        }
        if level.above + level.depth() > MAX_DEPTH {
            return Err(*token);
        }
    }
    Ok(level.depth())
}

/// The inside of one pair of brackets.
#[derive(Default)]
struct Level {
    above: usize,
    /// The operators in the item that is being read.
    operators: usize,
    /// Those of them, up to the last `if` or clause, that lie above all the rest of the item.
    enclosing: usize,
    deepest_part: usize,
    deepest_item: usize,
}

impl Level {
    fn depth(&self) -> usize {
        self.deepest_item.max(self.operators + self.deepest_part)
    }

    /// A chain of `and` or `or` is flat, so the operators of one operand add nothing to the next.
    fn next_operand(&mut self) {
        *self = Self { operators: self.enclosing, deepest_part: 0, deepest_item: self.depth(), ..*self };
    }

    fn next_item(&mut self) {
        *self = Self { above: self.above, deepest_item: self.depth(), ..Self::default() };
    }
}

fn nests(word: &str) -> bool {
    is_reserved(word) && !matches!(word, "then" | "else" | "true" | "false")
}

/// Each operator inside `{}` takes a sign or a space.
fn string_depth(string: &str) -> usize {
    let mut signs = 0;
    let mut most = 0;
    scan_string(string, |byte, is_code| {
        signs = if is_code { signs + usize::from(byte.is_ascii_punctuation() || byte == b' ') } else { 0 };
        most = most.max(signs);
    });
    most
}
