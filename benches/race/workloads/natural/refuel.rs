use arrayvec::ArrayVec;
use pathfinding::prelude::dijkstra;

const TOWNS: u32 = 20_000;

pub fn solve() -> u32 {
    let road = |t: u32, k: u32| (((t * k * k + 7 * k + t / 3) % TOWNS) as u16, (5 + (t + 11 * k) % 40) as u8);
    let roads: Vec<ArrayVec<_, 4>> = (0..TOWNS).map(|t| (1..=2 + t % 3).map(|k| road(t, k)).collect()).collect();
    let prices: Vec<_> = (0..TOWNS).map(|t| 1 + t * t % 97).collect();
    let moves = |&(town, tank): &(u16, u8)| -> ArrayVec<_, 5> {
        let buy = (tank < 100).then(|| ((town, tank + 1), prices[usize::from(town)]));
        let drives = roads[usize::from(town)].iter().filter_map(|&(to, fuel)| Some(((to, tank.checked_sub(fuel)?), 0)));
        buy.into_iter().chain(drives).collect()
    };
    dijkstra(&(0, 0), moves, |&state| state == (12_345, 100)).unwrap().1
}
