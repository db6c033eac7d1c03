//! The order of boxed values.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::{Block, Context};
use crate::kernel::Word;
use crate::layout::{Shape, Types};
use crate::limits::deeper;

/// One comparison. A tree that shares its subtrees may be exponentially larger than its blocks, so a long comparison
/// remembers which of them are equal.
struct Comparison<'a> {
    types: &'a Types,
    blocks_seen: usize,
    equal: Option<HashSet<(Word, Word)>>,
}

impl Comparison<'_> {
    #[inline]
    fn of(&mut self, a: Word, b: Word, shape: &Shape) -> Ordering {
        match shape {
            _ if a == b => Ordering::Equal,
            Shape::Never | Shape::Int(_) => (a as i64).cmp(&(b as i64)),
            Shape::Float => f64::from_bits(a).total_cmp(&f64::from_bits(b)),
            Shape::Enum(_) => deeper(|| self.of_blocks(Block(a), Block(b), shape)),
            _ => self.of_blocks(Block(a), Block(b), shape),
        }
    }

    fn of_blocks(&mut self, a: Block, b: Block, shape: &Shape) -> Ordering {
        const LONG: usize = 1 << 10;
        if self.equal.as_ref().is_some_and(|equal| equal.contains(&(a.0, b.0))) {
            return Ordering::Equal;
        }
        let types = self.types;
        let before = self.blocks_seen;
        self.blocks_seen += 1;
        let pairs = a.items().iter().zip(b.items()).enumerate();
        let mut orders = pairs.map(|(position, (&x, &y))| self.of(x, y, a.item_shape(shape, position, types)));
        let order = orders.find(|order| order.is_ne()).unwrap_or_else(|| a.len().cmp(&b.len()));
        if order.is_eq() && self.blocks_seen > before + LONG {
            self.equal.get_or_insert_default().insert((a.0, b.0));
        }
        order
    }
}

impl Context {
    /// Numbers by size; blocks part by part, which puts variants in the order declared.
    #[inline]
    pub fn compare(&self, a: Word, b: Word, shape: &Shape) -> Ordering {
        Comparison { types: &self.types, blocks_seen: 0, equal: None }.of(a, b, shape)
    }

    pub fn sort(&self, items: &mut [Word], shape: &Shape) {
        match shape {
            Shape::Int(_) => items.sort_unstable_by_key(|&item| item as i64),
            _ => items.sort_unstable_by(|&a, &b| self.compare(a, b, shape)),
        }
    }

    /// Sorts the items and moves one of each to the front; gives how many those are.
    pub fn sort_distinct(&self, items: &mut [Word], shape: &Shape) -> usize {
        self.sort(items, shape);
        let mut kept = 0;
        for next in 0..items.len() {
            if kept == 0 || self.compare(items[kept - 1], items[next], shape).is_ne() {
                items[kept] = items[next];
                kept += 1;
            }
        }
        kept
    }

    /// Where an item is in a set, or else where it would go.
    pub fn find(&self, set: Block, item: Word, shape: &Shape) -> Result<usize, usize> {
        set.items().binary_search_by(|&member| self.compare(member, item, shape))
    }
}
