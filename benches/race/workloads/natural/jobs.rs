use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

const JOBS: usize = 20;
const HOURS: [u32; JOBS] = [7, 3, 9, 4, 6, 8, 2, 5, 9, 3, 7, 6, 4, 8, 5, 2, 6, 9, 3, 7];
const DUE: [u32; JOBS] = [20, 9, 41, 15, 33, 60, 12, 27, 75, 18, 52, 47, 24, 66, 38, 30, 57, 81, 44, 70];
const WEIGHT: [u32; JOBS] = [3, 1, 4, 2, 5, 3, 1, 2, 4, 5, 2, 3, 1, 4, 2, 5, 3, 1, 4, 2];

/// A state is a bit for each job done, and the clock.
pub fn solve() -> u32 {
    let runs = |&(done, clock): &(u32, u32)| -> ArrayVec<_, JOBS> {
        let run = |job: usize| {
            let end = clock + HOURS[job];
            ((done | 1 << job, end), WEIGHT[job] * end.saturating_sub(DUE[job]))
        };
        (0..JOBS).filter(|job| done & 1 << job == 0).map(run).collect()
    };
    dijkstra(&(0, 0), runs, |&(done, _)| done == (1 << JOBS) - 1).unwrap().1
}
