use arrayvec::ArrayVec;
use pathfinding::prelude::astar;

const SIZE: usize = 12;
const TOWN: [&[u8; SIZE]; SIZE] = [
    b"F..,,.#.....",
    b".#.,~.#.##,.",
    b".#..~...,,,.",
    b".##.~~#..#..",
    b"....,.#F.#~.",
    b",,#......#~.",
    b"~,#.##,,....",
    b"..#..#~~.##.",
    b".....#,,..#.",
    b".##F....#...",
    b".,,.##..#.,F",
    b"..~.....,.~.",
];
const TANK: u8 = 24;
const CAPACITY: u32 = 2;
const ORDERS: &[(Spot, Spot)] = &[
    ((0, 5), (11, 0)),
    ((7, 1), (0, 11)),
    ((11, 7), (2, 2)),
    ((3, 10), (8, 4)),
    ((5, 5), (9, 10)),
    ((8, 9), (4, 0)),
    ((2, 7), (10, 3)),
];

type Spot = (u8, u8);

/// `waiting` and `carried` have a bit for each parcel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Robot {
    at: Spot,
    fuel: u8,
    waiting: u16,
    carried: u16,
}

pub fn solve() -> u32 {
    let start = Robot { at: (0, 0), fuel: TANK, waiting: (1 << ORDERS.len()) - 1, carried: 0 };
    astar(&start, moves, longest_errand, |robot| robot.waiting | robot.carried == 0).unwrap().1
}

fn moves(&robot: &Robot) -> ArrayVec<(Robot, u32), { 5 + ORDERS.len() }> {
    let Robot { at: (row, col), fuel, waiting, carried } = robot;
    let mut moves = ArrayVec::new();
    if fuel > 0 {
        for at in [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)] {
            let effort = match ground(at) {
                None | Some(b'#') => continue,
                Some(b'~') => 5,
                Some(b',') => 2,
                Some(_) => 1,
            };
            moves.push((Robot { at, fuel: fuel - 1, ..robot }, effort));
        }
    }
    if ground(robot.at) == Some(b'F') && fuel < TANK {
        moves.push((Robot { fuel: TANK, ..robot }, 4));
    }
    for (parcel, from, _) in orders() {
        if waiting & parcel != 0 && robot.at == from && carried.count_ones() < CAPACITY {
            moves.push((Robot { waiting: waiting ^ parcel, carried: carried | parcel, ..robot }, 1));
        }
    }
    for (parcel, _, to) in orders() {
        if carried & parcel != 0 && robot.at == to {
            moves.push((Robot { carried: carried ^ parcel, ..robot }, 1));
        }
    }
    moves
}

fn longest_errand(robot: &Robot) -> u32 {
    let work_left = |(parcel, from, to)| {
        if robot.waiting & parcel != 0 {
            distance(robot.at, from) + distance(from, to) + 2
        } else if robot.carried & parcel != 0 {
            distance(robot.at, to) + 1
        } else {
            0
        }
    };
    orders().map(work_left).fold(0, u32::max)
}

fn orders() -> impl Iterator<Item = (u16, Spot, Spot)> {
    ORDERS.iter().enumerate().map(|(parcel, &(from, to))| (1 << parcel, from, to))
}

fn ground((row, col): Spot) -> Option<u8> {
    TOWN.get(usize::from(row))?.get(usize::from(col)).copied()
}

fn distance(a: Spot, b: Spot) -> u32 {
    u32::from(a.0.abs_diff(b.0) + a.1.abs_diff(b.1))
}
