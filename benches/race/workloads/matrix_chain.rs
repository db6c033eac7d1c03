//! The cheapest order in which to multiply 500 matrices.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::race::{Race, Rival, Score, command};

const MATRICES: usize = 500;
const FILE: &str = "matrices.json";

pub const RACES: &[Race] = &[Race::new("matrix-chain", run, Rival::ByHand(twin))];

#[derive(Serialize, Deserialize)]
struct Chain {
    dims: Vec<u64>,
}

fn run(desk: &Desk) -> Vec<String> {
    desk.write(FILE, |out, dice| {
        Ok(serde_json::to_writer(out, &Chain { dims: (0..=MATRICES).map(|_| dice.random_range(5..100)).collect() })?)
    });
    command("run", "examples/reductions/matrix_chain.space", &format!("--data {FILE}"))
}

fn twin(desk: &Desk) -> Score {
    let Chain { dims } = serde_json::from_str(&desk.read(FILE)).unwrap();
    Score::of(cheapest(&dims, &mut vec![[0; MATRICES]; MATRICES], 0, MATRICES - 1) as f64)
}

/// A memoised recursion over a plain table, in which 0 means not yet known.
fn cheapest(dims: &[u64], memo: &mut [[u64; MATRICES]], i: usize, j: usize) -> u64 {
    if i < j && memo[i][j] == 0 {
        let split =
            |k| cheapest(dims, memo, i, k) + cheapest(dims, memo, k + 1, j) + dims[i] * dims[k + 1] * dims[j + 1];
        memo[i][j] = (i..j).map(split).min().unwrap();
    }
    memo[i][j]
}
