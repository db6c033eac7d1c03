//! The members among which a search is divided: the ranks of a cluster if there is one, and otherwise threads.

use std::sync::{Mutex, OnceLock};

use super::{Channels, Cluster, Job, LEADER, Member, Order, Task};
use crate::limits::Halt;
use crate::search::{Run, SuccessorGenerator, WorkerPool};

pub enum Team<'a> {
    Threads(WorkerPool),
    Ranks(&'a Cluster),
}

impl<'a> Team<'a> {
    pub fn of(run: &Run<'a>) -> Option<Self> {
        run.ranks().map(Self::Ranks).or_else(|| WorkerPool::new(run).map(Self::Threads))
    }

    /// Sets the other members to a job, in which this one takes the `lead`.
    pub fn work<T>(
        &mut self,
        run: &mut Run,
        job: Job,
        lead: impl FnOnce(&mut Member) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        match self {
            Self::Threads(pool) => on_threads(pool, run, job, lead),
            Self::Ranks(cluster) => {
                let watch = run.watch;
                cluster.order(&Order { is_blind: run.heuristic.is_blind(), task: Task::Search(job) });
                Member::rank(run.generator(), watch, &mut *cluster.transport()).take_part(lead)
            }
        }
    }
}

fn on_threads<T>(
    pool: &mut WorkerPool,
    run: &mut Run,
    job: Job,
    lead: impl FnOnce(&mut Member) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let watch = run.watch.shared_among(pool.threads());
    let mut ends = Channels::among(pool.threads());
    let own_end = ends.remove(LEADER);
    let ends = Mutex::new(ends);
    // An error that comes in a message has lost its sources, so the first whole one is kept here.
    let whole_error = OnceLock::new();
    let follow = |mut generator: SuccessorGenerator| {
        let mut end = ends.lock().ok().and_then(|mut ends| ends.pop()).expect("there is an end for each thread");
        let result = Member::thread(generator.reborrow(), &watch, &mut end).take_part(|member| job.follow(member));
        if let Err(Halt::Error(error)) = result
            && error.location().is_some()
        {
            whole_error.get_or_init(|| error);
        }
    };
    // The end is dropped if this thread panics, which stops the others.
    let result =
        pool.run_alongside(&follow, || Member::thread(run.generator(), &watch, &mut { own_end }).take_part(lead));
    result.map_err(|halt| halt.map_error(|error| whole_error.into_inner().unwrap_or(error)))
}
