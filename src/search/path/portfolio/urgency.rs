//! Gives a part of a time limit to the searches for any plan, if there is none by then. Their usual share is small, and
//! counted work may fall far behind the clock.

use std::ops::Range;
use std::time::Duration;

use crate::effort::Work;
use crate::limits::Watch;

#[derive(Clone)]
pub struct Urgency {
    watch: Watch,
    /// A plan is urgent while the time left lies in this range. The time after that may yet prove that there is none.
    time_left: Range<Duration>,
}

impl Urgency {
    /// The search must be about to begin.
    pub fn new(watch: &Watch) -> Self {
        Self::during(0.6..0.85, watch)
    }

    /// A plan will be urgent between these fractions of the time from now to the limit.
    pub fn during(part: Range<f64>, watch: &Watch) -> Self {
        let all = watch.time_left().unwrap_or_default();
        Self { watch: watch.clone(), time_left: all.mul_f64(1.0 - part.end)..all.mul_f64(1.0 - part.start) }
    }

    /// Roughly the work that can be done while a plan is still urgent; 0 if none is urgent now.
    pub fn work(&self) -> Work {
        let left = self.watch.time_left().filter(|left| self.time_left.contains(left));
        left.map_or(0, |left| (left - self.time_left.start).as_nanos() as Work)
    }
}
