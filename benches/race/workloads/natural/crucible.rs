use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

const SIDE: usize = 250;

/// A row, a column, a direction, and the steps taken that way.
type Cart = (u8, u8, u8, u8);

pub fn solve() -> u32 {
    let row = |r: usize| std::array::from_fn(|c| (1 + (r * r * 7 + c * 13 + r * c) % 9) as u32);
    let heat: Vec<[u32; SIDE]> = (0..SIDE).map(row).collect();
    let steps = |&(r, c, old, run): &Cart| {
        let mut steps = ArrayVec::<_, 4>::new();
        for (new, (dr, dc)) in (0..).zip([(-1, 0), (0, 1), (1, 0), (0, -1)]) {
            let (r, c) = (r.wrapping_add_signed(dr), c.wrapping_add_signed(dc));
            if new != (old + 2) % 4 && (new != old || run < 3) && usize::from(r.max(c)) < SIDE {
                steps.push(((r, c, new, if new == old { run + 1 } else { 1 }), heat[usize::from(r)][usize::from(c)]));
            }
        }
        steps
    };
    dijkstra(&(0, 0, 1, 0), steps, |&(r, c, ..)| usize::from(r.min(c)) == SIDE - 1).unwrap().1
}
