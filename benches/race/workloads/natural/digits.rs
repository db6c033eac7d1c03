use pathfinding::prelude::bfs;

pub fn solve() -> u32 {
    let moves = |&n: &u32| [n + 7, 2 * n, flipped(n)].into_iter().filter(|&next| next < 2_000_000);
    super::steps(bfs(&1, moves, |&n| n == 1_999_998))
}

fn flipped(mut rest: u32) -> u32 {
    let mut flipped = 0;
    while rest > 0 {
        flipped = flipped * 10 + rest % 10;
        rest /= 10;
    }
    flipped
}
