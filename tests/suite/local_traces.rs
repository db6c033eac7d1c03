//! The traces of the local searches show what each weighed, and change nothing.

use insta::assert_snapshot;
use itertools::{Itertools, iproduct};
use serde_json::Value as Json;

use crate::support::command::Folder;

const HILLS: &str = "start A; A <-> B | C; B <-> D; C <-> E; D <-> F; maximize { A: 1, B: 2, C: 4, D: 3, E: 2, F: 9 }";
const SQUARE: &str = "state 0..31; maximize = state * state";
const BOWL: &str = "state { x: float, y: float }; start { x: 3, y: 1 }; minimize = x * x + 2 * y * y";

fn folder() -> Folder {
    Folder::with(&[("hills.space", HILLS), ("square.space", SQUARE), ("bowl.space", BOWL)])
}

fn steps(result: &Json, action: &str) -> Vec<Json> {
    result["trace"].as_array().unwrap().iter().filter(|step| step["action"] == action).cloned().collect()
}

#[test]
fn tables() {
    assert_snapshot!(folder().transcript(&[
        "run hills.space -s hill --trace",
        "run square.space -s genetic --population 4 --generations 2 --selection roulette --crossing one-point --polish 0 --trace",
        "run bowl.space -s gradient --step 0.1 --node-limit 4 --trace",
        "run bowl.space -s gradient --step 0.6",
    ]));
}

#[test]
fn the_first_moves_of_annealing() {
    let table = folder().run("run hills.space -s anneal --trace --node-limit 2000 --lang vi").out;
    assert_snapshot!(table.lines().take(15).join("\n"));
}

#[test]
fn the_details_change_no_search() {
    for (file, strategy, seed) in iproduct!(["hills", "square"], ["hill", "anneal", "genetic"], 0..3) {
        let line = format!("run {file}.space -s {strategy} --seed {seed} --node-limit 5000");
        let [plain, traced] = [line.clone(), line + " --trace"].map(|line| folder().json(&line));
        let summary = |result: &Json| {
            [&result["best"], &result["stats"]["expanded"], &result["stats"]["generated"]].map(Json::clone)
        };
        assert_eq!(summary(&plain), summary(&traced), "{file} {strategy}");
    }
}

#[test]
fn annealing_goes_on_from_what_it_accepted() {
    for file in ["hills", "square"] {
        let result = folder().json(&format!("run {file}.space -s anneal --trace"));
        let moves = result["trace"].as_array().unwrap().iter().filter(|step| step.get("neighbour").is_some());
        let pairs = moves
            .tuple_windows()
            .filter(|(first, next)| first["step"].as_u64().map(|it| it + 1) == next["step"].as_u64());
        for (first, next) in pairs {
            let reached = if first["action"] == "accept" { &first["neighbour"]["state"] } else { &first["state"] };
            assert_eq!(reached, &next["state"], "{first}");
        }
        assert!(
            steps(&result, "accept").iter().any(|step| step["chance"] != 1.0) && !steps(&result, "refuse").is_empty()
        );
    }
}

#[test]
fn parents_come_from_the_population_and_one_point_joins_their_bits() {
    let result = folder()
        .json("run square.space -s genetic --population 6 --generations 8 --crossing one-point --polish 0 --trace");
    let mut members = Vec::new();
    for step in result["trace"].as_array().unwrap() {
        members = step["members"].as_array().cloned().unwrap_or(members);
        let Some(parents) = step["parents"].as_array() else { continue };
        assert!(parents.iter().all(|parent| members.contains(parent)));
        if let Some(cut) = step["cut"].as_u64() {
            let [head, tail] = [0, 1].map(|at| parents[at]["state"].as_u64().unwrap());
            assert_eq!(step["crossover"]["state"], head & !(31 >> cut) | tail & 31 >> cut);
        }
    }
    assert_eq!(steps(&result, "breed").len(), 48);
}

#[test]
fn a_fixed_step_follows_the_formula_to_the_bottom() {
    let result = folder().json("run bowl.space -s gradient --step 0.1 --trace");
    for (step, number) in steps(&result, "slope").iter().zip(0..20) {
        let [x, y] = ["x", "y"].map(|axis| step["state"][axis].as_f64().unwrap());
        assert!((x - 3.0 * 0.8_f64.powi(number)).abs() < 1e-6 && (y - 0.6_f64.powi(number)).abs() < 1e-6, "{step}");
    }
    assert!(result["value"].as_f64().unwrap() < 1e-12);
}
