//! Lets a long search share its thread with others, without having to be resumable itself.

use std::cell::RefCell;
use std::rc::Rc;

use super::Cost;
use crate::limits::Limit;

/// The quick loops of `bfs`, `ucs` and `astar` call it every so often.
pub trait Scheduler {
    /// May run other searches before it returns. A limit ends the search that called.
    fn pause(&mut self, progress: Progress) -> Result<(), Limit>;
}

pub type SharedScheduler = Rc<RefCell<dyn Scheduler>>;

/// How far the search that calls has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub expanded: u64,
    pub generated: u64,
    pub stored: usize,
    /// No solution costs less, if the search's heuristic is admissible.
    pub bound: Cost,
}
