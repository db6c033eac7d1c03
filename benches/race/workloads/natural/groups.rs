use arrayvec::ArrayVec;
use itertools::Itertools;
use pathfinding::prelude::dijkstra;

const ITEMS: usize = 11;

/// Each group is bits, in the place of its least item.
type Groups = [u16; ITEMS];

pub fn solve() -> u32 {
    dijkstra(&std::array::from_fn(|item| 1 << item), unions, |groups| groups[0] == (1 << ITEMS) - 1).unwrap().1
}

fn unions(groups: &Groups) -> ArrayVec<(Groups, u32), 55> {
    let weight = |group: u16| (0..ITEMS as u32).map(|item| u32::from(group >> item & 1) * (3 + item * item % 7)).sum();
    let unite = |[a, b]: [usize; 2]| {
        let mut next = *groups;
        next[a] |= std::mem::take(&mut next[b]);
        (next, weight(next[a]))
    };
    (0..ITEMS).filter(|&at| groups[at] != 0).array_combinations().map(unite).collect()
}
