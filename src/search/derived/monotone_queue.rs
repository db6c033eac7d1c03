//! The priority queue of Dijkstra's algorithm for whole costs: buckets for small keys (Dial), and a radix heap
//! for the rest (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).

/// No key that is pushed may be less than the last that was popped.
#[derive(Clone, Default)]
pub struct MonotoneQueue {
    buckets: Vec<Vec<u32>>,
    current: usize,
    /// The buckets from here on are empty.
    end: usize,
    heap: RadixHeap,
}

#[derive(Clone, Default)]
struct RadixHeap {
    /// An entry lies in the bucket of the highest bit in which its key differs from the last.
    buckets: Vec<Vec<(u32, u32)>>,
    last: u32,
}

impl MonotoneQueue {
    const BUCKETS: usize = 1 << 11;

    #[inline(always)]
    pub fn push(&mut self, key: u32, item: u32) {
        let bucket = key as usize;
        if bucket >= self.end {
            if bucket >= Self::BUCKETS {
                return self.heap.push(key, item);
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
        self.heap.pop()
    }

    /// Moves all the items of the least key to `items`, and gives that key.
    pub fn pop_all(&mut self, items: &mut Vec<u32>) -> Option<u32> {
        let (key, first) = self.pop()?;
        items.clear();
        if let Some(bucket) = self.buckets.get_mut(key as usize) {
            *items = std::mem::take(bucket);
        }
        items.extend(self.heap.take_equal(key).chain([first]));
        Some(key)
    }

    /// Roughly the work of pushing and popping an item with this key.
    #[inline(always)]
    pub fn work(&self, key: u32) -> usize {
        if (key as usize) < Self::BUCKETS { 0 } else { 100 }
    }

    /// Empties it, after which any key may be pushed.
    pub fn clear(&mut self) {
        self.buckets.iter_mut().take(self.end).skip(self.current).for_each(Vec::clear);
        self.heap.clear();
        self.current = 0;
        self.end = 0;
    }
}

impl RadixHeap {
    fn push(&mut self, key: u32, item: u32) {
        let bucket = (u32::BITS - (key ^ self.last).leading_zeros()) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.buckets[bucket].push((key, item));
    }

    fn pop(&mut self) -> Option<(u32, u32)> {
        let lowest = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
        if lowest > 0 {
            let mut entries = std::mem::take(&mut self.buckets[lowest]);
            self.last = entries.iter().map(|&(key, _)| key).min()?;
            entries.drain(..).for_each(|(key, item)| self.push(key, item));
            self.buckets[lowest] = entries;
        }
        self.buckets[0].pop()
    }

    /// The other items with the key that was popped last.
    fn take_equal(&mut self, key: u32) -> impl Iterator<Item = u32> {
        let equal = self.buckets.first_mut().filter(|_| key == self.last);
        equal.into_iter().flat_map(|bucket| bucket.drain(..)).map(|(_, item)| item)
    }

    fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.last = 0;
    }
}
