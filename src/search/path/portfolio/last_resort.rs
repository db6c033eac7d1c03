//! IDA* with all that has been derived, for when the searches that store states have run out of memory.

use super::turns::Portfolio;
use crate::limits::Halt;
use crate::search::derived::{DerivedHeuristic, Lookup, MovePruning};
use crate::search::{Conclusion, Heuristic, Optimal, Options, Run, Solution, path};
use crate::task::Encoding;

pub fn idastar(run: &mut Run, portfolio: &mut Portfolio) -> Result<Optimal, Halt> {
    run.notes.push(format!("{} ran out of memory, so idastar went on", run.strategy));
    run.strategy = "idastar";
    portfolio.components.clear();
    run.watch.recover_memory();
    let shared = &mut portfolio.shared;
    let knowledge = shared.knowledge.clone();
    let lookup = Lookup::new(knowledge.tables.get(&mut shared.effort)?);
    let tables = DerivedHeuristic { lookup, encoding: Encoding::default() };
    let mut heuristic: Box<dyn Heuristic + Send> = match portfolio.perimeter.take() {
        Some(perimeter) => perimeter.strengthen(tables, shared.start.len()),
        None => Box::new(tables),
    };
    let mut pruning = MovePruning::new(&knowledge, &mut shared.effort)?;
    let mut problem = shared.space(false)?.problem;
    let options = Options { threads: run.options.threads, ..Options::default() };
    let watch =
        run.watch.child(Some(shared.most_expanded - shared.stats.expanded).filter(|_| run.nodes_left().is_some()));
    let mut search = Run::new(&mut *problem, &options, &watch, run.strategy).with_heuristic(&mut *heuristic);
    search.pruning = pruning.as_mut().map(|method| method as _);
    let conclusion = path::idastar::idastar(&mut search);
    shared.stats.include(&search.stats);
    portfolio.proved_bound = portfolio.proved_bound.max(search.bound.unwrap_or(0.0));
    if let Some(Solution::Path(path)) = search.solutions.pop() {
        run.watch.with_grace(|| shared.offer(path.steps.into_iter().map(|step| step.state).collect(), "idastar"))?;
    }
    conclusion.map(|conclusion| match conclusion {
        Conclusion::Solved(optimal) | Conclusion::Unsolvable(optimal) => optimal,
        Conclusion::GaveUp => Optimal::Unknown,
    })
}
