use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

use Axis::{Across, Down};

const SIZE: u8 = 7;

#[derive(Clone, Copy)]
enum Axis {
    Across,
    Down,
}

/// The axis, the lane and the length of each car.
const CARS: [(Axis, u8, u8); 16] = [
    (Across, 3, 2),
    (Across, 4, 2),
    (Down, 0, 2),
    (Across, 2, 2),
    (Down, 4, 2),
    (Across, 5, 2),
    (Down, 3, 2),
    (Down, 5, 2),
    (Across, 6, 2),
    (Across, 0, 2),
    (Across, 1, 2),
    (Down, 3, 2),
    (Across, 0, 2),
    (Down, 6, 2),
    (Down, 4, 2),
    (Across, 1, 3),
];

type Positions = [u8; CARS.len()];

pub fn solve() -> u32 {
    let start = [0, 5, 4, 1, 5, 1, 5, 2, 1, 4, 5, 2, 1, 2, 3, 2];
    super::steps(bfs(&start, shunts, |at| at[0] + CARS[0].2 == SIZE))
}

fn shunts(at: &Positions) -> ArrayVec<Positions, { 2 * CARS.len() }> {
    let mut taken = 0;
    for (car, (_, _, length)) in CARS.into_iter().enumerate() {
        (0..length).for_each(|k| taken |= square(car, at[car] + k));
    }
    let mut shunts = ArrayVec::new();
    for (car, (_, _, length)) in CARS.into_iter().enumerate() {
        let back = at[car].wrapping_sub(1);
        for (ahead, to) in [(back, back), (at[car] + length, at[car] + 1)] {
            if ahead < SIZE && taken & square(car, ahead) == 0 {
                let mut next = *at;
                next[car] = to;
                shunts.push(next);
            }
        }
    }
    shunts
}

fn square(car: usize, along: u8) -> u64 {
    match CARS[car] {
        (Across, lane, _) => 1 << (lane * SIZE + along),
        (Down, lane, _) => 1 << (along * SIZE + lane),
    }
}
