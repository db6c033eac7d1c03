//! Models written the way a user naturally would, each in another style, against a fair twin.

mod blocks;
mod bridge;
mod courier;
mod cube;
mod grid_tiles;
mod jobs;
mod knights;
mod lights;
mod miu;
mod pegs;
mod robots;
mod rush_hour;
mod top_spin;
mod water_sort;

use crate::race::Rival::ByHand;
use crate::race::{Race, Score, command};

macro_rules! races {
    ($($model:ident: $strategy:literal),* $(,)?) => {
        pub const RACES: &[Race] = &[$(Race::new(
            concat!("natural-", stringify!($model)),
            |_| command("run", concat!("benches/models/", stringify!($model), ".space"), concat!("--strategy ", $strategy)),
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
}

fn steps<State>(path: Option<Vec<State>>) -> u32 {
    path.unwrap().len() as u32 - 1
}
