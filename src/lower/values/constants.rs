//! Handles the values that are known at compile time.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Access, FlatCopy, Stored, Val};
use crate::engine::Executor;
use crate::engine::runtime::{Block, Context, Field, flatten, least_shape, peek, rank_of};
use crate::ir::{ConstantId, Type};
use crate::kernel::{Address, BinaryOp, Interval, Reg, Width, Word};
use crate::layout::{Collection, Order, Shape};
use crate::lower::{Flow, Lowerer};
use crate::optimise::{Memory, Mode};
use crate::value::Value;

/// What has been worked out about constant blocks, by their address and the shape that they are read with.
#[derive(Default)]
pub struct KnownConstants {
    shapes: HashMap<(Word, Shape), Shape>,
    flat_copies: HashMap<(Word, Shape), Word>,
    bitsets: HashMap<(Word, Shape), Vec<Word>>,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn constant(&mut self, id: ConstantId) -> Flow<Val> {
        let word = if self.dataflow.varies(id) {
            let constants = self.code.load(self.field(Field::Constants), Memory::Fixed);
            self.code.load(Address::word(constants, id.0), Memory::Fixed)
        } else {
            self.word(self.types.constant(id))
        };
        self.unbox(word, &self.types.shape(&self.program[id].ty).boxed(), Access::Frozen)
    }

    pub(in crate::lower) fn literal(&mut self, value: &Value, ty: &Type) -> Flow<Val> {
        let mut context = self.compile_time();
        let shape = self.unchecked_shape(ty);
        // SAFETY: the word has just been made as a value of the type.
        let word = context.encode(value, ty).and_then(|word| unsafe { context.intern(word, &shape) });
        let word = self.precomputed(word)?;
        let word = self.word(word);
        self.unbox(word, &shape, Access::Frozen)
    }

    pub(super) fn constant_block(&mut self, items: &[i64], shape: &Shape) -> Flow<Reg> {
        let mut context = self.compile_time();
        let block = context.block_of(bytemuck::cast_slice(items));
        // SAFETY: each item is a number or the address of a constant, as the shape says.
        let block = block.and_then(|block| unsafe { context.intern(block.0, shape) });
        self.precomputed(block).map(|block| self.word(block))
    }

    pub(in crate::lower) fn compile_time(&self) -> Context {
        self.compiler.context(self.watch, Executor::Interpreter)
    }

    /// Returns the address of a lasting copy of some words.
    pub(in crate::lower) fn constant_words(&mut self, words: Vec<Word>) -> Reg {
        let address = words.as_ptr() as Word;
        self.address_of(Arc::new(words));
        self.word(address)
    }

    /// Returns a table whose entries are the integers less `origin`.
    pub(in crate::lower) fn constant_table(&mut self, entries: &[i64], origin: i64, width: Width) -> Reg {
        let per_word = 8 / width as usize;
        let pack = |entries: &[i64]| {
            let shifted = |(position, entry): (usize, &i64)| {
                (entry.wrapping_sub(origin) as Word) << (position as u32 * width.bits())
            };
            entries.iter().enumerate().map(shifted).sum()
        };
        self.constant_words(entries.chunks(per_word).map(pack).collect())
    }

    /// Returns the entry of a table, which is not empty, at a position that is known to be in it.
    pub(in crate::lower) fn read_constant(&mut self, entries: &[i64], position: Reg) -> Reg {
        let range = Interval::spanning(entries.iter().copied());
        if let Some(position) = self.code.known(position) {
            return self.code.int(entries.get(position as usize).copied().unwrap_or(range.low));
        }
        let (origin, width) = narrowest(range);
        let table = self.constant_table(entries, origin, width);
        let at = self.element(table, position, width);
        let entry = self.load(at, Access::Frozen);
        let value = self.code.with(BinaryOp::Add, entry, origin);
        self.code.narrow(value, range)
    }

    /// Loads from memory, at compile time if the address is a constant: only constants have such an address.
    pub(in crate::lower) fn load(&mut self, at: Address, access: Access) -> Reg {
        match self.code.known(at.base) {
            // SAFETY: a constant lasts as long as the compiler, and a position in it is checked before it is read.
            Some(base) => self.word(unsafe { peek(base.wrapping_add(at.offset.into()) as Word, at.width) }),
            None => self.code.load(at, access.memory()),
        }
    }

    /// Returns the exact ranges and lengths of a boxed constant.
    pub(in crate::lower) fn exact_shape(&mut self, word: Word, shape: &Shape) -> Shape {
        let shapes = &mut self.compiler.constants.shapes;
        // SAFETY: the word is a constant of the shape.
        shapes.entry((word, shape.general())).or_insert_with(|| unsafe { least_shape(&[word], shape) }).clone()
    }

    /// Returns a flat copy of a constant list of integers, or of equally long lists of them, if one is worth having.
    pub(super) fn flat_copy(&mut self, list: &Stored) -> Option<FlatCopy> {
        const FITS_ANY_CACHE: usize = 32;
        let block = self.code.known(list.word).filter(|_| self.mode == Mode::Optimised)? as Word;
        let (count, range) = rectangle(&list.shape).filter(|&(count, _)| count > FITS_ANY_CACHE)?;
        let (origin, width) = narrowest(range);
        let key = (block, list.shape.clone());
        if let Some(&address) = self.compiler.constants.flat_copies.get(&key) {
            return Some(FlatCopy { address: self.word(address), width, origin });
        }
        self.watch.reserve(count * (8 + width as usize)).ok()?;
        let mut entries = Vec::with_capacity(count);
        // SAFETY: the block is a constant of the shape.
        unsafe { flatten(block, &list.shape, &mut entries) };
        let address = self.constant_table(&entries, origin, width);
        self.compiler.constants.flat_copies.insert(key, self.code.known(address)? as Word);
        Some(FlatCopy { address, width, origin })
    }

    /// Returns the words of a set with those items of a constant collection that have a bit in it.
    pub(super) fn constant_bitset(&mut self, block: Word, set: &Collection) -> Vec<Word> {
        let make = || {
            let mut words = vec![0; set.storage().words()];
            // SAFETY: the block is a constant whose items have the structure of those of the set.
            let ranks = unsafe { Block(block).items().iter().filter_map(|&item| rank_of(item, &set.item)) };
            for rank in ranks {
                words[rank as usize / 64] |= 1 << (rank % 64);
            }
            words
        };
        self.compiler.constants.bitsets.entry((block, set.item.clone())).or_insert_with(make).clone()
    }
}

/// Returns what to subtract from the integers of a range, and how wide they then are. Subtracting nothing saves an
/// addition.
pub(in crate::lower) fn narrowest(range: Interval) -> (i64, Width) {
    let width = Width::holding(range.bits());
    (if range.within(Interval::of_bits(width.bits())) { 0 } else { range.low }, width)
}

/// Returns how many integers a list of equally long lists holds, and their range.
pub(super) fn rectangle(shape: &Shape) -> Option<(usize, Interval)> {
    match shape {
        Shape::Int(range) => Some((1, *range)),
        Shape::Collection(list) if list.order != Order::Set => {
            let (inner, range) = rectangle(&list.item)?;
            Some((inner.checked_mul(list.len.single()? as usize).filter(|&count| count <= 1 << 26)?, range))
        }
        _ => None,
    }
}
