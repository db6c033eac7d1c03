//! Large neighbourhood search (Shaw, 1998): most variables keep their values in the best state, and the others are
//! solved for. So it moves among states that meet equalities, which no small edit does.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::adaptive::Adaptive;
use super::tree::{Allowance, Ending, Tree};
use crate::effort::Work;
use crate::limits::Halt;
use crate::search::optimisation::OptimisationRun;
use crate::search::optimisation::candidates::{announce, best, best_loss};
use crate::search::{Cost, State};

/// What the search of one neighbourhood may meet.
const CONFLICTS: u64 = 100;

/// Improves the run's best state until some work has been done, and says whether it is proved that nothing can.
pub fn improve(run: &mut OptimisationRun, tree: &mut Tree, brancher: &mut Adaptive, until: Work) -> Result<bool, Halt> {
    let count = tree.network.variables.len();
    let mut freed = (count as f64 / 8.0).clamp(2.0, 30.0);
    brancher.is_random = true;
    while let Some((state, loss)) = best(run).filter(|_| tree.propagation.space.work < until) {
        let state = State::from(state);
        let root = tree.propagation.space.domains.mark();
        let is_whole = freed >= count as f64;
        fix_most(run, tree, brancher, &state, freed as usize)?;
        let ending = run.unobserved(|run| tree.search(run, brancher, Allowance { conflicts: CONFLICTS, work: until }));
        tree.propagation.space.domains.undo(root);
        if let Some(better) = best(run).filter(|_| best_loss(run) < loss).map(|(state, _)| State::from(state)) {
            announce(run, &better, best_loss(run))?;
        }
        match ending? {
            Ending::Satisfied => return Ok(true),
            Ending::Exhausted if is_whole => return Ok(true),
            Ending::Exhausted => freed = freed * 1.05 + 0.1,
            Ending::OutOfBudget => freed = (freed / 1.1).max(2.0),
        }
    }
    Ok(false)
}

/// Gives variables their values in a state that meets the constraints, until few are open. Where the variables say what
/// is chosen, fixing the chosen ones first leaves a smaller problem of the same kind.
fn fix_most(
    run: &OptimisationRun,
    tree: &mut Tree,
    brancher: &mut Adaptive,
    state: &State,
    freed: usize,
) -> Result<(), Halt> {
    let Tree { network, propagation, .. } = tree;
    let value = |variable: usize| network.variables[variable].field.get(state) as u32;
    let mut order: Vec<_> = propagation.space.domains.open().collect();
    if order.is_empty() {
        return Ok(());
    }
    match brancher.rng.random_range(0..3) {
        0 => {
            let first = brancher.rng.random_range(0..order.len());
            order.rotate_left(first);
        }
        way => {
            order.shuffle(&mut brancher.rng);
            order.sort_by_key(|&variable| way == 1 && value(variable) == 0);
        }
    }
    propagation.demand_less_than(Cost::INFINITY);
    let mut open = order.len();
    let mut batches = &order[..];
    while open > freed && !batches.is_empty() {
        let batch;
        (batch, batches) = batches.split_at((1 + (open - freed) / 64).min(batches.len()));
        let before = propagation.space.domains.mark();
        let is_assigned =
            batch.iter().all(|&variable| propagation.space.domains.assign(variable, value(variable)).is_ok());
        if !(is_assigned && propagation.drain(run.watch)?) {
            propagation.space.domains.undo(before);
        }
        propagation.space.work += order.len() as Work;
        open = propagation.space.domains.open().count();
    }
    Ok(())
}
