//! Tabu search (Glover, 1986): move to the best neighbour that was not visited recently, better or not.

use std::collections::VecDeque;

use foldhash::HashSet;
use rand::RngExt;

use super::OptimisationRun;
use super::candidates::{Candidates, stage};
use super::evolution_strategy::follow_constraints;
use super::parallel_tasks::{TaskRunner, attempts_in_time};
use super::walker::Walker;
use crate::limits::Halt;
use crate::search::store::packed;
use crate::search::{Cost, is_cheaper};

/// How many steps a state stays tabu.
const TENURE: usize = 10_000;

pub fn tabu(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    let count = attempts_in_time(run);
    TaskRunner::new(run, count)
        .repeat(run, count, &|run, attempt| search_from(Walker::for_attempt(run, space, attempt)?, attempt))
}

/// Ends when nothing better has turned up for long, or every neighbour is tabu.
fn search_from(mut walker: Walker, attempt: u64) -> Result<(), Halt> {
    let first = packed::hash(&walker.at().state);
    let mut recent = VecDeque::from([first]);
    let mut tabu = HashSet::from_iter([first]);
    let mut losses = Vec::new();
    let mut best = walker.at().clone();
    let mut evaluated = 0;
    let mut last_gain = 0;
    while walker.can_improve()
        && evaluated - last_gain < walker.space.usual_moves()
        && evaluated < walker.space.longest_climb()
    {
        walker.evaluate_neighbours(&mut losses)?;
        if !step(&mut walker, &mut losses, &mut tabu)? {
            break;
        }
        recent.push_back(packed::hash(&walker.at().state));
        recent.drain(..recent.len().saturating_sub(TENURE)).for_each(|oldest| _ = tabu.remove(&oldest));
        evaluated += losses.len() as u64;
        if is_cheaper(walker.at().loss, best.loss) {
            (best, last_gain) = (walker.at().clone(), evaluated);
        }
    }
    walker.jump(&best.state, best.loss)?;
    follow_constraints(&mut walker)?;
    let loss = walker.at().loss;
    stage(walker.run, "climb", (attempt + 1) as f64, loss)
}

/// Moves to the best neighbour whose hash is not in `tabu`, and adds it. Ties are broken at random.
fn step(walker: &mut Walker, losses: &mut [Cost], tabu: &mut HashSet<u64>) -> Result<bool, Halt> {
    let first = walker.rng.random_range(0..losses.len().max(1));
    loop {
        walker.run.watch.poll()?;
        let left = (first..losses.len()).chain(0..first).filter(|&index| !losses[index].is_nan());
        let Some(index) = left.min_by(|&a, &b| losses[a].total_cmp(&losses[b])) else { return Ok(false) };
        let neighbour = walker.neighbour(index)?;
        if tabu.insert(packed::hash(&neighbour)) {
            return walker.jump(&neighbour, losses[index]).map(|()| true);
        }
        losses[index] = Cost::NAN;
    }
}
