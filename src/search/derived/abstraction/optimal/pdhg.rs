//! Solves a linear program approximately, by the restarted Halpern form of the primal-dual hybrid gradient method (Lu and
//! Yang, 2024). Unlike a library's simplex or interior-point solver, it can be stopped after any amount of counted work
//! and resumed with another objective, and a step costs only a pass over the matrix.
//!
//! These programs are large and sparse, and a rough solution is repaired afterwards. So the dense tableau of
//! `optimisation/constraints/simplex.rs` would not fit, and its accuracy is not needed.

use itertools::{Itertools, izip};

use crate::effort::Effort;
use crate::limits::Limit;

/// The constraints on some unknowns: bounds on each, and rows that each bound a weighted sum from above.
#[derive(Default)]
pub struct LinearProgram {
    bounds: Vec<(f64, f64)>,
    /// For each row, where its terms end, and the most that they may come to.
    rows: Vec<(usize, f64)>,
    terms: Vec<Term>,
}

/// An unknown and its coefficient.
pub type Term = (u32, f32);

/// The unknowns, and a multiplier for each row.
#[derive(Clone)]
pub struct Point {
    pub primal: Vec<f64>,
    dual: Vec<f64>,
    /// How much larger the dual steps are than the primal ones.
    weight: f64,
}

struct Solver<'a> {
    program: &'a LinearProgram,
    objective: &'a [f64],
    /// The inverse of each unknown's and each row's sum of absolute coefficients (Pock and Chambolle, 2011).
    primal_steps: Vec<f64>,
    dual_steps: Vec<f64>,
    current: Point,
    anchor: Point,
    scratch: Vec<f64>,
}

impl LinearProgram {
    pub fn add_unknown(&mut self, least: f64, most: f64) -> u32 {
        self.bounds.push((least, most));
        self.bounds.len() as u32 - 1
    }

    pub fn add_row(&mut self, terms: impl IntoIterator<Item = Term>, most: f64) {
        self.terms.extend(terms);
        self.rows.push((self.terms.len(), most));
    }

    pub fn origin(&self) -> Point {
        Point { primal: vec![0.0; self.bounds.len()], dual: vec![0.0; self.rows.len()], weight: 1.0 }
    }

    /// The work of one step.
    pub fn work(&self) -> usize {
        2 * self.terms.len() + 6 * (self.rows.len() + self.bounds.len())
    }

    fn rows(&self) -> impl Iterator<Item = (&[Term], f64)> {
        let mut first = 0;
        self.rows.iter().map(move |&(end, most)| (&self.terms[std::mem::replace(&mut first, end)..end], most))
    }

    /// Moves a point towards the greatest value of an objective, until it is there or the effort ends.
    pub fn maximise(&self, objective: &[f64], point: &mut Point, effort: &mut Effort) -> Result<(), Limit> {
        const TOLERANCE: f64 = 1e-6;
        let mut solver = Solver::new(self, objective, point);
        let mut total = 0;
        loop {
            let [mut first, mut last] = [f64::INFINITY; 2];
            for step in 0_usize.. {
                effort.spend(self.work())?;
                total += 1;
                solver.step(point);
                if step % 16 == 0 {
                    let residual = solver.residual(point);
                    if residual < TOLERANCE {
                        return Ok(());
                    }
                    first = if step == 0 { residual } else { first };
                    let has_stalled = residual < 0.8 * first && residual > std::mem::replace(&mut last, residual);
                    if residual < 0.2 * first || has_stalled || step > 32 && 3 * step > total {
                        break;
                    }
                }
                solver.average(point, step);
            }
            solver.restart(point);
        }
    }
}

#[inline]
pub fn value_of(terms: &[Term], unknowns: &[f64]) -> f64 {
    terms.iter().map(|&(unknown, coefficient)| f64::from(coefficient) * unknowns[unknown as usize]).sum()
}

impl<'a> Solver<'a> {
    fn new(program: &'a LinearProgram, objective: &'a [f64], point: &Point) -> Self {
        let mut sums = vec![0.0; program.bounds.len()];
        program.terms.iter().for_each(|&(unknown, coefficient)| sums[unknown as usize] += coefficient.abs());
        let step = |sum: f32| 0.99 / f64::from(sum.max(1.0));
        Self {
            program,
            objective,
            primal_steps: sums.into_iter().map(step).collect(),
            dual_steps: program.rows().map(|(terms, _)| step(terms.iter().map(|term| term.1.abs()).sum())).collect(),
            current: point.clone(),
            anchor: point.clone(),
            scratch: objective.to_vec(),
        }
    }

    /// A plain step of the method from the current point.
    fn step(&mut self, next: &mut Point) {
        let Point { primal, dual, weight } = &self.current;
        let gradient = &mut self.scratch;
        gradient.copy_from_slice(self.objective);
        for ((terms, _), &multiplier) in self.program.rows().zip(dual).filter(|&(_, &it)| it != 0.0) {
            terms.iter().for_each(|&(unknown, it)| gradient[unknown as usize] -= f64::from(it) * multiplier);
        }
        let lightness = weight.recip();
        for (new, old, slope, step, &(least, most)) in
            izip!(&mut next.primal, primal, &mut *gradient, &self.primal_steps, &self.program.bounds)
        {
            *new = (old + step * lightness * *slope).max(least).min(most);
            *slope = 2.0 * *new - old;
        }
        for (new, old, step, (terms, most)) in izip!(&mut next.dual, dual, &self.dual_steps, self.program.rows()) {
            *new = (old + step * weight * (value_of(terms, gradient) - most)).max(0.0);
        }
    }

    /// Reflects the step, and draws the result towards the anchor.
    fn average(&mut self, next: &Point, step: usize) {
        let pull = 1.0 / (step + 2) as f64;
        let Self { current, anchor, .. } = self;
        for (own, next, anchor) in
            [(&mut current.primal, &next.primal, &anchor.primal), (&mut current.dual, &next.dual, &anchor.dual)]
        {
            izip!(own, next, anchor)
                .for_each(|(own, next, anchor)| *own = (1.0 - pull) * (2.0 * next - *own) + pull * anchor);
        }
    }

    fn distances(&self, a: &Point, b: &Point) -> [f64; 2] {
        let distance = |a: &[f64], b: &[f64], steps: &[f64]| {
            izip!(a, b, steps).map(|(a, b, step)| (a - b) * (a - b) / step).sum::<f64>().sqrt()
        };
        [distance(&a.primal, &b.primal, &self.primal_steps), distance(&a.dual, &b.dual, &self.dual_steps)]
    }

    fn residual(&self, next: &Point) -> f64 {
        let [primal, dual] = self.distances(&self.current, next);
        (primal * primal * next.weight + dual * dual / next.weight).sqrt()
    }

    /// Begins again from a point, with steps that suit how far each side has moved.
    fn restart(&mut self, point: &mut Point) {
        let moved = self.distances(&self.anchor, point);
        if let Some((primal, dual)) = moved.into_iter().filter(|&distance| distance > 1e-10).collect_tuple() {
            point.weight = (point.weight * dual / primal).sqrt().clamp(1e-5, 1e5);
        }
        self.anchor.clone_from(point);
        self.current.clone_from(point);
    }
}
