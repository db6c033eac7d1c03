use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

use super::miu::{joined, replacements};

const LONGEST: usize = 13;
const RULES: [(&[u8], &[u8]); 5] = [(b"ab", b"ba"), (b"a", b"bc"), (b"cc", b"a"), (b"bb", b"c"), (b"ca", b"aac")];

pub fn solve() -> u32 {
    let rewrites = |word: &ArrayVec<u8, LONGEST>| replacements(word, &RULES).collect::<ArrayVec<_, { 2 * LONGEST }>>();
    super::steps(bfs(&joined(&[b"abc"]), rewrites, |word| **word == *b"cacacacacaca"))
}
