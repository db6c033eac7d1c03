//! Sets, which hold a guard for each constant that may be in them.

use itertools::{EitherOrBoth, Itertools};

use super::{Executor, Flow, Stop, items_of};
use crate::translate::terms::{Op, Term, Terms};
use crate::translate::value::{Item, Items, Symbolic};

impl Executor<'_> {
    pub(super) fn set_of(&mut self, items: &[Item]) -> Flow {
        let mut members = Vec::new();
        for item in items {
            for Item { guard, value } in self.possibilities(&item.value)? {
                members.push(Item { guard: self.terms.all([item.guard, guard]), value });
            }
        }
        members.sort_by(|a, b| a.value.order(&b.value));
        let merge = |same: &[Item]| Item {
            guard: self.terms.any(same.iter().map(|it| it.guard)),
            value: same[0].value.clone(),
        };
        Ok(Symbolic::Set(members.chunk_by(|a, b| a.value.order(&b.value).is_eq()).map(merge).collect()))
    }

    /// The constants that a value may be, each with the truth under which it is.
    fn possibilities(&mut self, value: &Symbolic) -> Flow<Vec<Item>> {
        self.spend(100)?;
        self.require_small(value)?;
        match value {
            _ if value.is_constant() => Ok(vec![Item::present(value.clone())]),
            Symbolic::Int(term) => self.possible_numbers(*term, Symbolic::Int),
            Symbolic::Float(term) => self.possible_numbers(*term, Symbolic::Float),
            Symbolic::Tuple(fields) => self.possible_sequences(fields, &|fields| Symbolic::Tuple(fields.into())),
            Symbolic::List(items) => {
                self.definite(items).and_then(|items| self.possible_sequences(&items, &Symbolic::list))
            }
            Symbolic::Set(items) => {
                let members = self.definite(items)?.into_iter().map(Item::present);
                Ok(vec![Item::present(Symbolic::Set(members.collect()))])
            }
            Symbolic::Summary(_) => items_of(value).map(|_| Vec::new()),
            Symbolic::Error => Ok(Vec::new()),
            Symbolic::Tag(_) | Symbolic::Unknown => Err(Stop::Unknown),
        }
    }

    fn possible_numbers(&mut self, term: Term, number: fn(Term) -> Symbolic) -> Flow<Vec<Item>> {
        let term = self.terms.simplify(term);
        let values = match self.terms.as_table(term) {
            Some((variable, entries)) => self
                .terms
                .domain(variable)
                .iter()
                .filter_map(|value| entries[value as usize])
                .sorted()
                .dedup()
                .collect(),
            None if term == Term::Error => Vec::new(),
            None => vec![self.decide(term)?],
        };
        let item = |value| Item { guard: self.terms.apply(Op::Equal, term, value), value: number(value) };
        Ok(values.into_iter().map(Term::Constant).map(item).collect())
    }

    fn possible_sequences(&mut self, parts: &[Symbolic], build: &dyn Fn(Vec<Symbolic>) -> Symbolic) -> Flow<Vec<Item>> {
        let mut prefixes = vec![(Term::TRUE, Vec::new())];
        for part in parts {
            let choices = self.possibilities(part)?;
            let mut longer = Vec::new();
            for ((guard, prefix), choice) in prefixes.iter().cartesian_product(&choices) {
                self.spend(100)?;
                let guard = self.terms.all([*guard, choice.guard]);
                longer.extend(
                    (!guard.is_false()).then(|| (guard, [&prefix[..], std::slice::from_ref(&choice.value)].concat())),
                );
            }
            prefixes = longer;
        }
        Ok(prefixes.into_iter().map(|(guard, parts)| Item { guard, value: build(parts) }).collect())
    }

    /// The set whose guard for each constant is a function of its guards in two sets.
    pub(super) fn combine_sets(
        &mut self,
        a: &Items,
        b: &Items,
        guard: impl Fn(&mut Terms, Term, Term) -> Term,
    ) -> Symbolic {
        let combine = |sides: EitherOrBoth<&Item>| {
            let (ours, theirs) = sides.as_ref().map_any(|it| it.guard, |it| it.guard).or(Term::FALSE, Term::FALSE);
            Item { guard: guard(&mut self.terms, ours, theirs), value: sides.into_left().value.clone() }
        };
        Symbolic::Set(a.iter().merge_join_by(b.iter(), |a, b| a.value.order(&b.value)).map(combine).collect())
    }

    pub(super) fn is_subset(&mut self, inner: &Items, outer: &Items) -> Term {
        let truths = inner.iter().map(|item| self.terms.implies(item.guard, outer.guard_of(&item.value))).collect_vec();
        self.terms.all(truths)
    }

    /// The subsets of a set, or those of one size, in the language's order.
    pub(super) fn subsets(&mut self, set: &[Item], size: Option<usize>) -> Flow<Vec<Item>> {
        let mut subsets = Vec::new();
        for members in size.map_or(0..=set.len(), |size| size..=size).flat_map(|size| set.iter().combinations(size)) {
            self.spend(200 + 20 * members.len())?;
            let guard = self.terms.all(members.iter().map(|member| member.guard));
            let value = Symbolic::Set(members.iter().map(|member| Item::present(member.value.clone())).collect());
            subsets.push(Item { guard, value });
        }
        Ok(subsets)
    }
}
