//! Searches that are just large enough to be divided among threads or ranks, in each of the ways that there are.

use itertools::Itertools;
use serde_json::{Value, json};

use super::command::Folder;

const PRICED: &str = include_str!("../lattice.space");

/// Each finds the path and the counts of one thread, on any number of threads or ranks.
pub const SEARCHES: [&str; 11] = [
    "run even.space --strategy bfs",
    "run even.space --strategy bfs --goal-test generated",
    "run priced.space --strategy ucs --set spread=2 --node-limit 100000",
    "run even.space --strategy astar --set side=22",
    "run priced.space --strategy ucs --set spread=3 --set least=0",
    "run priced.space --strategy ucs --set spread=5000 --set least=1000",
    "run priced.space --strategy astar --set spread=200 --set least=50",
    "run fractions.space --strategy astar --set spread=200 --set least=50",
    "run tiles.space --strategy astar --set side=4 --set tiles=[13,8,14,3,9,1,0,7,15,5,4,10,12,2,6,11] --data target.json",
    "run salesman.space --strategy astar --data cities.json",
    "explore even.space --node-limit 100000",
];

pub fn folder() -> Folder {
    let cost = "cost least + noise(at, axis) % spread";
    let even = PRICED.replace(cost, "cost 1");
    let fractions = PRICED.replace(cost, "cost least + noise(at, axis) % spread * 0.7");
    let road = |a: u64, b: u64| if a == b { 0 } else { 100 + (a * a + b * b + 7 * a * b) * 7919 % 400 };
    let distance = (0..18).map(|a| (0..18).map(|b| road(a, b)).collect_vec()).collect_vec();
    Folder::with(&[
        ("priced.space", PRICED),
        ("even.space", &even),
        ("fractions.space", &fractions),
        ("tiles.space", include_str!("../../../examples/paths/tiles.space")),
        ("target.json", &json!({ "target": (0..16).collect_vec() }).to_string()),
        ("salesman.space", include_str!("../../../examples/paths/salesman.space")),
        ("cities.json", &json!({ "distance": distance }).to_string()),
    ])
}

/// A result without what may depend on the threads or the ranks.
pub fn lasting(mut result: Value) -> Value {
    let stats = result["stats"].as_object_mut().unwrap();
    stats.retain(|name, _| !["seconds", "stored"].contains(&name.as_str()));
    result
}
