use arrayvec::ArrayVec;
use itertools::iproduct;
use pathfinding::prelude::bfs;

/// A stack has four bits for each of its boxes, which count from one. The top one is lowest.
type Stacks = [u32; 4];

pub fn solve() -> u32 {
    super::steps(bfs(&[0x321, 0x54, 0x876, 0], lifts, |stacks| stacks[0] == 0x1642_7538))
}

fn lifts(stacks: &Stacks) -> ArrayVec<Stacks, 12> {
    let lifted = |(from, to): (usize, usize)| {
        let mut next = *stacks;
        next[to] = stacks[to] << 4 | stacks[from] & 15;
        next[from] >>= 4;
        next
    };
    iproduct!(0..4, 0..4).filter(|&(from, to)| from != to && stacks[from] != 0).map(lifted).collect()
}
