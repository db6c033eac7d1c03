//! Says why a declaration does not parse. Most mistakes are habits from another notation.

mod failure;
mod flaws;
mod forms;
mod intent;
mod literals;
mod signs;
mod textbook;
mod words;

pub use failure::Failure;
pub use flaws::{flaws, too_deep};
pub use intent::{declared_names, intended_keyword};

use crate::diagnostic::{Diagnostic, Span};

/// The first hint that fits a failure explains it.
const HINTS: &[fn(&Failure) -> Option<Diagnostic>] = &[
    literals::faulty_string,
    words::wrong_keyword,
    signs::sign_after_keyword,
    textbook::premises_before_arrow,
    textbook::equation,
    literals::thousands_comma,
    literals::decimal_comma,
    literals::malformed_number,
    words::goal_without_when,
    forms::value_as_statement,
    signs::wrong_token,
    words::reserved_word,
    words::wrong_word,
    words::name_with_space,
    words::edge_without_cost,
    forms::other_form,
];

impl Failure<'_> {
    pub fn explain(&self) -> Diagnostic {
        HINTS.iter().find_map(|hint| hint(self)).unwrap_or_else(|| self.unexpected())
    }
}

fn rewrite(code: &'static str, message: impl Into<String>, span: Span, replacement: &str) -> Diagnostic {
    Diagnostic::error(code, message).at(span).rewrite(span, replacement)
}
