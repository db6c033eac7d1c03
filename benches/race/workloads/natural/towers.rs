use arrayvec::ArrayVec;
use itertools::iproduct;
use pathfinding::prelude::bfs;

/// Each peg has a bit for each of its discs, the smallest lowest.
type Pegs = [u16; 3];

const ALL: u16 = (1 << 13) - 1;

pub fn solve() -> u32 {
    super::steps(bfs(&[ALL, 0, 0], moves, |pegs| pegs[2] == ALL))
}

fn moves(pegs: &Pegs) -> ArrayVec<Pegs, 3> {
    let tops = pegs.map(u16::trailing_zeros);
    let moved = |(from, to): (usize, usize)| {
        let mut next = *pegs;
        next[from] ^= 1 << tops[from];
        next[to] ^= 1 << tops[from];
        next
    };
    iproduct!(0..3, 0..3).filter(|&(from, to)| tops[from] < tops[to]).map(moved).collect()
}
