//! Gives a part of a time limit to the searches for any plan, if there is none by then. Their usual share is small, and
//! counted work may fall far behind the clock.

use std::ops::Range;
use std::time::Duration;

use crate::effort::Work;
use crate::limits::Watch;

#[derive(Clone)]
pub struct Urgency {
    watch: Watch,
    /// How much time is left during that part. What comes after it may yet prove that there is no plan.
    time_left: Range<Duration>,
}

impl Urgency {
    /// The search must be about to begin.
    pub fn new(watch: &Watch) -> Self {
        Self::during(0.6..0.85, watch)
    }

    /// The part is given in fractions of the time that is left.
    pub fn during(part: Range<f64>, watch: &Watch) -> Self {
        let all = watch.time_left().unwrap_or_default();
        Self { watch: watch.clone(), time_left: all.mul_f64(1.0 - part.end)..all.mul_f64(1.0 - part.start) }
    }

    /// Roughly the work that the rest of that part has room for; 0 before it and after it.
    pub fn work(&self) -> Work {
        let left = self.watch.time_left().filter(|left| self.time_left.contains(left));
        left.map_or(0, |left| (left - self.time_left.start).as_nanos() as Work)
    }
}
