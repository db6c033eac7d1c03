//! The usual ways to say that items all differ, and that they are certain values in any order. Taken literally, each would
//! relate all the items at once.

use itertools::Itertools;

use super::{Executor, Flow, items_of};
use crate::ir::{Expr, Type, Unary};
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Item, Symbolic};

/// The pairs of more items than this would be too many.
const MOST_PAIRED: usize = 64;

impl Executor<'_> {
    /// Whether two expressions are equal, if that is one of the idioms.
    pub(super) fn equal_by_idiom(&mut self, a: &Expr, b: &Expr) -> Flow<Option<Term>> {
        if let Some(items) = self.items_said_to_differ(a, b)?.filter(|items| items.len() <= MOST_PAIRED) {
            let pairs = items.iter().array_combinations();
            let equalities: Vec<_> = pairs.map(|[x, y]| self.equal(x, y)).try_collect()?;
            let differences = equalities.into_iter().map(|same| self.terms.not(same)).collect_vec();
            return Ok(Some(self.terms.all(differences)));
        }
        let sides = [(a, b), (b, a)].into_iter();
        for ((made, wanted), read) in sides.cartesian_product([Self::sorts_into, Self::gathers_into]) {
            if let truth @ Some(_) = read(self, made, wanted)? {
                return Ok(truth);
            }
        }
        Ok(None)
    }

    /// The items of `xs`, where the two sides of an equality are `len(set(xs))` and their number.
    pub fn items_said_to_differ(&mut self, a: &Expr, b: &Expr) -> Flow<Option<Vec<Symbolic>>> {
        let mut readings = [(a, b), (b, a)].into_iter();
        let sides =
            readings.find_map(|(len, count)| Some((len.operand_of(Unary::Len)?.operand_of(Unary::ToSet)?, count)));
        let Some((items, count)) = sides else { return Ok(None) };
        let Some(items) = self.sure_items(items)? else { return Ok(None) };
        Ok((self.term(count)? == Term::Constant(items.len() as i64)).then_some(items))
    }

    /// Reads `sorted(xs) == [1, 4, 9]` as `len(xs) == 3 and set(xs) == {1, 4, 9}`.
    fn sorts_into(&mut self, sorted: &Expr, wanted: &Expr) -> Flow<Option<Term>> {
        let Some(unsorted) = sorted.operand_of(Unary::Sorted) else { return Ok(None) };
        let Some(wanted) = self.sure_items(wanted)? else { return Ok(None) };
        wanted.iter().try_for_each(|item| self.require_small(item))?;
        if !(wanted.iter().all(Symbolic::is_constant) && wanted.is_sorted_by(|a, b| a.order(b).is_lt())) {
            return Ok(None);
        }
        let count = Term::Constant(wanted.len() as i64);
        let (len, has_members) = match self.expr(unsorted)? {
            Symbolic::Summary(summary) => {
                let wanted = Symbolic::Set(wanted.into_iter().map(Item::present).collect());
                (summary.len, self.equal(&summary.members, &wanted)?)
            }
            Symbolic::List(items) if items.is_definite() && unsorted.ty != Type::Str => (
                Term::Constant(items.len() as i64),
                self.have_same_members(&items.values().cloned().collect_vec(), &wanted)?,
            ),
            _ => return Ok(None),
        };
        let has_len = self.terms.apply(Op::Equal, len, count);
        Ok(Some(self.terms.all([has_len, has_members])))
    }

    /// Reads `set(stacks) == wanted` with no set of all that the stacks may be.
    fn gathers_into(&mut self, set: &Expr, wanted: &Expr) -> Flow<Option<Term>> {
        let has_collections = |items: &&Expr| items.ty.item().and_then(Type::member).is_some();
        let Some(items) = set.operand_of(Unary::ToSet).filter(has_collections) else { return Ok(None) };
        match (self.sure_items(items)?, self.expr(wanted)?) {
            (Some(items), Symbolic::Set(wanted)) if wanted.is_constant() => {
                self.have_same_members(&items, &wanted.values().cloned().collect_vec()).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether each item of either list is in the other.
    fn have_same_members(&mut self, ours: &[Symbolic], theirs: &[Symbolic]) -> Flow<Term> {
        let pairs = ours.iter().cartesian_product(theirs);
        let same: Vec<_> = pairs.map(|(a, b)| self.merged(&|this| this.equal(a, b))).try_collect()?;
        let at = |row: usize, column: usize| same[row * theirs.len() + column];
        let mut found =
            (0..ours.len()).map(|row| self.terms.any((0..theirs.len()).map(|column| at(row, column)))).collect_vec();
        found.extend((0..theirs.len()).map(|column| self.terms.any((0..ours.len()).map(|row| at(row, column)))));
        Ok(self.terms.all(found))
    }

    /// None unless it is a list or an array whose length is known.
    fn sure_items(&mut self, list: &Expr) -> Flow<Option<Vec<Symbolic>>> {
        if list.ty == Type::Str {
            return Ok(None);
        }
        let list @ Symbolic::List(_) = self.expr(list)? else { return Ok(None) };
        Ok(Some(items_of(&list)?).filter(|items| items.is_definite()).map(|items| items.values().cloned().collect()))
    }
}
