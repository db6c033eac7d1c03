use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

const TUBES: usize = 10;

/// A tube has four bits for each of its colours, which count from one. The top one is lowest.
type Tubes = [u16; TUBES];

pub fn solve() -> u32 {
    let start = [0x1834, 0x5617, 0x3775, 0x8451, 0x2362, 0x4178, 0x5642, 0x6283, 0, 0];
    super::steps(bfs(&start, pours, |tubes| tubes.iter().all(|&tube| tube == (tube & 15) * 0x1111)))
}

fn pours(tubes: &Tubes) -> ArrayVec<Tubes, { TUBES * (TUBES - 1) }> {
    let mut pours = ArrayVec::new();
    for from in 0..TUBES {
        for to in (0..TUBES).filter(|&to| from != to && can_pour(tubes[from], tubes[to])) {
            let mut next = *tubes;
            while can_pour(next[from], next[to]) {
                (next[from], next[to]) = (next[from] >> 4, next[to] << 4 | next[from] & 15);
            }
            pours.push(next);
        }
    }
    pours
}

fn can_pour(from: u16, to: u16) -> bool {
    from != 0 && to < 0x1000 && (to == 0 || to & 15 == from & 15)
}
