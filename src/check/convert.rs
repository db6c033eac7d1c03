//! Makes a value fit a type, spelling out each conversion.

use itertools::Itertools;

use super::shapes::{converts, is_unknown, join, loosen, map_children, same_form, sequence_item};
use super::{Checker, Checking};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Arm, Binary, Clause, Comparison, ConstantId, EnumId, Expr, ExprKind, Pattern, Requirement, Type, Unary,
};
use crate::text::{listed, quoted};

impl Checker<'_> {
    /// Converts inside literals and choices where it can, so that a mistake is shown at the very item.
    pub(super) fn coerce(&mut self, expr: Expr, to: &Type) -> Checking<Expr> {
        if same_form(&expr.ty, to) {
            self.match_origins(&expr.ty, to, expr.span)?;
            return Ok(expr);
        }
        self.descend(|checker| checker.rebuild(expr, to))
    }

    fn rebuild(&mut self, expr: Expr, to: &Type) -> Checking<Expr> {
        let Expr { kind, ty, span } = expr;
        let kind = match (kind, to, sequence_item(to)) {
            (ExprKind::Int(number), Type::Float(_), _) => ExprKind::Float(number as f64),
            (ExprKind::List(items), _, Some(item)) => ExprKind::List(self.each(items, |this, x| this.coerce(x, item))?),
            (ExprKind::Comprehension(clauses, value), _, Some(item)) => {
                ExprKind::Comprehension(clauses, Box::new(self.coerce(*value, item)?))
            }
            (ExprKind::Binary(Binary::Repeat, value, count), _, Some(item)) => {
                ExprKind::Binary(Binary::Repeat, Box::new(self.coerce(*value, item)?), count)
            }
            (ExprKind::Unary(Unary::ToSet, items), Type::Set(item), _) if matches!(items.ty, Type::List { .. }) => {
                ExprKind::Unary(Unary::ToSet, Box::new(self.coerce(*items, &Type::list((**item).clone()))?))
            }
            (ExprKind::Tuple(fields), _, _) if has_fields_like(&ty, to) => self.refield(fields, &ty, to, span)?,
            (ExprKind::If(condition, then, otherwise), _, _) if converts(&ty, to) => {
                ExprKind::If(condition, Box::new(self.coerce(*then, to)?), Box::new(self.coerce(*otherwise, to)?))
            }
            (kind, _, _) => self.convert(Expr { kind, ty, span }, to)?,
        };
        Ok(Expr { kind, ty: loosen(to), span })
    }

    /// Puts the fields of a tuple or a record in the order of `to`, and converts each.
    fn refield(&mut self, fields: Vec<Expr>, from: &Type, to: &Type, span: Span) -> Checking<ExprKind> {
        let fields = match (from, to) {
            (Type::Record(given), Type::Record(wanted)) => {
                let mut by_name: indexmap::IndexMap<_, _> = given.iter().map(|(name, _)| name).zip(fields).collect();
                let (found, missing): (Vec<_>, Vec<_>) =
                    wanted.iter().map(|(name, _)| by_name.swap_remove(name).ok_or(&**name)).partition_result();
                if let Some((extra, value)) = by_name.first() {
                    let before = self.text(Span { start: span.start, end: value.span.start.max(span.start) });
                    let start = before.rfind(&***extra).map(|at| span.start + at as u32);
                    let span = start.map_or(span, |start| Span { start, end: start + extra.len() as u32 });
                    return Err(self.unknown_field(extra, span, to));
                }
                if !missing.is_empty() {
                    let names = listed(missing.iter().take(8).copied().map(quoted), missing.len());
                    let error = Diagnostic::error("missing-field", format!("this record gives no value for {names}"));
                    return self.fail(error.at(span).help(format!("it must be a `{}`", self.describe(to))));
                }
                found
            }
            _ => fields,
        };
        Ok(ExprKind::Tuple(self.each(fields.into_iter().zip(to.fields()), |this, (field, ty)| this.coerce(field, ty))?))
    }

    /// Converts a value that is known only at run time.
    fn convert(&mut self, expr: Expr, to: &Type) -> Checking<ExprKind> {
        if !converts(&expr.ty, to) {
            return Err(self.mismatch(&expr, to));
        }
        self.match_origin(&expr.ty, to, expr.span)?;
        let span = expr.span;
        let from = expr.ty.clone();
        let (mut patterns, mut parts): (Vec<_>, Vec<_>) =
            from.children().into_iter().map(|ty| self.temporary(ty, span)).unzip();
        Ok(match to.item() {
            Some(item) => {
                let list = if from.item().is_some_and(is_unknown) {
                    ExprKind::List(Vec::new())
                } else {
                    let value = self.coerce(parts.remove(0), item)?;
                    ExprKind::Comprehension(vec![Clause::For(patterns.remove(0), expr)], Box::new(value))
                };
                match to {
                    Type::Set(_) => {
                        ExprKind::Unary(Unary::ToSet, Box::new(Expr { kind: list, ty: Type::list(loosen(item)), span }))
                    }
                    _ => list,
                }
            }
            None if parts.is_empty() => ExprKind::Unary(Unary::ToFloat, Box::new(expr)),
            None => {
                let value = Expr { kind: self.refield(parts, &from, to, span)?, ty: loosen(to), span };
                ExprKind::Match(Box::new(expr), vec![Arm { pattern: Pattern::Tuple(patterns), guard: None, value }])
            }
        })
    }

    /// A local of the checker's own: the pattern that binds it, and its value.
    pub(super) fn temporary(&mut self, ty: &Type, span: Span) -> (Pattern, Expr) {
        let ty = self.erase(ty);
        let local = self.new_local(&"item".into(), ty.clone(), span);
        (Pattern::Bind(local), Expr { kind: ExprKind::Local(local), ty, span })
    }

    /// Gives the values one type: that of the first, widened to cover the others.
    pub(super) fn unify(&mut self, values: Vec<Expr>, what: &str) -> Checking<(Vec<Expr>, Type)> {
        let mut ty = super::shapes::unknown();
        for value in &values {
            let Some(wider) = join(&ty, &self.erase(&value.ty)) else {
                let earlier = self.describe_loosely(&ty);
                let this = self.describe_loosely(&value.ty);
                let message = format!("{what} must have one type, but this is `{this}` and the first is `{earlier}`");
                let error = Diagnostic::error("type-mismatch", message).label(value.span, format!("`{this}`"));
                return self.fail(error.label(values[0].span, format!("`{earlier}`")));
            };
            ty = wider;
        }
        Ok((self.each(values, |checker, value| checker.coerce(value, &ty))?, ty))
    }

    /// The type as it is inferred: no ranges or lengths, and a list for an array from 0.
    pub(super) fn erase(&self, ty: &Type) -> Type {
        match ty {
            Type::Array { item, .. } if self.origin(ty) == Origin::Literal(0) => Type::list(self.erase(item)),
            _ => map_children(ty, |child| self.erase(child)),
        }
    }

    fn match_origins(&mut self, from: &Type, to: &Type, span: Span) -> Checking<()> {
        if from == to {
            return Ok(());
        }
        self.match_origin(from, to, span)?;
        from.children().into_iter().zip(to.children()).try_for_each(|(from, to)| self.match_origins(from, to, span))
    }

    /// An array keeps its indices. Only one that starts at 0 is a list, and so can be made into any other.
    fn match_origin(&mut self, from: &Type, to: &Type, span: Span) -> Checking<()> {
        let (given, wanted) = (self.origin(from), self.origin(to));
        if given == wanted || given == Origin::Literal(0) {
            return Ok(());
        }
        let message =
            format!("an `{}` cannot serve as `{}`: their indices differ", self.describe(from), self.describe(to));
        let operand = |origin| match origin {
            Origin::Literal(number) => Some(Expr { kind: ExprKind::Int(number), ty: Type::INT, span }),
            Origin::Bound(bound) => Some(Expr { kind: ExprKind::Constant(bound), ty: Type::INT, span }),
            Origin::Enum(_) => None,
        };
        let depends_on_params = [given, wanted].iter().any(|origin| matches!(origin, Origin::Bound(_)));
        let Some(low) = operand(given).filter(|_| depends_on_params) else {
            let help = format!("`list({})` has the same items, indexed from 0", self.text(span));
            return self.fail(Diagnostic::error("array-origin", message).at(span).help(help));
        };
        let test = |kind| Expr { kind, ty: Type::Bool, span };
        let allowed = [Origin::Literal(0), wanted].into_iter().dedup().filter_map(operand);
        let tests =
            allowed.map(|origin| test(ExprKind::Compare(Box::new(low.clone()), vec![(Comparison::Equal, origin)])));
        self.requirements.push(Requirement { condition: test(ExprKind::Or(tests.collect())), message: Some(message) });
        Ok(())
    }

    fn origin(&self, ty: &Type) -> Origin {
        let Type::Array { index, .. } = ty else { return Origin::Literal(0) };
        match &**index {
            Type::Int(Some(bounds)) => self.literal(bounds.low).map_or(Origin::Bound(bounds.low), Origin::Literal),
            Type::Enum(id) => Origin::Enum(*id),
            _ => Origin::Literal(0),
        }
    }

    pub(super) fn mismatch(&mut self, found: &Expr, wanted: &Type) -> super::Reported {
        let subject = self.quote(found.span);
        let is = self.describe_loosely(&found.ty);
        let message = format!("expected `{}`, but {subject} is `{is}`", self.describe_loosely(wanted));
        let error = Diagnostic::error("type-mismatch", message).at(found.span);
        let text = self.text(found.span);
        self.report(match (&found.kind, &found.ty, wanted) {
            (ExprKind::Binary(Binary::Divide, left, right), _, Type::Int(_)) => error
                .help("`/` always gives a `float`; `//` divides whole numbers, rounding down")
                .fix(found.span, format!("{} // {}", self.text(left.span), self.text(right.span))),
            (_, Type::Float(_), Type::Int(_)) => {
                error.help("use `floor`, `ceil` or `round`; or, to keep the fraction, make the type `float`")
            }
            (_, Type::Int(_), Type::Bool) => error.help("a number is not a condition: compare it, as in `n != 0`"),
            (_, Type::Bool, Type::Int(_) | Type::Float(_)) => {
                error.help("to make it a number, write `if … then 1 else 0`")
            }
            (_, Type::Str, Type::Enum(_)) => error.help("a variant is written without quotes"),
            (_, Type::Str, Type::Int(_) | Type::Float(_)) => {
                error.help("`int` and `float` read a number from a string")
            }
            (_, _, Type::Str) => error.help(format!("to make it text, write {}", quoted(&format!("\"{{{text}}}\"")))),
            (_, Type::Record(_), Type::Array { .. }) => {
                error.help("an array is written as a list of its items, in the order of its indices")
            }
            (_, Type::List { .. }, Type::Set(_)) => error.help("a set is written in braces, or made by `set(…)`"),
            (_, Type::Set(_) | Type::Tuple(_), _) if sequence_item(wanted).is_some() => {
                error.help("a list or an array is written in square brackets")
            }
            (_, Type::List { .. }, Type::Tuple(_)) => error.help("a tuple is written in parentheses"),
            (_, _, Type::Record(fields)) => {
                error.help(format!("a record names its fields: `{{ {}: … }}`", fields[0].0))
            }
            _ => error,
        })
    }
}

fn has_fields_like(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
        _ => matches!((a, b), (Type::Record(_), Type::Record(_))),
    }
}

/// Where the indices of a collection start.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Literal(i64),
    Bound(ConstantId),
    Enum(EnumId),
}
