//! A shape is what is known of a value: its structure, the ranges of its numbers and lengths, and where its collections
//! live.

use std::sync::Arc;

use super::{Alphabet, Guess};
use crate::ir::{EnumId, MOST_ITEMS};
use crate::kernel::Interval;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The items of an empty collection.
    Never,
    /// An integer, a truth, a character, or the rank of a value of a finite enum.
    Int(Interval),
    Float,
    Tuple(Arc<[Shape]>),
    /// A list, array, string or set.
    Collection(Arc<Collection>),
    /// A pointer to a block of a variant's position and its payload.
    Enum(EnumId),
    /// A string that is held as its rank. It is boxed as any other.
    Symbol(Arc<Alphabet>),
    /// A variable of a stored state. No value has this shape.
    Guessed(Arc<Guess>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Collection {
    pub order: Order,
    pub len: Interval,
    pub item: Shape,
    pub home: Home,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Sequence,
    /// A sequence whose items are known to differ.
    Permutation,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    /// The items lie side by side in a fixed number of bits. A set has a bit for each possible item.
    Packed,
    /// The items are boxed, in a block. Those of a set ascend.
    Heap,
}

impl Shape {
    pub const INT: Self = Self::Int(Interval::ALL);

    /// Returns the least shape that covers both.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Never, _) => other.clone(),
            (Self::Int(a), Self::Int(b)) => Self::Int(a.hull(*b)),
            (Self::Tuple(a), Self::Tuple(b)) => Self::Tuple(a.iter().zip(b.iter()).map(|(a, b)| a.join(b)).collect()),
            (Self::Collection(a), Self::Collection(b)) => a.join(b).into(),
            (Self::Symbol(_), Self::Collection(_)) | (Self::Collection(_), Self::Symbol(_)) => {
                self.boxed().join(&other.boxed())
            }
            _ => self.clone(),
        }
    }

    /// Returns whether every value of this shape is one of the other, wherever they live.
    pub fn within(&self, outer: &Self) -> bool {
        match (self, outer) {
            (Self::Never, _) => true,
            (_, Self::Never) => false,
            (Self::Int(a), Self::Int(b)) => a.within(*b),
            (Self::Tuple(a), Self::Tuple(b)) => a.iter().zip(b.iter()).all(|(a, b)| a.within(b)),
            (Self::Collection(a), Self::Collection(b)) => {
                let ordered = b.order != Order::Permutation || a.order == Order::Permutation;
                ordered && a.len.within(b.len) && a.item.within(&b.item)
            }
            (Self::Symbol(_), Self::Collection(_)) => self.boxed().within(outer),
            (Self::Collection(_), Self::Symbol(_)) => false,
            _ => true,
        }
    }

    /// Returns the shape that the same values have when they are boxed.
    pub fn boxed(&self) -> Self {
        let spelled = |leaf: &Self| if let Self::Symbol(it) = leaf { it.text.clone().into() } else { leaf.clone() };
        self.map(&spelled, &|collection| Collection { home: Home::Heap, ..collection })
    }

    /// Returns the boxed shape that has this structure, and knows nothing of ranges and lengths.
    pub fn general(&self) -> Self {
        let any = |leaf: &Self| match leaf {
            Self::Int(_) => Self::INT,
            Self::Symbol(_) => leaf.boxed().general(),
            other => other.clone(),
        };
        self.map(&any, &|collection| Collection::on_heap(collection.order.edited(), collection.item))
    }

    /// Returns the shape that still holds once items are replaced: no sequence is known to be a permutation.
    pub fn edited(&self) -> Self {
        self.map(&Self::clone, &|collection| Collection { order: collection.order.edited(), ..collection })
    }

    /// Returns the same packed form, with a number in place of each pointer.
    pub fn with_handles(&self) -> Self {
        match self {
            _ if !self.has_pointers() => self.clone(),
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(Self::with_handles).collect()),
            Self::Collection(inner) if inner.home == Home::Packed => {
                Collection { item: inner.item.with_handles(), ..**inner }.into()
            }
            Self::Guessed(guess) => guess.raw(),
            _ => Self::INT,
        }
    }

    fn map(&self, leaf: &dyn Fn(&Self) -> Self, outer: &dyn Fn(Collection) -> Collection) -> Self {
        match self {
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(|field| field.map(leaf, outer)).collect()),
            Self::Collection(inner) => outer(Collection { item: inner.item.map(leaf, outer), ..**inner }).into(),
            other => leaf(other),
        }
    }

    /// Returns whether its boxed form is the value itself rather than a pointer.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Never | Self::Int(_) | Self::Float)
    }

    /// Returns whether its packed form holds pointers.
    pub fn has_pointers(&self) -> bool {
        match self {
            Self::Tuple(fields) => fields.iter().any(Self::has_pointers),
            Self::Collection(inner) => inner.home == Home::Heap || inner.item.has_pointers(),
            Self::Symbol(_) => false,
            other => !other.is_number(),
        }
    }

    /// Returns whether it is a symbol, or a tuple with one.
    pub fn has_symbols(&self) -> bool {
        if let Self::Tuple(fields) = self {
            fields.iter().any(Self::has_symbols)
        } else {
            matches!(self, Self::Symbol(_))
        }
    }

    /// Returns the field at a path through tuples.
    pub fn at_path(&self, path: &[usize]) -> &Self {
        path.iter().fold(self, |shape, &field| &shape.fields()[field])
    }

    pub fn fields(&self) -> &[Self] {
        let Self::Tuple(fields) = self else { unreachable!("only a tuple has fields, not {self:?}") };
        fields
    }

    pub fn collection(&self) -> Option<&Collection> {
        if let Self::Collection(inner) = self { Some(inner) } else { None }
    }
}

impl Collection {
    /// The most items in any collection.
    pub const LONGEST: i64 = MOST_ITEMS as i64;
    /// The most values that are listed to be gone through, where arithmetic cannot number them.
    pub const MOST_LISTED: i64 = 1 << 20;
    /// The most possible items that a set has a bit for.
    pub const WIDEST_SET: i64 = 1 << 14;

    pub fn on_heap(order: Order, item: Shape) -> Self {
        Self { order, len: Interval::new(0, Self::LONGEST), item, home: Home::Heap }
    }

    /// Returns a set with a bit for each value of the shape, unless those are more than `widest`.
    pub fn bitset(item: &Shape, widest: i64) -> Option<Self> {
        let ranks = item.rank_count().filter(|&ranks| ranks <= widest)?;
        Some(Self { order: Order::Set, len: Interval::new(0, ranks), item: item.clone(), home: Home::Packed })
    }

    /// Returns the packed form if that takes at most `most_words`, and otherwise the form on the heap.
    pub fn packed_within(self, most_words: usize) -> Self {
        let packed = match self.order {
            Order::Set => Self::bitset(&self.item, Self::WIDEST_SET),
            _ => Some(Self { home: Home::Packed, ..self.clone() }),
        };
        let small = |packed: &Self| packed.len.high < Self::LONGEST && packed.storage().words() <= most_words;
        packed.filter(small).unwrap_or_else(|| Self { home: Home::Heap, item: self.item.boxed(), ..self })
    }

    pub fn join(&self, other: &Self) -> Self {
        let order = if self.order == other.order { self.order } else { Order::Sequence };
        let joined = Self { order, len: self.len.hull(other.len), item: self.item.join(&other.item), home: Home::Heap };
        let packed = [self, other].into_iter().filter(|side| side.home == Home::Packed);
        match packed.map(|side| side.storage().words()).max() {
            Some(words) => joined.packed_within(2 * words + 2),
            None => joined,
        }
    }
}

impl Order {
    /// Returns what is still known after an item is replaced.
    pub fn edited(self) -> Self {
        if self == Self::Permutation { Self::Sequence } else { self }
    }
}

impl From<Collection> for Shape {
    fn from(collection: Collection) -> Self {
        Self::Collection(Arc::new(collection))
    }
}
