//! The task's symmetries, stubborn sets and redundant pairs as pruning methods for a [`TaskProblem`](super::TaskProblem).

use std::sync::Arc;

use foldhash::HashSet;

use super::Knowledge;
use crate::collections::FastIndexSet;
use crate::effort::{Effort, MILLISECOND};
use crate::limits::{Halt, Limit};
use crate::search::{Candidates, Choice, History, PruningMethod, State, Word};
use crate::task::analysis::{Analysed, RedundantPairs, StubbornSets};
use crate::task::symmetry::Symmetries;
use crate::task::{CompiledTask, OperatorId};

/// For a search that detects duplicates. An orbit may have several representatives, so a path is recovered by
/// [`Symmetries::real_states`].
#[derive(Clone)]
pub struct StatePruning {
    analysed: Arc<Analysed>,
    compiled: Arc<CompiledTask>,
    pub symmetries: Arc<Symmetries>,
    pub stubborn_sets: Option<StubbornSets>,
}

/// For a depth-first search. A node's history is the operator that led to it.
#[derive(Clone)]
pub struct MovePruning {
    compiled: Arc<CompiledTask>,
    pairs: Arc<RedundantPairs>,
}

impl StatePruning {
    /// Each part is kept only if it prunes enough of some states to pay for itself. None if neither does.
    pub fn new(knowledge: &Knowledge, samples: &[State], effort: &mut Effort) -> Result<Option<Self>, Limit> {
        if !knowledge.task().is_exact() {
            return Ok(None);
        }
        let compiled = knowledge.runner(effort)?;
        let symmetries =
            Some(knowledge.symmetries(effort)?).filter(|it| merges_states(it, &compiled, samples)).unwrap_or_default();
        let task = knowledge.analysed.most_lifted();
        // They might drop the moves from a state that has displaced another.
        let mut stubborn_sets = knowledge.analysed.resources.is_empty().then(|| StubbornSets::new(task)).flatten();
        if let Some(sets) = &mut stubborn_sets {
            let mut counts = [0, 0];
            for state in samples.iter().take(32) {
                let members = sets.compute(task, state);
                compiled.for_each_applicable(state, |operator| {
                    counts[usize::from(members.contains(operator.index()))] += 1
                });
                effort.spend(sets.take_work())?;
            }
            let [pruned, kept] = counts;
            stubborn_sets.take_if(|_| 3 * pruned <= kept);
        }
        let prunes = !symmetries.is_empty() || stubborn_sets.is_some();
        Ok(prunes.then(|| Self { analysed: knowledge.analysed.clone(), compiled, symmetries, stubborn_sets }))
    }

    /// The work since it was last asked for, in which this many successors were made canonical.
    pub fn take_work(&mut self, successors: usize) -> usize {
        2 * successors * self.symmetries.work() + self.stubborn_sets.as_mut().map_or(0, StubbornSets::take_work)
    }
}

/// Whether a fair share of the states in a small search from the first sample are symmetric to others.
fn merges_states(symmetries: &Symmetries, compiled: &CompiledTask, samples: &[State]) -> bool {
    const STATES: usize = 1000;
    let Some(start) = samples.first().filter(|_| !symmetries.is_empty()) else { return false };
    let mut reached = FastIndexSet::<State>::from_iter([start.clone()]);
    for next in 0..STATES {
        let Some(state) = reached.get_index(next).filter(|_| reached.len() < STATES).cloned() else { break };
        compiled.for_each_applicable(&state, |operator| _ = reached.insert(compiled.successor(operator, &state)));
    }
    let canonical = |mut state: State| {
        symmetries.canonicalise(&mut state);
        state
    };
    let count = reached.len();
    // Many generators mean many interchangeable objects, which may come into play only later.
    symmetries.len() > 2 || 10 * reached.into_iter().map(canonical).collect::<HashSet<_>>().len() < 9 * count
}

impl PruningMethod for StatePruning {
    fn canonicalise(&mut self, state: &mut [Word]) -> Result<(), Halt> {
        self.symmetries.canonicalise(state);
        Ok(())
    }

    fn prune_moves(&mut self, state: &[Word], _: History, moves: &mut Candidates) -> Result<(), Halt> {
        if let Some(sets) = &mut self.stubborn_sets {
            let members = sets.compute(self.analysed.most_lifted(), state);
            for_each_choice(&self.compiled, state, |choice, operator| {
                if !members.contains(operator.index()) {
                    moves.remove(choice);
                }
            });
        }
        Ok(())
    }

    fn is_proved(&self) -> bool {
        true
    }
}

impl MovePruning {
    pub fn new(knowledge: &Knowledge, effort: &mut Effort) -> Result<Option<Self>, Limit> {
        let Some(pairs) = knowledge.redundant_pairs(300 * MILLISECOND, effort)? else { return Ok(None) };
        Ok(Some(Self { compiled: knowledge.runner(effort)?, pairs }))
    }
}

impl PruningMethod for MovePruning {
    fn prune_moves(&mut self, state: &[Word], history: History, moves: &mut Candidates) -> Result<(), Halt> {
        let last = history.0.checked_sub(1).map(OperatorId);
        for_each_choice(&self.compiled, state, |choice, operator| match last {
            Some(last) if self.pairs.after(last).contains(operator.index()) => moves.remove(choice),
            _ => moves.keep_with(choice, History(operator.0 + 1)),
        });
        Ok(())
    }

    fn fork(&self) -> Option<Box<dyn PruningMethod + Send>> {
        Some(Box::new(self.clone()))
    }

    fn is_proved(&self) -> bool {
        true
    }
}

fn for_each_choice(compiled: &CompiledTask, state: &[Word], mut visit: impl FnMut(Choice, OperatorId)) {
    let mut choices = (0..).map(Choice);
    compiled.for_each_applicable(state, |operator| visit(choices.next().expect("they never end"), operator));
}
