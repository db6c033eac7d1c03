//! The outline of a file: `(define (domain NAME) SECTION…)`, or the same for a problem.

use itertools::Itertools;

use super::numbers::unsupported;
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::syntax::{Expr, Items};
use crate::text::{closest, quoted};

pub struct Definition<'a> {
    pub part: Part,
    pub name: &'a str,
    /// That of `(domain NAME)` or `(problem NAME)`.
    pub span: Span,
    /// Each keyword, with what follows it.
    sections: Vec<(&'a str, Items<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Domain,
    Problem,
}

/// The sections of later versions of PDDL, with the features that they belong to.
const UNSUPPORTED: [(&str, &str); 4] = [
    (":durative-action", "durative actions"),
    (":process", "processes"),
    (":event", "events"),
    (":constraints", "trajectory constraints"),
];

impl<'a> Definition<'a> {
    /// The definitions in a file. The oldest files begin with a line for Lisp, which is passed over.
    pub fn all(file: &'a [Expr<'a>]) -> Result<Vec<Self>, Diagnostic> {
        file.iter().filter(|expr| expr.head() != Some("in-package")).map(Self::read).collect()
    }

    fn read(expr: &'a Expr<'a>) -> Result<Self, Diagnostic> {
        const HEADER: &str = "`(domain NAME)` or `(problem NAME)`";
        let mut items = expr.list("`(define`")?;
        let define = items.expect("`define`")?;
        if define.as_word() != Some("define") {
            return Err(define.unexpected("`define`"));
        }
        let mut header = items.expect(HEADER)?.list(HEADER)?;
        let span = header.span;
        let kind = header.expect("`domain` or `problem`")?;
        let part = match kind.as_word() {
            Some("domain") => Part::Domain,
            Some("problem") => Part::Problem,
            _ => return Err(kind.unexpected("`domain` or `problem`")),
        };
        let name = header.only("a name")?.name("a name")?;
        Ok(Self { part, name, span, sections: items.map(|section| part.section(section)).try_collect()? })
    }

    /// What follows the keyword, in each section that has it.
    pub fn sections(&self, keyword: &str) -> impl Iterator<Item = Items<'a>> {
        self.sections.iter().filter(move |(theirs, _)| *theirs == keyword).map(|(_, items)| items.clone())
    }
}

impl Part {
    pub fn name(self) -> &'static str {
        if self == Self::Domain { "domain" } else { "problem" }
    }

    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Domain => {
                &[":requirements", ":types", ":constants", ":predicates", ":functions", ":derived", ":action"]
            }
            Self::Problem => &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric"],
        }
    }

    fn section<'a>(self, expr: &'a Expr<'a>) -> Result<(&'a str, Items<'a>), Diagnostic> {
        let mut items = expr.list("a section in brackets")?;
        let first = items.expect("a keyword")?;
        match UNSUPPORTED.iter().find(|(keyword, _)| first.as_word() == Some(keyword)) {
            Some((_, feature)) => Err(unsupported(feature, first.span)),
            None => Ok((keyword(first, self.keywords(), &format!("a {}", self.name()))?, items)),
        }
    }
}

/// One of the keywords that `owner` may have.
pub fn keyword<'a>(expr: &'a Expr, allowed: &[&str], owner: &str) -> Result<&'a str, Diagnostic> {
    let word = expr.as_word().ok_or_else(|| expr.unexpected(&format!("a keyword of {owner}")))?;
    if allowed.contains(&word) {
        return Ok(word);
    }
    let error = Diagnostic::error("unknown-keyword", format!("{owner} has no {}", quoted(word))).at(expr.span);
    Err(match closest(word, allowed.iter().copied()) {
        None => error.help(format!("it may have {}", allowed.iter().format(", "))),
        near => error.respell(expr.span, near),
    })
}
