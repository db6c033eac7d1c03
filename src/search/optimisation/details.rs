//! Tells the observer the steps of a local search on a small problem. None of this changes the search.

use super::OptimisationRun;
use super::candidates::{Candidate, Candidates, sign};
use super::walker::{Walker, evaluate};
use crate::limits::Halt;
use crate::search::{Cost, Event, LocalStep, Scored, Word};

/// A longer list of neighbours or of a population is no longer read.
const LONGEST_LIST: usize = 128;
/// The most items in a state; see [`Candidates::size`].
const LARGEST_STATE: u64 = 24;

/// `auto` mixes the local searches, so only one that was asked for by name is told in detail.
pub fn are_wanted(run: &OptimisationRun, space: &Candidates) -> bool {
    let is_named = || run.options.strategy.as_ref().is_some_and(|name| !name.eq_ignore_ascii_case("auto"));
    run.observer.as_ref().is_some_and(|observer| observer.wants_details()) && space.size <= LARGEST_STATE && is_named()
}

/// `losses` are those of the neighbours, and `chosen` is a position among them.
#[cold]
pub fn weigh(walker: &mut Walker, losses: &[Cost], chosen: Option<usize>) -> Result<(), Halt> {
    let existing: Vec<usize> = (0..losses.len()).filter(|&at| !losses[at].is_nan()).collect();
    if existing.len() > LONGEST_LIST {
        return Ok(());
    }
    let mut neighbours = Vec::new();
    for &at in &existing {
        let state = walker.neighbour(at)?;
        neighbours.push(scored(walker.run, &state, losses[at])?);
    }
    let current = current(walker)?;
    tell(
        walker.run,
        LocalStep::Weigh { current, neighbours, chosen: existing.iter().position(|&at| Some(at) == chosen) },
    )
}

/// The move that [`Walker::try_drawn`] is about to try, worked out on copies.
#[cold]
pub fn propose(walker: &mut Walker, draw: u64, worst: Cost, temperature: f64) -> Result<(), Halt> {
    let Candidate { mut state, loss: before } = walker.at().clone();
    let sign = sign(walker.run);
    let loss = match &walker.space.neighbourhood {
        Some(edits) if edits.draw(&mut state, &mut walker.rng.clone()) => evaluate(walker.run, &state)?,
        Some(_) => None,
        None => {
            walker.run.problem.try_move(&mut state, sign * before, sign * Cost::INFINITY, draw)?.map(|it| sign * it)
        }
    };
    let Some(loss) = loss else { return Ok(()) };
    let chance = if loss <= before { 1.0 } else { ((before - loss) / temperature).exp() };
    let current = current(walker)?;
    let neighbour = scored(walker.run, &state, loss)?;
    let step = walker.run.stats.expanded + 1;
    tell_at(
        walker.run,
        step,
        LocalStep::Propose { current, neighbour, temperature, chance, is_accepted: loss <= worst },
    )
}

#[cold]
pub fn population(run: &mut OptimisationRun, generation: u64, members: &[Candidate]) -> Result<(), Halt> {
    if members.len() > LONGEST_LIST {
        return Ok(());
    }
    let members = members.iter().map(|member| scored(run, &member.state, member.loss)).collect::<Result<_, _>>()?;
    tell(run, LocalStep::Population { generation, members })
}

/// How a child came about.
pub struct Pedigree {
    /// The count of expansions when its parents were chosen.
    step: u64,
    parents: [Candidate; 2],
    pub cut: Option<usize>,
    pub crossed: Option<Candidate>,
    pub mutated: Option<Candidate>,
}

impl Pedigree {
    pub fn new(walker: &Walker, mother: &Candidate, father: &Candidate) -> Self {
        let parents = [mother.clone(), father.clone()];
        Self { step: walker.run.stats.expanded, parents, cut: None, crossed: None, mutated: None }
    }
}

/// The walker is at the child.
#[cold]
pub fn breed(walker: &mut Walker, Pedigree { step, parents, cut, crossed, mutated }: Pedigree) -> Result<(), Halt> {
    let child = current(walker)?;
    let mut show = |candidate: Candidate| scored(walker.run, &candidate.state, candidate.loss);
    let [mother, father] = parents.map(&mut show);
    let crossed = crossed.map(&mut show).transpose()?;
    let mutated = mutated.map(&mut show).transpose()?;
    tell_at(walker.run, step, LocalStep::Breed { parents: [mother?, father?], cut, crossed, mutated, child })
}

/// `gradient` is that of the loss.
#[cold]
pub fn slope(walker: &mut Walker, gradient: &[f64]) -> Result<(), Halt> {
    let gradient = gradient.iter().map(|part| sign(walker.run) * part).collect();
    let current = current(walker)?;
    tell(walker.run, LocalStep::Slope { current, gradient })
}

fn current(walker: &mut Walker) -> Result<Scored, Halt> {
    let Candidate { state, loss } = walker.at().clone();
    scored(walker.run, &state, loss)
}

fn scored(run: &mut OptimisationRun, state: &[Word], loss: Cost) -> Result<Scored, Halt> {
    Ok(Scored { state: run.problem.describe(state)?, value: sign(run) * loss })
}

fn tell(run: &mut OptimisationRun, detail: LocalStep) -> Result<(), Halt> {
    tell_at(run, run.stats.expanded, detail)
}

fn tell_at(run: &mut OptimisationRun, step: u64, detail: LocalStep) -> Result<(), Halt> {
    run.emit(|_| Ok(Event::Local { step, detail: Box::new(detail) }))
}
