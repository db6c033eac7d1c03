use arrayvec::ArrayVec;
use pathfinding::prelude::idastar;

const N: usize = 14;
const TURNSTILE: usize = 4;

type Ring = [u8; N];

pub fn solve() -> u32 {
    let start = [5, 11, 2, 8, 0, 13, 6, 3, 10, 1, 7, 12, 4, 9];
    idastar(&start, spins, breaks, |ring| neighbours(ring).all(|(a, b)| precedes(a, b))).unwrap().1
}

fn spins(ring: &Ring) -> ArrayVec<(Ring, u32), N> {
    let spin = |at: usize| {
        let mut next = *ring;
        (0..TURNSTILE / 2).for_each(|k| next.swap((at + k) % N, (at + TURNSTILE - 1 - k) % N));
        (next, 1)
    };
    (0..N).map(spin).collect()
}

fn breaks(ring: &Ring) -> u32 {
    (neighbours(ring).filter(|&(a, b)| !precedes(a, b) && !precedes(b, a)).count() as u32).div_ceil(2)
}

fn neighbours(ring: &Ring) -> impl Iterator<Item = (u8, u8)> {
    (0..N).map(|i| (ring[i], ring[(i + 1) % N]))
}

fn precedes(a: u8, b: u8) -> bool {
    (a + 1) % N as u8 == b
}
