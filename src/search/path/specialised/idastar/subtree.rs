//! A part of a round of IDA*, which can be searched on its own.

use super::bounded_dfs::{BoundedDfs, Pause};
use crate::limits::{DEEPEST_DIVE, Halt, Limit};
use crate::search::path::cost_bound::CostBound;
use crate::search::{Cost, Dive, Dived, History, Repeats, Run, SuccessorGenerator, Word};

/// A node, and the path to it.
pub struct Subtree {
    /// The states one after another; the last is the node's own.
    pub line: Vec<Word>,
    pub width: usize,
    pub g: Cost,
    pub h: Cost,
    pub history: History,
}

pub struct Report {
    pub counts: Counts,
    pub least_refused: Cost,
    /// The line to the first goal.
    pub goal: Result<Option<Vec<Word>>, Halt>,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    pub expanded: u64,
    pub generated: u64,
    /// The most states on the line.
    pub deepest: usize,
}

/// Whether the search is still wanted.
type GoesOn<'a> = &'a dyn Fn() -> Result<bool, Limit>;

impl Subtree {
    /// Searches as far as the first goal.
    pub fn search(
        &self,
        generator: &mut SuccessorGenerator,
        bound: CostBound,
        repeats: Repeats,
        goes_on: GoesOn,
    ) -> Report {
        if self.g + self.h <= bound.limit
            && goes_on() == Ok(true)
            && let Some(report) = self.dive(generator, bound, repeats)
        {
            return report;
        }
        let mut dfs = BoundedDfs::new(self, bound, repeats);
        let goal = first_goal(generator, &mut dfs, goes_on);
        Report { counts: dfs.counts, least_refused: dfs.bound.least_refused, goal }
    }

    /// Leaves the search to the problem, unless that declines.
    fn dive(&self, generator: &mut SuccessorGenerator, bound: CostBound, repeats: Repeats) -> Option<Report> {
        let mut line = self.line.clone();
        line.resize(DEEPEST_DIVE * self.width, 0);
        let mut dive = Dive {
            line: &mut line,
            depth: self.line.len() / self.width - 1,
            avoids_ancestors: repeats == Repeats::Path,
            allowance: bound.limit - self.g,
            least_refused: Cost::INFINITY,
            expanded: 0,
            generated: 0,
        };
        let outcome = generator.dive(self.h, &mut dive);
        let Dive { depth, least_refused, expanded, generated, .. } = dive;
        let deepest = line.iter().rposition(|&word| word != 0).map_or(0, |last| last / self.width + 1);
        let goal = match outcome {
            Ok(Dived::Declined) => return None,
            Ok(Dived::Goal) => Ok(Some(line[..(depth + 1) * self.width].to_vec())),
            Ok(Dived::Exhausted) => Ok(None),
            Err(halt) => Err(halt),
        };
        Some(Report { counts: Counts { expanded, generated, deepest }, least_refused: self.g + least_refused, goal })
    }
}

fn first_goal(
    generator: &mut SuccessorGenerator,
    dfs: &mut BoundedDfs,
    goes_on: GoesOn,
) -> Result<Option<Vec<Word>>, Halt> {
    while goes_on()? {
        match dfs.resume(generator, BoundedDfs::EXPANSIONS_PER_POLL)? {
            Pause::Goal(goal) => return Ok(Some(goal.line)),
            Pause::Done => break,
            Pause::Poll | Pause::SplitDepth(_) => {}
        }
    }
    Ok(None)
}

impl Counts {
    /// Begins the counts anew.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { deepest: self.deepest, ..Self::default() })
    }

    pub fn record(self, run: &mut Run) {
        run.stats.expanded += self.expanded;
        run.stats.generated += self.generated;
        run.stats.stored = run.stats.stored.max(self.deepest as u64);
    }
}
