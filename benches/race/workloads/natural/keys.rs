use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

const MAP: &[u8] = b"\
    #####################\
    #a....#..b..#....c..#\
    #.###.#.###.#.#####.#\
    #.#d..........e...#.#\
    #.#.#####.#####.#.#.#\
    #f..#g..#...#h..#..i#\
    ###.#.#.#.#.#.#.###.#\
    #j....#...#...#k....#\
    #.###.#####.#####.#.#\
    #..l#m.....n......#o#\
    #####################";

pub fn solve() -> u32 {
    super::steps(bfs(&(5 * 21 + 10, 0), walks, |&(_, keys)| keys == (1 << 15) - 1))
}

fn walks(&(cell, keys): &(u8, u16)) -> ArrayVec<(u8, u16), 4> {
    let enter = |cell: u8| match MAP[usize::from(cell)] {
        b'#' => None,
        b'.' => Some((cell, keys)),
        key => Some((cell, keys | 1 << (key - b'a'))),
    };
    [cell + 1, cell + 21, cell - 1, cell - 21].into_iter().filter_map(enter).collect()
}
