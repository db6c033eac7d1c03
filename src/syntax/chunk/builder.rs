//! One declaration as it grows, and which line breaks within it separate anything.

use super::{Chunk, Imbalance, closer_of, ends_operand};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::words::Keyword;

pub struct Builder<'a> {
    pub chunk: Chunk<'a>,
    open: Vec<Bracket<'a>>,
    /// The keywords that are pending outside all brackets.
    outermost: Pending,
    has_arrow: bool,
    /// Whether the `=` or the `{` of a function or an operator has come.
    has_body: bool,
    /// Whether the last `else` belongs to a `then`.
    else_takes_value: bool,
    /// The first bracket that closed further left than it opened. If one is left open, it is likely this one.
    outdented: Option<Token<'a>>,
}

struct Bracket<'a> {
    token: Token<'a>,
    indent: usize,
    holds: Holds,
    /// Where its line breaks are among the tokens. They go if it turns out to be a comprehension.
    breaks: Vec<usize>,
    pending: Pending,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Line breaks mean nothing.
    OneLine,
    Items,
    Statements,
    /// The arms of a `match` that is a statement, each of which has a block.
    Cases,
}

/// Keywords that wait for their second half.
#[derive(Default)]
struct Pending {
    thens: usize,
    matches: usize,
    /// Whether the first of the `matches` begins a statement.
    is_statement: bool,
}

impl<'a> Builder<'a> {
    pub fn new(margin: usize) -> Self {
        Self {
            chunk: Chunk { tokens: Vec::with_capacity(8), margin, ..Chunk::default() },
            open: Vec::new(),
            outermost: Pending::default(),
            has_arrow: false,
            has_body: false,
            else_takes_value: false,
            outdented: None,
        }
    }

    pub fn continues_with(&self, next: Token, after_next: impl FnOnce() -> Option<Token<'a>>) -> bool {
        let holds = self.open.last().map(|bracket| bracket.holds);
        if holds == Some(Holds::OneLine) || wants_more(&self.chunk.tokens) {
            return true;
        }
        match next.text {
            "|" => true,
            "when" | "cost" | "yields" | "and" | "or" | "then" | "else" => {
                holds.is_none() || after_next().is_none_or(|token| token.text != ":")
            }
            "for" | "let" => holds.is_none() && self.has_arrow,
            "{" => holds == Some(Holds::Statements) || holds.is_none() && self.awaits_body(),
            "}" | "," => holds.is_some(),
            _ => false,
        }
    }

    fn awaits_body(&self) -> bool {
        let has_braces = |keyword: Keyword| keyword.is_measure() || keyword == Keyword::Enum;
        match self.chunk.keyword {
            Some(Keyword::Fn | Keyword::Operator) => !self.has_body,
            Some(keyword) if has_braces(keyword) => self.chunk.tokens.len() <= 2,
            _ => self.chunk.tokens.len() == 1 && Keyword::parse(self.chunk.tokens[0].text).is_some(),
        }
    }

    pub fn in_brackets(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether an arrow could still be this declaration's own.
    pub fn awaits_arrow(&self) -> bool {
        !self.has_arrow && self.chunk.keyword.is_none() && !self.in_brackets()
    }

    pub fn in_block(&self) -> bool {
        self.open.first().is_some_and(|bracket| bracket.holds == Holds::Statements)
    }

    pub fn separate(&mut self, line_break: Token<'a>) {
        if let Some(bracket) = self.open.last_mut() {
            bracket.breaks.push(self.chunk.tokens.len());
        }
        self.chunk.tokens.push(line_break);
    }

    /// `indent` is that of the token's line.
    pub fn push(&mut self, token: Token<'a>, indent: usize) {
        if let [first] = self.chunk.tokens[..] {
            self.chunk.keyword =
                Keyword::parse(first.text).filter(|_| token.kind != TokenKind::Arrow && token.text != ":");
        }
        match (token.kind, token.text) {
            (TokenKind::Open, _) => self.open(token, indent),
            (TokenKind::Close, _) => self.close(token, indent),
            (TokenKind::Arrow, _) => self.has_arrow = true,
            (_, "=") => self.has_body = true,
            _ if self.chunk.tokens.last().is_some_and(|last| last.text == ".") => {}
            (_, "then") => self.pending().thens += 1,
            (_, "match") => self.begin_match(),
            (_, "else") => self.else_takes_value = take_one(&mut self.pending().thens),
            (_, "for") => self.become_comprehension(),
            _ => {}
        }
        self.chunk.tokens.push(token);
    }

    fn open(&mut self, token: Token<'a>, indent: usize) {
        let holds = if token.text == "{" { self.brace_holds() } else { Holds::OneLine };
        if holds == Holds::Statements {
            self.has_body = true;
            self.chunk.blocks.push(token.start());
        }
        self.open.push(Bracket { token, indent, holds, breaks: Vec::new(), pending: Pending::default() });
    }

    fn begin_match(&mut self) {
        let follows_end = |last: &Token| last.kind == TokenKind::LineBreak || matches!(last.text, "{" | ";");
        let is_statement = self.is_within(Holds::Statements) && self.chunk.tokens.last().is_some_and(follows_end);
        self.pending().is_statement |= is_statement;
        self.pending().matches += 1;
    }

    fn is_within(&self, holds: Holds) -> bool {
        self.open.last().is_some_and(|bracket| bracket.holds == holds)
    }

    fn brace_holds(&mut self) -> Holds {
        let is_block = match self.chunk.tokens.last().map(|last| last.text) {
            Some("else") => !self.else_takes_value,
            Some("=>") => self.is_within(Holds::Cases),
            _ => ends_operand(&self.chunk.tokens) && !take_one(&mut self.pending().matches),
        };
        if self.pending().matches == 0 && std::mem::take(&mut self.pending().is_statement) {
            return Holds::Cases;
        }
        let may_be_block = matches!(self.chunk.keyword, Some(Keyword::Fn | Keyword::Operator));
        if is_block && may_be_block { Holds::Statements } else { Holds::Items }
    }

    fn close(&mut self, token: Token<'a>, indent: usize) {
        let imbalance = match self.open.pop() {
            Some(bracket) if closer_of(bracket.token.text) == token.text => {
                self.outdented = self.outdented.or((indent < bracket.indent).then_some(bracket.token));
                return;
            }
            Some(bracket) => Imbalance::Unclosed(bracket.token, Some(token)),
            None => Imbalance::Unopened(token),
        };
        self.chunk.imbalance.get_or_insert(imbalance);
        self.open.pop_if(|outer| closer_of(outer.token.text) == token.text);
    }

    fn become_comprehension(&mut self) {
        let Some(bracket) = self.open.last_mut().filter(|bracket| bracket.holds == Holds::Items) else { return };
        // A field may be called `for`: it comes first, or after a comma or another field.
        let start = self.chunk.tokens.partition_point(|token| token.start() <= bracket.token.start());
        if self.chunk.tokens.len() > start && self.chunk.tokens.get(start + 1).is_none_or(|second| second.text != ":") {
            bracket.holds = Holds::OneLine;
            bracket.breaks.iter().for_each(|&at| self.chunk.tokens[at].kind = TokenKind::Comment);
        }
    }

    fn pending(&mut self) -> &mut Pending {
        self.open.last_mut().map_or(&mut self.outermost, |bracket| &mut bracket.pending)
    }

    pub fn finish(mut self) -> Chunk<'a> {
        if let [only] = self.chunk.tokens[..] {
            self.chunk.keyword = Keyword::parse(only.text);
        }
        if let Some(bracket) = self.open.last() {
            self.chunk.imbalance.get_or_insert(Imbalance::Unclosed(self.outdented.unwrap_or(bracket.token), None));
        }
        self.chunk.tokens.retain(|token| token.kind != TokenKind::Comment);
        self.chunk
    }
}

fn take_one(count: &mut usize) -> bool {
    let had_one = *count > 0;
    *count -= usize::from(had_one);
    had_one
}

/// Whether a line that ends with these tokens is unfinished.
fn wants_more(tokens: &[Token]) -> bool {
    let finished = |last: &Token| last.kind == TokenKind::Foreign || matches!(last.text, "break" | "continue" | ".");
    !ends_operand(tokens) && !tokens.last().is_some_and(finished)
}
