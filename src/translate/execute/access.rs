//! Reading and writing the fields, items and slices of values.

use std::ops::Range;

use super::{Executor, Flow, Stop, items_of};
use crate::ir::{End, Expr, ExprKind, SliceBounds, Type};
use crate::translate::terms::{Op, Term};
use crate::translate::value::{Items, Symbolic};

/// One step from a value to a part of it. Positions count from 0.
#[derive(Clone, Copy)]
pub enum Step {
    Field(usize),
    Item(Term),
    Slice { from: Term, past: Option<Term> },
}

impl Executor<'_> {
    /// The expression that some fields, items and a slice are taken from, and the steps that take them.
    pub(super) fn path<'e>(&mut self, expr: &'e Expr) -> Flow<(&'e Expr, Vec<Step>)> {
        let (of, step) = match &expr.kind {
            ExprKind::Field(of, position) => (of, Step::Field(*position)),
            ExprKind::Index(of, index) => (of, Step::Item(self.position(index, &of.ty, End::Excluded)?)),
            ExprKind::Slice(of, bounds) => (of, self.slice_step(&of.ty, bounds)?),
            _ => return Ok((expr, Vec::new())),
        };
        let is_part_of_text = matches!(&of.kind, ExprKind::Index(text, _) if text.ty == Type::Str);
        let (root, mut steps) = if is_part_of_text { (&**of, Vec::new()) } else { self.path(of)? };
        steps.push(step);
        Ok((root, steps))
    }

    /// The position that an index names; or the one after it, if the index is the included end of a slice.
    fn position(&mut self, index: &Expr, collection: &Type, end: End) -> Flow<Term> {
        let index = self.term(index)?;
        let offset = i64::from(end == End::Included).wrapping_sub(self.source.types.first_index(collection));
        Ok(self.terms.apply(Op::Add, index, Term::Constant(offset)))
    }

    fn slice_step(&mut self, ty: &Type, bounds: &SliceBounds) -> Flow<Step> {
        let from = self.position(&bounds.from, ty, End::Excluded)?;
        Ok(Step::Slice { from, past: bounds.to.as_ref().map(|(to, end)| self.position(to, ty, *end)).transpose()? })
    }

    pub(super) fn read(&mut self, expr: &Expr) -> Flow {
        let (root, steps) = self.path(expr)?;
        let part = self.expr(root).and_then(|whole| self.part(&whole, &steps))?;
        Ok(if let ExprKind::Index(of, _) = &expr.kind { as_item(part, &of.ty) } else { part })
    }

    fn part(&mut self, whole: &Symbolic, steps: &[Step]) -> Flow {
        let Some((&step, rest)) = steps.split_first() else { return Ok(whole.clone()) };
        let part = match step {
            Step::Field(position) => whole.field(position),
            Step::Item(position)
                if let Symbolic::Summary(summary) = whole
                    && let Some(end) = self.end_at(summary, position) =>
            {
                end
            }
            Step::Item(position) => {
                let items = items_of(whole)?;
                let position = self.terms.simplify(position);
                if items.is_constant() && self.terms.as_table(position).is_some() {
                    return self.part_of_any_item(items, position, rest);
                }
                self.decide(position).and_then(|position| self.item(items, position))?
            }
            Step::Slice { from, past } => {
                let items = self.definite(items_of(whole)?)?;
                Symbolic::list(items[self.slice_range(items.len(), from, past)?].iter().cloned())
            }
        };
        self.part(&part, rest)
    }

    /// Looks up constant data by a function of one variable, with no need to split on it.
    fn part_of_any_item(&mut self, items: &Items, position: Term, rest: &[Step]) -> Flow {
        let (variable, entries) = self.terms.as_table(position).expect("the position is a table");
        let mut parts = std::collections::BTreeMap::new();
        for at in self.terms.domain(variable).clone().iter().filter_map(|value| entries[value as usize]) {
            if let Some(item) =
                usize::try_from(at).ok().and_then(|at| items.get(at)).filter(|_| !parts.contains_key(&at))
            {
                self.spend(60)?;
                match self.part(&item.value, rest) {
                    Err(Stop::Error) => {}
                    part => _ = parts.insert(at, part?),
                }
            }
        }
        let entry = |at: &Option<i64>| parts.get(&(*at)?)?.term().constant();
        let are_numbers =
            parts.values().all(|part| matches!(part, Symbolic::Int(_) | Symbolic::Float(_)) && part.is_constant());
        match parts.values().next().filter(|_| are_numbers) {
            Some(Symbolic::Float(_)) => {
                Ok(Symbolic::Float(self.terms.table(variable, entries.iter().map(entry).collect())))
            }
            Some(_) => Ok(Symbolic::Int(self.terms.table(variable, entries.iter().map(entry).collect()))),
            None => parts.iter().try_fold(Symbolic::Error, |others, (&at, part)| {
                let is_there = self.terms.apply(Op::Equal, position, Term::Constant(at));
                self.select(is_there, part, &others)
            }),
        }
    }

    /// Only the guards up to the item need be decided.
    fn item(&mut self, items: &Items, position: i64) -> Flow {
        let mut position = usize::try_from(position).map_err(|_| Stop::Error)?;
        if items.is_definite() {
            return items.get(position).map(|item| item.value.clone()).ok_or(Stop::Error);
        }
        for item in items.iter() {
            if self.decide_truth(item.guard)? {
                let Some(later) = position.checked_sub(1) else { return Ok(item.value.clone()) };
                position = later;
            }
        }
        Err(Stop::Error)
    }

    /// The items that are there.
    pub fn definite(&mut self, items: &Items) -> Flow<Vec<Symbolic>> {
        self.spend(10 * items.len())?;
        let mut values = Vec::with_capacity(items.len());
        for item in items.iter() {
            if self.decide_truth(item.guard)? {
                values.push(item.value.clone());
            }
        }
        Ok(values)
    }

    fn slice_range(&mut self, len: usize, from: Term, past: Option<Term>) -> Flow<Range<usize>> {
        let from = self.decide(from)?;
        let past = past.map_or(Ok(len as i64), |past| self.decide(past))?.max(from);
        if from >= 0 && past <= len as i64 { Ok(from as usize..past as usize) } else { Err(Stop::Error) }
    }

    /// The whole with a part replaced where a condition holds.
    pub(super) fn with_part(&mut self, whole: &Symbolic, steps: &[Step], condition: Term, new: &Symbolic) -> Flow {
        let Some((&step, rest)) = steps.split_first() else { return self.select(condition, new, whole) };
        let result = match (step, whole) {
            (_, Symbolic::Error | Symbolic::Unknown) => Ok(whole.clone()),
            (Step::Field(position), Symbolic::Tuple(fields)) => {
                let mut fields = fields.to_vec();
                fields[position] = self.with_part(&fields[position], rest, condition, new)?;
                Ok(Symbolic::Tuple(fields.into()))
            }
            _ => self.with_items(items_of(whole)?, steps, condition, new),
        };
        match result {
            Err(Stop::Error) => self.select(condition, &Symbolic::Error, whole),
            Err(Stop::Unknown) => Ok(self.unknown_here()),
            other => other,
        }
    }

    fn with_items(&mut self, items: &Items, steps: &[Step], condition: Term, new: &Symbolic) -> Flow {
        let mut values = self.definite(items)?;
        let (range, new) = match steps[0] {
            Step::Item(position) => {
                let past = self.terms.apply(Op::Add, position, Term::TRUE);
                (self.slice_range(values.len(), position, Some(past))?, vec![new.clone()])
            }
            Step::Slice { from, past } => (self.slice_range(values.len(), from, past)?, self.definite(items_of(new)?)?),
            Step::Field(_) => unreachable!("a collection has no fields"),
        };
        if range.len() != new.len() {
            return Err(Stop::Error);
        }
        for (value, new) in values[range].iter_mut().zip(&new) {
            *value = self.with_part(value, &steps[1..], condition, new)?;
        }
        Ok(Symbolic::list(values))
    }
}

/// The items of a string are strings, though they are held as characters.
pub fn as_item(item: Symbolic, collection: &Type) -> Symbolic {
    if *collection == Type::Str { Symbolic::list([item]) } else { item }
}
