//! Descent along the slope, which is measured by differences.
//!
//! The last few steps show how the slope bends (L-BFGS), so the descent follows a curved valley instead of crossing
//! it to and fro. A float that is pressed against its bound is held there.

use std::collections::VecDeque;

use super::OptimisationRun;
use super::creep::creep;
use super::floats::{Axis, axes, dot};
use super::hill::climbs;
use super::space::Space;
use super::walker::{Walker, price};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::State;

const REMEMBERED: usize = 10;
const MOST_STEPS: usize = 10_000;

pub fn gradient(run: &mut OptimisationRun, space: &Space) -> Result<(), Halt> {
    if !applies(space) {
        let why = if space.reachable_only { "only the rules may change this state" } else { "the state has no float" };
        let error = Diagnostic::error("strategy-misfit", format!("`gradient` has no slope to follow: {why}"));
        return Err(error.help("these fit: auto, hill, anneal, tabu, genetic").into());
    }
    climbs(run, space, descend)
}

pub fn applies(space: &Space) -> bool {
    !axes(space).is_empty()
}

pub fn descend(walker: &mut Walker) -> Result<(), Halt> {
    let axes = axes(walker.space);
    let mut bends = VecDeque::new();
    let mut slope = slope_along(&axes, walker)?;
    for _ in 0..MOST_STEPS {
        let from = position(&axes, walker);
        if !search_line(&axes, &direction(&slope, &bends), walker)? {
            if bends.is_empty() {
                break;
            }
            bends.clear();
            continue;
        }
        let old_slope = std::mem::replace(&mut slope, slope_along(&axes, walker)?);
        let bend = Bend { step: minus(&position(&axes, walker), &from), change: minus(&slope, &old_slope) };
        if dot(&bend.step, &bend.change) > 0.0 {
            bends.truncate(REMEMBERED - 1);
            bends.push_front(bend);
        }
    }
    creep(walker)
}

/// A step, and how the slope changed along it.
struct Bend {
    step: Vec<f64>,
    change: Vec<f64>,
}

fn position(axes: &[Axis], walker: &Walker) -> Vec<f64> {
    axes.iter().map(|axis| axis.get(&walker.at().state)).collect()
}

/// Only candidates are evaluated, so at an edge the difference is one-sided. A slope that leads over the edge is zero.
fn slope_along(axes: &[Axis], walker: &mut Walker) -> Result<Vec<f64>, Halt> {
    const NUDGE: f64 = 1e-6;
    walker.run.count_expansion()?;
    let mut state = walker.at().state.clone();
    let loss = walker.at().loss;
    let mut slope_along = |axis: &Axis| {
        let here = axis.get(&state);
        let Axis { low, high, .. } = *axis;
        let mut side = |sign: f64| {
            walker.run.watch.poll()?;
            walker.run.stats.generated += 1;
            axis.set(&mut state, here + sign * NUDGE * here.abs().max((high - low).min(1.0)));
            let there = price(walker.run, &state)?.map(|loss| (axis.get(&state), loss));
            Ok::<_, Halt>(there.filter(|(_, loss)| loss.is_finite()).unwrap_or((here, loss)))
        };
        let (left, left_loss) = side(-1.0)?;
        let (right, right_loss) = side(1.0)?;
        axis.set(&mut state, here);
        let slope = (right_loss - left_loss) / (right - left);
        let is_held = here == low && slope > 0.0 || here == high && slope < 0.0;
        Ok(if is_held || !slope.is_finite() { 0.0 } else { slope })
    };
    axes.iter().map(&mut slope_along).collect()
}

/// The way down: the slope, corrected by the bends from the newest to the oldest and back.
fn direction(slope: &[f64], bends: &VecDeque<Bend>) -> Vec<f64> {
    let mut way = slope.to_vec();
    let add =
        |way: &mut [f64], factor: f64, other: &[f64]| way.iter_mut().zip(other).for_each(|(a, b)| *a += factor * b);
    let mut shares = Vec::new();
    for Bend { step, change } in bends {
        let share = dot(step, &way) / dot(step, change);
        add(&mut way, -share, change);
        shares.push(share);
    }
    let scale = match bends.front() {
        Some(Bend { step, change }) => dot(step, change) / dot(change, change),
        None => 0.01 / dot(slope, slope).sqrt(),
    };
    way.iter_mut().for_each(|part| *part *= scale);
    for (Bend { step, change }, share) in bends.iter().zip(shares).rev() {
        let correction = share - dot(change, &way) / dot(step, change);
        add(&mut way, correction, step);
    }
    way.iter().zip(slope).map(|(&part, &slope)| if slope == 0.0 { 0.0 } else { -part }).collect()
}

/// Halves the step until it improves; if the whole step does, doubles it while that improves further.
fn search_line(axes: &[Axis], direction: &[f64], walker: &mut Walker) -> Result<bool, Halt> {
    const HALVINGS: i32 = 50;
    const DOUBLINGS: i32 = 20;
    let (from, mut state): (_, State) = (position(axes, walker), walker.at().state.clone());
    let mut improves = |power: i32| {
        for ((axis, from), along) in axes.iter().zip(&from).zip(direction) {
            axis.set(&mut state, from + 2_f64.powi(power) * along);
        }
        walker.run.stats.generated += 1;
        let better = price(walker.run, &state)?.filter(|&loss| loss < walker.at().loss);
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

fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
