//! All that has been derived from one task. Each part is made when it is first needed, and none depends on the start.

use std::sync::{Arc, OnceLock};

use super::relaxation::RelaxedTask;
use super::shared_tables::SharedTables;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::search::{Cost, Problem};
use crate::task::analysis::{Analysed, Irreversible, Reversal};
use crate::task::symmetry::Symmetries;
use crate::task::{CompiledTask, Task};
use crate::text::counted;

pub struct Knowledge {
    pub analysed: Arc<Analysed>,
    pub tables: SharedTables,
    compiled: OnceLock<Arc<CompiledTask>>,
    relaxed: OnceLock<Arc<RelaxedTask>>,
    symmetries: OnceLock<Arc<Symmetries>>,
    reversal: OnceLock<Result<Arc<Reversal>, Irreversible>>,
}

impl Knowledge {
    pub fn new(analysed: Analysed) -> Self {
        let analysed = Arc::new(analysed);
        let (compiled, relaxed, symmetries, reversal) = Default::default();
        Self { tables: SharedTables::new(&analysed), analysed, compiled, relaxed, symmetries, reversal }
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

    /// The task must be exact.
    pub fn compiled(&self, effort: &mut Effort) -> Result<Arc<CompiledTask>, Limit> {
        once(&self.compiled, || {
            effort.spend(150 * self.task().size()).map(|()| Arc::new(CompiledTask::new(self.task())))
        })
    }

    pub fn relaxed(&self, effort: &mut Effort) -> Result<Arc<RelaxedTask>, Limit> {
        once(&self.relaxed, || effort.spend(150 * self.task().size()).map(|()| Arc::new(RelaxedTask::new(self.task()))))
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
            counted(task.variables.len(), "variable"),
            counted(task.operators.len(), "operator")
        )];
        if let Some(tables) = self.tables.latest() {
            parts.push(format!(
                "{} of {} in all",
                counted(tables.database_count(), "pattern database"),
                counted(tables.abstract_states(), "state")
            ));
        }
        parts.extend(
            self.symmetries.get().filter(|it| !it.is_empty()).map(|it| counted(it.len(), "symmetry generator")),
        );
        parts.extend(self.reversal.get().is_some_and(Result::is_ok).then(|| "reversed rules".into()));
        format!("derived {}", parts.join("; "))
    }

    /// The problem to search: the simplified task if it is exact, and otherwise a copy of the original.
    pub fn problem(
        &self,
        original: &dyn Problem,
        start: &[u64],
        effort: &mut Effort,
    ) -> Result<Box<dyn Problem + Send>, Limit> {
        match original.fork().filter(|_| !self.task().is_exact()) {
            Some(copy) => Ok(copy),
            None => Ok(Box::new(super::TaskProblem::new(self.compiled(effort)?, original.facts(), start))),
        }
    }
}

fn once<T: Clone>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Limit>) -> Result<T, Limit> {
    match cell.get() {
        Some(made) => Ok(made.clone()),
        None => make().map(|made| cell.get_or_init(|| made).clone()),
    }
}
