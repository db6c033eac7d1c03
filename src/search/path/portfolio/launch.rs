//! Takes from a run what deriving needs, and makes of the result what the searches share.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::engine::Shared;
use super::urgency::Urgency;
use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, Work};
use crate::limits::{Halt, Limit};
use crate::search::derived::{Derivation, Knowledge, Rng, Threads, Wanted, may_expand};
use crate::search::{Problem, Run, State, Stats, Successors};
use crate::task::analysis::Analysed;
use crate::task::{States, Task};

/// What the searches need of a run. It is cheap to make, since most runs end before any of them begins.
pub struct Launch {
    pub derivation: Derivation,
    pub states: States,
    original: Box<dyn Problem + Send>,
    start: State,
    pub threads: Threads,
    most_expanded: u64,
    pub effort: Effort,
    pub urgency: Urgency,
}

/// What is known of the rules, or what prevents any knowledge.
pub type Derived = Result<Arc<Knowledge>, Diagnostic>;

impl Launch {
    /// None if nothing is to be derived from the run's problem.
    pub fn of(run: &mut Run) -> Result<Option<Self>, Halt> {
        if run.problem.derivation().is_some_and(|it| it.wanted == Wanted::Never) { Ok(None) } else { Self::of_any(run) }
    }

    /// The same, even if no heuristic is wanted.
    pub fn of_any(run: &mut Run) -> Result<Option<Self>, Halt> {
        let derivation = run.problem.derivation().filter(|_| run.options.from.is_none());
        let Some((derivation, original)) = derivation.and_then(|it| Some((it, run.problem.fork()?))) else {
            return Ok(None);
        };
        let most_expanded = run.nodes_left().unwrap_or(u64::MAX);
        Ok(Some(Self {
            derivation,
            states: States::Encoded,
            original,
            start: run.start()?,
            threads: Threads::of(run.options),
            most_expanded,
            effort: Effort::new(&run.watch.child(None)),
            urgency: Urgency::new(run.watch),
        }))
    }

    /// Roughly the work of listing the moves from the start.
    pub fn expansion_work(&self) -> usize {
        self.derivation.rules.expansion_work(&self.start)
    }

    /// The mean of that along a random walk, since a rule with a loop may do much more later than at the start.
    pub fn typical_expansion_work(&mut self) -> usize {
        const STEPS: usize = 24;
        const STRIDE: usize = 8;
        let mut rng = Rng::seed_from_u64(0);
        let mut moves = Successors::new(self.start.len());
        let mut state = self.start.clone();
        let mut works = Vec::new();
        for step in 0..=STEPS {
            if !may_expand(&mut *self.original, &state) {
                break;
            }
            if step % STRIDE == 0 {
                works.push(self.derivation.rules.expansion_work(&state));
            }
            moves.clear();
            // An error is left for the search to meet.
            if self.original.successors(&state, &mut moves).is_err() || moves.is_empty() {
                break;
            }
            state = moves.get(rng.random_range(0..moves.len())).state.into();
        }
        works.iter().sum::<usize>() / works.len().max(1)
    }

    /// The work of deriving, for any thread to do.
    pub fn deriver(&self) -> impl FnOnce(&mut Effort) -> Result<Derived, Limit> + Send + use<> {
        let derivation = self.derivation.clone();
        let start = self.start.clone();
        let states = self.states;
        move |effort| derivation.knowledge(&start, states, effort)
    }

    /// Knowledge that says nothing, with which the searches for a plan can still follow the file's heuristic.
    pub fn trivial_knowledge(&mut self, obstacle: Diagnostic) -> Result<Arc<Knowledge>, Limit> {
        let analysed = Analysed::new(Task::trivial(&self.start, obstacle), Work::MAX, &mut self.effort)?;
        Ok(Arc::new(Knowledge::new(analysed)))
    }

    /// Derives, however long that takes.
    pub fn into_shared(mut self) -> Result<Result<Shared, Diagnostic>, Limit> {
        self.effort.watch().report("deriving".into());
        Ok(self.deriver()(&mut self.effort)?.map(|knowledge| self.with(knowledge)))
    }

    pub fn with(mut self, knowledge: Arc<Knowledge>) -> Shared {
        let expansion_work = self.typical_expansion_work();
        let Self { original, start, threads, most_expanded, effort, urgency, .. } = self;
        Shared {
            start: knowledge.task().encoding.encode(&start),
            knowledge,
            original,
            threads,
            effort,
            urgency,
            best: None,
            stats: Stats::default(),
            expansion_work,
            table_work: 0,
            largest_round: Work::MAX,
            expanded_at_round: 0,
            most_expanded,
            node_limit: most_expanded,
        }
    }
}
