//! The frontier of a large best-first search: buckets, of which only the first is ever sorted.
//!
//! A node whose bucket is still to come is appended to it, as a bare number. All others go to a heap, and so does
//! everything while the search is small. The order is exactly that of the heap alone.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::search::Cost;
use crate::search::path::plain::sort_key;
use crate::search::store::StateId;

#[derive(Default)]
pub struct Agenda {
    /// The nodes of the current bucket, the next one last.
    sorted: Vec<Entry>,
    heap: BinaryHeap<Entry>,
    /// The buckets after the current one, by their numbers modulo its length.
    ring: Vec<Bucket>,
    /// A bit for each bucket of the ring that is not empty.
    occupied: Vec<u64>,
    pub scale: Scale,
    current: u64,
    serial: u32,
}

/// The greatest is the next: the least f, then the least h, then the oldest.
#[derive(Clone, Copy)]
pub struct Entry {
    key: u128,
    pub h: Cost,
    serial: u32,
    pub id: StateId,
}

#[derive(Default)]
pub struct Bucket {
    pub stored: Vec<StateId>,
    /// Moves whose results have not been stored: a parent, and a position among its successors. They came last.
    pub deferred: Vec<(StateId, u32)>,
}

/// How f and h are mapped to the number of a bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// There are no buckets yet.
    #[default]
    None,
    /// For whole numbers: 2^`h_bits` buckets for each f, by h.
    Exact { h_bits: u32 },
    /// This many buckets for each unit of f.
    Rough(Cost),
}

pub enum Next {
    Node(Entry),
    /// Its nodes must be given to [`Agenda::open`]. With an exact scale, this is their f.
    Bucket(Bucket, Cost),
    Nothing,
}

impl Agenda {
    /// Puts a node in the heap.
    #[inline]
    pub fn push(&mut self, id: StateId, f: Cost, h: Cost) {
        let entry = self.entry(id, f, h);
        self.heap.push(entry);
    }

    /// The bucket for a node, if it is one of those to come. The caller must add to it.
    #[inline(always)]
    pub fn later_bucket(&mut self, f: Cost, h: Cost) -> Option<&mut Bucket> {
        let number = self.number(f, h);
        if number <= self.current || number - self.current >= self.ring.len() as u64 || h < 0.0 {
            return None;
        }
        let index = number as usize & (self.ring.len() - 1);
        self.occupied[index / 64] |= 1 << (index % 64);
        Some(&mut self.ring[index])
    }

    #[inline(always)]
    pub fn next(&mut self) -> Next {
        let node = match (self.sorted.last(), self.heap.peek()) {
            (Some(sorted), Some(heaped)) if heaped > sorted => self.heap.pop(),
            (Some(_), _) => self.sorted.pop(),
            (None, Some(heaped)) if self.number(heaped.f(), heaped.h) <= self.current => self.heap.pop(),
            (None, _) => return self.advance(),
        };
        node.map_or(Next::Nothing, Next::Node)
    }

    /// A node that will be taken soon.
    #[inline]
    pub fn peek(&self, ahead: usize) -> Option<StateId> {
        self.sorted.get(self.sorted.len().wrapping_sub(ahead)).map(|entry| entry.id)
    }

    /// Takes the nodes of the current bucket with their f and h, the newest first, and the bucket's memory back.
    #[inline]
    pub fn open(&mut self, count: usize, nodes: impl Iterator<Item = (StateId, Cost, Cost)>) {
        self.serial = self.serial.wrapping_add(count as u32);
        let serials = (0..count as u32).map(|age| self.serial.wrapping_sub(age));
        self.sorted.extend(nodes.zip(serials).map(|((id, f, h), serial)| Entry::new(id, f, h, serial)));
        self.sorted.sort_unstable();
    }

    /// Lets a small bucket's memory serve again.
    pub fn recycle(&mut self, mut bucket: Bucket) {
        if bucket.stored.capacity() <= 256 {
            bucket.stored.clear();
            let index = self.current as usize & (self.ring.len() - 1);
            self.ring[index].stored = bucket.stored;
        }
    }

    /// Sets up buckets to suit the nodes in the heap, if there are none yet and they would help.
    pub fn calibrate(&mut self, is_whole: bool) {
        const MOST_BUCKETS: Cost = (1 << 14) as Cost;
        const ROUGH_BUCKETS: usize = 512;
        let (Scale::None, 32.., Some(&first)) = (self.scale, self.heap.len(), self.heap.peek()) else { return };
        let greatest = |measure: fn(&Entry) -> Cost| self.heap.iter().map(measure).fold(0.0, Cost::max);
        let (spread, greatest_h) = (greatest(Entry::f) - first.f(), greatest(|entry| entry.h));
        let h_bits = if greatest_h < 100.0 { u32::BITS - (2 * greatest_h as u32).leading_zeros() } else { 0 };
        let exact_buckets = 4.0 * (spread + 1.0) * Cost::from(1 << h_bits);
        let (scale, buckets) = if is_whole && exact_buckets <= MOST_BUCKETS {
            (Scale::Exact { h_bits }, (exact_buckets as usize).next_power_of_two().max(64))
        } else if spread.is_normal() {
            (Scale::Rough(ROUGH_BUCKETS as Cost / 8.0 / spread), ROUGH_BUCKETS)
        } else {
            return;
        };
        self.ring.resize_with(buckets, Bucket::default);
        (self.scale, self.occupied) = (scale, vec![0; buckets / 64]);
        self.current = self.number(first.f(), first.h);
    }

    #[inline]
    fn entry(&mut self, id: StateId, f: Cost, h: Cost) -> Entry {
        self.serial = self.serial.wrapping_add(1);
        Entry::new(id, f, h, self.serial)
    }

    /// It never falls as f, and then h, rise. From where f is no longer exact, all numbers are the same.
    #[inline(always)]
    fn number(&self, f: Cost, h: Cost) -> u64 {
        const LAST: Cost = (1u64 << 52) as Cost;
        match self.scale {
            Scale::None => 0,
            Scale::Exact { .. } if f >= LAST => u64::MAX,
            Scale::Exact { h_bits } => (f as i64 as u64) << h_bits | (h as i64).clamp(0, (1 << h_bits) - 1) as u64,
            Scale::Rough(buckets) => (Cost::from_bits(sort_key(f) as u64) * buckets) as i64 as u64,
        }
    }

    /// Makes the first bucket that has a node, in the ring or in the heap, the current one.
    fn advance(&mut self) -> Next {
        let heaped = self.heap.peek().map(|entry| self.number(entry.f(), entry.h));
        match self.first_occupied() {
            Some(number) if heaped.is_none_or(|heaped| number <= heaped) => {
                let index = number as usize & (self.ring.len() - 1);
                self.current = number;
                self.occupied[index / 64] &= !(1 << (index % 64));
                let h_bits = if let Scale::Exact { h_bits } = self.scale { h_bits } else { 0 };
                Next::Bucket(std::mem::take(&mut self.ring[index]), (number >> h_bits) as Cost)
            }
            _ => {
                self.current = heaped.unwrap_or(self.current);
                self.heap.pop().map_or(Next::Nothing, Next::Node)
            }
        }
    }

    fn first_occupied(&self) -> Option<u64> {
        let mut number = self.current;
        while number - self.current < self.ring.len() as u64 {
            match self.occupied[(number as usize / 64) & (self.occupied.len() - 1)] >> (number % 64) {
                0 => number = (number | 63).checked_add(1)?,
                bits => return Some(number + u64::from(bits.trailing_zeros())),
            }
        }
        None
    }
}

impl Entry {
    #[inline(always)]
    fn new(id: StateId, f: Cost, h: Cost, serial: u32) -> Self {
        let key = (sort_key(f) as u128) << 64 | u128::from(sort_key(h) as u64 ^ 1 << 63);
        Self { key, h, serial, id }
    }

    /// Rounded, as it is for sorting.
    #[inline]
    pub fn f(&self) -> Cost {
        Cost::from_bits((self.key >> 64) as u64)
    }
}

impl Ord for Entry {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.key, other.serial).cmp(&(self.key, self.serial))
    }
}

impl PartialOrd for Entry {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Entry {}
