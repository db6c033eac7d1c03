//! The exact values of 2,000 Connect Four positions, in the format and shape of Pascal Pons's `Test_L3_R1` (late in
//! the game) and `Test_L2_R1` (in the middle, with an end near).

use std::io::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use serde_json::json;

use crate::desk::{Desk, Dice};
use crate::race::{Race, Rival, Score, command};

/// Each file, and the stones in its positions.
const FILES: [(&str, Range<i32>); 2] = [("Test_L3_R1", 29..40), ("Test_L2_R1", 15..29)];
const POSITIONS: usize = 1000;

pub const RACES: &[Race] = &[
    Race {
        answer: "/value",
        work: Some("/stats/expanded"),
        ..Race::new("connect-four-rate", run, Rival::ByHand(twin))
    },
    Race {
        answer: "/value",
        ..Race::new("connect-four-time", run, Rival::ByHand(|desk| Score { work: 1.0, ..twin(desk) }))
    },
];

fn run(desk: &Desk) -> Vec<String> {
    FILES.into_iter().for_each(|(name, stones)| desk.fetch(name, |out, dice| write_positions(stones, out, dice)));
    desk.write("openings.jsonl", |out, _| {
        openings(desk).iter().try_for_each(|opening| writeln!(out, "{}", json!({ "opening": opening })))
    });
    command("run", "examples/games/connect_four.space", "--instances openings.jsonl")
}

fn twin(desk: &Desk) -> Score {
    let mut solver = Solver::new();
    let value = |opening: String| {
        let board = opening.bytes().fold(Board::default(), |board, digit| board.play(u32::from(digit - b'1')).unwrap());
        f64::from(solver.solve(board) * if board.stones % 2 == 0 { 1 } else { -1 })
    };
    let score = Score::of_each(openings(desk).into_iter().map(value));
    Score { work: solver.expanded as f64, ..score }
}

fn openings(desk: &Desk) -> Vec<String> {
    let first_words =
        |text: String| text.lines().filter_map(|line| line.split(' ').next().map(String::from)).collect_vec();
    FILES.iter().flat_map(|(name, _)| first_words(desk.read(name))).collect()
}

/// Random play in which nobody takes a win. A position is kept if the mover cannot win at once and it is late in the
/// game or soon decided.
fn write_positions(stones: Range<i32>, out: &mut dyn Write, dice: &mut Dice) -> io::Result<()> {
    let mut solver = Solver::new();
    let position = || {
        let (mut board, mut opening) = (Board::default(), String::new());
        for _ in 0..dice.random_range(stones.clone()) {
            let calm =
                (0..7).filter(|&column| board.play(column).is_some_and(|next| !next.is_lost() && !next.can_win()));
            let calm = calm.collect_vec();
            let &column = calm.get(dice.random_range(0..calm.len().max(1)))?;
            (board, opening) = (board.play(column)?, format!("{opening}{}", column + 1));
        }
        let soon = (43 - board.stones - 14) / 2 + 1;
        let is_near = soon <= 0
            || solver.negamax(board, soon - 1, soon) >= soon
            || solver.negamax(board, -soon, 1 - soon) <= -soon;
        is_near.then_some(opening)
    };
    std::iter::repeat_with(position).flatten().take(POSITIONS).try_for_each(|opening| writeln!(out, "{opening}"))
}

/// Seven bits a column: the stones of the player to move, and all the stones.
#[derive(Clone, Copy, Default)]
struct Board {
    own: u64,
    all: u64,
    stones: i32,
}

impl Board {
    fn play(self, column: u32) -> Option<Self> {
        let stone = (self.all + (1 << (7 * column))) & 0b11_1111 << (7 * column);
        (stone != 0).then_some(Self { own: self.own ^ self.all, all: self.all | stone, stones: self.stones + 1 })
    }

    /// Whether the player who has just moved has four in a row.
    fn is_lost(self) -> bool {
        let theirs = self.own ^ self.all;
        [1, 6, 7, 8]
            .map(|step| (theirs & theirs >> step, step))
            .iter()
            .any(|(pairs, step)| pairs & pairs >> (2 * step) != 0)
    }

    fn can_win(self) -> bool {
        (0..7).filter_map(|column| self.play(column)).any(Self::is_lost)
    }
}

/// Alpha-beta with the middle columns first, a table of upper bounds, and the best score that is still possible.
struct Solver {
    table: Vec<u64>,
    expanded: u64,
}

impl Solver {
    fn new() -> Self {
        const PRIME: usize = 1_048_583;
        Self { table: vec![0; PRIME], expanded: 0 }
    }

    /// Null windows halve the range of scores, trying the quick wins first.
    fn solve(&mut self, board: Board) -> i32 {
        let (mut low, mut high) = ((board.stones - 42) / 2, (43 - board.stones) / 2);
        while low < high {
            let middle = low + (high - low) / 2;
            let aim = if middle <= 0 { middle.min(low / 2) } else { middle.max(high / 2) };
            match self.negamax(board, aim, aim + 1) {
                score if score <= aim => high = score,
                score => low = score,
            }
        }
        low
    }

    fn negamax(&mut self, board: Board, mut alpha: i32, beta: i32) -> i32 {
        self.expanded += 1;
        if board.stones == 42 {
            return 0;
        } else if board.can_win() {
            return (43 - board.stones) / 2;
        }
        let key = board.own + board.all;
        let slot = key as usize % self.table.len();
        let ceiling =
            if self.table[slot] >> 8 == key { i32::from(self.table[slot] as i8) } else { (41 - board.stones) / 2 };
        let beta = beta.min(ceiling);
        if alpha >= beta {
            return beta;
        }
        for next in [3, 2, 4, 1, 5, 0, 6].into_iter().filter_map(|column| board.play(column)) {
            alpha = alpha.max(-self.negamax(next, -beta, -alpha));
            if alpha >= beta {
                return alpha;
            }
        }
        self.table[slot] = key << 8 | u64::from(alpha as u8);
        alpha
    }
}
