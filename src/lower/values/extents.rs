//! The ranges and lengths that constant data turns out to have.

use crate::engine::runtime::Block;
use crate::kernel::{Interval, Word};
use crate::layout::{Collection, Shape};

/// The least shape of some boxed values.
pub(in crate::lower) fn least_shape(words: &[Word], shape: &Shape) -> Shape {
    let mut found = Extent::default();
    found.cover_all(words, shape);
    found.shape(shape)
}

/// The numbers or lengths met at one position in some values, and the same for the positions inside it.
#[derive(Default)]
struct Extent {
    range: Option<Interval>,
    inner: Vec<Extent>,
    visits: usize,
    skipped: bool,
}

impl Extent {
    /// The names in a long table of records lie all over the heap, and their lengths would not pay for the visit.
    fn cover_all(&mut self, words: &[Word], shape: &Shape) {
        const LONG: usize = 1 << 14;
        // Blocks that are shared can stand for far more items than memory holds.
        let most_visits = if shape.is_number() { 1 << 24 } else { 1 << 18 };
        self.visits += words.len();
        self.skipped |=
            self.visits > most_visits || words.len() > LONG && matches!(shape, Shape::Tuple(_)) && shape.has_pointers();
        if !self.skipped {
            words.iter().for_each(|&word| self.cover(word, shape));
        }
    }

    fn cover(&mut self, word: Word, shape: &Shape) {
        let number = match shape {
            Shape::Tuple(fields) => {
                self.inner.resize_with(fields.len(), Self::default);
                let parts = self.inner.iter_mut().zip(Block(word).items()).zip(fields.iter());
                parts.for_each(|((extent, &word), shape)| extent.cover(word, shape));
                0
            }
            Shape::Collection(collection) => {
                self.inner.resize_with(1, Self::default);
                self.inner[0].cover_all(Block(word).items(), &collection.item);
                Block(word).len() as i64
            }
            _ => word as i64,
        };
        self.range = Some(Interval::only(number).hull(self.range.unwrap_or(Interval::EMPTY)));
    }

    fn shape(&self, general: &Shape) -> Shape {
        if self.skipped {
            return general.general();
        }
        let Some(range) = self.range else { return Shape::Never };
        match general {
            Shape::Int(_) => Shape::Int(range),
            Shape::Tuple(fields) => {
                Shape::Tuple(self.inner.iter().zip(fields.iter()).map(|(extent, field)| extent.shape(field)).collect())
            }
            Shape::Collection(collection) => {
                let item = self.inner[0].shape(&collection.item);
                Collection { len: range, ..Collection::on_heap(collection.order.edited(), item) }.into()
            }
            other => other.clone(),
        }
    }
}
