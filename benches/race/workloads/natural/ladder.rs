use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Word = [u8; 6];

pub fn solve() -> u32 {
    super::steps(bfs(b"aaaaaa", changes, |word| word == b"jjjjjj"))
}

fn changes(word: &Word) -> ArrayVec<Word, 12> {
    let mut changes = ArrayVec::new();
    for at in 0..word.len() {
        for letter in [word[at] - 1, word[at] + 1].into_iter().filter(|letter| (b'a'..=b'j').contains(letter)) {
            let mut next = *word;
            next[at] = letter;
            changes.push(next);
        }
    }
    changes
}
