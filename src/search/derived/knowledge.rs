//! All that has been derived from one task. Each part is made when it is first needed, and none depends on the start.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::precedent::Precedents;
use super::relaxation::RelaxedTask;
use super::shared_tables::SharedTables;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::search::Cost;
use crate::task::analysis::{Analysed, Irreversible, RedundantPairs, Reversal};
use crate::task::symmetry::Symmetries;
use crate::task::{CompiledTask, Task};
use crate::text::counted;

pub struct Knowledge {
    pub analysed: Arc<Analysed>,
    pub tables: SharedTables,
    pub precedents: Precedents,
    compiled: OnceLock<Arc<CompiledTask>>,
    runner: OnceLock<Arc<CompiledTask>>,
    redundant_pairs: OnceLock<Arc<RedundantPairs>>,
    relaxed: OnceLock<Arc<RelaxedTask>>,
    symmetries: OnceLock<Arc<Symmetries>>,
    reversal: OnceLock<Result<Arc<Reversal>, Irreversible>>,
}

impl Knowledge {
    pub fn new(analysed: Analysed) -> Self {
        let analysed = Arc::new(analysed);
        let (compiled, runner, redundant_pairs, relaxed, symmetries, reversal) = Default::default();
        Self {
            tables: SharedTables::new(&analysed),
            precedents: Precedents::default(),
            analysed,
            compiled,
            runner,
            redundant_pairs,
            relaxed,
            symmetries,
            reversal,
        }
    }

    pub fn task(&self) -> &Task {
        &self.analysed.task
    }

    /// The least that a move can cost. A relaxed task does not know, since it lacks the moves that change none of its
    /// variables.
    pub fn cheapest_move(&self) -> Cost {
        let costs = self.task().operators.iter().map(|operator| operator.cost);
        costs.reduce(Cost::min).filter(|_| self.task().is_exact()).unwrap_or(0.0)
    }

    /// The cost of every move, if there is one and it is not 0.
    pub fn move_cost(&self) -> Option<Cost> {
        let mut costs = self.task().operators.iter().map(|operator| operator.cost);
        costs
            .all_equal_value()
            .ok()
            .filter(|&cost| cost > 0.0 && self.task().is_exact() && !self.task().has_cost_terms())
    }

    /// The task must be exact.
    pub fn compiled(&self, effort: &mut Effort) -> Result<Arc<CompiledTask>, Limit> {
        once(&self.compiled, || compile(self.task(), effort))
    }

    /// The quickest way to list successors. Its operators need not be the task's, which must be exact.
    pub fn runner(&self, effort: &mut Effort) -> Result<Arc<CompiledTask>, Limit> {
        let Some(lifted) = &self.analysed.lifted else { return self.compiled(effort) };
        once(&self.runner, || compile(lifted, effort))
    }

    /// Among the operators of the [runner](Self::runner). None if there are none, or finding them would take more work.
    pub fn redundant_pairs(&self, most: Work, effort: &mut Effort) -> Result<Option<Arc<RedundantPairs>>, Limit> {
        let task = self.analysed.most_lifted();
        RedundantPairs::can_be_found(task, most)
            .then(|| once(&self.redundant_pairs, || RedundantPairs::new(task, effort).map(Arc::new)))
            .transpose()
    }

    pub fn relaxed(&self, effort: &mut Effort) -> Result<Arc<RelaxedTask>, Limit> {
        const BYTES_OF_FACT: usize = 100;
        once(&self.relaxed, || {
            let size = self.task().ground_size();
            effort.watch().reserve(size.saturating_mul(BYTES_OF_FACT))?;
            effort.spend(size.saturating_mul(150)).map(|()| Arc::new(RelaxedTask::new(self.task())))
        })
    }

    pub fn symmetries(&self, effort: &mut Effort) -> Result<Arc<Symmetries>, Limit> {
        let allowance = (20 * MILLISECOND + 4000 * self.task().size() as Work).min(400 * MILLISECOND);
        once(&self.symmetries, || Symmetries::find(&self.analysed, allowance, effort).map(Arc::new))
    }

    /// One that takes more than the allowance counts as having too many goals.
    pub fn reversal(&self, allowance: Work, effort: &mut Effort) -> Result<Result<Arc<Reversal>, Irreversible>, Limit> {
        once(&self.reversal, || {
            let reversal = effort.within(allowance, |effort| Reversal::new(&self.analysed, effort))?;
            Ok(reversal.unwrap_or(Err(Irreversible::TooManyGoals)).map(Arc::new))
        })
    }

    /// What has been derived, in a line for people.
    pub fn summary(&self) -> String {
        let task = self.task();
        let kind = if task.is_exact() { "a task" } else { "a relaxed task" };
        let mut parts = vec![format!(
            "{kind} of {} and {}",
            counted(task.variable_count(), "variable"),
            counted(task.operators.len(), "operator")
        )];
        if let Some(tables) = self.tables.latest() {
            parts.push(format!(
                "{} of {} in all",
                counted(tables.database_count(), "pattern database"),
                counted(tables.abstract_states(), "state")
            ));
        }
        let generators =
            task.equivalence.as_ref().map(|it| it.generator_count()).or(self.symmetries.get().map(|it| it.len()));
        parts.extend(generators.filter(|&count| count > 0).map(|count| counted(count, "symmetry generator")));
        parts.extend(
            Some(&self.analysed.resources)
                .filter(|it| !it.is_empty())
                .map(|it| format!("dominance in {}", counted(it.len(), "resource"))),
        );
        parts.extend(self.reversal.get().is_some_and(Result::is_ok).then(|| "reversed rules".into()));
        format!("derived {}", parts.join("; "))
    }
}

fn compile(task: &Task, effort: &mut Effort) -> Result<Arc<CompiledTask>, Limit> {
    effort.spend(150 * task.size()).map(|()| Arc::new(CompiledTask::new(task)))
}

fn once<T: Clone>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Limit>) -> Result<T, Limit> {
    match cell.get() {
        Some(made) => Ok(made.clone()),
        None => make().map(|made| cell.get_or_init(|| made).clone()),
    }
}
