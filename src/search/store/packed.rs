//! Operations on packed states. Most have a few words, for which these need no loop and no call.

use crate::search::Word;

#[inline(always)]
pub fn same(a: &[Word], b: &[Word]) -> bool {
    match (a, b) {
        ([a], [b]) => a == b,
        ([a0, a1], [b0, b1]) => (a0 ^ b0) | (a1 ^ b1) == 0,
        ([a0, a1, a2], [b0, b1, b2]) => (a0 ^ b0) | (a1 ^ b1) | (a2 ^ b2) == 0,
        ([a0, a1, a2, a3], [b0, b1, b2, b3]) => (a0 ^ b0) | (a1 ^ b1) | (a2 ^ b2) | (a3 ^ b3) == 0,
        _ => a.iter().zip(b).all(|(a, b)| a == b),
    }
}

#[inline(always)]
pub fn append(list: &mut Vec<Word>, state: &[Word]) {
    match *state {
        [a] => list.push(a),
        [a, b] => list.extend([a, b]),
        [a, b, c] => list.extend([a, b, c]),
        [a, b, c, d] => list.extend([a, b, c, d]),
        _ => list.extend_from_slice(state),
    }
}

#[inline(always)]
pub fn copy(to: &mut [Word], from: &[Word]) {
    match (to, from) {
        ([to], [from]) => *to = *from,
        ([to0, to1], [from0, from1]) => (*to0, *to1) = (*from0, *from1),
        (to, _) => to.copy_from_slice(from),
    }
}

/// The same on every run. Its highest bits are the best mixed.
#[inline(always)]
pub fn hash(state: &[Word]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: Word| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    let mixed = match *state {
        [a] => mix(ODD, a),
        [a, b] => mix(mix(ODD, a), b),
        [a, b, c] => [a, b, c].into_iter().fold(ODD, mix),
        [a, b, c, d] => [a, b, c, d].into_iter().fold(ODD, mix),
        _ => state.iter().copied().fold(ODD, mix),
    };
    mixed.wrapping_mul(ODD)
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut word: Word) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(position)
    })
}
