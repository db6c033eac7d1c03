//! The priority queue of Dijkstra's algorithm for whole costs: buckets for small keys (Dial), and a heap for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// No key that is pushed may be less than the last that was popped.
#[derive(Clone, Default)]
pub struct MonotoneQueue {
    buckets: Vec<Vec<u32>>,
    current: usize,
    /// The buckets from here on are empty.
    end: usize,
    heap: BinaryHeap<Reverse<(u32, u32)>>,
}

impl MonotoneQueue {
    const BUCKETS: usize = 1 << 11;

    #[inline(always)]
    pub fn push(&mut self, key: u32, item: u32) {
        let bucket = key as usize;
        if bucket >= self.end {
            if bucket >= Self::BUCKETS {
                return self.heap.push(Reverse((key, item)));
            }
            self.end = bucket + 1;
            self.buckets.resize_with(self.buckets.len().max(self.end), Vec::new);
        }
        self.buckets[bucket].push(item);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        while self.current < self.end {
            if let Some(item) = self.buckets[self.current].pop() {
                return Some((self.current as u32, item));
            }
            self.current += 1;
        }
        self.heap.pop().map(|Reverse(entry)| entry)
    }

    /// Moves all the items of the least key to `items`, and gives that key.
    pub fn pop_all(&mut self, items: &mut Vec<u32>) -> Option<u32> {
        let (key, first) = self.pop()?;
        items.clear();
        if let Some(bucket) = self.buckets.get_mut(key as usize) {
            *items = std::mem::take(bucket);
        }
        items.push(first);
        Some(key)
    }

    /// Empties it, after which any key may be pushed.
    pub fn clear(&mut self) {
        self.buckets.iter_mut().take(self.end).skip(self.current).for_each(Vec::clear);
        self.heap.clear();
        self.current = 0;
        self.end = 0;
    }
}
