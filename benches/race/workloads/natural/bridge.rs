use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

const MINUTES: &[u32] = &[1, 2, 4, 5, 7, 9, 10, 12, 15, 16, 19, 21, 24, 25, 28, 30, 33, 37];
const PEOPLE: usize = MINUTES.len();
const TORCH: u32 = 1 << PEOPLE;

/// A state is a bit for each person on the far bank, and one for the torch.
pub fn solve() -> u32 {
    dijkstra(&0, crossings, |&far| far | TORCH == 2 * TORCH - 1).unwrap().1
}

fn crossings(&far: &u32) -> ArrayVec<(u32, u32), { PEOPLE * (PEOPLE + 1) / 2 }> {
    let by_torch = if far & TORCH == 0 { !far } else { far };
    let ready: ArrayVec<usize, PEOPLE> = (0..PEOPLE).filter(|person| by_torch & 1 << person != 0).collect();
    let mut crossings: ArrayVec<_, _> = ready.iter().map(|&a| (far ^ TORCH ^ 1 << a, MINUTES[a])).collect();
    for (i, &a) in ready.iter().enumerate() {
        crossings.extend(ready[i + 1..].iter().map(|&b| (far ^ TORCH ^ 1 << a ^ 1 << b, MINUTES[a].max(MINUTES[b]))));
    }
    crossings
}
