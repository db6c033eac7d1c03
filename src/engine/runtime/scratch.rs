//! Scratch memory is an arena: it is taken by moving a mark up, and given back by moving the mark down.

use super::Block;
use crate::kernel::Word;
use crate::limits::{Limit, Watch};

#[derive(Default)]
#[repr(C)]
pub struct Scratch {
    /// The chunk in use, in the high half, and the words taken from it. Compiled code saves and restores it.
    pub top: Word,
    /// Only their capacity is used, so that pages which are never written cost nothing.
    chunks: Vec<Vec<Word>>,
}

impl Scratch {
    /// Allocates a block whose items are still to be written.
    #[inline]
    pub(super) fn allocate(&mut self, len: usize, spare: usize, watch: &Watch) -> Result<Block, Limit> {
        assert!(len.max(spare) < 1 << 30, "a block is too long for its header");
        let words = 1 + len + spare;
        let mut chunk = (self.top >> 32) as usize;
        let mut taken = self.top as u32 as usize;
        if self.chunks.get(chunk).is_none_or(|memory| taken + words > memory.capacity()) {
            (chunk, taken) = (chunk + usize::from(taken > 0), 0);
            self.provide(chunk, words, watch)?;
        }
        self.top = (chunk as Word) << 32 | (taken + words) as Word;
        let block = Block(self.chunks[chunk].as_mut_ptr().wrapping_add(taken) as Word);
        // SAFETY: the chunk has room for the header and the items, and they lie above all that is in use.
        unsafe { block.resize(len, spare) };
        Ok(block)
    }

    /// Returns how many words lie below the mark.
    pub fn taken(&self) -> usize {
        self.chunks.iter().take((self.top >> 32) as usize).map(Vec::capacity).sum::<usize>() + self.top as u32 as usize
    }

    pub fn words(&self) -> usize {
        self.chunks.iter().map(Vec::capacity).sum()
    }

    /// Makes sure that a chunk above the mark has room.
    #[cold]
    fn provide(&mut self, chunk: usize, words: usize, watch: &Watch) -> Result<(), Limit> {
        if self.chunks.get(chunk).is_some_and(|memory| memory.capacity() >= words) {
            return Ok(());
        }
        let words = words.max(1 << (9 + chunk).min(20));
        watch.reserve(words * 8)?;
        self.chunks.truncate(chunk);
        let mut memory = Vec::new();
        memory.try_reserve_exact(words).map_err(|_| Limit::Memory)?;
        self.chunks.push(memory);
        Ok(())
    }
}
