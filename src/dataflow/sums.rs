//! Finds the sums in a measure, which a move may change by only a few terms.

use super::Dataflow;
use crate::ir::{Binary, Expr, ExprKind, Unary};
use crate::limits::deeper;

impl Dataflow {
    /// Returns whether a number is a linear combination in which there is a `sum` or a `count` of a comprehension.
    pub fn has_sum(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Unary(Unary::Sum | Unary::Count, items) => matches!(items.kind, ExprKind::Comprehension(..)),
            ExprKind::Unary(Unary::Negate, inner) => self.has_sum(inner),
            ExprKind::Binary(Binary::Add | Binary::Subtract, a, b) => self.has_sum(a) || self.has_sum(b),
            ExprKind::Binary(Binary::Multiply, a, b) => scaled(a, b).is_some_and(|(_, inner)| self.has_sum(inner)),
            ExprKind::Call(id, args) => {
                args.iter().all(|arg| self.is_stateless(arg))
                    && *self.summing_functions[id.0]
                        .get_or_init(|| self.body_expr(*id).is_some_and(|body| deeper(|| self.has_sum(body))))
            }
            _ => false,
        }
    }
}

/// Returns a product's small literal factor, and its other one.
pub fn scaled<'e>(a: &'e Expr, b: &'e Expr) -> Option<(i64, &'e Expr)> {
    [(a, b), (b, a)].into_iter().find_map(|(factor, other)| match factor.kind {
        ExprKind::Int(factor @ 0..=0xffff) => Some((factor, other)),
        _ => None,
    })
}
