//! A problem, a heuristic and a pruning method together: all that a path search needs to expand a state.

use super::pruning::{KeptMove, prune};
use super::{Cost, Dive, Dived, Estimated, Estimator, History, Problem, PruningMethod, Successors, Word};
use crate::limits::Halt;

/// Each thread of a search has one.
pub struct SuccessorGenerator<'a> {
    pub problem: &'a mut dyn Problem,
    pub heuristic: Estimator<'a>,
    pub pruning: Option<&'a mut dyn PruningMethod>,
}

impl SuccessorGenerator<'_> {
    /// The same, lent for a shorter time.
    pub fn reborrow(&mut self) -> SuccessorGenerator<'_> {
        let pruning = self.pruning.as_mut().map(|method| &mut **method as &mut dyn PruningMethod);
        SuccessorGenerator { problem: self.problem, heuristic: self.heuristic.reborrow(), pruning }
    }

    /// Appends the successors of a state for a search that detects duplicates. They get estimates if it has one.
    #[inline(always)]
    pub fn append(&mut self, state: &[Word], estimate: Option<Cost>, out: &mut Successors) -> Result<(), Halt> {
        match self.pruning.as_ref().is_some_and(|method| method.alters_successors()) {
            true => self.append_after(History::START, state, estimate, out, drop),
            false => self.append_unpruned(state, estimate, out),
        }
    }

    #[inline(always)]
    fn append_unpruned(&mut self, state: &[Word], estimate: Option<Cost>, out: &mut Successors) -> Result<(), Halt> {
        match estimate {
            Some(estimate) => self.heuristic.estimated_successors(self.problem, Estimated { state, estimate }, out),
            None => self.problem.successors(state, out),
        }
    }

    /// As [`append`](Self::append), for a node with a history. A pruning method tells `note` of each move that it keeps.
    #[inline(always)]
    pub fn append_after(
        &mut self,
        history: History,
        state: &[Word],
        estimate: Option<Cost>,
        out: &mut Successors,
        note: impl FnMut(KeptMove),
    ) -> Result<(), Halt> {
        let Some(method) = &mut self.pruning else { return self.append_unpruned(state, estimate, out) };
        let parent = estimate.map(|estimate| Estimated { state, estimate });
        let first = out.len();
        self.problem.successors(state, out)?;
        prune(*method, state, history, out, first, note)?;
        parent.map_or(Ok(()), |parent| self.heuristic.estimate_batch(self.problem, parent, out, first))
    }

    #[inline(always)]
    pub fn is_dominated(&mut self, state: &[Word], distance: Cost) -> Result<bool, Halt> {
        self.pruning.as_mut().map_or(Ok(false), |method| method.is_dominated(state, distance))
    }

    /// A dive is one piece of code, into which no pruning method can reach.
    pub fn dive(&mut self, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt> {
        if self.pruning.is_some() { Ok(Dived::Declined) } else { self.heuristic.dive(self.problem, estimate, dive) }
    }
}
