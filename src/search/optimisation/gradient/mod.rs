//! Gradient descent by L-BFGS (Nocedal, 1980), on a gradient that is measured by central differences.
//!
//! The last few steps show how the gradient changes, so the descent follows a curved valley instead of crossing it to
//! and fro. A float that is pressed against its bound is held there.

mod fixed_step;

use std::collections::VecDeque;

use super::OptimisationRun;
use super::candidates::Candidates;
use super::evolution_strategy::follow_constraints;
use super::float_axes::{Axis, axes, dot};
use super::hill_climbing::climbs;
use super::walker::{Walker, evaluate};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::is_cheaper;

const REMEMBERED: usize = 10;
const MOST_STEPS: usize = 10_000;
/// The part of a float's size by which it is moved to measure the gradient.
const NUDGE: f64 = 1e-6;

pub fn gradient(run: &mut OptimisationRun, space: &Candidates) -> Result<(), Halt> {
    if !applies(space) {
        let why = if space.reachable_only { "only the rules may change this state" } else { "the state has no float" };
        let error = Diagnostic::error("strategy-misfit", format!("`gradient` has no slope to follow: {why}"));
        return Err(error.help("these fit: auto, hill, anneal, tabu, genetic").into());
    }
    match run.options.step {
        None => climbs(run, space, descend),
        Some(step) if step.is_finite() && step > 0.0 => climbs(run, space, fixed_step::descend),
        Some(step) => {
            Err(Diagnostic::error("bad-option", format!("--step must be a number above 0, not {step}")).into())
        }
    }
}

pub fn applies(space: &Candidates) -> bool {
    !axes(space).is_empty()
}

/// Descends with the floats as they are, and then with each in units of its own size, for as long as that gains. No
/// one unit suits floats of very different sizes, or a float that is many orders of magnitude from its best value.
pub fn descend(walker: &mut Walker) -> Result<(), Halt> {
    const MOST_ROUNDS: usize = 50;
    let axes = axes(walker.space);
    if walker.at().loss == f64::INFINITY {
        approach_zero(&axes, walker)?;
    }
    let absolute = Descent { axes: &axes, units: None };
    absolute.run(walker, MOST_STEPS)?;
    for _ in 0..MOST_ROUNDS {
        let before = walker.at().loss;
        let units = axes.iter().map(|axis| axis.size(&walker.at().state)).collect();
        Descent { axes: &axes, units: Some(units) }.run(walker, MOST_STEPS / MOST_ROUNDS)?;
        if !is_cheaper(walker.at().loss, before) {
            break;
        }
        absolute.run(walker, MOST_STEPS / MOST_ROUNDS)?;
    }
    follow_constraints(walker)
}

/// An objective that overflows has no gradient, and mostly does so because the floats are huge.
fn approach_zero(axes: &[Axis], walker: &mut Walker) -> Result<(), Halt> {
    let mut state = walker.at().state.clone();
    axes.iter().for_each(|axis| axis.set(&mut state, 0.0));
    walker.try_jump(&state).map(drop)
}

/// Steps and gradients are in the `units` of each axis, if there are any.
struct Descent<'a> {
    axes: &'a [Axis],
    units: Option<Vec<f64>>,
}

/// A step, and how the gradient changed along it.
struct CurvaturePair {
    step: Vec<f64>,
    change: Vec<f64>,
}

impl Descent<'_> {
    fn run(&self, walker: &mut Walker, most_steps: usize) -> Result<(), Halt> {
        let mut pairs = VecDeque::new();
        let mut gradient = self.gradient(walker)?;
        for _ in 0..most_steps {
            let from = self.position(walker);
            if !self.search_line(&direction(&gradient, &pairs), walker)? {
                if pairs.is_empty() {
                    break;
                }
                pairs.clear();
                continue;
            }
            let old_gradient = std::mem::replace(&mut gradient, self.gradient(walker)?);
            let step = minus(&self.position(walker), &from)
                .iter()
                .enumerate()
                .map(|(at, moved)| moved / self.unit(at))
                .collect();
            let pair = CurvaturePair { step, change: minus(&gradient, &old_gradient) };
            if dot(&pair.step, &pair.change) > 0.0 {
                pairs.truncate(REMEMBERED - 1);
                pairs.push_front(pair);
            }
        }
        Ok(())
    }

    fn unit(&self, axis: usize) -> f64 {
        self.units.as_ref().map_or(1.0, |units| units[axis])
    }

    fn position(&self, walker: &Walker) -> Vec<f64> {
        self.axes.iter().map(|axis| axis.get(&walker.at().state)).collect()
    }

    /// Only candidates are evaluated, so at an edge the difference is one-sided. What leads over the edge counts as 0.
    fn gradient(&self, walker: &mut Walker) -> Result<Vec<f64>, Halt> {
        walker.run.count_expansion()?;
        let mut state = walker.at().state.clone();
        let loss = walker.at().loss;
        let derivative = |(at, axis): (usize, &Axis)| {
            let here = axis.get(&state);
            let least_size = self.units.as_ref().map_or((axis.high - axis.low).min(1.0), |units| units[at]);
            let mut side = |sign: f64| {
                walker.run.watch.poll()?;
                walker.run.stats.generated += 1;
                axis.set(&mut state, here + sign * NUDGE * here.abs().max(least_size));
                let there = evaluate(walker.run, &state)?.map(|loss| (axis.get(&state), loss));
                Ok::<_, Halt>(there.filter(|(_, loss)| loss.is_finite()).unwrap_or((here, loss)))
            };
            let (left, left_loss) = side(-1.0)?;
            let (right, right_loss) = side(1.0)?;
            axis.set(&mut state, here);
            let derivative = (right_loss - left_loss) / ((right - left) / self.unit(at));
            let is_held = here == axis.low && derivative > 0.0 || here == axis.high && derivative < 0.0;
            Ok(if is_held || !derivative.is_finite() { 0.0 } else { derivative })
        };
        self.axes.iter().enumerate().map(derivative).collect()
    }

    /// Halves the step until it improves; if the whole step does, doubles it while that improves further.
    fn search_line(&self, direction: &[f64], walker: &mut Walker) -> Result<bool, Halt> {
        const HALVINGS: i32 = 50;
        const DOUBLINGS: i32 = 20;
        let from = self.position(walker);
        let mut state = walker.at().state.clone();
        let mut improves = |power: i32| {
            for (at, axis) in self.axes.iter().enumerate() {
                axis.set(&mut state, from[at] + 2_f64.powi(power) * direction[at] * self.unit(at));
            }
            walker.run.stats.generated += 1;
            let better = evaluate(walker.run, &state)?.filter(|&loss| loss < walker.at().loss);
            better.map_or(Ok(false), |loss| walker.jump(&state, loss).map(|()| true))
        };
        let whole_step = improves(0)?;
        for power in if whole_step { 1..DOUBLINGS } else { 1..HALVINGS } {
            if improves(if whole_step { power } else { -power })? != whole_step {
                return Ok(true);
            }
        }
        Ok(whole_step)
    }
}

/// The way down, by the two-loop recursion: the gradient is corrected by the pairs from the newest to the oldest and back.
fn direction(gradient: &[f64], pairs: &VecDeque<CurvaturePair>) -> Vec<f64> {
    let mut way = gradient.to_vec();
    let add =
        |way: &mut [f64], factor: f64, other: &[f64]| way.iter_mut().zip(other).for_each(|(a, b)| *a += factor * b);
    let mut shares = Vec::new();
    for CurvaturePair { step, change } in pairs {
        let share = dot(step, &way) / dot(step, change);
        add(&mut way, -share, change);
        shares.push(share);
    }
    let scale = match pairs.front() {
        Some(CurvaturePair { step, change }) => dot(step, change) / dot(change, change),
        None => 0.01 / length(gradient),
    };
    way.iter_mut().for_each(|part| *part *= scale);
    for (CurvaturePair { step, change }, share) in pairs.iter().zip(shares).rev() {
        let correction = share - dot(change, &way) / dot(step, change);
        add(&mut way, correction, step);
    }
    way.iter().zip(gradient).map(|(&part, &derivative)| if derivative == 0.0 { 0.0 } else { -part }).collect()
}

/// The sum of the squares may overflow or vanish where the length does not.
fn length(vector: &[f64]) -> f64 {
    let squares = dot(vector, vector);
    if squares.is_normal() { squares.sqrt() } else { vector.iter().fold(0.0, |length, &part| f64::hypot(length, part)) }
}

fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
