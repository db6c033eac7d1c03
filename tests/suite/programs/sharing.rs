//! What all the moves from a state can share: values of the state alone, and searches through it.

use super::author::Author;
use super::patterns::Clauses;
use super::scalars::{compared, connected, quantified, total};
use super::term::Term;
use super::types::Ty;

impl Author {
    /// A condition on the locals in scope, most of whose work depends on none of them.
    pub fn shared_truth(&mut self) -> Term {
        if self.chance(60) {
            return self.membership();
        }
        let ty = if self.chance(50) { self.some_ty(|_| true) } else { Ty::Int };
        let shared = self.of_state_alone(|author| match ty {
            Ty::Int => total(author.through_state(), author.expr(&Ty::Bool), &Ty::Bool),
            _ => author.call(&ty),
        });
        compared(self.pick(&["!=", "<=", ">="]), &shared, &self.leaf(&ty))
    }

    /// `any(a == p and b == q for …)` or `all(a != p or b != q for …)`.
    fn membership(&mut self) -> Term {
        let is_small = |ty: &Ty| matches!(ty, Ty::Bool | Ty::Enum(0) | Ty::Range(-70.., ..400));
        let types = self.several(1, 2, |author| author.some_ty(is_small));
        let (clauses, members) = self.of_state_alone(|author| {
            (author.through_state(), types.iter().map(|ty| author.brief(ty)).collect::<Vec<_>>())
        });
        let is_any = self.chance(50);
        let test = |(member, ty): (&Term, &Ty)| {
            let ty = if self.chance(70) { ty.clone() } else { ty.plain() };
            let sought = self.brief(&ty);
            let (left, right) = if self.chance(50) { (member, &sought) } else { (&sought, member) };
            compared(if is_any { "==" } else { "!=" }, left, right)
        };
        let tests = members.iter().zip(&types).map(test).reduce(|a, b| connected(!is_any, a, b));
        quantified(is_any, clauses, tests.unwrap())
    }

    /// Longer expressions can nearly always fail, which rules out most shortcuts.
    pub fn brief(&mut self, ty: &Ty) -> Term {
        if self.chance(70) { self.leaf(ty) } else { self.expr(ty) }
    }

    fn through_state(&mut self) -> Clauses {
        if self.chance(25) {
            return self.clauses("if");
        }
        let ty = self.some_ty(|ty| ty.item().is_some());
        let all = self.leaf(&ty);
        let clauses = Clauses::default().each(self.pattern(ty.item().unwrap(), false), all);
        if self.chance(30) { clauses.guarded("if", self.brief(&Ty::Bool)) } else { clauses }
    }

    fn of_state_alone<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        self.scope.retain(|variable| variable.name == "state");
        let made = make(self);
        self.scope = outer;
        made
    }
}
