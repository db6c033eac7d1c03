//! The transposition table: what has been shown of positions, as far as it fits.
//!
//! An entry holds the whole state, so no position is ever mistaken for another.

use crate::limits::{Limit, Watch};
use crate::search::store::{Pages, prefetch, words};
use crate::search::{Cost, Player, Word};

/// That a player can secure a value in a position.
#[derive(Clone, Copy)]
pub struct Claim {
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

pub struct Table {
    /// Buckets of entries, each the bits of a value, the rest of a claim, and a state.
    words: Pages<Word>,
    stride: usize,
    /// The logarithm of the number of buckets.
    bits: u32,
    len: usize,
    most_bytes: usize,
    watch: Watch,
}

const BUCKET: usize = 4;
const HEADER: usize = 2;
/// The bits of a packed claim that tell entries of one state apart.
const KIND: Word = 0b1111;
const WORK_SHIFT: u32 = 58;
const CHOICES: u32 = 1 << 22;

impl Table {
    pub fn new(width: usize, watch: &Watch) -> Result<Self, Limit> {
        const MOST_BYTES: usize = 1 << 30;
        let (stride, bits) = (HEADER + width, 6);
        let most_bytes = watch.spare_memory().map_or(MOST_BYTES, |spare| MOST_BYTES.min(spare / 3));
        Ok(Self {
            words: Pages::zeroed((BUCKET * stride) << bits, watch)?,
            stride,
            bits,
            len: 0,
            most_bytes,
            watch: watch.clone(),
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn prefetch(&self, state: &[Word]) {
        let bucket = self.bucket(state);
        prefetch(&self.words[bucket.start]);
        prefetch(&self.words[bucket.end - 1]);
    }

    /// A claim about a position that meets a test; a sure one, if there is any.
    #[inline(always)]
    pub fn find(&self, state: &[Word], mover: Player, test: impl Fn(Claim) -> bool) -> Option<Claim> {
        let (bucket, mut found) = (&self.words[self.bucket(state)], None);
        for entry in (0..BUCKET).map(|slot| &bucket[slot * self.stride..][..self.stride]) {
            if entry[HEADER] == state[0] && entry[1] != 0 && words::same(&entry[HEADER..], state) {
                let claim = Claim::unpack(entry);
                if claim.mover == mover && test(claim) && (claim.is_sure || found.is_none()) {
                    found = Some(claim);
                }
            }
        }
        found
    }

    /// Replaces a claim of the same kind, or else the one that took the least work.
    #[inline]
    pub fn store(&mut self, state: &[Word], claim: Claim) {
        if self.len > (BUCKET << self.bits) / 4 * 3 && 4 * size_of_val(&*self.words) <= self.most_bytes {
            self.grow();
        }
        self.put(state, [claim.value.to_bits(), claim.pack()]);
    }

    #[inline]
    fn put(&mut self, state: &[Word], header: [Word; HEADER]) {
        let (bucket, mut least) = (self.bucket(state), (Word::MAX, 0));
        for start in (0..BUCKET).map(|slot| bucket.start + slot * self.stride) {
            let entry = &self.words[start..][..self.stride];
            let is_same = entry[HEADER] == state[0]
                && entry[1] & KIND == header[1] & KIND
                && words::same(&entry[HEADER..], state);
            let worth = if is_same { 0 } else { entry[1] + 1 };
            least = if worth < least.0 { (worth, start) } else { least };
        }
        let entry = &mut self.words[least.1..][..self.stride];
        self.len += usize::from(entry[1] == 0);
        entry[..HEADER].copy_from_slice(&header);
        words::copy(&mut entry[HEADER..], state);
    }

    #[inline]
    fn bucket(&self, state: &[Word]) -> std::ops::Range<usize> {
        let start = (words::hash(state) >> (64 - self.bits)) as usize * BUCKET * self.stride;
        start..start + BUCKET * self.stride
    }

    #[cold]
    fn grow(&mut self) {
        let Ok(larger) = Pages::zeroed(4 * self.words.len(), &self.watch) else {
            self.most_bytes = 0;
            return;
        };
        let old = std::mem::replace(&mut self.words, larger);
        (self.bits, self.len) = (self.bits + 2, 0);
        for entry in old.chunks_exact(self.stride).filter(|entry| entry[1] != 0) {
            if self.watch.poll().is_err() {
                break;
            }
            self.put(&entry[HEADER..], [entry[0], entry[1]]);
        }
    }
}

impl Claim {
    /// Never zero, and greater for more work. A choice is only a hint, so a huge one may be cut short.
    #[inline]
    fn pack(self) -> Word {
        let kind = 1 | (self.mover as Word) << 1 | (self.winner as Word) << 2 | Word::from(self.is_sure) << 3;
        kind | Word::from(self.depth) << 4
            | Word::from(self.choice % CHOICES) << 36
            | Word::from(self.work) << WORK_SHIFT
    }

    #[inline]
    fn unpack(entry: &[Word]) -> Self {
        let bits = entry[1];
        let player = |bit: u32| if bits >> bit & 1 == Player::Max as Word { Player::Max } else { Player::Min };
        Self {
            mover: player(1),
            winner: player(2),
            value: Cost::from_bits(entry[0]),
            is_sure: bits >> 3 & 1 == 1,
            depth: (bits >> 4) as u32,
            choice: (bits >> 36) as u32 % CHOICES,
            work: (bits >> WORK_SHIFT) as u32,
        }
    }
}
