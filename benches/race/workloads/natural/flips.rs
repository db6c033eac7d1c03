use arrayvec::ArrayVec;
use pathfinding::prelude::idastar;

type Stack = [u8; 24];

pub fn solve() -> u32 {
    let start = [8, 15, 3, 20, 11, 6, 18, 1, 13, 22, 5, 16, 9, 2, 19, 12, 7, 21, 14, 4, 17, 10, 24, 23];
    let gaps = |stack: &Stack| stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count() as u32;
    idastar(&start, flips, gaps, |stack| stack.is_sorted()).unwrap().1
}

fn flips(stack: &Stack) -> ArrayVec<(Stack, u32), 23> {
    let flip = |count| {
        let mut flipped = *stack;
        flipped[..count].reverse();
        (flipped, 1)
    };
    (2..=stack.len()).map(flip).collect()
}
