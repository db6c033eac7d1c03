//! Rearranges a rule's clauses in ways that give the same moves as long as no guard can fail.

use itertools::Itertools;

use super::Dataflow;
use crate::diagnostic::Span;
use crate::ir::{Clause, Comparison, Expr, ExprKind, Pattern, Type, Unary};

impl Dataflow {
    /// Rewrites `for x in s when c`, where `s` is a set of `T` in the state, as `for x in T when x in s and c`. It
    /// also returns how many values `T` has.
    pub fn with_membership_as_guard(&self, clauses: &[Clause], state: &Type) -> Option<(Vec<Clause>, i64)> {
        let [Clause::For(pattern, set), binders @ .., Clause::When(guard)] = clauses else { return None };
        let Type::Set(ty) = set.state_path()?.iter().fold(state, |ty, &field| ty.field(field)) else { return None };
        let members = self.types.shape(ty).rank_count()?;
        let like_guard = |kind| Expr { kind, ty: Type::Bool, span: guard.span };
        let member = Box::new(self.matched_by(pattern, ty, set.span)?);
        let is_member = like_guard(ExprKind::Compare(member, vec![(Comparison::In, set.clone())]));
        let every = Expr { kind: ExprKind::Values((**ty).clone()), ty: Type::list((**ty).clone()), span: set.span };
        let guard = like_guard(ExprKind::And([&[is_member], guard.conjuncts()].concat()));
        Some(([&[Clause::For(pattern.clone(), every)], binders, &[Clause::When(guard)]].concat(), members))
    }

    /// Returns the value that a pattern of names took apart.
    fn matched_by(&self, pattern: &Pattern, ty: &Type, span: Span) -> Option<Expr> {
        let kind = match pattern {
            Pattern::Bind(id) => return Some(self.program().local_expr(*id, span)),
            Pattern::Tuple(parts) => parts
                .iter()
                .zip(ty.fields())
                .map(|(part, ty)| self.matched_by(part, ty, span))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(Expr { kind: ExprKind::Tuple(kind), ty: ty.clone(), span })
    }
}

/// Moves each part of the last guard to just after the clause that binds what it reads, if that lifts any part out of
/// a loop. A query optimiser calls this predicate pushdown.
pub fn with_early_guards(clauses: &[Clause]) -> Option<Vec<Clause>> {
    let (Clause::When(guard), binders) = clauses.split_last()? else { return None };
    let last_loop = binders.iter().rposition(|clause| matches!(clause, Clause::For(..)))?;
    let bound = binders.iter().map(Clause::bound).collect_vec();
    let needs = |part: &Expr| {
        let read = part.free_locals();
        bound.iter().rposition(|locals| locals.iter().any(|id| read.contains(id))).map_or(0, |last| last + 1)
    };
    let parts = parts_of(guard).into_iter().map(|part| (needs(&part), part)).collect_vec();
    let early = (0..=binders.len()).flat_map(|position| {
        let due = parts.iter().filter(move |&&(needed, _)| needed == position);
        due.map(|(_, part)| Clause::When(part.clone())).chain(binders.get(position).cloned())
    });
    parts.iter().any(|&(needed, _)| needed <= last_loop).then(|| early.collect())
}

/// Conditions that all hold exactly when the guard does: `all(a and b for …)` is `all(a for …)` and `all(b for …)`.
fn parts_of(guard: &Expr) -> Vec<Expr> {
    match &guard.kind {
        ExprKind::And(parts) => parts.iter().flat_map(parts_of).collect(),
        ExprKind::Unary(Unary::All, items) if let ExprKind::Comprehension(clauses, item) = &items.kind => {
            let all = |part: &Expr| {
                let kind = ExprKind::Comprehension(clauses.clone(), Box::new(part.clone()));
                let items = Expr { kind, ty: items.ty.clone(), span: items.span };
                Expr { kind: ExprKind::Unary(Unary::All, Box::new(items)), ty: guard.ty.clone(), span: guard.span }
            };
            item.conjuncts().iter().map(all).collect()
        }
        _ => vec![guard.clone()],
    }
}
