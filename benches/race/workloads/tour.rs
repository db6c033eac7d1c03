//! Ten seconds of annealing on a round trip through 1,002 cities, in the format and size of TSPLIB's `pr1002`.

use std::time::Instant;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};

use crate::desk::{Desk, Dice};
use crate::race::Rival::{ByHand, OneThread};
use crate::race::{Race, Score, command};

const CITIES: usize = 1002;
const FILE: &str = "pr1002.tsp";
const SECONDS: f64 = 10.0;

pub const RACES: &[Race] = &[
    Race { answer: "/value", tolerance: 0.03, work: Some("/stats/generated"), ..Race::new("tour", run, ByHand(twin)) },
    Race { answer: "/value", ..Race::new("threads-restarts", restarts, OneThread) },
];

fn run(desk: &Desk) -> Vec<String> {
    anneal(desk, &format!("--time-limit {SECONDS}"))
}

fn restarts(desk: &Desk) -> Vec<String> {
    anneal(desk, "--restarts 15")
}

fn anneal(desk: &Desk, options: &str) -> Vec<String> {
    desk.fetch(FILE, |out, dice| {
        (1..=CITIES).try_for_each(|city| {
            writeln!(out, "{city} {} {}", dice.random_range(0..16_000), dice.random_range(0..10_000))
        })
    });
    command("run", "examples/optimisation/tour.space", &format!("--set file=@{FILE} --strategy anneal {options}"))
}

/// 2-opt moves priced by their four edges, under temperatures that were tuned to this size by hand.
fn twin(desk: &Desk) -> Score {
    const BETWEEN_CLOCK_READINGS: u32 = 100_000;
    let began = Instant::now();
    let city = |line: &str| line.split_whitespace().map(|word| word.parse::<f64>().ok()).collect_tuple();
    let cities =
        desk.read(FILE).lines().filter_map(city).filter_map(|(number, x, y)| number.and(x.zip(y))).collect_vec();
    let length = |a: &(f64, f64), b: &(f64, f64)| f64::hypot(a.0 - b.0, a.1 - b.1).round() as i32;
    let distance: Vec<[i32; CITIES]> = cities.iter().map(|a| std::array::from_fn(|b| length(a, &cities[b]))).collect();
    let (mut order, mut dice, mut moves) = ((0..CITIES).collect_vec(), Dice::seed_from_u64(1), 0.0);
    while let spent @ ..1.0 = began.elapsed().as_secs_f64() / SECONDS {
        let temperature = 300.0 * 0.02_f64.powf(spent);
        for _ in 0..BETWEEN_CLOCK_READINGS {
            let (i, j) = (dice.random_range(0..CITIES), dice.random_range(0..CITIES));
            let (i, j) = (i.min(j), i.max(j));
            let [a, b, c, d] = [i, (i + 1) % CITIES, j, (j + 1) % CITIES].map(|place| order[place]);
            let change = f64::from(distance[a][c] + distance[b][d] - distance[a][b] - distance[c][d]);
            if i < j
                && (change <= 0.0
                    || change < 15.0 * temperature && dice.random::<f64>() < (-change / temperature).exp())
            {
                order[i + 1..=j].reverse();
            }
        }
        moves += f64::from(BETWEEN_CLOCK_READINGS);
    }
    Score { work: moves, ..Score::of((0..CITIES).map(|i| distance[order[i]][order[(i + 1) % CITIES]]).sum::<i32>()) }
}
