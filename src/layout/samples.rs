//! Measures the values that some sampled states have at one place, and widens what it finds into a shape.

use std::sync::Arc;

use itertools::Itertools;

use super::{Alphabet, Collection, Home, Order, Shape};
use crate::kernel::Interval;
use crate::value::Value;

/// For each state, its values at the place. The start is first, and the others follow by their distance from it.
#[derive(Clone)]
pub struct Samples<'v>(pub Vec<Vec<&'v Value>>);

/// The numbers, or lengths, in the start and in all the samples.
#[derive(Clone, Copy)]
pub struct Span {
    first: Interval,
    all: Interval,
}

/// What the samples show of a value.
pub enum Extent {
    Bounded(Shape),
    /// An `int` in a collection.
    Item(Span),
    /// An `int` outside any, which would otherwise have had a word for any value.
    Field(Span),
    Tuple(Vec<Extent>),
    Collection {
        declared: Collection,
        len: Span,
        /// The items that all such collections of a state have together, if that never changes.
        total: Option<i64>,
        item: Box<Extent>,
    },
}

/// How far ranges reach past their samples, in quarters of their span.
#[derive(Clone, Copy)]
pub struct Margins {
    pub items: i64,
    pub lengths: i64,
    pub fields: i64,
}

impl<'v> Samples<'v> {
    pub fn field(&self, position: usize) -> Self {
        self.flat_map(|value| vec![value.parts()[position]])
    }

    pub fn items(&self) -> Self {
        self.flat_map(Value::parts)
    }

    fn flat_map(&self, parts: impl Fn(&'v Value) -> Vec<&'v Value>) -> Self {
        Self(self.0.iter().map(|values| values.iter().copied().flat_map(&parts).collect()).collect())
    }

    pub fn are_in(&self, alphabet: &Arc<Alphabet>) -> bool {
        let rank = |text: &&Value| alphabet.rank_of(&text.bare().chars().map_into().collect_vec());
        self.0.iter().flatten().all(|text| rank(text) != Alphabet::ABSENT)
    }

    /// Measures integers, or the characters of strings.
    pub fn numbers(&self) -> Span {
        self.span(|value| match value {
            Value::Int(number) => Interval::only(*number),
            text => Interval::spanning(text.bare().chars().map(|character| character as i64)),
        })
    }

    pub fn collection(&self, declared: &Collection, item: Extent) -> Extent {
        let length = |value: &Value| match value {
            Value::Str(text) => text.chars().count() as i64,
            other => other.parts().len() as i64,
        };
        let total = self.0.iter().map(|values| values.iter().copied().map(length).sum()).all_equal_value().ok();
        let len = self.span(|value| Interval::only(length(value)));
        Extent::Collection { declared: declared.clone(), len, total, item: item.into() }
    }

    fn span(&self, range: impl Fn(&Value) -> Interval) -> Span {
        let hull =
            |states: &[Vec<&Value>]| states.iter().flatten().copied().map(&range).fold(Interval::EMPTY, Interval::hull);
        Span { first: hull(&self.0[..1]), all: hull(&self.0) }
    }
}

impl Extent {
    /// None if a collection would take more than `most_words`.
    pub fn shape(&self, margins: Margins, most_words: usize) -> Option<Shape> {
        Some(match self {
            Self::Bounded(shape) => shape.clone(),
            Self::Item(span) => Shape::Int(span.widened(margins.items)),
            Self::Field(span) => Shape::Int(Span { first: Interval::EMPTY, ..*span }.widened(margins.fields)),
            Self::Tuple(fields) => {
                Shape::Tuple(fields.iter().map(|field| field.shape(margins, most_words)).collect::<Option<_>>()?)
            }
            Self::Collection { declared, len, total, item } => {
                let len = match len.widened(margins.lengths) {
                    _ if declared.order == Order::Set || declared.len.high < Collection::LONGEST => declared.len,
                    same if same.single() > Some(0) => same,
                    lengths => Interval::new(0, lengths.high.min(total.unwrap_or(Collection::LONGEST)).max(1)),
                };
                let list = Collection { len, item: item.shape(margins, most_words)?, ..*declared };
                Some(list.packed_within(most_words)).filter(|list| list.home == Home::Packed)?.into()
            }
        })
    }
}

impl Span {
    /// An end that the samples have moved beyond the start's may well move further, though seldom past zero.
    fn widened(self, quarters: i64) -> Interval {
        const UNSEEN: Interval = Interval::below(16);
        let Self { first, all } = self;
        if all.is_empty() {
            return UNSEEN;
        }
        let margin = (all.count() * quarters as u128).div_ceil(4).min(i64::MAX as u128) as i64;
        let floor = if all.low < 0 { i64::MIN } else { 0 };
        let low = if first.contains(all.low) { all.low } else { all.low.saturating_sub(margin).max(floor) };
        Interval::new(low, if first.contains(all.high) { all.high } else { all.high.saturating_add(margin) })
    }
}
