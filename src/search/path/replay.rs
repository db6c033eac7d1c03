//! Recovers the moves between states, which the leaner searches do not keep.

use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Choice, Path, PathStep, Run, State, Successor, Successors, Word};

/// Which of several moves between the same two states a search took.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parallel {
    First,
    Cheapest,
}

/// The path from the start through `states`, each of which is a successor of the one before. Under a pruning method
/// they are canonical forms, and the path has the real states that they stand for.
pub fn path_through(run: &mut Run, states: impl IntoIterator<Item = State>, parallel: Parallel) -> Result<Path, Halt> {
    let states = states.into_iter();
    run.is_recovering_path = true;
    run.watch.reserve(states.size_hint().0.saturating_mul(size_of::<PathStep>()))?;
    let mut path = Path { start: run.start()?, steps: Vec::with_capacity(states.size_hint().0) };
    let mut moves = Successors::new(path.start.len());
    let mut canonical = path.start.clone();
    for mut state in states {
        run.watch.poll()?;
        moves.clear();
        run.problem.successors(path.end(), &mut moves)?;
        let mut taken: Option<(usize, Successor)> = None;
        for (index, successor) in moves.iter().enumerate() {
            canonical.copy_from_slice(successor.state);
            if let Some(method) = &mut run.pruning {
                method.canonicalise(&mut canonical)?;
            }
            let is_preferred =
                taken.is_none_or(|(_, taken)| parallel == Parallel::Cheapest && successor.cost < taken.cost);
            if is_preferred && canonical == state {
                taken = Some((index, successor));
            }
        }
        let (index, successor) = taken.ok_or_else(fickle)?;
        state.copy_from_slice(successor.state);
        path.steps.push(PathStep { by: Choice(index), cost: successor.cost, state });
    }
    run.is_recovering_path = false;
    Ok(path)
}

/// The path to a goal, from the states that lead back from it to the start, one after another. The start is left out.
pub fn path_back_through(run: &mut Run, states: &[Word], parallel: Parallel) -> Result<Path, Halt> {
    let width = run.problem.facts().width;
    path_through(run, states.chunks_exact(width).rev().map(State::from), parallel)
}

/// A problem written in Rust can make this mistake; one written in the language cannot.
pub fn fickle() -> Halt {
    let message = "the problem's moves changed during the search";
    Diagnostic::error("fickle-problem", message).into()
}
