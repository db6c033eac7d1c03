//! Finds moves from the start to a state that a local search has wandered to. Its own walk may be millions long.

use super::OptimisationRun;
use super::candidates::set_path;
use super::variables::fields;
use crate::kind::Kind;
use crate::limits::{Halt, Limit};
use crate::search::explicit_graph::ExplicitGraph;
use crate::search::{
    BitField, Cost, Described, Facts, Options, Path, Problem, Run, Solution, State, Strategy, Successors, Word,
};

/// The path problem whose goal is one state. Its heuristic counts the fields that differ from that.
struct Towards<'a> {
    problem: &'a mut dyn Problem,
    target: State,
    facts: Facts,
    fields: Vec<BitField>,
    /// The words of successors that may still be made.
    allowance: usize,
}

pub fn add_path(run: &mut OptimisationRun) {
    let Some(Solution::Best { state, path: None, .. }) = run.solutions.first() else { return };
    let target = state.clone();
    match run.watch.with_grace(|| path_to(run, target)) {
        Ok(Some(path)) => set_path(run, path),
        // The state stands, whatever stops the search for its moves.
        Ok(None) | Err(_) => {
            run.notes.push("the moves are not shown: the walk was long, and no short way was found".into())
        }
    }
}

fn path_to(run: &mut OptimisationRun, target: State) -> Result<Option<Path>, Halt> {
    let mut prices = Vec::new();
    let value = run.problem.objective(&target)?;
    let start = run.start()?;
    run.problem.price_moves(&target, value, &mut prices)?;
    if prices.len() * target.len() > ExplicitGraph::MOST_WORDS / 8 && start != target {
        return Ok(None);
    }
    let facts = Facts { kind: Kind::Path, has_whole_measures: true, ..run.problem.facts().clone() };
    let fields = fields(&facts.variables);
    let mut problem = Towards { problem: run.problem, target, facts, fields, allowance: ExplicitGraph::MOST_WORDS / 2 };
    let options = Options::using("greedy");
    let mut search = Run::new(&mut problem, &options, run.watch, "greedy");
    (Strategy::choose(&options, Kind::Path)?.search)(&mut search)?;
    Ok(if let Some(Solution::Path(path)) = search.solutions.pop() { Some(path) } else { None })
}

impl Problem for Towards<'_> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        self.problem.start()
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(*state == *self.target)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let before = out.len();
        self.problem.successors(state, out)?;
        self.allowance =
            self.allowance.checked_sub((out.len() - before) * (8 + self.fields.len() / 8)).ok_or(Limit::Nodes)?;
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        self.problem.describe(state)
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        Ok(self.fields.iter().filter(|field| field.get(state) != field.get(&self.target)).count() as Cost)
    }
}
