use std::{array, iter};

use arrayvec::ArrayVec;
use pathfinding::prelude::astar;

const ROWS: usize = 5;
const COLUMNS: usize = 5;
const HOLES: u32 = 1 << (COLUMNS + 2) | 1 << (3 * COLUMNS + 2);
const TOP: u32 = (1 << COLUMNS) - 1;
const BOTTOM: u32 = TOP << ((ROWS - 1) * COLUMNS);

/// A bit for each square with a white knight, and the same for black.
type Knights = [u32; 2];

pub fn solve() -> u32 {
    let reach: [u32; ROWS * COLUMNS] =
        array::from_fn(|from| (0..ROWS * COLUMNS).filter(|&to| is_leap(from, to)).map(|to| 1 << to).sum());
    let leaps = |knights: &Knights| {
        let mut leaps = ArrayVec::<_, { 2 * COLUMNS * 8 }>::new();
        for side in 0..2 {
            for from in squares(knights[side]) {
                for to in squares(reach[from] & !(HOLES | knights[0] | knights[1])) {
                    let mut next = *knights;
                    next[side] ^= 1 << from | 1 << to;
                    leaps.push((next, 1));
                }
            }
        }
        leaps
    };
    astar(&[TOP, BOTTOM], leaps, leaps_left, |&knights| knights == [BOTTOM, TOP]).unwrap().1
}

fn is_leap(from: usize, to: usize) -> bool {
    (from / COLUMNS).abs_diff(to / COLUMNS) * (from % COLUMNS).abs_diff(to % COLUMNS) == 2
}

fn leaps_left(&[white, black]: &Knights) -> u32 {
    let rows = squares(white).map(|at| ROWS - 1 - at / COLUMNS).chain(squares(black).map(|at| at / COLUMNS));
    rows.map(|rows| rows.div_ceil(2) as u32).sum()
}

fn squares(mut bits: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let square = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(square)
    })
}
