//! A (1+1) evolution strategy that adapts its covariance to the constraints, after Arnold and Hansen (2012).
//!
//! It follows the edge of the constraints, where a change of any one float is either forbidden or worse. Steps in all the
//! floats at once are drawn from a distribution, which is flattened where steps were forbidden and drawn out where they
//! gained. So it comes to lie along the edge, of which nothing need be known but what it forbids.

use rand::RngExt;

use super::float_axes::{Axis, axes, dot};
use super::variables::reach;
use super::walker::{Walker, evaluate};
use crate::limits::Halt;
use crate::search::is_cheaper;

/// A step takes time in the square of their number.
const MOST_FLOATS: usize = 64;

/// Does nothing unless there are constraints, and several floats that may vary freely.
pub fn follow_constraints(walker: &mut Walker) -> Result<(), Halt> {
    let axes = axes(walker.space);
    if walker.run.problem.constraints().is_none() || !(2..=MOST_FLOATS).contains(&axes.len()) {
        return Ok(());
    }
    let mut steps = 0..walker.space.usual_moves() / axes.len() as u64;
    // A distribution may collapse too early, so a new one follows for as long as that gains.
    loop {
        let before = walker.at().loss;
        let mut distribution = MutationDistribution::new(&axes, walker);
        while !distribution.has_collapsed() && walker.can_improve() && steps.next().is_some() {
            distribution.step(&axes, walker)?;
        }
        if !is_cheaper(walker.at().loss, before) {
            return Ok(());
        }
    }
}

struct MutationDistribution {
    /// The rows of a matrix that turns a point of a cube into a step, in units of `sizes`.
    shape: Vec<Vec<f64>>,
    sizes: Vec<f64>,
    /// Fading means of the points whose steps were forbidden, and of those that gained.
    forbidden: Vec<f64>,
    gainful: Vec<f64>,
}

impl MutationDistribution {
    fn new(axes: &[Axis], walker: &Walker) -> Self {
        const FIRST_RADIUS: f64 = 0.01;
        let row = |row| (0..axes.len()).map(|column| if column == row { FIRST_RADIUS } else { 0.0 }).collect();
        let size = |axis: &Axis| (axis.high - axis.low).min(reach(axis.get(&walker.at().state)));
        let shape = (0..axes.len()).map(row).collect();
        let sizes = axes.iter().map(size).collect();
        Self { shape, sizes, forbidden: vec![0.0; axes.len()], gainful: vec![0.0; axes.len()] }
    }

    fn has_collapsed(&self) -> bool {
        !self.shape.iter().flatten().any(|part| part.abs() > 1e-9)
    }

    fn step(&mut self, axes: &[Axis], walker: &mut Walker) -> Result<(), Halt> {
        walker.run.count_expansion()?;
        walker.run.stats.generated += 1;
        let point: Vec<f64> = axes.iter().map(|_| walker.rng.random_range(-1.0..1.0)).collect();
        let mut state = walker.at().state.clone();
        for ((axis, row), size) in axes.iter().zip(&self.shape).zip(&self.sizes) {
            axis.set(&mut state, axis.get(&walker.at().state) + size * dot(row, &point));
        }
        let rate = 1.0 / (axes.len() + 2) as f64;
        match evaluate(walker.run, &state)? {
            None => {
                blend(&mut self.forbidden, &point, rate);
                stretch(&mut self.shape, &self.forbidden, -0.1 * rate);
            }
            Some(loss) if loss < walker.at().loss => {
                blend(&mut self.gainful, &point, 2.0 * rate);
                stretch(&mut self.shape, &self.gainful, rate);
                self.scale(rate);
                walker.jump(&state, loss)?;
            }
            // The size is steady where one allowed step in six gains.
            Some(_) => self.scale(-0.2 * rate),
        }
        Ok(())
    }

    fn scale(&mut self, rate: f64) {
        self.shape.iter_mut().flatten().for_each(|part| *part *= 1.0 + rate);
    }
}

fn blend(mean: &mut [f64], point: &[f64], weight: f64) {
    mean.iter_mut().zip(point).for_each(|(mean, part)| *mean += weight * (part - *mean));
}

/// Lengthens by a share the steps that come from points in one direction.
fn stretch(shape: &mut [Vec<f64>], direction: &[f64], share: f64) {
    let share = share / dot(direction, direction);
    for row in shape {
        let gain = share * dot(row, direction);
        row.iter_mut().zip(direction).for_each(|(part, along)| *part += gain * along);
    }
}
