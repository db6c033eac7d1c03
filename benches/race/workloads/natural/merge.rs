use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Board = [[u8; 3]; 3];

pub fn solve() -> u32 {
    super::steps(bfs(&[[1, 0, 0], [0; 3], [0; 3]], moves, |board| board.as_flattened().contains(&7)))
}

fn moves(board: &Board) -> [Board; 2] {
    let turned = std::array::from_fn(|r| std::array::from_fn(|c| board[2 - c][r]));
    let mut pushed = board.map(slid);
    pushed[1][2] = pushed[1][2].max(1);
    [turned, pushed]
}

fn slid(row: [u8; 3]) -> [u8; 3] {
    let tiles: ArrayVec<u8, 3> = row.into_iter().filter(|&tile| tile != 0).collect();
    let mut tiles = tiles.into_iter().peekable();
    std::array::from_fn(|_| tiles.next().map_or(0, |tile| tile + u8::from(tiles.next_if_eq(&tile).is_some())))
}
