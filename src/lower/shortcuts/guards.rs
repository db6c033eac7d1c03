//! Guards that cannot fail may be tested in any order: early, out of the loops that they do not depend on, and together.

use itertools::Itertools;

use crate::ir::{Clause, Expr, ExprKind, Unary};
use crate::kernel::Reg;
use crate::lower::{Flow, Gone, Lowerer};

impl Lowerer<'_> {
    /// The clauses with each part of the last guard right after the `for` that it needs, if that changes nothing else.
    pub(in crate::lower) fn with_early_guards(&mut self, clauses: &[Clause]) -> Option<Vec<Clause>> {
        let (Clause::When(guard), binders) = clauses.split_last()? else { return None };
        let last_loop =
            binders.iter().rposition(|clause| matches!(clause, Clause::For(..))).filter(|_| self.is_ambitious())?;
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
        Some(early.collect_vec()).filter(|early| self.cannot_fail(clauses) && self.cannot_fail(early))
    }

    fn cannot_fail(&mut self, clauses: &[Clause]) -> bool {
        let (attempt, failures) = (self.attempt(), self.failures);
        let _ = self.clauses(clauses, &[], &mut |_, ()| Ok(()));
        self.take_back(attempt);
        self.failures == failures
    }

    /// A few truths that hold exactly when each of many items has the wanted truth, where the items compare fields.
    pub(in crate::lower) fn merged_tests(&mut self, clauses: &[Clause], item: &Expr, wanted: bool) -> Option<Vec<Reg>> {
        if !self.is_ambitious() || clauses.iter().any(|clause| matches!(clause, Clause::When(_))) {
            return None;
        }
        let parts = match (&item.kind, wanted) {
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => &parts[..],
            _ => std::slice::from_ref(item),
        };
        let (attempt, branches, mut truths) = (self.attempt(), self.code.branches(), Vec::new());
        let listed: Flow = self.clauses(clauses, &[], &mut |this, ()| {
            for part in parts {
                let truth = (this.code.branches() == branches).then(|| this.expr(part)).ok_or(Gone)??.reg();
                truths.push(if wanted { truth } else { this.code.not(truth) });
            }
            Ok(())
        });
        let straight = listed.is_ok() && self.code.branches() == branches;
        let merged = straight.then(|| self.code.merge_tests(&truths)).filter(|merged| 2 * merged.len() <= truths.len());
        if merged.is_none() {
            self.take_back(attempt);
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
