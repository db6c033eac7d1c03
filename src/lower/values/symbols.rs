//! Works on strings that are held as their ranks in an [`Alphabet`].

use std::sync::Arc;

use itertools::Itertools;

use super::{Access, Stored, Val};
use crate::engine::runtime::{Block, routines};
use crate::kernel::BinaryOp::{Add, Equal, Less, Multiply, ShiftRight, Subtract};
use crate::kernel::{Address, Reg, Width, Word};
use crate::layout::{Alphabet, Shape};
use crate::lower::{Flow, Lowerer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub rank: Reg,
    pub alphabet: Arc<Alphabet>,
}

impl Lowerer<'_> {
    /// Returns the string's block.
    pub(super) fn spelled(&mut self, Symbol { rank, alphabet }: &Symbol) -> Stored {
        let blocks = self.word(alphabet.blocks.as_ptr() as Word);
        let rank = self.code.narrow(*rank, alphabet.ranks());
        let at = self.element(blocks, rank, Width::Eight);
        // Code that cannot be reached may still be lowered, and must not read past the table as it is.
        let is_absent = self.code.known(rank).is_some_and(|rank| !alphabet.ranks().contains(rank));
        let block = if is_absent { self.word(alphabet.blocks[0]) } else { self.load(at, Access::Frozen) };
        Stored::new(alphabet.text.clone().into(), block, Access::Frozen)
    }

    /// Returns the rank of any string, or [`Alphabet::ABSENT`].
    pub(super) fn rank_in(&mut self, text: &Val, alphabet: &Arc<Alphabet>) -> Flow<Reg> {
        if let Some(rank) = self.known_rank(text, alphabet) {
            return Ok(rank);
        }
        if let Some(rank) = self.rank_of_character(text, alphabet) {
            return Ok(rank);
        }
        let block = self.boxed(text)?;
        let hash = self.code.with(Multiply, block, Alphabet::MIXER as i64);
        let position = self.code.with(ShiftRight, hash, (Word::BITS - Alphabet::CACHE_BITS).into());
        let offset = self.code.with(Multiply, position, size_of::<[Word; 2]>() as i64);
        let entry = self.code.with(Add, offset, alphabet.cache.as_ptr() as i64);
        let [cached, rank] = [0, 1].map(|word| self.load(Address::word(entry, word), Access::Frozen));
        let is_cached = self.code.binary(Equal, cached, block);
        let search = |this: &mut Self| {
            let alphabet = this.word(Arc::as_ptr(alphabet) as Word);
            Ok(Val::Int(this.call_infallible(&routines::RANK_OF_STRING, &[block, alphabet])))
        };
        Ok(self.either(|this, no| this.require(is_cached, no), |_| Ok(Val::Int(rank)), search)?.reg())
    }

    /// Returns the rank of a symbol or of a constant, which takes no code.
    fn known_rank(&mut self, text: &Val, alphabet: &Alphabet) -> Option<Reg> {
        let characters = match text {
            Val::Symbol(symbol) => return Some(symbol.rank),
            Val::Items(items) => {
                items.iter().map(|item| Some(self.code.known(item.reg())? as Word)).collect::<Option<_>>()?
            }
            // SAFETY: only a constant has a constant address, and it lasts as long as the compiler.
            _ => unsafe { Block(self.code.known(text.block()?.word)? as Word).items() }.to_vec(),
        };
        Some(self.code.int(alphabet.rank_of(&characters)))
    }

    fn rank_of_character(&mut self, text: &Val, alphabet: &Alphabet) -> Option<Reg> {
        const MOST_ENTRIES: u128 = 1 << 10;
        let Val::Items(items) = text else { return None };
        let [Val::Int(character)] = items[..] else { return None };
        let range = Some(self.code.range(character)).filter(|range| range.count() <= MOST_ENTRIES)?;
        let ranks = (range.low..=range.high).map(|code| alphabet.rank_of(&[code as Word])).collect_vec();
        let position = self.code.with(Subtract, character, range.low);
        Some(self.read_constant(&ranks, position))
    }

    /// Compares two strings by their ranks, if one is a symbol and the other a symbol or a constant.
    pub(super) fn equal_symbols(&mut self, a: &Val, b: &Val) -> Option<Reg> {
        let ((Val::Symbol(symbol), other) | (other, Val::Symbol(symbol))) = (a, b) else { return None };
        let rank =
            self.known_rank(other, &symbol.alphabet).or_else(|| self.rank_of_character(other, &symbol.alphabet))?;
        Some(self.code.binary(Equal, symbol.rank, rank))
    }

    pub(super) fn less_symbols(&mut self, a: &Val, b: &Val) -> Option<Reg> {
        let (Val::Symbol(a), Val::Symbol(b)) = (a, b) else { return None };
        Some(self.code.binary(Less, a.rank, b.rank))
    }

    /// Returns whether a value is known to have a rank among those of a shape, which for a string its own shape cannot
    /// show.
    pub(super) fn surely_has_rank(&mut self, val: &Val, shape: &Shape) -> bool {
        match shape {
            Shape::Symbol(alphabet) => {
                self.known_rank(val, alphabet).is_some_and(|rank| self.code.range(rank).within(alphabet.ranks()))
            }
            Shape::Tuple(fields) => {
                val.fields().iter().zip(fields.iter()).all(|(val, field)| self.surely_has_rank(val, field))
            }
            _ => self.shape_of(val).within(shape),
        }
    }

    /// Makes a set of constant strings into bits, if the other set is bits over an alphabet that has them all.
    pub(super) fn in_one_alphabet(&mut self, a: &Val, b: &Val) -> Flow<[Val; 2]> {
        let a = self.in_alphabet_of(a, b)?;
        let b = self.in_alphabet_of(b, &a)?;
        Ok([a, b])
    }

    fn in_alphabet_of(&mut self, set: &Val, other: &Val) -> Flow<Val> {
        let Val::Stored(bits) = other else { return Ok(set.clone()) };
        if !bits.is_bitset() || !bits.collection().item.has_symbols() {
            return Ok(set.clone());
        }
        let target = bits.collection();
        let fits = match set {
            Val::LazySet(few) => {
                few.bits.as_ref().is_none_or(|bits| bits.collection().item.within(&target.item))
                    && few.items.iter().all(|(_, item)| self.surely_has_rank(item, &target.item))
            }
            _ => set.block().and_then(|block| self.code.known(block.word)).is_some_and(|block| {
                let members: u32 =
                    self.constant_bitset(block as Word, target).iter().map(|word| word.count_ones()).sum();
                // SAFETY: only a constant has a constant address, and it lasts as long as the compiler.
                members as usize == unsafe { Block(block as Word).len() }
            }),
        };
        if fits { self.bitset_of(set, target).map(Val::Stored) } else { Ok(set.clone()) }
    }
}
