//! How far each line of a declaration is indented.

use foldhash::HashSet;
use unicode_width::UnicodeWidthStr;

use crate::syntax::chunk::{Chunk, ends_operand};
use crate::syntax::token::TokenKind;

pub const STEP: usize = 2;

#[derive(Default)]
pub struct Indenter {
    open: Vec<Bracket>,
    /// The indentation of the current line.
    line: usize,
    /// The columns at which the declaration's tokens start.
    columns: HashSet<usize>,
}

struct Bracket {
    at: usize,
    /// The indentation of its closing bracket.
    outside: usize,
}

impl Indenter {
    /// The indentation of the line that this token starts, and that was `written` in the file. A continued line
    /// may stay further in, if it lines up with something above it.
    pub fn start_line(&mut self, chunk: &Chunk, at: usize, written: usize) -> usize {
        let token = &chunk.tokens[at];
        let Some(before) = chunk.tokens[..at].last() else { return 0 };
        let in_braces = self.open.last().is_none_or(|bracket| chunk.tokens[bracket.at].text == "{");
        let starts_item =
            before.kind == TokenKind::LineBreak || !self.open.is_empty() && matches!(before.text, "{" | "," | ";");
        let opens_body = chunk.opens_block(at) || token.text == "{" && ends_operand(&chunk.tokens[..at]);
        let goes_on_with_block = opens_body || token.text == "else" && chunk.takes_block(at);
        let is_comprehension = !self.open.is_empty() && matches!(token.text, "for" | "if") && before.text != "else";
        let standard = match token.kind {
            TokenKind::Close => return self.set(self.open.last().map_or(0, |bracket| bracket.outside)),
            _ if before.kind == TokenKind::LineBreak || goes_on_with_block || before.kind == TokenKind::Open => {
                return self.set(self.inside());
            }
            _ if !in_braces || starts_item || is_comprehension => self.inside(),
            _ => self.inside() + STEP,
        };
        let lines_up = [written, written + token.text.width() + 1].iter().any(|column| self.columns.contains(column));
        let is_set_apart = written > standard + 3 * STEP;
        self.set(if lines_up && is_set_apart { written } else { standard })
    }

    /// Follows a token that is written at this column.
    pub fn note(&mut self, chunk: &Chunk, at: usize, column: usize) {
        self.columns.insert(column);
        match chunk.tokens[at].kind {
            TokenKind::Open => {
                let outside = if chunk.opens_block(at) { self.inside() } else { self.line };
                self.open.push(Bracket { at, outside });
            }
            TokenKind::Close => self.line = self.open.pop().map_or(0, |bracket| bracket.outside),
            _ => {}
        }
    }

    pub fn innermost(&self) -> Option<usize> {
        self.open.last().map(|bracket| bracket.at)
    }

    fn inside(&self) -> usize {
        self.open.last().map_or(0, |bracket| bracket.outside + STEP)
    }

    fn set(&mut self, indent: usize) -> usize {
        self.line = indent;
        indent
    }
}
