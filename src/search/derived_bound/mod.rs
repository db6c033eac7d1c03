//! Pattern databases as a bound for the searches that prune by dominance, and so stay outside the portfolio.
//!
//! They are built between the steps of the search, on a share of its work. That share is small until they have been
//! seen to say more than the file's heuristic, and until then no state is looked up in them.

mod potentials;

use std::sync::Arc;

use super::derived::{Derivation, Experience, Knowledge, Lookup, Starts, Threads, Wanted};
use super::{Cost, Problem, Run, State, Word, is_cheaper};
use crate::diagnostic::Diagnostic;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::kind::Kind;
use crate::limits::{Halt, Limit};
use crate::task::States;
use crate::task::analysis::Analysed;
use crate::task::symmetry::Symmetries;
use potentials::Potentials;

/// A proved lower bound on what is still to be added to the cost of a path, or to the loss of an optimisation.
pub struct DerivedBound {
    derivation: Derivation,
    start: State,
    effort: Effort,
    stage: Stage,
    /// The work of the search when the bound was last improved.
    searched: Work,
    /// The note that it has left in the run.
    summary: Option<String>,
}

enum Stage {
    /// Each attempt to derive begins anew, so it waits for this allowance.
    Waiting(Work),
    Derived(Box<Databases>),
    Abandoned,
}

struct Databases {
    knowledge: Arc<Knowledge>,
    potentials: Potentials,
    lookup: Lookup,
    is_helpful: bool,
}

/// A state that the search has met, and the bound that it has without the databases.
pub struct Met {
    pub state: State,
    pub bound: Cost,
}

impl DerivedBound {
    /// About how many states [`improve`](Self::improve) should be given.
    pub const SAMPLES: usize = 128;
    const EASY: Work = 50 * MILLISECOND;

    /// None if nothing is to be derived from the run's problem.
    pub fn of<P: Problem + ?Sized>(run: &mut Run<P>) -> Result<Option<Self>, Halt> {
        let derivation = run.problem.derivation().filter(|it| it.wanted != Wanted::Never && run.options.from.is_none());
        let Some(derivation) = derivation else { return Ok(None) };
        let effort = Effort::new(&run.watch.child(None));
        Ok(Some(Self { derivation, start: run.start()?, effort, stage: Stage::Waiting(0), searched: 0, summary: None }))
    }

    pub fn is_asked_for(&self) -> bool {
        self.derivation.wanted == Wanted::AsHeuristic
    }

    /// None while the databases are of no use.
    #[inline]
    pub fn estimate(&mut self, state: &[Word]) -> Option<Cost> {
        match &mut self.stage {
            Stage::Derived(databases) if databases.is_helpful => Some(databases.estimate(state)),
            _ => None,
        }
    }

    /// Derives, and lets the databases grow, as far as the search so far has earned.
    pub fn improve<P: Problem + ?Sized>(
        &mut self,
        run: &mut Run<P>,
        met: impl FnOnce() -> Vec<Met>,
    ) -> Result<(), Limit> {
        let per_move = 30 + 10 * run.problem.facts().width as Work;
        let searched = 60 * run.stats.expanded + per_move * run.stats.generated;
        let searched = searched + if self.is_asked_for() { Self::EASY } else { 0 };
        if searched < Self::EASY.max(self.searched * 3 / 2) {
            return Ok(());
        }
        let recent = searched - std::mem::replace(&mut self.searched, searched);
        match self.derive(run).and_then(|()| self.grow(run, recent, met)) {
            Err(Limit::Memory) => {
                self.stage = Stage::Abandoned;
                run.watch.recover_memory();
                Ok(())
            }
            result => result,
        }
    }

    pub fn is_in_use(&self) -> bool {
        matches!(&self.stage, Stage::Derived(databases) if databases.is_helpful)
    }

    fn derive<P: Problem + ?Sized>(&mut self, run: &mut Run<P>) -> Result<(), Limit> {
        let share = if run.problem.has_heuristic() { 12 } else { 2 };
        let allowance = if self.is_asked_for() { Work::MAX } else { self.searched / share };
        if !matches!(self.stage, Stage::Waiting(least) if allowance >= least) {
            return Ok(());
        }
        let kind = run.problem.facts().kind;
        let derived =
            self.effort.within(allowance, |effort| Databases::new(&self.derivation, &self.start, kind, effort));
        self.stage = match derived? {
            None => Stage::Waiting(allowance.saturating_mul(4)),
            Some(Ok(databases)) => Stage::Derived(Box::new(databases)),
            Some(Err(obstacle)) => {
                run.notes.extend(
                    self.is_asked_for().then(|| format!("no heuristic could be derived: {}", obstacle.message)),
                );
                Stage::Abandoned
            }
        };
        Ok(())
    }

    fn grow<P: Problem + ?Sized>(
        &mut self,
        run: &mut Run<P>,
        searched: Work,
        met: impl FnOnce() -> Vec<Met>,
    ) -> Result<(), Limit> {
        let Stage::Derived(databases) = &mut self.stage else { return Ok(()) };
        let met = met();
        let knowledge = databases.knowledge.clone();
        let states = [&self.start].into_iter().chain(met.iter().map(|it| &it.state));
        let states = states.map(|state| knowledge.task().encoding.encode(state)).collect();
        let experience = Experience { states, starts: Starts::One, rise: None, expanded: 0 };
        let is_behind = run.problem.has_heuristic() && !databases.is_helpful;
        knowledge.tables.note_search(searched / if is_behind { 32 } else { 2 });
        while knowledge.tables.is_round_due(Work::MAX, run.watch) {
            knowledge.tables.grow(&experience, &Symmetries::default(), Threads::of(run.options), &mut self.effort)?;
        }
        databases.lookup = Lookup::new(knowledge.tables.get(&mut self.effort)?);
        let raised = met.iter().filter(|it| is_cheaper(it.bound.max(Cost::MIN), databases.estimate(&it.state))).count();
        databases.is_helpful |= 8 * raised > met.len() || self.derivation.wanted == Wanted::AsHeuristic;
        run.notes.retain(|note| Some(note) != self.summary.as_ref());
        self.summary = databases.is_helpful.then(|| knowledge.summary());
        run.notes.extend(self.summary.clone());
        Ok(())
    }
}

impl Databases {
    fn new(
        derivation: &Derivation,
        start: &[Word],
        kind: Kind,
        effort: &mut Effort,
    ) -> Result<Result<Self, Diagnostic>, Limit> {
        const ANALYSIS: Work = 100 * MILLISECOND;
        let mut task = match derivation.task(start, States::Encoded, effort)? {
            Ok(task) => task,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let potentials =
            if kind == Kind::Path { Ok(Potentials::default()) } else { Potentials::shift(&mut task, effort)? };
        let potentials = match potentials {
            Ok(potentials) => potentials,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let knowledge = Arc::new(Knowledge::new(Analysed::new(task, ANALYSIS, effort)?));
        let lookup = Lookup::new(knowledge.tables.get(effort)?);
        Ok(Ok(Self { knowledge, potentials, lookup, is_helpful: false }))
    }

    fn estimate(&mut self, state: &[Word]) -> Cost {
        let encoded = self.knowledge.task().encoding.encode(state);
        self.lookup.rebase(&encoded) - self.potentials.of(&encoded)
    }
}
