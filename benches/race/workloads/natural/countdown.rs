use arrayvec::ArrayVec;
use itertools::Itertools;
use pathfinding::prelude::bfs;

type Numbers = ArrayVec<u32, 7>;

pub fn solve() -> u32 {
    super::steps(bfs(&Numbers::from([2, 3, 7, 9, 25, 50, 75]), combinations, |numbers| numbers[..] == [9973]))
}

fn combinations(numbers: &Numbers) -> ArrayVec<Numbers, 84> {
    let mut combinations = ArrayVec::new();
    for [i, j] in (0..numbers.len()).array_combinations() {
        let mut rest = numbers.clone();
        let b = rest.remove(j);
        let a = rest.remove(i);
        let results = [Some(a + b), Some(a * b), (b > a).then(|| b - a), b.is_multiple_of(a).then(|| b / a)];
        for result in results.into_iter().flatten() {
            let mut next = rest.clone();
            next.insert(rest.partition_point(|&number| number < result), result);
            combinations.push(next);
        }
    }
    combinations
}
