use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

const LONGEST: usize = 22;
type Word = ArrayVec<u8, LONGEST>;

pub fn solve() -> u32 {
    super::steps(bfs(&joined(&[b"I"]), rewrites, |word| **word == *b"UUUUUUUUUUUUUUI"))
}

fn rewrites(word: &Word) -> ArrayVec<Word, { 2 * LONGEST }> {
    let mut next = ArrayVec::new();
    next.extend((word.ends_with(b"I") && word.len() < LONGEST).then(|| joined(&[word, b"U"])));
    next.extend((2 * word.len() <= LONGEST).then(|| joined(&[word, word])));
    next.extend(replacements(word, &[(b"III", b"U"), (b"UU", b""), (b"U", b"III")]));
    next
}

/// The words that fit, and in which one rule has replaced one part.
pub fn replacements<const N: usize>(
    word: &ArrayVec<u8, N>,
    rules: &[(&[u8], &[u8])],
) -> impl Iterator<Item = ArrayVec<u8, N>> {
    rules.iter().filter(|(old, new)| word.len() + new.len() <= N + old.len()).flat_map(move |&(old, new)| {
        let places = word.windows(old.len()).enumerate().filter(move |&(_, window)| window == old);
        places.map(move |(at, _)| joined(&[&word[..at], new, &word[at + old.len()..]]))
    })
}

pub fn joined<const N: usize>(parts: &[&[u8]]) -> ArrayVec<u8, N> {
    let mut word = ArrayVec::new();
    parts.iter().for_each(|part| word.try_extend_from_slice(part).unwrap());
    word
}
