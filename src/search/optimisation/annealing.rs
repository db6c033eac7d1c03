//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983): a random move that adds d to the loss is taken with
//! chance e^(-d/T), while T falls.
//!
//! A quick first cooling finds the temperatures between which the problem takes shape. The slow one spends the rest of
//! the budget there.

use std::sync::LazyLock;

use rand::RngExt;

use super::OptimisationRun;
use super::budget::Budget;
use super::candidates::{Candidates, stage};
use super::details;
use super::parallel_tasks::{TaskRunner, attempts, attempts_in_time};
use super::walker::Walker;
use crate::limits::{Halt, Limit};
use crate::search::Cost;

const STAGES: u32 = 100;
/// The last stages, in which only details change.
const FINE_STAGES: u32 = 15;

pub fn anneal(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    // Beyond this length, several coolings do better than one.
    let longest = (space.size.pow(2) * 5000).max(space.usual_moves());
    let moves = if run.watch.time_left().is_some() { longest } else { space.usual_moves() };
    let count = attempts_in_time(run);
    let planned = attempts(run);
    let mut runner = TaskRunner::new(run, count);
    let threads = runner.threads();
    runner.repeat(run, count, &|run, attempt| {
        let turns_left = planned.map_or(1, |count| (count - attempt).div_ceil(threads));
        let budget = Budget::new(run, moves).share_of_time(1.0 / turns_left as f64);
        cool(&mut Walker::for_attempt(run, space, attempt)?, budget)
    })
}

pub fn cool(walker: &mut Walker, budget: Budget) -> Result<(), Halt> {
    if walker.run.watch.time_left().is_some_and(|left| left.is_zero()) {
        return Err(Limit::Time.into());
    }
    let start = walker.at().clone();
    let [hot, cool, frozen] = temperatures(walker, budget)?;
    // Rules may not lead back from where the first cooling ended.
    walker.jump(&start.state, start.loss)?;
    let fall = |from: f64, to: f64, stages| {
        (0..stages).map(move |at| from * (to / from).powf(f64::from(at) / f64::from(stages)))
    };
    let schedule = fall(hot, cool, STAGES - FINE_STAGES - 1).chain(fall(cool, frozen, FINE_STAGES)).chain([0.0]);
    for (temperature, stages_left) in schedule.zip((1..=STAGES).rev()) {
        if walker.can_improve() {
            hold(walker, temperature, budget.part(walker.run, stages_left))?;
        }
    }
    Ok(())
}

/// Halves the temperature until the walk freezes. Gives those at which a tenth of the fall in loss was still to come,
/// then next to none, then none.
fn temperatures(walker: &mut Walker, budget: Budget) -> Result<[f64; 3], Halt> {
    const MOST_HALVINGS: usize = 50;
    let mut temperature = typical_change(walker)?;
    let mut losses = Vec::new();
    for _ in 0..MOST_HALVINGS {
        let rises = hold(walker, temperature, budget.part(walker.run, 2 * STAGES))?;
        losses.push((temperature, walker.at().loss));
        if rises == 0 && losses.len() > 2 {
            break;
        }
        temperature /= 2.0;
    }
    let above_last = losses.iter().map(|&(temperature, loss)| (temperature, loss - walker.at().loss));
    let above_last = above_last.filter(|(_, excess)| excess.is_finite());
    let fall = above_last.clone().map(|(_, excess)| excess).fold(0.0, Cost::max);
    let last_above = |share: f64| above_last.clone().rfind(|&(_, excess)| excess > share * fall).unwrap_or(losses[0]).0;
    Ok([last_above(0.1), last_above(1e-4) / 2.0, temperature / 2.0])
}

/// The mean size of the changes that moves from here would make.
fn typical_change(walker: &mut Walker) -> Result<Cost, Halt> {
    const SAMPLES: usize = 100;
    let here = walker.at().loss;
    let mut changes = Vec::new();
    for _ in 0..SAMPLES {
        let change = walker.try_move(Cost::NEG_INFINITY)?.map(|loss| (loss - here).abs());
        changes.extend(change.filter(|change| change.is_normal()));
    }
    Ok(if changes.is_empty() { 1.0 } else { changes.iter().map(|change| change / changes.len() as f64).sum() })
}

/// Walks at one temperature, and counts the moves taken that made things worse.
fn hold(walker: &mut Walker, temperature: f64, budget: Budget) -> Result<u64, Halt> {
    /// The first moves at each temperature stand for the rest in a trace.
    const MOVES_TOLD: u64 = 10;
    /// Evenly spaced values of -ln(u), since a logarithm would cost as much as a move.
    static THRESHOLDS: LazyLock<[f64; 1024]> =
        LazyLock::new(|| std::array::from_fn(|index| -((index as f64 + 0.5) / 1024.0).ln()));
    let thresholds = &*THRESHOLDS;
    // Short of a goal every move is made, so no chance explains it.
    let mut to_tell = if walker.run.problem.has_goals() { 0 } else { MOVES_TOLD };
    let mut rises = 0;
    while let batch @ 1.. = budget.batch(walker.run)
        && walker.can_improve()
    {
        let told = if details::are_wanted(walker.run, walker.space) { batch.min(to_tell) } else { 0 };
        to_tell -= told;
        for _ in 0..told {
            rises += u64::from(try_move::<true>(walker, temperature, thresholds)?);
        }
        for _ in told..batch {
            rises += u64::from(try_move::<false>(walker, temperature, thresholds)?);
        }
    }
    stage(walker.run, "temperature", temperature, walker.at().loss)?;
    Ok(rises)
}

/// Says whether it made things worse.
#[inline(always)]
fn try_move<const IS_TOLD: bool>(
    walker: &mut Walker,
    temperature: f64,
    thresholds: &[f64; 1024],
) -> Result<bool, Halt> {
    let before = walker.at().loss;
    let draw = walker.rng.random::<u64>();
    let worst = before + temperature * thresholds[draw as usize % thresholds.len()];
    if IS_TOLD {
        details::propose(walker, draw, worst, temperature)?;
    }
    if walker.try_drawn(draw, worst)?.is_none() {
        walker.leave_dead_end()?;
    }
    Ok(walker.at().loss > before)
}
