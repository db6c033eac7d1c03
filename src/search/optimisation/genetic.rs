//! A genetic algorithm (Holland, 1975): parents are selected, crossed and mutated, and the best of both generations
//! survive.

use itertools::Itertools;
use rand::RngExt;

use super::OptimisationRun;
use super::candidates::{Candidate, Candidates, best_loss, is_unbeatable, stage};
use super::crossover::cross;
use super::details::{self, Pedigree};
use super::parallel_tasks::TaskRunner;
use super::variables::Rng;
use super::walker::Walker;
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::{Cost, Crossing, Selection, Setting, is_cheaper};

const POPULATION: usize = 50;
const CROSSOVER: f64 = 0.9;
const MUTATION: f64 = 0.3;
/// After this many generations without progress, the population is replaced.
const PATIENCE: usize = 60;

pub fn genetic(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    let is_crossing = |setting: &Setting| matches!(setting, Setting::Crossover | Setting::Crossing);
    if let Some(setting) = run.options.given().find(is_crossing).filter(|_| space.reachable_only) {
        let error = Diagnostic::error("unused-option", format!("`genetic` does not use {} here", setting.flag()));
        return Err(error.help("with a start and rules, only the rules make states, so nothing is crossed").into());
    }
    let size = run.options.population.map_or(POPULATION, usize::from);
    run.watch.reserve(size.saturating_mul(4 * size_of_val(&*space.origin.state) + 256))?;
    let polish = run.options.polish.map_or(space.size.pow(2).min(10_000), |moves| moves as u64);
    let moves_each = (size as u64).saturating_mul(polish.saturating_add(1));
    let usual =
        if run.watch.time_left().is_some() { u64::MAX } else { (space.usual_moves() / moves_each).clamp(30, 1000) };
    let generations = run.options.generations.map_or(usual, |count| count as u64);
    const WORTH_THREADS: u64 = 10_000;
    let mut runner = TaskRunner::new(run, if moves_each < WORTH_THREADS { 1 } else { size as u64 });
    let mut population = Vec::new();
    let mut least = Cost::INFINITY;
    let mut fruitless = 0;
    for generation in 0..=generations {
        let first = generation * size as u64;
        let wheel = wheel(&population);
        let children = runner.map(run, first..first + size as u64, &|run, number| {
            let is_first = population.is_empty();
            let mut walker =
                if is_first { Walker::for_attempt(run, space, number)? } else { Walker::new(run, space, number) };
            let pedigree = if is_first { None } else { breed(&mut walker, &population, &wheel)? };
            walker.run.count_expansion()?;
            (0..polish).try_for_each(|_| walker.try_move(walker.at().loss).map(drop))?;
            pedigree.into_iter().try_for_each(|pedigree| details::breed(&mut walker, pedigree))?;
            Ok(walker.at().clone())
        })?;
        population = survivors(children, population, size);
        run.stats.stored = size as u64;
        if details::are_wanted(run, space) {
            details::population(run, generation, &population)?;
        }
        let mean = population.iter().map(|point| point.loss).sum::<Cost>() / size as Cost;
        stage(run, "generation", generation as f64, if mean.is_nan() { least } else { mean })?;
        if is_unbeatable(run, best_loss(run)) {
            break;
        }
        fruitless = if is_cheaper(population[0].loss, least) { 0 } else { fruitless + 1 };
        least = population[0].loss;
        if fruitless == PATIENCE {
            (population, least, fruitless) = (Vec::new(), Cost::INFINITY, 0);
        }
    }
    Ok(())
}

/// Takes the walker to a child. A crossing that is no candidate leaves the first parent as it was.
/// The pedigree is kept only for a trace.
fn breed(walker: &mut Walker, parents: &[Candidate], wheel: &[f64]) -> Result<Option<Pedigree>, Halt> {
    const TRIES: usize = 8;
    let options = walker.run.options;
    let space = walker.space;
    let selection = options.selection.unwrap_or(Selection::Tournament);
    let [mother, father] = [(); 2].map(|()| &parents[select(selection, wheel, &mut walker.rng)]);
    let mut pedigree = details::are_wanted(walker.run, space).then(|| Pedigree::new(walker, mother, father));
    walker.jump(&mother.state, mother.loss)?;
    let crosses = !space.reachable_only && walker.rng.random::<f64>() < options.crossover.unwrap_or(CROSSOVER);
    for _ in 0..if crosses { TRIES } else { 0 } {
        let mut child = mother.state.clone();
        let cut = cross(
            &space.variables,
            options.crossing.unwrap_or(Crossing::Mixed),
            &mut child,
            &father.state,
            &mut walker.rng,
        );
        if walker.try_jump(&child)? {
            pedigree.iter_mut().for_each(|it| (it.cut, it.crossed) = (cut, Some(walker.at().clone())));
            break;
        }
    }
    let usual_chance = if walker.at().state == mother.state { 1.0 } else { MUTATION };
    if walker.rng.random::<f64>() < options.mutation.unwrap_or(usual_chance) {
        let moved = (0..TRIES).find_map(|_| walker.try_move(Cost::INFINITY).transpose()).transpose()?;
        pedigree.iter_mut().for_each(|it| it.mutated = moved.map(|_| walker.at().clone()));
    }
    Ok(pedigree)
}

/// A position in a population that is sorted, the best first.
fn select(selection: Selection, wheel: &[f64], rng: &mut Rng) -> usize {
    match selection {
        Selection::Tournament => rng.random_range(0..wheel.len()).min(rng.random_range(0..wheel.len())),
        Selection::Roulette => {
            let spin = rng.random::<f64>() * wheel[wheel.len() - 1];
            wheel.partition_point(|&sum| sum < spin).min(wheel.len() - 1)
        }
    }
}

/// Running sums of fitness. That is how far a loss is below the worst, so the objective may have any sign.
fn wheel(population: &[Candidate]) -> Vec<f64> {
    let worst = population.iter().map(|point| point.loss).rfind(|loss| loss.is_finite()).unwrap_or(0.0);
    let margin = |point: &Candidate| (worst - point.loss).max(0.0);
    let floor = population.first().map_or(0.0, margin).max(f64::MIN_POSITIVE) / population.len() as f64;
    let sums = population.iter().scan(0.0, |sum, point| {
        *sum += margin(point) + floor;
        Some(*sum)
    });
    sums.collect()
}

/// The best, sorted. One whose loss another has too stays only if there is room, so that copies do not take over.
fn survivors(children: Vec<Candidate>, parents: Vec<Candidate>, size: usize) -> Vec<Candidate> {
    let by_loss = |a: &Candidate, b: &Candidate| a.loss.total_cmp(&b.loss);
    let mut previous = None;
    let ranked = children.into_iter().chain(parents).sorted_by(by_loss);
    let (distinct, copies): (Vec<_>, Vec<_>) =
        ranked.partition(|point| previous.replace(point.loss) != Some(point.loss));
    distinct.into_iter().chain(copies).take(size).sorted_by(by_loss).collect()
}
