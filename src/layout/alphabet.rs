//! A dictionary encoding of the strings in a state, so that a set of them is bits and a list of them is packed.

use std::hash::{Hash, Hasher};

use super::{Collection, Order, Shape};
use crate::kernel::{Interval, Word};

/// Some strings, in ascending order. One that is held as its rank among them is a *symbol*.
#[derive(Debug, Eq)]
pub struct Alphabet {
    characters: Vec<Vec<Word>>,
    /// The address of the interned block of each.
    pub blocks: Vec<Word>,
    /// A block and its rank, at the position that the block hashes to. Of two that collide, one is left out.
    pub cache: Vec<[Word; 2]>,
    /// What is known of all those blocks.
    pub text: Collection,
}

impl Alphabet {
    /// The rank of a string that it does not have.
    pub const ABSENT: i64 = -1;
    pub const MIXER: Word = 0x9e37_79b9_7f4a_7c15;
    pub const CACHE_BITS: u32 = 11;

    /// Takes the characters and the interned block of each string. There must be at least one.
    pub fn new(mut strings: Vec<(Vec<Word>, Word)>) -> Self {
        strings.sort_unstable();
        let (characters, blocks): (Vec<_>, Vec<_>) = strings.into_iter().unzip();
        let item = Shape::Int(Interval::spanning(characters.iter().flatten().map(|&code| code as i64).chain([0])));
        let len = Interval::spanning(characters.iter().map(|text| text.len() as i64));
        let text = Collection { len, ..Collection::on_heap(Order::Sequence, item) };
        let mut cache = vec![[0; 2]; 1 << Self::CACHE_BITS];
        for (&block, rank) in blocks.iter().zip(0..) {
            cache[(block.wrapping_mul(Self::MIXER) >> (Word::BITS - Self::CACHE_BITS)) as usize] = [block, rank];
        }
        Self { characters, blocks, cache, text }
    }

    pub fn ranks(&self) -> Interval {
        Interval::below(self.blocks.len() as i64)
    }

    pub fn rank_of(&self, characters: &[Word]) -> i64 {
        self.characters.binary_search_by(|text| text[..].cmp(characters)).map_or(Self::ABSENT, |rank| rank as i64)
    }
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.blocks == other.blocks
    }
}

impl Hash for Alphabet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.blocks.hash(hasher);
    }
}
