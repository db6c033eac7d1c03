//! Strategies that find a solution tree in an AND/OR graph. A path is a tree of single children, so they find paths too.

mod andor;
mod aostar;
mod as_paths;
mod auto;
mod cheapest_tree;
mod knuth;
mod subproblems;

pub use as_paths::as_paths;

use super::{Setting, Strategy};
use crate::kind::Kind;

const KINDS: &[Kind] = &[Kind::Reduction, Kind::Path];

pub(super) const STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        aliases: &[],
        kinds: &[Kind::Reduction],
        settings: &[Setting::Heuristic, Setting::Solutions],
        summary: "knuth where the space is finite and fits, else aostar",
        complete: "yes",
        optimal: "yes",
        memory: "as the one chosen",
        search: auto::auto,
    },
    Strategy {
        name: "andor",
        aliases: &[],
        kinds: KINDS,
        settings: &[],
        summary: "depth first through the rules in order; the first tree found",
        complete: "if finite",
        optimal: "no",
        memory: "every state seen",
        search: andor::andor,
    },
    Strategy {
        name: "andor-ids",
        aliases: &[],
        kinds: KINDS,
        settings: &[],
        summary: "andor under a rising depth limit",
        complete: "yes",
        optimal: "no",
        memory: "every state seen",
        search: andor::deepening,
    },
    Strategy {
        name: "aostar",
        aliases: &["ao*"],
        kinds: KINDS,
        settings: &[Setting::Heuristic, Setting::Solutions],
        summary: "grows the tree that the heuristic finds most promising",
        complete: "yes",
        optimal: "if admissible",
        memory: "every state and rule seen",
        search: aostar::aostar,
    },
    Strategy {
        name: "knuth",
        aliases: &[],
        kinds: KINDS,
        settings: &[Setting::Solutions],
        summary: "the cheapest tree of every subproblem, bottom up",
        complete: "if finite",
        optimal: "yes",
        memory: "every state",
        search: knuth::knuth,
    },
];
