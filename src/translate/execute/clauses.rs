//! The `for`s, `let`s and guards of comprehensions, goals and rules.

use super::access::as_item;
use super::{Executor, Flow, Stop, items_of};
use crate::ir::{Clause, Expr, Pattern, Type};
use crate::limits::deeper;
use crate::translate::terms::Term;
use crate::translate::value::{Item, Items, Symbolic};

type Body<'b, E, T> = &'b mut dyn FnMut(&mut E, T) -> Flow<()>;

/// What is needed of the lists that some `for`s go through.
#[derive(Clone, Copy)]
pub enum Need {
    Items,
    /// Neither their order nor their repeats make any difference, as in `any` or `min`. So a summary will do.
    Members,
}

impl Need {
    fn of(self, collection: &Symbolic) -> Flow<&Items> {
        match (self, collection) {
            (Self::Members, Symbolic::Summary(summary)) => items_of(&summary.members),
            _ => items_of(collection),
        }
    }
}

impl Executor<'_> {
    pub(super) fn comprehension(&mut self, clauses: &[Clause], item: &Expr, need: Need) -> Flow {
        let mut items = Vec::new();
        self.each_way(clauses, need, Term::TRUE, &mut |this, guard| {
            let value = if item.ty == Type::Bool {
                Symbolic::Int(this.merged(&|this| this.term(item))?)
            } else {
                this.expr(item)?
            };
            items.push(Item { guard, value });
            Ok(())
        })?;
        Ok(Symbolic::List(items.into_iter().collect()))
    }

    /// Whether there is any way through some clauses.
    pub fn admits(&mut self, clauses: &[Clause]) -> Flow<Term> {
        let mut ways = Vec::new();
        self.each_way(clauses, Need::Members, Term::TRUE, &mut |_, guard| {
            ways.push(guard);
            Ok(())
        })?;
        Ok(self.terms.any(ways))
    }

    /// A truth with the cases that it needs merged into it. Split cases would multiply with those of its neighbours.
    pub fn merged(&mut self, truth: &dyn Fn(&mut Self) -> Flow<Term>) -> Flow<Term> {
        let mark = self.terms.mark();
        let tested = self.frame.tests.len();
        let mut cases = Vec::new();
        self.in_cases(truth, &mut |this, truth| {
            let truth = this.terms.all(this.frame.tests[tested..].iter().copied().chain([truth]));
            cases.extend((!truth.is_false()).then(|| (this.terms.assumptions(mark), truth)));
            Ok(())
        })?;
        let mut alternatives = Vec::new();
        for (assumptions, truth) in cases {
            let parts: Vec<_> =
                assumptions.iter().map(|condition| self.terms.condition(condition)).chain([truth]).collect();
            alternatives.push(self.terms.all(parts));
        }
        Ok(self.terms.any(alternatives))
    }

    /// Runs `body` for each way through the clauses, with the truth under which that way is taken.
    pub fn each_way(&mut self, clauses: &[Clause], need: Need, guard: Term, body: Body<Self, Term>) -> Flow<()> {
        if guard.is_false() {
            return Ok(());
        }
        let Some((clause, rest)) = clauses.split_first() else { return body(self, guard) };
        let mut go_on = |this: &mut Self, truth| {
            let guard = this.terms.all([guard, truth]);
            deeper(|| this.each_way(rest, need, guard, body))
        };
        let Clause::For(pattern, collection) = clause else {
            return self.scoped(|this| this.passes(clause).and_then(|truth| go_on(this, truth)));
        };
        let items = match self.expr(collection)? {
            // The error counts only where the guard holds, and any result will do there.
            Symbolic::Error => return Ok(()),
            items => items,
        };
        need.of(&items)?.iter().try_for_each(|item| {
            self.scoped(|this| this.take(pattern, item, &collection.ty).and_then(|truth| go_on(this, truth)))
        })
    }

    /// Runs `body` for each way through the clauses of a rule, in the states where that way is taken.
    pub fn each_instance(&mut self, clauses: &[Clause], body: Body<Self, ()>) -> Flow<()> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self, ()) };
        let mut go_on = |this: &mut Self, ()| deeper(|| this.each_instance(rest, body));
        let Clause::For(pattern, collection) = clause else {
            return self.in_cases(&|this| this.passes(clause).and_then(|truth| this.require(truth)), &mut go_on);
        };
        self.in_cases(&|this| this.expr(collection), &mut |this, items| {
            let unknown = [Item { guard: Term::Unknown, value: Symbolic::Unknown }];
            let items = match Need::Members.of(&items) {
                Err(Stop::Unknown) => &unknown[..],
                Err(_) => &[],
                Ok(items) => items,
            };
            items.iter().try_for_each(|item| {
                this.in_cases(
                    &|this| this.take(pattern, item, &collection.ty).and_then(|truth| this.require(truth)),
                    &mut go_on,
                )
            })
        })
    }

    /// Whether a clause other than a `for` lets the way go on.
    fn passes(&mut self, clause: &Clause) -> Flow<Term> {
        match clause {
            Clause::When(guard) => self.term(guard),
            Clause::For(pattern, value) | Clause::Let(pattern, value) | Clause::Match(pattern, value) => {
                self.expr(value).and_then(|subject| self.bind(pattern, &subject, &value.ty))
            }
        }
    }

    /// Whether a `for` takes an item.
    pub(super) fn take(&mut self, pattern: &Pattern, item: &Item, collection: &Type) -> Flow<Term> {
        let is_there = self.terms.simplify(item.guard);
        if is_there.is_false() {
            return Ok(is_there);
        }
        let ty = collection.item().expect("a `for` goes through a collection");
        let matches = self.bind(pattern, &as_item(item.value.clone(), collection), ty)?;
        Ok(self.terms.all([is_there, matches]))
    }
}
