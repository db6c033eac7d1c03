//! The pattern databases as a [`Heuristic`] that any strategy can use.

use super::Lookup;
use crate::limits::Halt;
use crate::search::{Cost, Estimated, Heuristic, Problem, Successors, Word};
use crate::task::Encoding;

/// Its tables no longer grow.
#[derive(Clone)]
pub struct DerivedHeuristic {
    pub lookup: Lookup,
    /// What turns the states that it is given into the task's.
    pub encoding: Encoding,
}

impl Heuristic for DerivedHeuristic {
    fn estimate(&mut self, _: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.lookup.rebase(&self.encoding.encode_briefly(state)))
    }

    fn estimate_batch(
        &mut self,
        _: &mut dyn Problem,
        parent: Estimated,
        successors: &mut Successors,
        first: usize,
    ) -> Result<(), Halt> {
        self.lookup.rebase(&self.encoding.encode_briefly(parent.state));
        successors
            .iter()
            .skip(first)
            .for_each(|successor| self.lookup.announce(&self.encoding.encode_briefly(successor.state)));
        (first..successors.len())
            .for_each(|index| successors.set_measure(index, self.lookup.estimate_announced(index - first)));
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn Heuristic + Send>> {
        Some(Box::new(self.clone()))
    }

    fn is_whole(&self, problem: &dyn Problem) -> bool {
        problem.facts().costs.are_whole()
    }

    fn is_admissible(&self) -> bool {
        true
    }
}
