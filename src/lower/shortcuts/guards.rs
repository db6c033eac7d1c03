//! Tests guards that cannot fail in any order: early, outside the loops that they do not need, and together.

use crate::dataflow::with_early_guards;
use crate::ir::{Clause, Expr, ExprKind, Type};
use crate::kernel::Reg;
use crate::lower::{Diverged, Flow, Lowerer};

impl Lowerer<'_> {
    /// Returns a rule's clauses in a quicker arrangement, if there is one that changes nothing else.
    pub(in crate::lower) fn rearranged(&mut self, clauses: &[Clause], state: &Type) -> Option<Vec<Clause>> {
        if !self.may_specialise() {
            return None;
        }
        self.with_membership_unrolled(clauses, state).or_else(|| {
            let early = with_early_guards(clauses).filter(|_| self.may_specialise())?;
            self.branches_unless_fallible(clauses)?;
            self.branches_unless_fallible(&early)?;
            Some(early)
        })
    }

    /// Goes through every possible member of a set, if the guard then all but vanishes because each is a constant.
    fn with_membership_unrolled(&mut self, clauses: &[Clause], state: &Type) -> Option<Vec<Clause>> {
        const MOST_MEMBERS: i64 = 64;
        let (unrolled, members) = self.dataflow.with_membership_as_guard(clauses, state)?;
        if members > MOST_MEMBERS {
            return None;
        }
        let each = self.branches_unless_fallible(clauses)?;
        let all = self.branches_unless_fallible(&unrolled)?;
        // About half of the members are there at a time. Equally few branches would mean that nothing was unrolled.
        (all > members as usize / 2 && 2 * all < each * members as usize).then_some(unrolled)
    }

    /// Returns how many branches the clauses take, unless they can fail.
    fn branches_unless_fallible(&mut self, clauses: &[Clause]) -> Option<usize> {
        let savepoint = self.savepoint();
        let failures = self.failures;
        let branches = self.code.branches();
        let _ = self.clauses(clauses, &[], &mut |_, ()| Ok(()));
        self.roll_back(savepoint);
        (self.failures == failures).then(|| self.code.branches() - branches)
    }

    /// Returns a few truths that hold exactly when each of many items has the wanted truth, where the items compare
    /// fields.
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
