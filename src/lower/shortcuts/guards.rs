//! Guards that cannot fail may be tested in any order: early, outside the loops that they do not need, and together.

use itertools::Itertools;

use crate::diagnostic::Span;
use crate::ir::{Clause, Comparison, Expr, ExprKind, Pattern, Type, Unary};
use crate::kernel::Reg;
use crate::lower::{Diverged, Flow, Lowerer};

impl Lowerer<'_> {
    /// A rule's clauses in a quicker arrangement, if there is one that changes nothing else.
    pub(in crate::lower) fn rearranged(&mut self, clauses: &[Clause], state: &Type) -> Option<Vec<Clause>> {
        self.with_membership_as_guard(clauses, state).or_else(|| self.with_early_guards(clauses))
    }

    /// `for x in s when c` as `for x in T when x in s and c`, where `c` all but vanishes once `x` is a constant.
    fn with_membership_as_guard(&mut self, clauses: &[Clause], state: &Type) -> Option<Vec<Clause>> {
        const MOST_MEMBERS: i64 = 64;
        let [Clause::For(pattern, set), binders @ .., Clause::When(guard)] = clauses else { return None };
        let Type::Set(ty) = set.state_path()?.iter().fold(state, |ty, &field| ty.field(field)) else { return None };
        let members =
            self.types.shape(ty).rank_count().filter(|&members| members <= MOST_MEMBERS && self.may_specialise())?;
        let like_guard = |kind| Expr { kind, ty: Type::Bool, span: guard.span };
        let member = Box::new(self.matched_by(pattern, ty, set.span)?);
        let is_member = like_guard(ExprKind::Compare(member, vec![(Comparison::In, set.clone())]));
        let every = Expr { kind: ExprKind::Values((**ty).clone()), ty: Type::list((**ty).clone()), span: set.span };
        let guard = like_guard(ExprKind::And([&[is_member], guard.conjuncts()].concat()));
        let unrolled = [&[Clause::For(pattern.clone(), every)], binders, &[Clause::When(guard)]].concat();
        let each = self.branches_unless_fallible(clauses)?;
        let all = self.branches_unless_fallible(&unrolled)?;
        // About half of the members are there at a time. Equally few branches would mean that nothing was unrolled.
        (all > members as usize / 2 && 2 * all < each * members as usize).then_some(unrolled)
    }

    /// The value that a pattern of names took apart.
    fn matched_by(&self, pattern: &Pattern, ty: &Type, span: Span) -> Option<Expr> {
        let kind = match pattern {
            Pattern::Bind(id) => return Some(self.local_expr(*id, span)),
            Pattern::Tuple(parts) => parts
                .iter()
                .zip(ty.fields())
                .map(|(part, ty)| self.matched_by(part, ty, span))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(Expr { kind: ExprKind::Tuple(kind), ty: ty.clone(), span })
    }

    /// The clauses with each part of the last guard right after the `for` that it needs.
    fn with_early_guards(&mut self, clauses: &[Clause]) -> Option<Vec<Clause>> {
        let (Clause::When(guard), binders) = clauses.split_last()? else { return None };
        let last_loop =
            binders.iter().rposition(|clause| matches!(clause, Clause::For(..))).filter(|_| self.may_specialise())?;
        let bound = binders.iter().map(Clause::bound).collect_vec();
        let needs = |part: &Expr| {
            let read = part.free_locals();
            bound.iter().rposition(|locals| locals.iter().any(|id| read.contains(id))).map_or(0, |last| last + 1)
        };
        let parts = parts_of(guard).into_iter().map(|part| (needs(&part), part)).collect_vec();
        if parts.iter().all(|&(needed, _)| needed > last_loop) {
            return None;
        }
        let early = (0..=binders.len()).flat_map(|position| {
            let due = parts.iter().filter(move |&&(needed, _)| needed == position);
            due.map(|(_, part)| Clause::When(part.clone())).chain(binders.get(position).cloned())
        });
        Some(early.collect_vec())
            .filter(|early| [clauses, early].into_iter().all(|way| self.branches_unless_fallible(way).is_some()))
    }

    /// How many branches the clauses take, unless they can fail.
    fn branches_unless_fallible(&mut self, clauses: &[Clause]) -> Option<usize> {
        let savepoint = self.savepoint();
        let failures = self.failures;
        let branches = self.code.branches();
        let _ = self.clauses(clauses, &[], &mut |_, ()| Ok(()));
        self.roll_back(savepoint);
        (self.failures == failures).then(|| self.code.branches() - branches)
    }

    /// A few truths that hold exactly when each of many items has the wanted truth, where the items compare fields.
    pub(in crate::lower) fn merged_tests(&mut self, clauses: &[Clause], item: &Expr, wanted: bool) -> Option<Vec<Reg>> {
        if !self.may_specialise() || clauses.iter().any(|clause| matches!(clause, Clause::When(_))) {
            return None;
        }
        let parts = match (&item.kind, wanted) {
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => &parts[..],
            _ => std::slice::from_ref(item),
        };
        let savepoint = self.savepoint();
        let branches = self.code.branches();
        let mut truths = Vec::new();
        let listed: Flow = self.clauses(clauses, &[], &mut |this, ()| {
            for part in parts {
                let truth = (this.code.branches() == branches).then(|| this.expr(part)).ok_or(Diverged)??.reg();
                truths.push(if wanted { truth } else { this.code.not(truth) });
            }
            Ok(())
        });
        let straight = listed.is_ok() && self.code.branches() == branches;
        let merged = straight.then(|| self.code.merge_tests(&truths)).filter(|merged| 2 * merged.len() <= truths.len());
        if merged.is_none() {
            self.roll_back(savepoint);
        }
        merged
    }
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
