//! Chooses the collections to look states up in. Each raises some estimates, but makes every state cost more.

use std::sync::Arc;

use itertools::Itertools;

use super::database::Collection;
use super::distances::INFINITE;
use super::factors::FactoredTask;
use super::samples::{Samples, Slope, quality, raise};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::State;
use crate::task::FactNumbering;
use crate::task::symmetry::FactPermutation;

/// A collection, in which either a state is looked up, or its image under a symmetry, which is as far from a goal.
#[derive(Clone)]
pub struct View {
    pub collection: Arc<Collection>,
    pub symmetry: Option<Arc<FactPermutation>>,
}

pub struct Selected {
    /// How many times the new views halve a search, up to a few.
    pub gain: f64,
    /// How far estimates must rise to do so once.
    pub halving: f64,
    /// Whether looking up the images of states tells more.
    pub has_images: bool,
}

struct Candidate {
    view: View,
    estimates: Vec<u32>,
    work: f64,
}

/// Predicts the work of a search from the estimates of some samples.
struct Forecast {
    /// The best that is known of each sample.
    greatest: Vec<u32>,
    /// How far estimates must rise to halve the states of a search.
    halving: f64,
}

/// Replaces the views by the best of all that can be made.
pub fn select(
    factored: &FactoredTask,
    views: &mut Vec<View>,
    built: Vec<Collection>,
    states: &[State],
    slope: &Slope,
    symmetries: &[Arc<FactPermutation>],
    effort: &mut Effort,
) -> Result<Selected, Limit> {
    let known = views.iter().map(|view| view.collection.clone()).unique_by(Arc::as_ptr);
    let collections = known.chain(built.into_iter().map(Arc::new)).collect_vec();
    let mut candidates = Vec::new();
    for symmetry in [None].into_iter().chain(symmetries.iter().cloned().map(Some)) {
        let samples = images(factored, states, symmetry.as_deref());
        for collection in &collections {
            effort.spend(samples.0.len() * (100 + 20 * collection.databases.len()))?;
            let estimates = samples.estimates(|values| collection.estimate(values));
            let view = View { collection: collection.clone(), symmetry: symmetry.clone() };
            candidates.push(Candidate { view, estimates, work: lookup_work(factored, collection) });
        }
    }
    let (own, of_images) = candidates.split_at(collections.len());
    let has_images = of_images.iter().zip(own.iter().cycle()).any(|(image, own)| image.estimates != own.estimates);
    let forecast = Forecast::new(factored, &candidates, slope);
    let is_old = |it: &&Candidate| {
        views.iter().any(|old| Arc::ptr_eq(&old.collection, &it.view.collection) && old.symmetry == it.view.symmetry)
    };
    let before = forecast.work(candidates.iter().filter(is_old));
    let mut chosen: Vec<&Candidate> = Vec::new();
    let mut work = f64::INFINITY;
    loop {
        effort.spend(10 * candidates.len() * (1 + chosen.len()) * forecast.greatest.len())?;
        let with_each = candidates.iter().map(|next| (next, forecast.work(chosen.iter().copied().chain([next]))));
        let Some((next, less)) = with_each.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, it)| it < 0.98 * work)
        else {
            break;
        };
        chosen.push(next);
        work = less;
    }
    if work < before {
        *views = chosen.into_iter().map(|it| it.view.clone()).collect();
    }
    Ok(Selected { gain: (before / work).log2().clamp(0.0, 4.0), halving: forecast.halving, has_images })
}

fn images(factored: &FactoredTask, states: &[State], symmetry: Option<&FactPermutation>) -> Samples {
    let task = &factored.analysed.task;
    let numbering = FactNumbering::of_all(task);
    let image = |state: &State| symmetry.map_or_else(|| state.clone(), |it| it.of_state(task, &numbering, state));
    Samples::new(factored, &states.iter().map(image).collect_vec())
}

/// A database is read again if a move changes its pattern, and mostly when the search turns to another state.
fn lookup_work(factored: &FactoredTask, collection: &Collection) -> f64 {
    let operators = factored.costs.of_operators.len().max(1) as f64;
    let reads = collection.databases.iter().map(|database| {
        let changing: usize = database.pattern.digits.iter().map(|digit| factored[digit.factor].operators.len()).sum();
        0.15 + (changing as f64 / operators).min(1.0)
    });
    (reads.sum::<f64>() + 0.1) * (20 + collection.lanes.min(48 + collection.lanes / 3)) as f64
}

impl Forecast {
    fn new(factored: &FactoredTask, candidates: &[Candidate], slope: &Slope) -> Self {
        let mut greatest = vec![0; candidates[0].estimates.len()];
        candidates.iter().for_each(|candidate| _ = raise(&mut greatest, &candidate.estimates));
        // A rise by the cost of a move mostly halves a search; so does one by a few hundredths, where paths are short.
        // Less will do where the bound has risen slowly.
        let costs = factored.costs.of_operators.iter().filter(|&&cost| cost > 0);
        let move_cost = costs.clone().map(|&cost| f64::from(cost)).sum::<f64>() / costs.count() as f64;
        let move_cost =
            if !factored.analysed.task.has_cost_terms() && move_cost > 0.0 { move_cost } else { f64::INFINITY };
        let usual = (0.7 * move_cost).min(quality(&greatest) / 50.0);
        let measured = slope.mean().map_or(usual, |slope| (1.5 * slope).max(usual / 8.0).max(0.2));
        Self { halving: usual.min(measured).max(f64::MIN_POSITIVE), greatest }
    }

    fn work<'c>(&self, candidates: impl Iterator<Item = &'c Candidate>) -> f64 {
        const WORK_OF_STATE: f64 = 250.0;
        /// A dead end that is missed counts as an estimate that is too low by this many halvings.
        const DEAD_END: f64 = 2.0;
        let mut estimates = vec![0; self.greatest.len()];
        let lookups: f64 = candidates.inspect(|it| _ = raise(&mut estimates, &it.estimates)).map(|it| it.work).sum();
        let shortfall = |(&own, &greatest): (&u32, &u32)| match greatest {
            INFINITE if own < greatest => DEAD_END,
            _ => f64::from(greatest - own) / self.halving,
        };
        let mean = estimates.iter().zip(&self.greatest).map(shortfall).sum::<f64>() / estimates.len() as f64;
        mean.min(500.0).exp2() * (WORK_OF_STATE + lookups)
    }
}
