//! Cuts a file into declarations.

use super::Chunk;
use super::builder::Builder;
use crate::syntax::token::{Token, TokenKind, Tokens};
use crate::syntax::words::{Keyword, is_reserved};

#[derive(Clone, Debug)]
pub struct Chunks<'a> {
    tokens: Tokens<'a>,
    /// The next token that is neither a comment nor a line break.
    next: Option<Token<'a>>,
    /// The line break before `next`.
    line_break: Option<Token<'a>>,
    /// How far the line of `next` is indented.
    indent: usize,
}

impl<'a> Chunks<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut chunks = Self { tokens: Tokens::new(text), next: None, line_break: None, indent: 0 };
        chunks.advance();
        chunks
    }

    fn advance(&mut self) {
        self.line_break = None;
        self.next = self.tokens.find(|token| {
            if token.kind == TokenKind::LineBreak {
                self.line_break = Some(*token);
            }
            !matches!(token.kind, TokenKind::LineBreak | TokenKind::Comment)
        });
        if let (Some(line_break), Some(next)) = (self.line_break, self.next) {
            self.indent = next.start() - line_break.end();
        }
    }

    /// Whether the line that `first` starts can only be a new declaration. This keeps a forgotten bracket or a
    /// dangling operator from swallowing the rest of the file.
    fn restarts(&self, first: Token, so_far: &Builder) -> bool {
        if self.indent > so_far.chunk.margin {
            return false;
        }
        let line = self.tokens.clone().take_while(|token| token.kind != TokenKind::LineBreak);
        let keyword = Keyword::parse(first.text).filter(|keyword| *keyword != Keyword::Require);
        if let (Some(keyword), Some(second)) = (keyword, line.clone().next()) {
            let declares = match second.kind {
                TokenKind::Word => !is_reserved(second.text) || second.text == "when",
                TokenKind::Number | TokenKind::Str => true,
                TokenKind::Open => second.start() > first.end() && !so_far.in_block(),
                _ => second.text == "=" && keyword.is_measure() && !so_far.in_block(),
            };
            if declares {
                return true;
            }
        }
        let mut depth = 0;
        let mut unmatched = std::iter::once(first).chain(line).map_while(|token| {
            depth += token.depth_change();
            (depth >= 0).then_some(token)
        });
        !so_far.awaits_arrow() && first.text != "|" && unmatched.any(|token| token.kind == TokenKind::Arrow)
    }
}

impl<'a> Iterator for Chunks<'a> {
    type Item = Chunk<'a>;

    fn next(&mut self) -> Option<Chunk<'a>> {
        while self.next?.text == ";" {
            self.advance();
        }
        let mut builder = Builder::new(self.indent);
        while let Some(token) = self.next {
            if let Some(line_break) = self.line_break.filter(|_| !builder.chunk.tokens.is_empty()) {
                let continues = builder.continues_with(token, || self.tokens.clone().next());
                if !continues && !builder.in_brackets() || self.restarts(token, &builder) {
                    break;
                }
                if !continues {
                    builder.separate(line_break);
                }
            }
            if token.text == ";" && !builder.in_brackets() {
                break;
            }
            builder.push(token, self.indent);
            self.advance();
        }
        Some(builder.finish())
    }
}
