//! Writes an interned value as words that hold no address, so that another process can intern the same value.
//!
//! A block is its length and then its items, with the blocks among them written in place. One that holds blocks and has
//! been written before is its number among such blocks, so sharing cannot make the words many more than the memory.

use foldhash::HashMap;

use super::{Block, Context, peek};
use crate::kernel::{Width, Word};
use crate::layout::{Shape, Types};
use crate::limits::{Limit, deeper};

/// Marks the number of an earlier block.
const EARLIER: Word = 1 << 63;

impl Context {
    /// Appends the content of a value. Equal values have equal contents, in every process.
    ///
    /// # Safety
    /// The handle must be that of a [live](super) value of the shape.
    pub unsafe fn export(&self, handle: Word, shape: &Shape, out: &mut Vec<Word>) {
        let chunk = peek(self.heap.chunks() + 8 * (handle >> 32), Width::Eight);
        let block = Block(chunk + 8 * Word::from(handle as u32));
        Export { types: &self.types, out, written: None }.block(block, shape);
    }

    /// Interns the value whose content the words begin with, takes that from them, and returns its handle.
    ///
    /// # Safety
    /// The content must have been exported for the same shape.
    pub unsafe fn import(&self, words: &mut &[Word], shape: &Shape) -> Result<Word, Limit> {
        let block = Import { context: self, words, read: Vec::new() }.block(shape)?;
        Ok(peek(block.0 - 8, Width::Eight))
    }
}

struct Export<'a> {
    types: &'a Types,
    out: &'a mut Vec<Word>,
    /// The shape counts too, since values of different shapes may by chance share a block in one process only.
    written: Option<HashMap<(Word, *const Shape), Word>>,
}

impl Export<'_> {
    unsafe fn block(&mut self, block: Block, shape: &Shape) {
        let key = (block.0, std::ptr::from_ref(shape));
        if let Some(number) = self.written.as_ref().and_then(|written| written.get(&key)) {
            return self.out.push(EARLIER | number);
        }
        self.out.push(block.len() as Word);
        let mut holds_blocks = false;
        for (position, &item) in block.items().iter().enumerate() {
            match Block::shape_at(block.items(), shape, position, self.types) {
                inner if inner.is_number() => self.out.push(item),
                inner => {
                    deeper(|| self.block(Block(item), inner));
                    holds_blocks = true;
                }
            }
        }
        if holds_blocks {
            let written = self.written.get_or_insert_default();
            written.insert(key, written.len() as Word);
        }
    }
}

struct Import<'a, 'w> {
    context: &'a Context,
    words: &'a mut &'w [Word],
    read: Vec<Block>,
}

impl Import<'_, '_> {
    unsafe fn block(&mut self, shape: &Shape) -> Result<Block, Limit> {
        let head = self.word();
        if head & EARLIER != 0 {
            return Ok(self.read[(head & !EARLIER) as usize]);
        }
        let mut items = smallvec::SmallVec::<[Word; 32]>::new();
        let mut holds_blocks = false;
        for position in 0..head as usize {
            let inner = Block::shape_at(&items, shape, position, &self.context.types);
            holds_blocks |= !inner.is_number();
            items.push(if inner.is_number() { self.word() } else { deeper(|| self.block(inner))?.0 });
        }
        let block = self.context.lock_heap().intern(&items, &self.context.watch)?;
        self.read.extend(holds_blocks.then_some(block));
        Ok(block)
    }

    fn word(&mut self) -> Word {
        *self.words.split_off_first().expect("the content is whole")
    }
}
