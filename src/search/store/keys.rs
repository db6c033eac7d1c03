//! A set of states of one or two words, which lie in the slots themselves: a look-up waits for memory only once.

use super::pages::{Pages, prefetch};
use super::words;
use crate::limits::{Limit, Watch};
use crate::search::{Successors, Word};

pub struct KeySet {
    /// The states in the order in which they came.
    pub log: Vec<Word>,
    pub width: usize,
    /// A state lies in the line that the top bits of its hash name or, if that was full, in the next.
    lines: Pages<CacheLine>,
    shift: u32,
    /// Zeros mark a free slot, so the state of zeros is noted here.
    has_zero: bool,
    watch: Watch,
}

/// Slots, which are filled from the first.
type CacheLine = [Word; LINE_WORDS];
const LINE_WORDS: usize = 8;

impl KeySet {
    pub const WIDEST: usize = 2;

    pub fn new(width: usize, watch: &Watch) -> Self {
        let lines = Pages::Small(vec![[0; LINE_WORDS]; 2]);
        Self { log: Vec::new(), width, lines, shift: u64::BITS - 1, has_zero: false, watch: watch.clone() }
    }

    /// Puts each successor's hash in the place of its measure, where [`add`](Self::add) expects it.
    pub fn prepare(moves: &mut Successors) {
        match moves.width() {
            1 => moves.words.as_chunks_mut().0.iter_mut().for_each(|[_, hash, a]| *hash = words::hash(&[*a])),
            _ => moves.words.as_chunks_mut().0.iter_mut().for_each(|[_, hash, a, b]| *hash = words::hash(&[*a, *b])),
        }
    }

    pub fn add(&mut self, moves: &Successors) -> Result<(), Limit> {
        if self.width == 1 { self.add_all::<1>(&moves.words) } else { self.add_all::<2>(&moves.words) }
    }

    fn add_all<const WIDTH: usize>(&mut self, moves: &[Word]) -> Result<(), Limit> {
        const AHEAD: usize = 24;
        let records = moves.chunks_exact(Successors::HEADER + WIDTH);
        while 4 * (self.log.len() + records.len() * WIDTH) > 3 * LINE_WORDS * self.lines.len() {
            self.grow::<WIDTH>()?;
        }
        let (lines, shift) = (&mut *self.lines, self.shift);
        let mut ahead = records.clone().map(|record| (record[1] >> shift) as usize);
        ahead.by_ref().take(AHEAD).for_each(|home| prefetch(&lines[home]));
        for record in records {
            if let Some(home) = ahead.next() {
                prefetch(&lines[home]);
            }
            let state: [Word; WIDTH] = std::array::from_fn(|word| record[Successors::HEADER + word]);
            let is_new = match is_zero(&state) {
                true => !std::mem::replace(&mut self.has_zero, true),
                false => insert(lines, (record[1] >> shift) as usize, state),
            };
            if is_new {
                self.log.extend(state);
            }
        }
        Ok(())
    }

    /// Both tables are in the order of the hashes, so this reads and writes memory in sequence.
    #[cold]
    fn grow<const WIDTH: usize>(&mut self) -> Result<(), Limit> {
        let (mut larger, shift) = (Pages::zeroed(2 * self.lines.len(), &self.watch)?, self.shift - 1);
        let lines = &mut *larger;
        for line in self.lines.iter() {
            self.watch.poll()?;
            for &state in line.as_chunks::<WIDTH>().0.iter().take_while(|state| !is_zero(state)) {
                let mut at = (words::hash(&state) >> shift) as usize;
                while !append(&mut lines[at], state) {
                    at = (at + 1) & (lines.len() - 1);
                }
            }
        }
        (self.lines, self.shift) = (larger, shift);
        Ok(())
    }
}

/// Says whether the state was new. Where in a line it lies cannot be foreseen, so all the slots are compared.
#[inline(always)]
fn insert<const WIDTH: usize>(lines: &mut [CacheLine], mut at: usize, state: [Word; WIDTH]) -> bool {
    let difference = |slot: &[Word; WIDTH]| (0..WIDTH).fold(0, |bits, word| bits | (slot[word] ^ state[word]));
    while lines[at].as_chunks().0.iter().map(difference).fold(Word::MAX, Word::min) != 0 {
        if append(&mut lines[at], state) {
            return true;
        }
        at = (at + 1) & (lines.len() - 1);
    }
    false
}

/// Says whether there was room. The others move up, so no address depends on how full the line is.
#[inline(always)]
fn append<const WIDTH: usize>(line: &mut CacheLine, state: [Word; WIDTH]) -> bool {
    let has_room = line[LINE_WORDS - WIDTH..].iter().all(|&word| word == 0);
    if has_room {
        *line = std::array::from_fn(|word| if word < WIDTH { state[word] } else { line[word - WIDTH] });
    }
    has_room
}

#[inline(always)]
fn is_zero<const WIDTH: usize>(state: &[Word; WIDTH]) -> bool {
    state.iter().fold(0, |bits, word| bits | word) == 0
}
