use pathfinding::prelude::bfs;

/// The piece at each corner, and its twist.
type Cube = ([u8; 7], [u8; 7]);

const TURNS: [([usize; 7], [u8; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];

pub fn solve() -> u32 {
    let turns = |&(piece, twist): &Cube| {
        TURNS.map(|(from, more)| (from.map(|c| piece[c]), std::array::from_fn(|c| (twist[from[c]] + more[c]) % 3)))
    };
    let start = ([6, 2, 5, 0, 3, 1, 4], [1, 0, 2, 2, 0, 1, 0]);
    super::steps(bfs(&start, turns, |&cube| cube == ([0, 1, 2, 3, 4, 5, 6], [0; 7])))
}
