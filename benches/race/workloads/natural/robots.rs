use arrayvec::ArrayVec;
use itertools::iproduct;
use pathfinding::prelude::bfs;

type Robots = [(i8, i8); 4];

pub fn solve() -> u32 {
    let mut walls = [[false; 12]; 12];
    [(2, 1), (7, 2), (10, 4), (4, 5), (1, 8), (8, 9), (5, 10)].into_iter().for_each(|(x, y)| walls[x][y] = true);
    let moves = |robots: &Robots| -> ArrayVec<Robots, 16> {
        let is_open = |x: i8, y: i8| (0..12).contains(&x) && (0..12).contains(&y) && !walls[x as usize][y as usize];
        let push = |(robot, (dx, dy)): (usize, (i8, i8))| {
            let (mut next, (mut x, mut y)) = (*robots, robots[robot]);
            while is_open(x + dx, y + dy) && !robots.contains(&(x + dx, y + dy)) {
                (x, y) = (x + dx, y + dy);
            }
            next[robot] = (x, y);
            (next != *robots).then_some(next)
        };
        iproduct!(0..4, [(1, 0), (0, 1), (-1, 0), (0, -1)]).filter_map(push).collect()
    };
    super::steps(bfs(&[(0, 0), (11, 0), (0, 11), (11, 11)], moves, |robots| robots[0] == (6, 6)))
}
