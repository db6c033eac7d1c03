//! The leanest store: the states that a breadth-first search has reached, in order, and nothing about them.

use std::ops::Range;
use std::sync::Arc;

use super::inline_set::InlineStateSet;
use super::perfect_hash::PerfectHash;
use super::zeroed_array::{ZeroedArray, prefetch};
use super::{StateRegistry, packed};
use crate::limits::{Limit, Watch};
use crate::search::{Facts, Successor, Successors, Word};

/// A set of states, in the form that suits their width.
pub enum ReachedSet {
    Wide(StateRegistry),
    /// The perfect hash takes over once a bit for every possible state is less than the set.
    Narrow(InlineStateSet, Option<Arc<PerfectHash>>),
    Bitmap(RankBitmap),
}

/// For states of one word: a bit for each rank, and the states cut to the bytes that they use.
pub struct RankBitmap {
    perfect_hash: Arc<PerfectHash>,
    bits: ZeroedArray<u64>,
    log: Vec<u8>,
    bytes: usize,
    len: usize,
    /// Whether the states are their own ranks only because they have all been small so far.
    guess: Option<Watch>,
}

impl ReachedSet {
    pub fn new(facts: &Facts, watch: &Watch) -> Self {
        Self::ranked_by(PerfectHash::new(facts), facts.width, watch)
    }

    /// The set of one of several owners. Where states have ranks, see [`PerfectHash::share`] for which it may hold.
    pub fn share(facts: &Facts, owners: usize, watch: &Watch) -> Self {
        Self::ranked_by(PerfectHash::new(facts).map(|whole| whole.share(owners as u32)), facts.width, watch)
    }

    fn ranked_by(perfect_hash: Option<PerfectHash>, width: usize, watch: &Watch) -> Self {
        match width {
            ..=InlineStateSet::WIDEST => Self::Narrow(InlineStateSet::new(width, watch), perfect_hash.map(Arc::new)),
            _ => Self::Wide(StateRegistry::new(width, watch)),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Wide(table) => table.len(),
            Self::Narrow(set, _) => set.log.len() / set.width,
            Self::Bitmap(marks) => marks.len,
        }
    }

    /// Replaces `out` with the states at these positions.
    pub fn read(&self, range: Range<usize>, width: usize, out: &mut Vec<Word>) {
        out.clear();
        match self {
            Self::Narrow(set, _) => out.extend_from_slice(&set.log[range.start * width..range.end * width]),
            Self::Wide(table) => out.extend_from_slice(&table.words()[range.start * width..range.end * width]),
            Self::Bitmap(marks) => out.extend(range.map(|position| marks.get(position))),
        }
    }

    #[inline]
    pub fn contains(&self, state: &[Word]) -> bool {
        match self {
            Self::Wide(table) => table.find(state).is_some(),
            Self::Narrow(set, _) => set.contains(state),
            Self::Bitmap(marks) => marks.contains(state[0]),
        }
    }

    /// Makes [`contains`](Self::contains), a little later, quicker.
    #[inline]
    pub fn prefetch(&self, state: &[Word]) {
        match self {
            Self::Wide(table) => table.prefetch(state),
            Self::Narrow(set, _) => set.prefetch(state),
            Self::Bitmap(_) => {}
        }
    }

    /// Moves to the leaner form, if that has come to pay.
    pub fn compact(&mut self, watch: &Watch) -> Result<(), Limit> {
        self.compact_for(self.len(), watch)
    }

    /// The same, for a set that is expected to grow to this many states.
    pub fn compact_for(&mut self, expected: usize, watch: &Watch) -> Result<(), Limit> {
        const BITS_IN_SET: usize = 160;
        let Self::Narrow(set, known) = self else { return Ok(()) };
        if let Some(perfect_hash) = known.clone().or_else(|| PerfectHash::of_words_up_to(set.ceiling()?).map(Arc::new))
            && expected >= perfect_hash.size / BITS_IN_SET
            && watch.reserve(perfect_hash.size / 8 + size_of_val(&set.log[..])).is_ok()
        {
            let guess = known.is_none().then(|| watch.clone());
            *self = Self::Bitmap(RankBitmap { guess, ..RankBitmap::new(perfect_hash, &set.log, watch)? });
        }
        Ok(())
    }

    /// Makes room for this many states in all.
    pub fn expect(&mut self, states: usize) -> Result<(), Limit> {
        let more = states.saturating_sub(self.len());
        match self {
            Self::Wide(table) => table.reserve(more),
            Self::Narrow(set, _) => set.reserve(more),
            Self::Bitmap(_) => Ok(()),
        }
    }

    /// Appends the states that are new.
    pub fn add(&mut self, moves: &mut Successors) -> Result<(), Limit> {
        self.prepare(moves)?;
        self.add_prepared(moves, drop)
    }

    /// Puts each successor's hash or rank in the place of its measure.
    pub fn prepare(&mut self, moves: &mut Successors) -> Result<(), Limit> {
        if let Self::Bitmap(marks @ RankBitmap { guess: Some(watch), .. }) = &*self
            && records(moves).iter().fold(0, |bits, &[.., state]| bits | state) >= marks.perfect_hash.size as Word
        {
            *self = Self::Narrow(marks.to_set(watch)?, None);
        }
        match self {
            Self::Wide(_) => {}
            Self::Narrow(..) => InlineStateSet::prepare(moves),
            Self::Bitmap(marks) => marks.perfect_hash.rank_all(records(moves)),
        }
        Ok(())
    }

    /// Appends the states that are new, and notes the word that each has in the place of its cost.
    pub fn add_prepared(&mut self, moves: &mut Successors, note: impl FnMut(Word)) -> Result<(), Limit> {
        match self {
            Self::Wide(table) => intern_all(table, moves, note)?,
            Self::Narrow(set, _) => set.add(moves, note)?,
            Self::Bitmap(marks) => marks.add(records(moves), note),
        }
        Ok(())
    }
}

/// A look-up waits for memory twice, so it passes through three stages while others are in the other two.
fn intern_all(table: &mut StateRegistry, moves: &Successors, mut note: impl FnMut(Word)) -> Result<(), Limit> {
    const LAG: usize = 12;
    let states = moves.iter_of(moves.width()).map(|successor| successor.state);
    let mut far = states.take(if table.is_large() { usize::MAX } else { 0 });
    let mut near = far.clone().skip(LAG);
    far.by_ref().take(2 * LAG).for_each(|state| table.prefetch(state));
    for Successor { cost, state, .. } in moves.iter() {
        far.next().inspect(|later| table.prefetch(later));
        near.next().map(|later| table.prefetch_match(later));
        if table.intern(state)?.is_new {
            note(cost.to_bits());
        }
    }
    Ok(())
}

/// A successor of one word. A blind search has no use for its measure, so its rank goes there.
type Record = [Word; Successors::HEADER + 1];

fn records(moves: &mut Successors) -> &mut [Record] {
    moves.words.as_chunks_mut().0
}

impl RankBitmap {
    fn new(perfect_hash: Arc<PerfectHash>, states: &[Word], watch: &Watch) -> Result<Self, Limit> {
        let bits = ZeroedArray::zeroed(perfect_hash.size.div_ceil(64), watch)?;
        let bytes = perfect_hash.bits.div_ceil(8).max(1);
        let mut marks = Self { perfect_hash, bits, log: Vec::new(), bytes, len: 0, guess: None };
        for states in states.chunks(1 << 10) {
            let mut records: Vec<_> = states.iter().map(|&state| [0, 0, state]).collect();
            marks.perfect_hash.rank_all(&mut records);
            marks.add(&records, drop);
        }
        Ok(marks)
    }

    #[cold]
    fn to_set(&self, watch: &Watch) -> Result<InlineStateSet, Limit> {
        let mut set = InlineStateSet::new(1, watch);
        let mut moves = Successors::new(1);
        for first in (0..self.len).step_by(1 << 10) {
            moves.clear();
            (first..self.len).take(1 << 10).for_each(|position| moves.push(0.0, &[self.get(position)]));
            InlineStateSet::prepare(&mut moves);
            set.add(&mut moves, drop)?;
        }
        Ok(set)
    }

    fn contains(&self, state: Word) -> bool {
        let rank = self.perfect_hash.rank(state);
        self.bits.get(rank / 64).is_some_and(|word| word >> (rank % 64) & 1 == 1)
    }

    fn get(&self, position: usize) -> Word {
        let bytes = self.log[position * self.bytes..].first_chunk().copied().expect("the log ends in padding");
        Word::from_le_bytes(bytes) & Word::MAX >> (64 - 8 * self.bytes)
    }

    fn add(&mut self, records: &[Record], mut note: impl FnMut(Word)) {
        let bytes = self.bytes;
        let mut len = self.len;
        // The log ends in padding, so that every state can be written and read as a whole word.
        self.log.resize(self.log.len().max((len + records.len()) * bytes + size_of::<Word>()), 0);
        let log = &mut self.log[..];
        mark_ranks(&mut self.bits, records, |&[first, _, state]| {
            log[len * bytes..][..size_of::<Word>()].copy_from_slice(&state.to_le_bytes());
            len += 1;
            note(first);
        });
        self.len = len;
    }
}

/// Sets the bit of each record's rank, and gives `take` those whose bits were clear. Which they are cannot be foreseen, so
/// this does not branch on it.
#[inline(always)]
pub fn mark_ranks(bits: &mut [u64], records: &[Record], mut take: impl FnMut(&Record)) {
    const CACHED: usize = 1 << 16;
    for records in records.chunks(1 << 10) {
        if bits.len() > CACHED {
            records.iter().for_each(|&[_, rank, _]| prefetch(bits, rank as usize / 64));
        }
        for records in records.chunks(64) {
            let mut fresh = 0;
            for (index, &[_, rank, _]) in records.iter().enumerate() {
                let word = &mut bits[rank as usize / 64];
                fresh |= (!*word >> (rank % 64) & 1) << index;
                *word |= 1 << (rank % 64);
            }
            packed::set_bits(fresh).for_each(|index| take(&records[index as usize]));
        }
    }
}
