//! Where the grammar could not go on, and what it wanted there.

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::syntax::chunk::Chunk;
use crate::syntax::grammar::Rule;
use crate::syntax::token::{Token, TokenKind};
use crate::text::quoted;

pub struct Failure<'a> {
    pub source: &'a Source,
    pub chunk: &'a Chunk<'a>,
    /// The position of the token that does not fit; their number, if the declaration ended too soon.
    pub at: usize,
    /// The offset of the failure in the source, which may be inside a string.
    pub byte: usize,
    expected: Vec<Rule>,
}

impl<'a> Failure<'a> {
    pub fn new(source: &'a Source, chunk: &'a Chunk, byte: usize, expected: Vec<Rule>) -> Self {
        let at = chunk.tokens.partition_point(|token| token.end() <= byte);
        Self { source, chunk, at, byte, expected }
    }

    /// The token this far from the one that does not fit.
    pub fn token(&self, distance: isize) -> Option<&'a Token<'a>> {
        self.chunk.tokens.get(self.at.checked_add_signed(distance)?)
    }

    pub fn text(&self, distance: isize) -> &'a str {
        self.token(distance).map_or("", |token| token.text)
    }

    pub fn is(&self, distance: isize, kind: TokenKind) -> bool {
        self.token(distance).is_some_and(|token| token.kind == kind)
    }

    /// The span of a token or, where the line or the declaration ends, of the one before.
    pub fn span(&self, distance: isize) -> Span {
        let upto = self.at.saturating_add_signed(distance).min(self.chunk.tokens.len() - 1);
        let token = self.chunk.tokens[..=upto].iter().rfind(|token| token.kind != TokenKind::LineBreak);
        token.unwrap_or(&self.chunk.tokens[0]).span(self.source)
    }

    /// What came before the failure in its statement, if it is in one.
    pub fn statement(&self) -> Option<&'a [Token<'a>]> {
        // For each open bracket that is a block, where its last statement starts.
        let mut starts: Vec<Option<usize>> = Vec::new();
        for (at, token) in self.chunk.tokens[..self.at].iter().enumerate() {
            match (token.kind, starts.last_mut()) {
                (TokenKind::Open, _) => starts.push(self.chunk.opens_block(at).then_some(at + 1)),
                (TokenKind::Close, _) => _ = starts.pop(),
                (kind, Some(Some(start))) if kind == TokenKind::LineBreak || token.text == ";" => *start = at + 1,
                _ => {}
            }
        }
        Some(&self.chunk.tokens[starts.into_iter().flatten().next_back()?..self.at])
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn at_line_end(&self) -> bool {
        self.token(0).is_none_or(|token| token.kind == TokenKind::LineBreak)
    }

    pub fn unexpected(&self) -> Diagnostic {
        let wanted = self.wanted();
        let before = quoted(self.text(-1));
        let found = quoted(self.text(0));
        let message = match &wanted {
            _ if self.at == 0 && self.expects(Rule::rewrite) => format!("a declaration cannot start with {found}"),
            Some(wanted) if self.at_line_end() => format!("expected {wanted} after {before}"),
            Some(wanted) => format!("expected {wanted}, but found {found}"),
            None if self.at_line_end() => format!("the line ends too soon after {before}"),
            None => format!("{found} cannot follow {before}"),
        };
        Diagnostic::error("syntax", message).at(self.span(0))
    }

    /// Describes what has to come next, leaving out all that merely could.
    fn wanted(&self) -> Option<String> {
        if self.expects(Rule::assign) {
            return Some("`=`".into());
        }
        if self.expects(Rule::EOI) {
            return None;
        }
        // A keyword before an arrow is a state's name, but few mean that.
        let is_likely = |rule: &&Rule| **rule != Rule::arrow || self.chunk.keyword.is_none();
        let wanted =
            self.expected.iter().filter(is_likely).filter_map(|rule| description(*rule)).unique().collect_vec();
        let wanted = match ["a type", "a statement", "a value", "a pattern"].iter().find(|whole| wanted.contains(whole))
        {
            Some(whole) => vec![*whole],
            None => wanted,
        };
        let (last, others) = wanted.split_last()?;
        Some(if others.is_empty() { last.to_string() } else { format!("{} or {last}", others.join(", ")) })
    }
}

fn description(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::ty => "a type",
        Rule::statement => "a statement",
        Rule::expr | Rule::exprs | Rule::number | Rule::bound | Rule::part | Rule::alternative => "a value",
        Rule::pattern | Rule::binder | Rule::selection | Rule::entry | Rule::arm | Rule::case => "a pattern",
        Rule::name | Rule::field_name | Rule::variant | Rule::parameter => "a name",
        Rule::field_type | Rule::field_value | Rule::field_pattern => "a name",
        Rule::arrow => "`->`",
        Rule::comparative | Rule::preference => "`less` or `more`",
        Rule::assign | Rule::EQUALS => "`=`",
        Rule::block | Rule::table | Rule::OPEN_BRACE => "`{`",
        Rule::parameters | Rule::OPEN_PAREN => "`(`",
        Rule::OPEN_BRACKET => "`[`",
        Rule::CLOSE_PAREN => "`)`",
        Rule::CLOSE_BRACKET => "`]`",
        Rule::CLOSE_BRACE => "`}`",
        Rule::COMMA => "`,`",
        Rule::COLON => "`:`",
        Rule::FAT_ARROW => "`=>`",
        Rule::IN => "`in`",
        Rule::OF => "`of`",
        Rule::THEN => "`then`",
        Rule::ELSE => "`else`",
        _ => return None,
    })
}
