//! Ranks short permutations by their Lehmer code: an item's digit is the number of smaller items after it.

use crate::search::{ItemFields, Word};

/// The items at both ends are looked up, which leaves few to work out.
#[derive(Clone, Debug)]
pub struct PermutationRanker {
    items: ItemFields,
    /// How many items each table covers, and the number of their orders.
    end: usize,
    end_orders: u64,
    /// The rank of the first items, above the [`Prefix::smaller`] that they leave.
    heads: Vec<u64>,
    tails: Vec<u8>,
}

/// Some items from the first on.
struct Prefix {
    rank: u64,
    /// A nibble for each value: how many smaller ones are still to come.
    smaller: u64,
}

impl PermutationRanker {
    pub const MOST_ITEMS: usize = 12;
    const SMALLER_BITS: usize = 4 * Self::MOST_ITEMS;

    pub fn new(items: ItemFields) -> Self {
        let end = (items.count / 2).min(16 / items.first.bits as usize).min(4);
        let end_orders = (1..=end as u64).product();
        let mut orders = Self { items, end, end_orders, heads: Vec::new(), tails: Vec::new() };
        for word in 0..1 << (end * items.first.bits as usize) {
            let none = Prefix { rank: 0, smaller: 0xba98_7654_3210 };
            let Prefix { rank, smaller } = orders.extend(none, word, 0..end);
            orders.heads.push(rank << Self::SMALLER_BITS | smaller & ((1 << Self::SMALLER_BITS) - 1));
            let digit = |at| (at + 1..end).filter(|&later| orders.item(word, later) < orders.item(word, at)).count();
            orders.tails.push((0..end).fold(0, |rank, at| rank * (end - at) + digit(at)) as u8);
        }
        orders
    }

    #[inline(always)]
    pub fn rank(&self, state: Word) -> u64 {
        let word = state >> self.items.first.offset;
        let bits = self.items.first.bits as usize;
        let tail = self.items.count - self.end;
        let mask = self.heads.len() - 1;
        let head = self.heads[word as usize & mask];
        let head = Prefix { rank: head >> Self::SMALLER_BITS, smaller: head };
        let Prefix { rank, .. } = self.extend(head, word, self.end..tail);
        rank * self.end_orders + u64::from(self.tails[(word >> (tail * bits)) as usize & mask])
    }

    #[inline(always)]
    fn extend(&self, prefix: Prefix, word: Word, positions: std::ops::Range<usize>) -> Prefix {
        positions.fold(prefix, |Prefix { rank, smaller }, position| {
            let nibble = 4 * (self.item(word, position) & 15);
            Prefix {
                rank: rank * (self.items.count - position) as u64 + (smaller >> nibble & 15),
                smaller: smaller.wrapping_sub(0x1111_1111_1111_1110 << nibble),
            }
        })
    }

    #[inline(always)]
    fn item(&self, word: Word, position: usize) -> u64 {
        let bits = self.items.first.bits;
        word >> (position as u32 * bits) & ((1 << bits) - 1)
    }
}
