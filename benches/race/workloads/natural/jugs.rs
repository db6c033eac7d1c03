use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Jugs = [u8; 5];

const SIZES: Jugs = [41, 31, 23, 17, 13];

pub fn solve() -> u32 {
    super::steps(bfs(&[41, 31, 0, 0, 0], moves, |jugs| *jugs == [20, 0, 11, 8, 6]))
}

/// To pour a jug into itself stands for spilling it.
fn moves(jugs: &Jugs) -> ArrayVec<Jugs, 25> {
    let mut moves = ArrayVec::new();
    for from in 0..5 {
        for to in 0..5 {
            let amount = if from == to { jugs[from] } else { jugs[from].min(SIZES[to] - jugs[to]) };
            let mut next = *jugs;
            next[to] += amount;
            next[from] = jugs[from] - amount;
            moves.push(next);
        }
    }
    moves
}
