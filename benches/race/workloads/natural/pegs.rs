use arrayvec::ArrayVec;
use itertools::iproduct;
use pathfinding::prelude::bfs;

/// A state has a bit for each peg. A jump is the bits of the two pegs that it needs, and that of the hole.
pub fn solve() -> u32 {
    let bit = |x: i32, y: i32| ((0..5).contains(&x) && (0..5).contains(&y)).then(|| 1u32 << (5 * x + y));
    let jump = |(x, y, (dx, dy))| Some((bit(x, y)? | bit(x + dx, y + dy)?, bit(x + 2 * dx, y + 2 * dy)?));
    let jumps: Vec<_> = iproduct!(0..5, 0..5, [(0, 1), (1, 0), (0, -1), (-1, 0)]).filter_map(jump).collect();
    let moves = |&pegs: &u32| -> ArrayVec<u32, 60> {
        jumps.iter().filter(|&&(from, to)| pegs & (from | to) == from).map(|(from, to)| pegs ^ from ^ to).collect()
    };
    super::steps(bfs(&(((1 << 25) - 1) ^ (1 << 7)), moves, |pegs| pegs.count_ones() == 1))
}
