//! Finds a state's parent again, from the run of states whose expansion first reached it.

use std::ops::Range;

use crate::limits::Halt;
use crate::search::path::replay::fickle;
use crate::search::{SuccessorGenerator, Successors, Word};

/// For each run, in order, the positions of its first state and of the first state that it reached.
#[derive(Default)]
pub struct Origins(Vec<(usize, usize)>);

impl Origins {
    pub fn begin_run(&mut self, first: usize, first_reached: usize) {
        self.0.push((first, first_reached));
    }

    /// The run that reached a position. Another run must have begun after it.
    pub fn run_before(&self, position: usize) -> Range<usize> {
        let next = self.0.partition_point(|&(_, reached)| reached <= position);
        self.0[next - 1].0..self.0[next].0
    }
}

/// Which of the candidates is the first to have a move to the child.
pub fn first_parent<'a>(
    generator: &mut SuccessorGenerator,
    candidates: impl Iterator<Item = &'a [Word]>,
    child: &[Word],
) -> Result<usize, Halt> {
    let mut moves = Successors::new(child.len());
    for (index, candidate) in candidates.enumerate() {
        moves.clear();
        generator.append(candidate, None, &mut moves)?;
        if moves.iter().any(|successor| successor.state == child) {
            return Ok(index);
        }
    }
    Err(fickle())
}
