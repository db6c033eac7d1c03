use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

type Board = [u8; 10];

pub fn solve() -> u32 {
    super::steps(bfs(b"_987654321", slides, |board| board == b"123456789_"))
}

fn slides(board: &Board) -> ArrayVec<Board, 3> {
    let gap = board.iter().position(|&tile| tile == b'_').unwrap();
    let sides = [(gap >= 5, -5), (gap % 5 > 0, -1), (gap % 5 < 4, 1), (gap < 5, 5)];
    let slid = |(_, step)| {
        let mut next = *board;
        next.swap(gap, gap.wrapping_add_signed(step));
        next
    };
    sides.into_iter().filter(|&(is_inside, _)| is_inside).map(slid).collect()
}
