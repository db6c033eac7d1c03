//! Flat buffers that problems append moves to, so that a successor allocates nothing.

use super::{Cost, Word};

/// A stack of moves, each a cost, a measure and a state.
#[derive(Clone, Debug)]
pub struct Successors {
    /// Compiled code appends here directly.
    pub(crate) words: Vec<Word>,
    stride: usize,
}

/// A state that one move leads to.
#[derive(Clone, Copy, Debug)]
pub struct Successor<'a> {
    pub cost: Cost,
    /// The successor's estimate, where one was asked for.
    pub measure: Cost,
    pub state: &'a [Word],
}

impl Successors {
    /// The words before each state: the bits of the cost, then those of the measure.
    pub(crate) const HEADER: usize = 2;

    /// An empty list, for states of `width` words.
    pub fn new(width: usize) -> Self {
        Self { words: Vec::new(), stride: Self::HEADER + width }
    }

    /// Appends a successor, with no estimate.
    #[inline]
    pub fn push(&mut self, cost: Cost, state: &[Word]) {
        self.words.extend([cost.to_bits(), 0]);
        self.words.extend_from_slice(state);
    }

    /// The words in a state.
    pub fn width(&self) -> usize {
        self.stride - Self::HEADER
    }

    /// The number of successors.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    /// Whether there are no successors.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The successor at a position. It panics if there is none.
    #[inline]
    pub fn get(&self, index: usize) -> Successor<'_> {
        Successor::read(&self.words[index * self.stride..][..self.stride])
    }

    /// The successors, in the order of their moves.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Successor<'_>> + ExactSizeIterator {
        self.words.chunks_exact(self.stride).map(Successor::read)
    }

    /// As [`get`](Self::get), but with no multiplication or loop where the compiler knows the width.
    #[inline(always)]
    pub(crate) fn get_of(&self, index: usize, width: usize) -> Successor<'_> {
        Successor::read(&self.words[index * (Self::HEADER + width)..][..Self::HEADER + width])
    }

    /// As [`iter`](Self::iter), but with no division where the compiler knows the width.
    #[inline(always)]
    pub(crate) fn iter_of(&self, width: usize) -> impl ExactSizeIterator<Item = Successor<'_>> + Clone {
        self.words.chunks_exact(Self::HEADER + width).map(Successor::read)
    }

    /// Keeps the first `len` successors.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.words.truncate(len * self.stride);
    }

    /// Removes every successor, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Overwrites one successor with another.
    pub(crate) fn copy(&mut self, from: usize, to: usize) {
        self.words.copy_within(from * self.stride..(from + 1) * self.stride, to * self.stride);
    }

    pub(crate) fn state_mut(&mut self, index: usize) -> &mut [Word] {
        &mut self.words[index * self.stride..][Self::HEADER..self.stride]
    }

    pub(crate) fn states_mut(&mut self) -> impl Iterator<Item = &mut [Word]> {
        self.words.chunks_exact_mut(self.stride).map(|record| &mut record[Self::HEADER..])
    }

    /// Gives the successor at a position its estimate.
    #[inline]
    pub fn set_measure(&mut self, index: usize, measure: Cost) {
        self.words[index * self.stride + 1] = measure.to_bits();
    }
}

impl<'a> Successor<'a> {
    #[inline]
    pub(crate) fn read(record: &'a [Word]) -> Self {
        Self {
            cost: Cost::from_bits(record[0]),
            measure: Cost::from_bits(record[1]),
            state: &record[Successors::HEADER..],
        }
    }
}

/// A list of rule applications, each the bits of a cost, a number of parts, and that many states.
#[derive(Clone, Debug)]
pub struct Reductions {
    /// Compiled code appends here directly.
    pub(crate) words: Vec<Word>,
    width: usize,
}

/// One way to reduce a state to parts.
#[derive(Clone, Copy, Debug)]
pub struct Reduction<'a> {
    pub cost: Cost,
    /// The states, one after another.
    pub parts: &'a [Word],
    width: usize,
}

impl Reductions {
    /// An empty list, for states of `width` words.
    pub fn new(width: usize) -> Self {
        Self { words: Vec::new(), width }
    }

    /// Appends a reduction. `parts` holds its states one after another.
    pub fn push(&mut self, cost: Cost, parts: &[Word]) {
        self.words.extend([cost.to_bits(), (parts.len() / self.width) as Word]);
        self.words.extend_from_slice(parts);
    }

    /// Removes every reduction, and keeps the memory.
    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// The reductions, in the order in which they were appended.
    pub fn iter(&self) -> impl Iterator<Item = Reduction<'_>> {
        let mut rest = self.words.as_slice();
        std::iter::from_fn(move || {
            let (&[cost, count], after) = rest.split_first_chunk()?;
            let parts;
            (parts, rest) = after.split_at(count as usize * self.width);
            Some(Reduction { cost: Cost::from_bits(cost), parts, width: self.width })
        })
    }
}

impl<'a> Reduction<'a> {
    /// The parts, one state at a time.
    pub fn states(&self) -> std::slice::ChunksExact<'a, Word> {
        self.parts.chunks_exact(self.width)
    }
}
