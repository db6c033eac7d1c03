//! A subtree as it is sent to another rank, and its report as it comes back.

use serde::{Deserialize, Serialize};

use super::subtree::{Counts, Report, Subtree};
use crate::limits::{Halt, Watch};
use crate::search::distributed::Bits;
use crate::search::path::cost_bound::CostBound;
use crate::search::{History, Problem, Repeats, SuccessorGenerator, Word};

#[derive(Serialize, Deserialize)]
pub struct SubtreeTask {
    /// The states of the line, with their unbounded parts written out.
    content: Vec<Word>,
    g: Bits,
    h: Bits,
    limit: Bits,
    least_refused: Bits,
    repeats: Repeats,
}

/// The report of a subtree that has been searched to its end.
#[derive(Serialize, Deserialize)]
pub struct Exhausted {
    counts: Counts,
    least_refused: Bits,
}

impl SubtreeTask {
    pub(super) fn new(problem: &mut dyn Problem, subtree: &Subtree, bound: CostBound, repeats: Repeats) -> Self {
        let [g, h, limit, least_refused] = [subtree.g, subtree.h, bound.limit, bound.least_refused].map(Bits::of);
        let mut content = Vec::new();
        match problem.as_portable() {
            Some(states) => subtree.line.chunks(subtree.width).for_each(|state| states.export(state, &mut content)),
            None => content.extend(&subtree.line),
        }
        Self { content, g, h, limit, least_refused, repeats }
    }

    /// Gives `None` if there is a goal or a halt, which the leader then finds for itself.
    pub fn search(self, generator: &mut SuccessorGenerator, watch: &Watch) -> Option<Exhausted> {
        let width = generator.problem.facts().width;
        let line = self.line(generator.problem).ok()?;
        let subtree = Subtree { line, width, g: self.g.cost(), h: self.h.cost(), history: History::START };
        let bound = CostBound { limit: self.limit.cost(), least_refused: self.least_refused.cost(), ..CostBound::NONE };
        let Report { counts, least_refused, goal } =
            subtree.search(generator, bound, self.repeats, &|| watch.poll().map(|()| true));
        matches!(goal, Ok(None)).then(|| Exhausted { counts, least_refused: Bits::of(least_refused) })
    }

    fn line(&self, problem: &mut dyn Problem) -> Result<Vec<Word>, Halt> {
        let Some(states) = problem.as_portable() else { return Ok(self.content.clone()) };
        let mut rest = &self.content[..];
        let mut line = Vec::new();
        while !rest.is_empty() {
            states.import(&mut rest, &mut line)?;
        }
        Ok(line)
    }
}

impl From<Exhausted> for Report {
    fn from(Exhausted { counts, least_refused }: Exhausted) -> Self {
        Self { counts, least_refused: least_refused.cost(), goal: Ok(None) }
    }
}
