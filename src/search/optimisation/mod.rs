//! Strategies that look for the best state. They all minimise a *loss*: the objective, negated if it is maximised.

mod annealing;
mod anytime;
mod auto;
mod beam;
mod budget;
mod candidates;
mod constraints;
mod crossover;
mod details;
mod evolution_strategy;
mod exhaustive;
mod first_candidate;
mod float_axes;
mod genetic;
mod gradient;
mod hill_climbing;
mod neighbourhood;
mod parallel_tasks;
mod route;
mod tabu;
mod variables;
mod walker;

pub use constraints::{Inference, VariableOrder, clash};
pub use exhaustive::each_value;

use super::{Conclusion, Optimal, Optimisation, Run, Setting, Strategy, lacks};
use crate::kind::Kind;
use crate::limits::Halt;
use candidates::Candidates;

pub type OptimisationRun<'a> = Run<'a, dyn Optimisation + 'a>;

pub fn as_optimisation<T>(
    run: &mut Run,
    search: impl FnOnce(&mut OptimisationRun) -> Result<T, Halt>,
) -> Result<T, Halt> {
    run.through(|problem| problem.as_optimisation().ok_or_else(|| lacks("as_optimisation")), search)
}

/// What the local searches have in common.
const LOCAL: Strategy = Strategy {
    name: "hill",
    aliases: &[],
    kinds: &[Kind::Optimisation],
    settings: &[Setting::Restarts],
    summary: "moves to the best neighbour while that is strictly better",
    complete: "no",
    optimal: "no",
    memory: "one state",
    search: |run| as_optimisation(run, |run| locally(run, hill_climbing::hill)),
};

const BACKTRACK: Strategy = Strategy {
    name: "backtrack",
    aliases: &[],
    kinds: &[Kind::Satisfaction],
    settings: &[Setting::Inference, Setting::Variables, Setting::Solutions],
    summary: "assigns one variable at a time, and rules out the values that no longer fit",
    complete: "yes",
    optimal: "yes",
    memory: "the domains along one branch",
    search: |run| as_optimisation(run, constraints::backtrack),
};

pub(super) const SATISFACTION_STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        settings: &[Setting::Solutions],
        summary: "backtrack with stronger inference and restarts, by turns with local search",
        complete: "if finite",
        search: |run| as_optimisation(run, constraints::satisfy),
        ..BACKTRACK
    },
    BACKTRACK,
];

pub(super) const STRATEGIES: &[Strategy] = &[
    Strategy {
        name: "auto",
        settings: &[Setting::Heuristic],
        summary: "an exact search where that is within reach, else anneal, and gradient for floats",
        complete: "if small",
        optimal: "if small",
        memory: "as the one chosen",
        search: |run| as_optimisation(run, auto::auto),
        ..LOCAL
    },
    LOCAL,
    Strategy {
        name: "gradient",
        settings: &[Setting::Restarts, Setting::Step],
        summary: "follows the gradient within the bounds of the floats",
        search: |run| as_optimisation(run, |run| locally(run, gradient::gradient)),
        ..LOCAL
    },
    Strategy {
        name: "anneal",
        summary: "random moves, the worse ones ever more rarely taken",
        search: |run| as_optimisation(run, |run| locally(run, annealing::anneal)),
        ..LOCAL
    },
    Strategy {
        name: "tabu",
        summary: "moves to the best neighbour that was not visited recently",
        memory: "recent states",
        search: |run| as_optimisation(run, |run| locally(run, tabu::tabu)),
        ..LOCAL
    },
    Strategy {
        name: "genetic",
        settings: &[
            Setting::Population,
            Setting::Generations,
            Setting::Crossover,
            Setting::Mutation,
            Setting::Selection,
            Setting::Crossing,
            Setting::Polish,
        ],
        summary: "selection, crossover and mutation",
        memory: "a population",
        search: |run| as_optimisation(run, |run| locally(run, genetic::genetic)),
        ..LOCAL
    },
    Strategy {
        name: "anytime",
        settings: &[Setting::Heuristic, Setting::Width],
        summary: "beams of rising width along the rules, pruned by the bound and by dominance",
        complete: "if finite",
        optimal: "if the heuristic is a bound",
        memory: "width × depth",
        search: |run| as_optimisation(run, anytime::anytime),
        ..LOCAL
    },
    Strategy {
        kinds: &[Kind::Optimisation],
        settings: &[Setting::Inference, Setting::Variables],
        summary: "branch and bound on the variables of the state",
        ..BACKTRACK
    },
    Strategy {
        name: "lns",
        settings: &[],
        summary: "frees some variables of the best state, and solves for them",
        complete: "yes",
        optimal: "if it comes to a proof",
        memory: "the domains along one branch",
        search: |run| as_optimisation(run, constraints::lns),
        ..LOCAL
    },
    Strategy {
        name: "exhaustive",
        settings: &[],
        summary: "every candidate",
        complete: "if finite",
        optimal: "yes",
        memory: "one state, or all that are reachable",
        search: |run| as_optimisation(run, exhaustive::exhaustive),
        ..LOCAL
    },
];

/// Runs a search that proves nothing, if there is a candidate to begin from.
fn locally(
    run: &mut OptimisationRun,
    search: fn(&mut OptimisationRun, &Candidates) -> Result<(), Halt>,
) -> Result<Conclusion, Halt> {
    let Some(space) = Candidates::new(run)? else {
        run.notes.push("no state that meets the constraints was found; give one as the start".into());
        return Ok(Conclusion::GaveUp);
    };
    let result = search(run, &space);
    if space.reachable_only && !matches!(result, Err(Halt::Error(_))) {
        route::add_path(run);
    }
    result.map(|()| if run.solutions.is_empty() { Conclusion::GaveUp } else { Conclusion::Solved(Optimal::Unknown) })
}
