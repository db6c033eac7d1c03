//! An open list with a bucket for each distinct key.

use std::collections::{BTreeMap, VecDeque};

use crate::search::Cost;
use crate::search::path::general::{cost_of, exact_key, rounded};

pub struct OpenList<T>(BTreeMap<Key, VecDeque<T>>);

/// Two numbers that are not negative, of which the second breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(i64, i64);

impl Key {
    /// Both are rounded down a little, or else real costs would give each item a bucket of its own.
    #[inline]
    pub fn new(first: Cost, second: Cost) -> Self {
        let floor =
            |cost: Cost, bits: u32| exact_key(Cost::from_bits(cost.to_bits() & !0 << (Cost::MANTISSA_DIGITS - bits)));
        Self(floor(rounded(first), 13), floor(second, if first.fract() == 0.0 { 11 } else { 3 }))
    }

    pub fn first(self) -> Cost {
        cost_of(self.0)
    }
}

impl<T> OpenList<T> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    #[inline]
    pub fn push(&mut self, key: Key, item: T) {
        self.0.entry(key).or_default().push_back(item);
    }

    /// The least key, and its items from the oldest to the newest.
    #[inline]
    pub fn least(&mut self) -> Option<(Key, &mut VecDeque<T>)> {
        while self.0.first_entry()?.get().is_empty() {
            self.0.pop_first();
        }
        self.0.first_entry().map(|entry| (*entry.key(), entry.into_mut()))
    }
}
