//! What makes a graph a good exercise for a path strategy.

use itertools::Itertools;

use super::trial::Trial;
use crate::model::Model;
use crate::search::{Action, Convention, Event, Node, Options, Ties};

/// These go by the order of the successors, which is no tie.
const UNSORTED: [&str; 5] = ["bfs", "dfs", "dls", "ids", "idastar"];

/// `None` if some search that it is compared with finds no path.
pub fn is_worth_working(model: &Model, options: &Options) -> Option<bool> {
    let trial = Trial::run(model, options)?;
    let has_rounds = trial.events.iter().any(|event| matches!(event, Event::Round { .. }));
    let is_of_a_size =
        (6..=if has_rounds { 30 } else { 12 }).contains(&trial.steps().count()) && trial.path().len() >= 4;
    Some(is_of_a_size && makes_its_point(model, &trial)? && has_no_ties(model, options, &trial)?)
}

fn makes_its_point(model: &Model, trial: &Trial) -> Option<bool> {
    let rival = |name| Trial::run(model, &Options::using(name));
    let backs_up = trial.order().len() > trial.path().len();
    let count = |action| trial.steps().filter(|step| step.action == action).count();
    let rounds = trial.events.iter().filter(|event| matches!(event, Event::Round { .. })).count();
    Some(match trial.outcome.strategy {
        "bfs" => trial.steps().any(|step| !step.dropped.is_empty()) && rival("dfs")?.path().len() > trial.path().len(),
        "dfs" => backs_up && rival("bfs")?.path().len() < trial.path().len(),
        "dls" | "ids" => backs_up && rival("dfs")?.path().len() > trial.path().len(),
        "ucs" | "bidirectional" => finds_better_path(trial) && rival("bfs")?.cost() > trial.cost(),
        "astar" => {
            let spares_work = rival("ucs")?.order().len() > trial.order().len();
            finds_better_path(trial) && backs_up && spares_work && rival("greedy")?.cost() > trial.cost()
        }
        "greedy" | "hill" => backs_up && rival("ucs")?.cost() < trial.cost(),
        "beam" | "staged" => trial.outcome.stats.pruned > 0,
        "bnb" | "anytime" => count(Action::Goal) > 1 && trial.outcome.stats.pruned > 0,
        _ => (2..=4).contains(&rounds) && backs_up,
    })
}

/// Whether a state joins the frontier a second time, by a cheaper path.
fn finds_better_path(trial: &Trial) -> bool {
    let kept =
        trial.steps().flat_map(|step| step.successors.iter().map(move |node| (step.list as u8, node.state.name())));
    !kept.into_iter().all_unique()
}

/// No two states on a frontier have one key; nor does the order of ties matter under any convention.
fn has_no_ties(model: &Model, options: &Options, trial: &Trial) -> Option<bool> {
    if UNSORTED.contains(&trial.outcome.strategy) {
        return Some(true);
    }
    let key = |node: &Node| node.f.or(node.h).or(node.g).map(f64::to_bits);
    if !trial.steps().all(|step| step.frontier.first.iter().map(key).all_unique()) {
        return Some(false);
    }
    for convention in Convention::ALL.map(Some).into_iter().chain([None]) {
        let under = |ties| Trial::run(model, &Options { convention, ties: Some(ties), ..options.clone() });
        let answers = [under(Ties::First)?, under(Ties::Last)?].map(|trial| (trial.order(), trial.path()));
        if answers[0] != answers[1] {
            return Some(false);
        }
    }
    Some(true)
}
