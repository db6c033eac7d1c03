//! Bidirectional search: pushes from the start, and pulls from every square on which the player could end.

use hashbrown::HashMap;
use itertools::Itertools;
use serde::Deserialize;

use super::bidirectional::bidirectional;
use super::search::{Cost, Space};

/// The lowest byte is the player's cell. Above it is a bit for each cell on which a box may stand.
type State = u64;

#[derive(Deserialize)]
pub struct Instance {
    level: Vec<String>,
}

pub fn solve(Instance { level }: Instance) -> Cost {
    let board = Board::new(&level);
    let boxes = |signs| board.marked(signs).map(|cell| board.box_bits[cell]).sum();
    let start = pack(boxes("$*"), board.marked("@+").next().unwrap());
    let targets = boxes(".*+");
    let goals = board.marked(" @$").map(|player| pack(targets, player)).collect();
    bidirectional(&Pushes(&board), &Pulls(&board), start, goals, HashMap::new())
}

fn pack(boxes: u64, player: usize) -> State {
    boxes | player as u64
}

fn unpack(state: State) -> (u64, usize) {
    (state & !0xff, state as u8 as usize)
}

struct Board {
    signs: Vec<u8>,
    width: usize,
    /// Zero for a wall, and for a corner that is no target.
    box_bits: Vec<u64>,
}

impl Board {
    fn new(level: &[String]) -> Self {
        let width = level.iter().map(String::len).all_equal_value().expect("the level is a rectangle");
        let signs = level.concat().into_bytes();
        let is_flanked = |cell: usize, step: usize| signs[cell - step] == b'#' || signs[cell + step] == b'#';
        let mut bits = (8..64).map(|bit| 1 << bit);
        let box_bit = |cell: usize| match signs[cell] {
            b'#' => 0,
            b' ' | b'@' if is_flanked(cell, 1) && is_flanked(cell, width) => 0,
            _ => bits.next().expect("the level is small"),
        };
        Self { box_bits: (0..signs.len()).map(box_bit).collect(), signs, width }
    }

    fn marked(&self, signs: &'static str) -> impl Iterator<Item = usize> {
        self.signs.iter().positions(|sign| signs.as_bytes().contains(sign))
    }

    /// The cells next to this one that are not walls.
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        [cell - self.width, cell - 1, cell + 1, cell + self.width].into_iter().filter(|&to| self.signs[to] != b'#')
    }
}

struct Pushes<'a>(&'a Board);

impl Space for Pushes<'_> {
    type State = State;

    fn successors(&self, state: State, mut visit: impl FnMut(State, Cost)) {
        let (boxes, player) = unpack(state);
        for to in self.0.neighbours(player) {
            let pushed = boxes & self.0.box_bits[to];
            let beyond = self.0.box_bits[2 * to - player] & !boxes;
            if pushed == 0 {
                visit(pack(boxes, to), 1);
            } else if beyond != 0 {
                visit(pack(boxes ^ pushed ^ beyond, to), 1);
            }
        }
    }
}

struct Pulls<'a>(&'a Board);

impl Space for Pulls<'_> {
    type State = State;

    fn successors(&self, state: State, mut visit: impl FnMut(State, Cost)) {
        let (boxes, player) = unpack(state);
        for to in self.0.neighbours(player).filter(|&to| boxes & self.0.box_bits[to] == 0) {
            visit(pack(boxes, to), 1);
            let pulled = boxes & self.0.box_bits[2 * player - to];
            if pulled != 0 {
                visit(pack(boxes ^ pulled ^ self.0.box_bits[player], to), 1);
            }
        }
    }
}
