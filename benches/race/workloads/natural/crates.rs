use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

const MAP: [&str; 7] = ["#########", "#@      #", "# $ $ # #", "#  #    #", "# $ $ ..#", "#     ..#", "#########"];

pub fn solve() -> u32 {
    let cells = |sign| MAP.concat().bytes().rev().fold(0, |bits, cell| bits << 1 | u64::from(cell == sign));
    let [walls, docks, me, crates] = b"#.@$".map(cells);
    let walks = |&(me, crates): &(u8, u64)| {
        let walk = |step| {
            let me = me.wrapping_add_signed(step);
            let beyond = 1_u64.wrapping_shl(me.wrapping_add_signed(step).into());
            let pushes = crates >> me & 1 == 1;
            let is_free = walls >> me & 1 == 0 && !(pushes && (walls | crates) & beyond != 0);
            is_free.then_some((me, if pushes { crates ^ 1 << me | beyond } else { crates }))
        };
        [1, 9, -1, -9].into_iter().filter_map(walk).collect::<ArrayVec<_, 4>>()
    };
    super::steps(bfs(&(me.trailing_zeros() as u8, crates), walks, |&(_, crates)| crates == docks))
}
