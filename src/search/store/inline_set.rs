//! A set of states of one or two words, which lie in the slots themselves: a look-up waits for memory only once.

use super::packed;
use super::zeroed_array::{ZeroedArray, prefetch};
use crate::limits::{Limit, Watch};
use crate::search::{Successors, Word};

pub struct InlineStateSet {
    /// The states in the order in which they came.
    pub log: Vec<Word>,
    pub width: usize,
    /// A state lies in its [home] line or, if that was full, in the next.
    lines: ZeroedArray<CacheLine>,
    /// How many words the lines are good for.
    room: usize,
    /// Zeros mark a free slot, so the state of zeros is noted here.
    has_zero: bool,
    /// The bits that are set in any of the first so many words of the log.
    used_bits: (Word, usize),
    watch: Watch,
}

/// Slots, which are filled from the first.
type CacheLine = [Word; LINE_WORDS];
const LINE_WORDS: usize = 8;

impl InlineStateSet {
    pub const WIDEST: usize = 2;

    pub fn new(width: usize, watch: &Watch) -> Self {
        let lines = ZeroedArray::small(2);
        Self { log: Vec::new(), width, lines, room: 0, has_zero: false, used_bits: (0, 0), watch: watch.clone() }
    }

    /// Puts each successor's hash in the place of its measure, where [`add`](Self::add) expects it.
    pub fn prepare(moves: &mut Successors) {
        match moves.width() {
            1 => moves.words.as_chunks_mut().0.iter_mut().for_each(|[_, hash, a]| *hash = packed::hash(&[*a])),
            _ => moves.words.as_chunks_mut().0.iter_mut().for_each(|[_, hash, a, b]| *hash = packed::hash(&[*a, *b])),
        }
    }

    /// Appends the new states to the log, and notes the first word of their records. It leaves the successors in disorder.
    pub fn add(&mut self, moves: &mut Successors, note: impl FnMut(Word)) -> Result<(), Limit> {
        self.reserve(moves.len())?;
        match self.width {
            1 => self.add_all::<1, 3>(moves.words.as_chunks_mut().0, note),
            _ => self.add_all::<2, 4>(moves.words.as_chunks_mut().0, note),
        }
        Ok(())
    }

    /// No state so far is a greater number. None if states have several words, or are too few to tell anything.
    pub fn ceiling(&mut self) -> Option<Word> {
        const FEW: usize = 1 << 12;
        if self.width > 1 || self.log.len() < FEW {
            return None;
        }
        let (bits, read) = self.used_bits;
        self.used_bits = (self.log[read..].iter().fold(bits, |bits, word| bits | word), self.log.len());
        Some(self.used_bits.0)
    }

    /// Makes room for this many more states.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> Result<(), Limit> {
        while self.log.len() + count * self.width > self.room {
            if self.width == 1 { self.grow::<1>() } else { self.grow::<2>() }?;
        }
        Ok(())
    }

    #[inline]
    pub fn prefetch(&self, state: &[Word]) {
        prefetch(&self.lines, home(&self.lines, packed::hash(state)));
    }

    #[inline]
    pub fn contains(&self, state: &[Word]) -> bool {
        match *state {
            [a] => self.contains_words([a]),
            [a, b] => self.contains_words([a, b]),
            _ => unreachable!("a state has at most two words"),
        }
    }

    #[inline(always)]
    fn contains_words<const WIDTH: usize>(&self, state: [Word; WIDTH]) -> bool {
        if is_zero(&state) {
            return self.has_zero;
        }
        let mut at = home(&self.lines, packed::hash(&state));
        while !holds(&self.lines[at], state) {
            if !is_full::<WIDTH>(&self.lines[at]) {
                return false;
            }
            at = next(&self.lines, at);
        }
        true
    }

    fn add_all<const WIDTH: usize, const N: usize>(&mut self, records: &mut [[Word; N]], mut note: impl FnMut(Word)) {
        let doubtful = self.filter_known::<WIDTH, N>(records);
        let lines = &mut *self.lines;
        for record in &records[..doubtful] {
            let state = state_in::<WIDTH, N>(record);
            let is_new = match is_zero(&state) {
                true => !std::mem::replace(&mut self.has_zero, true),
                false => insert(lines, home(lines, record[1]), state),
            };
            if is_new {
                self.log.extend(state);
                note(record[0]);
            }
        }
    }

    /// Moves to the front the records whose states are not in their first line, and counts them. This is where memory
    /// is waited for, so it has no branch that could be mispredicted.
    fn filter_known<const WIDTH: usize, const N: usize>(&self, records: &mut [[Word; N]]) -> usize {
        const AHEAD: usize = 64;
        let lines = &*self.lines;
        let mut kept = 0;
        let home = |record: &[Word; N]| home(lines, record[1]);
        records.iter().take(AHEAD).for_each(|record| prefetch(lines, home(record)));
        for index in 0..records.len() {
            records.get(index + AHEAD).inspect(|later| prefetch(lines, home(later)));
            let record = records[index];
            let at = home(&records[index]);
            let state = state_in::<WIDTH, N>(&record);
            let is_doubtful = !holds(&lines[at], state) | is_zero(&state);
            prefetch(lines, at + usize::from(is_doubtful & is_full::<WIDTH>(&lines[at])));
            records[kept] = record;
            kept += usize::from(is_doubtful);
        }
        kept
    }

    #[cold]
    fn grow<const WIDTH: usize>(&mut self) -> Result<(), Limit> {
        let doubled = 2 * size_of_val(&*self.lines);
        // Reading the limits takes longer than growing a small table.
        match (doubled > 1 << 20).then(|| self.watch.spare_memory()).flatten() {
            Some(spare) if spare < doubled + doubled / 4 => self.grow_to_limit::<WIDTH>(spare),
            _ => self.double::<WIDTH>(),
        }
    }

    /// Both tables are in the order of the hashes, so this reads and writes memory in sequence.
    fn double<const WIDTH: usize>(&mut self) -> Result<(), Limit> {
        let mut larger = ZeroedArray::zeroed(2 * self.lines.len(), &self.watch)?;
        for line in self.lines.iter() {
            self.watch.poll()?;
            let states = line.as_chunks::<WIDTH>().0.iter().take_while(|state| !is_zero(state));
            states.for_each(|&state| add_new(&mut larger, state));
        }
        self.lines = larger;
        self.room = LINE_WORDS * self.lines.len() / 4 * 3;
        Ok(())
    }

    /// Takes the size at which the lines and the log will together fill the memory.
    fn grow_to_limit<const WIDTH: usize>(&mut self, spare: usize) -> Result<(), Limit> {
        const FULL_WORDS: usize = LINE_WORDS - 1;
        let words = spare / size_of::<Word>() + self.log.len() + LINE_WORDS * self.lines.len();
        let count = words / (LINE_WORDS + FULL_WORDS);
        if count * FULL_WORDS <= self.room + self.room / 32 {
            return Err(Limit::Memory);
        }
        if count > self.lines.len() {
            // Fresh lines take no memory until they are written, and by then the old ones have been freed.
            self.lines = ZeroedArray::zeroed(count, &Watch::unlimited())?;
            self.fill_from_log::<WIDTH>()?;
        }
        self.room = count * FULL_WORDS;
        Ok(())
    }

    /// A search may go on after memory has run out, and still needs the whole set. So only another limit ends this.
    fn fill_from_log<const WIDTH: usize>(&mut self) -> Result<(), Limit> {
        for states in self.log.as_chunks::<WIDTH>().0.chunks(64) {
            self.watch.poll().or_else(|limit| if limit == Limit::Memory { Ok(()) } else { Err(limit) })?;
            states.iter().for_each(|state| prefetch(&self.lines, home(&self.lines, packed::hash(state))));
            states.iter().filter(|state| !is_zero(state)).for_each(|&state| add_new(&mut self.lines, state));
        }
        Ok(())
    }
}

/// The lines are in the order of the hashes, however many they are.
#[inline(always)]
fn home(lines: &[CacheLine], hash: u64) -> usize {
    ((u128::from(hash) * lines.len() as u128) >> u64::BITS) as usize
}

#[inline(always)]
fn next(lines: &[CacheLine], at: usize) -> usize {
    if at + 1 == lines.len() { 0 } else { at + 1 }
}

#[inline(always)]
fn add_new<const WIDTH: usize>(lines: &mut [CacheLine], state: [Word; WIDTH]) {
    let mut at = home(lines, packed::hash(&state));
    while !append(&mut lines[at], state) {
        at = next(lines, at);
    }
}

#[inline(always)]
fn state_in<const WIDTH: usize, const N: usize>(record: &[Word; N]) -> [Word; WIDTH] {
    std::array::from_fn(|word| record[Successors::HEADER + word])
}

/// Where in a line a state lies cannot be foreseen, so all the slots are compared.
#[inline(always)]
fn holds<const WIDTH: usize>(line: &CacheLine, state: [Word; WIDTH]) -> bool {
    let is_same = |slot: &[Word; WIDTH]| (0..WIDTH).fold(true, |same, word| same & (slot[word] == state[word]));
    line.as_chunks().0.iter().fold(false, |found, slot| found | is_same(slot))
}

#[inline(always)]
fn is_full<const WIDTH: usize>(line: &CacheLine) -> bool {
    !is_zero(&line.as_chunks::<WIDTH>().0[LINE_WORDS / WIDTH - 1])
}

/// Says whether the state was new.
#[inline(always)]
fn insert<const WIDTH: usize>(lines: &mut [CacheLine], mut at: usize, state: [Word; WIDTH]) -> bool {
    while !holds(&lines[at], state) {
        if append(&mut lines[at], state) {
            return true;
        }
        at = next(lines, at);
    }
    false
}

/// Says whether there was room. The others move up, so no address depends on how full the line is.
#[inline(always)]
fn append<const WIDTH: usize>(line: &mut CacheLine, state: [Word; WIDTH]) -> bool {
    let has_room = !is_full::<WIDTH>(line);
    if has_room {
        *line = std::array::from_fn(|word| if word < WIDTH { state[word] } else { line[word - WIDTH] });
    }
    has_room
}

#[inline(always)]
fn is_zero<const WIDTH: usize>(state: &[Word; WIDTH]) -> bool {
    state.iter().fold(0, |bits, word| bits | word) == 0
}
