use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

/// The floor of the lift, and on each floor six bits for chips and six for generators.
type Building = (u8, [u16; 4]);

pub fn solve() -> u32 {
    super::steps(bfs(&(0, [0xffc, 3, 0, 0]), rides, |(_, floors)| floors[3] == 0xfff))
}

fn rides(&(lift, floors): &Building) -> ArrayVec<Building, 160> {
    let is_safe = |items: u16| items >> 6 == 0 || items & 63 & !(items >> 6) == 0;
    let from = usize::from(lift);
    let is_here = |item: &u32| floors[from] >> item & 1 == 1;
    let mut rides = ArrayVec::new();
    for to in [from.wrapping_sub(1), from + 1].into_iter().filter(|&to| to < 4) {
        for first in (0..12).filter(is_here) {
            for second in (first..12).filter(is_here) {
                let mut next = floors;
                next[from] ^= 1 << first | 1 << second;
                next[to] |= 1 << first | 1 << second;
                rides.extend((is_safe(next[from]) && is_safe(next[to])).then_some((to as u8, next)));
            }
        }
    }
    rides
}
