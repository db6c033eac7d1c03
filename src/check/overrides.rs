//! Values from the command line, which replace parts of the file.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::names::Global;
use super::shapes::{has_unknown, join};
use super::unknown::nearest;
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Source, Sources};
use crate::ir::{Definition, Role, Type};
use crate::syntax;
use crate::syntax::ast::{self, Literal, Word};
use crate::syntax::words::normalise;
use crate::text::{listed, quoted};
use crate::value::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Each param's name and the text of its value; of two for one name, the later counts. With no text, the
    /// caller will supply data, and the param's definition is left `Definition::Missing`.
    pub params: Vec<(String, Option<String>)>,
    pub start: Option<String>,
    pub goal: Option<String>,
}

/// The overrides, as sources that messages can point into.
#[derive(Default)]
pub struct Replacements {
    params: IndexMap<Name, Option<Arc<Source>>>,
    pub start: Option<Arc<Source>>,
    pub goal: Option<Arc<Source>>,
}

impl Replacements {
    pub fn new(overrides: &Overrides, sources: &mut Sources) -> Self {
        let mut add = |name: String, text: &Option<String>| text.as_ref().map(|text| sources.add(name, text.clone()));
        Self {
            params: overrides
                .params
                .iter()
                .map(|(name, text)| (normalise(name), add(format!("--set {name}"), text)))
                .collect(),
            start: add("--start".into(), &overrides.start),
            goal: add("--goal".into(), &overrides.goal),
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_overridden_names(&mut self) {
        let params = self.constants.iter().filter_map(|constant| match &constant.role {
            Role::Param(name) => Some(name.clone()),
            _ => None,
        });
        let params = params.collect_vec();
        for name in self.replacements.params.keys() {
            if params.contains(name) || self.globals.poisoned.contains(name) {
                continue;
            }
            let error = Diagnostic::error("unknown-param", format!("the file has no param called {}", quoted(name)));
            let error = match (self.globals.values.get(name), nearest(name, params.iter().map(|name| &**name))) {
                (Some((Global::Constant(..), span)), _) => {
                    error.at(*span).help("it is a `const`; declare it with `param` to set it")
                }
                (_, near @ Some(_)) => error.suggest(near),
                _ if params.is_empty() => error.help("it has none; declare one as `param name = value`"),
                _ => error.help(format!(
                    "its params are {}",
                    listed(params.iter().take(20).map(|name| quoted(name)), params.len())
                )),
            };
            self.report(error);
        }
    }

    /// A param's type, and the definition that replaces the file's. `ty` is what the file tells of the type.
    pub(super) fn replace_param(&mut self, name: &Word, ty: Option<Type>) -> Checking<(Type, Option<Definition>)> {
        match (self.replacements.params.get(&name.text), ty) {
            (Some(Some(source)), ty) => {
                let value = self.given_value(source, ty == Some(Type::Str))?;
                let value = self.expr(&value)?;
                let given = self.erase(&value.ty);
                let ty = match ty {
                    Some(vague) if has_unknown(&vague) => join(&vague, &given).unwrap_or(vague),
                    known => known.unwrap_or(given),
                };
                let value = self
                    .coerce(value, &ty)
                    .map_err(|_| self.amend(|error| error.label(name.span, "the param gets its type here")))?;
                Ok((ty, Some(Definition::Expr(value))))
            }
            (Some(None), Some(ty)) if !has_unknown(&ty) => Ok((ty, Some(Definition::Missing))),
            (None, Some(ty)) => Ok((ty, None)),
            _ => self.fail(
                Diagnostic::error("missing-type", format!("the type of the param `{}` is not known", name.text))
                    .at(name.span)
                    .help(format!("declare it, as in `param {}: list of int`", name.text)),
            ),
        }
    }

    /// Where a string or a name is wanted, it may come without quotes.
    pub(super) fn given_value(&mut self, source: &Source, may_be_bare: bool) -> Checking<ast::Expr> {
        if may_be_bare && !source.text.starts_with('"') {
            let kind = ast::ExprKind::Literal(Literal::Str(normalise(&source.text)));
            return Ok(ast::Expr { kind, span: source.whole() });
        }
        syntax::expression(source).map_err(|errors| self.report_all(errors))
    }

    pub(super) fn given_goal(
        &mut self,
        source: &Source,
        may_be_bare: impl FnOnce(Option<&ast::Selection>) -> bool,
    ) -> Checking<ast::Selection> {
        let parsed = syntax::selection(source);
        if source.text.starts_with(['"', '{']) || source.text.starts_with("when ") || !may_be_bare(parsed.as_ref().ok())
        {
            return parsed.map_err(|errors| self.report_all(errors));
        }
        let span = source.whole();
        let pattern = ast::Pattern { kind: ast::PatternKind::Literal(Literal::Str(normalise(&source.text))), span };
        Ok(ast::Selection { patterns: vec![pattern], guard: None, yields: None, span })
    }

    fn report_all(&mut self, errors: Vec<Diagnostic>) -> Reported {
        self.scope.diagnostics.extend(errors);
        Reported
    }
}
