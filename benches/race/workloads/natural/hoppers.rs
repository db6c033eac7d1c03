use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

/// The low two bits of a slot are its reach, and the next says that the piece is big.
type Row = [u8; 19];

pub fn solve() -> u32 {
    let start = [1, 2, 3, 5, 7, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut goal = start;
    goal.rotate_right(12);
    super::steps(bfs(&start, hops, |row| *row == goal))
}

fn hops(row: &Row) -> ArrayVec<Row, 14> {
    let mut hops = ArrayVec::new();
    for from in (0..row.len()).filter(|&from| row[from] != 0) {
        let reach = usize::from(row[from] & 3);
        for to in [from + reach, from.wrapping_sub(reach)].into_iter().filter(|&to| row.get(to) == Some(&0)) {
            let mut next = *row;
            next.swap(from, to);
            hops.push(next);
        }
    }
    hops
}
