use arrayvec::ArrayVec;
use itertools::Itertools;
use pathfinding::prelude::bfs;

pub fn solve() -> u32 {
    let jumps_from = |a: u8| (0..36).filter(|b| (a / 6).abs_diff(b / 6) * (a % 6).abs_diff(b % 6) == 2).collect_vec();
    let jumps = (0..36).map(jumps_from).collect_vec();
    let moves = |knights: &[u8; 5]| {
        let mut moves = ArrayVec::<_, 40>::new();
        for (knight, &from) in knights.iter().enumerate() {
            for &to in jumps[usize::from(from)].iter().filter(|to| !knights.contains(to)) {
                let mut next = *knights;
                next[knight] = to;
                next.sort_unstable();
                moves.push(next);
            }
        }
        moves
    };
    super::steps(bfs(&[0, 1, 2, 3, 4], moves, |knights| *knights == [31, 32, 33, 34, 35]))
}
