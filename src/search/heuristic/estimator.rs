//! The heuristic that a search holds: none, the problem's own, or one that it was given.

use super::{Estimated, Heuristic};
use crate::limits::Halt;
use crate::search::{Cost, Dive, Dived, Problem, Successors, Word};

/// The heuristic of a search. The two commonest have variants, which spares the search loops an indirect call.
pub enum Estimator<'a> {
    /// Every estimate is 0.
    Blind,
    /// [`Problem::estimate`], by way of [`Problem::as_fused`] where the problem has that.
    Own,
    Given(&'a mut dyn Heuristic),
}

impl Estimator<'_> {
    /// The problem's own heuristic, if it has one.
    pub fn of(problem: &mut dyn Problem) -> Self {
        if problem.has_heuristic() { Self::Own } else { Self::Blind }
    }

    /// Whether there is no heuristic.
    pub fn is_blind(&self) -> bool {
        matches!(self, Self::Blind)
    }

    /// The same heuristic, lent for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Estimator<'_> {
        match self {
            Self::Blind => Estimator::Blind,
            Self::Own => Estimator::Own,
            Self::Given(heuristic) => Estimator::Given(&mut **heuristic),
        }
    }

    /// See [`Heuristic::estimate`].
    #[inline(always)]
    pub fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        match self {
            Self::Blind => Ok(0.0),
            Self::Own => problem.estimate(state),
            Self::Given(heuristic) => heuristic.estimate(problem, state),
        }
    }

    /// See [`Heuristic::estimate_batch`].
    pub fn estimate_batch(
        &mut self,
        problem: &mut dyn Problem,
        parent: Estimated,
        successors: &mut Successors,
        first: usize,
    ) -> Result<(), Halt> {
        match self {
            Self::Blind => Ok(()),
            Self::Own => Unfused.estimate_batch(problem, parent, successors, first),
            Self::Given(heuristic) => heuristic.estimate_batch(problem, parent, successors, first),
        }
    }

    /// See [`Heuristic::estimated_successors`].
    #[inline(always)]
    pub fn estimated_successors(
        &mut self,
        problem: &mut dyn Problem,
        parent: Estimated,
        out: &mut Successors,
    ) -> Result<(), Halt> {
        match self {
            Self::Blind => problem.successors(parent.state, out),
            Self::Own => match problem.as_fused() {
                Some(fused) => fused.estimated_successors(parent.state, parent.estimate, out),
                None => Unfused.estimated_successors(problem, parent, out),
            },
            Self::Given(heuristic) => heuristic.estimated_successors(problem, parent, out),
        }
    }

    /// See [`Heuristic::dive`].
    pub fn dive(&mut self, problem: &mut dyn Problem, estimate: Cost, dive: &mut Dive) -> Result<Dived, Halt> {
        match self {
            Self::Given(heuristic) => heuristic.dive(problem, estimate, dive),
            // The problem's dive would use the heuristic that this search does without.
            Self::Blind if problem.has_heuristic() => Ok(Dived::Declined),
            Self::Blind | Self::Own => {
                problem.as_fused().map_or(Ok(Dived::Declined), |fused| fused.dive(estimate, dive))
            }
        }
    }

    /// See [`Heuristic::is_whole`].
    pub fn is_whole(&self, problem: &dyn Problem) -> bool {
        match self {
            Self::Blind => true,
            Self::Own => problem.facts().has_whole_measures,
            Self::Given(heuristic) => heuristic.is_whole(problem),
        }
    }

    /// See [`Heuristic::is_admissible`].
    pub fn is_admissible(&self) -> bool {
        match self {
            Self::Blind => true,
            Self::Own => false,
            Self::Given(heuristic) => heuristic.is_admissible(),
        }
    }
}

/// The problem's own heuristic, asked of one state at a time.
struct Unfused;

impl Heuristic for Unfused {
    fn estimate(&mut self, problem: &mut dyn Problem, state: &[Word]) -> Result<Cost, Halt> {
        problem.estimate(state)
    }
}
