use std::array::from_fn;

use pathfinding::prelude::bfs;

const SIDE: usize = 5;

type Grid = [[bool; SIDE]; SIDE];

pub fn solve() -> u32 {
    let start: Grid = from_fn(|r| from_fn(|c| r == 2 && (1..=3).contains(&c)));
    super::steps(bfs(&start, pokes, |grid| grid.as_flattened().iter().filter(|&&cell| cell).count() >= 21))
}

fn pokes(grid: &Grid) -> [Grid; SIDE * SIDE] {
    from_fn(|at| {
        let mut poked = *grid;
        poked[at / SIDE][at % SIDE] ^= true;
        next(&poked)
    })
}

fn next(grid: &Grid) -> Grid {
    let near = |k: usize| [(k + SIDE - 1) % SIDE, k, (k + 1) % SIDE];
    let block = |r, c| near(r).map(|r| near(c).map(|c| u8::from(grid[r][c])).iter().sum::<u8>()).iter().sum::<u8>();
    from_fn(|r| from_fn(|c| block(r, c) == 3 || grid[r][c] && block(r, c) == 4))
}
