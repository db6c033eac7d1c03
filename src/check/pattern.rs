//! Patterns. They bind their names even when they are faulty, so that uses of those names are not blamed too.

use super::names::Global;
use super::scope::Context;
use super::shapes::{is_unknown, loosen, slice_of};
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{EnumId, Expr, LocalId, Pattern, Type};
use crate::syntax::ast::{self, Literal, PatternKind, Word};
use crate::value::Name;

impl Checker<'_> {
    pub(super) fn pattern(&mut self, pattern: &ast::Pattern, ty: &Checking<Type>) -> Checking<Pattern> {
        self.descend(|checker| checker.match_against(pattern, ty))
    }

    fn match_against(&mut self, pattern: &ast::Pattern, ty: &Checking<Type>) -> Checking<Pattern> {
        let span = pattern.span;
        match &pattern.kind {
            PatternKind::Any => Ok(Pattern::Any),
            PatternKind::Literal(literal) => self.literal_pattern(literal, ty.as_ref().map_err(|_| Reported)?, span),
            PatternKind::Name(name) => match self.callee(name, span) {
                Some(Global::Variant(id, index)) if !self.scope.bindings.contains_key(name) => {
                    self.variant_pattern(id, index, &[], ty, span)
                }
                _ => self.bind_new(name, ty.clone(), span).map(Pattern::Bind),
            },
            PatternKind::Variant(name, payload) => match self.callee(&name.text, name.span) {
                Some(Global::Variant(id, index)) => self.variant_pattern(id, index, payload, ty, name.span),
                _ => {
                    let unknown = Err(self.unknown_variant(&name.text, name.span));
                    self.parts(payload, unknown).map(Pattern::Tuple)
                }
            },
            PatternKind::Tuple(fields) => {
                let types = self.shaped(ty, span, |ty| match ty {
                    Type::Tuple(types) if types.len() == fields.len() => Some(types.to_vec()),
                    _ => None,
                });
                self.parts(fields, types).map(Pattern::Tuple)
            }
            PatternKind::Record(fields) => self.record_pattern(fields, ty, span),
            PatternKind::List(items) => self.list_pattern(items, ty, span),
            PatternKind::Rest(rest) => self.pattern(rest, ty),
            PatternKind::Braces(items) => self.set_pattern(pattern, items, ty),
            PatternKind::Format => self.fail(
                Diagnostic::error("bad-pattern", "a string in a pattern cannot hold an expression")
                    .at(span)
                    .help("compare it after `when`; for the brace itself, write `\\{`"),
            ),
        }
    }

    /// What `parts` finds in a type that the pattern must fit.
    fn shaped<T>(&mut self, ty: &Checking<Type>, span: Span, parts: impl FnOnce(&Type) -> Option<T>) -> Checking<T> {
        let ty = ty.as_ref().map_err(|_| Reported)?;
        parts(ty).ok_or_else(|| {
            let message = format!("{} cannot match a value of type `{}`", self.quote(span), self.describe_loosely(ty));
            let error = Diagnostic::error("pattern-mismatch", message).at(span);
            self.report(match ty {
                Type::Record(fields) => {
                    error.help(format!("a record is matched by its fields: `{{ {}: … }}`", fields[0].0))
                }
                Type::Tuple(fields) => {
                    error.help(format!("this tuple has {} parts; `_` stands for any one", fields.len()))
                }
                Type::Set(_) => {
                    error.help("a set is taken apart by `for`, `min` or `max`; `list(…)` makes a list of it")
                }
                _ => error,
            })
        })
    }

    fn parts(&mut self, patterns: &[ast::Pattern], types: Checking<Vec<Type>>) -> Checking<Vec<Pattern>> {
        let type_at = |at: usize| types.as_ref().map(|types| types[at].clone()).map_err(|_| Reported);
        let parts = self.each(patterns.iter().enumerate(), |checker, (at, part)| checker.pattern(part, &type_at(at)));
        types.and(parts)
    }

    fn literal_pattern(&mut self, literal: &Literal, ty: &Type, span: Span) -> Checking<Pattern> {
        let (kind, own) = self.constant(literal, span)?;
        let fits = |ty: &Type| (loosen(ty) == own || own.is_number() && matches!(ty, Type::Float(_))).then_some(());
        self.shaped(&Ok(ty.clone()), span, fits)?;
        let value = self.coerce(Expr { kind, ty: own, span }, ty)?;
        self.warn_if_out_of_range(&value, ty);
        Ok(Pattern::Literal(value))
    }

    fn set_pattern(
        &mut self,
        pattern: &ast::Pattern,
        items: &[ast::Pattern],
        ty: &Checking<Type>,
    ) -> Checking<Pattern> {
        let (message, help) = match (ty, self.as_value(pattern)) {
            (Ok(ty @ Type::Set(_)), Some(value)) => return self.expr_as(&value, ty).map(Pattern::Literal),
            (Ok(Type::Set(_)), None) => (
                "a set in a pattern holds only literals and variants",
                "compare it after `when`, or go through it with `for`",
            ),
            (Ok(Type::Record(_)), _) => {
                ("braces in a pattern hold `field: pattern`", "a field is given a name by `{ field: name }`")
            }
            _ => ("braces in a pattern are for a record or a set", "several goals are listed without braces"),
        };
        let reported = match ty {
            Ok(_) => self.report(Diagnostic::error("bad-pattern", message).at(pattern.span).help(help)),
            Err(reported) => *reported,
        };
        for item in items {
            if let PatternKind::Name(name) = &item.kind
                && self.in_scope(name).is_none()
            {
                let _ = self.bind(name, Err(reported), item.span);
            }
        }
        Err(reported)
    }

    /// The one value that a pattern spells out, if it leaves nothing open.
    fn as_value(&self, pattern: &ast::Pattern) -> Option<ast::Expr> {
        use ast::ExprKind as Written;
        let all = |parts: &[ast::Pattern]| parts.iter().map(|part| self.as_value(part)).collect::<Option<Vec<_>>>();
        let span = pattern.span;
        let is_variant = |name| matches!(self.global(name), Some(Global::Variant(..)));
        let kind = match &pattern.kind {
            PatternKind::Literal(literal) => Written::Literal(literal.clone()),
            PatternKind::Name(name) if is_variant(name) => Written::Name(name.clone()),
            PatternKind::Variant(name, payload) if is_variant(&name.text) => {
                Written::Call(name.clone(), all(payload)?.into())
            }
            PatternKind::Tuple(fields) => Written::Tuple(all(fields)?),
            PatternKind::List(items) => Written::List(all(items)?),
            PatternKind::Braces(items) => Written::Set(Box::new(ast::Expr { kind: Written::List(all(items)?), span })),
            _ => return None,
        };
        Some(ast::Expr { kind, span })
    }

    fn variant_pattern(
        &mut self,
        id: EnumId,
        index: usize,
        payload: &[ast::Pattern],
        ty: &Checking<Type>,
        name: Span,
    ) -> Checking<Pattern> {
        let types = self.type_of(self.globals.enums[&id], name).and_then(|own| {
            self.shaped(ty, name, |ty| (*ty == own).then_some(()))?;
            let types = self.enums[id.0].variants[index].payload.clone();
            self.count_arguments(payload.len(), &types, name)?;
            Ok(types)
        });
        Ok(Pattern::Variant(index, self.parts(payload, types)?))
    }

    fn record_pattern(
        &mut self,
        fields: &[(Word, ast::Pattern)],
        ty: &Checking<Type>,
        span: Span,
    ) -> Checking<Pattern> {
        let record = self.shaped(ty, span, |ty| matches!(ty, Type::Record(_)).then(|| ty.clone()));
        let given = self.each(fields, |checker, (name, pattern)| {
            let field = record.clone().and_then(|record| checker.find_field(&record, name));
            let pattern = checker.pattern(pattern, &field.clone().map(|(_, ty)| ty))?;
            Ok((field?.0, pattern))
        });
        self.distinct(fields.iter().map(|(name, _)| name), "field")?;
        let mut all = vec![Pattern::Any; record?.fields().len()];
        given?.into_iter().for_each(|(index, pattern)| all[index] = pattern);
        Ok(Pattern::Tuple(all))
    }

    fn list_pattern(&mut self, items: &[ast::Pattern], ty: &Checking<Type>, span: Span) -> Checking<Pattern> {
        let is_rest = |item: &ast::Pattern| matches!(item.kind, PatternKind::Rest(_));
        let types = self.shaped(ty, span, |ty| {
            let one = ty.item().filter(|_| !matches!(ty, Type::Set(_)))?;
            Some(items.iter().map(|item| if is_rest(item) { slice_of(ty) } else { one.clone() }).collect())
        });
        let mut before = self.parts(items, types)?;
        if let Some(second) = items.iter().filter(|item| is_rest(item)).nth(1) {
            return self
                .fail(Diagnostic::error("bad-pattern", "a list pattern may have only one `..`").at(second.span));
        }
        let Some(at) = items.iter().position(is_rest) else {
            return Ok(Pattern::List { before, rest: None, after: Vec::new() });
        };
        let after = before.split_off(at + 1);
        Ok(Pattern::List { rest: before.pop().map(Box::new), before, after })
    }

    /// Binds a name that must be new, so that a slip never matches everything.
    pub(super) fn bind_new(&mut self, name: &Name, ty: Checking<Type>, span: Span) -> Checking<LocalId> {
        let refused = if let Some((what, declared)) = self.in_scope(name).filter(|_| !self.may_hide(name, span)) {
            let error =
                Diagnostic::error("name-in-use", format!("`{name}` is already {what}, so it cannot be bound again"))
                    .at(span);
            let error = declared.into_iter().fold(error, |error, declared| error.label(declared, "declared here"));
            self.report(error.help(match self.global(name) {
                Some(Global::Field(_)) => {
                    "use a new name; the fields of the current state need no pattern to be read".into()
                }
                _ => format!("use a new name, and to compare with this one add `when new_name == {name}`"),
            }))
        } else if name.starts_with(char::is_uppercase) {
            self.unknown_variant(name, span)
        } else if ty.as_ref().is_ok_and(is_unknown) {
            self.report(Diagnostic::error("missing-type", format!("nothing tells the type of `{name}`")).at(span))
        } else {
            let ty = ty.map(|ty| self.erase(&ty));
            return self.bind(name, ty, span);
        };
        match self.scope.bindings.get_mut(name) {
            Some(earlier) => earlier.local = Err(refused),
            None => drop(self.bind(name, Err(refused), span)),
        }
        Err(refused)
    }

    fn may_hide(&self, name: &str, span: Span) -> bool {
        let is_declared_later = matches!(
            self.globals.values.get(name),
            Some((Global::Constant(..) | Global::Function(..), declared)) if declared.start > span.start
        );
        self.scope.is_declaring && is_declared_later && !self.scope.bindings.contains_key(name)
    }

    /// What a name means already, and where that was declared.
    pub(super) fn in_scope(&self, name: &str) -> Option<(&'static str, Option<Span>)> {
        let has_state = self.scope.context != Context::Constant;
        match (self.scope.bindings.get(name), self.globals.values.get(name)) {
            (Some(local), _) => Some(("in use", Some(local.span))),
            (_, Some((global, span))) if has_state || !matches!(global, Global::Field(_)) => {
                Some((global.noun(), Some(*span)))
            }
            _ if matches!(name, "pi" | "inf") => Some(("a constant", None)),
            _ if name == "state" && has_state => Some(("the current state", None)),
            _ => None,
        }
    }
}
