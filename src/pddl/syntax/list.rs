//! Takes expressions apart, and says what was expected where they have another form.

use super::{Expr, ExprKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::text::quoted;

/// The items of a list that have not been read yet.
#[derive(Clone)]
pub struct Items<'a> {
    /// That of the whole list.
    pub span: Span,
    rest: std::slice::Iter<'a, Expr<'a>>,
}

impl<'a> Expr<'a> {
    pub fn as_word(&self) -> Option<&str> {
        if let ExprKind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub fn as_list(&'a self) -> Option<Items<'a>> {
        let ExprKind::List(items) = &self.kind else { return None };
        Some(Items { span: self.span, rest: items.iter() })
    }

    /// The word that a list begins with.
    pub fn head(&'a self) -> Option<&'a str> {
        self.as_list()?.next()?.as_word()
    }

    /// A word that is neither a variable nor a keyword. `what` describes it for the error, here and below.
    pub fn name(&self, what: &str) -> Result<&str, Diagnostic> {
        self.as_word().filter(|word| !word.starts_with(['?', ':'])).ok_or_else(|| self.unexpected(what))
    }

    pub fn variable(&self) -> Result<&str, Diagnostic> {
        let error = || self.unexpected("a variable, such as `?x`");
        self.as_word().filter(|word| word.starts_with('?')).ok_or_else(error)
    }

    pub fn list(&'a self, what: &str) -> Result<Items<'a>, Diagnostic> {
        self.as_list().ok_or_else(|| self.unexpected(what))
    }

    pub fn unexpected(&self, what: &str) -> Diagnostic {
        let found = self.as_word().map_or_else(|| "a list".into(), quoted);
        Diagnostic::error("syntax", format!("expected {what}, but found {found}")).at(self.span)
    }
}

impl<'a> Items<'a> {
    pub fn expect(&mut self, what: &str) -> Result<&'a Expr<'a>, Diagnostic> {
        let closing = Span { start: self.span.end - 1, end: self.span.end };
        self.next().ok_or_else(|| Diagnostic::error("syntax", format!("expected {what} before this `)`")).at(closing))
    }

    /// The next item, after which the list must end.
    pub fn only(mut self, what: &str) -> Result<&'a Expr<'a>, Diagnostic> {
        let item = self.expect(what)?;
        self.next().map_or(Ok(item), |extra| Err(extra.unexpected(&format!("`)` after {what}"))))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = &'a Expr<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.rest.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl ExactSizeIterator for Items<'_> {}
