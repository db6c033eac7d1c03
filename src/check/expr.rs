//! Expressions. Each gets its type from its parts, and is then made to fit its place.

use std::sync::Arc;

use itertools::Itertools;

use super::shapes::{is_unknown, unknown};
use super::{Checker, Checking, Purpose, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::syntax::ast::{self, Literal, Word};

/// An expression without its span.
pub type Typed = (ExprKind, Type);

/// The pattern of an arm, and its guard.
type ArmHead = (Pattern, Option<Expr>);

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Checking<Expr> {
        let (kind, ty) = self.descend(|checker| checker.infer(expr))?;
        Ok(Expr { kind, ty, span: expr.span })
    }

    pub(super) fn expr_as(&mut self, expr: &ast::Expr, ty: &Type) -> Checking<Expr> {
        let value = self.expr(expr)?;
        self.coerce(value, ty)
    }

    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Checking<Expr> {
        self.expr_as(expr, &Type::Bool)
    }

    pub(super) fn number(&mut self, expr: &ast::Expr) -> Checking<Expr> {
        let value = self.expr(expr)?;
        self.numeric(value)
    }

    fn infer(&mut self, expr: &ast::Expr) -> Checking<Typed> {
        use ast::ExprKind as Written;
        Ok(match &expr.kind {
            Written::Literal(literal) => self.constant(literal, expr.span)?,
            Written::Name(name) => self.name(name, expr.span)?.into_typed(),
            Written::Group(inner) => self.expr(inner)?.into_typed(),
            Written::Format(pieces) => (ExprKind::Format(self.each(pieces, Self::expr)?), Type::Str),
            Written::Tuple(fields) => {
                let fields = self.each(fields, Self::expr)?;
                let ty = Type::Tuple(fields.iter().map(|field| self.erase(&field.ty)).collect());
                (ExprKind::Tuple(fields), ty)
            }
            Written::Record(fields) => self.record(fields)?,
            Written::List(items) => {
                let items = self.each(items, Self::expr)?;
                let (items, ty) = self.unify(items, "the items")?;
                (ExprKind::List(items), Type::list(ty))
            }
            Written::Set(items) => {
                let items = self.expr(items)?;
                let ty = Type::Set(Arc::new(self.item_of(&items)?));
                (ExprKind::Unary(Unary::ToSet, Box::new(items)), ty)
            }
            Written::Comprehension(value, clauses) => {
                let checked = self.looped(|checker| {
                    let clauses = checker.clauses(clauses);
                    let value = checker.expr(value)?;
                    let ty = Type::list(checker.erase(&value.ty));
                    Ok((ExprKind::Comprehension(clauses?, Box::new(value)), ty))
                });
                checked.unwrap_or_else(|| Ok((ExprKind::List(Vec::new()), Type::list(unknown()))))?
            }
            Written::Values(ty) => {
                let ty = self.ty(ty)?;
                self.require_finite(&ty, expr.span)?;
                (ExprKind::Values(ty.clone()), Type::list(self.erase(&ty)))
            }
            Written::Call(name, arguments) => self.call(name, arguments, expr.span)?,
            Written::Lambda(..) => return self.fail(super::lambdas::misplaced(expr.span)),
            Written::Field(record, name) => self.field(record, name)?,
            Written::Index(collection, index) => self.index(collection, index)?,
            Written::Slice(collection, from, to) => self.slice(collection, from, to.as_ref())?,
            Written::Range(low, high, end) => {
                let (low, high) = (self.expr_as(low, &Type::INT), self.expr_as(high, &Type::INT));
                (ExprKind::Range(Box::new(low?), Box::new(high?), *end), Type::list(Type::INT))
            }
            Written::Not(operand) => (ExprKind::Unary(Unary::Not, Box::new(self.condition(operand)?)), Type::Bool),
            Written::Negate(operand) => self.negate(operand, expr.span)?,
            Written::Arithmetic(operator, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.arithmetic(*operator, left?, right?)?
            }
            Written::Compare(first, links) => self.compare(first, links)?,
            Written::And(operands) => (ExprKind::And(self.each(operands, Self::condition)?), Type::Bool),
            Written::Or(operands) => (ExprKind::Or(self.each(operands, Self::condition)?), Type::Bool),
            Written::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                let branches = self.each([&**then, otherwise], Self::expr);
                let (branches, ty) = self.unify(branches?, "both branches")?;
                let (then, otherwise) =
                    branches.into_iter().map(Box::new).collect_tuple().expect("there are two branches");
                (ExprKind::If(Box::new(condition?), then, otherwise), ty)
            }
            Written::Match(subject, arms) => {
                let subject = self.expr(subject);
                self.choice(subject, arms.iter().map(|arm| (&arm.pattern, arm.guard.as_ref(), &arm.value)))?
            }
        })
    }

    pub(super) fn constant(&mut self, literal: &Literal, span: Span) -> Checking<Typed> {
        match literal {
            Literal::Bool(truth) => Ok((ExprKind::Bool(*truth), Type::Bool)),
            Literal::Str(text) => Ok((ExprKind::Str(Box::from(&**text)), Type::Str)),
            Literal::Number(text) => parse_number(text).ok_or_else(|| {
                let error =
                    Diagnostic::error("number-too-large", format!("{} is too large", self.quote(span))).at(span);
                self.report(error.help(format!("an `int` is at most {}, and a `float` about 1.8e308", i64::MAX)))
            }),
        }
    }

    fn negate(&mut self, operand: &ast::Expr, span: Span) -> Checking<Typed> {
        if let ast::ExprKind::Literal(Literal::Number(digits)) = &operand.kind {
            return self.constant(&Literal::Number(format!("-{digits}").into()), span);
        }
        let operand = self.number(operand)?;
        let ty = self.erase(&operand.ty);
        Ok((ExprKind::Unary(Unary::Negate, Box::new(operand)), ty))
    }

    fn record(&mut self, fields: &[(Word, ast::Expr)]) -> Checking<Typed> {
        let values = self.each(fields, |checker, (_, value)| checker.expr(value));
        self.distinct(fields.iter().map(|(name, _)| name), "field")?;
        let values = values?;
        fields.iter().zip(&values).for_each(|((name, _), value)| self.index_field(name, &value.ty, Purpose::Use));
        let types = fields.iter().zip(&values).map(|((name, _), value)| (name.text.clone(), self.erase(&value.ty)));
        let ty = Type::Record(types.collect());
        Ok((ExprKind::Tuple(values), ty))
    }

    /// Checks a `match`, or the table of a measure.
    pub(super) fn choice<'e>(
        &mut self,
        subject: Checking<Expr>,
        arms: impl Iterator<Item = (&'e ast::Pattern, Option<&'e ast::Expr>, &'e ast::Expr)>,
    ) -> Checking<Typed> {
        let arms = self.arms(&subject, arms, Self::expr);
        let (heads, values): (Vec<_>, _) = arms?.into_iter().unzip();
        let (values, ty) = self.unify(values, "all the results")?;
        let arms = heads.into_iter().zip(values).map(|((pattern, guard), value)| Arm { pattern, guard, value });
        Ok((ExprKind::Match(Box::new(subject?), arms.collect()), ty))
    }

    /// Checks the pattern and the guard of each arm, and what follows them.
    pub(super) fn arms<'e, T, U>(
        &mut self,
        subject: &Checking<Expr>,
        arms: impl Iterator<Item = (&'e ast::Pattern, Option<&'e ast::Expr>, T)>,
        check: impl Fn(&mut Self, T) -> Checking<U>,
    ) -> Checking<Vec<(ArmHead, U)>> {
        let ty = self.erased_type(subject);
        let mut catch_all = None;
        self.each(arms, |checker, (written, guard, value)| {
            checker.scoped(|checker| {
                let pattern = checker.pattern(written, &ty);
                let guard = guard.map(|guard| checker.condition(guard));
                let value = check(checker, value)?;
                if let Some(earlier) = catch_all {
                    checker.report(super::lints::shadowed_arm(written.span, earlier));
                } else if matches!((&pattern, &guard), (Ok(Pattern::Any | Pattern::Bind(_)), None)) {
                    catch_all = Some(written.span);
                }
                Ok(((pattern?, guard.transpose()?), value))
            })
        })
    }

    pub(super) fn erased_type(&self, value: &Checking<Expr>) -> Checking<Type> {
        value.as_ref().map(|value| self.erase(&value.ty)).map_err(|reported| *reported)
    }

    /// Binds names in the current scope.
    pub(super) fn clauses(&mut self, clauses: &[ast::Clause]) -> Checking<Vec<Clause>> {
        self.each(clauses, |checker, clause| match clause {
            ast::Clause::For(pattern, collection) => {
                checker.binder(pattern, collection).map(|(p, xs)| Clause::For(p, xs))
            }
            ast::Clause::Let(pattern, value) => {
                let value = checker.expr(value);
                let ty = checker.erased_type(&value);
                Ok(Clause::Let(checker.declaring(|checker| checker.pattern(pattern, &ty))?, value?))
            }
            ast::Clause::When(condition) => checker.condition(condition).map(Clause::When),
        })
    }

    /// Checks the `pattern in collection` of a `for`. It must be called inside [`looped`](Self::looped).
    pub(super) fn binder(&mut self, pattern: &ast::Pattern, collection: &ast::Expr) -> Checking<(Pattern, Expr)> {
        let collection = self.expr(collection);
        let mut item = collection.as_ref().map_err(|_| Reported).and_then(|collection| self.item_of(collection));
        if item.as_ref().is_ok_and(is_unknown) {
            self.scope.never_runs = true;
            item = Err(Reported);
        }
        // A `for` skips what does not match, so a name inside a larger pattern may be meant as a value to match.
        let pattern = match pattern.kind {
            ast::PatternKind::Name(_) => self.declaring(|checker| checker.pattern(pattern, &item)),
            _ => self.pattern(pattern, &item),
        };
        Ok((pattern?, collection?))
    }

    pub(super) fn item_of(&mut self, collection: &Expr) -> Checking<Type> {
        if let Some(item) = collection.ty.item() {
            return Ok(self.erase(item));
        }
        let subject = self.quote(collection.span);
        let ty = self.describe_loosely(&collection.ty);
        let error =
            Diagnostic::error("not-a-collection", format!("{subject} is `{ty}`, not a collection")).at(collection.span);
        self.fail(match &collection.ty {
            Type::Int(_) => error.help(format!("the numbers below it are `0..<{}`", self.text(collection.span))),
            Type::Tuple(fields) if fields.iter().all(|field| field.item().is_some()) => {
                error.help("for every combination, write a `for` for each part, or give the tuple's type a name")
            }
            Type::Tuple(_) => error.help("a list is written in square brackets"),
            _ => error,
        })
    }

    pub(super) fn known_item_of(&mut self, collection: &Expr) -> Checking<Type> {
        let item = self.item_of(collection)?;
        if !is_unknown(&item) {
            return Ok(item);
        }
        let message = format!("nothing tells what {} holds", self.quote(collection.span));
        self.fail(
            Diagnostic::error("missing-type", message)
                .at(collection.span)
                .help("declare its type, as in `items: list of int = []`"),
        )
    }
}

/// Gives `None` if the number is too large.
pub fn parse_number(text: &str) -> Option<Typed> {
    let digits = if text.contains('_') { &text.replace('_', "") } else { text };
    if digits.contains(['.', 'e', 'E']) {
        // Adding 0 makes -0.0 into 0.0.
        let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())? + 0.0;
        return Some((ExprKind::Float(number), Type::FLOAT));
    }
    Some((ExprKind::Int(digits.parse().ok()?), Type::INT))
}

impl Expr {
    pub(super) fn into_typed(self) -> Typed {
        (self.kind, self.ty)
    }
}
