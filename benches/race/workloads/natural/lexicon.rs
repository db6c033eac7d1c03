use arrayvec::ArrayVec;
use foldhash::HashSet;
use itertools::iproduct;
use pathfinding::prelude::bfs;

type Word = [u8; 5];

pub fn solve() -> u32 {
    let spell = |n: u64| std::array::from_fn(|k| b'a' + (n / 14_u64.pow(k as u32) % 14) as u8);
    let dictionary: HashSet<Word> = (0..14_u64.pow(5)).filter(|n| n * n % 1009 % 4 == 0).map(spell).collect();
    let changes = |word: &Word| {
        let change = |(at, letter): (usize, u8)| {
            let mut next = *word;
            next[at] = letter;
            (next != *word && (dictionary.contains(&next) || next == *b"nnnnn")).then_some(next)
        };
        iproduct!(0..5, b'a'..b'o').filter_map(change).collect::<ArrayVec<_, 65>>()
    };
    super::steps(bfs(b"aaaaa", changes, |word| word == b"nnnnn"))
}
