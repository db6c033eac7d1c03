use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

/// Costs are in fixed point, since the crate needs them to be `Ord`.
const UNIT: f64 = 1e12;

pub fn solve() -> f64 {
    dijkstra(&(0, 0), steps, |&cell| cell == (599, 599)).unwrap().1 as f64 / UNIT
}

fn steps(&(x, y): &(i32, i32)) -> ArrayVec<((i32, i32), u64), 8> {
    let height = |x: i32, y: i32| f64::from((x * x + 3 * y * x) % 17) / 4.0;
    let mut steps = ArrayVec::new();
    for (a, b) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
        if (0..600).contains(&(x + a)) && (0..600).contains(&(y + b)) {
            let length = (f64::from(a * a + b * b) + (height(x, y) - height(x + a, y + b)).powi(2)).sqrt();
            steps.push(((x + a, y + b), (length * UNIT) as u64));
        }
    }
    steps
}
