use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

const PLACES: usize = 17;

pub fn solve() -> u32 {
    let places: [(usize, usize); PLACES] = std::array::from_fn(|k| (k * k * 7 % 41, k * 13 % 29));
    let km = places.map(|a| places.map(|b| (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as u32));
    let drives = |&(at, left): &(u8, u32)| -> ArrayVec<_, PLACES> {
        let drive = |to: usize| ((to as u8, left ^ 1 << to), km[usize::from(at)][to]);
        (0..PLACES).filter(|to| left >> to & 1 == 1).map(drive).collect()
    };
    dijkstra(&(0, (1 << PLACES) - 2), drives, |&(_, left)| left == 0).unwrap().1
}
