//! Runs independent jobs side by side. Their results and their counted work do not depend on the number of threads.

use std::sync::Mutex;

use itertools::Itertools;

use crate::effort::Effort;
use crate::limits::Limit;
use crate::platform::lock;
use crate::search::Options;

#[derive(Clone, Copy, Debug)]
pub struct Threads(usize);

impl Threads {
    pub const ONE: Self = Self(1);

    pub fn of(options: &Options) -> Self {
        Self(options.thread_count().get())
    }

    /// More than one wherever threads can be started, for work that takes turns with its caller.
    pub fn of_system() -> Self {
        Self(1 + usize::from(crate::platform::HAS_THREADS))
    }

    pub fn are_several(self) -> bool {
        self.0 > 1
    }

    /// The result of each job, in order.
    pub fn map<J: Send, T: Send>(
        self,
        jobs: Vec<J>,
        effort: &mut Effort,
        work: impl Fn(J, &mut Effort) -> Result<T, Limit> + Sync,
    ) -> Result<Vec<T>, Limit> {
        let helpers = self.0.min(jobs.len()).saturating_sub(1);
        let queue = Mutex::new(jobs.into_iter().map(|job| (job, effort.fork())).collect_vec().into_iter().enumerate());
        let take_jobs = || {
            let jobs = std::iter::from_fn(|| lock(&queue).next());
            jobs.map(|(position, (job, mut effort))| (position, work(job, &mut effort), effort)).collect_vec()
        };
        let done = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let helpers =
                (0..helpers).flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, take_jobs)).collect_vec();
            let own = take_jobs();
            let theirs = helpers
                .into_iter()
                .flat_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            theirs.chain(own).sorted_by_key(|&(position, ..)| position).collect_vec()
        });
        done.iter().for_each(|(.., fork)| effort.join(fork));
        done.into_iter().map(|(_, result, _)| result).collect()
    }

    /// Those that each of some jobs may use for itself.
    pub fn share(self, jobs: usize) -> Self {
        Self(self.0.div_ceil(jobs.max(1)))
    }

    /// One thread, for jobs that are too small to be worth starting another.
    pub fn unless(self, is_small: bool) -> Self {
        if is_small { Self::ONE } else { self }
    }
}
