//! Arithmetic and comparisons.

use itertools::Itertools;

use super::expr::Typed;
use super::shapes::{is_unknown, join, map_children, sequence_item};
use super::{Checker, Checking, Reported};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Comparison, Expr, ExprKind, Type, Unary};
use crate::syntax::ast::{self, Arithmetic};

impl Checker<'_> {
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: Expr, right: Expr) -> Checking<Typed> {
        use Arithmetic::*;
        let common = join(&self.erase(&left.ty), &self.erase(&right.ty));
        let (binary, ty) = match (operator, common) {
            (Divide, Some(ty)) if ty.is_number() => (Binary::Divide, Type::FLOAT),
            (Add, Some(ty)) if ty.is_number() => (Binary::Add, ty),
            (Subtract, Some(ty)) if ty.is_number() => (Binary::Subtract, ty),
            (Multiply, Some(ty)) if ty.is_number() => (Binary::Multiply, ty),
            (FloorDivide, Some(ty)) if ty.is_number() => (Binary::FloorDivide, ty),
            (Modulo, Some(ty)) if ty.is_number() => (Binary::Modulo, ty),
            (Power, Some(ty)) if ty.is_number() => (Binary::Power, ty),
            (Add, Some(ty @ Type::Set(_))) => (Binary::Union, ty),
            (Subtract, Some(ty @ Type::Set(_))) => (Binary::Difference, ty),
            (Intersect, Some(ty @ Type::Set(_))) => (Binary::Intersection, ty),
            (Add, Some(Type::Str)) => (Binary::Concat, Type::Str),
            (Add, Some(Type::List { item, .. } | Type::Array { item, .. })) => {
                (Binary::Concat, Type::List { item, capacity: None })
            }
            _ => return Err(self.bad_operands(operator, &left, &right)),
        };
        let left = self.coerce(left, &ty);
        let right = if binary == Binary::Power { right } else { self.coerce(right, &ty)? };
        Ok((ExprKind::Binary(binary, Box::new(left?), Box::new(right)), ty))
    }

    fn bad_operands(&mut self, operator: Arithmetic, left: &Expr, right: &Expr) -> Reported {
        use Arithmetic::*;
        let (a, b) = (self.describe_loosely(&left.ty), self.describe_loosely(&right.ty));
        let error =
            Diagnostic::error("bad-operands", format!("`{}` does not work on `{a}` and `{b}`", operator.sign()))
                .label(left.span, format!("`{a}`"))
                .label(right.span, format!("`{b}`"));
        let is_item = left.ty.item().is_some_and(|item| join(item, &right.ty).is_some());
        self.report(match (operator, &left.ty, &right.ty) {
            (Add, Type::Str, _) | (Add, _, Type::Str) if !is_item => {
                error.help("put values into text with braces: `\"row {n}\"`")
            }
            (Add | Subtract, Type::Set(_), _) if is_item => {
                error.rewrite(right.span, &format!("{{{}}}", self.text(right.span)))
            }
            (Add, _, _) if is_item => error.rewrite(right.span, &format!("[{}]", self.text(right.span))),
            (Multiply, Type::List { .. } | Type::Str, Type::Int(_)) => {
                error.help("`repeat(item, n)` makes a list of `n` items")
            }
            (Intersect, Type::Bool, Type::Bool) => error.help("conditions are joined by `and`; `&` intersects sets"),
            (Intersect, _, _) => error.help("`&` intersects sets; conditions are joined by `and`"),
            (Subtract, Type::List { .. }, _) => {
                error.help("filter a list with `[x for x in items if …]`, or use a set")
            }
            (_, Type::Tuple(_), Type::Tuple(_)) => error.help("work on the parts: `(p[0] + q[0], p[1] + q[1])`"),
            (_, Type::Bool, _) | (_, _, Type::Bool) => {
                error.help("to make a `bool` a number, write `if … then 1 else 0`")
            }
            _ => error,
        })
    }

    pub(super) fn compare(&mut self, first: &ast::Expr, links: &[(Comparison, ast::Expr)]) -> Checking<Typed> {
        let first = self.expr(first);
        let rest =
            self.each(
                links,
                |checker, (link, operand)| {
                    if is_membership(*link) { checker.container(operand) } else { checker.expr(operand) }
                },
            );
        let mut operands = std::iter::once(first?).chain(rest?).collect_vec();
        if links.iter().zip(&operands).any(|((link, _), left)| is_by_order(*link, &left.ty)) {
            operands = self.in_one_field_order(operands)?;
        }
        let mut types = operands.iter().map(|operand| self.erase(&operand.ty)).collect_vec();
        // Going there and back lets a `float` anywhere in the chain widen all the others.
        for at in (0..links.len()).chain((0..links.len() - 1).rev()) {
            let (left, right) = (&operands[at], &operands[at + 1]);
            let agreed = if is_membership(links[at].0) {
                self.item_of(right)?;
                membership_types(&types[at], &types[at + 1], right)
            } else {
                join(&types[at], &types[at + 1]).map(|ty| (ty.clone(), ty))
            };
            (types[at], types[at + 1]) = agreed.ok_or_else(|| self.incomparable(links[at].0, left, right))?;
        }
        let mut operands = operands.into_iter().zip(types);
        let (first, ty) = operands.next().expect("a comparison has operands");
        let first = self.coerce(first, &ty);
        let links = self.each(links.iter().zip(operands), |checker, ((link, _), (operand, ty))| {
            Ok((
                *link,
                if is_membership(*link) { checker.fit_container(operand, ty) } else { checker.coerce(operand, &ty) }?,
            ))
        });
        self.comparison(first?, links?)
    }

    /// `xs == sorted(xs)` becomes a test of neighbours, which takes no sorting and relates only two items at a time.
    fn comparison(&mut self, first: Expr, links: Vec<(Comparison, Expr)>) -> Checking<Typed> {
        if let [(link @ (Comparison::Equal | Comparison::NotEqual), second)] = &links[..]
            && let Some((items, order)) = sorted_copy(&first, second).or(sorted_copy(second, &first))
        {
            let in_order = self.is_in_order(items.clone(), order)?;
            let is_wanted = *link == Comparison::Equal;
            return Ok((
                if is_wanted { in_order.kind } else { ExprKind::Unary(Unary::Not, in_order.into()) },
                Type::Bool,
            ));
        }
        Ok((ExprKind::Compare(Box::new(first), links), Type::Bool))
    }

    /// The right of `in`, where a range may hold floats and a type may be infinite.
    fn container(&mut self, container: &ast::Expr) -> Checking<Expr> {
        match &container.kind {
            ast::ExprKind::Group(inner) => self.container(inner),
            ast::ExprKind::Name(name) if self.is_type_name(name) => self.values_of(name, container.span),
            ast::ExprKind::Range(low, high, end) => {
                let ends = self.each([&**low, high], Self::number)?;
                let (ends, ty) = self.unify(ends, "both ends")?;
                let (low, high) = ends.into_iter().map(Box::new).collect_tuple().expect("a range has two ends");
                Ok(Expr { kind: ExprKind::Range(low, high, *end), ty: Type::list(ty), span: container.span })
            }
            _ => self.expr(container),
        }
    }

    fn fit_container(&mut self, container: Expr, ty: Type) -> Checking<Expr> {
        match (container.kind, sequence_item(&ty)) {
            (ExprKind::Range(low, high, end), Some(item)) => {
                let (low, high) = (Box::new(self.coerce(*low, item)?), Box::new(self.coerce(*high, item)?));
                Ok(Expr { kind: ExprKind::Range(low, high, end), ty, span: container.span })
            }
            (kind, _) => self.coerce(Expr { kind, ..container }, &ty),
        }
    }

    fn incomparable(&mut self, link: Comparison, left: &Expr, right: &Expr) -> Reported {
        let (a, b) = (self.describe_loosely(&left.ty), self.describe_loosely(&right.ty));
        let message = if is_membership(link) {
            format!("`{a}` cannot be in `{b}`")
        } else {
            format!("`{a}` cannot be compared with `{b}`")
        };
        let error = Diagnostic::error("bad-operands", message)
            .label(left.span, format!("`{a}`"))
            .label(right.span, format!("`{b}`"));
        self.report(match (&left.ty, &right.ty) {
            (Type::Enum(_), Type::Str) | (Type::Str, Type::Enum(_)) => {
                error.help("a variant is written without quotes")
            }
            (Type::Bool, Type::Int(_)) => error.help("a `bool` is `true` or `false`"),
            (Type::Set(_), Type::List { .. }) | (Type::List { .. }, Type::Set(_)) if !is_membership(link) => {
                error.help("a set is written in braces, and a list in square brackets")
            }
            _ => error,
        })
    }
}

/// If one expression lists some items and the other sorts them: the items, and how each then compares with the next.
fn sorted_copy<'e>(plain: &'e Expr, sorted: &'e Expr) -> Option<(&'e Expr, Comparison)> {
    let unlisted = |expr: &'e Expr| expr.operand_of(Unary::ToList).unwrap_or(expr);
    let (ascending, link) = match unlisted(sorted).operand_of(Unary::Reversed) {
        Some(ascending) => (ascending, Comparison::GreaterOrEqual),
        None => (sorted, Comparison::LessOrEqual),
    };
    let items = unlisted(unlisted(ascending).operand_of(Unary::Sorted)?);
    let item = items.ty.item().filter(|item| !is_unknown(item))?;
    (items == unlisted(plain) && is_by_order(link, item)).then_some((items, link))
}

/// Between sets, `<` means a subset, which no order of the items bears on.
fn is_by_order(link: Comparison, operand: &Type) -> bool {
    use Comparison::*;
    matches!(link, Less | LessOrEqual | Greater | GreaterOrEqual) && !matches!(operand, Type::Set(_))
}

fn is_membership(link: Comparison) -> bool {
    matches!(link, Comparison::In | Comparison::NotIn)
}

/// The types that an item and its container must take.
fn membership_types(item: &Type, container: &Type, written: &Expr) -> Option<(Type, Type)> {
    let held = container.item()?;
    let joined = join(held, item)?;
    // A type's values are never converted: there may be no end to them.
    let item = if matches!(written.kind, ExprKind::Values(_)) { held.clone() } else { joined };
    Some((item.clone(), map_children(container, |_| item.clone())))
}
