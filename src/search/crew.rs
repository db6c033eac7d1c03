//! The threads of one search, each with its own copy of the problem.

use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Problem, Run};

pub struct Crew {
    pool: ThreadPool,
    problems: Vec<Box<dyn Problem + Send>>,
}

impl Crew {
    const STACK_BYTES: usize = 16 << 20;
    const MOST_THREADS: usize = 256;

    /// Helpers for the thread that calls, if the options, the problem and the system allow any.
    pub fn hire(run: &Run) -> Option<Self> {
        let threads = run.options.threads.or_else(|| std::thread::available_parallelism().ok());
        let helpers = NonZeroUsize::new(threads?.get().min(Self::MOST_THREADS) - 1)?.get();
        let problems = (0..helpers).map(|_| run.problem.fork()).collect::<Option<_>>()?;
        let pool = ThreadPoolBuilder::new().num_threads(helpers).stack_size(Self::STACK_BYTES).build().ok()?;
        Some(Self { pool, problems })
    }

    /// With the thread that calls.
    pub fn threads(&self) -> usize {
        self.problems.len() + 1
    }

    /// Sets every helper to `work` while this thread does its own, and waits for them all.
    pub fn alongside<T>(&mut self, work: &(dyn Fn(&mut dyn Problem) + Sync), own: impl FnOnce() -> T) -> T {
        self.pool.in_place_scope(|scope| {
            self.problems.iter_mut().for_each(|problem| scope.spawn(|_| work(problem.as_mut())));
            own()
        })
    }
}
