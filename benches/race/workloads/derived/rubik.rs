//! Bidirectional search on the pieces of the cube.

use hashbrown::HashMap;
use serde::Deserialize;

use super::bidirectional::bidirectional;
use super::search::{Cost, Space};

const FACES: &str = "URFDLB";
const CORNER_RINGS: [[u8; 4]; 6] = [[0, 1, 2, 3], [0, 3, 7, 4], [1, 0, 4, 5], [4, 7, 6, 5], [2, 1, 5, 6], [3, 2, 6, 7]];
const EDGE_RINGS: [[u8; 4]; 6] =
    [[0, 1, 2, 3], [0, 11, 4, 8], [1, 8, 5, 9], [4, 7, 6, 5], [2, 9, 6, 10], [3, 10, 7, 11]];

/// The position of each of the eight corners and twelve edges.
type Cube = [u8; 20];

#[derive(Deserialize)]
pub struct Instance {
    scramble: String,
}

pub fn solve(Instance { scramble }: Instance) -> Cost {
    let turns = Turns(std::array::from_fn(quarter_turn));
    let solved: Cube =
        std::array::from_fn(|piece| piece as u8).map(|p| if p < 8 { corner(p, 0) } else { edge(p - 8, 0) });
    let start = scramble.split_whitespace().fold(solved, |cube, word| {
        let (face, suffix) = word.split_at(1);
        let quarters = 1 + ["", "2", "'"].iter().position(|&known| known == suffix).unwrap();
        (0..quarters).fold(cube, |cube, _| turns.quarter(cube, FACES.find(face).unwrap()))
    });
    bidirectional(&turns, &turns, start, vec![solved], HashMap::new())
}

fn corner(slot: u8, twist: u8) -> u8 {
    3 * slot + twist % 3
}

fn edge(slot: u8, flip: u8) -> u8 {
    24 + 2 * slot + flip % 2
}

/// Where a face takes each position. The table has room for any byte, which spares a bounds check.
fn quarter_turn(face: usize) -> [u8; 256] {
    let mut table = std::array::from_fn(|position| position as u8);
    let name = &FACES[face..=face];
    for from in 0..4 {
        let to = (from + 1) % 4;
        let twist = if "UD".contains(name) { 0 } else { 1 + from as u8 % 2 };
        let flip = u8::from("FB".contains(name));
        for old in 0..3 {
            table[usize::from(corner(CORNER_RINGS[face][from], old))] = corner(CORNER_RINGS[face][to], old + twist);
        }
        for old in 0..2 {
            table[usize::from(edge(EDGE_RINGS[face][from], old))] = edge(EDGE_RINGS[face][to], old + flip);
        }
    }
    table
}

struct Turns([[u8; 256]; 6]);

impl Turns {
    fn quarter(&self, cube: Cube, face: usize) -> Cube {
        cube.map(|position| self.0[face][usize::from(position)])
    }
}

impl Space for Turns {
    type State = Cube;

    fn successors(&self, cube: Cube, mut visit: impl FnMut(Cube, Cost)) {
        for face in 0..FACES.len() {
            let mut next = cube;
            for _ in 0..3 {
                next = self.quarter(next, face);
                visit(next, 1);
            }
        }
    }
}
