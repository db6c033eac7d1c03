//! From the AST to the typed IR: resolves names, makes types agree, and finds every mistake in one run.

mod access;
mod builtins;
mod calls;
mod common;
mod convert;
mod describe;
mod expr;
mod field_order;
mod index;
mod items;
mod lambdas;
mod lints;
mod named;
mod names;
mod operators;
mod order;
mod outline;
mod overrides;
mod pairs;
mod pattern;
mod scope;
mod shapes;
mod statement;
mod typed;
mod types;
mod unknown;

use std::sync::Arc;

pub use builtins::builtin_names;
#[cfg(feature = "lsp")]
pub use index::Symbol;
pub use index::{Index, Mention, Purpose};
use items::Item;
use itertools::Itertools;
use named::GraphBuilder;
use names::Globals;
use outline::Outline;
pub use overrides::Overrides;
use overrides::Replacements;
use scope::Scope;

use crate::diagnostic::{Diagnostic, Source, Sources, Span};
use crate::ir::{Constant, Enum, Function, Local, Program, Requirement, Space};
use crate::limits::{Limit, Watch, deeper};
use crate::syntax::ast::{Declaration, DeclarationKind};
use crate::syntax::{self, MAX_ERRORS};
use crate::text::quoted;

#[derive(Debug)]
pub struct Checked {
    /// There is no program if there is any error.
    pub program: Option<Program>,
    /// The errors or, if there are none, the warnings; in the order of the file, with their sources attached.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks `file`, which is one of `sources`. The texts of the overrides are added to them.
pub fn check(
    sources: &mut Sources,
    file: &Arc<Source>,
    overrides: &Overrides,
    watch: &Watch,
) -> Result<Checked, Limit> {
    let replacements = Replacements::new(overrides, sources);
    Ok(run(sources, file, &replacements, None, watch)?.0)
}

/// What an editor needs of a file: its mistakes, and what its names mean.
#[cfg(feature = "lsp")]
pub fn index(sources: &Sources, file: &Source, watch: &Watch) -> Result<(Vec<Diagnostic>, Index), Limit> {
    let (checked, index) = run(sources, file, &Replacements::default(), Some(Index::new()), watch)?;
    Ok((checked.diagnostics, index.expect("the checker keeps the index that it is given")))
}

fn run(
    sources: &Sources,
    file: &Source,
    replacements: &Replacements,
    index: Option<Index>,
    watch: &Watch,
) -> Result<(Checked, Option<Index>), Limit> {
    let Parsed { declarations, graph, diagnostics, complete } = Parsed::read(file, index.is_some(), watch)?;
    let mut checker = Checker { diagnostics, index, ..Checker::new(sources, file, replacements, watch) };
    let program = if complete { checker.program(&declarations, graph).ok() } else { None };
    watch.poll()?;
    if program.is_none() && !checker.has_errors() {
        checker.diagnostics.push(Diagnostic::error("internal", "the checker refused this file, but gave no reason"));
    }
    let diagnostics = in_order(checker.diagnostics, sources);
    let program = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    Ok((Checked { program, diagnostics }, checker.index))
}

struct Parsed {
    /// The rules of a graph are left out, since they may be too many to keep as trees.
    declarations: Vec<Declaration>,
    graph: Option<GraphBuilder>,
    diagnostics: Vec<Diagnostic>,
    complete: bool,
}

impl Parsed {
    fn read(file: &Source, indexed: bool, watch: &Watch) -> Result<Self, Limit> {
        let mut parsed = Self { declarations: Vec::new(), graph: None, diagnostics: Vec::new(), complete: false };
        parsed.graph = (!syntax::has_typed_states(&file.text)).then(|| GraphBuilder::new(indexed));
        for (declaration, errors) in syntax::declarations(file) {
            watch.poll()?;
            parsed.diagnostics.extend(errors);
            match (declaration.kind, &mut parsed.graph) {
                _ if parsed.diagnostics.len() > MAX_ERRORS => return Ok(parsed),
                (DeclarationKind::Rule(rule), Some(graph)) => graph.add_rule(rule),
                (kind, _) => parsed.declarations.push(Declaration { kind, ..declaration }),
            }
        }
        Ok(Self { complete: true, ..parsed })
    }
}

/// Warnings wait until the errors are mended, since many would only echo them.
fn in_order(mut diagnostics: Vec<Diagnostic>, sources: &Sources) -> Vec<Diagnostic> {
    let has_errors = diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.retain(|diagnostic| diagnostic.is_error() == has_errors);
    let place = |diagnostic: &Diagnostic| diagnostic.labels.first().map(|label| label.span);
    diagnostics.sort_by_key(place);
    let mut diagnostics =
        diagnostics.into_iter().unique_by(|found| (place(found), found.message.clone())).collect_vec();
    if diagnostics.len() > MAX_ERRORS {
        diagnostics.truncate(MAX_ERRORS);
        let message = format!("only the first {MAX_ERRORS} messages are shown");
        diagnostics.push(Diagnostic::warning("too-many-messages", message));
    }
    diagnostics.into_iter().map(|diagnostic| diagnostic.within(sources)).collect()
}

/// A mistake that has been reported, so that what depends on it says nothing more.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Reported;

type Checking<T> = Result<T, Reported>;

struct Checker<'a> {
    sources: &'a Sources,
    file: &'a Source,
    replacements: &'a Replacements,
    watch: &'a Watch,
    diagnostics: Vec<Diagnostic>,
    /// The index is kept only for an editor.
    index: Option<Index>,
    globals: Globals,
    items: Vec<Item<'a>>,
    scope: Scope,
    constants: Vec<Constant>,
    requirements: Vec<Requirement>,
    enums: Vec<Enum>,
    functions: Vec<Function>,
    locals: Vec<Local>,
}

impl<'a> Checker<'a> {
    fn new(sources: &'a Sources, file: &'a Source, replacements: &'a Replacements, watch: &'a Watch) -> Self {
        Self {
            sources,
            file,
            replacements,
            watch,
            diagnostics: Vec::new(),
            index: None,
            globals: Globals::default(),
            items: Item::roots(),
            scope: Scope::default(),
            constants: Vec::new(),
            requirements: Vec::new(),
            enums: Vec::new(),
            functions: Vec::new(),
            locals: Vec::new(),
        }
    }

    fn program(&mut self, declarations: &'a [Declaration], graph: Option<GraphBuilder>) -> Checking<Program> {
        let outline = Outline::new(self, declarations, graph.as_ref());
        self.declare(declarations, &outline, graph.is_none());
        self.check_overridden_names();
        self.check_items();
        self.check_requirements(&outline.requirements);
        let space = match graph {
            Some(mut builder) => {
                let graph = self.graph(&outline, &mut builder);
                self.index.iter_mut().zip(builder.index).for_each(|(index, states)| index.extend(states));
                graph.map(|graph| Space::Named(Arc::new(graph)))
            }
            None => self.typed_space(&outline).map(|space| Space::Typed(Arc::new(space))),
        };
        let evaluation_order = self.order_items();
        self.warn_of_unused_items();
        self.complete_index();
        self.diagnostics.append(&mut self.scope.diagnostics);
        Ok(Program {
            kind: outline.kind,
            space: space?,
            evaluation_order,
            answer: self.scope.inferred(scope::TypeVariable::Answer).cloned(),
            constants: std::mem::take(&mut self.constants),
            requirements: std::mem::take(&mut self.requirements),
            enums: std::mem::take(&mut self.enums),
            functions: std::mem::take(&mut self.functions),
            locals: std::mem::take(&mut self.locals),
        })
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.scope.diagnostics.push(diagnostic);
        Reported
    }

    /// Adds to the error that was just reported.
    fn amend(&mut self, add: impl FnOnce(Diagnostic) -> Diagnostic) -> Reported {
        let last = self.scope.diagnostics.pop();
        self.scope.diagnostics.extend(last.map(add));
        Reported
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().chain(&self.scope.diagnostics).any(Diagnostic::is_error)
    }

    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Checking<T> {
        Err(self.report(diagnostic))
    }

    /// Checks all the items, also those after a faulty one.
    fn each<T, U>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut check: impl FnMut(&mut Self, T) -> Checking<U>,
    ) -> Checking<Vec<U>> {
        let mut checked = Ok(Vec::new());
        for item in items {
            match (check(self, item), &mut checked) {
                (Ok(item), Ok(checked)) => checked.push(item),
                _ => checked = Err(Reported),
            }
        }
        checked
    }

    /// Runs a step of a recursion, unless a limit has been reached.
    fn descend<T>(&mut self, step: impl FnOnce(&mut Self) -> Checking<T>) -> Checking<T> {
        if self.watch.poll().is_err() {
            return Err(Reported);
        }
        deeper(|| step(self))
    }

    fn text(&self, span: Span) -> &'a str {
        self.sources.text(span).expect("a span lies within one of the sources")
    }

    /// The user's text, for a message.
    fn quote(&self, span: Span) -> String {
        quoted(self.text(span))
    }
}
