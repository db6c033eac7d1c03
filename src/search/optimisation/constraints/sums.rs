//! Keeps a sum within its limits, by the bounds of its addends.

use super::domains::{Conflict, Consistent, Domains};
use super::relation::{Relation, Workspace};
use crate::effort::Work;
use crate::translate::network::Sum;

pub struct SumBounds {
    addends: Vec<Relation>,
    ranges: Vec<[f64; 2]>,
    constant: f64,
    tolerance: f64,
    pub limits: [f64; 2],
}

impl SumBounds {
    pub fn new(sum: &Sum, limits: [f64; 2], domains: &Domains) -> Self {
        let addends = sum.addends.iter().map(|addend| Relation::new(addend, domains)).collect();
        Self { addends, ranges: Vec::new(), constant: sum.constant, tolerance: sum.tolerance(), limits }
    }

    /// The least and the most that the sum can be. Either is NaN if infinities of both signs may meet.
    pub fn range(&mut self, space: &mut Workspace) -> Result<[f64; 2], Conflict> {
        self.ranges.clear();
        self.ranges.extend(self.addends.iter_mut().map(|addend| addend.range(space)));
        space.work += 8 * self.ranges.len() as Work;
        let add = |[low, high]: [f64; 2], own: &[f64; 2]| (own[0] <= own[1]).then(|| [low + own[0], high + own[1]]);
        self.ranges
            .iter()
            .try_fold([self.constant - self.tolerance, self.constant + self.tolerance], add)
            .ok_or(Conflict)
    }

    pub fn revise(&mut self, space: &mut Workspace) -> Consistent {
        let [low, high] = self.range(space)?;
        let [to_fall, to_rise] = [high - self.limits[0], self.limits[1] - low];
        if to_fall < 0.0 || to_rise < 0.0 {
            return Err(Conflict);
        }
        for (addend, &[least, most]) in self.addends.iter_mut().zip(&self.ranges) {
            if most - least > to_fall || most - least > to_rise {
                let is_too_far = |value: f64| most - value > to_fall || value - least > to_rise;
                addend.filter(space, |value| !value.is_nan() && !is_too_far(value))?;
            }
        }
        Ok(())
    }
}
