//! Recovers the moves between states, which the leaner searches do not keep.

use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Choice, Path, PathStep, Run, State, Successor, Successors};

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
    let mut path = Path { start: run.start()?, steps: Vec::with_capacity(states.size_hint().0) };
    let mut moves = Successors::new(path.start.len());
    let mut canonical = path.start.clone();
    for mut state in states {
        run.watch.poll()?;
        moves.clear();
        run.problem.successors(path.steps.last().map_or(&path.start, |step| &step.state), &mut moves)?;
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
    Ok(path)
}

/// A problem written in Rust can make this mistake; one written in the language cannot.
pub fn fickle() -> Halt {
    let message = "the problem's moves changed during the search";
    Diagnostic::error("fickle-problem", message).into()
}
