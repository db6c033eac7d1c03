//! Which search has proved the hardest of the earlier instances with the same rules. It is likely to suit the next too.

use std::sync::Mutex;

use crate::effort::Work;
use crate::platform::lock;

#[derive(Default)]
pub struct Precedents(Mutex<Option<Precedent>>);

#[derive(Clone, Copy)]
pub struct Precedent {
    /// The number that the portfolio gives the search.
    pub search: usize,
    pub work: Work,
}

impl Precedents {
    pub fn hardest(&self) -> Option<Precedent> {
        *lock(&self.0)
    }

    pub fn record(&self, precedent: Precedent) {
        let mut hardest = lock(&self.0);
        *hardest = hardest.filter(|it| it.work >= precedent.work).or(Some(precedent));
    }
}
