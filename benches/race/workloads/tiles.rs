//! The 15-puzzle. The boards are the first two of Richard Korf's hundred (1985).

use arrayvec::ArrayVec;
use pathfinding::prelude::{astar, idastar};

use crate::race::Rival::{ByHand, OneThread};
use crate::race::{Race, Score, command};

const FIRST: [u8; 16] = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3];
const SECOND: [u8; 16] = [13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6];
const TARGET: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

pub const RACES: &[Race] = &[
    Race::new("tiles-idastar-parent", |_| run(FIRST, "idastar --repeats parent"), ByHand(|_| deepening())),
    Race::new("tiles-idastar", |_| run(FIRST, "idastar"), ByHand(|_| deepening())),
    Race::new("tiles-astar", |_| run(SECOND, "astar"), ByHand(|_| best_first())),
    Race::new("tiles-interpreter", |_| run(SECOND, "astar --engine interpreter"), ByHand(|_| best_first())),
    Race::new("threads-idastar", |_| run(FIRST, "idastar"), OneThread),
    Race::new("threads-astar", |_| run(SECOND, "astar"), OneThread),
];

fn run(tiles: [u8; 16], strategy: &str) -> Vec<String> {
    let [tiles, target] = [tiles, TARGET].map(|board| serde_json::json!(board));
    let options = format!("--set side=4 --set tiles={tiles} --set target={target} --strategy {strategy}");
    command("run", "examples/paths/tiles.space", &options)
}

fn deepening() -> Score {
    Score::of(idastar(&Board::new(FIRST), Board::slides, Board::manhattan, Board::is_solved).unwrap().1)
}

fn best_first() -> Score {
    Score::of(astar(&Board::new(SECOND), Board::slides, Board::manhattan, Board::is_solved).unwrap().1)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    tiles: [u8; 16],
    blank: u8,
}

impl Board {
    fn new(tiles: [u8; 16]) -> Self {
        Self { tiles, blank: tiles.iter().position(|&tile| tile == 0).unwrap() as u8 }
    }

    fn slides(&self) -> ArrayVec<(Self, u32), 4> {
        let (blank, mut slides) = (self.blank, ArrayVec::new());
        for (is_inside, step) in [(blank >= 4, -4), (blank % 4 > 0, -1), (blank % 4 < 3, 1), (blank < 12, 4)] {
            if is_inside {
                let mut next = Self { blank: blank.wrapping_add_signed(step), ..*self };
                next.tiles.swap(blank.into(), next.blank.into());
                slides.push((next, 1));
            }
        }
        slides
    }

    fn manhattan(&self) -> u32 {
        let distance = |a: u8, b: u8| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4);
        let distances =
            self.tiles.iter().zip(TARGET).map(|(&tile, cell)| if tile == 0 { 0 } else { distance(tile, cell) });
        distances.sum::<u8>().into()
    }

    fn is_solved(&self) -> bool {
        self.tiles == TARGET
    }
}
