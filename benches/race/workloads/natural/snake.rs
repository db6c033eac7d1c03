use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Snake = [(i8, i8); 11];

pub fn solve() -> u32 {
    let goal: Snake = std::array::from_fn(|k| (11, k as i8));
    super::steps(bfs(&std::array::from_fn(|k| (0, 10 - k as i8)), steps, |snake| *snake == goal))
}

fn steps(snake: &Snake) -> ArrayVec<Snake, 4> {
    let heads = [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(dr, dc)| (snake[0].0 + dr, snake[0].1 + dc));
    let is_free =
        |head: &(i8, i8)| (0..12).contains(&head.0) && (0..12).contains(&head.1) && !snake[1..].contains(head);
    let moved = |head| std::array::from_fn(|k| if k == 0 { head } else { snake[k - 1] });
    heads.into_iter().filter(is_free).map(moved).collect()
}
