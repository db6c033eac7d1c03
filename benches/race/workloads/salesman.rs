//! The shortest round trip through twenty random points, exactly.

use arrayvec::ArrayVec;
use pathfinding::prelude::astar;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::race::{Race, Rival, Score, command};

const CITIES: usize = 20;
const FILE: &str = "twenty_cities.json";

pub const RACES: &[Race] = &[
    Race::new("salesman", |desk| run(desk, "astar"), Rival::ByHand(twin)),
    Race::new("threads-salesman", |desk| run(desk, "astar"), Rival::OneThread),
    Race::new("threads-ucs", |desk| run(desk, "ucs"), Rival::OneThread),
];

#[derive(Serialize, Deserialize)]
struct Map {
    distance: [[u32; CITIES]; CITIES],
}

fn run(desk: &Desk, strategy: &str) -> Vec<String> {
    desk.fetch(FILE, |out, dice| {
        let points = [(); CITIES].map(|()| (dice.random_range(0.0..1000.0), dice.random_range(0.0..1000.0)));
        let distance = points.map(|a| points.map(|b| f64::hypot(a.0 - b.0, a.1 - b.1).round() as u32));
        Ok(serde_json::to_writer(out, &Map { distance })?)
    });
    command("run", "examples/paths/salesman.space", &format!("--data {FILE} --strategy {strategy}"))
}

/// A state is a bit for each city left, and the current city.
fn twin(desk: &Desk) -> Score {
    let Map { distance } = serde_json::from_str(&desk.read(FILE)).unwrap();
    let cheapest_in: [u32; CITIES] = std::array::from_fn(|city| {
        (0..CITIES).filter(|&from| from != city).map(|from| distance[from][city]).min().unwrap()
    });
    let moves = |&(left, at): &(u32, u8)| -> ArrayVec<_, CITIES> {
        let next = if left == 0 && at != 0 { 1 } else { left };
        cities(next).map(|city| ((left & !(1 << city), city as u8), distance[usize::from(at)][city])).collect()
    };
    let estimate = |&(left, at): &(u32, u8)| cities(left | u32::from(at != 0)).map(|city| cheapest_in[city]).sum();
    Score::of(astar(&((1 << CITIES) - 2, 0), moves, estimate, |&state| state == (0, 0)).unwrap().1)
}

fn cities(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let city = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(city)
    })
}
