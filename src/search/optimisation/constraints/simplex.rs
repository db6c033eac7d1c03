//! The dual simplex method on a dense tableau, for a linear program in which every column has two finite bounds.
//!
//! Any basis is then dual feasible, so each solve starts from the last. Nothing rests on the tableau being accurate: it
//! only supplies multipliers, from which [`Simplex::bound`] works out a bound by weak duality.
//!
//! Branch and bound solves one small program at every node, a few pivots from the last, and branches on its vertex. The
//! first-order method of `derived/abstraction/optimal/pdhg.rs` takes about a thousand steps, and gives no vertex.

use crate::effort::Work;
use crate::limits::{Limit, Watch};

/// Minimises the costs times the columns, where each row's entries times the columns equal that row's own last column.
pub struct Simplex {
    rows: Vec<Vec<(usize, f64)>>,
    /// For all the columns, those of the rows too.
    costs: Vec<f64>,
    pub bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    /// The reduced costs under which the last [`bound`](Self::bound) held.
    pub reduced: Vec<f64>,
    /// A line for each row, and then one of reduced costs.
    tableau: Vec<f64>,
    basis: Vec<usize>,
    is_basic: Vec<bool>,
    pivots: usize,
}

const TOLERANCE: f64 = 1e-7;

impl Simplex {
    /// The rows' own columns follow the others in `bounds`.
    pub fn new(rows: Vec<Vec<(usize, f64)>>, mut costs: Vec<f64>, bounds: Vec<[f64; 2]>) -> Self {
        costs.resize(bounds.len(), 0.0);
        let (values, reduced, tableau, basis, is_basic) = Default::default();
        let mut simplex = Self { rows, costs, bounds, values, reduced, tableau, basis, is_basic, pivots: 0 };
        simplex.reset();
        simplex
    }

    fn reset(&mut self) {
        let width = self.bounds.len();
        let first = width - self.rows.len();
        self.tableau = vec![0.0; self.rows.len() * width];
        for (row, line) in self.tableau.chunks_mut(width).enumerate() {
            self.rows[row].iter().for_each(|&(column, entry)| line[column] -= entry);
            line[first + row] = 1.0;
        }
        self.tableau.extend(&self.costs);
        self.basis = (first..width).collect();
        self.is_basic = (0..width).map(|column| column >= first).collect();
        self.values = vec![0.0; width];
        self.pivots = 0;
    }

    /// A number that no solution costs less than; infinity if there is none. It stops early once that is above `limit`.
    pub fn solve(&mut self, limit: f64, work: &mut Work, watch: &Watch) -> Result<f64, Limit> {
        const PIVOTS_BETWEEN_RESETS: usize = 20_000;
        if self.pivots > PIVOTS_BETWEEN_RESETS {
            self.reset();
        }
        self.place_columns();
        *work += (self.tableau.len() / 2 + 10 * self.bounds.len()) as Work;
        for _ in 0..100 + 4 * self.bounds.len() {
            watch.poll()?;
            let excess = |&column: &usize| {
                (self.bounds[column][0] - self.values[column]).max(self.values[column] - self.bounds[column][1])
            };
            let worst = self.basis.iter().map(excess).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((row, _)) = worst.filter(|&(_, excess)| excess > TOLERANCE) else { break };
            if self.costs.iter().zip(&self.values).map(|(cost, value)| cost * value).sum::<f64>()
                > limit + 1e-6 * (1.0 + limit.abs())
            {
                break;
            }
            let rises = self.values[self.basis[row]] < self.bounds[self.basis[row]][0];
            match self.entering(row, rises) {
                Some(column) => *work += self.pivot(row, column, rises),
                None if self.bound(row, if rises { 1.0 } else { -1.0 }, 0.0) > 0.0 => return Ok(f64::INFINITY),
                None => break,
            }
        }
        Ok(self.bound(self.rows.len(), 1.0, 1.0))
    }

    fn line(&self, row: usize) -> &[f64] {
        &self.tableau[row * self.bounds.len()..][..self.bounds.len()]
    }

    /// Puts each column outside the basis at the bound that its reduced cost favours.
    fn place_columns(&mut self) {
        for column in 0..self.bounds.len() {
            let [low, high] = self.bounds[column];
            let reduced = self.line(self.rows.len())[column];
            let is_high = reduced < -1e-11 || reduced <= 1e-11 && self.values[column] >= high;
            self.values[column] = if self.is_basic[column] {
                0.0
            } else if is_high {
                high
            } else {
                low
            };
        }
        let basic = |row| -self.line(row).iter().zip(&self.values).map(|(entry, value)| entry * value).sum::<f64>();
        let values: Vec<_> = (0..self.rows.len()).map(basic).collect();
        self.basis.iter().zip(values).for_each(|(&column, value)| self.values[column] = value);
    }

    /// The column that can move a row's basic value the right way at the least cost; of equal ones, by the largest entry.
    fn entering(&self, row: usize, rises: bool) -> Option<usize> {
        let mut best = (f64::INFINITY, 0.0, None);
        for (column, (&entry, reduced)) in self.line(row).iter().zip(self.line(self.rows.len())).enumerate() {
            let [low, high] = self.bounds[column];
            if entry.abs() > TOLERANCE
                && low < high
                && !self.is_basic[column]
                && (entry < 0.0) == (rises == (self.values[column] == low))
            {
                let ratio = (reduced / entry).abs();
                if ratio < best.0 - 1e-11 || ratio <= best.0 + 1e-11 && entry.abs() > best.1 {
                    best = (ratio, entry.abs(), Some(column));
                }
            }
        }
        best.2
    }

    fn pivot(&mut self, row: usize, entering: usize, rises: bool) -> Work {
        let width = self.bounds.len();
        let leaving = std::mem::replace(&mut self.basis[row], entering);
        let target = self.bounds[leaving][usize::from(!rises)];
        let entry = self.line(row)[entering];
        let step = (self.values[leaving] - target) / entry;
        let scaled: Vec<_> = self.line(row).iter().map(|other| other / entry).collect();
        let mut work = 6 * width;
        for (other, line) in self.tableau.chunks_mut(width).enumerate() {
            let factor = line[entering];
            if other == row {
                line.copy_from_slice(&scaled);
            } else if factor.abs() > 1e-13 {
                line.iter_mut().zip(&scaled).for_each(|(own, scaled)| *own -= factor * scaled);
                self.basis.get(other).into_iter().for_each(|&basic| self.values[basic] -= factor * step);
                work += width / 2;
            }
        }
        self.values[entering] += step;
        self.values[leaving] = target;
        self.is_basic[entering] = true;
        self.is_basic[leaving] = false;
        self.pivots += 1;
        work as Work
    }

    /// Adds to a share of the costs a multiple of each row, as a line of the tableau says, and gives the least that the
    /// result can be within the bounds. Every row is 0 at a solution. A margin covers the rounding.
    fn bound(&mut self, line: usize, sign: f64, share: f64) -> f64 {
        let first = self.bounds.len() - self.rows.len();
        let reach = |column: usize| self.bounds[column][0].abs().max(self.bounds[column][1].abs());
        let mut reduced = std::mem::take(&mut self.reduced);
        reduced.clear();
        reduced.extend(self.costs.iter().map(|cost| share * cost));
        let mut magnitude: f64 = reduced.iter().enumerate().map(|(column, cost)| cost.abs() * reach(column)).sum();
        for (row, multiplier) in
            self.line(line)[first..].iter().map(|entry| sign * entry).enumerate().filter(|it| it.1 != 0.0)
        {
            for (column, entry) in self.rows[row].iter().copied().chain([(first + row, -1.0)]) {
                reduced[column] -= multiplier * entry;
                magnitude += (multiplier * entry).abs() * reach(column);
            }
        }
        let least: f64 =
            reduced.iter().zip(&self.bounds).map(|(cost, [low, high])| (cost * low).min(cost * high)).sum();
        self.reduced = reduced;
        Some(least - 1e-11 * magnitude).filter(|bound| bound.is_finite()).unwrap_or(f64::NEG_INFINITY)
    }
}
