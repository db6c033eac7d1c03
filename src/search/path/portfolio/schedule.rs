//! Shares out effort among searches by how fast their lower bounds rise.
//!
//! The work of an exhaustive search grows about exponentially with its bound. So from each one's recent history it can be
//! told roughly when it would pass the highest bound so far. The soonest gets most of the effort.

use crate::effort::{MILLISECOND, Work};
use crate::search::Cost;

/// How the bound of one search has risen.
#[derive(Clone, Default)]
pub struct BoundHistory {
    pub work: Work,
    /// Each rise of its bound, with the work done by then.
    rises: Vec<(Work, Cost)>,
}

/// No search gets a smaller share than one part in this many, since any forecast may be wrong.
pub const MOST_HANDICAP: f64 = 50.0;

impl BoundHistory {
    pub fn record(&mut self, work: Work, bound: Cost) {
        self.work = work;
        if self.rises.is_empty() || bound > self.bound() {
            self.rises.push((work.max(MILLISECOND / 10), bound));
        }
    }

    pub fn bound(&self) -> Cost {
        self.rises.last().map_or(0.0, |&(_, bound)| bound)
    }

    /// What the bound has lately gained each time that the work doubled. `step` is the least that it can gain at once.
    fn slope(&self, step: Cost) -> f64 {
        const WINDOW: Work = 16;
        let Some(&(first_work, first_bound)) = self.rises.first() else { return step };
        let then = (self.work / WINDOW).max(first_work);
        let earlier = self.rises.iter().rfind(|&&(work, _)| work <= then).map_or(first_bound, |&(_, bound)| bound);
        // It is taken to be halfway to its next rise.
        (self.bound() - earlier + step / 2.0) / (self.work as f64 / then as f64).log2().max(1.0)
    }

    /// The logarithm of the work by which it is expected to reach a bound.
    pub fn forecast(&self, target: Cost, step: Cost) -> f64 {
        (self.work.max(1) as f64).log2() + (target - self.bound()) / self.slope(step)
    }
}

/// The work of the next turn of a search that has done some.
pub fn turn(done: Work) -> Work {
    (done / 16).max(MILLISECOND / 4)
}

/// For each search, how many times its work counts; 1 for the favourite. No bound need pass `enough`. Given the
/// favourite, `least` says how many times more work it is to get than any other.
pub fn handicaps(histories: &[&BoundHistory], step: Cost, enough: Cost, least: impl Fn(usize) -> f64) -> Vec<f64> {
    let begun = || histories.iter().filter(|history| !history.rises.is_empty());
    let target = begun().map(|history| history.bound() + history.slope(step)).fold(0.0, Cost::max).min(enough);
    let forecasts: Vec<_> =
        histories.iter().map(|it| (!it.rises.is_empty()).then(|| it.forecast(target, step))).collect();
    let soonest = forecasts.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let favourite = forecasts.iter().position(|&forecast| forecast == Some(soonest)).unwrap_or(0);
    let least = least(favourite);
    let handicap = |(position, forecast): (usize, &Option<f64>)| match forecast {
        _ if position == favourite => 1.0,
        Some(forecast) => (forecast - soonest + 1.0).exp2().max(least).min(MOST_HANDICAP),
        None => least,
    };
    forecasts.iter().enumerate().map(handicap).collect()
}

/// The most work that deriving and the other searches may have done, while the plain search may yet finish. At first it
/// is as much as another thread can do meanwhile with time to spare. After a second or two it rises quickly.
pub fn allowance_beside(plain: Work) -> Work {
    const SHARE: f64 = 0.25;
    const PATIENCE: Work = 1200 * MILLISECOND;
    (SHARE * plain as f64 * (plain as f64 / PATIENCE as f64).powi(3).max(1.0)) as Work
}
