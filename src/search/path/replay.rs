//! Recovers the moves between states, which the leaner searches do not keep.

use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Choice, Path, PathStep, Run, State, Successor, Successors};

/// Which of several moves between the same two states a search took.
#[derive(Clone, Copy)]
pub enum Parallel {
    First,
    Cheapest,
}

/// The path through `states`, each of which is a successor of the one before.
pub fn path_through(run: &mut Run, start: State, states: Vec<State>, parallel: Parallel) -> Result<Path, Halt> {
    let mut moves = Successors::new(start.len());
    let mut path = Path { start, steps: Vec::with_capacity(states.len()) };
    for state in states {
        run.watch.poll()?;
        moves.clear();
        run.problem.successors(path.steps.last().map_or(&path.start, |step| &step.state), &mut moves)?;
        let mut arriving = moves.iter().enumerate().filter(|(_, successor)| *successor.state == *state);
        let taken = match parallel {
            Parallel::First => arriving.next(),
            Parallel::Cheapest => arriving.min_by(|(_, a), (_, b)| a.cost.total_cmp(&b.cost)),
        };
        let (index, Successor { cost, .. }) = taken.ok_or_else(fickle)?;
        path.steps.push(PathStep { by: Choice(index), cost, state });
    }
    Ok(path)
}

/// A problem written in Rust can make this mistake; one written in the language cannot.
pub fn fickle() -> Halt {
    let message = "the problem's moves changed during the search";
    Diagnostic::error("fickle-problem", message).into()
}
