//! Hill climbing: move to the best neighbour while that is strictly better.

use super::space::{Space, stage};
use super::team::{Team, attempts};
use super::walker::Walker;
use crate::limits::Halt;
use crate::search::Run;

pub fn hill(run: &mut Run, space: &Space) -> Result<(), Halt> {
    let count = attempts(run).unwrap_or(1);
    Team::new(run, count).repeat(run, count, &|run, attempt| climb(Walker::for_attempt(run, space, attempt)?, attempt))
}

fn climb(mut walker: Walker, attempt: u64) -> Result<(), Halt> {
    let mut losses = Vec::new();
    loop {
        walker.price_neighbours(&mut losses)?;
        let here = walker.at().loss;
        let better = losses.iter().enumerate().filter(|&(_, &loss)| loss < here);
        let Some((index, &loss)) = better.min_by(|a, b| a.1.total_cmp(b.1)) else {
            return stage(walker.run, "climb", (attempt + 1) as f64, here);
        };
        let neighbour = walker.neighbour(index)?;
        walker.jump(&neighbour, loss)?;
    }
}
