//! Strategies for games of two players. Values are from Max's side; endless play is worth 0.

mod auto;
mod best_line;
mod mcts;
mod minimax;
mod position;
mod probe;
mod pvs;
mod question;
mod retrograde;
mod table;

use super::{Setting, Strategy};
use crate::kind::Kind;

const MINIMAX: Strategy = Strategy {
    name: "minimax",
    aliases: &[],
    kinds: &[Kind::Game],
    settings: &[Setting::Heuristic, Setting::Depth],
    summary: "every line of play, left to right",
    complete: "if finite",
    optimal: "yes, without --depth",
    memory: "one line",
    search: minimax::minimax,
};

pub(super) const STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        summary: "pvs, or retrograde where positions repeat and fit in memory",
        memory: "as the one chosen",
        search: auto::auto,
        ..MINIMAX
    },
    MINIMAX,
    Strategy {
        name: "alphabeta",
        aliases: &["alpha-beta"],
        summary: "minimax, without the moves that cannot matter",
        search: minimax::alphabeta,
        ..MINIMAX
    },
    Strategy {
        name: "pvs",
        summary: "deepening null-window searches that remember positions and learn which moves are good",
        memory: "a bounded table",
        search: pvs::pvs,
        ..MINIMAX
    },
    Strategy {
        name: "retrograde",
        settings: &[],
        summary: "every position, backwards from the ends",
        optimal: "yes",
        memory: "every position and move",
        search: retrograde::retrograde,
        ..MINIMAX
    },
    Strategy {
        name: "mcts",
        summary: "Monte Carlo tree search: random games, steered to the moves that do well",
        complete: "no",
        optimal: "no",
        memory: "a node for each game",
        search: mcts::mcts,
        ..MINIMAX
    },
];
