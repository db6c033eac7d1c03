//! Models written the way a user naturally would, each in another style, against a fair twin.

mod blizzard;
mod blocks;
mod bridge;
mod burrow;
mod countdown;
mod counters;
mod courier;
mod crates;
mod crucible;
mod cube;
mod digits;
mod elevator;
mod errands;
mod factory;
mod flips;
mod flood;
mod grid_tiles;
mod groups;
mod herd;
mod hoppers;
mod jobs;
mod jugs;
mod keys;
mod knights;
mod ladder;
mod lexicon;
mod life;
mod lights;
mod merge;
mod miu;
mod pegs;
mod refuel;
mod rewrite;
mod robots;
mod rotations;
mod rush_hour;
mod shunt;
mod slide;
mod snake;
mod stacks;
mod terrain;
mod top_spin;
mod towers;
mod water_sort;

use crate::race::Rival::ByHand;
use crate::race::{Race, Score, command};

macro_rules! races {
    ($($model:ident: $strategy:literal),* $(,)?) => {
        pub const RACES: &[Race] = &[$(Race::new(
            concat!("natural-", stringify!($model)),
            |_| command("run", concat!("benches/models/", stringify!($model), ".space"), &options($strategy)),
            ByHand(|_| Score::of($model::solve())),
        )),*];
    };
}

races! {
    grid_tiles: "idastar",
    pegs: "bfs",
    blocks: "bfs",
    robots: "bfs",
    miu: "bfs",
    cube: "bfs",
    jobs: "ucs",
    lights: "bfs",
    bridge: "ucs",
    courier: "astar",
    knights: "astar",
    rush_hour: "bfs",
    top_spin: "idastar",
    water_sort: "bfs",
    ladder: "bfs",
    elevator: "bfs",
    crucible: "ucs",
    jugs: "bfs",
    snake: "bfs",
    terrain: "ucs",
    digits: "bfs",
    herd: "bfs",
    hoppers: "bfs",
    merge: "bfs",
    slide: "bfs",
    towers: "bfs",
    crates: "bfs",
    keys: "bfs",
    errands: "ucs",
    stacks: "bfs",
    flips: "idastar",
    factory: "bfs",
    rewrite: "bfs",
    shunt: "bfs",
    burrow: "ucs",
    blizzard: "bfs",
    counters: "bfs",
    countdown: "bfs",
    lexicon: "bfs",
    flood: "bfs",
    life: "bfs",
    refuel: "ucs",
    rotations: "bfs",
    groups: "ucs",
}

/// The rival's breadth-first search tests a state for a goal when it is generated, as that of `auto` does and `bfs` does not.
fn options(strategy: &str) -> String {
    if strategy == "bfs" { "--heuristic none".into() } else { format!("--strategy {strategy}") }
}

fn steps<State>(path: Option<Vec<State>>) -> u32 {
    path.unwrap().len() as u32 - 1
}
