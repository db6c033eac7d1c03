use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

/// A room has 0 in its empty places, which come last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Burrow {
    hall: [u8; 13],
    rooms: [[u8; 3]; 5],
}

pub fn solve() -> u32 {
    let start = Burrow { hall: [0; 13], rooms: [[2, 4, 5], [3, 5, 1], [1, 2, 4], [5, 1, 3], [4, 3, 2]] };
    dijkstra(&start, Burrow::moves, |burrow| burrow.rooms == [1, 2, 3, 4, 5].map(|kind| [kind; 3])).unwrap().1 as u32
}

impl Burrow {
    fn moves(&self) -> ArrayVec<(Self, usize), 48> {
        let is_settled = |kind: usize| self.rooms[kind - 1].iter().all(|&pod| pod == 0 || usize::from(pod) == kind);
        let is_clear = |a: usize, b: usize| (a.min(b)..=a.max(b)).all(|x| x == a || self.hall[x] == 0);
        let len = |kind: usize| self.rooms[kind - 1].iter().filter(|&&pod| pod != 0).count();
        let swapped = |x: usize, kind: usize, place: usize| {
            let mut next = *self;
            std::mem::swap(&mut next.hall[x], &mut next.rooms[kind - 1][place]);
            (next, usize::from(next.hall[x] | self.hall[x]) * (3 - place + x.abs_diff(2 * kind)))
        };
        let mut moves = ArrayVec::new();
        for kind in (1..=5).filter(|&kind| !is_settled(kind)) {
            let stops = [0, 1, 3, 5, 7, 9, 11, 12].into_iter().filter(|&x| is_clear(2 * kind, x));
            moves.extend(stops.map(|x| swapped(x, kind, len(kind) - 1)));
        }
        let waiting = self.hall.into_iter().map(usize::from).enumerate();
        let entering = waiting.filter(|&(x, kind)| kind != 0 && is_settled(kind) && is_clear(x, 2 * kind));
        moves.extend(entering.map(|(x, kind)| swapped(x, kind, len(kind))));
        moves
    }
}
