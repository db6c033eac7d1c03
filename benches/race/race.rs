//! What a row of the benchmark is.

use serde::{Deserialize, Serialize};

use crate::desk::Desk;

pub struct Race {
    pub name: &'static str,
    /// Writes any input files on the desk, and gives the arguments of `spacec`, which runs there.
    pub command: fn(&Desk) -> Vec<String>,
    pub rival: Rival,
    /// Where the answer stands in each JSON result.
    pub answer: &'static str,
    /// How far the two answers may differ, as a part of the rival's.
    pub tolerance: f64,
    /// For a race of rates rather than times: where the amount of work stands in each result.
    pub work: Option<&'static str>,
    /// The threads that `spacec` has against a program written by hand, which has one.
    pub threads: u32,
    /// Whether each result must be proved optimal, which one that a limit cut short is not.
    pub needs_proof: bool,
}

pub enum Rival {
    /// A program on the `pathfinding` crate or on nothing. It reads its input from the desk.
    ByHand(fn(&Desk) -> Score),
    /// The same command, which races on two threads.
    OneThread,
    /// None: the race only gives a time.
    Clock { answer: f64 },
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    /// One for each instance.
    pub answers: Vec<f64>,
    /// Moves or positions, in a race of rates; otherwise 1.
    pub work: f64,
}

impl Race {
    /// A race for the cost of a solution.
    pub const fn new(name: &'static str, command: fn(&Desk) -> Vec<String>, rival: Rival) -> Self {
        Self { name, command, rival, answer: "/cost", tolerance: 1e-9, work: None, threads: 1, needs_proof: false }
    }

    pub fn check(&self, ours: &[f64], theirs: &[f64]) -> Result<(), String> {
        if ours.len() != theirs.len() {
            return Err(format!("spacec gives {} answers, its rival {}", ours.len(), theirs.len()));
        }
        match ours.iter().zip(theirs).find(|&(ours, theirs)| (ours - theirs).abs() > self.tolerance * theirs.abs()) {
            Some((ours, theirs)) => Err(format!("spacec answers {ours}, its rival {theirs}")),
            None => Ok(()),
        }
    }
}

impl Score {
    pub fn of(answer: impl Into<f64>) -> Self {
        Self::of_each([answer.into()])
    }

    pub fn of_each(answers: impl IntoIterator<Item = f64>) -> Self {
        Self { answers: answers.into_iter().collect(), work: 1.0 }
    }
}

/// The arguments for a problem, whose path is from the project's root. The options hold no spaces of their own.
pub fn command(verb: &str, problem: &str, options: &str) -> Vec<String> {
    let problem = format!("{}/{problem}", env!("CARGO_MANIFEST_DIR"));
    [verb, &problem].into_iter().chain(options.split_whitespace()).map(String::from).collect()
}
