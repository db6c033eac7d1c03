//! Errors and warnings that point into the user's files.

mod render;
mod source;

pub(crate) use source::Source;
pub use source::{Location, Sources, Span};

use crate::locale::Language;
use crate::text::quoted;

/// A mistake, or a likely one, in a file, its data or the command line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Diagnostic(Box<Details>);

/// What a [`Diagnostic`] says.
#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    /// A stable name, listed in `docs/diagnostics.md`.
    pub code: &'static str,
    pub message: String,
    /// The first label is the place of the mistake; the others are related places.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// The files that the spans point into.
    pub sources: Sources,
    language: Language,
}

/// An error stops a run; a warning does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a source, and what is said of it.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that an editor may offer.
#[derive(Clone, Debug)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    /// An error with a stable kebab-case code.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message.into())
    }

    /// A warning with a stable kebab-case code.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into())
    }

    fn new(severity: Severity, code: &'static str, message: String) -> Self {
        let sources = Sources::default();
        let language = Language::En;
        Self(Box::new(Details {
            severity,
            code,
            message,
            labels: Vec::new(),
            help: None,
            fix: None,
            sources,
            language,
        }))
    }

    /// Points at a place, with no remark.
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    /// Points at a place, with a remark.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label { span, text: text.into() });
        self
    }

    /// Adds a line of help.
    pub fn help(mut self, line: impl Into<String>) -> Self {
        let line = line.into();
        self.0.help = Some(match self.0.help.take() {
            Some(earlier) => format!("{earlier}\n{line}"),
            None => line,
        });
        self
    }

    /// Adds `did you mean …?`, if there is anything to suggest.
    pub(crate) fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Suggests a name, and offers to put it in the place of the one at `span`.
    pub(crate) fn respell(self, span: Span, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.suggest(Some(name)).fix(span, name),
            None => self,
        }
    }

    /// Says what to write at `span`, and offers to write it.
    pub(crate) fn rewrite(self, span: Span, replacement: &str) -> Self {
        self.help(format!("write {}", quoted(replacement.trim()))).fix(span, replacement)
    }

    /// Offers a replacement that an editor can apply.
    pub(crate) fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.0.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// Attaches the files that the spans point into, so that the diagnostic can be shown on its own.
    pub fn within(mut self, sources: &Sources) -> Self {
        self.0.sources = sources.clone();
        self
    }

    /// The same with its message, labels and help in a language, as far as the catalogue has them.
    pub fn in_language(mut self, language: Language) -> Self {
        let Details { message, labels, help, .. } = &mut *self.0;
        let texts = labels.iter_mut().map(|label| &mut label.text).chain(help).chain([message]);
        texts.for_each(|text| *text = language.translate(&text));
        self.0.language = language;
        self
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Where its first label points.
    pub fn location(&self) -> Option<Location> {
        self.sources.locate(self.labels.first()?.span)
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
