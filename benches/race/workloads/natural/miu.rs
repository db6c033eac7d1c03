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
    let rules: [(&[u8], &[u8]); 3] = [(b"III", b"U"), (b"UU", b""), (b"U", b"III")];
    for (old, new) in rules.into_iter().filter(|(old, new)| word.len() + new.len() <= LONGEST + old.len()) {
        let places = word.windows(old.len()).enumerate().filter(|&(_, window)| window == old);
        next.extend(places.map(|(at, _)| joined(&[&word[..at], new, &word[at + old.len()..]])));
    }
    next
}

fn joined(parts: &[&[u8]]) -> Word {
    let mut word = Word::new();
    parts.iter().for_each(|part| word.try_extend_from_slice(part).unwrap());
    word
}
