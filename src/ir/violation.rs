//! Turns conditions into a `float` that says how far they are from holding, so that a search can work towards them.

use super::{Binary, Comparison, Expr, ExprKind, Type, Unary};
use crate::diagnostic::Span;

/// Returns 0 if all the conditions hold, and otherwise at least 1 for each part that does not. It evaluates what a
/// false condition would have skipped, so it may fail where they do not.
pub fn violation(conditions: &[Expr], span: Span) -> Expr {
    fold(Unary::Sum, conditions.iter().map(distance).collect(), span)
}

fn distance(condition: &Expr) -> Expr {
    let span = condition.span;
    let if_false = match &condition.kind {
        ExprKind::And(parts) => return violation(parts, span),
        ExprKind::Unary(Unary::All, items) if let ExprKind::Comprehension(clauses, item) = &items.kind => {
            return reduce(Unary::Sum, ExprKind::Comprehension(clauses.clone(), Box::new(distance(item))), span);
        }
        ExprKind::Unary(Unary::Not, inner) if let ExprKind::Unary(Unary::Any, items) = &inner.kind => {
            return real(&Expr { kind: ExprKind::Unary(Unary::Count, items.clone()), ty: Type::INT, span });
        }
        // Going no deeper keeps the result in proportion to the condition.
        ExprKind::Or(parts) => fold(Unary::Min, parts.iter().map(gap).collect(), span),
        _ => gap(condition),
    };
    float(
        ExprKind::If(Box::new(condition.clone()), Box::new(float(ExprKind::Float(0.0), span)), Box::new(if_false)),
        span,
    )
}

/// Measures a condition that is false: 1, and the amounts by which its comparisons of numbers miss.
fn gap(condition: &Expr) -> Expr {
    let span = condition.span;
    let mut terms = vec![float(ExprKind::Float(1.0), span)];
    if let ExprKind::Compare(first, links) = &condition.kind {
        let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, right)| right));
        for (left, (comparison, right)) in lefts.zip(links).filter(|(left, _)| left.ty.is_number()) {
            let minus = |a, b| float(ExprKind::Binary(Binary::Subtract, Box::new(real(a)), Box::new(real(b))), span);
            let excess = |a, b| fold(Unary::Max, vec![minus(a, b), float(ExprKind::Float(0.0), span)], span);
            terms.extend(match comparison {
                Comparison::Equal => Some(float(ExprKind::Unary(Unary::Abs, Box::new(minus(left, right))), span)),
                Comparison::Less | Comparison::LessOrEqual => Some(excess(left, right)),
                Comparison::Greater | Comparison::GreaterOrEqual => Some(excess(right, left)),
                Comparison::NotEqual | Comparison::In | Comparison::NotIn => None,
            });
        }
    }
    fold(Unary::Sum, terms, span)
}

fn fold(function: Unary, terms: Vec<Expr>, span: Span) -> Expr {
    reduce(function, ExprKind::List(terms), span)
}

fn reduce(function: Unary, terms: ExprKind, span: Span) -> Expr {
    float(ExprKind::Unary(function, Box::new(Expr { kind: terms, ty: Type::list(Type::FLOAT), span })), span)
}

fn real(number: &Expr) -> Expr {
    match number.ty {
        Type::Int(_) => float(ExprKind::Unary(Unary::ToFloat, Box::new(number.clone())), number.span),
        _ => number.clone(),
    }
}

fn float(kind: ExprKind, span: Span) -> Expr {
    Expr { kind, ty: Type::FLOAT, span }
}
