//! A bucket open list (Dial, 1969), in which only the first bucket is ever sorted.
//!
//! A node whose bucket is still to come is appended to it. All others go to a heap, and so does everything while the
//! search is small. The order is exactly that of the heap alone.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::bucket::{Bucket, DeferredMoves};
use crate::search::path::general::{cost_of, exact_key, rounded};
use crate::search::store::StateId;
use crate::search::{Cost, slack};

#[derive(Default)]
pub struct BucketOpenList {
    /// The nodes of the current bucket, the next one last.
    sorted: Vec<BucketEntry>,
    heap: BinaryHeap<BucketEntry>,
    /// The buckets after the current one, by their numbers modulo its length.
    ring: Vec<Bucket>,
    /// A bit for each bucket of the ring that is not empty.
    occupied: Vec<u64>,
    scale: Scale,
    current: u64,
    serial: u32,
}

/// The greatest is the next: the least f, then the least h, then the oldest.
#[derive(Clone, Copy)]
pub struct BucketEntry {
    f: i64,
    h: i64,
    serial: u32,
    pub id: StateId,
}

/// What the values of f are known to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyKind {
    Real,
    /// Whole numbers, each a cost and an estimate.
    WholeTotals,
    /// Whole costs, with no estimate to break their ties.
    WholeCosts,
}

/// How f and h are mapped to the number of a bucket.
#[derive(Clone, Copy, Default)]
struct Scale {
    buckets_per_unit: Cost,
    /// The buckets of one f are for the values of h up to this.
    greatest_h: Cost,
    /// Whether f is a whole number, which its bucket tells.
    is_exact: bool,
    /// Whether the nodes of a bucket differ only in age, so that one more can wait for it to be opened again.
    is_queue: bool,
}

impl BucketOpenList {
    #[inline(always)]
    pub fn push(&mut self, id: StateId, f: Cost, h: Cost) {
        let entry = self.entry(id, f, h);
        self.place(entry);
    }

    /// Puts off a move if its bucket is still to come, and says whether it did. Unless the caller is `willing`, it
    /// does so only where other moves wait, which it must not overtake.
    #[inline(always)]
    pub fn defer(&mut self, (parent, choice): (StateId, u32), f: Cost, h: Cost, willing: bool) -> bool {
        if let Some(index) = self.later_bucket(rounded(f), h)
            && (willing || !self.ring[index].deferred.is_empty())
        {
            self.occupy(index).deferred.push(parent, choice);
            return true;
        }
        false
    }

    /// The next node, unless it is time to [`advance`](Self::advance).
    #[inline(always)]
    pub fn pop(&mut self) -> Option<BucketEntry> {
        match (self.sorted.last(), self.heap.peek()) {
            (Some(sorted), Some(heaped)) if sorted < heaped => self.heap.pop(),
            (None, Some(heaped))
                if self.ring.is_empty() || self.scale.number(heaped.f(), heaped.h()) <= self.current =>
            {
                self.heap.pop()
            }
            _ => self.sorted.pop(),
        }
    }

    /// Some nodes that will be taken soon, the next one last.
    #[inline]
    pub fn upcoming(&self, most: usize) -> &[BucketEntry] {
        &self.sorted[self.sorted.len().saturating_sub(most)..]
    }

    /// Moves on to the first bucket that has a node, in the ring or in the heap, and returns its deferred moves. Once
    /// their nodes are [in](Self::push_current), it must be [sorted](Self::sort).
    #[inline(always)]
    pub fn advance(&mut self) -> Option<DeferredMoves> {
        const WORTH_KEEPING: usize = 1 << 8;
        let heaped = self.heap.peek().map(|entry| self.scale.number(entry.f(), entry.h()));
        self.current = heaped.into_iter().chain(self.first_occupied()).min()?;
        let index = self.current as usize & (self.ring.len() - 1);
        self.occupied[index / 64] &= !(1 << (index % 64));
        if self.sorted.capacity() > WORTH_KEEPING {
            self.sorted = Vec::new();
        }
        std::mem::swap(&mut self.sorted, &mut self.ring[index].nodes);
        Some(std::mem::take(&mut self.ring[index].deferred))
    }

    #[inline(always)]
    pub fn push_current(&mut self, id: StateId, f: Cost, h: Cost) {
        let entry = self.entry(id, f, h);
        self.sorted.push(entry);
    }

    /// A bucket that fits in the cache is first rid of its closed nodes, which lie at random, so without a branch.
    #[inline(always)]
    pub fn sort(&mut self, is_open: impl Fn(StateId) -> bool) {
        const CACHED: usize = 1 << 10;
        if self.sorted.len() < CACHED {
            let entries = &mut self.sorted[..];
            let mut kept = 0;
            for index in 0..entries.len() {
                entries[kept] = entries[index];
                kept += usize::from(is_open(entries[index].id));
            }
            self.sorted.truncate(kept);
        }
        self.sorted.sort_unstable();
    }

    /// The f of the current bucket, if the scale is exact.
    #[inline]
    pub fn level(&self) -> Option<Cost> {
        self.scale.is_exact.then(|| (self.current / self.scale.buckets_per_unit as u64) as Cost)
    }

    /// Makes buckets that suit the nodes, if too many are in the heap. Deferred moves could not be moved to them.
    pub fn calibrate(&mut self, key_kind: KeyKind) {
        let crowded = if self.ring.is_empty() { 32 } else { 128 };
        if self.heap.len() < crowded || self.ring.iter().any(|bucket| !bucket.deferred.is_empty()) {
            return;
        }
        let mut entries = std::mem::take(&mut self.heap).into_vec();
        entries.extend(self.sorted.drain(..).chain(self.ring.drain(..).flat_map(|bucket| bucket.nodes)));
        let buckets;
        (self.scale, buckets) = Scale::suiting(&mut entries, key_kind);
        self.ring.resize_with(buckets, Bucket::default);
        self.occupied = vec![0; buckets / 64];
        self.current = entries.iter().max().map_or(0, |first| self.scale.number(first.f(), first.h()));
        entries.into_iter().for_each(|entry| self.place(entry));
    }

    #[inline(always)]
    fn place(&mut self, entry: BucketEntry) {
        match self.later_bucket(entry.f(), entry.h()) {
            Some(index) => self.occupy(index).nodes.push(entry),
            None if self.sorted.last().is_some_and(|next| *next < entry) => self.sorted.push(entry),
            None => self.heap.push(entry),
        }
    }

    #[inline(always)]
    fn entry(&mut self, id: StateId, f: Cost, h: Cost) -> BucketEntry {
        self.serial = self.serial.wrapping_add(1);
        BucketEntry { f: rounded(f).to_bits() as i64, h: exact_key(h), serial: self.serial, id }
    }

    /// The place in the ring for a node, if its bucket is one of those to come.
    #[inline(always)]
    fn later_bucket(&self, f: Cost, h: Cost) -> Option<usize> {
        let number = self.scale.number(f, h);
        let is_to_come =
            number + u64::from(self.scale.is_queue) > self.current && number - self.current < self.ring.len() as u64;
        (is_to_come && h >= 0.0 && number < Scale::LAST).then(|| number as usize & (self.ring.len() - 1))
    }

    #[inline(always)]
    fn occupy(&mut self, index: usize) -> &mut Bucket {
        self.occupied[index / 64] |= 1 << (index % 64);
        &mut self.ring[index]
    }

    #[inline]
    fn first_occupied(&self) -> Option<u64> {
        let mut number = self.current;
        while number - self.current < self.ring.len() as u64 {
            match self.occupied[(number as usize / 64) & (self.occupied.len() - 1)] >> (number % 64) {
                0 => number = (number | 63) + 1,
                bits => return Some(number + u64::from(bits.trailing_zeros())),
            }
        }
        None
    }
}

impl Scale {
    /// All larger numbers count as this one, which has no bucket.
    const LAST: u64 = 1 << 51;

    /// A scale for all but the last few of these entries, and the number of buckets that it needs; perhaps none.
    fn suiting(entries: &mut [BucketEntry], key_kind: KeyKind) -> (Self, usize) {
        const MOST_BUCKETS: Cost = (1 << 14) as Cost;
        const ROUGH_BUCKETS: usize = 128;
        let (_, last, nearer) = entries.select_nth_unstable(entries.len() / 32);
        let least = nearer.iter().map(BucketEntry::f).fold(Cost::INFINITY, Cost::min);
        let spread = last.f() - least;
        let greatest_h = nearer.iter().map(BucketEntry::h).fold(0.0, Cost::max);
        let greatest_h = if greatest_h < 100.0 { 2.0 * greatest_h } else { 0.0 };
        let buckets = 4.0 * (spread + 1.0) * (greatest_h + 1.0);
        if key_kind != KeyKind::Real && buckets <= MOST_BUCKETS {
            let is_queue = key_kind == KeyKind::WholeCosts;
            let scale = Self { buckets_per_unit: greatest_h + 1.0, greatest_h, is_exact: true, is_queue };
            (scale, (buckets as usize).next_power_of_two().max(64))
        } else if spread > slack(least) && spread.is_normal() {
            let buckets_per_unit = (ROUGH_BUCKETS as Cost / 4.0 / spread).min(Cost::MAX);
            (Self { buckets_per_unit, ..Self::default() }, ROUGH_BUCKETS)
        } else {
            (Self::default(), 0)
        }
    }

    /// It never falls as the rounded f, and then h, rise.
    #[inline(always)]
    fn number(&self, f: Cost, h: Cost) -> u64 {
        /// Adding this rounds a number to a whole one, which is then the low bits of the sum.
        const ROUNDER: Cost = (1u64 << 52) as Cost;
        let at_most = |value: Cost, most: Cost| if value < most { value } else { most };
        let place = f * self.buckets_per_unit;
        let within = at_most(if h > 0.0 { h } else { 0.0 }, self.greatest_h);
        (at_most(place + within, Self::LAST as Cost) + ROUNDER).to_bits() - ROUNDER.to_bits()
    }
}

impl BucketEntry {
    /// Rounded, as it is for sorting.
    #[inline(always)]
    pub fn f(&self) -> Cost {
        Cost::from_bits(self.f as u64)
    }

    #[inline(always)]
    pub fn h(&self) -> Cost {
        cost_of(self.h)
    }

    /// One wide number, which compares without a branch.
    #[inline(always)]
    fn key(&self) -> i128 {
        (i128::from(self.f) << 64) + i128::from(self.h)
    }
}

impl Ord for BucketEntry {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        (other.key(), other.serial).cmp(&(self.key(), self.serial))
    }
}

impl PartialOrd for BucketEntry {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        other.key() < self.key() + i128::from(other.serial < self.serial)
    }
}

impl PartialEq for BucketEntry {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for BucketEntry {}
