//! All 3.6 million stacks of ten pancakes.

use arrayvec::ArrayVec;
use pathfinding::prelude::bfs_reach;

use crate::desk::Desk;
use crate::race::Rival::{ByHand, OneThread};
use crate::race::{Race, Score, command};

type Stack = [u8; 10];

const START: Stack = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

pub const RACES: &[Race] = &[
    Race { answer: "/states", ..Race::new("pancakes", explore, ByHand(twin)) },
    Race { answer: "/states", ..Race::new("threads-explore", explore, OneThread) },
];

fn explore(_: &Desk) -> Vec<String> {
    command("explore", "examples/paths/pancakes.space", &format!("--set order={}", serde_json::json!(START)))
}

fn twin(_: &Desk) -> Score {
    Score::of(bfs_reach(START, flips).count() as u32)
}

fn flips(stack: &Stack) -> ArrayVec<Stack, 9> {
    let flip = |count| {
        let mut flipped = *stack;
        flipped[..count].reverse();
        flipped
    };
    (2..=stack.len()).map(flip).collect()
}
