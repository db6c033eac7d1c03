//! Problems too hard for blind search, where `spacec` has two threads and no heuristic but what it derives.
//!
//! Each twin has one thread, and a method chosen for its problem. Its time includes that of building any tables.

mod agents;
mod bidirectional;
mod blocks;
mod gripper;
mod hanoi;
mod logistics;
mod pancakes;
mod patterns;
mod rubik;
mod salesman;
mod search;
mod sokoban;
mod tiles;
mod top_spin;

use serde::de::DeserializeOwned;

use crate::desk::Desk;
use crate::race::Rival::ByHand;
use crate::race::{Race, Score, command};

/// A row has the name of a file in `benches/models/derived/`, its model, and any further options.
macro_rules! races {
    ($($instance:ident: $model:ident $options:literal),* $(,)?) => {
        pub const RACES: &[Race] = &[
            $(race(
                concat!("derived-", stringify!($instance)),
                |_| run(stringify!($model), stringify!($instance), $options),
                |_| Score::of($model::solve(read(stringify!($instance)))),
            ),)*
            race("derived-tiles", tiles::run, tiles::twin),
        ];
    };
}

// The models that have a heuristic of their own are told to derive one instead.
races! {
    agents: agents "",
    blocks: blocks "",
    gripper: gripper "",
    hanoi: hanoi "",
    logistics: logistics "",
    pancakes: pancakes "--heuristic derived",
    rubik: rubik "",
    salesman: salesman "--heuristic derived",
    sokoban: sokoban "--heuristic derived",
    sokoban2: sokoban "--heuristic derived",
    top_spin: top_spin "",
}

const fn race(name: &'static str, command: fn(&Desk) -> Vec<String>, twin: fn(&Desk) -> Score) -> Race {
    Race { threads: 2, needs_proof: true, ..Race::new(name, command, ByHand(twin)) }
}

fn run(model: &str, instance: &str, options: &str) -> Vec<String> {
    let options = format!("{options} --time-limit 20 --memory-limit 4G");
    // The example of Sokoban has an expert's formulation, and this race is for the plain one.
    let folder = if model == "sokoban" { "benches/models" } else { "examples/paths" };
    let mut arguments = command("run", &format!("{folder}/{model}.space"), &options);
    arguments.extend(["--data".into(), path(instance)]);
    arguments
}

fn read<Instance: DeserializeOwned>(instance: &str) -> Instance {
    serde_json::from_slice(&std::fs::read(path(instance)).unwrap()).unwrap()
}

fn path(instance: &str) -> String {
    format!("{}/benches/models/derived/{instance}.json", env!("CARGO_MANIFEST_DIR"))
}
