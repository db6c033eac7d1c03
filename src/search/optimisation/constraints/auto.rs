//! What `auto` does with a network: backtracking with restarts and a linear relaxation, and local search beside it.

use super::adaptive::Adaptive;
use super::large_neighbourhoods::improve;
use super::propagation::Strength;
use super::relaxation::Relaxation;
use super::tree::{Aim, Allowance, Ending, Tree};
use super::{TRANSLATION, network, proved, required_network, tree};
use crate::effort::{MILLISECOND, Work};
use crate::limits::{Halt, Limit};
use crate::search::optimisation::candidates::{best_loss, is_unbeatable, loss_of, offer, start};
use crate::search::optimisation::first_candidate::some_candidate;
use crate::search::optimisation::{OptimisationRun, each_value};
use crate::search::{Conclusion, Optimal, Solution, State, StateVariable};
use crate::translate::network::{Form, Network};

const SECOND: Work = 1000 * MILLISECOND;

pub fn satisfy(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    run.strategy = "backtrack";
    let Some(network) = network(run, TRANSLATION)? else { return without_network(run) };
    let mut tree = tree(run, &network, Strength::Counting);
    let brancher = &mut Adaptive::new(run, network.variables.len(), &[]);
    if tree.aim != Aim::Solutions(1) {
        tree.search(run, brancher, Allowance::ENDLESS)?;
    } else if let Some(state) = find_one(run, &mut tree, brancher)? {
        run.strategy = "hill";
        run.solutions.push(Solution::Assignment(state));
    }
    Ok(proved(run))
}

/// Backtracking and local search take ever longer turns, until the run has a solution or is known to have none. It
/// gives the state if that is the local search's.
fn find_one(run: &mut OptimisationRun, tree: &mut Tree, brancher: &mut Adaptive) -> Result<Option<State>, Halt> {
    let mut conflicts = 500.0;
    let mut turn = if tree.network.is_exact() { SECOND } else { SECOND / 20 };
    loop {
        let work = tree.propagation.space.work.saturating_add(turn);
        while tree.propagation.space.work < work {
            if tree.search(run, brancher, Allowance { conflicts: conflicts as u64, work })? != Ending::OutOfBudget
                || !run.solutions.is_empty()
            {
                return Ok(None);
            }
            brancher.is_random = true;
            conflicts *= 1.5;
        }
        let moves =
            turn / (200 + 10 * tree.network.conditions.len() as Work) / if tree.network.is_exact() { 4 } else { 1 };
        if let found @ Some(_) = repaired(run, moves)? {
            return Ok(found);
        }
        turn = turn.saturating_mul(4);
    }
}

/// A state that meets the constraints, if local search finds one in so many moves.
fn repaired(run: &mut OptimisationRun, moves: u64) -> Result<Option<State>, Halt> {
    let limit = run.most_expanded;
    run.most_expanded = limit.min(run.stats.expanded.saturating_add(moves));
    let variables = run.problem.facts().variables.clone();
    let found = some_candidate(run, &variables);
    run.most_expanded = limit;
    match found {
        Err(Halt::Limit(Limit::Nodes)) if run.stats.expanded < limit => Ok(None),
        found => found,
    }
}

/// Lists the values of a type that has few, and otherwise searches locally.
fn without_network(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    const MOST_LISTED: f64 = 1e8;
    let start = start(run)?;
    let wanted = super::wanted(run);
    if StateVariable::count_states(&run.problem.facts().variables) <= MOST_LISTED {
        run.strategy = "exhaustive";
        let listed = each_value(run, start, &mut |run, state| {
            if run.problem.is_feasible(state)? {
                run.solutions.push(Solution::Assignment(state.into()));
            }
            if run.solutions.len() < wanted { Ok(()) } else { Err(Limit::Cancelled.into()) }
        });
        return if run.solutions.len() < wanted { listed } else { Ok(()) }.map(|()| proved(run));
    }
    run.strategy = "hill";
    let Some(state) = start.map_or_else(|| repaired(run, u64::MAX), |start| Ok(Some(start)))? else {
        return Ok(Conclusion::GaveUp);
    };
    run.solutions.push(Solution::Assignment(state));
    if wanted == 1 {
        return Ok(Conclusion::Solved(Optimal::Yes));
    }
    run.notes.push("the states are too many to list, so there may be more solutions".into());
    Ok(Conclusion::Solved(Optimal::Unknown))
}

/// Concludes nothing if the rest is for annealing.
pub fn optimise(run: &mut OptimisationRun) -> Result<Option<Conclusion>, Halt> {
    let is_constrained = run.problem.constraints().is_some();
    let allowance = share(run, if is_constrained { SECOND } else { SECOND / 20 }, 0.1);
    let Some(network) = network(run, allowance)? else { return Ok(None) };
    let is_separable = network.losses.iter().all(|loss| loss.addends.iter().all(|addend| addend.scope.len() == 1));
    if !is_constrained && (network.losses.len() != 1 || !is_separable) {
        return Ok(None);
    }
    run.strategy = "backtrack";
    let (mut tree, mut brancher) = prepare(run, &network)?;
    let is_rigid = network.is_exact() && has_equalities(&network);
    let is_hopeful = network.is_exact() && !network.losses.is_empty();
    let work = share(
        run,
        if brancher.relaxation.is_some() {
            4 * SECOND
        } else if is_hopeful {
            SECOND
        } else {
            SECOND / 10
        },
        0.25,
    );
    if is_unbeatable(run, best_loss(run))
        || tree.search(run, &mut brancher, Allowance { work, ..Allowance::ENDLESS })? != Ending::OutOfBudget
    {
        return Ok(Some(proved(run)));
    }
    if !is_rigid && brancher.relaxation.is_none() {
        return Ok(None);
    }
    run.strategy = "lns";
    search_neighbourhoods(run, &mut tree, &mut brancher).map(Some)
}

pub fn lns(run: &mut OptimisationRun) -> Result<Conclusion, Halt> {
    let network = required_network(run)?;
    let (mut tree, mut brancher) = prepare(run, &network)?;
    search_neighbourhoods(run, &mut tree, &mut brancher)
}

fn prepare<'n>(run: &mut OptimisationRun, network: &'n Network) -> Result<(Tree<'n>, Adaptive), Halt> {
    if let Some(start) = start(run)? {
        loss_of(run, &start).and_then(|loss| offer(run, &start, loss))?;
    }
    let tree = tree(run, network, Strength::Counting);
    let mut brancher = Adaptive::new(run, network.variables.len(), &network.losses);
    brancher.relaxation = Relaxation::new(network, &tree.propagation);
    Ok((tree, brancher))
}

fn search_neighbourhoods(
    run: &mut OptimisationRun,
    tree: &mut Tree,
    brancher: &mut Adaptive,
) -> Result<Conclusion, Halt> {
    if run.solutions.is_empty() {
        match find_one(run, tree, brancher)? {
            Some(state) => loss_of(run, &state).and_then(|loss| offer(run, &state, loss))?,
            None if run.solutions.is_empty() => return Ok(proved(run)),
            None => {}
        }
    }
    let until = if run.watch.time_left().is_some() { Work::MAX } else { tree.propagation.space.work + 4 * SECOND };
    let is_proved = improve(run, tree, brancher, until)?;
    Ok(Conclusion::Solved(if is_proved { Optimal::Yes } else { Optimal::Unknown }))
}

/// No edit of one or two variables keeps to such constraints.
fn has_equalities(network: &Network) -> bool {
    network.conditions.iter().any(|condition| match &*condition.form {
        Form::Within(_, low, high) => low == high,
        Form::Different(members) => members.len() > 2 && condition.span.is_some(),
        Form::Test(_) | Form::Unknown => false,
    })
}

/// Some work, or a share of the time that is left if that is less.
fn share(run: &OptimisationRun, work: Work, share: f64) -> Work {
    run.watch.time_left().map_or(work, |left| work.min((share * left.as_secs_f64() * SECOND as f64) as Work))
}
