//! The transposition table: what has been shown of positions, as far as it fits.
//!
//! An entry holds the whole state, so no position is ever mistaken for another.

use super::position::Key;
use crate::limits::{Limit, Watch};
use crate::search::store::{ZeroedArray, packed, prefetch};
use crate::search::{Cost, Player, Word};

/// It says that a player can secure a value in a position.
#[derive(Clone, Copy)]
pub struct TableEntry {
    pub mover: Player,
    pub winner: Player,
    pub value: Cost,
    /// Whether it holds in the game itself, and not only up to a horizon.
    pub is_sure: bool,
    /// The plies that the search was allowed.
    pub depth: u32,
    /// The move that secures it, if the winner is the mover.
    pub choice: u32,
    /// The logarithm of the positions that it took to show.
    pub work: u32,
}

pub struct TranspositionTable {
    /// For each bucket, a few bits of the hash of each entry, or zeros. Most searches end here, in the cache.
    tags: ZeroedArray<[u16; BUCKET]>,
    /// Each is the bits of a value, the rest of a claim, and a state.
    entries: ZeroedArray<Word>,
    stride: usize,
    /// The logarithm of the number of buckets.
    bits: u32,
    len: usize,
    /// Whether unsure claims are kept apart by depth, for a search that may use each only at its own.
    pub by_depth: bool,
    /// It grows when it has this many claims.
    room: usize,
    watch: Watch,
}

const BUCKET: usize = 4;
const HEADER: usize = 2;
/// The bits of a packed claim that tell entries of one state apart.
const KIND: Word = 0b111;
const WORK_SHIFT: u32 = 58;
const CHOICES: u32 = 1 << 22;

impl TranspositionTable {
    pub fn new(width: usize, by_depth: bool, watch: &Watch) -> Result<Self, Limit> {
        Self::with_buckets(7, HEADER + width, by_depth, watch)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.tags, self.home(key, 0).0);
    }

    /// A claim about a position that meets a test; a sure one, if there is any.
    #[inline(always)]
    pub fn find(&self, key: Key, depth: u32, test: impl Fn(TableEntry) -> bool) -> Option<TableEntry> {
        match self.scan(key, 0, &test) {
            None if self.by_depth => self.scan(key, depth, &test),
            found => found,
        }
    }

    /// Replaces a claim of the same kind, or else the one that took the least work.
    #[inline]
    pub fn store(&mut self, key: Key, claim: TableEntry) {
        if self.len >= self.room {
            self.grow();
        }
        let (bucket, tag) = self.home(key, if self.by_depth && !claim.is_sure { claim.depth } else { 0 });
        let tags = &mut self.tags[bucket];
        let entries = &mut *self.entries;
        let packed = claim.pack();
        let entry = |slot: usize| (bucket * BUCKET + slot) * self.stride..(bucket * BUCKET + slot + 1) * self.stride;
        let is_same = |entry: &[Word]| entry[1] & KIND == packed & KIND && packed::same(&entry[HEADER..], key.state);
        let slot = slots(*tags, tag).find(|&slot| is_same(&entries[entry(slot)])).or_else(|| slots(*tags, 0).next());
        let slot =
            slot.or_else(|| (0..BUCKET).min_by_key(|&slot| entries[entry(slot)][1])).expect("a bucket has slots");
        self.len += usize::from(std::mem::replace(&mut tags[slot], tag) == 0);
        let entry = &mut entries[entry(slot)];
        (entry[0], entry[1]) = (claim.value.to_bits(), packed);
        packed::copy(&mut entry[HEADER..], key.state);
    }

    #[inline(always)]
    fn scan(&self, key: Key, depth: u32, test: &impl Fn(TableEntry) -> bool) -> Option<TableEntry> {
        let (bucket, tag) = self.home(key, depth);
        let mut found = None;
        for slot in slots(self.tags[bucket], tag) {
            let entry = &self.entries[(bucket * BUCKET + slot) * self.stride..][..self.stride];
            let claim = TableEntry::unpack(entry);
            let is_about_key = claim.mover == key.player && packed::same(&entry[HEADER..], key.state);
            if is_about_key && test(claim) && (claim.is_sure || found.is_none()) {
                found = Some(claim);
            }
        }
        found
    }

    /// A bucket and a tag.
    #[inline(always)]
    fn home(&self, key: Key, depth: u32) -> (usize, u16) {
        let bucket = ((key.hash >> (64 - self.bits)) as usize).wrapping_add(depth as usize) & ((1 << self.bits) - 1);
        (bucket, (key.hash >> 20) as u16 | 1)
    }

    fn with_buckets(bits: u32, stride: usize, by_depth: bool, watch: &Watch) -> Result<Self, Limit> {
        let tags = ZeroedArray::zeroed(1 << bits, watch)?;
        let entries = ZeroedArray::zeroed((BUCKET * stride) << bits, watch)?;
        Ok(Self { tags, entries, stride, bits, len: 0, by_depth, room: 3 << bits, watch: watch.clone() })
    }

    /// It leaves most of the memory to the rest of the search.
    #[cold]
    fn grow(&mut self) {
        const MOST_BYTES: usize = 1 << 30;
        let most_bytes = self.watch.spare_memory().map_or(MOST_BYTES, |spare| MOST_BYTES.min(spare / 2));
        let fits = |more_bits: &u32| size_of_val(&*self.entries) << more_bits <= most_bytes;
        let more_bits = [2, 1].into_iter().find(fits);
        let larger =
            more_bits.map(|more| Self::with_buckets(self.bits + more, self.stride, self.by_depth, &self.watch));
        let Some(Ok(larger)) = larger else {
            self.room = usize::MAX;
            return;
        };
        let old = std::mem::replace(self, larger);
        let entries = old.entries.chunks_exact(old.stride).zip(old.tags.as_flattened());
        for (entry, _) in entries.filter(|&(_, &tag)| tag != 0).take_while(|_| old.watch.poll().is_ok()) {
            let claim = TableEntry::unpack(entry);
            self.store(Key::new(&entry[HEADER..], claim.mover), claim);
        }
    }
}

/// The slots of a bucket that have a tag, found without a branch for each.
#[inline(always)]
fn slots(tags: [u16; BUCKET], tag: u16) -> impl Iterator<Item = usize> {
    let mut matches = (0..BUCKET).fold(0_u32, |matches, slot| matches | u32::from(tags[slot] == tag) << slot);
    std::iter::from_fn(move || {
        let slot = (matches != 0).then(|| matches.trailing_zeros() as usize)?;
        matches &= matches - 1;
        Some(slot)
    })
}

impl TableEntry {
    /// The result is greater for more work. A choice is only a hint, so a huge one may be cut short.
    #[inline]
    fn pack(self) -> Word {
        let kind = self.mover as Word | (self.winner as Word) << 1 | Word::from(self.is_sure) << 2;
        kind | Word::from(self.depth) << 4
            | Word::from(self.choice % CHOICES) << 36
            | Word::from(self.work) << WORK_SHIFT
    }

    #[inline]
    fn unpack(entry: &[Word]) -> Self {
        let bits = entry[1];
        let player = |bit: u32| if bits >> bit & 1 == Player::Max as Word { Player::Max } else { Player::Min };
        Self {
            mover: player(0),
            winner: player(1),
            value: Cost::from_bits(entry[0]),
            is_sure: bits >> 2 & 1 == 1,
            depth: (bits >> 4) as u32,
            choice: (bits >> 36) as u32 % CHOICES,
            work: (bits >> WORK_SHIFT) as u32,
        }
    }
}
