//! Measures constant data for the compiler: its ranges, its lengths and its ranks. Every value must be [live](super).

use super::Block;
use crate::kernel::{Interval, Word};
use crate::layout::{Collection, Immediate, Shape};

/// Returns the rank of a value among those of a shape that has ranks, unless it lies outside the shape.
pub unsafe fn rank_of(word: Word, shape: &Shape) -> Option<i64> {
    let rank =
        |numbers: &[i64]| (shape.has_rank(&mut Immediate, numbers) == 1).then(|| shape.rank(&mut Immediate, numbers));
    if let Shape::Int(_) = shape {
        return rank(&[word as i64]);
    }
    let mut numbers = Vec::new();
    flatten(word, shape, &mut numbers);
    rank(&numbers)
}

/// Returns the packed form of a sequence of integers or symbols that fits a register, unless it lies outside the shape.
pub unsafe fn packed_bits(word: Word, list: &Collection) -> Option<Word> {
    let items = Some(Block(word).items()).filter(|items| list.len.contains(items.len() as i64))?;
    let len = if list.len_bits() > 0 { (items.len() as Word) << list.len_offset() } else { 0 };
    let placed =
        |(position, &item): (usize, _)| Some((rank_of(item, &list.item)? as Word) << (position * list.stride()));
    items.iter().enumerate().map(placed).try_fold(len, |bits, item| Some(bits | item?))
}

/// Appends the integers in a value, in order.
pub unsafe fn flatten(word: Word, shape: &Shape, numbers: &mut Vec<i64>) {
    match shape {
        Shape::Never => {}
        Shape::Int(_) => numbers.push(word as i64),
        Shape::Tuple(fields) => {
            Block(word).items().iter().zip(fields.iter()).for_each(|(&word, field)| flatten(word, field, numbers));
        }
        Shape::Collection(list) => Block(word).items().iter().for_each(|&item| flatten(item, &list.item, numbers)),
        Shape::Symbol(alphabet) => numbers.push(alphabet.rank_of(Block(word).items())),
        Shape::Float | Shape::Enum(_) | Shape::Guessed(_) => unreachable!("only values made of integers are flattened"),
    }
}

/// Counts the items in the innermost collections of a value, and stops once there are `enough`. An empty collection
/// counts as one item, so that the walk through shared blocks ends soon.
pub unsafe fn count_items(word: Word, shape: &Shape, enough: usize) -> usize {
    match shape.collection() {
        Some(list) if list.item.collection().is_some() => {
            let mut count = 0;
            for &item in Block(word).items() {
                count += count_items(item, &list.item, enough - count);
                if count >= enough {
                    break;
                }
            }
            count.max(1)
        }
        Some(_) => Block(word).len().max(1),
        None => 1,
    }
}

/// Returns the least shape that covers some values of a wider shape.
pub unsafe fn least_shape(words: &[Word], shape: &Shape) -> Shape {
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
    unsafe fn cover_all(&mut self, words: &[Word], shape: &Shape) {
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

    unsafe fn cover(&mut self, word: Word, shape: &Shape) {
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
