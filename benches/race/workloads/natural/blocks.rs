use arrayvec::ArrayVec;
use itertools::iproduct;
use pathfinding::prelude::bfs;

/// A stack has four bits for each block, the top one lowest, under a leading one.
type Stacks = [u64; 3];

pub fn solve() -> u32 {
    let stack = |blocks: &[u64]| blocks.iter().fold(1, |stack, block| stack << 4 | block);
    let (start, sorted) = ([stack(&[3, 7, 1]), stack(&[0, 5, 2]), stack(&[6, 4])], stack(&[0, 1, 2, 3, 4, 5, 6, 7]));
    super::steps(bfs(&start, moves, |stacks| stacks[0] == sorted))
}

fn moves(stacks: &Stacks) -> ArrayVec<Stacks, 6> {
    let moved = |(from, to): (usize, usize)| {
        let mut next = *stacks;
        (next[from], next[to]) = (stacks[from] >> 4, stacks[to] << 4 | stacks[from] & 15);
        next
    };
    iproduct!(0..3, 0..3).filter(|&(from, to)| from != to && stacks[from] > 1).map(moved).collect()
}
