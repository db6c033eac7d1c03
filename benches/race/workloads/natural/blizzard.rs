use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

const SIDE: i32 = 200;

pub fn solve() -> u32 {
    let has_wind = |salt, r: i32, c: i32| (r * r * salt + c * 31 + r * c) % 13 == 0;
    let [eastward, southward] =
        [3, 5].map(|salt| (0..SIDE * SIDE).map(|at| has_wind(salt, at / SIDE, at % SIDE)).collect::<Vec<_>>());
    let at = |r: i32, c: i32| (r.rem_euclid(SIDE) * SIDE + c.rem_euclid(SIDE)) as usize;
    let steps = |&(r, c, time): &(u8, u8, u8)| {
        let time = (i32::from(time) + 1) % SIDE;
        let step = |(dr, dc): (i32, i32)| {
            let (r, c) = (i32::from(r) + dr, i32::from(c) + dc);
            let is_inside = (0..SIDE).contains(&r) && (0..SIDE).contains(&c);
            let is_calm = is_inside && !eastward[at(r, c - time)] && !southward[at(r - time, c)];
            is_calm.then_some((r as u8, c as u8, time as u8))
        };
        [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().filter_map(step).collect::<ArrayVec<_, 5>>()
    };
    super::steps(bfs(&(0, 1, 0), steps, |&(r, c, _)| [r, c] == [SIDE as u8 - 1; 2]))
}
