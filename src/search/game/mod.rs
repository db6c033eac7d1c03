//! Strategies for games of two players. Values are from Max's side; endless play is worth 0.

mod auto;
mod distance_to_win;
mod expectation;
mod mcts;
mod minimax;
mod mtdf;
mod null_window;
mod position;
mod principal_variation;
mod probe;
mod retrograde;
mod transposition_table;

use super::{Conclusion, Cost, Game, Player, Problem, Run, Setting, Strategy, Word, lacks};
use crate::kind::Kind;
use crate::limits::Halt;

type GameRun<'a> = Run<'a, dyn Game + 'a>;

fn as_game(run: &mut Run, search: fn(&mut GameRun) -> Result<Conclusion, Halt>) -> Result<Conclusion, Halt> {
    run.through(game_of, search)
}

fn game_of(problem: &mut dyn Problem) -> Result<&mut dyn Game, Halt> {
    problem.as_game().ok_or_else(|| lacks("as_game"))
}

/// What an unfinished position seems worth to Max.
#[inline]
fn evaluate(game: &mut dyn Game, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
    game.evaluation().map_or(Ok(0.0), |evaluation| evaluation.evaluate(state, to_move))
}

const MINIMAX: Strategy = Strategy {
    name: "minimax",
    aliases: &[],
    kinds: &[Kind::Game],
    settings: &[Setting::Heuristic, Setting::Depth],
    summary: "every line of play, left to right",
    complete: "if finite",
    optimal: "yes, without --depth",
    memory: "one line",
    search: |run| as_game(run, minimax::minimax),
};

pub(super) const STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        summary: "pvs, or retrograde where positions repeat and fit in memory; with chance, value-iteration",
        memory: "as the one chosen",
        search: |run| if run.problem.as_chance().is_some() { expectation::auto(run) } else { as_game(run, auto::auto) },
        ..MINIMAX
    },
    MINIMAX,
    Strategy {
        name: "alphabeta",
        aliases: &["alpha-beta"],
        settings: &[Setting::Heuristic, Setting::Depth, Setting::Cut],
        summary: "minimax, without the moves that cannot matter",
        search: |run| as_game(run, minimax::alphabeta),
        ..MINIMAX
    },
    Strategy {
        name: "pvs",
        summary: "MTD(f), not principal variation search: null-window searches at a rising depth, with a transposition table",
        memory: "a bounded table",
        search: |run| as_game(run, |run| expectation::refuse_chance(run).and_then(|()| mtdf::mtdf(run))),
        ..MINIMAX
    },
    Strategy {
        name: "retrograde",
        settings: &[],
        summary: "every position, backwards from the ends",
        optimal: "yes",
        memory: "every position and move",
        search: |run| as_game(run, |run| expectation::refuse_chance(run).and_then(|()| retrograde::retrograde(run))),
        ..MINIMAX
    },
    Strategy {
        name: "expectimax",
        summary: "minimax against a Min whose moves are equally likely",
        search: |run| as_game(run, minimax::expectimax),
        ..MINIMAX
    },
    Strategy {
        name: "value-iteration",
        aliases: &["vi"],
        settings: &[],
        summary: "bounds on the expected value of every state, tightened until they meet",
        optimal: "yes",
        memory: "every state and outcome",
        search: expectation::value_iteration,
        ..MINIMAX
    },
    Strategy {
        name: "mcts",
        summary: "Monte Carlo tree search: random games, steered to the moves that do well",
        complete: "no",
        optimal: "no",
        memory: "a node for each game",
        search: |run| as_game(run, mcts::mcts),
        ..MINIMAX
    },
];
