//! Random 15-puzzles, by IDA* with three additive databases of five tiles each (Korf and Felner, 2002).

use std::io::{self, Write};

use itertools::Itertools;
use rand::seq::SliceRandom;
use serde_json::json;

use super::patterns::{PatternDatabase, with};
use super::search::{Cost, Space, idastar};
use crate::desk::{Desk, Dice};
use crate::race::{Score, command};

const FILE: &str = "korf100.csv";
const BOARDS: usize = 100;
const BLANK: usize = 0;
const TARGET: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The blank, and then the three patterns. A tile's label is its place here.
const LABELLED: [u8; 16] = [0, 1, 4, 5, 8, 12, 2, 3, 6, 7, 11, 9, 10, 13, 14, 15];
const FIRST_LABELS: [usize; 3] = [1, 6, 11];

pub fn run(desk: &Desk) -> Vec<String> {
    desk.fetch(FILE, write_boards);
    desk.write("boards.jsonl", |out, _| {
        boards(desk).iter().try_for_each(|tiles| writeln!(out, "{}", json!({ "tiles": tiles })))
    });
    let options = format!("--set side=4 --set target={} --heuristic derived --instances boards.jsonl", json!(TARGET));
    command("run", "examples/paths/tiles.space", &options)
}

/// After the header, the last column of each line holds the tiles, with spaces between them.
fn boards(desk: &Desk) -> Vec<[u8; 16]> {
    let tiles = |line: &str| line.rsplit(',').next()?.split(' ').map(|tile| tile.parse().unwrap()).collect_array();
    desk.read(FILE).lines().skip(1).map(|line| tiles(line).expect("a board has sixteen tiles")).collect()
}

/// Draws evenly from the boards that can be solved.
fn write_boards(out: &mut dyn Write, dice: &mut Dice) -> io::Result<()> {
    let boards = std::iter::repeat_with(|| {
        let mut tiles = TARGET;
        tiles.shuffle(dice);
        tiles
    });
    writeln!(out, "tiles")?;
    boards.filter(is_solvable).take(BOARDS).try_for_each(|tiles| writeln!(out, "{}", tiles.iter().format(" ")))
}

/// A move changes the parity of the permutation, and that of the blank's distance from its corner.
fn is_solvable(tiles: &[u8; 16]) -> bool {
    let inversions: usize = (0..16).map(|cell| tiles[..cell].iter().filter(|&&tile| tile > tiles[cell]).count()).sum();
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    (inversions + blank / 4 + blank % 4).is_multiple_of(2)
}

pub fn twin(desk: &Desk) -> Score {
    let tables = FIRST_LABELS.map(table);
    let heuristic = |board: &Board| {
        let distance =
            |pattern: usize| tables[pattern][(board.cells >> (4 * FIRST_LABELS[pattern])) as usize & 0xf_ffff];
        (distance(0) + distance(1) + distance(2)).into()
    };
    let solve = |tiles| idastar(&Slides, Board::new(tiles), Board::new(TARGET), heuristic).into();
    Score::of_each(boards(desk).into_iter().map(solve))
}

/// The moves of five tiles, with the blank wherever it serves best.
fn table(first: usize) -> Vec<u8> {
    let pattern = std::iter::once(BLANK).chain(first..first + 5).map(|label| (label, 16));
    let database = PatternDatabase::new(&PatternSlides, LABELLED, pattern);
    database.distances.chunks(16).map(|by_blank| *by_blank.iter().min().unwrap() as u8).collect_vec()
}

fn for_each_neighbour(cell: u8, mut visit: impl FnMut(u8)) {
    for (is_inside, step) in [(cell >= 4, -4), (!cell.is_multiple_of(4), -1), (cell % 4 < 3, 1), (cell < 12, 4)] {
        if is_inside {
            visit(cell.wrapping_add_signed(step));
        }
    }
}

/// To move a tile that is outside the pattern costs nothing.
struct PatternSlides;

impl Space for PatternSlides {
    /// The cell of each label.
    type State = [u8; 16];

    fn successors(&self, cells: Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        for_each_neighbour(cells[BLANK], |to| {
            let slid = cells.map(|cell| if cell == to { cells[BLANK] } else { cell });
            visit(with(slid, BLANK, to), (slid != cells).into());
        });
    }
}

/// Four bits for the label in each cell, and for the cell of each label. Five of the latter are an index into a table.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Board {
    labels: u64,
    cells: u64,
}

impl Board {
    fn new(tiles: [u8; 16]) -> Self {
        (0..).zip(tiles).fold(Self { labels: 0, cells: 0 }, |Self { labels, cells }, (cell, tile): (u64, _)| {
            let label = LABELLED.iter().position(|&labelled| labelled == tile).unwrap() as u64;
            Self { labels: labels | label << (4 * cell), cells: cells | cell << (4 * label) }
        })
    }
}

struct Slides;

impl Space for Slides {
    type State = Board;

    fn successors(&self, Board { labels, cells }: Board, mut visit: impl FnMut(Board, Cost)) {
        let blank = cells as u8 & 15;
        for_each_neighbour(blank, |to| {
            let label = labels >> (4 * to) & 15;
            let change = u64::from(blank ^ to);
            let labels = labels ^ label << (4 * to) ^ label << (4 * blank);
            visit(Board { labels, cells: cells ^ change ^ change << (4 * label) }, 1);
        });
    }
}
