//! Hill climbing: move to the best neighbour while that is strictly better.

use super::OptimisationRun;
use super::candidates::{Candidates, stage};
use super::details;
use super::evolution_strategy::follow_constraints;
use super::parallel_tasks::{TaskRunner, attempts};
use super::walker::Walker;
use crate::limits::Halt;

pub fn hill(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    climbs(run, space, |walker| {
        climb(walker, walker.space.longest_climb())?;
        follow_constraints(walker)
    })
}

/// Improves the origin, which might otherwise stay the best state seen, and a random candidate for each restart.
pub fn climbs(
    run: &mut OptimisationRun,
    space: &Candidates,
    improve: fn(&mut Walker) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let count = attempts(run).unwrap_or(1);
    TaskRunner::new(run, count).repeat(run, count, &|run, attempt| {
        let mut walker = Walker::new(run, space, attempt);
        if attempt > 0 {
            walker.jump_at_random()?;
        }
        improve(&mut walker)?;
        let loss = walker.at().loss;
        stage(walker.run, "climb", (attempt + 1) as f64, loss)
    })
}

pub fn climb(walker: &mut Walker, most_evaluated: u64) -> Result<(), Halt> {
    let mut losses = Vec::new();
    let mut evaluated = 0;
    while evaluated < most_evaluated {
        walker.evaluate_neighbours(&mut losses)?;
        evaluated += losses.len() as u64;
        let better = losses.iter().enumerate().filter(|&(_, &loss)| loss < walker.at().loss);
        let best = better.min_by(|a, b| a.1.total_cmp(b.1));
        if details::are_wanted(walker.run, walker.space) {
            details::weigh(walker, &losses, best.map(|(index, _)| index))?;
        }
        let Some((index, &loss)) = best else { break };
        let neighbour = walker.neighbour(index)?;
        walker.jump(&neighbour, loss)?;
    }
    Ok(())
}
