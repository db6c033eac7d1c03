//! The strategies that are particular to games with chance.

use super::position::report;
use super::{GameRun, as_game, mcts, minimax};
use crate::diagnostic::Diagnostic;
use crate::limits::{Halt, Limit};
use crate::search::chance::{DecisionGraph, Values};
use crate::search::{Conclusion, Optimal, Position, Run};

/// Solves the game if its positions fit the limits, and otherwise estimates its value.
pub fn auto(run: &mut Run) -> Result<Conclusion, Halt> {
    if run.options.depth.is_some() {
        run.strategy = "alphabeta";
        return as_game(run, minimax::alphabeta);
    }
    run.strategy = "value-iteration";
    let watch = run.watch;
    let solved = match watch.time_left() {
        Some(left) => watch.for_at_most(left.mul_f64(0.75), || value_iteration(run)),
        None => value_iteration(run),
    };
    let Err(Halt::Limit(Limit::Time | Limit::Memory)) = solved else { return solved };
    watch.recover_memory();
    run.notes.push("the positions were too many to solve within the limits".into());
    as_game(run, |run| {
        let deepens = run.problem.evaluation().is_some() && run.watch.time_left().is_some();
        run.strategy = if deepens { "alphabeta" } else { "mcts" };
        if deepens { minimax::deepening(run) } else { mcts::mcts(run) }
    })
}

pub fn value_iteration(run: &mut Run) -> Result<Conclusion, Halt> {
    let mut graph = DecisionGraph::new(run)?;
    graph.explore(run, usize::MAX)?;
    let values = Values::of(&graph, run)?;
    let mut line = Vec::new();
    let mut visited = foldhash::HashSet::default();
    let mut position = DecisionGraph::START;
    while let Some(choice) = values.choice(position).filter(|_| visited.insert(position)) {
        line.push(choice);
        let mut outcomes = graph.outcomes(graph.action(position, choice));
        let (Some((_, next)), None) = (outcomes.next(), outcomes.next()) else { break };
        position = next;
    }
    let root = Position::first(run)?;
    run.through(super::game_of, |run| report(run, &root, values.at(DecisionGraph::START), &line))?;
    Ok(Conclusion::Solved(values.certainty(run, Optimal::Yes)))
}

/// An error if the game has chance, which the run's strategy knows nothing of.
pub fn refuse_chance(run: &mut GameRun) -> Result<(), Halt> {
    let error = Diagnostic::error("strategy-misfit", format!("`{}` does not solve a game with chance", run.strategy));
    let help = "these fit: auto, minimax, alphabeta, expectimax, value-iteration, mcts";
    if run.problem.as_chance().is_some() { Err(error.help(help).into()) } else { Ok(()) }
}
