//! Tables of declared names, and the errors about them.

use crate::collections::FastIndexMap;
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::syntax::Expr;
use crate::text::{closest, counted, quoted};

/// The names of one kind of thing, each with its meaning and the place of its declaration.
pub struct Names<'a, T> {
    kind: &'static str,
    entries: FastIndexMap<&'a str, (T, Span)>,
}

impl<'a, T: Copy> Names<'a, T> {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, entries: FastIndexMap::default() }
    }

    pub fn get(&self, name: &str) -> Option<(T, Span)> {
        self.entries.get(name).copied()
    }

    pub fn insert(&mut self, name: &'a str, meaning: T, at: Span) {
        self.entries.insert(name, (meaning, at));
    }

    pub fn resolve(&self, name: &str, at: Span) -> Result<(T, Span), Diagnostic> {
        self.get(name).ok_or_else(|| unknown(self.kind, name, at, self.entries.keys().copied()))
    }
}

pub fn unknown<'a>(kind: &str, name: &str, at: Span, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::error("unknown-name", format!("no {kind} is called {}", quoted(name)))
        .at(at)
        .respell(at, closest(name, known))
}

pub fn declared_twice(kind: &str, name: &Expr) -> Diagnostic {
    let message = format!("the {kind} {} is declared twice", quoted(name.as_word().unwrap_or_default()));
    Diagnostic::error("duplicate-name", message).at(name.span)
}

pub fn wrong_arity(name: &str, arity: usize, given: usize, at: Span) -> Diagnostic {
    let message = format!("{} takes {}, not {given}", quoted(name), counted(arity, "argument"));
    Diagnostic::error("argument-count", message).at(at)
}
