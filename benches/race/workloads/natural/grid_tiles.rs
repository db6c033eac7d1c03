use arrayvec::ArrayVec;
use pathfinding::prelude::idastar;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Puzzle {
    board: [[u8; 4]; 4],
    blank: (u8, u8),
}

pub fn solve() -> u32 {
    let start = Puzzle { board: [[13, 5, 4, 10], [9, 12, 8, 14], [2, 3, 7, 1], [0, 15, 11, 6]], blank: (3, 0) };
    let is_solved = |puzzle: &Puzzle| puzzle.board.as_flattened().iter().copied().eq(0..16);
    idastar(&start, slides, distance, is_solved).unwrap().1
}

fn slides(puzzle: &Puzzle) -> ArrayVec<(Puzzle, u32), 4> {
    let (row, col) = puzzle.blank;
    let around = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    let slide = |(r, c): (u8, u8)| {
        let mut board = puzzle.board;
        board[usize::from(row)][usize::from(col)] = std::mem::take(&mut board[usize::from(r)][usize::from(c)]);
        (Puzzle { board, blank: (r, c) }, 1)
    };
    around.into_iter().filter(|&(r, c)| r < 4 && c < 4).map(slide).collect()
}

fn distance(puzzle: &Puzzle) -> u32 {
    let tiles = (0..).zip(puzzle.board.as_flattened()).filter(|&(_, &tile)| tile != 0);
    tiles.map(|(cell, &tile): (u8, _)| u32::from((cell / 4).abs_diff(tile / 4) + (cell % 4).abs_diff(tile % 4))).sum()
}
