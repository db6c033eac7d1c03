use pathfinding::prelude::bfs;

/// A state has a bit for each light, and a press flips a mask of them.
pub fn solve() -> u32 {
    let is_near = |a: u32, b: u32| (a / 5).abs_diff(b / 5) + (a % 5).abs_diff(b % 5) <= 1;
    let mask = |cell: usize| (0..20).filter(|&other| is_near(cell as u32, other)).map(|other| 1 << other).sum();
    let presses: [u32; 20] = std::array::from_fn(mask);
    super::steps(bfs(&((1 << 20) - 1), |&lit: &u32| presses.map(|press| lit ^ press), |&lit| lit == 0))
}
