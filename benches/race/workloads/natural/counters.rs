use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Counters = [u8; 6];

const BUTTONS: [&[usize]; 9] =
    [&[0, 1], &[1, 2, 3], &[0, 4], &[2, 5], &[3, 4, 5], &[1], &[0, 2, 4], &[3, 5], &[1, 4, 5]];
const TARGET: Counters = [11, 14, 10, 12, 15, 13];

pub fn solve() -> u32 {
    super::steps(bfs(&[0; 6], presses, |counters| *counters == TARGET))
}

fn presses(counters: &Counters) -> ArrayVec<Counters, 9> {
    let press = |wires: &[usize]| {
        let mut next = *counters;
        wires.iter().for_each(|&wire| next[wire] += 1);
        next
    };
    BUTTONS.into_iter().map(press).filter(|next| next.iter().zip(TARGET).all(|(&have, want)| have <= want)).collect()
}
