//! The towers of Hanoi with four pegs and twelve discs: 16.8 million states, breadth first.

use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

use crate::desk::Desk;
use crate::race::Rival::{ByHand, OneThread};
use crate::race::{Race, Score, command};

const DISCS: u32 = 12;

pub const RACES: &[Race] = &[Race::new("hanoi", run, ByHand(twin)), Race::new("threads-bfs", run, OneThread)];

fn run(_: &Desk) -> Vec<String> {
    command("run", "examples/paths/hanoi.space", &format!("--set pegs=4 --set discs={DISCS} --strategy bfs"))
}

/// A state has two bits for each disc's peg.
fn twin(_: &Desk) -> Score {
    let path = bfs(&0u32, |&state| moves(state), |&state| state == (1 << (2 * DISCS)) - 1).unwrap();
    Score::of(path.len() as u32 - 1)
}

fn moves(state: u32) -> ArrayVec<u32, 6> {
    let mut tops = [DISCS; 4];
    for disc in (0..DISCS).rev() {
        tops[(state >> (2 * disc) & 3) as usize] = disc;
    }
    let mut moves = ArrayVec::new();
    for (from, disc) in (0..).zip(tops) {
        for (to, top) in (0..).zip(tops) {
            if disc < top {
                moves.push(state ^ (from ^ to) << (2 * disc));
            }
        }
    }
    moves
}
