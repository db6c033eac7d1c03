//! How a search gets at the rules of a problem.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Knowledge;
use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::platform::lock;
use crate::search::Word;
use crate::task::analysis::Analysed;
use crate::task::{States, Task};

/// What a problem knows of its own rules.
pub trait Rules: Send + Sync {
    /// The task for a start, or else what prevents any.
    fn task(&self, start: &[Word], states: States, effort: &mut Effort) -> Result<Result<Task, Diagnostic>, Limit>;

    /// Roughly the work of listing the problem's moves from a state.
    fn expansion_work(&self, state: &[Word]) -> usize;
}

/// The rules of a model's problem, from which a search can derive heuristics and more.
///
/// A problem that wraps another, and keeps its states, moves and goals, may pass it on.
#[derive(Clone)]
pub struct Derivation {
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) wanted: Wanted,
    instances: Option<Arc<InstanceCache>>,
}

/// What the user has said about derived heuristics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Nothing: `auto` derives once a plain search has shown that the problem is hard.
    IfHard,
    /// Nothing, but the rules are data already, so `auto` need not wait as long.
    Early,
    /// `--heuristic derived`.
    AsHeuristic,
    /// `--heuristic none`.
    Never,
}

/// What has been derived for the earlier lines of `--instances`.
pub struct InstanceCache {
    lines: usize,
    begun: AtomicUsize,
    latest: Mutex<Option<(Task, Arc<Knowledge>)>>,
}

impl Derivation {
    /// The most that the search for mutexes may take.
    const ANALYSIS: Work = 700 * MILLISECOND;
    /// No sum of such costs is infinite, which would pass for a dead end.
    const GREATEST_COST: f64 = 1e280;

    pub(crate) fn new(rules: impl Rules + 'static, wanted: Wanted, instances: Option<Arc<InstanceCache>>) -> Self {
        Self { rules: Arc::new(rules), wanted, instances }
    }

    /// The task for a start, or else what prevents any.
    pub(crate) fn task(
        &self,
        start: &[Word],
        states: States,
        effort: &mut Effort,
    ) -> Result<Result<Task, Diagnostic>, Limit> {
        let is_too_costly = |task: &Task| task.operators.iter().any(|operator| operator.cost > Self::GREATEST_COST);
        Ok(match self.rules.task(start, states, effort)? {
            Ok(task) if is_too_costly(&task) => {
                Err(Diagnostic::warning("not-derivable", "a move costs so much that the cost of a path may overflow"))
            }
            other => other,
        })
    }

    pub(crate) fn knowledge(
        &self,
        start: &[Word],
        states: States,
        effort: &mut Effort,
    ) -> Result<Result<Arc<Knowledge>, Diagnostic>, Limit> {
        match self.task(start, states, effort)? {
            Ok(task) => self.analyse(task, effort).map(Ok),
            Err(obstacle) => Ok(Err(obstacle)),
        }
    }

    /// What an earlier instance with the same rules has derived is used again.
    fn analyse(&self, task: Task, effort: &mut Effort) -> Result<Arc<Knowledge>, Limit> {
        let mut analyse =
            |task| Analysed::new(task, Self::ANALYSIS, effort).map(|analysed| Arc::new(Knowledge::new(analysed)));
        let Some(cache) = &self.instances else { return analyse(task) };
        let mut latest = lock(&cache.latest);
        let begun = cache.begun.fetch_add(1, Relaxed);
        if let Some((_, knowledge)) =
            latest.as_ref().filter(|(known, it)| known.has_rules_of(&task) && it.analysed.holds_from(&task.start))
        {
            // Tables are worth more for each line that is still to come, though the next may be easier, or differ.
            knowledge.tables.expect_reuse((cache.lines as f64 / begun as f64).sqrt());
            return Ok(knowledge.clone());
        }
        let knowledge = analyse(task.clone())?;
        *latest = Some((task, knowledge.clone()));
        Ok(knowledge)
    }
}

impl InstanceCache {
    pub fn new(lines: usize) -> Self {
        Self { lines, begun: AtomicUsize::new(0), latest: Mutex::new(None) }
    }
}

impl std::fmt::Debug for Derivation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Derivation").field("wanted", &self.wanted).finish_non_exhaustive()
    }
}
