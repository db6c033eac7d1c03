//! The formatted text as it grows, with the comments and blank lines carried over from the file.

use unicode_width::UnicodeWidthStr;

use crate::syntax::token::{Token, TokenKind, Tokens};

pub struct Page<'a> {
    file: &'a str,
    /// How much of the file has been dealt with.
    read: usize,
    text: String,
    column: usize,
    line_end: &'static str,
}

impl<'a> Page<'a> {
    pub fn new(file: &'a str) -> Self {
        let is_crlf = file.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        Self { file, read: 0, text: String::new(), column: 0, line_end: if is_crlf { "\r\n" } else { "\n" } }
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn is_on_later_line(&self, token: &Token) -> bool {
        self.gap(token).contains(['\n', '\r'])
    }

    /// The spaces before a token in the file.
    pub fn written_gap(&self, token: &Token) -> usize {
        self.gap(token).chars().count()
    }

    /// The indentation in the file of a token that starts a line.
    pub fn written_column(&self, token: &Token) -> usize {
        self.gap(token).chars().rev().take_while(|space| *space == ' ').count()
    }

    pub fn write(&mut self, token: &Token) {
        self.push(token.text);
        self.read = token.end();
    }

    pub fn space(&mut self, count: usize) {
        self.push(&" ".repeat(count));
    }

    /// Starts the line of `token`, after the comments before it.
    pub fn break_line(&mut self, token: &Token, comment_indent: usize, indent: usize) {
        let line_breaks = self.copy_comments(self.gap(token), comment_indent);
        self.start_line(line_breaks, indent);
    }

    pub fn finish(mut self) -> String {
        self.copy_comments(&self.file[self.read..], 0);
        self.start_line(1, 0);
        self.text
    }

    /// Gives the number of line breaks after the last comment.
    fn copy_comments(&mut self, gap: &str, indent: usize) -> usize {
        const LEAST_GAP: usize = 2;
        let mut line_breaks = 0;
        for token in Tokens::new(gap) {
            match token.kind {
                TokenKind::LineBreak => line_breaks += 1,
                TokenKind::Comment => {
                    if line_breaks == 0 && !self.text.is_empty() {
                        self.space(gap[..token.start()].chars().count().max(LEAST_GAP));
                    } else {
                        self.start_line(std::mem::take(&mut line_breaks), indent);
                    }
                    self.push(token.text.trim_end());
                }
                _ => {}
            }
        }
        line_breaks
    }

    /// Blank lines become one.
    fn start_line(&mut self, line_breaks: usize, indent: usize) {
        if !self.text.is_empty() {
            self.text += &self.line_end.repeat(line_breaks.clamp(1, 2));
        }
        self.column = 0;
        self.space(indent);
    }

    fn push(&mut self, text: &str) {
        self.text += text;
        self.column += text.width();
    }

    fn gap(&self, token: &Token) -> &'a str {
        &self.file[self.read..token.start()]
    }
}
