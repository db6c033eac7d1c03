//! Blocks that outlive a move: constants, and the unbounded parts of states, each stored once.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Block, Context, Scratch, Stop, deeper, poke};
use crate::kernel::{Width, Word};
use crate::layout::Shape;
use crate::limits::{Limit, Watch};

#[derive(Default)]
pub struct Heap(Mutex<Contents>);

#[derive(Default)]
pub struct Contents {
    memory: Scratch,
    /// Each with its hash, so that growing the table does not visit the blocks.
    interned: HashTable<(u64, Block)>,
}

impl Heap {
    pub fn words(&self) -> usize {
        self.lock().memory.words()
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contents {
    /// The one block with these items, which must be numbers or interned.
    pub fn intern(&mut self, items: &[Word], watch: &Watch) -> Result<Block, Limit> {
        let hash = FixedState::default().hash_one(items);
        if let Some(&(_, block)) = self.interned.find(hash, |&(theirs, block)| theirs == hash && block.items() == items)
        {
            return Ok(block);
        }
        if self.interned.len() == self.interned.capacity() {
            watch.reserve(2 * self.interned.allocation_size())?;
            self.interned.try_reserve(1, |&(hash, _)| hash).map_err(|_| Limit::Memory)?;
        }
        let block = self.keep(items, watch)?;
        poke(block.0, Width::Eight, block.header() | Block::INTERNED);
        self.interned.insert_unique(hash, (hash, block), |&(hash, _)| hash);
        Ok(block)
    }

    /// A lasting block that is not looked for first.
    pub fn keep(&mut self, items: &[Word], watch: &Watch) -> Result<Block, Limit> {
        let block = self.memory.allocate(items.len(), 0, watch)?;
        block.items_mut().copy_from_slice(items);
        Ok(block)
    }
}

impl Context {
    /// The lasting form of a boxed value. Two such are equal exactly when their words are.
    pub fn intern(&self, value: Word, shape: &Shape) -> Result<Word, Stop> {
        if shape.is_number() || Block(value).is_interned() {
            return Ok(value);
        }
        Ok(self.intern_block(Block(value), shape, &mut self.heap.lock())?.0)
    }

    fn intern_block(&self, block: Block, shape: &Shape, heap: &mut Contents) -> Result<Block, Limit> {
        if shape.collection().is_some_and(|collection| collection.item.is_number()) {
            return heap.intern(block.items(), &self.watch);
        }
        self.watch.poll()?;
        let mut items = smallvec::SmallVec::<[Word; 8]>::from_slice(block.items());
        for (position, item) in items.iter_mut().enumerate() {
            let shape = block.item_shape(shape, position, &self.types);
            if !shape.is_number() && !Block(*item).is_interned() {
                *item = deeper(|| self.intern_block(Block(*item), shape, heap))?.0;
            }
        }
        heap.intern(&items, &self.watch)
    }

    /// A lasting block of these items.
    pub fn keep(&self, items: &[Word]) -> Result<Block, Stop> {
        Ok(self.heap.lock().keep(items, &self.watch)?)
    }
}
