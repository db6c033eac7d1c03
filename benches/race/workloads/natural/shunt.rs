use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

/// The line and the siding have four bits for each wagon, the first lowest.
type Yard = (u64, u64);

pub fn solve() -> u32 {
    super::steps(bfs(&(0x6_3814_7295, 0), moves, |&(line, _)| line == 0x9_8765_4321))
}

fn moves(&(line, siding): &Yard) -> ArrayVec<Yard, 3> {
    let appended = |line: u64, wagon: u64| line | wagon << (u64::BITS - line.leading_zeros()).next_multiple_of(4);
    let mut moves = ArrayVec::new();
    if line != 0 {
        moves.extend([(appended(line >> 4, line & 15), siding), (line >> 4, siding << 4 | line & 15)]);
    }
    moves.extend((siding != 0).then(|| (appended(line, siding & 15), siding >> 4)));
    moves
}
