//! The functions that make collections, and `index_of`.

use itertools::Itertools;

use super::access::as_item;
use super::summaries::Side;
use super::{Executor, Flow, Need, Stop, items_of};
use crate::ir::{Binary, End, Expr, ExprKind, Type, Unary};
use crate::kernel::Interval;
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Item, Items, Symbolic};

impl Executor<'_> {
    /// A range whose ends vary holds each number that it may hold, under a guard.
    pub(super) fn range(&mut self, low: &Expr, high: &Expr, end: End) -> Flow {
        const MOST_GUARDED: u128 = 256;
        let low = self.term(low).map(|low| self.terms.simplify(low))?;
        let high = self.term(high).map(|high| self.terms.simplify(high))?;
        let mut last = self.terms.apply(Op::Subtract, high, Term::Constant((end == End::Excluded).into()));
        let mut first = low;
        if self.terms.bounds(first).hull(self.terms.bounds(last)).count() > MOST_GUARDED {
            first = Term::Constant(self.decide(first)?);
            last = Term::Constant(self.decide(last)?);
        }
        let numbers = Interval::new(self.terms.bounds(first).low, self.terms.bounds(last).high);
        self.reserve_items(numbers.count())?;
        let mut items = Vec::new();
        for number in (numbers.low..=numbers.high).map(Term::Constant) {
            let ends =
                [self.terms.apply(Op::LessOrEqual, first, number), self.terms.apply(Op::LessOrEqual, number, last)];
            items.push(Item { guard: self.terms.all(ends), value: Symbolic::Int(number) });
        }
        Ok(Symbolic::List(items.into_iter().collect()))
    }

    pub(super) fn of_collection(&mut self, op: Unary, operand: &Expr) -> Flow {
        let collection = match (op, &operand.kind) {
            (
                Unary::Any | Unary::All | Unary::Min | Unary::Max | Unary::ToSet,
                ExprKind::Comprehension(clauses, item),
            ) => self.remembered(operand, |this| this.comprehension(clauses, item, Need::Members))?,
            _ => self.expr(operand)?,
        };
        if let Symbolic::Summary(summary) = &collection
            && let Some(result) = summary.apply(op)
        {
            return Ok(result);
        }
        let held = items_of(&collection)?;
        self.spend(10 * held.len())?;
        let items: Items =
            held.iter().map(|it| Item { value: as_item(it.value.clone(), &operand.ty), ..*it }).collect();
        let list = |items: Vec<Item>| Symbolic::List(items.into_iter().collect());
        match op {
            Unary::Reversed => Ok(Symbolic::List(held.iter().rev().cloned().collect())),
            Unary::ToList => Ok(Symbolic::List(items)),
            Unary::ToSet => self.set_of(&items),
            Unary::Sorted if matches!(operand.ty, Type::Set(_)) => Ok(Symbolic::List(items)),
            Unary::Sorted => self.sorted(&items),
            Unary::Subsets => self.set_of(&items).and_then(|set| self.subsets(items_of(&set)?, None)).map(list),
            Unary::Permutations => self.permutations(&items).map(list),
            _ => self.aggregate(op, &items, operand.ty.item().expect("the operand is a collection")),
        }
    }

    pub(super) fn of_collections(&mut self, op: Binary, a: &Symbolic, ty: &Type, b: &Symbolic) -> Flow {
        if op == Binary::Repeat {
            let count = usize::try_from(self.decide(b.term())?).map_err(|_| Stop::Error)?;
            self.reserve_items(count as u128)?;
            return Ok(Symbolic::list(vec![a.clone(); count]));
        }
        match (op, a, b) {
            (Binary::Concat, Symbolic::Summary(summary), _) => return self.extended(summary, b, Side::Back),
            (Binary::Concat, _, Symbolic::Summary(summary)) => return self.extended(summary, a, Side::Front),
            _ => {}
        }
        let items = items_of(a)?;
        self.spend(10 * items.len())?;
        Ok(match op {
            Binary::Concat => {
                self.reserve_items((items.len() + items_of(b)?.len()) as u128)?;
                Symbolic::List(items.iter().chain(items_of(b)?.iter()).cloned().collect())
            }
            Binary::Union => self.combine_sets(items, items_of(b)?, |terms, a, b| terms.any([a, b])),
            Binary::Intersection => self.combine_sets(items, items_of(b)?, |terms, a, b| terms.all([a, b])),
            Binary::Difference => self.combine_sets(items, items_of(b)?, |terms, a, b| {
                let stays = terms.not(b);
                terms.all([a, stays])
            }),
            Binary::IndexOf => Symbolic::Int(self.index_of(a, ty, b)?),
            Binary::SubsetsOfSize => {
                let size = usize::try_from(self.decide(b.term())?).unwrap_or(usize::MAX).min(items.len() + 1);
                let listed = items.iter().map(|it| Item { value: as_item(it.value.clone(), ty), ..*it }).collect_vec();
                let set = self.set_of(&listed)?;
                Symbolic::List(self.subsets(items_of(&set)?, Some(size))?.into_iter().collect())
            }
            _ => unreachable!("{op:?} takes numbers"),
        })
    }

    fn index_of(&mut self, collection: &Symbolic, ty: &Type, wanted: &Symbolic) -> Flow<Term> {
        let found = if *ty == Type::Str {
            self.occurrences(collection, wanted)?
        } else {
            let items = self.definite(items_of(collection)?)?.into_iter().map(Item::present).collect();
            self.matching(&items, wanted)?
        };
        let first = self.source.types.first_index(ty);
        let index_or =
            |later, (position, is_there)| self.terms.select(is_there, Term::Constant(first + position as i64), later);
        Ok(found.into_iter().enumerate().rev().fold(Term::Error, index_or))
    }

    /// An insertion sort, whose exchanges are conditional where the order is not known.
    fn sorted(&mut self, items: &Items) -> Flow {
        let mut values = self.definite(items)?;
        values.iter().try_for_each(|value| self.require_small(value))?;
        if values.iter().all(Symbolic::is_constant) {
            values.sort_by(Symbolic::order);
            return Ok(Symbolic::list(values));
        }
        for position in (1..values.len()).flat_map(|last| (1..=last).rev()) {
            let [early, late] = [position - 1, position].map(|at| values[at].clone());
            let is_misplaced = self.less(&late, &early)?;
            values[position - 1] = self.select(is_misplaced, &late, &early)?;
            values[position] = self.select(is_misplaced, &early, &late)?;
        }
        Ok(Symbolic::list(values))
    }

    pub(super) fn permutations(&mut self, items: &Items) -> Flow<Vec<Item>> {
        let values = self.definite(items)?;
        let order = |order: Vec<&Symbolic>| {
            self.spend(100 + 30 * order.len())?;
            Ok(Item::present(Symbolic::list(order.into_iter().cloned())))
        };
        values.iter().permutations(values.len()).map(order).collect()
    }
}
