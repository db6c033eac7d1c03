//! Turns pest's pairs into the AST.

mod declaration;
mod expr;
mod pattern;
mod statement;
mod types;

use pest::iterators::{Pair, Pairs};

use super::ast::Word;
use super::grammar::Rule;
use super::words::normalise;
use crate::diagnostic::{Source, Span};

pub struct Builder<'a> {
    pub source: &'a Source,
    /// Where the parsed text starts in the source.
    pub offset: usize,
}

impl Builder<'_> {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        let start = self.offset + pair.as_span().start();
        // A rule that ends in an optional part also takes the spaces after it.
        self.source.span(start..start + pair.as_str().trim_end().len())
    }

    fn word(&self, pair: Pair<Rule>) -> Word {
        Word { text: normalise(pair.as_str()), span: self.span(&pair) }
    }

    /// Reads each `name: something` of a record or a parameter list.
    fn fields<T>(&self, parts: Parts, read: impl Fn(&Self, Pair<Rule>) -> T) -> Vec<(Word, T)> {
        parts.map(Parts::of).map(|mut field| (self.word(field.one()), read(self, field.one()))).collect()
    }
}

/// The children of a grammar rule, without its punctuation and keywords.
struct Parts<'i>(Pairs<'i, Rule>);

impl<'i> Parts<'i> {
    fn of(pair: Pair<'i, Rule>) -> Self {
        Self(pair.into_inner())
    }

    fn one(&mut self) -> Pair<'i, Rule> {
        self.next().expect("the grammar puts a part here")
    }

    /// The next part, if it is of this rule.
    fn optional(&mut self, rule: Rule) -> Option<Pair<'i, Rule>> {
        while self.0.peek()?.as_rule().is_token() {
            self.0.next();
        }
        self.0.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| self.0.next())
    }

    /// What the next part wraps, if it is of this rule.
    fn inside(&mut self, rule: Rule) -> Option<Pair<'i, Rule>> {
        self.optional(rule).map(|wrapper| Self::of(wrapper).one())
    }

    fn many(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'i, Rule>> {
        std::iter::from_fn(move || self.optional(rule))
    }
}

impl<'i> Iterator for Parts<'i> {
    type Item = Pair<'i, Rule>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.find(|pair| !pair.as_rule().is_token())
    }
}
