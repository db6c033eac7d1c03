//! A perfect hash of a small space: each state's number in a mixed radix.

use crate::search::{BitField, Facts, Gene, ItemFields, Word};

#[derive(Clone, Debug)]
pub struct Ranking {
    /// The least significant first. With none, the state's one word is its rank.
    digits: Vec<Digit>,
    /// Every rank is below this.
    pub size: usize,
    /// How many of a state's first bits may be set.
    pub bits: usize,
}

#[derive(Clone, Copy, Debug)]
enum Digit {
    Field {
        field: BitField,
        radix: u64,
    },
    /// All in one word.
    Permutation(ItemFields),
}

impl Ranking {
    const LARGEST: u64 = 1 << 40;

    /// None, if the space is too large or its shape is not known.
    pub fn new(facts: &Facts) -> Option<Self> {
        if let (Some(size), 1) = (facts.named_states, facts.width) {
            return Some(Self { digits: Vec::new(), size, bits: (usize::BITS - size.leading_zeros()) as usize });
        }
        let mut digits = Vec::new();
        facts.genes.iter().try_for_each(|gene| add_digits(gene, true, &mut digits))?;
        let bits = digits.iter().map(Digit::end).max()?;
        let size = digits.iter().try_fold(1u64, |size, digit| size.checked_mul(digit.radix()?));
        let size = usize::try_from(size.filter(|&size| size <= Self::LARGEST)?).ok()?;
        // Where few words are no state, a larger table is worth the arithmetic that it saves.
        let is_dense = bits < usize::BITS as usize && 1 << bits <= size.saturating_mul(2).max(1 << 20);
        Some(if is_dense { Self { digits: Vec::new(), size: 1 << bits, bits } } else { Self { digits, size, bits } })
    }

    #[inline(always)]
    pub fn rank(&self, state: &[Word]) -> usize {
        if self.digits.is_empty() {
            return state[0] as usize;
        }
        self.digits.iter().rfold(0, |rank, digit| digit.append_to(rank, state)) as usize
    }
}

/// A permutation in a list's slot is all zeros while the slot is empty, so it is not `whole`.
fn add_digits(gene: &Gene, whole: bool, digits: &mut Vec<Digit>) -> Option<()> {
    let mut add_items =
        |items: &ItemFields, radix| (0..items.count).for_each(|i| add_field(items.at(i), radix, digits));
    match gene {
        Gene::Choice { field, last, .. } => add_field(*field, last.checked_add(1)?, digits),
        Gene::Set(items) => add_items(items, 2),
        Gene::Permutation(items) => {
            let end = items.first.offset % 64 + items.count * items.first.bits as usize;
            if whole && end <= 64 && items.count <= 16 {
                digits.push(Digit::Permutation(*items));
            } else {
                add_items(items, items.count as u64);
            }
        }
        Gene::List { length, slots } => {
            add_field(*length, slots.len() as u64 + 1, digits);
            slots.iter().flatten().try_for_each(|gene| add_digits(gene, false, digits))?;
        }
        Gene::Int { .. } | Gene::Float { .. } | Gene::Opaque { .. } => return None,
    }
    Some(())
}

/// A field that follows a full one is read with it, as one digit.
fn add_field(field: BitField, radix: u64, digits: &mut Vec<Digit>) {
    if let Some(Digit::Field { field: last, radix: last_radix }) = digits.last_mut()
        && last.offset + last.bits as usize == field.offset
        && !field.offset.is_multiple_of(64)
        && *last_radix == 1 << last.bits
    {
        (last.bits, *last_radix) = (last.bits + field.bits, last_radix.saturating_mul(radix));
    } else {
        digits.push(Digit::Field { field, radix });
    }
}

impl Digit {
    fn radix(&self) -> Option<u64> {
        match self {
            Self::Field { radix, .. } => Some(*radix),
            Self::Permutation(items) => (1..=items.count as u64).try_fold(1, u64::checked_mul),
        }
    }

    fn end(&self) -> usize {
        match self {
            Self::Field { field, .. } => field.offset + field.bits as usize,
            Self::Permutation(items) => items.at(items.count).offset,
        }
    }

    #[inline(always)]
    fn append_to(&self, mut rank: u64, state: &[Word]) -> u64 {
        let items = match *self {
            Self::Field { field, radix } => return rank * radix + field.get(state),
            Self::Permutation(items) => items,
        };
        // Lehmer's code. The nibble for each value counts the smaller values that are still to come.
        let mut smaller = 0xfedc_ba98_7654_3210_u64;
        let (mut rest, bits) = (state[items.first.offset / 64] >> (items.first.offset % 64), items.first.bits);
        for radix in (2..items.count as u64 + 1).rev() {
            let nibble = 4 * (rest & ((1 << bits) - 1));
            rank = rank * radix + (smaller >> nibble & 15);
            smaller -= 0x1111_1111_1111_1110 << nibble;
            rest >>= bits;
        }
        rank
    }
}
