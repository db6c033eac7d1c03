//! What to say of a name that means nothing.

use super::builtin_names;
use super::names::Global;
use super::types::PRIMITIVES;
use super::{Checker, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Type;
use crate::syntax::ast::Word;
use crate::text::closest;

/// Suggestions are sought among no more names than this.
const MOST_CANDIDATES: usize = 2000;

impl Checker<'_> {
    pub(super) fn unknown_name(&mut self, name: &str, span: Span) -> Reported {
        if self.is_poisoned(name) {
            return Reported;
        }
        let error = Diagnostic::error("unknown-name", format!("nothing here is called `{name}`")).at(span);
        let known = self.scope.bindings.keys().chain(self.globals.values.keys()).chain(self.globals.types.keys());
        let near = self.nearest(name, known.map(|name| &**name).chain(["state", "inf", "true", "false"]));
        let error = match name.to_lowercase().as_str() {
            _ if self.scope.inaccessible_locals.iter().any(|local| **local == *name) => {
                Diagnostic::error("unknown-name", format!("a type cannot depend on `{name}`"))
                    .at(span)
                    .help("its bounds are fixed before the search, so they use only params and constants")
            }
            "_" => error.help("`_` stands for anything in a pattern, but it is not a value"),
            "infinity" => error.respell(span, Some("inf")),
            "none" | "null" | "nil" if near.is_none() => error.help("declare an enum with a variant for \"nothing\""),
            _ if near.is_none()
                && self.text(Span { start: span.start.saturating_sub(3), end: span.start }) == "// " =>
            {
                error.help("`//` divides; a comment starts with `#`")
            }
            _ => error.respell(span, near),
        };
        self.report(error)
    }

    pub(super) fn unknown_type(&mut self, name: &str, span: Span) -> Reported {
        if self.globals.poisoned.contains(name) {
            return Reported;
        }
        let error = Diagnostic::error("unknown-type", format!("there is no type called `{name}`")).at(span);
        let known = self.globals.types.keys().map(|name| &**name).chain(PRIMITIVES.map(|(name, _)| name));
        let near = self.nearest(name, known);
        let error = match name.to_lowercase().as_str() {
            "string" | "text" | "char" => error.respell(span, Some("str")),
            "integer" | "long" | "i32" | "i64" | "nat" => error.respell(span, Some("int")),
            "double" | "real" | "number" | "f64" => error.respell(span, Some("float")),
            "boolean" => error.respell(span, Some("bool")),
            _ if self.globals.values.contains_key(name) || self.scope.bindings.contains_key(name) => {
                let follows = |words: &str| {
                    self.text(Span { start: span.start.saturating_sub(words.len() as u32), end: span.start }) == words
                };
                error.help(match name {
                    _ if follows("in set of ") => format!("`{name}` is a value: write `subsets({name})`"),
                    _ if follows("in permutation of ") => format!("`{name}` is a value: write `permutations({name})`"),
                    _ => format!("`{name}` is a value; the numbers below it are the type `0..<{name}`"),
                })
            }
            _ => error.respell(span, near),
        };
        self.report(error)
    }

    pub(super) fn unknown_function(&mut self, Word { text: name, span }: &Word) -> Reported {
        if self.globals.poisoned.contains(name) {
            return Reported;
        }
        let error = Diagnostic::error("unknown-function", format!("there is no function called `{name}`")).at(*span);
        let callable = self
            .globals
            .values
            .iter()
            .filter(|(_, (global, _))| matches!(global, Global::Function(..) | Global::Variant(..)));
        let near =
            self.nearest(name, builtin_names().map(|name| name as &str).chain(callable.map(|(name, _)| &**name)));
        self.report(match &**name {
            _ if self.scope.bindings.contains_key(name) || self.globals.values.contains_key(name) => {
                error.help(format!("`{name}` is a value: an item of it is `{name}[…]`, and a product needs its `*`"))
            }
            "range" => error.help("the numbers below `n` are `0..<n`"),
            "str" | "string" => error.help("put values into text with braces: `\"{value}\"`"),
            "pow" => error.help("a power is written `x ^ n`"),
            "enumerate" | "zip" => error.help("go through the indices: `for i in 0..<len(items)`"),
            "first" | "head" => error.help("the first item is `items[0]`, and the least of a set `min(items)`"),
            "rest" | "tail" => error.help("the items after the first are `items[1..]`"),
            "combinations" | "powerset" => error.respell(*span, Some("subsets")),
            "log" => error.respell(*span, Some("ln")),
            "length" | "size" => error.respell(*span, Some("len")),
            _ => error.respell(*span, near),
        })
    }

    pub(super) fn unknown_variant(&mut self, name: &str, span: Span) -> Reported {
        if self.is_poisoned(name) {
            return Reported;
        }
        let variants = self.globals.values.iter().filter(|(_, (global, _))| matches!(global, Global::Variant(..)));
        let near = self.nearest(name, variants.map(|(name, _)| &**name).chain(["true", "false"]));
        let error = Diagnostic::error("unknown-variant", format!("there is no variant called `{name}`")).at(span);
        self.report(match near {
            Some(_) => error.respell(span, near),
            None => error.help("a new name starts with a small letter; a capital marks a variant of an `enum`"),
        })
    }

    pub(super) fn unknown_field(&mut self, name: &str, span: Span, ty: &Type) -> Reported {
        let error =
            Diagnostic::error("unknown-field", format!("`{}` has no field `{name}`", self.describe(ty))).at(span);
        self.report(match ty {
            Type::Record(fields) => error.respell(span, self.nearest(name, fields.iter().map(|(name, _)| &**name))),
            Type::Tuple(_) => error.help("the parts of a tuple are `[0]`, `[1]` and so on"),
            _ if matches!(name, "length" | "size" | "len" | "count") => error.help("write `len(…)`"),
            _ => error,
        })
    }

    /// Whether an unknown name may be down to a mistake that is reported elsewhere.
    pub(super) fn is_poisoned(&self, name: &str) -> bool {
        self.globals.poisoned.contains(name) || self.globals.state_is_missing
    }

    /// The search is skipped once there are far more messages than will be shown.
    pub(super) fn nearest<'n>(&self, word: &str, candidates: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        let is_worthwhile = self.diagnostics.len() + self.scope.diagnostics.len() <= 2 * super::MAX_ERRORS;
        is_worthwhile.then(|| nearest(word, candidates))?
    }
}

pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    closest(word, candidates.take(MOST_CANDIDATES))
}
